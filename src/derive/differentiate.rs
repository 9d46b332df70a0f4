//! Derivatives, taken term by term and written as a textbook would.

use super::Stuck;
use super::desk::{Desk, Unknown};
use super::monomial::{Monomial, monomials, total};
use super::page::Chain;
use crate::laws::Law;
use crate::term::{Node, Sign, Term};

/// A function under its name, and in the form that it was brought to.
#[derive(Clone)]
pub struct Function {
    pub name: Term,
    pub form: Term,
}

pub fn derivative(of: &Term, by: &Unknown) -> Term {
    Term::new(Node::Derivative(of.clone(), by.term.clone()))
}

impl Desk {
    /// The partial derivative, and the chain that shows it.
    pub fn differentiate(&mut self, function: &Function, by: &Unknown) -> Result<(Function, Chain), Stuck> {
        let form = self.slope(&function.form, by)?;
        let name = derivative(&function.name, by);
        let mut chain = Chain::citing(&name, derivative(&function.form, by));
        self.page.link(&mut chain, Sign::Equal, form.clone(), &[Law::Differentiate])?;
        Ok((Function { name, form }, chain))
    }

    pub fn slope(&mut self, form: &Term, by: &Unknown) -> Result<Term, Stuck> {
        if self.is_polynomial {
            let slope = self.page.calculator()?.simplify(&derivative(form, by))?;
            return Ok(self.style.tidy(&slope));
        }
        let mut terms = Vec::new();
        for term in monomials(form) {
            let (varying, constant) = term.part(|base| by.is_in(base));
            let slope = self.page.calculator()?.simplify(&derivative(&varying.term(), by))?;
            let slope = constant.times(&self.factored(&slope)?);
            let slope = self.style.monomial(&slope);
            if !slope.coefficient.is_zero() {
                terms.push(self.without_minus(slope, &term));
            }
        }
        Ok(total(&self.gathered(&total(&terms))))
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
