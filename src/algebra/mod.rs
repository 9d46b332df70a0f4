//! The exact normal form, and the only source of a proof.

use crate::laws::LawSet;
use crate::term::{Claim, Fact, FactId, Sign, Statement, Term};

/// What the normal form may do.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub laws: LawSet,
    /// Whether definitions unfold. A derivative always unfolds those that mention its variable.
    pub unfold: bool,
    /// Whether a part may be taken as non-zero, positive or invertible without proof. [`Proof::assumed`] lists them.
    pub lenient: bool,
    /// The bound on operations.
    pub work: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { laws: LawSet::ALL, unfold: true, lenient: false, work: 2_000_000 }
    }
}

/// Evidence that a claim holds. Only this module can make one.
#[derive(Clone, Debug)]
pub struct Proof {
    laws: LawSet,
    uses: Vec<FactId>,
    conditions: Vec<Statement>,
    assumed: Vec<Statement>,
}

impl Proof {
    /// The laws that fired. Fewer may do.
    pub fn laws(&self) -> LawSet {
        self.laws
    }

    /// The facts and definitions that it rests on.
    pub fn uses(&self) -> &[FactId] {
        &self.uses
    }

    /// What the sides need in order to be defined, where the facts don't give it.
    pub fn conditions(&self) -> &[Statement] {
        &self.conditions
    }

    /// What was taken without proof. Empty unless the settings were lenient.
    pub fn assumed(&self) -> &[Statement] {
        &self.assumed
    }
}

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq)]
pub enum Unproved {
    /// What is left of lhs − rhs.
    Remainder(Term),
    /// The bound on work was reached.
    Work,
    /// A side is defined nowhere: it divides by zero, say.
    Undefined,
    /// These facts can't all hold.
    Contradiction(Vec<FactId>),
    /// The shapes don't fit.
    Shapes,
    /// The normal form has no place for this.
    Unsupported(&'static str),
}

/// Proves a claim from facts.
pub fn prove(_claim: &Claim, _facts: &[Fact], _settings: Settings) -> Result<Proof, Unproved> {
    Err(Unproved::Unsupported("this step"))
}

/// Calculates with terms under one set of facts. Results are flat sums of products, in no chosen order.
pub struct Calculator;

impl Calculator {
    pub fn new(_facts: &[Fact], _settings: Settings) -> Result<Self, Unproved> {
        Ok(Calculator)
    }

    /// The normal form, read back.
    pub fn simplify(&mut self, _term: &Term) -> Result<Term, Unproved> {
        Err(Unproved::Unsupported("this term"))
    }

    /// A numerator, and a denominator that is a product of factors, with common factors cancelled.
    pub fn fraction(&mut self, _term: &Term) -> Result<(Term, Term), Unproved> {
        Err(Unproved::Unsupported("this term"))
    }

    /// The coefficients c₀, c₁, … of `term` as a polynomial in `unknown`, a name or any other atom, if it is one.
    pub fn coefficients(&mut self, _term: &Term, _unknown: &Term) -> Result<Option<Vec<Term>>, Unproved> {
        Err(Unproved::Unsupported("this term"))
    }

    /// The quotient, if one polynomial divides the other exactly.
    pub fn divide(&mut self, _dividend: &Term, _divisor: &Term) -> Result<Option<Term>, Unproved> {
        Err(Unproved::Unsupported("this term"))
    }

    /// The strongest relation to zero that can be proved.
    pub fn sign(&mut self, _term: &Term) -> Result<Option<Sign>, Unproved> {
        Err(Unproved::Unsupported("this term"))
    }
}
