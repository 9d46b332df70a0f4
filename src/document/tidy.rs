//! Takes out of a formula what belongs to the file and not to the mathematics.

use super::formula::{Formula, Origin};
use super::macros::Macros;
use super::tex;
use crate::finding::Span;

/// What Markdown makes authors write, and what it stands for.
const ESCAPES: &[(&str, &str)] = &[(r"\_", "_"), (r"\*", "*"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];

/// The same, where Markdown is run before the mathematics is typeset and eats one backslash of each pair.
const DOUBLED: &[(&str, &str)] = &[
    (r"\\\\", r"\\"),
    (r"\\{", r"\{"),
    (r"\\}", r"\}"),
    (r"\\,", r"\,"),
    (r"\\;", r"\;"),
    (r"\\!", r"\!"),
    (r"\\|", r"\|"),
    (r"\\%", r"\%"),
];

/// How a page disguises its mathematics.
#[derive(Clone, Copy)]
pub struct Escaping {
    markdown: bool,
    doubled: bool,
}

impl Escaping {
    pub fn of(page: &str, markdown: bool) -> Self {
        Escaping {
            markdown,
            doubled: markdown && [r"\\\\", r"\\}", r"\\)", r"\\]"].iter().any(|sign| page.contains(sign)),
        }
    }

    pub fn is_doubled(self) -> bool {
        self.doubled
    }

    fn undo(self, text: &str) -> Option<&'static (&'static str, &'static str)> {
        let doubled = if self.doubled { DOUBLED } else { &[] };
        let single = if self.markdown { ESCAPES } else { &[] };
        doubled.iter().chain(single).find(|(escape, _)| text.starts_with(escape))
    }
}

/// The formula at `span` without its comments, quotation margins, escapes and definitions; and the comments.
pub fn tidy<'a>(page: &'a str, span: Span, escaping: Escaping, macros: &mut Macros) -> (Formula<'a>, Vec<Span>) {
    let text = &page[..span.end];
    let quotes = if escaping.markdown && text[span.start..].contains('\n') { quote_depth(text, span.start) } else { 0 };
    let (mut formula, mut comments) = (Formula::new(page), Vec::new());
    let (mut kept, mut at) = (span.start, span.start);
    while let Some(distance) = text[at..].bytes().position(|byte| matches!(byte, b'\\' | b'%' | b'&' | b'\n')) {
        at += distance;
        let rest = &text[at..];
        let (end, replacement) = if let Some((escape, meaning)) = escaping.undo(rest) {
            (at + escape.len(), *meaning)
        } else if rest.starts_with('%') {
            let end = tex::line_end(text, at);
            comments.push(at + 1..end);
            (end, "")
        } else if rest.starts_with('\n') && quotes > 0 {
            (at + 1 + margin(&rest[1..], quotes), "\n")
        } else if let Some(end) = macros.define_at(text, at) {
            (end, "")
        } else {
            at += if rest.starts_with("\\\n") { 1 } else { tex::token(rest).len() };
            continue;
        };
        formula.copy(kept..at);
        formula.push(replacement, Origin::instead_of(at..end));
        (kept, at) = (end, end);
    }
    formula.copy(kept..span.end);
    (formula, comments)
}

/// How many `>` open the line that holds `at`.
fn quote_depth(text: &str, at: usize) -> usize {
    let line = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..at];
    line.bytes().take_while(|byte| b"> \t".contains(byte)).filter(|&byte| byte == b'>').count()
}

/// The length of a line's first `quotes` signs `>`, or of as many as it has.
fn margin(line: &str, quotes: usize) -> usize {
    let indentation = line.bytes().take_while(|byte| b"> \t".contains(byte));
    indentation.enumerate().filter(|&(_, byte)| byte == b'>').take(quotes).last().map_or(0, |(at, _)| at + 1)
}
