//! Matrices as words in letters that don't commute, with transposes at the letters and 1×1 runs moved out.

use smallvec::{SmallVec, smallvec};

use super::Unproved;
use super::arithmetic::Summands;
use super::atom::{Head, Label, Size, UNIT};
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Monomial, ONE, Poly};
use crate::laws::Law;

pub type Letters = SmallVec<[Id; 8]>;

impl Algebra {
    /// The numbers of a term, and its matrix.
    pub fn split_word(&self, monomial: &Monomial) -> (Monomial, Option<Id>) {
        let word = monomial.atoms().find(|&atom| self.atoms.info(atom).size.is_some());
        (word.map_or_else(|| monomial.clone(), |word| monomial.without(word)), word)
    }

    pub fn letters(&self, word: Id) -> Letters {
        match self.atoms.head(word) {
            Head::Word | Head::Identity(_) => Letters::from_slice(self.atoms.parts(word)),
            _ => Letters::from_slice(&[word]),
        }
    }

    /// Each word of a matrix, with its coefficient.
    pub fn by_word(&self, matrix: &Poly) -> SmallVec<[(Id, Poly); 2]> {
        let is_word = |&atom: &Id| self.atoms.info(atom).size.is_some();
        if let Some(word) = matrix.as_atom().filter(is_word) {
            return smallvec![(word, Poly::one())];
        }
        matrix.distinct_atoms().into_iter().filter(is_word).map(|word| (word, matrix.coefficient(word, ONE))).collect()
    }

    pub fn size_of(&self, letter: Id) -> Size {
        self.atoms.info(letter).size.unwrap_or((UNIT, UNIT))
    }

    pub fn identity(&mut self, (rows, columns): Size) -> Outcome<Poly> {
        match rows {
            _ if rows != columns => Err(Unproved::Shapes),
            UNIT => Ok(Poly::one()),
            _ => Ok(self.atoms.make(Head::Identity(rows), &[], Some((rows, rows)))),
        }
    }

    pub fn ones(&mut self, rows: Id) -> Poly {
        if rows == UNIT { Poly::one() } else { self.atoms.make(Head::Ones(rows), &[], Some((rows, UNIT))) }
    }

    pub fn matrix_product(&mut self, a: &Poly, b: &Poly) -> Outcome<Poly> {
        let (mut summands, right) = (Summands::new(), self.by_word(b));
        for (first, x) in self.by_word(a) {
            for (second, y) in &right {
                if self.size_of(first).1 != self.size_of(*second).0 {
                    return Err(Unproved::Shapes);
                }
                let mut letters = self.letters(first);
                letters.extend_from_slice(&self.letters(*second));
                let word = if letters.is_empty() { Poly::atom(first) } else { self.word(&letters)? };
                summands.push(self.product([&x, y, &word])?);
            }
        }
        self.add(summands)
    }

    /// The product of letters whose sizes fit. That of none is 1.
    pub fn word(&mut self, letters: &[Id]) -> Outcome<Poly> {
        let (first, last) = match *letters {
            [] => return Ok(Poly::one()),
            [letter] => return Ok(self.atoms.poly(letter)),
            [first, .., last] => (first, last),
        };
        self.spend(letters.len())?;
        if let Some(reduced) = self.reduce_word(letters)? {
            return Ok(reduced);
        }
        let starts = (0..letters.len()).rev().filter(|&start| self.size_of(letters[start]).0 == UNIT);
        let mut runs = starts.filter_map(|start| {
            Some((start, start + letters[start..].iter().position(|&l| self.size_of(l).1 == UNIT)?))
        });
        if let Some((start, end)) = runs.next() {
            let number = self.cycle(&letters[start..=end])?;
            let rest = self.word(&[&letters[..start], &letters[end + 1..]].concat())?;
            return self.mul(&number, &rest);
        }
        Ok(self.atoms.make(Head::Word, letters, Some((self.size_of(first).0, self.size_of(last).1))))
    }

    /// The word with one inverse cancelled, or one pair of blocks multiplied.
    pub fn reduce_word(&mut self, letters: &[Id]) -> Outcome<Option<Poly>> {
        for place in 0..letters.len() {
            let found = match self.atoms.head(letters[place]) {
                Head::Inverse => self.cancel_inverse(letters, place)?,
                Head::Block(..) => self.join_blocks(letters, place)?,
                _ => None,
            };
            if let Some((run, value)) = found {
                return self.nested(|algebra| algebra.splice(letters, run, &value)).map(Some);
            }
        }
        Ok(None)
    }

    /// The word with `value` in place of a run of its letters.
    pub fn splice(&mut self, letters: &[Id], run: std::ops::Range<usize>, value: &Poly) -> Outcome<Poly> {
        let (before, after) = (self.word(&letters[..run.start])?, self.word(&letters[run.end..])?);
        self.product([&before, value, &after])
    }

    /// (AB)ᵀ = BᵀAᵀ
    pub fn transpose(&mut self, matrix: &Poly) -> Outcome<Poly> {
        if self.atoms.size(matrix).is_none() {
            return Ok(matrix.clone());
        }
        let mut summands = Summands::new();
        for (word, coefficient) in self.by_word(matrix) {
            let letters = if *self.atoms.head(word) == Head::Word { self.letters(word) } else { smallvec![word] };
            let mut transposed = coefficient;
            for &letter in letters.iter().rev() {
                let letter = self.nested(|algebra| algebra.transpose_letter(letter))?;
                transposed = self.mul(&transposed, &letter)?;
            }
            summands.push(transposed);
        }
        self.add(summands)
    }

    pub fn transpose_letter(&mut self, letter: Id) -> Outcome<Poly> {
        let (inner, (rows, columns)) = (self.atoms.argument(letter), self.size_of(letter));
        match self.atoms.head(letter).clone() {
            Head::Identity(_) => Ok(Poly::atom(letter)),
            Head::Transposed => Ok(inner),
            Head::Inverse => self.transpose(&inner).and_then(|transposed| self.inverse(&transposed)),
            Head::Big(_) | Head::Expectation => {
                let (indices, body) = self.open(letter, 0)?;
                let body = self.transpose(&body)?;
                self.reclose(letter, &indices, body)
            }
            Head::Sealed(Label::Bracket) if self.settings.laws.contains(Law::Transpose) => {
                let transposed = self.transpose(&inner)?;
                Ok(self.seal(Label::Bracket, &[], &transposed))
            }
            _ => {
                let transposed = self.atoms.intern(Head::Transposed, &[letter], Some((columns, rows)));
                Ok(self.solution(transposed)?.unwrap_or_else(|| Poly::atom(transposed)))
            }
        }
    }

    pub fn trace(&mut self, matrix: &Poly) -> Outcome<Poly> {
        let Some((rows, columns)) = self.atoms.size(matrix) else { return Ok(matrix.clone()) };
        if rows != columns {
            return Err(Unproved::Shapes);
        }
        let mut summands = Summands::new();
        for (word, coefficient) in self.by_word(matrix) {
            let letters = self.letters(word);
            let trace = if letters.is_empty() { self.atoms.poly(rows) } else { self.cycle(&letters)? };
            summands.push(self.mul(&coefficient, &trace)?);
        }
        self.add(summands)
    }

    /// The trace of a word, as the least of its rotations and those of its transpose.
    fn cycle(&mut self, letters: &[Id]) -> Outcome<Poly> {
        let rotated = |letters: &[Id], by: usize| letters[by..].iter().chain(&letters[..by]).copied().collect();
        let rotations = |letters: &[Id]| (0..letters.len()).map(|by| rotated(letters, by)).collect::<Vec<Letters>>();
        let mut forms = rotations(letters);
        self.spend(letters.len() * letters.len())?;
        for form in &forms {
            // Two joints of width 1 part the cycle into two numbers.
            let joints = form.iter().filter(|&&letter| self.size_of(letter).0 == UNIT).count();
            let parted = joints > 1 && self.size_of(form[0]).0 == UNIT;
            if let Some(reduced) = if parted { Some(self.word(form)?) } else { self.reduce_word(form)? } {
                return self.nested(|algebra| algebra.trace(&reduced));
            }
        }
        match *letters {
            [a, b] if let Some(rows) = self.rows_of_ones(a, b).or(self.rows_of_ones(b, a)) => {
                return Ok(self.atoms.poly(rows));
            }
            [letter] if matches!(self.atoms.head(letter), Head::Big(_) | Head::Expectation) => {
                let (indices, body) = self.open(letter, 0)?;
                let trace = self.trace(&body)?;
                return self.reclose(letter, &indices, trace);
            }
            _ => {}
        }
        let transposed = letters.iter().rev().map(|&letter| Ok(self.transpose_letter(letter)?.as_atom()));
        if let Some(transposed) = transposed.collect::<Outcome<Option<Vec<Id>>>>()? {
            if transposed.iter().any(|&letter| *self.atoms.head(letter) == Head::Inverse) {
                for form in rotations(&transposed) {
                    if let Some(reduced) = self.reduce_word(&form)? {
                        return self.nested(|algebra| algebra.trace(&reduced));
                    }
                }
            }
            forms.extend(rotations(&transposed));
        }
        let transposes = |form: &Letters| form.iter().filter(|&&l| *self.atoms.head(l) == Head::Transposed).count();
        let least = forms.iter().min_by_key(|&form| (transposes(form), form)).map_or(letters, |form| form);
        Ok(self.atoms.make_scalar(Head::Trace, least))
    }

    /// The n of 1ₙᵀ1ₙ.
    fn rows_of_ones(&self, row: Id, column: Id) -> Option<Id> {
        let is_transpose = *self.atoms.head(row) == Head::Transposed && self.atoms.inner(row) == column;
        match self.atoms.head(column) {
            Head::Ones(rows) if is_transpose => Some(*rows),
            _ => None,
        }
    }
}
