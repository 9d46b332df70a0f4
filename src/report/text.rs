//! Diagnostics as a compiler prints them.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Report, Severity, printable};
use crate::document::Position;
use crate::finding::Span;

/// How many characters of a long line are shown before the underlined part, and after it.
const CHARS_BEFORE: usize = 70;
const CHARS_AFTER: usize = 40;

/// How many characters are underlined at most.
const MAX_UNDERLINED_CHARS: usize = 240;

pub fn file(report: &Report, diagnostics: &[Diagnostic], colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    // The excerpt is already cut to size, and cutting it again would hide the start of ordinary lines.
    let renderer = renderer.term_width(2 * (MAX_UNDERLINED_CHARS + CHARS_BEFORE + CHARS_AFTER));
    diagnostics.iter().map(|diagnostic| render(&renderer, report, diagnostic)).collect()
}

fn render(renderer: &Renderer, report: &Report, diagnostic: &Diagnostic) -> String {
    let path = printable(&report.path) + &diagnostic.cell.map_or(String::new(), |cell| format!(":cell {cell}"));
    let title = level(diagnostic).primary_title(&diagnostic.title);
    let Some(span) = &diagnostic.span else { return renderer.render(&[title.element(Origin::path(path))]) + "\n\n" };
    let Position { line, column } = report.position(diagnostic.cell, span.start);
    if diagnostic.rule == "unreadable" && diagnostic.severity == Severity::Note {
        return format!(
            "{path}:{line}:{column}: not read: {}\n",
            diagnostic.label.as_ref().unwrap_or(&diagnostic.title)
        );
    }
    let (excerpt, underlined) = excerpt(report.text(diagnostic.cell), span);
    let column_in_excerpt = excerpt[..underlined.start].chars().count() + 1;
    let annotation = AnnotationKind::Primary.span(underlined).label(diagnostic.label.as_deref());
    let group = title
        .element(Snippet::source(excerpt).path(&path).line_start(line).annotation(annotation))
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.no_name().message(note)))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
    // The renderer counts columns from the start of the excerpt.
    let place = |column| format!("{path}:{line}:{column}");
    renderer.render(&[group]).replacen(&place(column_in_excerpt), &place(column), 1) + "\n\n"
}

fn level(diagnostic: &Diagnostic) -> Level<'static> {
    match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note if diagnostic.names_verdict() => Level::NOTE.with_name(diagnostic.rule),
        Severity::Note => Level::NOTE,
    }
}

/// The lines that hold `span`, cut short where they are long, and the span within them.
fn excerpt(text: &str, span: &Span) -> (String, Span) {
    let (before, rest) = text.split_at(text.floor_char_boundary(span.start));
    let underlined = &rest[..rest.floor_char_boundary(span.len())];
    let underlined: String = underlined.chars().take(MAX_UNDERLINED_CHARS).collect();
    let before: String = rest_of_line(before.chars().rev(), CHARS_BEFORE).into_iter().rev().collect();
    let after: String = rest_of_line(rest[underlined.len()..].chars(), CHARS_AFTER).into_iter().collect();
    (format!("{before}{underlined}{after}"), before.len()..before.len() + underlined.len())
}

/// The characters up to a line break, or the first `limit` of them and an ellipsis.
fn rest_of_line(chars: impl Iterator<Item = char>, limit: usize) -> Vec<char> {
    let mut line: Vec<char> = chars.take_while(|&c| c != '\n').take(limit + 1).collect();
    if let Some(last) = line.get_mut(limit) {
        *last = '…';
    }
    line
}
