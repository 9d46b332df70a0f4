//! Making a counterexample small and plain enough to check by eye.

use super::Search;
use super::plan::Plan;
use super::survey::Role;
use crate::model::{Cell, Counterexample, Demand, Point, Real};
use crate::term::{Claim, Sign, Statement};

/// The operations that each stage may take.
const SHRINK_WORK: u64 = 200_000;

/// The plainest numbers, in order, as fractions.
const PLAIN: [(i64, i64); 10] = [(0, 1), (1, 1), (2, 1), (-1, 1), (3, 1), (1, 2), (4, 1), (-2, 1), (5, 1), (1, 4)];

/// The sizes to try in place of a larger one.
const SMALL_SIZES: i64 = 8;

/// How many fresh points are tried at a smaller size.
const FRESH_PLANS: u64 = 5;

/// In how many ways the equations are mended after one value is changed.
const MENDINGS: u64 = 4;

impl Search<'_> {
    pub(super) fn shrink(&self, found: Counterexample) -> Counterexample {
        self.allow(SHRINK_WORK);
        let mut best = found;
        while let Some(smaller) = self.smaller(&best) {
            best = smaller;
        }
        best = self.tidier(&best).unwrap_or(best);
        self.allow(SHRINK_WORK);
        best = self.plainer(best);
        best = self.levelled(best);
        self.plainer(best)
    }

    fn cells(&self, found: &Counterexample) -> Vec<Cell> {
        self.question.exhibit(found).map(|exhibit| exhibit.cells).unwrap_or_default()
    }

    fn sizes(&self, found: &Counterexample) -> Vec<(Cell, i64)> {
        let sizes = self.cells(found).into_iter().filter(|cell| self.survey.role(&cell.symbol) == Role::Size);
        sizes
            .filter_map(|cell| Some((found.point().get(&cell)?.whole()?, cell)))
            .map(|(size, cell)| (cell, size))
            .collect()
    }

    /// A counterexample with a smaller total of sizes.
    fn smaller(&self, found: &Counterexample) -> Option<Counterexample> {
        let sizes = self.sizes(found);
        let total = |sizes: &[(Cell, i64)]| sizes.iter().map(|(_, size)| size.abs()).sum::<i64>();
        let largest = sizes.iter().map(|&(_, size)| size).max()?;
        // Sizes that must be equal can only fall together.
        let capped = below(largest).map(|cap| (None, cap));
        let single = sizes.iter().flat_map(|(cell, size)| below(*size).map(move |cap| (Some(cell), cap)));
        capped.chain(single.filter(|_| sizes.len() > 1)).find_map(|(only, cap)| {
            let is_capped = |cell: &Cell| only.is_none_or(|only| only == cell);
            let lowered =
                sizes.iter().map(|(cell, size)| (cell.clone(), if is_capped(cell) { cap.min(*size) } else { *size }));
            let preset: Vec<_> = lowered.collect();
            let pinned: Vec<Cell> = only.into_iter().cloned().collect();
            let mut point = found.point().clone();
            preset.iter().for_each(|(cell, size)| point.set(cell, (*size).into()));
            let fresh = (0..FRESH_PLANS).map(|number| self.try_plan(Plan::nth(number), &preset, &pinned));
            let mut tries = std::iter::once(self.question.examine(&point)).chain(fresh).flatten().flatten();
            tries.find(|smaller| {
                let new = self.sizes(smaller);
                is_like(smaller, found) && !new.is_empty() && total(&new) < total(&sizes)
            })
        })
    }

    /// A counterexample of the same sizes with rational values and fair coins, unless `found` is one.
    fn tidier(&self, found: &Counterexample) -> Option<Counterexample> {
        let is_tidy = |point: &Point| point.chance.odds == [1, 1] && point.cells.values().all(Real::is_exact);
        if is_tidy(found.point()) {
            return None;
        }
        let sizes = self.sizes(found);
        let pinned: Vec<Cell> = sizes.iter().map(|(cell, _)| cell.clone()).collect();
        let tries = (0..FRESH_PLANS).map(|number| self.try_plan(Plan::nth(number).fairly(), &sizes, &pinned));
        tries.flatten().flatten().find(|tidier| is_like(tidier, found) && is_tidy(tidier.point()))
    }

    /// Gives one plain value to all cells that have the same, for they may have to be equal.
    fn levelled(&self, mut best: Counterexample) -> Counterexample {
        let mut cells = self.cells(&best);
        cells.retain(|cell| self.survey.role(&cell.symbol) == Role::Real);
        while let Some(current) = cells.first().and_then(|cell| best.point().get(cell)) {
            let equal: Vec<Cell> =
                cells.extract_if(.., |cell| best.point().get(cell).as_ref() == Some(&current)).collect();
            let mut values = plain_values(&current, Role::Real).filter(|_| equal.len() > 1);
            let plainer = values.find_map(|value| {
                let mut point = best.point().clone();
                equal.iter().for_each(|cell| point.set(cell, value.clone()));
                self.question.examine(&point).ok()?.filter(|found| is_like(found, &best))
            });
            best = plainer.unwrap_or(best);
        }
        best
    }

    /// Gives each cell in turn the plainest value that it can have.
    fn plainer(&self, mut best: Counterexample) -> Counterexample {
        let cells = self.cells(&best);
        let premises = self.premises(&best);
        let is_equation = |statement: &Statement| matches!(statement, Statement::Holds { relation, .. } if relation.sign == Sign::Equal);
        let is_tied = !premises.is_empty() || self.question.facts.iter().any(|fact| is_equation(&fact.statement));
        let clutter =
            |point: &Point| cells.iter().filter_map(|cell| point.get(cell)).map(|value| clutter(&value)).sum::<usize>();
        let (mut pinned, free): (Vec<Cell>, Vec<Cell>) =
            cells.iter().cloned().partition(|cell| self.survey.role(&cell.symbol) == Role::Size);
        for cell in free {
            let Some(current) = best.point().get(&cell) else { continue };
            pinned.push(cell.clone());
            let role = self.survey.role(&cell.symbol);
            let plainer = plain_values(&current, role).find_map(|value| {
                let mut point = best.point().clone();
                point.set(&cell, value);
                let mended = |seed| self.settle(point.clone(), seed, &premises, &pinned).ok();
                let points =
                    std::iter::once(point.clone()).chain((0..if is_tied { MENDINGS } else { 0 }).map_while(mended));
                let mut found = points.filter_map(|point| self.question.examine(&point).ok()?);
                found.find(|found| is_like(found, &best) && clutter(found.point()) < clutter(best.point()))
            });
            match plainer {
                Some(found) => best = found,
                // It may yet follow from the cells after it.
                None => drop(pinned.pop()),
            }
            if self.question.budget.left() == 0 {
                break;
            }
        }
        best
    }

    /// The system that holds at a counterexample to an arrow.
    fn premises(&self, found: &Counterexample) -> Vec<Demand> {
        match self.question.claim {
            Claim::Holds(_) => Vec::new(),
            Claim::Implies(before, after) | Claim::Equivalent(before, after) => {
                super::demands(if found.is_converse() { after } else { before })
            }
        }
    }
}

fn below(size: i64) -> impl Iterator<Item = i64> {
    (1..size.min(SMALL_SIZES)).chain((size > SMALL_SIZES).then_some(size - 1))
}

/// What was said of one counterexample must stay true of a smaller one.
fn is_like(a: &Counterexample, b: &Counterexample) -> bool {
    a.is_converse() == b.is_converse()
}

/// The values that are plainer than `current`. An index stays in its range if it is in it.
fn plain_values(current: &Real, role: Role) -> impl Iterator<Item = Real> {
    let (limit, is_inside) = (clutter(current), role == Role::Index && current.to_f64() >= 1.0);
    let values = PLAIN
        .into_iter()
        .filter(move |&(above, below)| (role == Role::Real || below == 1) && (!is_inside || above >= 1));
    let to_parts = [1, 10, 100].map(|parts| Real::fraction((current.to_f64() * parts as f64).round() as i64, parts));
    let rounded = [10, -10, 100, -100, 1000, -1000].map(Real::from).into_iter().chain(to_parts);
    values
        .map(|(above, below)| Real::fraction(above, below))
        .chain(rounded.filter(move |_| role == Role::Real))
        .filter(move |value| clutter(value) < limit)
}

/// How hard a number is to reckon with.
fn clutter(value: &Real) -> usize {
    const IRRATIONAL: usize = 60;
    let plain = PLAIN.iter().position(|&(above, below)| Real::fraction(above, below) == *value);
    plain.unwrap_or_else(|| if value.is_exact() { PLAIN.len() + 3 * value.to_string().len() } else { IRRATIONAL })
}
