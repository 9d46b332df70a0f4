//! What authors take for granted without a word, and when a document shows that it doesn't.

use super::prover::Support;
use crate::check::verdict::guesses;
use crate::scope::prose::{Ledger, is_numeric, transposed};
use crate::term::{Claim, Function, Node, Relation, Sign, Statement, Symbol, Term};

/// The letters of covariance, precision, kernel and projection matrices, which are symmetric by custom.
const SYMMETRIC: &str = "ΣΛΩΨVUPSCKHQR";

/// Knows which matrices a document keeps transposing, and so doesn't take to be symmetric.
pub struct Custom<'a> {
    ledger: &'a Ledger,
    /// Those that are still transposed after the sign at hand.
    later: Vec<Symbol>,
}

impl<'a> Custom<'a> {
    pub fn new<'t>(ledger: &'a Ledger, later_sides: impl IntoIterator<Item = &'t Term>) -> Self {
        Custom { ledger, later: later_sides.into_iter().flat_map(transposed).collect() }
    }

    /// Whether the proof needs a matrix to be symmetric that the document treats as not.
    pub fn contradicts(&self, support: &Support) -> bool {
        support.unsaid.iter().any(|condition| self.denies(condition))
    }

    /// Symmetry, independence, and that what stands under a root or a logarithm is positive.
    pub fn grants(&self, claim: &Claim) -> Vec<Statement> {
        let is_weight =
            |guess: &Statement| matches!(guess, Statement::Holds { relation, .. } if is_numeric(&relation.rhs));
        let guesses = guesses(claim).into_iter().flatten().filter(|guess| !is_weight(guess) && !self.denies(guess));
        guesses.chain(positivity(claim)).collect()
    }

    fn denies(&self, condition: &Statement) -> bool {
        let Statement::Holds { relation: Relation { lhs, sign: Sign::Equal, rhs }, .. } = condition else {
            return false;
        };
        let (Node::Apply(Function::Transpose, inner), Some(matrix)) = (&**lhs, rhs.head()) else { return false };
        inner == rhs
            && !SYMMETRIC.contains(&*matrix.spelling().letters)
            && (self.later.contains(matrix) || self.ledger.times_transposed(matrix) > 1)
    }
}

fn positivity(claim: &Claim) -> Vec<Statement> {
    let mut names: Vec<Term> = Vec::new();
    let mut note = |part: &Term| {
        let inner = match &**part {
            Node::Apply(Function::Log | Function::Sqrt, inner) => inner,
            Node::Pow(inner, power) if !power.as_number().is_some_and(|power| power.is_int()) => inner,
            _ => return,
        };
        inner.each(&mut |name| {
            let is_number = |symbol: &Symbol| symbol.serial() == 0 && symbol.kind().shape.is_none();
            if matches!(&**name, Node::Name(symbol, indices) if indices.is_empty() && is_number(symbol))
                && !names.contains(name)
            {
                names.push(name.clone());
            }
        });
    };
    claim.sides().for_each(|side| side.each(&mut note));
    names.into_iter().map(|name| Relation::with_zero(name, Sign::Greater).into()).collect()
}
