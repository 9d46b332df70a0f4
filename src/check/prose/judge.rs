//! The ruling on one link: proved if anything proves it, refuted on evidence, else given or undecided.

use super::Checker;
use super::evidence::Accusation;
use super::posing::is_solution;
use super::prover::{Prover, Support};
use super::solving::{Live, System};
use crate::finding::Step;
use crate::scope::prose::{Entry, Link, Role, Voice, definable, is_derivative, is_numeric, is_zero, role};
use crate::syntax::{Comparison, Connective};
use crate::term::{Claim, Relation, Sign, Term};

pub enum Ruling {
    Holds(Box<Support>),
    /// The sides are numbers that agree to the digits printed.
    Rounded,
    Given(Role),
    Refuted(Box<Accusation>),
    /// It fails, or holds, only because an earlier line is wrong.
    Echo,
    Open,
}

/// A link that can be read.
pub struct Case<'a> {
    pub place: usize,
    pub link: &'a Link<'a>,
    pub relation: Relation,
    /// Part of its notation was guessed.
    pub guessed: bool,
}

impl<'a> Checker<'a> {
    /// Judges a link and remembers it. Inline mathematics is reported only where it is decided.
    pub(super) fn step(&mut self, place: usize) -> Option<Step> {
        self.attempts.take();
        let link = &self.outline.links[place];
        let case = match self.case(place) {
            Ok(case) => case,
            Err(step) => return (!link.inline).then_some(*step),
        };
        if link.previous.is_none() {
            self.ledger.notice(&case.relation.lhs);
        }
        self.generalise(&case);
        self.change_case(&case);
        let is_apart = self.is_apart(&case);
        let ruling = match self.rule(&case, is_apart) {
            Ruling::Holds(support) if self.defies_bounds(&case.relation, &support) => Ruling::Open,
            Ruling::Holds(mut support) if !support.is_identity && support.unsaid.is_empty() => {
                support.unsaid.extend(self.answer_under(&case).map(|answer| answer.clone().into()));
                Ruling::Holds(support)
            }
            ruling => ruling,
        };
        let is_decided = matches!(ruling, Ruling::Holds(_) | Ruling::Refuted(_));
        if is_apart && !is_decided && !is_solution(&case.relation) && self.is_determined(&case) {
            self.live = Live::default();
        }
        let step = (!link.inline || is_decided).then(|| self.word(&case, &ruling));
        self.remember(case, ruling);
        step
    }

    fn rule(&mut self, case: &Case, is_apart: bool) -> Ruling {
        let Case { link, relation, .. } = case;
        if let Some(role) = role::announced(link, relation, &self.ledger) {
            return Ruling::Given(role);
        }
        let systems = self.systems(case);
        let trail = link.previous.and_then(|previous| self.trails[previous].as_ref());
        let implied = role::implied(link, relation, trail.is_some_and(|trail| trail.defining), &self.ledger);
        if self.introduces(case, &systems)
            && let Some(role) = implied
        {
            return Ruling::Given(role);
        }
        let ahead = self.side_ahead(case);
        let mut prover = self.prover(relation);
        let plain = prover.by_definitions().or_else(|| self.solves(relation, &systems));
        if plain.as_ref().is_none_or(|support| !support.proof.assumed().is_empty() && !support.is_identity)
            && self.is_posed(case)
        {
            self.turn_to(case);
            return Ruling::Given(if link.voice == Voice::Case { Role::Setting } else { Role::Condition });
        }
        if let Some(support) = plain {
            return Ruling::Holds(Box::new(support));
        }
        let is_in_passing = link.inline && !systems.iter().any(|system| system.covers);
        if let Some(role) = implied.filter(|_| is_in_passing) {
            return Ruling::Given(role);
        }
        let mut excuse = self.follows(case, relation, &systems, &mut prover);
        if let Some(support) = excuse.take_if(|support| support.unsaid.is_empty()) {
            return Ruling::Holds(Box::new(support));
        }
        if self.is_rounded(case) {
            return Ruling::Rounded;
        }
        if excuse.is_none() && self.is_echo(case, &systems) {
            return Ruling::Echo;
        }
        let excuse = excuse.or_else(|| self.excuse(&mut prover, relation, &systems));
        let accusation = self.accuse(case, if is_apart { &[] } else { &systems }, ahead.as_ref(), excuse.as_ref());
        match (accusation, excuse, implied) {
            (Some(accusation), ..) => Ruling::Refuted(Box::new(accusation)),
            (_, Some(support), _) => Ruling::Holds(Box::new(support)),
            (.., Some(role)) => Ruling::Given(role),
            _ => Ruling::Open,
        }
    }

    pub(super) fn prover(&self, relation: &Relation) -> Prover<'_> {
        Prover::new(&self.ledger, &self.scope, &self.attempts, Claim::Holds(relation.clone()), Vec::new())
    }

    pub(super) fn solver(&self, system: &System, row: &Relation) -> Prover<'_> {
        Prover::new(&self.ledger, &self.scope, &self.attempts, system.implies(row), system.ids.clone())
    }

    /// Whether the left side is a name of which nothing is known yet, so that there is nothing to try.
    fn introduces(&self, case: &Case, systems: &[System]) -> bool {
        let left = &case.relation.lhs;
        case.link.previous.is_none()
            && !systems.iter().any(|system| system.covers)
            && definable(left).is_some_and(|name| self.ledger.is_fresh(name))
    }

    /// Proves a row from those before it.
    fn solves(&self, row: &Relation, systems: &[System]) -> Option<Support> {
        systems.iter().find_map(|system| self.solver(system, row).by_definitions())
    }

    /// Proves a relation from any earlier equations.
    fn follows(&self, case: &Case, row: &Relation, systems: &[System], prover: &mut Prover) -> Option<Support> {
        let cited = self.ledger.labelled(&case.link.reasons);
        let first = systems.first();
        prover.by_equations(&cited).or_else(|| self.solver(first?, row).by_equations(&[]))
    }

    /// Proves a relation in a special case, or with a condition that authors leave unsaid.
    fn excuse(&self, prover: &mut Prover, row: &Relation, systems: &[System]) -> Option<Support> {
        let first = systems.first().filter(|system| system.covers);
        let has_setting = self.ledger.has_lately(Role::Setting);
        let by_setting = has_setting.then(|| prover.by_entries(&|entry| entry.role != Role::Refuted)).flatten();
        by_setting
            .or_else(|| prover.by_guess())
            .or_else(|| first.and_then(|system| self.solver(system, row).by_guess()))
    }

    /// The earlier equations that a link may follow from.
    fn systems(&self, case: &Case) -> Vec<System> {
        let Case { link, relation, .. } = case;
        let is_aside = match link.voice {
            Voice::Explaining | Voice::Qualifying => true,
            Voice::Supposing | Voice::Case => link.inline,
            Voice::Plain | Voice::Granting => false,
        };
        match link.previous {
            None if is_aside || link.connective == Connective::Or => Vec::new(),
            None if is_derivative(&relation.lhs) && !is_zero(&relation.rhs) => Vec::new(),
            None => self.live.systems(relation, &self.ledger),
            // In 0 = A = B, B may be A rescaled.
            Some(previous) => (self.trails[previous].iter())
                .filter(|trail| is_zero(&trail.first) && !is_derivative(&relation.lhs) && relation.sign == Sign::Equal)
                .map(|trail| System::vanishing(&relation.lhs, trail.id))
                .collect(),
        }
    }

    /// Whether the link only carries a refuted line's mistake on, or comes back from it.
    fn is_echo(&self, case: &Case, systems: &[System]) -> bool {
        let Case { link, relation, .. } = case;
        let trail = link.previous.or(link.restates).and_then(|before| self.trails[before].as_ref());
        let returns = |sound: &Term| {
            let bridge = Relation::new(sound.clone(), relation.sign, relation.rhs.clone());
            self.holds(case, &bridge, systems).is_some()
        };
        trail.is_some_and(|trail| trail.sound.as_ref().is_some_and(returns))
            || (self.ledger.has_lately(Role::Refuted) && self.follows_from_refuted(case))
    }

    fn follows_from_refuted(&self, case: &Case) -> bool {
        let Case { link, relation, .. } = case;
        let wrong = if link.previous.is_none() { self.live.wrong_systems(relation, &self.ledger) } else { Vec::new() };
        wrong.iter().any(|system| self.solver(system, relation).by_definitions().is_some())
            || self.prover(relation).by_rewriting(&|entry: &Entry| entry.role != Role::Setting).is_some()
    }

    /// Any proof of a variant of the link.
    fn holds(&self, case: &Case, relation: &Relation, systems: &[System]) -> Option<Support> {
        let mut prover = self.prover(relation);
        (prover.by_definitions())
            .or_else(|| self.solves(relation, systems))
            .or_else(|| self.follows(case, relation, systems, &mut prover))
            .or_else(|| prover.by_guess())
    }

    /// The side after this link's, in its chain or in a row that restates it.
    fn side_ahead(&mut self, case: &Case) -> Option<Term> {
        let links = &self.outline.links;
        let restating = || links.iter().skip(case.place + 1).take(8).find(|link| link.restates == Some(case.place));
        let next = case.link.next.map(|next| &links[next]).or_else(restating)?;
        let is_equal = next.comparison == Comparison::EQUAL || next.comparison == case.link.comparison;
        self.reading(next.right).ok().filter(|reading| is_equal && reading.guess.is_none()).map(|reading| reading.term)
    }

    /// In a document a decimal counts to its printed precision.
    fn is_rounded(&self, case: &Case) -> bool {
        let Relation { lhs, sign, rhs } = &case.relation;
        *sign == Sign::Equal
            && is_numeric(lhs)
            && is_numeric(rhs)
            && super::rounding::agree(lhs, rhs, &self.trees(case.link))
    }
}
