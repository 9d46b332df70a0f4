//! What is known, and what is claimed.

use super::{Symbol, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Equal,
    /// Never equal.
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Sign {
    /// `<` or `≤`.
    pub fn is_upper_bound(self) -> bool {
        matches!(self, Sign::Less | Sign::AtMost)
    }

    /// The sign that holds just where this one doesn't.
    pub fn opposite(self) -> Sign {
        match self {
            Sign::Equal => Sign::Unequal,
            Sign::Unequal => Sign::Equal,
            Sign::Less => Sign::AtLeast,
            Sign::AtMost => Sign::Greater,
            Sign::Greater => Sign::AtMost,
            Sign::AtLeast => Sign::Less,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Relation {
    pub lhs: Term,
    pub sign: Sign,
    pub rhs: Term,
}

impl Relation {
    pub fn new(lhs: Term, sign: Sign, rhs: Term) -> Self {
        Relation { lhs, sign, rhs }
    }

    /// `term` compared with zero.
    pub fn with_zero(term: Term, sign: Sign) -> Self {
        Relation::new(term, sign, Term::number(0))
    }

    pub fn difference(&self) -> Term {
        self.lhs.clone() - self.rhs.clone()
    }

    pub fn map(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        Relation::new(change(&self.lhs), self.sign, change(&self.rhs))
    }
}

/// Chosen by whoever states the fact, to trace a verdict back to its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub id: FactId,
    pub statement: Statement,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    /// Holds for every value of the variables in `for_all`, which are made with [`Symbol::bound`].
    Holds {
        relation: Relation,
        for_all: Vec<Symbol>,
    },
    /// Mutually independent: these random names, and every member of those that are families.
    Independent(Vec<Symbol>),
    Invertible(Term),
}

impl From<Relation> for Statement {
    fn from(relation: Relation) -> Self {
        Statement::Holds { relation, for_all: Vec::new() }
    }
}

/// What one step says. An arrow is judged where all its relations are defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Holds(Relation),
    /// The first system ⟹ the second.
    Implies(Vec<Relation>, Vec<Relation>),
    /// The first system ⟺ the second.
    Equivalent(Vec<Relation>, Vec<Relation>),
}

impl Claim {
    pub fn relations(&self) -> impl Iterator<Item = &Relation> {
        let (before, after): (&[Relation], &[Relation]) = match self {
            Claim::Holds(relation) => (&[], std::slice::from_ref(relation)),
            Claim::Implies(before, after) | Claim::Equivalent(before, after) => (before, after),
        };
        before.iter().chain(after)
    }

    /// Changes each side. `change` is told whether it stands after the sign or the arrow.
    pub fn map(&self, change: &mut dyn FnMut(&Term, bool) -> Term) -> Claim {
        let mut all = |relations: &[Relation], is_after| -> Vec<Relation> {
            relations.iter().map(|relation| relation.map(|side| change(side, is_after))).collect()
        };
        match self {
            Claim::Implies(before, after) => Claim::Implies(all(before, false), all(after, true)),
            Claim::Equivalent(before, after) => Claim::Equivalent(all(before, false), all(after, true)),
            Claim::Holds(Relation { lhs, sign, rhs }) => {
                Claim::Holds(Relation::new(change(lhs, false), *sign, change(rhs, true)))
            }
        }
    }

    /// The relations before the arrow.
    pub fn premises(&self) -> &[Relation] {
        match self {
            Claim::Holds(_) => &[],
            Claim::Implies(before, _) | Claim::Equivalent(before, _) => before,
        }
    }

    /// The relation, or the last of those after the arrow.
    pub fn last_mut(&mut self) -> Option<&mut Relation> {
        match self {
            Claim::Holds(relation) => Some(relation),
            Claim::Implies(_, after) | Claim::Equivalent(_, after) => after.last_mut(),
        }
    }

    pub fn sides(&self) -> impl Iterator<Item = &Term> {
        self.relations().flat_map(|relation| [&relation.lhs, &relation.rhs])
    }
}
