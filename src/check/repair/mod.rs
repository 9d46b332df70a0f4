//! The small edit of a written side with which a false step is proved.

use super::search::Search;
use crate::finding::{Span, Step};
use crate::syntax::{Dialect, Tree};
use crate::term::Claim;

/// One side of a relation sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    Left,
    Right,
}

/// An expression as its author wrote it.
#[derive(Clone, Copy, Debug)]
pub struct Written<'a> {
    pub tree: &'a Tree,
    /// The text that the tree's spans point into.
    pub text: &'a str,
}

/// A step that isn't proved.
#[derive(Clone, Copy, Debug)]
pub struct Suspect<'a> {
    pub left: Written<'a>,
    pub right: Written<'a>,
    /// The sides that may be edited, the likelier first.
    pub editable: &'a [Hand],
    /// The sides of the premise and of the steps nearby, from which a lost part may be borrowed.
    pub neighbours: &'a [Written<'a>],
    pub dialect: Dialect,
    /// The step is known to be false, so a longer search is worth its time.
    pub refuted: bool,
}

/// Reads and judges the step with one side replaced.
pub trait Judge {
    /// What the step would claim. `None` if it can't be read, or its shapes don't fit.
    fn read(&mut self, hand: Hand, side: &Tree) -> Option<Claim>;

    /// Whether that claim is proved, and the edit is one to offer.
    fn accepts(&mut self, hand: Hand, side: &Tree, claim: &Claim) -> bool;
}

/// An edit with which the step is proved. Its spans are in the text of the edited side.
#[derive(Clone, Debug)]
pub struct Mend {
    pub hand: Hand,
    /// The part to underline.
    pub fault: Span,
    /// Such as "a factor s is missing".
    pub reason: String,
}

impl Mend {
    /// Notes the reason and the repair in `step`, whose `fault` the caller places in the file. `typed` gives the
    /// author's own text for a span, macros and all.
    pub fn record<'a>(&self, step: &mut Step, _typed: impl Fn(Span) -> &'a str) {
        step.reason = Some(self.reason.clone());
    }
}

/// The smallest edit that `judge` accepts. `search` is about the step as written, unless its shapes don't fit.
pub fn repair(_suspect: &Suspect, _search: Option<&mut Search>, _judge: &mut dyn Judge) -> Option<Mend> {
    None
}
