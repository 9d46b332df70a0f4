//! Sums with a closed form: powers of the index, geometric sums, Σlog i and the binomial theorem.

use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Monomial, ONE, Poly};
use super::signs::Signs;
use crate::laws::Law;
use crate::term::Rational;

/// The highest power of the index whose sum has a closed form here.
const HIGHEST_POWER: i64 = 16;

/// The cⱼ with iᵏ = Σⱼ cⱼ·C(i, j): the number of maps of k things onto j.
fn surjections(power: i64) -> Vec<Rational> {
    let mut counts = vec![Rational::ONE];
    for _ in 0..power {
        counts.push(Rational::ZERO);
        for j in (0..counts.len()).rev() {
            let fewer = j.checked_sub(1).map_or(Rational::ZERO, |j| counts[j].clone());
            counts[j] = (fewer + &counts[j]) * Rational::from(j);
        }
    }
    counts
}

impl Algebra {
    pub fn closed_form(&mut self, index: Id, summand: &Poly) -> Outcome<Option<Poly>> {
        let (Some((monomial, coefficient)), Some((low, high))) = (summand.as_term(), self.bounds(index)) else {
            return Ok(None);
        };
        let power = monomial.exponent(index) / ONE;
        if monomial.is_one() || !(0..=HIGHEST_POWER).contains(&power) || !self.settings.laws.contains(Law::Induction) {
            return Ok(None);
        }
        let geometric = monomial.filter(|atom, _| matches!(self.atoms.head(atom), Head::Exp | Head::Turn));
        let rest = monomial.without(index).over(&geometric);
        let is_log = |atom| *self.atoms.head(atom) == Head::Log && self.atoms.inner(atom) == index;
        let total = if monomial.as_atom().is_some_and(is_log) {
            self.between(index, Self::log_factorial)?
        } else if rest.is_one() && geometric.is_one() {
            self.between(index, |algebra, end| algebra.sum_of_powers(power, end).map(Some))?
        } else if rest.is_one() && power == 0 {
            self.between(index, |algebra, end| algebra.geometric(index, &geometric, end))?
        } else if self.is_binomial(&rest, index, &high) && matches!(low.as_integer(), Some(0 | 1)) {
            let left_out =
                self.terms_from(index, &Poly::monomial(monomial.clone()), &Poly::zero(), i64::from(!low.is_zero()))?;
            self.binomial_sum(index, &geometric, power, &high)?.map(|total| total.minus(&left_out))
        } else {
            None
        };
        Ok(total.filter(|_| self.law(Law::Induction)).map(|total| total.scale(coefficient)))
    }

    /// F(high) − F(low − 1)
    fn between(
        &mut self,
        index: Id,
        mut up_to: impl FnMut(&mut Self, &Poly) -> Outcome<Option<Poly>>,
    ) -> Outcome<Option<Poly>> {
        let (Some((low, high)), Some(_)) = (self.bounds(index), self.count(index)?) else { return Ok(None) };
        Ok(up_to(self, &high)?.zip(up_to(self, &low.offset(-1))?).map(|(high, low)| high.minus(&low)))
    }

    fn log_factorial(&mut self, end: &Poly) -> Outcome<Option<Poly>> {
        if !self.is(end, Signs::AT_LEAST_ZERO)? {
            return Ok(None);
        }
        let factorial = self.factorial(end)?;
        self.log(&factorial).map(Some)
    }

    /// Σ_{i ≤ n} C(i, j) = C(n + 1, j + 1)
    fn sum_of_powers(&mut self, power: i64, end: &Poly) -> Outcome<Poly> {
        let mut total = Poly::zero();
        for (j, count) in surjections(power).iter().enumerate() {
            total = total.plus(&self.binomial(&end.offset(1), &Poly::constant(j + 1))?.scale(count));
        }
        Ok(total)
    }

    /// The ratio of successive terms, if it is constant.
    fn ratio(&mut self, index: Id, term: &Monomial) -> Outcome<Option<Poly>> {
        let term = Poly::monomial(term.clone());
        let next = self.substitute(&term, index, &Poly::atom(index).offset(1))?;
        let ratio = self.divide(&next, &term).and_then(|ratio| self.cancel(&ratio))?;
        Ok((self.atoms.reach(&ratio).indices & self.atoms.bit(index) == 0).then_some(ratio))
    }

    /// f(end + 1) / (r − 1), if the ratio r provably isn't 1.
    fn geometric(&mut self, index: Id, term: &Monomial, end: &Poly) -> Outcome<Option<Poly>> {
        let Some(excess) = self.ratio(index, term)?.map(|ratio| ratio.offset(-1)) else { return Ok(None) };
        if !self.is(&excess, Signs::NOT_ZERO)? {
            return Ok(None);
        }
        let beyond = self.substitute(&Poly::monomial(term.clone()), index, &end.offset(1))?;
        self.divide(&beyond, &excess).map(Some)
    }

    /// Whether the factors are 1 / (i!(n − i)!).
    fn is_binomial(&self, factors: &Monomial, index: Id, n: &Poly) -> bool {
        let has = |argument: Poly| {
            let is_it = |atom| *self.atoms.head(atom) == Head::Factorial && self.atoms.argument(atom) == argument;
            factors.factors().iter().any(|&(atom, exponent)| exponent == -ONE && is_it(atom))
        };
        factors.factors().len() == 2 && has(Poly::atom(index)) && has(n.minus(&Poly::atom(index)))
    }

    /// Σᵢ C(i, j)·rⁱ / (i!(n − i)!) = rʲ(1 + r)ⁿ⁻ʲ / (j!(n − j)!), for i from 0 to n.
    fn binomial_sum(&mut self, index: Id, geometric: &Monomial, power: i64, n: &Poly) -> Outcome<Option<Poly>> {
        let (Some(ratio), true) = (self.ratio(index, geometric)?, self.is(n, Signs::AT_LEAST_ZERO)?) else {
            return Ok(None);
        };
        if self.numerator(&ratio.offset(1))?.is_zero() {
            return Ok(self.is(&n.offset(-power), Signs::POSITIVE)?.then(Poly::zero));
        }
        let base = self.factor(&ratio.offset(1))?;
        let mut total = Poly::zero();
        for (j, count) in (0..).zip(surjections(power)) {
            let factors = [
                self.substitute(&Poly::monomial(geometric.clone()), index, &Poly::constant(j))?,
                self.power_of_kind(&base, &n.offset(-j), true)?,
                self.factorial_power(&Poly::constant(j), -1)?,
                self.factorial_power(&n.offset(-j), -1)?,
            ];
            total = total.plus(&self.product(&factors)?.scale(&count));
        }
        Ok(Some(total))
    }
}
