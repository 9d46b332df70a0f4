//! From a normal form back to a term, with the author's own indices.

use rustc_hash::FxHashMap;

use super::Unproved;
use super::atom::{Domain, Head, Label, UNIT};
use super::engine::{Algebra, Outcome};
use super::poly::{Id, Monomial, ONE, Poly, as_rational, is_negative};
use super::special::half;
use crate::term::{
    Binder, Call, Defined, Function, Kind, Node, Operator, Range, Rational, Relation, Shape, Sign, Spelling, Statement,
    Symbol, Term,
};

/// Letters for the indices that the author has none for.
const SPARE_LETTERS: [&str; 12] = ["i", "j", "k", "l", "r", "t", "u", "v", "h", "q", "ι", "κ"];

/// The most atoms that are written out, and how many more for each term.
const LONGEST: (usize, usize) = (100_000, 100);

#[derive(Default)]
struct Scope {
    /// The symbol of each index that is in scope.
    indices: Vec<(Id, Symbol)>,
    /// The names written under just these indices. A long polynomial shares them, and so is read again quickly.
    names: FxHashMap<Id, Term>,
}

/// A term of a polynomial, sorted into what stands above and below the line.
#[derive(Default)]
struct Fraction {
    above: Vec<Term>,
    below: Vec<Term>,
    negated: bool,
}

fn unknown_function(name: &str, arguments: Vec<Term>, order: usize) -> Term {
    let function = Symbol::new(Spelling::plain(name), Kind::default());
    Term::new(Node::Call(Call { function, arguments, derivatives: smallvec::smallvec![0; order], opaque: true }))
}

impl Algebra {
    fn may_write(&self, poly: &Poly) -> Outcome<()> {
        let fits = self.atoms.length(poly.atoms()) as usize <= LONGEST.0 + LONGEST.1 * poly.len();
        fits.then_some(()).ok_or(Unproved::Work)
    }

    pub fn read_back(&mut self, poly: &Poly) -> Outcome<Term> {
        self.may_write(poly)?;
        let used = self.used;
        let term = self.poly_term(poly, &mut Scope::default());
        self.used = used;
        Ok(term)
    }

    /// `poly` compared with 0, for all values of its free indices.
    pub fn read_statement(&mut self, poly: &Poly, sign: Sign) -> Outcome<Statement> {
        self.may_write(poly)?;
        let mut scope = Scope::default();
        let (lhs, rhs) = self.two_sides(poly, &mut scope);
        Ok(Statement::Holds {
            relation: Relation::new(lhs, sign, rhs),
            for_all: scope.indices.into_iter().map(|index| index.1).collect(),
        })
    }

    fn two_sides(&mut self, difference: &Poly, scope: &mut Scope) -> (Term, Term) {
        let (more, less) = difference.split_by_sign();
        (self.poly_term(&more, scope), self.poly_term(&less, scope))
    }

    fn poly_term(&mut self, poly: &Poly, scope: &mut Scope) -> Term {
        let mut terms: Vec<_> = poly.terms().iter().collect();
        // 1 − p, not −p + 1.
        if let Some(first) = terms.iter().position(|term| !is_negative(&term.1)) {
            terms[..=first].rotate_right(1);
        }
        Term::sum(
            terms.into_iter().map(|(monomial, coefficient)| self.product_term(monomial, coefficient, scope)).collect(),
        )
    }

    fn part(&mut self, id: Id, scope: &mut Scope) -> Term {
        match self.atoms.head(id) {
            Head::Value(poly) => self.poly_term(&poly.clone(), scope),
            _ => self.product_term(&Monomial::power(id, ONE), &Rational::ONE, scope),
        }
    }

    fn product_term(&mut self, monomial: &Monomial, coefficient: &Rational, scope: &mut Scope) -> Term {
        let mut fraction = Fraction { negated: is_negative(coefficient), ..Fraction::default() };
        let size = if fraction.negated { -coefficient } else { coefficient.clone() };
        fraction.above.extend((!size.numerator().is_one()).then(|| Term::number(size.numerator().clone())));
        fraction.below.extend((!size.is_int()).then(|| Term::number(size.denominator().clone())));
        let (scalars, word) = self.split_word(monomial);
        let is_power = |atom| matches!(self.atoms.head(atom), Head::Abs | Head::Exp | Head::Turn);
        let plain = if scalars.atoms().any(is_power) { self.powers(&scalars, &mut fraction, scope) } else { scalars };
        let powers = fraction.above.split_off(usize::from(!size.numerator().is_one()));
        for &(atom, exponent) in plain.factors() {
            let is_negated = self.is_base(atom) && self.bases.contains(&(atom, true));
            let base = if is_negated {
                self.poly_term(&self.atoms.poly(atom).negated(), scope)
            } else {
                self.atom_term(atom, scope)
            };
            fraction.negated ^= is_negated && exponent % (2 * ONE) != 0;
            fraction.push(base, &as_rational(exponent));
        }
        fraction.above.extend(powers);
        let letters = word.map(|word| self.atom_term(word, scope));
        let Fraction { mut above, below, negated } = fraction;
        if !below.is_empty() {
            above = vec![Term::product(above) / Term::product(below)];
        }
        match letters.as_deref() {
            Some(Node::Mul(letters)) => above.extend(letters.iter().cloned()),
            _ => above.extend(letters),
        }
        if negated { -Term::product(above) } else { Term::product(above) }
    }

    /// Writes the roots, powers and exponentials of a monomial, and gives the factors that are left.
    fn powers(&mut self, monomial: &Monomial, fraction: &mut Fraction, scope: &mut Scope) -> Monomial {
        let mut plain = monomial.filter(|atom, _| !matches!(self.atoms.head(atom), Head::Abs | Head::Exp | Head::Turn));
        let [mut roots, mut exponent, mut turns] = [Poly::zero(), Poly::zero(), Poly::zero()];
        for &(atom, times) in monomial.over(&plain).factors() {
            let (total, inside) = match self.atoms.head(atom) {
                Head::Abs => (&mut roots, self.atoms.make_scalar(Head::Log, &[self.atoms.inner(atom)])),
                Head::Exp => (&mut exponent, self.atoms.argument(atom)),
                _ => (&mut turns, self.atoms.argument(atom)),
            };
            *total = total.plus(&inside.scale(&as_rational(times)));
        }
        exponent = exponent.plus(&roots);
        for log in exponent.distinct_atoms() {
            let mut times = exponent.coefficient(log, ONE);
            let Some(base) = (!times.is_zero()).then(|| self.base_of(log, &times, &mut turns, scope)).flatten() else {
                continue;
            };
            exponent = exponent.filter(|term| term.0.exponent(log) != ONE);
            if let (Head::Log, Some(direction)) = (self.atoms.head(log), &base.1) {
                let whole = plain.exponent(self.atoms.inner(log)) / ONE;
                fraction.negated ^= is_negative(direction) && whole % 2 != 0;
                (times, plain) = (times.offset(whole), plain.without(self.atoms.inner(log)));
            }
            match times.as_constant() {
                Some(times) => fraction.push(base.0, times),
                None => fraction.above.push(base.0.pow(self.poly_term(&times, scope))),
            }
        }
        fraction.above.extend((!turns.is_zero()).then(|| Term::number(-1).pow(self.poly_term(&turns, scope))));
        fraction.above.extend((!exponent.is_zero()).then(|| self.poly_term(&exponent, scope).apply(Function::Exp)));
        plain
    }

    /// The u of e^(v·log |u|), or the ∏u of e^(v·Σlog |u|), and whether that is the atom itself or its negative.
    /// If `turns` has the sign of uᵛ, it goes into the base.
    fn base_of(
        &mut self,
        log: Id,
        times: &Poly,
        turns: &mut Poly,
        scope: &mut Scope,
    ) -> Option<(Term, Option<Rational>)> {
        let (is_sum, inner) = (self.is_finite_sum(log), self.atoms.inner(log));
        if *self.atoms.head(if is_sum { inner } else { log }) != Head::Log || (is_sum && times.as_integer().is_none()) {
            return None;
        }
        let number = if is_sum { self.atoms.inner(inner) } else { inner };
        let mut direction = self.direction(number).ok().flatten();
        for sign in [Rational::ONE, Rational::NEG_ONE].into_iter().filter(|_| direction.is_none()).collect::<Vec<_>>() {
            let signed = self.atoms.value(&self.atoms.poly(number).scale(&sign));
            let negative = self.atoms.scalar(Head::Negative, &[signed]);
            let count = if is_sum {
                self.atoms.scalar(Head::Big(Operator::Sum), &[self.indices(log), &[negative]].concat())
            } else {
                negative
            };
            let own = turns.coefficient(count, ONE);
            if !own.is_zero()
                && (own == *times || (is_sum && times.as_integer().is_some_and(|k| k % 2 != 0) && own == Poly::one()))
            {
                (*turns, direction) = (turns.coefficient(count, 0), Some(sign));
                break;
            }
        }
        if !is_sum {
            return Some((self.magnitude_term(number, direction.clone(), scope), direction));
        }
        let factor = |algebra: &mut Self, scope: &mut Scope| algebra.magnitude_term(number, direction, scope);
        Some((self.big_term(Operator::Product, log, scope, factor), None))
    }

    /// |a|, as a or −a where its sign is known.
    fn magnitude_term(&mut self, atom: Id, direction: Option<Rational>, scope: &mut Scope) -> Term {
        match direction {
            Some(direction) => self.poly_term(&self.atoms.poly(atom).scale(&direction), scope),
            None => self.part(atom, scope).apply(Function::Abs),
        }
    }

    fn atom_term(&mut self, id: Id, scope: &mut Scope) -> Term {
        let atom = self.atoms.get(id);
        match &atom.head {
            Head::Name(_) if let Some(name) = scope.names.get(&id) => return name.clone(),
            Head::Value(_) => return self.part(id, scope),
            Head::Index(..) => return Term::name(&self.symbol_of_index(id, scope)),
            Head::Big(operator) => {
                return self
                    .big_term(*operator, id, scope, |algebra, scope| algebra.part(algebra.atoms.inner(id), scope));
            }
            Head::Log => {
                let direction = self.direction(atom.parts[0]).ok().flatten();
                return self.magnitude_term(atom.parts[0], direction, scope).apply(Function::Log);
            }
            Head::Trace => return self.trace_term(&atom.parts, scope),
            Head::Digamma(order) => {
                return unknown_function(
                    "ψ",
                    vec![self.poly_term(&self.atoms.argument(id).offset(1), scope)],
                    *order as usize,
                );
            }
            Head::Delta => {
                let (i, j) = self.two_sides(&self.atoms.argument(id), scope);
                return Term::new(Node::Delta(i, j));
            }
            _ => {}
        }
        let mut parts: Vec<Term> = atom.parts.iter().map(|&part| self.part(part, scope)).collect();
        let last = parts.last().cloned().unwrap_or_else(|| Term::number(0));
        match &atom.head {
            Head::Name(symbol) => scope.names.entry(id).or_insert(Term::new(Node::Name(symbol.clone(), parts))).clone(),
            Head::Call(symbol, places, opaque) => Term::new(Node::Call(Call {
                function: symbol.clone(),
                arguments: parts,
                derivatives: places.clone(),
                opaque: *opaque,
            })),
            Head::Pi => Term::new(Node::Pi),
            Head::Infinity => Term::new(Node::Infinity),
            Head::Sin => last.apply(Function::Sin),
            Head::Cos => last.apply(Function::Cos),
            Head::Factorial => last.apply(Function::Factorial),
            Head::Apply(function) => last.apply(*function),
            Head::Power => parts.swap_remove(0).pow(last),
            Head::Negative => unknown_function("[# < 0]", parts, 0),
            Head::Step => unknown_function("[# ≥ 0]", parts, 0),
            Head::Expectation => Term::new(Node::Expectation(last)),
            Head::Derivative => Term::new(Node::Derivative(parts.swap_remove(0), last)),
            Head::Sealed(Label::Covariance) => Term::new(Node::Covariance(parts[0].clone(), parts[1].clone())),
            Head::Sealed(Label::Definition(place)) => {
                parts.pop();
                let defined = &self.reading.folded[*place].0;
                let written = match &*defined.written {
                    Node::Name(symbol, _) => Term::new(Node::Name(symbol.clone(), parts)),
                    Node::Call(call) => Term::new(Node::Call(Call { arguments: parts, ..call.clone() })),
                    _ => defined.written.clone(),
                };
                Term::new(Node::Defined(Defined { written, body: last, ..defined.clone() }))
            }
            Head::Word => Term::product(parts),
            Head::Identity(size) => Term::new(Node::Identity(self.part(*size, scope))),
            Head::Ones(rows) => Term::new(Node::Filled(
                Rational::ONE,
                Shape { rows: self.part(*rows, scope), columns: Term::number(1) },
            )),
            Head::Block(block, sizes) => {
                let entry = |(row, &size): (usize, &Id)| match (row == *block, size) {
                    (true, UNIT) => vec![Term::number(1)],
                    (true, _) => vec![Term::new(Node::Identity(self.part(size, scope)))],
                    _ => vec![Term::number(0)],
                };
                Term::new(Node::Grid(sizes.iter().enumerate().map(entry).collect()))
            }
            Head::Transposed => last.apply(Function::Transpose),
            Head::Inverse => last.pow(Term::number(-1)),
            Head::Determinant => last.apply(Function::Determinant),
            Head::Entry => Term::new(Node::Entry(parts[0].clone(), parts[1].clone(), last)),
            _ => last,
        }
    }

    /// A cycle through a joint of width 1 is written from there, as a plain product.
    fn trace_term(&mut self, letters: &[Id], scope: &mut Scope) -> Term {
        let joint = letters.iter().position(|&letter| self.size_of(letter).0 == UNIT);
        let (last, first) = letters.split_at(joint.unwrap_or(0));
        let product = Term::product(first.iter().chain(last).map(|&letter| self.atom_term(letter, scope)).collect());
        if joint.is_some() { product } else { product.apply(Function::Trace) }
    }

    fn big_term(
        &mut self,
        operator: Operator,
        big: Id,
        scope: &mut Scope,
        body: impl FnOnce(&mut Self, &mut Scope) -> Term,
    ) -> Term {
        // A free index is named first, so that it stays in scope afterwards.
        if self.atoms.info(big).reach.indices != 0 {
            self.free_indices(&Poly::atom(big)).into_iter().for_each(|index| drop(self.symbol_of_index(index, scope)));
        }
        let (outer, mut binders) = (scope.indices.len(), Vec::new());
        for index in self.indices(big).to_vec() {
            let range = match self.atoms.get(index).parts[..] {
                [low, high] => Range::Between(self.part(low, scope), self.part(high, scope)),
                _ => Range::Over(self.part(self.atoms.inner(index), scope)),
            };
            let written = self.authors_binders(index).next().is_none_or(|binder| binder.written);
            let variable = self.new_symbol(index, scope);
            scope.indices.push((index, variable.clone()));
            scope.names.clear();
            binders.push(Binder { variable, range, conditions: Vec::new(), written });
        }
        let body = body(self, scope);
        scope.indices.truncate(outer);
        scope.names.clear();
        binders.into_iter().rev().fold(body, |body, binder| Term::new(Node::Big(operator, binder, body)))
    }

    fn authors_binders(&self, index: Id) -> impl Iterator<Item = &Binder> {
        let has_range = move |known: &&(Id, Binder)| self.atoms.parts(known.0) == self.atoms.parts(index);
        self.reading.binders.iter().filter(has_range).map(|known| &known.1)
    }

    fn symbol_of_index(&mut self, index: Id, scope: &mut Scope) -> Symbol {
        if let Some((_, symbol)) = scope.indices.iter().rfind(|known| known.0 == index) {
            return symbol.clone();
        }
        let symbol = self.new_symbol(index, scope);
        scope.indices.push((index, symbol.clone()));
        symbol
    }

    /// The author's variable for this range, or a letter that is free.
    fn new_symbol(&self, index: Id, scope: &Scope) -> Symbol {
        let is_free = |spelling: &Spelling| scope.indices.iter().all(|known| known.1.spelling() != spelling);
        if let Some(binder) = self.authors_binders(index).find(|binder| is_free(binder.variable.spelling())) {
            return binder.variable.clone();
        }
        let is_unused = |spelling: &Spelling| {
            is_free(spelling)
                && !self.atoms.has(|head| matches!(head, Head::Name(symbol) if symbol.spelling() == spelling))
        };
        let spelling = SPARE_LETTERS.into_iter().map(Spelling::plain).find(is_unused);
        let spelling = spelling.unwrap_or_else(|| Spelling {
            subscript: vec![scope.indices.len().to_string().into()],
            ..Spelling::plain("i")
        });
        let integer =
            matches!(self.atoms.head(index), Head::Index(_, Domain::Integers | Domain::Any { integer: true }));
        Symbol::bound(spelling, Kind { integer, ..Kind::default() }, u32::MAX - scope.indices.len() as u32)
    }
}

impl Fraction {
    fn push(&mut self, base: Term, exponent: &Rational) {
        let (side, times) =
            if is_negative(exponent) { (&mut self.below, -exponent) } else { (&mut self.above, exponent.clone()) };
        match times {
            _ if times.is_zero() => {}
            _ if times.is_one() => side.push(base),
            _ if times == half() => side.push(base.apply(Function::Sqrt)),
            _ => side.push(base.pow(Term::number(times))),
        }
    }
}
