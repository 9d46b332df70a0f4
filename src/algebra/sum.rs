//! Sums as atoms. Indices that share factors form one atom, under its least numbering, so swapping sums needs no rule.

use super::atom::{Domain, Head, Parts, UNIT};
use super::engine::{Algebra, Outcome, if_defined};
use super::linear::{Acts, LinearLaws};
use super::poly::{Id, Monomial, ONE, Poly, is_negative};
use super::rewrite::{Mode, Rewrite, unused};
use super::signs::Signs;
use crate::laws::Law;
use crate::term::{Operator, Rational};

/// Sums nested more deeply than this are not reordered.
const MOST_INDICES: usize = 4;

impl Algebra {
    pub fn sum(&mut self, index: Id, summand: &Poly) -> Outcome<Poly> {
        self.big(Operator::Sum, index, summand)
    }

    pub fn big(&mut self, operator: Operator, index: Id, body: &Poly) -> Outcome<Poly> {
        let laws = match operator {
            Operator::Sum => LinearLaws { split: Law::SumSplit, factor: Law::SumFactor },
            Operator::Integral | Operator::Limit => LinearLaws { split: Law::Linearity, factor: Law::Linearity },
            Operator::Product => return self.bind(operator, &[index], body),
        };
        let bit = self.atoms.bit(index);
        let mut close = |algebra: &mut Self, body: &Poly| {
            if algebra.atoms.reach(body).indices & bit == 0
                && let Some(measure) = algebra.measure(operator, index)?
            {
                return algebra.mul(&measure, body);
            }
            if operator == Operator::Integral
                && let Some(area) = algebra.integral_of_power(index, body)?
            {
                return Ok(area);
            }
            match operator == Operator::Sum && algebra.is_finite(index) {
                true => algebra.nested(|algebra| algebra.close_sum(index, body)),
                false => algebra.bind(operator, &[index], body),
            }
        };
        if body.is_zero() || body.atoms().all(|atom| !self.atoms.varies(atom, index)) && body.as_term().is_none() {
            return if body.is_zero() { Ok(Poly::zero()) } else { close(self, body) };
        }
        self.linear(body, Acts::OnIndex(bit), laws, &mut close)
    }

    /// What the operator makes of the constant 1, where that is plain.
    fn measure(&mut self, operator: Operator, index: Id) -> Outcome<Option<Poly>> {
        Ok(match (operator, self.bounds(index)) {
            (Operator::Sum, Some(_)) => self.count(index)?.filter(|_| self.law(Law::SumConstant)),
            (Operator::Integral, Some((low, high))) => Some(high.minus(&low)).filter(|_| self.law(Law::Linearity)),
            (Operator::Limit, _) => Some(Poly::one()).filter(|_| self.law(Law::Linearity)),
            _ => None,
        })
    }

    /// ∫xᵏ dx from a to b is (bᵏ⁺¹ − aᵏ⁺¹)/(k + 1), for a whole k > 0.
    fn integral_of_power(&mut self, x: Id, body: &Poly) -> Outcome<Option<Poly>> {
        let power = body.as_term().filter(|term| term.1.is_one()).map(|term| term.0.factors());
        let (Some(&[(base, k)]), Some((a, b))) = (power, self.bounds(x)) else { return Ok(None) };
        if base != x || k < ONE || k % ONE != 0 || !self.law(Law::Differentiate) {
            return Ok(None);
        }
        let degree = k / ONE + 1;
        let difference = self.power(&b, degree)?.minus(&self.power(&a, degree)?);
        Ok(Some(difference.scale(&(Rational::ONE / Rational::from(degree)))))
    }

    /// Both bounds, if they are finite.
    pub fn bounds(&self, index: Id) -> Option<(Poly, Poly)> {
        let [low, high] = *self.atoms.parts(index) else { return None };
        Some((self.atoms.poly(low), self.atoms.poly(high))).filter(|_| self.is_finite(index))
    }

    pub fn is_finite(&self, index: Id) -> bool {
        self.atoms.parts(index).iter().all(|&bound| match self.atoms.head(bound) {
            Head::Value(bound) => !self.atoms.is_infinite(bound),
            head => *head != Head::Infinity,
        })
    }

    /// The number of terms, if the upper bound is provably at least the lower less 1.
    pub fn count(&mut self, index: Id) -> Outcome<Option<Poly>> {
        let Some((low, high)) = self.bounds(index) else { return Ok(None) };
        let count = high.minus(&low).offset(1);
        Ok(self.is(&count, Signs::AT_LEAST_ZERO)?.then_some(count))
    }

    pub fn indices(&self, big: Id) -> &[Id] {
        self.atoms.parts(big).split_last().map_or(&[], |parts| parts.1)
    }

    pub fn is_finite_sum(&self, atom: Id) -> bool {
        *self.atoms.head(atom) == Head::Big(Operator::Sum)
            && self.indices(atom).iter().all(|&index| self.is_finite(index))
    }

    /// Whether the atom is a finite sum whose summand has each index. Then any value of the summand is a term of
    /// the sum, which it need not be if the range of a missing index is empty.
    pub fn has_all_its_indices(&self, atom: Id) -> bool {
        self.is_finite_sum(atom)
            && self.indices(atom).iter().all(|&index| self.atoms.varies(self.atoms.inner(atom), index))
    }

    /// An index over the integers from `low` to `high`, with a number that isn't `taken`.
    pub fn index(&mut self, low: &Poly, high: &Poly, taken: u32) -> Outcome<Id> {
        let number = unused(taken | self.atoms.reach(low).indices | self.atoms.reach(high).indices)?;
        let range = [self.atoms.value(low), self.atoms.value(high)];
        Ok(self.atoms.scalar(Head::Index(number, Domain::Integers), &range))
    }

    /// Whether the summand is a product of names at the index itself, from 1 to a name: no rule changes that.
    fn is_plain_sum(&self, index: Id, summand: &Poly) -> bool {
        let is_name = |atom: Id| matches!(self.atoms.head(atom), Head::Name(_));
        let is_entry = |atom: Id| is_name(atom) && self.atoms.parts(atom).iter().all(|&part| part == index);
        let is_simple = matches!(*self.atoms.parts(index), [UNIT, high] if is_name(high));
        is_simple && summand.atoms().all(is_entry)
    }

    fn close_sum(&mut self, index: Id, summand: &Poly) -> Outcome<Poly> {
        if self.is_plain_sum(index, summand) {
            return self.bind(Operator::Sum, &[index], summand);
        }
        if *self.atoms.head(index) == Head::Index(self.atoms.bit(index).trailing_zeros() as u8, Domain::Integers) {
            for rule in [Self::collapse_delta, Self::write_out, Self::closed_form, Self::move_range] {
                if let Some(result) = if_defined(rule(self, index, summand))?.flatten() {
                    return Ok(result);
                }
            }
        }
        let (indices, body) = self.flatten(index, summand)?;
        if indices.len() > 1 {
            if let Some(result) = self.cancel_partial_sum(&indices, &body)? {
                return Ok(result);
            }
            if let Some(result) = if_defined(self.orient_triangle(&indices, &body))?.flatten() {
                return Ok(result);
            }
        }
        self.bind(Operator::Sum, &indices, &body)
    }

    /// Σᵢ aᵢ·Σⱼ bᵢⱼ = ΣᵢΣⱼ aᵢbᵢⱼ
    fn flatten(&mut self, index: Id, summand: &Poly) -> Outcome<(Parts, Poly)> {
        let (mut indices, mut body) = (Parts::from_slice(&[index]), summand.clone());
        while let Some((monomial, coefficient)) = body.as_term().cloned() {
            let fits = |algebra: &Self, atom| indices.len() + algebra.indices(atom).len() <= MOST_INDICES;
            let is_inner =
                |&&(atom, exponent): &&(Id, i64)| exponent > 0 && self.is_finite_sum(atom) && fits(self, atom);
            let Some(&(inner, _)) =
                monomial.factors().iter().find(is_inner).filter(|_| self.settings.laws.contains(Law::SumSwap))
            else {
                break;
            };
            self.law(Law::SumSwap);
            let taken = indices.iter().fold(self.atoms.reach(&body), |reach, &i| reach.join(self.atoms.info(i).reach));
            let (more, opened) = self.open(inner, taken.indices)?;
            indices.extend(more);
            body = self.times((monomial.over(&Monomial::power(inner, ONE)), coefficient), &opened)?;
        }
        Ok((indices, body))
    }

    /// Each way to do one index of a multiple sum first: its own sum, the other indices, and the other factors.
    pub fn partial_sums(&mut self, indices: &[Id], body: &Poly) -> Outcome<Vec<(Poly, Parts, Poly)>> {
        let mut ways = Vec::new();
        let Some((monomial, coefficient)) = body.as_term() else { return Ok(ways) };
        for &index in indices {
            let others: Parts = indices.iter().copied().filter(|&other| other != index).collect();
            if others.iter().all(|&other| !self.atoms.varies(other, index)) {
                let inside = monomial.filter(|atom, _| self.atoms.varies(atom, index));
                let rest = Poly::term(monomial.over(&inside), coefficient.clone());
                ways.push((self.sum(index, &Poly::monomial(inside))?, others, rest));
            }
        }
        Ok(ways)
    }

    pub fn sums(&mut self, indices: &[Id], body: Poly) -> Outcome<Poly> {
        indices.iter().rev().try_fold(body, |body, &index| self.sum(index, &body))
    }

    /// ΣᵢΣⱼ nᵢⱼ·aⱼ / Σₖnₖⱼ = Σⱼaⱼ
    fn cancel_partial_sum(&mut self, indices: &[Id], body: &Poly) -> Outcome<Option<Poly>> {
        let divides_by =
            |algebra: &Self, poly: &Poly, atom| poly.content().exponent(atom) < 0 && algebra.is_finite_sum(atom);
        if !body.atoms().any(|atom| divides_by(self, body, atom)) {
            return Ok(None);
        }
        for (partial, others, rest) in self.partial_sums(indices, body)? {
            if partial.as_atom().is_some_and(|partial| divides_by(self, &rest, partial)) {
                let cancelled = self.mul(&rest, &partial)?;
                return self.sums(&others, cancelled).map(Some);
            }
        }
        Ok(None)
    }

    /// The atom itself: of all orders of the indices, the one that was met first.
    pub fn bind(&mut self, operator: Operator, indices: &[Id], body: &Poly) -> Outcome<Poly> {
        let reach =
            indices.iter().fold(self.atoms.reach(body), |reach, &index| reach.join(self.atoms.info(index).reach));
        let free = indices.iter().fold(reach.indices, |free, &index| free & !self.atoms.bit(index));
        if let [index] = *indices
            && self.atoms.bit(index) == 1 << unused(free)?
        {
            let (atom, negated) = self.bound_atom(operator, Parts::from_slice(indices), body);
            let sum = self.atoms.poly(atom);
            return Ok(if negated { sum.negated() } else { sum });
        }
        let mut candidates = Vec::new();
        for order in self.orders(indices) {
            let (mut rewrite, mut taken, mut parts) = (Rewrite::new(Mode::Substitute), free, Parts::new());
            for index in order {
                let number = unused(taken)?;
                taken |= 1 << number;
                parts.push(self.renumber(index, number, &mut rewrite)?);
            }
            let body = self.rewrite(body, &mut rewrite)?;
            candidates.push(self.bound_atom(operator, parts, &body));
        }
        let Some(&(atom, negated)) = candidates.iter().min() else { return Ok(body.clone()) };
        // A sum that equals its own negative is 0.
        let vanishes = candidates.contains(&(atom, !negated));
        Ok(Poly::atom(atom).scale(&Rational::from(if vanishes {
            0
        } else if negated {
            -1
        } else {
            1
        })))
    }

    /// The atom for a body or for its negative, whichever starts with a plus, and whether it is the negative.
    fn bound_atom(&mut self, operator: Operator, mut parts: Parts, body: &Poly) -> (Id, bool) {
        let negated = operator != Operator::Product && body.terms().first().is_some_and(|term| is_negative(&term.1));
        parts.push(if negated { self.atoms.value(&body.negated()) } else { self.atoms.value(body) });
        (self.atoms.intern(Head::Big(operator), &parts, self.atoms.size(body)), negated)
    }

    /// The orders in which each index comes after those in its bounds.
    fn orders(&self, indices: &[Id]) -> Vec<Parts> {
        if indices.len() < 2 {
            return vec![Parts::from_slice(indices)];
        }
        let mut orders = Vec::new();
        for &first in indices {
            let others: Parts = indices.iter().copied().filter(|&other| other != first).collect();
            if others.iter().all(|&other| !self.atoms.varies(first, other)) {
                orders
                    .extend(self.orders(&others).into_iter().map(|rest| std::iter::once(first).chain(rest).collect()));
            }
        }
        orders
    }
}
