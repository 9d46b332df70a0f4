//! Sums, products and whole powers, with the relations that some atoms obey.

use dashu_base::{BitTest, UnsignedAbs};
use smallvec::SmallVec;

use super::Unproved;
use super::atom::{Head, Label, UNIT};
use super::engine::{Algebra, Outcome};
use super::poly::{Exponent, Id, LARGEST_EXPONENT, Monomial, ONE, Poly, Product, multiplied};
use crate::laws::Law;
use crate::term::Rational;

/// A coefficient longer than this is over the bound on work.
const LONGEST_NUMBER_BITS: usize = 1 << 17;

fn bits(value: &Rational) -> usize {
    value.numerator().bit_len() + value.denominator().bit_len()
}

pub fn number_power(base: &Rational, exponent: i64) -> Outcome<Rational> {
    if base.is_one() || exponent == 1 {
        return Ok(base.clone());
    }
    let times = exponent.unsigned_abs() as usize;
    let is_unit = base.is_int() && base.numerator().unsigned_abs().is_one();
    if !is_unit && bits(base).saturating_mul(times) > 2 * LONGEST_NUMBER_BITS {
        return Err(Unproved::Work);
    }
    if exponent < 0 && base.is_zero() {
        return Err(Unproved::Undefined);
    }
    let power = Rational::from_parts(base.numerator().pow(times), base.denominator().pow(times));
    Ok(if exponent < 0 { Rational::ONE / power } else { power })
}

pub type Summands = SmallVec<[Poly; 6]>;

impl Algebra {
    pub fn add(&mut self, summands: impl Into<Summands>) -> Outcome<Poly> {
        let summands = summands.into();
        if let [only] = &summands[..] {
            return self.spend(only.len()).map(|()| only.clone());
        }
        let mut sizes = summands.iter().filter(|poly| !poly.is_zero()).map(|poly| self.atoms.size(poly));
        if sizes.next().is_some_and(|first| sizes.any(|size| size != first)) {
            return Err(Unproved::Shapes);
        }
        let mut terms = Vec::with_capacity(summands.iter().map(Poly::len).sum());
        summands.into_iter().for_each(|poly| poly.append_to(&mut terms));
        // Long denominators multiply up, and to reduce the sum takes time in the square of their length.
        let words: usize = terms.iter().map(|term| term.1.denominator().bit_len() / 64).sum();
        self.spend(terms.len().saturating_add(words.saturating_mul(words) / 64))?;
        Ok(Poly::collect(terms))
    }

    pub fn mul(&mut self, a: &Poly, b: &Poly) -> Outcome<Poly> {
        if let Some((_, other)) =
            [(a, b), (b, a)].into_iter().find(|pair| pair.0.as_constant().is_some_and(Rational::is_one))
        {
            return Ok(other.clone());
        }
        let length = |poly: &Poly| poly.terms().iter().map(|term| bits(&term.1)).max().unwrap_or(0);
        let length = length(a) + length(b);
        if length > LONGEST_NUMBER_BITS {
            return Err(Unproved::Work);
        }
        let width = |poly: &Poly| poly.terms().last().map_or(0, |term| term.0.factors().len());
        self.spend((a.len() * b.len()).saturating_mul(1 + length / 64 + (width(a) + width(b)) / 8))?;
        if let Some((factor, other)) = a.as_constant().zip(Some(b)).or(b.as_constant().zip(Some(a))) {
            return Ok(other.scale(factor));
        }
        if let (Some(x), Some(y), None) = (a.as_term(), b.as_term(), self.atoms.size(a)) {
            return self.expand((x.0.times(&y.0), multiplied(&x.1, &y.1)));
        }
        if self.atoms.size(a).is_some() && self.atoms.size(b).is_some() {
            return self.matrix_product(a, b);
        }
        let mut terms = Vec::with_capacity(a.len() * b.len());
        // A square has each cross term twice.
        let is_square = a == b;
        for (place, x) in a.terms().iter().enumerate() {
            let doubled = if is_square { multiplied(&x.1, &Rational::from(2)) } else { x.1.clone() };
            for (gap, y) in b.terms()[if is_square { place } else { 0 }..].iter().enumerate() {
                self.push_reduced(
                    &mut terms,
                    (x.0.times(&y.0), multiplied(if gap == 0 { &x.1 } else { &doubled }, &y.1)),
                )?;
            }
        }
        Ok(Poly::collect(terms))
    }

    /// The product, in order.
    pub fn product<'a>(&mut self, factors: impl IntoIterator<Item = &'a Poly>) -> Outcome<Poly> {
        factors.into_iter().try_fold(Poly::one(), |product, factor| self.mul(&product, factor))
    }

    /// Multiplies a factorisation out.
    pub fn expand(&mut self, product: Product) -> Outcome<Poly> {
        Ok(self.reduce(&product)?.unwrap_or_else(|| Poly::term(product.0, product.1)))
    }

    pub fn atom_power(&mut self, atom: Id, exponent: Exponent) -> Outcome<Poly> {
        self.expand((Monomial::power(atom, exponent), Rational::ONE))
    }

    /// A factorisation times a polynomial.
    pub fn times(&mut self, product: Product, poly: &Poly) -> Outcome<Poly> {
        if self.atoms.size(poly).is_some() {
            let left = self.expand(product)?;
            return self.mul(&left, poly);
        }
        self.spend(poly.len())?;
        if let Some((monomial, coefficient)) = poly.as_term() {
            return self.expand((monomial.times(&product.0), multiplied(coefficient, &product.1)));
        }
        let mut terms = Vec::with_capacity(poly.len());
        for (monomial, coefficient) in poly.terms() {
            self.push_reduced(&mut terms, (monomial.times(&product.0), multiplied(coefficient, &product.1)))?;
        }
        Ok(Poly::collect(terms))
    }

    pub fn push_reduced(&mut self, terms: &mut Vec<Product>, product: Product) -> Outcome<()> {
        match self.reduce(&product)? {
            Some(reduced) => reduced.append_to(terms),
            None => terms.push(product),
        }
        Ok(())
    }

    /// What a term equals, if a relation lowers one of its powers.
    fn reduce(&mut self, (monomial, coefficient): &Product) -> Outcome<Option<Poly>> {
        for &(atom, exponent) in monomial.factors() {
            if exponent.abs() > LARGEST_EXPONENT {
                return Err(Unproved::Work);
            }
            if self.atoms.info(atom).reduces
                && let Some(reduced) = self.reduce_power(atom, exponent)?
            {
                return self
                    .nested(|algebra| algebra.times((monomial.without(atom), coefficient.clone()), &reduced))
                    .map(Some);
            }
        }
        Ok(None)
    }

    /// What a power of an atom equals, if a relation lowers it.
    fn reduce_power(&mut self, atom: Id, exponent: Exponent) -> Outcome<Option<Poly>> {
        let inner = self.atoms.inner(atom);
        // atom^period = value, so atom^exponent = value^whole · atom^rest.
        let (period, value) = match self.atoms.head(atom).clone() {
            Head::Value(poly) if exponent > 0 || poly.as_constant().is_some() => {
                return self.power(&poly, exponent / ONE).map(Some);
            }
            Head::Delta | Head::Step | Head::Negative if exponent > ONE => return Ok(Some(Poly::atom(atom))),
            Head::Abs if !(0..ONE).contains(&exponent) => match self.direction(inner)? {
                Some(sign) => (ONE, (Monomial::power(inner, ONE), sign)),
                None => (2 * ONE, (Monomial::power(inner, 2 * ONE), Rational::ONE)),
            },
            Head::Turn if inner == UNIT => (ONE, (Monomial::default(), Rational::NEG_ONE)),
            Head::Turn if exponent == ONE && *self.atoms.head(inner) == Head::Negative => {
                let number = self.factor(&self.atoms.argument(inner))?;
                return self.signum(&number).map(Some);
            }
            Head::Turn if self.atoms.info(inner).integer => (2 * ONE, (Monomial::default(), Rational::ONE)),
            Head::Cos if exponent >= 2 * ONE && self.law(Law::Trigonometry) => {
                let sine = self.atoms.scalar(Head::Sin, &[inner]);
                let square = self.atoms.value(&Poly::one().minus(&Poly::monomial(Monomial::power(sine, 2 * ONE))));
                (2 * ONE, (Monomial::power(square, ONE), Rational::ONE))
            }
            _ => return Ok(None),
        };
        let (whole, rest) = (exponent.div_euclid(period), exponent.rem_euclid(period));
        if whole == 0 {
            return Ok(None);
        }
        let (monomial, coefficient) = product_power(&value, whole)?;
        self.expand((monomial.times(&Monomial::power(atom, rest)), coefficient)).map(Some)
    }

    pub fn power(&mut self, base: &Poly, exponent: i64) -> Outcome<Poly> {
        if exponent == 1 {
            return Ok(base.clone());
        }
        if let Some(size) = self.atoms.size(base) {
            let factor = if exponent < 0 { self.inverse(base)? } else { base.clone() };
            let identity = self.identity(size);
            return (0..exponent.abs()).try_fold(identity?, |power, _| self.mul(&power, &factor));
        }
        if let Some(number) = base.as_constant() {
            return number_power(number, exponent).map(Poly::constant);
        }
        if base.len() == 1 || exponent <= 0 {
            let factors = self.factor(base)?;
            return self.expand(product_power(&factors, exponent)?);
        }
        // The k-th power of n terms can have C(n + k − 1, k) terms.
        let terms = (1..=exponent.min(base.len() as i64 - 1))
            .fold(1f64, |terms, j| terms * (base.len() as i64 + exponent - j) as f64 / j as f64);
        if terms > self.work as f64 {
            return Err(Unproved::Work);
        }
        (1..exponent).try_fold(base.clone(), |power, _| self.mul(&power, base))
    }

    pub fn divide(&mut self, dividend: &Poly, divisor: &Poly) -> Outcome<Poly> {
        let reciprocal = self.power(divisor, -1)?;
        self.mul(dividend, &reciprocal)
    }

    /// Keeps a polynomial whole, as one atom.
    pub fn seal(&mut self, label: Label, arguments: &[Id], body: &Poly) -> Poly {
        let parts = [arguments, &[self.atoms.value(body)]].concat();
        self.atoms.make(Head::Sealed(label), &parts, self.atoms.size(body))
    }

    /// The argument of a function: open to `law` if that is on, and sealed against it if not.
    pub fn expose(&mut self, argument: Poly, law: Law) -> Poly {
        let open = argument.as_constant().is_some() || self.law(law);
        if open { argument } else { self.seal(Label::Bracket, &[], &argument) }
    }
}

pub fn product_power((monomial, coefficient): &Product, exponent: i64) -> Outcome<Product> {
    let fits = |factor: &(Id, Exponent)| factor.1.checked_mul(exponent).is_some_and(|e| e.abs() <= LARGEST_EXPONENT);
    if !monomial.factors().iter().all(fits) {
        return Err(Unproved::Work);
    }
    Ok((monomial.map_exponents(|own| own * exponent), number_power(coefficient, exponent)?))
}
