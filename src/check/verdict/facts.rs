//! The facts in force, indexed by the names that they mention.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Claim, Fact, FactId, Node, Statement, Symbol, Term};

/// The most facts that one step is given.
const MOST_RELEVANT: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    facts: BTreeMap<FactId, (Statement, Vec<Symbol>)>,
    /// The facts in which each name occurs, in the order of [`Reach`].
    mentions: [FxHashMap<Symbol, BTreeSet<FactId>>; 2],
}

/// Which names link a fact to a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Not those that are only its bounds and sizes, for n would link every fact about a sum to every other.
    Near,
    /// All of them. A counterexample must satisfy these too: Σwᵢ = 1 and wᵢ = 1/3 fix n.
    Far,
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
        let (mut subjects, terms) = match &fact.statement {
            Statement::Holds { relation, .. } => (Vec::new(), vec![&relation.lhs, &relation.rhs]),
            Statement::Independent(symbols) => (symbols.clone(), Vec::new()),
            Statement::Invertible(matrix) => (Vec::new(), vec![matrix]),
        };
        let symbols = [subjects.clone(), free_symbols(terms.iter().copied())].concat();
        terms.iter().for_each(|term| note_subjects(term, &mut subjects));
        let near = if subjects.is_empty() { &symbols } else { &subjects };
        for (mentions, linking) in self.mentions.iter_mut().zip([near, &symbols]) {
            for symbol in linking {
                mentions.entry(symbol.clone()).or_default().insert(fact.id);
            }
        }
        self.facts.insert(fact.id, (fact.statement, symbols));
    }

    pub fn remove(&mut self, id: FactId) {
        for symbol in self.facts.remove(&id).iter().flat_map(|(_, symbols)| symbols) {
            for ids in self.mentions.iter_mut().filter_map(|mentions| mentions.get_mut(symbol)) {
                ids.remove(&id);
            }
        }
    }

    pub fn get(&self, id: FactId) -> Option<&Statement> {
        self.facts.get(&id).map(|(statement, _)| statement)
    }

    /// The facts that bear on `claim`, in the order of their ids.
    pub fn relevant(&self, claim: &Claim, reach: Reach) -> Relevant {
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
            for &id in self.mentions[reach as usize].get(&symbol).into_iter().flatten().rev() {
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

/// The free names of `term`, outside the ranges of its sums.
fn note_subjects(term: &Term, subjects: &mut Vec<Symbol>) {
    subjects.extend(term.head().filter(|symbol| symbol.serial() == 0).cloned());
    match &**term {
        Node::Big(_, _, body) => note_subjects(body, subjects),
        Node::Identity(_) | Node::Filled(..) => {}
        _ => term.each_child(&mut |part| note_subjects(part, subjects)),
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
