//! Changing the parts of atoms. Each atom is built again by its own constructor, so the result is normal.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Unproved;
use super::atom::{Head, Label, Parts, Reach};
use super::engine::{Algebra, Outcome};
use super::poly::{Exponent, Id, Monomial, ONE, Poly, as_rational};
use crate::term::Rational;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Only the given atoms are replaced.
    Substitute,
    /// The equations that are known are applied as well.
    Impose,
    /// Traces become sums of entries.
    Entrywise,
}

/// Values to put for atoms, all at once.
pub struct Rewrite {
    mode: Mode,
    values: Vec<(Id, Poly)>,
    /// An atom that shares nothing with this has no replaced atom in it.
    replaced: Reach,
    /// The indices that a binder must not capture.
    taken: u32,
    done: FxHashMap<(Id, Exponent), Poly>,
}

impl Rewrite {
    pub fn new(mode: Mode) -> Self {
        Rewrite { mode, values: Vec::new(), replaced: Reach::default(), taken: 0, done: FxHashMap::default() }
    }
}

/// The least number of an index that isn't `taken`.
pub fn unused(taken: u32) -> Outcome<u8> {
    Some(taken.trailing_ones() as u8).filter(|&number| number < 32).ok_or(Unproved::Work)
}

impl Algebra {
    pub fn assign(&self, rewrite: &mut Rewrite, atom: Id, value: Poly) {
        match self.atoms.bit(atom) {
            0 => rewrite.replaced.names |= self.atoms.info(atom).reach.names,
            bit => rewrite.replaced.indices |= bit,
        }
        rewrite.taken |= self.atoms.reach(&value).indices | self.atoms.info(atom).reach.indices;
        rewrite.values.push((atom, value));
    }

    /// Puts `value` for `atom`, which is an index or has a name in it.
    pub fn substitute(&mut self, poly: &Poly, atom: Id, value: &Poly) -> Outcome<Poly> {
        if value.as_atom() == Some(atom) {
            return Ok(poly.clone());
        }
        let mut rewrite = Rewrite::new(Mode::Substitute);
        self.assign(&mut rewrite, atom, value.clone());
        self.rewrite(poly, &mut rewrite)
    }

    fn is_touched(&self, atom: Id, rewrite: &Rewrite) -> bool {
        let reach = self.atoms.info(atom).reach;
        rewrite.mode == Mode::Entrywise
            || (rewrite.mode == Mode::Impose && self.may_be_rewritten(reach.names))
            || reach.indices & rewrite.replaced.indices != 0
            || reach.names & rewrite.replaced.names != 0
    }

    pub fn rewrite(&mut self, poly: &Poly, rewrite: &mut Rewrite) -> Outcome<Poly> {
        if !poly.atoms().any(|atom| self.is_touched(atom, rewrite)) {
            return Ok(poly.clone());
        }
        // An index or an argument is mostly one atom.
        let result = match poly.as_atom() {
            Some(atom) => self.rewrite_power(atom, ONE, rewrite)?,
            None => self.rewrite_terms(poly, rewrite)?,
        };
        if rewrite.mode == Mode::Impose { self.reduce_by_equations(&result) } else { Ok(result) }
    }

    fn rewrite_terms(&mut self, poly: &Poly, rewrite: &mut Rewrite) -> Outcome<Poly> {
        let mut terms = Vec::with_capacity(poly.len());
        for (monomial, coefficient) in poly.terms() {
            let (mut kept, mut changed) = (monomial.clone(), None::<Poly>);
            for &(atom, exponent) in monomial.factors() {
                if !self.is_touched(atom, rewrite) {
                    continue;
                }
                let power = self.rewrite_power(atom, exponent, rewrite)?;
                if power.as_term().is_none_or(|term| term.0.factors() != [(atom, exponent)] || !term.1.is_one()) {
                    kept = kept.without(atom);
                    changed = Some(match changed {
                        Some(product) => self.mul(&product, &power)?,
                        None => power,
                    });
                }
            }
            match changed {
                Some(product) => self.times((kept, coefficient.clone()), &product)?.append_to(&mut terms),
                None => terms.push((kept, coefficient.clone())),
            }
        }
        Ok(Poly::collect(terms))
    }

    fn rewrite_power(&mut self, atom: Id, exponent: Exponent, rewrite: &mut Rewrite) -> Outcome<Poly> {
        if let Some(done) = rewrite.done.get(&(atom, exponent)) {
            return Ok(done.clone());
        }
        let value = match rewrite.values.iter().find(|value| value.0 == atom) {
            Some((_, value)) if exponent == ONE => return Ok(value.clone()),
            Some((_, value)) => Some(value.clone()),
            None if rewrite.mode == Mode::Impose && !self.is_rebound(atom, rewrite) => self.solution(atom)?,
            None => None,
        };
        let power = match value {
            Some(value) => self.raise(&value, exponent)?,
            None => self.nested(|algebra| algebra.rebuild(atom, exponent, rewrite))?,
        };
        rewrite.done.insert((atom, exponent), power.clone());
        Ok(power)
    }

    /// Whether the atom has an index that is being renamed, so that a solution for it has the old name.
    fn is_rebound(&self, atom: Id, rewrite: &Rewrite) -> bool {
        self.atoms.info(atom).reach.indices & rewrite.replaced.indices != 0
    }

    /// A power whose exponent is whole, or whose base isn't negative.
    fn raise(&mut self, base: &Poly, exponent: Exponent) -> Outcome<Poly> {
        if exponent % ONE == 0 { self.power(base, exponent / ONE) } else { self.abs_of(base, exponent) }
    }

    fn abs_of(&mut self, base: &Poly, exponent: Exponent) -> Outcome<Poly> {
        if exponent > 0 && self.numerator(base)?.is_zero() {
            return Ok(Poly::zero());
        }
        let factors = self.factor(base)?;
        self.abs_power(&factors, &as_rational(exponent))
    }

    /// A power of an atom, with the atom's parts rewritten.
    pub fn rebuild(&mut self, id: Id, exponent: Exponent, rewrite: &mut Rewrite) -> Outcome<Poly> {
        let atom = self.atoms.get(id);
        let rebuilt = match &atom.head {
            Head::Value(poly) => self.rewrite(poly, rewrite)?,
            Head::Big(_) => self.rebuild_binder(id, rewrite)?,
            // What holds at one point says nothing of the derivative there.
            Head::Derivative if rewrite.mode == Mode::Impose => Poly::atom(id),
            Head::Trace if rewrite.mode == Mode::Entrywise => self.trace_by_entries(id)?,
            head => {
                let mut parts = SmallVec::<[Poly; 4]>::new();
                for &part in &atom.parts {
                    parts.push(self.rewrite(&self.atoms.poly(part), rewrite)?);
                }
                let inner = parts.last().cloned().unwrap_or_default();
                match head {
                    Head::Abs => return self.abs_of(&inner, exponent),
                    Head::Exp => return self.exp(&inner.scale(&as_rational(exponent))),
                    Head::Turn => return self.turn(&inner.scale(&as_rational(exponent))),
                    Head::Factorial => return self.factorial_power(&inner, exponent / ONE),
                    _ => self.construct(id, &parts)?,
                }
            }
        };
        self.raise(&rebuilt, exponent)
    }

    /// An atom like `id`, over other parts.
    fn construct(&mut self, id: Id, parts: &[Poly]) -> Outcome<Poly> {
        let atom = self.atoms.get(id);
        match (&atom.head, parts) {
            (Head::Log | Head::Negative, [inner]) => {
                let factors = self.factor(inner)?;
                if atom.head == Head::Log { self.log(&factors) } else { self.is_below_zero(&factors) }
            }
            (Head::Sin, [inner]) => Ok(self.angle(inner)?.0),
            (Head::Cos, [inner]) => Ok(self.angle(inner)?.1),
            (Head::Apply(function), [inner]) => self.apply(*function, inner),
            (Head::Digamma(_), [inner]) if inner.as_integer().is_some_and(|pole| pole < 0) => Err(Unproved::Undefined),
            (Head::Delta, [inner]) => self.delta(inner),
            (Head::Step, [inner]) => self.step(inner),
            (Head::Expectation, [inner]) => self.expectation(inner),
            (Head::Sealed(Label::Bracket), [inner]) if inner.as_constant().is_some() => Ok(inner.clone()),
            (Head::Word, letters) => self.product(letters),
            (Head::Trace, letters) => self.product(letters).and_then(|word| self.trace(&word)),
            (Head::Transposed, [inner]) => self.transpose(inner),
            (Head::Inverse, [inner]) => self.inverse(inner),
            (Head::Determinant, [inner]) => self.determinant(inner),
            (Head::Entry, [matrix, row, column]) => self.entry(matrix, row, column),
            (Head::Derivative, [_, variable]) if !self.is_same_variable(self.atoms.inner(id), variable) => {
                Err(Unproved::Unsupported("the value of this derivative at a point"))
            }
            (head, _) => {
                let parts = parts.iter().map(|part| self.argument(part)).collect::<Outcome<Parts>>()?;
                Ok(self.atoms.make(head.clone(), &parts, atom.size))
            }
        }
    }

    fn is_same_variable(&self, before: Id, after: &Poly) -> bool {
        after.as_atom().is_some_and(|after| self.atoms.head(after) == self.atoms.head(before))
    }

    /// An index like `index` with another number, over its range as rewritten. `rewrite` then renames it.
    pub fn renumber(&mut self, index: Id, number: u8, rewrite: &mut Rewrite) -> Outcome<Id> {
        let atom = self.atoms.get(index);
        let Head::Index(_, domain) = atom.head else { return Ok(index) };
        let mut range = Parts::new();
        for &bound in &atom.parts {
            let bound = self.rewrite(&self.atoms.poly(bound), rewrite)?;
            range.push(self.atoms.value(&bound));
        }
        let renamed = self.atoms.intern(Head::Index(number, domain), &range, atom.size);
        if renamed != index {
            self.assign(rewrite, index, Poly::atom(renamed));
            rewrite.done.clear();
        }
        Ok(renamed)
    }

    /// The indices and the body of a Σ or the like, with the indices renamed away from those `taken`.
    pub fn open(&mut self, big: Id, taken: u32) -> Outcome<(Parts, Poly)> {
        self.open_with(big, Rewrite { taken, ..Rewrite::new(Mode::Substitute) })
    }

    fn open_with(&mut self, big: Id, mut rewrite: Rewrite) -> Outcome<(Parts, Poly)> {
        let atom = self.atoms.get(big);
        let mut taken = rewrite.taken | self.atoms.info(big).reach.indices;
        let mut indices = Parts::new();
        for &index in &atom.parts[..atom.parts.len() - 1] {
            let number = unused(taken)?;
            taken |= 1 << number;
            indices.push(self.renumber(index, number, &mut rewrite)?);
        }
        Ok((indices, self.rewrite(&self.atoms.argument(big), &mut rewrite)?))
    }

    /// Binds the opened `indices` of `big` again, around another body.
    pub fn reclose(&mut self, big: Id, indices: &[Id], body: Poly) -> Outcome<Poly> {
        let Head::Big(operator) = *self.atoms.head(big) else { return self.expectation(&body) };
        indices.iter().rev().try_fold(body, |body, &index| self.big(operator, index, &body))
    }

    fn rebuild_binder(&mut self, big: Id, outer: &mut Rewrite) -> Outcome<Poly> {
        if outer.mode == Mode::Impose
            && !self.is_rebound(big, outer)
            && let Some(solved) = self.solve_partial_sum(big)?
        {
            return Ok(solved);
        }
        // First the outer values and the new names of the indices, and then whatever else the mode does.
        let mut inner = Rewrite { taken: outer.taken, ..Rewrite::new(Mode::Substitute) };
        let free = self.atoms.info(big).reach.indices;
        for (atom, value) in outer.values.iter().filter(|value| self.atoms.info(value.0).reach.indices & !free == 0) {
            self.assign(&mut inner, *atom, value.clone());
        }
        let (mut indices, mut body) = self.open_with(big, inner)?;
        if outer.mode != Mode::Substitute {
            let mut inner = Rewrite::new(outer.mode);
            for index in &mut indices {
                *index = self.renumber(*index, self.atoms.bit(*index).trailing_zeros() as u8, &mut inner)?;
            }
            body = self.rewrite(&body, &mut inner)?;
        }
        self.reclose(big, &indices, body)
    }

    /// The sum of `change` over the terms of a polynomial.
    pub fn termwise(
        &mut self,
        poly: &Poly,
        mut change: impl FnMut(&mut Self, &Monomial, &Rational) -> Outcome<Poly>,
    ) -> Outcome<Poly> {
        if let Some((monomial, coefficient)) = poly.as_term() {
            return change(self, monomial, coefficient);
        }
        let mut terms = Vec::with_capacity(poly.len());
        for (monomial, coefficient) in poly.terms() {
            change(self, monomial, coefficient)?.append_to(&mut terms);
        }
        self.spend(terms.len())?;
        Ok(Poly::collect(terms))
    }
}
