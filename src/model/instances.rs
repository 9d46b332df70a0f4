//! The instances of the facts that must hold at a point.
//!
//! A fact about every index is taken at each index at which it bears on a cell that was read. Its instances read more
//! cells, so this is repeated until nothing is new.

use std::ops::RangeInclusive;

use super::demand::{Demand, Rows, Trouble};
use super::evaluate::{Binding, Evaluator};
use super::number::Real;
use super::point::{Log, Point};
use super::{NoValue, Question};
use crate::term::{Function, Node, Relation, Sign, Statement, Symbol, Term};

/// How often the instances may bring in more.
const ROUNDS: usize = 6;

type Window = RangeInclusive<i64>;

/// Each instance of a fact, with its rows.
pub type Audit = Vec<(Demand, Result<Rows, Trouble>)>;

/// Where a variable stands in an index.
struct Occurrence<'a> {
    index: &'a Term,
    /// The family, or the matrix whose entry is taken.
    owner: &'a Term,
    place: usize,
}

impl Question<'_> {
    /// Evaluates the facts. `log` has the cells that the claim reads.
    pub fn audit(&self, point: &Point, log: &mut Log) -> Result<Audit, NoValue> {
        let mut evaluator = Evaluator::new(point, self.opaque, &self.budget);
        evaluator.log = Some(log);
        self.audit_with(&mut evaluator)
    }

    pub(super) fn has_general_facts(&self) -> bool {
        self.facts.iter().any(|fact| matches!(&fact.statement, Statement::Holds { for_all, .. } if !for_all.is_empty()))
    }

    /// The evaluator has a log, if any fact is general.
    pub(super) fn audit_with(&self, evaluator: &mut Evaluator) -> Result<Audit, NoValue> {
        let (mut audit, mut general) = (Audit::new(), Vec::new());
        for fact in self.facts {
            let demand = Demand::new(match &fact.statement {
                Statement::Holds { relation, for_all } if for_all.is_empty() => relation.clone(),
                Statement::Holds { relation, for_all } => {
                    general.push((relation, for_all, Vec::new()));
                    continue;
                }
                Statement::Invertible(matrix) => {
                    Relation::with_zero(matrix.clone().apply(Function::Determinant), Sign::Unequal)
                }
                Statement::Independent(_) => continue,
            });
            let rows = evaluator.rows(&demand);
            audit.push((demand, rows));
        }
        for round in 0..ROUNDS {
            let known = audit.len();
            for (relation, variables, done) in &mut general {
                let windows =
                    variables.iter().map(|variable| evaluator.window(relation, variable, variables, round == 0));
                let mut windows = windows.collect::<Result<Vec<_>, _>>()?;
                windows.iter_mut().zip(done.iter()).for_each(|(new, old)| *new = hull(new, old));
                self.budget.spend(windows.iter().fold(1, |count: u64, window| count.saturating_mul(width(window))))?;
                for tuple in tuples(&windows) {
                    if round == 0 || tuple.iter().zip(done.iter()).any(|(index, old)| !old.contains(index)) {
                        let demand = Demand::under(relation.clone(), bind(variables, |place| tuple[place]));
                        let rows = evaluator.rows(&demand);
                        audit.push((demand, rows));
                    }
                }
                *done = windows;
            }
            if audit.len() == known {
                return Ok(audit);
            }
        }
        Err(NoValue::Unsure)
    }
}

impl Evaluator<'_> {
    /// The values that `variable` must take. At first those at which any occurrence meets a cell that was read. Later
    /// those at which all occurrences in one family do, or a recurrence like aᵢ₊₁ = 2aᵢ would never end.
    fn window(
        &mut self,
        relation: &Relation,
        variable: &Symbol,
        all: &[Symbol],
        first: bool,
    ) -> Result<Window, NoValue> {
        let mut families: Vec<((&Symbol, usize), Window)> = Vec::new();
        let mut within: Option<Window> = None;
        let occurrences = occurrences(relation, variable);
        for Occurrence { index, owner, place } in &occurrences {
            let is_entry = matches!(&***owner, Node::Entry(..));
            let Some(reach) = self.reach(owner, *place, all)? else { continue };
            let window = self.preimage(index, variable, reach)?;
            match owner.head() {
                Some(symbol) if !is_entry => {
                    match families.iter_mut().find(|(key, _)| !first && *key == (symbol, *place)) {
                        Some((_, known)) => *known = overlap(known, &window),
                        None => families.push(((symbol, *place), window)),
                    }
                }
                _ => within = Some(within.map_or(window.clone(), |known| overlap(&known, &window))),
            }
        }
        if occurrences.is_empty() {
            // It ranges over more than indices, and can't be verified.
            return Err(NoValue::Opaque);
        }
        Ok(within.unwrap_or_else(|| families.iter().fold(1..=1, |all, (_, window)| hull(&all, window))))
    }

    /// The indices that matter at one place of a family, or in the rows or columns of a matrix.
    fn reach(&mut self, owner: &Term, place: usize, variables: &[Symbol]) -> Result<Option<Window>, NoValue> {
        if let Node::Entry(matrix, ..) = &**owner {
            let (rows, columns) = self.under_all(&bind(variables, |_| 1), &mut |this| this.value(matrix))?.shape();
            return Ok(Some(1..=if place == 0 { rows } else { columns } as i64));
        }
        let cells = self.log.as_ref().map_or(&[][..], |log| log.cells());
        let members = cells.iter().filter(|cell| Some(&cell.symbol) == owner.head());
        let indices = members.filter_map(|cell| cell.indices.get(place)).map(|&index| i64::from(index));
        Ok(indices.map(|index| index..=index).reduce(|a, b| hull(&a, &b)))
    }

    /// The values of `variable` at which an index a·i + b is within `reach`.
    fn preimage(&mut self, index: &Term, variable: &Symbol, reach: Window) -> Result<Window, NoValue> {
        if index.head() == Some(variable) {
            return Ok(reach);
        }
        if index.any(&mut |part| part.head().is_some_and(|symbol| symbol.serial() != 0 && symbol != variable)) {
            return Err(NoValue::Opaque);
        }
        let mut at = |i| self.under_all(&bind(std::slice::from_ref(variable), |_| i), &mut |this| this.whole(index));
        let (offset, slope) = (at(0)?, at(1)? - at(0)?);
        if slope == 0 || at(2)? != offset + 2 * slope || at(7)? != offset + 7 * slope {
            return Err(NoValue::Opaque);
        }
        let (low, high) = (reach.start() - offset, reach.end() - offset);
        let (low, high) = if slope < 0 { (-high, -low) } else { (low, high) };
        Ok(-(-low).div_euclid(slope.abs())..=high.div_euclid(slope.abs()))
    }
}

fn occurrences<'a>(relation: &'a Relation, variable: &Symbol) -> Vec<Occurrence<'a>> {
    let mut found = Vec::new();
    let mut visit = |owner: &'a Term| {
        let indices: Vec<&Term> = match &**owner {
            Node::Name(_, indices) => indices.iter().collect(),
            Node::Call(call) => call.arguments.iter().take(call.function.spelling().holes()).collect(),
            Node::Entry(_, row, column) => vec![row, column],
            _ => return,
        };
        let mentioned = indices.into_iter().enumerate().filter(|(_, index)| index.mentions(variable));
        found.extend(mentioned.map(|(place, index)| Occurrence { index, owner, place }));
    };
    relation.lhs.each(&mut visit);
    relation.rhs.each(&mut visit);
    found
}

fn bind(variables: &[Symbol], value: impl Fn(usize) -> i64) -> Vec<Binding> {
    variables
        .iter()
        .enumerate()
        .map(|(place, variable)| Binding::new(variable, Real::from(value(place)).into()))
        .collect()
}

fn width(window: &Window) -> u64 {
    (window.end() - window.start() + 1).max(0) as u64
}

fn hull(a: &Window, b: &Window) -> Window {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => *a.start().min(b.start())..=*a.end().max(b.end()),
    }
}

fn overlap(a: &Window, b: &Window) -> Window {
    *a.start().max(b.start())..=*a.end().min(b.end())
}

fn tuples(windows: &[Window]) -> Vec<Vec<i64>> {
    windows.iter().fold(vec![Vec::new()], |tuples, window| {
        tuples.iter().flat_map(|tuple| window.clone().map(move |index| [tuple, &[index][..]].concat())).collect()
    })
}
