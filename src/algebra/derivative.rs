//! Derivatives of the normal form. A gradient is read off the derivative in an arbitrary direction.

use rustc_hash::FxHashMap;

use super::Unproved;
use super::atom::{Atoms, Head, Label, Reach, UNIT};
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Monomial, ONE, Poly, as_rational, multiplied};
use super::special::half;
use crate::laws::Law;
use crate::term::{Function, Operator, Places, Rational};

const NO_GRADIENT: Unproved = Unproved::Unsupported("this derivative by a vector or a matrix");

/// From this many terms on, a polynomial is sorted by name before it is differentiated.
const LONG: usize = 64;

/// One variable, moving in one direction.
struct Variation {
    variable: Id,
    direction: Poly,
    reach: Reach,
    done: FxHashMap<Id, Poly>,
}

impl Algebra {
    /// The derivative by a name, an entry, or the square of a name: ∂/∂σ² = (1/2σ)·∂/∂σ.
    pub fn derivative(&mut self, body: &Poly, by: &Poly) -> Outcome<Poly> {
        let is_variable = |atom| matches!(self.atoms.head(atom), Head::Name(_) | Head::Index(..) | Head::Entry);
        let (variable, exponent) = match by.as_term().filter(|term| term.1.is_one()).map(|term| term.0.factors()) {
            Some(&[(variable, exponent)]) if is_variable(variable) => (variable, exponent),
            _ => return Err(Unproved::Unsupported("a derivative by something that isn't a variable")),
        };
        let result = if !self.law(Law::Differentiate) {
            self.unevaluated(body, variable)
        } else if let Some(terms) = self.terms_with(body, variable) {
            self.vary(&terms, &mut self.variation(variable, Poly::one()))?
        } else if let Some(size) = self.atoms.info(variable).size {
            let direction = self.atoms.intern(Head::Direction(variable), &[variable], Some(size));
            let change = self.vary(body, &mut self.variation(variable, Poly::atom(direction)))?;
            match self.atoms.size(body) {
                None => self.gradient(&change, direction)?,
                Some(_) => self.hessian(&change, direction)?,
            }
        } else {
            let body = if *self.atoms.head(variable) == Head::Entry { self.entrywise(body)? } else { body.clone() };
            self.vary(&body, &mut self.variation(variable, Poly::one()))?
        };
        if exponent == ONE {
            return Ok(result);
        }
        self.times((Monomial::power(variable, ONE - exponent), Rational::ONE / as_rational(exponent)), &result)
    }

    /// The terms of a long polynomial that have a plain name. They are sorted by name once, for all its derivatives.
    fn terms_with(&mut self, body: &Poly, variable: Id) -> Option<Poly> {
        let is_plain = |atoms: &Atoms, atom| matches!(atoms.head(atom), Head::Name(_)) && atoms.parts(atom).is_empty();
        if body.len() < LONG || !is_plain(&self.atoms, variable) || self.atoms.info(variable).size.is_some() {
            return None;
        }
        if self.by_name.0 != *body {
            let mut places: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
            for (place, (monomial, _)) in body.terms().iter().enumerate() {
                for name in self.atoms.within(monomial.atoms()).into_iter().filter(|&atom| is_plain(&self.atoms, atom))
                {
                    places.entry(name).or_default().push(place);
                }
            }
            self.by_name = (body.clone(), places);
        }
        let places = self.by_name.1.get(&variable).map_or(&[][..], Vec::as_slice);
        Some(Poly::collect(places.iter().map(|&place| body.terms()[place].clone()).collect()))
    }

    fn variation(&self, variable: Id, direction: Poly) -> Variation {
        let reach = match self.atoms.bit(variable) {
            0 => Reach { indices: 0, ..self.atoms.info(variable).reach },
            bit => Reach { indices: bit, ..Reach::default() },
        };
        Variation { variable, direction, reach, done: FxHashMap::default() }
    }

    fn unevaluated(&mut self, body: &Poly, variable: Id) -> Poly {
        let size = self.atoms.size(body).or(self.atoms.info(variable).size);
        let body = self.atoms.value(body);
        self.atoms.make(Head::Derivative, &[body, variable], size)
    }

    /// The product rule.
    fn vary(&mut self, poly: &Poly, variation: &mut Variation) -> Outcome<Poly> {
        let mut terms = Vec::with_capacity(poly.len());
        for (monomial, coefficient) in poly.terms() {
            for &(atom, exponent) in monomial.factors() {
                let reach = self.atoms.info(atom).reach;
                if reach.names & variation.reach.names == 0 && reach.indices & variation.reach.indices == 0 {
                    continue;
                }
                if !variation.done.contains_key(&atom) {
                    let change = self.nested(|algebra| algebra.vary_atom(atom, variation))?;
                    variation.done.insert(atom, change);
                }
                if let Some(change) = variation.done.get(&atom).filter(|change| !change.is_zero()) {
                    let mut rest = (monomial.clone(), multiplied(coefficient, &as_rational(exponent)));
                    rest.0.multiply(&Monomial::power(atom, -ONE));
                    match change.as_constant().is_some_and(Rational::is_one) {
                        true => self.spend(1).and_then(|()| self.push_reduced(&mut terms, rest))?,
                        false => self.times(rest, change)?.append_to(&mut terms),
                    }
                }
            }
        }
        Ok(Poly::collect(terms))
    }

    /// The chain rule.
    fn vary_atom(&mut self, id: Id, variation: &mut Variation) -> Outcome<Poly> {
        let (atom, variable) = (self.atoms.get(id), variation.variable);
        match &atom.head {
            _ if id == variable => return Ok(variation.direction.clone()),
            Head::Name(_) if atom.head == *self.atoms.head(variable) => {
                let same = self.same_indices(id, variable)?;
                return self.mul(&same, &variation.direction);
            }
            Head::Entry
                if *self.atoms.head(variable) == Head::Entry && atom.parts[0] == self.atoms.parts(variable)[0] =>
            {
                return self.same_indices(id, variable);
            }
            Head::Index(..) | Head::Direction(_) => return Ok(Poly::zero()),
            Head::Value(poly) => return self.vary(poly, variation),
            Head::Big(operator) => return self.vary_big(id, *operator, variation),
            Head::Sealed(label) => {
                let change = self.vary(&self.atoms.argument(id), variation)?;
                if let (Label::Definition(place), false) = (label, change.is_zero()) {
                    self.unfold(*place);
                }
                return Ok(change);
            }
            _ => {}
        }
        if *self.atoms.head(variable) == Head::Entry && id == self.atoms.parts(variable)[0] {
            return Err(Unproved::Unsupported("the derivative of a matrix by one of its entries"));
        }
        let mut summands = Vec::new();
        for (place, &part) in atom.parts.iter().enumerate() {
            let change = self.vary(&self.atoms.poly(part), variation)?;
            if !change.is_zero() {
                match self.through(id, place, &change)? {
                    Some(summand) => summands.push(summand),
                    None => return self.left_unevaluated(id, variable),
                }
            }
        }
        self.add(summands)
    }

    fn left_unevaluated(&mut self, atom: Id, variable: Id) -> Outcome<Poly> {
        if self.atoms.info(variable).size.is_some() {
            return Err(NO_GRADIENT);
        }
        Ok(self.unevaluated(&Poly::atom(atom), variable))
    }

    /// How an atom changes when one of its parts does.
    fn through(&mut self, id: Id, place: usize, change: &Poly) -> Outcome<Option<Poly>> {
        let (atom, own) = (self.atoms.get(id), Poly::atom(id));
        let (part, u) = (atom.parts[place], self.atoms.poly(atom.parts[place]));
        let slope = match &atom.head {
            Head::Negative | Head::Turn | Head::Apply(Function::Floor) => Poly::zero(),
            Head::Exp => own,
            Head::Abs => Poly::monomial(Monomial::power(id, ONE).times(&Monomial::power(part, -ONE))),
            Head::Log if *self.atoms.head(part) == Head::Sealed(Label::Bracket) => {
                self.power(&self.atoms.argument(part), -1)?
            }
            Head::Log => self.atom_power(part, -ONE)?,
            Head::Sin => self.atoms.make_scalar(Head::Cos, &[part]),
            Head::Cos => self.atoms.make_scalar(Head::Sin, &[part]).negated(),
            // At a pole of x!, the slope of 1/x! is 0·∞ here.
            Head::Factorial => {
                self.reading.singular.push(id);
                let digamma = self.atoms.make_scalar(Head::Digamma(0), &[part]);
                self.mul(&own, &digamma)?
            }
            Head::Digamma(order) => {
                self.atoms.make_scalar(Head::Digamma(order.checked_add(1).ok_or(Unproved::Work)?), &[part])
            }
            Head::Apply(function) => self.slope_of_inverse(*function, &u)?,
            Head::Call(symbol, places, opaque) if self.atoms.size(&u).is_none() => {
                let mut places: Places = places.iter().copied().chain([place]).collect();
                places.sort_unstable();
                self.atoms.make(Head::Call(symbol.clone(), places, *opaque), &atom.parts, atom.size)
            }
            Head::Expectation if !self.atoms.reach(change).random || self.atoms.reach(&u).random => {
                return self.expectation(change).map(Some);
            }
            Head::Word | Head::Trace => {
                let (before, after) = (self.word(&atom.parts[..place])?, self.word(&atom.parts[place + 1..])?);
                let word = self.product([&before, change, &after])?;
                return if atom.head == Head::Trace { self.trace(&word).map(Some) } else { Ok(Some(word)) };
            }
            Head::Transposed => return self.transpose(change).map(Some),
            Head::Inverse => return Ok(Some(self.product([&own, change, &own])?.negated())),
            // Jacobi's formula.
            Head::Determinant => {
                self.reading.singular.push(id);
                let inverse = self.inverse(&u)?;
                let relative = self.mul(&inverse, change)?;
                let trace = self.trace(&relative)?;
                return self.mul(&own, &trace).map(Some);
            }
            Head::Entry if place == 0 => {
                return self.entry(change, &self.atoms.poly(atom.parts[1]), &self.atoms.poly(atom.parts[2])).map(Some);
            }
            _ => return Ok(None),
        };
        self.mul(&slope, change).map(Some)
    }

    fn slope_of_inverse(&mut self, function: Function, u: &Poly) -> Outcome<Poly> {
        let square = self.mul(u, u)?;
        if function == Function::Arctan {
            return self.power(&square.offset(1), -1);
        }
        let factors = self.factor(&Poly::one().minus(&square))?;
        let slope = self.abs_power(&factors, &-half())?;
        Ok(if function == Function::Arccos { slope.negated() } else { slope })
    }

    /// A finite sum goes term by term, and an integral by its bounds. Passing under any other limit needs a theorem.
    fn vary_big(&mut self, big: Id, operator: Operator, variation: &mut Variation) -> Outcome<Poly> {
        let taken = self.atoms.reach(&variation.direction).indices | self.atoms.info(variation.variable).reach.indices;
        let (indices, body) = self.open(big, taken)?;
        let inside = self.vary(&body, variation)?;
        let mut ends = Vec::new();
        for &index in &indices {
            for (place, &bound) in self.atoms.get(index).parts.iter().enumerate() {
                let change = self.vary(&self.atoms.poly(bound), variation)?;
                if !change.is_zero() {
                    if operator != Operator::Integral || self.atoms.parts(index).len() != 2 {
                        return self.left_unevaluated(big, variation.variable);
                    }
                    let value = self.substitute(&body, index, &self.atoms.poly(bound))?;
                    ends.push(self.mul(&value, &if place == 0 { change.negated() } else { change })?);
                }
            }
        }
        match (inside.is_zero(), self.is_finite_sum(big)) {
            (true, _) => self.add(ends),
            (_, true) => self.sums(&indices, inside),
            _ => self.left_unevaluated(big, variation.variable),
        }
    }

    /// The G with change = tr(Gᵀ·direction).
    fn gradient(&mut self, change: &Poly, direction: Id) -> Outcome<Poly> {
        self.termwise(change, |algebra, monomial, coefficient| {
            let has_direction = |&atom: &Id| algebra.atoms.occurs(direction, &Poly::atom(atom));
            let atom = monomial.atoms().find(has_direction).ok_or(NO_GRADIENT)?;
            let gradient = match algebra.atoms.head(atom) {
                Head::Trace => algebra.gradient_of_trace(atom, direction)?,
                Head::Big(_) | Head::Expectation => {
                    let (indices, body) = algebra.open(atom, algebra.atoms.info(direction).reach.indices)?;
                    let gradient = algebra.gradient(&body, direction)?;
                    algebra.reclose(atom, &indices, gradient)?
                }
                _ => return Err(NO_GRADIENT),
            };
            algebra.times((monomial.without(atom), coefficient.clone()), &gradient)
        })
    }

    fn gradient_of_trace(&mut self, trace: Id, direction: Id) -> Outcome<Poly> {
        let mut letters = self.atoms.parts(trace).to_vec();
        let is_direction = |&letter: &Id| letter == direction || self.atoms.parts(letter) == [direction];
        let place = letters.iter().position(is_direction).ok_or(NO_GRADIENT)?;
        letters.rotate_left(place);
        let rest = match self.atoms.info(direction).size {
            Some(size) if letters.len() == 1 => self.identity(size)?,
            _ => self.word(&letters[1..])?,
        };
        if letters[0] == direction { self.transpose(&rest) } else { Ok(rest) }
    }

    /// The derivative of a vector by a vector, if it is symmetric: then both layouts agree.
    fn hessian(&mut self, change: &Poly, direction: Id) -> Outcome<Poly> {
        let is_column = |size: Option<(Id, Id)>| size.is_none_or(|size| size.1 == UNIT);
        if !is_column(self.atoms.size(change)) || !is_column(self.atoms.info(direction).size) {
            return Err(NO_GRADIENT);
        }
        let matrix = self.termwise(change, |algebra, monomial, coefficient| {
            let (scalars, word) = algebra.split_word(monomial);
            let letters = word.map(|word| algebra.letters(word)).unwrap_or_default();
            let scalars = Poly::term(scalars, coefficient.clone());
            let (left, right) = match (letters.split_last(), algebra.atoms.info(direction).size) {
                (Some((&last, [])), Some((rows, _))) if last == direction => (scalars, algebra.identity((rows, rows))?),
                (Some((&last, rest)), _) if last == direction => (scalars, algebra.word(rest)?),
                _ => {
                    let gradient = algebra.gradient(&scalars, direction)?;
                    (algebra.word(&letters)?, algebra.transpose(&gradient)?)
                }
            };
            algebra.mul(&left, &right)
        })?;
        let skew = self.transpose(&matrix)?.minus(&matrix);
        let symmetric = !self.atoms.occurs(direction, &matrix) && self.vanishes(&skew)?;
        if symmetric { Ok(matrix) } else { Err(NO_GRADIENT) }
    }
}
