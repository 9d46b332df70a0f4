//! Whether a normal form is zero. It mostly is so at sight; the rest is here, cheapest first.

use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::poly::{Id, ONE, Poly};
use super::signs::Signs;
use crate::laws::Law;
use crate::term::{Operator, Rational};

/// How many fallbacks may call on each other.
const DEEPEST: u8 = 3;

/// The work that one fallback may spend, beyond a share for each term.
const FALLBACK_WORK: u64 = 30_000;

/// How many ways of multiplying inverses out are tried.
const MOST_CLEARINGS: usize = 40;

/// The most terms that are written out when all else has failed.
const LONGEST_SUM: i64 = 1000;

type Fallback = fn(&mut Algebra, &Poly, u8) -> Outcome<bool>;

impl Algebra {
    pub fn vanishes(&mut self, poly: &Poly) -> Outcome<bool> {
        self.assumptions.is_reduced = false;
        let imposed = self.impose(poly)?;
        self.is_zero(&imposed, DEEPEST)
    }

    /// The numerator, with the equations imposed before and after: before, so that no denominator is 0.
    fn cleared(&mut self, poly: &Poly) -> Outcome<Poly> {
        let imposed = self.impose(poly)?;
        let numerator = self.numerator(&imposed)?;
        if self.equations.is_empty() || numerator == imposed {
            return Ok(numerator);
        }
        let imposed = self.impose(&numerator)?;
        self.numerator(&imposed)
    }

    fn is_zero(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        if poly.is_zero() {
            return Ok(true);
        }
        let numerator = self.cleared(poly)?;
        if numerator.is_zero() || numerator.as_constant().is_some() || depth == 0 {
            return Ok(numerator.is_zero());
        }
        let fallbacks: [Fallback; 9] = [
            Self::by_gathering,
            Self::by_clearing_inverses,
            Self::by_cases,
            Self::by_cancelling,
            Self::by_squaring,
            Self::by_logarithms,
            Self::by_writing_out,
            Self::by_entries,
            Self::by_induction,
        ];
        for fallback in fallbacks {
            let (before, share) = ((self.fired, self.used), FALLBACK_WORK + 200 * numerator.len() as u64);
            let (spare, wishes) = (self.work.saturating_sub(share), self.knowledge.wishes.len());
            self.work -= spare;
            let outcome = fallback(self, &numerator, depth - 1);
            self.work += spare;
            if outcome == Ok(true) {
                return Ok(true);
            }
            (self.fired, self.used) = before;
            // The base of an induction would wish for k ≤ 1.
            self.knowledge.wishes.truncate(wishes);
        }
        Ok(false)
    }

    /// Σxᵢ/(1 + xᵢ) + Σ1/(1 + xᵢ) = n, once the fractions are back under one Σ.
    fn by_gathering(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        if self.bases.is_empty() {
            return Ok(false);
        }
        let gathered = self.gather(poly)?;
        Ok(gathered != *poly && self.is_zero(&gathered, depth.min(1))?)
    }

    fn hides_fractions(&self, atom: Id) -> bool {
        self.atoms
            .within([self.atoms.inner(atom)])
            .into_iter()
            .any(|inside| self.bases.iter().any(|base| base.0 == inside))
    }

    /// Brings fractions to a common denominator inside exponents, sums, integrals and expectations.
    fn gather(&mut self, poly: &Poly) -> Outcome<Poly> {
        let mut rest = self.termwise(poly, |algebra, monomial, coefficient| {
            let powers = monomial.filter(|atom, _| *algebra.atoms.head(atom) == Head::Exp);
            if !powers.atoms().any(|atom| algebra.hides_fractions(atom)) {
                return Ok(Poly::term(monomial.clone(), coefficient.clone()));
            }
            let exponent = algebra.log(&(powers.clone(), 1.into()))?;
            let exponent = algebra.nested(|algebra| algebra.gather(&exponent))?;
            let power = algebra.exp(&exponent)?;
            algebra.times((monomial.over(&powers), coefficient.clone()), &power)
        })?;
        let is_linear =
            |head: &Head| matches!(head, Head::Expectation | Head::Big(_)) && *head != Head::Big(Operator::Product);
        let mut hard = rest.distinct_atoms().into_vec();
        hard.retain(|&atom| is_linear(self.atoms.head(atom)) && self.hides_fractions(atom));
        let mut done = Poly::zero();
        while let Some(&first) = hard.first() {
            let indices = self.indices(first).to_vec();
            let is_alike =
                |&atom: &Id| self.atoms.head(atom) == self.atoms.head(first) && self.indices(atom) == indices;
            let alike: Vec<Id>;
            (alike, hard) = hard.iter().partition(|atom| is_alike(atom));
            let bits = indices.iter().fold(0, |bits, &index| bits | self.atoms.bit(index));
            let mut body = Poly::zero();
            for atom in alike {
                let is_constant = |other: Id| {
                    let reach = self.atoms.info(other).reach;
                    other == atom || (reach.indices & bits == 0 && !(reach.random && indices.is_empty()))
                };
                let taken = rest.filter(|term| term.0.exponent(atom) == ONE && term.0.atoms().all(is_constant));
                body = body.plus(&self.mul(&taken.coefficient(atom, ONE), &self.atoms.argument(atom))?);
                rest = rest.minus(&taken);
            }
            let body = self.nested(|algebra| algebra.gather(&body))?;
            done = done.plus(&self.reclose(first, &indices, body)?);
        }
        self.cancel(&done.plus(&rest))
    }

    /// P⁻¹A = B is A = PB.
    fn by_clearing_inverses(&mut self, poly: &Poly, _: u8) -> Outcome<bool> {
        let (mut seen, mut next) = (vec![poly.clone()], 0);
        while next < seen.len() && seen.len() < MOST_CLEARINGS {
            for factors in self.inverses_at_ends(&seen[next]) {
                let product = self.product(&factors).and_then(|product| self.cleared(&product))?;
                if product.is_zero() {
                    return Ok(self.law(Law::Inverse));
                }
                seen.extend((!seen.contains(&product)).then_some(product));
            }
            next += 1;
        }
        Ok(false)
    }

    /// Where i ≠ j, δᵢⱼ is 0, and elsewhere j is i.
    fn by_cases(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        let Some(delta) = poly.atoms().find(|&atom| *self.atoms.head(atom) == Head::Delta) else { return Ok(false) };
        let difference = self.atoms.argument(delta);
        let is_variable = |&atom: &Id| matches!(self.atoms.head(atom), Head::Name(_) | Head::Index(..));
        let solved = difference.distinct_atoms().into_iter().rev().filter(is_variable).find_map(|atom| {
            let (slope, rest) = difference.linear_in(atom).filter(|line| !self.atoms.occurs(atom, &line.1))?;
            Some((atom, rest.scale(&(Rational::NEG_ONE / slope.as_constant()?))))
        });
        let Some((variable, value)) = solved.filter(|_| self.law(Law::Delta)) else { return Ok(false) };
        let equal = self.substitute(poly, variable, &value)?;
        Ok(self.is_zero(&poly.coefficient(delta, 0), depth)? && self.is_zero(&equal, depth)?)
    }

    /// From f·g = 0 and f ≠ 0, g = 0.
    fn by_cancelling(&mut self, poly: &Poly, _: u8) -> Outcome<bool> {
        let equations = self.unsolved_for(poly)?;
        if equations.is_empty() || self.atoms.size(poly).is_some() {
            return Ok(false);
        }
        let own = self.factor(poly)?.0;
        for (equation, because) in equations {
            let factors = self.factor(&equation)?.0;
            let others = factors.filter(|atom, exponent| exponent < 0 || own.exponent(atom) <= 0);
            let mut cancels = others != factors;
            for atom in others.atoms() {
                let factor = self.atoms.poly(atom);
                cancels = cancels
                    && (self.full_sign(&factor, Signs::NOT_ZERO)?.within(Signs::NOT_ZERO)
                        || self.assume_cancellable(atom, &factors, &own)?);
            }
            if cancels {
                self.used |= because;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// P = Q, if P² = Q² and both have one sign. Q has the roots.
    fn by_squaring(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        let Some([without, with, squares]) = self.isolate_root(poly)? else { return Ok(false) };
        if !self.law(Law::Power) || !self.is_zero(&squares, depth.min(1))? {
            return Ok(false);
        }
        let signs = self.full_sign(&without, Signs::AT_LEAST_ZERO)?.or(self.full_sign(&with, Signs::AT_LEAST_ZERO)?);
        Ok(signs.within(Signs::AT_LEAST_ZERO) || signs.within(Signs::AT_MOST_ZERO))
    }

    /// Both sides as exponents, or their logarithms.
    fn by_logarithms(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        let has_root = self.atoms.contains(poly, |head| *head == Head::Abs);
        if depth + 1 < DEEPEST || self.atoms.size(poly).is_some() || (self.equations.is_empty() && !has_root) {
            return Ok(false);
        }
        let Some(other) = self.through_logs(poly, false)? else { return Ok(false) };
        Ok(self.law(Law::Log) && self.is_zero(&other, 1)?)
    }

    /// Sums of a known length, term by term.
    fn by_writing_out(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        let mut values = Vec::new();
        for sum in poly.distinct_atoms() {
            if let (true, &[index]) = (self.is_finite_sum(sum), self.indices(sum))
                && let Some(terms) = self.write_out_up_to(LONGEST_SUM, index, &self.atoms.argument(sum))?
            {
                values.push((sum, terms));
            }
        }
        let written = self.rewrite(poly, &mut self.substitution(&values))?;
        Ok(written != *poly && self.is_zero(&written, depth.min(1))?)
    }

    /// Matrices are equal if their entries are. This also settles where a Σ or an E stands in a product of them.
    fn by_entries(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        let inside = self.atoms.within(poly.atoms());
        let has = |test: &dyn Fn(Id, &Head) -> bool| inside.iter().any(|&atom| test(atom, self.atoms.head(atom)));
        let has_words = self.atoms.size(poly).is_some() || has(&|_, head| *head == Head::Trace);
        let is_short =
            |atom| self.atoms.info(atom).size.is_some_and(|size| self.atoms.poly(size.0).as_integer() > Some(1));
        let may_help = has(&|atom, head| {
            matches!(head, Head::Entry | Head::Big(_) | Head::Expectation | Head::Block(..)) || is_short(atom)
        });
        if !has_words || !may_help || !self.law(Law::Entries) {
            return Ok(false);
        }
        self.with_all_laws(|algebra| {
            let number = algebra.general_entry(poly)?;
            Ok(number != *poly && algebra.is_zero(&number, depth.min(1))?)
        })
    }

    /// Induction on an upper bound n. The step is at a new index m < n, so no fact about n itself is used.
    fn by_induction(&mut self, poly: &Poly, depth: u8) -> Outcome<bool> {
        let bound_of = |algebra: &Self, atom: Id| {
            let sums = algebra.atoms.within([atom]).into_iter().filter(|&sum| algebra.is_finite_sum(sum));
            sums.filter_map(|sum| algebra.bounds(algebra.indices(sum)[0])).find_map(|(low, high)| {
                let n = high.minus(&Poly::constant(high.constant_term())).as_atom()?;
                Some((n, low.as_integer()?)).filter(|_| matches!(algebra.atoms.head(n), Head::Name(_)))
            })
        };
        let may_induct = depth + 1 == DEEPEST && self.settings.laws.contains(Law::Induction);
        let Some((n, low)) = poly.atoms().filter(|_| may_induct).find_map(|atom| bound_of(self, atom)) else {
            return Ok(false);
        };
        let first = if self.is(&Poly::atom(n).offset(-low), Signs::AT_LEAST_ZERO)? { low } else { low - 1 };
        let is_sized = self.atoms.within(poly.atoms()).into_iter().any(|atom| self.atoms.info(atom).size.is_some());
        if is_sized || !self.is(&Poly::atom(n).offset(-first), Signs::AT_LEAST_ZERO)? || !self.law(Law::Induction) {
            return Ok(false);
        }
        let poly = &self.split_content(poly).1;
        self.with_all_laws(|algebra| {
            let base = algebra.substitute(poly, n, &Poly::constant(first))?;
            if !algebra.is_zero(&base, 1)? {
                return Ok(false);
            }
            let m = Poly::atom(algebra.index(
                &Poly::constant(first),
                &Poly::atom(n).offset(-1),
                algebra.atoms.reach(poly).indices,
            )?);
            let (now, next) = (algebra.substitute(poly, n, &m)?, algebra.substitute(poly, n, &m.offset(1))?);
            if algebra.is_zero(&next.minus(&now), 1)? {
                return Ok(true);
            }
            let carriers = now
                .distinct_atoms()
                .into_iter()
                .filter(|&atom| algebra.atoms.contains(&Poly::atom(atom), |head| matches!(head, Head::Big(_))));
            for carrier in carriers.collect::<Vec<_>>() {
                if let Some(((a, b), (c, d))) = now.linear_in(carrier).zip(next.linear_in(carrier))
                    && algebra.is(&a, Signs::NOT_ZERO)?
                {
                    let eliminated = algebra.mul(&a, &d)?.minus(&algebra.mul(&b, &c)?);
                    return algebra.is_zero(&eliminated, 1);
                }
            }
            Ok(false)
        })
    }
}
