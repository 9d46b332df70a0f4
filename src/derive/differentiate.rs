//! Derivatives, taken term by term and written as a textbook would.

use rustc_hash::FxHashMap;

use super::Stuck;
use super::desk::{Desk, Unknown};
use super::kept::Kept;
use super::monomial::{Factor, Monomial, is_matrix, monomials, total};
use super::moves::{factor_sums, replace_written};
use super::page::Chain;
use crate::laws::{Law, LawSet};
use crate::term::{self, Node, Rational, Sign, Symbol, Term};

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
        let mut terms = monomials(&function.form);
        if self.is_polynomial {
            terms.iter_mut().for_each(|term| self.style.sort_factors(term));
            // Dividing by an unknown keeps the order, so one sorting does for all the derivatives.
            terms = self.style.sorted(terms);
        }
        let terms = occurrences(&terms, unknowns);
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

    fn polynomial_slope(&mut self, terms: &[Occurrence], by: &Unknown) -> Result<Term, Stuck> {
        let mut slopes = Vec::with_capacity(terms.len());
        slopes.extend(terms.iter().map_while(|found| power_rule(found, by)));
        if slopes.len() == terms.len() {
            return Ok(total(&slopes));
        }
        let slope =
            self.calculated_slope(&Term::sum(terms.iter().map(|found| found.term.term()).collect()), by, LawSet::ALL)?;
        Ok(self.style.tidy(&slope))
    }

    /// Term by term, with each constant factor left as it is. Nothing is multiplied out.
    fn slope(&mut self, terms: &[Occurrence], by: &Unknown) -> Result<Term, Stuck> {
        let mut slopes = Vec::new();
        for Occurrence { term, .. } in terms {
            let (varying, constant) = term.part(|base| by.is_in(base) || is_matrix(base));
            let laws = LawSet::ALL.without(Law::Expand).without(Law::SumSplit);
            let slope = self.calculated_slope(&varying.term(), by, laws)?;
            let parts = self.style.terms(&factor_sums(&self.style.tidy(&slope)));
            for part in parts.into_iter().filter(|part| !part.coefficient.is_zero()) {
                slopes.push(self.without_minus(self.style.monomial(&constant.clone().times(&part)), term));
            }
        }
        Ok(total(&self.gathered(&total(&slopes))))
    }

    fn calculated_slope(&mut self, term: &Term, by: &Unknown, laws: LawSet) -> Result<Term, Stuck> {
        let mut kept = Kept::default();
        let hidden = kept.hide_wholes(term, &|part| by.is_in(part));
        let slope = self.page.calculator_with(laws.without(Law::Mean), false)?.simplify(&derivative(&hidden, by))?;
        let plain = replace_written(&slope, &mut |part| match &**part {
            Node::Apply(term::Function::Transpose, matrix) if self.page.is_symmetric(matrix) => Some(matrix.clone()),
            _ => None,
        });
        Ok(kept.reveal(&if plain == slope { slope } else { self.page.calculator()?.simplify(&plain)? }))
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

/// The derivative of a term that has the unknown, a number, only as a factor. The other factors stay the very same
/// terms, which the checker then needn't read again.
fn power_rule(found: &Occurrence, by: &Unknown) -> Option<Monomial> {
    let own = found.only.filter(|own| own.base == by.term && !is_matrix(&by.term))?;
    let mut slope = found.term.clone();
    slope.scale(&Rational::from(own.power));
    slope.multiply(&by.term, -1);
    Some(slope)
}

/// A term that has an unknown.
struct Occurrence<'a> {
    term: &'a Monomial,
    /// The factor with the unknown, unless it is there more than once.
    only: Option<&'a Factor>,
}

/// For each unknown, the terms that have it, so that a hundred derivatives don't each search them all.
fn occurrences<'a>(terms: &'a [Monomial], unknowns: &'a [Unknown]) -> FxHashMap<&'a Symbol, Vec<Occurrence<'a>>> {
    let mut found: FxHashMap<_, Vec<Occurrence>> = unknowns.iter().map(|by| (&by.symbol, Vec::new())).collect();
    for term in terms {
        for factor in &term.factors {
            factor.base.each(&mut |part| {
                if let Some(having) = part.head().and_then(|name| found.get_mut(name)) {
                    match having.last_mut().filter(|last| std::ptr::eq(last.term, term)) {
                        Some(last) => last.only = None,
                        None => having.push(Occurrence { term, only: Some(factor) }),
                    }
                }
            });
        }
    }
    found
}
