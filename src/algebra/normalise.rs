//! From a term to its normal form. A law that is off leaves its argument sealed.

use super::Unproved;
use super::arithmetic::{Summands, product_power};
use super::atom::{Head, Label, Parts, Size, UNIT};
use super::domain::Requirement;
use super::engine::{Algebra, Outcome};
use super::knowledge::Source;
use super::memo::Memo;
use super::poly::{Id, Monomial, Poly, Product, as_integer, is_negative, multiplied};
use super::signs::Signs;
use super::special::half;
use crate::laws::Law;
use crate::term::{Binder, Defined, FactId, Function, Node, Rational, Shape, Sign, Symbol, Term};

/// So many plain factors are multiplied in one go, with no bound checked on the way.
const FEW_FACTORS: usize = 8;

/// What reading a term keeps track of.
#[derive(Default)]
pub struct Reading {
    /// The variables bound at this place, outermost first.
    pub bound: Vec<(Symbol, Id)>,
    /// The place, from 1, of the outermost of them that was looked up; 0 if one was missing.
    pub reached: usize,
    pub memo: Memo,
    /// The indices of the ranges around this place that may be empty. What lacks them may never be evaluated.
    pub guards: u32,
    /// The fact that is being read. A claim has none.
    pub source: Option<Source>,
    pub requirements: Vec<Requirement>,
    pub unfolded: Vec<FactId>,
    /// The only definitions that may unfold.
    pub layer: Option<Vec<FactId>>,
    /// The definitions that were left folded, a mean with its value.
    pub folded: Vec<(Defined, Option<Id>)>,
    /// The author's binder for each index, for reading back.
    pub binders: Vec<(Id, Binder)>,
    /// Whether, without `expand`, a lone bracket is still multiplied out.
    pub distributes: bool,
    /// The exponents of the powers whose bases may be negative, without their whole parts.
    pub exponents: Vec<Poly>,
    pub case: Option<PowerCase>,
    /// Determinants and factorials that were differentiated. That brings in A⁻¹ or ψ, with poles that no divisor shows.
    pub singular: Vec<Id>,
}

/// Where uᵃ is defined, a is whole or u ≥ 0. If all powers have one exponent, these two cases cover the step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PowerCase {
    WholeExponent,
    NoNegativeBase,
}

impl Algebra {
    fn all(&mut self, terms: &[Term]) -> Outcome<Summands> {
        let mut polys = Summands::with_capacity(terms.len());
        for term in terms {
            polys.push(self.normalise(term)?);
        }
        Ok(polys)
    }

    pub fn read(&mut self, term: &Term) -> Outcome<Poly> {
        self.spend(1)?;
        match &**term {
            Node::Number(value) if value.is_one() => Ok(Poly::one()),
            Node::Number(value) => Ok(Poly::constant(value.clone())),
            Node::Pi => Ok(self.atoms.make_scalar(Head::Pi, &[])),
            Node::Infinity => Err(Unproved::Unsupported("∞ as a number")),
            Node::Name(symbol, indices) => self.read_name(term, symbol, indices),
            Node::Add(terms) => self.all(terms).and_then(|terms| self.add(terms)),
            Node::Neg(term) => Ok(self.normalise(term)?.into_negated()),
            Node::Mul(factors) => self.multiply(factors),
            Node::Div(above, below) => {
                let reciprocal = product_power(&self.divisor(below)?, -1)?;
                self.normalise(above).and_then(|above| self.times(reciprocal, &above))
            }
            Node::Pow(base, exponent) => self.read_power(base, exponent),
            Node::Apply(function, argument) => self.read_function(*function, argument),
            Node::Binomial(n, k) => {
                let (n, k) = (self.normalise(n)?, self.normalise(k)?);
                let (n, k) = (self.expose(n, Law::Gamma), self.expose(k, Law::Gamma));
                self.binomial(&n, &k)
            }
            Node::Delta(i, j) => {
                let difference = self.normalise(i)?.minus(&self.normalise(j)?);
                self.delta(&difference)
            }
            Node::Call(call) => {
                let mut places = call.derivatives.clone();
                places.sort_unstable();
                self.application(
                    Head::Call(call.function.clone(), places, call.opaque),
                    &call.function,
                    &call.arguments,
                )
            }
            Node::Big(operator, binder, body) => self.read_big(*operator, binder, body),
            Node::Derivative(body, by) => {
                let (body, by) = (self.normalise(body)?, self.normalise(by)?);
                self.derivative(&body, &by)
            }
            Node::At { body, variable, value } => self.read_at(body, variable, value),
            Node::Expectation(body) => self.normalise(body).and_then(|body| self.expectation(&body)),
            Node::Covariance(x, y) => self.read_covariance(x, y),
            Node::Identity(size) => self.dimension(size).and_then(|size| self.identity((size, size))),
            Node::Filled(entry, Shape { rows, columns }) => {
                let (rows, columns) = (self.dimension(rows)?, self.dimension(columns)?);
                let (column, row) = (self.ones(rows).scale(entry), self.ones(columns));
                self.transpose(&row).and_then(|row| self.mul(&column, &row))
            }
            Node::Grid(rows) => {
                let rows = rows.iter().map(|row| Ok(self.all(row)?.into_vec())).collect::<Outcome<Vec<_>>>()?;
                self.grid(&rows)
            }
            Node::Entry(matrix, row, column) => {
                let (matrix, row, column) = (self.normalise(matrix)?, self.normalise(row)?, self.normalise(column)?);
                self.entry(&matrix, &row, &column)
            }
            Node::Defined(defined) => self.read_definition(defined),
        }
    }

    pub fn name(&mut self, symbol: &Symbol, indices: &[Term]) -> Outcome<Poly> {
        if let Some(place) =
            self.reading.bound.iter().rposition(|bound| bound.0 == *symbol).filter(|_| indices.is_empty())
        {
            self.reading.reached = self.reading.reached.min(place + 1);
            return Ok(self.atoms.poly(self.reading.bound[place].1));
        }
        if symbol.serial() != 0 {
            self.reading.reached = 0;
        }
        self.application(Head::Name(symbol.clone()), symbol, indices)
    }

    fn application(&mut self, head: Head, symbol: &Symbol, arguments: &[Term]) -> Outcome<Poly> {
        let (parts, size) = (self.arguments(arguments)?, self.size_of_symbol(symbol)?);
        Ok(self.atoms.make(head, &parts, size))
    }

    fn arguments(&mut self, terms: &[Term]) -> Outcome<Parts> {
        let mut parts = Parts::new();
        for term in terms {
            let poly = self.bound(term)?;
            parts.push(self.argument(&poly)?);
        }
        Ok(parts)
    }

    pub fn size_of_symbol(&mut self, symbol: &Symbol) -> Outcome<Option<Size>> {
        let Some(Shape { rows, columns }) = &symbol.kind().shape else { return Ok(None) };
        Ok(Some((self.dimension(rows)?, self.dimension(columns)?)).filter(|&size| size != (UNIT, UNIT)))
    }

    fn read_definition(&mut self, defined: &Defined) -> Outcome<Poly> {
        let body = self.nested(|algebra| algebra.normalise(&defined.body))?;
        if self.unfolds(defined) {
            return Ok(body);
        }
        let arguments = match &*defined.written {
            Node::Name(_, indices) => self.arguments(indices)?,
            Node::Call(call) => self.arguments(&call.arguments)?,
            _ => Parts::new(),
        };
        // Bars over products share a symbol, so their bodies tell them apart.
        let mean = defined.mean_of.as_ref().filter(|_| arguments.is_empty()).map(|_| self.atoms.value(&body));
        let is_same =
            |other: &(Defined, Option<Id>)| other.0.written.head() == defined.written.head() && other.1 == mean;
        let place = self.reading.folded.iter().position(is_same).unwrap_or(self.reading.folded.len());
        if place == self.reading.folded.len() {
            self.reading.folded.push((defined.clone(), mean));
        }
        Ok(self.seal(Label::Definition(place), &arguments, &body))
    }

    /// Whether a definition unfolds, which then counts as used. A bar with no definition unfolds by `mean`.
    fn unfolds(&mut self, defined: &Defined) -> bool {
        let is_beneath =
            self.reading.layer.as_ref().zip(defined.fact).is_some_and(|(layer, fact)| !layer.contains(&fact));
        let unfolds = self.settings.unfold
            && !is_beneath
            && (defined.mean_of.is_none() || self.law(Law::Mean) || defined.fact.is_some());
        self.reading.unfolded.extend(defined.fact.filter(|_| unfolds));
        unfolds
    }

    /// Counts a folded definition as used.
    pub fn unfold(&mut self, place: usize) {
        self.reading.unfolded.extend(self.reading.folded[place].0.fact);
    }

    fn read_covariance(&mut self, x: &Term, y: &Term) -> Outcome<Poly> {
        let (x, y) = (self.normalise(x)?, self.normalise(y)?);
        if self.law(Law::Covariance) {
            return self.covariance(&x, &y);
        }
        let body = self.with_all_laws(|algebra| algebra.covariance(&x, &y))?;
        let mut arguments = [self.atoms.value(&x), self.atoms.value(&y)];
        if self.atoms.size(&body).is_none() {
            arguments.sort_unstable();
        }
        Ok(self.seal(Label::Covariance, &arguments, &body))
    }

    /// A sum as a factor of a product that isn't multiplied out.
    fn bracket(&mut self, sum: &Poly) -> Outcome<Poly> {
        let (content, rest) = self.split_content(sum);
        let sealed = self.seal(Label::Bracket, &[], &rest);
        self.times(content, &sealed)
    }

    fn multiply(&mut self, terms: &[Term]) -> Outcome<Poly> {
        let mut factors = self.all(terms)?;
        if factors.iter().all(|factor| factor.len() == 1 && self.atoms.size(factor).is_none())
            && factors.len() <= FEW_FACTORS
        {
            let mut product = (Monomial::default(), Rational::ONE);
            for (monomial, coefficient) in factors.iter().filter_map(Poly::as_term) {
                product.0.multiply(monomial);
                if !coefficient.is_one() {
                    product.1 = multiplied(&product.1, coefficient);
                }
            }
            if as_integer(&product.1).is_some() {
                return self.expand(product);
            }
        }
        let sums = factors.iter().filter(|factor| factor.len() > 1).count();
        if sums > 0 && factors.iter().filter(|factor| factor.as_constant().is_none()).count() > 1 {
            if self.settings.laws.contains(Law::Expand) {
                if sums > 1 || terms.iter().any(|term| matches!(**term, Node::Add(_) | Node::Defined(_))) {
                    self.law(Law::Expand);
                }
            } else if sums > 1 || !self.reading.distributes {
                for factor in factors.iter_mut().filter(|factor| factor.len() > 1) {
                    *factor = self.bracket(factor)?;
                }
            }
        }
        // A matrix that doesn't fit the one before it starts a run that is a number, as in A·xᵀy.
        let (mut number, mut matrices) = (Poly::one(), Vec::<Poly>::new());
        for mut factor in factors {
            let rows = self.atoms.size(&factor).map(|size| size.0);
            if let Some(last) = matrices.pop_if(|last| self.atoms.size(last).map(|size| size.1) == rows) {
                factor = self.mul(&last, &factor)?;
            }
            match self.atoms.size(&factor) {
                _ if factor.is_zero() => return Ok(factor),
                Some(_) => matrices.push(factor),
                None => number = self.mul(&number, &factor)?,
            }
        }
        matrices.iter().try_fold(number, |product, matrix| self.mul(&product, matrix))
    }

    /// A number as a product, with the author's own factors kept apart. `None` if it is 0.
    pub fn factors(&mut self, term: &Term) -> Outcome<Option<Product>> {
        self.spend(1)?;
        // Factors that are matrices don't part, though together they may be a number.
        match self.written_factors(term) {
            None | Some(Err(Unproved::Shapes)) => {
                let poly = self.normalise(term)?;
                if self.numerator(&poly)?.is_zero() { Ok(None) } else { self.factor(&poly).map(Some) }
            }
            Some(factors) => factors,
        }
    }

    /// Likewise, if `term` is written as a product.
    fn written_factors(&mut self, term: &Term) -> Option<Outcome<Option<Product>>> {
        let times = |a: Product, b: Product| (a.0.times(&b.0), a.1 * b.1);
        Some(match &**term {
            Node::Neg(term) => self.factors(term).map(|factors| factors.map(|factors| (factors.0, -factors.1))),
            Node::Mul(terms) => terms.iter().try_fold(Some((Monomial::default(), Rational::ONE)), |product, term| {
                Ok(product.zip(self.factors(term)?).map(|(a, b)| times(a, b)))
            }),
            Node::Div(above, below) => self.divisor(below).and_then(|divisor| {
                let reciprocal = product_power(&divisor, -1)?;
                Ok(self.factors(above)?.map(|above| times(above, reciprocal)))
            }),
            Node::Pow(base, exponent) if let Some(times @ 1..) = exponent.as_number().and_then(as_integer) => {
                self.factors(base).and_then(|base| base.map(|base| product_power(&base, times)).transpose())
            }
            Node::Defined(defined)
                if matches!(*defined.body, Node::Mul(_) | Node::Div(..) | Node::Pow(..)) && self.unfolds(defined) =>
            {
                self.nested(|algebra| algebra.factors(&defined.body))
            }
            _ => return None,
        })
    }

    fn divisor(&mut self, term: &Term) -> Outcome<Product> {
        let factors = self.factors(term)?.ok_or(Unproved::Undefined)?;
        self.require(term, &factors, Sign::Unequal)?;
        Ok(factors)
    }

    /// The factors of an argument if `law` is on, and else the argument as one factor.
    fn exposed_factors(&mut self, term: &Term, law: Law) -> Outcome<Option<Product>> {
        if matches!(**term, Node::Number(_)) || self.law(law) {
            return self.factors(term);
        }
        let poly = self.normalise(term)?;
        let sealed = self.expose(poly, law);
        if sealed.is_zero() { Ok(None) } else { self.factor(&sealed).map(Some) }
    }

    fn read_power(&mut self, base: &Term, exponent: &Term) -> Outcome<Poly> {
        if matches!(&**base, Node::Apply(Function::Exp, one) if one.as_number().is_some_and(Rational::is_one)) {
            return self.read_function(Function::Exp, exponent);
        }
        let exponent = self.normalise(exponent)?;
        let exponent = self.cancel(&exponent)?;
        let whole = exponent.as_integer();
        if let (Node::Apply(Function::Norm, vector), Some(times @ 0..)) =
            (&**base, whole.filter(|times| times % 2 == 0))
        {
            return self.squared_norm(vector).and_then(|square| self.power(&square, times / 2));
        }
        if let Some(times @ 0..) = whole {
            let mut base = self.normalise(base)?;
            if times > 1 && base.len() > 1 && !self.law(Law::Expand) {
                base = self.bracket(&base)?;
            }
            return self.power(&base, times);
        }
        let factors = if whole.is_some() || matches!(**base, Node::Name(..)) {
            self.factors(base)
        } else {
            self.exposed_factors(base, Law::Power)
        };
        match (factors, whole) {
            (Err(Unproved::Shapes), Some(times)) => {
                self.read_inverse(base).and_then(|inverse| self.power(&inverse, -times))
            }
            (Ok(None), _) if self.is(&exponent, Signs::POSITIVE)? => Ok(Poly::zero()),
            (Ok(None), _) if exponent.as_constant().is_some() => Err(Unproved::Undefined),
            (Err(Unproved::Shapes) | Ok(None), _) => {
                let base = self.normalise(base)?;
                let parts = [self.atoms.value(&base), self.atoms.value(&exponent)];
                Ok(self.atoms.make(Head::Power, &parts, self.atoms.size(&base)))
            }
            (Err(error), _) => Err(error),
            (Ok(Some(factors)), _) => self.read_real_power(base, &factors, &exponent),
        }
    }

    fn read_real_power(&mut self, base: &Term, factors: &Product, exponent: &Poly) -> Outcome<Poly> {
        if let Some(ratio) = exponent.as_constant() {
            let sign = match (ratio.denominator() % 2u8 == 0, is_negative(ratio)) {
                (true, true) => Some(Sign::Greater),
                (true, false) => Some(Sign::AtLeast),
                (false, true) => Some(Sign::Unequal),
                (false, false) => None,
            };
            if !ratio.is_int() {
                self.law(Law::Power);
            }
            sign.map(|sign| self.require(base, factors, sign)).transpose()?;
            return self.real_power(factors, exponent);
        }
        let whole = Poly::constant(exponent.constant_term());
        let exponent = self.expose(exponent.minus(&whole), Law::Power).plus(&whole);
        let is_doubtful = !self.atoms.is_integer(&exponent)
            && self.reading.source.is_none()
            && !self.is_below_zero(factors)?.is_zero();
        match self.reading.case.filter(|_| is_doubtful) {
            Some(PowerCase::WholeExponent) => return self.power_of_kind(factors, &exponent, true),
            Some(PowerCase::NoNegativeBase) => {
                self.learn_of_factors(factors, Signs::AT_LEAST_ZERO, Source::Facts(0), self.reading.guards)?
            }
            None if is_doubtful => {
                let fractional = exponent.minus(&Poly::constant(exponent.constant_term().floor()));
                self.reading.exponents.push(fractional);
            }
            None => {}
        }
        self.real_power(factors, &exponent)
    }

    fn read_inverse(&mut self, matrix: &Term) -> Outcome<Poly> {
        let poly = self.normalise(matrix)?;
        let determinant = self.with_all_laws(|algebra| algebra.determinant(&poly))?;
        self.require_invertible(matrix, &determinant)?;

        let poly = self.expose(poly, Law::Inverse);
        self.inverse(&poly)
    }

    fn squared_norm(&mut self, vector: &Term) -> Outcome<Poly> {
        let mut vector = self.normalise(vector)?;
        if vector.len() > 1 && !self.law(Law::Expand) {
            vector = self.bracket(&vector)?;
        }
        let row = self.transpose(&vector)?;
        self.mul(&row, &vector).and_then(|square| self.trace(&square))
    }

    fn read_function(&mut self, function: Function, argument: &Term) -> Outcome<Poly> {
        let law = match function {
            Function::Log => {
                let factors = if matches!(**argument, Node::Name(..)) {
                    self.factors(argument)
                } else {
                    self.exposed_factors(argument, Law::Log)
                };
                let factors = factors?.ok_or(Unproved::Undefined)?;
                self.require(argument, &factors, Sign::Greater)?;
                return self.log(&factors);
            }
            Function::Sqrt => return self.read_power(argument, &Term::number(half())),
            Function::Abs => {
                let factors = self.exposed_factors(argument, Law::Power)?;
                return factors.map_or(Ok(Poly::zero()), |factors| self.abs_power(&factors, &Rational::ONE));
            }
            Function::Norm => {
                let square = self.squared_norm(argument)?;
                self.learn(&square, Signs::AT_LEAST_ZERO, Source::Facts(0))?;
                return self.sqrt(&square);
            }
            Function::Floor => return self.normalise(argument).and_then(|argument| self.apply(function, &argument)),
            Function::Exp => Law::Exp,
            Function::Gamma | Function::Factorial => Law::Gamma,
            Function::Transpose => Law::Transpose,
            Function::Trace => Law::Trace,
            Function::Determinant => Law::Determinant,
            Function::Sin | Function::Cos | Function::Tan | Function::Arcsin | Function::Arccos | Function::Arctan => {
                Law::Trigonometry
            }
        };
        let u = self.normalise(argument)?;
        let is_of_matrices = matches!(law, Law::Transpose | Law::Trace | Law::Determinant);
        if !is_of_matrices && self.atoms.size(&u).is_some() {
            return Err(Unproved::Unsupported("a function of a matrix"));
        }
        let is_plain = u
            .as_atom()
            .is_some_and(|atom| matches!(self.atoms.head(atom), Head::Name(_) | Head::Call(..) | Head::Index(..)));
        let u = if is_plain && is_of_matrices { u } else { self.expose(u, law) };
        match function {
            Function::Exp => self.exp(&u),
            Function::Gamma | Function::Factorial => {
                let shift = i64::from(function == Function::Gamma);
                if self.atoms.is_integer(&u) && u.as_constant().is_none() {
                    let factors = self.factor(&u)?;
                    self.require(argument, &factors, if shift == 1 { Sign::Greater } else { Sign::AtLeast })?;
                }
                self.factorial_power(&u.offset(-shift), 1)
            }
            Function::Transpose => self.transpose(&u),
            Function::Trace => self.trace(&u),
            Function::Determinant => self.determinant(&u),
            Function::Sin => Ok(self.angle(&u)?.0),
            Function::Cos => Ok(self.angle(&u)?.1),
            Function::Tan => {
                let (sine, cosine) = self.angle(&u)?;
                let cosine = self.factor(&cosine)?;
                self.require(&argument.clone().apply(Function::Cos), &cosine, Sign::Unequal)?;
                self.times(product_power(&cosine, -1)?, &sine)
            }
            _ => self.apply(function, &u),
        }
    }
}
