//! The opening chain: expand, split the sums, and pull out what is constant.

use super::Stuck;
use super::desk::Desk;
use super::kept::Kept;
use super::monomial::{Monomial, monomials, total};
use super::moves::{self, replace_written};
use super::page::Chain;
use crate::laws::Law::{self, Expand, Log, Mean, Product, SumConstant, SumFactor, SumSplit, Transpose};
use crate::term::{Function, Node, Operator, Sign, Term};

/// With more terms than this, nobody wants to read the same sum three times.
const MOST_TERMS_IN_SMALL_STEPS: usize = 30;

impl Desk {
    /// Rewrites an objective until its unknowns stand outside the sums, as far as the laws allow.
    pub fn open(&mut self, chain: &mut Chain) -> Result<(), Stuck> {
        self.unfold(chain, |desk, part| desk.style.has_unknown(part))?;
        if self.is_polynomial {
            return self.multiply_out(chain);
        }
        self.page.link(chain, Sign::Equal, moves::log_of_products(chain.last()), &[Log, Product])?;
        self.step(chain, moves::split_logs(chain.last(), &|part| self.style.has_unknown(part)), &[Log])?;
        self.laws_of_sums(chain)?;
        // A sum such as Σ(1 − yᵢ) appears only once its constant factor is gone.
        let rest = moves::factor_sums(&moves::split_sums(chain.last()));
        self.step(chain, total(&self.gathered(&rest)), &[SumSplit, SumFactor, SumConstant])
    }

    /// Expands, applies the laws of sums, and then whatever else makes it simpler.
    pub fn simplify(&mut self, chain: &mut Chain) -> Result<(), Stuck> {
        self.unfold(chain, |_, part| matches!(&**part, Node::Defined(defined) if defined.mean_of.is_none()))?;
        self.step(chain, moves::log_of_products(chain.last()), &[Log, Product])?;
        self.multiply_out(chain)?;
        let mut barred = Vec::new();
        chain.last().each(&mut |part| {
            if let Node::Defined(defined) = &**part {
                barred.extend(defined.mean_of.as_ref().and_then(|term| term.head()).cloned());
            }
        });
        let is_wanted = |summand: &Term| self.means || summand.head().is_some_and(|head| barred.contains(head));
        self.step(chain, moves::sums_as_means(chain.last(), &is_wanted), &[Mean])?;
        let mut kept = Kept::default();
        let simplest = self.page.calculator()?.simplify(&kept.hide_names(chain.last()))?;
        let simplest = self.style.leading_positive(self.style.terms(&kept.reveal(&simplest)));
        self.step(chain, simplest, &[])
    }

    fn unfold(&mut self, chain: &mut Chain, is_wanted: impl Fn(&Desk, &Term) -> bool) -> Result<(), Stuck> {
        let unfolded = moves::unfold(chain.last(), &|part| is_wanted(self, part));
        self.page.link(chain, Sign::Equal, unfolded, &[])
    }

    fn multiply_out(&mut self, chain: &mut Chain) -> Result<(), Stuck> {
        self.step(chain, moves::square_norms(chain.last()), &[])?;
        // The terms of an objective stay in the author's order: Σ(yᵢ − s·xᵢ)² + λs² keeps its penalty last.
        let keeps_order = moves::has_sum(chain.last()) || self.has_vector();
        let parts = if keeps_order {
            monomials(chain.last()).iter().map(Monomial::term).collect()
        } else {
            vec![chain.last().clone()]
        };
        let expanded = parts.iter().map(|part| self.distributed(part)).collect::<Result<Vec<_>, _>>()?;
        if expanded.iter().map(count_terms).sum::<usize>() > MOST_TERMS_IN_SMALL_STEPS {
            let spread = self.style.tidy(&moves::factor_sums(&moves::split_sums(&Term::sum(expanded))));
            let laws: &[_] = if keeps_order { &[Expand, SumSplit, SumFactor, SumConstant] } else { &[Expand] };
            return self.page.link(chain, Sign::Equal, spread, laws);
        }
        let expanded = Term::sum(expanded.iter().map(|part| self.style.tidy(part)).collect());
        let has_transpose = expanded.any(&mut |part| matches!(**part, Node::Apply(Function::Transpose, _)));
        self.step(chain, expanded, if has_transpose { &[Expand, Transpose] } else { &[Expand] })?;
        self.laws_of_sums(chain)?;
        let combined = self.expanded(chain.last())?;
        if combined.len() < monomials(chain.last()).len() && !self.unknowns.is_empty() {
            self.page.link(chain, Sign::Equal, total(&combined), &[])?;
        }
        Ok(())
    }

    /// `term` without brackets, inside its sums too, except those that have no unknown.
    fn distributed(&mut self, term: &Term) -> Result<Term, Stuck> {
        let (mut brackets, mut names) = (Kept::default(), Kept::default());
        let term = if self.unknowns.is_empty() { term.clone() } else { brackets.hide_constants(term, &self.style) };
        let calculator = self.page.calculator_with([Expand, Transpose].into_iter().collect(), false)?;
        let expanded = calculator.simplify(&names.hide_names(&term))?;
        Ok(brackets.reveal(&names.reveal(&expanded)))
    }

    fn laws_of_sums(&mut self, chain: &mut Chain) -> Result<(), Stuck> {
        self.step(chain, moves::split_sums(chain.last()), &[SumSplit])?;
        let (mut has_factor, mut has_constant) = (false, false);
        replace_written(chain.last(), &mut |part| {
            if let Node::Big(Operator::Sum, binder, summand) = &**part {
                let is_constant = !summand.mentions(&binder.variable);
                has_constant |= is_constant;
                has_factor |= !is_constant && self.style.tidy(&moves::factor_sums(part)) != self.style.tidy(part);
            }
            None
        });
        let laws: Vec<_> = [(has_factor, SumFactor), (has_constant, SumConstant)]
            .into_iter()
            .filter_map(|(is_used, law)| is_used.then_some(law))
            .collect();
        self.step(chain, moves::factor_sums(chain.last()), &laws)
    }

    /// Goes on to `next`, unless it differs only in order.
    fn step(&mut self, chain: &mut Chain, next: Term, laws: &[Law]) -> Result<(), Stuck> {
        if next == *chain.last() || self.style.tidy(&next) == self.style.tidy(chain.last()) {
            return Ok(());
        }
        self.page.link(chain, Sign::Equal, self.style.tidy_factors(&next), laws)
    }
}

/// How many terms there are once the sums are split.
fn count_terms(term: &Term) -> usize {
    match &**term {
        Node::Add(terms) => terms.iter().map(count_terms).sum(),
        Node::Mul(factors) => factors.iter().map(count_terms).max().unwrap_or(1),
        Node::Neg(inner) | Node::Div(inner, _) | Node::Big(_, _, inner) => count_terms(inner),
        _ => 1,
    }
}
