//! The verdict on one step of a derivation file, with its laws or its repair.

use super::undeclared::undeclared;
use super::{Checker, Read, Written, step_at};
use crate::algebra::{Proof, Settings, Unproved, prove};
use crate::check::misconception::misconception;
use crate::check::repair::{self, Hand, Suspect, Suspicion, repair};
use crate::check::search::Search;
use crate::check::verdict::{
    Outcome, Reach, Relevant, conditional, decide, follows_by, least_facts, least_laws, record_doubt, record_proof,
};
use crate::finding::{Step, Verdict};
use crate::laws::{Law, LawSet};
use crate::model::Opaque;
use crate::scope::{Definitions, Fault, Reading, sign_of};
use crate::syntax::{By, Comparison, Dialect, Notation, Tree, show_declaration};
use crate::term::{Claim, Fact, FactId, Relation, Sign, Term};

/// The most edits that a repair tries to prove. Many edits of an inequality pass the numerical test by chance.
const MOST_PROOFS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Implies,
    ImpliedBy,
    Equivalent,
}

/// Two systems and the arrow between them. Each member of a system lists alternatives, joined by `or`.
pub struct Task<'a> {
    /// Empty if there is no arrow, and `after` is one relation.
    pub before: &'a [Vec<Written<'a>>],
    pub arrow: Arrow,
    pub after: &'a [Vec<Written<'a>>],
    /// Sides nearby, from which a repair may borrow.
    pub neighbours: Vec<&'a Tree>,
}

pub fn record_fault(step: &mut Step, fault: Fault) {
    step.verdict = if fault.shapes { Verdict::Refuted } else { Verdict::Unreadable };
    step.fault = Some(fault.span);
    step.reason = Some(fault.message);
}

impl Checker<'_> {
    /// With `definitions`, those are unfolded in place of the scope's.
    pub(super) fn relation(&self, written: &Written, definitions: Option<&Definitions>) -> Result<Relation, Fault> {
        let term = |side: &Read| {
            let reading = side.reading.as_ref().map_err(Fault::clone)?;
            let other = definitions.and_then(|definitions| definitions.unfold(&reading.folded).ok());
            Ok(other.unwrap_or_else(|| reading.term.clone()))
        };
        let (lhs, rhs): (Term, Term) = (term(written.left)?, term(written.right)?);
        let sign = sign_of(written.link)?;
        let span = written.right.tree.map_or(&written.link.sign, |tree| &tree.span);
        self.context.scope.relate(&lhs, sign, &rhs).map_err(|fault| Fault { span: span.clone(), ..fault })
    }

    /// One of several equations holds when the product of their differences is 0.
    fn either(&self, alternatives: &[Written], definitions: Option<&Definitions>) -> Result<Relation, Fault> {
        if let [only] = alternatives {
            return self.relation(only, definitions);
        }
        let mut differences = Vec::new();
        for written in alternatives {
            let relation = self.relation(written, definitions)?;
            let is_number = self.context.scope.relate(&relation.difference(), Sign::Less, &Term::number(1)).is_ok();
            if relation.sign != Sign::Equal || !is_number {
                let message = "expected an equation of numbers on each side of `or`".into();
                return Err(Fault { span: written.link.sign.clone(), message, shapes: false });
            }
            differences.push(relation.difference());
        }
        Ok(Relation::with_zero(Term::product(differences), Sign::Equal))
    }

    fn claim(&self, task: &Task, after: &[Vec<Written>], definitions: Option<&Definitions>) -> Result<Claim, Fault> {
        let system = |system: &[Vec<Written>]| {
            system.iter().map(|member| self.either(member, definitions)).collect::<Result<Vec<_>, _>>()
        };
        let mut after = system(after)?;
        let before = system(task.before).map_err(|fault| Fault { shapes: false, ..fault })?;
        if let Some(only) = after.pop_if(|_| before.is_empty()) {
            return Ok(Claim::Holds(only));
        }
        Ok(match task.arrow {
            Arrow::Implies => Claim::Implies(before, after),
            Arrow::ImpliedBy => Claim::Implies(after, before),
            Arrow::Equivalent => Claim::Equivalent(before, after),
        })
    }

    /// The step stands at the last sign of `task.after`.
    pub(super) fn judge(&self, task: &Task) -> Step {
        let Some(last) = task.after.iter().flatten().next_back() else {
            return Step::new(0..0, "", Verdict::Unreadable);
        };
        let mut step = step_at(last.link, Verdict::Undecided);
        let claim = match self.claim(task, task.after, None) {
            Ok(claim) => claim,
            Err(fault) => {
                record_fault(&mut step, fault);
                if step.verdict == Verdict::Refuted {
                    self.mend(task, &mut step, None);
                }
                return step;
            }
        };
        if let Some(advice) = undeclared(&claim, self.has_random, self.has_matrices) {
            return Step { reason: Some(advice), ..step };
        }
        let near = self.context.relevant(&claim, Reach::Near);
        let far = || Some(self.context.relevant(&claim, Reach::Far)).filter(|far| far.facts.len() > near.facts.len());
        self.settle(task, step, &claim, &near, &far)
    }

    /// Judges by the `relevant` facts. Unless they prove the claim, any `more` that there are decide.
    fn settle(
        &self,
        task: &Task,
        mut step: Step,
        claim: &Claim,
        relevant: &Relevant,
        more: &dyn Fn() -> Option<Relevant>,
    ) -> Step {
        let facts = &relevant.facts;
        let mut search = Search::new(claim, facts, Opaque::Refuse);
        let outcome = match self.context.contradictory(facts) {
            ids if ids.is_empty() => decide(&mut search, claim, facts),
            ids => Outcome::Undecided(Unproved::Contradiction(ids)),
        };
        if let Some(more) = (!matches!(outcome, Outcome::Proved(_))).then(more).flatten() {
            return self.settle(task, step, claim, &more, &|| None);
        }
        match outcome {
            Outcome::Proved(proof) if self.laws => {
                self.proved(task, &mut step, claim, facts, &least_facts(claim, facts, &proof))
            }
            Outcome::Proved(proof) => self.proved(task, &mut step, claim, facts, &proof),
            Outcome::Undecided(doubt) => {
                record_doubt(&mut step, &doubt, Notation::Unicode);
                if let Unproved::Contradiction(ids) = doubt {
                    step.uses = self.places(&ids);
                }
            }
            Outcome::Refuted(_) if relevant.truncated => step.reason = Some("too many assumptions bear on it".into()),
            Outcome::Refuted(_) if self.context.is_doubtful(claim) => {
                step.reason = Some("it may rest on a declaration that can't be read".into());
            }
            Outcome::Refuted(counterexample) => {
                step.verdict = Verdict::Refuted;
                step.counterexample = Some(search.explain(&counterexample));
                if counterexample.is_converse() {
                    step.reason = Some("it doesn't go back: this holds where the line before doesn't".into());
                }
                step.misconception = misconception(claim, facts);
                let assumed = conditional(claim, facts).map(|found| found.assumed).unwrap_or_default();
                step.assume =
                    assumed.iter().map(|condition| show_declaration(condition, self.notation(task))).collect();
                match right_sign(claim, facts) {
                    Some(sign) => {
                        step.reason = Some(format!("it is proved with {} here", Comparison::Plain(sign).symbol()))
                    }
                    None => self.mend(task, &mut step, Some(&search)),
                }
            }
        }
        step
    }

    /// The notation in which a step is written.
    fn notation(&self, task: &Task) -> Notation {
        let trees = task.after.iter().flatten().flat_map(|written| [written.left.tree, written.right.tree]).flatten();
        match trees.filter_map(|tree| self.text.get(tree.span.clone())).collect::<String>() {
            text if text.contains('\\') => Notation::Latex,
            text if text.is_ascii() => Notation::Ascii,
            _ => Notation::Unicode,
        }
    }

    fn places(&self, ids: &[FactId]) -> Vec<(Option<usize>, usize)> {
        let mut places: Vec<_> = ids.iter().filter_map(|&id| Some((None, self.context.start(id)?))).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    fn proved(&self, task: &Task, step: &mut Step, claim: &Claim, facts: &[Fact], proof: &Proof) {
        record_proof(step, proof, Notation::Unicode);
        step.uses = self.places(proof.uses());
        let by = task.after.iter().flatten().find_map(|written| written.link.by.as_ref());
        if by.is_none() && !self.laws {
            return;
        }
        let restated =
            self.claim(task, task.after, Some(&self.context.restated)).ok().filter(|restated| restated != claim);
        let readings = || restated.iter().chain([claim]);
        let named = by.map(|by| named_laws(by, step));
        let right =
            named.flatten().and_then(|laws| Some((readings().find(|claim| follows_by(claim, facts, laws))?, laws)));
        step.wrong_laws = by.filter(|_| right.is_none()).map(|by| by.span.clone());
        let laws = match right {
            Some((_, laws)) if !self.laws => laws,
            Some((claim, laws)) => least_laws(claim, facts, laws),
            None => {
                let shorter = restated
                    .as_ref()
                    .and_then(|claim| Some((claim, prove(claim, facts, Settings::default()).ok()?.laws())));
                let candidates = shorter.into_iter().chain([(claim, proof.laws())]);
                candidates
                    .map(|(claim, fired)| least_laws(claim, facts, fired))
                    .min_by_key(|laws| laws.iter().count())
                    .unwrap_or_default()
            }
        };
        step.laws = laws.iter().collect();
    }

    /// Looks for the small edit with which a refuted step is proved.
    fn mend(&self, task: &Task, step: &mut Step, search: Option<&Search>) {
        let [alternatives] = task.after else { return };
        let [written] = alternatives[..] else { return };
        let (Some(left), Some(right)) = (written.left.tree, written.right.tree) else { return };
        let source = |tree| repair::Written { tree, text: self.text };
        let neighbours: Vec<_> = task.neighbours.iter().copied().map(source).collect();
        let follows_mistake = task.before.is_empty()
            && self
                .findings
                .steps
                .last()
                .is_some_and(|last| last.fault.as_ref().is_some_and(|fault| left.span.contains(&fault.start)));
        let is_left_at_fault = follows_mistake || written.left.reading.is_err();
        let editable: &[Hand] = if is_left_at_fault { &[Hand::Left, Hand::Right] } else { &[Hand::Right, Hand::Left] };
        let suspect = Suspect {
            left: source(left),
            right: source(right),
            editable,
            neighbours: &neighbours,
            scope: &self.context.scope,
            dialect: Dialect::Mixed,
            suspicion: Suspicion::Certain,
        };
        let Some(mend) = repair(&suspect, search, &mut Retrial { checker: self, task, written, proofs: MOST_PROOFS })
        else {
            return;
        };
        let shapes = step.reason.take().filter(|_| step.counterexample.is_none());
        mend.record(step, |span| self.text.get(span).unwrap_or_default());
        step.reason = shapes.or(step.reason.take());
        step.fault = Some(mend.fault);
    }
}

/// The sign with which a false inequality holds.
fn right_sign(claim: &Claim, facts: &[Fact]) -> Option<Sign> {
    let last = claim.relations().last().filter(|last| !matches!(last.sign, Sign::Equal | Sign::Unequal))?;
    let with = |sign| {
        let mut claim = claim.clone();
        claim.last_mut().into_iter().for_each(|last| last.sign = sign);
        claim
    };
    let signs = [Sign::Equal, Sign::Less, Sign::Greater, Sign::AtMost, Sign::AtLeast];
    signs.into_iter().find(|&sign| sign != last.sign && follows_by(&with(sign), facts, LawSet::ALL))
}

/// The laws that `by` names. If one is unknown, the step's reason says so.
fn named_laws(by: &By, step: &mut Step) -> Option<LawSet> {
    let law = |(name, _): &(String, _)| Law::from_name(name).ok_or_else(|| format!("there is no law called `{name}`"));
    by.laws.iter().map(law).collect::<Result<_, _>>().map_err(|reason| step.reason = Some(reason)).ok()
}

/// Judges a step again, with one side edited.
struct Retrial<'a> {
    checker: &'a Checker<'a>,
    task: &'a Task<'a>,
    written: Written<'a>,
    /// How many more proofs may be tried.
    proofs: usize,
}

impl repair::Judge for Retrial<'_> {
    fn claim(&mut self, hand: Hand, side: Reading) -> Option<Claim> {
        let edited = Read { tree: None, reading: Ok(side) };
        let written = match hand {
            Hand::Left => Written { left: &edited, ..self.written },
            Hand::Right => Written { right: &edited, ..self.written },
        };
        self.checker.claim(self.task, &[vec![written]], None).ok()
    }

    fn accepts(&mut self, _: Hand, _: &Tree, claim: &Claim) -> bool {
        self.proofs = self.proofs.saturating_sub(1);
        follows_by(claim, &self.checker.context.relevant(claim, Reach::Near).facts, LawSet::ALL)
    }

    fn has_given_up(&self) -> bool {
        self.proofs == 0
    }
}
