//! The next line that a teacher would write: one law applied everywhere, and the rest left as it is.
//! These only propose. The page proves each line before it takes it.

use super::monomial::{Factor, Monomial, monomials, total};
use crate::scope;
use crate::term::{Binder, Function, Node, Operator, Range, Term};

pub fn sum(binder: &Binder, summand: Term) -> Term {
    Term::new(Node::Big(Operator::Sum, binder.clone(), summand))
}

pub fn has_sum(term: &Term) -> bool {
    term.any(&mut |part| matches!(**part, Node::Big(Operator::Sum, ..)))
}

/// Replaces parts of `term` as it is written, so not inside definitions.
pub fn replace_written(term: &Term, replacement: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
    term.replace(&mut |part| replacement(part).or_else(|| matches!(**part, Node::Defined(_)).then(|| part.clone())))
}

fn replace_sums(term: &Term, change: &mut impl FnMut(&Binder, &Term) -> Option<Term>) -> Term {
    replace_written(term, &mut |part| match &**part {
        Node::Big(Operator::Sum, binder, summand) => change(binder, summand),
        _ => None,
    })
}

/// Writes out the definitions that `is_wanted` picks.
pub fn unfold(term: &Term, is_wanted: &impl Fn(&Term) -> bool) -> Term {
    replace_written(term, &mut |part| match &**part {
        Node::Defined(defined) if is_wanted(part) => Some(unfold(&defined.body, is_wanted)),
        _ => None,
    })
}

/// ‖v‖² = vᵀv
pub fn square_norms(term: &Term) -> Term {
    replace_written(term, &mut |part| match &**part {
        Node::Pow(base, two) if *two == Term::number(2) => match &**base {
            Node::Apply(Function::Norm, vector) => Some(vector.clone().apply(Function::Transpose) * vector.clone()),
            _ => None,
        },
        _ => None,
    })
}

/// log ∏aᵢ = Σ log aᵢ
pub fn log_of_products(term: &Term) -> Term {
    replace_written(term, &mut |part| match &**part {
        Node::Apply(Function::Log, argument) if let Node::Big(Operator::Product, binder, factor) = &**argument => {
            Some(sum(binder, log_of_products(&factor.clone().apply(Function::Log))))
        }
        _ => None,
    })
}

/// Takes apart each logarithm that has a product, a power or an exponential to give up, but not log(2πσ²).
pub fn split_logs(term: &Term, has_unknown: &impl Fn(&Term) -> bool) -> Term {
    replace_written(term, &mut |part| {
        let Node::Apply(Function::Log, argument) = &**part else { return None };
        let Monomial { factors, .. } = Monomial::of(argument);
        let is_plain = |factor: &Factor| factor.power > 0 && matches!(*factor.base, Node::Pi | Node::Name(..));
        let is_indexed = |factor: &Factor| matches!(&*factor.base, Node::Name(_, indices) if !indices.is_empty());
        let stays = !has_unknown(argument) || factors.iter().all(|factor| is_plain(factor) && !is_indexed(factor));
        (!stays).then(|| total(&logarithm(argument)))
    })
}

/// The terms of the logarithm of `argument`.
fn logarithm(argument: &Term) -> Vec<Monomial> {
    let scaled = |terms: Vec<Monomial>, by: &Term| -> Vec<Monomial> {
        terms.into_iter().map(|term| Monomial::of(by).times(&term)).collect()
    };
    let whole = |argument: &Term| vec![Monomial::of(&argument.clone().apply(Function::Log))];
    match &**argument {
        Node::Number(value) if value.is_one() => Vec::new(),
        Node::Mul(factors) => factors.iter().flat_map(logarithm).collect(),
        Node::Div(above, below) => [logarithm(above), scaled(logarithm(below), &Term::number(-1))].concat(),
        Node::Apply(Function::Exp, exponent) => monomials(exponent),
        Node::Apply(Function::Sqrt, radicand) => scaled(whole(radicand), &(Term::number(1) / Term::number(2))),
        Node::Big(Operator::Product, binder, factor) => vec![Monomial::of(&sum(binder, total(&logarithm(factor))))],
        // σ² may be the unknown, and σ may be negative.
        Node::Pow(base, two) if *two == Term::number(2) && matches!(&**base, Node::Name(..)) => whole(argument),
        Node::Pow(base, exponent) if matches!(**base, Node::Mul(_)) => scaled(whole(base), exponent),
        Node::Pow(base, exponent) => scaled(logarithm(base), exponent),
        _ => whole(argument),
    }
}

/// Σ(aᵢ − bᵢ) = Σaᵢ − Σbᵢ
pub fn split_sums(term: &Term) -> Term {
    replace_sums(term, &mut |binder, summand| Some(split(binder, &split_sums(summand))))
}

fn split(binder: &Binder, summand: &Term) -> Term {
    match &**summand {
        Node::Add(terms) => Term::sum(terms.iter().map(|term| split(binder, term)).collect()),
        Node::Neg(term) => -split(binder, term),
        _ => sum(binder, summand.clone()),
    }
}

/// Σc·aᵢ = c·Σaᵢ, and Σc = nc.
pub fn factor_sums(term: &Term) -> Term {
    replace_sums(term, &mut |binder, summand| {
        let summand = factor_sums(summand);
        let is_matrix = super::monomial::is_matrix;
        let (inside, outside) = Monomial::of(&summand).part(|base| base.mentions(&binder.variable) || is_matrix(base));
        let rest = match length(binder) {
            Some(length) if inside.factors.is_empty() => length,
            _ => sum(binder, inside.term()),
        };
        Some(outside.times(&Monomial::of(&rest)).term())
    })
}

/// How many terms a sum has, if it runs from 1.
pub fn length(binder: &Binder) -> Option<Term> {
    match &binder.range {
        Range::Between(low, high) if *low == Term::number(1) && binder.conditions.is_empty() => Some(high.clone()),
        _ => None,
    }
}

/// Σxᵢ = n·x̄, for each sum of a product of data that `is_wanted` picks by its summand.
pub fn sums_as_means(term: &Term, is_wanted: &impl Fn(&Term) -> bool) -> Term {
    replace_sums(term, &mut |binder, summand| {
        let index = [Term::name(&binder.variable)];
        let is_datum = |factor: &Factor| factor.power > 0 && matches!(&*factor.base, Node::Name(_, is) if *is == index);
        let Monomial { coefficient, factors } = Monomial::of(summand);
        let fits = coefficient.is_one() && !factors.is_empty() && factors.iter().all(is_datum) && is_wanted(summand);
        length(binder).filter(|_| fits).map(|length| length * scope::mean(binder, summand))
    })
}
