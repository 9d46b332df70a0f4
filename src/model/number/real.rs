//! Real numbers: exact where they can be, and enclosed where they can't.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_base::{BitTest, Gcd};
use dashu_int::{IBig, UBig};

use super::interval::{Interval, Long};
use crate::model::NoValue;
use crate::term::Rational;

/// A rational with more bits than this is enclosed instead.
const EXACT_BITS: usize = 1 << 17;

/// The largest factorial that is multiplied out.
const EXACT_FACTORIAL: i64 = 2000;

/// How tightly an irrational value is enclosed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Machine floats.
    #[default]
    Rough,
    /// 256 bits, at a hundred times the cost.
    Fine,
}

/// An exact rational, or an interval that holds the value.
#[derive(Clone, Debug, PartialEq)]
pub struct Real(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    /// In lowest terms, with a positive denominator, and not `i64::MIN`.
    Small(i64, i64),
    /// Only what `Small` can't hold.
    Large(Rc<Rational>),
    Rough(Interval<f64>),
    Fine(Rc<Interval<Long>>),
}

/// Applies one expression on intervals at whichever precision is called for.
macro_rules! enclosed {
    ($precision:expr, $($real:expr => $name:ident),*; $body:expr) => {
        if $precision == Precision::Fine $(|| matches!($real.0, Form::Fine(_)))* {
            $(let $name = &$real.fine();)*
            Real(Form::Fine(Rc::new($body)))
        } else {
            $(let $name = &$real.rough();)*
            Real(Form::Rough($body))
        }
    };
}

impl Real {
    pub const ZERO: Real = Real(Form::Small(0, 1));
    pub const ONE: Real = Real(Form::Small(1, 1));

    /// `numerator` over `denominator`, which is positive.
    pub fn fraction(numerator: i64, denominator: i64) -> Real {
        if numerator == i64::MIN {
            return Rational::from_parts_signed(numerator.into(), denominator.into()).into();
        }
        let common = if denominator == 1 { 1 } else { numerator.unsigned_abs().gcd(denominator as u64) as i64 };
        Real(if common == 1 {
            Form::Small(numerator, denominator)
        } else {
            Form::Small(numerator / common, denominator / common)
        })
    }

    /// Some number near `value`, to a relative error. The error doesn't vanish at 0.
    pub fn around(value: f64, error: f64) -> Real {
        let reach = error * (value.abs() + 1e-3);
        Real::between(value - reach, value + reach)
    }

    /// Some number from `low` to `high`.
    fn between(low: f64, high: f64) -> Real {
        Real(Form::Rough(Interval((low.is_finite() && high.is_finite() && low <= high).then_some((low, high)))))
    }

    pub(in crate::model) fn pi(precision: Precision) -> Real {
        enclosed!(precision,; Interval::pi())
    }

    /// The value, if it is known exactly.
    pub fn exact(&self) -> Option<Rational> {
        match &self.0 {
            Form::Small(numerator, denominator) => {
                Some(Rational::from_parts_signed((*numerator).into(), (*denominator).into()))
            }
            Form::Large(value) => Some((**value).clone()),
            _ => None,
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.0, Form::Small(..) | Form::Large(_))
    }

    /// Whether it is exact, and short enough to write in full.
    pub fn is_short(&self) -> bool {
        const WRITTEN_BITS: usize = 200;
        matches!(self.0, Form::Small(..)) || matches!(&self.0, Form::Large(value) if bits(value) <= WRITTEN_BITS)
    }

    /// The value in decimal, to so many significant digits.
    pub fn decimal(&self, digits: usize) -> String {
        self.fine().decimal(digits.max(1))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Form::Small(0, _))
    }

    pub fn is_integer(&self) -> bool {
        matches!(&self.0, Form::Small(_, 1)) || matches!(&self.0, Form::Large(value) if value.is_int())
    }

    /// The value, if it is an integer of ordinary size.
    pub fn whole(&self) -> Option<i64> {
        if let Form::Small(value, 1) = self.0 { Some(value) } else { None }
    }

    /// The ends of a value that is enclosed by machine floats.
    pub(in crate::model) fn ends(&self) -> Option<(f64, f64)> {
        if let Form::Rough(Interval(ends)) = self.0 { ends } else { None }
    }

    /// How it compares with zero, if that is certain.
    pub fn sign(&self) -> Option<Ordering> {
        match &self.0 {
            Form::Small(numerator, _) => Some(numerator.cmp(&0)),
            Form::Large(value) => Some(value.numerator().cmp(&IBig::ZERO)),
            Form::Rough(interval) => interval.sign(),
            Form::Fine(interval) => interval.sign(),
        }
    }

    /// A float near the value, or NaN after an overflow.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Form::Small(numerator, denominator) => *numerator as f64 / *denominator as f64,
            Form::Large(value) => value.to_f64().value(),
            Form::Rough(interval) => interval.middle(),
            Form::Fine(interval) => interval.middle(),
        }
    }

    /// What an operation on it costs, in operations on small numbers.
    #[inline]
    pub(in crate::model) fn cost(&self) -> u64 {
        match &self.0 {
            Form::Small(..) | Form::Rough(_) => 1,
            Form::Large(value) => long_cost(value),
            Form::Fine(_) => 30,
        }
    }

    fn rough(&self) -> Interval<f64> {
        const EXACT_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;
        match &self.0 {
            &Form::Small(numerator, denominator) if numerator.unsigned_abs().max(denominator as u64) < EXACT_FLOAT => {
                let value = numerator as f64 / denominator as f64;
                if denominator == 1 { Interval(Some((value, value))) } else { Interval::around(value) }
            }
            Form::Rough(interval) => interval.clone(),
            _ => self.exact().map_or(Interval::LOST, |value| Interval::near(&value)),
        }
    }

    fn fine(&self) -> Interval<Long> {
        match &self.0 {
            Form::Fine(interval) => (**interval).clone(),
            Form::Rough(Interval(ends)) => Interval(ends.and_then(|(a, b)| Long::from_f64(a).zip(Long::from_f64(b)))),
            _ => self.exact().map_or(Interval::LOST, |value| Interval::near(&value)),
        }
    }

    fn both_exact(&self, other: &Real) -> Option<(Rational, Rational)> {
        if self.is_exact() && other.is_exact() { self.exact().zip(other.exact()) } else { None }
    }

    /// Succeeds if the sign is certain and passes `test`.
    pub(in crate::model) fn require(&self, test: fn(Ordering) -> bool) -> Result<(), NoValue> {
        if test(self.sign().ok_or(NoValue::Unsure)?) { Ok(()) } else { Err(NoValue::Undefined) }
    }

    pub fn reciprocal(&self) -> Result<Real, NoValue> {
        self.require(Ordering::is_ne)?;
        Ok(match &self.0 {
            &Form::Small(numerator, denominator) => {
                Real(Form::Small(denominator * numerator.signum(), numerator.abs()))
            }
            Form::Large(value) => (Rational::ONE / &**value).into(),
            _ => enclosed!(Precision::Rough, self => x; &Interval::whole(1) / x),
        })
    }

    pub fn over(&self, divisor: &Real) -> Result<Real, NoValue> {
        Ok(self * &divisor.reciprocal()?)
    }

    /// The rational root of the given degree, if a non-negative rational has one.
    pub(super) fn exact_root(&self, degree: usize) -> Option<Real> {
        let (numerator, denominator) = self.exact()?.into_parts();
        let root =
            |value: UBig| Some(value.nth_root_with_exact(degree)).filter(|&(_, exact)| exact).map(|(root, _)| root);
        Some(Rational::from_parts(root(numerator.try_into().ok()?)?.into(), root(denominator)?).into())
    }

    pub fn sqrt(&self, precision: Precision) -> Result<Real, NoValue> {
        self.require(Ordering::is_ge)?;
        Ok(self.exact_root(2).unwrap_or_else(|| enclosed!(precision, self => x; x.sqrt())))
    }

    pub(super) fn exp(&self, precision: Precision) -> Real {
        if self.is_zero() { Real::ONE } else { enclosed!(precision, self => x; x.exp()) }
    }

    pub(super) fn log(&self, precision: Precision) -> Result<Real, NoValue> {
        self.require(Ordering::is_gt)?;
        Ok(if *self == Real::ONE { Real::ZERO } else { enclosed!(precision, self => x; x.log()) })
    }

    pub(super) fn sin(&self, precision: Precision) -> Real {
        if self.is_zero() { Real::ZERO } else { enclosed!(precision, self => x; x.sin()) }
    }

    pub(super) fn cos(&self, precision: Precision) -> Real {
        if self.is_zero() { Real::ONE } else { enclosed!(precision, self => x; x.cos()) }
    }

    pub(super) fn arctan(&self, precision: Precision) -> Real {
        if self.is_zero() { Real::ZERO } else { enclosed!(precision, self => x; x.arctan()) }
    }

    /// Γ has poles at 0, −1, −2, …
    fn avoid_poles(&self) -> Result<(), NoValue> {
        if self.is_exact() && !self.is_integer() { Ok(()) } else { self.require(Ordering::is_gt) }
    }

    pub(super) fn gamma(&self, precision: Precision) -> Result<Real, NoValue> {
        self.avoid_poles()?;
        Ok(match self.whole() {
            Some(n @ ..=EXACT_FACTORIAL) => Rational::from((2..n).map(IBig::from).product::<IBig>()).into(),
            _ => enclosed!(precision, self => x; x.gamma()),
        })
    }

    pub(super) fn polygamma(&self, order: i32, precision: Precision) -> Result<Real, NoValue> {
        self.avoid_poles()?;
        Ok(enclosed!(precision, self => x; x.polygamma(order)))
    }

    pub(super) fn floor(&self) -> Result<Real, NoValue> {
        if let Some(value) = self.exact() {
            return Ok(Rational::from(value.floor()).into());
        }
        let floor = Real::from(self.to_f64().floor() as i64);
        let above = self - &floor;
        let inside = [&above, &(&Real::ONE - &above)].iter().all(|gap| gap.sign() == Some(Ordering::Greater));
        if inside { Ok(floor) } else { Err(NoValue::Unsure) }
    }
}

#[inline(never)]
fn long_cost(value: &Rational) -> u64 {
    16 + (bits(value) as u64 / 64).pow(2) / 2
}

fn bits(value: &Rational) -> usize {
    value.numerator().bit_len() + value.denominator().bit_len()
}

impl From<i64> for Real {
    fn from(value: i64) -> Real {
        Real::fraction(value, 1)
    }
}

impl From<&Rational> for Real {
    fn from(value: &Rational) -> Real {
        Real(match (i64::try_from(value.numerator()), i64::try_from(value.denominator())) {
            (Ok(numerator), Ok(denominator)) if numerator != i64::MIN => Form::Small(numerator, denominator),
            _ if bits(value) > EXACT_BITS => Form::Fine(Rc::new(Interval::near(value))),
            _ => Form::Large(Rc::new(value.clone())),
        })
    }
}

impl From<Rational> for Real {
    fn from(value: Rational) -> Real {
        let is_large =
            value.numerator().bit_len().max(value.denominator().bit_len()) > 64 && bits(&value) <= EXACT_BITS;
        if is_large { Real(Form::Large(Rc::new(value))) } else { Real::from(&value) }
    }
}

impl Add for &Real {
    type Output = Real;

    fn add(self, other: &Real) -> Real {
        if let (Form::Rough(a), Form::Rough(b)) = (&self.0, &other.0) {
            return Real(Form::Rough(a + b));
        }
        if let (&Form::Small(a, b), &Form::Small(c, d)) = (&self.0, &other.0) {
            let cross = || a.checked_mul(d)?.checked_add(c.checked_mul(b)?).zip(b.checked_mul(d));
            if let Some((numerator, denominator)) = if b == d { a.checked_add(c).zip(Some(b)) } else { cross() } {
                return Real::fraction(numerator, denominator);
            }
        }
        match self.both_exact(other) {
            Some((a, b)) => (a + b).into(),
            None if self.is_zero() => other.clone(),
            None => enclosed!(Precision::Rough, self => a, other => b; a + b),
        }
    }
}

impl Mul for &Real {
    type Output = Real;

    fn mul(self, other: &Real) -> Real {
        match (&self.0, &other.0) {
            (Form::Rough(a), Form::Rough(b)) => return Real(Form::Rough(a * b)),
            (Form::Small(1, 1), _) => return other.clone(),
            _ => {}
        }
        if let (&Form::Small(a, b), &Form::Small(c, d)) = (&self.0, &other.0)
            && let Some((numerator, denominator)) = a.checked_mul(c).zip(b.checked_mul(d))
        {
            return Real::fraction(numerator, denominator);
        }
        match self.both_exact(other) {
            Some((a, b)) => (a * b).into(),
            None if self.is_zero() || other.is_zero() => Real::ZERO,
            None => enclosed!(Precision::Rough, self => a, other => b; a * b),
        }
    }
}

impl Neg for &Real {
    type Output = Real;

    fn neg(self) -> Real {
        match &self.0 {
            &Form::Small(numerator, denominator) => Real(Form::Small(-numerator, denominator)),
            Form::Large(value) => (-&**value).into(),
            _ => enclosed!(Precision::Rough, self => x; -x),
        }
    }
}

impl Sub for &Real {
    type Output = Real;

    fn sub(self, other: &Real) -> Real {
        self + &-other
    }
}

/// An exact value in full, unless it is very long. Any other is rounded to the formatter's precision, in significant
/// digits, or to four, and marked with ≈.
impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact() {
            Some(value) if self.is_short() => write!(f, "{value}"),
            _ => write!(f, "≈{}", self.decimal(f.precision().unwrap_or(4))),
        }
    }
}
