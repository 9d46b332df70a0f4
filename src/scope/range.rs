//! The range of an index: from its limits, or from the rest of the file where they are left out.

use super::resolve::{Resolved, Resolver, unreadable};
use super::series::is_free;
use super::written::{Written, is_usual_index, items, letter};
use crate::syntax::{Big, Bracket, Comparison, Form, Tree};
use crate::term::{Binder, HOLE, Kind, Node, Range, Rational, Relation, Sign, Spelling, Symbol, Term};

/// What the limits say of one index.
#[derive(Default)]
struct Limits {
    start: Option<Term>,
    end: Option<Term>,
    set: Option<Term>,
    conditions: Vec<Relation>,
}

impl Resolver<'_> {
    /// Binds each of `indices` in turn, outermost first.
    pub fn binders(&mut self, big: &Big, indices: &[&Tree]) -> Resolved<Vec<Binder>> {
        let mut binders = Vec::with_capacity(indices.len());
        for (place, &index) in indices.iter().enumerate() {
            let mut limits = self.bounds(big, index, indices)?;
            let hidden = self.free_name(index)?;
            let written = limits.set.is_some() || limits.start.is_some() || limits.end.is_some();
            let range = self.range(big, index, &hidden, &mut limits)?;
            let integer =
                matches!(range, Range::Between(..)) || letter(index).is_some_and(|i| self.scope.usage.is_index(i));
            let variable = self.bind(hidden, integer);
            self.conditions(big, &indices[..=place], &indices[place + 1..], &mut limits)?;
            binders.push(Binder { variable, range, conditions: limits.conditions, written });
        }
        Ok(binders)
    }

    /// The name `tree`, as it would be if nothing bound it.
    pub fn free_name(&mut self, tree: &Tree) -> Resolved {
        let Some(name) = Written::of(tree) else { return unreadable(tree, "expected the name of a variable") };
        let mut spelt = self.spell(&name)?;
        spelt.spelling.superscript.extend((name.primes > 0).then(|| "′".repeat(name.primes).into()));
        Ok(Term::new(Node::Name(self.scope.symbol(spelt.spelling), spelt.indices)))
    }

    /// Hides the free name `hidden` behind a new variable, until the caller shortens `self.bound`.
    pub fn bind(&mut self, hidden: Term, integer: bool) -> Symbol {
        let (mut spelling, shape) =
            hidden.head().map(|free| (free.spelling().clone(), free.kind().shape.clone())).unwrap_or_default();
        spelling
            .subscript
            .iter_mut()
            .chain(&mut spelling.superscript)
            .filter(|part| *part == HOLE)
            .for_each(|part| *part = "•".into());
        let variable = self.scope.fresh(spelling, Kind { integer, random: false, shape: shape.filter(|_| !integer) });
        self.bound.push((hidden, variable.clone()));
        variable
    }

    /// The bounds that are written for `index`: `i = 1` with `n`, `0 ≤ i < n`, `i ≥ 1` or `x ∈ X`.
    fn bounds(&mut self, big: &Big, index: &Tree, all: &[&Tree]) -> Resolved<Limits> {
        let mut limits = Limits { end: big.upper.as_ref().map(|end| self.term(end)).transpose()?, ..Limits::default() };
        for item in big.lower.iter().flat_map(items) {
            if let Form::Number(_) = item.form {
                limits.start = Some(self.term(item)?);
            }
            let Form::Compared(first, links) = &item.form else { continue };
            let (Some(front), Some(back)) = (links.first(), links.last()) else { continue };
            let is_shared =
                **first != *index && links.len() == 1 && all.contains(&&**first) && !all.contains(&&back.tree);
            let is_subject =
                **first == *index || (is_shared && items(big.lower.as_ref().unwrap_or(item)).contains(&index));
            let strictly = |by: Comparison, bound: Term, step: i8| match by {
                Comparison::Plain(Sign::Less | Sign::Greater) if step > 0 => match bound.as_number() {
                    Some(value) => Term::number(value + Rational::ONE),
                    None => bound + Term::number(1),
                },
                Comparison::Plain(Sign::Less | Sign::Greater) => bound - Term::number(1),
                _ => bound,
            };
            let is_other_index = letter(&back.tree).is_some_and(|letter| self.scope.usage.is_index(letter));
            match (front.by, links.len()) {
                (Comparison::Plain(Sign::Less | Sign::AtMost), 2..) => {
                    limits.start = Some(strictly(front.by, self.term(first)?, 1));
                    limits.end = Some(strictly(back.by, self.term(&back.tree)?, -1));
                }
                (Comparison::EQUAL, 1) if is_subject && limits.start.is_none() => {
                    limits.start = Some(self.term(&back.tree)?)
                }
                (Comparison::Plain(Sign::Greater | Sign::AtLeast), 1)
                    if is_subject && matches!(back.tree.form, Form::Number(_)) =>
                {
                    limits.start = Some(strictly(front.by, self.term(&back.tree)?, 1));
                    limits.end.get_or_insert_with(|| Term::new(Node::Infinity));
                }
                (Comparison::Plain(Sign::Less | Sign::AtMost), 1)
                    if is_subject && !is_other_index && limits.end.is_none() =>
                {
                    limits.end = Some(strictly(front.by, self.term(&back.tree)?, -1));
                }
                (Comparison::Other('∈'), 1) if is_subject => limits.set = Some(self.term(&back.tree)?),
                (Comparison::Other(_), _) => limits.set = Some(self.opaque(&bracketed(item))?),
                _ => {}
            }
        }
        Ok(limits)
    }

    /// The comparisons between indices, such as j ≠ i, that belong to the last of `bound`.
    fn conditions(&mut self, big: &Big, bound: &[&Tree], unbound: &[&Tree], limits: &mut Limits) -> Resolved<()> {
        let Some(&index) = bound.last() else { return Ok(()) };
        for item in big.lower.iter().flat_map(items) {
            let Form::Compared(first, links) = &item.form else { continue };
            let lefts = std::iter::once(&**first).chain(links.iter().map(|link| &link.tree));
            for (at, (left, link)) in lefts.zip(links).enumerate() {
                let Comparison::Plain(sign) = link.by else { continue };
                let mentions = |name: &Tree| is_free(left, name) || is_free(&link.tree, name);
                let is_other_index = letter(&link.tree).is_some_and(|letter| self.scope.usage.is_index(letter));
                let is_bound = match sign {
                    _ if links.len() > 1 => at == 0 || at + 1 == links.len(),
                    Sign::Equal => bound.contains(&left),
                    Sign::Greater | Sign::AtLeast => matches!(link.tree.form, Form::Number(_)),
                    Sign::Less | Sign::AtMost => bound.contains(&left) && !is_other_index && big.upper.is_none(),
                    Sign::Unequal => false,
                };
                if !is_bound && mentions(index) && !unbound.iter().any(|later| mentions(later)) {
                    limits.conditions.push(Relation::new(self.term(left)?, sign, self.term(&link.tree)?));
                }
            }
        }
        Ok(())
    }

    /// Bounds that are left out are those of the same index elsewhere, else of its partner in j ≠ i, else 1 and n.
    fn range(&mut self, big: &Big, index: &Tree, hidden: &Term, limits: &mut Limits) -> Resolved<Range> {
        let usage = &self.scope.usage;
        let (start, end) = match (limits.set.take(), limits.start.take(), limits.end.take()) {
            (Some(set), ..) => return Ok(Range::Over(set)),
            (_, Some(start), Some(end)) => return Ok(Range::Between(start, end)),
            (_, start, end) => (start, end),
        };
        let partner = self.bound.iter().rev().filter_map(|(_, outer)| outer.spelling().letters.chars().next());
        let mut partner = partner
            .filter(|&outer| big.lower.as_ref().is_some_and(|lower| is_free(lower, &Form::Letter(outer).into())));
        let known =
            partner.find_map(|outer| usage.ranges.get(&outer)).or(letter(index).and_then(|own| usage.ranges.get(&own)));
        let is_index = letter(index).is_some_and(|letter| usage.is_index(letter));
        if self.scope.document && known.is_none() && !is_index && end.is_none() {
            let name = hidden.head().map(|name| name.spelling().letters.as_str()).unwrap_or_default();
            return Ok(Range::Over(self.unknown(&format!("(all {name})"), start.into_iter().collect(), None)));
        }
        if self.scope.document && !letter(index).is_some_and(is_usual_index) && known.is_none() {
            self.guessing("the range of a sum is left out");
        }
        let start = match (start, known.filter(|_| end.is_none())) {
            (Some(start), _) => start,
            (None, Some((start, _))) => self.term(start)?,
            (None, None) => Term::number(1),
        };
        let end = match (end, known.map(|(_, end)| end)) {
            (Some(end), _) => end,
            (None, Some(end)) => self.term(end)?,
            (None, None) => self.usual_size()?,
        };
        Ok(Range::Between(start, end))
    }

    /// n, unless a defined mean divides by another name.
    pub fn usual_size(&mut self) -> Resolved {
        match &self.scope.usage.mean_size {
            Some(size) => self.term(size),
            None => Ok(Term::name(&self.scope.symbol(Spelling::plain("n")))),
        }
    }
}

fn bracketed(tree: &Tree) -> Tree {
    Tree { span: tree.span.clone(), form: Form::Bracket(Bracket::Curly, Box::new(tree.clone())) }
}
