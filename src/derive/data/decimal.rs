//! Decimal numbers, and their exact sums. Unlike fractions, they need no gcd on each row.

use std::ops::MulAssign;
use std::str::FromStr;

use dashu_int::{IBig, UBig};

use crate::term::Rational;

/// The limits on a cell, a little beyond what a spreadsheet can hold.
const MOST_DIGITS: usize = 400;
const GREATEST_EXPONENT: i32 = 400;

/// An exact number as a table holds it, such as `-12.5` or `3e-4`.
#[derive(Clone, Debug, Default)]
pub struct Decimal {
    digits: IBig,
    exponent: i32,
}

/// The text isn't a decimal number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotANumber;

impl FromStr for Decimal {
    type Err = NotANumber;

    fn from_str(text: &str) -> Result<Self, NotANumber> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).as_bytes();
        let (whole, rest) = leading_digits(unsigned);
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), leading_digits);
        let exponent = match rest {
            [] => 0,
            [b'e' | b'E', power @ ..] => {
                text[text.len() - power.len()..].parse::<i16>().map_err(|_| NotANumber)?.into()
            }
            _ => return Err(NotANumber),
        };
        let count = whole.len() + fraction.len();
        if !(1..=MOST_DIGITS).contains(&count) || i32::abs(exponent) > GREATEST_EXPONENT {
            return Err(NotANumber);
        }
        let digits = whole.iter().chain(fraction).map(|byte| byte - b'0');
        let size = if count <= u64::MAX.ilog10() as usize {
            IBig::from(digits.fold(0, |value, digit| value * 10 + u64::from(digit)))
        } else {
            digits.fold(IBig::ZERO, |value, digit| value * 10 + digit)
        };
        let digits = if text.starts_with('-') { -size } else { size };
        Ok(Decimal { digits, exponent: exponent - fraction.len() as i32 })
    }
}

/// The digits with which `bytes` start, and the rest.
fn leading_digits(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

impl From<i64> for Decimal {
    fn from(value: i64) -> Self {
        Decimal { digits: value.into(), exponent: 0 }
    }
}

impl Decimal {
    /// `value` to 17 digits, if it is finite.
    pub(super) fn rounded(value: f64) -> Option<Self> {
        let exponent = (value.abs().log10().floor() - 16.0).max(-300.0);
        let digits = (value * 10f64.powi(-exponent as i32)).round() as i64;
        value.is_finite().then(|| Decimal { digits: digits.into(), exponent: exponent as i32 })
    }

    pub(super) fn to_f64(&self) -> f64 {
        let (digits, scale) = (self.digits.to_f64().value(), 10f64.powi(self.exponent.abs()));
        if self.exponent < 0 { digits / scale } else { digits * scale }
    }

    fn to_rational(&self) -> Rational {
        let scale = UBig::from(10u8).pow(self.exponent.unsigned_abs() as usize);
        if self.exponent < 0 { Rational::from_parts(self.digits.clone(), scale) } else { (&self.digits * scale).into() }
    }
}

impl MulAssign<&Decimal> for Decimal {
    fn mul_assign(&mut self, other: &Decimal) {
        self.digits *= &other.digits;
        self.exponent += other.exponent;
    }
}

/// A running sum, kept as one part for each exponent, so that nothing is rescaled on the way.
#[derive(Default)]
pub(super) struct Total(Vec<Decimal>);

impl Total {
    pub fn add(&mut self, term: Decimal) {
        match self.0.iter_mut().find(|part| part.exponent == term.exponent) {
            Some(part) => part.digits += term.digits,
            None => self.0.push(term),
        }
    }

    pub fn value(&self) -> Rational {
        self.0.iter().fold(Rational::ZERO, |sum, part| sum + part.to_rational())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_exact() {
        let mut total = Total::default();
        for cell in ["0.1", "+.20", "-3e-1", "1E25", "123456789012345678901.5", "7."] {
            total.add(cell.parse().unwrap());
        }
        assert_eq!(total.value().to_string(), "20000246913578024691357817/2");
    }

    #[test]
    fn other_text_is_no_number() {
        for cell in ["", "-", ".", "1.2.3", "1e", "e5", "NaN", "inf", "1e999", "--1", "1 2", "١"] {
            assert!(cell.parse::<Decimal>().is_err(), "{cell}");
        }
    }

    #[test]
    fn rounding_keeps_the_value() {
        for value in [0.0, 1.0, -2.5e-7, std::f64::consts::PI, 6e200] {
            assert!((Decimal::rounded(value).unwrap().to_f64() - value).abs() <= 1e-15 * value.abs());
        }
        assert!(Decimal::rounded(f64::NAN).is_none() && Decimal::rounded(f64::NEG_INFINITY).is_none());
    }
}
