//! The normal form as a tool for deriving: terms in, terms out.

use super::engine::{Algebra, Outcome};
use super::equation::Equations;
use super::poly::{ONE, Poly};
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

    /// The same under other laws, with what it has read by those alone. `None` if it has facts, which it read by the old.
    pub fn with_laws(mut self, laws: LawSet) -> Option<Self> {
        if !self.facts.is_empty() {
            return None;
        }
        self.algebra.reading.memo.keep_within(laws);
        (self.algebra.settings.laws, self.algebra.fired) = (laws, LawSet::NONE);
        Some(self)
    }

    fn normalise(&mut self, term: &Term) -> Outcome<Poly> {
        self.algebra.work = self.algebra.settings.work;
        self.algebra.normalise(term)
    }

    /// The normal form, read back.
    pub fn simplify(&mut self, term: &Term) -> Outcome<Term> {
        let poly = self.normalise(term)?;
        self.algebra.read_back(&poly)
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
        Ok((algebra.read_back(&numerator.scale(&scale))?, algebra.read_back(&Poly::term(denominator, scale))?))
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
