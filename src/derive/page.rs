//! The page that a derivation is written on. A step gets onto it only with a proof.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Stuck;
use super::words::{Words, sentence};
use crate::algebra::{self, Calculator, Settings};
use crate::check::verdict::least_laws;
use crate::laws::{Law, LawSet};
use crate::listing::Phrase;
use crate::syntax::Declaration;
use crate::term::{Claim, Defined, Fact, FactId, Kind, Node, Relation, Sign, Spelling, Statement, Symbol, Term};

pub enum Item {
    Prose(Vec<Phrase>),
    /// A declaration in the user's words.
    Given(Declaration),
    /// A name and its meaning.
    Let(Term, Term),
    Assume(Statement),
    Chain(Chain),
    Solving(Solving),
}

/// a = b = c > 0
pub struct Chain {
    pub first: Term,
    pub links: Vec<(Sign, Term, LawSet)>,
    /// What the next link goes on from.
    last: Term,
}

/// Systems of equations, each equivalent to the one before.
pub struct Solving {
    pub first: Vec<Relation>,
    pub rows: Vec<(Vec<Relation>, LawSet)>,
    /// What the next row goes on from.
    last: Vec<Relation>,
}

impl Chain {
    pub fn from(first: &Term) -> Self {
        Chain::citing(first, first.clone())
    }

    /// A chain that starts with a name, and goes on from `form`, which the page has shown the name to equal.
    pub fn citing(name: &Term, form: Term) -> Self {
        Chain { first: name.clone(), links: Vec::new(), last: form }
    }

    pub fn last(&self) -> &Term {
        &self.last
    }
}

impl Solving {
    pub fn from(first: Vec<Relation>) -> Self {
        Solving::citing(first.clone(), first)
    }

    /// Equations in names, which go on from `forms`: the same with what the page has shown the names to equal.
    pub fn citing(first: Vec<Relation>, forms: Vec<Relation>) -> Self {
        Solving { first, rows: Vec::new(), last: forms }
    }
}

#[derive(Default)]
pub struct Page {
    pub items: Vec<Item>,
    pub facts: Vec<Fact>,
    /// What the derivation had to assume, beyond what it was given.
    pub conditions: Vec<Statement>,
    declared: u32,
    /// Under the present facts, by their laws and whether they unfold. Each remembers the terms that it has read.
    calculators: FxHashMap<(LawSet, bool), Calculator>,
}

impl Page {
    pub fn say(&mut self, template: &str, words: &[&dyn Words]) {
        self.items.push(Item::Prose(sentence(template, words)));
    }

    pub fn say_at(&mut self, place: usize, template: &str, words: &[&dyn Words]) {
        self.items.insert(place, Item::Prose(sentence(template, words)));
    }

    /// A number for the next declaration.
    pub fn next_id(&mut self) -> FactId {
        self.declared += 1;
        FactId(self.declared - 1)
    }

    pub fn know(&mut self, statement: Statement) {
        let id = self.next_id();
        self.facts.push(Fact { id, statement });
        self.calculators.clear();
    }

    /// Goes on under a hypothesis that is no condition of the result, such as "at the solution".
    pub fn suppose(&mut self, statement: Statement) {
        self.know(statement.clone());
        self.items.push(Item::Assume(statement));
    }

    /// Makes `statement` a condition of the result.
    pub fn require(&mut self, statement: Statement) {
        self.conditions.push(statement.clone());
        self.suppose(statement);
    }

    /// Gives `body` a name.
    pub fn define(&mut self, spelling: Spelling, body: &Term) -> Term {
        let written = Term::name(&Symbol::new(spelling, Kind::default()));
        let fact = Some(self.next_id());
        self.items.push(Item::Let(written.clone(), body.clone()));
        Term::new(Node::Defined(Defined { written, mean_of: None, body: body.clone(), fact }))
    }

    pub fn calculator_with(&mut self, laws: LawSet, unfold: bool) -> Result<&mut Calculator, Stuck> {
        Ok(match self.calculators.entry((laws, unfold)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(Calculator::new(&self.facts, Settings { laws, unfold, ..Settings::default() })?)
            }
        })
    }

    /// Calculates in the names that the page uses.
    pub fn calculator(&mut self) -> Result<&mut Calculator, Stuck> {
        self.calculator_with(LawSet::ALL.without(Law::Mean), false)
    }

    /// The strongest relation to zero that can be proved.
    pub fn sign(&mut self, term: &Term) -> Option<Sign> {
        self.calculator_with(LawSet::ALL, true).ok()?.sign(term).ok()?
    }

    pub fn is_nonzero(&mut self, term: &Term) -> bool {
        matches!(self.sign(term), Some(Sign::Greater | Sign::Less | Sign::Unequal))
    }

    /// Proves `claim`, and gives its laws: those that it was `made_by` if they suffice, and else the fewest that do.
    fn prove(&mut self, claim: &Claim, made_by: &[Law]) -> Result<LawSet, Stuck> {
        let laws = made_by.iter().copied().collect();
        if self.calculator_with(laws, true).is_ok_and(|calculator| calculator.prove(claim).is_ok()) {
            return Ok(laws);
        }
        let proof = algebra::prove(claim, &self.facts, Settings::default()).map_err(|why| Stuck::at(claim, why))?;
        Ok(least_laws(claim, &self.facts, proof.laws()))
    }

    /// Adds a link to `chain`, unless it changes nothing.
    pub fn link(&mut self, chain: &mut Chain, sign: Sign, side: Term, laws: &[Law]) -> Result<(), Stuck> {
        if sign != Sign::Equal || side != *chain.last() {
            let claim = Claim::Holds(Relation::new(chain.last().clone(), sign, side.clone()));
            chain.links.push((sign, side.clone(), self.prove(&claim, laws)?));
            chain.last = side;
        }
        Ok(())
    }

    /// Adds an equivalent system to `solving`, unless it changes nothing.
    pub fn rewrite(&mut self, solving: &mut Solving, system: Vec<Relation>, laws: &[Law]) -> Result<(), Stuck> {
        if system != solving.last {
            let claim = Claim::Equivalent(solving.last.clone(), system.clone());
            solving.rows.push((system.clone(), self.prove(&claim, laws)?));
            solving.last = system;
        }
        Ok(())
    }
}
