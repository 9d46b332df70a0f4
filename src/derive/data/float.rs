//! Terms as functions of floating-point numbers, for what is done on every row or at every point of a plot.
//! No verdict rests on these.

use crate::term::{Function, Node, Term};

/// A function of the values in numbered slots. It gives NaN or an infinity where the term is undefined.
pub type Float = Box<dyn Fn(&[f64]) -> f64>;

/// `slot` says where the value of a name is kept. The error is the first part that has no value.
pub fn compile(term: &Term, slot: &mut impl FnMut(&Term) -> Option<usize>) -> Result<Float, Term> {
    if let Some(place) = slot(term) {
        return Ok(Box::new(move |values| values[place]));
    }
    let constant = |value: f64| -> Float { Box::new(move |_| value) };
    let unary = |a: Float, apply: fn(f64) -> f64| -> Float { Box::new(move |values| apply(a(values))) };
    let binary = |a: Float, b: Float, apply: fn(f64, f64) -> f64| -> Float {
        Box::new(move |values| apply(a(values), b(values)))
    };
    let mut part = |term: &Term| compile(term, slot);
    Ok(match &**term {
        Node::Number(value) => constant(value.to_f64().value()),
        Node::Pi => constant(std::f64::consts::PI),
        Node::Defined(defined) => part(&defined.body)?,
        Node::Neg(a) => unary(part(a)?, |a| -a),
        Node::Div(a, b) => binary(part(a)?, part(b)?, |a, b| a / b),
        Node::Pow(a, b) => binary(part(a)?, part(b)?, f64::powf),
        Node::Add(terms) => {
            let terms = terms.iter().map(part).collect::<Result<Vec<_>, _>>()?;
            Box::new(move |values| terms.iter().map(|term| term(values)).sum())
        }
        Node::Mul(factors) => {
            let factors = factors.iter().map(part).collect::<Result<Vec<_>, _>>()?;
            Box::new(move |values| factors.iter().map(|factor| factor(values)).product())
        }
        // These outgrow a float long before their logarithms do.
        Node::Apply(Function::Log, a) => match &**a {
            Node::Apply(Function::Factorial, k) => unary(part(k)?, log_factorial),
            Node::Apply(Function::Gamma, x) => unary(part(x)?, libm::lgamma),
            Node::Binomial(n, k) => binary(part(n)?, part(k)?, log_binomial),
            _ => unary(part(a)?, f64::ln),
        },
        Node::Binomial(n, k) => binary(part(n)?, part(k)?, |n, k| log_binomial(n, k).exp()),
        Node::Apply(function, a) => unary(part(a)?, of_a_number(*function).ok_or_else(|| term.clone())?),
        _ => return Err(term.clone()),
    })
}

fn of_a_number(function: Function) -> Option<fn(f64) -> f64> {
    Some(match function {
        Function::Exp => f64::exp,
        Function::Log => f64::ln,
        Function::Sqrt => f64::sqrt,
        Function::Abs => f64::abs,
        Function::Sin => f64::sin,
        Function::Cos => f64::cos,
        Function::Tan => f64::tan,
        Function::Arcsin => f64::asin,
        Function::Arccos => f64::acos,
        Function::Arctan => f64::atan,
        Function::Gamma => libm::tgamma,
        Function::Factorial => |k| libm::tgamma(k + 1.0),
        Function::Floor => f64::floor,
        Function::Transpose | Function::Trace | Function::Determinant | Function::Norm => return None,
    })
}

fn log_factorial(k: f64) -> f64 {
    libm::lgamma(k + 1.0)
}

fn log_binomial(n: f64, k: f64) -> f64 {
    log_factorial(n) - log_factorial(k) - log_factorial(n - k)
}
