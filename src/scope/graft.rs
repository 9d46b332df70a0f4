//! Reading an edited part of a tree without the rest, which is how hundreds of edits are tried quickly.
//!
//! The rest keeps the meaning that it had. An edit can change that, as x ↦ X turns |x| into a determinant, so a graft
//! only says which edits are worth reading in full.

use std::cell::OnceCell;

use super::resolve::Resolver;
use super::{Reading, Scope};
use crate::finding::Span;
use crate::syntax::Tree;
use crate::term::{Symbol, Term};

/// A tree that has been read, with the place of each of its sums and terms.
pub struct Rootstock<'s> {
    scope: &'s Scope,
    folded: Term,
    places: Vec<Place>,
}

pub struct Place {
    span: Span,
    term: Term,
    /// The variables of the binders around it.
    bound: Vec<(Term, Symbol)>,
    /// Whether it means the same on its own, and stands unchanged in the whole.
    is_separable: OnceCell<bool>,
}

impl Place {
    pub fn new(term: &Term, span: &Span, bound: &[(Term, Symbol)]) -> Self {
        Place { span: span.clone(), term: term.clone(), bound: bound.to_vec(), is_separable: OnceCell::new() }
    }
}

impl<'s> Rootstock<'s> {
    pub fn new(scope: &'s Scope, tree: &Tree) -> Option<Self> {
        let mut resolver = Resolver { places: Some(Vec::new()), ..Resolver::new(scope) };
        let folded = resolver.term(&scope.words.respell(tree)).ok()?;
        Some(Rootstock { scope, folded, places: resolver.places? })
    }

    /// The place of `part`, if another tree can be read there.
    pub fn place_of(&self, part: &Tree) -> Option<&Place> {
        let place = self.places.iter().rfind(|place| place.span == part.span)?;
        let is_separable = || {
            let alone = self.resolver(place).term(&self.scope.words.respell(part));
            alone.is_ok_and(|alone| {
                alone.likeness() == place.term.likeness() && self.with(place, &alone).address() != self.folded.address()
            })
        };
        place.is_separable.get_or_init(is_separable).then_some(place)
    }

    /// The meaning of the whole, with `tree` at `place`.
    pub fn graft(&self, place: &Place, tree: &Tree) -> Option<Reading> {
        let mut resolver = self.resolver(place);
        let folded = self.with(place, &resolver.term(&self.scope.words.respell(tree)).ok()?);
        self.scope.fitted(&self.scope.definitions.unfold(&folded).ok()?, &folded, resolver.guess).ok()
    }

    fn resolver(&self, place: &Place) -> Resolver<'s> {
        Resolver { bound: place.bound.clone(), ..Resolver::new(self.scope) }
    }

    fn with(&self, place: &Place, new: &Term) -> Term {
        self.folded.replace(&mut |part| match part.address() == place.term.address() {
            true => Some(new.clone()),
            false => (!part.may_hold(&place.term)).then(|| part.clone()),
        })
    }
}
