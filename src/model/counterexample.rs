//! Verifying that a point is a counterexample.
//!
//! An equation never holds because enclosures overlap. It holds exactly, or it defines a cell whose value is given as
//! an interval. If each such equation has its own cell, and changes sign between that cell's ends wherever the others
//! are, then all hold at once somewhere within the intervals (Poincaré and Miranda). Every other verdict here is
//! reached on the whole intervals, so it holds there too.

use super::demand::{Demand, Row, Rows};
use super::evaluate::{Evaluator, Log};
use super::instances::Audit;
use super::number::Real;
use super::point::{Cell, Point};
use super::value::Value;
use super::{NoValue, Question};
use crate::term::{Claim, Relation, Statement, Term};

/// Values that satisfy the facts and make a claim fail. Only this module can make one.
#[derive(Clone, Debug)]
pub struct Counterexample {
    point: Point,
    failing: Relation,
    converse: bool,
    guessed: bool,
}

impl Counterexample {
    pub fn point(&self) -> &Point {
        &self.point
    }

    /// Whether it satisfies the later system of an equivalence and breaks the earlier.
    pub fn is_converse(&self) -> bool {
        self.converse
    }

    /// Whether it gives a value to an opaque term.
    pub fn is_guessed(&self) -> bool {
        self.guessed
    }
}

/// What a reader needs in order to check a counterexample.
#[derive(Default)]
pub struct Exhibit {
    /// The cells that the claim and the facts read.
    pub cells: Vec<Cell>,
    /// The opaque terms, with the values that they were given.
    pub guesses: Vec<(Term, Value)>,
    /// The sides of the relation that fails, in each outcome of the random variables outside any moment.
    pub sides: Vec<(Value, Value)>,
}

/// A row of a relation, whose gap has to be exactly zero.
type Zero<'a> = (&'a Demand, usize);

/// Relations with their rows.
type System = [(Demand, Rows)];

impl Question<'_> {
    /// A counterexample, or `None` if the facts hold and the sides are defined but the claim isn't seen to fail.
    pub fn examine(&self, point: &Point) -> Result<Option<Counterexample>, NoValue> {
        let mut log = Log::default();
        let mut evaluator = Evaluator::new(point, self.opaque, &self.budget);
        if self.has_general_facts() || point.cells.values().any(|value| !value.is_exact()) {
            evaluator.log = Some(&mut log);
        }
        let claimed = defined(self.claimed(&mut evaluator))?;
        let facts = defined(self.audit_with(&mut evaluator)?)?;
        let guessed = evaluator.guessed;
        let independent = |statement: &Statement| match statement {
            Statement::Independent(symbols) => point.chance.separates(symbols),
            _ => true,
        };
        if !self.facts.iter().all(|fact| independent(&fact.statement)) {
            return Err(NoValue::Undefined);
        }
        let zeros = unsure_rows(&facts).ok_or(NoValue::Undefined)?;
        if !self.are_zero(point, &zeros, &log) {
            return Err(NoValue::Unsure);
        }
        let (before, after) = claimed.split_at(self.premises());
        let converse = matches!(self.claim, Claim::Equivalent(..)).then_some((after, before, true));
        Ok([(before, after, false)].into_iter().chain(converse).find_map(|(premises, conclusions, converse)| {
            let failing = self.failing(point, premises, conclusions, &zeros, &log)?.relation.clone();
            Some(Counterexample { point: point.clone(), failing, converse, guessed })
        }))
    }

    fn premises(&self) -> usize {
        match self.claim {
            Claim::Holds(_) => 0,
            Claim::Implies(before, _) | Claim::Equivalent(before, _) => before.len(),
        }
    }

    fn claimed(&self, evaluator: &mut Evaluator) -> Audit {
        let demands = self.claim.relations().cloned().map(Demand::new);
        demands.map(|demand| (evaluator.rows(&demand), demand)).map(|(rows, demand)| (demand, rows)).collect()
    }

    /// A conclusion that fails while the premises hold and the `zeros` are zero.
    fn failing<'a>(
        &self,
        point: &Point,
        premises: &System,
        conclusions: &'a System,
        zeros: &[Zero],
        log: &Log,
    ) -> Option<&'a Demand> {
        let zeros = [zeros, &unsure_rows(premises)?].concat();
        let fails = |demand: &Demand, place: usize, row: &Row| match row.holds() {
            Some(_) => row.fails() && self.are_zero(point, &zeros, log),
            None => !row.admits_zero() && self.are_zero(point, &[&zeros[..], &[(demand, place)]].concat(), log),
        };
        let mut conclusions = conclusions.iter();
        conclusions
            .find(|(demand, rows)| rows.iter().enumerate().any(|(place, row)| fails(demand, place, row)))
            .map(|(demand, _)| demand)
    }

    /// Whether each row changes sign across an interval of its own.
    fn are_zero(&self, point: &Point, zeros: &[Zero], log: &Log) -> bool {
        if zeros.is_empty() {
            return true;
        }
        let ends = |cell| Some((cell, point.get(cell)?.ends()?));
        let mut loose: Vec<_> = log.cells().iter().filter_map(ends).collect();
        zeros.iter().all(|&(demand, row)| {
            let own = loose.iter().position(|&(cell, ends)| self.straddles(point, demand, row, cell, ends));
            own.map(|place| loose.remove(place)).is_some()
        })
    }

    /// Whether the gap in a row has opposite signs with `cell` at `low` and at `high`.
    pub fn straddles(&self, point: &Point, demand: &Demand, row: usize, cell: &Cell, (low, high): (f64, f64)) -> bool {
        let mut face = point.clone();
        let mut sign_at = |end| {
            face.set(cell, Real::between(end, end));
            self.rows(&face, demand, None).ok()?.get(row)?.gap.sign()
        };
        sign_at(low).zip(sign_at(high)).is_some_and(|(a, b)| a.is_ne() && a == b.reverse())
    }

    pub fn exhibit(&self, found: &Counterexample) -> Result<Exhibit, NoValue> {
        let (mut log, mut sides) = (Log::default(), Vec::new());
        let mut evaluator = Evaluator::new(&found.point, self.opaque, &self.budget);
        evaluator.log = Some(&mut log);
        defined(self.claimed(&mut evaluator))?;
        self.audit_with(&mut evaluator)?;
        let guesses = std::mem::take(&mut evaluator.guesses);
        evaluator.each_pair_of_sides(&Demand::new(found.failing.clone()), |lhs, rhs| {
            sides.push((lhs, rhs));
            Ok(())
        })?;
        Ok(Exhibit { cells: log.cells().to_vec(), guesses, sides })
    }
}

fn defined(audit: Audit) -> Result<Vec<(Demand, Rows)>, NoValue> {
    audit.into_iter().map(|(demand, rows)| Ok((demand, rows.map_err(|trouble| trouble.why)?))).collect()
}

/// The rows that hold if they are exactly zero, provided that all others hold.
fn unsure_rows(system: &System) -> Option<Vec<Zero<'_>>> {
    let mut zeros = Vec::new();
    for (demand, rows) in system {
        for (place, row) in rows.iter().enumerate() {
            match row.holds() {
                Some(true) => {}
                None if row.admits_zero() => zeros.push((demand, place)),
                _ => return None,
            }
        }
    }
    Some(zeros)
}
