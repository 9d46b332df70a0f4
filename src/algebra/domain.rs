//! Where the sides are defined. Each division, root and logarithm, as written, is knowledge for the proof and a
//! condition of its result.

use super::engine::{Algebra, Outcome};
use super::knowledge::Source;
use super::poly::{Id, Poly, Product};
use super::signs::Signs;
use crate::term::{Relation, Sign, Statement, Symbol, Term};

pub struct Requirement {
    term: Term,
    /// Of the term, or of its determinant if it is a matrix.
    factors: Product,
    /// `None` asks for an inverse.
    sign: Option<Sign>,
    bound: Vec<Symbol>,
}

impl Requirement {
    fn signs(&self) -> Signs {
        self.sign.map_or(Signs::NOT_ZERO, Signs::from_relation)
    }

    fn statement(&self) -> Statement {
        let Some(sign) = self.sign else { return Statement::Invertible(self.term.clone()) };
        let for_all = self.bound.iter().filter(|symbol| self.term.mentions(symbol)).cloned().collect();
        Statement::Holds { relation: Relation::with_zero(self.term.clone(), sign), for_all }
    }
}

impl Algebra {
    pub fn require(&mut self, term: &Term, factors: &Product, sign: Sign) -> Outcome<()> {
        self.add_requirement(term.clone(), factors.clone(), Some(sign))
    }

    pub fn require_invertible(&mut self, matrix: &Term, determinant: &Poly) -> Outcome<()> {
        let factors = self.factor(determinant)?;
        self.add_requirement(matrix.clone(), factors, None)
    }

    /// What a body requires of its variable, it requires of the value that is put in.
    pub fn require_at(
        &mut self,
        requirement: Requirement,
        written: (&Symbol, &Term),
        normal: (Id, &Poly),
    ) -> Outcome<()> {
        let value = self.substitute(&Poly::term(requirement.factors.0, requirement.factors.1), normal.0, normal.1)?;
        if value.is_zero() && requirement.sign == Some(Sign::AtLeast) {
            return Ok(());
        }
        let factors = self.factor(&value)?;
        self.add_requirement(requirement.term.substitute(written.0, written.1), factors, requirement.sign)
    }

    fn add_requirement(&mut self, term: Term, factors: Product, sign: Option<Sign>) -> Outcome<()> {
        let bound = self.reading.bound.iter().map(|bound| bound.0.clone()).collect();
        let requirement = Requirement { term, factors, sign, bound };
        let source = self.reading.source.unwrap_or(Source::Domain);
        self.learn_of_factors(&requirement.factors, requirement.signs(), source, self.reading.guards)?;
        let is_known = |known: &Requirement| known.factors == requirement.factors && known.sign == sign;
        if source == Source::Domain
            && !requirement.factors.0.is_one()
            && !self.reading.requirements.iter().any(is_known)
        {
            self.reading.requirements.push(requirement);
        }
        Ok(())
    }

    /// The requirements that neither the facts nor the earlier ones give.
    pub fn conditions(&mut self) -> Vec<Statement> {
        let (requirements, mut conditions) = (std::mem::take(&mut self.reading.requirements), Vec::new());
        if requirements.is_empty() {
            return conditions;
        }
        let known = self.knowledge.known.clone();
        self.knowledge.known.retain(|known| known.source != Source::Domain);
        self.knowledge.found.clear();
        // An inequality says more than its ≠, so it goes first.
        let (loose, firm): (Vec<_>, Vec<_>) = requirements.iter().partition(|r| r.signs() == Signs::NOT_ZERO);
        for requirement in firm.into_iter().chain(loose) {
            if self.is_met(requirement) != Ok(true) {
                conditions.push(requirement.statement());
                // Failing to learn from it only repeats a condition.
                let _ = self.learn_of_factors(&requirement.factors, requirement.signs(), Source::Domain, 0);
            }
        }
        (self.reading.requirements, self.knowledge.known) = (requirements, known);
        self.knowledge.found.clear();
        conditions
    }

    fn is_met(&mut self, requirement: &Requirement) -> Outcome<bool> {
        let (monomial, coefficient) = &requirement.factors;
        let (used, mut signs) = (self.used, Signs::of(coefficient));
        for &(atom, exponent) in monomial.factors() {
            let mut own = self.sign_of_power(atom, exponent)?;
            if requirement.sign == Some(Sign::AtLeast) && own == Signs::ANY {
                own = self.full_sign(&self.atoms.poly(atom), Signs::AT_LEAST_ZERO)?;
            }
            // A factor below the line has a requirement of its own.
            signs = signs.times(if exponent < 0 { own.and(Signs::NOT_ZERO) } else { own });
        }
        if !signs.within(requirement.signs()) && (monomial.factors().len() > 1 || !self.equations.is_empty()) {
            let whole = self.expand(requirement.factors.clone())?;
            let whole = self.impose(&whole)?;
            signs = signs.and(self.sign(&whole)?);
        }
        let is_met = signs.within(requirement.signs());
        self.used = if is_met { self.used } else { used };
        Ok(is_met)
    }
}
