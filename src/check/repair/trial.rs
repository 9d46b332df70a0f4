//! Trying edits of one side: on the numbers first, and by proof only if they survive.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::edit::{Cost, Edit, Edits, splice};
use super::infer::{closing_factor, hidden_names};
use super::outline::Addend;
use super::stock::Kind;
use super::{Hand, Judge, Mend, Suspect, Suspicion, Written};
use crate::check::search::{Search, Sieve};
use crate::model::Opaque;
use crate::scope::{Reading, Rootstock};
use crate::syntax::{self, Form, Tree};
use crate::term::{Claim, Relation};

/// What reading a side costs, in operations: so much, and so much more for each byte.
const READING: (u64, u64) = (100, 3);

/// Trying to prove this many edits takes all the work.
const PROOFS: u64 = 30;

/// The dearest edit that may leave the two sides alike, so that the step says nothing.
const COPYING: Cost = 3;

/// The means of judging, and the work that is left.
pub struct Court<'a> {
    suspect: &'a Suspect<'a>,
    judge: &'a mut dyn Judge,
    sieve: Option<Sieve<'a>>,
    /// The sides as they were written, once a part of one is edited.
    rootstocks: [OnceCell<Option<Rootstock<'a>>>; 2],
    work: u64,
    /// The edited sides so far, for several edits can give the same.
    tried: FxHashSet<(bool, String)>,
    /// The step as written, unless its shapes don't fit.
    pub claim: Option<Claim>,
    /// lhs − rhs at a generic point.
    gap: Option<f64>,
    /// The value there of each name that could be a lost factor, once it is needed.
    values: Option<Vec<(String, f64)>>,
}

impl<'a> Court<'a> {
    pub fn new(suspect: &'a Suspect, search: Option<&'a Search<'a>>, judge: &'a mut dyn Judge) -> Self {
        let claim = suspect.scope.read(suspect.right.tree).ok().and_then(|side| judge.claim(Hand::Right, side));
        let sieve = search.map(Sieve::new);
        let gap = claim.as_ref().and_then(|claim| sieve.as_ref()?.gap(claim));
        Court {
            suspect,
            judge,
            sieve,
            rootstocks: Default::default(),
            work: suspect.suspicion.work(),
            tried: FxHashSet::default(),
            claim,
            gap,
            values: None,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.work == 0 || self.judge.has_given_up()
    }

    fn written(&self, hand: Hand) -> Written<'a> {
        if hand == Hand::Left { self.suspect.left } else { self.suspect.right }
    }

    /// Counts the reading and the evaluation of a side with this text.
    fn spend_on(&mut self, text: &str) {
        let work = READING.0 + READING.1 * text.len() as u64 + self.sieve.as_ref().map_or(0, Sieve::take_work);
        self.work = self.work.saturating_sub(work);
    }

    fn claim_with(&mut self, hand: Hand, side: Reading) -> Option<Claim> {
        let claim = self.judge.claim(hand, side)?;
        let edited = claim.relations().last().map(|last| if hand == Hand::Left { &last.lhs } else { &last.rhs });
        self.work = self.work.saturating_sub(edited?.parts() as u64);
        Some(claim)
    }

    fn read(&mut self, hand: Hand, text: &str) -> Option<(Tree, Claim)> {
        let tree = syntax::parse_expression(text, self.suspect.dialect).ok()?;
        self.judge.may_be_slip(self.written(hand).tree, &tree).then_some(())?;
        let claim = self.claim_with(hand, self.suspect.scope.read(&tree).ok()?)?;
        Some((tree, claim))
    }

    /// What the step claims, from a reading of only the term that is edited. `None` if that doesn't tell.
    fn skim(&mut self, hand: Hand, edits: &Edits, edit: &Edit) -> Option<Option<Claim>> {
        let (Suspect { scope, dialect, .. }, whole) = (self.suspect, self.written(hand).tree);
        let mut around = edits.side.around(&edit.span).peekable();
        around.peek()?;
        let rootstock = self.rootstocks[hand as usize].get_or_init(|| Rootstock::new(scope, whole)).as_ref()?;
        let (part, is_negated, place) =
            around.find_map(|(part, is_negated)| Some((part, is_negated, rootstock.place_of(part)?)))?;
        let tree = syntax::parse_expression(&splice(edits.side, &part.span, &edit.span, &edit.text), *dialect).ok()?;
        // The sign before the term would reach only the first of several.
        if is_negated && matches!(tree.form, Form::Sum(_)) {
            return None;
        }
        let side = self.judge.may_be_slip(part, &tree).then(|| rootstock.graft(place, &tree)).flatten();
        Some(side.and_then(|side| self.claim_with(hand, side)))
    }

    fn gap_with(&mut self, hand: Hand, text: &str) -> Option<f64> {
        self.spend_on(text);
        let (_, claim) = self.read(hand, text)?;
        self.sieve.as_ref()?.gap(&claim)
    }

    fn gap_after(&mut self, hand: Hand, edits: &Edits, edit: &Edit) -> Option<f64> {
        let Some(claim) = self.skim(hand, edits, edit) else { return self.gap_with(hand, &edited(edits, edit)) };
        self.spend_on(edits.side.written.source());
        self.sieve.as_ref()?.gap(&claim?)
    }

    /// The edit as a mend, if the step is proved with it.
    pub fn try_edit(&mut self, hand: Hand, edits: &Edits, edit: &Edit, cost: Cost) -> Option<Mend> {
        let side = edited(edits, edit);
        self.tried.insert((hand == Hand::Left, side.clone())).then_some(())?;
        self.spend_on(&side);
        if let Some(claim) = self.skim(hand, edits, edit) {
            self.is_plausible(&claim?).then_some(())?;
        }
        let (tree, claim) = self.read(hand, &side)?;
        let other = if hand == Hand::Left { self.suspect.right } else { self.suspect.left };
        if (cost > COPYING && tree == *other.tree) || !self.is_plausible(&claim) {
            return None;
        }
        self.work = self.work.saturating_sub(self.suspect.suspicion.work() / PROOFS);
        self.judge.accepts(hand, &tree, &claim).then(|| Mend::new(hand, edits.side.written, edit, side))
    }

    /// An edit must hold at the known points, and leave the sides defined at a generic one: √(−x²) = x is proved.
    fn is_plausible(&mut self, claim: &Claim) -> bool {
        let Some(sieve) = &self.sieve else { return true };
        let is_defined_alone = |relation: &Relation| {
            let alone = Claim::Holds(relation.clone());
            Sieve::new(&Search::new(&alone, &[], Opaque::Guess)).gap(&alone).is_some()
        };
        sieve.passes(claim).unwrap_or(self.suspect.suspicion == Suspicion::Certain)
            && (self.gap.is_none()
                || sieve.gap(claim).is_some()
                || claim.relations().last().is_some_and(is_defined_alone))
    }

    /// The edits that multiply a term by just what closes the gap between the sides, each with its extra cost.
    pub fn infer(&mut self, hand: Hand, edits: &Edits, term: &Addend) -> Option<Vec<(Cost, Edit)>> {
        let gap = self.gap?;
        let mut scaled_gap = |factor| {
            let scaled = edits.scaled(term, factor)?.1.fitted(edits.side, edits.pen);
            self.gap_after(hand, edits, &scaled)
        };
        let factor = closing_factor([gap, scaled_gap(2.0)?, scaled_gap(3.0)?])?;
        if self.values.is_none() {
            self.values = Some(self.evaluate_names(hand, edits).unwrap_or_default());
        }
        let named =
            self.values.iter().flatten().filter_map(|(name, value)| edits.multiplied(term, factor, name, *value));
        Some(edits.scaled(term, factor).into_iter().chain(named).collect())
    }

    /// A name's value shows in the gap when it multiplies the whole side.
    fn evaluate_names(&mut self, hand: Hand, edits: &Edits) -> Option<Vec<(String, f64)>> {
        let written = edits.stock.pieces(&[Kind::Name]).map(|piece| piece.text.clone());
        let mut names: Vec<String> = written.collect();
        for hidden in hidden_names(self.claim.as_ref()?, edits.pen.notation) {
            if !names.contains(&hidden) {
                names.push(hidden);
            }
        }
        // A number can stand for the whole side, unless that is a matrix.
        let side = if self.gap_with(hand, "1").is_some() { "1" } else { edits.side.written.source() };
        let mut gap_times = |factor: &str| self.gap_with(hand, &format!("({side}){}{factor}", edits.pen.dot()));
        let (zero, one) = (gap_times("0")?, gap_times("1")?);
        let valued =
            names.into_iter().filter_map(|name| gap_times(&name).map(|gap| (name, (gap - zero) / (one - zero))));
        Some(valued.collect())
    }
}

/// The whole side with the edit made.
fn edited(edits: &Edits, edit: &Edit) -> String {
    splice(edits.side, &edits.side.written.tree.span, &edit.span, &edit.text)
}
