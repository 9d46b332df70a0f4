//! Fractions. A denominator is a product of polynomial factors, so no general gcd is needed: a polynomial is only
//! ever divided by the factors that have been met.

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::Unproved;
use super::arithmetic::product_power;
use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Monomial, ONE, Poly, Product, as_integer, is_negative};
use crate::term::Rational;

const LARGEST_ROOT: i64 = 12;
const MOST_TERMS_TO_SPLIT: usize = 16;

/// The number that leaves coprime whole coefficients, the first of them positive.
fn numeric_content(poly: &Poly) -> Rational {
    let (mut above, mut below) = (UBig::ZERO, UBig::ONE);
    for (_, coefficient) in poly.terms() {
        if !above.is_one() {
            above = above.gcd(coefficient.numerator().unsigned_abs());
        }
        if !coefficient.is_int() {
            below = &below / (&below).gcd(coefficient.denominator()) * coefficient.denominator();
        }
    }
    let content = Rational::from_parts(above.into(), below);
    if poly.terms().first().is_some_and(|term| is_negative(&term.1)) { -content } else { content }
}

impl Algebra {
    pub fn is_base(&self, atom: Id) -> bool {
        matches!(self.atoms.head(atom), Head::Value(_))
    }

    pub fn has_bases(&self, poly: &Poly) -> bool {
        poly.atoms().any(|atom| self.is_base(atom))
    }

    /// A numerator and a denominator.
    pub fn over_common_denominator(&mut self, poly: &Poly) -> Outcome<(Poly, Monomial)> {
        if poly.terms().iter().all(|term| term.0.factors().iter().all(|factor| factor.1 > 0)) {
            return Ok((poly.clone(), Monomial::default()));
        }
        let lowest = poly.content().filter(|atom, exponent| exponent < 0 && *self.atoms.head(atom) != Head::Turn);
        if lowest.is_one() {
            return Ok((poly.clone(), lowest));
        }
        // Terms with the same denominator are multiplied out together.
        let mut groups: FxHashMap<Monomial, Vec<Product>> = FxHashMap::default();
        for (monomial, coefficient) in poly.terms() {
            let cleared = monomial.over(&lowest);
            let missing = cleared.filter(|atom, _| self.is_base(atom));
            let mut terms = groups.remove(&missing).unwrap_or_default();
            self.push_reduced(&mut terms, (cleared.over(&missing), coefficient.clone()))?;
            groups.insert(missing, terms);
        }
        let mut summands = Vec::new();
        for (missing, terms) in groups {
            let missing = self.expand((missing, Rational::ONE))?;
            summands.push(self.mul(&missing, &Poly::collect(terms))?);
        }
        Ok((self.add(summands)?, lowest.map_exponents(|exponent| -exponent)))
    }

    pub fn numerator(&mut self, poly: &Poly) -> Outcome<Poly> {
        Ok(self.over_common_denominator(poly)?.0)
    }

    /// One fraction, with the factors of its denominator cancelled where they divide the numerator.
    pub fn cancel(&mut self, poly: &Poly) -> Outcome<Poly> {
        if poly.len() < 2 || !self.has_bases(poly) {
            return Ok(poly.clone());
        }
        let (mut numerator, mut denominator) = self.over_common_denominator(poly)?;
        for base in denominator.filter(|atom, _| self.is_base(atom)).atoms() {
            while denominator.exponent(base) > 0
                && let Some(quotient) = self.quotient(&numerator, &self.atoms.poly(base))?
            {
                (numerator, denominator) = (quotient, denominator.over(&Monomial::power(base, ONE)));
            }
        }
        self.times((denominator.map_exponents(|exponent| -exponent), Rational::ONE), &numerator)
    }

    pub fn quotient(&mut self, dividend: &Poly, divisor: &Poly) -> Outcome<Option<Poly>> {
        let mut work = 1;
        let quotient = dividend.divided_by(divisor, &mut work);
        self.spend(work).map(|()| quotient)
    }

    /// A polynomial as the argument of a function, so that equal fractions are one atom.
    pub fn argument(&mut self, poly: &Poly) -> Outcome<Id> {
        let cancelled = self.cancel(poly)?;
        Ok(self.atoms.value(&cancelled))
    }

    /// What all terms share, and the rest. A `Turn` stays, so that the rest is real.
    pub fn split_content(&self, poly: &Poly) -> (Product, Poly) {
        let shared = |atom| *self.atoms.head(atom) != Head::Turn && self.atoms.info(atom).size.is_none();
        let content = (poly.content().filter(|atom, _| shared(atom)), numeric_content(poly));
        let rest = if poly.is_zero() { Poly::zero() } else { poly.over_term(&content) };
        (content, rest)
    }

    /// A non-zero number as a product, as far as it factors at sight or by the factors met so far.
    pub fn factor(&mut self, poly: &Poly) -> Outcome<Product> {
        if self.atoms.size(poly).is_some() {
            return Err(Unproved::Shapes);
        }
        if let Some(term) = poly.as_term() {
            return Ok(term.clone());
        }
        let (numerator, denominator) = self.over_common_denominator(poly)?;
        if numerator.is_zero() {
            return Err(Unproved::Undefined);
        }
        let ((content, mut coefficient), mut rest) = self.split_content(&numerator);
        let (mut monomial, mut multiplicity) = (content.over(&denominator), ONE);
        let negated = is_negative(&coefficient);
        for place in 0..self.bases.len() {
            let base = self.bases[place].0;
            let divisor = self.atoms.poly(base);
            while rest.len() > 1
                && let Some(quotient) = self.quotient(&rest, &divisor)?
            {
                (rest, monomial) = (quotient, monomial.times(&Monomial::power(base, ONE)));
            }
        }
        while rest.len() > 2
            && let Some(root) = rest.square_root()
        {
            (rest, multiplicity) = (root, 2 * multiplicity);
        }
        if let Some(last) = rest.as_term() {
            return Ok((monomial.times(&last.0), coefficient * &last.1));
        }
        let Some(parts) = self.split_in_two(&rest)? else {
            return Ok((monomial.times(&Monomial::power(self.new_base(&rest, negated), multiplicity)), coefficient));
        };
        for part in parts {
            let factors = product_power(&self.nested(|algebra| algebra.factor(&part))?, multiplicity / ONE)?;
            (monomial, coefficient) = (monomial.times(&factors.0), coefficient * factors.1);
        }
        Ok((monomial, coefficient))
    }

    /// Two factors, where one shows: x − r for a small whole root r, or the a of a·x + b.
    fn split_in_two(&mut self, poly: &Poly) -> Outcome<Option<[Poly; 2]>> {
        let atoms = poly.distinct_atoms();
        let mut divisors = Vec::new();
        if let ([x], Some(constant)) = (&atoms[..], as_integer(&poly.constant_term())) {
            let is_plain =
                !self.atoms.info(*x).reduces && *self.atoms.head(*x) != Head::Exp && poly.linear_in(*x).is_none();
            let roots = (-LARGEST_ROOT..=LARGEST_ROOT).filter(|&root| is_plain && root != 0 && constant % root == 0);
            divisors.extend(roots.map(|root| Poly::atom(*x).offset(-root)));
        } else if (4..=MOST_TERMS_TO_SPLIT).contains(&poly.len()) {
            let slopes = atoms.iter().filter_map(|&x| poly.linear_in(x)).map(|line| self.split_content(&line.0).1);
            divisors.extend(slopes.filter(|slope| slope.len() > 1));
        }
        for divisor in divisors {
            if let Some(quotient) = self.quotient(poly, &divisor)? {
                return Ok(Some([divisor, quotient]));
            }
        }
        Ok(None)
    }

    fn new_base(&mut self, poly: &Poly, negated: bool) -> Id {
        let base = self.atoms.value(poly);
        let weight = |poly: &Poly| (poly.terms().iter().map(|term| term.0.degree()).max(), poly.len());
        if self.bases.iter().all(|known| known.0 != base) {
            let place = self.bases.partition_point(|known| weight(&self.atoms.poly(known.0)) <= weight(poly));
            self.stale |= self.doubted || place < self.bases.len();
            self.bases.insert(place, (base, negated));
        }
        base
    }
}
