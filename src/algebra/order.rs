//! The deeper ways to a sign, all of which come down to squares.

use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::linear::Acts;
use super::poly::{Id, Monomial, ONE, Poly, as_rational};
use super::sign::Signs;
use crate::laws::Law;
use crate::term::{Function, Rational};

/// The most sums in one product that symmetrising takes on.
const MOST_COPIES: usize = 3;

/// Every order of 0, …, `count` − 1.
fn permutations(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |orders, next| {
        let insert = |order: &Vec<usize>, place| [&order[..place], &[next], &order[place..]].concat();
        orders.iter().flat_map(|order| (0..=next).map(move |place| insert(order, place))).collect()
    })
}

impl Algebra {
    pub fn sign_by_squares(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        let mut signs = Signs::ANY;
        if !poly.atoms().any(|atom| *self.atoms.head(atom) == Head::Turn) {
            for method in [Self::complete_square, Self::symmetrise, Self::compare_squares, Self::sign_through_logs] {
                self.narrow(&mut signs, |algebra| method(algebra, poly, depth))?;
            }
        }
        Ok(signs)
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
            _ => (Acts::OnRandom, Some(Poly::one()).filter(|_| !self.atoms.reach(poly).random)),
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

    /// Polynomials in an atom whose sign is always known: eᵘ ≥ 1 + u, log u ≤ u − 1, |u| ≥ ±u, (Σu)² ≤ nΣu², ….
    pub fn standard_bounds(&mut self, atom: Id) -> Outcome<Vec<(Poly, Signs)>> {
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
            Head::Log if self.is(&u, Signs::POSITIVE)? => {
                vec![u.offset(-1).minus(&own), own.offset(-1).plus(&self.power(&u, -1)?)]
            }
            _ => self.variance_bound(atom)?.into_iter().collect(),
        };
        Ok(bounds.into_iter().map(|bound| (bound, Signs::AT_LEAST_ZERO)).collect())
    }

    /// Σu² − (Σu)²/n, or E(u²) − E(u)², with the equations imposed: they may fix Σu.
    fn variance_bound(&mut self, atom: Id) -> Outcome<Option<Poly>> {
        let is_linear = self.is_finite_sum(atom) || *self.atoms.head(atom) == Head::Expectation;
        let square = self.atoms.argument(atom).as_term().cloned().filter(|_| is_linear && !self.equations.is_empty());
        let Some((square, _)) = square.filter(|term| term.0.factors().iter().all(|f| as_rational(f.1 / 2).is_int()))
        else {
            return Ok(None);
        };
        let indices = self.indices(atom).to_vec();
        let count = self.reclose(atom, &indices, Poly::one())?;
        if !self.is(&count, Signs::POSITIVE)? || square.atoms().any(|atom| *self.atoms.head(atom) == Head::Turn) {
            return Ok(None);
        }
        let total = self.reclose(atom, &indices, Poly::monomial(square.map_exponents(|exponent| exponent / 2)))?;
        let total_squared = self.mul(&total, &total)?;
        let bound = Poly::atom(atom).minus(&self.divide(&total_squared, &count)?);
        self.knowledge.symmetrised = true;
        self.impose(&bound).map(Some)
    }
}
