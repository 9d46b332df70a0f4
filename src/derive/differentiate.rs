//! Derivatives, taken term by term and written as a textbook would.

use rustc_hash::FxHashMap;

use super::Stuck;
use super::desk::{Desk, Unknown};
use super::kept::Kept;
use super::monomial::{Monomial, is_matrix, monomials, total};
use super::moves::factor_sums;
use super::page::Chain;
use crate::laws::{Law, LawSet};
use crate::term::{Node, Sign, Symbol, Term};

/// A function under its name, and in the form that it was brought to.
#[derive(Clone)]
pub struct Function {
    pub name: Term,
    pub form: Term,
    /// What a later step may put for the name without a law: the end of its chain, or a derivative of that.
    cited: Term,
}

impl Function {
    pub fn new(name: Term, form: Term) -> Self {
        Function { name, cited: form.clone(), form }
    }
}

pub fn derivative(of: &Term, by: &Unknown) -> Term {
    Term::new(Node::Derivative(of.clone(), by.term.clone()))
}

impl Desk {
    /// The partial derivative by each of `unknowns`, and the chain that shows it.
    pub fn differentiate(
        &mut self,
        function: &Function,
        unknowns: &[Unknown],
    ) -> Result<Vec<(Function, Chain)>, Stuck> {
        let terms = terms_by_name(&function.form);
        let mut partials = Vec::new();
        for by in unknowns {
            let terms = terms.get(&by.symbol).map_or(&[][..], Vec::as_slice);
            let form = if self.is_polynomial { self.polynomial_slope(terms, by)? } else { self.slope(terms, by)? };
            let name = derivative(&function.name, by);
            let cited = derivative(&function.cited, by);
            let mut chain = Chain::citing(&name, cited.clone());
            self.page.link(&mut chain, Sign::Equal, form.clone(), &[Law::Differentiate])?;
            partials.push((Function { name, form, cited }, chain));
        }
        Ok(partials)
    }

    fn polynomial_slope(&mut self, terms: &[Term], by: &Unknown) -> Result<Term, Stuck> {
        let slope = self.calculated_slope(&Term::sum(terms.to_vec()), by, LawSet::ALL)?;
        Ok(self.style.tidy(&slope))
    }

    /// Term by term, with each constant factor left as it is. Nothing is multiplied out.
    fn slope(&mut self, terms: &[Term], by: &Unknown) -> Result<Term, Stuck> {
        let mut slopes = Vec::new();
        for term in terms.iter().map(Monomial::of) {
            let (varying, constant) = term.part(|base| by.is_in(base) || is_matrix(base));
            let laws = LawSet::ALL.without(Law::Expand).without(Law::SumSplit);
            let slope = self.calculated_slope(&varying.term(), by, laws)?;
            let parts = self.style.terms(&factor_sums(&self.style.tidy(&slope)));
            for part in parts.into_iter().filter(|part| !part.coefficient.is_zero()) {
                slopes.push(self.without_minus(self.style.monomial(&constant.clone().times(&part)), &term));
            }
        }
        Ok(total(&self.gathered(&total(&slopes))))
    }

    fn calculated_slope(&mut self, term: &Term, by: &Unknown, laws: LawSet) -> Result<Term, Stuck> {
        let mut kept = Kept::default();
        let hidden = kept.hide_wholes(term, &|part| by.is_in(part));
        let slope = self.page.calculator_with(laws.without(Law::Mean), false)?.simplify(&derivative(&hidden, by))?;
        Ok(kept.reveal(&slope))
    }

    /// Turns −(nμ − Σxᵢ) into Σxᵢ − nμ, unless the bracket was there `before`.
    fn without_minus(&self, mut term: Monomial, before: &Monomial) -> Monomial {
        let is_new = |base: &Term| before.factors.iter().all(|factor| factor.base != *base);
        let is_negative = term.is_negative();
        for factor in term.factors.iter_mut().filter(|factor| is_negative && factor.power == 1 && is_new(&factor.base))
        {
            let opposite = self.style.bracket(self.style.terms(&-factor.base.clone()));
            if matches!(*factor.base, Node::Add(_)) && matches!(*opposite, Node::Add(_)) {
                factor.base = opposite;
                return term.negated();
            }
        }
        term
    }
}

/// For each name, the terms of `sum` that have it, so that a hundred derivatives don't each search them all.
fn terms_by_name(sum: &Term) -> FxHashMap<Symbol, Vec<Term>> {
    let mut found: FxHashMap<Symbol, Vec<Term>> = FxHashMap::default();
    for term in monomials(sum).iter().map(Monomial::term) {
        term.each(&mut |part| {
            if let Some(name) = part.head().filter(|name| name.serial() == 0) {
                let terms = found.entry(name.clone()).or_default();
                if terms.last().is_none_or(|last| last.address() != term.address()) {
                    terms.push(term.clone());
                }
            }
        });
    }
    found
}
