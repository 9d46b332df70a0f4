//! Numbers and matrices, and the linear algebra on them.

use std::rc::Rc;

use super::NoValue;
use super::number::{Dual, Real};

/// What a term comes to. A 1×1 matrix is always a `Number`, and the number 0 is also a zero matrix of any shape.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Dual),
    Matrix(Rc<Matrix>),
}

#[derive(Debug, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    /// By rows.
    entries: Vec<Dual>,
    cost: u64,
}

type Outcome = Result<Value, NoValue>;

impl Value {
    pub const ZERO: Value = Value::Number(Dual::ZERO);

    /// Builds a matrix from its entries, whose row and column count from 0.
    pub fn try_build<E>(
        (rows, columns): (usize, usize),
        mut entry: impl FnMut(usize, usize) -> Result<Dual, E>,
    ) -> Result<Value, E> {
        if (rows, columns) == (1, 1) {
            return entry(0, 0).map(Value::Number);
        }
        let mut entries = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            for column in 0..columns {
                entries.push(entry(row, column)?);
            }
        }
        Ok(Value::Matrix(Rc::new(Matrix { rows, columns, cost: entries.iter().map(Dual::cost).sum(), entries })))
    }

    pub fn build(shape: (usize, usize), mut entry: impl FnMut(usize, usize) -> Dual) -> Value {
        let Ok(value) = Value::try_build(shape, |row, column| Ok::<_, std::convert::Infallible>(entry(row, column)));
        value
    }

    pub fn identity(size: usize) -> Value {
        Value::build((size, size), |row, column| i64::from(row == column).into())
    }

    pub fn shape(&self) -> (usize, usize) {
        match self {
            Value::Number(_) => (1, 1),
            Value::Matrix(matrix) => (matrix.rows, matrix.columns),
        }
    }

    /// By rows.
    pub fn entries(&self) -> &[Dual] {
        match self {
            Value::Number(number) => std::slice::from_ref(number),
            Value::Matrix(matrix) => &matrix.entries,
        }
    }

    /// The entry at a row and a column within the shape, counted from 0.
    pub fn at(&self, row: usize, column: usize) -> &Dual {
        &self.entries()[row * self.shape().1 + column]
    }

    pub fn number(self) -> Result<Dual, NoValue> {
        if let Value::Number(number) = self { Ok(number) } else { Err(NoValue::Undefined) }
    }

    pub fn is_zero(&self) -> bool {
        self.entries().iter().all(Dual::is_zero)
    }

    #[inline]
    pub fn cost(&self) -> u64 {
        match self {
            Value::Number(number) => number.cost(),
            Value::Matrix(matrix) => matrix.cost,
        }
    }

    pub fn map(&self, mut change: impl FnMut(&Dual) -> Dual) -> Value {
        match self {
            Value::Number(number) => Value::Number(change(number)),
            Value::Matrix(_) => Value::build(self.shape(), |row, column| change(self.at(row, column))),
        }
    }

    pub fn scaled(&self, factor: &Dual) -> Value {
        self.map(|entry| entry * factor)
    }

    pub fn plus(&self, other: &Value) -> Outcome {
        match (self, other) {
            (Value::Number(a), Value::Number(b)) => Ok(Value::Number(a + b)),
            _ if self.shape() == other.shape() => Ok(Value::build(self.shape(), |i, j| self.at(i, j) + other.at(i, j))),
            // A product with a zero of unknown shape has the wrong shape, so any zero will do.
            (Value::Matrix(_), _) if other.is_zero() => Ok(self.clone()),
            _ if self.is_zero() => Ok(other.clone()),
            _ if other.is_zero() => Ok(self.clone()),
            _ => Err(NoValue::Undefined),
        }
    }

    pub fn minus(&self, other: &Value) -> Outcome {
        self.plus(&other.map(|entry| -entry))
    }

    /// The matrix product, if the shapes fit.
    pub fn times(&self, other: &Value) -> Option<Value> {
        let ((rows, inner), (other_rows, columns)) = (self.shape(), other.shape());
        let (left, right) = (self.entries(), other.entries());
        let entry = |i: usize, j: usize| {
            let products = (0..inner).map(|k| &left[i * inner + k] * &right[k * columns + j]);
            products.reduce(|sum, product| &sum + &product).unwrap_or(Dual::ZERO)
        };
        (inner == other_rows).then(|| Value::build((rows, columns), entry))
    }

    pub fn transposed(&self) -> Value {
        let (rows, columns) = self.shape();
        Value::build((columns, rows), |row, column| self.at(column, row).clone())
    }

    /// The size of a square matrix.
    pub fn order(&self) -> Result<usize, NoValue> {
        let (rows, columns) = self.shape();
        if rows == columns { Ok(rows) } else { Err(NoValue::Undefined) }
    }

    pub fn trace(&self) -> Result<Dual, NoValue> {
        Ok((0..self.order()?).fold(Dual::ZERO, |sum, k| &sum + self.at(k, k)))
    }

    pub fn sum_of_squares(&self) -> Dual {
        self.entries().iter().fold(Dual::ZERO, |sum, entry| &sum + &(entry * entry))
    }

    /// The determinant and the adjugate, by Faddeev and LeVerrier. It needs no pivot, so it can be differentiated
    /// at a singular matrix.
    pub fn determinant_and_adjugate(&self) -> Result<(Dual, Value), NoValue> {
        let size = self.order()?;
        let (mut adjugate, mut product) = (Value::identity(size), self.clone());
        let mut coefficient = product.trace()?;
        for k in 2..=size {
            let diagonal = |row, column| if row == column { &coefficient } else { &Dual::ZERO };
            adjugate = Value::build((size, size), |row, column| diagonal(row, column) - product.at(row, column));
            product = self.times(&adjugate).ok_or(NoValue::Undefined)?;
            coefficient = &product.trace()? * &Real::fraction(1, k as i64).into();
        }
        Ok((coefficient, adjugate))
    }

    /// The matrix with these rows of blocks.
    pub fn from_blocks(blocks: &[Vec<Value>]) -> Outcome {
        let mut rows: Vec<Vec<Dual>> = Vec::new();
        for band in blocks {
            let height = band.first().ok_or(NoValue::Undefined)?.shape().0;
            if band.iter().any(|block| block.shape().0 != height) {
                return Err(NoValue::Undefined);
            }
            let across =
                |row| band.iter().flat_map(move |block| (0..block.shape().1).map(move |j| block.at(row, j).clone()));
            rows.extend((0..height).map(|row| across(row).collect()));
        }
        let width = rows.first().ok_or(NoValue::Undefined)?.len();
        if rows.iter().any(|row| row.len() != width) {
            return Err(NoValue::Undefined);
        }
        Ok(Value::build((rows.len(), width), |row, column| rows[row][column].clone()))
    }
}

impl From<Real> for Value {
    fn from(value: Real) -> Value {
        Value::Number(value.into())
    }
}

/// A product in the making, in which each 1×1 run of factors becomes a number, as in A·xᵀy.
pub struct Product {
    number: Dual,
    /// Matrices of which no two neighbours fit.
    matrices: Vec<Value>,
}

impl Product {
    pub fn new() -> Self {
        Product { number: Dual::ONE, matrices: Vec::new() }
    }

    /// Multiplies on the right, and returns the cost.
    pub fn push(&mut self, mut factor: Value) -> u64 {
        let mut cost = 0;
        loop {
            if let Value::Number(number) = &factor {
                self.number = &self.number * number;
                return cost + self.number.cost();
            }
            let Some(product) = self.matrices.last().and_then(|last| last.times(&factor)) else {
                self.matrices.push(factor);
                return cost;
            };
            cost += product.cost() * factor.shape().0 as u64;
            self.matrices.pop();
            factor = product;
        }
    }

    pub fn finish(self) -> Outcome {
        match self.matrices.as_slice() {
            [] => Ok(Value::Number(self.number)),
            [matrix] if self.number == Dual::ONE => Ok(matrix.clone()),
            [matrix] => Ok(matrix.scaled(&self.number)),
            _ if self.number.is_zero() => Ok(Value::ZERO),
            _ => Err(NoValue::Undefined),
        }
    }
}
