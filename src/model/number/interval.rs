//! Intervals whose ends are rounded outwards, so that they always hold the true value.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_base::{BitTest, DivEuclid};
use dashu_float::round::mode::{Down, HalfAway, Up};
use dashu_float::{Context, FBig, Repr};
use dashu_int::IBig;

use crate::term::Rational;

#[derive(Clone, Copy)]
pub enum Rounding {
    Down,
    Up,
}

/// A binary float with directed rounding. `None` is an overflow.
pub trait End: Clone + PartialOrd + Neg<Output = Self> {
    const BITS: i64;

    fn whole(value: i32) -> Self;
    fn near(value: &Rational, rounding: Rounding) -> Option<Self>;
    fn plus(&self, other: &Self, rounding: Rounding) -> Option<Self>;
    fn times(&self, other: &Self, rounding: Rounding) -> Option<Self>;
    fn over(&self, other: &Self, rounding: Rounding) -> Option<Self>;
    fn root(&self, rounding: Rounding) -> Option<Self>;
    fn power_of_two(exponent: i64) -> Option<Self>;
    /// An e with |self| < 2ᵉ, the least unless `self` is next to zero.
    fn magnitude(&self) -> i64;
    fn to_f64(&self) -> f64;

    /// The product of two intervals, where the type has a quicker way than by cases.
    fn product(first: &Interval<Self>, second: &Interval<Self>) -> Interval<Self> {
        first.corners(second, Self::times, false)
    }

    /// π and log 2, where the type has them ready.
    fn constants() -> Option<[Interval<Self>; 2]> {
        None
    }

    /// A bound on eˣ, where the type has one ready.
    fn exp(&self, _: Rounding) -> Option<Self> {
        None
    }

    /// Likewise on log x.
    fn log(&self, _: Rounding) -> Option<Self> {
        None
    }

    /// Likewise on sin x.
    fn sin(&self, _: Rounding) -> Option<Self> {
        None
    }
}

/// IEEE 754 rounds + × ÷ √ to the nearest float, so the true value lies between that float's neighbours.
/// The reach is at least the distance to either, and takes no branch to find.
fn step(value: f64, rounding: Rounding) -> Option<f64> {
    let reach = value.abs() * f64::EPSILON + f64::MIN_POSITIVE;
    let stepped = match rounding {
        Rounding::Down => value - reach,
        Rounding::Up => value + reach,
    };
    stepped.is_finite().then_some(stepped)
}

impl End for f64 {
    const BITS: i64 = 53;

    fn whole(value: i32) -> Self {
        value.into()
    }

    fn near(value: &Rational, rounding: Rounding) -> Option<Self> {
        step(value.to_f64().value(), rounding)
    }

    fn plus(&self, other: &Self, rounding: Rounding) -> Option<Self> {
        step(self + other, rounding)
    }

    fn times(&self, other: &Self, rounding: Rounding) -> Option<Self> {
        step(self * other, rounding)
    }

    fn over(&self, other: &Self, rounding: Rounding) -> Option<Self> {
        step(self / other, rounding)
    }

    fn root(&self, rounding: Rounding) -> Option<Self> {
        step(self.sqrt(), rounding)
    }

    fn power_of_two(exponent: i64) -> Option<Self> {
        (-1022..=1023).contains(&exponent).then(|| f64::from_bits(((exponent + 1023) as u64) << 52))
    }

    fn magnitude(&self) -> i64 {
        (self.abs().to_bits() >> 52) as i64 - 1022
    }

    fn to_f64(&self) -> f64 {
        *self
    }

    fn product(first: &Interval<f64>, second: &Interval<f64>) -> Interval<f64> {
        let (Some((a, b)), Some((c, d))) = (first.0, second.0) else { return Interval::LOST };
        let sorted = |x: f64, y: f64| (if x < y { x } else { y }, if x < y { y } else { x });
        let (of_low, of_high) = (sorted(a * c, a * d), sorted(b * c, b * d));
        let (low, high) = (sorted(of_low.0, of_high.0).0, sorted(of_low.1, of_high.1).1);
        Interval(step(low, Rounding::Down).zip(step(high, Rounding::Up)))
    }

    fn constants() -> Option<[Interval<f64>; 2]> {
        Some([std::f64::consts::PI, std::f64::consts::LN_2].map(Interval::around))
    }

    // `libm` errs by less than one unit in the last place. Just below a power of 2 that is two steps.
    fn exp(&self, rounding: Rounding) -> Option<Self> {
        step(step(libm::exp(*self), rounding)?, rounding)
    }

    fn log(&self, rounding: Rounding) -> Option<Self> {
        step(step(libm::log(*self), rounding)?, rounding)
    }

    fn sin(&self, rounding: Rounding) -> Option<Self> {
        step(step(libm::sin(*self), rounding)?, rounding)
    }
}

/// A float with a long significand and a wide exponent, for values like e⁻²⁰⁰⁰.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Long(Repr<2>);

/// Keeps exponents far from overflow, on 32-bit targets too.
const LONG_EXPONENT: isize = 1 << 28;

macro_rules! rounded {
    ($rounding:expr, $operation:ident($($operand:expr),+)) => {{
        let bits = Long::BITS as usize;
        let result = match $rounding {
            Rounding::Down => Context::<Down>::new(bits).$operation($($operand),+).ok()?.value().into_repr(),
            Rounding::Up => Context::<Up>::new(bits).$operation($($operand),+).ok()?.value().into_repr(),
        };
        Long::checked(result)
    }};
}

impl Long {
    fn checked(value: Repr<2>) -> Option<Long> {
        if value.is_infinite() {
            None
        } else if value.significand().is_zero() {
            Some(Long::whole(0))
        } else {
            (value.exponent().abs() < LONG_EXPONENT).then_some(Long(value))
        }
    }

    /// Exact, since the significand of an `f64` is the shorter.
    pub fn from_f64(value: f64) -> Option<Long> {
        Long::near(&Rational::try_from(value).ok()?, Rounding::Down)
    }
}

impl Neg for Long {
    type Output = Long;

    fn neg(self) -> Long {
        if self.0.significand().is_zero() { self } else { Long(-self.0) }
    }
}

impl End for Long {
    const BITS: i64 = 256;

    fn whole(value: i32) -> Self {
        Long(Repr::new(value.into(), 0))
    }

    fn near(value: &Rational, rounding: Rounding) -> Option<Self> {
        let shift = Self::BITS as isize + value.denominator().bit_len() as isize - value.numerator().bit_len() as isize;
        let above = value.numerator() << shift.max(0).unsigned_abs();
        let below = IBig::from(value.denominator() << shift.min(0).unsigned_abs());
        let significand = match rounding {
            Rounding::Down => above.div_euclid(below),
            Rounding::Up => -(-above).div_euclid(below),
        };
        Long::checked(Repr::new(significand, -shift))
    }

    fn plus(&self, other: &Self, rounding: Rounding) -> Option<Self> {
        rounded!(rounding, add(&self.0, &other.0))
    }

    fn times(&self, other: &Self, rounding: Rounding) -> Option<Self> {
        rounded!(rounding, mul(&self.0, &other.0))
    }

    fn over(&self, other: &Self, rounding: Rounding) -> Option<Self> {
        rounded!(rounding, div(&self.0, &other.0))
    }

    fn root(&self, rounding: Rounding) -> Option<Self> {
        rounded!(rounding, sqrt(&self.0))
    }

    fn power_of_two(exponent: i64) -> Option<Self> {
        Long::checked(Repr::new(IBig::ONE, exponent.try_into().ok()?))
    }

    fn magnitude(&self) -> i64 {
        if self.0.significand().is_zero() {
            -(LONG_EXPONENT as i64)
        } else {
            self.0.exponent() as i64 + self.0.digits() as i64
        }
    }

    fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }
}

/// The low and high ends, or `None` once the value is lost to an overflow.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval<E>(pub Option<(E, E)>);

impl Interval<f64> {
    /// Holds whatever rounds to `value`.
    pub fn around(value: f64) -> Self {
        Interval::between(|rounding| step(value, rounding))
    }
}

impl Interval<Long> {
    /// The value in decimal, to so many significant digits.
    pub fn decimal(&self, digits: usize) -> String {
        let (Some((low, _)), Some(_)) = (&self.0, self.sign()) else { return "0".into() };
        let binary = FBig::<HalfAway, 2>::from_repr(low.0.clone(), Context::new(0));
        // A change of base may be out in its last digit.
        let decimal = binary.with_base_and_precision::<10>(digits + 10).value().with_precision(digits).value();
        let exponent = decimal.repr().exponent() + decimal.repr().digits() as isize;
        if (-3..=digits.max(6) as isize).contains(&exponent) { format!("{decimal}") } else { format!("{decimal:e}") }
    }
}

impl<E: End> Interval<E> {
    pub const LOST: Self = Interval(None);

    fn between(end: impl Fn(Rounding) -> Option<E>) -> Self {
        Interval(end(Rounding::Down).zip(end(Rounding::Up)))
    }

    pub fn whole(value: i32) -> Self {
        Interval(Some((E::whole(value), E::whole(value))))
    }

    pub fn near(value: &Rational) -> Self {
        Interval::between(|rounding| E::near(value, rounding))
    }

    pub fn power_of_two(exponent: i64) -> Self {
        Interval::between(|_| E::power_of_two(exponent))
    }

    /// The sign that all its members have. It is never zero, since an interval shows no equality.
    pub fn sign(&self) -> Option<Ordering> {
        let (low, high) = self.0.as_ref()?;
        let zero = E::whole(0);
        if *low > zero { Some(Ordering::Greater) } else { (*high < zero).then_some(Ordering::Less) }
    }

    /// An e with |x| < 2ᵉ for every member x.
    pub fn magnitude(&self) -> Option<i64> {
        self.0.as_ref().map(|(low, high)| low.magnitude().max(high.magnitude()))
    }

    /// Widens it by an error of either sign that is no larger than `error`.
    pub fn give_or_take(&self, error: &Self) -> Self {
        let Some((low, high)) = error.0.clone() else { return Self::LOST };
        let reach = if -low.clone() > high { -low } else { high };
        self + &Interval(Some((-reach.clone(), reach)))
    }

    /// Its image under a rising function, if `bound` gives both ends.
    pub fn rising(&self, bound: fn(&E, Rounding) -> Option<E>) -> Option<Self> {
        let (low, high) = self.0.as_ref()?;
        Some(Interval(Some((bound(low, Rounding::Down)?, bound(high, Rounding::Up)?))))
    }

    pub fn sqrt(&self) -> Self {
        match self.sign() {
            Some(Ordering::Greater) => self.rising(E::root).unwrap_or(Self::LOST),
            _ => Self::LOST,
        }
    }

    pub fn middle(&self) -> f64 {
        self.0.as_ref().map_or(f64::NAN, |(low, high)| low.to_f64() / 2.0 + high.to_f64() / 2.0)
    }

    /// A product or a quotient is monotone in each operand, so its extremes are at the corners. If `other` is
    /// of one sign, the signs of this one's ends say at which.
    fn corners(&self, other: &Self, operation: impl Fn(&E, &E, Rounding) -> Option<E>, divides: bool) -> Self {
        let (Some((a, b)), Some((c, d))) = (&self.0, &other.0) else { return Self::LOST };
        let zero = E::whole(0);
        if *c > zero {
            let (least, most) = if divides { (d, c) } else { (c, d) };
            let low = operation(a, if *a > zero { least } else { most }, Rounding::Down);
            return Interval(low.zip(operation(b, if *b > zero { most } else { least }, Rounding::Up)));
        }
        if *d < zero {
            return -&self.corners(&-other, operation, divides);
        }
        Interval::between(|rounding| {
            let mut extreme = operation(a, c, rounding)?;
            for (x, y) in [(a, d), (b, c), (b, d)] {
                let corner = operation(x, y, rounding)?;
                if (corner < extreme) == matches!(rounding, Rounding::Down) {
                    extreme = corner;
                }
            }
            Some(extreme)
        })
    }
}

impl<E: End> Add for &Interval<E> {
    type Output = Interval<E>;

    fn add(self, other: Self) -> Interval<E> {
        let (Some((a, b)), Some((c, d))) = (&self.0, &other.0) else { return Interval::LOST };
        Interval(a.plus(c, Rounding::Down).zip(b.plus(d, Rounding::Up)))
    }
}

impl<E: End> Neg for &Interval<E> {
    type Output = Interval<E>;

    fn neg(self) -> Interval<E> {
        Interval(self.0.clone().map(|(low, high)| (-high, -low)))
    }
}

impl<E: End> Sub for &Interval<E> {
    type Output = Interval<E>;

    fn sub(self, other: Self) -> Interval<E> {
        self + &-other
    }
}

impl<E: End> Mul for &Interval<E> {
    type Output = Interval<E>;

    fn mul(self, other: Self) -> Interval<E> {
        E::product(self, other)
    }
}

impl<E: End> Div for &Interval<E> {
    type Output = Interval<E>;

    fn div(self, other: Self) -> Interval<E> {
        if other.sign().is_some() { self.corners(other, E::over, true) } else { Interval::LOST }
    }
}
