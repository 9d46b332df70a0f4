//! A derivation file typeset line by line, for a page that sets its verdicts beside the lines.

use super::html::{convert, escape, phrase};
use super::prose::sentence;
use super::render::{Style, comment_text, is_same_paragraph, rows};
use super::table::lead;
use super::{Block, Row, Status};
use crate::finding::Span;
use crate::syntax::{Chain, Connective, Content, Declaration, Line, Notation, parse_derivation, sign_text, typeset};

/// The widest piece of a step, in points at 10 pt. It fits a phone, and wider screens set several side by side.
const PIECE: usize = 170;

/// A paragraph of comments, a declaration, or one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScreenLine {
    /// The byte at which it starts. It has every relation sign from there to the next line's start.
    pub start: usize,
    pub kind: ScreenKind,
    /// Escaped text and MathML. What can't be read is quoted in `<code>`.
    pub html: String,
    /// For a step that starts with its sign, the chain's first side, under whose end the sign belongs.
    pub indent: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenKind {
    Prose,
    Declaration,
    /// The first step of a chain.
    First,
    /// A step that goes on from the one before.
    Continuation,
}

/// Typesets the derivation file `text`. A side that can't be read costs only its own step.
pub fn screen(text: &str) -> Vec<ScreenLine> {
    let lines = parse_derivation(text);
    let mut style = Style::of(text, &lines);
    let mut screen = Vec::new();
    for paragraph in lines.chunk_by(|a, b| is_same_paragraph(text, a, b)) {
        let Line { span, content } = &paragraph[0];
        let whole = |kind, html| ScreenLine { start: span.start, kind, html, indent: None };
        match content {
            Content::Comment => {
                let words: Vec<_> = paragraph.iter().map(|line| comment_text(text, line)).collect();
                screen.push(whole(ScreenKind::Prose, escape(&words.join(" "))));
            }
            Content::Declaration(Ok(it)) if style.declare(it) => {
                screen.push(whole(ScreenKind::Declaration, declaration(it, &style)));
            }
            Content::Declaration(_) => screen.push(whole(ScreenKind::Declaration, quote(&text[span.clone()]))),
            Content::Steps(formula) => {
                style.approach(formula);
                screen.extend(step_lines(text, span, &formula.chains, &style));
            }
        }
    }
    screen
}

fn step_lines(text: &str, span: &Span, chains: &[Chain], style: &Style) -> Vec<ScreenLine> {
    let steps: Vec<_> = chains.iter().flat_map(steps).collect();
    let ends = steps.iter().skip(1).map(|(start, _)| *start).chain([span.end]);
    let (mut start, mut kind, mut first_side) = (span.start, ScreenKind::First, None);
    let mut lines = Vec::new();
    for ((_, step), end) in steps.iter().zip(ends) {
        let pieces = rows(std::slice::from_ref(step), |_| Status::Given).map(|rows| display(rows, style));
        if step.first.is_some() {
            first_side = pieces.as_ref().and_then(|pieces| pieces.first().cloned());
        }
        let html = pieces.map_or_else(|| quote(text.get(start..end).unwrap_or_default()), |pieces| pieces.concat());
        lines.push(ScreenLine { start, kind, html, indent: first_side.clone().filter(|_| step.first.is_none()) });
        (start, kind) = (end, ScreenKind::Continuation);
    }
    lines
}

/// A chain as chains of one link, each with the byte at which it starts.
fn steps(chain: &Chain) -> impl Iterator<Item = (usize, Chain)> {
    let bare = |connective, first, links| Chain {
        connective,
        connective_span: chain.connective_span.clone(),
        words: String::new(),
        case: None,
        row: chain.row,
        first,
        links,
    };
    let first = bare(chain.connective, chain.first.clone(), chain.links.iter().take(1).cloned().collect());
    let later =
        chain.links.iter().skip(1).map(move |link| (link.sign.start, bare(Connective::None, None, vec![link.clone()])));
    [(chain.connective_span.start, first)].into_iter().chain(later)
}

fn declaration(declaration: &Declaration, style: &Style) -> String {
    let mut block = Block::Declaration(declaration.clone());
    style.apply(&mut block);
    let Block::Declaration(declaration) = block else { return String::new() };
    let (phrases, rows) = sentence(&declaration);
    let words = phrases.iter().map(phrase).collect::<String>();
    rows.map_or(words.clone(), |rows| format!("{words} {}", pieces(&rows).concat()))
}

fn display(rows: Vec<Row>, style: &Style) -> Vec<String> {
    let mut block = Block::Steps(rows);
    style.apply(&mut block);
    if let Block::Steps(rows) = block { pieces(&rows) } else { Vec::new() }
}

/// Rows as `<math>` elements, between which a line may break.
fn pieces(rows: &[Row]) -> Vec<String> {
    let mut pieces = Vec::new();
    for row in rows {
        let mut add = |mut start: String, side| {
            pieces.extend(typeset(side, PIECE).iter().map(|piece| std::mem::replace(&mut start, "{}".into()) + piece));
        };
        if let Some(left) = &row.left {
            add(lead(row), left);
        }
        if let Some((sign, right)) = &row.right {
            add(format!("{{}} {} ", sign_text(sign.symbol(), Notation::Latex)), right);
        }
    }
    pieces.iter().map(|piece| convert(&format!("\\displaystyle {piece}"))).collect()
}

fn quote(source: &str) -> String {
    format!("<code>{}</code>", escape(source.trim()))
}

#[cfg(test)]
mod tests {
    use super::ScreenKind::{Continuation, Declaration, First, Prose};
    use super::*;

    #[test]
    fn each_step_is_a_line_and_a_half_typed_one_is_quoted() {
        let text = "# <b> one\n# two\nlet c = 2a\nc = a + a\n  = (a +\n";
        let lines = screen(text);
        let starts: Vec<_> = lines.iter().map(|line| (line.kind, &text[line.start..line.start + 3])).collect();
        assert_eq!(starts, [(Prose, "# <"), (Declaration, "let"), (First, "c ="), (Continuation, "= (")]);
        assert_eq!(lines[0].html, "&lt;b&gt; one two");
        assert!(lines[1].html.starts_with("Let <math") && lines[2].html.starts_with("<math"));
        assert!(lines[3].indent.as_ref().is_some_and(|indent| lines[2].html.starts_with(indent)));
        assert_eq!(lines[3].html, "<code>= (a +</code>");
    }
}
