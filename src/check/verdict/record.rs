//! Putting an outcome into words.

use crate::algebra::{Proof, Unproved};
use crate::finding::{Step, Verdict};
use crate::syntax::{Notation, show, show_condition};

/// Marks `step` as proved, with the laws that fired and the conditions. Only the caller can place the facts.
pub fn record_proof(step: &mut Step, proof: &Proof, notation: Notation) {
    step.verdict = Verdict::Proved;
    step.laws = proof.laws().iter().collect();
    step.conditions = proof.conditions().iter().map(|condition| show_condition(condition, notation)).collect();
}

/// Marks `step` as undecided, with the reason and what is left.
pub fn record_doubt(step: &mut Step, doubt: &Unproved, notation: Notation) {
    step.verdict = Verdict::Undecided;
    step.reason = Some(match doubt {
        Unproved::Remainder(remainder) => {
            step.remainder = Some(show(remainder, notation));
            "neither a proof nor a counterexample was found".into()
        }
        Unproved::Work => "the bound on work was reached".into(),
        Unproved::Undefined => "a side is defined nowhere".into(),
        Unproved::Contradiction(_) => "the assumptions contradict each other, so they prove nothing".into(),
        Unproved::Laws => "these laws don't prove it".into(),
        Unproved::Shapes => "the shapes are not known to fit".into(),
        Unproved::Unsupported(what) => format!("sumwise can't decide {what}"),
    });
}
