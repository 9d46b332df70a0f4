//! Sparse polynomials over atoms, with exact coefficients. Here atoms are free variables, with no relations.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use dashu_base::{Sign, SquareRoot, UnsignedAbs};
use smallvec::SmallVec;

use crate::term::Rational;

/// An interned atom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

/// A rational exponent, counted in parts of [`ONE`] so that adding two is one instruction. It may be negative.
pub type Exponent = i64;

/// The exponent 1. Every denominator up to 16 divides it, and so does 100.
pub const ONE: Exponent = 3_603_600;

/// Beyond this an exponent is over the bound on work.
pub const LARGEST_EXPONENT: Exponent = 100_000 * ONE;

/// The most operations of one long division.
const LONGEST_DIVISION: usize = 200_000;

pub fn as_exponent(value: &Rational) -> Option<Exponent> {
    let parts = value * Rational::from(ONE);
    let parts = i64::try_from(parts.numerator()).ok().filter(|_| parts.is_int())?;
    (-LARGEST_EXPONENT..=LARGEST_EXPONENT).contains(&parts).then_some(parts)
}

pub fn as_rational(exponent: Exponent) -> Rational {
    if exponent % ONE == 0 { Rational::from(exponent / ONE) } else { Rational::from(exponent) / Rational::from(ONE) }
}

pub fn as_integer(value: &Rational) -> Option<i64> {
    i32::try_from(value.numerator()).ok().filter(|_| value.is_int()).map(i64::from)
}

/// Most coefficients are whole, and need no gcd.
pub fn multiplied(a: &Rational, b: &Rational) -> Rational {
    match (a.is_int(), b.is_int()) {
        (_, true) if b.numerator().is_one() => a.clone(),
        (true, _) if a.numerator().is_one() => b.clone(),
        (true, true) => Rational::from(a.numerator() * b.numerator()),
        _ => a * b,
    }
}

/// Likewise most divisors are ±1.
fn divided(a: &Rational, b: &Rational) -> Rational {
    if b.is_int() && b.numerator().as_sign_words().1 == [1] { multiplied(a, b) } else { a / b }
}

fn added(a: &Rational, b: &Rational) -> Rational {
    if a.is_int() && b.is_int() { Rational::from(a.numerator() + b.numerator()) } else { a + b }
}

pub fn is_negative(value: &Rational) -> bool {
    value.sign() == Sign::Negative
}

/// A product of powers of atoms, sorted by atom.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Monomial(SmallVec<[(Id, Exponent); 4]>);

/// By one copy of the memory, which a `SmallVec` doesn't do by itself.
impl Clone for Monomial {
    fn clone(&self) -> Self {
        Monomial(SmallVec::from_slice(&self.0))
    }
}

impl Monomial {
    pub fn power(atom: Id, exponent: Exponent) -> Self {
        if exponent == 0 { Monomial::default() } else { Monomial(SmallVec::from_slice(&[(atom, exponent)])) }
    }

    pub fn factors(&self) -> &[(Id, Exponent)] {
        &self.0
    }

    pub fn atoms(&self) -> impl Iterator<Item = Id> + '_ {
        self.0.iter().map(|&(atom, _)| atom)
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_atom(&self) -> Option<Id> {
        match self.0[..] {
            [(atom, ONE)] => Some(atom),
            _ => None,
        }
    }

    pub fn exponent(&self, atom: Id) -> Exponent {
        self.0.iter().find(|factor| factor.0 == atom).map_or(0, |factor| factor.1)
    }

    pub fn degree(&self) -> Exponent {
        self.0.iter().map(|factor| factor.1).sum()
    }

    /// Combines the exponents of each atom. An atom that is absent has exponent 0.
    fn merge(&self, other: &Monomial, combine: impl Fn(Exponent, Exponent) -> Exponent) -> Monomial {
        let (mut a, mut b) = (self.factors(), other.factors());
        let mut merged = SmallVec::new();
        loop {
            let (atom, exponent) = match (a.first(), b.first()) {
                (None, None) => return Monomial(merged),
                (Some(x), Some(y)) if x.0 == y.0 => {
                    (a, b) = (&a[1..], &b[1..]);
                    (x.0, combine(x.1, y.1))
                }
                (Some(x), y) if y.is_none_or(|y| x.0 < y.0) => {
                    a = &a[1..];
                    (x.0, combine(x.1, 0))
                }
                (_, y) => {
                    let y = y.copied().unwrap_or((Id(0), 0));
                    b = b.get(1..).unwrap_or_default();
                    (y.0, combine(0, y.1))
                }
            };
            if exponent != 0 {
                merged.push((atom, exponent));
            }
        }
    }

    pub fn times(&self, other: &Monomial) -> Monomial {
        match (self.is_one(), other.is_one()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => self.merge(other, |a, b| a + b),
        }
    }

    /// Multiplies in place, which is quicker than [`Monomial::times`] where `other` is short.
    pub fn multiply(&mut self, other: &Monomial) {
        for &(atom, exponent) in other.factors() {
            match self.0.binary_search_by_key(&atom, |factor| factor.0) {
                Ok(place) if self.0[place].1 == -exponent => drop(self.0.remove(place)),
                Ok(place) => self.0[place].1 += exponent,
                Err(place) => self.0.insert(place, (atom, exponent)),
            }
        }
    }

    pub fn over(&self, other: &Monomial) -> Monomial {
        self.merge(other, |a, b| a - b)
    }

    /// The least exponent of each atom.
    pub fn common(&self, other: &Monomial) -> Monomial {
        self.merge(other, Exponent::min)
    }

    /// Whether each of its powers fits into the same atom's power in `other`.
    pub fn divides(&self, other: &Monomial) -> bool {
        self.0
            .iter()
            .all(|&(atom, own)| if own > 0 { other.exponent(atom) >= own } else { other.exponent(atom) <= own })
    }

    pub fn without(&self, atom: Id) -> Monomial {
        self.filter(|other, _| other != atom)
    }

    pub fn filter(&self, mut keep: impl FnMut(Id, Exponent) -> bool) -> Monomial {
        let mut kept = self.clone();
        kept.0.retain(|&mut (atom, exponent)| keep(atom, exponent));
        kept
    }

    pub fn map_exponents(&self, change: impl Fn(Exponent) -> Exponent) -> Monomial {
        Monomial(self.0.iter().map(|&(atom, exponent)| (atom, change(exponent))).filter(|f| f.1 != 0).collect())
    }
}

/// Lexicographic on the exponents, so multiplying by a monomial keeps the order.
impl Ord for Monomial {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.factors(), other.factors());
        let same = a.iter().zip(b).take_while(|(x, y)| x == y).count();
        match (a.get(same), b.get(same)) {
            (None, None) => Ordering::Equal,
            (Some(x), Some(y)) if x.0 == y.0 => x.1.cmp(&y.1),
            (Some(x), y) if y.is_none_or(|y| x.0 < y.0) => x.1.cmp(&0),
            (_, y) => 0.cmp(&y.map_or(0, |y| y.1)),
        }
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One term of a polynomial. On its own it is a factorisation, in which an atom may be a whole polynomial.
pub type Product = (Monomial, Rational);

/// Terms in falling order, none of them zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Poly(Rc<SmallVec<[Product; 1]>>);

/// Of each coefficient only the lowest words count, which tell nearly all apart.
impl Hash for Poly {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for (monomial, coefficient) in self.terms() {
            monomial
                .factors()
                .iter()
                .for_each(|&(atom, exponent)| state.write_i64(exponent ^ (i64::from(atom.0) << 40)));
            let (sign, words) = coefficient.numerator().as_sign_words();
            (sign, words.first(), coefficient.denominator().as_words().first()).hash(state);
        }
    }
}

impl Poly {
    pub fn zero() -> Poly {
        thread_local!(static ZERO: Poly = Poly::default());
        ZERO.with(Poly::clone)
    }

    pub fn one() -> Poly {
        thread_local!(static UNIT: Poly = Poly::constant(Rational::ONE));
        UNIT.with(Poly::clone)
    }

    pub fn constant(value: impl Into<Rational>) -> Poly {
        Poly::term(Monomial::default(), value.into())
    }

    pub fn atom(atom: Id) -> Poly {
        Poly::monomial(Monomial::power(atom, ONE))
    }

    pub fn monomial(monomial: Monomial) -> Poly {
        Poly::term(monomial, Rational::ONE)
    }

    pub fn term(monomial: Monomial, coefficient: Rational) -> Poly {
        if coefficient.is_zero() { Poly::zero() } else { Poly(Rc::new(SmallVec::from_buf([(monomial, coefficient)]))) }
    }

    /// The sum of any terms.
    pub fn collect(mut terms: Vec<Product>) -> Poly {
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|later, kept| {
            let alike = later.0 == kept.0;
            if alike {
                kept.1 = added(&kept.1, &later.1);
            }
            alike
        });
        terms.retain(|term| !term.1.is_zero());
        Poly(Rc::new(SmallVec::from_vec(terms)))
    }

    pub fn terms(&self) -> &[Product] {
        &self.0
    }

    /// Its negative, made in place if nothing else holds it.
    pub fn into_negated(mut self) -> Poly {
        let Some(terms) = Rc::get_mut(&mut self.0) else { return self.negated() };
        terms.iter_mut().for_each(|term| term.1 = -std::mem::take(&mut term.1));
        self
    }

    /// Moves its terms to the end of `terms`.
    pub fn append_to(self, terms: &mut Vec<Product>) {
        match Rc::try_unwrap(self.0) {
            Ok(own) => terms.extend(own),
            Err(shared) => terms.extend_from_slice(&shared),
        }
    }

    /// Each atom, as often as it occurs.
    pub fn atoms(&self) -> impl Iterator<Item = Id> + '_ {
        self.0.iter().flat_map(|term| term.0.atoms())
    }

    pub fn distinct_atoms(&self) -> SmallVec<[Id; 16]> {
        let mut atoms: SmallVec<[Id; 16]> = self.atoms().collect();
        atoms.sort_unstable();
        atoms.dedup();
        atoms
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_term(&self) -> Option<&Product> {
        self.0.first().filter(|_| self.len() == 1)
    }

    pub fn as_atom(&self) -> Option<Id> {
        self.as_term().filter(|term| term.1.is_one())?.0.as_atom()
    }

    pub fn as_constant(&self) -> Option<&Rational> {
        const ZERO: &Rational = &Rational::ZERO;
        if self.is_zero() { Some(ZERO) } else { self.as_term().filter(|term| term.0.is_one()).map(|term| &term.1) }
    }

    pub fn as_integer(&self) -> Option<i64> {
        as_integer(self.as_constant()?)
    }

    pub fn constant_term(&self) -> Rational {
        self.0.iter().find(|term| term.0.is_one()).map_or(Rational::ZERO, |term| term.1.clone())
    }

    pub fn plus(&self, other: &Poly) -> Poly {
        match (self.is_zero(), other.is_zero()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => self.merge(other, Rational::clone),
        }
    }

    pub fn minus(&self, other: &Poly) -> Poly {
        match other.is_zero() {
            true => self.clone(),
            _ if self == other => Poly::zero(),
            _ => self.merge(other, |coefficient| -coefficient),
        }
    }

    /// Adds the terms of `other`, with their coefficients changed.
    fn merge(&self, other: &Poly, change: fn(&Rational) -> Rational) -> Poly {
        let (mut own, mut terms) = (self.0.iter().peekable(), SmallVec::with_capacity(self.len() + other.len()));
        for (monomial, coefficient) in other.terms() {
            let mut coefficient = change(coefficient);
            while let Some(term) = own.next_if(|term| term.0 >= *monomial) {
                if term.0 == *monomial { coefficient = added(&coefficient, &term.1) } else { terms.push(term.clone()) }
            }
            terms.extend((!coefficient.is_zero()).then(|| (monomial.clone(), coefficient)));
        }
        terms.extend(own.cloned());
        Poly(Rc::new(terms))
    }

    pub fn offset(&self, by: i64) -> Poly {
        self.plus(&Poly::constant(by))
    }

    /// Terms that are in order already, and none of them zero. They are large, so each is moved only once.
    fn ordered(most: usize, mut terms: impl Iterator<Item = Product>) -> Poly {
        let Some(first) = terms.next() else { return Poly::zero() };
        let mut poly = Rc::new(SmallVec::with_capacity(most));
        if let Some(list) = Rc::get_mut(&mut poly) {
            list.push(first);
            terms.for_each(|term| list.push(term));
        }
        Poly(poly)
    }

    pub fn negated(&self) -> Poly {
        Poly::ordered(self.len(), self.0.iter().map(|(monomial, coefficient)| (monomial.clone(), -coefficient)))
    }

    pub fn scale(&self, factor: &Rational) -> Poly {
        self.times_term(&Monomial::default(), factor)
    }

    pub fn times_term(&self, monomial: &Monomial, factor: &Rational) -> Poly {
        if factor.is_zero() {
            return Poly::zero();
        }
        if monomial.is_one() && factor.is_one() {
            return self.clone();
        }
        Poly::ordered(self.len(), self.0.iter().map(|term| (term.0.times(monomial), multiplied(&term.1, factor))))
    }

    pub fn over_term(&self, (monomial, coefficient): &Product) -> Poly {
        self.times_term(&monomial.map_exponents(|exponent| -exponent), &divided(&Rational::ONE, coefficient))
    }

    pub fn filter(&self, mut keep: impl FnMut(&Product) -> bool) -> Poly {
        Poly::ordered(0, self.0.iter().filter(|term| keep(term)).cloned())
    }

    /// The P and Q of P − Q, each with positive coefficients.
    pub fn split_by_sign(&self) -> (Poly, Poly) {
        (self.filter(|term| !is_negative(&term.1)), self.filter(|term| is_negative(&term.1)).negated())
    }

    /// The greatest monomial that divides every term.
    pub fn content(&self) -> Monomial {
        let mut monomials = self.0.iter().map(|term| &term.0);
        let first = monomials.next().cloned().unwrap_or_default();
        monomials.fold(first, |common, monomial| common.common(monomial))
    }

    /// The coefficient of one power of `atom`.
    pub fn coefficient(&self, atom: Id, exponent: Exponent) -> Poly {
        let terms = self.0.iter().filter(|term| term.0.exponent(atom) == exponent);
        Poly::ordered(0, terms.map(|term| (term.0.without(atom), term.1.clone())))
    }

    /// The a and b of a·atom + b, if it has that form and a isn't 0.
    pub fn linear_in(&self, atom: Id) -> Option<(Poly, Poly)> {
        let exponents = || self.0.iter().map(|term| term.0.exponent(atom));
        let is_linear = exponents().all(|exponent| matches!(exponent, 0 | ONE)) && exponents().any(|own| own == ONE);
        is_linear.then(|| (self.coefficient(atom, ONE), self.coefficient(atom, 0)))
    }

    /// The numbers a ≠ 0 and b with which this is a·other + b, if there are any.
    pub fn as_line_in(&self, other: &Poly) -> Option<(Rational, Rational)> {
        let pairs = || {
            let (own, others) =
                (self.0.iter().filter(|term| !term.0.is_one()), other.0.iter().filter(|term| !term.0.is_one()));
            own.zip(others)
        };
        let count = |poly: &Poly| poly.0.iter().filter(|term| !term.0.is_one()).count();
        if !pairs().all(|(a, b)| a.0 == b.0) || count(self) != count(other) {
            return None;
        }
        let factor = pairs().next().map(|(a, b)| divided(&a.1, &b.1))?;
        pairs().skip(1).all(|(a, b)| a.1 == multiplied(&b.1, &factor)).then_some(())?;
        let offset = added(&self.constant_term(), &-multiplied(&other.constant_term(), &factor));
        Some((factor, offset))
    }

    /// The exact quotient. Neither polynomial has a negative exponent. It adds its operations to `work`.
    pub fn divided_by(&self, divisor: &Poly, work: &mut usize) -> Option<Poly> {
        let lead = divisor.0.first()?;
        if !divisor.0.last()?.0.divides(&self.0.last()?.0) {
            return None;
        }
        let (mut rest, mut quotient) = (self.clone(), Vec::new());
        while let Some((monomial, coefficient)) = rest.0.first() {
            *work += rest.len() + divisor.len();
            if !lead.0.divides(monomial) || quotient.len() > 4 * self.len() + 64 || *work > LONGEST_DIVISION {
                return None;
            }
            let term = (monomial.over(&lead.0), divided(coefficient, &lead.1));
            rest = rest.minus(&divisor.times_term(&term.0, &term.1));
            quotient.push(term);
        }
        Some(Poly::collect(quotient))
    }

    /// A quotient and a remainder, by replacing multiples of the divisor's term `lead` for at most `rounds` rounds.
    pub fn reduced_by(&self, divisor: &Poly, lead: &Product, rounds: usize) -> (Poly, Poly) {
        let (mut quotient, mut rest) = (Poly::zero(), self.clone());
        for _ in 0..rounds {
            let part = rest.filter(|term| lead.0.divides(&term.0));
            if part.is_zero() || part.len() * divisor.len() > 20_000 {
                break;
            }
            let part = part.over_term(lead);
            let multiples =
                part.0.iter().flat_map(|a| divisor.0.iter().map(|b| (a.0.times(&b.0), multiplied(&a.1, &b.1))));
            rest = rest.minus(&Poly::collect(multiples.collect()));
            quotient = quotient.plus(&part);
        }
        (quotient, rest)
    }

    /// The r with r² equal to this, found term by term as in long division. No exponent is negative.
    pub fn square_root(&self) -> Option<Poly> {
        let is_square = |term: &Product| term.0.0.iter().all(|f| f.1 % (2 * ONE) == 0) && !is_negative(&term.1);
        let (monomial, coefficient) = self.0.first().filter(|&first| is_square(first))?;
        self.0.last().filter(|&last| is_square(last))?;
        let root = Rational::from(coefficient.numerator().unsigned_abs().sqrt())
            / Rational::from(coefficient.denominator().sqrt());
        (root.sqr() == *coefficient).then_some(())?;
        let lead = (monomial.map_exponents(|exponent| exponent / 2), root);
        let mut root = Poly::term(lead.0.clone(), lead.1.clone());
        let mut rest = self.filter(|term| term.0 != *monomial);
        while let Some((monomial, coefficient)) = rest.0.first() {
            if !lead.0.divides(monomial) || root.len() > self.len().min(200) {
                return None;
            }
            let next = (monomial.over(&lead.0), coefficient / (&lead.1 * Rational::from(2)));
            let longer = root.plus(&Poly::term(next.0.clone(), next.1.clone()));
            rest = rest.minus(&root.plus(&longer).times_term(&next.0, &next.1));
            root = longer;
        }
        Some(root)
    }
}
