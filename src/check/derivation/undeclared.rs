//! Notation that only makes sense after a declaration. Without one, Var(X) is 0 and (AB)ᵀ is AB, which nobody means.

use crate::syntax::{Notation, show};
use crate::term::{Accent, Claim, Function, Node, Sorts, Symbol, Term};

/// The declaration that `claim` seems to lack, in a file that has none of its kind.
pub fn undeclared(claim: &Claim, has_random: bool, has_matrices: bool) -> Option<String> {
    let shown = |name: &Term| show(name, Notation::Unicode);
    let lacks = |part: &Term| match &**part {
        Node::Expectation(_) | Node::Covariance(..) if !has_random => {
            let name = shown(capitals(part).first()?);
            Some(format!("{name} is a constant here: declare `random {name}`"))
        }
        Node::Apply(Function::Transpose | Function::Trace | Function::Determinant, _) if !has_matrices => {
            let name = shown(capitals(part).first()?);
            Some(format!("{name} is a number here: declare `matrix {name}: n x p`"))
        }
        Node::Name(name, _) if !has_matrices && name.spelling().accents.contains(&Accent::Arrow) => {
            let name = shown(part);
            Some(format!("{name} is a number here: declare `vector {name}: n`"))
        }
        Node::Derivative(body, by) if body.is_bare_name() && body.head().is_some_and(is_dependent) && body != by => {
            let name = shown(body);
            Some(format!("{name} is a constant here: declare `function {name}`, or define it with `let`"))
        }
        _ => None,
    };
    let mut advice = None;
    let mut note = |part: &Term| advice = advice.take().or_else(|| lacks(part));
    claim.sides().filter(|side| !side.has(Sorts::MATRIX | Sorts::RANDOM_NAME)).for_each(|side| side.each(&mut note));
    advice
}

/// The X and Y of Cov(aX, Y), which are meant to be random.
pub fn capitals_under_moments(term: &Term) -> Vec<Term> {
    let mut names = Vec::new();
    term.each(&mut |moment| {
        if matches!(**moment, Node::Expectation(_) | Node::Covariance(..)) {
            for name in capitals(moment) {
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
    });
    names
}

/// The capitals in `term` that aren't sizes, as often as they stand there.
fn capitals(term: &Term) -> Vec<Term> {
    let mut found = Vec::new();
    term.each(&mut |part| {
        if matches!(&**part, Node::Name(name, _) if !name.kind().integer && name.spelling().is_capital()) {
            found.push(part.clone());
        }
    });
    found
}

/// Any letter but those that stand for constants.
fn is_dependent(name: &Symbol) -> bool {
    name.serial() == 0 && !["a", "b", "c", "k", "n", "C"].contains(&name.spelling().letters.as_str())
}
