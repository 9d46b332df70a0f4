//! Meeting several equations at once by Newton's method, when no line keeps the earlier ones: E(X) = 0 with Var(X) = 7.

use super::settle::{Mover, ROOT, Tie};
use super::survey::Role;
use crate::model::{Cell, Real};
use crate::term::Sign;

/// The most equations that are solved together.
const EQUATIONS: usize = 16;

const ITERATIONS: usize = 30;

impl Mover<'_> {
    pub(super) fn converge(&mut self, tie: &Tie) -> bool {
        let (held, before) = (std::mem::take(&mut self.held), self.point.cells.clone());
        let moved = self.iterate(&linked(tie, &held));
        self.held = held;
        let is_met = moved.is_some_and(|cells| self.is_met(tie, usize::MAX, &cells));
        if !is_met {
            self.point.cells = before;
        }
        is_met
    }

    /// Moves one cell for each equation until they settle, and returns those cells.
    fn iterate(&mut self, ties: &[&Tie]) -> Option<Vec<Cell>> {
        let (mut zeros, mut cells) = (Vec::new(), Vec::new());
        for tie in ties {
            zeros.extend((0..self.rows(&tie.demand)?.len()).map(|row| (&tie.demand, row)));
            for cell in tie.cells.cells() {
                if self.role(cell) == Role::Real && !self.pinned.contains(cell) && !cells.contains(&cell) {
                    cells.push(cell);
                }
            }
        }
        for _ in 0..if zeros.len() <= EQUATIONS { ITERATIONS } else { 0 } {
            let unknowns = self.question.unknowns(&self.point, &zeros, &cells)?;
            let gaps = self.question.gaps(&self.point, &zeros, None)?;
            let mut is_still = true;
            for unknown in &unknowns {
                let (value, step) = (self.point.get(unknown.cell)?.to_f64(), unknown.response(&gaps).to_f64());
                is_still &= step.abs() <= ROOT * (1.0 + value.abs());
                // What rounding leaves of 0 would be shown as a number of its own.
                let next = if (value - step).abs() < 16.0 * f64::EPSILON { 0.0 } else { value - step };
                self.point.set(unknown.cell, Real::around(next, ROOT));
            }
            cells = unknowns.iter().map(|unknown| unknown.cell).collect();
            if is_still {
                return Some(cells.into_iter().cloned().collect());
            }
        }
        None
    }
}

/// An equation, and those that share cells with it or with one another.
fn linked<'a>(tie: &'a Tie, held: &'a [Tie]) -> Vec<&'a Tie> {
    let mut others: Vec<&Tie> = held.iter().filter(|held| held.demand.relation.sign == Sign::Equal).collect();
    let (mut linked, mut next) = (vec![tie], 0);
    while let Some(&last) = linked.get(next) {
        linked.extend(others.extract_if(.., |other| last.cells.cells().iter().any(|cell| other.cells.contains(cell))));
        next += 1;
    }
    linked
}
