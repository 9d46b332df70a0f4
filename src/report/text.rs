//! Diagnostics as a compiler prints them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Report, Severity, printable};
use crate::finding::Span;

/// How many characters of a long line are shown on each side of the underlined part.
const CONTEXT_CHARS: usize = 60;

/// How many characters are underlined at most.
const MAX_UNDERLINED_CHARS: usize = 240;

pub fn file(report: &Report, diagnostics: &[Diagnostic], colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    // The excerpt is already cut to size, and cutting it again would hide the start of ordinary lines.
    let renderer = renderer.term_width(2 * (MAX_UNDERLINED_CHARS + 2 * CONTEXT_CHARS));
    let path = printable(&report.path);
    let render = |diagnostic: &Diagnostic| match &diagnostic.span {
        Some(span) if diagnostic.rule == "unreadable" && diagnostic.severity == Severity::Note => {
            let position = report.position(diagnostic.cell, span.start);
            let (path, why) = (name(&path, diagnostic.cell), diagnostic.label.as_ref().unwrap_or(&diagnostic.title));
            format!("{path}:{}:{}: not checked: {why}\n", position.line, position.column)
        }
        _ => renderer.render(&[group(report, &path, diagnostic)]) + "\n\n",
    };
    diagnostics.iter().map(render).collect()
}

fn name(path: &str, cell: Option<usize>) -> String {
    cell.map_or_else(|| path.into(), |cell| format!("{path}:cell {cell}"))
}

fn group<'a>(report: &Report, path: &str, diagnostic: &'a Diagnostic) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note if diagnostic.names_verdict() => Level::NOTE.with_name(diagnostic.rule),
        Severity::Note => Level::NOTE,
    };
    let (title, origin) = (level.primary_title(&diagnostic.title), Origin::path(name(path, diagnostic.cell)));
    let Some(span) = &diagnostic.span else { return title.element(origin) };
    let position = report.position(diagnostic.cell, span.start);
    let (excerpt, underlined) = excerpt(report.text(diagnostic.cell), span);
    let annotation = AnnotationKind::Primary.span(underlined).label(diagnostic.label.as_deref());
    title
        .element(origin.line(position.line).char_column(position.column))
        .element(Snippet::source(excerpt).line_start(position.line).annotation(annotation))
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.no_name().message(note)))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
}

/// The lines that hold `span`, cut short where they are long, and the span within them.
fn excerpt(text: &str, span: &Span) -> (String, Span) {
    let (before, rest) = text.split_at(text.floor_char_boundary(span.start));
    let underlined = &rest[..rest.floor_char_boundary(span.len())];
    let underlined: String = underlined.chars().take(MAX_UNDERLINED_CHARS).collect();
    let before: String = rest_of_line(before.chars().rev()).into_iter().rev().collect();
    let after: String = rest_of_line(rest[underlined.len()..].chars()).into_iter().collect();
    (format!("{before}{underlined}{after}"), before.len()..before.len() + underlined.len())
}

/// The characters up to a line break, or the first of them and an ellipsis.
fn rest_of_line(chars: impl Iterator<Item = char>) -> Vec<char> {
    let mut line: Vec<char> = chars.take_while(|&c| c != '\n').take(CONTEXT_CHARS + 1).collect();
    if let Some(last) = line.get_mut(CONTEXT_CHARS) {
        *last = '…';
    }
    line
}
