//! One equation: putting it in order, and solving it for an unknown in which it is linear.

use super::Stuck;
use super::desk::{Desk, Group, Unknown, groups};
use super::monomial::{Factor, Monomial, common_factor, is_matrix, monomials, negated, total};
use super::moves::has_sum;
use super::words::message;
use crate::term::{Function, Node, Rational, Relation, Sign, Statement, Term};

/// An equation as `pivot`·`isolated` = `rest`, where only `isolated` has the unknown.
pub struct Linear {
    pub pivot: Vec<Monomial>,
    /// The unknown, or a function of it that can be undone: σ², log θ, eᶿ.
    pub isolated: Term,
    pub rest: Vec<Monomial>,
}

impl Desk {
    /// `zero` = 0 without denominators or common factors, with the `open` unknowns on the left.
    pub fn arranged(&mut self, zero: &Term, open: &[Unknown], own: &Unknown) -> Result<Relation, Stuck> {
        let (terms, _) = self.fraction(zero)?;
        let mut common = common_factor(&terms);
        common.factors.retain(|factor| self.page.is_nonzero(&factor.base));
        let mut terms: Vec<_> = terms.into_iter().map(|term| term.over(&common)).collect();

        let is_open = |base: &Term| open.iter().any(|unknown| unknown.is_in(base));
        let outside_sums = |base: &Term| is_open(base) && !has_sum(base);
        let has_outside = terms.iter().any(|term| term.factors.iter().any(|factor| outside_sums(&factor.base)));
        let varies = |base: &Term| if has_outside { outside_sums(base) } else { is_open(base) };
        let mut gathered = groups(&terms, varies);
        let is_own = |group: &&Group| own.is_in(&group.varying.term());
        let leader =
            gathered.iter().rev().find(is_own).or(gathered.iter().find(|group| !group.varying.factors.is_empty()));
        let constant = gathered.iter().find(|group| group.varying.factors.is_empty());
        let constant = constant.map_or(&[][..], |group| &group.coefficient);
        if leader.is_some_and(|leader| self.falls(&leader.coefficient, constant)) {
            terms = negated(terms);
            gathered = groups(&terms, varies);
        }
        let (right, left): (Vec<_>, Vec<_>) = gathered.into_iter().partition(|group| group.varying.factors.is_empty());
        let left = self.style.leading_positive(left.iter().map(|group| self.joined(group)).collect());
        let right = negated(right.into_iter().flat_map(|group| group.coefficient).collect());
        Ok(Relation::new(left, Sign::Equal, self.style.leading_positive(right)))
    }

    /// Whether `pivot`·x + `constant` = 0 is better written with the opposite signs: so that the pivot is positive,
    /// or else the right side, or else the pivot's first term.
    fn falls(&mut self, pivot: &[Monomial], constant: &[Monomial]) -> bool {
        let falls_wholly = |terms: &[Monomial]| {
            let first = terms.first()?.is_negative();
            terms.iter().all(|term| term.is_negative() == first).then_some(first)
        };
        falls_wholly(pivot).unwrap_or_else(|| match self.page.sign(&total(pivot)) {
            Some(Sign::Greater | Sign::AtLeast) => false,
            Some(Sign::Less | Sign::AtMost) => true,
            _ => falls_wholly(constant).map_or(pivot.first().is_some_and(Monomial::is_negative), |falls| !falls),
        })
    }

    /// The equation as linear in `unknown`, if it is.
    pub fn linear(&mut self, equation: &Relation, unknown: &Unknown) -> Result<Option<Linear>, Stuck> {
        let terms = self.expanded(&equation.difference())?;
        let (constant, mut varying): (Vec<_>, Vec<_>) =
            groups(&terms, |base| unknown.is_in(base)).into_iter().partition(|group| group.varying.factors.is_empty());
        let Some(Group { varying: isolated, coefficient: pivot }) = varying.pop().filter(|_| varying.is_empty()) else {
            return Ok(None);
        };
        let rest: Vec<_> = constant.into_iter().flat_map(|group| group.coefficient).collect();
        let (pivot, rest) = if self.falls(&pivot, &rest) { (negated(pivot), rest) } else { (pivot, negated(rest)) };
        let isolated = isolated.term();
        Ok(undo(&isolated, unknown, Term::number(1)).map(|_| Linear { pivot, isolated, rest }))
    }

    /// The quotient that `isolated` equals, and what must not be zero for it to exist.
    pub fn quotient(&mut self, linear: &Linear) -> Result<(Term, Vec<Statement>), Stuck> {
        let pivot = self.style.monomial(&self.drawn_out(linear.pivot.clone()));
        let mut needs = Vec::new();
        for Factor { base, .. } in &pivot.factors {
            if !self.page.is_nonzero(base) {
                needs.push(not_zero(base).into());
            }
        }
        let rest = match pivot.factors.is_empty() && pivot.coefficient.is_one() {
            true => return Ok((self.style.leading_positive(linear.rest.clone()), needs)),
            false => self.drawn_out(linear.rest.clone()),
        };
        Ok((self.style.monomial(&rest.over(&pivot)).term(), needs))
    }

    /// The value of `unknown`, from an `equation` that gives a power, logarithm or exponential of it.
    pub fn undone(&mut self, equation: &Relation, unknown: &Unknown) -> Result<Term, Stuck> {
        let Relation { lhs: isolated, rhs: value, .. } = equation;
        let (is_power, is_exponential) =
            (matches!(**isolated, Node::Pow(..)), matches!(**isolated, Node::Apply(Function::Exp, _)));
        let is_odd_number = |degree: &Rational| degree.is_int() && !(degree / Rational::from(2)).is_int();
        let is_odd = matches!(&**isolated, Node::Pow(_, degree) if degree.as_number().is_some_and(is_odd_number));
        let (sign, own) = (self.page.sign(value), if is_power { self.page.sign(&unknown.term) } else { None });
        let is_positive = matches!(own, Some(Sign::Greater | Sign::AtLeast));
        if is_odd && sign == Some(Sign::Less) && !is_positive {
            return self.root(isolated, unknown, total(&negated(monomials(value))), true);
        }
        match sign {
            Some(Sign::Equal) if is_power => return Ok(Term::number(0)),
            Some(Sign::Less | Sign::AtMost | Sign::Equal) if is_power || is_exponential => {
                let kind = if is_power && (is_odd || sign != Some(Sign::Less)) { "positive " } else { "" };
                return Err(Stuck(message("{} has no {}solution", &[equation, &kind])));
            }
            Some(Sign::Greater) => {}
            _ if is_exponential => self.page.require(Relation::with_zero(value.clone(), Sign::Greater).into()),
            _ => {}
        }
        let is_negative = !is_odd && own.is_some_and(Sign::is_upper_bound);
        let is_settled = is_negative || is_positive || (is_odd && sign == Some(Sign::Greater));
        if is_power && !is_settled {
            let positive = Relation::with_zero(unknown.term.clone(), Sign::Greater);
            if !self.scales_are_positive {
                let advice = "{} isn't linear; for its positive root, give `assume {}`";
                return Err(Stuck(message(advice, &[equation, &positive])));
            }
            self.page.require(positive.into());
        }
        self.root(isolated, unknown, value.clone(), is_negative)
    }

    fn root(&mut self, isolated: &Term, unknown: &Unknown, value: Term, is_negative: bool) -> Result<Term, Stuck> {
        let value = undo(isolated, unknown, value.clone()).unwrap_or(value);
        let value = if is_negative { -value } else { value };
        let is_numeric = !value.any(&mut |part| part.head().is_some());
        Ok(if is_numeric { total(&self.expanded(&value)?) } else { value })
    }

    /// The equation `zero` = 0 for a vector as A·x = b, and its solution A⁻¹·b with the matrix A.
    pub fn for_vector(&mut self, zero: &Term, unknown: &Unknown) -> Result<Option<(Relation, Term, Term)>, Stuck> {
        let terms = self.expanded(zero)?;
        let mut common = common_factor(&terms);
        common.factors.retain(|factor| self.page.is_nonzero(&factor.base));
        let terms = terms.into_iter().map(|term| term.over(&common));
        let (mut matrix, mut right): (Vec<_>, Vec<_>) = terms.partition(|term| unknown.is_in(&term.term()));
        let Some(shape) = &unknown.symbol.kind().shape else { return Ok(None) };
        let is_scalar =
            matrix.iter().all(|term| term.factors.iter().filter(|factor| is_matrix(&factor.base)).count() == 1);
        for term in &mut matrix {
            let is_last = term.factors.pop().is_some_and(|factor| factor.base == unknown.term);
            if !is_last || unknown.is_in(&term.term()) {
                return Ok(None);
            }
            if !is_scalar && !is_matrix(&term.term()) {
                term.multiply(&Term::new(Node::Identity(shape.rows.clone())), 1);
            }
        }
        matrix.sort_by_key(|term| term.factors.iter().any(|factor| matches!(*factor.base, Node::Identity(_))));
        match matrix.first() {
            None => return Ok(None),
            Some(first) if first.is_negative() => matrix = negated(matrix),
            Some(_) => right = negated(right),
        }
        let (matrix, right) = (total(&matrix), self.style.leading_positive(right));
        let inverse = if is_scalar { Term::number(1) / matrix.clone() } else { matrix.clone().pow(Term::number(-1)) };
        let value = total(&monomials(&(inverse * right.clone())));
        let left = Monomial::of(&(matrix.clone() * unknown.term.clone())).term();
        Ok(Some((Relation::new(left, Sign::Equal, right), value, matrix)))
    }
}

/// `term` ≠ 0, with u − f ≠ 0 as u ≠ f.
fn not_zero(term: &Term) -> Relation {
    match &monomials(term)[..] {
        [more, less] if less.is_negative() && !has_sum(term) => {
            Relation::new(more.term(), Sign::Unequal, less.clone().negated().term())
        }
        _ => Relation::with_zero(term.clone(), Sign::Unequal),
    }
}

/// The value of `unknown` when `isolated` has `value`. Of a square, it is the root that isn't negative.
fn undo(isolated: &Term, unknown: &Unknown, value: Term) -> Option<Term> {
    match &**isolated {
        _ if *isolated == unknown.term => Some(value),
        Node::Pow(base, two) if *two == Term::number(2) => undo(base, unknown, value.apply(Function::Sqrt)),
        Node::Pow(base, exponent) if *base == unknown.term && !unknown.is_in(exponent) => {
            Some(value.pow(Monomial::of(&(Term::number(1) / exponent.clone())).term()))
        }
        Node::Apply(Function::Log, argument) => undo(argument, unknown, value.apply(Function::Exp)),
        Node::Apply(Function::Exp, argument) => undo(argument, unknown, value.apply(Function::Log)),
        _ => None,
    }
}
