//! Matrix equations as facts: solved for a letter, or else a rule that rewrites their longest word.

use super::Unproved;
use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::knowledge::Source;
use super::poly::{Id, Poly};
use super::signs::Signs;
use crate::term::Statement;

/// How many inverses are multiplied out of one equation.
const MOST_INVERSES: usize = 6;

impl Algebra {
    pub fn solve_matrix_equation(&mut self, equation: &Poly) -> Outcome<()> {
        self.learn_invertible_ends(equation)?;
        let cleared = self.clear(equation)?;
        for equation in [equation, &cleared] {
            if self.solve_for_letter(equation)? {
                return Ok(());
            }
        }
        for equation in if cleared == *equation { vec![&cleared] } else { vec![&cleared, equation] } {
            self.add_word_rule(equation)?;
            let transposed = self.transpose(equation)?;
            let transposed = self.impose(&transposed)?;
            self.add_word_rule(&transposed)?;
        }
        Ok(())
    }

    /// If a product of square matrices is cI with c ≠ 0, each has an inverse.
    fn learn_invertible_ends(&mut self, equation: &Poly) -> Outcome<()> {
        let mut words = self.by_word(equation);
        words.sort_by_key(|word| self.letters(word.0).len());
        if let [(identity, multiple), (word, _)] = &words[..]
            && self.letters(*identity).is_empty()
            && self.is(multiple, Signs::NOT_ZERO)?
        {
            let determinant = self.determinant(&Poly::atom(*word))?;
            self.learn(&determinant, Signs::NOT_ZERO, Source::Facts(self.used))?;
            let sides = [equation.coefficient(*identity, 0), equation.coefficient(*word, 0).negated()];
            let difference = self.determinant(&sides[0])?.minus(&self.determinant(&sides[1])?);
            self.solve_after_others(&difference)?;
        }
        Ok(())
    }

    /// An equivalent equation without inverses at the ends of its words, or an invertible factor common to them.
    fn clear(&mut self, equation: &Poly) -> Outcome<Poly> {
        let mut equation = equation.clone();
        for _ in 0..MOST_INVERSES {
            let Some(factors) = self.inverses_at_ends(&equation).into_iter().next() else { break };
            equation = self.product(&factors)?;
        }
        for at_start in [true, false] {
            while let Some(end) = self.common_square_end(&equation, at_start) {
                let is_whole = self.by_word(&equation).iter().all(|word| self.letters(word.0).len() == end.len());
                if is_whole || !(self.is_invertible(&end)? || self.assume_invertible(&end)?) {
                    break;
                }
                equation = self.without_end(&equation, end.len(), at_start)?;
            }
        }
        Ok(equation)
    }

    fn assume_invertible(&mut self, letters: &[Id]) -> Outcome<bool> {
        if self.assumptions.ask() {
            let matrix = self.word(letters)?;
            let (determinant, term) = (self.determinant(&matrix)?, self.read_back(&matrix)?);
            self.assumptions.made.push(Statement::Invertible(term));
            self.learn(&determinant, Signs::NOT_ZERO, Source::Facts(0))?;
        }
        Ok(self.assumptions.allowed)
    }

    /// From c·AXB + R = 0, with c ≠ 0 and A and B invertible, X = −A⁻¹RB⁻¹/c. For an orthogonal Q, that is Qᵀ = Q⁻¹.
    fn solve_for_letter(&mut self, equation: &Poly) -> Outcome<bool> {
        let mut places = Vec::new();
        for (word, coefficient) in self.by_word(equation) {
            let letters = self.letters(word);
            places.extend((0..letters.len()).map(|place| (word, coefficient.clone(), letters.clone(), place)));
        }
        places.sort_by_key(|(_, _, letters, place)| (letters.len() > 1, self.rank_as_unknown(letters[*place])));
        for (word, coefficient, letters, place) in places {
            let (unknown, rest) = (letters[place], equation.coefficient(word, 0));
            let others = self.word(&letters[..place])?.plus(&self.word(&letters[place + 1..])?);
            let is_orthogonal =
                letters.len() == 2 && letters[1 - place] == self.atoms.inner(unknown) && self.letters_in(&rest) == 0;
            let is_solvable = match self.atoms.head(unknown) {
                Head::Transposed => {
                    is_orthogonal
                        || (letters.len() == 1
                            && rest.len() == 1
                            && self.by_word(&rest).iter().all(|w| w.0 == self.atoms.inner(unknown)))
                }
                Head::Name(_) | Head::Call(..) | Head::Big(_) | Head::Expectation | Head::Sealed(_) => true,
                _ => false,
            };
            if !is_solvable || ![&rest, &coefficient, &others].iter().all(|poly| self.may_solve_for(unknown, poly)) {
                continue;
            }
            if self.is(&coefficient, Signs::NOT_ZERO)?
                && self.is_invertible(&letters[..place])?
                && self.is_invertible(&letters[place + 1..])?
            {
                let (before, after) = (self.word(&letters[..place])?, self.word(&letters[place + 1..])?);
                let factors =
                    [self.inverse(&before)?, self.divide(&rest.negated(), &coefficient)?, self.inverse(&after)?];
                let value = self.product(&factors)?;
                if matches!(self.atoms.head(unknown), Head::Big(_) | Head::Expectation) {
                    self.solve_numbers_of(&Poly::atom(unknown).minus(&value))?;
                }
                self.add_rule(unknown, value);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The trace of E(uuᵀ) is the atom E(uᵀu), and its entries are E(uᵢuⱼ), so each needs its own rule.
    fn solve_numbers_of(&mut self, equation: &Poly) -> Outcome<()> {
        if self.atoms.size(equation).is_some_and(|size| size.0 == size.1) {
            let trace = self.trace(equation)?;
            self.solve_after_others(&trace)?;
        }
        if self.atoms.has(|head| *head == Head::Entry) {
            let entry = self.general_entry(equation)?;
            self.solve_after_others(&entry)?;
        }
        Ok(())
    }

    fn letters_in(&self, matrix: &Poly) -> usize {
        self.by_word(matrix).iter().map(|word| self.letters(word.0).len()).sum()
    }

    fn add_word_rule(&mut self, equation: &Poly) -> Outcome<()> {
        let longest =
            self.by_word(equation).into_iter().max_by_key(|word| (self.letters(word.0).len(), self.letters(word.0)));
        let Some((word, coefficient)) = longest else { return Ok(()) };
        let rest = equation.coefficient(word, 0);
        if !self.is(&coefficient, Signs::NOT_ZERO)? {
            return Ok(());
        }
        if self.letters(word).is_empty() {
            return Err(Unproved::Contradiction(Vec::new()));
        }
        let (own, whole) = (self.atoms.info(word).reach, self.atoms.reach(equation));
        if own.indices == whole.indices && own.random == whole.random {
            let value = self.divide(&rest.negated(), &coefficient)?;
            self.add_rule(word, value);
        }
        Ok(())
    }

    /// A word or a trace with `value` in place of the letters of `pattern`, if it has them in a row.
    pub fn replace_subword(&mut self, atom: Id, pattern: Id, value: &Poly) -> Outcome<Option<Poly>> {
        let (mut letters, wanted) = (self.atoms.parts(atom).to_vec(), self.letters(pattern));
        let is_trace = *self.atoms.head(atom) == Head::Trace;
        for _ in 0..if is_trace { letters.len() } else { 1 } {
            if let Some(start) = letters.windows(wanted.len().max(1)).position(|run| *run == *wanted) {
                let replaced = self.splice(&letters, start..start + wanted.len(), value)?;
                return if is_trace { self.trace(&replaced).map(Some) } else { Ok(Some(replaced)) };
            }
            letters.rotate_left(1);
        }
        Ok(None)
    }
}
