//! exp, log, the circular functions and Γ on intervals, from series with bounded remainders.
//!
//! The platform's own functions promise no accuracy and differ between machines, so none is used. For `f64`, exp,
//! log and sin come from `libm`, which states its error.

use super::interval::{End, Interval};

/// More terms than any series here needs at the longest precision.
const TERMS: i32 = 200;

/// The Bernoulli numbers B₂, B₄, …
const BERNOULLI: [(i32, i32); 8] = [(1, 6), (-1, 30), (1, 42), (-1, 30), (5, 66), (-691, 2730), (7, 6), (-3617, 510)];

impl<E: End> Interval<E> {
    fn times(&self, factor: i32) -> Self {
        self * &Self::whole(factor)
    }

    fn over(&self, divisor: i32) -> Self {
        self / &Self::whole(divisor)
    }

    fn is_below(&self, exponent: i64) -> bool {
        self.magnitude().is_some_and(|magnitude| magnitude <= exponent)
    }

    /// t₀ + t₁ + … with tₖ = tₖ₋₁·ratio(k). Once a term is negligible the ratios must be at most ½ in size,
    /// so that the tail is no larger than that term.
    fn series(first: Self, ratio: impl Fn(i32) -> Self) -> Self {
        let Some(scale) = first.magnitude() else { return Self::LOST };
        let negligible = (scale - E::BITS).max(-16 * E::BITS);
        let (mut sum, mut term) = (first.clone(), first);
        for k in 1..TERMS {
            term = &term * &ratio(k);
            sum = &sum + &term;
            if term.is_below(negligible) {
                return sum.give_or_take(&term);
            }
        }
        Self::LOST
    }

    /// z + s·z³/3 + s²·z⁵/5 + … for |z| < ½: artanh if s = 1, and arctan if s = −1.
    fn odd_series(&self, s: i32) -> Self {
        if !self.is_below(-1) {
            return Self::LOST;
        }
        let square = self * self;
        Self::series(self.clone(), |k| square.times(s * (2 * k - 1)).over(2 * k + 1))
    }

    pub fn pi() -> Self {
        E::constants().map_or_else(|| Self::whole(1).arctan().times(4), |[pi, _]| pi)
    }

    fn log_two() -> Self {
        E::constants().map_or_else(|| Self::whole(1).over(3).odd_series(1).times(2), |[_, log_two]| log_two)
    }

    /// eˣ = (e^(x/2ʰ))^(2ʰ)
    pub fn exp(&self) -> Self {
        if let Some(ready) = self.rising(E::exp) {
            return ready;
        }
        let Some(magnitude @ ..=32) = self.magnitude() else { return Self::LOST };
        let halvings = (magnitude + 3).max(0);
        let small = self * &Self::power_of_two(-halvings);
        let root = Self::series(Self::whole(1), |k| small.over(k));
        (0..halvings).fold(root, |power, _| &power * &power)
    }

    /// log(2ᵏm) = k·log 2 + 2·artanh((m − 1)/(m + 1)), with m near 1.
    pub fn log(&self) -> Self {
        if let Some(ready) = self.rising(E::log) {
            return ready;
        }
        let Some(k) = self.times(5).over(7).magnitude().and_then(|k| i32::try_from(k).ok()) else { return Self::LOST };
        let (m, one) = (self * &Self::power_of_two((-k).into()), Self::whole(1));
        &(&(&m - &one) / &(&m + &one)).odd_series(1).times(2) + &Self::log_two().times(k)
    }

    /// arctan x = 2·arctan(x/(1 + √(1 + x²)))
    pub fn arctan(&self) -> Self {
        let one = Self::whole(1);
        let halve = |x: &Self| x / &(&one + &(&one + &(x * x)).sqrt());
        halve(&halve(&halve(self))).odd_series(-1).times(8)
    }

    /// sin x is within |x − a| of sin a.
    pub fn sin(&self) -> Self {
        let start = Interval(self.0.as_ref().map(|(low, _)| (low.clone(), low.clone())));
        if let Some(ready) = start.rising(E::sin) {
            return ready.give_or_take(&(self - &start));
        }
        let turns = (self.middle() / std::f64::consts::TAU).round() as i32;
        let angle = self - &Self::pi().times(2).times(turns);
        if !angle.is_below(2) {
            return Self::LOST;
        }
        let square = &angle * &angle;
        Self::series(angle, |k| square.over(-2 * k * (2 * k + 1)))
    }

    pub fn cos(&self) -> Self {
        (self + &Self::pi().over(2)).sin()
    }

    /// The points x, x + 1, … that are too small for an asymptotic series, and the first that isn't.
    fn climb(&self) -> Option<(Vec<Self>, Self)> {
        let steps = (E::BITS as f64 / 4.0 - self.middle()).ceil().max(0.0);
        let steps = (steps < 1000.0).then_some(steps as i32)?;
        let point = |k| self + &Self::whole(k);
        Some(((0..steps).map(point).collect(), point(steps)))
    }

    /// Σ B₂ₖ·weight(k)/x²ᵏ. For x > 0 the series of log Γ and its derivatives err by less than the first term left out.
    fn bernoulli_series(&self, weight: impl Fn(i32) -> Self) -> Self {
        let (square, mut power, mut sum) = (self * self, Self::whole(1), Self::whole(0));
        for (k, (numerator, denominator)) in (1..).zip(BERNOULLI) {
            power = &power / &square;
            let term = &power.times(numerator).over(denominator) * &weight(k);
            sum = if k as usize == BERNOULLI.len() { sum.give_or_take(&term) } else { &sum + &term };
        }
        sum
    }

    /// Stirling's series, after Γ(x) = Γ(x + 1)/x.
    pub fn gamma(&self) -> Self {
        let Some((below, x)) = self.climb() else { return Self::LOST };
        let leading = &(&(&x - &Self::power_of_two(-1)) * &x.log()) - &x;
        let correction = x.bernoulli_series(|k| x.over(2 * k * (2 * k - 1)));
        let high = &(&leading + &correction).exp() * &Self::pi().times(2).sqrt();
        below.iter().fold(high, |gamma, point| &gamma / point)
    }

    /// ψ⁽ᵐ⁾, the (m + 1)th derivative of log Γ.
    pub fn polygamma(&self, m: i32) -> Self {
        let Some((below, x)) = self.climb() else { return Self::LOST };
        let product = |from: i32, to: i32| (from..=to).fold(Self::whole(1), |product, k| product.times(k));
        let over_power = |value: Self, x: &Self, exponent: i32| (0..exponent).fold(value, |value, _| &value / x);
        // The parts of (−1)ᵐ⁺¹ψ⁽ᵐ⁾.
        let leading = if m == 0 { -&x.log() } else { over_power(product(1, m - 1), &x, m) };
        let half = over_power(product(1, m), &x, m + 1).over(2);
        let correction = x.bernoulli_series(|k| over_power(product(2 * k, 2 * k + m - 1).over(2 * k), &x, m));
        let high = &(&leading + &half) + &correction;
        let sum = below.iter().fold(high, |sum, point| &sum + &over_power(product(1, m), point, m + 1));
        if m % 2 == 0 { -&sum } else { sum }
    }
}
