//! Matrices by their entries and blocks: (AB)ᵢⱼ = ΣₖAᵢₖBₖⱼ.
//!
//! A matrix that is written out is Σ JᵣAᵣₛJₛᵀ, where Jᵣ is the columns of the identity for block r. Then
//! JᵣᵀJₛ = δᵣₛI and ΣJᵣJᵣᵀ = I do the multiplying.

use std::ops::Range;
use std::rc::Rc;

use super::Unproved;
use super::atom::{Head, UNIT};
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Poly};
use super::rewrite::{Mode, Rewrite};
use crate::term::Rational;

/// The largest written-out matrix that is inverted by cofactors.
const LARGEST_GRID: i64 = 4;

impl Algebra {
    /// The same number, with its traces and 1×1 products as sums of entries.
    pub fn entrywise(&mut self, number: &Poly) -> Outcome<Poly> {
        self.rewrite(number, &mut Rewrite::new(Mode::Entrywise))
    }

    /// The entry of a matrix at two new indices, in terms of the entries of its letters.
    pub fn general_entry(&mut self, matrix: &Poly) -> Outcome<Poly> {
        let matrix = self.entrywise(matrix)?;
        let (rows, columns) = self.atoms.size(&matrix).unwrap_or((UNIT, UNIT));
        let taken = self.atoms.reach(&matrix).indices;
        let row = self.place_in(rows, taken)?;
        let column = self.place_in(columns, taken | self.atoms.reach(&row).indices)?;
        self.entry(&matrix, &row, &column)
    }

    /// An index over the rows or columns of a matrix, or the number 1 if there is one.
    fn place_in(&mut self, size: Id, taken: u32) -> Outcome<Poly> {
        if size == UNIT {
            Ok(Poly::one())
        } else {
            self.index(&Poly::one(), &self.atoms.poly(size), taken).map(Poly::atom)
        }
    }

    fn sum_over_place(&mut self, place: &Poly, summand: Poly) -> Outcome<Poly> {
        self.sums(place.as_atom().as_slice(), summand)
    }

    pub fn trace_by_entries(&mut self, trace: Id) -> Outcome<Poly> {
        let letters = self.atoms.parts(trace).to_vec();
        let place = self.place_in(self.size_of(letters[0]).0, self.atoms.info(trace).reach.indices)?;
        let diagonal = self.entry_of_word(&letters, &place, &place)?;
        self.sum_over_place(&place, diagonal)
    }

    pub fn entry(&mut self, matrix: &Poly, row: &Poly, column: &Poly) -> Outcome<Poly> {
        if self.atoms.size(matrix).is_none() {
            return Ok(matrix.clone());
        }
        let mut summands = Vec::new();
        for (word, coefficient) in self.by_word(matrix) {
            let entry = self.entry_of_word(&self.letters(word), row, column)?;
            summands.push(self.mul(&coefficient, &entry)?);
        }
        self.add(summands)
    }

    fn entry_of_word(&mut self, letters: &[Id], row: &Poly, column: &Poly) -> Outcome<Poly> {
        let indices = |algebra: &Self, poly| algebra.atoms.reach(poly).indices;
        let taken = letters
            .iter()
            .fold(indices(self, row) | indices(self, column), |t, &l| t | self.atoms.info(l).reach.indices);
        match *letters {
            [] => self.delta(&row.minus(column)),
            [letter] => self.nested(|algebra| algebra.entry_of_letter(letter, row, column, taken)),
            [first, ref rest @ ..] => {
                let joint = self.place_in(self.size_of(first).1, taken)?;
                let (left, right) =
                    (self.entry_of_word(&[first], row, &joint)?, self.entry_of_word(rest, &joint, column)?);
                let summand = self.mul(&left, &right)?;
                self.sum_over_place(&joint, summand)
            }
        }
    }

    fn entry_of_letter(&mut self, letter: Id, row: &Poly, column: &Poly, taken: u32) -> Outcome<Poly> {
        match self.atoms.head(letter).clone() {
            Head::Ones(_) => Ok(Poly::one()),
            Head::Transposed => self.entry(&self.atoms.argument(letter), column, row),
            Head::Block(block, sizes) => {
                let before = self.total(&sizes[..block]);
                self.delta(&row.minus(column).minus(&before))
            }
            Head::Big(_) | Head::Expectation => {
                let (indices, body) = self.open(letter, taken)?;
                let body = self.entrywise(&body)?;
                let entry = self.entry(&body, row, column)?;
                self.reclose(letter, &indices, entry)
            }
            _ => {
                let (row, column) = (self.atoms.value(row), self.atoms.value(column));
                let mirrored = self.transpose_letter(letter)?.as_atom().map(|transposed| [transposed, column, row]);
                let mirrored = mirrored.filter(|parts| *self.atoms.head(parts[0]) != Head::Transposed);
                let parts = mirrored.map_or([letter, row, column], |mirrored| mirrored.min([letter, row, column]));
                Ok(self.atoms.make_scalar(Head::Entry, &parts))
            }
        }
    }

    fn total(&self, sizes: &[Id]) -> Poly {
        sizes.iter().fold(Poly::zero(), |total, &size| total.plus(&self.atoms.poly(size)))
    }

    /// Jᵣ
    fn block(&mut self, block: usize, sizes: &Rc<[Id]>) -> Poly {
        if sizes.len() == 1 {
            return Poly::one();
        }
        let total = self.atoms.value(&self.total(sizes));
        self.atoms.make(Head::Block(block, sizes.clone()), &[], Some((total, sizes[block])))
    }

    /// A matrix from its rows of blocks.
    pub fn grid(&mut self, rows: &[Vec<Poly>]) -> Outcome<Poly> {
        let width = rows.first().map_or(0, Vec::len);
        if width == 0 || rows.iter().any(|row| row.len() != width) {
            return Err(Unproved::Shapes);
        }
        let heights: Rc<[Id]> =
            rows.iter().map(|row| row.iter().find_map(|b| self.atoms.size(b)).map_or(UNIT, |s| s.0)).collect();
        let widths: Rc<[Id]> =
            (0..width).map(|c| rows.iter().find_map(|row| self.atoms.size(&row[c])).map_or(UNIT, |s| s.1)).collect();
        let mut summands = Vec::new();
        for (r, row) in rows.iter().enumerate() {
            for (c, block) in row.iter().enumerate().filter(|block| !block.1.is_zero()) {
                if self.atoms.size(block).unwrap_or((UNIT, UNIT)) != (heights[r], widths[c]) {
                    return Err(Unproved::Shapes);
                }
                let (left, right) = (self.block(r, &heights), self.block(c, &widths));
                let right = self.transpose(&right)?;
                summands.push(self.product([&left, block, &right])?);
            }
        }
        self.add(summands)
    }

    /// JᵣᵀJₛ = δᵣₛI, and the last JᵣJᵣᵀ is I less the others.
    pub fn join_blocks(&mut self, letters: &[Id], place: usize) -> Outcome<Option<(Range<usize>, Poly)>> {
        let Head::Block(block, sizes) = self.atoms.head(letters[place]).clone() else { return Ok(None) };
        let transposed_block = |letter: Option<&Id>| {
            let letter = *letter.filter(|&&letter| *self.atoms.head(letter) == Head::Transposed)?;
            match self.atoms.head(self.atoms.inner(letter)) {
                Head::Block(other, same) if *same == sizes => Some(*other),
                _ => None,
            }
        };
        if let Some(other) = transposed_block(letters[..place].last()) {
            let value = if other == block { self.identity((sizes[block], sizes[block]))? } else { Poly::zero() };
            return Ok(Some((place - 1..place + 1, value)));
        }
        if block + 1 < sizes.len() || transposed_block(letters.get(place + 1)) != Some(block) || letters.len() > 2 {
            return Ok(None);
        }
        let total = self.size_of(letters[place]).0;
        let mut value = self.identity((total, total))?;
        for other in 0..block {
            let column = self.block(other, &sizes);
            let row = self.transpose(&column)?;
            value = value.minus(&self.mul(&column, &row)?);
        }
        Ok(Some((place..place + 2, value)))
    }

    /// The adjugate and the determinant of a small matrix that is written out.
    pub fn cofactors(&mut self, matrix: &Poly) -> Outcome<Option<(Poly, Poly)>> {
        let order = self
            .atoms
            .size(matrix)
            .filter(|size| size.0 == size.1)
            .and_then(|size| self.atoms.poly(size.0).as_integer());
        let Some(order) = order
            .filter(|&order| order <= LARGEST_GRID && self.atoms.contains(matrix, |h| matches!(h, Head::Block(..))))
        else {
            return Ok(None);
        };
        // Faddeev–LeVerrier: with M₁ = I, cₖ = tr(A·Mₖ)/k and Mₖ₊₁ = cₖI − A·Mₖ, the last M and c are the answer.
        let size = self.atoms.value(&Poly::constant(order));
        let identity = self.identity((size, size))?;
        let (mut adjugate, mut next, mut determinant) = (identity.clone(), identity.clone(), Poly::one());
        for k in 1..=order {
            adjugate = next;
            let product = self.mul(matrix, &adjugate)?;
            determinant = self.trace(&product)?.scale(&(Rational::ONE / Rational::from(k)));
            next = self.mul(&determinant, &identity)?.minus(&product);
        }
        Ok(Some((adjugate, determinant)))
    }
}
