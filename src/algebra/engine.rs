//! The state of one calculation: its atoms, what it knows, the laws it may use and the work it has left.

use rustc_hash::FxHashMap;

use super::assume::Assumptions;
use super::atom::Atoms;
use super::equation::Equations;
use super::knowledge::Knowledge;
use super::normalise::Reading;
use super::poly::{Id, Monomial, Poly};
use super::{Settings, Unproved};
use crate::laws::{Law, LawSet};

pub type Outcome<T> = Result<T, Unproved>;

/// How deeply rewriting may nest before it counts as endless.
const DEEPEST: usize = 160;

/// One bit for each fact, by its place in the list. The last bit stands for all from there on.
pub type Reasons = u64;

pub fn reason(place: usize) -> Reasons {
    1 << place.min(63)
}

pub struct Algebra {
    pub atoms: Atoms,
    pub settings: Settings,
    pub reading: Reading,
    pub knowledge: Knowledge,
    pub equations: Equations,
    pub assumptions: Assumptions,
    /// The polynomials met as factors, shortest first, each with whether the author wrote its negative.
    pub bases: Vec<(Id, bool)>,
    /// For each monomial in an angle, the number of parts in which it is counted.
    pub angles: FxHashMap<Monomial, i64>,
    /// For each x in a factorial, the k for which (x + k)! is the atom, if it isn't 0.
    pub lifts: FxHashMap<Poly, i64>,
    /// The lower bounds from which ranges are measured, besides 0.
    pub origins: Vec<Poly>,
    /// The long polynomial that was differentiated last, and the places of the terms that have each name.
    pub by_name: (Poly, FxHashMap<Id, Vec<usize>>),
    pub fired: LawSet,
    pub used: Reasons,
    /// Whether some normal form could have been better with more knowledge.
    pub doubted: bool,
    /// Whether more knowledge has come since, so that a second reading may succeed.
    pub stale: bool,
    /// Whether the sides have been read.
    pub has_read: bool,
    pub work: u64,
    depth: usize,
}

impl Algebra {
    pub fn new(settings: Settings) -> Self {
        Algebra {
            atoms: Atoms::new(),
            settings,
            reading: Reading::default(),
            knowledge: Knowledge::default(),
            equations: Equations::default(),
            assumptions: Assumptions::default(),
            bases: Vec::new(),
            angles: FxHashMap::default(),
            lifts: FxHashMap::default(),
            origins: Vec::new(),
            by_name: (Poly::zero(), FxHashMap::default()),
            fired: LawSet::NONE,
            used: 0,
            doubted: false,
            stale: false,
            has_read: false,
            work: settings.work,
            depth: 0,
        }
    }

    /// Whether a law may be used. Ask only where it would do something, since it then counts as fired.
    pub fn law(&mut self, law: Law) -> bool {
        let allowed = self.settings.laws.contains(law);
        if allowed {
            self.fired = self.fired.with(law);
        }
        allowed
    }

    /// Carries out a law that is built from the others, which don't count as fired.
    pub fn with_all_laws<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let before = (std::mem::replace(&mut self.settings.laws, LawSet::ALL), self.fired);
        let result = action(self);
        (self.settings.laws, self.fired) = before;
        result
    }

    pub fn spend(&mut self, operations: usize) -> Outcome<()> {
        self.work = self.work.checked_sub(operations as u64).ok_or(Unproved::Work)?;
        Ok(())
    }

    /// Runs one level of a recursion whose depth the input doesn't bound.
    pub fn nested<T>(&mut self, action: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.spend(4)?;
        if self.depth >= DEEPEST {
            return Err(Unproved::Work);
        }
        self.depth += 1;
        let result = action(self);
        self.depth -= 1;
        result
    }
}

/// `None` where a rewrite would pass through an undefined value, so that the caller can leave it out.
pub fn if_defined<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Unproved::Undefined) => Ok(None),
        other => other.map(Some),
    }
}
