//! Reading a lost factor off the numbers at one point, and a lost term off the remainder.

use super::edit::{Cost, Edit, Edits};
use super::outline::{Addend, Factor};
use crate::algebra::{Calculator, Settings};
use crate::syntax::{self, Notation};
use crate::term::{Claim, Node, Relation, Sign, Term};

/// The largest denominator of a coefficient that is recognised.
const DENOMINATORS: u32 = 24;

/// The largest numerator.
const NUMERATORS: f64 = 10_000.0;

/// Added for a factor that is a fraction, since an edit of a denominator or an exponent usually reads better.
const DIVIDING: Cost = 2;

/// The most names that are looked for behind the written sides.
const HIDDEN_NAMES: usize = 12;

/// The bound on operations in finding a remainder.
const REMAINDER_WORK: u64 = 50_000;

/// The λ at which the gap between the sides closes, from the gaps with a term multiplied by 1, 2 and 3.
/// It is exact when the gap is (aλ + b)/(cλ + d): when the term stands in sums, products and one denominator.
pub fn closing_factor([one, two, three]: [f64; 3]) -> Option<f64> {
    // Such a map keeps the cross-ratio of 1, 2, 3 and λ.
    let (near, far) = (one * (two - three), three * (two - one));
    Some((3.0 * near + far) / (near + far)).filter(|factor| factor.is_finite() && !is_close(1.0 + factor, 1.0))
}

pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-7 * a.abs().max(b.abs())
}

/// The names that a lost factor could be, though neither side shows them: the s of SSE(s), the n of a bare Σ, a size.
pub fn hidden_names(claim: &Claim, notation: Notation) -> Vec<String> {
    let mut names: Vec<Term> = Vec::new();
    let mut note = |term: &Term| {
        let Node::Name(symbol, indices) = &**term else { return };
        let is_free_number = indices.is_empty() && symbol.serial() == 0 && symbol.kind().shape.is_none();
        if is_free_number && names.len() < HIDDEN_NAMES && !names.contains(term) {
            names.push(term.clone());
        }
    };
    for side in claim.sides() {
        side.each(&mut |part| match part.head().and_then(|symbol| symbol.kind().shape.as_ref()) {
            Some(shape) => [&shape.rows, &shape.columns].into_iter().for_each(&mut note),
            None => note(part),
        });
    }
    names.iter().map(|name| syntax::show(name, notation)).collect()
}

impl Edits<'_> {
    /// The term multiplied by `factor`, if that gives it a plain coefficient.
    pub fn scaled(&self, term: &Addend, factor: f64) -> Option<(Cost, Edit)> {
        let written = term.factors.first().and_then(|first| Some((first.span(), first.digits()?)));
        let old = written.as_ref().map_or("1", |(_, digits)| digits);
        let new =
            self.numeral(old.parse::<f64>().ok()? * factor, old.split_once('.').map(|(_, places)| places.len()))?;
        let text = match &written {
            Some((span, _)) => self.splice(&term.tree.span, span, &new),
            None => self.with_factor(term, 0, &new, false),
        };
        let reason = if old == "1" && written.is_none() {
            format!("a factor `{new}` is missing")
        } else {
            format!("`{old}` should be `{new}`")
        };
        let cost = if new.parse::<f64>().is_ok() { 0 } else { DIVIDING + Cost::from(written.is_some()) };
        Some((cost, Edit { span: term.tree.span.clone(), text, reason }))
    }

    /// A positive number as a decimal with so many places, or else as a small fraction.
    fn numeral(&self, value: f64, places: Option<usize>) -> Option<String> {
        if let Some(places) = places {
            let decimal = format!("{value:.places$}");
            return (value > 0.0 && is_close(decimal.parse().ok()?, value)).then_some(decimal);
        }
        let (above, below) = (1..=DENOMINATORS).find_map(|below| {
            let above = value * f64::from(below);
            ((0.5..NUMERATORS).contains(&above) && is_close(above.round(), above)).then(|| (above.round(), below))
        })?;
        Some(if below == 1 { above.to_string() } else { self.pen.fraction(&above.to_string(), &below.to_string()) })
    }

    /// The term multiplied by a name, or a power of it, whose value is `factor`.
    pub fn multiplied(&self, term: &Addend, factor: f64, piece: &str, value: f64) -> Option<(Cost, Edit)> {
        let power = [1, -1, 2, -2].into_iter().find(|&power| is_close(value.powi(power), factor))?;
        let raised = if power.abs() == 2 { format!("{piece}{}", self.pen.script('^', "2")) } else { piece.into() };
        let new = if power < 0 { self.pen.fraction("1", &raised) } else { raised };
        let front = usize::from(term.factors.first().and_then(Factor::digits).is_some());
        let text = self.with_factor(term, front, &new, false);
        let edit = Edit { span: term.tree.span.clone(), text, reason: format!("a factor `{new}` is missing") };
        Some((if power < 0 { DIVIDING } else { 0 }, edit))
    }

    /// If the sides of an equation differ by one term, it is added to this side, which is the right one if `right`.
    pub fn add_remainder(&mut self, claim: &Claim, right: bool) -> Option<()> {
        let Claim::Holds(equation @ Relation { sign: Sign::Equal, .. }) = claim else { return None };
        let lost = if right { equation.difference() } else { -equation.difference() };
        let settings = Settings { work: REMAINDER_WORK, ..Settings::default() };
        let lost = Calculator::new(&[], settings).ok()?.simplify(&lost).ok()?;
        if matches!(&*lost, Node::Add(terms) if terms.len() > 1) {
            return None;
        }
        let shown = syntax::show(&lost, self.pen.notation);
        let size = shown.strip_prefix(self.pen.sign(true));
        let last = self.side.rows.first()?.terms.last().filter(|last| self.text(&last.tree.span) != "0")?;
        self.append_term(8, &last.tree.span, size.is_some(), size.unwrap_or(&shown).trim());
        Some(())
    }
}
