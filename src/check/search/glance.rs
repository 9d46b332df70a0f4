//! A glance at a claim: one point in machine floats, to spare a proof that is bound to fail.
//!
//! It refutes nothing, so a fault here can only lose a proof. Where a lenient proof might assume its way around the
//! point, by cancelling a factor or choosing a root, it says nothing.

use super::Search;
use super::plan::{Palette, Plan, Sizes};
use super::survey::Role;
use crate::model::{Cell, Demand, Log, NoValue, Point, Real, Recall, Row};
use crate::term::{Binder, Function, Node, Operator, Range, Relation, Sign, Symbol, Term};

/// The operations of a glance at one size.
const WORK: u64 = 12_000;

/// How many cells are tried for one equation.
const CELLS: usize = 3;

/// The most steps of the secant method.
const SECANTS: usize = 8;

/// The relative width of the interval that stands for a root.
const ROOT: f64 = 1e-9;

/// An equation that the point must satisfy, with the cells that it reads.
struct Equation {
    demand: Demand,
    cells: Log,
    /// Where the point starts.
    gap: f64,
    is_premise: bool,
}

impl Search<'_> {
    /// Whether the claim, which ends in an equation, is seen to fail where the facts and the premises hold.
    pub fn fails_at_a_glance(&self) -> bool {
        let Some(conclusion) = self.question.claim.relations().last() else { return false };
        let conclusion = Demand::new(conclusion.clone());
        let glance = |sizes, palette| self.glance(&conclusion, Plan::new(0, sizes, palette));
        // With every size 1, sums and matrices are numbers, and cheap.
        let fails = || {
            (self.survey.has_sizes() && glance(Sizes::All(1), Palette::Below) == Some(true))
                || glance(Sizes::Falling, Palette::Below).or_else(|| glance(Sizes::Falling, Palette::Above))
                    == Some(true)
        };
        conclusion.relation.sign == Sign::Equal
            && fails()
            && !self.question.claim.sides().any(|side| side.any(&mut misleads))
    }

    /// Whether one of the claim's equations is seen to hold at a point that wasn't chosen for it.
    pub fn holds_at_a_glance(&self, equation: &Relation) -> bool {
        self.allow(WORK);
        let point = self.point(Plan::new(0, Sizes::Falling, Palette::Below));
        let rows = self.question.rows(&point, &Demand::new(equation.clone()), None);
        rows.is_ok_and(|rows| rows.iter().all(|row| row.gap.to_f64().abs() < ROOT && !row.fails()))
    }

    /// Whether `conclusion` is seen to fail. `None` if it is undefined, and may be defined at other numbers.
    fn glance(&self, conclusion: &Demand, plan: Plan) -> Option<bool> {
        self.allow(WORK);
        let mut point = self.point(plan);
        point.degree = point.degree.saturating_sub(2);
        let fails = |point: &Point, log: Option<&mut Log>| match self.question.rows(point, conclusion, log) {
            Ok(rows) => Some(rows.iter().any(Row::fails)),
            Err(trouble) => (trouble.why != NoValue::Undefined).then_some(false),
        };
        if self.question.facts.is_empty() && self.question.claim.premises().is_empty() {
            return fails(&point, None);
        }
        let mut read = Log::default();
        let fails_at_first = fails(&point, Some(&mut read))?;
        Some(
            fails_at_first
                && self
                    .meet_equations(&mut point, &read, plan)
                    .is_some_and(|has_moved| !has_moved || fails(&point, None) == Some(true)),
        )
    }

    /// Moves `point` to where the equations hold, and says whether that was needed.
    fn meet_equations(&self, point: &mut Point, read: &Log, plan: Plan) -> Option<bool> {
        let equations = self.equations(point, read)?;
        // A premise that holds by itself at size 1 may have a factor n − 1, which a proof would cancel.
        let is_degenerate = |equation: &Equation| equation.is_premise && equation.gap == 0.0;
        if plan.sizes == Sizes::All(1) && equations.iter().any(is_degenerate) {
            return None;
        }
        let mut moved: Vec<Cell> = Vec::new();
        let mut met: Vec<Equation> = Vec::new();
        for (equation, cells) in self.triangular(equations, read) {
            let is_stale = moved.iter().any(|cell| equation.cells.contains(cell));
            let gap = if is_stale { self.gap_at(point, &equation, None)? } else { equation.gap };
            if gap != 0.0 {
                let cell = self.solve_for_one(point, &equation, gap, &cells)?;
                let mut disturbed = met.iter().filter(|other| other.cells.contains(cell));
                disturbed.all(|other| self.gap_at(point, other, None) == Some(0.0)).then_some(())?;
                moved.push(cell.clone());
            }
            met.push(equation);
        }
        Some(!moved.is_empty())
    }

    /// The premises and the instances of the facts, where they are equations.
    fn equations(&self, point: &Point, read: &Log) -> Option<Vec<Equation>> {
        let mut equations = Vec::new();
        let mut all = read.clone();
        let mut add = |demand: Demand, is_premise, all: &mut Log| {
            let mut cells = Log::default();
            let gap = lone_gap(&self.question.rows(point, &demand, Some(&mut cells)).ok()?)?;
            cells.cells().iter().for_each(|cell| all.note(cell));
            equations.push(Equation { demand, cells, gap, is_premise });
            Some(())
        };
        for premise in self.question.claim.premises().iter().filter(|premise| premise.sign == Sign::Equal) {
            add(Demand::new(premise.clone()), true, &mut all)?;
        }
        for (demand, rows) in self.question.audit(point, &mut all).ok()? {
            let is_identity = rows.is_ok_and(|rows| lone_gap(&rows) == Some(0.0));
            if demand.relation.sign == Sign::Equal && !is_identity {
                add(demand, false, &mut all)?;
            }
        }
        Some(equations)
    }

    /// The equations in an order in which, as far as may be, each has cells that none before it reads. With each come
    /// the cells to solve it for, the best first.
    fn triangular(&self, mut equations: Vec<Equation>, read: &Log) -> Vec<(Equation, Vec<Cell>)> {
        let mut order = Vec::new();
        while !equations.is_empty() {
            let readers = |cell: &Cell| equations.iter().filter(|other| other.cells.contains(cell)).count();
            let is_real = |cell: &&Cell| self.survey.role(&cell.symbol) == Role::Real;
            let has_own =
                |equation: &Equation| equation.cells.cells().iter().filter(is_real).any(|cell| readers(cell) == 1);
            let place = equations.iter().position(has_own).unwrap_or(0);
            let Equation { demand, cells, .. } = &equations[place];
            let mut cells: Vec<Cell> = cells.cells().iter().filter(is_real).cloned().collect();
            // A root in a name that the conclusion lacks may be that of a factor which a proof would cancel.
            cells
                .sort_by_cached_key(|cell| (readers(cell), !is_isolated(&demand.relation, cell), !read.contains(cell)));
            order.push((equations.swap_remove(place), cells));
        }
        order.reverse();
        order
    }

    fn gap_at(&self, point: &Point, equation: &Equation, recall: Option<&Recall>) -> Option<f64> {
        lone_gap(&self.question.rows_again(point, &equation.demand, recall)?)
    }

    /// Moves one of `cells` to where the equation, which is `gap` from holding, holds.
    fn solve_for_one<'c>(
        &self,
        point: &mut Point,
        equation: &Equation,
        gap: f64,
        cells: &'c [Cell],
    ) -> Option<&'c Cell> {
        let relation = &equation.demand.relation;
        cells.iter().take(CELLS).find(|&cell| {
            let Some(start) = point.get(cell) else { return false };
            let is_solved =
                self.secant(point, equation, cell, (start.to_f64(), gap)).is_some_and(|(root, is_linear)| {
                    let is_generic = (root - root.round()).abs() > 1e-6 || cells.len() == 1 || !has_product(relation);
                    let is_only = is_linear || (root > 0.0 && has_one_root(&relation.difference(), &cell.symbol));
                    is_isolated(relation, cell) || (is_generic && is_only)
                });
            if !is_solved {
                point.set(cell, start);
            }
            is_solved
        })
    }

    /// Leaves `cell` at a root, which it gives, with whether the first secant found it.
    fn secant(&self, point: &mut Point, equation: &Equation, cell: &Cell, mut last: (f64, f64)) -> Option<(f64, bool)> {
        let (mut value, recall) = (1.25 * last.0, Recall::besides(std::slice::from_ref(cell)));
        for step in 0..SECANTS {
            point.set(cell, Real::around(value, ROOT));
            let gap = self.gap_at(point, equation, recall.as_ref())?;
            if gap == 0.0 {
                return Some((value, step <= 1));
            }
            (value, last) = (value - gap * (value - last.0) / (gap - last.1), (value, gap));
            if value.is_nan() || value.abs() > 1e6 {
                break;
            }
        }
        None
    }
}

/// lhs − rhs, which is 0 if it may be. Of several rows, at most one may fail.
fn lone_gap(rows: &[Row]) -> Option<f64> {
    let gap = |row: &Row| Some(row.gap.to_f64()).filter(|gap| gap.is_finite());
    rows.iter().try_fold(0.0, |found, row| match gap(row)? {
        gap if row.fails() => (found == 0.0).then_some(gap),
        _ => Some(found),
    })
}

/// Whether one side is just the name, the call or the expectation that `cell` belongs to.
fn is_isolated(equation: &Relation, cell: &Cell) -> bool {
    let is_own = |side: &Term| match &**side {
        Node::Expectation(inner) | Node::Entry(inner, ..) => inner.head() == Some(&cell.symbol),
        _ => side.head() == Some(&cell.symbol),
    };
    [(&equation.lhs, &equation.rhs), (&equation.rhs, &equation.lhs)]
        .into_iter()
        .any(|(side, other)| is_own(side) && !other.mentions(&cell.symbol))
}

/// Whether `term` takes each value at one positive value of `name` at most, as far as its form shows.
fn has_one_root(term: &Term, name: &Symbol) -> bool {
    let mut parts = Vec::new();
    term.each_child(&mut |part| parts.extend(part.mentions(name).then_some(part)));
    match (&**term, &parts[..]) {
        (Node::Name(..), []) => true,
        (Node::Pow(base, _), _) if may_turn(base, true) && base.mentions(name) => false,
        (Node::Apply(Function::Abs | Function::Sin | Function::Cos, _), _) => false,
        (_, [part]) => has_one_root(part, name),
        _ => false,
    }
}

fn has_product(equation: &Relation) -> bool {
    let mut is_product = |part: &Term| matches!(**part, Node::Mul(_) | Node::Div(..) | Node::Pow(..));
    equation.lhs.any(&mut is_product) || equation.rhs.any(&mut is_product)
}

/// Whether the value of `part` at one point may not be the one that a proof gives it. The sign in |a − b| or
/// √((a − b)²) may be assumed, and a series or the bounds of an integral have only stand-ins.
fn misleads(part: &Term) -> bool {
    match &**part {
        Node::Apply(Function::Abs, inner) => may_turn(inner, true),
        Node::Apply(Function::Sqrt, inner) => may_turn(inner, false),
        Node::Pow(inner, power) => !power.as_number().is_some_and(|power| power.is_int()) && may_turn(inner, false),
        Node::Big(Operator::Sum | Operator::Product, Binder { range: Range::Between(_, end), .. }, _) => {
            **end == Node::Infinity
        }
        // A proof works out the integral of a polynomial.
        Node::Big(Operator::Integral, Binder { range: Range::Between(..), .. }, integrand) => {
            !integrand.any(&mut |part| matches!(**part, Node::Call(_) | Node::Apply(..)))
        }
        Node::Derivative(body, _) => body.any(&mut |part| matches!(**part, Node::Big(Operator::Integral, ..))),
        _ => false,
    }
}

/// Whether `term` has a factor of unknown sign that is squared.
fn may_turn(term: &Term, is_squared: bool) -> bool {
    match &**term {
        Node::Add(_) | Node::Apply(Function::Log | Function::Sin | Function::Cos | Function::Tan, _) => is_squared,
        Node::Mul(factors) => factors.iter().any(|factor| may_turn(factor, is_squared)),
        Node::Div(above, below) => may_turn(above, is_squared) || may_turn(below, is_squared),
        Node::Neg(inner) => may_turn(inner, is_squared),
        Node::Pow(base, power) => may_turn(base, is_squared || power.as_number().is_some()),
        Node::Defined(defined) => may_turn(&defined.body, is_squared),
        _ => false,
    }
}
