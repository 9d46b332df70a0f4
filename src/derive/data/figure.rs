//! What there is to draw: the objective as a function of its unknowns, and the data with the fit.

use super::Value;
use super::float::{Float, compile};
use super::sums::Sums;
use crate::derive::monomial::{Monomial, monomials, negated, total};
use crate::derive::moves::{column_of, without_indices};
use crate::derive::squares::Square;
use crate::derive::words::message;
use crate::derive::{Derivation, Nature};
use crate::model::Real;
use crate::syntax::{Notation, show};
use crate::term::{Function, Node, Rational, Symbol, Term};

/// How many rows are drawn at most. They are a uniform sample.
const MOST_POINTS: usize = 2000;
const CURVE_POINTS: usize = 120;

/// How far a log-likelihood falls within the picture: four standard errors.
const LIKELIHOOD_RELIEF: f64 = 8.0;

/// The numbers for a plot.
pub struct Figure {
    pub surface: Surface,
    /// There if the objective is a sum of squared residuals.
    pub fit: Option<Fit>,
}

/// The objective around the solution.
pub struct Surface {
    pub name: String,
    pub nature: Nature,
    /// Each unknown with its value at the solution.
    pub unknowns: Vec<(String, f64)>,
    /// A change in height that shows the shape well.
    pub relief: f64,
    height: Float,
}

/// The data, and the fitted curve through it.
pub struct Fit {
    pub title: String,
    pub across: String,
    pub up: String,
    pub points: Vec<(f64, f64)>,
    pub curve: Vec<(f64, f64)>,
}

impl Surface {
    /// The objective at one value for each unknown. It isn't finite where the objective is undefined.
    pub fn height(&self, point: &[f64]) -> f64 {
        point.get(..self.unknowns.len()).map_or(f64::NAN, &self.height)
    }
}

/// A figure while the rows come in.
pub(super) struct Sketch {
    name: Term,
    nature: Nature,
    objective: Term,
    unknowns: Vec<Term>,
    regression: Option<Regression>,
    sample: Vec<Vec<f64>>,
    random: fastrand::Rng,
}

/// A residual as `response` − `fitted`, on the row `index`.
struct Regression {
    response: Term,
    fitted: Term,
    /// `fitted` with names for its sums.
    formula: Term,
    index: Symbol,
}

impl Sketch {
    pub fn new(derivation: &Derivation, sums: &mut Sums) -> Result<Self, String> {
        let objective = derivation.results.objective.as_ref().ok_or("only a minimum or a maximum can be plotted")?;
        let unknowns: Vec<_> = derivation.results.roots.iter().map(|root| &root.unknown).collect();
        let has_unknown = |term: &Term| unknowns.iter().any(|unknown| unknown.is_in(term));
        let regression = derivation.results.squares.iter().find_map(|square| Regression::of(square, has_unknown, sums));
        Ok(Sketch {
            name: objective.name.clone(),
            nature: derivation.results.nature.unwrap_or(Nature::Unknown),
            objective: sums.register(&objective.form)?,
            unknowns: unknowns.iter().map(|unknown| unknown.term.clone()).collect(),
            regression,
            sample: Vec::new(),
            random: fastrand::Rng::with_seed(1),
        })
    }

    /// Keeps each row with the same chance (Vitter's reservoir). Its first float is its number.
    pub fn add(&mut self, row: &[f64]) {
        if self.sample.len() < MOST_POINTS {
            self.sample.push(row.to_vec());
        } else if let Some(kept) = self.sample.get_mut(self.random.u64(..row[0] as u64) as usize) {
            kept.copy_from_slice(row);
        }
    }

    pub fn finish(
        self,
        sums: &Sums,
        known: &[(Symbol, Real)],
        values: &[Value],
        headers: &[String],
    ) -> Result<Figure, String> {
        let with_numbers = |term: &Term, is_kept: &dyn Fn(&Symbol) -> bool| {
            term.replace(&mut |part| {
                let (_, value) = known.iter().find(|(name, _)| part.head() == Some(name) && !is_kept(name))?;
                Rational::try_from(value.to_f64()).ok().map(Term::number)
            })
        };
        let objective =
            with_numbers(&self.objective, &|name| self.unknowns.iter().any(|unknown| unknown.mentions(name)));
        let squares_as_slots = objective.replace(&mut |part| {
            let root =
                self.unknowns.iter().find(|unknown| matches!(&***unknown, Node::Pow(base, _) if base == part))?;
            Some(root.clone().apply(Function::Sqrt))
        });
        let height = compile(&squares_as_slots, &mut |part| self.unknowns.iter().position(|unknown| unknown == part))
            .map_err(|part| message("{} can't be drawn, for {} has no value", &[&self.name, &part]))?;
        let level = height(&values.iter().map(|value| value.value).collect::<Vec<_>>()).abs();
        let relief = match &self.regression {
            Some(_) if level > 1e-9 => 4.0 * level,
            None if sums.rows > 0 => LIKELIHOOD_RELIEF,
            _ => level.max(4.0),
        };
        let unknowns = values.iter().map(|value| (value.name.clone(), value.value)).collect();
        let surface =
            Surface { name: show(&self.name, Notation::Unicode), nature: self.nature, unknowns, relief, height };
        let fit = self
            .regression
            .as_ref()
            .and_then(|regression| regression.fit(&|term| with_numbers(term, &|_| false), sums, &self.sample, headers));
        Ok(Figure { surface, fit })
    }
}

impl Regression {
    fn of(square: &Square, has_unknown: impl Fn(&Term) -> bool, sums: &mut Sums) -> Option<Self> {
        let index = square.binder.as_ref()?.variable.clone();
        let is_response = |term: &Monomial| !has_unknown(&term.term()) && term.term().mentions(&index);
        let (response, rest): (Vec<_>, Vec<_>) = monomials(&square.residual).into_iter().partition(is_response);
        let (response, fitted) =
            if response.first()?.is_negative() { (negated(response), rest) } else { (response, negated(rest)) };
        let (response, fitted) = (total(&response), total(&fitted));
        Some(Regression { formula: sums.register(&fitted).ok()?, response, fitted, index })
    }

    /// Against the one predictor if there is one, against the row if there is none, and else against the fit itself.
    fn fit(
        &self,
        with_numbers: &dyn Fn(&Term) -> Term,
        sums: &Sums,
        sample: &[Vec<f64>],
        headers: &[String],
    ) -> Option<Fit> {
        let slot = |part: &Term| match column_of(part, &self.index) {
            Some(column) => sums.columns.iter().position(|known| *known == column).map(|place| place + 1),
            None => (part.head() == Some(&self.index)).then_some(0),
        };
        let mut predictors = Vec::new();
        let response = compile(&self.response, &mut &slot).ok()?;
        let fitted = with_numbers(&self.formula);
        let fitted = compile(&fitted, &mut |part| slot(part).inspect(|&place| predictors.push(place))).ok()?;
        predictors.sort_unstable();
        predictors.dedup();

        let header = |place: usize| {
            place.checked_sub(1).and_then(|place| headers.get(place)).map_or("row".into(), String::clone)
        };
        let plain = |term: &Term| show(&without_indices(term), Notation::Unicode);
        let up = match (slot(&self.response), &*self.response) {
            (Some(place), _) => header(place),
            (_, Node::Apply(Function::Log, of)) if let Some(place) = slot(of) => {
                format!("log {}", header(place))
            }
            _ => plain(&self.response),
        };
        let title = format!("The fit {} = {}", plain(&self.response), plain(&self.fitted));
        let predictor = Some(predictors.first().copied().unwrap_or(0)).filter(|_| predictors.len() <= 1);
        let across = |row: &[f64]| predictor.map_or_else(|| fitted(row), |place| row[place]);
        let points: Vec<_> = sample.iter().map(|row| (across(row), response(row))).collect();
        let (low, high) = points.iter().map(|point| (point.0, point.0)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let width = sample.first()?.len();
        let places = (0..=CURVE_POINTS).map(|k| low + (high - low) * k as f64 / CURVE_POINTS as f64);
        let curve = places.map(|x| (x, if predictor.is_some() { fitted(&vec![x; width]) } else { x })).collect();
        Some(Fit { title, across: predictor.map_or("fitted value".into(), header), up, points, curve })
    }
}
