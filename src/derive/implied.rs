//! The declarations that ‖y − Xβ‖² or E((X − c)²) implies, for a task that has none.

use super::monomial::{Monomial, monomials};
use crate::check::derivation::capitals_under_moments;
use crate::syntax::{Notation, show};
use crate::term::{Function, Node, Spelling, Term};

/// Declarations for an expression with a norm or a transpose in it, which was read as if all were numbers.
///
/// The unknown has p entries. A capital letter before it is a matrix: p × p after its transpose, and else n × p, with
/// the names that are added to that product of n entries. Any other capital is n × n, and a name that is added to the
/// unknown or transposed has its size.
pub fn shapes(expression: &Term, unknown: &Term) -> Vec<String> {
    let expression = &with_transposes(expression);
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
                [.., matrix, last] if last != unknown && !is_capital(last) && is_transposed_capital(matrix) => {
                    note(last, "n");
                    continue;
                }
                [.., before, last] if *before == transposed && !is_capital(last) => {
                    note(last, "p");
                    continue;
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

/// Plain `x^T` before another factor is a transpose, unless T is a name elsewhere or the base has a number in it.
fn with_transposes(expression: &Term) -> Term {
    let is_mark =
        |term: &Term| term.is_bare_name() && term.head().is_some_and(|name| *name.spelling() == Spelling::plain("T"));
    let read = expression.replace(&mut |part| {
        let Node::Mul(factors) = &**part else { return None };
        let factor = |(place, factor): (usize, &Term)| match &**factor {
            Node::Pow(base, mark) if is_mark(mark) && place + 1 < factors.len() && !is_rate(base) => {
                with_transposes(base).apply(Function::Transpose)
            }
            _ => with_transposes(factor),
        };
        Some(Term::product(factors.iter().enumerate().map(factor).collect()))
    });
    if read.any(&mut |part| is_mark(part)) { expression.clone() } else { read }
}

/// 1 + r, or a letter such as γ that is raised to a number of periods.
fn is_rate(base: &Term) -> bool {
    let is_number = |term: &Term| term.as_number().is_some();
    match &**base {
        Node::Add(terms) => terms.iter().any(is_number),
        Node::Name(name, _) => name.spelling().is_rate(),
        _ => is_number(base),
    }
}

/// `random X, Y`, for the capitals that stand under E, Var or Cov.
pub fn random(expression: &Term, unknowns: &[Term]) -> Option<String> {
    let names = capitals_under_moments(expression).into_iter().filter(|name| !unknowns.contains(name));
    let names: Vec<String> = names.map(|name| show(&name, Notation::Unicode)).collect();
    (!names.is_empty()).then(|| format!("random {}", names.join(", ")))
}

/// `integer k`, for each index of an unknown xₖ that isn't known to be one.
pub fn integers(unknowns: &[Term]) -> Vec<String> {
    let is_real = |index: &&Term| index.is_bare_name() && index.head().is_some_and(|name| !name.kind().integer);
    let mut lines = Vec::new();
    for unknown in unknowns {
        let Node::Name(_, indices) = &**unknown else { continue };
        for line in indices.iter().filter(is_real).map(|index| format!("integer {}", show(index, Notation::Unicode))) {
            lines.extend((!lines.contains(&line)).then_some(line));
        }
    }
    lines
}

fn is_transposed_capital(term: &Term) -> bool {
    matches!(&**term, Node::Apply(Function::Transpose, matrix) if is_capital(matrix))
}

fn is_capital(term: &Term) -> bool {
    term.head().is_some_and(|name| name.spelling().is_capital())
}

fn lone_factor(term: &Monomial) -> Option<&Term> {
    match &term.factors[..] {
        [factor] if factor.power == 1 => Some(&factor.base),
        _ => None,
    }
}
