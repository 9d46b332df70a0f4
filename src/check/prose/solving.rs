//! Solving has no arrows: the equations that a row may follow from.

use crate::scope::prose::role::is_value;
use crate::scope::prose::{Ledger, Names, Rewriter, names_of};
use crate::term::{Claim, FactId, Node, Relation, Sign, Symbol, Term};

/// How many rows and conditions of each kind stay at hand.
const LIVE: usize = 4;

/// The most systems that one row is tried against.
const MOST_SYSTEMS: usize = 8;

/// An earlier equation, as something to solve.
#[derive(Clone)]
pub struct Premise {
    pub id: FactId,
    pub relation: Relation,
    /// The side in the outline that was written last, from which a repair may borrow.
    pub side: usize,
    /// Its names, as written and unfolded.
    names: Names,
}

impl Premise {
    pub fn new(id: FactId, relation: Relation, side: usize, ledger: &Ledger) -> Self {
        let mut names = names_of([&relation.lhs, &relation.rhs]);
        names.extend(unfolded_names(&relation, ledger));
        Premise { id, relation, side, names }
    }
}

/// Some premises that a row may follow from together, with their unknowns named as the row names them.
pub struct System {
    pub relations: Vec<Relation>,
    pub ids: Vec<FactId>,
    pub sides: Vec<usize>,
    /// The row has no name that the premises lack.
    pub covers: bool,
    /// The row is the link A = B of a chain that starts with 0.
    rescales: bool,
}

impl System {
    /// That the left side of a link is zero.
    pub fn vanishing(side: &Term, id: FactId) -> Self {
        let relations = vec![Relation::with_zero(side.clone(), Sign::Equal)];
        System { relations, ids: vec![id], sides: Vec::new(), covers: true, rescales: true }
    }

    pub fn implies(&self, row: &Relation) -> Claim {
        let row = if self.rescales { Relation::with_zero(row.rhs.clone(), row.sign) } else { row.clone() };
        Claim::Implies(self.relations.clone(), vec![row])
    }
}

/// What is being solved since the last heading. Each list has the latest last.
#[derive(Default)]
pub struct Live {
    rows: Vec<Premise>,
    conditions: Vec<Premise>,
    /// Each derivative that has been worked out, set to zero: authors do that in words.
    stationary: Vec<Premise>,
    /// The rows that are refuted.
    wrong: Vec<Premise>,
    /// How many rows didn't follow from those before them.
    pub stated: usize,
    /// The unknowns that have been given a value.
    solved: Names,
    /// The last row, if it gives the last unknown its value.
    pub answer: Option<Relation>,
}

impl Live {
    pub fn add_row(&mut self, row: Premise) {
        keep(&mut self.rows, row);
    }

    pub fn add_condition(&mut self, condition: Premise) {
        keep(&mut self.conditions, condition);
    }

    pub fn add_stationary(&mut self, derivative: Premise) {
        keep(&mut self.stationary, derivative);
    }

    pub fn add_wrong(&mut self, row: Premise) {
        keep(&mut self.wrong, row);
    }

    /// Notes a finished row, which may be an answer such as x = 3.
    pub fn count(&mut self, row: &Relation, follows: bool) {
        let unknowns = || self.rows.iter().chain(&self.conditions).flat_map(|premise| &premise.names);
        let found = row.lhs.head().filter(|name| is_value(row) && unknowns().any(|unknown| unknown == *name));
        self.stated += usize::from(!follows && found.is_none());
        self.solved.extend(found.cloned());
        self.answer = (found.is_some() && unknowns().all(|name| self.solved.contains(name))).then(|| row.clone());
    }

    /// The rows, the latest first, and then the conditions.
    pub fn equations(&self) -> impl Iterator<Item = &Relation> {
        self.rows.iter().rev().chain(&self.conditions).map(|premise| &premise.relation)
    }

    /// The systems with a refuted row in them that `row` may follow from.
    pub fn wrong_systems(&self, row: &Relation, ledger: &Ledger) -> Vec<System> {
        let with_last = |wrong: &Premise| self.rows.last().into_iter().chain([wrong]).cloned().collect();
        let pairs: Vec<Vec<Premise>> = self.wrong.last().map(with_last).into_iter().collect();
        systems(self.wrong.rchunks(1).chain(pairs.iter().map(|pair| &pair[..])), row, ledger)
    }

    /// The systems that `row` may follow from, the likeliest first. Only the row just before may lack a name of it.
    pub fn systems(&self, row: &Relation, ledger: &Ledger) -> Vec<System> {
        let last_rows = |count: usize| &self.rows[self.rows.len().saturating_sub(count)..];
        let singles =
            [&self.stationary[..], &self.conditions, last_rows(3)].into_iter().flat_map(|list| list.rchunks(1));
        let groups =
            [last_rows(1), &self.conditions].into_iter().chain(singles).chain([last_rows(2), &self.stationary]);
        systems(groups, row, ledger)
    }
}

fn systems<'a>(groups: impl Iterator<Item = &'a [Premise]>, row: &Relation, ledger: &Ledger) -> Vec<System> {
    let written = names_of([&row.lhs, &row.rhs]);
    let unfolded = unfolded_names(row, ledger);
    let mut systems: Vec<System> = Vec::new();
    for (place, group) in groups.enumerate().filter(|(_, group)| !group.is_empty()) {
        // An inequality follows from the row just before it, if from any; and no equation from an inequality.
        let is_equation = |relation: &Relation| relation.sign == Sign::Equal;
        if group.iter().any(|premise| is_equation(&premise.relation) != is_equation(row))
            || (place > 0 && !is_equation(row))
        {
            continue;
        }
        let ids: Vec<FactId> = group.iter().map(|premise| premise.id).collect();
        let mut names: Names = group.iter().flat_map(|premise| &premise.names).cloned().collect();
        let renaming = renaming(&names, &written);
        names.extend(renaming.iter().map(|(_, new)| new.clone()));
        let has = |name: &Symbol| names.contains(name) || name.kind().integer;
        let covers = written.iter().all(has) || unfolded.iter().all(has);
        let shares = place == 0 && written.iter().filter(|name| names.contains(name)).count() > 1;
        if systems.len() < MOST_SYSTEMS
            && (covers || shares)
            && !written.is_disjoint(&names)
            && !systems.iter().any(|system| system.ids == ids)
        {
            let relations = group.iter().map(|premise| premise.relation.map(|side| rename(side, &renaming)));
            let sides = group.iter().map(|premise| premise.side).collect();
            systems.push(System { relations: relations.collect(), ids, sides, covers, rescales: false });
        }
    }
    systems
}

fn keep(list: &mut Vec<Premise>, premise: Premise) {
    if list.len() == LIVE {
        list.remove(0);
    }
    list.push(premise);
}

fn unfolded_names(relation: &Relation, ledger: &Ledger) -> Names {
    let mut rewriter = Rewriter::new(ledger, [&relation.lhs, &relation.rhs]);
    let unfolded = relation.map(|side| rewriter.unfold(side));
    names_of([&unfolded.lhs, &unfolded.rhs])
}

/// At the optimum, β may become β̂, β* or β_ML, if the row has only the one and the premises only the other.
fn renaming(premises: &Names, row: &Names) -> Vec<(Symbol, Symbol)> {
    let decorates = |new: &Symbol, old: &Symbol| {
        let (new, old) = (new.spelling(), old.spelling());
        let added = new.subscript.strip_prefix(&old.subscript[..]);
        let is_label = |part: &str| part.chars().all(char::is_alphabetic);
        (new.letters == old.letters && new.font == old.font)
            && (new.accents.starts_with(&old.accents) && new.superscript.starts_with(&old.superscript))
            && added.is_some_and(|added| added.iter().all(|part| is_label(part)))
            && !new.accents[old.accents.len()..].contains(&crate::term::Accent::Bar)
    };
    let only = |old: &Symbol| {
        let mut candidates = row.difference(premises).filter(|new| decorates(new, old));
        candidates.next().filter(|_| candidates.next().is_none()).map(|new| (old.clone(), new.clone()))
    };
    premises.difference(row).filter_map(only).collect()
}

fn rename(term: &Term, renaming: &[(Symbol, Symbol)]) -> Term {
    if renaming.is_empty() {
        return term.clone();
    }
    term.replace(&mut |part| {
        let Node::Name(name, indices) = &**part else { return None };
        let (_, new) = renaming.iter().find(|(old, _)| old == name)?;
        Some(Term::new(Node::Name(new.clone(), indices.clone())))
    })
}
