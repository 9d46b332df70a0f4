//! The exact normal form, and the only source of a proof.
//!
//! A term becomes a polynomial (`poly`) over atoms (`atom`), and a step is proved when lhs − rhs becomes zero.
//! `normalise` reads the term; `fraction`, `power`, `sum`, `expectation`, `derivative` and `matrix` each bring one
//! kind of atom to its normal form; `sign` and `equation` use the facts; `prove` puts them together.

mod arithmetic;
mod assume;
mod atom;
mod binder;
mod calculator;
mod closed_form;
mod derivative;
mod domain;
mod engine;
mod entries;
mod equation;
mod expectation;
mod fraction;
mod inverse;
mod knowledge;
mod layers;
mod linear;
mod matrix;
mod matrix_equation;
mod memo;
mod monotone;
mod normalise;
mod order;
mod poly;
mod power;
mod prove;
mod range;
mod read_back;
mod rewrite;
mod sign;
mod signs;
mod special;
mod sum;
mod zero;

pub use calculator::Calculator;
use engine::Algebra;
use normalise::PowerCase;

use crate::laws::{Law, LawSet};
use crate::term::{Claim, Fact, FactId, Relation, Statement, Term};

/// What the normal form may do.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub laws: LawSet,
    /// Whether definitions unfold. A derivative always unfolds those that mention its variable.
    pub unfold: bool,
    /// Whether a part may be taken as non-zero, positive or invertible without proof. [`Proof::assumed`] lists them.
    pub lenient: bool,
    /// Whether a failure says what is left of lhs − rhs, which takes time.
    pub remainder: bool,
    /// The bound on operations.
    pub work: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { laws: LawSet::ALL, unfold: true, lenient: false, remainder: true, work: 2_000_000 }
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

    /// The proof of both claims.
    fn and(mut self, other: Proof) -> Proof {
        fn include<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
            more.into_iter().for_each(|item| list.extend((!list.contains(&item)).then_some(item)));
        }
        include(&mut self.uses, other.uses);
        include(&mut self.conditions, other.conditions);
        include(&mut self.assumed, other.assumed);
        Proof { laws: self.laws.union(other.laws), ..self }
    }
}

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq)]
pub enum Unproved {
    /// What is left of lhs − rhs.
    Remainder(Term),
    /// The laws that were allowed don't prove it.
    Laws,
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
pub fn prove(claim: &Claim, facts: &[Fact], settings: Settings) -> Result<Proof, Unproved> {
    attempt(claim, facts, settings).0
}

/// Likewise, and says whether it got as far as the normal forms of the sides.
pub fn attempt(claim: &Claim, facts: &[Fact], settings: Settings) -> (Result<Proof, Unproved>, bool) {
    let mut has_read = false;
    let mut follows = |premises, conclusions| follows(premises, conclusions, facts, settings, &mut has_read);
    let outcome = match claim {
        Claim::Holds(relation) => follows(&[], std::slice::from_ref(relation)),
        Claim::Implies(before, after) => follows(before, after),
        Claim::Equivalent(before, after) => {
            follows(before, after).and_then(|proof| Ok(proof.and(follows(after, before)?)))
        }
    };
    (outcome, has_read)
}

fn follows(
    premises: &[Relation],
    conclusions: &[Relation],
    facts: &[Fact],
    settings: Settings,
    has_read: &mut bool,
) -> Result<Proof, Unproved> {
    let mut settle = |algebra: &mut Algebra| {
        let outcome = algebra.settle(facts, None, premises, conclusions);
        *has_read = algebra.has_read;
        outcome
    };
    if let Some(layer) = layers::top_layer(premises.iter().chain(conclusions)) {
        let mut shallow = Algebra::new(Settings { work: settings.work / 8, ..settings });
        shallow.reading.layer = Some(layer);
        if let Ok(proof) = settle(&mut shallow) {
            return Ok(proof);
        }
    }
    let mut first = Algebra::new(settings);
    let outcome = settle(&mut first);
    if !matches!(outcome, Err(Unproved::Remainder(_) | Unproved::Laws)) {
        return outcome;
    }
    let mut again = |distributes, case| {
        let mut algebra = Algebra::new(settings);
        (algebra.reading.distributes, algebra.reading.case) = (distributes, case);
        settle(&mut algebra).ok()
    };
    // Without `expand`, another law may still carry a factor into the bracket that it opens: cΣ(a + b) = cΣa + cΣb.
    if !settings.laws.contains(Law::Expand)
        && let Some(proof) = again(true, None).filter(|proof| proof.laws != LawSet::NONE)
    {
        return Ok(proof);
    }
    if let [exponent, others @ ..] = &first.reading.exponents[..]
        && !settings.lenient
        && first.atoms.reach(exponent).indices == 0
        && !first.atoms.reach(exponent).random
        && others.iter().all(|other| other == exponent)
        && let Some(whole) = again(false, Some(PowerCase::WholeExponent))
        && let Some(positive) = again(false, Some(PowerCase::NoNegativeBase))
    {
        return Ok(whole.and(positive));
    }
    outcome
}
