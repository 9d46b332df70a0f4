//! Sets of signs, and their arithmetic.

use super::poly::is_negative;
use crate::term::{Rational, Sign};

/// The signs that a number may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Signs = Signs(0);
    pub const NEGATIVE: Signs = Signs(1);
    pub const ZERO: Signs = Signs(2);
    pub const AT_MOST_ZERO: Signs = Signs(3);
    pub const POSITIVE: Signs = Signs(4);
    pub const NOT_ZERO: Signs = Signs(5);
    pub const AT_LEAST_ZERO: Signs = Signs(6);
    pub const ANY: Signs = Signs(7);

    const RELATIONS: [(Sign, Signs); 6] = [
        (Sign::Equal, Signs::ZERO),
        (Sign::Greater, Signs::POSITIVE),
        (Sign::Less, Signs::NEGATIVE),
        (Sign::AtLeast, Signs::AT_LEAST_ZERO),
        (Sign::AtMost, Signs::AT_MOST_ZERO),
        (Sign::Unequal, Signs::NOT_ZERO),
    ];

    pub fn of(number: &Rational) -> Signs {
        if number.is_zero() {
            Signs::ZERO
        } else if is_negative(number) {
            Signs::NEGATIVE
        } else {
            Signs::POSITIVE
        }
    }

    pub fn from_relation(sign: Sign) -> Signs {
        Signs::RELATIONS.iter().find(|pair| pair.0 == sign).map_or(Signs::ANY, |pair| pair.1)
    }

    pub fn relation(self) -> Option<Sign> {
        Signs::RELATIONS.iter().find(|pair| pair.1 == self).map(|pair| pair.0)
    }

    pub fn within(self, other: Signs) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn and(self, other: Signs) -> Signs {
        Signs(self.0 & other.0)
    }

    pub fn or(self, other: Signs) -> Signs {
        Signs(self.0 | other.0)
    }

    pub fn complement(self) -> Signs {
        Signs(self.0 ^ Signs::ANY.0)
    }

    pub fn negated(self) -> Signs {
        Signs(self.0 >> 2 | self.0 & 2 | (self.0 & 1) << 2)
    }

    fn each(self) -> impl Iterator<Item = Signs> {
        [Signs::NEGATIVE, Signs::ZERO, Signs::POSITIVE].into_iter().filter(move |sign| sign.within(self))
    }

    fn combine(self, other: Signs, rule: fn(Signs, Signs) -> Signs) -> Signs {
        self.each().flat_map(|a| other.each().map(move |b| rule(a, b))).fold(Signs::NONE, Signs::or)
    }

    pub fn plus(self, other: Signs) -> Signs {
        self.combine(other, |a, b| {
            if a == b || b == Signs::ZERO {
                a
            } else if a == Signs::ZERO {
                b
            } else {
                Signs::ANY
            }
        })
    }

    pub fn times(self, other: Signs) -> Signs {
        self.combine(other, |a, b| {
            if a == Signs::ZERO {
                a
            } else if a == Signs::POSITIVE {
                b
            } else {
                b.negated()
            }
        })
    }

    pub fn squared(self) -> Signs {
        self.or(self.negated()).and(Signs::AT_LEAST_ZERO)
    }

    pub fn is_exact(self) -> bool {
        self.0.count_ones() < 2
    }
}
