//! Linearity, shared by Σ, ∫, lim and E: split the body into terms, and move out whatever is constant.

use super::atom::{Head, Reach, UNIT};
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Monomial, ONE, Poly, is_negative, multiplied};
use crate::laws::Law;
use crate::term::Rational;

/// What an operator acts on.
#[derive(Clone, Copy)]
pub enum Acts {
    /// Whatever has the index with this bit.
    OnIndex(u32),
    OnRandom,
}

impl Acts {
    fn on(self, reach: Reach) -> bool {
        match self {
            Acts::OnIndex(bit) => reach.indices & bit != 0,
            Acts::OnRandom => reach.random,
        }
    }
}

/// A term as left · core · right, or the trace of that, where the operator acts on the core alone.
struct Unwrapped {
    left: Poly,
    core: Poly,
    right: Poly,
    traced: bool,
}

/// The laws by which an operator splits over a sum, and lets a factor out.
#[derive(Clone, Copy)]
pub struct LinearLaws {
    pub split: Law,
    pub factor: Law,
}

impl Algebra {
    pub fn acts_on(&self, acts: Acts, atom: Id) -> bool {
        acts.on(self.atoms.info(atom).reach)
    }

    /// Applies a linear operator. `close` applies it to what can't be taken further apart.
    pub fn linear(
        &mut self,
        body: &Poly,
        acts: Acts,
        laws: LinearLaws,
        close: &mut dyn FnMut(&mut Self, &Poly) -> Outcome<Poly>,
    ) -> Outcome<Poly> {
        if body.len() > 1 && !self.law(laws.split) {
            let ((shared, number), _) = self.split_content(body);
            let mut outside = (shared.filter(|atom, _| !self.acts_on(acts, atom)), number);
            if !self.settings.laws.contains(laws.factor) {
                outside = (Monomial::default(), Rational::from(if is_negative(&outside.1) { -1 } else { 1 }));
            }
            let closed = close(self, &body.over_term(&outside))?;
            return self.times(outside, &closed);
        }
        self.termwise(body, |algebra, monomial, coefficient| {
            let inside = monomial.filter(|atom, _| algebra.acts_on(acts, atom));
            let sign = if is_negative(coefficient) { Rational::NEG_ONE } else { Rational::ONE };
            let bare = inside == *monomial && *coefficient == sign;
            let may_factor = algebra.settings.laws.contains(laws.factor);
            if !may_factor || (bare && !algebra.has_matrices(&inside)) {
                let is_body = body.len() == 1 && sign.is_one();
                let size =
                    if is_body { body.clone() } else { Poly::term(monomial.clone(), multiplied(coefficient, &sign)) };
                return Ok(close(algebra, &size)?.scale(&sign));
            }
            if !inside.is_one() {
                algebra.law(laws.factor);
            }
            let outside = (monomial.over(&inside), coefficient.clone());
            if !algebra.has_matrices(&inside) {
                let closed = close(algebra, &Poly::monomial(inside))?;
                return algebra.times(outside, &closed);
            }
            let Unwrapped { left, core, right, traced } = algebra.unwrap(inside, acts)?;
            let core = algebra.termwise(&core, |algebra, monomial, coefficient| {
                Ok(close(algebra, &Poly::monomial(monomial.clone()))?.scale(coefficient))
            })?;
            let whole = algebra.product([&left, &core, &right])?;
            let whole = if traced { algebra.trace(&whole)? } else { whole };
            algebra.times(outside, &whole)
        })
    }

    fn has_matrices(&self, monomial: &Monomial) -> bool {
        monomial.atoms().any(|atom| self.atoms.info(atom).size.is_some() || *self.atoms.head(atom) == Head::Trace)
    }

    /// Moves constant matrices out at both ends: Σ(βᵀxᵢ)² = βᵀ(Σxᵢxᵢᵀ)β, and E(XᵀAX) = tr(A·E(XXᵀ)).
    fn unwrap(&mut self, inside: Monomial, acts: Acts) -> Outcome<Unwrapped> {
        let (mut scalars, word) = self.split_word(&inside);
        let letters = word.map(|word| self.letters(word)).unwrap_or_default();
        let constant = |letter: &&Id| !self.acts_on(acts, **letter);
        let (before, after) =
            (letters.iter().take_while(constant).count(), letters.iter().rev().take_while(constant).count());
        let (letters, right) = letters.split_at(letters.len() - after);
        let (left, core) = letters.split_at(before);
        let (right, core) = (self.word(right)?, self.word(core)?);
        let mut parts = Unwrapped { left: self.word(left)?, core, right, traced: false };
        for &(atom, exponent) in inside.factors() {
            for _ in 0..(exponent / ONE).min(2) {
                if *self.atoms.head(atom) == Head::Trace && self.attach(&mut parts, atom, acts)? {
                    scalars = scalars.over(&Monomial::power(atom, ONE));
                }
            }
        }
        parts.core = self.times((scalars, Rational::ONE), &parts.core)?;
        Ok(parts)
    }

    /// Joins a trace with constant letters to a free end of the core, if there is one.
    fn attach(&mut self, parts: &mut Unwrapped, trace: Id, acts: Acts) -> Outcome<bool> {
        let mut letters = self.atoms.parts(trace).to_vec();
        let run = |start: usize| {
            letters.iter().cycle().skip(start).take(letters.len()).take_while(|&&l| !self.acts_on(acts, l)).count()
        };
        let Some((length, start)) = (0..letters.len()).map(|start| (run(start), start)).max().filter(|run| run.0 > 0)
        else {
            return Ok(false);
        };
        letters.rotate_left(start);
        let (mut constant, mut varying) = (self.word(&letters[..length])?, self.word(&letters[length..])?);
        if self.atoms.size(&constant).is_some_and(|size| size.1 == UNIT) {
            (constant, varying) = (self.transpose(&constant)?, self.transpose(&varying)?);
        }
        let is_form = self.atoms.size(&constant).is_some_and(|size| size.0 == UNIT);
        match self.atoms.size(&parts.core) {
            None if parts.core == Poly::one() => (parts.left, parts.core, parts.traced) = (constant, varying, true),
            Some((_, UNIT)) if is_form && parts.right == Poly::one() => {
                let row = self.transpose(&varying)?;
                (parts.core, parts.right) = (self.mul(&parts.core, &row)?, self.transpose(&constant)?);
            }
            Some((UNIT, _)) if is_form && parts.left == Poly::one() => {
                (parts.left, parts.core) = (constant, self.mul(&varying, &parts.core)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
