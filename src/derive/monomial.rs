//! A term seen as a number times powers of factors. Nothing here multiplies out: a bracket is one factor.

use dashu_base::{Abs, Gcd, Signed, UnsignedAbs};
use dashu_int::UBig;
use smallvec::SmallVec;

use crate::term::{Function, Node, Operator, Rational, Sorts, Term};

/// Greater powers are left as they are written.
const GREATEST_POWER: i32 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Factor {
    pub base: Term,
    /// Negative in the denominator, and always 1 for a matrix.
    pub power: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Monomial {
    pub coefficient: Rational,
    pub factors: SmallVec<[Factor; 3]>,
}

impl Monomial {
    pub fn one() -> Self {
        Monomial { coefficient: Rational::ONE, factors: SmallVec::new() }
    }

    pub fn of(term: &Term) -> Self {
        let mut monomial = Monomial::one();
        monomial.multiply(term, 1);
        monomial
    }

    /// Multiplies by `term` to the `power`.
    pub fn multiply(&mut self, term: &Term, power: i32) {
        match &**term {
            Node::Number(value) if power == 1 => self.scale(value),
            Node::Number(value) if power == -1 && !value.is_zero() => self.coefficient /= value,
            Node::Neg(inner) => {
                if power % 2 != 0 {
                    self.coefficient = -&self.coefficient;
                }
                self.multiply(inner, power);
            }
            Node::Mul(factors) if power == 1 || !is_matrix(term) => {
                factors.iter().for_each(|factor| self.multiply(factor, power));
            }
            Node::Div(above, below) => {
                self.multiply(above, power);
                self.multiply(below, -power);
            }
            Node::Pow(base, exponent) if !is_matrix(base) && base.as_number().is_none() => {
                match whole(exponent).map(|whole| whole * power).filter(|product| product.abs() <= GREATEST_POWER) {
                    Some(product) => self.multiply(base, product),
                    None => self.push(term, power),
                }
            }
            _ => self.push(term, power),
        }
    }

    pub fn scale(&mut self, by: &Rational) {
        if self.coefficient.is_one() {
            self.coefficient.clone_from(by);
        } else if !by.is_one() {
            self.coefficient *= by;
        }
    }

    fn push(&mut self, base: &Term, power: i32) {
        match self.factors.iter().position(|factor| factor.base == *base).filter(|_| !is_matrix(base)) {
            Some(place) if self.factors[place].power == -power => drop(self.factors.remove(place)),
            Some(place) => self.factors[place].power += power,
            None if power != 0 => self.factors.push(Factor { base: base.clone(), power }),
            None => {}
        }
    }

    pub fn times(mut self, other: &Monomial) -> Self {
        self.scale(&other.coefficient);
        other.factors.iter().for_each(|factor| self.push(&factor.base, factor.power));
        self
    }

    /// The quotient by a monomial that is no matrix and isn't 0.
    pub fn over(mut self, other: &Monomial) -> Self {
        self.coefficient /= &other.coefficient;
        other.factors.iter().for_each(|factor| self.push(&factor.base, -factor.power));
        self
    }

    pub fn negated(self) -> Self {
        Monomial { coefficient: -self.coefficient, ..self }
    }

    pub fn is_negative(&self) -> bool {
        self.coefficient.is_negative()
    }

    /// The factors that pass the test, and the rest with the coefficient.
    pub fn part(&self, mut test: impl FnMut(&Term) -> bool) -> (Monomial, Monomial) {
        let (passed, rest) = self.factors.iter().cloned().partition(|factor| test(&factor.base));
        (
            Monomial { factors: passed, ..Monomial::one() },
            Monomial { coefficient: self.coefficient.clone(), factors: rest },
        )
    }

    /// As a term, with the sign in front and one fraction bar: (1/n)·Σxᵢ, but Σxᵢyᵢ/Σxᵢ².
    pub fn term(&self) -> Term {
        let (mut above, mut below) = (Vec::with_capacity(self.factors.len() + 1), Vec::new());
        if self.coefficient.numerator().as_sign_words().1 != [1] {
            let size = self.coefficient.numerator().unsigned_abs();
            above.push(if size == UBig::from(2_u8) { two() } else { Term::number(size) });
        }
        if !self.coefficient.is_int() {
            below.push(Term::number(self.coefficient.denominator().clone()));
        }
        for Factor { base, power } in &self.factors {
            let raised = if power.abs() == 1 { base.clone() } else { base.clone().pow(Term::number(power.abs())) };
            if *power > 0 { above.push(raised) } else { below.push(raised) }
        }
        if !below.is_empty() {
            let beside = above.iter().position(|factor| stands_beside(factor, &above, &below));
            let after = above.split_off(beside.unwrap_or(above.len()));
            above = [vec![Term::product(above) / Term::product(below)], after].concat();
        }
        let size = Term::product(above);
        if self.is_negative() { -size } else { size }
    }
}

/// One term for all the 2s, of which a square has thousands.
fn two() -> Term {
    thread_local!(static TWO: Term = Term::number(2));
    TWO.with(Term::clone)
}

/// Whether `factor`, one of those `above` the bar, reads better after the fraction.
fn stands_beside(factor: &Term, above: &[Term], below: &[Term]) -> bool {
    let is_sum = |term: &Term| matches!(**term, Node::Big(..));
    let is_tall = |term: &Term| term.any(&mut |part| is_sum(part) || matches!(**part, Node::Add(_)));
    let is_count = |term: &Term| term.as_number().is_some() || term.head().is_some_and(|name| name.kind().integer);
    match &**factor {
        _ if is_matrix(factor) => true,
        _ if below.iter().any(is_tall) || above.iter().filter(|term| is_sum(term)).count() > 1 => false,
        Node::Big(Operator::Sum, ..) => true,
        Node::Apply(Function::Log, _) => below.iter().all(is_count),
        _ => false,
    }
}

/// The value of a small whole number.
pub fn whole(term: &Term) -> Option<i32> {
    match &**term {
        Node::Neg(inner) => whole(inner).map(|value| -value),
        Node::Number(value) if value.is_int() => i16::try_from(value.numerator()).ok().map(i32::from),
        _ => None,
    }
}

/// Whether the factor may not commute with others.
pub fn is_matrix(term: &Term) -> bool {
    match &**term {
        _ if !term.has(Sorts::MATRIX) => false,
        Node::Name(symbol, _) => symbol.kind().shape.is_some(),
        Node::Identity(_) | Node::Filled(..) | Node::Grid(_) => true,
        Node::Add(parts) | Node::Mul(parts) => parts.iter().any(is_matrix),
        Node::Neg(inner)
        | Node::Div(inner, _)
        | Node::Pow(inner, _)
        | Node::Apply(Function::Transpose, inner)
        | Node::Expectation(inner)
        | Node::Big(_, _, inner) => is_matrix(inner),
        Node::Defined(defined) => is_matrix(&defined.body),
        _ => false,
    }
}

/// The terms of a sum, without those that are 0.
pub fn monomials(term: &Term) -> Vec<Monomial> {
    fn add(term: &Term, is_negated: bool, terms: &mut Vec<Monomial>) {
        match &**term {
            Node::Add(parts) => {
                terms.reserve(parts.len());
                parts.iter().for_each(|part| add(part, is_negated, terms));
            }
            Node::Neg(inner) => add(inner, !is_negated, terms),
            _ => match Monomial::of(term) {
                zero if zero.coefficient.is_zero() => {}
                monomial => terms.push(if is_negated { monomial.negated() } else { monomial }),
            },
        }
    }
    let mut terms = Vec::new();
    add(term, false, &mut terms);
    terms
}

pub fn total(monomials: &[Monomial]) -> Term {
    match monomials {
        [only] => only.term(),
        _ => Term::sum(monomials.iter().map(Monomial::term).collect()),
    }
}

pub fn negated(monomials: Vec<Monomial>) -> Vec<Monomial> {
    monomials.into_iter().map(Monomial::negated).collect()
}

/// The greatest monomial that leaves each of these whole: 2n for 4n² and 6nx, and 1/2 for 1/2 and 1.
pub fn common_factor(monomials: &[Monomial]) -> Monomial {
    let Some((first, rest)) = monomials.split_first() else { return Monomial::one() };
    let factors = first.factors.iter().filter(|factor| factor.power > 0 && !is_matrix(&factor.base)).cloned().collect();
    let mut common = Monomial { coefficient: first.coefficient.clone().abs(), factors };
    for Monomial { coefficient, factors } in rest {
        let above = common.coefficient.numerator().gcd(coefficient.numerator());
        let (a, b) = (common.coefficient.denominator(), coefficient.denominator());
        common.coefficient = Rational::from_parts(above.into(), a * b / a.gcd(b));
        common.factors.retain_mut(|shared| {
            shared.power = shared.power.min(factors.iter().find(|f| f.base == shared.base).map_or(0, |f| f.power));
            shared.power > 0
        });
    }
    common
}
