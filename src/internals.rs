//! Single stages, for the benchmark and the fuzzer. No part of the API.

use crate::algebra::{Calculator, Settings};
use crate::check::derivation::Context;
use crate::document::{self, Macros, Source};
use crate::syntax::{Dialect, parse_expression, parse_formula};
use crate::term::{Node, Term};

/// Finds the formulas and the prose of a document, and counts them.
pub fn count_blocks(source: &Source) -> usize {
    document::read(source, &Macros::default()).blocks.len()
}

/// The partial derivatives of one expression, to time beside systems that neither read, check nor print.
pub struct Gradient(Vec<Term>);

impl Gradient {
    pub fn read(expression: &str, unknowns: &str) -> Option<Gradient> {
        let context = Context::new(&[], &[&parse_formula(expression, Dialect::Mixed)]);
        let term = |text| context.scope.resolve(&parse_expression(text, Dialect::Mixed).ok()?).ok();
        let function = term(expression)?;
        let partial = |unknown| Some(Term::new(Node::Derivative(function.clone(), term(unknown)?)));
        unknowns.split(',').map(partial).collect::<Option<_>>().map(Gradient)
    }

    /// Expands, splits the sums and differentiates, and counts the terms of the results.
    pub fn calculate(&self) -> Option<usize> {
        let mut calculator = Calculator::new(&[], Settings::default()).ok()?;
        self.0.iter().map(|partial| calculator.count_terms(partial).ok()).sum()
    }
}
