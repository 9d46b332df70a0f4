//! Meeting one row of a demand by moving along a line, in a direction that keeps the equations before it.

use std::cmp::Ordering;
use std::rc::Rc;

use super::plan::{pick, shuffle};
use super::settle::{Mover, ROOT, Tie};
use super::survey::Role;
use crate::model::{Cell, Precision, Real, Recall};
use crate::term::{Rational, Sign};

/// Values to try, in order of size, as fractions.
const GRID: [(i64, i64); 21] = [
    (-100_000, 1),
    (-300, 1),
    (-20, 1),
    (-5, 1),
    (-3, 1),
    (-2, 1),
    (-1, 1),
    (-1, 2),
    (-1, 1000),
    (0, 1),
    (1, 1000),
    (1, 2),
    (999, 1000),
    (1, 1),
    (3, 2),
    (2, 1),
    (3, 1),
    (5, 1),
    (20, 1),
    (300, 1),
    (100_000, 1),
];

/// How far from a root an inequality is tried, as fractions. The last few are for narrow intervals.
const OFFSETS: [(i64, i64); 11] = [
    (1, 1),
    (-1, 1),
    (1, 2),
    (-1, 2),
    (0, 1),
    (1, 10),
    (-1, 10),
    (1, 1000),
    (-1, 1000),
    (1, 1_000_000_000),
    (-1, 1_000_000_000),
];

/// How many lines are tried for each name.
const LINES: usize = 6;

/// How many lines are searched for a root that no formula gives.
const SCANS: usize = 4;

/// How many chords of a quadric are tried.
const CHORDS: usize = 8;

/// The most rounds in finding a root, and how many of the first only halve its interval.
const BISECTIONS: usize = 100;
const HALVINGS: usize = 8;

/// A gap that grows so many times as the interval shrinks has a pole there.
const POLE: f64 = 1e4;

/// The points start + t·step.
pub(super) struct Line {
    cells: Vec<Cell>,
    start: Vec<Real>,
    /// None is zero.
    step: Vec<Real>,
    /// The values of the parts that stay as they are along it.
    recall: Option<Rc<Recall>>,
}

impl Line {
    fn new(cells: Vec<Cell>, start: Vec<Real>, step: Vec<Real>) -> Self {
        Line { recall: Recall::besides(&cells).map(Rc::new), cells, start, step }
    }

    fn at(&self, t: &Real) -> Vec<Real> {
        self.values_at(t).collect()
    }

    pub fn values_at(&self, t: &Real) -> impl Iterator<Item = Real> {
        self.start.iter().zip(&self.step).map(move |(start, step)| start + &(step * t))
    }

    /// The t at which the first cell has `value`.
    fn reaching(&self, value: &Real) -> Option<Real> {
        (value - self.start.first()?).over(self.step.first()?).ok()
    }
}

/// The row that is to be met.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub tie: &'a Tie,
    pub row: usize,
}

impl Mover<'_> {
    /// `groups` has the cells that may move, by name.
    pub(super) fn meet_row(&mut self, tie: &Tie, row: usize, groups: &[Vec<Cell>]) -> bool {
        let target = Target { tie, row };
        let all = groups.concat();
        let is_level = all.len() > 1 && all.iter().all(|cell| self.point.get(cell) == self.point.get(&all[0]));
        if is_level && self.solve(target, &self.line(&all, vec![Real::ONE; all.len()])) {
            return true;
        }
        let (mut tried, linked) = (Vec::new(), self.linked(tie, all.clone()));
        let mut sets: Vec<&[Cell]> = groups.iter().map(Vec::as_slice).collect();
        // Moments are dear to mend, and integers are rarely roots.
        sets.sort_by_key(|cells| (self.role(&cells[0]) > Role::Real, cells[0].symbol.kind().random && !self.roving));
        sets.extend(linked.as_deref());
        let here = self.rows(&tie.demand).and_then(|rows| Some(rows.get(row)?.gap.clone()));
        for cells in sets {
            for line in self.lines(target, cells) {
                if self.gap(target, &line, &3.into()) == here {
                    continue;
                }
                if self.roving && tried.len() < SCANS && self.scan(target, &line) || self.solve(target, &line) {
                    return true;
                }
                tried.push(line);
            }
        }
        shuffle(&mut self.rng, &mut tried);
        tried.sort_by_key(|line| line.cells.len() > 1);
        self.chord(target, &all) || tried.iter().take(SCANS).any(|line| self.scan(target, line))
    }

    /// `cells` with the free cells of the equations that they are in, if they are in any.
    fn linked(&self, tie: &Tie, mut cells: Vec<Cell>) -> Option<Vec<Cell>> {
        let mut is_linked = tie.cells.cells().len() > 1 && self.rows(&tie.demand)?.len() > 1;
        for held in self.held.iter().rev().filter(|held| held.demand.relation.sign == Sign::Equal) {
            if cells.iter().any(|cell| held.cells.contains(cell)) {
                is_linked = true;
                let more = held.cells.cells().iter().filter(|cell| self.is_free(cell, tie) && !cells.contains(cell));
                cells.extend(more.cloned().collect::<Vec<_>>());
            }
        }
        (is_linked && !cells.is_empty()).then_some(cells)
    }

    /// Lines along which only `cells` move, and the equations that hold stay true if they are linear in them.
    fn lines(&mut self, target: Target, cells: &[Cell]) -> Vec<Line> {
        let mut cells = cells.to_vec();
        shuffle(&mut self.rng, &mut cells);
        let values: Vec<Real> = cells.iter().filter_map(|cell| self.point.get(cell)).collect();
        let mut steps = self.keeping_equations(target, &cells);
        // A row of a matrix equation may not depend on the first few.
        steps.truncate(if target.row > 0 || cells[0].symbol.kind().shape.is_some() { LINES * LINES } else { LINES });
        if cells.len() > 1 {
            // Scaling them all keeps their signs, and shifting them all keeps their variance.
            steps.extend([values.clone(), vec![Real::ONE; cells.len()]]);
        }
        let recall = Recall::besides(&cells).map(Rc::new);
        let line = |step| Line { recall: recall.clone(), ..self.line(&cells, step) };
        steps.into_iter().map(line).filter(|line| !line.cells.is_empty()).collect()
    }

    pub(super) fn line(&self, cells: &[Cell], step: Vec<Real>) -> Line {
        let moving = cells.iter().cloned().zip(step).filter(|(_, step)| !step.is_zero());
        let (cells, step): (Vec<_>, Vec<_>) = moving.unzip();
        let start = cells.iter().filter_map(|cell| self.point.get(cell)).collect();
        Line::new(cells, start, step)
    }

    /// Looks at the point that is at `t` on the line.
    pub(super) fn visit<T>(&mut self, line: &Line, t: &Real, look: impl FnOnce(&Self) -> T) -> T {
        let old = self.put(&line.cells, line.values_at(t));
        let seen = look(self);
        self.restore(&line.cells, old);
        seen
    }

    fn gap(&mut self, target: Target, line: &Line, t: &Real) -> Option<Real> {
        let rows = |this: &Self| this.question.rows_again(&this.point, &target.tie.demand, line.recall.as_deref());
        Some(self.visit(line, t, rows)?.get(target.row)?.gap.clone())
    }

    fn try_at(&mut self, target: Target, line: &Line, t: &Real) -> bool {
        t.is_exact() && self.try_values(target.tie, target.row + 1, &line.cells, line.at(t))
    }

    fn is_equation(&self, target: Target) -> bool {
        target.tie.demand.relation.sign == Sign::Equal
    }

    /// Tries where the gap would vanish or turn, if it were linear, quadratic or a ratio of linear terms.
    fn solve(&mut self, target: Target, line: &Line) -> bool {
        let samples = [0, 1, 2].map(|t| self.gap(target, line, &t.into()));
        let [Some(g0), Some(g1), Some(g2)] = &samples else { return false };
        let (mut roots, turn) = landmarks(g0, g1, g2);
        shuffle(&mut self.rng, &mut roots);
        if self.is_equation(target) {
            return roots.iter().any(|root| self.try_at(target, line, root));
        }
        let mut offsets = OFFSETS;
        if self.roving {
            shuffle(&mut self.rng, &mut offsets[..7]);
        }
        let is_whole = self.role(&line.cells[0]) > Role::Real;
        roots.iter().chain(&turn).filter_map(|root| rounded(root, is_whole)).any(|root| {
            offsets.iter().any(|&(above, below)| self.try_at(target, line, &(&root + &Real::fraction(above, below))))
        })
    }

    /// Tries plain values, and then the roots that lie between them.
    fn scan(&mut self, target: Target, line: &Line) -> bool {
        let mut ts: Vec<Real> =
            GRID.iter().filter_map(|&(above, below)| line.reaching(&Real::fraction(above, below))).collect();
        if self.role(&line.cells[0]) > Role::Real {
            ts.extend((4..=12).filter_map(|value| line.reaching(&value.into())));
        }
        ts.push(Real::ZERO);
        ts.sort_by(|a, b| a.to_f64().total_cmp(&b.to_f64()));
        let signs: Vec<_> = ts.iter().map(|t| self.sign_at(target, line, t)).collect();
        let is_equation = self.is_equation(target);
        let mut places: Vec<usize> = (0..ts.len()).collect();
        shuffle(&mut self.rng, &mut places);
        let is_far = |value: Real| value.to_f64().abs() > 5.0;
        places.sort_by_cached_key(|&place| line.values_at(&ts[place]).next().is_some_and(is_far));
        let at_start = ts.iter().position(Real::is_zero).and_then(|place| signs[place]);
        let is_likely = |place: usize| {
            signs[place].is_some_and(|sign| if is_equation { sign.is_eq() } else { Some(sign) != at_start })
        };
        let brackets = |place: usize| {
            signs[place].zip(*signs.get(place + 1)?).filter(|(a, b)| a.is_ne() && *a == b.reverse()).map(|(low, _)| low)
        };
        places.iter().any(|&place| {
            is_likely(place) && self.try_at(target, line, &ts[place])
                || brackets(place).is_some_and(|low| {
                    let root = self.bisect(target, line, [ts[place].to_f64(), ts[place + 1].to_f64()], low);
                    root.is_some_and(|root| self.try_root(target, line, root))
                })
        })
    }

    /// The sign of the gap, in floats if they tell it: powers of a long fraction are slow.
    fn sign_at(&mut self, target: Target, line: &Line, t: &Real) -> Option<Ordering> {
        if line.cells.iter().all(|cell| self.role(cell) == Role::Real)
            && line.values_at(t).any(|value| value.whole().is_none_or(|whole| whole.abs() > 5))
            && let Some(sign) = self.gap(target, line, &Real::around(t.to_f64(), 1e-15))?.sign()
        {
            return Some(sign);
        }
        self.gap(target, line, t)?.sign()
    }

    /// Where the gap changes sign between `ends`, unless that is at a pole.
    fn bisect(&mut self, target: Target, line: &Line, ends: [f64; 2], at_low: Ordering) -> Option<f64> {
        let mut ends = ends.map(|end| (end, f64::NAN));
        let mut first_size = f64::NAN;
        for round in 0..BISECTIONS {
            let [(low, at_start), (high, at_end)] = ends;
            // Near a simple root the chord finds it in a few rounds. Halving in between also finds a multiple one.
            let chord = low - at_start * (high - low) / (at_end - at_start);
            let is_chord = round >= HALVINGS && round % 2 == 0 && low < chord && chord < high;
            let next = if is_chord { chord } else { low / 2.0 + high / 2.0 };
            let Some(gap) = self.gap(target, line, &Real::around(next, 0.0)) else { return Some(next) };
            let Some(sign) = gap.sign().filter(|_| low < next && next < high) else { return Some(next) };
            ends[usize::from(sign != at_low)] = (next, gap.to_f64());
            let size = ends[0].1.abs() + ends[1].1.abs();
            if size > POLE * first_size {
                return None;
            }
            first_size = if first_size.is_nan() { size } else { first_size };
        }
        Some(ends[0].0 / 2.0 + ends[1].0 / 2.0)
    }

    /// Tries a simple fraction near a root. Failing that, one cell gets an interval that holds the root.
    fn try_root(&mut self, target: Target, line: &Line, root: f64) -> bool {
        if !self.is_equation(target) {
            let near = [0.0, 1e-2, -1e-2, 1e-6, -1e-6].map(|offset| simplest_near(root + offset * (1.0 + root.abs())));
            return near.iter().flatten().any(|t| self.try_at(target, line, t));
        }
        let is_exact_root = |this: &mut Self, t: &Real| this.gap(target, line, t).is_some_and(|gap| gap.is_zero());
        if simplest_near(root).is_some_and(|t| is_exact_root(self, &t) && self.try_at(target, line, &t)) {
            return true;
        }
        let [value] = &line.at(&Real::around(root, 0.0))[..] else { return false };
        self.try_values(target.tie, target.row + 1, &line.cells, vec![Real::around(value.to_f64(), ROOT)])
    }

    /// A line through one rational point of a quadric meets it again in another, so find one on an axis.
    fn chord(&mut self, target: Target, cells: &[Cell]) -> bool {
        if !self.is_equation(target) || cells.len() < 2 {
            return false;
        }
        let origin = |step| Line::new(cells.to_vec(), vec![Real::ZERO; cells.len()], step);
        let on_axis = (0..cells.len().min(LINES)).find_map(|axis| {
            let axis = origin((0..cells.len()).map(|place| i64::from(place == axis).into()).collect());
            self.roots(target, &axis).first().map(|root| axis.at(root))
        });
        let Some(start) = on_axis else { return false };
        (0..CHORDS).any(|_| {
            let step = cells.iter().map(|_| pick(&mut self.rng, &[-3, -2, -1, 1, 2, 3]).into()).collect();
            let chord = Line { start: start.clone(), ..origin(step) };
            self.roots(target, &chord).iter().any(|root| !root.is_zero() && self.try_at(target, &chord, root))
        })
    }

    /// The rational roots on a line along which the gap is quadratic.
    fn roots(&mut self, target: Target, line: &Line) -> Vec<Real> {
        let samples = [0, 1, 2].map(|t| self.gap(target, line, &t.into()));
        let [Some(g0), Some(g1), Some(g2)] = &samples else { return Vec::new() };
        let mut roots = landmarks(g0, g1, g2).0;
        roots.retain(|root| root.is_exact() && self.gap(target, line, root).is_some_and(|gap| gap.is_zero()));
        roots
    }
}

/// The roots of the parabola and of the hyperbola through the gaps at t = 0, 1, 2, and the parabola's vertex.
fn landmarks(g0: &Real, g1: &Real, g2: &Real) -> (Vec<Real>, Option<Real>) {
    let twice = |x: &Real| x + x;
    let (rise, next_rise) = (g1 - g0, g2 - g1);
    // 2g(t) = a·t² + 2b·t + 2g(0)
    let a = &next_rise - &rise;
    let b = &rise - &(&a * &Real::fraction(1, 2));
    let Ok(vertex) = (-&b).over(&a) else { return ((-g0).over(&rise).into_iter().collect(), None) };
    let spread = (&(&b * &b) - &twice(&(&a * g0))).sqrt(Precision::Rough).and_then(|root| root.over(&a));
    let parabola = spread.iter().flat_map(|spread| [&vertex + spread, &vertex - spread]);
    let hyperbola = twice(&(g0 * &next_rise)).over(&(&(g0 * &next_rise) - &(g2 * &rise)));
    (parabola.chain(hyperbola).collect(), Some(vertex))
}

/// An exact number at or near `value`.
fn rounded(value: &Real, whole: bool) -> Option<Real> {
    match value.to_f64() {
        float if whole => Some((float.round() as i64).into()),
        _ if value.is_exact() => Some(value.clone()),
        float => simplest_near(float),
    }
}

fn simplest_near(value: f64) -> Option<Real> {
    let doubt = 1e-9 * (value.abs() + 1e-3);
    Some(Rational::simplest_in((value - doubt).try_into().ok()?, (value + doubt).try_into().ok()?).into())
}
