//! Matrices of the kinds that facts ask for, with rational entries.

use fastrand::Rng;

use super::settle::{Mover, Tie};
use crate::model::{Cell, Real, Value};

/// From the most general to the most special, so that a matrix has no property that wasn't asked for.
#[derive(Clone, Copy)]
enum Mould {
    PositiveDefinite,
    Symmetric,
    Skew,
    Orthogonal,
    /// A² = A
    Idempotent,
    /// A² = I
    Involution,
    /// A² = 0
    Nilpotent,
    /// Symmetric and idempotent.
    Projection,
    /// Symmetric and orthogonal.
    Reflection,
    Identity,
}

impl Mould {
    const ALL: [Mould; 10] = {
        use Mould::*;
        [
            PositiveDefinite,
            Symmetric,
            Skew,
            Orthogonal,
            Idempotent,
            Involution,
            Nilpotent,
            Projection,
            Reflection,
            Identity,
        ]
    };

    fn cast(self, size: usize, rng: &mut Rng) -> Option<Value> {
        let (identity, square) = (Value::identity(size), scattered((size, size), rng));
        let rank = rng.u32(1..size.max(2) as u32) as usize;
        let (u, v) = (scattered((size, rank), rng), scattered((size, rank), rng));
        let reflected = |projection: Value| identity.minus(&projection.scaled(&2.into())).ok();
        match self {
            Mould::PositiveDefinite => square.transposed().times(&square)?.plus(&identity).ok(),
            Mould::Symmetric => square.plus(&square.transposed()).ok(),
            Mould::Skew => square.minus(&square.transposed()).ok(),
            Mould::Orthogonal => (0..rng.u8(2..=3))
                .try_fold(identity.clone(), |product, _| product.times(&Mould::Reflection.cast(size, rng)?)),
            Mould::Idempotent => projection(&u, &v),
            Mould::Involution => reflected(projection(&u, &v)?),
            Mould::Nilpotent => {
                let onto = projection(&u, &v)?;
                onto.times(&square)?.times(&identity.minus(&onto).ok()?)
            }
            Mould::Projection => projection(&u, &u),
            Mould::Reflection => reflected(projection(&u, &u)?),
            Mould::Identity => Some(identity),
        }
    }
}

fn scattered(shape: (usize, usize), rng: &mut Rng) -> Value {
    Value::build(shape, |_, _| super::plan::pick(rng, &[-2, -1, 1, 1, 2, 3]).into())
}

/// U(VᵀU)⁻¹Vᵀ
fn projection(u: &Value, v: &Value) -> Option<Value> {
    let (determinant, adjugate) = v.transposed().times(u)?.determinant_and_adjugate().ok()?;
    u.times(&adjugate.scaled(&determinant.reciprocal().ok()?))?.times(&v.transposed())
}

impl Mover<'_> {
    /// Meets a demand by making one of its matrices special. A matrix that isn't square is a corner of one that is.
    pub(super) fn mould(&mut self, tie: &Tie, groups: &[Vec<Cell>]) -> bool {
        let is_matrix = |cells: &&Vec<Cell>| cells.iter().any(|cell| cell.entry != (0, 0));
        groups.iter().filter(is_matrix).any(|cells| {
            let size = cells.iter().map(|cell| usize::from(cell.entry.0.max(cell.entry.1)) + 1).max().unwrap_or(1);
            let skipped = if self.roving { self.rng.u8(1..=3) } else { 0 };
            Mould::ALL.into_iter().skip(skipped.into()).any(|mould| {
                let is_affordable = self.question.budget.spend(size.pow(3) as u64 * 4).is_ok();
                let Some(matrix) = is_affordable.then(|| mould.cast(size, &mut self.rng)).flatten() else {
                    return false;
                };
                let entry = |cell: &Cell| matrix.at(cell.entry.0.into(), cell.entry.1.into()).real().clone();
                self.try_values(tie, usize::MAX, cells, cells.iter().map(entry).collect::<Vec<Real>>())
            })
        })
    }
}
