//! Finds the mathematics in a file, and the words around it. Knows nothing of what it means.

mod formula;
mod source;

pub use formula::Formula;
pub use source::{Format, Page, Source};

use crate::finding::{Problem, Span};

/// A file's mathematics and prose, in the order in which a reader meets them.
#[derive(Clone, Debug, Default)]
pub struct Document<'a> {
    pub blocks: Vec<Block<'a>>,
    /// What could not be read: an unclosed display, a macro that never stops expanding.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Block<'a> {
    /// The notebook cell, counted from 1 over all cells.
    pub cell: Option<usize>,
    /// The whole block, with its delimiters.
    pub span: Span,
    pub content: Content<'a>,
}

#[derive(Clone, Debug)]
pub enum Content<'a> {
    /// Displayed mathematics. `$$` and `\[` are left out, but an environment keeps its `\begin` and `\end`.
    Display(Formula<'a>),
    /// Mathematics inside a sentence.
    Inline(Formula<'a>),
    /// The words between other blocks, as written, without code and comments. Blank lines are kept.
    Prose(&'a str),
    /// A title. Level 1 is the highest.
    Heading { level: u8, title: &'a str },
    /// The start of a theorem, a proof or the like: an environment, a fenced block or a bold `**Proof:**`.
    Begin(Passage),
    /// The end of the passage last begun. Every `Begin` has one; a heading or the next bold word may imply it.
    End(Passage),
    /// What follows `sumwise:` in a comment: one declaration. `sumwise: ignore` is already obeyed.
    Declaration(Formula<'a>),
}

/// A stretch of a document with a role of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    /// Also a lemma, proposition, corollary or claim.
    Theorem,
    Proof,
    Definition,
    /// Also an exercise, problem, solution or remark.
    Example,
}
