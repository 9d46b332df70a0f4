//! A derivation file as a listing. Its comments are the prose, and its mathematics is set as a textbook would.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Listing, Phrase, Row, Status};
use crate::check::derivation::Context;
use crate::finding::{Findings, Verdict};
use crate::scope::Scope;
use crate::syntax::{
    Bracket, Chain, Connective, Content, Declaration, Form, Formula, Line, Link, Tree, parse_derivation, write,
};

impl Listing {
    /// The listing of the derivation file `text`. A step is shown as proved only if `findings` say that it is.
    pub fn of_derivation(text: &str, findings: &Findings) -> Listing {
        let lines = parse_derivation(text);
        let mut style = Style::of(text, &lines);
        let steps: FxHashMap<_, _> = findings.steps.iter().map(|step| (step.sign.start, step)).collect();
        let status = |link: &Link| match steps.get(&link.sign.start).map(|step| (step.verdict, &step.laws)) {
            Some((Verdict::Proved, laws)) => Status::Proved(laws.clone()),
            Some((Verdict::Given, _)) => Status::Given,
            Some((Verdict::Refuted, _)) => Status::Refuted,
            _ => Status::Undecided,
        };
        let mut listing = Listing::default();
        for paragraph in lines.chunk_by(|a, b| is_same_paragraph(text, a, b)) {
            let source = || Block::Unreadable(text[paragraph[0].span.clone()].replace('\r', ""));
            let mut block = match &paragraph[0].content {
                Content::Comment => {
                    listing.comment(text, paragraph);
                    continue;
                }
                Content::Declaration(Ok(declaration)) if style.declare(declaration) => {
                    Block::Declaration(declaration.clone())
                }
                Content::Declaration(_) => source(),
                Content::Steps(formula) => {
                    style.approach(formula);
                    rows(&formula.chains, status).map_or_else(source, Block::Steps)
                }
            };
            style.apply(&mut block);
            listing.blocks.push(block);
        }
        listing
    }

    /// A file's first comment is its title, if it is one line and no sentence.
    fn comment(&mut self, text: &str, lines: &[Line]) {
        let words: Vec<_> = lines.iter().map(|line| comment_text(text, line)).collect();
        match words[..] {
            [""] => {}
            [title] if self.title.is_none() && self.blocks.is_empty() && !title.ends_with(['.', ':']) => {
                self.title = Some(title.into())
            }
            _ => self.blocks.push(Block::Paragraph(vec![Phrase::Text(words.join(" "))])),
        }
    }
}

pub fn comment_text<'a>(text: &'a str, line: &Line) -> &'a str {
    text[line.span.clone()].trim_start_matches('#').trim()
}

pub fn is_same_paragraph(text: &str, first: &Line, second: &Line) -> bool {
    let is_prose = |line: &Line| line.content == Content::Comment && !comment_text(text, line).is_empty();
    let between = text.get(first.span.end..second.span.start).unwrap_or_default();
    is_prose(first) && is_prose(second) && between.trim().is_empty() && between.matches('\n').count() == 1
}

/// A row for each link, unless a side can't be read.
pub fn rows(chains: &[Chain], status: impl Fn(&Link) -> Status) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    for chain in chains {
        let mut start = Some((chain.connective, chain.first.clone().transpose().ok()?));
        for link in &chain.links {
            let (connective, left) = start.take().unwrap_or((Connective::None, None));
            rows.push(Row {
                connective,
                left,
                right: Some((link.comparison, link.side.clone().ok()?)),
                status: status(link),
            });
        }
        rows.extend(start.map(|(connective, left)| Row { connective, left, right: None, status: Status::Given }));
    }
    Some(rows)
}

/// How one file's mathematics is set.
pub struct Style<'a> {
    context: Context<'a>,
    /// The file's name for the logarithm.
    log: &'static str,
}

impl<'a> Style<'a> {
    pub fn of(text: &str, lines: &[Line]) -> Self {
        let (mut declarations, mut formulas) = (Vec::new(), Vec::new());
        for line in lines {
            match &line.content {
                Content::Declaration(Ok(declaration)) => declarations.push(declaration),
                Content::Steps(formula) => formulas.push(formula),
                _ => {}
            }
        }
        let log = if text.contains("ln") && !text.contains("log") { "ln" } else { "log" };
        Style { context: Context::new(&declarations, &formulas), log }
    }

    /// Takes in the kinds and the shapes that `declaration` gives. Says whether it could be read.
    pub fn declare(&mut self, declaration: &'a Declaration) -> bool {
        declaration.is_readable() && self.context.read(declaration, 0).is_ok()
    }

    pub fn approach(&mut self, formula: &Formula) {
        self.context.scope.approach(formula);
    }

    pub fn apply(&self, block: &mut Block) {
        if !matches!(block, Block::Declaration(Declaration::Function(_))) {
            block.trees_mut().into_iter().for_each(|tree| restyle(tree, &self.context.scope, self.log));
        }
    }
}

/// Writes `tree` anew from its meaning, so that `/` becomes a fraction. It stays as it is if its meaning is a guess, or if
/// it would lose one of its [`idioms`].
fn restyle(tree: &mut Tree, scope: &Scope, log: &str) {
    if let Some(reading) = scope.read(tree).ok().filter(|reading| reading.guess.is_none()) {
        let mut written = write(&reading.folded);
        rename_log(&mut written, log);
        if idioms(tree).is_subset(&idioms(&written)) {
            *tree = written;
        }
    }
}

/// The ways of writing in `tree` that a term may not keep, and that a step may be about: x₁ + … + xₙ, eˣ, [F]ₐᵇ, SD.
fn idioms(tree: &Tree) -> FxHashSet<&str> {
    let mut idioms = FxHashSet::default();
    tree.each(&mut |part| {
        idioms.extend(match &part.form {
            Form::Word(word) if word.len() > 1 => Some(word.as_str()),
            Form::Dots => Some("…"),
            Form::Letter('e') => Some("e"),
            Form::Mark('∇') => Some("∇"),
            Form::Root(_, Some(_)) => Some("∛"),
            Form::Bracket(Bracket::Ceiling, _) => Some("⌈"),
            Form::Bracket(Bracket::Angle, _) => Some("⟨"),
            Form::Compared(_, links) if links.len() > 1 => Some("≤ <"),
            Form::Evaluated(_, Some(_)) => Some("|"),
            Form::Scripts(scripts) if matches!(scripts.base.form, Form::Bracket(Bracket::Square, _)) => {
                scripts.sub.as_ref().map(|_| "]")
            }
            _ => None,
        });
    });
    idioms
}

fn rename_log(tree: &mut Tree, name: &str) {
    match &mut tree.form {
        Form::Word(word) if word == "log" => *word = name.into(),
        _ => tree.each_child_mut(&mut |child| rename_log(child, name)),
    }
}
