//! The proofs that have failed on the link in hand. Its readings overlap, and none need be tried twice.

use super::relevance::{is_hopeless, premises};
use crate::algebra::{Proof, Settings, Unproved, attempt};
use crate::term::{Claim, Fact, FactId};

/// How many attempts on one link may reach their bound on work.
const PATIENCE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// It is hopeless, or something is left over.
    NoProof,
    /// The bound on work was reached.
    Work,
    /// The bound was reached before the sides were all read, so it would be with more premises or facts too.
    TooLarge,
}

struct Attempt {
    claim: Claim,
    facts: Vec<FactId>,
    failure: Failure,
}

#[derive(Default)]
pub struct Attempts {
    failed: Vec<Attempt>,
}

impl Attempts {
    pub fn is_too_large(&self, claim: &Claim, facts: &[Fact]) -> bool {
        self.failed.iter().any(|attempt| attempt.failure == Failure::TooLarge && attempt.covers(claim, facts))
    }

    /// Calls the algebra, unless it is known or seen to be in vain.
    pub fn prove(&mut self, claim: &Claim, facts: &[Fact], settings: Settings) -> Result<Proof, Failure> {
        if let Some(attempt) = self.failed.iter().find(|attempt| attempt.covers(claim, facts)) {
            return Err(attempt.failure);
        }
        if is_hopeless(claim, facts) {
            return Err(self.note(claim, facts, Failure::NoProof));
        }
        if self.failed.iter().filter(|attempt| attempt.failure != Failure::NoProof).count() >= PATIENCE {
            return Err(Failure::Work);
        }
        let (outcome, has_read) = attempt(claim, facts, settings);
        let failure = |why| match why {
            Unproved::Work if has_read => Failure::Work,
            Unproved::Work => Failure::TooLarge,
            _ => Failure::NoProof,
        };
        outcome.map_err(|why| self.note(claim, facts, failure(why)))
    }

    fn note(&mut self, claim: &Claim, facts: &[Fact], failure: Failure) -> Failure {
        self.failed.push(Attempt { claim: claim.clone(), facts: facts.iter().map(|fact| fact.id).collect(), failure });
        failure
    }
}

impl Attempt {
    /// Whether an attempt at `claim` would fail as this one did.
    fn covers(&self, claim: &Claim, facts: &[Fact]) -> bool {
        let has_own = || {
            claim.relations().last() == self.claim.relations().last()
                && self.facts.iter().all(|id| facts.iter().any(|fact| fact.id == *id))
                && premises(&self.claim).all(|own| claim.premises().contains(own))
        };
        let has_no_more =
            || facts.len() == self.facts.len() && premises(claim).count() == premises(&self.claim).count();
        has_own() && (self.failure == Failure::TooLarge || has_no_more())
    }
}
