//! Reads a link, and puts the ruling on it into a step.

use super::Checker;
use super::evidence::Accusation;
use super::judge::{Case, Ruling};
use super::prover::Support;
use crate::check::repair::{Hand, Mend};
use crate::check::verdict::{least_laws, record_doubt, record_proof};
use crate::finding::{Detail, Span, Step, Verdict};
use crate::scope::Fault;
use crate::scope::prose::{Link, Voice, names_of, role};
use crate::syntax::{Comparison, Notation, show_condition};
use crate::term::{FactId, Node, Relation, Sign, Spelling, Term};

const NOTATION: Notation = Notation::Unicode;

impl<'a> Checker<'a> {
    /// The relation that a link states, or else all that there is to say of it.
    pub(super) fn case(&mut self, place: usize) -> Result<Case<'a>, Box<Step>> {
        let link = &self.outline.links[place];
        let step = |checker: &Self, verdict, reason: &str| {
            Box::new(Step { reason: Some(reason.into()), ..checker.blank(link, verdict) })
        };
        let sign = match link.comparison {
            _ if link.voice == Voice::Qualifying && link.comparison == Comparison::EQUAL => None,
            Comparison::Plain(sign) => Some(sign),
            Comparison::Defines | Comparison::DefinedAs | Comparison::Other('≡') => Some(Sign::Equal),
            Comparison::Other('≈' | '∝' | '≃' | '≅' | '≪' | '≫') => {
                return Err(step(self, Verdict::Undecided, "only exact relations are checked"));
            }
            Comparison::Other(_) => None,
        };
        let Some(sign) = sign else { return Err(Box::new(self.blank(link, Verdict::Given))) };
        let Some(left) = link.left else {
            return Err(step(self, Verdict::Unreadable, "there is nothing before this sign"));
        };
        match (self.reading(left), self.reading(link.right)) {
            (Ok(lhs), Ok(rhs)) => {
                let guessed = [&lhs, &rhs].into_iter().any(|side| side.guess.is_some())
                    || link.comparison == Comparison::Other('≡')
                    || [&lhs, &rhs].into_iter().all(|side| has_differential(&side.term));
                match self.scope.relate(&lhs.term, sign, &rhs.term) {
                    Ok(relation) if role::is_update(link, &relation) => Err(Box::new(self.blank(link, Verdict::Given))),
                    Ok(relation) if role::may_not_commute(link, &relation) => {
                        Err(step(self, Verdict::Undecided, "the text says that its factors may not commute"))
                    }
                    Ok(relation) => Ok(Case { place, link, relation, guessed }),
                    Err(fault) => Err(step(self, Verdict::Undecided, &fault.message)),
                }
            }
            (Ok(lhs), Err(fault)) if fault.shapes => {
                let relation = Relation::with_zero(lhs.term, sign);
                Err(self.misfit(&Case { place, link, relation, guessed: lhs.guess.is_some() }, Hand::Right, fault))
            }
            (Err(fault), Ok(rhs)) if fault.shapes && link.previous.is_none() => {
                let relation = Relation::new(Term::number(0), sign, rhs.term);
                Err(self.misfit(&Case { place, link, relation, guessed: rhs.guess.is_some() }, Hand::Left, fault))
            }
            (_, Err(fault)) => Err(self.unreadable(link, link.right, fault)),
            (Err(fault), _) => Err(self.unreadable(link, left, fault)),
        }
    }

    /// Shapes are mostly inferred, so a misfit refutes a step only if one small edit makes it provable.
    fn misfit(&self, case: &Case, hand: Hand, fault: Fault) -> Box<Step> {
        let mut step = self.blank(case.link, Verdict::Undecided);
        let mut reason = fault.message;
        if let Some(mend) = self.reshape(case, hand) {
            step.verdict = Verdict::Refuted;
            self.word_mend(&mut step, case.link, &mend);
            reason = format!("{reason}: {}", mend.reason);
        }
        Box::new(Step { reason: Some(reason), ..step })
    }

    fn unreadable(&mut self, link: &Link, side: usize, fault: Fault) -> Box<Step> {
        let written = self.outline.sides[side];
        if side == link.right && written.written.as_ref().is_err_and(|error| error.fatal) {
            self.problem(written.origin, fault.span.clone(), fault.message.clone(), true);
        }
        let verdict = if fault.shapes { Verdict::Undecided } else { Verdict::Unreadable };
        let place = self.place_of(link, side, fault.span);
        Box::new(Step { fault: place, reason: Some(fault.message), ..self.blank(link, verdict) })
    }

    fn blank(&self, link: &Link, verdict: Verdict) -> Step {
        let origin = self.outline.sides[link.right].origin;
        let sign = origin.formula.locate(link.sign.clone());
        Step { cell: origin.cell, ..Step::new(sign, &link.comparison.symbol().to_string(), verdict) }
    }

    /// Where part of a side stands in the file, unless it is in another cell than the link's sign.
    fn place_of(&self, link: &Link, side: usize, span: Span) -> Option<Span> {
        let origin = self.outline.sides[side].origin;
        (origin.cell == self.outline.sides[link.right].origin.cell).then(|| origin.formula.locate(span))
    }

    pub(super) fn word(&self, case: &Case, ruling: &Ruling) -> Step {
        let mut step = self.blank(case.link, Verdict::Undecided);
        match ruling {
            Ruling::Holds(support) => self.word_support(&mut step, support),
            Ruling::Rounded => {
                step.verdict = Verdict::Conditional;
                step.conditions = vec!["the decimals are rounded".into()];
            }
            Ruling::Given(_) => step.verdict = Verdict::Given,
            Ruling::Refuted(accusation) => self.word_accusation(&mut step, case.link, accusation),
            Ruling::Echo => step.reason = Some("it depends on an earlier line that is false".into()),
            Ruling::Open if self.detail == Detail::Verdicts => {}
            Ruling::Open => match self.prover(&case.relation).doubt() {
                Some(doubt) => record_doubt(&mut step, &doubt, NOTATION),
                None => step.reason = Some("it only repeats a step that isn't proved".into()),
            },
        }
        step
    }

    fn word_support(&self, step: &mut Step, support: &Support) {
        if self.detail == Detail::Verdicts {
            step.verdict = if support.unsaid.is_empty() { Verdict::Proved } else { Verdict::Conditional };
            return;
        }
        record_proof(step, &support.proof, NOTATION);
        // With facts, each proof that fails for want of a law is slow to give up, so those that fired are named.
        if self.detail == Detail::Laws && support.proof.assumed().is_empty() && support.facts.is_empty() {
            step.laws = least_laws(&support.claim, &support.facts, support.proof.laws()).iter().collect();
        }
        step.uses = self.places(&support.uses);
        for condition in support.unsaid.iter().map(|statement| show_condition(statement, NOTATION)) {
            step.verdict = Verdict::Conditional;
            if !step.conditions.contains(&condition) {
                step.conditions.push(condition);
            }
        }
    }

    fn word_accusation(&self, step: &mut Step, link: &Link, accusation: &Accusation) {
        step.verdict = Verdict::Refuted;
        step.counterexample = Some(accusation.values.clone());
        step.misconception.clone_from(&accusation.misconception);
        step.uses = self.places(&accusation.uses);
        match &accusation.mend {
            Some(mend) => self.word_mend(step, link, mend),
            None => {
                let side = self.outline.sides[link.right].tree();
                step.fault = side.and_then(|tree| self.place_of(link, link.right, tree.span.clone()));
                step.reason = accusation.is_detour.then(|| "the rows before and after this one agree".into());
            }
        }
    }

    fn word_mend(&self, step: &mut Step, link: &Link, mend: &Mend) {
        let side = link.left.filter(|_| mend.hand == Hand::Left).unwrap_or(link.right);
        mend.record(step, |span| self.outline.sides[side].origin.formula.written(span));
        step.fault = self.place_of(link, side, mend.fault.clone());
    }

    fn places(&self, facts: &[FactId]) -> Vec<(Option<usize>, usize)> {
        let grounds = facts.iter().filter_map(|&id| self.ledger.ground(id));
        let mut places: Vec<_> = grounds.map(|ground| (ground.cell, ground.start)).collect();
        places.sort_unstable();
        places.dedup();
        places
    }
}

/// In dy = 2x dx, the d is no factor.
fn has_differential(side: &Term) -> bool {
    names_of([side]).iter().any(|name| *name.spelling() == Spelling::plain("d"))
        && !side.any(&mut |part| matches!(**part, Node::Big(..)))
}
