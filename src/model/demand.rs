//! A relation at a point, as rows of numbers that are each compared with zero.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::evaluate::{Binding, Evaluator, Log, admits};
use super::number::Real;
use super::point::Point;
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
    /// Whether the relation fails if this row does. An order between matrices has rows that only suffice.
    pub necessary: bool,
}

impl Row {
    /// `None` if the enclosure is too wide to tell.
    pub fn holds(&self) -> Option<bool> {
        self.gap.sign().map(|order| admits(self.sign, order))
    }

    pub fn refutes(&self) -> bool {
        self.necessary && self.holds() == Some(false)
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
}

impl Evaluator<'_> {
    /// Calls `visit` with the two sides, in each outcome of the random variables that stand outside any moment.
    pub(super) fn each_pair_of_sides(
        &mut self,
        demand: &Demand,
        mut visit: impl FnMut(&mut Self, Value, Value) -> Result<(), NoValue>,
    ) -> Result<(), NoValue> {
        self.under_all(&demand.bindings, &mut |this| {
            this.each_outcome(|this| {
                let (lhs, rhs) = (this.value(&demand.relation.lhs)?, this.value(&demand.relation.rhs)?);
                visit(this, lhs, rhs)
            })
        })
    }

    pub(super) fn rows(&mut self, demand: &Demand) -> Result<Rows, Trouble> {
        let mut rows = Rows::new();
        let sign = demand.relation.sign;
        match self.each_pair_of_sides(demand, |this, lhs, rhs| this.compare(&lhs.minus(&rhs)?, sign, &mut rows)) {
            Ok(()) => Ok(rows),
            Err(why) => Err(Trouble { why, lack: self.lack.take() }),
        }
    }

    fn compare(&mut self, gap: &Value, sign: Sign, rows: &mut Rows) -> Result<(), NoValue> {
        let row = |gap: &Real, sign, necessary| Row { gap: gap.clone(), sign, necessary };
        let entries = |value: &Value, sign, necessary| -> Rows {
            value.entries().iter().map(|entry| row(entry.real(), sign, necessary)).collect()
        };
        match (gap, sign) {
            (Value::Number(_), _) | (_, Sign::Equal) => rows.extend(entries(gap, sign, true)),
            (_, Sign::Unequal) => rows.push(row(gap.sum_of_squares().real(), sign, true)),
            _ if gap.order().is_err() || gap.is_zero() => rows.extend(entries(gap, sign, false)),
            // A square matrix is above zero if it is symmetric and its leading minors are positive.
            _ => {
                let upright = if matches!(sign, Sign::Less | Sign::AtMost) { gap.map(|x| -x) } else { gap.clone() };
                rows.extend(entries(&gap.minus(&gap.transposed())?, Sign::Equal, false));
                for size in 1..=gap.order()? {
                    let corner = Value::build((size, size), |row, column| upright.at(row, column).clone());
                    rows.push(row(self.determinant_and_adjugate(&corner)?.0.real(), Sign::Greater, false));
                }
            }
        }
        Ok(())
    }
}
