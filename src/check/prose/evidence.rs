//! When to say "refuted" in a document.
//!
//! The author may know something that sumwise hasn't read, so a counterexample is not enough. One small edit must
//! make the step provable, or the row must be a detour, or nothing can be hidden in the sides.

use super::Checker;
use super::custom::Custom;
use super::judge::Case;
use super::prover::{Prover, Support, halves};
use super::relevance::has_idle_premises;
use super::slip::{
    Census, has_root, has_unread_dots, is_literal, may_be_complex, may_have_acronym, swaps_like_for_like, totals,
    unknowns,
};
use super::solving::System;
use crate::check::misconception::misconception;
use crate::check::repair::{Hand, Judge, Mend, Suspect, Suspicion, Written, repair};
use crate::check::search::{Effort, Search};
use crate::check::verdict::with;
use crate::finding::Values;
use crate::model::Opaque;
use crate::scope::Reading;
use crate::scope::prose::{
    Entry, Link, Names, Role, Voice, alike, definable, is_derivative, is_numeric, is_same_part, is_zero, names_of,
};
use crate::syntax::{Dialect, Tree};
use crate::term::{Claim, Fact, FactId, Kind, Node, Relation, Sign, Statement, Symbol, Term};

/// The most systems that a row is suspected of solving wrongly.
const SYSTEMS: usize = 3;

/// The most searches for a repair of one step. Each tries the same edits, under other premises.
const REPAIRS: usize = 2;

/// How many edits of one step may be too large to prove. The others are much the same size.
const PATIENCE: usize = 2;

/// Why a step is false.
pub struct Accusation {
    pub values: Values,
    pub mend: Option<Mend>,
    pub is_detour: bool,
    pub misconception: Option<String>,
    /// The facts that the counterexample satisfies.
    pub uses: Vec<FactId>,
}

/// One way to read a link as a claim: as an identity, or as following from a system.
struct Charge<'c> {
    checker: &'c Checker<'c>,
    case: &'c Case<'c>,
    system: Option<&'c System>,
    is_detour: bool,
    /// A special case would prove the step, so only an edit that no special case could explain counts.
    is_excused: bool,
    /// The side whose shapes don't fit, if that is the charge.
    misfit: Option<Hand>,
    /// What the counterexample satisfies, and a repair may rest on.
    facts: Vec<Fact>,
    /// The claim with its definitions unfolded, unless its shapes don't fit.
    unfolded: Option<Claim>,
    /// The step, as last edited.
    edited: Option<Relation>,
    /// How many more edits may have a proof that reaches its bound on work.
    patience: usize,
    has_sought_repair: bool,
}

impl Checker<'_> {
    /// The evidence against a link that isn't proved. `excuse` is a proof of it with something unsaid.
    pub(super) fn accuse(
        &self,
        case: &Case,
        systems: &[System],
        ahead: Option<&Term>,
        excuse: Option<&Support>,
    ) -> Option<Accusation> {
        let is_unclear = [&case.relation.lhs, &case.relation.rhs]
            .into_iter()
            .any(|side| may_have_acronym(side) || may_be_complex(side));
        if case.guessed || !case.link.is_meant() || is_unclear || self.ledger.repeats(&case.relation) {
            return None;
        }
        // After "if x < 0", the sign in |x| = −x is no slip.
        let is_case = |condition: &Statement| match condition {
            Statement::Holds { relation, .. } => relation.sign.is_upper_bound() && is_zero(&relation.rhs),
            _ => false,
        };
        if excuse.is_some_and(|support| support.unsaid.iter().any(is_case)) {
            return None;
        }
        let custom = Custom::new(&self.ledger, ahead.into_iter().chain([&case.relation.rhs]));
        let is_excused = excuse.is_some_and(|support| !custom.contradicts(support));
        let charge = |system, is_detour| Charge { is_excused, is_detour, ..Charge::new(self, case, system) };
        let is_equation = case.relation.sign == Sign::Equal;
        let as_identity = self.is_identity_claim(case).then(|| {
            // An inequality mostly rests on what is left unsaid, so a repair is no evidence against it.
            let is_detour = !is_excused && self.is_detour(case, ahead);
            (is_equation || is_detour || self.is_bare(case)).then(|| charge(None, is_detour))
        });
        let solving = systems.iter().filter(|system| system.covers && is_equation).take(SYSTEMS);
        let mut repairs = 0;
        for mut charge in as_identity.flatten().into_iter().chain(solving.map(|system| charge(Some(system), false))) {
            let accusation = charge.press(&custom);
            repairs += usize::from(charge.has_sought_repair);
            if accusation.is_some() || repairs == REPAIRS {
                return accusation;
            }
        }
        None
    }

    /// The repair of a side whose own shapes don't fit. The relation of `case` has 0 in its place.
    pub(super) fn reshape(&self, case: &Case, hand: Hand) -> Option<Mend> {
        let Case { link, relation, .. } = case;
        let is_plain = relation.sign == Sign::Equal && unknowns([&relation.lhs, &relation.rhs]).is_empty();
        let is_claim = !case.guessed && link.is_meant() && !link.inline && link.voice == Voice::Plain;
        (is_plain && is_claim).then(|| Charge { misfit: Some(hand), ..Charge::new(self, case, None) }.mend(None))?
    }

    /// Whether the author can be taken to claim that the sides are equal whatever the names stand for.
    fn is_identity_claim(&self, case: &Case) -> bool {
        let Case { link, relation, .. } = case;
        let Relation { lhs, rhs, .. } = relation;
        if is_numeric(lhs) && is_numeric(rhs) {
            return !(is_literal(lhs) && is_literal(rhs));
        }
        if is_zero(lhs) || is_zero(rhs) || link.demanded {
            return false;
        }
        if link.previous.is_some() || is_derivative(lhs) {
            return true;
        }
        // A repeated left side may be a new definition, unless it comes straight after the old one or cites it.
        let cited = self.ledger.labelled(&[&link.reasons[..], &link.cited].concat());
        let is_repeated = || link.restates.is_some() || self.ledger.about(lhs).any(|entry| cited.contains(&entry.id));
        let is_equation = is_numeric(lhs) || is_numeric(rhs) || rhs.any(&mut |part| alike(lhs, part));
        link.voice == Voice::Plain && !is_equation && !link.is_premise && (definable(lhs).is_none() || is_repeated())
    }

    /// Whether the sides before and after the link's right side agree, and it brings nothing of its own.
    fn is_detour(&self, case: &Case, ahead: Option<&Term>) -> bool {
        let Some(ahead) = ahead else { return false };
        let before = self.side_before(case);
        names_of([&case.relation.rhs]).is_subset(&names_of([&before, ahead]))
            && !names_of([&case.relation.rhs]).is_empty()
            && (self.prover(&Relation::new(before, Sign::Equal, ahead.clone())).by_definitions())
                .is_some_and(|support| support.proof.assumed().is_empty())
    }

    /// Whether the link's left side has been judged already, as the right side of the link before.
    fn is_vouched(&self, link: &Link) -> bool {
        let trail = link.previous.and_then(|link| self.trails[link].as_ref());
        trail.is_some_and(|trail| trail.vouched || trail.sound.is_some())
    }

    /// Whether the sides are numbers, and one is worked out: 0 = 1 is never meant as a claim.
    fn is_bare(&self, case: &Case) -> bool {
        let sides = [&case.relation.lhs, &case.relation.rhs];
        self.trees(case.link).iter().all(|tree| Census::of(tree).is_bare())
            && !sides.into_iter().all(is_literal)
            && !sides.iter().any(|side| side.any(&mut |part| matches!(**part, Node::Grid(_))))
    }

    /// The trees of a link's sides.
    pub(super) fn trees(&self, link: &Link) -> Vec<&Tree> {
        link.left.into_iter().chain([link.right]).filter_map(|side| self.outline.sides[side].tree()).collect()
    }

    fn written(&self, side: usize) -> Option<Written<'_>> {
        let side = self.outline.sides[side];
        Some(Written { tree: side.tree()?, text: side.origin.formula.text() })
    }
}

impl<'c> Charge<'c> {
    fn new(checker: &'c Checker<'c>, case: &'c Case<'c>, system: Option<&'c System>) -> Self {
        let facts = Vec::new();
        Charge {
            checker,
            case,
            system,
            is_detour: false,
            is_excused: false,
            misfit: None,
            facts,
            unfolded: None,
            edited: None,
            patience: PATIENCE,
            has_sought_repair: false,
        }
    }

    fn prover(&self, relation: &Relation) -> Prover<'c> {
        match self.system {
            Some(system) => self.checker.solver(system, relation),
            None => self.checker.prover(relation),
        }
    }

    fn press(&mut self, custom: &Custom) -> Option<Accusation> {
        let prover = self.prover(&self.case.relation);
        let mut reading = prover.unfolded();
        let solves_nothing = |claim| self.system.is_some() && has_idle_premises(claim);
        let is_partial = reading.is_partial || reading.claim.sides().any(has_unread_dots);
        if is_partial || !self.is_comparable(&reading.claim) || solves_nothing(&reading.claim) {
            return None;
        }
        let ledger = &self.checker.ledger;
        let binds = |entry: &Entry| match entry.role {
            Role::Setting | Role::Refuted => false,
            _ if entry.relation.rhs.any(&mut |part| **part == Node::Infinity) => false,
            _ => !self.is_excused || ledger.is_firm(entry.id),
        };
        let is_firm = |entry: &Entry| binds(entry) && ledger.is_firm(entry.id) && ledger.doubt(entry.id).is_none();
        let (all, firm) = (prover.facts(&mut reading, true, &binds), prover.facts(&mut reading, true, &is_firm));
        let claim = &reading.claim;
        self.unfolded = Some(claim.clone());
        let granted = if self.is_excused { Vec::new() } else { custom.grants(claim) };
        // The more that a counterexample satisfies, the more a repair may rest on. The firm facts it must satisfy.
        let fuller = (all != firm).then(|| self.search(claim, &with(&all, &granted), Effort::Quick)).flatten();
        let fuller = fuller.or_else(|| self.search(claim, &with(&firm, &granted), Effort::Moderate));
        let mut accusation = fuller.or_else(|| {
            // A step that fails only against custom is no detour.
            self.is_detour = false;
            (!granted.is_empty()).then(|| self.search(claim, &firm, Effort::Quick))?
        })??;
        let premises = self.system.into_iter().flat_map(|system| &system.ids);
        accusation.uses.extend(reading.used.iter().chain(premises));
        Some(accusation)
    }

    /// `None` if no counterexample satisfies `facts`, and otherwise the evidence that goes with one, if there is any.
    fn search(&mut self, claim: &Claim, facts: &[Fact], effort: Effort) -> Option<Option<Accusation>> {
        let mut search = Search::new(claim, facts, Opaque::Guess);
        let found = search.refute(effort)?;
        (self.facts, self.has_sought_repair) = (facts.to_vec(), true);
        self.is_detour &= !found.is_guessed();
        let mend = self.mend(Some(&search));
        Some((mend.is_some() || self.is_detour || self.hides_nothing(claim)).then(|| Accusation {
            values: search.explain(&found),
            mend,
            is_detour: self.is_detour,
            misconception: misconception(claim, facts),
            uses: facts.iter().map(|fact| fact.id).collect(),
        }))
    }

    /// Whether the sides are bare numbers, or formulas in one variable, which has no other name to be tied to.
    fn hides_nothing(&self, claim: &Claim) -> bool {
        let Case { link, relation, .. } = self.case;
        let names: Vec<Names> = claim.sides().map(|side| names_of([side])).collect();
        let is_variable = |name: &Symbol| {
            (is_derivative(&relation.lhs) || self.checker.ledger.is_varied(name)) && *name.kind() == Kind::default()
        };
        let is_formula =
            matches!(&names[..], [left, right] if left == right && left.len() == 1 && left.iter().all(is_variable));
        let is_claim = self.system.is_none() && (link.previous.is_some() || is_derivative(&relation.lhs));
        self.checker.is_bare(self.case) || (is_formula && is_claim && !self.is_excused && relation.sign == Sign::Equal)
    }

    fn mend(&mut self, search: Option<&Search>) -> Option<Mend> {
        let (checker, link) = (self.checker, self.case.link);
        let links = &checker.outline.links;
        let nearby = [link.previous.and_then(|link| links[link].left), link.next.map(|link| links[link].right)];
        let premises = self.system.into_iter().flat_map(|system| system.sides.iter().copied());
        let nearby = nearby.into_iter().flatten().chain(link.restates.map(|link| links[link].right)).chain(premises);
        let neighbours: Vec<_> = nearby.filter_map(|side| checker.written(side)).collect();
        let left = &self.case.relation.lhs;
        let is_fixed = checker.is_vouched(link) || definable(left).is_some() || is_derivative(left) || is_zero(left);
        let suspect = Suspect {
            left: checker.written(link.left?)?,
            right: checker.written(link.right)?,
            editable: match self.misfit {
                Some(Hand::Left) => &[Hand::Left],
                None if !is_fixed => &[Hand::Right, Hand::Left],
                _ => &[Hand::Right],
            },
            neighbours: &neighbours,
            scope: &checker.scope,
            dialect: Dialect::Latex,
            suspicion: self.suspicion(),
        };
        repair(&suspect, search, self)
    }

    /// Whether the two halves of a claim speak of the same things, so that no substitution can hide between them.
    fn is_comparable(&self, claim: &Claim) -> bool {
        let (before, after) = halves(claim);
        let (old, new) = (names_of(before.iter().copied()), names_of(after.iter().copied()));
        let is_within =
            |some: &Names, others: &Names| some.iter().all(|name| others.contains(name) || name.kind().integer);
        let (before, after) = (unknowns(before), unknowns(after));
        if self.is_detour && before.iter().chain(&after).all(|term| matches!(&**term, Node::Call(call) if !call.opaque))
        {
            return true;
        }
        let shared = before.len() == after.len() && before.iter().all(|a| after.iter().any(|b| is_same_part(a, b)));
        let sides = [&self.case.relation.lhs, &self.case.relation.rhs];
        let shared = shared && (self.system.is_some() || totals(sides[0]) <= totals(sides[1]));
        // Solving sheds a few constant factors at most.
        if self.system.is_some() && 2 * old.intersection(&new).count() < old.len() {
            return false;
        }
        let (kept, brought) = (is_within(&old, &new), is_within(&new, &old));
        // On its own, A = B may be an equation to solve, unless the names agree.
        let Case { link, relation, .. } = self.case;
        let stands_alone = self.system.is_none()
            && link.previous.is_none()
            && link.restates.is_none()
            && !is_derivative(&relation.lhs);
        shared
            && if (self.is_excused && self.system.is_none()) || stands_alone {
                kept && brought
            } else {
                kept || brought
            }
    }

    fn suspicion(&self) -> Suspicion {
        match (self.is_detour, self.is_excused) {
            (true, _) => Suspicion::Certain,
            (_, true) => Suspicion::Slight,
            _ => Suspicion::Strong,
        }
    }

    /// Whether a row that follows from the premises solves them: not if it holds without them, or only as 0 = 0.
    fn solves(&self, row: &Relation) -> bool {
        let vanishes = || self.prover(&Relation::with_zero(row.lhs.clone(), Sign::Equal)).by_definitions().is_some();
        self.checker.prover(row).by_definitions().is_none() && (is_zero(&row.lhs) || is_zero(&row.rhs) || !vanishes())
    }

    /// Whether the edited step says something that the author can have meant.
    fn is_meant(&self, hand: Hand, side: &Tree, edited: &Relation) -> bool {
        let Case { link, relation, .. } = self.case;
        let Some(written) = self.checker.trees(link).get(hand as usize).copied().map(Census::of) else { return false };
        let census = Census::of(side);
        let is_new = !alike(&edited.lhs, &edited.rhs) && !self.checker.ledger.repeats(edited);
        if !is_new || !written.leaves_a_letter(&census) {
            return false;
        }
        if self.misfit.is_some() {
            // Authors add a number to a vector, and mean it for each entry.
            return written.ones >= census.ones;
        }
        let (old, new, other) = match hand {
            Hand::Left => (&relation.lhs, &edited.lhs, &relation.rhs),
            Hand::Right => (&relation.rhs, &edited.rhs, &relation.lhs),
        };
        let names = |side: &Term| -> Names {
            names_of(self.checker.prover(&Relation::with_zero(side.clone(), Sign::Equal)).unfolded().claim.sides())
        };
        // A name that only this side has may stand for what the other side has in its place.
        let (kept, shared) = (names(new), names(other));
        let keeps_names =
            self.system.is_some() || names(old).iter().all(|name| kept.contains(name) || shared.contains(name));
        // A name may be defined anew, much as in the row before.
        let restated =
            link.restates.and_then(|link| self.checker.outline.sides[self.checker.outline.links[link].right].tree());
        let redefines = definable(&relation.lhs).is_some()
            && restated.is_some_and(|before| Census::of(before).has_same_letters(&census));
        let invents_root = self.system.is_none() && has_root(new) && !has_root(old) && !has_root(other);
        keeps_names && !invents_root && !redefines && swaps_like_for_like(old, new)
    }
}

impl Judge for Charge<'_> {
    fn may_be_slip(&self, written: &Tree, edited: &Tree) -> bool {
        self.is_detour || Census::of(written).is_near(&Census::of(edited), self.suspicion().letters())
    }

    fn claim(&mut self, hand: Hand, Reading { term, .. }: Reading) -> Option<Claim> {
        let (scope, Relation { lhs, rhs, .. }) = (&self.checker.scope, &self.case.relation);
        let (lhs, rhs) = if hand == Hand::Left { (&term, rhs) } else { (lhs, &term) };
        let edited = scope.relate(lhs, Sign::Equal, rhs).ok()?;
        let prover = self.prover(&edited);
        let claim = match &self.unfolded {
            Some(before) => prover.unfolded_after(before, hand),
            None => prover.unfolded().claim,
        };
        self.edited = Some(edited);
        Some(claim)
    }

    fn accepts(&mut self, hand: Hand, side: &Tree, _: &Claim) -> bool {
        let Some(edited) = self.edited.take().filter(|edited| self.is_detour || self.is_meant(hand, side, edited))
        else {
            return false;
        };
        let mut prover = self.prover(&edited);
        // Facts can make almost anything equal to some number.
        let may_use_facts = self.system.is_some() || !is_numeric(&edited.rhs);
        let proof = prover.by_definitions().or_else(|| may_use_facts.then(|| prover.by_facts(&self.facts))?);
        self.patience = self.patience.saturating_sub(usize::from(proof.is_none() && prover.has_reached_bound()));
        proof.is_some() && (self.system.is_none() || self.solves(&edited))
    }

    fn has_given_up(&self) -> bool {
        self.patience == 0
    }
}
