//! The usual mistake that a false step makes: the false law with which it would be proved.

use crate::algebra::{self, Calculator, Settings};
use crate::laws::{Habit, Law, LawSet, Mistake, Operation};
use crate::term::{Call, Claim, Fact, Function, Node, Operator, Relation, Sign, Term};

/// The most proofs that are tried for one step.
const PROOFS: usize = 48;

/// The bound on operations in each.
const WORK: u64 = 50_000;

/// Names the false law with which the claim would hold, and the law that does.
pub fn misconception(claim: &Claim, facts: &[Fact]) -> Option<String> {
    let (law, Mistake { name, claim, instead, .. }) = mistake(claim, facts)?;
    Some(format!("this is {name}: {claim} is no law, but {instead} is (see `sumwise laws {law}`)"))
}

fn mistake(claim: &Claim, facts: &[Fact]) -> Option<(Law, &'static Mistake)> {
    let settings = Settings { work: WORK, lenient: true, ..Settings::default() };
    let mistakes = || Law::ALL.into_iter().flat_map(|law| law.lesson().mistakes.iter().map(move |made| (law, made)));
    // The misused part may appear only once brackets are multiplied out, as Σxᵢyᵢ does in Σ(yᵢ − s·xᵢ)².
    let forms = std::iter::once(Some(claim.clone())).chain(std::iter::once_with(|| multiplied_out(claim, facts)));
    let beliefs = forms.flatten().flat_map(|form| {
        mistakes().flat_map(move |(law, made)| {
            let claims = made.habit.map(|habit| as_believed(&form, habit)).unwrap_or_default();
            claims.into_iter().map(move |believed| (law, made, believed))
        })
    });
    let mut proved = beliefs.take(PROOFS).filter(|(.., believed)| algebra::prove(believed, facts, settings).is_ok());
    proved.next().map(|(law, made, _)| (law, made))
}

/// The claim in normal form, but with each Σc left standing.
fn multiplied_out(claim: &Claim, facts: &[Fact]) -> Option<Claim> {
    let settings = Settings { work: WORK, laws: LawSet::ALL.without(Law::SumConstant), ..Settings::default() };
    let mut calculator = Calculator::new(facts, settings).ok()?;
    let mut simplify = |term: &Term| calculator.simplify(term).unwrap_or_else(|_| term.clone());
    Some(match claim {
        Claim::Holds(equation @ Relation { sign: Sign::Equal, .. }) => {
            Claim::Holds(Relation::with_zero(simplify(&equation.difference()), Sign::Equal))
        }
        _ => map_sides(claim, &mut simplify),
    })
}

fn map_sides(claim: &Claim, change: &mut impl FnMut(&Term) -> Term) -> Claim {
    let mut all = |system: &[Relation]| system.iter().map(|relation| relation.map(&mut *change)).collect();
    match claim {
        Claim::Holds(relation) => Claim::Holds(relation.map(change)),
        Claim::Implies(before, after) => Claim::Implies(all(before), all(after)),
        Claim::Equivalent(before, after) => Claim::Equivalent(all(before), all(after)),
    }
}

/// The claim with the habit applied at each place where it can be, and then at all of them at once.
fn as_believed(claim: &Claim, habit: Habit) -> Vec<Claim> {
    let mut rewrites: Vec<(&Term, Term)> = Vec::new();
    for side in claim.sides() {
        side.each(&mut |part| {
            if rewrites.len() < PROOFS && rewrites.iter().all(|(known, _)| *known != part) {
                rewrites.extend(misread(part, habit).into_iter().map(|result| (part, result)));
            }
        });
    }
    let apply = |rewrites: &[(&Term, Term)]| {
        let mut result_for = |part: &Term| Some(rewrites.iter().find(|(from, _)| *from == part)?.1.clone());
        map_sides(claim, &mut |side| side.replace(&mut result_for))
    };
    rewrites.chunks(1).chain((rewrites.len() > 1).then_some(&rewrites[..])).map(apply).collect()
}

/// What someone with the habit takes `term` to equal.
fn misread(term: &Term, habit: Habit) -> Vec<Term> {
    match habit {
        Habit::Distributes(outer, inner) => {
            // Two operations with one operand each may be swapped from either order: (Σx)² and Σx².
            let swapped = matches!(inner, Operation::Power | Operation::Sum).then(|| distribute(term, inner, outer));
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
    let mut operand = None;
    through(term, outer, &mut |part| operand.insert(part.clone()).clone());
    let Some(operand) = operand else { return Vec::new() };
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
        (Operation::Inverse, Node::Pow(base, exponent)) if inverts(exponent) && is_matrix(base) => {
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

fn is_matrix(term: &Term) -> bool {
    term.any(&mut |part| match &**part {
        Node::Name(symbol, _) | Node::Call(Call { function: symbol, .. }) => symbol.kind().shape.is_some(),
        _ => false,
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
