//! The case that the text is in: x ≥ 0 here and x < 0 there, or λ = 3 and then λ = 1.

use super::Checker;
use super::judge::Case;
use super::prover::Support;
use super::solving::Live;
use crate::check::verdict::{contradiction, with};
use crate::scope::prose::role::is_value;
use crate::scope::prose::{Entry, Lead, Role, Voice, alike, is_zero, names_of};
use crate::term::{Relation, Sign, Statement};

impl Checker<'_> {
    /// "Now assume x ≤ 0" ends the case x ≥ 0, and "for λ = 1" the case λ = 3, with all that was found in them.
    pub(super) fn change_case(&mut self, Case { link, relation, .. }: &Case) {
        let is_in_words = link.inline && link.lead != Lead::Deducing && relation.lhs.is_bare_name();
        if link.voice == Voice::Plain && !is_in_words && link.lead != Lead::Otherwise {
            return;
        }
        let is_over = |Entry { relation: old, role, .. }: &Entry| match (old.sign, relation.sign) {
            _ if link.lead == Lead::Otherwise => is_bound(old.sign),
            _ if !alike(&old.lhs, &relation.lhs) => false,
            (Sign::Equal, Sign::Equal) => *role == Role::Setting && is_value(relation) && old != relation,
            (a, b) => {
                is_bound(a) && is_bound(b) && a.is_upper_bound() != b.is_upper_bound() && alike(&old.rhs, &relation.rhs)
            }
        };
        let own = names_of([&relation.lhs, &relation.rhs]);
        let Some(start) = self.ledger.constraints(&own).find(|old| is_over(old)).map(|old| old.id) else { return };
        self.live = Live::default();
        self.ledger.retire(|entry, _| {
            let is_kept = entry.role.defines() && !entry.subject.is_subset(&own);
            entry.id >= start && !is_kept && !entry.subject.is_disjoint(&own)
        });
    }

    /// Whether a proof needs x > 0 where the text has said that x < 0.
    pub(super) fn defies_bounds(&self, relation: &Relation, support: &Support) -> bool {
        let needed = [support.proof.assumed(), support.proof.conditions()].concat();
        if needed.is_empty() {
            return false;
        }
        let is_hypothesis = |bound: &&Entry| {
            bound.role == Role::Equation && is_zero(&bound.relation.rhs) && self.ledger.is_firm(bound.id)
        };
        self.ledger.latest_bound(&names_of([&relation.lhs, &relation.rhs])).filter(is_hypothesis).is_some_and(|bound| {
            let beside = |need: &Statement| with(&[], &[bound.relation.clone().into(), need.clone()]);
            needed.iter().any(|need| contradiction(&beside(need), 1).is_some())
        })
    }
}

fn is_bound(sign: Sign) -> bool {
    !matches!(sign, Sign::Equal | Sign::Unequal)
}
