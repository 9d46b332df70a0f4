//! A point: a number for everything that can be chosen.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::number::{Precision, Real};
use crate::term::Symbol;

pub type Indices = SmallVec<[i32; 4]>;

/// One number that can be chosen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub symbol: Symbol,
    /// Which member of a family.
    pub indices: Indices,
    /// Which row and column of a matrix, from 0.
    pub entry: (u16, u16),
    /// Which value of a random variable: the faces that its dice show, as digits.
    pub outcome: u16,
    /// Which coefficient of an unknown function.
    pub monomial: Option<Monomial>,
}

impl Cell {
    pub fn new(symbol: &Symbol, indices: Indices) -> Self {
        Cell { symbol: symbol.clone(), indices, entry: (0, 0), outcome: 0, monomial: None }
    }
}

/// The cells that were read, in the order of their first reading.
#[derive(Clone, Debug, Default)]
pub struct Log {
    cells: Vec<Cell>,
    seen: FxHashSet<Cell>,
}

impl Log {
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn contains(&self, cell: &Cell) -> bool {
        self.seen.contains(cell)
    }

    pub fn note(&mut self, cell: &Cell) {
        if !self.seen.contains(cell) {
            self.seen.insert(cell.clone());
            self.cells.push(cell.clone());
        }
    }
}

/// A term of the polynomial that stands for an unknown function of `arity` numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial {
    pub arity: u16,
    pub power: u8,
    /// The argument that is raised to the power. `None` is the product of them all.
    pub argument: Option<u16>,
}

/// How many independent dice one [`Die`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    One,
    /// One for each member of a family.
    Member,
    /// One for each entry of each member.
    Entry,
}

/// A source of randomness. Dice of different numbers are independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Die {
    pub number: usize,
    pub grain: Grain,
}

/// Tells one die from every other: its number, and the member and the entry that it is thrown for.
pub type Throw = (usize, Indices, (u16, u16));

impl Die {
    pub fn thrown_for(self, cell: &Cell) -> Throw {
        let member = if self.grain >= Grain::Member { cell.indices.clone() } else { Indices::new() };
        (self.number, member, if self.grain == Grain::Entry { cell.entry } else { (0, 0) })
    }
}

/// A joint distribution, in which each random variable is a function of a few dice.
#[derive(Clone, Debug, Default)]
pub struct Chance {
    /// The odds of the faces, which are the same on every die.
    pub odds: &'static [i64],
    pub dice: Vec<(Symbol, SmallVec<[Die; 4]>)>,
}

impl Chance {
    pub fn dice_of(&self, symbol: &Symbol) -> &[Die] {
        const COMMON: &[Die] = &[Die { number: 0, grain: Grain::One }];
        self.dice.iter().find(|(owner, _)| owner == symbol).map_or(COMMON, |(_, dice)| dice)
    }

    pub fn probability(&self, face: usize) -> Real {
        self.odds.get(face).map_or(Real::ONE, |&odds| Real::fraction(odds, self.odds.iter().sum()))
    }

    /// Whether these variables, and all members of those that are families, have no die in common.
    pub(super) fn separates(&self, symbols: &[Symbol]) -> bool {
        let mut taken = Vec::new();
        symbols.iter().filter(|symbol| symbol.kind().random).all(|symbol| {
            let (dice, is_family) = (self.dice_of(symbol), symbol.spelling().holes() > 0);
            let apart = !dice.iter().any(|die| taken.contains(&die.number) || is_family && die.grain == Grain::One);
            taken.extend(dice.iter().map(|die| die.number));
            apart
        })
    }
}

/// Gives every cell a value, and the same one each time.
pub trait Background: std::fmt::Debug {
    fn value(&self, cell: &Cell) -> Real;
}

/// Some cells are set one by one, and the rest come from a background, so no cell costs anything until it is read.
#[derive(Clone, Debug, Default)]
pub struct Point {
    pub cells: FxHashMap<Cell, Real>,
    pub background: Option<Rc<dyn Background>>,
    pub chance: Chance,
    /// Of the polynomials that stand for unknown functions.
    pub degree: u8,
    pub precision: Precision,
}

impl Point {
    pub fn get(&self, cell: &Cell) -> Option<Real> {
        self.cells.get(cell).cloned().or_else(|| Some(self.background.as_ref()?.value(cell)))
    }

    pub fn set(&mut self, cell: &Cell, value: Real) {
        self.cells.insert(cell.clone(), value);
    }
}
