//! The shapes that ‖y − Xβ‖² implies, for a task that declares none.

use super::monomial::{Monomial, monomials};
use crate::syntax::{Notation, show};
use crate::term::{Function, Node, Term};

/// Declarations for an expression with a norm or a transpose in it, which was read as if all were numbers.
///
/// The unknown has p entries. A capital letter before it is a matrix: p × p after its transpose, and else n × p, with
/// the names that are added to that product of n entries. Any other capital is n × n, and a name that is added to the
/// unknown or transposed has its size.
pub fn implied(expression: &Term, unknown: &Term) -> Vec<String> {
    if !expression.any(&mut |part| matches!(**part, Node::Apply(Function::Norm | Function::Transpose, _))) {
        return Vec::new();
    }
    let transposed = unknown.clone().apply(Function::Transpose);
    let mut shapes: Vec<(Term, &str)> = Vec::new();
    let mut note = |name: &Term, shape| {
        if matches!(**name, Node::Name(..)) && shapes.iter().all(|(known, _)| known != name) {
            shapes.push((name.clone(), shape));
        }
    };
    expression.each(&mut |part| {
        let terms = if matches!(**part, Node::Add(_) | Node::Mul(_)) { monomials(part) } else { Vec::new() };
        for term in &terms {
            let bases: Vec<_> = term.factors.iter().map(|factor| &factor.base).collect();
            let size = match bases[..] {
                [.., before, matrix, last] if *before == transposed && last == unknown && is_capital(matrix) => {
                    note(matrix, "p x p");
                    continue;
                }
                [.., matrix, last] if last == unknown && is_capital(matrix) => {
                    note(matrix, "n x p");
                    "n"
                }
                [only] if only == unknown => "p",
                _ => continue,
            };
            terms.iter().filter_map(lone_factor).filter(|name| *name != unknown).for_each(|name| note(name, size));
        }
    });
    note(unknown, "p");
    expression.each(&mut |part| match &**part {
        _ if is_capital(part) => note(part, "n x n"),
        Node::Apply(Function::Transpose, name) if !is_capital(name) => note(name, "p"),
        _ => {}
    });
    let declaration = |(name, shape): &(Term, &str)| {
        format!("{} {}: {shape}", if shape.len() == 1 { "vector" } else { "matrix" }, show(name, Notation::Unicode))
    };
    shapes.iter().map(declaration).collect()
}

fn is_capital(term: &Term) -> bool {
    term.head().is_some_and(|name| name.spelling().letters.starts_with(char::is_uppercase))
}

fn lone_factor(term: &Monomial) -> Option<&Term> {
    match &term.factors[..] {
        [factor] if factor.power == 1 => Some(&factor.base),
        _ => None,
    }
}
