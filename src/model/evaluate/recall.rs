//! Values that outlive one evaluation. An edited side, or a side at a moved point, is mostly as it was.
//!
//! Terms are known here by their hashes alone, so what is recalled only guides a search. A counterexample is verified
//! without it.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::{Evaluator, Outcome, RANDOM};
use crate::model::point::Cell;
use crate::model::value::Value;
use crate::term::{NameFilter, Term};

/// The most values that are kept.
const MOST: usize = 20_000;

/// The values of terms at one point.
#[derive(Default)]
pub struct Recall {
    values: RefCell<FxHashMap<u64, Value>>,
    /// The names that may move meanwhile.
    moving: NameFilter,
}

impl Recall {
    /// For a point at which `cells` move. `None` if one is an integer, since that may be the size of any matrix.
    pub fn besides(cells: &[Cell]) -> Option<Recall> {
        let with = |names, cell: &Cell| (!cell.symbol.kind().integer).then(|| names | NameFilter::of(&cell.symbol));
        Some(Recall { moving: cells.iter().try_fold(NameFilter::default(), with)?, ..Recall::default() })
    }
}

impl Evaluator<'_> {
    /// The value of `term`, which is worked out only if `recall` lacks it.
    pub(super) fn recalled(&mut self, recall: &Recall, term: &Term) -> Outcome {
        if self.level > 0 || term.names().may_meet(recall.moving) {
            return self.compound(term);
        }
        let key = self.key(term);
        if let Some(value) = recall.values.borrow().get(&key) {
            self.reads |= (1 << self.bindings.len()) - 1;
            return Ok(value.clone());
        }
        let outer = std::mem::take(&mut self.reads);
        let (value, is_random) = (self.compound(term), self.reads & RANDOM != 0);
        self.reads |= outer;
        let mut values = recall.values.borrow_mut();
        if let (Ok(value), false, ..MOST) = (&value, is_random, values.len()) {
            values.insert(key, value.clone());
        }
        value
    }

    /// A hash of the term and of the variables that are bound around it.
    fn key(&self, term: &Term) -> u64 {
        let mut hasher = FxHasher::with_seed(self.bindings.len());
        term.likeness().hash(&mut hasher);
        for binding in &self.bindings {
            binding.symbol.likeness().hash(&mut hasher);
            binding.value.entries().iter().for_each(|entry| entry.real().to_f64().to_bits().hash(&mut hasher));
        }
        hasher.finish()
    }
}
