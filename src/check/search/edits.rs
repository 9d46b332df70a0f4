//! Testing edits of a claim on numbers, so that few need a proof.

use std::cell::Cell as Counter;
use std::rc::Rc;

use super::plan::{Palette, Plan, Sizes};
use super::survey::{Role, Survey};
use super::{Effort, Search, demands};
use crate::model::{Background, Cell, Demand, Point, Real, Recall, Row, Rows};
use crate::term::{Claim, Relation, Sign};

/// The operations that the search for a generic point may take, unless the effort is full.
const GENERIC_WORK: u64 = 3_000;

/// A point, with the values that the edits so far have had there.
struct Station {
    point: Point,
    recall: Recall,
}

impl Station {
    fn at(point: Point) -> Self {
        Station { point, recall: Recall::default() }
    }
}

/// The points at which edits of one claim are tried. The facts hold at each.
pub struct Sieve<'a> {
    search: &'a Search<'a>,
    /// One at which every size is 1 and the claim fails. There sums and matrices are numbers, and cheap.
    small: Option<Station>,
    /// One at which the premises hold too, and coincidences are unlikely.
    generic: Option<Station>,
    /// The counterexample in floats, which are quick.
    blurred: Option<Station>,
    /// The counterexample itself.
    exact: Option<Station>,
    /// The operations so far.
    spent: Counter<u64>,
}

impl<'a> Sieve<'a> {
    pub fn new(search: &'a Search<'a>) -> Self {
        let generic = search.generic_point().map(|point| search.blur(point));
        let (blurred, exact) =
            search.found.clone().map(|found| (search.blur(found.clone()), Station::at(found))).unzip();
        let sieve = Sieve { search, small: None, generic, blurred, exact, spent: Counter::new(0) };
        let small = search.small_point().map(|point| search.blur(point));
        Sieve { small: small.filter(|small| sieve.fails_at(small, search.question.claim) == Some(true)), ..sieve }
    }

    /// The operations that have been spent since this was last asked.
    pub fn take_work(&self) -> u64 {
        self.spent.take()
    }

    /// Whether `edited` holds at the points. `None` if it has a value at none of them.
    pub fn passes(&self, edited: &Claim) -> Option<bool> {
        let mut has_value = false;
        for station in [&self.small, &self.blurred, &self.generic].into_iter().flatten() {
            match self.fails_at(station, edited) {
                Some(true) => return Some(false),
                fails => has_value |= fails.is_some(),
            }
        }
        // Exact numbers are slow, and seldom have a value where floats have none.
        let exact = self.exact.as_ref().filter(|_| has_value || self.search.effort == Effort::Full);
        exact.and_then(|exact| self.fails_at(exact, edited)).map(|fails| !fails).or(has_value.then_some(true))
    }

    /// lhs − rhs of an edited claim's last relation, always at one point. Of matrices it is a fixed combination of
    /// the entries.
    pub fn gap(&self, edited: &Claim) -> Option<f64> {
        let equation = Relation { sign: Sign::Equal, ..edited.relations().last()?.clone() };
        let rows = self.rows_at(self.generic.as_ref().or(self.blurred.as_ref())?, &equation)?;
        let gaps = rows.iter().map(|row| if row.fails() { row.gap.to_f64() } else { 0.0 });
        Some(gaps.zip(1..).map(|(gap, place)| gap * f64::from(place).sqrt()).sum())
    }

    fn fails_at(&self, station: &Station, edited: &Claim) -> Option<bool> {
        let fails = |system: &[Relation]| {
            system.iter().try_fold(false, |fails, relation| {
                Some(fails || self.rows_at(station, relation)?.iter().any(Row::fails))
            })
        };
        let breaks = |premises, conclusions| Some(fails(conclusions)? && !fails(premises)?);
        match edited {
            Claim::Holds(relation) => fails(std::slice::from_ref(relation)),
            Claim::Implies(before, after) => breaks(before, after),
            Claim::Equivalent(before, after) => Some(fails(before)? != fails(after)?),
        }
    }

    fn rows_at(&self, station: &Station, relation: &Relation) -> Option<Rows> {
        let (question, work) = (&self.search.question, self.search.point_work());
        self.search.allow(work);
        let rows = question.rows_again(&station.point, &Demand::new(relation.clone()), Some(&station.recall));
        self.spent.set(self.spent.get() + work - question.budget.left());
        rows
    }
}

impl Search<'_> {
    fn small_point(&self) -> Option<Point> {
        self.survey.has_sizes().then_some(())?;
        let premises = demands(self.question.claim.premises());
        self.point_meeting(&premises, Plan::new(0, Sizes::All(1), Palette::Generic), GENERIC_WORK)
    }

    fn generic_point(&self) -> Option<Point> {
        let premises = demands(self.question.claim.premises());
        let choices = [
            (Sizes::Falling, Palette::Generic),
            (Sizes::All(2), Palette::Generic),
            (Sizes::UpTo(3), Palette::Fractions),
        ];
        let (tries, work) = if self.effort == Effort::Full { (6, self.point_work()) } else { (1, GENERIC_WORK) };
        let mut plans = (1..).zip(choices.into_iter().cycle().take(tries));
        plans.find_map(|(seed, (sizes, palette))| self.point_meeting(&premises, Plan::new(seed, sizes, palette), work))
    }

    fn point_meeting(&self, premises: &[Demand], plan: Plan, work: u64) -> Option<Point> {
        self.allow(work);
        self.settle(self.point(plan), 0, premises, &[]).ok()
    }

    /// `point` in floats.
    fn blur(&self, point: Point) -> Station {
        let background = Rc::new(Blurred { point: point.clone(), survey: self.survey.clone() });
        Station::at(Point { cells: Default::default(), background: Some(background), ..point })
    }
}

/// The values of a point, with each real number enclosed by floats.
#[derive(Debug)]
struct Blurred {
    point: Point,
    survey: Rc<Survey>,
}

impl Background for Blurred {
    fn value(&self, cell: &Cell) -> Real {
        let value = self.point.get(cell).unwrap_or(Real::ZERO);
        let stays = !value.is_exact() || value.is_zero() || self.survey.role(&cell.symbol) != Role::Real;
        if stays { value } else { Real::around(value.to_f64(), 1e-15) }
    }
}
