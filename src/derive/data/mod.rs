//! A solution evaluated on a table of data.

mod decimal;
mod figure;
mod float;
mod sums;

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

pub use decimal::{Decimal, NotANumber};
pub use figure::{Figure, Fit, Surface};

use super::solve::Root;
use super::words::message;
use super::{Derivation, Goal};
use crate::model::{self, Real};
use crate::syntax::{Dialect, Notation, parse_expression, print, show};
use crate::term::{Function, Relation, Sign, Statement, Symbol, Term};
use figure::Sketch;
use float::Float;
use sums::Sums;

/// How much of a value may be due to rounding.
const DRIFT: f64 = 1e-6;

/// Takes a table row by row, in constant memory, and then gives the value of each unknown.
pub struct Tally {
    sums: Sums,
    /// The assumptions on every row, each with its two sides.
    row_conditions: Vec<(Relation, [Float; 2])>,
    /// The other assumptions, each with the difference of its sides.
    conditions: Vec<(Relation, Term)>,
    roots: Vec<Root>,
    sketch: Option<Sketch>,
}

/// The solution on one table.
pub struct Estimate {
    pub rows: u64,
    pub values: Vec<Value>,
    /// What to draw, if the tally was for a plot.
    pub figure: Option<Figure>,
}

/// The value of one unknown.
pub struct Value {
    /// As the task spelled it.
    pub key: String,
    /// In Unicode.
    pub name: String,
    pub value: f64,
    /// As a fraction, unless a logarithm, a root or a division by data had to be rounded.
    pub exact: Option<String>,
}

impl Derivation {
    /// Gets ready to evaluate the solution on data and, if `plot` is set, to draw it.
    pub fn tally(&self, plot: bool) -> Result<Tally, String> {
        if self.results.roots.is_empty() || matches!(self.goal, Goal::Differentiate(_)) {
            return Err("there is no solution to evaluate; ask to minimise, maximise or solve".into());
        }
        let mut sums = Sums::default();
        let mut roots = self.results.roots.clone();
        for root in &mut roots {
            root.value = sums.register(&root.value)?;
        }
        let sketch = plot.then(|| Sketch::new(self, &mut sums)).transpose()?;
        let mut tally = Tally { sums, row_conditions: Vec::new(), conditions: Vec::new(), roots, sketch };
        for statement in &self.assumptions {
            tally.watch(statement);
        }
        Ok(tally)
    }
}

impl Tally {
    /// Will test `statement`, if it is about the columns that the solution reads.
    fn watch(&mut self, statement: &Statement) {
        let Statement::Holds { relation, for_all } = statement else { return };
        let known = self.sums.columns.len();
        let mut trial = Sums::default();
        trial.columns.clone_from(&self.sums.columns);
        match &for_all[..] {
            [] if trial.register(&relation.difference()).is_ok() && trial.columns.len() == known => {
                self.conditions.extend(self.sums.register(&relation.difference()).map(|term| (relation.clone(), term)));
            }
            [index] => {
                let sides = trial.on_a_row(&relation.lhs, index).zip(trial.on_a_row(&relation.rhs, index));
                let sides = sides.filter(|_| trial.columns.len() == known);
                self.row_conditions.extend(sides.map(|sides| (relation.clone(), sides.into())));
            }
            _ => {}
        }
    }

    /// The names of the data that a row must have, in order: `x` for xᵢ, and `x_1` for x₁ᵢ.
    pub fn columns(&self) -> Vec<String> {
        let name = |column: &Term| {
            let spelling = column.head().map(Symbol::spelling).cloned().unwrap_or_default();
            [vec![spelling.letters], spelling.subscript].concat().join("_")
        };
        self.sums.columns.iter().map(name).collect()
    }

    /// The place among [`Tally::columns`] of a name in any notation, with or without its index: `\omega`, `x_{1,i}`.
    pub fn column(&self, name: &str) -> Option<usize> {
        let bare = |text: &str| text.nfkc().filter(|letter| letter.is_alphanumeric()).collect::<String>();
        let name = bare(&print(&parse_expression(name, Dialect::Mixed).ok()?, Notation::Unicode, usize::MAX));
        let place = |name: &str| self.columns().iter().position(|column| bare(column) == name);
        place(&name).or_else(|| place(name.strip_suffix(['i', 'j', 'k', 't'])?))
    }

    /// Adds a row with one cell for each of [`Tally::columns`].
    pub fn add(&mut self, cells: &[Decimal]) -> Result<(), String> {
        if cells.len() != self.sums.columns.len() {
            return Err(format!("a row needs {} cells", self.sums.columns.len()));
        }
        let floats = self.sums.start_row(cells, self.sketch.is_some() || !self.row_conditions.is_empty());
        for (relation, [lhs, rhs]) in &self.row_conditions {
            if lhs(floats).partial_cmp(&rhs(floats)).is_some_and(|order| !model::admits(relation.sign, order)) {
                return Err(message("the data breaks the condition {}", &[relation]));
            }
        }
        if let Some(sketch) = &mut self.sketch {
            sketch.add(floats);
        }
        self.sums.add_row(cells)
    }

    /// Evaluates the solution. `headers` label the columns in the figure.
    pub fn finish(self, headers: &[String]) -> Result<Estimate, String> {
        let rows = self.sums.rows;
        if rows == 0 && !self.sums.sizes.is_empty() {
            return Err("there are no rows of data".into());
        }
        if let Some(size) =
            self.sums.sizes.iter().find(|size| size.as_number().is_some_and(|size| *size != rows.into()))
        {
            return Err(message("the sums run to {}{}", &[size, &format!(", but there are {rows} rows").as_str()]));
        }
        let (mut known, mut shaken) = (self.known(false), self.known(true));
        self.test_conditions(&known, &shaken)?;
        let mut values = self.evaluate_roots(&mut known)?;
        if values.iter().any(|value| value.exact.is_none()) {
            keep_sure_digits(&mut values, &self.evaluate_roots(&mut shaken)?)?;
        } else {
            shaken.clone_from(&known);
        }
        self.test_conditions(&known, &shaken)?;
        let figure = self.sketch.map(|sketch| sketch.finish(&self.sums, &known, &values, headers)).transpose()?;
        Ok(Estimate { rows: rows.unsigned_abs(), values, figure })
    }

    /// The values of the sums, and of λ after `assume λ = 5`.
    fn known(&self, is_shaken: bool) -> Vec<(Symbol, Real)> {
        let mut known: Vec<_> = self.sums.values(is_shaken).into_iter().map(|(name, sum)| (name, sum.into())).collect();
        for (Relation { lhs, sign, rhs }, _) in &self.conditions {
            if let (Some(name), Sign::Equal, Ok(value)) = (lhs.head(), sign, model::evaluate(rhs, &[]))
                && missing_name(lhs, &known).is_some()
                && self.roots.iter().all(|root| root.unknown.symbol != *name)
            {
                known.push((name.clone(), value));
            }
        }
        known
    }

    /// Tests those conditions that have a value.
    fn test_conditions(&self, known: &[(Symbol, Real)], shaken: &[(Symbol, Real)]) -> Result<(), String> {
        for (relation, difference) in &self.conditions {
            let (Ok(value), Ok(other)) = (model::evaluate(difference, known), model::evaluate(difference, shaken))
            else {
                continue;
            };
            // What changes by half when the last digits are shaken is 0, as far as they can tell.
            let is_noise = (value.to_f64() - other.to_f64()).abs() > value.to_f64().abs() / 2.0;
            let order = if is_noise { Some(Ordering::Equal) } else { value.sign() };
            if order.is_some_and(|order| !model::admits(relation.sign, order)) {
                let doubt = if is_noise { ", or all but breaks it" } else { "" };
                return Err(message("the data breaks the condition {}{}", &[relation, &doubt]));
            }
        }
        Ok(())
    }

    /// Evaluates each root once the unknowns in it are known.
    fn evaluate_roots(&self, known: &mut Vec<(Symbol, Real)>) -> Result<Vec<Value>, String> {
        let mut values: Vec<Option<Value>> = self.roots.iter().map(|_| None).collect();
        while let Some(place) = self.next_root(&values) {
            let Root { unknown, value: formula } = &self.roots[place];
            if let Some(name) = missing_name(formula, known) {
                return Err(message("{} has no value; give it one with `let {} = …`", &[&name, &name]));
            }
            let undefined = |_| message("{} has no value on this data", &[&unknown.term]);
            let value = model::evaluate(formula, known).map_err(undefined)?;
            let name = if unknown.is_square() { formula.clone().apply(Function::Sqrt) } else { formula.clone() };
            known.push((unknown.symbol.clone(), model::evaluate(&name, known).map_err(undefined)?));

            let inputs = self.roots.iter().zip(&values).filter(|(root, _)| root.unknown.is_in(formula));
            let is_exact = !self.sums.is_rounded(formula)
                && inputs.filter_map(|(_, value)| value.as_ref()).all(|value| value.exact.is_some());
            values[place] = Some(Value {
                key: unknown.key.clone(),
                name: show(&unknown.term, Notation::Unicode),
                value: value.to_f64(),
                exact: value.exact().filter(|_| is_exact).map(|exact| exact.to_string()),
            });
        }
        Ok(values.into_iter().flatten().collect())
    }

    fn next_root(&self, values: &[Option<Value>]) -> Option<usize> {
        let open = || (0..values.len()).filter(|&place| values[place].is_none());
        open().find(|&place| open().all(|other| !self.roots[other].unknown.is_in(&self.roots[place].value)))
    }
}

/// Drops the digits that move when the rounded factors are shaken. Fails if that is more than [`DRIFT`] of a value.
fn keep_sure_digits(values: &mut [Value], shaken: &[Value]) -> Result<(), String> {
    // A value that should be 0 has no digit of its own.
    let least = DRIFT * values.iter().fold(1.0, |largest, value| value.value.abs().max(largest));
    for (Value { name, value, .. }, other) in values.iter_mut().zip(shaken) {
        let drift = (*value - other.value).abs();
        if drift > DRIFT * value.abs().max(least) {
            return Err(format!("rounding leaves fewer than six digits of {name}: the data vary too little"));
        }
        if drift > DRIFT * DRIFT * value.abs() {
            let decimals = value.abs().log10().floor() - drift.log10().ceil();
            *value =
                if decimals < 0.0 { 0.0 } else { format!("{value:.*e}", decimals as usize).parse().unwrap_or(*value) };
        }
    }
    Ok(())
}

fn missing_name(formula: &Term, known: &[(Symbol, Real)]) -> Option<Term> {
    let mut missing = None;
    formula.each(&mut |part| {
        if part.head().is_some_and(|name| known.iter().all(|(known, _)| known != name)) {
            missing.get_or_insert_with(|| part.clone());
        }
    });
    missing
}
