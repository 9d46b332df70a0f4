//! The search for values that satisfy the facts and make a claim fail.
//!
//! All here is guesswork, which [`model`](crate::model) verifies. A `plan` scatters numbers, `settle` moves them until
//! the facts hold, `shrink` makes a counterexample plain, and `exhibit` writes it out.

mod edits;
mod exhibit;
mod glance;
mod line;
mod linear;
mod matrices;
mod newton;
mod plan;
mod settle;
mod shrink;
#[cfg(test)]
mod soundness;
mod survey;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use crate::finding::Values;
use crate::model::{Budget, Cell, Counterexample, Demand, Log, NoValue, Opaque, Point, Precision, Question};
use crate::term::{Claim, Fact, Node, Relation, Sign, Term};
pub use edits::Sieve;
use plan::Plan;
use survey::{Role, Survey};

/// The operations that the first witness may take.
const FIRST_WORK: u64 = 3_000;

/// The operations that one point may take, in a search or in the test of an edit, unless the claim is long.
const POINT_WORK: u64 = 40_000;

/// The operations for one more try, when even the first point takes too many: a long sum of numbers, say.
const LONG_WORK: u64 = 2_000_000;

/// An equation that holds at so many ordinary points has no slip in it, though it may fail at a special one.
const AGREEMENTS: usize = 3;

/// The most cells by which a claim is made stationary.
const STATIONARY_CELLS: usize = 8;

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
    /// The small sizes and the commonest special values, in plain precision.
    Moderate,
    /// Every size and special value.
    Full,
}

impl Effort {
    /// The most plans, and the most operations.
    fn bounds(self) -> (u64, u64) {
        match self {
            Effort::Quick => (6, 40_000),
            Effort::Moderate => (24, 120_000),
            Effort::Full => (160, 800_000),
        }
    }
}

/// The search about one claim. It is seeded, and its work is bounded by a count.
pub struct Search<'a> {
    question: Question<'a>,
    survey: Rc<Survey>,
    /// The last counterexample.
    found: Option<Point>,
    /// How long it was looked for, which is how long other points are.
    effort: Effort,
}

impl<'a> Search<'a> {
    /// A counterexample satisfies all of `facts`, so pass those that bear on the claim.
    pub fn new(claim: &'a Claim, facts: &'a [Fact], opaque: Opaque) -> Self {
        let question = Question { claim, facts, opaque, budget: Budget::default() };
        Search { question, survey: Rc::new(Survey::new(claim, facts)), found: None, effort: Effort::Full }
    }

    /// Tries one ordinary point, before any proof.
    pub fn first(&mut self) -> Witness {
        self.allow(FIRST_WORK);
        match self.try_point(self.point(Plan::nth(0)), 0, &[], &[]) {
            Ok(Some(found)) => Witness::Refutes(self.keep(found)),
            Ok(None) => Witness::Agrees,
            Err(_) => Witness::NotFound,
        }
    }

    /// Looks further, once the proof has failed.
    pub fn refute(&mut self, effort: Effort) -> Option<Counterexample> {
        self.effort = effort;
        let (plans, work) = effort.bounds();
        let mut work = work.max(16 * self.survey.parts());
        let is_full = effort == Effort::Full;
        let mut tries: Vec<Plan> = (0..if self.survey.has_names() { plans } else { 1 }).map(Plan::nth).collect();
        if is_full && self.survey.analytic {
            let fine = [0, 2].map(|number| Plan::nth(number).finely());
            let place = tries.len().min(12);
            tries.splice(place..place, fine);
        }
        let is_ordinary = !is_full && self.is_about_equations();
        let mut agreements = 0;
        for plan in tries {
            let allowed = work.min(self.point_work() * if plan.precision == Precision::Fine { 4 } else { 1 });
            self.allow(allowed);
            let mut result = if is_ordinary { self.try_ordinary(plan) } else { self.try_plan(plan, &[], &[]) };
            work -= allowed - self.question.budget.left();
            if matches!(result, Err(NoValue::Work)) && is_full && plan.seed == 0 && !self.survey.has_sizes() {
                self.allow(LONG_WORK);
                result = self.question.examine(&self.point(plan));
            }
            match result {
                Ok(Some(found)) => return Some(self.keep(found)),
                Err(NoValue::Opaque) => break,
                Ok(None) => agreements += 1,
                Err(_) => {}
            }
            if work == 0 || (is_ordinary && agreements == AGREEMENTS) {
                break;
            }
        }
        None
    }

    /// Shrinks a counterexample to the smallest sizes and plainest numbers, and writes it out.
    pub fn explain(&mut self, found: &Counterexample) -> Values {
        let smallest = self.shrink(found.clone());
        self.allow(2 * LONG_WORK.max(4 * self.point_work()));
        self.write_out(&smallest)
    }

    fn is_about_equations(&self) -> bool {
        self.question.claim.relations().all(|relation| relation.sign == Sign::Equal)
    }

    fn keep(&mut self, found: Counterexample) -> Counterexample {
        self.found = Some(found.point().clone());
        found
    }

    fn point_work(&self) -> u64 {
        POINT_WORK.max(16 * self.survey.parts())
    }

    fn allow(&self, operations: u64) {
        self.question.budget.set(if self.survey.is_too_large() { 0 } else { operations });
    }

    fn point(&self, plan: Plan) -> Point {
        plan.point(&self.survey, self.question.facts)
    }

    /// Examines a point at which the premises hold. A slip in an equation shows there, with no aiming at it.
    fn try_ordinary(&self, plan: Plan) -> Result<Option<Counterexample>, NoValue> {
        self.try_point(self.point(plan), plan.seed, &demands(self.question.claim.premises()), &[])
    }

    /// Examines a plan's point, and then points near it at which the claim is likelier to fail.
    fn try_plan(&self, plan: Plan, preset: &[(Cell, i64)], pinned: &[Cell]) -> Result<Option<Counterexample>, NoValue> {
        let mut point = self.point(plan);
        preset.iter().for_each(|(cell, value)| point.set(cell, (*value).into()));
        let mut result = self.try_point(point.clone(), plan.seed, &[], pinned);
        if matches!(result, Ok(None) | Err(NoValue::Undefined | NoValue::Unsure)) {
            for goals in self.aims(&point, plan.seed) {
                if let found @ Ok(Some(_)) = self.try_point(point.clone(), plan.seed, &goals, pinned) {
                    result = found;
                    break;
                }
            }
        }
        result
    }

    /// Examines a point, after moving it to where the facts and the goals hold.
    fn try_point(
        &self,
        point: Point,
        seed: u64,
        goals: &[Demand],
        pinned: &[Cell],
    ) -> Result<Option<Counterexample>, NoValue> {
        if goals.is_empty() {
            let result = self.question.examine(&point);
            if !matches!(result, Err(NoValue::Undefined | NoValue::Unsure)) {
                return result;
            }
        }
        self.question.examine(&self.settle(point, seed, goals, pinned)?)
    }

    /// Sets of goals, each of which may make the claim fail.
    fn aims(&self, point: &Point, seed: u64) -> Vec<Vec<Demand>> {
        let against = |premises: &[Relation], conclusions: &[Relation]| {
            let denial = conclusions.get(seed as usize % conclusions.len().max(1)).map(denied);
            premises.iter().cloned().chain(denial).map(Demand::new).collect()
        };
        match self.question.claim {
            Claim::Holds(relation) if relation.sign == Sign::Equal => Vec::new(),
            Claim::Holds(relation) => {
                let stationary = (seed % 8 < 2).then(|| self.stationary(point, relation));
                [vec![Demand::new(denied(relation))]].into_iter().chain(stationary).collect()
            }
            Claim::Implies(before, after) => vec![against(before, after)],
            Claim::Equivalent(before, after) => vec![against(before, after), against(after, before)],
        }
    }

    /// That lhs − rhs is stationary, for there an inequality is tightest.
    fn stationary(&self, point: &Point, relation: &Relation) -> Vec<Demand> {
        let mut log = Log::default();
        drop(self.question.rows(point, &Demand::new(relation.clone()), Some(&mut log)));
        let is_variable = |cell: &&Cell| {
            self.survey.role(&cell.symbol) == Role::Real
                && !cell.symbol.kind().random
                && cell.monomial.is_none()
                && cell.entry == (0, 0)
        };
        let flat = |cell: &Cell| {
            let name =
                Term::new(Node::Name(cell.symbol.clone(), cell.indices.iter().copied().map(Term::number).collect()));
            Demand::new(Relation::with_zero(Term::new(Node::Derivative(relation.difference(), name)), Sign::Equal))
        };
        log.cells().iter().filter(is_variable).take(STATIONARY_CELLS).map(flat).collect()
    }
}

fn demands(system: &[Relation]) -> Vec<Demand> {
    system.iter().cloned().map(Demand::new).collect()
}

fn denied(relation: &Relation) -> Relation {
    Relation { sign: relation.sign.opposite(), ..relation.clone() }
}
