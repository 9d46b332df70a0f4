//! Factorials, binomials and the trigonometric functions.

use dashu_base::Gcd;

use super::Unproved;
use super::arithmetic::product_power;
use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::poly::{Monomial, ONE, Poly, Product, as_integer, is_negative};
use super::signs::Signs;
use crate::term::{Function, Rational};

/// The largest k for which sin kx is multiplied out.
const LARGEST_MULTIPLE: i64 = 32;

/// (x + k)! is unrolled only to the nearest multiple of this below k.
const MOST_STEPS: i64 = 8;

pub fn half() -> Rational {
    Rational::ONE / Rational::from(2)
}

/// A sine and a cosine.
type Angle = (Poly, Poly);

impl Algebra {
    /// (x + k)! = x!·(x + 1)⋯(x + k). Γ(x) is (x − 1)!.
    pub fn factorial(&mut self, argument: &Poly) -> Outcome<Product> {
        let argument = self.cancel(argument)?;
        let steps = as_integer(&argument.constant_term().floor().into()).ok_or(Unproved::Work)?;
        let steps = if argument.as_constant().is_some() { steps } else { steps % MOST_STEPS };
        let steps = steps - self.lift(&argument.offset(-steps), steps)?;
        let start = argument.offset(-steps);
        let mut product = match start.as_constant() {
            Some(zero) if zero.is_zero() => (Monomial::default(), Rational::ONE),
            // (½)! = √π / 2
            Some(value) if *value == half() => {
                let pi = self.atoms.scalar(Head::Pi, &[]);
                (Monomial::power(self.atoms.scalar(Head::Abs, &[pi]), ONE / 2), half())
            }
            _ => {
                let start = self.atoms.value(&start);
                (Monomial::power(self.atoms.scalar(Head::Factorial, &[start]), ONE), Rational::ONE)
            }
        };
        for step in (1..=steps).chain(steps + 1..=0) {
            self.spend(step.unsigned_abs() as usize)?;
            let factor = product_power(&self.factor(&start.offset(step))?, steps.signum())?;
            product = (product.0.times(&factor.0), product.1 * factor.1);
        }
        Ok(product)
    }

    /// Where x + j may be 0, x!·(x + j) would be ∞·0. The atom is then (x + j)!, and x! shows its pole as a divisor.
    fn lift(&mut self, x: &Poly, steps: i64) -> Outcome<i64> {
        let lift = self.lifts.get(x).copied().unwrap_or(0);
        for j in (lift + 1..=steps).rev().filter(|_| x.as_constant().is_none()) {
            if !self.is(&x.offset(j), Signs::NOT_ZERO)? {
                self.lifts.insert(x.clone(), j);
                self.stale = true;
                return Ok(j);
            }
        }
        Ok(lift)
    }

    /// x! to a whole power. Its reciprocal is 0 at the poles.
    pub fn factorial_power(&mut self, argument: &Poly, exponent: i64) -> Outcome<Poly> {
        if exponent < 0 && argument.as_integer().is_some_and(|pole| pole < 0) {
            return Ok(Poly::zero());
        }
        let factorial = self.factorial(argument)?;
        self.expand(product_power(&factorial, exponent)?)
    }

    /// n(n − 1)⋯(n − k + 1) / k! if k is a number, and else n! / (k!(n − k)!).
    pub fn binomial(&mut self, n: &Poly, k: &Poly) -> Outcome<Poly> {
        if let Some(k) = k.as_integer() {
            return (0..k).try_fold(Poly::constant(i64::from(k >= 0)), |product, j| {
                self.mul(&product, &n.offset(-j).scale(&(Rational::ONE / Rational::from(j + 1))))
            });
        }
        let factors =
            [self.factorial_power(n, 1)?, self.factorial_power(k, -1)?, self.factorial_power(&n.minus(k), -1)?];
        let binomial = self.product(&factors)?;
        self.cancel(&binomial)
    }

    /// The sine and the cosine, by the addition formulas.
    pub fn angle(&mut self, argument: &Poly) -> Outcome<Angle> {
        let mut total = (Poly::zero(), Poly::one());
        for (monomial, coefficient) in self.cancel(argument)?.terms() {
            let (unit, times) = self.unit_angle(monomial, coefficient)?;
            let unit = if times < 0 { (unit.0.negated(), unit.1) } else { unit };
            for _ in 0..times.abs() {
                let sine = self.mul(&total.0, &unit.1)?.plus(&self.mul(&total.1, &unit.0)?);
                total = (sine, self.mul(&total.1, &unit.1)?.minus(&self.mul(&total.0, &unit.0)?));
            }
        }
        Ok(total)
    }

    /// A term of an angle, as a whole multiple of a smaller angle.
    fn unit_angle(&mut self, monomial: &Monomial, coefficient: &Rational) -> Outcome<(Angle, i64)> {
        if let Some(known) = self.known_angle(monomial, coefficient)? {
            return Ok(known);
        }
        let parts = self.angles.entry(monomial.clone()).or_insert(1);
        if let Ok(own @ ..=12) = u64::try_from(coefficient.denominator()) {
            let finer = (own / own.gcd(*parts as u64)) as i64;
            *parts *= finer;
            self.stale |= finer > 1;
        }
        let times = as_integer(&(coefficient * Rational::from(*parts))).filter(|times| times.abs() <= LARGEST_MULTIPLE);
        let times = times.unwrap_or(if is_negative(coefficient) { -1 } else { 1 });
        let unit = self.atoms.value(&Poly::term(monomial.clone(), coefficient / Rational::from(times)));
        let [sine, cosine] = [Head::Sin, Head::Cos].map(|head| self.atoms.make_scalar(head, &[unit]));
        Ok(((sine, cosine), times))
    }

    /// Multiples of π/12, whole multiples of π, and inverse functions.
    fn known_angle(&mut self, monomial: &Monomial, coefficient: &Rational) -> Outcome<Option<(Angle, i64)>> {
        let pi = self.atoms.scalar(Head::Pi, &[]);
        let of_pi = Poly::term(monomial.over(&Monomial::power(pi, ONE)), coefficient.clone());
        if let Some(twelfths) = of_pi.scale(&Rational::from(12)).as_integer() {
            let quarter = half() * half();
            let [six, two] = [6, 2].map(|square| self.sqrt(&Poly::constant(square)));
            let (six, two) = (six?.scale(&quarter), two?.scale(&quarter));
            return Ok(Some(((six.minus(&two), six.plus(&two)), twelfths.rem_euclid(24))));
        }
        if self.atoms.is_integer(&of_pi) {
            return Ok(Some(((Poly::zero(), self.turn(&of_pi)?), 1)));
        }
        let times = as_integer(coefficient).filter(|times| times.abs() <= LARGEST_MULTIPLE);
        let Some((atom, times)) = monomial.as_atom().zip(times) else { return Ok(None) };
        let Head::Apply(function) = *self.atoms.head(atom) else { return Ok(None) };
        let u = self.atoms.argument(atom);
        let square = self.mul(&u, &u)?;
        let angle = match function {
            Function::Arcsin => (u, self.sqrt(&Poly::one().minus(&square))?),
            Function::Arccos => (self.sqrt(&Poly::one().minus(&square))?, u),
            Function::Arctan => {
                let hypotenuse = self.sqrt(&square.offset(1))?;
                (self.divide(&u, &hypotenuse)?, self.power(&hypotenuse, -1)?)
            }
            _ => return Ok(None),
        };
        Ok(Some((angle, times)))
    }

    pub fn sqrt(&mut self, square: &Poly) -> Outcome<Poly> {
        if self.numerator(square)?.is_zero() {
            return Ok(Poly::zero());
        }
        let factors = self.factor(square)?;
        self.abs_power(&factors, &half())
    }

    /// The floor and the inverse trigonometric functions.
    pub fn apply(&mut self, function: Function, argument: &Poly) -> Outcome<Poly> {
        let argument = self.cancel(argument)?;
        let (whole, rest) = match (function, argument.as_constant()) {
            (Function::Floor, Some(number)) => return Ok(Poly::constant(number.floor())),
            (Function::Floor, None) => {
                let whole = argument.filter(|term| self.atoms.is_integer(&Poly::term(term.0.clone(), term.1.clone())));
                if whole == argument {
                    return Ok(whole);
                }
                (whole.clone(), argument.minus(&whole))
            }
            (_, number) => match (function, number.and_then(as_integer)) {
                (Function::Arcsin, Some(k @ -1..=1)) => return Ok(self.quarters_of_pi(2 * k)),
                (Function::Arccos, Some(k @ -1..=1)) => return Ok(self.quarters_of_pi(2 - 2 * k)),
                (Function::Arctan, Some(k @ -1..=1)) => return Ok(self.quarters_of_pi(k)),
                _ => (Poly::zero(), argument),
            },
        };
        let rest = self.atoms.value(&rest);
        Ok(whole.plus(&self.atoms.make_scalar(Head::Apply(function), &[rest])))
    }

    fn quarters_of_pi(&mut self, quarters: i64) -> Poly {
        self.atoms.make_scalar(Head::Pi, &[]).scale(&(Rational::from(quarters) * half() * half()))
    }
}
