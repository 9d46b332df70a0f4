//! Derivatives by dual numbers, and unknown functions as polynomials.

use smallvec::{SmallVec, smallvec};

use super::{Binding, Evaluator, Outcome, RANDOM};
use crate::model::NoValue;
use crate::model::number::Dual;
use crate::model::point::{Cell, Monomial};
use crate::model::value::Value;
use crate::term::{Call, Function, Node, Sorts, Term};

/// The highest order of a derivative. Each order trebles the cost.
const HIGHEST_ORDER: u32 = 8;

impl Evaluator<'_> {
    /// The value of `term`, to be bound in `body`. An outcome of it can't be carried into an expectation.
    pub(super) fn substitute_for(&mut self, term: &Term, body: &Term) -> Outcome {
        let outer = std::mem::take(&mut self.reads);
        let value = self.value(term);
        let is_random = self.reads & RANDOM != 0 && term.has(Sorts::RANDOM_NAME);
        self.reads |= outer;
        if is_random && body.has(Sorts::MOMENT) {
            return Err(NoValue::Opaque);
        }
        value
    }

    /// Runs `nudged` with a new ε, and returns the coefficient of that ε.
    fn slope(&mut self, nudged: impl FnOnce(&mut Self, u32) -> Outcome) -> Outcome {
        if self.level >= HIGHEST_ORDER {
            return Err(NoValue::Work);
        }
        self.level += 1;
        let level = self.level;
        let value = nudged(self, level);
        self.level -= 1;
        Ok(value?.map(|entry| entry.slope(level)))
    }

    /// The derivative by one entry of a name, whose value is `at`.
    fn partial(&mut self, body: &Term, name: &Term, at: &Value, entry: (usize, usize)) -> Outcome {
        let Node::Name(symbol, indices) = &**name else { return Err(NoValue::Opaque) };
        let indices = Some(self.indices(indices)?);
        self.slope(|this, level| {
            let binding = Binding { symbol: symbol.clone(), indices, value: nudged(at, entry, level) };
            this.under(binding, |this| this.value(body))
        })
    }

    pub(super) fn derivative(&mut self, body: &Term, by: &Term) -> Outcome {
        match &**by {
            // ∂f/∂σ² = (∂f/∂σ) / (∂σ²/∂σ)
            Node::Pow(base, _) => {
                let rate = self.derivative(by, base)?.number()?;
                Ok(self.derivative(body, base)?.scaled(&rate.reciprocal()?))
            }
            Node::Entry(name, row, column) => {
                let at = self.substitute_for(name, body)?;
                let entry = self.position(&at, row, column)?;
                self.partial(body, name, &at, entry)
            }
            Node::Apply(Function::Transpose, name) => self.gradient(body, name, true),
            _ => self.gradient(body, by, false),
        }
    }

    /// The derivative by a name, or by its transpose.
    fn gradient(&mut self, body: &Term, name: &Term, transposed: bool) -> Outcome {
        let at = self.substitute_for(name, body)?;
        let (rows, columns) = at.shape();
        let entries = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let partials = entries.map(|entry| self.partial(body, name, &at, entry)).collect::<Result<Vec<_>, _>>()?;
        let is_matrix = name.head().is_some_and(|symbol| symbol.kind().shape.is_some());
        let shape = partials.first().ok_or(NoValue::Undefined)?.shape();
        if shape == (1, 1) && partials.iter().all(|partial| partial.shape() == shape) {
            let gradient =
                Value::build((rows, columns), |row, column| partials[row * columns + column].at(0, 0).clone());
            return Ok(if transposed { gradient.transposed() } else { gradient });
        }
        if !is_matrix {
            return partials.into_iter().next().ok_or(NoValue::Undefined);
        }
        if columns > 1 || shape.0.min(shape.1) > 1 || partials.iter().any(|partial| partial.shape() != shape) {
            return Err(NoValue::Opaque);
        }
        // Texts lay out the derivative of a column by a column in both ways. They agree where it is symmetric.
        let jacobian = Value::build((shape.0 * shape.1, rows), |row, column| partials[column].entries()[row].clone());
        match (shape.1 == 1, transposed) {
            (true, true) => Ok(jacobian),
            (false, false) => Ok(jacobian.transposed()),
            _ if is_gradient_by(body, name) || jacobian == jacobian.transposed() => Ok(jacobian),
            _ => Err(NoValue::Unsure),
        }
    }

    pub(super) fn call(&mut self, call: &Call) -> Outcome {
        let holes = call.function.spelling().holes().min(call.arguments.len());
        let (indices, arguments) = call.arguments.split_at(holes);
        let cell = Cell::new(&call.function, self.indices(indices)?);
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>, _>>()?;
        let places = call.derivatives.iter().map(|place| place.checked_sub(holes).ok_or(NoValue::Opaque));
        let value = self.differentiated(cell, arguments, &places.collect::<Result<Vec<_>, _>>()?)?;
        let is_whole = value.entries().iter().all(|entry| entry.real().is_integer());
        if call.function.kind().integer && !is_whole { Err(NoValue::Undefined) } else { Ok(value) }
    }

    /// An unknown function, differentiated by the arguments at `places`.
    fn differentiated(&mut self, cell: Cell, mut arguments: Vec<Value>, places: &[usize]) -> Outcome {
        let Some((&place, rest)) = places.split_first() else { return self.polynomial(cell, &arguments) };
        self.slope(|this, level| {
            let Some(Value::Number(argument)) = arguments.get_mut(place) else { return Err(NoValue::Opaque) };
            *argument = argument.nudged(level);
            this.differentiated(cell, arguments, rest)
        })
    }

    /// A constant, and the powers of each argument and of their product, each with a cell for its coefficient.
    fn polynomial(&mut self, mut cell: Cell, arguments: &[Value]) -> Outcome {
        let numbers: SmallVec<[&Dual; 4]> = arguments.iter().flat_map(Value::entries).collect();
        let arity = u16::try_from(numbers.len()).map_err(|_| NoValue::Work)?;
        let product = (arity > 1).then(|| (None, numbers.iter().fold(Dual::ONE, |product, x| &product * x)));
        let bases = (0..).zip(&numbers).map(|(place, &x)| (Some(place), x.clone())).chain(product);
        let mut monomials: SmallVec<[_; 16]> = smallvec![(Monomial { arity, power: 0, argument: None }, Dual::ONE)];
        for (argument, base) in bases {
            let mut value = Dual::ONE;
            for power in 1..=self.point.degree {
                value = &value * &base;
                self.budget.spend(value.cost())?;
                monomials.push((Monomial { arity, power, argument }, value.clone()));
            }
        }
        let shape = self.shape_of(&cell.symbol)?;
        self.each_entry(shape, |this, entry| {
            cell.entry = entry;
            monomials.iter().try_fold(Dual::ZERO, |sum, (monomial, value)| {
                cell.monomial = Some(*monomial);
                this.budget.spend(value.cost())?;
                Ok(&sum + &(value * &this.read(&mut cell)?))
            })
        })
    }
}

fn nudged(value: &Value, entry: (usize, usize), level: u32) -> Value {
    Value::build(value.shape(), |row, column| {
        let number = value.at(row, column);
        if (row, column) == entry { number.nudged(level) } else { number.clone() }
    })
}

/// The derivative of such a term by `name` is a Hessian.
fn is_gradient_by(term: &Term, name: &Term) -> bool {
    matches!(&**term, Node::Derivative(_, by) if by == name)
}
