//! Which of a document's facts to try on a step, the cheapest and safest first.

use std::cell::{OnceCell, RefCell};

use super::attempts::{Attempts, Failure};
use super::relevance::{is_hopeless, is_repetition, premises};
use super::slip::unknowns;
use crate::algebra::{Proof, Settings, Unproved, prove};
use crate::check::repair::Hand;
use crate::check::verdict::{assuming_fewest, contradiction, guesses, with};
use crate::scope::Scope;
use crate::scope::prose::{Choice, Entry, Ledger, Names, Rewriter, Role, names_of, says_the_same};
use crate::term::{Claim, Fact, FactId, Function, Node, Relation, Sign, Statement, Term};

/// The bound on one attempt. A step gets several, and most that fail are no identities at all.
const WORK: u64 = 12_000;
/// The bound on the first attempt, which settles most steps.
const FIRST_WORK: u64 = 100_000;
/// The bound for an inequality, whose search for signs is slow to give up.
const ORDER_WORK: u64 = 5_000;
/// How many attempts on one claim may reach that bound.
const PATIENCE: usize = 2;
/// How many times the parts that only one side has are rewritten.
const ROUNDS: usize = 3;
/// How many of the earlier equations about one term are tried.
const ALTERNATIVES: usize = 3;
/// The most equations, and the most inequalities, that the algebra is handed at once.
const FACTS: usize = 6;
/// The most conditions that a chain hands on.
pub const MOST_UNSAID: usize = 8;

/// A proof, and all that it rests on.
pub struct Support {
    pub proof: Proof,
    /// As it was proved, with the earlier equations put in.
    pub claim: Claim,
    pub facts: Vec<Fact>,
    pub uses: Vec<FactId>,
    /// What it takes for granted. The step is conditional if there is any.
    pub unsaid: Vec<Statement>,
    /// It needs nothing but definitions.
    pub is_identity: bool,
}

/// The attempts on one claim.
pub struct Prover<'a> {
    ledger: &'a Ledger,
    scope: &'a Scope,
    attempts: &'a RefCell<Attempts>,
    claim: Claim,
    /// The facts that the claim has as its premises.
    premises: Vec<FactId>,
    tried: Vec<(Claim, Vec<FactId>)>,
    patience: usize,
    written: OnceCell<Reading>,
    unfolded: OnceCell<Reading>,
}

/// A claim with earlier equations put in, and sealed.
#[derive(Clone)]
pub struct Reading {
    pub claim: Claim,
    pub used: Vec<FactId>,
    /// It isn't all spelled out, so that values can't be trusted to refute it.
    pub is_partial: bool,
}

impl<'a> Prover<'a> {
    pub fn new(
        ledger: &'a Ledger,
        scope: &'a Scope,
        attempts: &'a RefCell<Attempts>,
        claim: Claim,
        premises: Vec<FactId>,
    ) -> Self {
        Prover {
            ledger,
            scope,
            attempts,
            claim,
            premises,
            tried: Vec::new(),
            patience: PATIENCE,
            written: OnceCell::new(),
            unfolded: OnceCell::new(),
        }
    }

    /// By algebra alone, then with the definitions of the names that one side lacks, then with all definitions.
    pub fn by_definitions(&mut self) -> Option<Support> {
        let is_certain = |entry: &Entry| entry.role.defines() || entry.role == Role::Identity;
        let is_identity = self.premises.is_empty();
        let mut support = (self.attempt(self.as_written(), Vec::new()))
            .or_else(|| is_identity.then(|| self.by_rewriting(&is_certain))?)
            .or_else(|| self.attempt(self.unfolded(), Vec::new()))?;
        support.is_identity = is_identity && support.proof.uses().is_empty();
        Some(support)
    }

    /// With just these facts, which have their definitions unfolded.
    pub fn by_facts(&mut self, facts: &[Fact]) -> Option<Support> {
        (!facts.is_empty()).then(|| self.attempt(self.unfolded(), facts.to_vec()))?
    }

    /// With the equations that it cites, and then with any that are about its names.
    pub fn by_equations(&mut self, cited: &[FactId]) -> Option<Support> {
        let admits = |entry: &Entry| !matches!(entry.role, Role::Setting | Role::Refuted);
        (!cited.is_empty())
            .then(|| self.by_entries(&|entry| admits(entry) && cited.contains(&entry.id)))
            .flatten()
            .or_else(|| self.by_entries(&admits))
    }

    /// With the equations that `admits` lets in: put in place of their left sides, or handed to the algebra.
    pub fn by_entries(&mut self, admits: &dyn Fn(&Entry) -> bool) -> Option<Support> {
        if let Some(support) = self.by_rewriting(admits) {
            return Some(support);
        }
        [false, true].into_iter().find_map(|unfold| {
            let mut reading = if unfold { self.unfolded() } else { self.as_written() };
            let facts = self.facts(&mut reading, unfold, &|entry| admits(entry) && self.may_use(entry));
            if facts.is_empty() { None } else { self.attempt(reading, facts) }
        })
    }

    /// With a condition that authors leave unsaid.
    pub fn by_guess(&mut self) -> Option<Support> {
        if self.patience == 0 || !self.is_equation() || self.has_odd_unknown() {
            return None;
        }
        let (written, unfolded) = (self.as_written(), self.unfolded());
        let differs = written.claim != unfolded.claim;
        let admits = |entry: &Entry| !matches!(entry.role, Role::Setting | Role::Refuted) && self.may_use(entry);
        [(written, false)].into_iter().chain(differs.then_some((unfolded, true))).find_map(|(mut reading, unfold)| {
            let facts = self.facts(&mut reading, unfold, &admits);
            if self.attempts.borrow().is_too_large(&reading.claim, &facts) {
                return None;
            }
            let is_hopeful = |guess: &Vec<Statement>| !is_hopeless(&reading.claim, &with(&facts, guess));
            let mut hopeful = guesses(&reading.claim).into_iter().filter(is_hopeful);
            let found = hopeful.find_map(|guess| assuming_fewest(&reading.claim, &facts, guess, WORK))?;
            self.support(found.proof, reading, facts, found.assumed)
        })
    }

    /// Why the claim as written has no proof, if it has none.
    pub fn doubt(&self) -> Option<Unproved> {
        let claim = self.as_written().claim;
        let (work, counts) =
            if self.is_equation() { (FIRST_WORK, Vec::new()) } else { (ORDER_WORK, self.scope.counts(&claim)) };
        prove(&claim, &with(&[], &counts), Settings { lenient: true, work, ..Settings::default() }).err()
    }

    /// Whether an attempt has reached its bound on work.
    pub fn has_reached_bound(&self) -> bool {
        self.patience < PATIENCE
    }

    /// A bound proves no equation, but for x < 0 in |x| = −x: a lenient proof takes x to be positive.
    fn may_use(&self, entry: &Entry) -> bool {
        let is_size = &mut |part: &Term| matches!(**part, Node::Apply(Function::Abs | Function::Sqrt, _));
        match entry.relation.sign {
            Sign::Equal => true,
            _ if !self.is_equation() => true,
            sign => {
                let is_latest =
                    || self.ledger.latest_bound(&names_of(self.claim.sides())).is_some_and(|last| last.id == entry.id);
                sign.is_upper_bound() && self.claim.sides().any(|side| side.any(is_size)) && is_latest()
            }
        }
    }

    /// Whether one side has a probability or the like that the other lacks, which no guess could remove.
    fn has_odd_unknown(&self) -> bool {
        let claim = self.unfolded().claim;
        let (before, after) = halves(&claim);
        let opaque =
            |sides| unknowns(sides).iter().filter(|term| !matches!(&***term, Node::Call(call) if !call.opaque)).count();
        opaque(before) != opaque(after)
    }

    pub fn as_written(&self) -> Reading {
        self.written.get_or_init(|| self.read(&self.claim, self.rewriter())).clone()
    }

    /// With every definition unfolded.
    pub fn unfolded(&self) -> Reading {
        let unfold = || {
            let mut rewriter = self.rewriter();
            let claim = self.claim.map(&mut |side, _| rewriter.unfold(side));
            self.read(&claim, rewriter)
        };
        self.unfolded.get_or_init(unfold).clone()
    }

    /// Likewise, given the unfolding of a claim that differs only in one side of its last relation.
    pub fn unfolded_after(&self, before: &Claim, hand: Hand) -> Claim {
        let mut claim = before.clone();
        if let (Some(new), Some(old)) = (self.claim.relations().last(), claim.last_mut()) {
            let (new, old) = if hand == Hand::Left { (&new.lhs, &mut old.lhs) } else { (&new.rhs, &mut old.rhs) };
            let mut rewriter = self.rewriter();
            let unfolded = rewriter.unfold(new);
            *old = rewriter.seal(&unfolded);
        }
        claim
    }

    /// The declarations and the admitted relations that are about the names of `reading`.
    pub fn facts(&self, reading: &mut Reading, unfold: bool, admits: &dyn Fn(&Entry) -> bool) -> Vec<Fact> {
        let names: Names = names_of(reading.claim.sides().chain(self.claim.sides()));
        let mut rewriter = self.rewriter();
        let mut room = [FACTS, FACTS];
        let mut facts = self.ledger.assumed_about(&names);
        for entry in self.ledger.constraints(&names).filter(|entry| admits(entry) && !self.premises.contains(&entry.id))
        {
            let room = &mut room[usize::from(entry.relation.sign == Sign::Equal)];
            if *room > 0 {
                *room -= 1;
                let relation = entry.relation.map(|side| {
                    let side = if unfold { rewriter.unfold(side) } else { side.clone() };
                    rewriter.seal(&side)
                });
                // Once unfolded, many read A = A, or as a later one does.
                if !is_repetition(&relation) && !facts.iter().any(|fact| states(&fact.statement, &relation)) {
                    let is_instance = self.ledger.is_instance(entry.id);
                    let statement = if is_instance { relation.into() } else { self.scope.hypothesis(relation) };
                    facts.push(Fact { id: entry.id, statement });
                }
            }
        }
        reading.used.extend(rewriter.used);
        facts
    }

    /// Puts the admitted equations in place of their left sides, where only one side has those.
    pub fn by_rewriting(&mut self, admits: &dyn Fn(&Entry) -> bool) -> Option<Support> {
        let premises = self.premises.clone();
        let admits = |entry: &Entry| admits(entry) && !premises.contains(&entry.id);
        for skip in 0..ALTERNATIVES {
            let (mut claim, mut used, mut had_choice) = (self.claim.clone(), Vec::new(), false);
            for _ in 0..ROUNDS {
                let mut rewriter = self.rewriter();
                claim = balance(&claim, &mut rewriter, Choice { admits: &admits, skip });
                if rewriter.used.is_empty() {
                    break;
                }
                had_choice |= rewriter.had_choice;
                let mut reading = self.read(&claim, rewriter);
                used.append(&mut reading.used);
                reading.used.clone_from(&used);
                if let Some(support) = self.attempt(reading, Vec::new()) {
                    return Some(support);
                }
            }
            if !had_choice {
                break;
            }
        }
        None
    }

    fn is_equation(&self) -> bool {
        self.claim.relations().all(|relation| relation.sign == Sign::Equal)
    }

    fn work(&self) -> u64 {
        match self.tried.len() {
            _ if !self.is_equation() => ORDER_WORK,
            1 if self.premises.is_empty() => FIRST_WORK,
            _ => WORK,
        }
    }

    fn rewriter(&self) -> Rewriter<'a> {
        Rewriter::new(self.ledger, self.claim.sides())
    }

    fn read(&self, claim: &Claim, mut rewriter: Rewriter) -> Reading {
        let claim = claim.map(&mut |side, _| rewriter.seal(side));
        Reading { claim, is_partial: rewriter.met_hidden || rewriter.is_exhausted(), used: rewriter.used }
    }

    /// One call of the algebra, unless it has been made before. A lenient proof is made strict where it can be.
    fn attempt(&mut self, mut reading: Reading, mut facts: Vec<Fact>) -> Option<Support> {
        let key = (reading.claim.clone(), facts.iter().map(|fact| fact.id).collect());
        if self.patience == 0 || self.tried.contains(&key) {
            return None;
        }
        self.tried.push(key);
        if !self.is_equation() {
            facts = with(&facts, &self.scope.counts(&reading.claim));
        }
        let strict = Settings { work: self.work(), remainder: false, ..Settings::default() };
        let outcome = self.attempts.borrow_mut().prove(&reading.claim, &facts, Settings { lenient: true, ..strict });
        let mut proof = outcome.map_err(|failure| self.patience -= usize::from(failure != Failure::NoProof)).ok()?;
        if !proof.assumed().is_empty() {
            if facts.is_empty() {
                let is_bound = |entry: &Entry| entry.relation.sign != Sign::Equal && entry.role == Role::Equation;
                facts = self.facts(&mut reading, false, &is_bound);
            }
            proof = prove(&reading.claim, &facts, strict).unwrap_or(proof);
        }
        let assumed = proof.assumed().to_vec();
        self.support(proof, reading, facts, assumed)
    }

    /// Whether a divisor that was taken to be non-zero is zero by definition, so that it would prove anything.
    fn is_absurd(&self, assumed: &Statement) -> bool {
        let Statement::Holds { relation: relation @ Relation { sign: Sign::Unequal, .. }, .. } = assumed else {
            return false;
        };
        let denial = Claim::Holds(Relation { sign: Sign::Equal, ..relation.clone() });
        let denial = Prover::new(self.ledger, self.scope, self.attempts, denial, Vec::new()).unfolded().claim;
        prove(&denial, &[], Settings { lenient: true, work: WORK, ..Settings::default() }).is_ok()
    }

    fn support(&self, proof: Proof, reading: Reading, facts: Vec<Fact>, mut unsaid: Vec<Statement>) -> Option<Support> {
        if unsaid.iter().any(|assumed| self.is_absurd(assumed)) {
            return None;
        }
        let mut uses = [&self.premises, &reading.used, proof.uses()].concat();
        uses.sort();
        uses.dedup();
        let inherit = |unsaid: &mut Vec<Statement>, is_premise: bool| {
            let ids = uses.iter().filter(|id| self.premises.contains(id) == is_premise);
            for statement in ids.filter_map(|&id| self.ledger.ground(id)).flat_map(|ground| &ground.unsaid) {
                if !unsaid.contains(statement) {
                    unsaid.push(statement.clone());
                }
            }
        };
        inherit(&mut unsaid, false);
        if is_vacuous(&unsaid, proof.conditions()) {
            return None;
        }
        let own = unsaid.len();
        inherit(&mut unsaid, true);
        // The row follows from its premises all the same, if those were only shown in a case that it excludes.
        if unsaid.len() > own && is_vacuous(&unsaid, proof.conditions()) {
            unsaid.splice(own.., premises(&self.claim).cloned().map(Statement::from));
        }
        let doubts = uses.iter().filter(|id| !self.premises.contains(id) && self.ledger.is_firm(**id));
        unsaid.extend(doubts.filter_map(|&id| self.ledger.doubt(id)).map(|relation| relation.clone().into()));
        // Repeating an unproved step doesn't prove it.
        let conclusion = self.claim.relations().last()?;
        (!unsaid.iter().any(|statement| states(statement, conclusion))).then_some(Support {
            proof,
            claim: reading.claim,
            facts,
            uses,
            unsaid,
            is_identity: false,
        })
    }
}

fn states(statement: &Statement, said: &Relation) -> bool {
    matches!(statement, Statement::Holds { relation, .. } if says_the_same(relation, said))
}

/// Whether the values that a proof takes for granted, such as α = 1, leave its sides undefined.
fn is_vacuous(unsaid: &[Statement], conditions: &[Statement]) -> bool {
    let is_value = |statement: &&Statement| match statement {
        Statement::Holds { relation: Relation { lhs, sign: Sign::Equal, rhs }, .. } => {
            lhs.head().is_some() && rhs.as_number().is_some()
        }
        _ => false,
    };
    let values: Vec<_> = unsaid.iter().filter(is_value).cloned().collect();
    !values.is_empty() && contradiction(&with(&[], &[&values, conditions].concat()), values.len()).is_some()
}

/// Rewrites once each part that only one side has.
fn balance(claim: &Claim, rewriter: &mut Rewriter, choice: Choice) -> Claim {
    let (before, after) = halves(claim);
    let kept = [rewriter.known_parts(after), rewriter.known_parts(before)];
    claim.map(&mut |side, is_after| rewriter.toward(side, &kept[usize::from(is_after)], choice))
}

/// What stands before a claim's sign or arrow, and what stands after it.
pub fn halves(claim: &Claim) -> (Vec<&Term>, Vec<&Term>) {
    fn sides(relations: &[Relation]) -> Vec<&Term> {
        relations.iter().flat_map(|relation| [&relation.lhs, &relation.rhs]).collect()
    }
    match claim {
        Claim::Holds(relation) => (vec![&relation.lhs], vec![&relation.rhs]),
        Claim::Implies(before, after) | Claim::Equivalent(before, after) => (sides(before), sides(after)),
    }
}
