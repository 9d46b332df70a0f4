//! The points to try, before they are made to satisfy the facts.

use std::rc::Rc;

use fastrand::Rng;
use smallvec::SmallVec;

use super::survey::{Role, Survey};
use crate::model::{Background, Cell, Chance, Die, Grain, Point, Precision, Real};
use crate::term::{Fact, Statement, Symbol};

/// The most dice on which one random variable depends.
const DICE: usize = 3;

/// The highest degree of a polynomial that stands for an unknown function.
const DEGREE: usize = 9;

/// Two faces give a variance that is a square, so a standard deviation is rational. Unequal odds give a skew.
const ODDS: [&[i64]; 4] = [&[1, 1], &[4, 1], &[1, 1, 1], &[1, 1, 1, 1]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    All(i64),
    /// Each size from 1 to this, on its own.
    UpTo(i64),
    /// 3 and 2 by turns, in the order of mention, as a tall matrix has.
    Falling,
}

/// Where the numbers come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Palette {
    /// Whole, from 2 to 9.
    Positive,
    /// Positive, and unlikely to be equal or to have a simple ratio.
    Generic,
    Signed,
    /// Between 0 and 1.
    Fractions,
    /// Below 1, and enclosed by floats, which are quick to reckon with and can show no equality.
    Below,
    /// Likewise, above 1.
    Above,
    /// Small multiples of ½, which make powers defined in unusual ways.
    Halves,
    /// −1, 0 and 1.
    Units,
    Constant(i64),
    /// Of any magnitude.
    Extreme,
    /// At or near the numbers that are written.
    Written,
    /// Each name has a palette of its own, or the same value throughout.
    Motley,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    pub sizes: Sizes,
    pub palette: Palette,
    pub precision: Precision,
    /// Which of [`ODDS`].
    odds: usize,
    /// Whether random variables are all independent, and not only where the facts say so.
    apart: bool,
    /// Whether the members of a random family have one distribution.
    identical: bool,
    /// Whether a free index may lie outside the ranges.
    stray: bool,
}

impl Plan {
    pub const fn new(seed: u64, sizes: Sizes, palette: Palette) -> Self {
        Plan { seed, sizes, palette, precision: Precision::Rough, odds: 0, apart: false, identical: true, stray: false }
    }

    /// The plan of the given number. The first are ordinary, then come small sizes with special values, then large.
    pub fn nth(number: u64) -> Self {
        use Palette::*;
        use Sizes::*;
        const OPENING: [(Sizes, Palette); 20] = [
            (All(2), Positive),
            (Falling, Generic),
            (All(2), Fractions),
            (All(1), Signed),
            (UpTo(3), Signed),
            (All(3), Generic),
            (All(1), Constant(0)),
            (All(2), Constant(1)),
            (All(1), Positive),
            (All(2), Constant(-1)),
            (UpTo(2), Generic),
            (UpTo(4), Positive),
            (All(2), Constant(0)),
            (All(4), Signed),
            (UpTo(3), Halves),
            (All(5), Positive),
            (All(2), Motley),
            (All(6), Signed),
            (All(7), Positive),
            (All(0), Positive),
        ];
        const PALETTES: [Palette; 12] =
            [Positive, Generic, Signed, Signed, Fractions, Halves, Halves, Units, Extreme, Written, Motley, Motley];
        const SIZES: [Sizes; 8] = [All(1), All(2), Falling, UpTo(2), UpTo(3), UpTo(3), All(3), UpTo(4)];
        const LARGE: [Sizes; 8] = [UpTo(7), All(8), UpTo(9), All(9), All(10), All(11), All(13), All(31)];
        let mut rng = Rng::with_seed(number);
        let (sizes, palette) = OPENING.get(number as usize).copied().unwrap_or_else(|| {
            let sizes = if number % 8 == 7 { LARGE[number as usize / 8 % LARGE.len()] } else { pick(&mut rng, &SIZES) };
            (sizes, pick(&mut rng, &PALETTES))
        });
        let is_small = matches!(sizes, All(..=3) | UpTo(..=3) | Falling);
        Plan {
            odds: if is_small && number > 1 { pick(&mut rng, &[0, 0, 1, 1, 2, 2, 3]) } else { 0 },
            apart: number % 3 == 2,
            identical: number.is_multiple_of(2),
            stray: number >= OPENING.len() as u64 && rng.bool(),
            ..Plan::new(number, sizes, palette)
        }
    }

    /// With dice that are fair coins.
    pub fn fairly(self) -> Self {
        Plan { odds: 0, ..self }
    }

    pub fn finely(self) -> Self {
        Plan { precision: Precision::Fine, ..self }
    }

    pub fn point(self, survey: &Rc<Survey>, facts: &[Fact]) -> Point {
        Point {
            cells: Default::default(),
            background: Some(Rc::new(Scatter { plan: self, survey: survey.clone() })),
            chance: Chance { odds: ODDS[self.odds], dice: self.dice(&survey.random, facts) },
            degree: (survey.derivatives + 3).min(DEGREE) as u8,
            precision: self.precision,
        }
    }

    /// Variables that must be independent get different dice. All others share whatever dice there are.
    fn dice(&self, random: &[Symbol], facts: &[Fact]) -> Vec<(Symbol, SmallVec<[Die; 4]>)> {
        let grain = if self.apart { Grain::Entry } else { Grain::Member };
        let sets = || {
            facts.iter().filter_map(|fact| match &fact.statement {
                Statement::Independent(symbols) => Some(symbols),
                _ => None,
            })
        };
        let (bound, free): (Vec<_>, Vec<_>) = random.iter().partition(|symbol| sets().any(|set| set.contains(symbol)));
        let mut own: Vec<(&Symbol, Die)> = Vec::new();
        for &symbol in bound.iter().chain(free.iter().filter(|_| self.apart)) {
            let clash = |other| self.apart || sets().any(|set| set.contains(symbol) && set.contains(other));
            let is_taken = |number: &usize| own.iter().any(|(other, die)| die.number == *number && clash(other));
            let number = (1..).find(|number| !is_taken(number)).unwrap_or_default();
            own.push((symbol, Die { number, grain }));
        }
        let mut shared: SmallVec<[Die; 4]> = SmallVec::new();
        for &(_, die) in &own {
            if shared.len() < DICE && !shared.contains(&die) {
                shared.push(die);
            }
        }
        if shared.is_empty() || !self.identical {
            shared.push(Die { number: 0, grain: Grain::One });
        }
        let dice_of = |symbol: &Symbol| {
            // A die for each entry gives a random vector a covariance of full rank.
            let is_layered = symbol.kind().shape.is_some() && self.seed % 4 == 1;
            shared
                .iter()
                .copied()
                .chain(is_layered.then_some(Die { number: usize::MAX, grain: Grain::Entry }))
                .collect()
        };
        let own = own.iter().map(|&(symbol, die)| (symbol.clone(), SmallVec::from_slice(&[die])));
        own.chain(free.iter().filter(|_| !self.apart).map(|&symbol| (symbol.clone(), dice_of(symbol)))).collect()
    }
}

/// One of `choices`, and the same on 32-bit machines.
pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.u32(..choices.len() as u32) as usize]
}

/// Like [`pick`], the same on every machine.
pub fn shuffle<T>(rng: &mut Rng, items: &mut [T]) {
    for last in 1..items.len() {
        items.swap(last, rng.u32(..=last as u32) as usize);
    }
}

/// A plan's value for every cell.
#[derive(Debug)]
struct Scatter {
    plan: Plan,
    survey: Rc<Survey>,
}

impl Background for Scatter {
    fn value(&self, cell: &Cell) -> Real {
        let (number, role) = self.survey.look_up(&cell.symbol);
        let mix = |seed: u64, part: u64| (seed.rotate_left(23) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let name = mix(mix(1, self.plan.seed), number);
        let mut seed = mix(name, cell.outcome.into());
        if !(self.plan.identical && cell.symbol.kind().random) {
            seed = cell.indices.iter().fold(seed, |seed, &index| mix(seed, index as u64));
        }
        if !(self.plan.identical && self.plan.apart && cell.symbol.kind().random) {
            seed = mix(mix(seed, cell.entry.0.into()), cell.entry.1.into());
        }
        if let Some(monomial) = cell.monomial {
            seed = mix(mix(seed, monomial.power.into()), monomial.argument.map_or(0, |place| u64::from(place) + 1));
        }
        let mut rng = Rng::with_seed(seed);
        match (role, self.plan.sizes) {
            (Role::Size, Sizes::All(size)) => size.into(),
            (Role::Size, Sizes::UpTo(size)) => rng.i64(1..=size).into(),
            (Role::Size, Sizes::Falling) if cell.indices.is_empty() => {
                (3 - self.survey.rank_of_size(number) % 2).into()
            }
            (Role::Size | Role::Index, Sizes::Falling) => rng.i64(1..=2).into(),
            (Role::Index, Sizes::All(size) | Sizes::UpTo(size)) => {
                if self.plan.stray { rng.i64(-1..=size + 1) } else { rng.i64(1..=size.max(1)) }.into()
            }
            (Role::Integer, _) => {
                let value = self.draw(self.plan.palette, name, &mut rng);
                if value.is_integer() { value } else { (value.to_f64().ceil() as i64 + rng.i64(0..3)).into() }
            }
            // A heavy diagonal makes a determinant positive, as authors take it to be.
            (Role::Real, _)
                if matches!(self.plan.palette, Palette::Below | Palette::Above) && cell.entry.0 != cell.entry.1 =>
            {
                Real::around(0.1 + 0.3 * rng.f64(), 0.0)
            }
            (Role::Real, _) => self.draw(self.plan.palette, name, &mut rng),
        }
    }
}

impl Scatter {
    /// `name` is a seed that all cells of one name share.
    fn draw(&self, palette: Palette, name: u64, rng: &mut Rng) -> Real {
        let sign = pick(rng, &[-1, 1]);
        match palette {
            Palette::Positive => rng.i64(2..=9).into(),
            Palette::Generic => Real::fraction(7 * rng.i64(1..=5) + rng.i64(1..=6), 7),
            Palette::Signed => (sign * rng.i64(1..=7)).into(),
            Palette::Fractions => Real::fraction(rng.i64(1..=10), 11),
            Palette::Below => Real::around(0.45 + 0.4 * rng.f64(), 0.0),
            Palette::Above => Real::around(2.0 + rng.f64(), 0.0),
            Palette::Halves => Real::fraction(sign * pick(rng, &[1, 1, 2, 3, 4, 4]), 2),
            Palette::Units => rng.i64(-1..=1).into(),
            Palette::Constant(value) => value.into(),
            Palette::Extreme => {
                Real::fraction(sign * pick(rng, &[1, 1, 30, 700, 100_000]), pick(rng, &[1, 1, 20, 1000]))
            }
            Palette::Written => {
                let written = self.survey.numbers.get(rng.u32(..=self.survey.numbers.len() as u32) as usize);
                let offset = Real::fraction(pick(rng, &[-2, -1, 0, 0, 0, 1, 2]), 2);
                &(written.unwrap_or(&Real::ZERO) * &pick(rng, &[1, 1, -1]).into()) + &offset
            }
            Palette::Motley => {
                use Palette::*;
                let mut own = Rng::with_seed(name);
                let level = own.i64(-3..=4);
                let palettes =
                    [Constant(0), Constant(0), Constant(1), Constant(level), Positive, Signed, Signed, Units];
                self.draw(pick(&mut own, &palettes), name, rng)
            }
        }
    }
}
