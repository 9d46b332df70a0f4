//! When to say "refuted" in a document.
//!
//! The author may know something that sumwise hasn't read, so a counterexample is not enough. One small edit must
//! make the step provable, or the row must be a detour, or the sides must be bare numbers.

use super::Checker;
use super::judge::Case;
use super::prover::{Prover, Support};
use super::solving::System;
use crate::check::misconception::misconception;
use crate::check::repair::{Hand, Judge, Mend, Suspect, Written, repair};
use crate::check::search::{Effort, Search};
use crate::check::verdict::{guesses, with};
use crate::finding::Values;
use crate::model::Opaque;
use crate::scope::prose::{
    Entry, Link, Names, Role, Voice, definable, is_derivative, is_numeric, is_same_part, is_zero, names_of,
    says_the_same,
};
use crate::syntax::{Dialect, Form, Tree};
use crate::term::{Call, Claim, Fact, FactId, Node, Operator, Range, Relation, Sign, Statement, Term};

/// The most edits that are put to the algebra, of those that survive a counterexample.
const PROOFS: usize = 6;

/// Why a step is false.
pub struct Accusation {
    /// `None` if the shapes don't fit.
    pub values: Option<Values>,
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
    /// Edits are tried at a counterexample first, so that few come to be proved.
    is_sifted: bool,
    /// How many more edits may be put to the algebra.
    proofs: usize,
    /// The step, as last edited.
    edited: Option<Relation>,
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
        if case.guessed || case.link.hedged || excuse.is_some() {
            return None;
        }
        let charge = |system, is_detour| Charge {
            checker: self,
            case,
            system,
            is_detour,
            is_sifted: true,
            proofs: PROOFS,
            edited: None,
        };
        let as_identity = self.is_identity_claim(case).then(|| charge(None, self.is_detour(case, ahead)).press());
        let solving = systems.iter().filter(|system| system.covers && case.relation.sign == Sign::Equal);
        as_identity.flatten().or_else(|| solving.take(4).find_map(|system| charge(Some(system), false).press()))
    }

    /// The repair of a link whose shapes don't fit.
    pub(super) fn reshape(&self, case: &Case) -> Option<Mend> {
        let systems = self.systems(case);
        let charge = |system| Charge {
            checker: self,
            case,
            system,
            is_detour: false,
            is_sifted: false,
            proofs: 4 * PROOFS,
            edited: None,
        };
        charge(None).mend(None).or_else(|| systems.iter().take(2).find_map(|system| charge(Some(system)).mend(None)))
    }

    /// Whether the author can be taken to claim that the sides are equal whatever the names stand for.
    fn is_identity_claim(&self, case: &Case) -> bool {
        let Case { link, relation, .. } = case;
        let Relation { lhs, rhs, .. } = relation;
        if is_numeric(lhs) && is_numeric(rhs) {
            return true;
        }
        if is_zero(lhs) || is_zero(rhs) {
            return false;
        }
        if link.previous.is_some() || is_derivative(lhs) {
            return true;
        }
        // A repeated left side may be a new definition, unless it comes straight after the old one or cites it.
        let cited = self.ledger.labelled(&[&link.reasons[..], &link.cited].concat());
        let is_repeated = || link.restates.is_some() || self.ledger.about(lhs).any(|entry| cited.contains(&entry.id));
        link.voice == Voice::Plain && (definable(lhs).is_none() || is_repeated())
    }

    /// Whether the sides before and after the link's right side agree, and it brings nothing of its own.
    fn is_detour(&self, case: &Case, ahead: Option<&Term>) -> bool {
        let (Some(ahead), Sign::Equal) = (ahead, case.relation.sign) else { return false };
        let before = self.side_before(case);
        names_of([&case.relation.rhs]).is_subset(&names_of([&before, ahead]))
            && self.prover(&Relation::new(before, Sign::Equal, ahead.clone())).by_definitions().is_some()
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
    fn prover(&self, relation: &Relation) -> Prover<'c> {
        match self.system {
            Some(system) => self.checker.solver(system, relation),
            None => self.checker.prover(relation),
        }
    }

    fn press(&mut self) -> Option<Accusation> {
        let prover = self.prover(&self.case.relation);
        let mut reading = prover.unfolded();
        if reading.is_partial || !self.shares_unknowns(&reading.claim) {
            return None;
        }
        let ledger = &self.checker.ledger;
        let binds = |entry: &Entry| !matches!(entry.role, Role::Setting | Role::Refuted);
        let is_firm = |entry: &Entry| binds(entry) && ledger.is_firm(entry.id);
        let (all, firm) = (prover.facts(&mut reading, true, &binds), prover.facts(&mut reading, true, &is_firm));
        let claim = &reading.claim;
        // The repair may need what the neighbours of the step take for granted, so the second search grants it too.
        let granted: Vec<Statement> = guesses(claim).into_iter().take(2).flatten().filter(is_customary).collect();
        let granted = [granted, positivity(claim)].concat();
        let mut lists = vec![all, firm];
        lists.dedup();
        let mut facts =
            lists.into_iter().find(|facts| Search::new(claim, facts, Opaque::Guess).refute(Effort::Quick).is_some())?;
        let uses = reading.used.iter().copied().chain(facts.iter().map(|fact| fact.id)).collect();
        let uses = [uses, self.system.map(|system| system.ids.clone()).unwrap_or_default()].concat();
        let with_granted = with(&facts, &granted);
        let retry = (!granted.is_empty()).then(|| std::mem::replace(&mut facts, with_granted));
        let accusation = self.search(claim, &facts).or_else(|| self.search(claim, &retry?))?;
        Some(Accusation { uses, ..accusation })
    }

    /// A counterexample that satisfies `facts`, and the evidence that goes with it.
    fn search(&mut self, claim: &Claim, facts: &[Fact]) -> Option<Accusation> {
        let mut search = Search::new(claim, facts, Opaque::Guess);
        let found = search.refute(Effort::Quick)?;
        let mend = self.mend(Some(&mut search));
        let is_bare =
            claim.sides().all(is_numeric) && self.checker.trees(self.case.link).iter().all(|tree| !has_letters(tree));
        let is_detour = self.is_detour && !found.is_guessed();
        (mend.is_some() || is_detour || is_bare).then(|| Accusation {
            values: Some(search.explain(&found)),
            mend,
            is_detour,
            misconception: misconception(claim, facts),
            uses: Vec::new(),
        })
    }

    fn mend(&mut self, search: Option<&mut Search>) -> Option<Mend> {
        let (checker, link) = (self.checker, self.case.link);
        let links = &checker.outline.links;
        let nearby = [link.previous.and_then(|link| links[link].left), link.next.map(|link| links[link].right)];
        let premises = self.system.into_iter().flat_map(|system| system.sides.iter().copied());
        let nearby = nearby.into_iter().flatten().chain(link.restates.map(|link| links[link].right)).chain(premises);
        let neighbours: Vec<_> = nearby.filter_map(|side| checker.written(side)).collect();
        let is_vouched = link
            .previous
            .and_then(|link| checker.trails[link].as_ref())
            .is_some_and(|trail| trail.vouched || trail.sound.is_some());
        let is_fixed = is_vouched || (link.previous.is_none() && definable(&self.case.relation.lhs).is_some());
        let suspect = Suspect {
            left: checker.written(link.left?)?,
            right: checker.written(link.right)?,
            editable: if is_fixed { &[Hand::Right] } else { &[Hand::Right, Hand::Left] },
            neighbours: &neighbours,
            dialect: Dialect::Latex,
            refuted: self.is_detour,
        };
        repair(&suspect, search, self)
    }

    /// Whether both sides have the same things whose properties only the author knows: f(x), p(y|θ), an integral.
    fn shares_unknowns(&self, claim: &Claim) -> bool {
        let (before, after) = match claim {
            Claim::Holds(relation) => (unknowns([&relation.lhs]), unknowns([&relation.rhs])),
            Claim::Implies(before, after) | Claim::Equivalent(before, after) => {
                let sides = |system: &[Relation]| unknowns(system.iter().flat_map(|r| [&r.lhs, &r.rhs]));
                (sides(before), sides(after))
            }
        };
        let within = |some: &[Term], others: &[Term]| some.iter().all(|a| others.iter().any(|b| is_same_part(a, b)));
        let is_plain = |term: &Term| matches!(&**term, Node::Call(call) if !call.opaque);
        (within(&before, &after) && within(&after, &before))
            || (self.is_detour && before.iter().chain(&after).all(is_plain))
    }

    /// Whether an edit could just as well be undoing something that the author knows.
    fn undoes_knowledge(&self, hand: Hand, side: &Tree, edited: &Relation) -> bool {
        let Case { link, relation, .. } = self.case;
        let (old, new, other) = match hand {
            Hand::Left => (&relation.lhs, &edited.lhs, &relation.rhs),
            Hand::Right => (&relation.rhs, &edited.rhs, &relation.lhs),
        };
        let names = |side: &Term| -> Names {
            let reading = self.checker.prover(&Relation::with_zero(side.clone(), Sign::Equal)).unfolded();
            names_of(reading.claim.sides())
        };
        // A name that only this side has may stand for what the other side has in its place.
        let (kept, shared) = (names(new), names(other));
        let drops_a_name =
            self.system.is_none() && names(old).iter().any(|name| !kept.contains(name) && !shared.contains(name));
        // A whole term may be known to vanish.
        let before = self.checker.trees(link).get(usize::from(hand == Hand::Right)).map(|tree| count(tree));
        let drops_a_term = before.is_some_and(|before| before.0 != count(side).0 && before.1 != count(side).1);
        drops_a_name || drops_a_term
    }
}

impl Judge for Charge<'_> {
    fn read(&mut self, hand: Hand, side: &Tree) -> Option<Claim> {
        if self.proofs == 0 {
            return None;
        }
        let (scope, Relation { lhs, rhs, .. }) = (&self.checker.scope, &self.case.relation);
        let term = scope.resolve(side).ok()?;
        let (lhs, rhs) = if hand == Hand::Left { (&term, rhs) } else { (lhs, &term) };
        // An inequality often rests on what is left unsaid, so only a slip between equal sides counts.
        let edited = scope.relate(lhs, Sign::Equal, rhs).ok()?;
        let claim = self.prover(&edited).unfolded().claim;
        self.edited = Some(edited);
        Some(claim)
    }

    fn accepts(&mut self, hand: Hand, side: &Tree, _: &Claim) -> bool {
        let Some(edited) = self.edited.take() else { return false };
        let turned = Relation::new(edited.rhs.clone(), Sign::Equal, edited.rhs.clone());
        if !self.is_detour
            && (says_the_same(&edited, &turned)
                || self.checker.ledger.repeats(&edited)
                || self.undoes_knowledge(hand, side, &edited))
        {
            return false;
        }
        let Some(proofs) = self.proofs.checked_sub(1) else { return false };
        self.proofs = proofs;
        let mut prover = self.prover(&edited);
        let further = |prover: &mut Prover| prover.by_equations(&[]).or_else(|| prover.by_guess());
        let proof = prover.by_definitions().or_else(|| self.is_sifted.then(|| further(&mut prover)).flatten());
        // A row that holds without its premises doesn't solve them.
        proof.is_some() && (self.system.is_none() || self.checker.prover(&edited).by_definitions().is_none())
    }
}

/// The calls, integrals, limits and sums over named or infinite ranges in `terms`.
fn unknowns<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Vec<Term> {
    let mut found = Vec::new();
    let mut note = |part: &Term| match &**part {
        Node::Call(call) => found.push(Term::new(Node::Call(Call { derivatives: Vec::new(), ..call.clone() }))),
        Node::Big(Operator::Integral | Operator::Limit, ..) => found.push(part.clone()),
        Node::Big(_, binder, _) => match &binder.range {
            Range::Between(low, high) if [low, high].iter().any(|end| end.any(&mut |t| **t == Node::Infinity)) => {
                found.push(part.clone());
            }
            _ => {}
        },
        _ => {}
    };
    terms.into_iter().for_each(|term| term.each(&mut note));
    found
}

/// Symmetry and independence, but not a guess at a sum of weights.
fn is_customary(statement: &Statement) -> bool {
    !matches!(statement, Statement::Holds { relation, .. } if is_numeric(&relation.rhs))
}

/// That the numbers under a root or a logarithm are positive.
fn positivity(claim: &Claim) -> Vec<Statement> {
    use crate::term::Function::{Log, Sqrt};
    let mut names: Vec<Term> = Vec::new();
    let mut note = |part: &Term| {
        let inner = match &**part {
            Node::Apply(Log | Sqrt, inner) => inner,
            Node::Pow(inner, power) if !power.as_number().is_some_and(|power| power.is_int()) => inner,
            _ => return,
        };
        inner.each(&mut |name| {
            if let Node::Name(symbol, indices) = &**name
                && indices.is_empty()
                && symbol.serial() == 0
                && symbol.kind().shape.is_none()
                && !names.contains(name)
            {
                names.push(name.clone());
            }
        });
    };
    claim.sides().for_each(|side| side.each(&mut note));
    names.into_iter().map(|name| Relation::with_zero(name, Sign::Greater).into()).collect()
}

/// How many terms are added in a tree, and how many letters it has.
fn count(tree: &Tree) -> (usize, usize) {
    let (mut terms, mut letters) = (0, 0);
    tree.each(&mut |part| match &part.form {
        Form::Sum(parts) => terms += parts.len() - 1,
        Form::Letter(_) | Form::Word(_) => letters += 1,
        _ => {}
    });
    (terms, letters)
}

fn has_letters(tree: &Tree) -> bool {
    count(tree).1 > 0
}
