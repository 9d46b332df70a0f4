//! The search for values that satisfy the facts and make a claim fail.

use crate::finding::{Value, Values};
use crate::model::{Counterexample, Opaque};
use crate::term::{Claim, Fact};

/// What the first point shows.
#[derive(Debug)]
pub enum Witness {
    /// The claim fails there.
    Refutes(Counterexample),
    /// The facts hold, the sides are defined, and the claim isn't seen to fail.
    Agrees,
    /// No such point was found, which doesn't show that there is none.
    NotFound,
}

/// How long to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A handful of ordinary points.
    Quick,
    /// Every size and special value.
    Full,
}

/// The search about one claim. It is seeded, and its work is bounded by a count.
pub struct Search<'a> {
    _claim: &'a Claim,
}

impl<'a> Search<'a> {
    /// A counterexample satisfies all of `facts`, so pass those that bear on the claim.
    pub fn new(claim: &'a Claim, _facts: &'a [Fact], _opaque: Opaque) -> Self {
        Search { _claim: claim }
    }

    /// Tries one ordinary point, before any proof.
    pub fn first(&mut self) -> Witness {
        Witness::NotFound
    }

    /// Looks further, once the proof has failed.
    pub fn refute(&mut self, _effort: Effort) -> Option<Counterexample> {
        None
    }

    /// Shrinks a counterexample to the smallest sizes and plainest numbers, and writes it out.
    pub fn explain(&mut self, _found: &Counterexample) -> Values {
        Values { names: Vec::new(), lhs: Value::List(Vec::new()), rhs: Value::List(Vec::new()) }
    }

    /// False if an edit of the claim fails at a point that is already known, so that no proof need be tried.
    pub fn survives(&mut self, _edited: &Claim) -> bool {
        true
    }
}
