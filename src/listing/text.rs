//! A listing for the terminal, and as a derivation file. They differ only in how prose is marked.

use compact_str::CompactString;
use pretty::{Arena, DocAllocator};
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::{Block, Lead, Listing, Phrase, Row, Status};
use crate::syntax::{Declaration, Form, Notation, Tree, declaration_text, is_function, print};

/// The width of prose and of mathematics, in columns. Laws may stand beyond it.
const WIDTH: usize = 80;

/// Laws that would reach beyond this column go on a line of their own.
const WIDEST_LINE: usize = 100;

/// A left side wider than this has a line to itself.
const WIDEST_LEFT: usize = 30;

/// The laws of shorter steps stand in one column.
const WIDEST_ALIGNED: usize = 60;

pub fn text(listing: &Listing) -> String {
    blocks(listing, "", "  ", &|status| status.reason())
}

pub fn derivation_file(listing: &Listing) -> String {
    let reason = |status: &Status| if status.is_faulty() { format!("# {}", status.reason()) } else { status.reason() };
    blocks(&with_exact_names(listing), "# ", "", &reason)
}

fn blocks(listing: &Listing, comment: &str, margin: &str, reason: &dyn Fn(&Status) -> String) -> String {
    let prose = |phrases: &[Phrase]| wrapped(phrases, comment, str::to_string, |tree| unicode(tree, usize::MAX));
    let mut text = listing.title.as_ref().map(|title| prose(&[Phrase::Text(title.clone())])).unwrap_or_default();
    let mut after_declaration = false;
    for block in &listing.blocks {
        let is_declaration = matches!(block, Block::Declaration(_));
        text += if text.is_empty() || (is_declaration && after_declaration) { "" } else { "\n" };
        after_declaration = is_declaration;
        let (margin, lines) = match block {
            Block::Paragraph(phrases) => ("", prose(phrases)),
            Block::Declaration(declaration) => (margin, declaration_text(declaration, Notation::Unicode)),
            Block::Steps(rows) => (margin, steps(rows, reason)),
            Block::Unreadable(source) => (margin, format!("{source}   {comment}UNREADABLE")),
        };
        text.reserve(lines.len());
        text.extend(lines.lines().flat_map(|line| [margin, line, "\n"]));
    }
    text
}

/// A paragraph in lines that each start with `margin`. No line breaks inside mathematics.
pub fn wrapped(
    phrases: &[Phrase],
    margin: &str,
    words: impl Fn(&str) -> String,
    mathematics: impl Fn(&Tree) -> String,
) -> String {
    let mut pieces = vec![String::new()];
    for phrase in phrases {
        let (text, may_break) = match phrase {
            Phrase::Text(text) => (words(text), true),
            Phrase::Math(tree) => (mathematics(tree), false),
        };
        for (at, word) in text.split(|c: char| may_break && c.is_whitespace()).enumerate() {
            match pieces.last_mut() {
                Some(last) if at == 0 || last.is_empty() => *last += word,
                _ => pieces.push(word.into()),
            }
        }
    }
    let arena = Arena::<()>::new();
    let paragraph = arena.intersperse(pieces.iter().map(|piece| arena.text(piece)), arena.softline());
    paragraph
        .pretty(WIDTH - margin.len())
        .to_string()
        .lines()
        .map(|line| format!("{margin}{}\n", line.trim_end()))
        .collect()
}

fn unicode(tree: &Tree, width: usize) -> String {
    print(tree, Notation::Unicode, width)
}

fn steps(rows: &[Row], reason: &dyn Fn(&Status) -> String) -> String {
    let is_system = rows.iter().any(|row| matches!(row.lead(), Some(Lead::Word(_))));
    let mut sign_column = 2;
    let mut set = |(at, row): (usize, &Row)| {
        let lead = match row.lead() {
            Some(Lead::Arrow(arrow)) => format!("  {arrow} "),
            Some(Lead::Word(word)) => format!("{word} "),
            None if is_system => "    ".into(),
            None => String::new(),
        };
        let is_continued = rows.get(at + 1).is_some_and(|next| next.left.is_none());
        let left = row.left.as_ref().map(|left| hanging(&lead, left));
        let Some((sign, right)) = &row.right else { return left.unwrap_or_default() };
        let start = match left {
            None => " ".repeat(sign_column),
            Some(left) if left.width() <= WIDEST_LEFT => {
                sign_column = left.width() + 1;
                left + " "
            }
            Some(left) if is_continued => {
                sign_column = lead.width() + 2;
                format!("{left}\n{}", " ".repeat(sign_column))
            }
            Some(_) => return row.relation().map(|whole| hanging(&lead, &whole)).unwrap_or_default(),
        };
        hanging(&format!("{start}{} ", sign.symbol()), right)
    };
    let texts: Vec<String> = rows.iter().enumerate().map(&mut set).collect();
    let column = texts.iter().map(|text| last_width(text)).filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let line = |(text, row): (&String, &Row)| {
        let gap = " ".repeat(column.saturating_sub(last_width(text)) + 3);
        match reason(&row.status) {
            reason if reason.is_empty() => format!("{text}\n"),
            reason if row.status.is_faulty() => format!("{text}{gap}{reason}\n"),
            laws if last_width(text) + gap.len() + laws.len() > WIDEST_LINE => format!(
                "{text}\n{}by {laws}\n",
                " ".repeat(WIDEST_LINE.saturating_sub(laws.len() + 3).min(column + 3).max(8))
            ),
            laws => format!("{text}{gap}by {laws}\n"),
        }
    };
    texts.iter().zip(rows).map(line).collect()
}

/// `tree` after `start`, with its later lines indented to stand under it.
fn hanging(start: &str, tree: &Tree) -> String {
    // A line goes on from the one before only if it is indented further than the first.
    let indent = last_width(start) + if start.trim().is_empty() { 2 } else { 0 };
    let (lines, line_break) = (unicode(tree, WIDTH.saturating_sub(indent)), format!("\n{}", " ".repeat(indent)));
    let mut text = String::with_capacity(2 * lines.len());
    text.extend(lines.split('\n').enumerate().flat_map(|(at, line)| [if at == 0 { start } else { &line_break }, line]));
    text
}

fn last_width(text: &str) -> usize {
    text.rsplit('\n').next().map_or(0, str::width)
}

/// In a derivation file RSS is a product unless it is declared, so any other such name is written `\text{RSS}`.
fn with_exact_names(listing: &Listing) -> Listing {
    let mut listing = listing.clone();
    let mut declared = FxHashSet::default();
    for block in &mut listing.blocks {
        if let Block::Declaration(declaration) = block {
            let count = if let Declaration::Let(_) = declaration { 1 } else { usize::MAX };
            let names_nothing = matches!(declaration, Declaration::Assume(_) | Declaration::Invertible(_));
            for name in declaration.trees_mut().into_iter().take(if names_nothing { 0 } else { count }) {
                name.each(&mut |part| {
                    declared.extend(if let Form::Word(word) = &part.form { Some(word.clone()) } else { None })
                });
            }
        }
    }
    for block in &mut listing.blocks {
        block.trees_mut().into_iter().for_each(|tree| quote_words(tree, &declared));
    }
    listing
}

fn quote_words(tree: &mut Tree, declared: &FxHashSet<CompactString>) {
    match &mut tree.form {
        Form::Word(word) if word.len() > 1 && !is_function(word) && !declared.contains(word) => {
            tree.form = Form::Text(std::mem::take(word));
        }
        _ => tree.each_child_mut(&mut |child| quote_words(child, declared)),
    }
}
