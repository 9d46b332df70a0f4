//! Resolved terms: what an expression means, free of notation. Every later stage speaks this language.

mod fact;
mod name;
mod summary;
mod walk;

use std::hash::{Hash, Hasher};
use std::ops::{Add, Deref, Div, Mul, Neg, Sub};
use std::rc::Rc;

pub use dashu_ratio::RBig as Rational;
pub use fact::{Claim, Fact, FactId, Relation, Sign, Statement};
pub use name::{Accent, Font, HOLE, Kind, Shape, Spelling, Symbol};
use summary::Summary;
pub use summary::{NameFilter, Sorts};

/// An immutable, shared expression. It keeps the author's order and grouping.
#[derive(Clone)]
pub struct Term(Rc<(Summary, Node)>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(Rational),
    /// e is `Exp` of 1.
    Pi,
    /// Only as a bound.
    Infinity,
    /// A name, with one index for each hole in its spelling: s, xᵢ, yᵢⱼ, or a bound variable.
    Name(Symbol, Vec<Term>),
    /// a − b is `Add([a, Neg(b)])`. The number 0 also stands for a zero matrix of any shape.
    Add(Vec<Term>),
    Neg(Term),
    /// In order, for matrices don't commute. A 1×1 run of factors is a number.
    Mul(Vec<Term>),
    /// The denominator is a number.
    Div(Term, Term),
    /// Of a matrix, the exponent is a whole number, and −1 gives the inverse.
    Pow(Term, Term),
    Apply(Function, Term),
    Binomial(Term, Term),
    /// Kronecker's δ.
    Delta(Term, Term),
    Call(Call),
    /// Σ, ∏, ∫ or lim.
    Big(Operator, Binder, Term),
    /// The derivative of the first by the second: a `Name` (s, xₖ, a vector, a matrix) or its square (σ²).
    Derivative(Term, Term),
    /// `body` with `value` put for `variable`, after any derivative in it is taken: f′(0), or F|ₓ₌ₐ.
    At {
        body: Term,
        variable: Symbol,
        value: Term,
    },
    Expectation(Term),
    /// Var(X) is Cov(X, X). Of vectors it is E((X − E X)(Y − E Y)ᵀ).
    Covariance(Term, Term),
    Identity(Term),
    /// A matrix whose entries all equal one number: 1ₙ and 0ₚ.
    Filled(Rational, Shape),
    /// A matrix written out, by rows. Its entries may be blocks.
    Grid(Vec<Vec<Term>>),
    /// Row and column of a matrix, from 1. The entry xᵢ of a vector x has column 1.
    Entry(Term, Term, Term),
    Defined(Defined),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Function {
    Exp,
    /// Natural.
    Log,
    Sqrt,
    Abs,
    Sin,
    Cos,
    Tan,
    Arcsin,
    Arccos,
    Arctan,
    Gamma,
    Factorial,
    Floor,
    Transpose,
    Trace,
    Determinant,
    /// Euclidean, or Frobenius's of a matrix.
    Norm,
}

/// Not a `Vec`: `memcmp` is slow on the dangling address of an empty one.
pub type Places = smallvec::SmallVec<[usize; 2]>;

/// An unknown function at its arguments. Its value has the symbol's kind, and is random if an argument is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub function: Symbol,
    /// The first fill the holes of the function's spelling.
    pub arguments: Vec<Term>,
    /// The places of the arguments by which it is differentiated, in order: f″ has `[0, 0]`.
    pub derivatives: Places,
    /// It has a meaning that sumwise doesn't know (a probability, a density), so no value may be chosen for it.
    pub opaque: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operator {
    Sum,
    Product,
    Integral,
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binder {
    /// Made with [`Symbol::bound`].
    pub variable: Symbol,
    pub range: Range,
    /// What else the variable satisfies: j ≠ i, j < i.
    pub conditions: Vec<Relation>,
    /// False if the author left the range out, so that printing can too.
    pub written: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Range {
    /// From the first to the second. Σ and ∏ are empty when the second is less. They aren't empty, by convention,
    /// unless an outer index stands in a bound or there are conditions.
    Between(Term, Term),
    /// A set that is only named (x ∈ 𝒳), the point of a limit, or a name for an integral's unwritten domain.
    Over(Term),
}

/// A use of a definition, with its unfolding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Defined {
    /// As the author wrote it: a `Name` or a `Call`. For the mean of a product, a bar over `mean_of`.
    pub written: Term,
    /// The summand, when this is a mean: xᵢ for x̄, and xᵢyᵢ for the bar over xy.
    pub mean_of: Option<Term>,
    /// The right side of the definition, with the arguments put in.
    pub body: Term,
    /// `None` for a convention, such as a bar without a definition.
    pub fact: Option<FactId>,
}

impl Term {
    pub fn new(node: Node) -> Self {
        Term(Rc::new((Summary::of(&node), node)))
    }

    fn summary(&self) -> &Summary {
        &self.0.0
    }

    pub fn number(value: impl Into<Rational>) -> Self {
        Term::new(Node::Number(value.into()))
    }

    pub fn name(symbol: &Symbol) -> Self {
        Term::new(Node::Name(symbol.clone(), Vec::new()))
    }

    pub fn apply(self, function: Function) -> Self {
        Term::new(Node::Apply(function, self))
    }

    pub fn pow(self, exponent: Term) -> Self {
        Term::new(Node::Pow(self, exponent))
    }

    /// The sum of `terms`: 0 if there are none, and the term itself if there is one.
    pub fn sum(terms: Vec<Term>) -> Self {
        Term::joined(terms, 0, Node::Add)
    }

    /// The product of `factors`: 1 if there are none, and the factor itself if there is one.
    pub fn product(factors: Vec<Term>) -> Self {
        Term::joined(factors, 1, Node::Mul)
    }

    fn joined(mut terms: Vec<Term>, neutral: i32, join: fn(Vec<Term>) -> Node) -> Self {
        match terms.len() {
            0 | 1 => terms.pop().unwrap_or_else(|| Term::number(neutral)),
            _ => Term::new(join(terms)),
        }
    }

    pub fn as_number(&self) -> Option<&Rational> {
        match &**self {
            Node::Number(value) => Some(value),
            _ => None,
        }
    }

    /// Identifies this very node while it lives, for memo tables.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }
}

impl Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0.1
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || (self.likeness() == other.likeness() && **self == **other)
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.likeness());
    }
}

impl std::fmt::Debug for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &**self {
            Node::Number(value) => write!(f, "{value}"),
            Node::Name(symbol, indices) if indices.is_empty() => symbol.fmt(f),
            Node::Name(symbol, indices) => write!(f, "{symbol:?}{indices:?}"),
            node => node.fmt(f),
        }
    }
}

impl Add for Term {
    type Output = Term;

    fn add(self, other: Term) -> Term {
        Term::new(Node::Add(vec![self, other]))
    }
}

impl Sub for Term {
    type Output = Term;

    fn sub(self, other: Term) -> Term {
        Term::new(Node::Add(vec![self, -other]))
    }
}

impl Mul for Term {
    type Output = Term;

    fn mul(self, other: Term) -> Term {
        Term::new(Node::Mul(vec![self, other]))
    }
}

impl Div for Term {
    type Output = Term;

    fn div(self, other: Term) -> Term {
        Term::new(Node::Div(self, other))
    }
}

impl Neg for Term {
    type Output = Term;

    fn neg(self) -> Term {
        Term::new(Node::Neg(self))
    }
}
