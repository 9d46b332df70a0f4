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
use crate::scope::{Reading, Scope};
use crate::syntax::{Dialect, Tree};
use crate::term::{Claim, Sign, Sorts, Term};
use edit::{Copies, Cost, Edit, Edits, REPEATED};
use outline::{Addend, Outline};
use pen::Pen;
use stock::Stock;
use trial::Court;

/// How strongly a step is suspected, which is how far the search goes. Hundreds of steps in a book only lack a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    /// It is known to be false.
    Certain,
    /// It has a counterexample, which may break a fact that only the author knows.
    Strong,
    /// A special case would prove it, so only an edit that keeps the letters counts.
    Slight,
}

impl Suspicion {
    /// The operations of reading, evaluating and proving edits.
    fn work(self) -> u64 {
        match self {
            Suspicion::Certain => 4_000_000,
            Suspicion::Strong => 250_000,
            Suspicion::Slight => 125_000,
        }
    }

    /// The dearest edit.
    fn ceiling(self) -> Cost {
        if self == Suspicion::Certain { 16 } else { 8 }
    }

    /// The most letters that a slip adds and removes, all told: xᵢ is two.
    pub fn letters(self) -> usize {
        match self {
            Suspicion::Certain => usize::MAX,
            Suspicion::Strong => 4,
            Suspicion::Slight => 0,
        }
    }
}

/// The dearest edit of an inequality, which many an edit makes true by making it weaker.
const INEQUALITY: Cost = 5;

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
#[derive(Clone, Copy)]
pub struct Suspect<'a> {
    pub left: Written<'a>,
    pub right: Written<'a>,
    /// The sides that may be edited, the likelier first.
    pub editable: &'a [Hand],
    /// The sides of the premise and of the steps nearby, from which a lost part may be borrowed.
    pub neighbours: &'a [Written<'a>],
    pub scope: &'a Scope,
    pub dialect: Dialect,
    pub suspicion: Suspicion,
}

/// Judges the step with one side replaced.
pub trait Judge {
    /// Whether `written`, which is a side or a part of one, may be a slip for `edited`.
    fn may_be_slip(&self, _written: &Tree, _edited: &Tree) -> bool {
        true
    }

    /// What the step would claim. `None` if its shapes don't fit.
    fn claim(&mut self, hand: Hand, side: Reading) -> Option<Claim>;

    /// Whether the last claim is proved, and the edit is one to offer.
    fn accepts(&mut self, hand: Hand, side: &Tree, claim: &Claim) -> bool;

    /// Whether it will try no more proofs.
    fn has_given_up(&self) -> bool;
}

enum Job<'a> {
    Try(&'a Edit),
    /// The same edit, wherever its part recurs.
    Repeat(&'a Edit),
    /// Whatever factor this term lacks.
    Infer(&'a Addend<'a>),
}

/// The edits of one side, with what it takes to try them.
struct Case<'a> {
    hand: Hand,
    /// Added to the cost of each edit.
    handicap: Cost,
    edits: Edits<'a>,
    copies: Copies<'a>,
}

/// The smallest edit that `judge` accepts. `search` is about the step as written, unless its shapes don't fit.
pub fn repair(suspect: &Suspect, search: Option<&Search>, judge: &mut dyn Judge) -> Option<Mend> {
    let is_short = |side: &&Written| side.source().len() <= LONGEST_SIDE;
    let sides = [suspect.left, suspect.right];
    if !sides.iter().all(|side| is_short(&side)) {
        return None;
    }
    let suspicion = suspect.suspicion;
    let mut court = Court::new(suspect, search, judge);
    let claim = court.claim.clone();
    let matrices = claim.as_ref().is_none_or(|claim| claim.sides().any(has_matrices));
    let equation = claim.iter().flat_map(Claim::relations).all(|relation| relation.sign == Sign::Equal);
    let ceiling = if equation { suspicion.ceiling() } else { INEQUALITY };

    let outlines: Vec<Outline> =
        sides.iter().chain(suspect.neighbours.iter().filter(is_short)).copied().map(Outline::new).collect();
    let pen = Pen::new(&outlines, suspect.dialect);
    let stock_of = |&hand: &Hand| Stock::new(&outlines[hand as usize], &outlines[1 - hand as usize], &outlines[2..]);
    let stocks: Vec<Stock> = suspect.editable.iter().map(stock_of).collect();
    let cases = suspect.editable.iter().zip(&stocks).zip([0, SECOND_HAND]).map(|((&hand, stock), handicap)| {
        let side = &outlines[hand as usize];
        let mut edits =
            Edits { side, pen: &pen, stock, matrices, suspicion, ceiling: ceiling - handicap, list: Vec::new() };
        edits.add_term_edits(equation);
        edits.add_factor_edits();
        if suspicion != Suspicion::Slight {
            edits.add_borrowed_edits();
        }
        if let Some(claim) = claim.as_ref().filter(|_| suspicion == Suspicion::Certain) {
            edits.add_remainder(claim, hand == Hand::Right);
        }
        Case { hand, handicap, edits, copies: edit::copies(side) }
    });
    try_in_order(&cases.collect::<Vec<_>>(), &mut court)
}

fn try_in_order(cases: &[Case], court: &mut Court) -> Option<Mend> {
    let mut queue: Vec<_> =
        cases.iter().flat_map(|case| jobs(case).map(move |(cost, job)| (cost, case, job))).collect();
    queue.sort_by_key(|(cost, case, _)| cost + case.handicap);
    // An inferred edit can cost more than its job, so a mend stands only once no cheaper job is left.
    let mut best: Option<(Cost, Mend)> = None;
    for (cost, Case { hand, handicap, edits, copies }, job) in queue {
        let beats = |best: &Option<(Cost, Mend)>, cost| best.as_ref().is_none_or(|(least, _)| cost + handicap < *least);
        if court.is_spent() || !beats(&best, cost) {
            break;
        }
        let fit = |(extra, edit): (Cost, &Edit)| (cost + extra, edit.fitted(edits.side, edits.pen));
        let tried: Vec<(Cost, Edit)> = match job {
            Job::Try(edit) => vec![fit((0, edit))],
            Job::Repeat(edit) => {
                edit.repeated(edits.side, edits.pen, copies).into_iter().map(|edit| (cost, edit)).collect()
            }
            Job::Infer(term) => {
                court.infer(*hand, edits, term).iter().flatten().map(|(extra, edit)| fit((*extra, edit))).collect()
            }
        };
        for (cost, edit) in tried {
            if beats(&best, cost)
                && let Some(mend) = court.try_edit(*hand, edits, &edit, cost)
            {
                best = Some((cost + handicap, mend));
            }
        }
    }
    best.map(|(_, mend)| mend)
}

fn jobs<'a>(Case { edits, copies, .. }: &'a Case) -> impl Iterator<Item = (Cost, Job<'a>)> {
    let single = edits.list.iter().map(|(cost, edit)| (*cost, Job::Try(edit)));
    let recurring = edits.list.iter().filter(|(_, edit)| copies.contains_key(edits.text(&edit.span)));
    let repeated = recurring.map(|(cost, edit)| (cost + REPEATED, Job::Repeat(edit)));
    let terms = edits.side.terms().filter(|(row, _)| !row.place.counts()).map(|(_, term)| term);
    let inferred = terms.chain(&edits.side.whole).filter_map(|term| {
        // A wrong coefficient is a likelier slip than a lost one.
        let bare = term.factors.first().is_none_or(|first| first.digits().is_none());
        Some((edits.price(INFERRED + Cost::from(bare), &term.tree.span)?, Job::Infer(term)))
    });
    inferred.chain(single).chain(repeated).filter(|(cost, _)| *cost <= edits.ceiling)
}

/// Whether any name in `term` is a matrix or a vector.
pub fn has_matrices(term: &Term) -> bool {
    term.has(Sorts::MATRIX_NAME)
}
