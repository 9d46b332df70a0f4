//! What each name means here: from trees as written to resolved terms.

mod definitions;

pub use definitions::{Definitions, Unfoldable, head_of};

use crate::finding::Span;
use crate::syntax::{Declaration, Formula, Tree};
use crate::term::{Binder, HOLE, Kind, Node, Relation, Sign, Spelling, Symbol, Term};

/// Why a tree has no term.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub span: Span,
    pub message: String,
    /// The shapes can't fit, which refutes the step. Otherwise the notation isn't understood.
    pub shapes: bool,
}

/// A resolved tree.
#[derive(Clone, Debug)]
pub struct Reading {
    pub term: Term,
    /// What had to be guessed, if anything. Nothing in a document is refuted on a guess.
    pub guess: Option<&'static str>,
}

/// The names of one file, with their kinds. It knows no definitions: [`Definitions`] unfolds those.
#[derive(Clone, Debug, Default)]
pub struct Scope {}

impl Scope {
    /// The scope of a derivation file, where what isn't declared isn't known.
    pub fn for_derivation(_declarations: &[&Declaration], _formulas: &[&Formula]) -> Self {
        todo!()
    }

    /// The scope of a document. Kinds are inferred from all its formulas, unless they are declared.
    pub fn for_document(_declarations: &[&Declaration], _formulas: &[&Formula]) -> Self {
        todo!()
    }

    /// Takes the ranges in `formula` as the nearest, for sums without bounds. Call it before resolving its sides.
    pub fn approach(&mut self, _formula: &Formula) {}

    /// The meaning of `tree`, with its shapes checked.
    pub fn read(&self, _tree: &Tree) -> Result<Reading, Fault> {
        todo!()
    }

    pub fn resolve(&self, tree: &Tree) -> Result<Term, Fault> {
        self.read(tree).map(|reading| reading.term)
    }

    /// Relates two resolved sides, giving each I its size. The fault has no span.
    pub fn relate(&self, _lhs: &Term, _sign: Sign, _rhs: &Term) -> Result<Relation, Fault> {
        todo!()
    }

    /// A variable that no other binder has.
    pub fn fresh(&self, _spelling: Spelling, _kind: Kind) -> Symbol {
        todo!()
    }
}

/// How many indices a name takes.
pub fn holes(spelling: &Spelling) -> usize {
    spelling.subscript.iter().chain(&spelling.superscript).filter(|part| *part == HOLE).count()
}

/// Whether every bound variable in `term` has its binder in it too.
pub fn is_closed(term: &Term) -> bool {
    let mut binders = Vec::new();
    !term.any(&mut |part| match &**part {
        Node::Big(_, Binder { variable, .. }, _) | Node::At { variable, .. } => {
            binders.push(variable.clone());
            false
        }
        Node::Name(symbol, _) => symbol.serial() != 0 && !binders.contains(symbol),
        _ => false,
    })
}
