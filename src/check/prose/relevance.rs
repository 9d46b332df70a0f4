//! What the names in a claim show before any algebra: which premises say nothing, and which claims can't be proved.
//!
//! An equation that has a name just once, and can be solved for it, only says what that name is. If nothing else has
//! the name, then as a premise the equation is idle, and as a conclusion it is false.

use rustc_hash::FxHashMap;

use crate::check::search::Search;
use crate::model::Opaque;
use crate::scope::prose::alike;
use crate::term::{Claim, Fact, Function, Node, Operator, Relation, Sign, Statement, Symbol, Term};

/// Whether `claim` is sure to have no proof from `facts`, not even a lenient one.
pub fn is_hopeless(claim: &Claim, facts: &[Fact]) -> bool {
    let Some(conclusion) = claim.relations().last().filter(|last| last.sign == Sign::Equal) else { return false };
    let mut premises: Vec<&Relation> = premises(claim).collect();
    let mut facts: Vec<&Fact> = facts.iter().collect();
    let mut tally = Tally(FxHashMap::with_capacity_and_hasher(14, Default::default()));
    let stated = facts.iter().filter_map(|fact| equation_of(fact));
    stated.chain(premises.iter().copied()).chain([conclusion]).for_each(|relation| tally.add(relation, 1));
    loop {
        if tally.has_own_name(conclusion) {
            return true;
        }
        let is_idle = |relation: &Relation| relation.sign == Sign::Equal && tally.has_own_name(relation);
        let mut idle: Vec<&Relation> = premises.extract_if(.., |premise| is_idle(premise)).collect();
        idle.extend(facts.extract_if(.., |fact| equation_of(fact).is_some_and(is_idle)).filter_map(equation_of));
        if idle.is_empty() {
            break;
        }
        idle.into_iter().for_each(|relation| tally.add(relation, -1));
    }
    // A glance takes names to be positive.
    let is_upper_bound =
        |fact: &&Fact| matches!(&fact.statement, Statement::Holds { relation, .. } if relation.sign.is_upper_bound());
    if facts.iter().any(is_upper_bound) {
        return false;
    }
    let claim = Claim::Implies(premises.into_iter().cloned().collect(), vec![conclusion.clone()]);
    let facts: Vec<Fact> = facts.into_iter().cloned().collect();
    Search::new(&claim, &facts, Opaque::Guess).fails_at_a_glance()
}

/// The premises of a claim, but for those that read A = A, as a definition does once it is unfolded.
pub fn premises(claim: &Claim) -> impl Iterator<Item = &Relation> {
    claim.premises().iter().filter(|premise| !is_repetition(premise))
}

pub fn is_repetition(relation: &Relation) -> bool {
    relation.sign == Sign::Equal && alike(&relation.lhs, &relation.rhs)
}

/// Whether the premises of `claim` say nothing, as they hold at numbers that weren't chosen for them.
pub fn has_idle_premises(claim: &Claim) -> bool {
    let search = Search::new(claim, &[], Opaque::Guess);
    premises(claim).all(|premise| search.holds_at_a_glance(premise))
}

fn equation_of(fact: &Fact) -> Option<&Relation> {
    match &fact.statement {
        Statement::Holds { relation, .. } if relation.sign == Sign::Equal => Some(relation),
        _ => None,
    }
}

/// How often each free name stands in some relations.
struct Tally<'a>(FxHashMap<&'a Symbol, i32>);

impl<'a> Tally<'a> {
    fn add(&mut self, relation: &'a Relation, times: i32) {
        for side in [&relation.lhs, &relation.rhs] {
            side.each(&mut |part| {
                if let Some(name) = part.head().filter(|name| name.serial() == 0) {
                    *self.0.entry(name).or_default() += times;
                }
            });
        }
    }

    fn has_own_name(&self, equation: &Relation) -> bool {
        self.turns_on_own_name(&equation.lhs) || self.turns_on_own_name(&equation.rhs)
    }

    /// Whether `term` varies with a name that stands nowhere else, whatever the other names are.
    fn turns_on_own_name(&self, term: &Term) -> bool {
        let is_nonzero = |term: &Term| term.as_number().is_some_and(|number| !number.is_zero());
        match &**term {
            Node::Name(..) | Node::Call(_) => {
                term.head().is_some_and(|name| !name.kind().integer && self.0.get(name) == Some(&1))
            }
            Node::Add(terms) => terms.iter().any(|term| self.turns_on_own_name(term)),
            Node::Mul(factors) => match &factors[..] {
                [number, rest] => is_nonzero(number) && self.turns_on_own_name(rest),
                _ => false,
            },
            Node::Pow(base, exponent) => is_nonzero(exponent) && self.turns_on_own_name(base),
            Node::Big(Operator::Sum, binder, summand) => {
                binder.conditions.is_empty() && self.turns_on_own_name(summand)
            }
            Node::Neg(inner)
            | Node::Div(inner, _)
            | Node::Expectation(inner)
            | Node::Apply(Function::Log | Function::Exp | Function::Transpose, inner) => self.turns_on_own_name(inner),
            _ => false,
        }
    }
}
