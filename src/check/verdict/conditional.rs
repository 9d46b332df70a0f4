//! The conditions that authors leave unsaid, and with which a step would be proved.

use super::{contradiction, free_symbols};
use crate::algebra::{Proof, Settings, prove};
use crate::check::search::{Search, Witness};
use crate::model::Opaque;
use crate::term::{Claim, Fact, FactId, Function, Node, Operator, Relation, Sign, Statement, Symbol, Term};

/// The most families that are tried as weights.
const MOST_WEIGHTS: usize = 4;

/// A proof that needs more than the facts.
#[derive(Clone, Debug)]
pub struct Conditional {
    /// Its `uses` may hold ids that stand for the conditions, counted down from `u32::MAX`.
    pub proof: Proof,
    pub assumed: Vec<Statement>,
}

/// Proves `claim` by taking parts of it as non-zero, positive or invertible; or else matrices as symmetric,
/// variables as independent, or weights as summing to 1 or 0.
pub fn conditional(claim: &Claim, facts: &[Fact]) -> Option<Conditional> {
    let work = Settings::default().work;
    let by_guess = || guesses(claim).into_iter().find_map(|guess| assuming_fewest(claim, facts, guess, work));
    assuming(claim, facts, &[], work).or_else(by_guess)
}

/// The sets of conditions that are worth trying, each on its own.
pub fn guesses(claim: &Claim) -> Vec<Vec<Statement>> {
    let symbols = free_symbols(claim.sides());
    let weights = weights(claim).into_iter().map(|sum| vec![sum]);
    [symmetries(&symbols), independence(&symbols)]
        .into_iter()
        .chain(weights)
        .filter(|conditions| !conditions.is_empty())
        .collect()
}

/// Proves `claim` with `conditions`, in attempts of at most `work` operations, and drops them while the proof survives.
pub fn assuming_fewest(
    claim: &Claim,
    facts: &[Fact],
    mut conditions: Vec<Statement>,
    work: u64,
) -> Option<Conditional> {
    let mut found = assuming(claim, facts, &conditions, work)?;
    for place in (0..conditions.len()).rev() {
        let mut fewer = conditions.clone();
        fewer.remove(place);
        if let Some(simpler) = (!fewer.is_empty()).then(|| assuming(claim, facts, &fewer, work)).flatten() {
            (found, conditions) = (simpler, fewer);
        }
    }
    Some(found)
}

fn assuming(claim: &Claim, facts: &[Fact], conditions: &[Statement], work: u64) -> Option<Conditional> {
    let settings = Settings { lenient: true, remainder: false, work, ..Settings::default() };
    let proof = prove(claim, &with(facts, conditions), settings).ok()?;
    let assumed: Vec<_> = conditions.iter().chain(proof.assumed()).cloned().collect();
    let sound = !assumed.iter().any(|condition| restates(claim, condition)) && can_hold(claim, facts, &assumed);
    sound.then_some(Conditional { proof, assumed })
}

/// `facts`, and `conditions` under ids that no fact has.
pub fn with(facts: &[Fact], conditions: &[Statement]) -> Vec<Fact> {
    let ids = (0..=u32::MAX).rev().map(FactId);
    let added = conditions.iter().zip(ids).map(|(statement, id)| Fact { id, statement: statement.clone() });
    facts.iter().cloned().chain(added).collect()
}

/// Whether `assumed` agrees with the facts, and leaves the claim something to say.
fn can_hold(claim: &Claim, facts: &[Fact], assumed: &[Statement]) -> bool {
    let all = with(facts, assumed);
    match Search::new(claim, &all, Opaque::Refuse).first() {
        Witness::Agrees => true,
        Witness::Refutes(_) => false,
        Witness::NotFound => contradiction(&all, facts.len()).is_none(),
    }
}

/// Whether `condition` is the claim itself.
fn restates(claim: &Claim, condition: &Statement) -> bool {
    let (Claim::Holds(claimed), Statement::Holds { relation, .. }) = (claim, condition) else { return false };
    let sides = [&claimed.lhs, &claimed.rhs];
    sides.contains(&&relation.lhs) && sides.contains(&&relation.rhs)
}

/// Aᵀ = A for each square matrix.
fn symmetries(symbols: &[Symbol]) -> Vec<Statement> {
    let is_square = |symbol: &&Symbol| symbol.kind().shape.as_ref().is_some_and(|shape| shape.rows == shape.columns);
    let square = symbols.iter().filter(is_square).filter(|symbol| symbol.spelling().holes() == 0);
    let symmetric = |matrix: Term| Relation::new(matrix.clone().apply(Function::Transpose), Sign::Equal, matrix);
    square.map(|symbol| symmetric(Term::name(symbol)).into()).collect()
}

fn independence(symbols: &[Symbol]) -> Vec<Statement> {
    let random: Vec<_> = symbols.iter().filter(|symbol| symbol.kind().random).cloned().collect();
    let several = random.len() > 1 || random.iter().any(|symbol| symbol.spelling().holes() > 0);
    several.then_some(Statement::Independent(random)).into_iter().collect()
}

/// Σwᵢ = 1 and Σwᵢ = 0 for the families that are summed, other than data.
fn weights(claim: &Claim) -> Vec<Statement> {
    let is_data = |symbol: &Symbol| matches!(symbol.spelling().letters.as_str(), "x" | "y" | "z" | "X" | "Y" | "Z");
    let mut families: Vec<Symbol> = Vec::new();
    let mut sums = Vec::new();
    let mut visit = |term: &Term| {
        let Node::Big(Operator::Sum, binder, summand) = &**term else { return };
        summand.each(&mut |part| {
            if let Node::Name(family, indices) = &**part
                && matches!(&indices[..], [index] if index.head() == Some(&binder.variable))
                && family.kind().shape.is_none()
                && binder.conditions.is_empty()
                && families.len() < MOST_WEIGHTS
                && !is_data(family)
                && !families.contains(family)
            {
                families.push(family.clone());
                sums.push(Term::new(Node::Big(Operator::Sum, binder.clone(), part.clone())));
            }
        });
    };
    claim.sides().for_each(|side| side.each(&mut visit));
    let totals = |sum: Term| [1, 0].map(|total| Relation::new(sum.clone(), Sign::Equal, Term::number(total)).into());
    sums.into_iter().filter(crate::scope::is_closed).flat_map(totals).collect()
}
