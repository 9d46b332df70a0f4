//! Expectations, as weighted sums over the ways in which the dice can fall.

use super::{Evaluator, Outcome, RANDOM};
use crate::model::NoValue;
use crate::model::number::{Dual, Real};
use crate::model::point::{Cell, Throw};
use crate::model::value::{Product, Value};
use crate::term::Term;

/// One die, and the face that it shows.
pub(super) struct Fall {
    die: Throw,
    face: usize,
}

impl Evaluator<'_> {
    /// The outcome of a random cell. A die is thrown when it is first looked at.
    pub(super) fn throw_for(&mut self, cell: &Cell) -> u16 {
        self.reads |= RANDOM;
        let chance = &self.point.chance;
        chance.dice_of(&cell.symbol).iter().fold(0, |outcome: u16, die| {
            let die = die.thrown_for(cell);
            let face = self.throws.iter().find(|throw| throw.die == die).map(|throw| throw.face).unwrap_or_else(|| {
                self.throws.push(Fall { die, face: 0 });
                0
            });
            outcome.wrapping_mul(chance.odds.len() as u16).wrapping_add(face as u16)
        })
    }

    /// Runs `visit` once for each way in which the dice that it looks at can fall.
    pub fn each_outcome(&mut self, mut visit: impl FnMut(&mut Self) -> Result<(), NoValue>) -> Result<(), NoValue> {
        let (outer, was_random) = (std::mem::take(&mut self.throws), self.reads & RANDOM);
        let result = loop {
            if let Err(trouble) = visit(self) {
                break Err(trouble);
            }
            while self.throws.pop_if(|throw| throw.face + 1 >= self.point.chance.odds.len()).is_some() {}
            match self.throws.last_mut() {
                Some(throw) => throw.face += 1,
                None => break Ok(()),
            }
        };
        self.throws = outer;
        self.reads = self.reads & !RANDOM | was_random;
        result
    }

    /// Of the outcome in hand, once all its dice are thrown.
    fn probability(&self) -> Dual {
        self.throws
            .iter()
            .fold(Real::ONE, |product, throw| &product * &self.point.chance.probability(throw.face))
            .into()
    }

    pub(super) fn expectation(&mut self, term: &Term) -> Outcome {
        let mut mean = Value::ZERO;
        self.each_outcome(|this| {
            mean = mean.plus(&this.value(term)?.scaled(&this.probability()))?;
            Ok(())
        })?;
        Ok(mean)
    }

    /// E(XYᵀ) − E(X)·E(Y)ᵀ
    pub(super) fn covariance(&mut self, first: &Term, second: &Term) -> Outcome {
        let mut means = [Value::ZERO, Value::ZERO, Value::ZERO];
        self.each_outcome(|this| {
            let x = this.value(first)?;
            let y = if first.address() == second.address() { x.clone() } else { this.value(second)? };
            let (xy, probability) = (outer_product(&x, &y)?, this.probability());
            for (mean, value) in means.iter_mut().zip([x, y, xy]) {
                this.budget.spend(value.cost())?;
                *mean = mean.plus(&value.scaled(&probability))?;
            }
            Ok(())
        })?;
        let [x, y, xy] = means;
        xy.minus(&outer_product(&x, &y)?)
    }
}

fn outer_product(x: &Value, y: &Value) -> Outcome {
    if x.shape().1 > 1 || y.shape().1 > 1 {
        return Err(NoValue::Opaque);
    }
    let mut product = Product::new();
    product.push(x.clone());
    product.push(y.transposed());
    product.finish()
}
