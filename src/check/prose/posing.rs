//! Where a new problem starts. An equation with numbers for its coefficients is often one of many in the same
//! unknown, and then neither an identity nor a step from the one before.

use super::Checker;
use super::judge::Case;
use super::solving::Live;
use crate::scope::prose::role::is_value;
use crate::scope::prose::{Lead, Link, Names, Role, Voice, is_numeric, names_of};
use crate::syntax::{Comparison, Connective, Form};
use crate::term::{Node, Relation, Sign, Sorts, Term};

/// The most names in a concrete equation, unless one side is a number.
const MOST_NAMES: usize = 4;

/// How many links after an equation its solution is looked for.
const LOOK_AHEAD: usize = 4;

impl Checker<'_> {
    /// Whether the link sets an equation to be solved, unless it plainly follows from those before it.
    pub(super) fn is_posed(&self, case: &Case) -> bool {
        let Case { link, relation, .. } = case;
        if is_solution(relation) || !self.may_be_problem(case) {
            return false;
        }
        let is_sibling = || {
            let outline = shape(relation);
            self.live.equations().any(|row| is_concrete(row) && shape(row) == outline)
        };
        let is_first = self.live.answer.is_some() || self.live.equations().next().is_none();
        let has_number = is_numeric(&relation.lhs) || is_numeric(&relation.rhs);
        match link.lead {
            Lead::Posing | Lead::Listing => true,
            Lead::General | Lead::Aiming | Lead::Deducing => false,
            _ if is_first => (self.live.answer.is_some() && has_number) || self.is_solved_soon(case),
            // An equation that was left unsolved for its like is the row before it.
            Lead::Silent if link.connective == Connective::None && self.is_solved_soon(case) => false,
            _ => is_sibling(),
        }
    }

    /// Whether nothing ties a concrete equation to the rows before it, so that it is no slip if it doesn't follow.
    ///
    /// Where a derivative has been taken, the words between rows are mostly about setting it to zero.
    pub(super) fn is_apart(&self, case: &Case) -> bool {
        let has_turned = matches!(case.link.lead, Lead::Neutral | Lead::Posing | Lead::Listing);
        (has_turned || self.live.answer.is_some())
            && !self.ledger.has_derivative
            && !is_value(&case.relation)
            && self.may_be_problem(case)
    }

    /// Forgets what was being solved, once a new equation is set in the same names.
    pub(super) fn turn_to(&mut self, case: &Case) {
        if self.live.answer.is_some() || (case.link.lead != Lead::Silent && self.is_determined(case)) {
            self.forget(&names(&case.relation), |_| true);
        }
    }

    /// Whether as many equations are being solved as the link has names, so that it can't be one more of their system.
    pub(super) fn is_determined(&self, case: &Case) -> bool {
        self.live.answer.is_some() || self.live.stated >= names(&case.relation).len()
    }

    /// A problem that has been solved proves no identity but at its answer.
    pub(super) fn answer_under(&self, Case { relation, .. }: &Case) -> Option<&Relation> {
        let is_general = !is_solution(relation) && !is_numeric(&relation.lhs) && !is_numeric(&relation.rhs);
        self.live.answer.as_ref().filter(|answer| is_general && !names(answer).is_disjoint(&names(relation)))
    }

    /// What is said for all x can't rest on an equation for x alone.
    pub(super) fn generalise(&mut self, case: &Case) {
        if case.link.lead == Lead::General && case.link.previous.is_none() && is_concrete(&case.relation) {
            let own = names(&case.relation);
            let is_only_name = |relation: &Relation| own.len() == 1 && names(relation) == own;
            if self.live.equations().next().is_some_and(is_only_name) {
                self.forget(&own, is_only_name);
            }
        }
    }

    /// A concrete equation in a row of its own, which no arrow leads to.
    fn may_be_problem(&self, Case { link, relation, .. }: &Case) -> bool {
        link.previous.is_none()
            && link.next.is_none()
            && !matches!(link.connective, Connective::Implies | Connective::Equivalent)
            && !matches!(link.voice, Voice::Qualifying | Voice::Explaining)
            && is_concrete(relation)
            && !is_worked_derivative(relation)
            && !self.prover(relation).unfolded().claim.sides().any(is_abstract)
    }

    fn forget(&mut self, unknowns: &Names, is_meant: impl Fn(&Relation) -> bool) {
        self.live = Live::default();
        self.ledger.retire(|entry, ground| {
            let Relation { sign, .. } = entry.relation;
            let is_solved =
                matches!(entry.role, Role::Condition | Role::Equation | Role::Refuted) && !ground.is_supposed;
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
                && !matches!(link.voice, Voice::Qualifying | Voice::Explaining | Voice::Supposing | Voice::Case)
                && (!link.inline || link.lead == Lead::Deducing)
        };
        later.take_while(goes_on).any(solves)
    }
}

fn names(relation: &Relation) -> Names {
    names_of([&relation.lhs, &relation.rhs])
}

fn is_abstract(side: &Term) -> bool {
    side.has(Sorts::MATRIX | Sorts::MOMENT | Sorts::DEFINED)
        || side.any(&mut |part| matches!(**part, Node::Big(..) | Node::Call(_)))
}

/// An equation in a few plain names.
fn is_concrete(relation: &Relation) -> bool {
    let sides = [&relation.lhs, &relation.rhs];
    relation.sign == Sign::Equal
        && !sides.into_iter().any(is_abstract)
        && match sides.map(is_numeric) {
            [true, true] => false,
            [false, false] => names(relation).len() <= MOST_NAMES,
            _ => true,
        }
}

/// A name alone on the left, which the right side lacks.
pub fn is_solution(relation: &Relation) -> bool {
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
