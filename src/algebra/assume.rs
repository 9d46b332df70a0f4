//! What a lenient proof takes for granted: that a part of the step is positive, non-zero or in range.

use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::knowledge::Source;
use super::poly::Poly;
use super::signs::Signs;
use crate::term::{Sign, Statement};

#[derive(Default)]
pub struct Assumptions {
    /// Only once a strict proof has failed.
    pub allowed: bool,
    pub made: Vec<Statement>,
}

impl Algebra {
    /// Takes a sign for granted, if that is allowed and nothing known is against it.
    pub fn assume(&mut self, poly: &Poly, signs: Signs) -> Outcome<bool> {
        let is_possible = self.assumptions.allowed && self.sign(poly)?.and(signs) != Signs::NONE;
        if is_possible {
            let statement = self.read_statement(poly, signs.relation().unwrap_or(Sign::Unequal))?;
            self.assumptions.made.push(statement);
            self.learn(poly, signs, Source::Facts(0))?;
        }
        Ok(is_possible)
    }

    /// Assumes what would rid a remainder of its absolute values and deltas, or give an inequality's names a sign.
    pub fn assume_for(&mut self, remainder: &Poly, is_inequality: bool) -> Outcome<()> {
        let mut parts = Vec::new();
        for atom in self.atoms.within(remainder.atoms()) {
            match self.atoms.head(atom) {
                Head::Abs => parts.push(self.atoms.inner(atom)),
                Head::Negative => match self.atoms.argument(atom).as_term() {
                    Some(product) => parts.extend(product.0.atoms()),
                    None => parts.push(self.atoms.inner(atom)),
                },
                _ => {}
            }
        }
        if is_inequality && remainder.atoms().count() > 1 {
            let is_variable = |&atom: &_| {
                matches!(self.atoms.head(atom), Head::Name(_) | Head::Value(_) | Head::Big(_) | Head::Sealed(_))
            };
            parts.extend(remainder.distinct_atoms().into_iter().filter(is_variable));
        }
        parts.sort_unstable();
        for part in parts {
            if self.atoms.info(part).size.is_none()
                && *self.atoms.head(part) != Head::Turn
                && self.direction(part)?.is_none()
            {
                let is_negated = self.bases.contains(&(part, true));
                let poly = self.atoms.poly(part);
                self.assume(&if is_negated { poly.negated() } else { poly }, Signs::POSITIVE)?;
            }
        }
        if self.atoms.contains(remainder, |head| *head == Head::Delta) {
            for margin in std::mem::take(&mut self.knowledge.wishes) {
                if !self.is(&margin, Signs::AT_LEAST_ZERO)? {
                    self.assume(&margin, Signs::AT_LEAST_ZERO)?;
                }
            }
        }
        Ok(())
    }
}
