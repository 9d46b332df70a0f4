//! Inverses and determinants. Both take a matrix apart into square factors first.

use std::ops::Range;

use super::Unproved;
use super::arithmetic::product_power;
use super::atom::{Head, UNIT};
use super::engine::{Algebra, Outcome};
use super::matrix::Letters;
use super::poly::{Id, ONE, Poly, Product};
use super::signs::Signs;

impl Algebra {
    /// The shortest square word with which every word of a matrix starts, or ends.
    pub fn common_square_end(&self, matrix: &Poly, at_start: bool) -> Option<Letters> {
        let end_of = |word: Id| {
            let (letters, (rows, columns)) = (self.letters(word), self.size_of(word));
            Some(Letters::from_slice(match at_start {
                true => &letters[..=letters.iter().position(|&letter| self.size_of(letter).1 == rows)?],
                false => &letters[letters.iter().rposition(|&letter| self.size_of(letter).0 == columns)?..],
            }))
        };
        let words = self.by_word(matrix);
        let first = end_of(words.first()?.0)?;
        words.iter().all(|word| end_of(word.0).as_ref() == Some(&first)).then_some(first)
    }

    /// The matrix without the `count` letters at one end of each word.
    pub fn without_end(&mut self, matrix: &Poly, count: usize, at_start: bool) -> Outcome<Poly> {
        let mut summands = Vec::new();
        for (word, coefficient) in self.by_word(matrix) {
            let letters = self.letters(word);
            let rest = if at_start { &letters[count..] } else { &letters[..letters.len() - count] };
            let rest = if rest.is_empty() { self.identity(self.size_of(word))? } else { self.word(rest)? };
            summands.push(self.mul(&coefficient, &rest)?);
        }
        self.add(summands)
    }

    /// A square matrix as a number times square factors, in order.
    fn square_factors(&mut self, matrix: &Poly) -> Outcome<(Product, Vec<Poly>)> {
        if self.atoms.size(matrix).is_some_and(|size| size.0 != size.1) {
            return Err(Unproved::Shapes);
        }
        let (number, mut rest) = match &self.by_word(matrix)[..] {
            [(word, coefficient)] => (self.factor(coefficient)?, Poly::atom(*word)),
            _ => self.split_content(matrix),
        };
        let mut ends = [Vec::new(), Vec::new()];
        for (factors, at_start) in ends.iter_mut().zip([true, false]) {
            while let Some(end) = self.common_square_end(&rest, at_start) {
                rest = self.without_end(&rest, end.len(), at_start)?;
                factors.push(self.word(&end)?);
            }
        }
        let [mut factors, last] = ends;
        let (more, rest) = self.split_content(&rest);
        factors.extend(
            rest.as_atom().is_none_or(|atom| !matches!(self.atoms.head(atom), Head::Identity(_))).then_some(rest),
        );
        factors.extend(last.into_iter().rev());
        Ok(((number.0.times(&more.0), number.1 * more.1), factors))
    }

    /// (cAB)⁻¹ = B⁻¹A⁻¹/c
    pub fn inverse(&mut self, matrix: &Poly) -> Outcome<Poly> {
        let Some(size) = self.atoms.size(matrix) else { return self.power(matrix, -1) };
        if let Some((adjugate, determinant)) = self.cofactors(matrix)? {
            return self.divide(&adjugate, &determinant);
        }
        let (number, factors) = self.square_factors(matrix)?;
        let identity = self.identity(size)?;
        let mut inverse = self.times(product_power(&number, -1)?, &identity)?;
        for factor in factors {
            let factor = match factor.as_atom().filter(|&letter| *self.atoms.head(letter) == Head::Inverse) {
                Some(letter) => self.atoms.argument(letter),
                None if self.has_rank_one(&factor) => return Err(Unproved::Undefined),
                None => {
                    let factor = self.atoms.value(&factor);
                    self.atoms.make(Head::Inverse, &[factor], Some(size))
                }
            };
            inverse = self.mul(&factor, &inverse)?;
        }
        Ok(inverse)
    }

    /// Whether it is one word through a joint of width 1, which has no inverse at most sizes.
    fn has_rank_one(&self, matrix: &Poly) -> bool {
        matrix.as_atom().is_some_and(|word| self.is_outer_product(word))
    }

    fn is_outer_product(&self, word: Id) -> bool {
        self.letters(word).iter().any(|&letter| self.size_of(letter).1 == UNIT)
    }

    /// With P = cL + R, where L is its longest word: P⁻¹L = (I − P⁻¹R)/c, and likewise LP⁻¹.
    pub fn cancel_inverse(&mut self, letters: &[Id], place: usize) -> Outcome<Option<(Range<usize>, Poly)>> {
        let matrix = self.atoms.argument(letters[place]);
        let rank = |(word, coefficient): &(Id, Poly)| {
            let length = self.letters(*word).len();
            (length > 0 && !self.is_outer_product(*word), length, coefficient.as_constant().is_some())
        };
        let Some((word, coefficient)) = self.by_word(&matrix).into_iter().max_by_key(rank) else { return Ok(None) };
        let lead = self.letters(word);
        let is_after = letters[place + 1..].starts_with(&lead);
        if lead.is_empty() || !(is_after || letters[..place].ends_with(&lead)) {
            return Ok(None);
        }
        let (inverse, rest) = (self.atoms.poly(letters[place]), matrix.filter(|term| term.0.exponent(word) != ONE));
        let (run, factors) = match is_after {
            true => (place..place + 1 + lead.len(), [&inverse, &rest]),
            false => (place - lead.len()..place + 1, [&rest, &inverse]),
        };
        let product = self.nested(|algebra| algebra.product(factors))?;
        let value = self.identity(self.size_of(word))?.minus(&product);
        Ok(Some((run, self.divide(&value, &coefficient)?)))
    }

    /// det(cAB) = cⁿ·det A·det B, det A⁻¹ = 1/det A and det Aᵀ = det A.
    pub fn determinant(&mut self, matrix: &Poly) -> Outcome<Poly> {
        let Some((rows, _)) = self.atoms.size(matrix) else { return Ok(matrix.clone()) };
        if let Some((_, determinant)) = self.cofactors(matrix)? {
            return Ok(determinant);
        }
        let (number, factors) = self.square_factors(matrix)?;
        let mut determinant = self.real_power(&number, &self.atoms.poly(rows))?;
        for factor in factors {
            let factor = match factor.as_atom().filter(|&letter| *self.atoms.head(letter) == Head::Inverse) {
                Some(letter) => {
                    let of_inverse = self.nested(|algebra| algebra.determinant(&algebra.atoms.argument(letter)))?;
                    self.power(&of_inverse, -1)?
                }
                None if let Some(determinant) = self.determinant_of_update(&factor)? => determinant,
                None => {
                    let transposed = self.transpose(&factor)?;
                    let least = self.atoms.value(&factor).min(self.atoms.value(&transposed));
                    self.atoms.make_scalar(Head::Determinant, &[least])
                }
            };
            determinant = self.mul(&determinant, &factor)?;
        }
        Ok(determinant)
    }

    /// det(A + uvᵀ) = det A·(1 + vᵀA⁻¹u), if A is invertible.
    fn determinant_of_update(&mut self, matrix: &Poly) -> Outcome<Option<Poly>> {
        let outer = self.by_word(matrix).into_iter().find(|word| self.is_outer_product(word.0));
        let Some(rest) = outer.map(|word| matrix.coefficient(word.0, 0)).filter(|rest| !rest.is_zero()) else {
            return Ok(None);
        };
        let determinant = self.nested(|algebra| algebra.determinant(&rest))?;
        if !self.is(&determinant, Signs::NOT_ZERO)? {
            return Ok(None);
        }
        let relative = self.inverse(&rest).and_then(|inverse| self.mul(&inverse, &matrix.minus(&rest)))?;
        let trace = self.trace(&relative)?;
        self.mul(&determinant, &trace.offset(1)).map(Some)
    }

    /// Whether the product of `letters` is square, and provably has an inverse.
    pub fn is_invertible(&mut self, letters: &[Id]) -> Outcome<bool> {
        let matrix = self.word(letters)?;
        if self.atoms.size(&matrix).is_some_and(|size| size.0 != size.1) {
            return Ok(false);
        }
        let determinant = self.determinant(&matrix)?;
        self.is(&determinant, Signs::NOT_ZERO)
    }

    /// Each way to multiply an equation through by the matrix of an inverse that stands at an end of one of its words.
    pub fn inverses_at_ends(&self, equation: &Poly) -> Vec<[Poly; 2]> {
        let mut ways = Vec::new();
        for (word, _) in self.by_word(equation) {
            let letters = self.letters(word);
            let matrix = |letter: Option<&Id>| {
                letter
                    .filter(|&&letter| *self.atoms.head(letter) == Head::Inverse)
                    .map(|&letter| self.atoms.argument(letter))
            };
            let left = matrix(letters.first()).map(|matrix| [matrix, equation.clone()]);
            for way in left.into_iter().chain(matrix(letters.last()).map(|matrix| [equation.clone(), matrix])) {
                ways.extend((!ways.contains(&way)).then_some(way));
            }
        }
        ways
    }
}
