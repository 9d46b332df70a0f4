//! The value of each kind of term at a point.

mod calculus;
mod functions;
mod moments;
mod ranges;
mod recall;

use std::cmp::Ordering;

pub use self::recall::Recall;
use super::number::{Dual, Real};
use super::point::{Cell, Indices, Log, Point};
use super::value::{Product, Value};
use super::{Budget, Demand, NoValue, Opaque};
use crate::term::{Node, Relation, Shape, Sign, Symbol, Term};

/// The most rows or columns of a matrix.
const LARGEST_SIDE: i64 = 64;

/// The most variables that are bound at once: one bit for each in [`Evaluator::reads`], besides [`RANDOM`].
const DEEPEST_BINDING: usize = 63;

/// The deepest recursion, which definitions can make deeper than anything that was written.
const DEEPEST_TERM: u32 = 600;

/// Marks a value that depends on the dice.
const RANDOM: u64 = 1 << DEEPEST_BINDING;

/// How many values are remembered.
const MEMO: usize = 48;

/// How many names are remembered. Searching more takes longer than reading one again.
const NAMES: usize = 16;

type Outcome = Result<Value, NoValue>;

/// A variable with its value.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Binding {
    symbol: Symbol,
    /// `None` for an index or a parameter. A derivative binds a name, or one member of a family, by its indices.
    indices: Option<Indices>,
    value: Value,
}

impl Binding {
    pub fn new(symbol: &Symbol, value: Value) -> Self {
        Binding { symbol: symbol.clone(), indices: None, value }
    }
}

struct Remembered {
    term: Term,
    reads: u64,
    value: Value,
}

pub(super) struct Evaluator<'a> {
    point: &'a Point,
    opaque: Opaque,
    budget: &'a Budget,
    pub log: Option<&'a mut Log>,
    pub recall: Option<&'a Recall>,
    /// Names that have one value at every index, in place of the point's.
    pub given: &'a [(Symbol, Real)],
    bindings: Vec<Binding>,
    /// What the point lacked, when a term was undefined.
    pub lack: Option<Demand>,
    /// Whether an opaque term was given a value.
    pub guessed: bool,
    /// Some of those terms with their values, if there is a log.
    pub guesses: Vec<(Term, Value)>,
    /// A bit for each binding that the term in hand has read.
    reads: u64,
    memo: Vec<Remembered>,
    /// The first names that were read from the point, with their values.
    names: Vec<(Cell, Value)>,
    /// The faces that the dice show in the outcome in hand.
    throws: Vec<moments::Fall>,
    /// The cell that has the first ε, if a relation is differentiated by one.
    pub varied: Option<&'a Cell>,
    /// How many derivatives are being taken.
    level: u32,
    depth: u32,
}

impl<'a> Evaluator<'a> {
    pub fn new(point: &'a Point, opaque: Opaque, budget: &'a Budget) -> Self {
        Evaluator {
            point,
            opaque,
            budget,
            log: None,
            recall: None,
            given: &[],
            bindings: Vec::new(),
            lack: None,
            guessed: false,
            guesses: Vec::new(),
            reads: 0,
            memo: Vec::new(),
            names: Vec::new(),
            throws: Vec::new(),
            varied: None,
            level: 0,
            depth: 0,
        }
    }

    pub fn varying(self, varied: Option<&'a Cell>) -> Self {
        Evaluator { varied, level: varied.is_some().into(), ..self }
    }

    pub fn value(&mut self, term: &Term) -> Outcome {
        if self.depth >= DEEPEST_TERM {
            return Err(NoValue::Work);
        }
        self.depth += 1;
        let value = match (&**term, self.recall) {
            (Node::Number(value), _) => Ok(Real::from(value).into()),
            (_, Some(recall)) => self.recalled(recall, term),
            _ => self.compound(term),
        };
        self.depth -= 1;
        let value = value?;
        self.budget.spend(value.cost())?;
        Ok(value)
    }

    fn compound(&mut self, term: &Term) -> Outcome {
        match &**term {
            Node::Defined(_) | Node::Big(..) | Node::Expectation(_) | Node::Covariance(..) => self.remembered(term),
            Node::Pow(base, _) if !self.throws.is_empty() && !matches!(**base, Node::Name(..)) => self.remembered(term),
            _ if is_inverse(term) => self.remembered(term),
            _ => self.node(term),
        }
    }

    fn number(&mut self, term: &Term) -> Result<Dual, NoValue> {
        self.value(term)?.number()
    }

    /// An index, a bound or a size.
    pub fn whole(&mut self, term: &Term) -> Result<i64, NoValue> {
        let number = match &**term {
            // Most are an index or a size as it stands, which has no parts to count.
            Node::Name(symbol, indices) if indices.is_empty() && symbol.kind().shape.is_none() => {
                self.name(symbol, indices)?
            }
            _ => self.value(term)?,
        };
        let Value::Number(number) = &number else { return Err(NoValue::Undefined) };
        let real = number.fixed()?;
        match real.whole() {
            Some(whole) if i32::try_from(whole).is_ok() => Ok(whole),
            _ if real.is_integer() => Err(NoValue::Work),
            _ => Err(NoValue::Undefined),
        }
    }

    fn node(&mut self, term: &Term) -> Outcome {
        let precision = self.point.precision;
        match &**term {
            Node::Number(value) => Ok(Real::from(value).into()),
            Node::Pi => Ok(Real::pi(precision).into()),
            Node::Infinity => Err(NoValue::Opaque),
            Node::Name(symbol, indices) => self.name(symbol, indices),
            Node::Add(terms) => terms.iter().try_fold(Value::ZERO, |sum, term| {
                self.budget.spend(sum.cost() - 1)?;
                sum.plus(&self.value(term)?)
            }),
            Node::Neg(a) => Ok(self.value(a)?.map(|entry| -entry)),
            Node::Mul(factors) => {
                let mut product = Product::new();
                for factor in factors {
                    self.budget.spend(product.push(self.value(factor)?))?;
                }
                product.finish()
            }
            Node::Div(a, b) => {
                let (numerator, reciprocal) = (self.value(a)?, self.number(b)?.reciprocal());
                Ok(numerator.scaled(&self.needing(reciprocal, b, Sign::Unequal)?))
            }
            Node::Pow(base, exponent) => self.power(base, exponent),
            Node::Apply(function, argument) => self.apply(*function, argument),
            Node::Binomial(n, k) => {
                self.spend_on_series()?;
                self.number(n)?.binomial(&self.number(k)?, precision).map(Value::Number)
            }
            Node::Delta(a, b) => {
                let gap = &self.number(a)? - &self.number(b)?;
                Ok(Real::from(i64::from(gap.fixed()?.sign().ok_or(NoValue::Unsure)?.is_eq())).into())
            }
            Node::Call(call) if call.opaque => self.guess(term, |this| this.call(call)),
            Node::Call(call) => self.call(call),
            Node::Big(operator, binder, body) => self.big(term, *operator, binder, body),
            Node::Derivative(body, by) => self.derivative(body, by),
            Node::At { body, variable, value } => {
                let binding = Binding::new(variable, self.substitute_for(value, body)?);
                self.under(binding, |this| this.value(body))
            }
            Node::Expectation(a) => self.expectation(a),
            Node::Covariance(a, b) => self.covariance(a, b),
            Node::Identity(size) => Ok(Value::identity(self.side(size)?)),
            Node::Filled(entry, shape) => Ok(Value::build(self.shape(shape)?, |_, _| Real::from(entry).into())),
            Node::Grid(rows) => {
                let blocks = rows.iter().map(|row| row.iter().map(|block| self.value(block)).collect());
                Value::from_blocks(&blocks.collect::<Result<Vec<_>, _>>()?)
            }
            Node::Entry(matrix, row, column) => {
                let matrix = self.value(matrix)?;
                let (row, column) = self.position(&matrix, row, column)?;
                Ok(Value::Number(matrix.at(row, column).clone()))
            }
            Node::Defined(defined) => self.value(&defined.body),
        }
    }

    /// Evaluates a mean, a moment or an inverse once, and not again in each term or outcome around it.
    fn remembered(&mut self, term: &Term) -> Outcome {
        let is_inverse = is_inverse(term);
        let is_same = |known: &Term| known.address() == term.address() || (is_inverse && known == term);
        if let Some(known) = self.memo.iter().find(|known| is_same(&known.term)) {
            self.reads |= known.reads;
            return Ok(known.value.clone());
        }
        let outer = std::mem::take(&mut self.reads);
        let (value, reads) = (self.node(term), self.reads);
        self.reads |= outer;
        let may_recur =
            is_inverse || !self.bindings.is_empty() || !self.throws.is_empty() || matches!(**term, Node::Defined(_));
        if let Ok(value) = &value
            && may_recur
            && reads & RANDOM == 0
            && self.memo.len() < MEMO
        {
            self.memo.push(Remembered { term: term.clone(), reads, value: value.clone() });
        }
        value
    }

    /// Runs `body` with one more variable bound.
    fn under<T>(&mut self, binding: Binding, body: impl FnOnce(&mut Self) -> Result<T, NoValue>) -> Result<T, NoValue> {
        let place = self.bindings.len();
        if place >= DEEPEST_BINDING {
            return Err(NoValue::Work);
        }
        // What was remembered may have read this name with another value.
        let hides = binding.indices.is_some()
            || binding.symbol.serial() == 0
            || self.bindings.iter().any(|outer| outer.symbol == binding.symbol);
        let hidden = hides.then(|| std::mem::take(&mut self.memo));
        self.bindings.push(binding);
        let result = body(self);
        self.bindings.pop();
        self.reads &= !(1 << place);
        match hidden {
            Some(memo) => self.memo = memo,
            None => self.memo.retain(|known| known.reads & (1 << place) == 0),
        }
        result
    }

    /// Runs `body` with all these variables bound.
    pub fn under_all<T>(
        &mut self,
        bindings: &[Binding],
        body: &mut impl FnMut(&mut Self) -> Result<T, NoValue>,
    ) -> Result<T, NoValue> {
        match bindings.split_first() {
            Some((first, rest)) => self.under(first.clone(), |this| this.under_all(rest, body)),
            None => body(self),
        }
    }

    fn indices(&mut self, terms: &[Term]) -> Result<Indices, NoValue> {
        let mut indices = Indices::new();
        for term in terms {
            indices.push(self.whole(term)? as i32);
        }
        Ok(indices)
    }

    fn name(&mut self, symbol: &Symbol, index_terms: &[Term]) -> Outcome {
        let bound = self.bindings.iter().rposition(|binding| binding.symbol == *symbol);
        let given = self.given.iter().find(|(name, _)| name == symbol);
        match (bound, given) {
            (Some(place), _) if self.bindings[place].indices.is_none() => return Ok(self.read_binding(place)),
            (None, Some((_, value))) => return Ok(value.clone().into()),
            _ => {}
        }
        let indices = self.indices(index_terms)?;
        let member = |binding: &Binding| binding.symbol == *symbol && binding.indices.as_ref() == Some(&indices);
        if let Some(place) = self.bindings.iter().rposition(member) {
            return Ok(self.read_binding(place));
        }
        if symbol.serial() != 0 {
            // A bound variable out of its binder's reach, which it may yet come into.
            self.reads |= RANDOM;
        }
        let mut cell = Cell::new(symbol, indices);
        let shape = self.shape_of(symbol)?;
        let is_steady = symbol.serial() == 0 && !symbol.kind().random;
        let is_same = |(known, value): &&(Cell, Value)| {
            known.symbol == *symbol && known.indices == cell.indices && value.shape() == shape
        };
        if let Some((_, value)) = self.names.iter().filter(|_| is_steady).find(is_same) {
            return Ok(value.clone());
        }
        let value = self.each_entry(shape, |this, entry| {
            cell.entry = entry;
            this.read(&mut cell)
        })?;
        if is_steady && self.names.len() < NAMES {
            self.names.push((cell, value.clone()));
        }
        Ok(value)
    }

    fn shape_of(&mut self, symbol: &Symbol) -> Result<(usize, usize), NoValue> {
        symbol.kind().shape.as_ref().map_or(Ok((1, 1)), |shape| self.shape(shape))
    }

    fn read_binding(&mut self, place: usize) -> Value {
        self.reads |= 1 << place;
        self.bindings[place].value.clone()
    }

    fn each_entry(
        &mut self,
        shape: (usize, usize),
        mut entry: impl FnMut(&mut Self, (u16, u16)) -> Result<Dual, NoValue>,
    ) -> Outcome {
        Value::try_build(shape, |row, column| entry(self, (row as u16, column as u16)))
    }

    fn read(&mut self, cell: &mut Cell) -> Result<Dual, NoValue> {
        let kind = cell.symbol.kind();
        let integer = kind.integer;
        if kind.random {
            cell.outcome = self.throw_for(cell);
        }
        if let Some(log) = &mut self.log {
            log.note(cell);
        }
        let value =
            Dual::from(self.point.get(cell).filter(|value| !integer || value.is_integer()).ok_or(NoValue::Undefined)?);
        Ok(if self.varied == Some(cell) { value.nudged(1) } else { value })
    }

    fn side(&mut self, size: &Term) -> Result<usize, NoValue> {
        match self.whole(size)? {
            ..1 => self.needing(Err(NoValue::Undefined), size, Sign::Greater),
            side @ 1..=LARGEST_SIDE => Ok(side as usize),
            _ => Err(NoValue::Work),
        }
    }

    fn shape(&mut self, shape: &Shape) -> Result<(usize, usize), NoValue> {
        Ok((self.side(&shape.rows)?, self.side(&shape.columns)?))
    }

    /// The row and column of an entry, counted from 0.
    fn position(&mut self, matrix: &Value, row: &Term, column: &Term) -> Result<(usize, usize), NoValue> {
        let mut within = |term: &Term, size: usize| {
            usize::try_from(self.whole(term)? - 1).ok().filter(|&index| index < size).ok_or(NoValue::Undefined)
        };
        Ok((within(row, matrix.shape().0)?, within(column, matrix.shape().1)?))
    }

    /// Passes `result` on. If it is undefined, notes that `term` should have stood so to zero.
    fn needing<T>(&mut self, result: Result<T, NoValue>, term: &Term, sign: Sign) -> Result<T, NoValue> {
        if matches!(result, Err(NoValue::Undefined)) {
            // A derivative binds its variable to the value that the point has for it.
            let bound = self.bindings.iter().filter(|binding| binding.indices.is_none());
            let still =
                |binding: &Binding| Binding::new(&binding.symbol, binding.value.map(|x| x.real().clone().into()));
            self.lack = Some(Demand::under(Relation::with_zero(term.clone(), sign), bound.map(still).collect()));
        }
        result
    }

    /// Whether a relation between numbers holds.
    fn holds(&mut self, relation: &Relation) -> Result<bool, NoValue> {
        let gap = &self.number(&relation.lhs)? - &self.number(&relation.rhs)?;
        Ok(admits(relation.sign, gap.fixed()?.sign().ok_or(NoValue::Unsure)?))
    }

    /// Gives a value to an opaque term, if that is allowed.
    fn guess(&mut self, term: &Term, value: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.opaque == Opaque::Refuse {
            return Err(NoValue::Opaque);
        }
        self.guessed = true;
        let outer = self.guesses.len();
        let value = value(self)?;
        if self.log.is_some() && outer < MEMO {
            self.guesses.truncate(outer);
            let instance = self.bindings.iter().rev().fold(term.clone(), |term, binding| {
                match binding.value.entries().first().and_then(|value| value.fixed().ok()?.exact()) {
                    Some(index) if binding.symbol.kind().integer => {
                        term.substitute(&binding.symbol, &Term::number(index))
                    }
                    _ => term,
                }
            });
            self.guesses.push((instance, value.clone()));
        }
        Ok(value)
    }
}

fn is_inverse(term: &Term) -> bool {
    matches!(&**term, Node::Pow(_, exponent) if matches!(**exponent, Node::Neg(_)))
}

/// Whether lhs and rhs are so related, given how they compare.
pub fn admits(sign: Sign, order: Ordering) -> bool {
    match sign {
        Sign::Equal => order.is_eq(),
        Sign::Unequal => order.is_ne(),
        Sign::Less => order.is_lt(),
        Sign::AtMost => order.is_le(),
        Sign::Greater => order.is_gt(),
        Sign::AtLeast => order.is_ge(),
    }
}
