//! Finds the left side of an earlier equation inside a term.

use std::mem::{Discriminant, discriminant};

use smallvec::SmallVec;

use crate::term::{Defined, NameFilter, Node, Symbol, Term};

/// What each variable of a pattern stands for.
pub type Bindings = Vec<(Symbol, Term)>;

/// Files an equation under its left side: terms that can match have the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(Option<Discriminant<Node>>, u64);

impl Key {
    pub fn of(term: &Term) -> Option<Key> {
        let term = as_written(term);
        Some(Key(term.head().is_none().then(|| discriminant(&**term)), term.first_name()?))
    }

    pub fn name(self) -> NameFilter {
        NameFilter::of_likeness(self.1)
    }
}

/// x̄ as the name that the author wrote, and not as the mean that it stands for.
pub fn as_written(term: &Term) -> &Term {
    match &**term {
        Node::Defined(Defined { written, .. }) => written,
        _ => term,
    }
}

/// Whether the terms are the same but for the names of bound variables.
pub fn alike(a: &Term, b: &Term) -> bool {
    a.address() == b.address() || matches(a, b, &[], &mut Bindings::new())
}

/// Whether `term` is `pattern` with something put for each of `variables`.
pub fn matches(pattern: &Term, term: &Term, variables: &[Symbol], bindings: &mut Bindings) -> bool {
    if let Node::Name(symbol, indices) = &**pattern
        && indices.is_empty()
    {
        if let Some((_, value)) = bindings.iter().rev().find(|(variable, _)| variable == symbol) {
            return value == term;
        }
        if variables.contains(symbol) {
            bindings.push((symbol.clone(), term.clone()));
            return true;
        }
    }
    if let (Node::Defined(a), Node::Defined(b)) = (&**pattern, &**term)
        && (a.mean_of.is_some() && a.written.head().is_none())
    {
        return matches(&a.body, &b.body, variables, bindings);
    }
    let (pattern, term) = (as_written(pattern), as_written(term));
    if !same_node(pattern, term) {
        return false;
    }
    let bound = match (&**pattern, &**term) {
        (Node::Big(_, a, _), Node::Big(_, b, _)) => Some((a.variable.clone(), Term::name(&b.variable))),
        _ => None,
    };
    let variable = bound.as_ref().map(|(variable, _)| variable.clone());
    bindings.extend(bound);
    let (parts, others) = (children(pattern), children(term));
    let all = parts.len() == others.len() && parts.iter().zip(others).all(|(a, b)| matches(a, b, variables, bindings));
    bindings.retain(|(symbol, _)| Some(symbol) != variable.as_ref());
    all
}

fn children(term: &Term) -> SmallVec<[&Term; 6]> {
    let mut children = SmallVec::new();
    term.each_child(&mut |child| children.push(child));
    children
}

/// Whether two nodes agree in all but their children.
fn same_node(a: &Node, b: &Node) -> bool {
    match (a, b) {
        (Node::Number(a), Node::Number(b)) | (Node::Filled(a, _), Node::Filled(b, _)) => a == b,
        (Node::Name(a, _), Node::Name(b, _)) | (Node::At { variable: a, .. }, Node::At { variable: b, .. }) => a == b,
        (Node::Apply(f, _), Node::Apply(g, _)) => f == g,
        (Node::Call(f), Node::Call(g)) => f.function == g.function && f.derivatives == g.derivatives,
        (Node::Grid(a), Node::Grid(b)) => a.len() == b.len(),
        (Node::Big(f, a, _), Node::Big(g, b, _)) => {
            f == g && a.conditions.iter().map(|c| c.sign).eq(b.conditions.iter().map(|c| c.sign))
        }
        _ => discriminant(a) == discriminant(b),
    }
}

/// Puts all the values for their variables at once, so that f(x, y) can become f(y, x).
pub fn instantiate(term: &Term, bindings: &[(Symbol, Term)]) -> Term {
    if let [(variable, value)] = bindings {
        return term.substitute(variable, value);
    }
    // The serials of binders count up from 1, so the highest is free.
    let stand_in = |variable: &Symbol| Symbol::bound(variable.spelling().clone(), variable.kind().clone(), u32::MAX);
    let apart = bindings.iter().fold(term.clone(), |term, (v, _)| term.substitute(v, &Term::name(&stand_in(v))));
    bindings.iter().fold(apart, |term, (v, value)| term.substitute(&stand_in(v), value))
}
