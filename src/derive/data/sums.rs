//! The sums over the rows that some formulas need, gathered in one pass and in constant memory.
//!
//! The laws of sums bring each formula to sums of products of columns, which are added up exactly. A factor that is
//! no column, such as log yᵢ or 1/xᵢ, is rounded to 17 digits on each row and then treated as one. Such sums are also
//! taken with the last digit shaken, which shows how much of a result the rounding leaves.

use super::decimal::{Decimal, Total};
use super::float::{Float, compile};
use crate::algebra::{Calculator, Settings};
use crate::derive::kept::Kept;
use crate::derive::monomial::{Factor, Monomial, is_matrix};
use crate::derive::moves::{column_of, length, unfold};
use crate::derive::words::message;
use crate::laws::Law;
use crate::term::{Binder, Kind, Node, Operator, Rational, Spelling, Symbol, Term};

/// The greatest power of a column that is taken exactly.
const GREATEST_EXACT_POWER: i32 = 24;

/// Where the value of a factor comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Row,
    Column(usize),
    Computed(usize),
}

struct Sum {
    factors: Vec<Source>,
    total: Total,
    /// The total with its rounded factors shaken, if it has any.
    shaken: Option<Total>,
    /// What stands for it in the formulas.
    name: Symbol,
}

#[derive(Default)]
pub struct Sums {
    /// The families that are read from the table, with the running index left out: x for xᵢ, and x₁ for x₁ᵢ.
    pub columns: Vec<Term>,
    /// The upper bounds of the sums, which stand for the number of rows.
    pub sizes: Vec<Term>,
    pub rows: i64,
    sums: Vec<Sum>,
    computed: Vec<(Term, Float)>,
    /// The row's number and cells as floats, and then its computed factors.
    floats: Vec<f64>,
    /// Each computed factor of the row, rounded and shaken.
    rounded: Vec<[Decimal; 2]>,
}

impl Sums {
    /// `term` with a name in place of each sum, which will have its value once the rows are added.
    pub fn register(&mut self, term: &Term) -> Result<Term, String> {
        if term.any(&mut is_matrix) {
            return Err("data can be put only into sums, not into matrices".into());
        }
        let laws = [Law::Expand, Law::SumSplit, Law::SumFactor, Law::SumConstant, Law::SumSwap].into_iter().collect();
        let settings = Settings { laws, ..Settings::default() };
        let too_hard = |term: &Term| message("{} can't be added up in one pass over the rows", &[term]);
        let mut calculator = Calculator::new(&[], settings).map_err(|_| too_hard(term))?;
        try_replace_bigs(&unfold(term, &|_| true), &mut |sum| {
            self.note_ranges(sum)?;
            let mut kept = Kept::default();
            let spread = calculator.simplify(&kept.hide_names(sum)).map_err(|_| too_hard(sum))?;
            let spread = kept.reveal(&spread);
            try_replace_bigs(&spread, &mut |sum| match &**sum {
                Node::Big(Operator::Sum, binder, summand) => {
                    self.name_sum(binder, summand).ok_or_else(|| too_hard(sum))
                }
                _ => Err(too_hard(sum)),
            })
        })
    }

    fn note_ranges(&mut self, term: &Term) -> Result<(), String> {
        let mut outcome = Ok(());
        term.each(&mut |part| {
            let Node::Big(_, binder, _) = &**part else { return };
            match length(binder) {
                Some(size) if self.sizes.contains(&size) => {}
                Some(size) if size.head().is_some() || size.as_number().is_some() => self.sizes.push(size),
                _ => outcome = Err(message("{} doesn't run over all the rows, from 1", &[part])),
            }
        });
        outcome
    }

    fn name_sum(&mut self, binder: &Binder, summand: &Term) -> Option<Term> {
        let Monomial { coefficient, factors: written } = Monomial::of(summand);
        let mut factors = Vec::new();
        for Factor { base, power } in written {
            let exact = self.source(&base, &binder.variable).filter(|_| (1..=GREATEST_EXACT_POWER).contains(&power));
            match exact {
                Some(source) => factors.extend(std::iter::repeat_n(source, power as usize)),
                None if (1..=2).contains(&power) => {
                    factors.extend(std::iter::repeat_n(self.computed(base, binder)?, power as usize))
                }
                None => factors.push(self.computed(base.pow(Term::number(power)), binder)?),
            }
        }
        let place = self.sums.iter().position(|sum| sum.factors == factors).unwrap_or_else(|| {
            let name = Symbol::new(Spelling::plain(&format!("sum {}", self.sums.len())), Kind::default());
            let shaken = factors.iter().any(|source| matches!(source, Source::Computed(_))).then(Total::default);
            self.sums.push(Sum { factors, total: Total::default(), shaken, name });
            self.sums.len() - 1
        });
        Some(Term::number(coefficient) * Term::name(&self.sums[place].name))
    }

    fn computed(&mut self, factor: Term, binder: &Binder) -> Option<Source> {
        let place = match self.computed.iter().position(|(known, _)| *known == factor) {
            Some(place) => place,
            None => {
                let function = self.on_a_row(&factor, &binder.variable)?;
                self.computed.push((factor, function));
                self.computed.len() - 1
            }
        };
        Some(Source::Computed(place))
    }

    /// `term` as a function of [`Sums::floats`], if it depends only on the row `index`.
    pub fn on_a_row(&mut self, term: &Term, index: &Symbol) -> Option<Float> {
        let mut slot = |part: &Term| match self.source(part, index)? {
            Source::Column(place) => Some(place + 1),
            _ => Some(0),
        };
        compile(term, &mut slot).ok()
    }

    /// The row's number or a column, if `term` is one.
    fn source(&mut self, term: &Term, index: &Symbol) -> Option<Source> {
        if term.head() == Some(index) {
            return Some(Source::Row);
        }
        let column = column_of(term, index)?;
        let place = self.columns.iter().position(|known| *known == column).unwrap_or_else(|| {
            self.columns.push(column);
            self.columns.len() - 1
        });
        Some(Source::Column(place))
    }

    /// Takes the next row, and gives its number and cells as floats if they are `wanted` or a factor needs them.
    pub fn start_row(&mut self, cells: &[Decimal], wanted: bool) -> &[f64] {
        self.rows += 1;
        if !wanted && self.computed.is_empty() {
            return &[];
        }
        self.floats.clear();
        self.floats.extend([self.rows as f64].into_iter().chain(cells.iter().map(Decimal::to_f64)));
        &self.floats
    }

    pub fn add_row(&mut self, cells: &[Decimal]) -> Result<(), String> {
        self.rounded.clear();
        for (factor, function) in &self.computed {
            let value = function(&self.floats);
            let both = Decimal::rounded(value).zip(Decimal::rounded(shaken(value)));
            self.rounded.push(both.ok_or_else(|| message("{} has no value", &[factor]))?.into());
        }
        let row = Decimal::from(self.rows);
        for sum in &mut self.sums {
            for (way, total) in std::iter::once(&mut sum.total).chain(&mut sum.shaken).enumerate() {
                let mut factors = sum.factors.iter().map(|source| match *source {
                    Source::Row => &row,
                    Source::Column(place) => &cells[place],
                    Source::Computed(place) => &self.rounded[place][way],
                });
                let mut product = factors.next().map_or(Decimal::from(1), Decimal::clone);
                factors.for_each(|factor| product *= factor);
                total.add(product);
            }
        }
        Ok(())
    }

    /// The value of each name that stands for a sum or a size.
    pub fn values(&self, is_shaken: bool) -> Vec<(Symbol, Rational)> {
        let value = |sum: &Sum| sum.shaken.as_ref().filter(|_| is_shaken).unwrap_or(&sum.total).value();
        let sizes = self.sizes.iter().filter_map(|size| Some((size.head()?.clone(), self.rows.into())));
        sizes.chain(self.sums.iter().map(|sum| (sum.name.clone(), value(sum)))).collect()
    }

    /// Whether a formula rests on a sum of rounded numbers.
    pub fn is_rounded(&self, formula: &Term) -> bool {
        self.sums.iter().any(|sum| sum.shaken.is_some() && formula.mentions(&sum.name))
    }
}

/// `value` made larger by a few units in its last place. Equal values stay equal.
fn shaken(value: f64) -> f64 {
    let units = fastrand::Rng::with_seed(value.to_bits()).u8(1..=16);
    value * (1.0 + f64::from(units) * f64::EPSILON)
}

/// Replaces each outermost Σ or ∏.
fn try_replace_bigs(term: &Term, change: &mut impl FnMut(&Term) -> Result<Term, String>) -> Result<Term, String> {
    let mut failure = None;
    let changed = term.replace(&mut |part| {
        let changed = matches!(**part, Node::Big(..)).then(|| change(part))?;
        Some(changed.unwrap_or_else(|message| {
            failure.get_or_insert(message);
            part.clone()
        }))
    });
    failure.map_or(Ok(changed), Err)
}
