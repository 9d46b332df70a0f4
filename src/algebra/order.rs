//! The deeper ways to a sign, all of which come down to squares.

use super::Unproved;
use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::knowledge::{Known, Source};
use super::linear::Acts;
use super::poly::{Id, Monomial, ONE, Poly};
use super::signs::Signs;
use crate::laws::Law;
use crate::term::{Function, Rational};

/// The most sums in one product that symmetrising takes on.
const MOST_COPIES: usize = 3;

/// The most known signs that one proof by contradiction tries to contradict.
const MOST_TARGETS: usize = 5;

/// Every order of 0, …, `count` − 1.
fn permutations(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |orders, next| {
        let insert = |order: &Vec<usize>, place| [&order[..place], &[next], &order[place..]].concat();
        orders.iter().flat_map(|order| (0..=next).map(move |place| insert(order, place))).collect()
    })
}

impl Algebra {
    pub fn sign_by_squares(&mut self, poly: &Poly, signs: &mut Signs, depth: u8) -> Outcome<()> {
        let is_real = |atom| *self.atoms.head(atom) != Head::Turn || self.atoms.info(self.atoms.inner(atom)).integer;
        if poly.atoms().all(is_real) {
            for method in [
                Self::symmetrise,
                Self::complete_square,
                Self::compare_squares,
                Self::sign_through_logs,
                Self::collect_terms,
            ] {
                if !self.is_enough(*signs) {
                    self.narrow(signs, |algebra| method(algebra, poly, depth))?;
                }
            }
        }
        Ok(())
    }

    /// 4a(ax² + bx + c) = (2ax + b)² + 4ac − b², where x is a power of an atom.
    fn complete_square(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        for atom in poly.distinct_atoms() {
            let top = poly.terms().iter().map(|term| term.0.exponent(atom)).max().unwrap_or(0);
            let is_quadratic = poly.terms().iter().all(|term| [0, top / 2, top].contains(&term.0.exponent(atom)));
            if top <= 0 || top % (2 * ONE) != 0 || !is_quadratic {
                continue;
            }
            let [a, b, c] = [top, top / 2, 0].map(|exponent| poly.coefficient(atom, exponent));
            let leading = self.sign_within(&a, depth)?;
            if leading == Signs::POSITIVE || leading == Signs::NEGATIVE {
                let rest = self.mul(&a, &c)?.scale(&Rational::from(4)).minus(&self.mul(&b, &b)?);
                return Ok(leading.times(Signs::AT_LEAST_ZERO.plus(self.sign_within(&rest, depth)?)));
            }
        }
        Ok(Signs::ANY)
    }

    /// The sign of a·x + b from those of its parts, for a function x. If x is |u|, it is either u or −u.
    fn collect_terms(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        let is_function = |&atom: &Id| matches!(self.atoms.head(atom), Head::Abs | Head::Log | Head::Exp);
        let lines = poly.distinct_atoms().into_iter().filter(is_function).filter_map(|x| Some((x, poly.linear_in(x)?)));
        let mut signs = Signs::ANY;
        for (x, (a, b)) in lines.take(4).collect::<Vec<_>>() {
            self.narrow(&mut signs, |algebra| {
                let product = algebra.sign_within(&a, depth)?.times(algebra.sign_within(&Poly::atom(x), depth)?);
                Ok(if product == Signs::ANY { product } else { product.plus(algebra.sign_within(&b, depth)?) })
            })?;
            if *self.atoms.head(x) == Head::Abs {
                self.narrow(&mut signs, |algebra| {
                    let multiple = algebra.mul(&a, &algebra.atoms.argument(x))?;
                    let one_way = algebra.sign_within(&b.plus(&multiple), depth)?;
                    Ok(if one_way == Signs::ANY {
                        one_way
                    } else {
                        one_way.or(algebra.sign_within(&b.minus(&multiple), depth)?)
                    })
                })?;
            }
        }
        Ok(signs)
    }

    /// Whether the other signs would contradict one that is known: if x ≥ 1, x² < 1 can't hold.
    pub fn by_contradiction(&mut self, poly: &Poly, wanted: Signs) -> Outcome<bool> {
        let (reach, used) = (self.atoms.reach(poly), self.used);
        let (known, products) = (self.knowledge.known.clone(), self.knowledge.products.clone());
        let is_related = |known: &Known| {
            known.reach.indices == 0 && known.reach.names & reach.names != 0 && known.signs != Signs::NOT_ZERO
        };
        let mut is_refuted = false;
        for target in known.iter().filter(|known| reach.indices == 0 && is_related(known)).take(MOST_TARGETS) {
            self.knowledge.known.retain(|other| other.poly != target.poly);
            self.knowledge.found.clear();
            self.used = used | target.source.reasons();
            let is_consistent = !self.sign(&target.poly).is_ok_and(|signs| signs.and(target.signs) == Signs::NONE);
            let outcome = self
                .assert(poly, wanted.complement(), Source::Facts(0))
                .and_then(|()| self.full_sign(&target.poly, target.signs.complement()));
            is_refuted = outcome.is_ok_and(|signs| signs.and(target.signs) == Signs::NONE);
            (self.knowledge.known, self.knowledge.products) = (known.clone(), products.clone());
            self.knowledge.found.clear();
            if !is_consistent {
                return Err(Unproved::Contradiction(Vec::new()));
            }
            if is_refuted {
                break;
            }
            self.used = used;
        }
        Ok(is_refuted)
    }

    /// A polynomial in sums over one range, or in expectations, is one multiple sum over independent copies of the
    /// index. Made symmetric in them, its summand may be a square: Σa²·Σb² − (Σab)² = ½ΣᵢΣⱼ(aᵢbⱼ − aⱼbᵢ)².
    fn symmetrise(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        let is_linear = |algebra: &Self, atom| match algebra.atoms.head(atom) {
            Head::Expectation => true,
            _ => algebra.is_finite_sum(atom) && algebra.indices(atom).len() == 1,
        };
        let Some(first) = poly.atoms().find(|&atom| is_linear(self, atom)) else { return Ok(Signs::ANY) };
        let indices = self.indices(first).to_vec();
        let is_gathered = |algebra: &Self, atom| is_linear(algebra, atom) && algebra.indices(atom) == indices;
        let gathered: Vec<Id> = poly.distinct_atoms().into_iter().filter(|&atom| is_gathered(self, atom)).collect();
        let degree = |monomial: &Monomial| monomial.filter(|atom, _| gathered.contains(&atom)).degree() / ONE;
        let copies = poly.terms().iter().map(|term| degree(&term.0)).max().unwrap_or(0) as usize;
        let is_polynomial = poly.terms().iter().all(|term| gathered.iter().all(|&atom| term.0.exponent(atom) >= 0));
        let (acts, count) = match indices[..] {
            [index] if self.atoms.reach(poly).indices & self.atoms.bit(index) != 0 => return Ok(Signs::ANY),
            [index] => (Acts::OnIndex(self.atoms.bit(index)), self.count(index)?),
            // A random factor can't go under E: Y·E(X) is not E(Y·X).
            _ if self.atoms.reach(poly).random => return Ok(Signs::ANY),
            _ => (Acts::OnRandom, Some(Poly::one())),
        };
        if !is_polynomial || copies > MOST_COPIES || (copies > 1 && !self.settings.laws.contains(Law::CauchySchwarz)) {
            return Ok(Signs::ANY);
        }
        let is_homogeneous = poly.terms().iter().all(|term| degree(&term.0) as usize == copies);
        let count = count.unwrap_or_default();
        if !is_homogeneous && self.sign_within(&count, depth)? != Signs::POSITIVE {
            return Ok(Signs::ANY);
        }
        let summand = self.termwise(poly, |algebra, monomial, coefficient| {
            let sums = monomial.filter(|atom, _| gathered.contains(&atom));
            let repeated = sums
                .factors()
                .iter()
                .flat_map(|&(atom, exponent)| std::iter::repeat_n(atom, (exponent / ONE) as usize));
            let bodies: Vec<Poly> = repeated.map(|atom| algebra.atoms.argument(atom)).collect();
            let mut symmetric = Vec::new();
            for order in permutations(copies) {
                let placed: Vec<Poly> =
                    bodies.iter().zip(order).map(|(body, copy)| algebra.copy(body, copy, acts)).collect();
                symmetric.push(algebra.product(&placed)?);
            }
            let symmetric = algebra.add(symmetric)?;
            let weight =
                if is_homogeneous { Poly::one() } else { algebra.power(&count, degree(monomial) - copies as i64)? };
            let weighted = algebra.mul(&weight, &symmetric)?;
            algebra.times((monomial.over(&sums), coefficient.clone()), &weighted)
        })?;
        let signs = self.sign_within(&summand, depth)?;
        if copies > 1 && signs != Signs::ANY {
            self.knowledge.symmetrised = true;
        }
        self.sign_of_sum(&indices, signs, depth)
    }

    /// A summand at an independent copy of its index. Copy 0 is the index itself.
    fn copy(&mut self, body: &Poly, copy: usize, acts: Acts) -> Poly {
        let mut terms = Vec::new();
        for (monomial, coefficient) in body.terms() {
            let copied = monomial.factors().iter().fold(Monomial::default(), |product, &(atom, exponent)| {
                let varies = copy > 0 && self.acts_on(acts, atom);
                let atom = if varies { self.atoms.scalar(Head::Copy(copy as u8), &[atom]) } else { atom };
                product.times(&Monomial::power(atom, exponent))
            });
            terms.push((copied, coefficient.clone()));
        }
        Poly::collect(terms)
    }

    /// Polynomials in an atom whose sign is always known: eᵘ ≥ 1 + u, log u ≤ u − 1, |u| ≥ ±u, ….
    pub fn standard_bounds(&mut self, atom: Id, target: &Poly) -> Outcome<Vec<(Poly, Signs)>> {
        let (own, u) = (Poly::atom(atom), self.atoms.argument(atom));
        let between = |low: i64, high: i64| {
            let [low, high] =
                [low, high].map(|millionths| Poly::constant(Rational::from(millionths) / Rational::from(1_000_000)));
            vec![own.minus(&low), high.minus(&own)]
        };
        let bounds = match self.atoms.head(atom).clone() {
            Head::Pi => between(3_141_592, 3_141_593),
            Head::Exp if u == Poly::one() => between(2_718_281, 2_718_282),
            Head::Sin | Head::Cos => between(-1_000_000, 1_000_000),
            Head::Delta | Head::Step => between(0, 1_000_000),
            Head::Exp => vec![own.minus(&u).offset(-1)],
            Head::Abs => vec![own.minus(&u), own.plus(&u)],
            Head::Apply(Function::Floor) => vec![u.minus(&own), own.minus(&u).offset(1)],
            Head::Log if let Some(direction) = self.direction(self.atoms.inner(atom))? => {
                let u = u.scale(&direction);
                let is_positive = self.is(&u, Signs::POSITIVE)?;
                if is_positive {
                    vec![u.offset(-1).minus(&own), own.offset(-1).plus(&self.power(&u, -1)?)]
                } else {
                    Vec::new()
                }
            }
            _ => {
                // A sum of terms ≥ 0 is at least any one of them.
                let has_terms = self.has_all_its_indices(atom)
                    && self.atoms.reach(target).indices == 0
                    && self.is(&u, Signs::AT_LEAST_ZERO)?;
                let terms = if has_terms { self.instances(&[&u], target)?.concat() } else { Vec::new() };
                terms.iter().map(|term| own.minus(term)).chain(self.variance_bound(atom)?).collect()
            }
        };
        Ok(bounds.into_iter().map(|bound| (bound, Signs::AT_LEAST_ZERO)).collect())
    }

    /// Σw·Σwu² − (Σwu)² for w ≥ 0, or the same with E, under the equations: they may fix Σw or Σwu.
    fn variance_bound(&mut self, atom: Id) -> Outcome<Option<Poly>> {
        let is_linear = self.is_finite_sum(atom) || *self.atoms.head(atom) == Head::Expectation;
        let summand = self.atoms.argument(atom).as_term().cloned().filter(|_| is_linear && !self.equations.is_empty());
        let Some((summand, _)) = summand.filter(|term| term.1.is_one()) else { return Ok(None) };
        let u = summand
            .filter(|atom, _| *self.atoms.head(atom) != Head::Turn)
            .map_exponents(|exponent| exponent / (2 * ONE) * ONE);
        let (weighted, weight) = (Poly::monomial(summand.over(&u)), Poly::monomial(summand.over(&u).over(&u)));
        if u.is_one() || !self.is(&weight, Signs::AT_LEAST_ZERO)? {
            return Ok(None);
        }
        let indices = self.indices(atom).to_vec();
        let (weight, weighted) = (self.reclose(atom, &indices, weight)?, self.reclose(atom, &indices, weighted)?);
        let bound = self.mul(&weight, &Poly::atom(atom))?.minus(&self.mul(&weighted, &weighted)?);
        self.knowledge.symmetrised = true;
        self.impose(&bound).map(Some)
    }
}
