//! The value of a term at concrete numbers, and the only source of a counterexample.
//!
//! It shares no logic with the normal form, so that each is a test of the other. It guesses nothing: a [`Point`]
//! comes from outside, and [`Question::examine`] says whether the facts hold there and the claim fails.

mod counterexample;
mod demand;
mod evaluate;
mod instances;
mod number;
mod point;
mod root;
mod value;

pub use counterexample::{Counterexample, Exhibit};
pub use demand::{Demand, Row, Rows, Trouble};
pub use evaluate::{Recall, admits};
pub use number::{Precision, Real};
pub use point::{Background, Cell, Chance, Die, Grain, Log, Monomial, Point};
pub use value::Value;

use crate::term::{Claim, Fact, Symbol, Term};
use evaluate::Evaluator;

/// The bound on the operations of [`evaluate`].
const EVALUATION_WORK: u64 = 10_000_000;

/// What to do with a term whose meaning isn't known: an opaque call, an integral, a limit or an infinite sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opaque {
    /// It has no value, so nothing is refuted through it.
    Refuse,
    /// It is an unknown atom. The counterexample is then evidence only together with a repair.
    Guess,
}

/// Why a term has no value, or a point shows nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    /// It isn't defined here: it divides by zero, say.
    Undefined,
    /// An enclosure is too wide to tell, or conventions differ here.
    Unsure,
    /// Its meaning isn't known, at any point.
    Opaque,
    /// The bound on work was reached.
    Work,
}

/// The operations that may still be spent.
#[derive(Debug, Default)]
pub struct Budget(std::cell::Cell<u64>);

impl Budget {
    pub fn set(&self, operations: u64) {
        self.0.set(operations);
    }

    pub fn left(&self) -> u64 {
        self.0.get()
    }

    pub fn spend(&self, operations: u64) -> Result<(), NoValue> {
        let left = self.left().checked_sub(operations);
        self.set(left.unwrap_or(0));
        left.map(drop).ok_or(NoValue::Work)
    }
}

/// A claim, with the facts that a counterexample must satisfy.
pub struct Question<'a> {
    pub claim: &'a Claim,
    pub facts: &'a [Fact],
    pub opaque: Opaque,
    pub budget: Budget,
}

/// The number that `term` comes to. A family has its one value at every index, as in one row of a table.
pub fn evaluate(term: &Term, names: &[(Symbol, Real)]) -> Result<Real, NoValue> {
    let (point, budget) = (Point::default(), Budget(EVALUATION_WORK.into()));
    let mut evaluator = Evaluator::new(&point, Opaque::Refuse, &budget);
    evaluator.given = names;
    Ok(evaluator.value(term)?.number()?.real().clone())
}
