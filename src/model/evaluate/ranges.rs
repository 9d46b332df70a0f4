//! Sums and products, and stand-ins for integrals, limits and infinite sums.
//!
//! A stand-in is linear, as what it stands for is. So a step that only rewrites an integrand or moves a constant
//! never fails through one.

use super::{Binding, Evaluator, Outcome};
use crate::model::NoValue;
use crate::model::number::{Dual, Real};
use crate::model::value::{Product, Value};
use crate::term::{Binder, Font, Node, Operator, Range, Sign, Symbol, Term};

/// Stands for ∞ in a bound.
const FAR: i64 = 4;

impl Evaluator<'_> {
    pub(super) fn big(&mut self, term: &Term, operator: Operator, binder: &Binder, body: &Term) -> Outcome {
        match (operator, &binder.range) {
            (Operator::Integral, range) => self.guess(term, |this| {
                let length = match range {
                    Range::Between(low, high) => &this.bound(high)? - &this.bound(low)?,
                    Range::Over(_) => 2.into(),
                };
                let samples =
                    [Real::fraction(1, 3), Real::fraction(3, 4)].map(|at| this.sample(&binder.variable, at, body));
                let [first, second] = samples;
                Ok(first?.plus(&second?)?.scaled(&(&length * &Real::fraction(1, 2).into())))
            }),
            (Operator::Limit, _) => self.guess(term, |this| this.sample(&binder.variable, 3.into(), body)),
            (_, Range::Between(low, high)) if is_infinite(low) || is_infinite(high) => self.guess(term, |this| {
                let mut end = |bound| this.bound(bound)?.fixed()?.whole().ok_or(NoValue::Undefined);
                let range = (end(low)?, end(high)?);
                this.accumulate(operator, binder, range, body)
            }),
            (_, Range::Between(low, high)) => {
                let range = self.range(low, high)?;
                self.accumulate(operator, binder, range, body)
            }
            // A named set is {1, …, m}, where m is the value of its name, and so of |𝒳| too.
            (_, Range::Over(set)) if is_named_set(set) => {
                let size = self.side(set)?;
                self.accumulate(operator, binder, (1, size as i64), body)
            }
            (_, Range::Over(_)) => self.guess(term, |this| this.accumulate(operator, binder, (1, 2), body)),
        }
    }

    fn bound(&mut self, term: &Term) -> Result<Dual, NoValue> {
        match &**term {
            Node::Infinity => Ok(FAR.into()),
            Node::Neg(inner) => Ok(-&self.bound(inner)?),
            _ => self.number(term),
        }
    }

    /// The body where the variable is `at`, or has entries near it.
    fn sample(&mut self, variable: &Symbol, at: Real, body: &Term) -> Outcome {
        let shape = self.shape_of(variable)?;
        let value = self.each_entry(shape, |_, (row, column)| {
            Ok((&at * &Real::fraction(1, (1 + row + column) as i64 * if row == column || column == 0 { 1 } else { 2 }))
                .into())
        })?;
        self.under(Binding::new(variable, value), |this| this.value(body))
    }

    /// The bounds of a range, which has no value if it is empty against convention.
    fn range(&mut self, low: &Term, high: &Term) -> Result<(i64, i64), NoValue> {
        let range = (self.whole(low)?, self.whole(high)?);
        let written_out = low.as_number().is_some() && high.as_number().is_some();
        if range.0 > range.1 && !written_out && !has_outer_index(low) && !has_outer_index(high) {
            return self.needing(Err(NoValue::Undefined), &(high.clone() - low.clone()), Sign::AtLeast);
        }
        Ok(range)
    }

    fn accumulate(&mut self, operator: Operator, binder: &Binder, (low, high): (i64, i64), body: &Term) -> Outcome {
        if high.saturating_sub(low) > self.budget.left() as i64 {
            return Err(NoValue::Work);
        }
        let (mut sum, mut product, mut is_empty) = (Value::ZERO, Product::new(), true);
        for index in low..=high {
            let binding = Binding::new(&binder.variable, Real::from(index).into());
            let Some(value) = self.under(binding, |this| this.admitted(binder, body))? else { continue };
            is_empty = false;
            if operator == Operator::Sum {
                sum = sum.plus(&value)?;
                self.budget.spend(sum.cost())?;
            } else {
                self.budget.spend(product.push(value))?;
            }
        }
        if is_empty {
            self.check_ranges(body)?;
        }
        if operator == Operator::Sum { Ok(sum) } else { product.finish() }
    }

    /// The body, if the index meets the binder's conditions.
    fn admitted(&mut self, binder: &Binder, body: &Term) -> Result<Option<Value>, NoValue> {
        for condition in &binder.conditions {
            if !self.holds(condition)? {
                return Ok(None);
            }
        }
        self.value(body).map(Some)
    }

    /// The convention holds also for the ranges in a body that is never reached.
    fn check_ranges(&mut self, term: &Term) -> Result<(), NoValue> {
        self.budget.spend(1)?;
        if let Node::Big(Operator::Sum | Operator::Product, Binder { range: Range::Between(low, high), .. }, _) =
            &**term
            && ![low, high].iter().any(|bound| is_infinite(bound) || bound.any(&mut is_bound_variable))
        {
            self.range(low, high)?;
        }
        let mut result = Ok(());
        term.each_child(&mut |child| result = result.and_then(|()| self.check_ranges(child)));
        result
    }
}

fn is_infinite(bound: &Term) -> bool {
    match &**bound {
        Node::Neg(inner) => is_infinite(inner),
        node => matches!(node, Node::Infinity),
    }
}

/// ℕ and ℝ are not just names.
fn is_named_set(set: &Term) -> bool {
    matches!(&**set, Node::Name(symbol, _) if symbol.spelling().font != Font::Blackboard)
}

fn is_bound_variable(term: &Term) -> bool {
    matches!(&**term, Node::Name(symbol, _) if symbol.serial() != 0)
}

/// A subscript doesn't count, so that no counterexample rests on an empty group with nᵢ ≤ 0.
fn has_outer_index(bound: &Term) -> bool {
    if matches!(**bound, Node::Name(..) | Node::Big(..) | Node::Entry(..)) {
        return is_bound_variable(bound);
    }
    let mut found = false;
    bound.each_child(&mut |child| found = found || has_outer_index(child));
    found
}
