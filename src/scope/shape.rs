//! Shapes must fit for all sizes. Sizes that aren't written, such as that of I, are found by unification.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{Notation, show};
use crate::term::{Function, Node, Operator, Rational, Shape, Sorts, Spelling, Symbol, Term};

/// The letters of a size that is yet to be found.
pub const UNKNOWN: &str = "?";

/// Shapes that don't fit.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The part at fault.
    pub term: Term,
    /// With a `{}` for each shape.
    wording: &'static str,
    shapes: [Option<Shape>; 2],
}

impl Mismatch {
    pub fn message(&self) -> String {
        let fill = |text: String, shape| text.replacen("{}", &describe(shape), 1);
        self.shapes.iter().fold(format!("the shapes don't fit: {}", self.wording), fill)
    }
}

fn describe(shape: &Option<Shape>) -> String {
    let size = |size: &Term| match show(size, Notation::Unicode) {
        text if matches!(**size, Node::Add(_)) => format!("({text})"),
        text => text,
    };
    shape.as_ref().map_or_else(|| "a number".into(), |shape| format!("{}×{}", size(&shape.rows), size(&shape.columns)))
}

/// `None` is a number.
type Checked = Result<Option<Shape>, Box<Mismatch>>;

#[derive(Clone, Debug, Default)]
pub struct Shapes {
    solved: FxHashMap<Symbol, Term>,
    /// The unknowns in the order in which they were solved, so that an attempt can be undone.
    trail: Vec<Symbol>,
    /// Unknowns that can't be 1.
    pub plural: FxHashSet<Symbol>,
}

pub fn is_one(size: &Term) -> bool {
    size.as_number().is_some_and(Rational::is_one)
}

pub fn as_unknown(size: &Term) -> Option<&Symbol> {
    size.head().filter(|symbol| symbol.spelling().letters == UNKNOWN)
}

/// Whether it may yet turn out to be 1×1.
pub fn is_open(shape: &Shape) -> bool {
    [&shape.rows, &shape.columns].iter().all(|size| is_one(size) || as_unknown(size).is_some())
}

pub fn transposed(shape: Shape) -> Shape {
    Shape { rows: shape.columns, columns: shape.rows }
}

/// xᵢ of a vector, or Aᵢⱼ of a matrix.
pub fn entry(matrix: &Term, shape: &Shape, indices: &[Term]) -> Option<Term> {
    let (row, column) = match indices {
        [row] if is_one(&shape.columns) => (row.clone(), Term::number(1)),
        [column] if is_one(&shape.rows) => (Term::number(1), column.clone()),
        [row, column] if !is_one(&shape.columns) => (row.clone(), column.clone()),
        _ => return None,
    };
    Some(Term::new(Node::Entry(matrix.clone(), row, column)))
}

fn is_zero(term: &Term) -> bool {
    match &**term {
        Node::Neg(inner) => is_zero(inner),
        Node::Defined(defined) => is_zero(&defined.body),
        _ => term.as_number().is_some_and(Rational::is_zero),
    }
}

/// Stands in for a size at a fixed point, so that p + 1 and 1 + p compare equal. Indices are ignored.
pub fn fingerprint(size: &Term) -> u64 {
    use std::hash::BuildHasher;
    match &**size {
        Node::Number(value) => value.to_f64().value() as u64,
        Node::Name(symbol, _) => rustc_hash::FxBuildHasher.hash_one::<&Spelling>(symbol.spelling()),
        Node::Add(terms) => terms.iter().map(fingerprint).fold(0, u64::wrapping_add),
        Node::Mul(factors) => factors.iter().map(fingerprint).fold(1, u64::wrapping_mul),
        Node::Neg(inner) => fingerprint(inner).wrapping_neg(),
        Node::Defined(defined) => fingerprint(&defined.written),
        _ => rustc_hash::FxBuildHasher.hash_one(size),
    }
}

/// The size of a row or column of blocks, in which a 0 may stand for any block.
fn largest<'t>(mut sizes: impl Iterator<Item = &'t Term>) -> Term {
    sizes.find(|size| !is_one(size)).cloned().unwrap_or_else(|| Term::number(1))
}

fn number() -> Shape {
    Shape { rows: Term::number(1), columns: Term::number(1) }
}

impl Shapes {
    /// `size`, with what is solved put in.
    pub fn size(&self, size: &Term) -> Term {
        let mut size = size;
        while let Some(solution) = as_unknown(size).and_then(|unknown| self.solved.get(unknown)) {
            size = solution;
        }
        match &**size {
            Node::Add(_) | Node::Mul(_) if !self.solved.is_empty() => size.map(&mut |part| self.size(part)),
            _ => size.clone(),
        }
    }

    /// `shape` with what is solved put in, or `None` if it is 1×1.
    pub fn settled(&self, shape: &Shape) -> Option<Shape> {
        let shape = Shape { rows: self.size(&shape.rows), columns: self.size(&shape.columns) };
        (!is_one(&shape.rows) || !is_one(&shape.columns)).then_some(shape)
    }

    /// `term`, with each I and 1 given its size.
    pub fn sized(&self, term: &Term) -> Term {
        if self.solved.is_empty() {
            return term.clone();
        }
        term.replace(&mut |part| as_unknown(part).map(|_| self.size(part)))
    }

    pub fn unify(&mut self, a: &Term, b: &Term) -> bool {
        let (a, b) = (self.size(a), self.size(b));
        if a == b {
            return true;
        }
        let (unknown, value) = match (as_unknown(&a), as_unknown(&b)) {
            (Some(first), Some(second)) if self.plural.contains(first) => (second, &a),
            (Some(unknown), _) => (unknown, &b),
            (_, Some(unknown)) => (unknown, &a),
            (None, None) => return fingerprint(&a) == fingerprint(&b),
        };
        if (is_one(value) && self.plural.contains(unknown)) || value.mentions(unknown) {
            return false;
        }
        self.solved.insert(unknown.clone(), value.clone());
        self.trail.push(unknown.clone());
        true
    }

    /// Keeps what `work` solves only if it succeeds.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.trail.len();
        let succeeded = work(self);
        if !succeeded {
            for unknown in self.trail.split_off(before) {
                self.solved.remove(&unknown);
            }
        }
        succeeded
    }

    pub fn same(&mut self, a: &Option<Shape>, b: &Option<Shape>) -> bool {
        if a.is_none() && b.is_none() {
            return true;
        }
        let (a, b) = (a.clone().unwrap_or_else(number), b.clone().unwrap_or_else(number));
        self.attempt(|this| this.unify(&a.rows, &b.rows) && this.unify(&a.columns, &b.columns))
    }

    fn mismatch(&self, term: &Term, wording: &'static str, shapes: [Option<Shape>; 2]) -> Box<Mismatch> {
        Box::new(Mismatch { term: term.clone(), wording, shapes: shapes.map(|shape| self.settled(&shape?)) })
    }

    /// The shape of both sides of a relation.
    pub fn of_sides(&mut self, lhs: &Term, rhs: &Term) -> Checked {
        self.common([lhs, rhs], "the left side is {} and the right side is {}")
    }

    /// The shape that all of `terms` have. The number 0 has any.
    fn common<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>, wording: &'static str) -> Checked {
        let mut common: Option<Option<Shape>> = None;
        for term in terms.into_iter().filter(|term| !is_zero(term)) {
            let shape = self.of(term)?;
            match &common {
                Some(first) if !self.same(first, &shape) => {
                    return Err(self.mismatch(term, wording, [first.clone(), shape]));
                }
                Some(_) => {}
                None => common = Some(shape),
            }
        }
        Ok(common.flatten().and_then(|shape| self.settled(&shape)))
    }

    fn scalar(&mut self, term: &Term) -> Checked {
        let shape = self.of(term)?;
        if self.same(&shape, &None) {
            Ok(None)
        } else {
            Err(self.mismatch(term, "this is {}, where {} is needed", [shape, None]))
        }
    }

    fn square(&mut self, term: &Term) -> Checked {
        match self.of(term)? {
            Some(shape) if !self.unify(&shape.rows, &shape.columns) => {
                let square = Shape { rows: shape.rows.clone(), columns: shape.rows.clone() };
                Err(self.mismatch(
                    term,
                    "this is {}, where a square matrix such as {} is needed",
                    [Some(shape), Some(square)],
                ))
            }
            shape => Ok(shape.and_then(|shape| self.settled(&shape))),
        }
    }

    pub fn of(&mut self, term: &Term) -> Checked {
        let shape = match &**term {
            _ if !term.has(Sorts::MATRIX) => None,
            Node::Number(_) | Node::Pi | Node::Infinity | Node::Delta(..) => None,
            Node::Name(symbol, _) => symbol.kind().shape.clone(),
            Node::Call(call) => {
                call.arguments.iter().try_for_each(|argument| self.of(argument).map(drop))?;
                call.function.kind().shape.clone()
            }
            Node::Add(terms) => self.common(terms, "{} can't be added to {}")?,
            Node::Mul(factors) => self.product(factors)?,
            Node::Neg(inner) | Node::Expectation(inner) | Node::At { body: inner, .. } => self.of(inner)?,
            Node::Defined(defined) => self.of(&defined.body)?,
            Node::Big(Operator::Product, _, body) => self.square(body)?,
            Node::Big(_, _, body) => self.of(body)?,
            Node::Div(numerator, denominator) => self.scalar(denominator).and_then(|_| self.of(numerator))?,
            Node::Pow(base, exponent) => {
                self.scalar(exponent)?;
                if matches!(**exponent, Node::Div(..)) { self.scalar(base)? } else { self.square(base)? }
            }
            Node::Apply(Function::Transpose, inner) => self.of(inner)?.map(transposed),
            Node::Apply(Function::Trace | Function::Determinant, inner) => self.square(inner).map(|_| None)?,
            Node::Apply(Function::Norm, inner) | Node::Entry(inner, ..) => self.of(inner).map(|_| None)?,
            Node::Apply(_, inner) => self.scalar(inner)?,
            Node::Binomial(n, k) => self.scalar(n).and_then(|_| self.scalar(k))?,
            Node::Derivative(body, by) => match (self.of(body)?, self.of(by)?) {
                (Some(body), Some(by)) => Some(Shape { rows: body.rows, columns: by.rows }),
                (body, by) => body.or(by),
            },
            Node::Covariance(x, y) => {
                let (x, y) = (self.of(x)?.unwrap_or_else(number), self.of(y)?.unwrap_or_else(number));
                if ![&x, &y].iter().all(|shape| self.unify(&shape.columns, &Term::number(1))) {
                    return Err(self.mismatch(
                        term,
                        "a covariance is of vectors, not of {} and {}",
                        [Some(x), Some(y)],
                    ));
                }
                Some(Shape { rows: x.rows, columns: y.rows })
            }
            Node::Identity(size) => Some(Shape { rows: size.clone(), columns: size.clone() }),
            Node::Filled(_, shape) => Some(shape.clone()),
            Node::Grid(rows) => self.grid(rows)?,
        };
        Ok(shape.and_then(|shape| self.settled(&shape)))
    }

    /// A run of factors from a row vector to a column vector is a number, wherever it stands.
    fn product(&mut self, factors: &[Term]) -> Checked {
        let mut open: Vec<(Shape, &Term)> = Vec::new();
        for factor in factors {
            let Some(shape) = self.of(factor)? else { continue };
            let shape = match open.pop_if(|_| !is_one(&shape.rows)) {
                Some((before, _)) => self.times(before, shape, factor)?,
                None => shape,
            };
            open.extend(self.settled(&shape).map(|shape| (shape, factor)));
        }
        let mut open = open.into_iter();
        let Some((first, _)) = open.next() else { return Ok(None) };
        open.try_fold(first, |before, (shape, factor)| self.times(before, shape, factor)).map(Some)
    }

    fn times(&mut self, left: Shape, right: Shape, factor: &Term) -> Result<Shape, Box<Mismatch>> {
        if !self.unify(&left.columns, &right.rows) {
            return Err(self.mismatch(factor, "{} can't be multiplied by {}", [Some(left), Some(right)]));
        }
        Ok(Shape { rows: left.rows, columns: right.columns })
    }

    /// The entries may be blocks.
    fn grid(&mut self, rows: &[Vec<Term>]) -> Checked {
        let mut blocks = Vec::new();
        for row in rows {
            blocks.push(
                row.iter()
                    .map(|entry| Ok(self.of(entry)?.unwrap_or_else(number)))
                    .collect::<Result<Vec<_>, Box<_>>>()?,
            );
        }
        let total =
            |sizes: Vec<Term>| if sizes.iter().all(is_one) { Term::number(sizes.len()) } else { Term::sum(sizes) };
        let heights = blocks.iter().map(|row| largest(row.iter().map(|block| &block.rows)));
        let width = blocks.iter().map(Vec::len).max().unwrap_or(0);
        let widths = (0..width).map(|at| largest(blocks.iter().filter_map(|row| Some(&row.get(at)?.columns))));
        Ok(Some(Shape { rows: total(heights.collect()), columns: total(widths.collect()) }))
    }
}
