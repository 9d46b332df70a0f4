//! The facts in force, indexed by the names that they mention.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Claim, Fact, FactId, Statement, Symbol, Term};

/// The most facts that one step is given.
const MOST_RELEVANT: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    facts: BTreeMap<FactId, (Statement, Vec<Symbol>)>,
    mentions: FxHashMap<Symbol, BTreeSet<FactId>>,
}

/// The facts that are linked to some names, directly or through other facts.
#[derive(Clone, Debug, Default)]
pub struct Relevant {
    pub facts: Vec<Fact>,
    /// There were too many, and the farthest are left out. A proof stands, but a counterexample may break them.
    pub truncated: bool,
}

impl Facts {
    /// Adds `fact`, in place of any with its id.
    pub fn add(&mut self, fact: Fact) {
        self.remove(fact.id);
        let symbols = match &fact.statement {
            Statement::Holds { relation, .. } => free_symbols([&relation.lhs, &relation.rhs]),
            Statement::Independent(symbols) => symbols.clone(),
            Statement::Invertible(matrix) => free_symbols([matrix]),
        };
        for symbol in &symbols {
            self.mentions.entry(symbol.clone()).or_default().insert(fact.id);
        }
        self.facts.insert(fact.id, (fact.statement, symbols));
    }

    pub fn remove(&mut self, id: FactId) -> Option<Statement> {
        let (statement, symbols) = self.facts.remove(&id)?;
        for symbol in &symbols {
            self.mentions.entry(symbol.clone()).or_default().remove(&id);
        }
        Some(statement)
    }

    pub fn get(&self, id: FactId) -> Option<&Statement> {
        self.facts.get(&id).map(|(statement, _)| statement)
    }

    /// The facts in which `symbol` occurs.
    fn mentioning(&self, symbol: &Symbol) -> impl DoubleEndedIterator<Item = FactId> {
        self.mentions.get(symbol).into_iter().flatten().copied()
    }

    /// The facts that bear on `claim`, in the order of their ids.
    pub fn relevant(&self, claim: &Claim) -> Relevant {
        let mut relevant = Relevant::default();
        if self.facts.is_empty() {
            return relevant;
        }
        let mut queue = free_symbols(claim.sides());
        let mut seen: FxHashSet<Symbol> = queue.iter().cloned().collect();
        let mut chosen = BTreeMap::new();
        let mut next = 0;
        while let Some(symbol) = queue.get(next).cloned() {
            next += 1;
            for id in self.mentioning(&symbol).rev() {
                let Some((statement, symbols)) = self.facts.get(&id).filter(|_| !chosen.contains_key(&id)) else {
                    continue;
                };
                if chosen.len() == MOST_RELEVANT {
                    relevant.truncated = true;
                    break;
                }
                chosen.insert(id, statement.clone());
                queue.extend(symbols.iter().filter(|&symbol| seen.insert(symbol.clone())).cloned());
            }
        }
        relevant.facts = chosen.into_iter().map(|(id, statement)| Fact { id, statement }).collect();
        relevant
    }
}

/// The free names and unknown functions of `terms`, each once, and then the names in their sizes.
pub fn free_symbols<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Vec<Symbol> {
    let mut seen = FxHashSet::default();
    let mut symbols = Vec::new();
    let mut sizes = Vec::new();
    let mut note = |term: &'a Term, sizes: &mut Vec<&'a Term>| {
        if let Some(symbol) = term.head()
            && symbol.serial() == 0
            && seen.insert(symbol)
        {
            sizes.extend(symbol.kind().shape.iter().flat_map(|shape| [&shape.rows, &shape.columns]));
            symbols.push(symbol.clone());
        }
    };
    for term in terms {
        term.each(&mut |part| note(part, &mut sizes));
    }
    for size in sizes {
        size.each(&mut |part| note(part, &mut Vec::new()));
    }
    symbols
}
