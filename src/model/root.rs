//! Equations that hold only at irrational values.
//!
//! An equation never holds because enclosures overlap. It holds exactly, or it defines cells whose values are given
//! roughly. Those are widened to a box, and Krawczyk's test proves that the equations have a common root in it. Every
//! other verdict is reached on the whole box, so it holds at that root too.

use super::Question;
use super::demand::Demand;
use super::evaluate::Evaluator;
use super::number::Real;
use super::point::{Cell, Point};

/// The relative width of the box.
const BOX: f64 = 1e-9;

/// A slope that is this much smaller than the largest in its row is taken for a rounding error.
const NEGLIGIBLE: f64 = 1e-9;

/// One row of a relation, whose gap is to be exactly zero.
pub type Zero<'a> = (&'a Demand, usize);

/// A cell for which the equations are solved.
pub struct Unknown<'a> {
    pub cell: &'a Cell,
    /// Its column of the Jacobian.
    slopes: Vec<Real>,
    /// Its row of the inverse, roughly.
    weights: Vec<f64>,
}

impl Unknown<'_> {
    /// How far it must move to change the gaps by `changes`, to the first order.
    pub fn response(&self, changes: &[Real]) -> Real {
        let terms = self.weights.iter().zip(changes).map(|(&weight, change)| &Real::around(weight, 0.0) * change);
        terms.fold(Real::ZERO, |sum, term| &sum + &term)
    }
}

impl Point {
    /// The box around the values that aren't exact, if there are any.
    pub(super) fn widened(&self) -> Option<Point> {
        let mut rough = self.cells.iter().filter(|(_, value)| !value.is_exact()).peekable();
        rough.peek()?;
        let mut widened = self.clone();
        rough.for_each(|(cell, value)| widened.set(cell, Real::around(value.to_f64(), BOX)));
        Some(widened)
    }
}

impl Question<'_> {
    /// The gaps of these rows, or their derivatives `by` a cell.
    pub fn gaps(&self, point: &Point, zeros: &[Zero], by: Option<&Cell>) -> Option<Vec<Real>> {
        let mut gaps = Vec::new();
        for same in zeros.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let rows = Evaluator::new(point, self.opaque, &self.budget).varying(by).rows(same[0].0).ok()?;
            for &(_, row) in same {
                gaps.push(rows.get(row)?.gap.clone());
            }
        }
        Some(gaps)
    }

    /// One of `cells` for each equation, by Gauss–Jordan elimination on the Jacobian. `None` if its rank is too low.
    pub fn unknowns<'c>(&self, point: &Point, zeros: &[Zero], cells: &[&'c Cell]) -> Option<Vec<Unknown<'c>>> {
        let columns: Vec<_> =
            cells.iter().filter_map(|&cell| Some((cell, self.gaps(point, zeros, Some(cell))?))).collect();
        let (width, height) = (columns.len(), zeros.len());
        self.budget.spend((height * height * (width + height)) as u64 / 8).ok()?;
        let augmented = |row: usize| {
            let unit = (0..height).map(move |other| f64::from(other == row));
            columns.iter().map(|(_, slopes)| slopes[row].to_f64()).chain(unit).collect::<Vec<f64>>()
        };
        let mut rows: Vec<_> = (0..height).map(augmented).collect();
        let mut pivots = Vec::new();
        for place in 0..height {
            let scale = augmented(place)[..width].iter().fold(0.0, |largest, slope| slope.abs().max(largest));
            let size = |column: &usize| rows[place][*column].abs();
            let pivot = (0..width)
                .max_by(|a, b| size(a).total_cmp(&size(b)))
                .filter(|pivot| size(pivot) > NEGLIGIBLE * scale)?;
            let leading: Vec<f64> = rows[place].iter().map(|entry| entry / rows[place][pivot]).collect();
            for row in &mut rows {
                let factor = row[pivot];
                row.iter_mut().zip(&leading).for_each(|(entry, lead)| *entry -= factor * lead);
            }
            rows[place] = leading;
            pivots.push(pivot);
        }
        let unknown = |(pivot, row): (usize, Vec<f64>)| {
            let (cell, slopes) = columns[pivot].clone();
            Unknown { cell, slopes, weights: row[width..].to_vec() }
        };
        Some(pivots.into_iter().zip(rows).map(unknown).collect())
    }

    /// Whether the rows have a common root in the box X around `point`. They do if x − Y·F(x) + (I − Y·F′(X))(X − x)
    /// lies strictly inside X, for any x in X and any matrix Y.
    pub(super) fn have_root(&self, point: &Point, zeros: &[Zero], read: &[Cell]) -> bool {
        let test = || {
            let widened = point.widened()?;
            let is_rough = |cell: &&Cell| point.cells.get(cell).is_some_and(|value| !value.is_exact());
            let rough: Vec<&Cell> = read.iter().filter(is_rough).collect();
            let mut centre = point.clone();
            for cell in &rough {
                centre.set(cell, Real::around(point.get(cell)?.to_f64(), 0.0));
            }
            let (unknowns, gaps) = (self.unknowns(&widened, zeros, &rough)?, self.gaps(&centre, zeros, None)?);
            unknowns.iter().try_for_each(|unknown| {
                let mut image = &centre.get(unknown.cell)? - &unknown.response(&gaps);
                for other in &unknowns {
                    let factor = &Real::from(i64::from(other.cell == unknown.cell)) - &unknown.response(&other.slopes);
                    image = &image + &(&factor * &(&widened.get(other.cell)? - &centre.get(other.cell)?));
                }
                let ((low, high), (least, most)) = image.ends().zip(widened.get(unknown.cell)?.ends())?;
                (least < low && high < most).then_some(())
            })
        };
        zeros.is_empty() || test().is_some()
    }
}
