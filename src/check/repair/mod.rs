//! The small edit of a written side with which a false step is proved.
//!
//! An edit changes the author's text, which is then read afresh, so what is shown is exactly what was proved. Edits
//! are tried in order of cost, until one is accepted or the budget is spent.

mod borrow;
mod edit;
mod factors;
mod infer;
mod mend;
mod outline;
mod pen;
mod stock;
mod terms;
mod trial;

pub use mend::Mend;

use super::search::Search;
use crate::syntax::{Dialect, Tree};
use crate::term::{Claim, Term};
use edit::{Cost, Edit, Edits, REPEATED};
use outline::{Addend, Outline};
use pen::Pen;
use stock::Stock;
use trial::Court;

/// How far the search goes: the bytes of edited text that it may read, and the dearest edit.
struct Budget {
    bytes: usize,
    ceiling: Cost,
}

/// For a step that is known to be false.
const THOROUGH: Budget = Budget { bytes: 600_000, ceiling: 16 };

/// For a step that may only lack a fact, as hundreds in a book do.
const QUICK: Budget = Budget { bytes: 60_000, ceiling: 9 };

/// The longest side that is edited, in bytes.
const LONGEST_SIDE: usize = 4_000;

/// Added for an edit of the less likely side.
const SECOND_HAND: Cost = 3;

/// The cost of a factor that is inferred from the numbers.
const INFERRED: Cost = 3;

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

impl<'a> Written<'a> {
    fn source(&self) -> &'a str {
        self.text.get(self.tree.span.clone()).unwrap_or_default()
    }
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

enum Job<'a> {
    Try(&'a Edit),
    /// The same edit, wherever its part recurs.
    Repeat(&'a Edit),
    /// Whatever factor this term lacks.
    Infer(&'a Addend<'a>),
}

/// The smallest edit that `judge` accepts. `search` is about the step as written, unless its shapes don't fit.
pub fn repair(suspect: &Suspect, mut search: Option<&mut Search>, judge: &mut dyn Judge) -> Option<Mend> {
    let Budget { bytes, ceiling } = if suspect.refuted { THOROUGH } else { QUICK };
    let sides = [suspect.left, suspect.right];
    if sides.iter().any(|side| side.source().len() > LONGEST_SIDE) {
        return None;
    }
    let claim = judge.read(Hand::Right, suspect.right.tree);
    let gap = claim.as_ref().and_then(|claim| search.as_mut()?.gap(claim));
    let matrices = claim.as_ref().is_none_or(|claim| claim.sides().any(has_matrices));

    let pen = Pen::new(suspect);
    let outlines = sides.map(Outline::new);
    let short = suspect.neighbours.iter().filter(|side| side.source().len() <= LONGEST_SIDE);
    let neighbours: Vec<Outline> = short.copied().map(Outline::new).collect();
    let stock_of = |&hand: &Hand| Stock::new(&outlines[hand as usize], &outlines[1 - hand as usize], &neighbours);
    let stocks: Vec<Stock> = suspect.editable.iter().map(stock_of).collect();

    let mut lists = Vec::new();
    for ((&hand, stock), handicap) in suspect.editable.iter().zip(&stocks).zip([0, SECOND_HAND]) {
        let side = &outlines[hand as usize];
        let mut edits = Edits { side, pen: &pen, stock, matrices, ceiling: ceiling - handicap, list: Vec::new() };
        edits.add_term_edits();
        edits.add_factor_edits();
        edits.add_borrowed_edits();
        if let Some(claim) = claim.as_ref().filter(|_| suspect.refuted) {
            edits.add_remainder(claim, hand == Hand::Right);
        }
        lists.push((hand, handicap, edit::copies(side), edits));
    }

    let mut queue = Vec::new();
    for list @ (_, handicap, copies, edits) in &lists {
        queue.extend(jobs(edits, copies).map(|(cost, job)| (cost + handicap, list, job)));
    }
    queue.sort_by_key(|&(cost, ..)| cost);

    let mut court = Court { judge, search, dialect: suspect.dialect, budget: bytes, values: [None, None] };
    for (_, (hand, _, copies, edits), job) in queue {
        let fit = |edit: &Edit| edit.fitted(edits.side, &pen);
        let tried = match job {
            Job::Try(edit) => vec![fit(edit)],
            Job::Repeat(edit) => edit.repeated(edits.side, &pen, copies),
            Job::Infer(term) => {
                gap.and_then(|gap| court.infer(*hand, edits, term, gap)).iter().flatten().map(fit).collect()
            }
        };
        let mend = tried.iter().find_map(|edit| court.try_edit(*hand, edits, edit));
        if mend.is_some() || court.budget == 0 {
            return mend;
        }
    }
    None
}

fn jobs<'a>(edits: &'a Edits, copies: &edit::Copies) -> impl Iterator<Item = (Cost, Job<'a>)> {
    let single = edits.list.iter().map(|(cost, edit)| (*cost, Job::Try(edit)));
    let recurring = edits.list.iter().filter(|(_, edit)| copies.contains_key(edits.text(&edit.span)));
    let repeated = recurring.map(|(cost, edit)| (cost + REPEATED, Job::Repeat(edit)));
    let scalable = edits.side.terms().filter(|(row, _)| !row.place.counts());
    let inferred = scalable.filter_map(|(_, term)| Some((edits.price(INFERRED, &term.tree.span)?, Job::Infer(term))));
    single.chain(repeated).chain(inferred).filter(|(cost, _)| *cost <= edits.ceiling)
}

fn has_matrices(term: &Term) -> bool {
    term.any(&mut |part| part.head().is_some_and(|symbol| symbol.kind().shape.is_some()))
}
