use std::cmp::Ordering;

use super::{Dual, Precision, Real};
use crate::model::NoValue;

type Function = fn(Precision) -> Result<Real, NoValue>;

fn real(numerator: i64, denominator: i64) -> Real {
    Real::fraction(numerator, denominator)
}

/// Each value is mpmath's, to 20 digits.
const KNOWN: [(Function, &str); 15] = [
    (|p| Ok(real(-7, 2).exp(p)), "0.03019738342231850074"),
    (|p| Ok(real(300, 1).exp(p)), "1.9424263952412559366e130"),
    (|p| real(1, 1000).log(p), "-6.9077552789821370521"),
    (|p| real(7, 5).log(p), "0.3364722366212129305"),
    (|p| Ok(real(100, 1).sin(p)), "-0.50636564110975879366"),
    (|p| Ok(real(3, 1).cos(p)), "-0.98999249660044545727"),
    (|p| Ok(real(-50, 1).arctan(p)), "-1.5507989928217460862"),
    (|p| real(1, 2).gamma(p), "1.7724538509055160273"),
    (|p| real(-5, 2).gamma(p), "-0.94530872048294188123"),
    (|p| real(61, 2).gamma(p), "4.8226969334909086011e31"),
    (|p| real(1, 1).polygamma(0, p), "-0.57721566490153286061"),
    (|p| real(1, 2).polygamma(1, p), "4.9348022005446793094"),
    (|p| real(3, 1).polygamma(3, p), "0.1189394022668291491"),
    (|p| Ok(Real::pi(p)), "3.1415926535897932385"),
    (|p| real(2, 1).sqrt(p), "1.4142135623730950488"),
];

#[test]
fn fine_enclosures_have_the_known_digits() {
    for (function, digits) in KNOWN {
        assert_eq!(function(Precision::Fine).unwrap().decimal(20), digits);
    }
}

#[test]
fn rough_enclosures_are_narrow_and_hold_the_value() {
    for (function, digits) in KNOWN {
        let (low, high) = function(Precision::Rough).unwrap().ends().unwrap();
        let value: f64 = digits.parse().unwrap();
        assert!(low <= value && value <= high && high - low < 1e-9 * value.abs(), "{digits}: {low} to {high}");
    }
}

#[test]
fn rough_enclosures_hold_the_fine_ones() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let x = real(rng.i64(1..40_000), rng.i64(100..5_000));
        let functions: [&dyn Fn(Precision) -> Real; 6] =
            [&|p| (-&x).exp(p), &|p| x.log(p).unwrap(), &|p| x.sin(p), &|p| x.arctan(p), &|p| x.cos(p), &|p| {
                x.polygamma(1, p).unwrap()
            }];
        for function in functions {
            assert_eq!((&function(Precision::Rough) - &function(Precision::Fine)).sign(), None, "at {x}");
        }
    }
}

#[test]
fn tiny_values_are_told_apart_only_when_they_differ() {
    let exp = |x: i64| Real::from(x).exp(Precision::Fine);
    assert_eq!((&(&exp(-1000) + &exp(-1000)) - &exp(-2000)).sign(), Some(Ordering::Greater));
    assert_eq!((&(&exp(-1000) * &exp(-1000)) - &exp(-2000)).sign(), None);
    assert_eq!(exp(-1000).to_string(), "≈5.076e-435");
}

#[test]
fn roots_and_factorials_are_exact_where_they_can_be() {
    let power = |base: Real, exponent: Real| Dual::from(base).pow(&exponent.into(), Precision::Rough);
    assert_eq!(real(9, 4).sqrt(Precision::Rough), Ok(real(3, 2)));
    assert_eq!(power(real(8, 27), real(-2, 3)), Ok(real(9, 4).into()));
    assert_eq!(power(Real::ZERO, Real::ZERO), Ok(Dual::ONE));
    assert_eq!(power(real(-8, 1), real(1, 3)), Err(NoValue::Undefined));
    assert_eq!(real(6, 1).gamma(Precision::Rough), Ok(real(120, 1)));
    assert_eq!(real(-2, 1).gamma(Precision::Rough), Err(NoValue::Undefined));
}

#[test]
fn arithmetic_is_exact_beyond_a_machine_word() {
    let big = real(i64::MAX, 3);
    let square = &big * &big;
    assert_eq!((&square.over(&big).unwrap() - &big), Real::ZERO);
    assert_eq!((&(&square + &Real::ONE) - &square), Real::ONE);
    assert_eq!((-&Real::from(i64::MIN)).to_string(), "9223372036854775808");
}

#[test]
fn nested_duals_give_higher_derivatives() {
    let x = Dual::from(2).nudged(1).nudged(2);
    let cube = x.pow(&3.into(), Precision::Rough).unwrap();
    assert_eq!(cube.slope(2).slope(1), 12.into());
    let zero = Dual::ZERO.nudged(1);
    assert_eq!((&zero * &zero).sqrt(Precision::Rough), Err(NoValue::Undefined));
}
