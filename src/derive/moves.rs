//! The next line that a teacher would write: one law applied everywhere, and the rest left as it is.
//! These only propose. The page proves each line before it takes it.

use super::kept::free_indices;
use super::monomial::{Factor, Monomial, is_matrix, monomials, total};
use crate::scope;
use crate::term::{Binder, Function, HOLE, Kind, Node, Operator, Range, Sorts, Symbol, Term};

pub fn sum(binder: &Binder, summand: Term) -> Term {
    Term::new(Node::Big(Operator::Sum, binder.clone(), summand))
}

pub fn has_sum(term: &Term) -> bool {
    term.has(Sorts::SUM)
}

/// Replaces parts of `term` as it is written, so not inside definitions.
pub fn replace_written(term: &Term, replacement: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
    term.replace(&mut |part| replacement(part).or_else(|| matches!(**part, Node::Defined(_)).then(|| part.clone())))
}

fn replace_sums(term: &Term, change: &mut impl FnMut(&Binder, &Term) -> Option<Term>) -> Term {
    // Most summands have none, and to look is quicker than to rebuild.
    if !has_sum(term) {
        return term.clone();
    }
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
    let split = |part: &Term| {
        let Node::Apply(Function::Log, argument) = &**part else { return None };
        let is_plain = |factor: &Factor| match &*factor.base {
            Node::Name(_, indices) => factor.power > 0 && indices.is_empty(),
            base => *base == Node::Pi,
        };
        let stays = !has_unknown(argument) || Monomial::of(argument).factors.iter().all(is_plain);
        (!stays).then(|| logarithm(argument))
    };
    replace_written(term, &mut |part| match &**part {
        Node::Mul(factors) => {
            let (place, terms) =
                factors.iter().enumerate().find_map(|(place, factor)| Some((place, split(factor)?)))?;
            let others = Term::product([&factors[..place], &factors[place + 1..]].concat());
            Some(total(&scaled(terms, &others)))
        }
        _ => split(part).map(|terms| total(&terms)),
    })
}

fn scaled(terms: Vec<Monomial>, by: &Term) -> Vec<Monomial> {
    terms.into_iter().map(|term| Monomial::of(by).times(&term)).collect()
}

/// The terms of the logarithm of `argument`.
fn logarithm(argument: &Term) -> Vec<Monomial> {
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

/// Σxᵢ = n·x̄, for each sum that `is_wanted` picks by its summand, if that is made of data alone, without brackets.
pub fn sums_as_means(term: &Term, is_wanted: &impl Fn(&Term) -> bool) -> Term {
    replace_sums(term, &mut |binder, summand| {
        let length = length(binder).filter(|_| is_wanted(summand) && is_data(summand, &binder.variable))?;
        summand.mentions(&binder.variable).then(|| length * scope::mean(binder, summand))
    })
}

fn is_data(term: &Term, index: &Symbol) -> bool {
    match &**term {
        Node::Number(_) => true,
        Node::Name(_, indices) => matches!(&indices[..], [only] if only.head() == Some(index)),
        Node::Mul(factors) => factors.iter().all(|factor| is_data(factor, index)),
        Node::Div(a, b) | Node::Pow(a, b) => is_data(a, index) && is_data(b, index),
        Node::Apply(Function::Log | Function::Exp | Function::Sqrt, argument) => is_data(argument, index),
        _ => false,
    }
}

/// How many parts `term` has as it is written.
pub fn size(term: &Term) -> usize {
    let mut parts = 1;
    if !matches!(**term, Node::Defined(_) | Node::Name(..)) {
        term.each_child(&mut |child| parts += size(child));
    }
    parts
}

/// The name of the column that `term` is, if it is a family at `index` whose other indices are numbers.
pub fn column_of(term: &Term, index: &Symbol) -> Option<Term> {
    let Node::Name(family, indices) = &**term else { return None };
    let running = indices.iter().filter(|place| place.head() == Some(index)).count();
    let mut indices = indices.iter();
    let mut spelling = family.spelling().clone();
    let mut is_column = running == 1;
    for script in [&mut spelling.subscript, &mut spelling.superscript] {
        script.retain_mut(|part| match (part == HOLE).then(|| indices.next()).flatten() {
            Some(place) if place.head() == Some(index) => false,
            Some(place) => {
                is_column &= place.as_number().inspect(|number| *part = number.to_string().into()).is_some();
                true
            }
            None => true,
        });
    }
    is_column.then(|| Term::name(&Symbol::new(spelling, Kind::default())))
}

/// `term` in the names of columns: log x for log xᵢ.
pub fn without_indices(term: &Term) -> Term {
    let indices = free_indices(term);
    replace_written(term, &mut |part| indices.iter().find_map(|index| column_of(part, index)))
}
