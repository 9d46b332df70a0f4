//! x₁ + x₂ + … + xₙ is a sum, and x₁x₂⋯xₙ a product.

use super::resolve::Resolver;
use super::row::{Item, Items};
use super::shape::fingerprint;
use crate::term::{Binder, Kind, Node, Operator, Range, Rational, Spelling, Term};

/// The unknown function that stands for dots with no pattern.
pub const UNREAD_DOTS: &str = "(…)";

/// The highest index from which a row of numbers is taken to start.
const LATEST_START: usize = 3;

/// The term that the dots repeat.
struct Pattern {
    /// With the index in the places that change.
    general: Term,
    start: Rational,
    end: Term,
}

fn children(term: &Term) -> Vec<Term> {
    let mut found = Vec::new();
    term.map(&mut |child| {
        found.push(child.clone());
        child.clone()
    });
    found
}

/// `term` as a name or nothing, plus a number: n − 1.
fn offset(term: &Term) -> Option<(Option<&Term>, Rational)> {
    match &**term {
        Node::Number(value) => Some((None, value.clone())),
        Node::Name(..) => Some((Some(term), Rational::ZERO)),
        Node::Add(terms) => match &terms[..] {
            [name, shift] if name.head().is_some() => match &**shift {
                Node::Neg(number) => Some((Some(name), -number.as_number()?.clone())),
                _ => Some((Some(name), shift.as_number()?.clone())),
            },
            _ => None,
        },
        _ => None,
    }
}

fn shifted(term: &Term, shift: &Rational) -> Term {
    match (term.as_number(), shift.cmp(&Rational::ZERO)) {
        (Some(value), _) => Term::number(value + shift),
        (None, std::cmp::Ordering::Equal) => term.clone(),
        (None, std::cmp::Ordering::Less) => term.clone() - Term::number(-shift),
        (None, std::cmp::Ordering::Greater) => term.clone() + Term::number(shift.clone()),
    }
}

/// What `first` and `last` have in common, with `index` where they differ. They must differ by the same everywhere.
fn generalise(first: &Term, last: &Term, index: &Term, ends: &mut Option<(Rational, Term)>) -> Option<Term> {
    if first == last {
        return Some(first.clone());
    }
    if let (Some(number), Some((name, shift))) = (first.as_number().filter(|number| number.is_int()), offset(last)) {
        let (start, end) = ends.get_or_insert_with(|| (number.clone(), last.clone()));
        let (end_name, end_shift) = offset(end)?;
        let step = number - &*start;
        return (name == end_name && shift - end_shift == step).then(|| shifted(index, &step));
    }
    let blank = |term: &Term| term.map(&mut |_| Term::number(0));
    if blank(first) != blank(last) {
        let Node::Pow(base, _) = &**last else { return None };
        return (base == first).then(|| generalise(&first.clone().pow(Term::number(1)), last, index, ends))?;
    }
    let pairs = children(first).into_iter().zip(children(last));
    let parts: Vec<_> = pairs.map(|(a, b)| generalise(&a, &b, index, ends)).collect::<Option<_>>()?;
    let mut parts = parts.into_iter();
    Some(first.map(&mut |child| parts.next().unwrap_or_else(|| child.clone())))
}

impl Pattern {
    fn between(first: &Term, last: &Term, index: &Term) -> Option<Pattern> {
        let mut ends = None;
        let general = generalise(first, last, index, &mut ends)?;
        let (start, end) = ends?;
        end.as_number().is_none_or(|end| *end > start).then_some(Pattern { general, start, end })
    }
}

/// What the dots stand for, together with the last few terms `written` before them.
struct Series {
    general: Term,
    range: Range,
    written: usize,
}

/// x₁, x₂, …, xₙ: the terms look alike, but for a number that goes up by 1.
fn rising(before: &[Term], last: &Term, index: &Term) -> Option<Series> {
    let mut patterns = before.iter().rev().map_while(|term| Pattern::between(term, last, index));
    let (mut pattern, mut written) = (patterns.next()?, 1);
    for earlier in patterns {
        if earlier.general != pattern.general || &earlier.start + Rational::ONE != pattern.start {
            return None;
        }
        (pattern, written) = (earlier, written + 1);
    }
    let starts_earlier = before.iter().rev().nth(written).is_some_and(|term| differing_index(term, last).is_some());
    let range = Range::Between(Term::number(pattern.start), pattern.end);
    (!starts_earlier).then_some(Series { general: pattern.general, range, written })
}

/// The index in which alone two terms differ, as each of them has it.
fn differing_index(first: &Term, last: &Term) -> Option<(Term, Term)> {
    let indices = |term: &Term| {
        let mut found = Vec::new();
        term.each(&mut |part| {
            found.extend(if let Node::Name(_, indices) = &**part { &indices[..] } else { &[] }.iter().cloned())
        });
        found
    };
    let (start, end) = indices(first).into_iter().zip(indices(last)).find(|(a, b)| a != b)?;
    (with_index(first, &start, &end) == *last).then_some((start, end))
}

fn with_index(term: &Term, old: &Term, new: &Term) -> Term {
    term.replace(&mut |part| match &**part {
        Node::Name(..) => Some(part.map(&mut |index| if index == old { new.clone() } else { index.clone() })),
        _ => None,
    })
}

/// xₖ, xₖ₊₁, …, xₘ: the terms differ in one index, which goes up by 1.
fn shifting(before: &[Term], last: &Term, index: &Term) -> Option<Series> {
    let mut ends = before.iter().rev().map_while(|term| differing_index(term, last));
    let ((mut start, end), mut written) = (ends.next()?, 1);
    for (earlier, _) in ends {
        if fingerprint(&earlier).wrapping_add(1) != fingerprint(&start) {
            return None;
        }
        (start, written) = (earlier, written + 1);
    }
    let general = with_index(&before[before.len() - written], &start, index);
    end.as_number().is_none().then(|| Series { general, range: Range::Between(start, end), written })
}

/// n, n − 1, …, k.
fn falling(before: &[Term], last: &Term, index: &Term) -> Option<Series> {
    let (name, shift) = offset(before.last()?).filter(|(name, _)| name.is_some())?;
    let steps = before.iter().rev().zip(0u32..);
    let written = steps.take_while(|(term, step)| offset(term) == Some((name, &shift + Rational::from(*step)))).count();
    let is_integer = |term: &Term| {
        !term.any(&mut |part| match &**part {
            Node::Name(symbol, _) => !symbol.kind().integer && Some(part) != name,
            Node::Number(value) => !value.is_int(),
            other => !matches!(other, Node::Add(_) | Node::Neg(_)),
        })
    };
    let range = Range::Between(last.clone(), before[before.len() - written].clone());
    (written > 1 && is_integer(last)).then(|| Series { general: index.clone(), range, written })
}

/// 1, 3, 5, …, 2n − 1: the first terms are the values of the last at n = 0, 1, 2, … or from a little later.
fn tabulated(before: &[Term], last: &Term, index: &Term) -> Option<Series> {
    let [name] = &super::calculus::plain_names(last)[..] else { return None };
    let numbers: Vec<Rational> = before.iter().rev().map_while(|term| value(term, None)).collect();
    let is_start = |&start: &usize| {
        numbers.iter().rev().zip(start..).all(|(number, n)| value(last, Some(n)).as_ref() == Some(number))
    };
    let start = (0..=LATEST_START).find(is_start).filter(|_| numbers.len() > 1)?;
    let general = last.replace(&mut |part| (part == name).then(|| index.clone()));
    Some(Series { general, range: Range::Between(Term::number(start), name.clone()), written: numbers.len() })
}

/// The value of a small piece of arithmetic, with `n` for its name.
fn value(term: &Term, n: Option<usize>) -> Option<Rational> {
    let found = match &**term {
        Node::Number(value) => value.clone(),
        Node::Name(_, indices) if indices.is_empty() => n?.into(),
        Node::Neg(inner) => -value(inner, n)?,
        Node::Add(terms) => terms.iter().try_fold(Rational::ZERO, |sum, term| Some(sum + value(term, n)?))?,
        Node::Mul(factors) => {
            factors.iter().try_fold(Rational::ONE, |product, factor| Some(product * value(factor, n)?))?
        }
        Node::Div(numerator, denominator) => {
            value(numerator, n)? / value(denominator, n).filter(|value| !value.is_zero())?
        }
        Node::Pow(base, exponent) => value(base, n)?.pow(u8::try_from(value(exponent, n)?).ok()?.into()),
        _ => return None,
    };
    (i64::try_from(found.numerator()).is_ok() && u64::try_from(found.denominator()).is_ok()).then_some(found)
}

impl Resolver<'_> {
    /// The sum or product of `items`. Dots that follow no pattern are opaque.
    pub fn with_dots(&mut self, operator: Operator, items: Items) -> Term {
        if let [Item::Term(only)] = &items[..] {
            return only.clone();
        }
        let join = if operator == Operator::Sum { Term::sum } else { Term::product };
        let mut terms = Vec::with_capacity(items.len());
        let mut items = items.into_iter().peekable();
        while let Some(item) = items.next() {
            let term = match (item, items.peek()) {
                (Item::Term(term), _) => term,
                (Item::Dots { is_subtracted }, next) => {
                    let last = if let Some(Item::Term(last)) = next { Some(last.clone()) } else { None };
                    // In 1 − 2 + 3 − … + 7 the signs alternate.
                    let keeps_sign =
                        |last: &&Term| operator != Operator::Sum || is_subtracted == matches!(***last, Node::Neg(_));
                    match last.as_ref().filter(keeps_sign).and_then(|last| self.fill(operator, &mut terms, last)) {
                        Some(series) => {
                            items.next();
                            series
                        }
                        None => {
                            self.guessing("the dots follow no pattern that sumwise can see");
                            self.unknown(UNREAD_DOTS, terms.last().cloned().into_iter().chain(last).collect(), None)
                        }
                    }
                }
            };
            terms.push(term);
        }
        join(terms)
    }

    /// The series that ends in `last`. It takes from the end of `before` the terms that start it.
    fn fill(&self, operator: Operator, before: &mut Vec<Term>, last: &Term) -> Option<Term> {
        let variable = self.scope.fresh(Spelling::plain("i"), Kind { integer: true, ..Kind::default() });
        let index = Term::name(&variable);
        let series = [rising, shifting, falling, tabulated].into_iter().find_map(|find| find(before, last, &index))?;
        before.truncate(before.len() - series.written);
        let binder = Binder { variable, range: series.range, conditions: Vec::new(), written: true };
        Some(Term::new(Node::Big(operator, binder, series.general)))
    }
}
