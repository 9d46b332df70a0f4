//! What is known of signs: from facts, from convention, and from the sides being defined.

use rustc_hash::FxHashMap;

use super::Unproved;
use super::atom::{Domain, Head, Reach};
use super::engine::{Algebra, Outcome, Reasons, if_defined};
use super::poly::{Id, Monomial, ONE, Poly, Product, is_negative};
use super::rewrite::{Mode, Rewrite};
use super::signs::Signs;
use crate::term::{Rational, Symbol};

/// The most ways in which a fact with free indices is fitted to one polynomial.
const MOST_INSTANCES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// These facts, or a convention if there are none.
    Facts(Reasons),
    /// A side would be undefined otherwise.
    Domain,
}

/// A polynomial has one of these signs, for all values of its free indices in their ranges.
#[derive(Clone)]
pub struct Known {
    pub poly: Poly,
    pub signs: Signs,
    pub source: Source,
    pub reach: Reach,
}

#[derive(Default)]
pub struct Knowledge {
    pub known: Vec<Known>,
    /// Sets of names that are mutually independent.
    pub independent: Vec<(Vec<Symbol>, Reasons)>,
    /// Products whose sign is known although those of their factors aren't, so |a||b| = ±ab.
    pub products: Vec<(Product, Reasons)>,
    /// What would let a δ collapse, if it were at least 0.
    pub wishes: Vec<Poly>,
    /// Signs found so far, each with how deep the search went and what it used.
    pub found: FxHashMap<Poly, (Signs, u8, Reasons)>,
    /// What is left of the bound on the search for one sign.
    pub fuel: u32,
    /// While there is a search, so that those inside it share its fuel.
    pub searching: bool,
    /// Whether a deep search has to rule out 0.
    pub wants_strict: bool,
    /// Whether a search has found an inequality of Cauchy and Schwarz's kind.
    pub symmetrised: bool,
}

impl Source {
    pub fn reasons(self) -> Reasons {
        match self {
            Source::Facts(reasons) => reasons,
            Source::Domain => 0,
        }
    }
}

impl Algebra {
    /// Learns a sign, unless it contradicts what is known.
    pub fn assert(&mut self, poly: &Poly, signs: Signs, source: Source) -> Outcome<()> {
        let used = self.used;
        // What holds of xⁿ⁻¹ says nothing of the xⁿ/x that stands for it, where x may be 0.
        if !self.poles_of(std::slice::from_ref(poly), self.atoms.reach(poly).names)?.is_empty() {
            return Ok(());
        }
        if self.sign(poly)?.and(signs) == Signs::NONE {
            return self.note(Poly::zero(), Signs::NONE, source);
        }
        self.used = used;
        if let Some(other) = if_defined(self.through_logs(poly, false))?.flatten() {
            let source = if source == Source::Domain { source } else { Source::Facts(source.reasons() | self.used) };
            self.learn(&other, signs, source)?;
        }
        self.used = used;
        self.learn(poly, signs, source)
    }

    /// Notes the sign of a polynomial, and what follows for its factors.
    pub fn learn(&mut self, poly: &Poly, signs: Signs, source: Source) -> Outcome<()> {
        if self.is_line_in_a_name(poly) && (signs != Signs::NOT_ZERO || poly.len() == 1) {
            return self.note(poly.clone(), signs, source);
        }
        if self.numerator(poly)?.is_zero() {
            return self.note(Poly::zero(), signs, source);
        }
        if signs != Signs::NOT_ZERO
            && (poly.len() > 1 || poly.terms().iter().any(|term| term.0.factors().iter().any(|f| f.1 < 0)))
        {
            self.note(poly.clone(), signs, source)?;
        }
        let factors = self.factor(poly)?;
        self.learn_of_factors(&factors, signs, source, 0)
    }

    pub fn is_line_in_a_name(&self, poly: &Poly) -> bool {
        let mut factors = poly.terms().iter().flat_map(|term| term.0.factors());
        matches!((factors.next(), factors.next()), (Some(&(atom, ONE)), None) if matches!(self.atoms.head(atom), Head::Name(_)))
    }

    /// Likewise for a product. Only what has all the indices in `needs` is noted.
    pub fn learn_of_factors(&mut self, product: &Product, signs: Signs, mut source: Source, needs: u32) -> Outcome<()> {
        let (monomial, coefficient) = product;
        let applies = |algebra: &Self, poly: &Poly| algebra.atoms.reach(poly).indices & needs == needs;
        // xⁿ⁻¹ is xⁿ/x here, and may be non-zero at x = 0.
        let poles =
            self.possible_poles(monomial)?.iter().fold(0, |names, &pole| names | self.atoms.info(pole).reach.names);
        if signs.within(Signs::NOT_ZERO) {
            for atom in
                monomial.atoms().filter(|&atom| self.atoms.info(atom).reach.names & poles == 0).collect::<Vec<_>>()
            {
                let base =
                    if *self.atoms.head(atom) == Head::Abs { self.atoms.argument(atom) } else { self.atoms.poly(atom) };
                if applies(self, &base) {
                    self.note(base, Signs::NOT_ZERO, source)?;
                }
            }
        }
        if signs == Signs::NOT_ZERO || poles != 0 {
            return Ok(());
        }
        let used = std::mem::take(&mut self.used);
        let (mut unknown, mut negated) = (Monomial::default(), is_negative(coefficient));
        for &(atom, exponent) in monomial.factors() {
            match self.sign_of_power(atom, exponent)? {
                Signs::POSITIVE => {}
                Signs::NEGATIVE => negated = !negated,
                _ if exponent % (2 * ONE) == ONE || exponent % (2 * ONE) == -ONE && signs.within(Signs::NOT_ZERO) => {
                    unknown = unknown.times(&Monomial::power(atom, ONE));
                }
                _ => unknown = unknown.times(&Monomial::power(atom, exponent)),
            }
        }
        if let Source::Facts(reasons) = &mut source {
            *reasons |= self.used;
        }
        self.used = used;
        let signs = if negated { signs.negated() } else { signs };
        let rest = self.expand((unknown.clone(), Rational::ONE))?;
        if !applies(self, &rest) && rest.as_constant().is_none() {
            return Ok(());
        }
        if unknown.factors().len() > 1 && unknown.factors().iter().all(|factor| factor.1 == ONE) {
            let sign = if signs.within(Signs::AT_LEAST_ZERO) { Rational::ONE } else { Rational::NEG_ONE };
            let product = ((unknown, sign), source.reasons());
            if signs != Signs::ZERO && !self.knowledge.products.contains(&product) {
                self.knowledge.products.push(product);
            }
        }
        if rest.as_constant().is_some() && needs != 0 { Ok(()) } else { self.note(rest, signs, source) }
    }

    /// The normal form may divide where a term doesn't: xⁿ⁻¹ is xⁿ/x. An identity extends to x = 0 by continuity, but
    /// a fact may hold only there. These are the divisors that aren't known to be non-zero, and have one of `names`
    /// or only integers, which can't move off a pole.
    pub fn poles_of(&mut self, polys: &[Poly], names: u64) -> Outcome<Vec<Id>> {
        let inside = self.atoms.within(polys.iter().flat_map(Poly::atoms));
        let parts = inside.into_iter().filter(|&atom| self.is_base(atom)).map(|atom| self.atoms.poly(atom).content());
        let singular = self.reading.singular.iter().map(|&atom| Monomial::power(atom, -ONE));
        let lowest =
            polys.iter().map(Poly::content).chain(parts).chain(singular).fold(Monomial::default(), |a, b| a.common(&b));
        let may_be_pole = |atom| *self.atoms.head(atom) != Head::Factorial || self.reading.singular.contains(&atom);
        let is_real = |&atom: &Id| {
            matches!(self.atoms.head(atom), Head::Name(_) | Head::Call(..)) && !self.atoms.info(atom).integer
        };
        let is_discrete = |atom| !self.atoms.within([atom]).iter().any(is_real);
        let is_involved =
            |atom| may_be_pole(atom) && (self.atoms.info(atom).reach.names & names != 0 || is_discrete(atom));
        let (divisors, used) = (lowest.filter(|atom, _| is_involved(atom)), self.used);
        let poles = self.possible_poles(&divisors);
        self.used = used;
        poles
    }

    /// The factors at which a product could be infinite, for all that is known.
    pub fn possible_poles(&mut self, monomial: &Monomial) -> Outcome<Vec<Id>> {
        let mut poles = Vec::new();
        for &(atom, exponent) in monomial.factors() {
            let finite = match self.atoms.head(atom) {
                Head::Factorial => self.is(&Poly::atom(atom), Signs::POSITIVE)?,
                _ => exponent > 0 || self.is(&self.atoms.poly(atom), Signs::NOT_ZERO)?,
            };
            poles.extend((!finite).then_some(atom));
        }
        Ok(poles)
    }

    /// Notes a sign as it stands.
    pub fn note(&mut self, poly: Poly, signs: Signs, source: Source) -> Outcome<()> {
        let impossible = |source: Source| match source {
            Source::Domain => Unproved::Undefined,
            Source::Facts(_) => Unproved::Contradiction(Vec::new()),
        };
        if let Some(number) = poly.as_constant() {
            let possible = Signs::of(number).within(signs);
            self.used |= if possible { 0 } else { source.reasons() };
            return if possible { Ok(()) } else { Err(impossible(source)) };
        }
        // Between whole numbers, > 0 is ≥ 1.
        let (poly, signs) = match signs {
            Signs::POSITIVE if self.atoms.is_integer(&poly) => (poly.offset(-1), Signs::AT_LEAST_ZERO),
            Signs::NEGATIVE if self.atoms.is_integer(&poly) => (poly.offset(1), Signs::AT_MOST_ZERO),
            _ => (poly, signs),
        };
        let says_as_much = |known: &Known| known.poly == poly && known.signs.within(signs);
        let is_firmer = |known: &Known| known.source != Source::Domain || source == Source::Domain;
        if !self.knowledge.known.iter().any(|known| says_as_much(known) && is_firmer(known)) {
            self.knowledge.known.push(Known { reach: self.atoms.reach(&poly), poly, signs, source });
            self.knowledge.found.retain(|_, found| found.0.is_exact());
            self.stale |= self.doubted;
        }
        Ok(())
    }

    /// A polynomial that holds for all values of its free indices, at those values that make it resemble `target`.
    pub fn instances(&mut self, patterns: &[&Poly], target: &Poly) -> Outcome<Vec<Vec<Poly>>> {
        let mut instances = Vec::new();
        for mut rewrite in self.matches(patterns[0], target)? {
            let instance = patterns.iter().map(|pattern| self.rewrite(pattern, &mut rewrite)).collect();
            instances.extend(if_defined(instance)?);
        }
        Ok(instances)
    }

    /// The free indices of a polynomial, outermost first.
    pub fn free_indices(&self, poly: &Poly) -> Vec<Id> {
        let free = self.atoms.reach(poly).indices;
        let mut indices = Vec::new();
        let mut waiting: Vec<(Id, u32)> = poly.distinct_atoms().into_iter().map(|atom| (atom, free)).collect();
        while let Some((atom, free)) = waiting.pop() {
            let free = free & self.atoms.info(atom).reach.indices;
            if free == 0 || indices.contains(&atom) {
                continue;
            }
            if self.atoms.bit(atom) & free != 0 {
                indices.push(atom);
            }
            match self.atoms.head(atom) {
                Head::Value(poly) => waiting.extend(poly.distinct_atoms().into_iter().map(|atom| (atom, free))),
                _ => waiting.extend(self.atoms.parts(atom).iter().map(|&part| (part, free))),
            }
        }
        indices.sort_by_key(|&index| (self.atoms.info(index).reach.indices.count_ones(), index));
        indices
    }

    /// Values for the free indices of `pattern`, each provably in its range.
    fn matches(&mut self, pattern: &Poly, target: &Poly) -> Outcome<Vec<Rewrite>> {
        let mut choices: Vec<Vec<(Id, Poly)>> = vec![Vec::new()];
        for index in self.free_indices(pattern) {
            let mut longer = Vec::new();
            for value in self.candidates(index, pattern, target) {
                for choice in &choices {
                    if longer.len() < MOST_INSTANCES && self.is_in_range(&value, index, choice)? {
                        longer.push([choice.as_slice(), &[(index, value.clone())]].concat());
                    }
                }
            }
            choices = longer;
        }
        Ok(choices.iter().map(|choice| self.substitution(choice)).collect())
    }

    pub fn substitution(&self, values: &[(Id, Poly)]) -> Rewrite {
        let mut rewrite = Rewrite::new(Mode::Substitute);
        for (atom, value) in values {
            self.assign(&mut rewrite, *atom, value.clone());
        }
        rewrite
    }

    /// What stands in `target` where the index stands in `pattern`.
    fn candidates(&self, index: Id, pattern: &Poly, target: &Poly) -> Vec<Poly> {
        let (free, inside) = (self.atoms.reach(target).indices, self.atoms.within(target.atoms()));
        let mut values = Vec::new();
        let mut placed = false;
        // A subscript is whole, but an argument need not be.
        let fits = |value: &Poly| !self.atoms.info(index).integer || self.atoms.is_integer(value);
        for atom in self.atoms.within(pattern.atoms()) {
            let head = self.atoms.head(atom);
            if !matches!(head, Head::Name(_) | Head::Call(..) | Head::Entry) {
                continue;
            }
            for (place, &part) in self.atoms.parts(atom).iter().enumerate() {
                let Some((false, offset)) = self.unit_slope(&self.atoms.poly(part), index) else { continue };
                placed = true;
                let alike = inside.iter().filter(|&&other| self.atoms.head(other) == head);
                let there = alike.filter_map(|&other| self.atoms.parts(other).get(place));
                let there = there.map(|&there| self.atoms.poly(there).minus(&offset));
                values.extend(there.filter(|value| !matches!(head, Head::Call(..)) || fits(value)));
            }
        }
        if !placed {
            values.extend(self.free_indices(target).into_iter().map(Poly::atom).filter(fits));
        }
        let mut distinct = Vec::new();
        for value in values {
            if self.atoms.reach(&value).indices & !free == 0 && !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        distinct
    }

    fn is_in_range(&mut self, value: &Poly, index: Id, outer: &[(Id, Poly)]) -> Outcome<bool> {
        let atom = self.atoms.get(index);
        let Head::Index(_, domain) = atom.head else { return Ok(false) };
        let mut rewrite = self.substitution(outer);
        let range = atom.parts.iter().map(|&bound| self.rewrite(&self.atoms.poly(bound), &mut rewrite));
        let Some(range) = if_defined(range.collect::<Outcome<Vec<_>>>())? else { return Ok(false) };
        if let Some(other) = value.as_atom()
            && matches!(*self.atoms.head(other), Head::Index(_, same) if same == domain)
            && self.atoms.parts(other).iter().map(|&bound| self.atoms.poly(bound)).eq(range.iter().cloned())
        {
            return Ok(true);
        }
        match (domain, &range[..]) {
            (Domain::Any { .. }, _) => Ok(true),
            (Domain::Integers, [low, high]) if self.atoms.is_integer(value) => {
                for margin in [value.minus(low), high.minus(value)] {
                    if !self.atoms.is_infinite(&margin) && !self.is(&margin, Signs::AT_LEAST_ZERO)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}
