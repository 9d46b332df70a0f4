//! A relation at a point, as rows of numbers that are each compared with zero.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::evaluate::{Binding, Evaluator, Recall, admits};
use super::number::{Dual, Real};
use super::point::{Log, Point};
use super::value::Value;
use super::{NoValue, Question};
use crate::term::{Relation, Sign};

/// A relation, with values for the variables that are bound around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    pub relation: Relation,
    pub(super) bindings: Vec<Binding>,
}

impl Demand {
    pub fn new(relation: Relation) -> Self {
        Demand::under(relation, Vec::new())
    }

    pub(super) fn under(relation: Relation, bindings: Vec<Binding>) -> Self {
        Demand { relation, bindings }
    }
}

/// lhs − rhs in one entry and one outcome, and how it should stand to zero.
#[derive(Clone, Debug)]
pub struct Row {
    pub gap: Real,
    pub sign: Sign,
}

impl Row {
    /// `None` if the enclosure is too wide to tell.
    pub fn holds(&self) -> Option<bool> {
        self.gap.sign().map(|order| admits(self.sign, order))
    }

    pub fn fails(&self) -> bool {
        self.holds() == Some(false)
    }

    /// Whether it would hold with a gap of exactly zero.
    pub(super) fn admits_zero(&self) -> bool {
        admits(self.sign, Ordering::Equal)
    }
}

/// A relation holds if all its rows do.
pub type Rows = SmallVec<[Row; 1]>;

/// Why a relation has no rows.
#[derive(Debug)]
pub struct Trouble {
    pub why: NoValue,
    /// What a part needed in order to be defined.
    pub lack: Option<Demand>,
}

impl From<NoValue> for Trouble {
    fn from(why: NoValue) -> Self {
        Trouble { why, lack: None }
    }
}

impl Question<'_> {
    /// Evaluates a relation, and notes in `log` the cells that it reads.
    pub fn rows(&self, point: &Point, demand: &Demand, log: Option<&mut Log>) -> Result<Rows, Trouble> {
        let mut evaluator = Evaluator::new(point, self.opaque, &self.budget);
        evaluator.log = log;
        evaluator.rows(demand)
    }

    /// Likewise, with the values that earlier evaluations have left.
    pub fn rows_again(&self, point: &Point, demand: &Demand, recall: Option<&Recall>) -> Option<Rows> {
        let mut evaluator = Evaluator::new(point, self.opaque, &self.budget);
        evaluator.recall = recall;
        evaluator.rows(demand).ok()
    }
}

impl Evaluator<'_> {
    /// Calls `visit` with the two sides, in each outcome of the random variables that stand outside any moment.
    pub(super) fn each_pair_of_sides(
        &mut self,
        demand: &Demand,
        mut visit: impl FnMut(Value, Value) -> Result<(), NoValue>,
    ) -> Result<(), NoValue> {
        self.under_all(&demand.bindings, &mut |this| {
            this.each_outcome(|this| {
                let (lhs, rhs) = (this.value(&demand.relation.lhs)?, this.value(&demand.relation.rhs)?);
                visit(lhs, rhs)
            })
        })
    }

    pub(super) fn rows(&mut self, demand: &Demand) -> Result<Rows, Trouble> {
        let mut rows = Rows::new();
        let sign = demand.relation.sign;
        let is_varied = self.varied.is_some();
        let row =
            |gap: &Dual| Row { gap: if is_varied { gap.slope(1).real().clone() } else { gap.real().clone() }, sign };
        let compared = self.each_pair_of_sides(demand, |lhs, rhs| {
            let gap = lhs.minus(&rhs)?;
            match (&gap, sign) {
                (Value::Number(_), _) | (_, Sign::Equal) => rows.extend(gap.entries().iter().map(row)),
                (_, Sign::Unequal) => rows.push(row(&gap.sum_of_squares())),
                // Texts order matrices in several ways.
                _ => return Err(NoValue::Opaque),
            }
            Ok(())
        });
        match compared {
            Ok(()) => Ok(rows),
            Err(why) => Err(Trouble { why, lack: self.lack.take() }),
        }
    }
}
