//! Equations that are linear in some cells, by Gaussian elimination on their differences.

use super::line::Target;
use super::settle::{Mover, Tie};
use crate::model::{Budget, Cell, Real};
use crate::term::Sign;

impl Mover<'_> {
    /// The gaps of the equations that hold and that `cells` could break.
    fn equations(&self, target: Target, cells: &[Cell]) -> Option<Vec<Real>> {
        let is_at_risk = |held: &&Tie| {
            held.demand.relation.sign == Sign::Equal && cells.iter().any(|cell| held.cells.contains(cell))
        };
        let own = (target.row > 0).then_some((target.tie, target.row));
        let mut gaps = Vec::new();
        for (tie, count) in self.held.iter().filter(is_at_risk).map(|held| (held, usize::MAX)).chain(own) {
            let rows = self.rows(&tie.demand)?.into_iter().take(count);
            gaps.extend(rows.filter(|row| row.sign == Sign::Equal).map(|row| row.gap));
        }
        Some(gaps)
    }

    /// A basis of the null space of those equations' differences.
    pub(super) fn keeping_equations(&mut self, target: Target, cells: &[Cell]) -> Vec<Vec<Real>> {
        let Some(base) = self.equations(target, cells) else { return Vec::new() };
        let columns = self.differences(target, cells, &base);
        null_space(columns, &self.question.budget)
    }

    /// For each cell, how those equations' gaps change from `base` as it grows by 1, if that is known exactly.
    fn differences(&mut self, target: Target, cells: &[Cell], base: &[Real]) -> Vec<Option<Vec<Real>>> {
        let mut column = |cell: &Cell| {
            if base.is_empty() {
                return Some(Vec::new());
            }
            let line = self.line(std::slice::from_ref(cell), vec![Real::ONE]);
            let moved = self.visit(&line, &Real::ONE, |this| this.equations(target, cells))?;
            let change = |(new, old): (&Real, &Real)| if new == old { Real::ZERO } else { new - old };
            let column: Vec<Real> = moved.iter().zip(base).map(change).collect();
            (moved.len() == base.len() && column.iter().all(Real::is_exact)).then_some(column)
        };
        cells.iter().map(&mut column).collect()
    }

    /// Meets all `rows` of an equation at once, if they are linear in `cells`, as XᵀXβ = Xᵀy is in β.
    pub(super) fn eliminate(&mut self, tie: &Tie, rows: usize, cells: &[Cell]) -> Option<()> {
        let target = Target { tie, row: rows };
        let base = self.equations(target, cells).filter(|gaps| gaps.iter().all(Real::is_exact))?;
        let line = self.line(cells, vec![Real::ONE; cells.len()]);
        let mut gaps_at = |t: i64| self.visit(&line, &t.into(), |this| this.equations(target, cells));
        let (one, two) = (gaps_at(1)?, gaps_at(2)?);
        base.iter().zip(&one).zip(&two).all(|((base, one), two)| one - base == two - one).then_some(())?;
        let mut columns = self.differences(target, cells, &base);
        columns.push(Some(base));
        let step = null_space(columns, &self.question.budget).pop().filter(|step| step.last() == Some(&Real::ONE))?;
        let values = line.values_at(&Real::ZERO).zip(&step).map(|(start, step)| &start + step).collect();
        self.try_values(tie, rows, cells, values).then_some(())
    }
}

/// For each column that depends on those before it, the combination that shows so. A column that is `None` is left out.
fn null_space(columns: Vec<Option<Vec<Real>>>, budget: &Budget) -> Vec<Vec<Real>> {
    let width = columns.len();
    let mut reduced: Vec<(usize, Vec<Real>, Vec<Real>)> = Vec::new();
    let mut basis = Vec::new();
    for (place, column) in columns.into_iter().enumerate() {
        let Some(mut column) = column else { continue };
        if budget.spend((reduced.len() * (column.len() + width)) as u64).is_err() {
            break;
        }
        let mut step: Vec<Real> = (0..width).map(|other| i64::from(other == place).into()).collect();
        for (pivot, known, known_step) in &reduced {
            let Ok(factor) = column[*pivot].over(&known[*pivot]) else { continue };
            for (entry, other) in column.iter_mut().zip(known).chain(step.iter_mut().zip(known_step)) {
                *entry = &*entry - &(&factor * other);
            }
        }
        match column.iter().position(|entry| !entry.is_zero()) {
            Some(pivot) => reduced.push((pivot, column, step)),
            None => basis.push(step),
        }
    }
    basis
}
