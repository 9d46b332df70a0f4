//! Where an objective is defined, and whether a solution lies there.

use super::desk::Desk;
use super::kept::free_indices;
use super::monomial::{Monomial, monomials};
use super::solve::Root;
use super::words::message;
use super::{Stuck, moves};
use crate::algebra::Unproved;
use crate::term::{Function, Node, Rational, Relation, Sign, Statement, Term};

/// The sign of a longer term is costly to look for, and seldom found.
const LONGEST_TESTED: usize = 30;

impl Desk {
    /// Assumes that what stands in a logarithm with an unknown is positive, and so are the bases of its powers.
    pub fn keep_logs_defined(&mut self, objective: &Term) {
        let unfolded = moves::unfold(objective, &|part| self.style.has_unknown(part));
        let split = moves::split_logs(&moves::log_of_products(&unfolded), &|part| self.style.has_unknown(part));
        let is_split = self.style.tidy(&split) != self.style.tidy(&unfolded);
        let mut arguments = Vec::new();
        split.each(&mut |part| match &**part {
            Node::Apply(Function::Log, argument) if is_split || self.style.has_unknown(argument) => {
                arguments.push(argument)
            }
            _ => {}
        });
        let (place, before) = (self.page.items.len(), self.page.conditions.len());
        for argument in arguments {
            let is_count = |base: &Term| matches!(**base, Node::Apply(Function::Factorial, _) | Node::Binomial(..));
            let is_positive = |base: &Term| is_count(base) || self.page.sign(base) == Some(Sign::Greater);
            let (_, mut rest) = Monomial::of(argument).part(is_positive);
            if !rest.is_negative() {
                rest.coefficient = Rational::ONE;
                if let [factor] = &mut rest.factors[..]
                    && self.unknowns.iter().any(|unknown| unknown.term == factor.base)
                {
                    factor.power = 1;
                }
                if self.page.sign(&rest.term()) != Some(Sign::Greater) {
                    self.page.require(positive(&rest.term()));
                }
            }
        }
        if self.page.conditions.len() > before {
            self.page.say_at(place, "The logarithms need:", &[]);
        }
    }

    /// Fails if the solution provably breaks an assumption, or is a number at which one of `parts` is undefined.
    pub fn stay_in_bounds(&mut self, roots: &[Root], parts: &[Term]) -> Result<(), Stuck> {
        let numbers: Vec<_> = roots.iter().filter(|root| Monomial::of(&root.value).factors.is_empty()).collect();
        for part in parts.iter().filter(|_| !numbers.is_empty()) {
            let there = numbers.iter().fold(part.clone(), |part, root| root.put_into(&part));
            if self.page.calculator()?.simplify(&there) == Err(Unproved::Undefined) {
                let point: Vec<_> = numbers.iter().map(|root| root.equation()).collect();
                return Err(Stuck(message("there is no solution: the expression is undefined at {}", &[&point])));
            }
        }
        for fact in self.page.facts.clone() {
            let Statement::Holds { relation, .. } = fact.statement else { continue };
            if !self.style.has_unknown(&relation.difference()) {
                continue;
            }
            let there = roots.iter().fold(relation.difference(), |difference, root| root.put_into(&difference));
            let found = if moves::size(&there) <= LONGEST_TESTED { self.page.sign(&there) } else { None };
            let is_broken = match relation.sign {
                Sign::Greater => matches!(found, Some(Sign::Less | Sign::AtMost | Sign::Equal)),
                Sign::Less => matches!(found, Some(Sign::Greater | Sign::AtLeast | Sign::Equal)),
                Sign::AtLeast => found == Some(Sign::Less),
                Sign::AtMost => found == Some(Sign::Greater),
                Sign::Unequal => found == Some(Sign::Equal),
                Sign::Equal => matches!(found, Some(Sign::Less | Sign::Greater | Sign::Unequal)),
            };
            if is_broken {
                return Err(Stuck(message("there is no solution with {}", &[&relation])));
            }
        }
        Ok(())
    }
}

/// `term` > 0, with 1 − p > 0 as p < 1.
fn positive(term: &Term) -> Statement {
    let relation = match &monomials(term)[..] {
        [bound, less] if bound.factors.is_empty() && less.is_negative() => {
            Relation::new(less.clone().negated().term(), Sign::Less, bound.term())
        }
        _ => Relation::with_zero(term.clone(), Sign::Greater),
    };
    Statement::Holds { relation, for_all: free_indices(term) }
}
