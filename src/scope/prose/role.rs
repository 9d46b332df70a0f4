//! What a relation is, if it is no claim: a definition, a model, a label, a condition, a setting or a hypothesis.

use super::ledger::{Ledger, Role};
use super::names::{definable, has_noise, is_derivative, is_numeric, is_random, is_zero, names_of};
use super::outline::Link;
use super::pattern::as_written;
use super::rewrite::{Choice, Rewriter, is_same_part};
use super::words::{Lead, Voice};
use crate::syntax::Comparison;
use crate::term::{Node, Relation, Sign, Sorts, Term};

/// The role of a link whose sign or wording says outright that it is no claim.
pub fn announced(link: &Link, relation: &Relation, ledger: &Ledger) -> Option<Role> {
    match link.comparison {
        _ if link.demanded && (is_derivative(&relation.lhs) || is_derivative(&relation.rhs)) => Some(Role::Condition),
        Comparison::Defines | Comparison::DefinedAs => Some(of_equation(relation, ledger)),
        _ if link.voice == Voice::Qualifying => Some(Role::Setting),
        // What is supposed for a contradiction is false.
        _ if link.voice == Voice::Supposing && link.is_denied && relation.sign != Sign::Equal => Some(Role::Setting),
        _ if link.inline && relation.sign != Sign::Equal && (is_plain(&relation.lhs) || is_plain(&relation.rhs)) => {
            Some(if link.voice == Voice::Case { Role::Setting } else { Role::Equation })
        }
        _ if link.previous.is_some() => None,
        _ if link.voice == Voice::Case && (link.inline || link.reasons.is_empty()) && is_value(relation) => {
            Some(Role::Setting)
        }
        _ => None,
    }
}

/// The role of a link that isn't proved. `None` if it is a claim.
///
/// `defining` says that the chain so far has only defined its first side.
pub fn implied(link: &Link, relation: &Relation, defining: bool, ledger: &Ledger) -> Option<Role> {
    let Relation { lhs, sign, rhs } = relation;
    let supposed = link.voice != Voice::Plain && link.previous.is_none();
    if link.demanded {
        return Some(Role::Condition);
    }
    if link.lead == Lead::Aiming && !supposed && !link.inline {
        return None;
    }
    if *sign != Sign::Equal {
        let given = supposed || link.inline || (is_plain(lhs) && is_plain(rhs));
        return given.then_some(if link.voice == Voice::Case { Role::Setting } else { Role::Equation });
    }
    if link.previous.is_some() {
        // In S = Σεᵢ² = Σ(yᵢ − m·xᵢ)², the side with ε only says what the next side is called.
        let is_label = || names_of([lhs]).iter().any(|name| ledger.is_fresh(name) && !rhs.mentions(name));
        return match () {
            () if is_zero(rhs) && !is_numeric(lhs) && !defining => Some(Role::Condition),
            () if is_new_name(rhs, ledger) || (defining && !has_meaning(lhs) && is_label()) => Some(Role::Equation),
            () => None,
        };
    }
    match () {
        () if is_numeric(lhs) && is_numeric(rhs) => None,
        () if link.voice == Voice::Case || (is_value(relation) && !link.concludes()) => Some(Role::Setting),
        () if link.is_instance => Some(Role::Equation),
        () if is_zero(lhs) || (is_zero(rhs) && !link.concludes()) => Some(Role::Condition),
        () if definable(lhs).is_some() => link.restates.is_none().then(|| of_equation(relation, ledger)),
        () if is_derivative(lhs) => None,
        () if link.is_premise => Some(Role::Condition),
        () if link.voice == Voice::Granting => Some(Role::Setting),
        () => (supposed || is_new_name(rhs, ledger)).then_some(Role::Equation),
    }
}

/// What an equation that is taken as true does from then on.
pub fn of_equation(relation: &Relation, ledger: &Ledger) -> Role {
    let Relation { lhs, rhs, .. } = relation;
    match definable(lhs) {
        // That a random variable takes a value is an event.
        Some(name) if name.kind().random && !is_random(rhs) => Role::Setting,
        Some(name) if relation.sign == Sign::Equal && !ledger.is_varied(name) && !is_circular(relation, ledger) => {
            if has_noise(rhs) {
                Role::Model
            } else {
                Role::Definition
            }
        }
        _ => Role::Equation,
    }
}

fn is_plain(side: &Term) -> bool {
    is_numeric(side) || matches!(**side, Node::Name(..))
}

/// `n = 158`.
pub fn is_value(relation: &Relation) -> bool {
    let is_name = matches!(**as_written(&relation.lhs), Node::Name(..) | Node::Pow(..));
    relation.sign == Sign::Equal && is_name && definable(&relation.lhs).is_some() && is_numeric(&relation.rhs)
}

fn is_new_name(term: &Term, ledger: &Ledger) -> bool {
    definable(term).is_some_and(|name| !ledger.has_seen(name)) && !has_meaning(term)
}

/// A probability or a density has a meaning already, so a formula for it is a claim.
fn has_meaning(term: &Term) -> bool {
    term.any(&mut |part| matches!(&**part, Node::Call(call) if call.opaque))
}

/// Whether the right side depends on the left, perhaps through other definitions.
fn is_circular(relation: &Relation, ledger: &Ledger) -> bool {
    const ROUNDS: usize = 8;
    let left = &relation.lhs;
    let is_left = |part: &Term| match definable(left) {
        // A recurrence depends on itself at other arguments, but p(x, y) = p(x) p(y) doesn't.
        Some(name) if !has_meaning(left) => as_written(part).head() == Some(name),
        _ => is_same_part(left, part),
    };
    let mut rewriter = Rewriter::new(ledger, []);
    let mut right = relation.rhs.clone();
    for _ in 0..ROUNDS {
        if right.any(&mut |part| is_left(part)) {
            return true;
        }
        let next = rewriter.toward(&right, &[], Choice { admits: &|entry| entry.role.defines(), skip: 0 });
        if next == right {
            break;
        }
        right = next;
    }
    false
}

/// w = w − η·g, which gives w a new value and says nothing of the old one.
pub fn is_update(link: &Link, Relation { lhs, sign, rhs }: &Relation) -> bool {
    let is_step = matches!(&**rhs, Node::Add(terms) if matches!(&terms[..], [old, _] if old == lhs));
    is_step && *sign == Sign::Equal && matches!(**lhs, Node::Name(..)) && link.previous.is_none() && link.next.is_none()
}

/// Whether it multiplies as numbers two things whose order the text says to matter.
pub fn may_not_commute(link: &Link, relation: &Relation) -> bool {
    let is_product = &mut |part: &Term| match &**part {
        Node::Mul(factors) => factors.iter().filter(|factor| !is_numeric(factor)).count() > 1,
        _ => false,
    };
    let sides = [&relation.lhs, &relation.rhs];
    link.is_noncommutative
        && !sides.iter().any(|side| side.has(Sorts::MATRIX))
        && sides.iter().any(|side| side.any(is_product))
}
