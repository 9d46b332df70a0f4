//! The verdict on one claim: a witness first, then the proof, then the fuller search.

mod conditional;
mod facts;
mod record;

pub use conditional::{assuming_fewest, conditional, guesses, with};
pub use facts::{Facts, Reach, Relevant, free_symbols};
pub use record::{record_doubt, record_proof};

use super::search::{Effort, Search, Witness};
use crate::algebra::{Proof, Settings, Unproved, prove};
use crate::laws::LawSet;
use crate::model::Counterexample;
use crate::scope::is_closed;
use crate::term::{Claim, Fact, FactId, Node, Operator, Range, Relation, Sign, Sorts, Statement, Term};

/// The operations for disproving one fact by the others. Facts that only need a large n are tried at each step.
const DENIAL_WORK: u64 = 40_000;

/// More facts than this share the work of so many.
const FULL_DENIALS: usize = 8;

#[derive(Clone, Debug)]
pub enum Outcome {
    Proved(Proof),
    Refuted(Counterexample),
    Undecided(Unproved),
}

/// Proves or refutes `claim`, which `search` is about. A counterexample satisfies all of `facts`.
pub fn decide(search: &mut Search, claim: &Claim, facts: &[Fact]) -> Outcome {
    match search.first() {
        Witness::Refutes(counterexample) => return Outcome::Refuted(counterexample),
        Witness::Agrees => {}
        Witness::NotFound => {
            if let Some(ids) = contradiction(&with(facts, &ranges(claim)), 0) {
                return Outcome::Undecided(Unproved::Contradiction(ids));
            }
        }
    }
    match prove(claim, facts, Settings::default()) {
        Ok(proof) => Outcome::Proved(proof),
        Err(doubt @ (Unproved::Contradiction(_) | Unproved::Undefined)) => Outcome::Undecided(doubt),
        Err(doubt) => search.refute(Effort::Full).map_or(Outcome::Undecided(doubt), Outcome::Refuted),
    }
}

/// That the ranges in `claim` aren't empty, which a proof takes for granted.
fn ranges(claim: &Claim) -> Vec<Statement> {
    let mut ranges = Vec::new();
    let mut note = |part: &Term| {
        if let Node::Big(Operator::Sum | Operator::Product, binder, _) = &**part
            && let Range::Between(low, high) = &binder.range
            && binder.conditions.is_empty()
            && is_closed(low)
            && is_closed(high)
            && high.has(Sorts::FREE_NAME)
        {
            let range = Relation::new(high.clone(), Sign::AtLeast, low.clone()).into();
            ranges.extend((!ranges.contains(&range)).then_some(range));
        }
    };
    claim.sides().for_each(|side| side.each(&mut note));
    ranges
}

/// The facts that can't all hold, if the opposite of one, from the place `first` on, follows from those before it.
pub fn contradiction(facts: &[Fact], first: usize) -> Option<Vec<FactId>> {
    let work = DENIAL_WORK * FULL_DENIALS as u64 / FULL_DENIALS.max(facts.len() - first) as u64;
    (first..facts.len()).find_map(|last| denial(&facts[last], &facts[..last], work))
}

fn denial(fact: &Fact, others: &[Fact], work: u64) -> Option<Vec<FactId>> {
    let Statement::Holds { relation, .. } = &fact.statement else { return None };
    let denial = Claim::Holds(Relation { sign: relation.sign.opposite(), ..relation.clone() });
    let mut ids = match prove(&denial, others, Settings { work, ..Settings::default() }) {
        Ok(proof) => proof.uses().to_vec(),
        Err(Unproved::Contradiction(ids)) => return Some(ids),
        Err(Unproved::Undefined) => Vec::new(),
        Err(_) => return None,
    };
    ids.push(fact.id);
    Some(ids)
}

/// Whether `claim` can be proved with `laws` alone.
pub fn follows_by(claim: &Claim, facts: &[Fact], laws: LawSet) -> bool {
    prove(claim, facts, Settings { laws, remainder: false, ..Settings::default() }).is_ok()
}

/// The laws of a step: those that `fired`, dropped one at a time while the proof survives. They always
/// make a right `by`: if those that fired don't suffice alone, all are dropped from.
pub fn least_laws(claim: &Claim, facts: &[Fact], fired: LawSet) -> LawSet {
    let drop = |laws: LawSet, law| {
        let fewer = laws.without(law);
        if follows_by(claim, facts, fewer) { fewer } else { laws }
    };
    match fired.iter().fold(fired, drop) {
        laws if laws != fired || follows_by(claim, facts, laws) => laws,
        _ => LawSet::ALL.iter().filter(|law| !fired.contains(*law)).chain(fired.iter()).fold(LawSet::ALL, drop),
    }
}

/// `proof`, or one like it from fewer facts: they are dropped one at a time while no condition takes their place.
pub fn least_facts(claim: &Claim, facts: &[Fact], proof: &Proof) -> Proof {
    let mut used: Vec<Fact> = facts.iter().filter(|fact| proof.uses().contains(&fact.id)).cloned().collect();
    let mut least = proof.clone();
    for place in (0..used.len()).rev() {
        let dropped = used.remove(place);
        match prove(claim, &used, Settings::default()) {
            Ok(fewer) if fewer.conditions().len() <= proof.conditions().len() => least = fewer,
            _ => used.insert(place, dropped),
        }
    }
    least
}
