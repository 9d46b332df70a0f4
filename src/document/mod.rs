//! Finds the mathematics in a file, and the words around it. Knows nothing of what it means.
//!
//! One [`reader`] serves every format. A format only points out its landmarks: code to skip, titles, comments.

mod definition;
mod delimiter;
mod expand;
mod formula;
mod latex;
mod macros;
mod markdown;
mod outline;
mod plain;
mod reader;
mod rst;
mod source;
#[cfg(test)]
mod tests;
mod tex;
mod tidy;

pub(crate) use formula::Formula;
pub use macros::{Files, Macros};
pub use source::{Format, MAX_FILE_BYTES, Page, Position, Source};

use crate::finding::Problem;

/// How deep environments, braces and `\input`s may nest.
const MAX_NESTING: usize = 200;

/// Reads a document, starting from `macros` and learning its own on the way.
pub(crate) fn read<'a>(source: &'a Source, macros: &Macros) -> Document<'a> {
    reader::read(source, macros.clone())
}

/// A file's mathematics and prose, in the order in which a reader meets them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Document<'a> {
    pub blocks: Vec<Block<'a>>,
    /// What could not be read: an unclosed display, a macro that never stops expanding.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block<'a> {
    /// The notebook cell, counted from 1 over all cells.
    pub cell: Option<usize>,
    pub content: Content<'a>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content<'a> {
    /// Displayed mathematics. `$$` and `\[` are left out, but an environment keeps its `\begin` and `\end`.
    Display(Formula<'a>),
    /// Mathematics inside a sentence.
    Inline(Formula<'a>),
    /// The words between other blocks, as written, without code and comments. Blank lines are kept.
    Prose(&'a str),
    /// The title of a section or a slide.
    Heading(&'a str),
    /// The start of a theorem, a proof or the like: an environment, a fenced block or a bold `**Proof:**`.
    Begin(Passage),
    /// The end of the passage last begun. Every `Begin` has one; a heading or the next bold word may imply it.
    End(Passage),
    /// What follows `sumwise:` in a comment: one declaration. `sumwise: ignore` is already obeyed.
    Declaration(Formula<'a>),
}

/// A stretch of a document with a role of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    /// Also a lemma, proposition, corollary or claim.
    Theorem,
    Proof,
    Definition,
    /// Also an exercise, problem, solution or remark.
    Example,
}
