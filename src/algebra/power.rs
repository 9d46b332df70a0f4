//! Absolute values, logarithms, exponentials and real powers.
//!
//! Where it is defined, log u is log |u| and √u is √|u|, and |·| is multiplicative: so these laws need no sign.
//! Signs come back in |x| = ±x, and in uᵛ = e^(v·log |u|) · e^(iπv·[u < 0]).

use dashu_base::{Abs, BitTest, UnsignedAbs};
use dashu_int::UBig;

use super::Unproved;
use super::arithmetic::product_power;
use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Monomial, ONE, Poly, Product, as_exponent, as_integer, as_rational, is_negative};
use super::signs::Signs;
use crate::term::Rational;

/// Numbers are factored by trial division this far.
const LARGEST_DIVISOR: u32 = 1000;

impl Algebra {
    /// The absolute value of a product, with its coefficient broken into primes.
    fn magnitude(&mut self, (monomial, coefficient): &Product) -> Outcome<Monomial> {
        let mut magnitude = monomial.filter(|atom, _| *self.atoms.head(atom) != Head::Turn);
        for (mut number, step) in
            [(coefficient.numerator().unsigned_abs(), ONE), (coefficient.denominator().clone(), -ONE)]
        {
            let mut divisor = 2;
            while !number.is_one() {
                self.spend(1 + number.as_words().len())?;
                let prime = if divisor > LARGEST_DIVISOR { number.clone() } else { UBig::from(divisor) };
                if (&number % &prime).is_zero() {
                    number /= &prime;
                    magnitude = magnitude.times(&Monomial::power(self.atoms.value(&Poly::constant(prime)), step));
                } else {
                    divisor += 1;
                }
            }
        }
        Ok(magnitude)
    }

    /// |u|ʳ
    pub fn abs_power(&mut self, number: &Product, exponent: &Rational) -> Outcome<Poly> {
        let whole = as_integer(exponent);
        let number_part = if whole.is_some() { Rational::ONE } else { number.1.clone() };
        let mut power = Monomial::default();
        for &(atom, own) in self.magnitude(&(number.0.clone(), number_part))?.factors() {
            let own = as_exponent(&(as_rational(own) * exponent)).ok_or(Unproved::Unsupported("such an exponent"))?;
            let atom = match self.atoms.head(atom) {
                Head::Abs | Head::Exp => atom,
                _ => self.atoms.scalar(Head::Abs, &[atom]),
            };
            power = power.times(&Monomial::power(atom, own));
        }
        self.doubted = true;
        let (_, coefficient) = product_power(&(Monomial::default(), number.1.clone().abs()), whole.unwrap_or(0))?;
        self.expand((power, coefficient))
    }

    /// Powers and products divide by their factors, and reach a zero of one by continuity. That fails for a factor
    /// such as 1 − δ or |x| + x, which is 0 on a whole region.
    fn refuse_zero_divisors(&mut self, number: &Product) -> Outcome<()> {
        for atom in number.0.atoms() {
            let factor =
                self.atoms.poly(if *self.atoms.head(atom) == Head::Abs { self.atoms.inner(atom) } else { atom });
            let jumps = |&(atom, exponent): &(Id, _)| match self.atoms.head(atom) {
                Head::Delta | Head::Step | Head::Negative => true,
                Head::Turn | Head::Abs => factor.len() > 1 && exponent % ONE == 0,
                _ => false,
            };
            if factor.terms().iter().flat_map(|term| term.0.factors()).any(jumps)
                && !self.is(&factor, Signs::NOT_ZERO)?
            {
                return Err(Unproved::Unsupported("a power or a product of what may be 0 on a whole region"));
            }
        }
        Ok(())
    }

    /// u / |u|
    pub fn signum(&mut self, number: &Product) -> Outcome<Poly> {
        self.refuse_zero_divisors(number)?;
        let reciprocal = self.abs_power(number, &Rational::NEG_ONE)?;
        self.times(number.clone(), &reciprocal)
    }

    /// log |u|
    pub fn log(&mut self, number: &Product) -> Outcome<Poly> {
        self.refuse_zero_divisors(number)?;
        self.doubted = true;
        let mut summands = Vec::new();
        for &(atom, exponent) in self.magnitude(number)?.factors() {
            let log = match self.atoms.head(atom) {
                Head::Exp => self.atoms.argument(atom),
                Head::Abs => self.atoms.make_scalar(Head::Log, &[self.atoms.inner(atom)]),
                _ => self.atoms.make_scalar(Head::Log, &[atom]),
            };
            summands.push(log.scale(&as_rational(exponent)));
        }
        self.add(summands)
    }

    /// e^(a + b) = eᵃ·eᵇ, and e^(r·log |u|) = |u|ʳ.
    pub fn exp(&mut self, exponent: &Poly) -> Outcome<Poly> {
        self.exponential(Head::Exp, exponent)
    }

    /// e^(iπv)
    pub fn turn(&mut self, exponent: &Poly) -> Outcome<Poly> {
        self.exponential(Head::Turn, exponent)
    }

    fn exponential(&mut self, head: Head, exponent: &Poly) -> Outcome<Poly> {
        if self.atoms.size(exponent).is_some() {
            return Err(Unproved::Unsupported("the exponential of a matrix"));
        }
        let cancelled = self.cancel(exponent)?;
        let exponent = if self.has_bases(&cancelled) { exponent } else { &cancelled };
        let mut power = Poly::one();
        for (monomial, coefficient) in exponent.terms() {
            let log = monomial.as_atom().filter(|&atom| head == Head::Exp && *self.atoms.head(atom) == Head::Log);
            let factor = match (log, as_exponent(coefficient)) {
                (Some(log), Some(_)) => {
                    self.abs_power(&(Monomial::power(self.atoms.inner(log), ONE), Rational::ONE), coefficient)?
                }
                (_, times) => {
                    let sign = if is_negative(coefficient) { -ONE } else { ONE };
                    let inside = times.map_or_else(|| coefficient.clone().abs(), |_| Rational::ONE);
                    let inside = self.atoms.value(&Poly::term(monomial.clone(), inside));
                    let atom = self.atoms.scalar(head.clone(), &[inside]);
                    self.atom_power(atom, times.unwrap_or(sign))?
                }
            };
            power = self.mul(&power, &factor)?;
        }
        Ok(power)
    }

    /// [u < 0]. At u = 0 it only ever multiplies 0, so either value will do.
    pub fn is_below_zero(&mut self, (monomial, coefficient): &Product) -> Outcome<Poly> {
        let (mut unknown, mut sign) = (Monomial::default(), Rational::ONE);
        for &(atom, exponent) in monomial.factors() {
            if *self.atoms.head(atom) == Head::Turn {
                unknown = unknown.times(&Monomial::power(atom, exponent));
            } else if exponent % (2 * ONE) != 0 {
                match self.direction(atom)? {
                    Some(direction) => sign *= direction,
                    None => unknown = unknown.times(&Monomial::power(atom, ONE)),
                }
            }
        }
        let number = self.expand((unknown, if is_negative(coefficient) { -sign } else { sign }))?;
        let signs = self.sign(&number)?;
        Ok(match (signs.within(Signs::AT_LEAST_ZERO), signs.within(Signs::AT_MOST_ZERO)) {
            (true, _) => Poly::zero(),
            (_, true) => Poly::one(),
            _ => {
                let number = self.atoms.value(&number);
                self.atoms.make_scalar(Head::Negative, &[number])
            }
        })
    }

    /// An m with u = |u|·e^(iπm). It is fixed only modulo 2, which is enough for whole powers and for ∏.
    pub fn half_turns(&mut self, (monomial, coefficient): &Product) -> Outcome<Poly> {
        let mut turns = vec![Poly::constant(i64::from(is_negative(coefficient)))];
        for &(atom, exponent) in monomial.factors() {
            turns.push(match self.atoms.head(atom) {
                Head::Turn => self.atoms.argument(atom).scale(&as_rational(exponent)),
                _ => self.is_below_zero(&(Monomial::power(atom, exponent), Rational::ONE))?,
            });
        }
        self.add(turns)
    }

    /// uᵛ, for u ≠ 0. An odd root of a negative number is negative.
    pub fn real_power(&mut self, base: &Product, exponent: &Poly) -> Outcome<Poly> {
        if let Some(ratio) = exponent.as_constant().filter(|ratio| !ratio.is_int()) {
            let root = self.abs_power(base, ratio)?;
            let odd = ratio.denominator().bit(0) && ratio.numerator().bit(0);
            let sign = if odd { self.signum(base)? } else { Poly::one() };
            return self.mul(&root, &sign);
        }
        self.power_of_kind(base, exponent, self.atoms.is_integer(exponent))
    }

    /// uᵛ for a v that is whole, or one that isn't a number. Only a whole power splits over negative factors.
    pub fn power_of_kind(&mut self, base: &Product, exponent: &Poly, is_whole: bool) -> Outcome<Poly> {
        let whole = as_integer(&exponent.constant_term().trunc().into()).ok_or(Unproved::Work)?;
        let (rest, whole) = (exponent.offset(-whole), product_power(base, whole)?);
        if rest.is_zero() {
            return self.expand(whole);
        }
        let log = self.log(base)?;
        let turns = if is_whole { self.half_turns(base)? } else { self.is_below_zero(base)? };
        let (log, turns) = (self.mul(&rest, &log)?, self.mul(&rest, &turns)?);
        let (size, sign) = (self.exp(&log)?, self.turn(&turns)?);
        let power = self.mul(&size, &sign)?;
        self.times(whole, &power)
    }

    /// ∏u = e^(Σ log |u|) · e^(iπ·Σ[u < 0]), so the laws of sums serve products too. `included` is 1 or 0.
    pub fn finite_product(&mut self, index: Id, included: &Poly, factor: &Product) -> Outcome<Poly> {
        let product = |algebra: &mut Self| {
            let (log, turns) = (algebra.log(factor)?, algebra.half_turns(factor)?);
            let (log, turns) = (algebra.mul(included, &log)?, algebra.mul(included, &turns)?);
            let (log, turns) = (algebra.sum(index, &log)?, algebra.sum(index, &turns)?);
            let (size, sign) = (algebra.exp(&log)?, algebra.turn(&turns)?);
            algebra.mul(&size, &sign)
        };
        // The sum may have to match one that the author wrote, and that is split only as far as the step's laws go.
        if self.reading.distributes { product(self) } else { self.with_all_laws(product) }
    }
}
