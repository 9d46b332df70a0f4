//! One grammar for LaTeX, Unicode and ASCII, and a printer for each.

mod formula;
mod print;
mod read;
mod symbols;
#[cfg(test)]
mod tests;
mod tree;
mod write;

pub use formula::{By, Chain, Connective, Content, Declaration, Formula, Line, Link, Note, Side, SyntaxError};
pub use print::{declaration_text, escape_latex, print, sign_text, typeset, typeset_width};
pub use read::{is_function, parse_declaration, parse_derivation, parse_expression, parse_formula};
pub use symbols::name_of as command_for;
pub use tree::{Big, Bracket, Comparison, Derivative, Form, Joined, Plus, Scripts, Separator, Times, Tree};
pub use write::{Writer, write, write_relation, write_statement};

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

/// `term` on one line.
pub fn show(term: &Term, notation: Notation) -> String {
    print(&write(term), notation, usize::MAX)
}

/// Such as "Σxᵢ² ≠ 0".
pub fn show_relation(relation: &Relation, notation: Notation) -> String {
    print(&write_relation(relation), notation, usize::MAX)
}

/// Such as "XᵀX is invertible".
pub fn show_condition(statement: &Statement, notation: Notation) -> String {
    let line = show_declaration(statement, notation);
    match (statement, line.split_once(' ').map_or("", |(_, stated)| stated)) {
        (Statement::Independent(_), names) if !names.contains(", ") => format!("the {names} are independent"),
        (Statement::Independent(_), names) => format!("{names} are independent"),
        (_, stated) => stated.into(),
    }
}

/// The line of a derivation file that states it: "assume σ > 0" or "independent X, Y".
pub fn show_declaration(statement: &Statement, notation: Notation) -> String {
    declaration_text(&write_statement(statement), notation)
}
