//! Dual numbers a + b·ε with ε² = 0, so that f(a + ε) = f(a) + f′(a)·ε. Each derivative has an ε of its own.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use super::{Precision, Real};
use crate::model::NoValue;

/// The highest root that is tried exactly.
const EXACT_ROOT: usize = 64;

/// The largest k for which the binomial coefficient is multiplied out.
const EXACT_BINOMIAL: i64 = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Dual {
    Plain(Real),
    /// A slope of zero is kept, for √(x²) has no derivative at 0 although x² has the slope 0 there.
    Moving(Rc<Motion>),
}

/// `value` + `slope`·ε, where both have only the ε of lower levels.
#[derive(Debug, PartialEq)]
pub struct Motion {
    level: u32,
    value: Dual,
    slope: Dual,
}

impl Motion {
    #[inline(never)]
    fn cost(&self) -> u64 {
        self.value.cost() + 2 * self.slope.cost()
    }
}

type Outcome = Result<Dual, NoValue>;

impl Dual {
    pub const ZERO: Dual = Dual::Plain(Real::ZERO);
    pub const ONE: Dual = Dual::Plain(Real::ONE);

    fn moving(level: u32, value: Dual, slope: Dual) -> Dual {
        Dual::Moving(Rc::new(Motion { level, value, slope }))
    }

    /// Adds the ε of `level`, which is above every level in use.
    pub fn nudged(&self, level: u32) -> Dual {
        Dual::moving(level, self.clone(), Dual::ONE)
    }

    /// The coefficient of the ε of `level`, which is the highest in use.
    pub fn slope(&self, level: u32) -> Dual {
        self.split(level).1.cloned().unwrap_or(Dual::ZERO)
    }

    /// Its value without any ε.
    pub fn real(&self) -> &Real {
        match self {
            Dual::Plain(real) => real,
            Dual::Moving(motion) => motion.value.real(),
        }
    }

    /// Its value, if no derivative is being taken through it.
    pub fn fixed(&self) -> Result<&Real, NoValue> {
        if let Dual::Plain(real) = self { Ok(real) } else { Err(NoValue::Undefined) }
    }

    pub fn is_zero(&self) -> bool {
        match self {
            Dual::Plain(real) => real.is_zero(),
            Dual::Moving(motion) => motion.value.is_zero() && motion.slope.is_zero(),
        }
    }

    /// What an operation on it costs, in operations on small numbers.
    #[inline]
    pub fn cost(&self) -> u64 {
        match self {
            Dual::Plain(real) => real.cost(),
            Dual::Moving(motion) => motion.cost(),
        }
    }

    fn level(&self) -> u32 {
        if let Dual::Moving(motion) = self { motion.level } else { 0 }
    }

    fn split(&self, level: u32) -> (&Dual, Option<&Dual>) {
        match self {
            Dual::Moving(motion) if motion.level == level => (&motion.value, Some(&motion.slope)),
            _ => (self, None),
        }
    }

    /// The chain rule. `derivative` is given x and f(x).
    fn chain(
        &self,
        function: &dyn Fn(&Real) -> Result<Real, NoValue>,
        derivative: &dyn Fn(&Dual, &Dual) -> Outcome,
    ) -> Outcome {
        match self {
            Dual::Plain(real) => function(real).map(Dual::Plain),
            Dual::Moving(motion) => {
                let value = motion.value.chain(function, derivative)?;
                let slope = &derivative(&motion.value, &value)? * &motion.slope;
                Ok(Dual::moving(motion.level, value, slope))
            }
        }
    }

    pub fn reciprocal(&self) -> Outcome {
        self.chain(&Real::reciprocal, &|_, y| Ok(-&(y * y)))
    }

    pub fn over(&self, divisor: &Dual) -> Outcome {
        Ok(self * &divisor.reciprocal()?)
    }

    pub fn sqrt(&self, precision: Precision) -> Outcome {
        self.chain(&|x| x.sqrt(precision), &|_, y| (y + y).reciprocal())
    }

    pub fn abs(&self) -> Outcome {
        match self.real().sign().ok_or(NoValue::Unsure)? {
            Ordering::Less => Ok(-self),
            Ordering::Equal => self.fixed().map(|_| Dual::ZERO),
            Ordering::Greater => Ok(self.clone()),
        }
    }

    pub fn floor(&self) -> Outcome {
        self.chain(&Real::floor, &|x, _| if x.real().is_integer() { Err(NoValue::Undefined) } else { Ok(Dual::ZERO) })
    }

    pub fn exp(&self, precision: Precision) -> Outcome {
        self.chain(&|x| Ok(x.exp(precision)), &|_, y| Ok(y.clone()))
    }

    pub fn log(&self, precision: Precision) -> Outcome {
        self.chain(&|x| x.log(precision), &|x, _| x.reciprocal())
    }

    pub fn sin(&self, precision: Precision) -> Outcome {
        self.chain(&|x| Ok(x.sin(precision)), &|x, _| x.cos(precision))
    }

    pub fn cos(&self, precision: Precision) -> Outcome {
        self.chain(&|x| Ok(x.cos(precision)), &|x, _| Ok(-&x.sin(precision)?))
    }

    pub fn arctan(&self, precision: Precision) -> Outcome {
        self.chain(&|x| Ok(x.arctan(precision)), &|x, _| (&Dual::ONE + &(x * x)).reciprocal())
    }

    /// arcsin x = 2·arctan(x/(1 + √(1 − x²)))
    pub fn arcsin(&self, precision: Precision) -> Outcome {
        let cosine = (&Dual::ONE - &(self * self)).sqrt(precision)?;
        let half = self.over(&(&Dual::ONE + &cosine))?.arctan(precision)?;
        Ok(&half + &half)
    }

    pub fn gamma(&self, precision: Precision) -> Outcome {
        self.chain(&|x| x.gamma(precision), &|x, y| Ok(y * &x.polygamma(0, precision)?))
    }

    fn polygamma(&self, order: i32, precision: Precision) -> Outcome {
        self.chain(&|x| x.polygamma(order, precision), &|x, _| x.polygamma(order + 1, precision))
    }

    pub fn factorial(&self, precision: Precision) -> Outcome {
        (self + &Dual::ONE).gamma(precision)
    }

    /// Only where the usual definitions agree: by Γ, or 0 for a natural n and an integer k outside 0…n.
    pub fn binomial(&self, k: &Dual, precision: Precision) -> Outcome {
        if self.real().is_integer() {
            self.real().require(Ordering::is_ge)?;
        }
        match k.fixed().ok().and_then(Real::whole) {
            Some(..0) if self.real().is_integer() => Ok(Dual::ZERO),
            Some(k @ 0..=EXACT_BINOMIAL) => Ok((0..k)
                .fold(Dual::ONE, |product, j| &(&product * &(self - &j.into())) * &Real::fraction(1, j + 1).into())),
            _ => self.factorial(precision)?.over(&(&k.factorial(precision)? * &(self - k).factorial(precision)?)),
        }
    }

    /// A negative number has only whole powers, and 0⁰ = 1.
    pub fn pow(&self, exponent: &Dual, precision: Precision) -> Outcome {
        if let Some(whole) = exponent.fixed().ok().and_then(Real::whole) {
            let power = self.whole_power(whole.unsigned_abs());
            return if whole < 0 { self.reciprocal().and(power.reciprocal()) } else { Ok(power) };
        }
        let level = self.level().max(exponent.level());
        if level == 0 {
            return real_power(self.real(), exponent.real(), precision).map(Dual::Plain);
        }
        // (aᵇ)′ = aᵇ·(b′·log a + b·a′/a)
        let ((a, da), (b, db)) = (self.split(level), exponent.split(level));
        let value = a.pow(b, precision)?;
        let by_base = da.map_or(Ok(Dual::ZERO), |da| (b * da).over(a))?;
        let by_exponent = db.map_or(Ok(Dual::ZERO), |db| Ok::<_, NoValue>(db * &a.log(precision)?))?;
        let slope = &value * &(&by_base + &by_exponent);
        Ok(Dual::moving(level, value, slope))
    }

    fn whole_power(&self, exponent: u64) -> Dual {
        match exponent {
            0 => Dual::ONE,
            1 => self.clone(),
            _ => {
                let root = self.whole_power(exponent / 2);
                let square = &root * &root;
                if exponent % 2 == 1 { &square * self } else { square }
            }
        }
    }
}

fn real_power(base: &Real, exponent: &Real, precision: Precision) -> Result<Real, NoValue> {
    if base.is_zero() {
        return exponent.require(Ordering::is_gt).map(|()| Real::ZERO);
    }
    let exact = exponent.exact().and_then(|exponent| {
        let degree = usize::try_from(exponent.denominator()).ok().filter(|&degree| degree <= EXACT_ROOT)?;
        Some((i64::try_from(exponent.numerator()).ok().filter(|&power| power != i64::MIN)?, base.exact_root(degree)?))
    });
    match exact {
        Some((power, root)) => Ok(Dual::Plain(root).pow(&power.into(), precision)?.real().clone()),
        None => Ok((exponent * &base.log(precision)?).exp(precision)),
    }
}

impl From<Real> for Dual {
    fn from(value: Real) -> Dual {
        Dual::Plain(value)
    }
}

impl From<i64> for Dual {
    fn from(value: i64) -> Dual {
        Dual::Plain(value.into())
    }
}

/// The sum of two slopes, of which at least one is there.
fn either_or_sum(first: Option<Dual>, second: Option<Dual>) -> Dual {
    first.into_iter().chain(second).reduce(|a, b| &a + &b).unwrap_or(Dual::ZERO)
}

impl Add for &Dual {
    type Output = Dual;

    fn add(self, other: &Dual) -> Dual {
        if let (Dual::Plain(a), Dual::Plain(b)) = (self, other) {
            return Dual::Plain(a + b);
        }
        let level = self.level().max(other.level());
        let ((a, da), (b, db)) = (self.split(level), other.split(level));
        Dual::moving(level, a + b, either_or_sum(da.cloned(), db.cloned()))
    }
}

impl Mul for &Dual {
    type Output = Dual;

    fn mul(self, other: &Dual) -> Dual {
        if let (Dual::Plain(a), Dual::Plain(b)) = (self, other) {
            return Dual::Plain(a * b);
        }
        let level = self.level().max(other.level());
        let ((a, da), (b, db)) = (self.split(level), other.split(level));
        Dual::moving(level, a * b, either_or_sum(da.map(|da| da * b), db.map(|db| a * db)))
    }
}

impl Neg for &Dual {
    type Output = Dual;

    fn neg(self) -> Dual {
        match self {
            Dual::Plain(real) => Dual::Plain(-real),
            Dual::Moving(motion) => Dual::moving(motion.level, -&motion.value, -&motion.slope),
        }
    }
}

impl Sub for &Dual {
    type Output = Dual;

    fn sub(self, other: &Dual) -> Dual {
        self + &-other
    }
}
