//! What a lenient proof takes for granted: that a part of the step is positive, non-zero or in range.

use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::knowledge::Source;
use super::poly::{Id, Monomial, Poly};
use super::signs::Signs;
use crate::term::{Sign, Statement};

#[derive(Default)]
pub struct Assumptions {
    /// Only once a strict proof has failed.
    pub allowed: bool,
    /// Whether one has been wanted.
    asked: bool,
    /// Whether an unsolved equation has rewritten the goal at hand, so that its factors are no longer the author's.
    pub is_reduced: bool,
    pub made: Vec<Statement>,
}

impl Assumptions {
    /// Whether one may be made now.
    pub fn ask(&mut self) -> bool {
        self.asked = true;
        self.allowed
    }
}

impl Algebra {
    /// Takes a sign for granted, if that is allowed and nothing known is against it.
    pub fn assume(&mut self, poly: &Poly, signs: Signs) -> Outcome<bool> {
        let is_possible = self.assumptions.ask() && self.sign(poly)?.and(signs) != Signs::NONE;
        if is_possible {
            let statement = self.read_statement(poly, signs.relation().unwrap_or(Sign::Unequal))?;
            self.assumptions.made.push(statement);
            self.learn(poly, signs, Source::Facts(0))?;
        }
        Ok(is_possible)
    }

    /// Takes `factor` to be non-zero, so that the product `wanted` is 0 if `known` is, unless that is the wrong factor:
    /// c·A = c·B says that A = B, and not that c = 0, from which c·X = c·Y would follow for any X and Y.
    ///
    /// So if `wanted` brings a factor of its own, the two must share a sum, and not trade one sum for another.
    pub fn assume_cancellable(&mut self, factor: Id, known: &Monomial, wanted: &Monomial) -> Outcome<bool> {
        if self.assumptions.is_reduced || !self.assumptions.ask() {
            return Ok(false);
        }
        let (mut shared, mut brought) = (Vec::new(), Vec::new());
        for &(atom, exponent) in wanted.factors() {
            if exponent > 0 && !self.is(&self.atoms.poly(atom), Signs::NOT_ZERO)? {
                if known.exponent(atom) > 0 { &mut shared } else { &mut brought }.push(atom);
            }
        }
        let has_sum = |atoms: &[Id]| atoms.iter().any(|&atom| self.atoms.poly(atom).len() > 1);
        let is_divisor = known.exponent(factor) < 0;
        let keeps_sense = brought.is_empty() || (has_sum(&shared) && !(has_sum(&[factor]) && has_sum(&brought)));
        Ok((is_divisor || keeps_sense) && self.assume(&self.atoms.poly(factor), Signs::NOT_ZERO)?)
    }

    /// After a failed reading, says whether a lenient proof has assumed more, or may now assume what it asked for.
    pub fn assume_more(&mut self, remainder: &Poly, sign: Sign) -> Outcome<bool> {
        if !self.settings.lenient {
            return Ok(false);
        }
        let was_refused = !self.assumptions.allowed && self.assumptions.asked;
        let made = self.assumptions.made.len();
        self.assumptions.allowed = true;
        self.assume_for(remainder, sign != Sign::Equal)?;
        Ok(was_refused || self.assumptions.made.len() > made)
    }

    /// Assumes what would rid a remainder of its absolute values and deltas, or give an inequality's names a sign.
    fn assume_for(&mut self, remainder: &Poly, is_inequality: bool) -> Outcome<()> {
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
