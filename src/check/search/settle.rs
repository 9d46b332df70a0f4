//! Moving a point until the facts hold and the sides are defined, for a scattered point almost never satisfies an
//! equation. The demands are met one by one, each without breaking those before it.

use fastrand::Rng;
use smallvec::SmallVec;

use super::plan::shuffle;
use super::survey::{Role, Survey};
use super::{Effort, Search};
use crate::model::{Cell, Demand, Log, NoValue, Point, Question, Real, Row, Rows, Trouble};
use crate::term::{Node, Sign};

/// How often the demands are gone through. Each time can bring up one more thing that a side lacks.
const PASSES: usize = 10;

/// The relative width of the interval that stands for an irrational root.
pub(super) const ROOT: f64 = 1e-13;

/// The values that some cells had been set to.
type Former = SmallVec<[Option<Real>; 4]>;

/// A demand, with the cells that it reads.
pub(super) struct Tie {
    pub demand: Demand,
    pub cells: Log,
}

pub(super) struct Mover<'a> {
    pub question: &'a Question<'a>,
    pub survey: &'a Survey,
    pub point: Point,
    pub rng: Rng,
    /// Whether to look for every kind of root, and not stop at the handiest.
    pub roving: bool,
    /// Whether to meet the rows of an equation all at once. One by one is slower, and leaves plainer numbers.
    hasty: bool,
    pub pinned: &'a [Cell],
    /// The demands that have been met.
    pub held: Vec<Tie>,
}

impl Search<'_> {
    /// A point like `point` at which the facts and the goals seem to hold. The `pinned` cells keep their values.
    pub(super) fn settle(&self, point: Point, seed: u64, goals: &[Demand], pinned: &[Cell]) -> Result<Point, NoValue> {
        let (question, survey) = (&self.question, &*self.survey);
        let mut mover = Mover {
            question,
            survey,
            point,
            rng: Rng::with_seed(seed),
            roving: seed % 3 == 1,
            hasty: self.effort != Effort::Full,
            pinned,
            held: Vec::new(),
        };
        let mut lacks = Vec::new();
        for _ in 0..PASSES {
            let Some(demands) = mover.outstanding(goals, &mut lacks)? else { return Ok(mover.point) };
            mover.meet_all(demands)?;
        }
        Err(NoValue::Undefined)
    }
}

/// An equation between enclosures passes here, and is verified later.
pub(super) fn passes(row: &Row) -> bool {
    row.holds().unwrap_or(row.sign == Sign::Equal)
}

impl Mover<'_> {
    /// All the demands, unless they all hold. What an undefined part lacks is added to `lacks`, and is a demand too.
    fn outstanding(&mut self, goals: &[Demand], lacks: &mut Vec<Demand>) -> Result<Option<Vec<Demand>>, NoValue> {
        let mut log = Log::default();
        let mut evaluate = |demand: Demand| (self.question.rows(&self.point, &demand, Some(&mut log)), demand);
        let claimed: Vec<_> = (self.question.claim.relations())
            .filter(|&relation| goals.iter().all(|goal| goal.relation != *relation))
            .map(|relation| evaluate(Demand::new(relation.clone())))
            .collect();
        let goals: Vec<_> = goals.iter().cloned().map(evaluate).map(|(rows, demand)| (demand, rows)).collect();
        let mut audit = self.question.audit(&self.point, &mut log)?;
        audit.extend(goals);
        let is_unmet = audit.iter().any(|(_, rows)| rows.as_ref().is_ok_and(|rows| !rows.iter().all(passes)));
        let (demands, rows): (Vec<_>, Vec<_>) = audit.into_iter().unzip();
        let mut is_undefined = false;
        for Trouble { why, lack } in claimed.into_iter().map(|(rows, _)| rows).chain(rows).filter_map(Result::err) {
            match lack {
                Some(lack) if !lacks.contains(&lack) => lacks.push(lack),
                None if !is_unmet || matches!(why, NoValue::Opaque | NoValue::Work) => return Err(why),
                _ => {}
            }
            is_undefined = true;
        }
        Ok((is_unmet || is_undefined).then(|| lacks.iter().cloned().chain(demands).collect()))
    }

    /// Meets the demands in turn, or stops early when a size has changed, and with it the demands.
    fn meet_all(&mut self, demands: Vec<Demand>) -> Result<(), NoValue> {
        let mut ties: Vec<Tie> = demands.into_iter().map(|demand| self.tie(demand)).collect();
        ties.sort_by_cached_key(|tie| self.urgency(tie));
        self.held.clear();
        for tie in ties {
            let Some(rows) = self.rows(&tie.demand) else { continue };
            if !rows.iter().all(passes) {
                if !self.meet(&tie, &rows) {
                    return Err(if self.question.budget.left() == 0 { NoValue::Work } else { NoValue::Undefined });
                }
                if self.is_about_integers(&tie) && tie.cells.cells().iter().any(|cell| self.role(cell) >= Role::Index) {
                    break;
                }
            }
            self.held.push(tie);
        }
        Ok(())
    }

    fn tie(&self, demand: Demand) -> Tie {
        let mut cells = Log::default();
        drop(self.question.rows(&self.point, &demand, Some(&mut cells)));
        Tie { demand, cells }
    }

    /// Sizes come first, then signs of single names, linear equations, other equations, and other inequalities.
    fn urgency(&self, tie: &Tie) -> u8 {
        let relation = &tie.demand.relation;
        let is_curved =
            || relation.difference().any(&mut |part| matches!(**part, Node::Pow(..) | Node::Covariance(..)));
        match relation.sign {
            _ if self.is_about_integers(tie) => 0,
            Sign::Equal => 2 + u8::from(is_curved()),
            _ if tie.cells.cells().len() == 1 => 1,
            _ => 4,
        }
    }

    pub fn role(&self, cell: &Cell) -> Role {
        self.survey.role(&cell.symbol)
    }

    fn is_about_integers(&self, tie: &Tie) -> bool {
        tie.cells.cells().iter().all(|cell| self.role(cell) > Role::Real)
    }

    pub fn rows(&self, demand: &Demand) -> Option<Rows> {
        self.question.rows(&self.point, demand, None).ok()
    }

    /// Whether `cell` may be changed for the sake of `tie`.
    pub fn is_free(&self, cell: &Cell, tie: &Tie) -> bool {
        !self.pinned.contains(cell)
            && self.point.get(cell).is_some_and(|value| value.is_exact())
            && (self.role(cell) < Role::Index || self.is_about_integers(tie))
    }

    /// Whether the first `count` rows of `tie` hold, and whatever was met before and reads a cell that has `changed`.
    pub fn is_met(&self, tie: &Tie, count: usize, changed: &[Cell]) -> bool {
        let holds = |demand, count| self.rows(demand).is_some_and(|rows| rows.iter().take(count).all(passes));
        let mut touched = self.held.iter().filter(|held| changed.iter().any(|cell| held.cells.contains(cell)));
        holds(&tie.demand, count) && touched.all(|held| holds(&held.demand, usize::MAX))
    }

    fn meet(&mut self, tie: &Tie, rows: &Rows) -> bool {
        let mut groups = self.groups(tie);
        let is_about_one_matrix = groups.len() == 1;
        if (!self.roving || rows.len() > 1) && self.assign(tie, rows, &mut groups)
            || is_about_one_matrix && self.mould(tie, &groups)
        {
            return true;
        }
        if self.hasty && tie.demand.relation.sign == Sign::Equal && rows.len() > 1 {
            groups.sort_by_key(Vec::len);
            let mut enough = groups.iter().filter(|cells| cells.len() >= rows.len());
            if enough.any(|cells| self.eliminate(tie, rows.len(), cells).is_some()) {
                return true;
            }
        }
        let before = self.point.cells.clone();
        let is_met = (0..rows.len()).all(|row| {
            let Some(rows) = self.rows(&tie.demand) else { return false };
            shuffle(&mut self.rng, &mut groups);
            rows.get(row).is_none_or(passes) || self.meet_row(tie, row, &groups)
        });
        if !is_met {
            self.point.cells = before;
        }
        is_met
            || !is_about_one_matrix && self.mould(tie, &groups)
            || tie.demand.relation.sign == Sign::Equal && self.converge(tie)
    }

    /// The free cells of a tie, by name.
    fn groups(&self, tie: &Tie) -> Vec<Vec<Cell>> {
        let mut groups: Vec<Vec<Cell>> = Vec::new();
        for cell in tie.cells.cells().iter().filter(|cell| self.is_free(cell, tie)) {
            match groups.iter_mut().rfind(|group| group[0].symbol == cell.symbol) {
                Some(group) => group.push(cell.clone()),
                None => groups.push(vec![cell.clone()]),
            }
        }
        groups
    }

    /// Meets an equation in which each row is linear in one cell of a name, as V is in Cov(y) = σ²V.
    fn assign(&mut self, tie: &Tie, rows: &Rows, groups: &mut [Vec<Cell>]) -> bool {
        let relation = &tie.demand.relation;
        if relation.sign != Sign::Equal || !rows.iter().all(|row| row.gap.is_exact()) {
            return false;
        }
        shuffle(&mut self.rng, groups);
        groups.sort_by_key(|cells| {
            ![&relation.lhs, &relation.rhs].iter().any(|side| side.head() == Some(&cells[0].symbol))
        });
        groups.iter().filter(|cells| cells.len() == rows.len()).any(|cells| {
            let line = self.line(cells, vec![Real::ONE; cells.len()]);
            let Some(moved) = self.visit(&line, &Real::ONE, |this| this.rows(&tie.demand)) else { return false };
            let root = |(cell, (row, moved)): (&Cell, (&Row, &Row))| {
                Some(&self.point.get(cell)? - &row.gap.over(&(&moved.gap - &row.gap)).ok()?).filter(Real::is_exact)
            };
            let roots = cells.iter().zip(rows.iter().zip(&moved)).map(root).collect::<Option<Vec<_>>>();
            roots.is_some_and(|roots| self.try_values(tie, usize::MAX, cells, roots))
        })
    }

    /// Gives `cells` these values if that meets the first `count` rows of `tie`, and else leaves them as they were.
    pub fn try_values(&mut self, tie: &Tie, count: usize, cells: &[Cell], values: Vec<Real>) -> bool {
        let suits = |(cell, value): (&Cell, &Real)| match self.role(cell) {
            Role::Real => true,
            Role::Size => value.whole().is_some_and(|size| size >= 0),
            Role::Integer | Role::Index => value.is_integer(),
        };
        if !cells.iter().zip(&values).all(suits) {
            return false;
        }
        let old = self.put(cells, values);
        let is_met = self.is_met(tie, count, cells);
        if !is_met {
            self.restore(cells, old);
        }
        is_met
    }

    pub fn put(&mut self, cells: &[Cell], values: impl IntoIterator<Item = Real>) -> Former {
        cells.iter().zip(values).map(|(cell, value)| self.point.cells.insert(cell.clone(), value)).collect()
    }

    pub fn restore(&mut self, cells: &[Cell], old: Former) {
        for (cell, value) in cells.iter().zip(old) {
            match value {
                Some(value) => self.point.set(cell, value),
                None => drop(self.point.cells.remove(cell)),
            }
        }
    }
}
