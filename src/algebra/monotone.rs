//! Applying an increasing function to both sides, to be rid of logarithms, exponentials or roots.

use dashu_base::Abs;

use super::atom::Head;
use super::engine::{Algebra, Outcome};
use super::poly::{ONE, Poly, Product};
use super::signs::Signs;
use crate::term::Rational;

impl Algebra {
    /// A polynomial of the same sign: log P − log Q for P − Q with exponentials, and eᵘ − 1 for a u with logarithms.
    /// `is_equation` says that P = Q, so that one of them being non-zero is enough.
    pub fn through_logs(&mut self, poly: &Poly, is_equation: bool) -> Outcome<Option<Poly>> {
        let is_log = |term: &&Product| term.0.as_atom().is_some_and(|atom| *self.atoms.head(atom) == Head::Log);
        let log = poly.terms().iter().filter(is_log).max_by_key(|term| self.has_names(term));
        if let Some((_, coefficient)) = log.filter(|log| !is_equation || self.has_names(log)) {
            let size = coefficient.clone().abs();
            return Ok(Some(self.exp(&poly.scale(&(Rational::ONE / size)))?.offset(-1)));
        }
        let [a, b] = poly.terms() else { return Ok(None) };
        if !poly.atoms().any(|atom| *self.atoms.head(atom) == Head::Exp) {
            return Ok(None);
        }
        let [first, second] = [a, b].map(|term| self.sign(&Poly::term(term.0.clone(), term.1.clone())));
        let (more, less) = match (first?, second?) {
            (Signs::POSITIVE, Signs::NEGATIVE) => (a, b),
            (Signs::NEGATIVE, Signs::POSITIVE) => (b, a),
            (first, second) if is_equation && first.and(second.negated()).within(Signs::NOT_ZERO) => (a, b),
            _ => return Ok(None),
        };
        Ok(Some(self.log(more)?.minus(&self.log(less)?)))
    }

    fn has_names(&self, term: &Product) -> bool {
        term.0.atoms().any(|atom| self.atoms.info(atom).reach.names != 0)
    }

    pub fn sign_through_logs(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        self.through_logs(poly, false)?.map_or(Ok(Signs::ANY), |other| self.sign_within(&other, depth - 1))
    }

    /// P and Q of P − Q, where Q has the terms with one root or absolute value, and then P² − Q².
    pub fn isolate_root(&mut self, poly: &Poly) -> Outcome<Option<[Poly; 3]>> {
        let roots = poly.distinct_atoms().into_iter().filter(|&atom| *self.atoms.head(atom) == Head::Abs);
        let Some(root) = roots.max_by_key(|&root| self.atoms.info(root).reach.names != 0) else { return Ok(None) };
        let without = poly.coefficient(root, 0);
        let with = without.minus(poly);
        let squares = self.difference_of_squares(&without, &with)?;
        Ok(Some([without, with, squares]))
    }

    fn difference_of_squares(&mut self, a: &Poly, b: &Poly) -> Outcome<Poly> {
        self.mul(&a.minus(b), &a.plus(b))
    }

    /// An equation without one of its functions, which follows from it.
    pub fn undo_function(&mut self, equation: &Poly) -> Outcome<Option<Poly>> {
        let has_root = equation.terms().iter().flat_map(|term| term.0.factors()).any(|&(atom, exponent)| {
            exponent % (ONE / 2) == 0 && *self.atoms.head(atom) == Head::Abs && self.atoms.info(atom).reach.names != 0
        });
        let undone = if has_root {
            self.isolate_root(equation)?.map(|[.., squares]| squares)
        } else {
            self.through_logs(equation, true)?
        };
        undone
            .map(|undone| self.numerator(&undone).map(|zero| (!zero.is_zero()).then_some(undone)))
            .transpose()
            .map(Option::flatten)
    }

    /// With P ≥ 0, P² ≥ Q² gives P ≥ Q, and if Q ≥ 0 too, P − Q has the sign of P² − Q².
    pub fn compare_squares(&mut self, poly: &Poly, depth: u8) -> Outcome<Signs> {
        let mut signs = Signs::ANY;
        if !poly.atoms().any(|atom| *self.atoms.head(atom) == Head::Abs) {
            return Ok(signs);
        }
        for (side, is_negated) in [(poly.clone(), false), (poly.negated(), true)] {
            self.narrow(&mut signs, |algebra| {
                let mut terms = Vec::new();
                for term in side.terms() {
                    let signs = algebra.sign_within(&Poly::term(term.0.clone(), term.1.clone()), depth - 1)?;
                    terms.extend(signs.within(Signs::AT_LEAST_ZERO).then(|| term.clone()));
                }
                let more = Poly::collect(terms);
                let less = more.minus(&side);
                if more.is_zero() {
                    return Ok(Signs::ANY);
                }
                let squares = algebra.difference_of_squares(&more, &less)?;
                let squares = algebra.sign_within(&squares, depth - u8::from(squares.len() >= poly.len()))?;
                let found = match algebra.sign_within(&less, depth - 1)?.within(Signs::AT_LEAST_ZERO) {
                    true => squares,
                    false if squares.within(Signs::AT_LEAST_ZERO) => squares.or(Signs::POSITIVE),
                    false => Signs::ANY,
                };
                Ok(if is_negated { found.negated() } else { found })
            })?;
        }
        Ok(signs)
    }
}
