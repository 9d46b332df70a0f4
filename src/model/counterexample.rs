//! Verifying that a point is a counterexample.

use super::demand::{Demand, Row, Rows};
use super::evaluate::Evaluator;
use super::instances::Audit;
use super::point::{Cell, Log, Point};
use super::root::Zero;
use super::value::Value;
use super::{NoValue, Question};
use crate::term::{Claim, Node, Relation, Statement, Term};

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

/// Relations with their rows.
type System = [(Demand, Rows)];

impl Question<'_> {
    /// A counterexample, or `None` if the facts hold and the sides are defined but the claim isn't seen to fail.
    pub fn examine(&self, point: &Point) -> Result<Option<Counterexample>, NoValue> {
        let (mut log, widened) = (Log::default(), point.widened());
        let mut evaluator = Evaluator::new(widened.as_ref().unwrap_or(point), self.opaque, &self.budget);
        if self.has_general_facts() || widened.is_some() {
            evaluator.log = Some(&mut log);
        }
        let claimed = defined(self.claimed(&mut evaluator))?;
        let facts = defined(self.audit_with(&mut evaluator)?)?;
        let guessed = evaluator.guessed;
        let zeros = unsure_rows(&facts).ok_or(NoValue::Undefined)?;
        if !self.have_root(point, &zeros, log.cells()) {
            return Err(NoValue::Unsure);
        }
        let (before, after) = claimed.split_at(self.claim.premises().len());
        let converse = matches!(self.claim, Claim::Equivalent(..)).then_some((after, before, true));
        let found =
            [(before, after, false)].into_iter().chain(converse).find_map(|(premises, conclusions, converse)| {
                let failing = self.failing(point, premises, conclusions, &zeros, log.cells())?.relation.clone();
                Some(Counterexample { point: point.clone(), failing, converse, guessed })
            });
        if found.is_some() && !self.honours_independence(point) { Err(NoValue::Opaque) } else { Ok(found) }
    }

    /// Dice can't vouch for a name that is defined from other random variables.
    fn honours_independence(&self, point: &Point) -> bool {
        let relations = self.facts.iter().filter_map(|fact| match &fact.statement {
            Statement::Holds { relation, .. } => Some(relation),
            _ => None,
        });
        let sides = relations.chain(self.claim.relations()).flat_map(|relation| [&relation.lhs, &relation.rhs]);
        let sides: Vec<&Term> = sides.collect();
        self.facts.iter().all(|fact| {
            let Statement::Independent(symbols) = &fact.statement else { return true };
            let mut is_defined = |part: &Term| match &**part {
                Node::Defined(defined) => defined.written.head().is_some_and(|name| symbols.contains(name)),
                _ => false,
            };
            point.chance.separates(symbols) && !sides.iter().any(|side| side.any(&mut is_defined))
        })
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
        read: &[Cell],
    ) -> Option<&'a Demand> {
        let zeros = [zeros, &unsure_rows(premises)?].concat();
        let fails = |demand: &Demand, place: usize, row: &Row| match row.holds() {
            Some(holds) => !holds && self.have_root(point, &zeros, read),
            None => !row.admits_zero() && self.have_root(point, &[&zeros[..], &[(demand, place)]].concat(), read),
        };
        let mut conclusions = conclusions.iter();
        conclusions
            .find(|(demand, rows)| rows.iter().enumerate().any(|(place, row)| fails(demand, place, row)))
            .map(|(demand, _)| demand)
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
