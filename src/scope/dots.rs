//! x₁ + x₂ + … + xₙ is a sum, and x₁x₂⋯xₙ a product.

use super::resolve::Resolver;
use super::row::Item;
use crate::term::{Binder, Kind, Node, Operator, Range, Rational, Spelling, Term};

/// The term that the dots repeat.
struct Pattern {
    /// With `index` in the places that change.
    general: Term,
    index: Term,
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
    fn between(first: &Term, last: &Term, index: Term) -> Option<Pattern> {
        let mut ends = None;
        let general = generalise(first, last, &index, &mut ends)?;
        let (start, end) = ends?;
        end.as_number().is_none_or(|end| *end > start).then_some(Pattern { general, index, start, end })
    }
}

impl Resolver<'_> {
    /// The sum or product of `items`. Dots that follow no pattern are opaque.
    pub fn with_dots(&mut self, operator: Operator, items: Vec<Item>) -> Term {
        let join = if operator == Operator::Sum { Term::sum } else { Term::product };
        let mut terms = Vec::with_capacity(items.len());
        let mut items = items.into_iter().peekable();
        while let Some(item) = items.next() {
            let term = match (item, items.peek()) {
                (Item::Term(term), _) => term,
                (Item::Dots, next) => {
                    let last = if let Some(Item::Term(last)) = next { Some(last.clone()) } else { None };
                    match last.as_ref().and_then(|last| self.fill(operator, &mut terms, last)) {
                        Some(series) => {
                            items.next();
                            series
                        }
                        None => {
                            self.guessing("the dots follow no pattern that sumwise can see");
                            self.unknown("(…)", terms.last().cloned().into_iter().chain(last).collect(), None)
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
        let mut pattern = Pattern::between(before.last()?, last, Term::name(&variable))?;
        let mut kept = before.len() - 1;
        while let Some(earlier) =
            kept.checked_sub(1).and_then(|at| Pattern::between(&before[at], last, pattern.index.clone()))
        {
            if earlier.general != pattern.general || &earlier.start + Rational::ONE != pattern.start {
                return None;
            }
            (pattern, kept) = (earlier, kept - 1);
        }
        before.truncate(kept);
        let range = Range::Between(Term::number(pattern.start), pattern.end);
        let binder = Binder { variable, range, conditions: Vec::new(), written: true };
        Some(Term::new(Node::Big(operator, binder, pattern.general)))
    }
}
