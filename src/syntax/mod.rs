//! One grammar for LaTeX, Unicode and ASCII, and a printer for each.

mod formula;
mod read;
mod symbols;
mod tree;

pub use formula::{By, Chain, Connective, Content, Declaration, Formula, Line, Link, Note, Side, SyntaxError};
pub use read::{parse_declaration, parse_derivation, parse_expression, parse_formula};
pub use tree::{Big, Bracket, Comparison, Derivative, Form, Joined, Plus, Scripts, Separator, Times, Tree};

use crate::term::{Relation, Statement, Term};

/// How deeply brackets, scripts and operators may nest.
pub const MAX_NESTING: usize = 200;

/// How to read what LaTeX and plain text read differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// In documents: a script is one token, and `pi` is two letters.
    Latex,
    /// In derivation files and on the command line: `2^64` takes the number, and `pi` and `sum` are words.
    Mixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Unicode,
    Latex,
    Ascii,
}

/// Writes `tree`, in lines of at most `width` columns where it can. `usize::MAX` gives one line.
pub fn print(_tree: &Tree, _notation: Notation, _width: usize) -> String {
    todo!()
}

/// `term` as a textbook would write it.
pub fn write(_term: &Term) -> Tree {
    todo!()
}

/// `term` on one line.
pub fn show(term: &Term, notation: Notation) -> String {
    print(&write(term), notation, usize::MAX)
}

/// Such as "Σxᵢ² ≠ 0".
pub fn show_relation(_relation: &Relation, _notation: Notation) -> String {
    todo!()
}

/// Such as "XᵀX is invertible".
pub fn show_condition(_statement: &Statement, _notation: Notation) -> String {
    todo!()
}

/// The line of a derivation file that states it: "assume σ > 0" or "independent X, Y".
pub fn show_declaration(_statement: &Statement, _notation: Notation) -> String {
    todo!()
}
