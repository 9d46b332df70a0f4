//! The normal form as a tool for deriving: terms in, terms out.

use super::engine::{Algebra, Outcome};
use super::equation::Equations;
use super::poly::{Monomial, ONE, Poly};
use super::prove::Loaded;
use super::{Proof, Settings, prove};
use crate::laws::{Law, LawSet};
use crate::term::{Claim, Fact, Rational, Sign, Term};

/// Calculates with terms under one set of facts. Results are flat sums of products, in no chosen order.
///
/// Every term that it has seen is taken to be defined, and each call has the whole bound on work.
pub struct Calculator {
    algebra: Algebra,
    facts: Vec<Fact>,
    loaded: Loaded,
}

impl Calculator {
    pub fn new(facts: &[Fact], settings: Settings) -> Outcome<Self> {
        let mut algebra = Algebra::new(settings);
        let loaded = algebra.load(facts)?;
        Ok(Calculator { algebra, facts: facts.to_vec(), loaded })
    }

    fn normalise(&mut self, term: &Term) -> Outcome<Poly> {
        self.algebra.work = self.algebra.settings.work;
        self.algebra.normalise(term)
    }

    /// The normal form, read back.
    pub fn simplify(&mut self, term: &Term) -> Outcome<Term> {
        let poly = self.normalise(term)?;
        Ok(self.algebra.read_back(&poly))
    }

    pub fn count_terms(&mut self, term: &Term) -> Outcome<usize> {
        self.normalise(term).map(|poly| poly.len())
    }

    /// A numerator, and a denominator that is a product of factors, with common factors cancelled.
    pub fn fraction(&mut self, term: &Term) -> Outcome<(Term, Term)> {
        let poly = self.normalise(term)?;
        let algebra = &mut self.algebra;
        let poly = algebra.cancel(&poly)?;
        let (numerator, denominator) = algebra.over_common_denominator(&poly)?;
        let is_negated = |&&(base, exponent): &&_| algebra.bases.contains(&(base, true)) && exponent % (2 * ONE) != 0;
        let sign = if denominator.factors().iter().filter(is_negated).count() % 2 == 0 { 1 } else { -1 };
        let scale = Rational::from(algebra.split_content(&numerator).0.1.denominator().clone()) * Rational::from(sign);
        Ok((algebra.read_back(&numerator.scale(&scale)), algebra.read_back(&Poly::term(denominator, scale))))
    }

    /// The coefficients c₀, c₁, … of `term` as a polynomial in `unknown`, a name or any other atom, if it is one.
    pub fn coefficients(&mut self, term: &Term, unknown: &Term) -> Outcome<Option<Vec<Term>>> {
        let (poly, unknown) = (self.normalise(term)?, self.normalise(unknown)?);
        let power = unknown.as_term().filter(|term| term.1.is_one()).map(|term| term.0.factors());
        let Some(&[(atom, step @ 1..)]) = power else { return Ok(None) };
        let exponents = || poly.terms().iter().map(|term| term.0.exponent(atom));
        let others = poly.distinct_atoms().into_iter().filter(|&other| other != atom);
        if exponents().any(|exponent| exponent < 0 || exponent % step != 0)
            || self.algebra.atoms.within(others).contains(&atom)
        {
            return Ok(None);
        }
        let degree = exponents().max().unwrap_or(0) / step;
        Ok(Some((0..=degree).map(|k| self.algebra.read_back(&poly.coefficient(atom, k * step))).collect()))
    }

    /// The quotient, if one polynomial divides the other exactly.
    pub fn divide(&mut self, dividend: &Term, divisor: &Term) -> Outcome<Option<Term>> {
        let (dividend, divisor) = (self.normalise(dividend)?, self.normalise(divisor)?);
        let is_polynomial = |poly: &Poly| Monomial::default().common(&poly.content()).is_one();
        let quotient = match dividend.is_zero() {
            _ if !is_polynomial(&dividend) || !is_polynomial(&divisor) || divisor.is_zero() => None,
            true => Some(dividend),
            false => self.algebra.quotient(&dividend, &divisor)?,
        };
        Ok(quotient.map(|quotient| self.algebra.read_back(&quotient)))
    }

    /// The strongest relation to zero that can be proved.
    pub fn sign(&mut self, term: &Term) -> Outcome<Option<Sign>> {
        self.algebra.work = self.algebra.settings.work;
        Ok(self.algebra.sign_of_term(term, &self.loaded)?.relation())
    }

    /// Like [`prove`], but a large term that was seen before isn't read again. The proof's laws, facts and
    /// conditions include those of all earlier calls.
    pub fn prove(&mut self, claim: &Claim) -> Outcome<Proof> {
        let settings = self.algebra.settings;
        let Claim::Holds(relation) = claim else { return prove(claim, &self.facts, settings) };
        self.algebra.work = settings.work;
        let proof = self.algebra.settle(&self.facts, Some(self.loaded.clone()), &[], std::slice::from_ref(relation));
        self.algebra.equations = Equations::default();
        let may_distribute = !settings.laws.contains(Law::Expand) && settings.laws != LawSet::NONE;
        if proof.is_err() && may_distribute { prove(claim, &self.facts, settings) } else { proof }
    }
}
