//! Signs: of atoms, of terms, and by dividing by what is known, for d = q·k + r.

use super::atom::{Domain, Head, Label};
use super::engine::{Algebra, Outcome, Reasons, if_defined};
use super::knowledge::Known;
use super::poly::{Exponent, Id, ONE, Poly, Product, is_negative};
use super::signs::Signs;
use crate::term::{Function, Operator, Rational};

/// How many known signs one passing question may chain, and how many questions it may ask on the way.
const DEPTH: u8 = 2;
const FUEL: u32 = 150;

/// The same, for an inequality that is the claim itself. From this depth on the search tries squares too.
pub const FULL_DEPTH: u8 = 4;
const FULL_FUEL: u32 = 2000;

/// A known polynomial with more terms than this is no use to a shorter one.
const SHORT: usize = 4;

/// The sign of a·k + b for numbers a and b, from that of k.
fn sign_as_line(poly: &Poly, known: &Poly, signs: Signs) -> Option<Signs> {
    if poly == known {
        return Some(signs);
    }
    poly.as_line_in(known).map(|(factor, offset)| signs.times(Signs::of(&factor)).plus(Signs::of(&offset)))
}

impl Algebra {
    pub fn sign(&mut self, poly: &Poly) -> Outcome<Signs> {
        self.search(poly, DEPTH, FUEL)
    }

    /// The sign, by every means that could bring it within `wanted`.
    pub fn full_sign(&mut self, poly: &Poly, wanted: Signs) -> Outcome<Signs> {
        let wants_strict = !Signs::ZERO.within(wanted);
        if std::mem::replace(&mut self.knowledge.wants_strict, wants_strict) != wants_strict {
            self.knowledge.found.retain(|_, found| found.1 <= DEPTH);
        }
        self.search(poly, FULL_DEPTH, FULL_FUEL)
    }

    fn search(&mut self, poly: &Poly, depth: u8, fuel: u32) -> Outcome<Signs> {
        if let Some(number) = poly.as_constant() {
            return Ok(Signs::of(number));
        }
        if self.atoms.size(poly).is_some() || self.atoms.is_infinite(poly) {
            return Ok(Signs::ANY);
        }
        let outermost = !std::mem::replace(&mut self.knowledge.searching, true);
        if outermost {
            self.knowledge.fuel = fuel;
        }
        let fired = self.fired;
        let signs = self.sign_within(poly, depth);
        (self.knowledge.searching, self.fired) = (!outermost, fired);
        signs
    }

    /// Whether the sign is provably one of `signs`. The facts count as used only if it is.
    pub fn is(&mut self, poly: &Poly, signs: Signs) -> Outcome<bool> {
        let used = self.used;
        let found = self.sign(poly)?;
        let is = found != Signs::NONE && found.within(signs);
        if !is {
            (self.used, self.doubted) = (used, true);
        }
        Ok(is)
    }

    /// 1 if the atom is at least 0, and −1 if it is at most 0.
    pub fn direction(&mut self, atom: Id) -> Outcome<Option<Rational>> {
        let poly = self.atoms.poly(atom);
        if self.is(&poly, Signs::AT_LEAST_ZERO)? {
            return Ok(Some(Rational::ONE));
        }
        Ok(self.is(&poly, Signs::AT_MOST_ZERO)?.then_some(Rational::NEG_ONE))
    }

    pub fn sign_within(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        if let Some(number) = poly.as_constant() {
            return Ok(Signs::of(number));
        }
        let mut signs = Signs::ANY;
        if let Some(&(found, searched, because)) = self.knowledge.found.get(poly) {
            self.used |= because;
            if searched >= depth || found.is_exact() {
                return Ok(found);
            }
            signs = found;
        }
        if self.knowledge.fuel == 0 {
            return Ok(signs);
        }
        self.knowledge.fuel = self.knowledge.fuel.saturating_sub(1 + poly.len() as u32 / 4);
        // A question that comes up again in its own search gets what was known before.
        self.knowledge.found.insert(poly.clone(), (signs, u8::MAX, 0));
        let used = std::mem::take(&mut self.used);
        let found = self.nested(|algebra| algebra.find_sign(poly, signs, depth));
        let signs = found.inspect_err(|_| _ = self.knowledge.found.remove(poly))?;
        let because = if signs == Signs::ANY { 0 } else { self.used };
        self.used = used | because;
        self.knowledge.found.insert(poly.clone(), (signs, if self.knowledge.fuel > 0 { depth } else { 0 }, because));
        Ok(signs)
    }

    /// The cheap methods, and then the deep ones if those leave too much open.
    fn find_sign(&mut self, poly: &Poly, mut signs: Signs, depth: u8) -> Outcome<Signs> {
        self.narrow(&mut signs, |algebra| Ok(algebra.known_sign(poly)))?;
        if self.has_plain_bounds(poly) {
            return Ok(signs);
        }
        if self.takes_both_signs(poly) {
            // Only its factors can show that it isn't 0.
            let has_factors = poly.as_atom().is_none()
                && depth >= DEPTH
                && self.knowledge.known.iter().any(|k| k.signs == Signs::NOT_ZERO);
            if signs == Signs::ANY && has_factors {
                self.narrow(&mut signs, |algebra| algebra.sign_of_factors(poly, DEPTH))?;
            }
            return Ok(signs);
        }
        self.narrow(&mut signs, |algebra| algebra.sign_of_terms(poly, depth.min(DEPTH)))?;
        self.chain_known(poly, &mut signs, depth.min(DEPTH))?;
        if poly.len() > 1 && (depth >= DEPTH || !poly.content().is_one()) {
            self.narrow(&mut signs, |algebra| algebra.sign_of_factors(poly, depth.min(DEPTH)))?;
        }
        for stage in 0..if depth > DEPTH { 4 } else { 0 } {
            match stage {
                _ if self.is_enough(signs) => break,
                0 => self.narrow(&mut signs, |algebra| algebra.sign_of_terms(poly, depth))?,
                1 if poly.len() > 1 => self.narrow(&mut signs, |algebra| algebra.sign_of_factors(poly, depth))?,
                2 if poly.len() > 1 => self.sign_by_squares(poly, &mut signs, depth)?,
                3 => self.chain_known(poly, &mut signs, depth)?,
                _ => {}
            }
        }
        Ok(signs)
    }

    /// What is known of this very polynomial, a multiple of it, or one that differs from it by a number.
    fn known_sign(&mut self, poly: &Poly) -> Signs {
        let mut signs = Signs::ANY;
        for known in &self.knowledge.known {
            if let Some(line) = sign_as_line(poly, &known.poly, known.signs) {
                let narrowed = signs.and(line);
                self.used |= if narrowed == signs { 0 } else { known.source.reasons() };
                signs = narrowed;
            }
        }
        signs
    }

    /// Whether it is a line in one name, as n − 1 is, and so is all that is known of that name.
    fn has_plain_bounds(&self, poly: &Poly) -> bool {
        let Some(name) = poly.atoms().next().filter(|_| self.is_line_in_a_name(poly)) else { return false };
        let mut about =
            self.knowledge.known.iter().filter(|known| known.poly.atoms().any(|atom| self.is_alike(atom, name)));
        about.all(|known| known.reach.indices == 0 && self.is_line_in_a_name(&known.poly))
    }

    /// Whether it has an odd degree in a name that no known sign restricts, so that no search can find its sign.
    fn takes_both_signs(&self, poly: &Poly) -> bool {
        let names = |atom| self.atoms.info(atom).reach.names;
        let is_name = |atom| matches!(self.atoms.head(atom), Head::Name(_) | Head::Call(..));
        let restricts = |known: &&Known| known.signs != Signs::NOT_ZERO || known.reach.indices != 0;
        let restricted = self.knowledge.known.iter().filter(restricts).fold(0, |all, known| all | known.reach.names);
        let hidden = poly.atoms().filter(|&atom| !is_name(atom)).fold(restricted, |all, atom| all | names(atom));
        let own_name = |atom| self.atoms.parts(atom).iter().fold(names(atom), |own, &part| own & !names(part));
        let is_odd =
            |atom| poly.terms().iter().map(|term| term.0.exponent(atom)).max().is_some_and(|top| top % (2 * ONE) != 0);
        poly.atoms().filter(|&atom| is_name(atom) && own_name(atom) & !hidden != 0).take(4).any(is_odd)
    }

    /// Whether a deep search may stop.
    pub fn is_enough(&self, signs: Signs) -> bool {
        signs.is_exact() || (!self.knowledge.wants_strict && !Signs::NOT_ZERO.within(signs))
    }

    fn chain_known(&mut self, poly: &Poly, signs: &mut Signs, depth: u8) -> Outcome<()> {
        let is_plain_product = poly.len() == 1 && poly.as_atom().is_none();
        if depth == 0 || signs.is_exact() {
            return Ok(());
        }
        for (known, known_signs, because) in self.bearing_on(poly, depth)? {
            if (!is_plain_product || known.atoms().count() > 1) && !(depth > DEPTH && self.is_enough(*signs)) {
                self.narrow(signs, |algebra| algebra.sign_by(poly, &known, known_signs, because, depth - 1))?;
            }
        }
        Ok(())
    }

    /// Adds what one more method finds, and the facts it used if it found anything new.
    pub fn narrow(&mut self, signs: &mut Signs, method: impl FnOnce(&mut Self) -> Outcome<Signs>) -> Outcome<()> {
        if !signs.is_exact() {
            let used = self.used;
            let narrowed = signs.and(if_defined(method(self))?.unwrap_or(Signs::ANY));
            self.used = if narrowed == *signs { used } else { self.used };
            *signs = narrowed;
        }
        Ok(())
    }

    fn sign_of_terms(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        if let Some(atom) = poly.as_atom() {
            return self.sign_of_atom(atom, depth);
        }
        let mut total = Signs::ZERO;
        for (monomial, coefficient) in poly.terms() {
            let mut signs = Signs::of(coefficient);
            let mut may_be_infinite = false;
            for &(atom, exponent) in monomial.factors() {
                let own = self.sign_of_power_within(atom, exponent, depth)?;
                (signs, may_be_infinite) =
                    (signs.times(own), may_be_infinite || (exponent < 0 && Signs::ZERO.within(own)));
            }
            total = total.plus(if may_be_infinite && signs == Signs::ZERO { Signs::ANY } else { signs });
            if total == Signs::ANY {
                break;
            }
        }
        Ok(total)
    }

    fn sign_of_factors(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        if self.numerator(poly)?.is_zero() {
            return Ok(Signs::ZERO);
        }
        // The factors that a search meets are its own business.
        let before = (self.bases.clone(), self.stale);
        let factors = self.factor(poly);
        (self.bases, self.stale) = before;
        let (monomial, coefficient) = factors?;
        monomial.factors().iter().try_fold(Signs::of(&coefficient), |signs, &(atom, exponent)| {
            Ok(signs.times(self.sign_of_power_within(atom, exponent, depth)?))
        })
    }

    pub fn sign_of_power(&mut self, atom: Id, exponent: Exponent) -> Outcome<Signs> {
        self.sign(&self.atoms.poly(atom)).map(|signs| self.raised(signs, atom, exponent))
    }

    fn sign_of_power_within(&mut self, atom: Id, exponent: Exponent, depth: u8) -> Outcome<Signs> {
        self.sign_within(&self.atoms.poly(atom), depth).map(|signs| self.raised(signs, atom, exponent))
    }

    fn raised(&self, signs: Signs, atom: Id, exponent: Exponent) -> Signs {
        match self.atoms.head(atom) {
            // It need not be real on its own.
            Head::Turn if !self.atoms.info(self.atoms.inner(atom)).integer => Signs::NOT_ZERO,
            _ if exponent % (2 * ONE) == 0 => signs.squared(),
            _ => signs,
        }
    }

    fn sign_of_atom(&mut self, atom: Id, depth: u8) -> Outcome<Signs> {
        let inner = self.atoms.argument(atom);
        Ok(match self.atoms.head(atom).clone() {
            Head::Pi => Signs::POSITIVE,
            Head::Turn => Signs::NOT_ZERO,
            Head::Delta | Head::Step | Head::Negative | Head::Apply(Function::Arccos) => Signs::AT_LEAST_ZERO,
            Head::Abs => self.sign_within(&inner, depth)?.squared(),
            Head::Exp if self.may_have_zero_base(atom, depth)? => Signs::AT_LEAST_ZERO,
            Head::Exp => Signs::POSITIVE,
            Head::Log => match self.direction(self.atoms.inner(atom))? {
                Some(direction) => self.sign_within(&inner.scale(&direction).offset(-1), depth)?,
                None => Signs::ANY,
            },
            Head::Factorial if self.sign_within(&inner.offset(1), depth)? == Signs::POSITIVE => Signs::POSITIVE,
            Head::Apply(Function::Arcsin | Function::Arctan) | Head::Copy(_) => self.sign_within(&inner, depth)?,
            Head::Sealed(label) => {
                let signs = self.sign_within(&inner, depth)?;
                if let (Label::Definition(place), false) = (label, signs == Signs::ANY) {
                    self.unfold(place);
                }
                signs
            }
            Head::Expectation => self.sign_within(&inner, depth).map(|signs| signs.plus(signs))?,
            Head::Big(Operator::Sum) => {
                let signs = self.sign_within(&inner, depth)?;
                self.sign_of_sum(&self.atoms.get(atom).parts, signs, depth)?
            }
            Head::Trace if self.is_gram(atom)? => Signs::AT_LEAST_ZERO,
            _ => Signs::ANY,
        })
    }

    /// The sign of a sum over `indices` from that of its terms. A range that may be empty allows 0.
    pub fn sign_of_sum(&mut self, indices: &[Id], terms: Signs, depth: u8) -> Outcome<Signs> {
        let mut signs = terms.plus(terms);
        for &index in indices.iter().filter(|&&index| self.atoms.bit(index) != 0).collect::<Vec<_>>() {
            let length = self.bounds(index).map(|(low, high)| high.minus(&low));
            let length = length.map(|length| self.sign_within(&length, depth.max(1))).transpose()?;
            if !length.is_some_and(|length| length.within(Signs::AT_LEAST_ZERO)) {
                signs = signs.or(Signs::ZERO);
            }
        }
        Ok(signs)
    }

    /// Whether an exponential stands for a power or a product whose base could be 0.
    fn may_have_zero_base(&mut self, exp: Id, depth: u8) -> Outcome<bool> {
        for log in self.atoms.within([exp]) {
            if *self.atoms.head(log) == Head::Log
                && !self.sign_within(&self.atoms.argument(log), depth)?.within(Signs::NOT_ZERO)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a trace is tr(WᵀW).
    fn is_gram(&mut self, trace: Id) -> Outcome<bool> {
        let mut letters = self.atoms.parts(trace).to_vec();
        let transposes = letters.iter().map(|&letter| Ok(self.transpose_letter(letter)?.as_atom()));
        let mut transposes = transposes.collect::<Outcome<Vec<_>>>()?;
        let is_mirrored = (0..letters.len()).any(|_| {
            letters.rotate_left(1);
            transposes.rotate_left(1);
            letters.iter().map(|&letter| Some(letter)).eq(transposes.iter().rev().copied())
        });
        Ok(is_mirrored && letters.len().is_multiple_of(2))
    }

    /// The known signs that share an atom with a polynomial, and the bounds that its atoms always have.
    fn bearing_on(&mut self, poly: &Poly, depth: u8) -> Outcome<Vec<(Poly, Signs, Reasons)>> {
        let (reach, atoms) = (self.atoms.reach(poly), poly.distinct_atoms());
        let mut bearing = Vec::new();
        for place in 0..self.knowledge.known.len() {
            let known = &self.knowledge.known[place];
            let (pattern, signs, because) = (known.poly.clone(), known.signs, known.source.reasons());
            if known.reach.indices == 0 {
                // The factors of a polynomial show whether it is 0.
                bearing.extend((signs != Signs::NOT_ZERO).then_some((pattern, signs, because)));
            } else if known.reach.names & reach.names != 0 || (known.reach.names == 0 && reach.indices != 0) {
                let alike = |atom: Id| atoms.iter().any(|&own| self.is_alike(own, atom));
                if pattern.atoms().any(alike) {
                    bearing.extend(
                        self.instances(&[&pattern], poly)?.concat().into_iter().map(|poly| (poly, signs, because)),
                    );
                }
            }
        }
        bearing.retain(|known| known.0.atoms().any(|atom| atoms.contains(&atom)));
        for &atom in &atoms {
            bearing.extend(self.range_margins(atom, depth)?.into_iter().map(|(margin, signs)| (margin, signs, 0)));
            if depth > DEPTH {
                bearing.extend(self.standard_bounds(atom, poly)?.into_iter().map(|(bound, signs)| (bound, signs, 0)));
            }
        }
        Ok(bearing)
    }

    /// Whether two atoms could be one, at other indices.
    pub fn is_alike(&self, a: Id, b: Id) -> bool {
        match (self.atoms.head(a), self.atoms.head(b)) {
            (Head::Index(..), Head::Index(..)) | (Head::Value(_), Head::Value(_)) => true,
            (a, b) => a == b,
        }
    }

    /// How far an index is from the ends of its range.
    fn range_margins(&mut self, index: Id, depth: u8) -> Outcome<Vec<(Poly, Signs)>> {
        let (&Head::Index(_, domain), &[low, high]) = (self.atoms.head(index), self.atoms.parts(index)) else {
            return Ok(Vec::new());
        };
        let (own, low, high) = (Poly::atom(index), self.atoms.poly(low), self.atoms.poly(high));
        let length = high.minus(&low);
        let rises = match length.terms().iter().find(|term| self.atoms.is_infinite(&Poly::monomial(term.0.clone()))) {
            Some(infinity) => !is_negative(&infinity.1),
            None => domain == Domain::Integers || self.sign_within(&length, depth - 1)?.within(Signs::AT_LEAST_ZERO),
        };
        // The ends of an interval weigh nothing in an integral.
        let signs = if domain == Domain::Integers { Signs::AT_LEAST_ZERO } else { Signs::POSITIVE };
        let margins = [own.minus(&low), high.minus(&own)].into_iter();
        Ok(margins.filter(|margin| rises && !self.atoms.is_infinite(margin)).map(|margin| (margin, signs)).collect())
    }

    /// The sign of d = q·k + r, from that of k.
    fn sign_by(
        &mut self,
        poly: &Poly,
        known: &Poly,
        known_signs: Signs,
        because: Reasons,
        depth: u8,
    ) -> Outcome<Signs> {
        let mut signs = Signs::ANY;
        if let Some(line) = sign_as_line(poly, known, known_signs) {
            self.used |= because;
            return Ok(line);
        }
        let divides = |lead: &&Product| !lead.0.is_one() && poly.terms().iter().any(|term| lead.0.divides(&term.0));
        let may_help = known_signs != Signs::NOT_ZERO && known.len() <= poly.len() + SHORT;
        for lead in known.terms().iter().filter(|_| may_help).filter(divides).take(4) {
            self.narrow(&mut signs, |algebra| {
                // Dividing by any term but one of the highest degree makes the remainder grow.
                let is_highest = known.terms().iter().all(|term| term.0.degree() <= lead.0.degree());
                let (quotient, rest) =
                    poly.reduced_by(known, lead, if is_highest && known.len() <= SHORT { 8 } else { 1 });
                algebra.spend(poly.len() + quotient.len() * known.len())?;
                // Where the known polynomial is 0, a multiple of it by a pole need not be.
                let may_vanish = Signs::ZERO.within(known_signs);
                if quotient.is_zero()
                    || (may_vanish && !algebra.possible_poles(&quotient.content().filter(|_, e| e < 0))?.is_empty())
                {
                    return Ok(Signs::ANY);
                }
                algebra.used |= because;
                let multiple = if known_signs == Signs::ZERO {
                    known_signs
                } else {
                    algebra.sign_within(&quotient, depth)?.times(known_signs)
                };
                Ok(if multiple == Signs::ANY { multiple } else { multiple.plus(algebra.sign_within(&rest, depth)?) })
            })?;
        }
        Ok(signs)
    }
}
