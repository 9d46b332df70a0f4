//! Σ and ∏: which index each binds, over what range, and how far it reaches.

use smallvec::SmallVec;

use super::resolve::{Resolved, Resolver, unreadable};
use super::row::{Item, Row};
use super::usage::each_script_letter;
use super::written::{Factor, Written, argument, as_series, bound_names, factors, is_usual_index, items, letter};
use crate::syntax::{Big, Comparison, Form, Joined, Plus, Times, Tree};
use crate::term::{Binder, HOLE, Kind, Node, Operator, Range, Relation, Sign, Spelling, Symbol, Term};

/// The most later terms or factors that are searched for the index.
const FARTHEST: usize = 256;

/// What the limits say of one index.
#[derive(Default)]
struct Limits {
    start: Option<Term>,
    end: Option<Term>,
    set: Option<Term>,
    conditions: Vec<Relation>,
}

/// How a row of factors stands to an index.
#[derive(Clone, Copy, PartialEq)]
enum Occurs {
    Free,
    /// Another Σ binds it first, and so takes over the rest of the sum.
    Rebound,
    Not,
}

/// Σ and Σ₁ⁿ leave their index out.
fn is_unnamed(big: &Big) -> bool {
    big.lower.as_ref().is_none_or(|lower| matches!(lower.form, Form::Number(_)))
}

fn occurs(row: &[Factor], index: &Tree) -> Occurs {
    for factor in row {
        if as_series(factor.tree).is_some_and(|big| is_unnamed(big) || bound_names(big).contains(&index)) {
            return Occurs::Rebound;
        }
        if is_free(factor.tree, index) {
            return Occurs::Free;
        }
    }
    Occurs::Not
}

fn is_free(tree: &Tree, index: &Tree) -> bool {
    match &tree.form {
        _ if tree == index => true,
        Form::Product(_) => occurs(&factors(tree), index) == Occurs::Free,
        Form::Sum(terms) => {
            let mut found = terms.iter().map(|term| occurs(&factors(&term.tree), index));
            found.find(|occurs| *occurs != Occurs::Not) == Some(Occurs::Free)
        }
        Form::Accented(crate::term::Accent::Bar, _) if Written::of(tree).is_none() => false,
        _ => {
            let mut free = false;
            tree.each_child(&mut |child| free = free || is_free(child, index));
            free
        }
    }
}

/// How many of the `later` terms a Σ covers: up to the last in which its index is free.
fn terms_covered(later: &[Joined<Plus>], indices: &[&Tree]) -> usize {
    let covered = |index| {
        let found = later.iter().map(|term| occurs(&factors(&term.tree), index)).enumerate();
        let mut count = 0;
        for (at, occurs) in found.take_while(|(_, occurs)| *occurs != Occurs::Rebound) {
            if occurs == Occurs::Free {
                count = at + 1;
            } else if at > count + FARTHEST {
                break;
            }
        }
        count
    };
    indices.iter().copied().map(covered).max().unwrap_or(0)
}

impl Resolver<'_> {
    pub fn big(&mut self, tree: &Tree, big: &Big, row: &mut Row) -> Resolved {
        match big.operator {
            Ok(Operator::Integral) => self.integral(tree, big, row),
            Ok(Operator::Limit) => self.limit(tree, big, row),
            Ok(operator) => self.series(tree, operator, big, row),
            Err(_) => self.opaque_operator(tree, row),
        }
    }

    fn series(&mut self, tree: &Tree, operator: Operator, big: &Big, row: &mut Row) -> Resolved {
        let implied = is_unnamed(big).then(|| self.implied_index(row));
        let unnamed = Tree::from(Form::Letter('i'));
        let mut indices: SmallVec<[&Tree; 2]> = bound_names(big);
        match &implied {
            Some(Some(index)) => indices.push(index),
            Some(None) if self.scope.document && self.sums_data(row) => return self.opaque_operator(tree, row),
            Some(None) => indices.push(&unnamed),
            _ if indices.is_empty() => return self.opaque_operator(tree, row),
            _ => self.drop_bound_partner(big, &mut indices),
        }

        let outside = self.bound.len();
        let binders = self.binders(big, &indices);
        let body = binders.and_then(|binders| Ok((binders, self.summand(tree, operator, &indices, row)?)));
        self.bound.truncate(outside);
        let (binders, body) = body?;
        Ok(binders.into_iter().rev().fold(body, |body, binder| Term::new(Node::Big(operator, binder, body))))
    }

    /// In Σᵢ Σ_{i≠j} the second sum binds j. A lone Σ_{i≠j} or Σ_{i<j} over both binds both.
    fn drop_bound_partner<'t>(&self, big: &'t Big, indices: &mut SmallVec<[&'t Tree; 2]>) {
        let Some(Form::Compared(first, links)) = big.lower.as_ref().map(|lower| &lower.form) else { return };
        let [Joined { by: Comparison::Plain(sign), tree: second, .. }] = &links[..] else { return };
        let is_index = |tree| letter(tree).is_some_and(|letter| self.scope.usage.is_index(letter));
        if *sign == Sign::Equal || !is_index(first) || !is_index(second) || self.binds(second) {
            return;
        }
        if self.binds(first) {
            indices[0] = second;
        } else if letter(first) == Some('i') && letter(second) == Some('j') {
            indices.push(second);
        }
    }

    fn binds(&self, index: &Tree) -> bool {
        letter(index)
            .is_some_and(|letter| self.bound.iter().any(|(_, bound)| bound.spelling().letters.chars().eq([letter])))
    }

    /// A bare Σ binds the index that its summand leaves free, or else the one that a Σ around it binds too.
    fn implied_index(&mut self, row: &Row) -> Option<Tree> {
        let usage = &self.scope.usage;
        let mut letters: SmallVec<[char; 4]> = SmallVec::new();
        let inner_sums = row.factors.iter().take_while(|factor| as_series(factor.tree).is_some()).count();
        let own = row.factors.iter().skip(inner_sums).take_while(|factor| as_series(factor.tree).is_none()).count();
        let summand = &row.factors[..(inner_sums + own).min(FARTHEST)];
        for factor in summand {
            each_script_letter(factor.tree, &mut |letter| {
                if usage.is_index(letter) && !letters.contains(&letter) {
                    letters.push(letter);
                }
            });
        }
        let mut candidates: SmallVec<[Tree; 4]> = letters.iter().map(|&letter| Form::Letter(letter).into()).collect();
        if candidates.is_empty() {
            candidates.extend(['i', 'j', 'k'].map(|letter| Form::Letter(letter).into()));
        }
        let is_explicit =
            |factor: &Factor, index: &Tree| as_series(factor.tree).is_some_and(|big| bound_names(big).contains(&index));
        candidates.retain(|index| {
            !summand.iter().any(|factor| is_explicit(factor, index))
                && summand.iter().any(|factor| is_free(factor.tree, index))
        });
        if letters.is_empty() {
            candidates.retain(|index| letter(index).is_some_and(|letter| letter != 'k' || !usage.sizes.contains(&'k')));
        }
        let unbound = candidates.iter().filter(|index| !self.binds(index)).count();
        if unbound > inner_sums + 1 {
            self.guessing("it is unclear which index a sum binds");
        }
        candidates.iter().find(|index| !self.binds(index)).or(candidates.first()).cloned()
    }

    /// Σxy, with the indices left out.
    fn sums_data(&self, row: &Row) -> bool {
        let is_data =
            |name: Written| "xyzXYZ".contains(&name.stem.letters) || self.scope.usage.families.contains_key(&name.stem);
        let is_plain_data = &mut |part: &Tree| Written::of(part).is_some_and(is_data);
        row.factors.first().is_some_and(|first| !matches!(first.tree.form, Form::Accented(..)))
            && row.factors.iter().take(FARTHEST).any(|factor| super::written::any(factor.tree, is_plain_data))
    }

    fn summand(&mut self, tree: &Tree, operator: Operator, indices: &[&Tree], row: &mut Row) -> Resolved {
        let count = self.factors_covered(operator, indices, row);
        let whole_term = row.factors.len();
        let extends = operator == Operator::Sum && row.reach() == whole_term && terms_covered(row.later, indices) > 0;
        let first = self.operand(tree, row, if extends { whole_term } else { count })?;
        if !extends {
            return Ok(first);
        }
        let mut items = vec![Item::Term(first)];
        let beyond = row.later.len() - terms_covered(row.later, indices);
        while row.later.len() > beyond {
            self.next_term(&mut row.later, &mut items)?;
        }
        Ok(self.with_dots(Operator::Sum, items))
    }

    /// ∏ ends after the last factor in which its index is free. Σ goes on to the next Σ or `/`, which changes no value.
    fn factors_covered(&mut self, operator: Operator, indices: &[&Tree], row: &Row) -> usize {
        let reach = row.reach();
        let mut count = 0;
        for (at, factor) in row.factors[..reach].iter().enumerate() {
            let found = indices.iter().map(|index| occurs(std::slice::from_ref(factor), index));
            let found: SmallVec<[Occurs; 2]> = found.collect();
            let opens = row.factors[..at].iter().all(|before| as_series(before.tree).is_some());
            if found.contains(&Occurs::Free) {
                count = at + 1;
            } else if found.contains(&Occurs::Rebound) && !opens && (count > 0 || operator == Operator::Product) {
                break;
            }
        }
        let is_break = |at: &usize| as_series(row.factors[*at].tree).is_some() || row.factors[*at].by == Times::Slash;
        let inner = row.factors[..count]
            .iter()
            .rposition(|factor| matches!(factor.tree.form, Form::Big(_) | Form::Derivative(_)));
        match operator {
            _ if count == 0 && operator == Operator::Sum => reach,
            Operator::Sum if inner.is_some() => reach,
            Operator::Sum => (count..reach).find(is_break).unwrap_or(reach),
            _ if count == 0 => (1..reach).find(|&at| row.factors[at].by != Times::Beside).unwrap_or(reach),
            _ if inner.is_some() => reach,
            _ => {
                let last = row.factors[count - 1].tree;
                let is_called = Written::of(last).is_some_and(|name| {
                    self.scope.usage.habits.get(&name.role()).is_some_and(|habits| habits.declared || !habits.bare)
                });
                let count = count + usize::from(is_called && argument(row.factors.get(count)).is_some());
                let is_beside = |next: &Factor| next.by == Times::Beside && as_series(next.tree).is_none();
                if row.factors[..reach].get(count).is_some_and(is_beside) && !matches!(last.form, Form::Bracket(..)) {
                    self.guessing("it is unclear how far a product reaches");
                }
                count
            }
        }
    }

    /// Binds each of `indices` in turn, outermost first.
    fn binders(&mut self, big: &Big, indices: &[&Tree]) -> Resolved<Vec<Binder>> {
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
        spelt.spelling.superscript.extend((name.primes > 0).then(|| "′".repeat(name.primes)));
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
                    Some(value) => Term::number(value + crate::term::Rational::ONE),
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
    Tree { span: tree.span.clone(), form: Form::Bracket(crate::syntax::Bracket::Curly, Box::new(tree.clone())) }
}
