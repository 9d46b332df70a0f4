//! Notation that only makes sense after a declaration. Without one, Var(X) is 0 and (AB)ᵀ is AB, which nobody means.

use crate::syntax::{Notation, show};
use crate::term::{Accent, Claim, Function, Node, Sorts, Symbol, Term};

/// The declaration that `claim` seems to lack, in a file that has none of its kind.
pub fn undeclared(claim: &Claim, has_random: bool, has_matrices: bool) -> Option<String> {
    let mut advice = None;
    let mut note = |part: &Term| {
        let named =
            |is_meant: fn(&Symbol) -> bool| first_name(part, is_meant).map(|name| show(&name, Notation::Unicode));
        let missing = match &**part {
            Node::Expectation(_) | Node::Covariance(..) if !has_random => {
                let name = capitals_under_moments(part).first().map(|name| show(name, Notation::Unicode));
                name.map(|name| format!("{name} is a constant here: declare `random {name}`"))
            }
            Node::Apply(Function::Transpose | Function::Trace | Function::Determinant, _) if !has_matrices => {
                named(is_capital).map(|name| format!("{name} is a number here: declare `matrix {name}: n x p`"))
            }
            Node::Name(..) if !has_matrices => {
                named(has_arrow).map(|name| format!("{name} is a number here: declare `vector {name}: n`"))
            }
            Node::Derivative(body, by)
                if body.is_bare_name() && body.head().is_some_and(is_dependent) && body != by =>
            {
                let name = show(body, Notation::Unicode);
                Some(format!("{name} is a constant here: declare `function {name}`, or define it with `let`"))
            }
            _ => None,
        };
        advice = advice.take().or(missing);
    };
    claim.sides().filter(|side| !side.has(Sorts::MATRIX | Sorts::RANDOM_NAME)).for_each(|side| side.each(&mut note));
    advice
}

/// The X and Y of Cov(aX, Y), which are meant to be random.
pub fn capitals_under_moments(term: &Term) -> Vec<Term> {
    let mut names = Vec::new();
    term.each(&mut |moment| {
        if matches!(**moment, Node::Expectation(_) | Node::Covariance(..)) {
            moment.each(&mut |part| {
                if matches!(&**part, Node::Name(name, _) if is_capital(name)) && !names.contains(part) {
                    names.push(part.clone());
                }
            });
        }
    });
    names
}

fn first_name(term: &Term, is_meant: fn(&Symbol) -> bool) -> Option<Term> {
    let mut found = None;
    term.each(&mut |part| {
        if matches!(&**part, Node::Name(name, _) if is_meant(name)) {
            found.get_or_insert_with(|| part.clone());
        }
    });
    found
}

fn is_capital(name: &Symbol) -> bool {
    !name.kind().integer && name.spelling().is_capital()
}

fn has_arrow(name: &Symbol) -> bool {
    name.spelling().accents.contains(&Accent::Arrow)
}

/// Any letter but those that stand for constants.
fn is_dependent(name: &Symbol) -> bool {
    name.serial() == 0 && !["a", "b", "c", "k", "n", "C"].contains(&name.spelling().letters.as_str())
}
