//! Puts what the document has said about a term in its place.

use super::ledger::{Entry, Ledger, Role};
use super::names::{definable, is_numeric, variable, varied};
use super::pattern::{Bindings, as_written, instantiate, matches};
use crate::term::{Call, FactId, Node, Relation, Symbol, Term};

/// The most nodes that one rewriter visits. Past that, terms stay as they are.
const WORK: usize = 20_000;
/// The most definitions that unfold inside one another.
const DEPTH: usize = 12;

/// Which earlier equations may rewrite a term, and which of them is preferred.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub admits: &'a dyn Fn(&Entry) -> bool,
    /// How many of the latest to pass over, where there are several.
    pub skip: usize,
}

pub struct Rewriter<'a> {
    pub(super) ledger: &'a Ledger,
    /// Variables of differentiation, which stand for nothing else.
    frozen: Vec<Symbol>,
    /// The definitions being unfolded.
    open: Vec<FactId>,
    /// How many derivatives stand around the term at hand.
    differentiated: usize,
    work: usize,
    /// The equations put in so far.
    pub used: Vec<FactId>,
    /// A term had an earlier equation than the one chosen.
    pub had_choice: bool,
    /// A derivative or an expectation depends on something that the document doesn't spell out.
    pub met_hidden: bool,
}

impl<'a> Rewriter<'a> {
    /// For the sides of one step.
    pub fn new<'t>(ledger: &'a Ledger, sides: impl IntoIterator<Item = &'t Term>) -> Self {
        let sides: Vec<&Term> = sides.into_iter().collect();
        Rewriter {
            ledger,
            frozen: sides.iter().flat_map(|side| varied(side)).chain(lone_variable(&sides, ledger)).collect(),
            open: Vec::new(),
            differentiated: 0,
            work: 0,
            used: Vec::new(),
            had_choice: false,
            met_hidden: false,
        }
    }

    /// Whether the bounds on work and depth left something folded.
    pub fn is_exhausted(&self) -> bool {
        self.work > WORK
    }

    /// Unfolds the latest definition of every name, through and through.
    pub fn unfold(&mut self, term: &Term) -> Term {
        self.work += 1;
        if self.is_exhausted() || !self.ledger.may_define(term) {
            return self.pass_over(term);
        }
        // Only a name, its square, an entry or a call is ever defined.
        let may_be_defined = definable(term).is_some() || matches!(**term, Node::Call(_) | Node::Defined(_));
        let choice = Choice { admits: &|entry| entry.role.defines(), skip: 0 };
        let found = may_be_defined.then(|| self.look_up(term, choice)).flatten();
        let Some((id, body)) = found.filter(|(id, _)| !self.open.contains(id)) else {
            return self.inside(term, &mut Self::unfold);
        };
        if self.open.len() >= DEPTH {
            self.work = WORK + 1;
        }
        self.note(id);
        self.open.push(id);
        let unfolded = self.unfold(&body);
        self.open.pop();
        unfolded
    }

    /// Rewrites once each part for which there is an equation, unless it is among `kept`.
    pub fn toward(&mut self, term: &Term, kept: &[&Term], choice: Choice) -> Term {
        self.work += 1;
        if self.is_exhausted() || !self.ledger.may_know(term) {
            return self.pass_over(term);
        }
        if kept.iter().any(|other| is_same_part(other, term)) {
            return term.clone();
        }
        match self.look_up(term, choice) {
            Some((id, body)) => {
                self.note(id);
                body
            }
            None => self.inside(term, &mut |rewriter, part| rewriter.toward(part, kept, choice)),
        }
    }

    /// A term that stays counts in full, so that the bound on work also bounds the size of the result.
    fn pass_over(&mut self, term: &Term) -> Term {
        self.work = self.work.saturating_add(term.parts() - 1);
        term.clone()
    }

    /// The parts of `terms` that there are equations about.
    pub fn known_parts<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Vec<&'t Term> {
        let mut parts: Vec<&Term> = Vec::new();
        terms.into_iter().for_each(|term| self.add_known_parts(term, &mut parts));
        parts
    }

    fn add_known_parts<'t>(&self, term: &'t Term, parts: &mut Vec<&'t Term>) {
        if self.ledger.may_know(term) {
            if self.ledger.about(term).next().is_some() && !parts.iter().any(|other| is_same_part(other, term)) {
                parts.push(term);
            }
            term.each_child(&mut |part| self.add_known_parts(part, parts));
        }
    }

    /// Unfolds the definitions whose unfolding passes `test`.
    pub(super) fn unfold_where(&mut self, term: &Term, test: &dyn Fn(&Term) -> bool) -> Term {
        if self.ledger.about(term).any(|entry| entry.role.defines()) {
            let before = self.used.len();
            let unfolded = self.unfold(term);
            if test(&unfolded) {
                return unfolded;
            }
            self.used.truncate(before);
        }
        self.inside(term, &mut |rewriter, part| rewriter.unfold_where(part, test))
    }

    /// The same node over rewritten parts. What a derivative is taken by, and how a mean is written, stay.
    pub(super) fn inside(&mut self, term: &Term, rewrite: &mut dyn FnMut(&mut Self, &Term) -> Term) -> Term {
        match &**term {
            Node::Derivative(body, by) => {
                let frozen = self.frozen.len();
                self.frozen.extend(variable(by).cloned());
                self.differentiated += 1;
                let body = rewrite(self, body);
                self.differentiated -= 1;
                self.frozen.truncate(frozen);
                Term::new(Node::Derivative(body, by.clone()))
            }
            Node::Defined(defined) => {
                let body = rewrite(self, &defined.body);
                if body == defined.body { term.clone() } else { body }
            }
            _ => term.map(&mut |part| rewrite(self, part)),
        }
    }

    /// What an earlier equation puts for `term`.
    fn look_up(&mut self, term: &Term, choice: Choice) -> Option<(FactId, Term)> {
        if variable(term).is_some_and(|name| self.frozen.contains(name)) {
            return None;
        }
        let (ledger, mut skip, mut chosen) = (self.ledger, choice.skip, None);
        for entry in ledger.about(term).filter(|entry| (choice.admits)(entry)) {
            // An equation that holds at one point only must never be differentiated.
            if self.differentiated > 0 && !matches!(entry.role, Role::Definition | Role::Identity) {
                continue;
            }
            // Data stay data on both sides of a step that differentiates.
            if entry.role == Role::Model && !self.frozen.is_empty() {
                continue;
            }
            let Some((body, bindings)) = apply(entry, term) else { continue };
            if chosen.is_some() && skip == 0 {
                self.had_choice = true;
                break;
            }
            if let Some(body) = self.put_in(entry, &body, &bindings) {
                skip -= usize::from(chosen.is_some());
                chosen = Some((entry.id, body));
            }
        }
        chosen
    }

    /// The right side at other arguments. There is none if it ignores one of them, for then it is about that one only.
    fn put_in(&mut self, entry: &Entry, body: &Term, bindings: &Bindings) -> Option<Term> {
        let is_index =
            |name: &Symbol| !matches!(*entry.relation.lhs, Node::Call(_)) || name.kind().integer && body.mentions(name);
        if bindings.iter().all(|(name, _)| is_index(name)) {
            return Some(instantiate(body, bindings));
        }
        if self.open.len() >= DEPTH || self.open.contains(&entry.id) {
            return None;
        }
        let frozen = self.frozen.len();
        self.frozen.extend(bindings.iter().map(|(name, _)| name.clone()));
        self.open.push(entry.id);
        let body = self.unfold_where(body, &|unfolded| bindings.iter().any(|(name, _)| unfolded.mentions(name)));
        self.open.pop();
        self.frozen.truncate(frozen);
        bindings.iter().all(|(name, _)| body.mentions(name)).then(|| instantiate(&body, bindings))
    }

    fn note(&mut self, id: FactId) {
        if !self.used.contains(&id) {
            self.used.push(id);
        }
    }
}

/// The one name in a step, if the text differentiates by it: the step is then about a function of it.
fn lone_variable(sides: &[&Term], ledger: &Ledger) -> Option<Symbol> {
    let mut lone = None;
    let has_other = sides.iter().any(|side| {
        side.any(&mut |part| matches!(&**part, Node::Name(name, _) if lone.get_or_insert_with(|| name.clone()) != name))
    });
    lone.filter(|name| !has_other && ledger.is_varied(name) && !sides.iter().any(|side| is_numeric(side)))
}

/// The right side of `entry` and the values of its variables, if its left side matches `term`.
pub(super) fn apply(entry: &Entry, term: &Term) -> Option<(Term, Bindings)> {
    let Relation { lhs, rhs, .. } = &entry.relation;
    let mut bindings = Bindings::new();
    let body = match (&**lhs, &**term) {
        (Node::Call(defined), Node::Call(call)) if defined.derivatives != call.derivatives => {
            let further =
                call.derivatives.strip_prefix(&defined.derivatives[..]).filter(|_| entry.role != Role::Condition)?;
            let plain = Term::new(Node::Call(Call { derivatives: defined.derivatives.clone(), ..call.clone() }));
            matches(lhs, &plain, &entry.variables, &mut bindings).then_some(())?;
            further.iter().try_fold(rhs.clone(), |body, &place| {
                let by = defined.arguments.get(place)?;
                body.mentions(variable(by)?).then(|| Term::new(Node::Derivative(body, by.clone())))
            })?
        }
        // After SSE(s) = …, SSE alone is SSE(s).
        (Node::Call(defined), Node::Name(name, indices)) => {
            (indices.is_empty() && defined.derivatives.is_empty() && name.spelling().letters.len() > 2)
                .then(|| rhs.clone())?
        }
        _ => matches(lhs, term, &entry.variables, &mut bindings).then(|| rhs.clone())?,
    };
    bindings.retain(|(name, value)| !(value.is_bare_name() && value.head() == Some(name)));
    let general = !matches!(entry.role, Role::Condition | Role::Setting) || !matches!(**lhs, Node::Call(_));
    (general || bindings.is_empty()).then_some((body, bindings))
}

/// Whether two parts are the same, whatever indices they stand at.
pub fn is_same_part(a: &Term, b: &Term) -> bool {
    if let (Node::Name(a, _), Node::Name(b, _)) = (&**as_written(a), &**as_written(b)) {
        return a == b;
    }
    if std::mem::discriminant(&**a) != std::mem::discriminant(&**b) {
        return false;
    }
    if a.address() == b.address() {
        return true;
    }
    let mut indices = Vec::new();
    a.each(&mut |part| indices.extend(part.head().filter(|name| name.serial() != 0).cloned()));
    matches(a, b, &indices, &mut Bindings::new())
}
