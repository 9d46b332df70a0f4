//! Powers, and the known functions of numbers and of matrices.

use super::{Evaluator, Outcome};
use crate::model::NoValue;
use crate::model::number::{Dual, Precision, Real};
use crate::model::value::{Product, Value};
use crate::term::{Function, Node, Sign, Term};

/// The cost of a series, in operations.
const SERIES: u64 = 20;

impl Evaluator<'_> {
    pub(super) fn spend_on_series(&self) -> Result<(), NoValue> {
        let fine = if self.point.precision == Precision::Fine { 100 } else { 1 };
        self.budget.spend((SERIES * fine) << self.level)
    }

    pub(super) fn power(&mut self, base_term: &Term, exponent: &Term) -> Outcome {
        let even = exponent.as_number().and_then(|number| Real::from(number).whole()).filter(|whole| whole % 2 == 0);
        let (base, exponent) = match even {
            Some(even) if let Some(square) = self.square_of_root(base_term)? => {
                (Value::Number(square), (even / 2).into())
            }
            _ => (self.value(base_term)?, self.number(exponent)?),
        };
        let whole = exponent.fixed().ok().and_then(Real::whole);
        let Value::Number(base) = base else {
            return self.matrix_power(base, whole.ok_or(NoValue::Opaque)?, base_term);
        };
        match whole {
            // The numbers along the way may be long, though the last is only enclosed.
            Some(whole) => self.budget.spend(whole.unsigned_abs().min(1 << 16) / 2)?,
            None => self.spend_on_series()?,
        }
        let power = base.pow(&exponent, self.point.precision).map(Value::Number);
        self.needing(power, base_term, if whole.is_some() { Sign::Unequal } else { Sign::Greater })
    }

    /// The square of a root or a norm, which is exact where the root itself is only enclosed.
    fn square_of_root(&mut self, term: &Term) -> Result<Option<Dual>, NoValue> {
        match &**term {
            Node::Defined(defined) => self.square_of_root(&defined.body),
            Node::Apply(Function::Norm, vector) => Ok(Some(self.value(vector)?.sum_of_squares())),
            Node::Apply(Function::Sqrt, radicand) => {
                let square = self.number(radicand)?;
                self.needing(square.sqrt(Precision::Rough), radicand, Sign::Greater).map(|_| Some(square))
            }
            _ => Ok(None),
        }
    }

    fn matrix_power(&mut self, mut base: Value, exponent: i64, term: &Term) -> Outcome {
        let size = base.order()?;
        if exponent < 0 {
            let (determinant, adjugate) = self.determinant_and_adjugate(&base)?;
            let singular = term.clone().apply(Function::Determinant);
            base = adjugate.scaled(&self.needing(determinant.reciprocal(), &singular, Sign::Unequal)?);
        }
        if exponent == 0 {
            return Ok(Value::identity(size));
        }
        let mut product = Product::new();
        for _ in 0..exponent.unsigned_abs() {
            self.budget.spend(product.push(base.clone()))?;
        }
        product.finish()
    }

    fn determinant_and_adjugate(&mut self, matrix: &Value) -> Result<(Dual, Value), NoValue> {
        self.budget.spend(matrix.cost() * matrix.entries().len() as u64)?;
        matrix.determinant_and_adjugate()
    }

    pub(super) fn apply(&mut self, function: Function, term: &Term) -> Outcome {
        let (argument, precision) = (self.value(term)?, self.point.precision);
        let number = match (function, &argument) {
            (Function::Transpose, _) => return Ok(argument.transposed()),
            (Function::Trace, _) => argument.trace(),
            (Function::Determinant, _) => Ok(self.determinant_and_adjugate(&argument)?.0),
            (Function::Norm | Function::Abs, Value::Number(x)) => x.abs(),
            (Function::Norm, _) => argument.sum_of_squares().sqrt(precision),
            // A function of a matrix may be meant entry by entry, or not.
            (_, Value::Matrix(_)) => Err(NoValue::Opaque),
            (Function::Floor, Value::Number(x)) => x.floor(),
            (_, Value::Number(x)) => self.spend_on_series().and_then(|()| analytic(function, x, precision)),
        };
        match function {
            Function::Arcsin | Function::Arccos if number.is_err() => {
                self.needing(number, &(Term::number(1) - term.clone() * term.clone()), Sign::Greater)
            }
            Function::Log | Function::Sqrt | Function::Gamma | Function::Factorial => {
                self.needing(number, term, Sign::Greater)
            }
            _ => self.needing(number, term, Sign::Unequal),
        }
        .map(Value::Number)
    }
}

fn analytic(function: Function, x: &Dual, precision: Precision) -> Result<Dual, NoValue> {
    match function {
        Function::Exp => x.exp(precision),
        Function::Log => x.log(precision),
        Function::Sqrt => x.sqrt(precision),
        Function::Sin => x.sin(precision),
        Function::Cos => x.cos(precision),
        Function::Tan => x.sin(precision)?.over(&x.cos(precision)?),
        Function::Arcsin => x.arcsin(precision),
        Function::Arccos => Ok(&Dual::from(&Real::pi(precision) * &Real::fraction(1, 2)) - &x.arcsin(precision)?),
        Function::Arctan => x.arctan(precision),
        Function::Gamma => x.gamma(precision),
        Function::Factorial => x.factorial(precision),
        _ => Err(NoValue::Opaque),
    }
}
