//! What a claim and its facts mention, and in what role.

use rustc_hash::FxHashMap;

use crate::model::Real;
use crate::term::{Claim, Fact, Function, Node, Operator, Range, Spelling, Statement, Symbol, Term};

/// The most parts of terms that are looked at. Definitions can unfold to far more than was written.
const LARGEST_CLAIM: u32 = 1_000_000;

/// How many of the numbers that are written are kept.
const NUMBERS: usize = 16;

/// What kind of number a name had best be. A name with two roles has the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Real,
    Integer,
    Index,
    /// A bound, or the side of a matrix.
    Size,
}

#[derive(Debug, Default)]
pub struct Survey {
    /// Each name's number, in the order of first mention, and its role.
    names: FxHashMap<Symbol, (u64, Role)>,
    pub random: Vec<Symbol>,
    /// The numbers that are written, near which a claim may change its truth.
    pub numbers: Vec<Real>,
    /// At least the order of the highest derivative.
    pub derivatives: usize,
    /// Whether any value may be irrational.
    pub analytic: bool,
    parts: u32,
}

impl Survey {
    pub fn new(claim: &Claim, facts: &[Fact]) -> Self {
        let mut survey = Survey::default();
        claim.sides().for_each(|side| survey.visit(side, Role::Real, 0));
        for fact in facts {
            match &fact.statement {
                Statement::Holds { relation, .. } => {
                    [&relation.lhs, &relation.rhs].into_iter().for_each(|side| survey.visit(side, Role::Real, 0));
                }
                Statement::Invertible(matrix) => survey.visit(matrix, Role::Real, 0),
                Statement::Independent(symbols) => symbols.iter().for_each(|symbol| survey.note(symbol, Role::Real)),
            }
        }
        survey
    }

    pub fn is_too_large(&self) -> bool {
        self.parts >= LARGEST_CLAIM
    }

    pub fn parts(&self) -> u64 {
        self.parts.into()
    }

    pub fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn has_sizes(&self) -> bool {
        self.names.values().any(|&(_, role)| role >= Role::Index)
    }

    /// A number that tells the name from others on every machine, and its role. An edit can bring in a new name.
    pub fn look_up(&self, symbol: &Symbol) -> (u64, Role) {
        self.names.get(symbol).copied().unwrap_or_else(|| {
            let Spelling { letters, accents, subscript, superscript, .. } = symbol.spelling();
            let parts = [letters].into_iter().chain(subscript).chain(superscript);
            let bytes = accents.iter().map(|&accent| accent as u8).chain(parts.flat_map(|part| part.bytes()));
            let number = bytes.fold(1, |number: u64, byte| number.wrapping_mul(257) ^ u64::from(byte));
            (number, if symbol.kind().integer { Role::Size } else { Role::Real })
        })
    }

    /// How many sizes are mentioned before the name with this number.
    pub fn rank_of_size(&self, number: u64) -> i64 {
        self.names.values().filter(|&&(other, role)| role == Role::Size && other < number).count() as i64
    }

    pub fn role(&self, symbol: &Symbol) -> Role {
        self.look_up(symbol).1
    }

    fn note(&mut self, symbol: &Symbol, role: Role) {
        let kind = symbol.kind();
        let role = if kind.integer { role.max(Role::Integer) } else { role };
        if let Some((_, known)) = self.names.get_mut(symbol) {
            *known = role.max(*known);
            return;
        }
        self.names.insert(symbol.clone(), (self.names.len() as u64, role));
        if kind.random {
            self.random.push(symbol.clone());
        }
        for side in kind.shape.iter().flat_map(|shape| [&shape.rows, &shape.columns]) {
            self.visit(side, Role::Size, 0);
        }
    }

    fn visit(&mut self, term: &Term, role: Role, order: usize) {
        if self.is_too_large() {
            return;
        }
        self.parts += 1;
        let mut inner = (role, order);
        match &**term {
            Node::Number(value) if role == Role::Real && self.numbers.len() < NUMBERS => {
                self.numbers.push(value.into())
            }
            Node::Name(symbol, _) => {
                if symbol.serial() == 0 {
                    self.note(symbol, role);
                }
                inner.0 = Role::Index;
            }
            Node::Call(call) => {
                self.note(&call.function, Role::Real);
                self.derivatives = self.derivatives.max(order + call.derivatives.len());
                let role = |place| if place < call.function.spelling().holes() { Role::Index } else { Role::Real };
                return call
                    .arguments
                    .iter()
                    .enumerate()
                    .for_each(|(place, term)| self.visit(term, role(place), order));
            }
            Node::Big(operator, binder, body) => {
                let bounds =
                    if matches!(operator, Operator::Sum | Operator::Product) { Role::Size } else { Role::Real };
                match &binder.range {
                    Range::Between(low, high) => [low, high].into_iter().for_each(|end| self.visit(end, bounds, 0)),
                    Range::Over(set) => self.visit(set, bounds, 0),
                }
                for condition in &binder.conditions {
                    let is_index = Term::is_bare_name;
                    let role =
                        if is_index(&condition.lhs) && is_index(&condition.rhs) { Role::Index } else { Role::Real };
                    [&condition.lhs, &condition.rhs].into_iter().for_each(|side| self.visit(side, role, 0));
                }
                return self.visit(body, role, order);
            }
            Node::Entry(matrix, row, column) => {
                [row, column].into_iter().for_each(|index| self.visit(index, Role::Index, 0));
                return self.visit(matrix, Role::Real, order);
            }
            Node::Identity(_) | Node::Filled(..) => inner.0 = Role::Size,
            Node::Delta(..) => inner.0 = Role::Index,
            Node::Binomial(..) | Node::Apply(Function::Factorial, _) => inner.0 = Role::Integer,
            Node::Derivative(..) => inner.1 += 1,
            Node::Apply(Function::Transpose | Function::Trace | Function::Determinant | Function::Abs, _) => {}
            Node::Pow(_, exponent) if exponent.as_number().is_some_and(|number| number.is_int()) => {}
            Node::Pi | Node::Apply(..) | Node::Pow(..) => self.analytic = true,
            _ => {}
        }
        term.each_child(&mut |child| self.visit(child, inner.0, inner.1));
    }
}
