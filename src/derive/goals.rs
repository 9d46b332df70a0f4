//! The outline of the derivation for each goal but an optimum.

use super::desk::Desk;
use super::differentiate::Function;
use super::monomial::is_matrix;
use super::page::{Chain, Item, Solving};
use super::solve::Root;
use super::squares::Square;
use super::{Nature, Stuck, moves};
use crate::laws::Law::BothSides;
use crate::term::{self, Node, Operator, Relation, Sign, Term};

/// What has been found so far.
#[derive(Default)]
pub struct Results {
    /// The value of each unknown, or the derivative by it.
    pub roots: Vec<Root>,
    pub nature: Option<Nature>,
    /// The function that was made stationary.
    pub objective: Option<Function>,
    /// Its squares, if it is a sum of them.
    pub squares: Vec<Square>,
}

impl Desk {
    pub fn reach_simplest(&mut self, expression: &Term) -> Result<(), Stuck> {
        let mut chain = Chain::from(expression);
        let outcome = self.simplify(&mut chain);
        if !chain.links.is_empty() {
            self.page.items.push(Item::Chain(chain));
        } else if outcome.is_ok() {
            self.page.say("There is nothing to expand or simplify in {}.", &[expression]);
        }
        outcome
    }

    pub fn reach_derivatives(&mut self, expression: &Term, results: &mut Results) -> Result<(), Stuck> {
        self.page.say_at(0, "Differentiate by {}.", &[&self.unknown_terms()]);
        let function = self.named(expression, &["f", "g", "h"]);
        let has_sums =
            expression.any(&mut |part| matches!(**part, Node::Big(..) | Node::Apply(term::Function::Norm, _)));
        self.is_polynomial &= has_sums || is_matrix(expression);
        if expression.any(&mut |part| matches!(**part, Node::Big(Operator::Product, ..))) {
            self.keep_logs_defined(expression);
        }
        let function = if has_sums { self.opened(function)? } else { function };
        let unknowns = self.unknowns.clone();
        for ((slope, mut chain), unknown) in self.differentiate(&function, &unknowns)?.into_iter().zip(unknowns) {
            if !self.is_polynomial
                && let Ok(shorter) = self.factored(&slope.form).map(|fraction| fraction.term())
                && 3 * moves::size(&shorter) < 2 * moves::size(&slope.form)
            {
                self.page.link(&mut chain, Sign::Equal, shorter, &[])?;
            }
            results.roots.push(Root { unknown, value: chain.last().clone() });
            self.page.items.push(Item::Chain(chain));
        }
        Ok(())
    }

    pub fn reach_solution(&mut self, equations: Vec<Relation>, results: &mut Results) -> Result<(), Stuck> {
        self.page.say_at(0, "Solve for {}.", &[&self.unknown_terms()]);
        let unfolded =
            |equation: &Relation| moves::unfold(&equation.difference(), &|part| self.style.has_unknown(part));
        let zeros: Vec<_> = equations.iter().map(unfolded).collect();
        let roots = self.solve(Solving::from(equations), &zeros, &[BothSides], "")?;
        self.stay_in_bounds(&roots, &zeros)?;
        results.roots = roots;
        Ok(())
    }

    pub fn has_vector(&self) -> bool {
        self.unknowns.iter().any(|unknown| is_matrix(&unknown.term))
    }

    /// The expression under its own name, or else under the first of `letters` that is free.
    pub fn named(&mut self, expression: &Term, letters: &[&str]) -> Function {
        match &**expression {
            Node::Defined(defined) if defined.mean_of.is_none() => {
                Function::new(expression.clone(), defined.body.clone())
            }
            _ => {
                let spelling = self.fresh(letters, &[]);
                Function::new(self.page.define(spelling, expression), expression.clone())
            }
        }
    }

    /// The function with its unknowns outside the sums.
    pub fn opened(&mut self, function: Function) -> Result<Function, Stuck> {
        let mut chain = Chain::citing(&function.name, function.form);
        let outcome = self.open(&mut chain);
        self.page.end_stage(&chain);
        let form = chain.last().clone();
        if !chain.links.is_empty() {
            let verb = if self.is_polynomial { "Expand" } else { "Simplify" };
            self.page.say(if moves::has_sum(&form) { "{}, and use the laws of sums." } else { "{}." }, &[&verb]);
            self.page.items.push(Item::Chain(chain));
        }
        outcome.map(|()| Function::new(function.name, form))
    }
}
