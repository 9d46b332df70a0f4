//! Ranges of sums. With S(h) for the sum from 1 to h, the sum from a to b is S(b) − S(a − 1), and S(h + 1) is
//! S(h) and one more term. Each such move needs its inequality, since a reversed range is empty.

use super::atom::Head;
use super::engine::{Algebra, Outcome, if_defined};
use super::poly::{Id, Poly, as_integer, is_negative};
use super::rewrite::{Mode, Rewrite};
use super::signs::Signs;
use super::special::half;
use crate::laws::Law;
use crate::term::{Operator, Rational, Spelling};

/// The most terms that are written out one by one.
const MOST_TERMS: i64 = 64;

/// A place where a summand has σ·i + r. Shifting makes the first such place plain i.
struct Anchor {
    rank: (u8, Option<Spelling>, usize),
    backwards: bool,
    offset: Poly,
}

impl Algebra {
    /// [a = 0]
    pub fn delta(&mut self, difference: &Poly) -> Outcome<Poly> {
        if difference.is_zero() || self.is(difference, Signs::NOT_ZERO)? {
            return Ok(Poly::constant(i64::from(difference.is_zero())));
        }
        let negated = difference.terms().first().is_some_and(|term| is_negative(&term.1));
        let difference = self.atoms.value(&if negated { difference.negated() } else { difference.clone() });
        Ok(self.atoms.make_scalar(Head::Delta, &[difference]))
    }

    /// [a ≥ 0]
    pub fn step(&mut self, difference: &Poly) -> Outcome<Poly> {
        let signs = self.sign(difference)?;
        if signs.within(Signs::AT_LEAST_ZERO) || signs == Signs::NEGATIVE {
            return Ok(Poly::constant(i64::from(signs != Signs::NEGATIVE)));
        }
        let difference = self.atoms.value(difference);
        Ok(self.atoms.make_scalar(Head::Step, &[difference]))
    }

    /// The σ and r of σ·index + r, where σ is ±1. True stands for −1.
    pub fn unit_slope(&self, poly: &Poly, index: Id) -> Option<(bool, Poly)> {
        let (slope, rest) = poly.linear_in(index)?;
        let slope = slope.as_integer().filter(|slope| slope.abs() == 1)?;
        (self.atoms.reach(&rest).indices & self.atoms.bit(index) == 0).then_some((slope < 0, rest))
    }

    /// Σδᵢₖaᵢ = aₖ, if k is in the range.
    pub fn collapse_delta(&mut self, index: Id, summand: &Poly) -> Outcome<Option<Poly>> {
        let Some((low, high)) = self.bounds(index) else { return Ok(None) };
        for atom in summand.content().filter(|atom, e| e > 0 && *self.atoms.head(atom) == Head::Delta).atoms() {
            let Some((backwards, rest)) = self.unit_slope(&self.atoms.argument(atom), index) else { continue };
            let point = if backwards { rest } else { rest.negated() };
            let margins = [point.minus(&low), high.minus(&point)];
            if self.is(&margins[0], Signs::AT_LEAST_ZERO)? && self.is(&margins[1], Signs::AT_LEAST_ZERO)? {
                let is_whole = self.atoms.is_integer(&point);
                return (is_whole && self.law(Law::Delta)).then(|| self.substitute(summand, index, &point)).transpose();
            }
            if self.atoms.reach(&point).indices == 0 {
                self.knowledge.wishes.extend(margins);
            }
        }
        Ok(None)
    }

    /// The terms at `from`, `from` + 1, … and so on, `count` of them.
    pub fn terms_from(&mut self, index: Id, summand: &Poly, from: &Poly, count: i64) -> Outcome<Poly> {
        let terms =
            (0..count).map(|step| self.substitute(summand, index, &from.offset(step))).collect::<Outcome<Vec<_>>>()?;
        self.add(terms)
    }

    /// A short range of known length.
    pub fn write_out(&mut self, index: Id, summand: &Poly) -> Outcome<Option<Poly>> {
        self.write_out_up_to(MOST_TERMS, index, summand)
    }

    pub fn write_out_up_to(&mut self, most: i64, index: Id, summand: &Poly) -> Outcome<Option<Poly>> {
        let Some((low, high)) = self.bounds(index) else { return Ok(None) };
        let count = high.minus(&low).as_integer().filter(|&length| length < most && self.law(Law::SumRange));
        count.map(|length| self.terms_from(index, summand, &low, length + 1)).transpose()
    }

    /// The place in a summand from which its index is counted, if that isn't plain i already.
    pub fn anchor(&self, index: Id, summand: &Poly) -> Option<(bool, Poly)> {
        let free = self.atoms.reach(summand).indices;
        let mut anchors = Vec::new();
        let mut consider = |rank, place: &Poly| {
            let Some((backwards, rest)) = self.unit_slope(place, index) else { return };
            let offset = rest.filter(|term| self.atoms.is_integer(&Poly::term(term.0.clone(), term.1.clone())));
            if self.atoms.reach(&offset).indices & !free == 0 {
                anchors.push(Anchor { rank, backwards, offset });
            }
        };
        let lowest = summand.content();
        let factorials = lowest.atoms().filter(|&atom| *self.atoms.head(atom) == Head::Factorial).count();
        for atom in self.atoms.within(summand.atoms()).into_iter().filter(|&atom| self.atoms.varies(atom, index)) {
            let parts = self.atoms.parts(atom).iter().map(|&part| self.atoms.poly(part));
            match self.atoms.head(atom) {
                Head::Name(symbol) | Head::Call(symbol, ..) => {
                    parts
                        .enumerate()
                        .for_each(|(place, part)| consider((0, Some(symbol.spelling().clone()), place), &part));
                }
                Head::Entry => parts.enumerate().for_each(|(place, part)| consider((1, None, place), &part)),
                // i / i! is 1 / (i − 1)!.
                Head::Factorial
                    if self.atoms.inner(atom) == index
                        && lowest.exponent(atom) < 0
                        && lowest.exponent(index) > 0
                        && factorials == 1 =>
                {
                    consider((2, None, 0), &Poly::atom(index).offset(-1));
                }
                Head::Factorial => parts.for_each(|part| consider((2, None, 0), &part)),
                Head::Log | Head::Abs => parts.for_each(|part| consider((3, None, 0), &part)),
                _ if lowest.exponent(atom) < 0 => consider((3, None, 0), &self.atoms.poly(atom)),
                Head::Index(..) => parts.skip(1).for_each(|high| consider((4, None, 0), &high)),
                _ => {}
            }
        }
        let key = |anchor: &Anchor| {
            let symbolic = anchor.offset.as_constant().is_none();
            (anchor.rank.clone(), anchor.backwards, symbolic, anchor.offset.constant_term())
        };
        let first = anchors.into_iter().min_by_key(key)?;
        (first.backwards || !first.offset.is_zero()).then_some((first.backwards, first.offset))
    }

    /// The sum over `low` to `high` of the summand at σ·j + `offset`.
    pub fn sum_over(&mut self, index: Id, summand: &Poly, range: (&Poly, &Poly), at: (bool, &Poly)) -> Outcome<Poly> {
        let taken = (self.atoms.reach(summand).indices & !self.atoms.bit(index)) | self.atoms.reach(at.1).indices;
        let new = self.index(range.0, range.1, taken)?;
        let place = if at.0 { at.1.minus(&Poly::atom(new)) } else { at.1.plus(&Poly::atom(new)) };
        let moved = self.substitute(summand, index, &place)?;
        let moved = self.cancel(&moved)?;
        self.sum(new, &moved)
    }

    /// Shifts, reverses, trims or splits the range, whichever is the next move towards S(h).
    pub fn move_range(&mut self, index: Id, summand: &Poly) -> Outcome<Option<Poly>> {
        let Some((low, high)) = self.bounds(index).filter(|_| self.settings.laws.contains(Law::SumRange)) else {
            return Ok(None);
        };
        if let Some((backwards, offset)) = self.anchor(index, summand) {
            self.law(Law::SumRange);
            return match backwards {
                true => self.sum_over(index, summand, (&offset.minus(&high), &offset.minus(&low)), (true, &offset)),
                false => {
                    self.sum_over(index, summand, (&low.plus(&offset), &high.plus(&offset)), (false, &offset.negated()))
                }
            }
            .map(Some);
        }
        let before = low.offset(-1);
        let excess =
            |bound: &Poly| as_integer(&bound.constant_term()).filter(|excess| excess.abs() < MOST_TERMS).unwrap_or(0);
        let (start, end) = (before.offset(-excess(&before)), high.offset(-excess(&high)));
        if (before.is_zero() && end == high) || self.count(index)?.is_none() {
            return Ok(None);
        }
        let plain = (false, &Poly::zero());
        if (start != before || end != high) && self.is(&end.minus(&start), Signs::AT_LEAST_ZERO)? {
            let mut total = self.sum_over(index, summand, (&start.offset(1), &end), plain)?;
            for (base, extra, sign) in [(&end, excess(&high), 1), (&start, excess(&before), -1)] {
                let terms = self.terms_from(index, summand, &base.offset(extra.min(0) + 1), extra.abs())?;
                total = total.plus(&terms.scale(&Rational::from(sign * extra.signum())));
            }
            self.law(Law::SumRange);
            return Ok(Some(total));
        }
        for origin in std::iter::once(Poly::zero()).chain(self.origins.clone()) {
            if origin == before {
                return Ok(None);
            }
            if self.is(&before.minus(&origin), Signs::AT_LEAST_ZERO)? {
                self.law(Law::SumRange);
                let whole = self.sum_over(index, summand, (&origin.offset(1), &high), plain)?;
                return Ok(Some(whole.minus(&self.sum_over(index, summand, (&origin.offset(1), &before), plain)?)));
            }
        }
        if self.atoms.reach(&before).indices == 0 {
            self.stale |= !self.origins.is_empty();
            self.origins.insert(0, before);
        }
        Ok(None)
    }

    /// Σ_{j ≤ i} f(i, j) + Σ_{j ≤ i} f(j, i) is the whole square and its diagonal, so only one of them is kept.
    pub fn orient_triangle(&mut self, indices: &[Id], summand: &Poly) -> Outcome<Option<Poly>> {
        let (&[i, j], Some((monomial, _))) = (indices, summand.as_term()) else { return Ok(None) };
        let Some(((low, high), inner)) = self.bounds(i).zip(self.bounds(j)) else { return Ok(None) };
        if inner != (low.clone(), Poly::atom(i)) {
            return Ok(None);
        }
        let mut swap = Rewrite::new(Mode::Substitute);
        self.assign(&mut swap, i, Poly::atom(j));
        self.assign(&mut swap, j, Poly::atom(i));
        let mirrored = self.rewrite(summand, &mut swap)?;
        // If the mirror image is a plain power of j, its inner sum has a closed form.
        let closes = mirrored.atoms().all(|atom| atom == j || !self.atoms.varies(atom, j)) && monomial.exponent(i) >= 0;
        let (own, other) = (self.bind(Operator::Sum, indices, summand)?, self.bind(Operator::Sum, indices, &mirrored)?);
        let is_later = own.atoms().next() > other.atoms().next() && mirrored.len() == 1;
        if !(own == other || closes || is_later) {
            return Ok(None);
        }
        let taken = self.atoms.reach(summand).indices | self.atoms.bit(i);
        let across = self.index(&low, &high, taken)?;
        let (square, diagonal) =
            (self.substitute(summand, j, &Poly::atom(across))?, self.substitute(summand, j, &Poly::atom(i))?);
        let both = self.sums(&[i, across], square)?.plus(&self.sum(i, &diagonal)?);
        Ok(Some(if own == other { both.scale(&half()) } else { both.minus(&self.sums(indices, mirrored)?) }))
    }

    /// A series, shifted and trimmed to start at 1. It is moved whole, since its parts may diverge.
    pub fn series(&mut self, index: Id, summand: &Poly) -> Outcome<Poly> {
        let [low, high] = *self.atoms.parts(index) else { return self.sum(index, summand) };
        let (low, high) = (self.atoms.poly(low), self.atoms.poly(high));
        let first = summand.terms().first().map_or(Poly::zero(), |term| Poly::monomial(term.0.clone()));
        let shift =
            self.anchor(index, &first).filter(|anchor| !anchor.0).and_then(|anchor| anchor.1.as_integer()).unwrap_or(0);
        let extra = low.as_integer().map(|low| 1 - shift - low).filter(|extra| extra.abs() < MOST_TERMS);
        if let Some(extra) = extra.filter(|&extra| (extra != 0 || shift != 0) && self.law(Law::SumRange)) {
            let moved = self.terms_from(index, summand, &low.offset(extra.min(0)), extra.abs()).and_then(|terms| {
                let rest = self.sum_over(index, summand, (&Poly::one(), &high), (false, &Poly::constant(-shift)))?;
                Ok(rest.plus(&terms.scale(&Rational::from(extra.signum()))))
            });
            if let Some(moved) = if_defined(moved)? {
                return Ok(moved);
            }
        }
        self.sum(index, summand)
    }
}
