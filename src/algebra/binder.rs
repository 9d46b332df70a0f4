//! Reading the terms that bind a variable: Σ, ∏, ∫, lim, and a value at a point.

use super::Unproved;
use super::atom::{Domain, Head};
use super::engine::{Algebra, Outcome};
use super::knowledge::Source;
use super::poly::{Id, Poly};
use super::rewrite::unused;
use super::signs::Signs;
use crate::laws::Law;
use crate::term::{Binder, Node, Operator, Range, Relation, Sign, Symbol, Term};

impl Algebra {
    /// A term that may also be ±∞.
    pub fn bound(&mut self, term: &Term) -> Outcome<Poly> {
        match &**term {
            Node::Infinity => Ok(self.atoms.make_scalar(Head::Infinity, &[])),
            Node::Neg(inner) if **inner == Node::Infinity => Ok(self.bound(inner)?.negated()),
            _ => self.normalise(term),
        }
    }

    /// A new index for a variable.
    pub fn variable(&mut self, symbol: &Symbol, domain: Domain, range: &[Poly]) -> Outcome<Id> {
        let taken = self.reading.bound.iter().fold(0, |taken, bound| taken | self.atoms.bit(bound.1));
        let range: Vec<Id> = range.iter().map(|bound| self.atoms.value(bound)).collect();
        let size = self.size_of_symbol(symbol)?;
        Ok(self.atoms.intern(Head::Index(unused(taken)?, domain), &range, size))
    }

    pub fn binding<T>(
        &mut self,
        symbol: &Symbol,
        index: Id,
        action: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.reading.bound.push((symbol.clone(), index));
        let result = action(self);
        self.reading.bound.pop();
        result
    }

    /// Runs `action` under a binder, with its index and the bracket that is 1 where its conditions hold.
    pub fn under<T>(
        &mut self,
        operator: Operator,
        binder: &Binder,
        action: impl FnOnce(&mut Self, Id, &Poly) -> Outcome<T>,
    ) -> Outcome<T> {
        let is_usual = matches!(operator, Operator::Sum | Operator::Product)
            && binder.conditions.is_empty()
            && self.reading.bound.is_empty()
            && matches!(&binder.range, Range::Between(low, high) if low.as_number().is_some() && high.is_bare_name());
        if let Some((_, index)) = self.reading.memo.range.as_ref().filter(|last| is_usual && last.0 == binder.range) {
            let index = *index;
            return self.binding(&binder.variable, index, |algebra| action(algebra, index, &Poly::one()));
        }
        let (domain, mut range) = match (&binder.range, operator) {
            (Range::Over(set), _) => (Domain::Set, vec![self.bound(set)?]),
            (Range::Between(low, high), Operator::Sum | Operator::Product) => {
                (Domain::Integers, vec![self.bound(low)?, self.bound(high)?])
            }
            (Range::Between(low, high), _) => (Domain::Interval, vec![self.bound(low)?, self.bound(high)?]),
        };
        let is_dependent = range.iter().any(|bound| self.atoms.reach(bound).indices != 0);
        let mut conditions = Vec::new();
        let length = |range: &[Poly]| if let [low, high] = range { high.minus(low) } else { Poly::zero() };
        let written_length = length(&range);
        if domain == Domain::Integers && binder.conditions.is_empty() {
            self.learn_not_empty(&range[0], &range[1], &written_length, is_dependent)?;
        }
        for condition in &binder.conditions {
            if domain != Domain::Integers || !self.tighten(&binder.variable, &mut range, condition)? {
                conditions.push(condition);
            }
        }
        let index = self.variable(&binder.variable, domain, &range)?;
        if self.reading.binders.iter().all(|known| known.0 != index) {
            self.reading.binders.push((
                index,
                Binder {
                    conditions: Vec::new(),
                    written: binder.written || !binder.conditions.is_empty(),
                    ..binder.clone()
                },
            ));
        }
        let guards = self.reading.guards;
        let length = if binder.conditions.is_empty() { written_length } else { length(&range) };
        let is_reversed = length.as_integer().is_some_and(|length| length < 0);
        if is_usual && !is_reversed {
            self.reading.memo.range = Some((binder.range.clone(), index));
        }
        if !conditions.is_empty() || is_reversed {
            self.reading.guards = u32::MAX;
        } else if domain == Domain::Integers && (is_dependent || !binder.conditions.is_empty()) {
            self.reading.guards |= self.atoms.bit(index);
        }
        let result = self.binding(&binder.variable, index, |algebra| {
            let brackets =
                conditions.iter().map(|condition| algebra.iverson(condition)).collect::<Outcome<Vec<_>>>()?;
            let included = algebra.product(&brackets)?;
            action(algebra, index, &included)
        });
        self.reading.guards = guards;
        result
    }

    /// By convention a range isn't empty. If an outer index stands in it, only a count such as nᵢ is known: nᵢ ≥ 0.
    fn learn_not_empty(&mut self, low: &Poly, high: &Poly, length: &Poly, is_dependent: bool) -> Outcome<()> {
        if length.as_constant().is_some() || self.atoms.is_infinite(length) {
            Ok(())
        } else if !is_dependent {
            if self.knowledge.known.iter().any(|known| known.poly == *length && known.signs == Signs::AT_LEAST_ZERO) {
                return Ok(());
            }
            if self.sign(length)? == Signs::NEGATIVE {
                return Err(Unproved::Contradiction(Vec::new()));
            }
            self.note(length.clone(), Signs::AT_LEAST_ZERO, Source::Facts(0))
        } else if low.as_constant().is_some()
            && high.as_atom().is_some_and(|high| matches!(self.atoms.head(high), Head::Name(_)))
        {
            self.note(high.clone(), Signs::AT_LEAST_ZERO, Source::Facts(0))
        } else {
            Ok(())
        }
    }

    /// A polynomial that is ≥ 0 just where an inequality between integers holds.
    fn margin(&mut self, condition: &Relation) -> Outcome<Option<Poly>> {
        let difference = self.normalise(&condition.difference())?;
        Ok(match condition.sign {
            Sign::AtLeast => Some(difference),
            Sign::AtMost => Some(difference.negated()),
            Sign::Greater if self.atoms.is_integer(&difference) => Some(difference.offset(-1)),
            Sign::Less if self.atoms.is_integer(&difference) => Some(difference.negated().offset(-1)),
            _ => None,
        })
    }

    /// Makes a condition such as j < i a bound, if it is provably the tighter one.
    fn tighten(&mut self, variable: &Symbol, range: &mut [Poly], condition: &Relation) -> Outcome<bool> {
        let index = self.variable(variable, Domain::Any { integer: true }, &[])?;
        let margin = self.binding(variable, index, |algebra| algebra.margin(condition))?;
        let Some((is_upper, rest)) = margin.and_then(|margin| self.unit_slope(&margin, index)) else {
            return Ok(false);
        };
        let (bound, old) = (if is_upper { rest } else { rest.negated() }, &mut range[usize::from(is_upper)]);
        let gain = if is_upper { old.minus(&bound) } else { bound.minus(old) };
        let is_tighter =
            self.atoms.is_integer(&bound) && (self.atoms.is_infinite(old) || self.is(&gain, Signs::AT_LEAST_ZERO)?);
        if is_tighter {
            *old = bound;
        }
        Ok(is_tighter)
    }

    /// 1 where a condition holds, and 0 elsewhere.
    fn iverson(&mut self, condition: &Relation) -> Outcome<Poly> {
        if let Some(margin) = self.margin(condition)? {
            return self.step(&margin);
        }
        let difference = self.normalise(&condition.difference())?;
        let opposite = match condition.sign {
            Sign::Equal => return self.delta(&difference),
            Sign::Unequal => self.delta(&difference)?,
            Sign::Less => self.step(&difference)?,
            _ => self.step(&difference.negated())?,
        };
        Ok(Poly::one().minus(&opposite))
    }

    pub fn read_big(&mut self, operator: Operator, binder: &Binder, body: &Term) -> Outcome<Poly> {
        self.under(operator, binder, |algebra, index, included| {
            let is_finite = algebra.is_finite(index);
            if operator == Operator::Product && is_finite && algebra.law(Law::Product) {
                let factor = algebra.factors(body)?.ok_or(Unproved::Unsupported("a product of zeros"))?;
                return algebra.finite_product(index, included, &factor);
            }
            let body = algebra.normalise(body)?;
            let kept = algebra.mul(included, &body)?;
            match operator {
                Operator::Product if algebra.atoms.size(&body).is_some() => {
                    Err(Unproved::Unsupported("a ∏ of matrices"))
                }
                Operator::Product => algebra.big(operator, index, &kept.minus(included).offset(1)),
                Operator::Sum if !is_finite => algebra.series(index, &kept),
                _ => algebra.big(operator, index, &kept),
            }
        })
    }

    pub fn read_at(&mut self, body: &Term, variable: &Symbol, value: &Term) -> Outcome<Poly> {
        let point = self.bound(value)?;
        let index = self.variable(variable, Domain::Set, std::slice::from_ref(&point))?;
        let earlier = self.reading.requirements.len();
        let body = self.binding(variable, index, |algebra| algebra.normalise(body))?;
        let requirements = self.reading.requirements.split_off(earlier);
        if self.atoms.is_infinite(&point) {
            return self.big(Operator::Limit, index, &body);
        }
        for requirement in requirements {
            self.require_at(requirement, (variable, value), (index, &point))?;
        }
        self.substitute(&body, index, &point)
    }
}
