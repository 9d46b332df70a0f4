//! Names for the sums that an elimination leaves, such as Sxx = Σxᵢ² − (Σxᵢ)²/n.

use super::Stuck;
use super::desk::{Desk, Unknown, groups};
use super::monomial::{Monomial, negated, total};
use super::moves::has_sum;
use super::solve::System;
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
    pub fn name_sums(
        &mut self,
        system: &System,
        pivot: usize,
        unknown: &Unknown,
    ) -> Result<Vec<(usize, Relation)>, Stuck> {
        let open: Vec<_> = system.open().map(|row| row.own.clone()).collect();
        let places: Vec<_> = (0..system.rows.len()).filter(|&place| !system.rows[place].is_solved).collect();
        let table: Vec<_> = system.open().filter_map(|row| self.coefficients(&row.equation, &open)).collect();
        let top = places.iter().position(|&place| place == pivot).unwrap_or_default();
        let column = open.iter().position(|own| own.term == unknown.term).unwrap_or_default();
        let labels = labels(&table, &open, column);
        let letter = LETTERS.get(self.unknowns.len() - open.len()).unwrap_or(&"S");

        self.page.say(&[&"Eliminating ", &unknown.term, &" leaves sums that deserve names."]);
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
        Ok(equations)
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
}

/// A subscript for each unknown and for the right side: the data that goes with it (x, z, y) if each has its own,
/// and else the unknown's own label or letter.
fn labels(table: &[Coefficients], open: &[Unknown], eliminated: usize) -> Vec<String> {
    let diagonal: Vec<_> = table.iter().enumerate().map(|(place, row)| data_in(&row[place])).collect();
    let mut response = data_in(&table[eliminated][open.len()]);
    response.retain(|name| diagonal.iter().all(|names| !names.contains(name)));
    let label = |names: &[Symbol]| match names {
        [name] => Some(label_of(name)),
        _ => None,
    };
    let own = |names: &Vec<Symbol>| {
        names.iter().filter(|name| !diagonal[eliminated].contains(name)).cloned().collect::<Vec<_>>()
    };
    let by_data: Option<Vec<_>> = (diagonal.iter().enumerate())
        .map(|(place, names)| if place == eliminated { Some(String::new()) } else { label(&own(names)) })
        .collect();
    let is_distinct =
        |labels: &Vec<String>| labels.iter().enumerate().all(|(place, label)| !labels[..place].contains(label));
    let by_unknown = || open.iter().map(|unknown| label_of(&unknown.symbol)).collect();
    let mut labels = by_data.filter(is_distinct).unwrap_or_else(by_unknown);
    labels.push(label(&response).unwrap_or_else(|| "y".into()));
    labels
}

/// The 1 of β₁, or else its letter.
fn label_of(name: &Symbol) -> String {
    let spelling = name.spelling();
    spelling.subscript.iter().find(|label| *label != HOLE).unwrap_or(&spelling.letters).clone()
}

fn data_in(terms: &[Monomial]) -> Vec<Symbol> {
    let mut names = Vec::new();
    total(terms).each(&mut |part| match &**part {
        Node::Name(name, indices) if !indices.is_empty() && !names.contains(name) => names.push(name.clone()),
        _ => {}
    });
    names
}
