//! Trying edits of one side: on the numbers first, and by proof only if they survive.

use super::edit::{Edit, Edits, splice};
use super::infer::closing_factor;
use super::outline::Addend;
use super::stock::Kind;
use super::{Hand, Judge, Mend};
use crate::check::search::Search;
use crate::syntax::{self, Dialect, Tree};
use crate::term::Claim;

/// What reading and evaluating a side costs beyond its length in bytes.
const READING: usize = 40;

/// What a proof costs, in readings.
const PROOF: usize = 8;

/// The means of judging, and what is left of the budget.
pub struct Court<'a, 's> {
    pub judge: &'a mut dyn Judge,
    pub search: Option<&'a mut Search<'s>>,
    pub dialect: Dialect,
    /// In bytes of text that may still be read.
    pub budget: usize,
    /// The value of each factor that could be borrowed, once it is needed.
    pub values: [Option<Vec<(String, f64)>>; 2],
}

impl Court<'_, '_> {
    fn read(&mut self, hand: Hand, text: &str) -> Option<(Tree, Claim)> {
        self.budget = self.budget.saturating_sub(READING + text.len());
        let tree = syntax::parse_expression(text, self.dialect).ok()?;
        let claim = self.judge.read(hand, &tree)?;
        Some((tree, claim))
    }

    fn gap(&mut self, hand: Hand, text: &str) -> Option<f64> {
        self.search.as_ref()?;
        let (_, claim) = self.read(hand, text)?;
        self.search.as_mut()?.gap(&claim)
    }

    /// The edit as a mend, if the step is proved with it.
    pub fn try_edit(&mut self, hand: Hand, edits: &Edits, edit: &Edit) -> Option<Mend> {
        let side = edited(edits, edit);
        let (tree, claim) = self.read(hand, &side)?;
        if self.search.as_mut().is_some_and(|search| !search.survives(&claim)) {
            return None;
        }
        self.budget = self.budget.saturating_sub(PROOF * (READING + side.len()));
        self.judge.accepts(hand, &tree, &claim).then(|| Mend::new(hand, edits.side.written, edit, side))
    }

    /// The edits that multiply a term by just what closes the `gap` between the sides.
    pub fn infer(&mut self, hand: Hand, edits: &Edits, term: &Addend, gap: f64) -> Option<Vec<Edit>> {
        let mut gap_with = |factor| {
            let scaled = edits.scaled(term, factor)?.fitted(edits.side, edits.pen);
            self.gap(hand, &edited(edits, &scaled))
        };
        let factor = closing_factor([gap, gap_with(2.0)?, gap_with(3.0)?])?;
        if self.values[hand as usize].is_none() {
            self.values[hand as usize] = Some(self.evaluate_pieces(hand, edits).unwrap_or_default());
        }
        let values = self.values[hand as usize].iter().flatten();
        let borrowed = values.filter_map(|(piece, value)| edits.multiplied(term, factor, piece, *value));
        Some(borrowed.chain(edits.scaled(term, factor)).collect())
    }

    /// A piece's value shows in the gap when it stands for the whole side.
    fn evaluate_pieces(&mut self, hand: Hand, edits: &Edits) -> Option<Vec<(String, f64)>> {
        let (zero, one) = (self.gap(hand, "0")?, self.gap(hand, "1")?);
        let named = edits.stock.pieces(&[Kind::Name, Kind::Count, Kind::Factor]).map(|piece| piece.text.as_str());
        // A sum without bounds has n terms, though no n is written.
        let pieces = named.filter(|text| !text.starts_with(|first: char| first.is_ascii_digit())).chain(["n"]);
        Some(pieces.filter_map(|text| Some((text.into(), (self.gap(hand, text)? - zero) / (one - zero)))).collect())
    }
}

/// The whole side with the edit made.
fn edited(edits: &Edits, edit: &Edit) -> String {
    splice(edits.side, &edits.side.written.tree.span, &edit.span, &edit.text)
}
