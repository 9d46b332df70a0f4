//! What stands above expressions: the chains of a formula, and the lines of a derivation file.

use super::{Comparison, Tree};
use crate::finding::Span;

/// A display, a piece of inline mathematics, or a line of a derivation file with those that continue it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    pub chains: Vec<Chain>,
    /// Each `\label` or `\tag`, with its row.
    pub labels: Vec<(String, usize)>,
}

impl Formula {
    /// One relation that wasn't parsed.
    pub fn relation(left: Tree, comparison: Comparison, right: Tree) -> Self {
        let link = Link { comparison, sign: 0..0, row: 0, notes: Vec::new(), side: Ok(right), by: None };
        let chain = Chain {
            connective: Connective::None,
            connective_span: 0..0,
            words: String::new(),
            case: None,
            row: 0,
            first: Some(Ok(left)),
            links: vec![link],
        };
        Formula { chains: vec![chain], labels: Vec::new() }
    }
}

/// `a = b ≤ c`, over any number of rows. With no links it is a bare expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub connective: Connective,
    /// The arrow or words of the connective, or empty at the start of the chain.
    pub connective_span: Span,
    /// Words that stand before it or after its last side, such as "for all" or "so that".
    pub words: String,
    /// The `H_0` of `H_0: μ = 0`.
    pub case: Option<Tree>,
    /// The row on which it starts, from 0.
    pub row: usize,
    /// `None` if it starts with a relation sign, and so continues the formula before.
    pub first: Option<Side>,
    pub links: Vec<Link>,
}

/// How a chain is tied to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    /// It starts the formula or a row.
    None,
    /// A comma, a semicolon, a wide space or a new column.
    Comma,
    /// "and", `∧`.
    And,
    Or,
    /// ⟹, ∴, "so", "hence".
    Implies,
    /// ⟸, "since", "because".
    ImpliedBy,
    Equivalent,
    /// "where", "with".
    Where,
    /// A qualifier, such as `i = 1, …, n`: "for", "for all", ∀, "if", "when", "as", "subject to".
    For,
    /// Any other words.
    Words,
}

/// A relation sign and the side after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub comparison: Comparison,
    /// The sign, with the `\overset` or `\stackrel` that wraps it.
    pub sign: Span,
    /// The row of the sign, from 0.
    pub row: usize,
    pub notes: Vec<Note>,
    pub side: Side,
    /// In a derivation file, the `by` that follows the side.
    pub by: Option<By>,
}

/// What is written over a relation sign, or as a remark after its side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// `!`: the relation is demanded.
    Demanded,
    /// The label in an `\eqref` or `\ref`.
    Reference(String),
    /// Anything else, as written: `def`, `?`, `i.i.d.`, `by (3)`.
    Words(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct By {
    /// From `by` to the last law.
    pub span: Span,
    pub laws: Vec<(String, Span)>,
}

pub type Side = Result<Tree, SyntaxError>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The place that can't be read.
    pub span: Span,
    /// Such as "expected `)`" or "unknown macro `\foo`".
    pub message: String,
    /// The nesting limit was passed.
    pub fatal: bool,
}

/// A part of a derivation file.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Without a comment at its end.
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// From `#` to the end of the line.
    Comment,
    Declaration(Result<Declaration, SyntaxError>),
    /// A line, and those after it that start with a relation, an arrow, `and` or an operator.
    Steps(Formula),
}

/// A name in a declaration is a tree like any other: `SSE` is a product of letters, and `Xᵢ` has scripts.
#[derive(Clone, Debug, PartialEq)]
pub enum Declaration {
    Let(Formula),
    Assume(Formula),
    /// `assume XᵀX is invertible`.
    Invertible(Tree),
    Integer(Vec<Tree>),
    Function(Vec<Tree>),
    Random(Vec<Tree>),
    Independent(Vec<Tree>),
    /// `matrix A, B: n x p`, or with no columns `vector y: n`.
    Shaped {
        names: Vec<Tree>,
        rows: Tree,
        columns: Option<Tree>,
    },
}

impl Declaration {
    /// Whether every side in it could be parsed.
    pub fn is_readable(&self) -> bool {
        let (Declaration::Let(formula) | Declaration::Assume(formula)) = self else { return true };
        formula
            .chains
            .iter()
            .all(|chain| chain.first.iter().chain(chain.links.iter().map(|link| &link.side)).all(Result::is_ok))
    }

    /// Its names, sizes and sides, in order.
    pub fn trees_mut(&mut self) -> Vec<&mut Tree> {
        match self {
            Declaration::Let(formula) | Declaration::Assume(formula) => (formula.chains.iter_mut())
                .flat_map(|chain| chain.first.iter_mut().chain(chain.links.iter_mut().map(|link| &mut link.side)))
                .flatten()
                .collect(),
            Declaration::Invertible(matrix) => vec![matrix],
            Declaration::Integer(names)
            | Declaration::Function(names)
            | Declaration::Random(names)
            | Declaration::Independent(names) => names.iter_mut().collect(),
            Declaration::Shaped { names, rows, columns } => names.iter_mut().chain([rows]).chain(columns).collect(),
        }
    }
}
