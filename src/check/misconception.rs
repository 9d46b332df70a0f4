//! The usual mistake that a false step makes: the false law with which it would be proved.

use super::repair::has_matrices;
use super::search::{Search, Sieve};
use crate::algebra::{self, Calculator, Settings};
use crate::laws::{Habit, Law, LawSet, Mistake, Operation};
use crate::model::Opaque;
use crate::term::{Claim, Fact, Function, Node, Operator, Sign, Term};

/// The most rewritings of one step that are tried on the numbers.
const BELIEFS: usize = 100;

/// The most of those that survive for which a proof is tried.
const PROOFS: usize = 4;

/// The bound on operations in each proof.
const WORK: u64 = 50_000;

/// Names the false law with which the claim would hold, and the law that does.
pub fn misconception(claim: &Claim, facts: &[Fact]) -> Option<String> {
    let (law, Mistake { name, claim, instead, .. }) = mistake(claim, facts)?;
    Some(format!("this is {name}, as in {claim}; what holds is {instead} (see `sumwise laws {law}`)"))
}

fn mistake(claim: &Claim, facts: &[Fact]) -> Option<(Law, &'static Mistake)> {
    if claim.relations().any(|relation| relation.sign != Sign::Equal) {
        return None;
    }
    let mistakes = || Law::ALL.into_iter().flat_map(|law| law.lesson().mistakes.iter().map(move |made| (law, made)));
    // The misused part may appear only once brackets are multiplied out, as Σxᵢyᵢ does in Σ(yᵢ − s·xᵢ)².
    let forms = [true, false]
        .into_iter()
        .filter_map(|written| Some((written, if written { claim.clone() } else { multiplied_out(claim, facts)? })));
    let beliefs = forms.flat_map(|(written, form)| {
        mistakes().flat_map(move |(law, made)| {
            let habit = made.habit.filter(|&habit| written || shows(claim, habit));
            let claims = habit.map(|habit| as_believed(&form, habit)).unwrap_or_default();
            claims.into_iter().map(move |believed| (law, made, believed))
        })
    });
    let search = Search::new(claim, facts, Opaque::Guess);
    let sieve = Sieve::new(&search);
    let mut plausible =
        beliefs.take(BELIEFS).filter(|(.., believed)| sieve.passes(believed) != Some(false)).take(PROOFS);
    let settings = Settings { work: WORK, ..Settings::default() };
    plausible.find(|(.., believed)| algebra::prove(believed, facts, settings).is_ok()).map(|(law, made, _)| (law, made))
}

/// The claim with each side in normal form, but with each Σc left standing.
fn multiplied_out(claim: &Claim, facts: &[Fact]) -> Option<Claim> {
    let settings = Settings { work: WORK, laws: LawSet::ALL.without(Law::SumConstant), ..Settings::default() };
    let mut calculator = Calculator::new(facts, settings).ok()?;
    Some(claim.map(&mut |side, _| calculator.simplify(side).unwrap_or_else(|_| side.clone())))
}

/// Whether the claim, as written, has what the habit would make: Σxᵢ·Σyᵢ, or E(X)².
fn shows(claim: &Claim, habit: Habit) -> bool {
    let Habit::Distributes(outer, inner) = habit else { return true };
    let mut is_result = |term: &Term| {
        let made = operands(term, inner).iter().filter(|part| !operands(part, outer).is_empty()).count();
        made >= if takes_one(inner) { 1 } else { 2 }
    };
    claim.sides().any(|side| side.any(&mut is_result))
}

/// The claim with the habit applied within one side: at each place where it can be, and then at all of them.
fn as_believed(claim: &Claim, habit: Habit) -> Vec<Claim> {
    let mut claims = Vec::new();
    for chosen in claim.sides() {
        let mut rewrites: Vec<(&Term, Term)> = Vec::new();
        chosen.each(&mut |part| {
            if rewrites.len() < BELIEFS && rewrites.iter().all(|(known, _)| *known != part) {
                rewrites.extend(misread(part, habit).into_iter().map(|result| (part, result)));
            }
        });
        let apply = |rewrites: &[(&Term, Term)]| {
            let believed = chosen.replace(&mut |part| Some(rewrites.iter().find(|(from, _)| *from == part)?.1.clone()));
            claim.map(&mut |side, _| if std::ptr::eq(side, chosen) { believed.clone() } else { side.clone() })
        };
        claims.extend(rewrites.chunks(1).chain((rewrites.len() > 1).then_some(&rewrites[..])).map(apply));
    }
    claims
}

fn takes_one(operation: Operation) -> bool {
    !matches!(operation, Operation::Plus | Operation::Times | Operation::Quotient)
}

/// Empty unless `term` is that operation.
fn operands(term: &Term, operation: Operation) -> Vec<Term> {
    let mut operands = Vec::new();
    through(term, operation, &mut |part| operands.push_mut(part.clone()).clone());
    operands
}

/// What someone with the habit takes `term` to equal.
fn misread(term: &Term, habit: Habit) -> Vec<Term> {
    match habit {
        Habit::Distributes(outer, inner) => {
            // Two operations with one operand each may be swapped from either order: (Σx)² and Σx².
            let swapped = takes_one(inner).then(|| distribute(term, inner, outer));
            distribute(term, outer, inner).into_iter().chain(swapped.into_iter().flatten()).collect()
        }
        Habit::CountsOnce => match &**term {
            Node::Big(Operator::Sum, binder, summand) if !summand.mentions(&binder.variable) => vec![summand.clone()],
            _ => Vec::new(),
        },
        Habit::FreesIndex => take_back_in(term).into_iter().collect(),
    }
}

/// f(a ∘ b) as f(a) ∘ f(b). A minus sign is either left outside f or taken in: (a − b)² as a² − b² or a² + b².
fn distribute(term: &Term, outer: Operation, inner: Operation) -> Vec<Term> {
    let Some(operand) = operands(term, outer).pop() else { return Vec::new() };
    let outer_of = |part: &Term| through(term, outer, &mut |_| part.clone()).unwrap_or_else(|| part.clone());
    let signed = |part: &Term| match &**part {
        Node::Neg(size) => -outer_of(size),
        _ => outer_of(part),
    };
    let mut results: Vec<Term> = through(&operand, inner, &mut |part| signed(part)).into_iter().collect();
    results.extend(through(&operand, inner, &mut |part| outer_of(part)));
    if let (Operation::Times, Node::Mul(factors)) = (inner, &*operand) {
        let halves = (1..factors.len()).map(|at| factors.split_at(at));
        results
            .extend(halves.map(|(a, b)| outer_of(&Term::product(a.to_vec())) * outer_of(&Term::product(b.to_vec()))));
    }
    results.dedup();
    results
}

/// `term` with its operands changed, if it is that operation.
fn through(term: &Term, operation: Operation, change: &mut impl FnMut(&Term) -> Term) -> Option<Term> {
    let inverts = |exponent: &Term| *exponent == Term::number(-1) || *exponent == -Term::number(1);
    Some(match (operation, &**term) {
        (Operation::Plus, Node::Add(_))
        | (Operation::Times, Node::Mul(_))
        | (Operation::Quotient, Node::Div(..))
        | (Operation::Root, Node::Apply(Function::Sqrt, _))
        | (Operation::Exp, Node::Apply(Function::Exp, _))
        | (Operation::Log, Node::Apply(Function::Log, _))
        | (Operation::Sine, Node::Apply(Function::Sin, _))
        | (Operation::Transpose, Node::Apply(Function::Transpose, _))
        | (Operation::Trace, Node::Apply(Function::Trace, _))
        | (Operation::Determinant, Node::Apply(Function::Determinant, _))
        | (Operation::Expectation, Node::Expectation(_)) => term.map(change),
        (Operation::Reciprocal, Node::Div(above, below)) => above.clone() / change(below),
        (Operation::Power, Node::Pow(base, exponent)) if !inverts(exponent) => change(base).pow(exponent.clone()),
        (Operation::Inverse, Node::Pow(base, exponent)) if inverts(exponent) && has_matrices(base) => {
            change(base).pow(exponent.clone())
        }
        (Operation::Sum, Node::Big(operator @ Operator::Sum, binder, body))
        | (Operation::Product, Node::Big(operator @ Operator::Product, binder, body)) => {
            Term::new(Node::Big(*operator, binder.clone(), change(body)))
        }
        (Operation::Derivative, Node::Derivative(of, by)) => Term::new(Node::Derivative(change(of), by.clone())),
        (Operation::Variance, Node::Covariance(a, b)) if a == b => {
            let variable = change(a);
            Term::new(Node::Covariance(variable.clone(), variable))
        }
        _ => return None,
    })
}

/// xᵢ·Σyᵢ as Σxᵢyᵢ: the factors whose free index is spelled like the sum's go back under it.
fn take_back_in(term: &Term) -> Option<Term> {
    let Node::Mul(factors) = &**term else { return None };
    factors.iter().enumerate().find_map(|(at, factor)| {
        let Node::Big(Operator::Sum, binder, summand) = &**factor else { return None };
        let mut rebind = |part: &Term| {
            let strays = part.head().is_some_and(|name| name.spelling() == binder.variable.spelling());
            match &**part {
                Node::Big(..) => Some(part.clone()),
                _ => strays.then(|| Term::name(&binder.variable)),
            }
        };
        let mut inside: Vec<Term> = factors.iter().map(|factor| factor.replace(&mut rebind)).collect();
        let rebound = inside != *factors;
        inside[at] = summand.clone();
        rebound.then(|| Term::new(Node::Big(Operator::Sum, binder.clone(), Term::product(inside))))
    })
}
