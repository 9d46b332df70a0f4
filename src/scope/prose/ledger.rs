//! What a document has said so far.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Names, is_derivative, names_of, transposed, varied};
use super::pattern::{Key, alike, as_written};
use crate::term::{Fact, FactId, NameFilter, Node, Relation, Sign, Statement, Symbol, Term};

/// How many of the latest entries a search looks through, so that a long document costs no more for each step.
const RECALL: usize = 48;

/// What an earlier relation is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It gives a name its meaning until another does, and may be differentiated.
    Definition,
    /// yᵢ = β₀ + β₁xᵢ + εᵢ: as a definition, but yᵢ is data, and stays fixed when β₀ varies.
    Model,
    /// It follows from definitions alone, so it constrains nothing.
    Identity,
    /// A hypothesis or a result, until the next heading.
    Equation,
    /// An equation to be solved, until the next heading.
    Condition,
    /// It holds in one case only. It may prove a step, and binds no counterexample.
    Setting,
    /// It is false. It only explains why a later step fails.
    Refuted,
}

impl Role {
    pub fn defines(self) -> bool {
        matches!(self, Role::Definition | Role::Model)
    }
}

/// Where a fact stands, and what it takes for granted.
#[derive(Default)]
pub struct Ground {
    pub cell: Option<usize>,
    pub start: usize,
    /// Whatever rests on the fact is conditional on these.
    pub unsaid: Vec<Statement>,
    /// It is what a theorem asserts.
    pub concludes: bool,
    /// The words lay it down, as "let" and "assume" do.
    pub is_supposed: bool,
    /// It holds at the index that it names, and not at all of them.
    pub is_instance: bool,
}

pub struct Entry {
    pub id: FactId,
    pub relation: Relation,
    pub role: Role,
    /// The free indices of the left side, and the parameters if it is a call.
    pub variables: Vec<Symbol>,
    /// The names of the side that it is about.
    pub subject: Names,
    section: usize,
    is_retired: bool,
}

impl Entry {
    /// Whether it constrains nothing but `names`.
    fn is_about(&self, names: &Names) -> bool {
        !self.role.defines() && self.role != Role::Identity && !self.subject.is_empty() && self.subject.is_subset(names)
    }
}

#[derive(Default)]
pub struct Ledger {
    grounds: Vec<Ground>,
    entries: Vec<Entry>,
    by_left_side: FxHashMap<Key, Vec<usize>>,
    /// The names that the left sides begin with.
    stated: NameFilter,
    /// Those of definitions.
    defined: NameFilter,
    by_label: FxHashMap<String, Vec<FactId>>,
    /// The entries that may have been meant for one example only.
    passing: FxHashMap<FactId, usize>,
    /// A proof is being read, so what its theorem asserts is no fact.
    pub in_proof: bool,
    section: usize,
    /// From `sumwise:` comments, with their names.
    declared: Vec<(Fact, Names)>,
    /// How many sides each name has stood in.
    seen: FxHashMap<Symbol, usize>,
    /// How many sides have transposed each matrix.
    transposed: FxHashMap<Symbol, usize>,
    /// The variables of differentiation in this section.
    varied: FxHashSet<Symbol>,
    /// Whether this section has taken a derivative.
    pub has_derivative: bool,
}

impl Ledger {
    pub fn start_section(&mut self) {
        self.section += 1;
        self.varied.clear();
        self.has_derivative = false;
    }

    pub fn add_ground(&mut self, ground: Ground) -> FactId {
        self.grounds.push(ground);
        FactId(self.grounds.len() as u32 - 1)
    }

    pub fn ground(&self, id: FactId) -> Option<&Ground> {
        self.grounds.get(id.0 as usize)
    }

    /// Whether the fact takes nothing for granted.
    pub fn is_firm(&self, id: FactId) -> bool {
        self.ground(id).is_some_and(|ground| ground.unsaid.is_empty())
    }

    pub fn add(&mut self, id: FactId, relation: Relation, role: Role) {
        if let (Sign::Equal, Some(key)) = (relation.sign, Key::of(&relation.lhs)) {
            self.by_left_side.entry(key).or_default().push(self.entries.len());
            self.stated = self.stated | key.name();
            if role.defines() {
                self.defined = self.defined | key.name();
            }
        }
        let variables = if self.is_instance(id) { Vec::new() } else { variables(&relation.lhs) };
        let mut subject = names_of([&relation.lhs]);
        if subject.is_empty() {
            subject = names_of([&relation.rhs]);
        }
        subject.retain(|name| !variables.contains(name));
        self.entries.push(Entry { id, relation, role, variables, subject, section: self.section, is_retired: false });
    }

    pub fn is_instance(&self, id: FactId) -> bool {
        self.ground(id).is_some_and(|ground| ground.is_instance)
    }

    /// Ends the life of the late entries that the text has left behind.
    pub fn retire(&mut self, is_left: impl Fn(&Entry, &Ground) -> bool) {
        let late = self.entries.iter_mut().rev().take(RECALL).take_while(|entry| entry.section == self.section);
        for entry in late {
            entry.is_retired |= self.grounds.get(entry.id.0 as usize).is_some_and(|ground| is_left(entry, ground));
        }
    }

    /// Notes that the latest entry may have been meant for one example only.
    pub fn mark_passing(&mut self) {
        self.passing.extend(self.entries.last().map(|entry| (entry.id, self.entries.len() - 1)));
    }

    /// What a fact says, if it may not be meant to hold here: an equation that the text came to on its way, or what
    /// a single letter stood for under another heading.
    pub fn doubt(&self, id: FactId) -> Option<&Relation> {
        let entry = &self.entries[*self.passing.get(&id)?];
        (!entry.role.defines() || entry.section != self.section).then_some(&entry.relation)
    }

    pub fn declare(&mut self, fact: Fact) {
        let names = match &fact.statement {
            Statement::Holds { relation, .. } => names_of([&relation.lhs, &relation.rhs]),
            Statement::Independent(names) => names.iter().cloned().collect(),
            Statement::Invertible(matrix) => names_of([matrix]),
        };
        self.declared.push((fact, names));
    }

    /// The declarations that mention one of `names`.
    pub fn assumed_about(&self, names: &Names) -> Vec<Fact> {
        let about = self.declared.iter().rev().filter(|(_, mentioned)| !mentioned.is_disjoint(names));
        about.take(RECALL).map(|(fact, _)| fact.clone()).collect()
    }

    pub fn label(&mut self, id: FactId, labels: &[&str]) {
        for label in labels {
            self.by_label.entry((*label).into()).or_default().push(id);
        }
    }

    /// The facts that stand in the rows with these labels.
    pub fn labelled(&self, labels: &[&str]) -> Vec<FactId> {
        let facts = labels.iter().filter_map(|label| self.by_label.get(*label));
        facts.flat_map(|facts| facts.iter().rev().take(RECALL)).copied().collect()
    }

    /// Notes the names of a side, and those that it differentiates by.
    pub fn notice(&mut self, side: &Term) {
        names_of([side]).into_iter().for_each(|name| *self.seen.entry(name).or_default() += 1);
        self.varied.extend(varied(side));
        self.has_derivative |= !self.varied.is_empty() || is_derivative(side);
        transposed(side).into_iter().for_each(|matrix| *self.transposed.entry(matrix).or_default() += 1);
    }

    pub fn times_transposed(&self, matrix: &Symbol) -> usize {
        self.transposed.get(matrix).copied().unwrap_or(0)
    }

    pub fn has_seen(&self, name: &Symbol) -> bool {
        self.seen.contains_key(name)
    }

    /// Whether the name has stood in one side only.
    pub fn is_fresh(&self, name: &Symbol) -> bool {
        self.seen.get(name) == Some(&1)
    }

    /// Whether a late line of this section has this role.
    pub fn has_lately(&self, role: Role) -> bool {
        self.live().any(|entry| entry.role == role)
    }

    pub fn is_varied(&self, name: &Symbol) -> bool {
        self.varied.contains(name)
    }

    /// False if no equation is about any part of `term`.
    pub fn may_know(&self, term: &Term) -> bool {
        self.stated.may_meet(term.names())
    }

    /// False if no part of `term` is defined.
    pub fn may_define(&self, term: &Term) -> bool {
        self.defined.may_meet(term.names())
    }

    /// The live equations whose left side may match `term`, the latest first.
    pub fn about(&self, term: &Term) -> impl Iterator<Item = &Entry> {
        let places = Key::of(term).and_then(|key| self.by_left_side.get(&key)).map_or(&[][..], Vec::as_slice);
        let entries = places.iter().rev().take(RECALL).map(|&place| &self.entries[place]);
        entries.filter(|entry| (entry.role.defines() || entry.section == self.section) && !self.withholds(entry))
    }

    /// The live relations that are about nothing but `names` and define none of them, the latest first.
    pub fn constraints<'a>(&'a self, names: &'a Names) -> impl Iterator<Item = &'a Entry> {
        self.live().filter(|entry| entry.is_about(names))
    }

    /// The last inequality about `names`. Earlier ones may belong to other cases.
    pub fn latest_bound(&self, names: &Names) -> Option<&Entry> {
        self.live().find(|entry| entry.relation.sign != Sign::Equal && entry.is_about(names))
    }

    /// Whether the document has already said just this.
    pub fn repeats(&self, relation: &Relation) -> bool {
        self.about(&relation.lhs).chain(self.live()).any(|entry| says_the_same(&entry.relation, relation))
    }

    fn live(&self) -> impl Iterator<Item = &Entry> {
        let entries = self.entries.iter().rev().take(RECALL).take_while(|entry| entry.section == self.section);
        entries.filter(|entry| !self.withholds(entry))
    }

    fn withholds(&self, entry: &Entry) -> bool {
        let concludes = || self.ground(entry.id).is_some_and(|ground| ground.concludes);
        entry.is_retired || (self.in_proof && entry.section == self.section && concludes())
    }
}

pub fn says_the_same(a: &Relation, b: &Relation) -> bool {
    let turned = || a.sign == Sign::Equal && alike(&a.lhs, &b.rhs) && alike(&a.rhs, &b.lhs);
    a.sign == b.sign && ((alike(&a.lhs, &b.lhs) && alike(&a.rhs, &b.rhs)) || turned())
}

/// What varies in a left side: i in ŷᵢ, and μ and σ in LL(μ, σ²).
fn variables(left: &Term) -> Vec<Symbol> {
    let mut found = Vec::new();
    let mut note = |term: &Term| match &**term {
        Node::Name(symbol, indices) if indices.is_empty() && symbol.serial() == 0 && !found.contains(symbol) => {
            found.push(symbol.clone());
        }
        _ => {}
    };
    let left = as_written(left);
    left.each(&mut |part| match &**as_written(part) {
        Node::Name(_, indices) => indices.iter().for_each(&mut note),
        Node::Entry(_, row, column) => [row, column].into_iter().for_each(&mut note),
        _ => {}
    });
    if let Node::Call(call) = &**left {
        for argument in &call.arguments {
            note(if let Node::Pow(base, _) = &**argument { base } else { argument });
        }
    }
    found
}
