//! The landmarks of Markdown, MyST, R Markdown and Quarto.
//!
//! `pulldown-cmark` finds the code and the titles. It doesn't know where mathematics is, so the reader drops
//! whatever landmark starts inside a formula.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::reader::{Landmark, Mark};
use super::{Passage, outline, tex};
use crate::finding::Span;

/// Fenced blocks that hold Markdown, beside theorems and proofs.
const CONTAINERS: &[&str] = &[
    "=latex",
    "=tex",
    "admonition",
    "attention",
    "card",
    "caution",
    "danger",
    "div",
    "dropdown",
    "error",
    "hint",
    "important",
    "margin",
    "note",
    "seealso",
    "sidebar",
    "tab-item",
    "tab-set",
    "tip",
    "toggle",
    "topic",
    "warning",
];

/// HTML elements that hold code.
const CODE_ELEMENTS: &[&str] = &["code", "pre", "script", "style"];

/// How deep fenced containers are looked into.
const MAX_CONTAINERS: usize = 8;

/// The landmarks that take Markdown's block structure to find, in order.
pub fn landmarks(text: &str) -> Vec<Landmark> {
    let body = front_matter_end(text).unwrap_or(0);
    let mut landmarks = vec![Landmark { span: 0..body, mark: Mark::Preamble }];
    collect(text, body..text.len(), 0, &mut landmarks);
    landmarks
}

fn front_matter_end(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let mut end = lines.next().filter(|line| line.trim_end() == "---")?.len();
    // A rule may open a page too, but no key follows it.
    lines.clone().next().filter(|line| line.contains(':') || line.starts_with('#'))?;
    lines.find(|line| {
        end += line.len();
        matches!(line.trim_end(), "---" | "...")
    })?;
    Some(end)
}

fn collect(text: &str, within: Span, depth: usize, landmarks: &mut Vec<Landmark>) {
    let mut starts_paragraph = false;
    // MkDocs indents the content of `!!! note`, and a container may be indented as a whole.
    let mut indents_prose = depth > 0;
    for (event, span) in Parser::new(&text[within.clone()]).into_offset_iter() {
        let span = within.start + span.start..within.start + span.end;
        let written = &text[span.clone()];
        let is_first =
            std::mem::replace(&mut starts_paragraph, matches!(event, Event::Start(Tag::Paragraph | Tag::Item)));
        match event {
            Event::Start(Tag::Paragraph) => {
                indents_prose = depth > 0 || ["!!!", "???", "=== "].iter().any(|sign| written.starts_with(sign));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if indents_prose => {}
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                landmarks.push(Landmark { span, mark: Mark::Hidden })
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => fence(text, span, &info, depth, landmarks),
            Event::Code(_) => landmarks.push(code_span(text, span, "{math}")),
            Event::Start(Tag::Heading { .. }) => landmarks.extend(heading(text, span)),
            Event::Start(Tag::Strong | Tag::Emphasis) if is_first => {
                let lead = |passage| Landmark { span: span.start..span.start, mark: Mark::Lead(passage) };
                landmarks.extend(outline::announced(written).map(lead));
            }
            _ => {}
        }
    }
}

/// Code in backticks, which is a formula if `role` stands before it.
pub fn code_span(text: &str, span: Span, role: &str) -> Landmark {
    if !text[..span.start].ends_with(role) {
        return Landmark { span, mark: Mark::Hidden };
    }
    let ticks = text[span.clone()].bytes().take_while(|&byte| byte == b'`').count().min(span.len() / 2);
    Landmark { span: span.start - role.len()..span.end, mark: Mark::Inline(span.start + ticks..span.end - ticks) }
}

fn heading(text: &str, span: Span) -> Option<Landmark> {
    let written = text[span.clone()].trim_end();
    // A lone `=` in a display looks like the underline of a title.
    if written.lines().count() > 2 || ["$$", r"\[", r"\begin"].iter().any(|opener| written.contains(opener)) {
        return None;
    }
    let line = written.lines().next()?;
    let title = line.trim_start_matches(['#', ' ']);
    let start = span.start + line.len() - title.len();
    let title = start..start + title.trim_end_matches(['#', ' ']).len();
    Some(Landmark { span, mark: Mark::Heading(title) })
}

fn fence(text: &str, span: Span, info: &str, depth: usize, landmarks: &mut Vec<Landmark>) {
    let start = tex::line_end(text, span.start).min(span.end);
    let content = text[start..span.end].trim_end();
    let last_line = content.rfind('\n').filter(|&at| content.ends_with(['`', '~']) && !content[at..].contains('\\'));
    let content = start..start + last_line.unwrap_or(content.len());
    let (name, passage) = directive(info);
    if name == "math" {
        landmarks.push(Landmark { span, mark: Mark::Display(after_options(text, content)) });
    } else if info.starts_with('{') && (passage.is_some() || CONTAINERS.contains(&name)) && depth < MAX_CONTAINERS {
        let content = after_options(text, content);
        landmarks.push(Landmark { span: span.start..content.start, mark: Mark::Open(passage) });
        collect(text, content.clone(), depth + 1, landmarks);
        landmarks.push(Landmark { span: content.end..span.end, mark: Mark::Close });
    } else {
        landmarks.push(Landmark { span, mark: Mark::Hidden });
    }
}

/// The name in `{prf:proof}`, `{.proof}` or `{#thm-gauss}`, and the passage that it or the title after it announces.
fn directive(info: &str) -> (&str, Option<Passage>) {
    let name = info.trim_start_matches(['{', '.', '#', ' ']).split([' ', ',', '}']).next().unwrap_or_default();
    let name = name.trim_start_matches("prf:");
    let titled = || outline::announced(info.split_once('}').filter(|_| CONTAINERS.contains(&name))?.1);
    (name, name.split('-').next().and_then(outline::passage).or_else(titled))
}

/// A directive's content, given from the end of its first line, without the `:label: name` lines that open it.
pub fn after_options(text: &str, content: Span) -> Span {
    let is_option = |line: &&str| {
        line.trim_start()
            .strip_prefix(':')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.contains(':'))
    };
    let options = text[content.clone()].split('\n').skip(1).take_while(is_option);
    content.start + options.map(|line| line.len() + 1).sum::<usize>()..content.end
}

/// The landmark at `at` that `pulldown-cmark` doesn't report: a comment, HTML code, a fence of colons, an include.
pub fn landmark(text: &str, at: usize) -> Option<Landmark> {
    let rest = &text[at..];
    let through = |closer: &str| at + rest.find(closer).map_or(rest.len(), |start| start + closer.len());
    if rest.starts_with("<!--") {
        let end = through("-->");
        let inside = text[at + 4..end].trim_end_matches(['-', '>']);
        Some(Landmark { span: at..end, mark: Mark::Comment(at + 4..at + 4 + inside.len()) })
    } else if let Some(tag) = rest.strip_prefix('<') {
        let opens = |name: &&&str| tag.strip_prefix(**name).is_some_and(|rest| rest.starts_with(['>', ' ']));
        let name = CODE_ELEMENTS.iter().find(opens)?;
        Some(Landmark { span: at..through(&format!("</{name}>")), mark: Mark::Hidden })
    } else if rest.starts_with("{{< include ") && tex::starts_line(text, at) {
        let end = tex::line_end(text, at);
        let name = text[at..end].split_whitespace().nth(2)?.trim_matches('"');
        Some(Landmark { span: at..end, mark: Mark::Input { names: vec![name.into()], required: false } })
    } else if rest.starts_with(":::") && tex::starts_line(text, at) {
        Some(colon_fence(text, at))
    } else {
        None
    }
}

fn colon_fence(text: &str, at: usize) -> Landmark {
    let end = tex::line_end(text, at);
    let info = text[at..end].trim_start_matches(':').trim();
    let closer = || text[end..].find(":::").map_or(text.len(), |distance| end + distance);
    match directive(info) {
        _ if info.is_empty() => Landmark { span: at..end, mark: Mark::Close },
        (name @ ("math" | "code" | "code-block" | "code-cell"), _) => {
            let closer = closer();
            let mark = if name == "math" { Mark::Display(after_options(text, end..closer)) } else { Mark::Hidden };
            Landmark { span: at..tex::line_end(text, closer), mark }
        }
        (_, passage) => Landmark { span: at..end, mark: Mark::Open(passage) },
    }
}
