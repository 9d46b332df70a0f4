//! Where a new problem or a new case starts. An equation with numbers for its coefficients is often one of many in the same
//! unknown, and then neither an identity nor a step from the one before.

use super::Checker;
use super::judge::Case;
use super::solving::Live;
use crate::scope::prose::{Lead, Link, Names, Role, Voice, alike, is_numeric, names_of};
use crate::syntax::{Comparison, Connective, Form};
use crate::term::{Node, Relation, Sign, Sorts, Term};

/// The most names in a concrete equation, unless one side is a number.
const MOST_NAMES: usize = 3;

/// How many links after an equation its solution is looked for.
const LOOK_AHEAD: usize = 4;

impl Checker<'_> {
    /// Whether the link sets an equation to be solved, unless it plainly follows from those before it.
    pub(super) fn is_posed(&self, case: &Case) -> bool {
        let Case { link, relation, .. } = case;
        if !stands_alone(link) || !is_concrete(relation) || is_solution(relation) || is_worked_derivative(relation) {
            return false;
        }
        match link.lead {
            Lead::Posing => true,
            Lead::Deducing | Lead::General | Lead::Aiming => false,
            Lead::Silent | Lead::Neutral => {
                let mut earlier = self.live.equations().peekable();
                let is_first = earlier.peek().is_none_or(|last| is_solution(last));
                let outline = shape(relation);
                earlier.any(|row| is_concrete(row) && shape(row) == outline) || (is_first && self.is_solved_soon(case))
            }
        }
    }

    /// Forgets what was being solved, once words have set a new equation in the same names.
    pub(super) fn turn_to(&mut self, case: &Case) {
        if case.link.lead != Lead::Silent {
            self.forget(&names(&case.relation), |_| true);
        }
    }

    /// Forgets what the link's words leave behind.
    pub(super) fn move_on(&mut self, case: &Case) {
        self.generalise(case);
        self.change_case(case);
    }

    /// "Now assume x ≤ 0" ends the case x ≥ 0, and all that was found about x in it.
    fn change_case(&mut self, Case { link, relation, .. }: &Case) {
        let is_bound = |sign| !matches!(sign, Sign::Equal | Sign::Unequal);
        if link.voice == Voice::Plain || !is_bound(relation.sign) {
            return;
        }
        let is_opposite = |old: &Relation| {
            is_bound(old.sign)
                && old.sign.is_upper_bound() != relation.sign.is_upper_bound()
                && alike(&old.lhs, &relation.lhs)
                && alike(&old.rhs, &relation.rhs)
        };
        let own = names(relation);
        let Some(start) = self.ledger.constraints(&own).find(|old| is_opposite(&old.relation)).map(|old| old.id) else {
            return;
        };
        self.live = Live::default();
        self.ledger.retire(|entry| entry.id >= start && !entry.role.defines() && !entry.subject.is_disjoint(&own));
    }

    /// What is said for all x can't rest on an equation for x alone.
    fn generalise(&mut self, case: &Case) {
        if case.link.lead == Lead::General && case.link.previous.is_none() && is_concrete(&case.relation) {
            let own = names(&case.relation);
            let is_only_name = |relation: &Relation| own.len() == 1 && names(relation) == own;
            if self.live.equations().next().is_some_and(is_only_name) {
                self.forget(&own, is_only_name);
            }
        }
    }

    fn forget(&mut self, unknowns: &Names, is_meant: impl Fn(&Relation) -> bool) {
        self.live = Live::default();
        self.ledger.retire(|entry| {
            let Relation { sign, .. } = entry.relation;
            let is_solved = matches!(entry.role, Role::Condition | Role::Equation | Role::Refuted);
            is_solved && sign == Sign::Equal && entry.subject.is_subset(unknowns) && is_meant(&entry.relation)
        });
    }

    /// Whether the rows just after it come to x = 3, for its only name x.
    fn is_solved_soon(&self, case: &Case) -> bool {
        let names = names(&case.relation);
        let Some(unknown) = names.iter().next().filter(|_| names.len() == 1) else { return false };
        let solves = |link: &Link| {
            let sides = self.trees(link);
            let is_unknown =
                |form: &Form| matches!(form, Form::Letter(x) if unknown.spelling().letters.starts_with(*x));
            matches!(&sides[..], [left, right] if is_unknown(&left.form) && super::slip::Census::of(right).is_bare())
        };
        let later = self.outline.links.iter().skip(case.place + 1).take(LOOK_AHEAD);
        let goes_on = |link: &&Link| {
            link.comparison == Comparison::EQUAL
                && matches!(link.lead, Lead::Silent | Lead::Deducing)
                && !matches!(link.voice, Voice::Qualifying | Voice::Explaining | Voice::Supposing)
                && (!link.inline || link.lead == Lead::Deducing)
        };
        later.take_while(goes_on).any(solves)
    }
}

/// A row with one sign, which no arrow leads to.
fn stands_alone(link: &Link) -> bool {
    link.previous.is_none()
        && link.next.is_none()
        && !matches!(link.connective, Connective::Implies | Connective::Equivalent)
        && !matches!(link.voice, Voice::Qualifying | Voice::Explaining)
}

fn names(relation: &Relation) -> Names {
    names_of([&relation.lhs, &relation.rhs])
}

/// An equation in a few plain names.
fn is_concrete(relation: &Relation) -> bool {
    let sides = [&relation.lhs, &relation.rhs];
    let is_abstract = |side: &Term| {
        side.has(Sorts::MATRIX | Sorts::MOMENT | Sorts::DEFINED)
            || side.any(&mut |part| matches!(**part, Node::Big(..) | Node::Call(_)))
    };
    relation.sign == Sign::Equal
        && !sides.into_iter().any(is_abstract)
        && match sides.map(is_numeric) {
            [true, true] => false,
            [false, false] => names(relation).len() <= MOST_NAMES,
            _ => true,
        }
}

/// A name alone on the left, which the right side lacks.
fn is_solution(relation: &Relation) -> bool {
    matches!(&*relation.lhs, Node::Name(name, _) if !relation.rhs.mentions(name))
}

/// dy/dx = 2x, and not the differential equation dy/dx = x + y.
fn is_worked_derivative(relation: &Relation) -> bool {
    matches!(&*relation.lhs, Node::Derivative(body, _) if body.head().is_none_or(|name| !relation.rhs.mentions(name)))
}

/// The sides without their coefficients and signs: 2x − 1 = 5 and 3x + 1 = 13 are alike in this.
fn shape(relation: &Relation) -> Relation {
    fn bare(term: &Term) -> Term {
        match &**term {
            _ if is_numeric(term) => Term::number(1),
            Node::Neg(inner) => bare(inner),
            Node::Mul(factors) => {
                Term::product(factors.iter().filter(|factor| !is_numeric(factor)).map(bare).collect())
            }
            Node::Div(above, below) if is_numeric(below) => bare(above),
            Node::Pow(base, exponent) if is_numeric(exponent) => bare(base).pow(exponent.clone()),
            _ => term.map(&mut bare),
        }
    }
    relation.map(bare)
}
