//! Makes a side safe to hand to the algebra, which takes every name for an independent constant.
//!
//! An author who writes ∂L/∂w or E(Y) knows that L depends on w and that Y is random. Where a definition says
//! how, it is unfolded. Where none does, the term becomes opaque, for the algebra would prove that it is 0 or Y.

use super::names::{is_numeric, is_random, variable};
use super::pattern::as_written;
use super::rewrite::{Rewriter, apply};
use crate::term::{Call, Defined, Kind, Node, Sorts, Spelling, Symbol, Term};

impl Rewriter<'_> {
    pub fn seal(&mut self, side: &Term) -> Term {
        if !side.has(Sorts::MOMENT | Sorts::DERIVATIVE | Sorts::DEFINED) {
            return side.clone();
        }
        let side = self.expose(side);
        let sight = Sight {
            derivative: side.has(Sorts::DERIVATIVE)
                && side.any(&mut |term| matches!(&**term, Node::Derivative(body, by) if depends(body, by))),
            moment: side.has(Sorts::MOMENT) && side.any(&mut |term| is_moment(term) && is_random(term)),
        };
        self.hide(&side, sight)
    }

    fn expose(&mut self, term: &Term) -> Term {
        if !term.has(Sorts::MOMENT | Sorts::DERIVATIVE) {
            return term.clone();
        }
        let term = self.inside(term, &mut Self::expose);
        match &*term {
            Node::Derivative(_, by) => {
                self.inside(&term, &mut |rewriter, body| rewriter.unfold_where(body, &|body| depends(body, by)))
            }
            _ if is_moment(&term) => self.inside(&term, &mut Self::expose_randomness),
            _ => term,
        }
    }

    fn expose_randomness(&mut self, term: &Term) -> Term {
        match term.head() {
            Some(name) if name.kind().random => term.clone(),
            Some(_) => self.unfold_where(term, &is_random),
            None => self.inside(term, &mut Self::expose_randomness),
        }
    }

    fn hide(&mut self, term: &Term, sight: Sight) -> Term {
        if !term.any(&mut |part| sight.misses(part) || self.is_redefined_bar(part)) {
            return term.clone();
        }
        if self.is_redefined_bar(term) {
            return as_written(term).clone();
        }
        let sealed = self.inside(term, &mut |rewriter, part| rewriter.hide(part, sight));
        if !sight.misses(term) {
            return sealed;
        }
        self.met_hidden = true;
        opaque(&sealed)
    }

    /// The document's own definition of x̄ overrides the convention that it is the mean.
    fn is_redefined_bar(&self, term: &Term) -> bool {
        matches!(&**term, Node::Defined(Defined { fact: None, written, .. }) if written.head().is_some())
            && self.ledger.about(term).any(|entry| entry.role.defines() && apply(entry, term).is_some())
    }
}

/// Whether some derivative, or some moment, of a side shows what it depends on. The others are then of constants.
#[derive(Clone, Copy)]
struct Sight {
    derivative: bool,
    moment: bool,
}

impl Sight {
    fn misses(self, term: &Term) -> bool {
        match &**term {
            Node::Derivative(body, by) => {
                !depends(body, by) && !is_numeric(body) && (!self.derivative || body.head().is_some())
            }
            _ => is_moment(term) && !self.moment,
        }
    }
}

fn depends(body: &Term, by: &Term) -> bool {
    variable(by).is_some_and(|name| body.mentions(name))
}

fn is_moment(term: &Term) -> bool {
    matches!(**term, Node::Expectation(_) | Node::Covariance(..))
}

/// A derivative or a moment as an unknown function of what stands in it.
fn opaque(term: &Term) -> Term {
    let (letters, like) = match &**term {
        Node::Derivative(_, by) => ("∂", by),
        Node::Expectation(body) => ("E", body),
        _ => ("Cov", term),
    };
    let shape = like.head().and_then(|name| name.kind().shape.clone());
    let mut arguments = Vec::new();
    term.each_child(&mut |part| arguments.push(part.clone()));
    let function = Symbol::new(Spelling::plain(letters), Kind { shape, ..Kind::default() });
    Term::new(Node::Call(Call { function, arguments, derivatives: Default::default(), opaque: true }))
}
