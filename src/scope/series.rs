//! Σ and ∏: which index each binds, and how far it reaches.

use smallvec::SmallVec;

use super::resolve::{Resolved, Resolver};
use super::row::{Item, Items, Row};
use super::usage::each_script_letter;
use super::written::{Factor, Written, argument, as_series, bound_names, factors, letter};
use crate::syntax::{Big, Comparison, Form, Joined, Plus, Times, Tree};
use crate::term::{Accent, Node, Operator, Sign, Term};

/// The most later terms or factors that are searched for the index.
const FARTHEST: usize = 256;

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

pub fn is_free(tree: &Tree, index: &Tree) -> bool {
    match &tree.form {
        _ if tree == index => true,
        Form::Product(_) => occurs(&factors(tree), index) == Occurs::Free,
        Form::Sum(terms) => {
            let mut found = terms.iter().map(|term| occurs(&factors(&term.tree), index));
            found.find(|occurs| *occurs != Occurs::Not) == Some(Occurs::Free)
        }
        Form::Accented(Accent::Bar, _) if Written::of(tree).is_none() => false,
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
        let is_data = |name: Written| {
            "xyzXYZ".contains(&*name.stem.letters) || self.scope.usage.families.contains_key(&name.stem)
        };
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
        let mut items = Items::from_iter([Item::Term(first)]);
        let beyond = row.later.len() - terms_covered(row.later, indices);
        while row.later.len() > beyond {
            self.next_term(&mut row.later, &mut items)?;
        }
        Ok(self.with_dots(Operator::Sum, items))
    }

    /// ∏ ends after the last factor in which its index is free. Σ goes on to the next Σ or `/`, to the same value.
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
}
