//! Names for the sums that an elimination leaves, such as Sxx = Σxᵢ² − (Σxᵢ)²/n.

use super::desk::{Desk, Unknown, groups};
use super::monomial::{Monomial, negated, total};
use super::moves::has_sum;
use super::solve::System;
use crate::scope::head_of;
use crate::term::{HOLE, Node, Relation, Sign, Symbol, Term};

/// Each elimination takes the next letter.
const LETTERS: [&str; 7] = ["S", "T", "U", "V", "W", "Q", "R"];

/// The coefficients of the open unknowns in one equation, and then its right side.
type Coefficients = Vec<Vec<Monomial>>;

impl Desk {
    /// Whether putting `value` for `unknown` would leave two or more linear equations in products of sums.
    pub fn has_long_closed_form(&mut self, system: &System, unknown: &Unknown, value: &Term) -> bool {
        let open: Vec<_> = system.open().map(|row| row.own.clone()).collect();
        let is_coupled = open.iter().any(|other| other.is_in(value));
        let is_diagonal = open.iter().any(|own| own.term == unknown.term);
        let is_linear = |desk: &mut Desk| system.open().all(|row| desk.coefficients(&row.equation, &open).is_some());
        open.len() > 2 && is_coupled && is_diagonal && has_sum(value) && is_linear(self)
    }

    /// Defines what is left of each coefficient when `unknown` is eliminated with the equation at `pivot`, and gives the
    /// other equations in those names, each with its place.
    pub fn name_sums(&mut self, system: &mut System, pivot: usize, unknown: &Unknown) -> Vec<(usize, Relation)> {
        let open: Vec<_> = system.open().map(|row| row.own.clone()).collect();
        let places: Vec<_> = (0..system.rows.len()).filter(|&place| !system.rows[place].is_solved).collect();
        let table: Vec<_> = system.open().filter_map(|row| self.coefficients(&row.equation, &open)).collect();
        let top = places.iter().position(|&place| place == pivot).unwrap_or_default();
        let column = open.iter().position(|own| own.term == unknown.term).unwrap_or_default();
        if system.labels.is_empty() {
            system.labels = self.labels(&table, &open, column);
        }
        let label = |place: usize| {
            let is_there = |unknown: &Unknown| open.get(place).is_some_and(|there| there.term == unknown.term);
            system.labels[self.unknowns.iter().position(is_there).unwrap_or(self.unknowns.len())].clone()
        };
        let labels: Vec<_> = (0..=open.len()).map(label).collect();
        let letter = LETTERS.get(self.unknowns.len() - open.len()).unwrap_or(&"S");

        self.page.say("Name what is left of the sums once {} is eliminated.", &[&unknown.term]);
        let mut named: Vec<(Term, Term)> = Vec::new();
        let mut equations = Vec::new();
        for (row, coefficients) in table.iter().enumerate().filter(|(row, _)| *row != top) {
            let mut sides = [Vec::new(), Vec::new()];
            for other in (0..=open.len()).filter(|&other| other != column) {
                let body =
                    self.reduced(&coefficients[other], &coefficients[column], &table[top][other], &table[top][column]);
                let name = match named.iter().find(|(known, _)| *known == body) {
                    Some((_, name)) => name.clone(),
                    None if !matches!(*body, Node::Add(_)) => body,
                    None => {
                        let spelling = self.fresh(&[letter], &[labels[row].clone(), labels[other].clone()]);
                        named.push((body.clone(), self.page.define(spelling, &body)));
                        named[named.len() - 1].1.clone()
                    }
                };
                match open.get(other) {
                    Some(unknown) => sides[0].push(unknown.term.clone() * name),
                    None => sides[1].push(name),
                }
            }
            let [left, right] = sides.map(|side| self.style.tidy(&Term::sum(side)));
            equations.push((places[row], Relation::new(left, Sign::Equal, right)));
        }
        let written = |(_, name): &(Term, Term)| head_of(name).map(|(symbol, _)| Term::name(symbol));
        system.names = named.iter().filter_map(written).collect();
        equations
    }

    /// a − bc/d
    fn reduced(&self, a: &[Monomial], b: &[Monomial], c: &[Monomial], d: &[Monomial]) -> Term {
        let [b, c, d] = [b, c, d].map(|terms| self.drawn_out(terms.to_vec()));
        let taken = self.style.monomial(&b.times(&c).over(&d).negated());
        total(&[a, if taken.coefficient.is_zero() { &[] } else { std::slice::from_ref(&taken) }].concat())
    }

    fn coefficients(&mut self, equation: &Relation, open: &[Unknown]) -> Option<Coefficients> {
        let mut coefficients = vec![Vec::new(); open.len() + 1];
        let terms = self.expanded(&equation.difference()).ok()?;
        for group in groups(&terms, |base| open.iter().any(|unknown| unknown.is_in(base))) {
            if group.varying.factors.is_empty() {
                coefficients[open.len()] = negated(group.coefficient);
            } else {
                coefficients[open.iter().position(|unknown| unknown.term == group.varying.term())?] = group.coefficient;
            }
        }
        Some(coefficients)
    }

    /// A subscript for each unknown and for the right side: the data that goes with it (x, z, y) if each has its own,
    /// else the unknown's own label (the 1 of β₁), and else its place.
    fn labels(&self, table: &[Coefficients], open: &[Unknown], eliminated: usize) -> Vec<String> {
        let diagonal: Vec<_> = table.iter().enumerate().map(|(place, row)| data_in(&row[place])).collect();
        let sole = |mut names: Vec<Symbol>, others: &[Vec<Symbol>]| {
            names.retain(|name| others.iter().all(|other| !other.contains(name)));
            let [name] = &names[..] else { return None };
            Some(label_of(name).unwrap_or_else(|| name.spelling().letters.to_string()))
        };
        let by_data = |unknown: &Unknown| match open.iter().position(|own| own.term == unknown.term) {
            Some(place) if place != eliminated => sole(diagonal[place].clone(), &diagonal[eliminated..=eliminated]),
            _ => Some(unknown.key.clone()),
        };
        let distinct = |labels: Option<Vec<String>>| {
            labels.filter(|labels| labels.iter().enumerate().all(|(place, label)| !labels[..place].contains(label)))
        };
        let mut labels = distinct(self.unknowns.iter().map(by_data).collect())
            .or_else(|| distinct(self.unknowns.iter().map(|unknown| label_of(&unknown.symbol)).collect()))
            .unwrap_or_else(|| (0..self.unknowns.len()).map(|place| place.to_string()).collect());
        labels.push(sole(data_in(&table[eliminated][open.len()]), &diagonal).unwrap_or_else(|| "y".into()));
        labels
    }
}

/// The 1 of β₁ and of x₁ᵢ.
fn label_of(name: &Symbol) -> Option<String> {
    name.spelling().subscript.iter().find(|label| *label != HOLE).map(ToString::to_string)
}

fn data_in(terms: &[Monomial]) -> Vec<Symbol> {
    let mut names = Vec::new();
    total(terms).each(&mut |part| match &**part {
        Node::Name(name, indices) if !indices.is_empty() && !names.contains(name) => names.push(name.clone()),
        _ => {}
    });
    names
}
