//! The names in a term, and what kind of thing stands on the left of an equation.

use rustc_hash::FxHashSet;

use super::pattern::as_written;
use crate::term::{Defined, Function, Node, Rational, Sorts, Symbol, Term};

pub type Names = FxHashSet<Symbol>;

/// The free names and functions in `terms`. A mean counts with what it is the mean of.
pub fn names_of<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Names {
    let mut names = Names::with_capacity_and_hasher(14, Default::default());
    for term in terms {
        term.each(&mut |part| names.extend(part.head().filter(|name| name.serial() == 0).cloned()));
    }
    names
}

/// The variables of differentiation in `term`.
pub fn varied(term: &Term) -> Vec<Symbol> {
    let mut found = Vec::new();
    if term.has(Sorts::DERIVATIVE) {
        if let Node::Derivative(_, by) = &**term {
            found.extend(variable(by).cloned());
        }
        term.each_child(&mut |part| found.append(&mut varied(part)));
    }
    found
}

/// The matrices that stand transposed on their own in `term`, each once.
pub fn transposed(term: &Term) -> Vec<Symbol> {
    let mut found = Vec::new();
    term.each(&mut |part| {
        if let Node::Apply(Function::Transpose, matrix) = &**part {
            found.extend(matrix.head().filter(|name| !found.contains(*name)).cloned());
        }
    });
    found
}

/// The name in what a derivative is taken by: s, xₖ, σ² or an entry of a vector.
pub fn variable(by: &Term) -> Option<&Symbol> {
    match &**by {
        Node::Pow(base, _) | Node::Entry(base, ..) | Node::Apply(_, base) => variable(base),
        _ => as_written(by).head(),
    }
}

/// The name that an equation with this left side could define: `S`, `ŷᵢ`, `x̄`, `f(x)` or `σ̂²`.
pub fn definable(left: &Term) -> Option<&Symbol> {
    match &**left {
        Node::Name(symbol, _) => Some(symbol),
        Node::Entry(matrix, ..) => matrix.head(),
        Node::Call(call) if call.derivatives.is_empty() => Some(&call.function),
        Node::Defined(Defined { written, fact: None, .. }) => written.head(),
        _ => squared_name(left).and_then(|name| name.head()),
    }
}

/// The σ of σ².
pub fn squared_name(term: &Term) -> Option<&Term> {
    match &**term {
        Node::Pow(base, power) if matches!(**base, Node::Name(..)) && power.as_number() == Some(&Rational::from(2)) => {
            Some(base)
        }
        _ => None,
    }
}

pub fn is_zero(term: &Term) -> bool {
    match &**term {
        Node::Number(value) | Node::Filled(value, _) => value.is_zero(),
        _ => false,
    }
}

pub fn is_random(term: &Term) -> bool {
    term.has(Sorts::RANDOM_NAME)
}

/// Whether no name stands in it.
pub fn is_numeric(term: &Term) -> bool {
    !term.has(Sorts::FREE_NAME)
}

/// ∂f/∂x or f′(x), perhaps at a point.
pub fn is_derivative(term: &Term) -> bool {
    match &**term {
        Node::Derivative(..) => true,
        Node::Call(call) => !call.derivatives.is_empty(),
        Node::At { body, .. } => is_derivative(body),
        _ => false,
    }
}

/// Whether a right side ends in a term of noise, as that of a model does.
pub fn has_noise(right: &Term) -> bool {
    let Node::Add(terms) = &**right else { return false };
    let Some(Node::Name(last, _)) = terms.last().map(|term| &**term) else { return false };
    last.kind().random || matches!(last.spelling().letters.as_str(), "ε" | "e" | "u" | "E")
}
