//! What a judged link leaves behind for later ones.

use super::Checker;
use super::judge::{Case, Ruling};
use super::solving::Premise;
use crate::scope::prose::{
    Ground, Link, Role, Voice, definable, is_derivative, is_numeric, is_zero, role, squared_name,
};
use crate::syntax::Comparison;
use crate::term::{FactId, Function, Relation, Sign, Statement, Symbol, Term};

/// What a chain of equations has shown up to some link: that its first side equals that link's right side.
#[derive(Clone)]
pub struct Trail {
    pub id: FactId,
    pub first: Term,
    role: Role,
    /// So far it has only defined its first side.
    pub defining: bool,
    /// The link's right side is vouched for: it is proved from the side before it.
    pub vouched: bool,
    /// The last side before a refuted link, until the chain comes back to it.
    pub sound: Option<Term>,
}

impl Checker<'_> {
    pub(super) fn remember(&mut self, mut case: Case, ruling: Ruling) {
        self.ledger.notice(&case.relation.rhs);
        if case.link.comparison == Comparison::DefinedAs {
            let turned = Relation::new(case.relation.rhs.clone(), Sign::Equal, case.relation.lhs.clone());
            let id = self.ground(&case, Vec::new());
            self.state(case.link, id, &turned, role::of_equation(&turned, &self.ledger));
            if case.link.previous.is_none() {
                return;
            }
        }
        let (role, unsaid) = self.standing(&case, &ruling);
        let before = case.link.previous.and_then(|previous| self.trails[previous].clone());
        let before = before.filter(|_| case.relation.sign == Sign::Equal);
        let is_proved = matches!(ruling, Ruling::Holds(_) | Ruling::Rounded);
        let mut trail = Trail {
            id: self.ground(&case, unsaid.clone()),
            first: case.relation.lhs.clone(),
            role,
            defining: role.defines() && !is_proved,
            vouched: is_proved,
            sound: matches!(ruling, Ruling::Refuted(_)).then(|| self.side_before(&case)),
        };
        if before.is_none() || !is_proved {
            self.state(case.link, trail.id, &case.relation, role);
        }
        if let Some(before) = before {
            trail = self.extend(&case, &ruling, before, trail, unsaid);
            case.relation.lhs = trail.first.clone();
            if !is_proved || case.link.next.is_none() {
                self.state(
                    case.link,
                    trail.id,
                    &case.relation,
                    if trail.sound.is_some() { Role::Refuted } else { trail.role },
                );
            }
        }
        self.keep_row(&case, &trail);
        self.trails[case.place] = (case.relation.sign == Sign::Equal).then_some(trail);
    }

    /// What a link is good for from now on, and what it takes for granted.
    fn standing(&self, case: &Case, ruling: &Ruling) -> (Role, Vec<Statement>) {
        let Case { link, relation, .. } = case;
        let as_equation =
            || if link.previous.is_none() { role::of_equation(relation, &self.ledger) } else { Role::Equation };
        match ruling {
            Ruling::Holds(support) => {
                let role = match as_equation() {
                    Role::Equation if support.is_identity => Role::Identity,
                    Role::Setting => Role::Setting,
                    _ if is_zero(&relation.lhs) || is_numeric(&relation.rhs) => Role::Equation,
                    role => role,
                };
                (role, support.unsaid.clone())
            }
            Ruling::Rounded => (Role::Identity, vec![relation.clone().into()]),
            Ruling::Given(Role::Setting) => (Role::Setting, vec![relation.clone().into()]),
            Ruling::Given(role) => (*role, Vec::new()),
            Ruling::Refuted(_) | Ruling::Echo => (Role::Refuted, Vec::new()),
            Ruling::Open => (as_equation(), vec![relation.clone().into()]),
        }
    }

    /// Joins a link's own trail to that of the link before it.
    fn extend(&mut self, case: &Case, ruling: &Ruling, before: Trail, own: Trail, mut unsaid: Vec<Statement>) -> Trail {
        let inherited = self.ledger.ground(before.id).into_iter().flat_map(|ground| &ground.unsaid);
        let inherited: Vec<_> = inherited.filter(|statement| !unsaid.contains(statement)).cloned().collect();
        unsaid.extend(inherited);
        unsaid.truncate(super::prover::MOST_UNSAID);
        let sound = if matches!(ruling, Ruling::Echo) { None } else { before.sound.clone().or(own.sound) };
        let whole = Relation::new(before.first.clone(), Sign::Equal, case.relation.rhs.clone());
        let role = match (before.role, own.role) {
            (_, Role::Condition) => Role::Condition,
            (Role::Identity, Role::Identity) => Role::Identity,
            (Role::Condition | Role::Setting, _) => before.role,
            _ => role::of_equation(&whole, &self.ledger),
        };
        let defining = before.defining && matches!(ruling, Ruling::Given(_));
        Trail { id: self.ground(case, unsaid), first: before.first, role, defining, vouched: own.vouched, sound }
    }

    /// The side that the link's right side is meant to continue.
    pub(super) fn side_before(&self, case: &Case) -> Term {
        let restated = case.link.restates.and_then(|link| self.readings[self.outline.links[link].right].as_ref());
        restated.and_then(|reading| reading.as_ref().ok()).map_or(&case.relation.lhs, |reading| &reading.term).clone()
    }

    fn ground(&mut self, case: &Case, unsaid: Vec<Statement>) -> FactId {
        let origin = self.outline.sides[case.link.right].origin;
        let start = origin.formula.locate(case.link.sign.clone()).start;
        let (concludes, is_instance) = (case.link.concludes(), case.link.is_instance);
        let is_supposed = matches!(case.link.voice, Voice::Supposing | Voice::Explaining);
        let id =
            self.ledger.add_ground(Ground { cell: origin.cell, start, unsaid, concludes, is_supposed, is_instance });
        self.ledger.label(id, &case.link.labels);
        id
    }

    fn state(&mut self, link: &Link, id: FactId, relation: &Relation, role: Role) {
        // Whoever defines σ² means by σ its root.
        if let (Some(root), true) = (squared_name(&relation.lhs), role.defines()) {
            self.ledger.add(
                id,
                Relation::new(root.clone(), Sign::Equal, relation.rhs.clone().apply(Function::Sqrt)),
                role,
            );
        }
        self.ledger.add(id, relation.clone(), role);
        let is_letter =
            |name: &Symbol| name.spelling().letters.chars().count() == 1 && name.spelling().accents.is_empty();
        let is_passing = match role {
            Role::Definition | Role::Model => definable(&relation.lhs).is_some_and(is_letter),
            Role::Equation | Role::Condition => relation.sign == Sign::Equal && link.voice != Voice::Explaining,
            _ => false,
        };
        if is_passing && (role.defines() || !link.in_theorem) {
            self.ledger.mark_passing();
        }
    }

    /// Keeps a finished row at hand for the rows that solve it.
    fn keep_row(&mut self, case: &Case, trail: &Trail) {
        let Case { link, relation, .. } = case;
        if link.next.is_some() || matches!(link.voice, Voice::Qualifying | Voice::Explaining) {
            return;
        }
        self.live.count(relation, trail.vouched);
        let premise = |checker: &Self, id, relation| Premise::new(id, relation, link.right, &checker.ledger);
        let last = trail.sound.as_ref().unwrap_or(&relation.rhs);
        let is_stationary = is_derivative(&relation.lhs) && relation.sign == Sign::Equal && !is_numeric(last);
        let at_zero = |side: &Term| Relation::with_zero(side.clone(), Sign::Equal);
        if is_stationary {
            let mut unsaid = self.ledger.ground(trail.id).map(|ground| ground.unsaid.clone()).unwrap_or_default();
            unsaid.push(at_zero(&relation.lhs).into());
            let id = self.ground(case, unsaid);
            self.live.add_stationary(premise(self, id, at_zero(last)));
        }
        if trail.sound.is_some() || trail.role == Role::Refuted {
            let wrong = if is_stationary { at_zero(&relation.rhs) } else { relation.clone() };
            self.live.add_wrong(premise(self, trail.id, wrong));
            if let (Role::Condition, Some(sound)) = (trail.role, &trail.sound) {
                self.live.add_condition(premise(self, trail.id, at_zero(sound)));
            }
            return;
        }
        // A chain that ends in "= 0" demands that of the side before.
        let row = match (&self.readings[link.left.unwrap_or(link.right)], is_zero(&relation.rhs)) {
            (Some(Ok(before)), true) => at_zero(&before.term),
            _ => relation.clone(),
        };
        if trail.role == Role::Condition {
            self.live.add_condition(premise(self, trail.id, row.clone()));
        }
        let is_passing = link.inline && definable(&relation.lhs).is_some();
        if !is_stationary && !is_passing && !matches!(trail.role, Role::Identity | Role::Setting) {
            let row = Relation { sign: relation.sign, ..row };
            self.live.add_row(premise(self, trail.id, row));
        }
    }
}
