//! Systems of equations, by elimination: solve one for an unknown, and put that into the others.

use super::Stuck;
use super::desk::{Desk, Unknown};
use super::equation::Linear;
use super::monomial::{Monomial, is_matrix, total};
use super::moves::{has_sum, size, sums_as_means};
use super::page::{Item, Solving};
use super::words::message;
use crate::laws::Law::{self, BothSides, Inverse, Mean};
use crate::term::{Relation, Sign, Statement, Term};

/// The formulas grow threefold with each further unknown.
const MOST_UNKNOWNS: usize = 8;

/// An unknown and its value, which may have other unknowns in it.
#[derive(Clone)]
pub struct Root {
    pub unknown: Unknown,
    pub value: Term,
}

/// An equation of the system.
pub struct Row {
    pub equation: Relation,
    /// The unknown that it is solved for, or is meant to be.
    pub own: Unknown,
    pub is_solved: bool,
}

pub struct System {
    pub rows: Vec<Row>,
    /// The subscripts of named sums: one for each unknown, and the last for the right side.
    pub labels: Vec<String>,
    /// The names from the last elimination.
    pub names: Vec<Term>,
    roots: Vec<Root>,
    solving: Solving,
    /// Where on the page the words about `solving` go, before the conditions that it turns out to need.
    heading: (usize, &'static str),
    conditions_before: usize,
}

impl System {
    pub fn open(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| !row.is_solved)
    }

    fn equations(&self) -> Vec<Relation> {
        self.rows.iter().map(|row| row.equation.clone()).collect()
    }
}

impl Desk {
    /// Solves the system that `solving` ends with, whose equations say that `zeros` vanish. `laws` lead from one to the other.
    pub fn solve(
        &mut self,
        solving: Solving,
        zeros: &[Term],
        laws: &[Law],
        heading: &'static str,
    ) -> Result<Vec<Root>, Stuck> {
        let (heading, conditions_before) = ((self.page.items.len(), heading), self.page.conditions.len());
        let mut system = System {
            rows: Vec::new(),
            labels: Vec::new(),
            names: Vec::new(),
            roots: Vec::new(),
            solving,
            heading,
            conditions_before,
        };
        let outcome = match (&self.unknowns.clone()[..], zeros) {
            ([unknown], [zero]) if is_matrix(&unknown.term) => self.solve_for_vector(&mut system, zero, unknown, laws),
            (unknowns, _) if unknowns.iter().any(|unknown| is_matrix(&unknown.term)) => {
                Err(Stuck("a vector can be solved for only by itself, from one equation".into()))
            }
            _ => self.arrange(&mut system, zeros, laws).and_then(|()| self.eliminate_all(&mut system)),
        };
        self.write_down(&mut system);
        outcome.map(|()| system.roots)
    }

    /// Puts the steps so far on the page.
    fn write_down(&mut self, system: &mut System) {
        let (place, heading) = system.heading;
        let needs = if self.page.conditions.len() > system.conditions_before { " The solution needs:" } else { "" };
        let next = Solving::from(system.equations());
        let solving = std::mem::replace(&mut system.solving, next);
        if !solving.rows.is_empty() {
            if !heading.is_empty() || !needs.is_empty() {
                self.page.say_at(place, format!("{heading}{needs}").trim_start(), &[]);
            }
            self.page.items.push(Item::Solving(solving));
        }
        system.conditions_before = self.page.conditions.len();
    }

    fn solve_for_vector(
        &mut self,
        system: &mut System,
        zero: &Term,
        unknown: &Unknown,
        laws: &[Law],
    ) -> Result<(), Stuck> {
        let Some((equation, value, matrix)) = self.for_vector(zero, unknown)? else {
            return Err(Stuck(message(
                "the equation isn't a matrix times {} set equal to a constant",
                &[&unknown.term],
            )));
        };
        self.page.rewrite(&mut system.solving, vec![equation], laws)?;
        if is_matrix(&matrix) {
            self.page.require(Statement::Invertible(matrix));
        } else if !self.page.is_nonzero(&matrix) {
            self.page.require(Relation::with_zero(matrix, Sign::Unequal).into());
        }
        let solved = Relation::new(unknown.term.clone(), Sign::Equal, value.clone());
        self.page.rewrite(&mut system.solving, vec![solved], &[BothSides, Inverse])?;
        system.roots.push(Root { unknown: unknown.clone(), value });
        Ok(())
    }

    /// The normal equations, in sums and then in means.
    fn arrange(&mut self, system: &mut System, zeros: &[Term], laws: &[Law]) -> Result<(), Stuck> {
        let unknowns = self.unknowns.clone();
        for (zero, own) in zeros.iter().zip(unknowns.iter().cycle()) {
            system.rows.push(Row {
                equation: self.arranged(zero, &unknowns, own)?,
                own: own.clone(),
                is_solved: false,
            });
        }
        for (row, written) in system.rows.iter_mut().zip(system.solving.first.clone()) {
            let (old, new) = (written.difference(), row.equation.difference());
            let is_same = [new.clone(), -new].iter().any(|new| self.style.tidy(new) == self.style.tidy(&old));
            if is_same && !self.style.has_unknown(&written.rhs) && !self.style.terms(&written.rhs).is_empty() {
                row.equation = written;
            }
        }
        self.show(system, laws)?;
        if self.means {
            for row in &mut system.rows {
                row.equation = row.equation.map(|side| self.style.tidy_factors(&sums_as_means(side, &|_| true)));
            }
            self.show(system, &[Mean])?;
            self.rearrange(system, |_| true)?;
        }
        Ok(())
    }

    fn show(&mut self, system: &mut System, laws: &[Law]) -> Result<(), Stuck> {
        let equations = system.equations();
        self.page.rewrite(&mut system.solving, equations, laws)
    }

    fn open_unknowns(&self, system: &System) -> Vec<Unknown> {
        let is_open = |unknown: &&Unknown| system.roots.iter().all(|root| root.unknown.term != unknown.term);
        self.unknowns.iter().filter(is_open).cloned().collect()
    }

    /// Puts in order the open equations at the places that `is_due` picks.
    fn rearrange(&mut self, system: &mut System, is_due: impl Fn(usize) -> bool) -> Result<(), Stuck> {
        let open = self.open_unknowns(system);
        for (_, row) in system.rows.iter_mut().enumerate().filter(|(place, row)| !row.is_solved && is_due(*place)) {
            row.equation = self.arranged(&row.equation.difference(), &open, &row.own)?;
        }
        self.show(system, &[BothSides])
    }

    fn eliminate_all(&mut self, system: &mut System) -> Result<(), Stuck> {
        if self.unknowns.len() > MOST_UNKNOWNS {
            return Err(Stuck(format!("no more than {MOST_UNKNOWNS} unknowns can be solved for")));
        }
        while system.roots.len() < self.unknowns.len() {
            let Some((place, unknown, linear)) = self.easiest(system)? else {
                self.show(system, &[BothSides])?;
                return Err(self.why_unsolvable(system));
            };
            self.eliminate(system, place, unknown, &linear)?;
        }
        self.show(system, &[BothSides])?;
        for row in system.open() {
            let rest = system.roots.iter().fold(row.equation.difference(), |rest, root| root.put_into(&rest));
            if !self.expanded(&system.roots.iter().fold(rest, |rest, root| root.put_into(&rest)))?.is_empty() {
                return Err(Stuck(message("there is no {} unless {}", &[&self.sought, &row.equation])));
            }
        }
        Ok(())
    }

    /// The equation and unknown to solve next, on the diagonal if it can be.
    fn easiest(&mut self, system: &System) -> Result<Option<(usize, Unknown, Linear)>, Stuck> {
        let open = self.open_unknowns(system);
        for is_diagonal in [true, false] {
            let mut choices = Vec::new();
            for (place, row) in system.rows.iter().enumerate().filter(|(_, row)| !row.is_solved) {
                for unknown in open.iter().filter(|unknown| (unknown.term == row.own.term) == is_diagonal) {
                    let Some(linear) = self.linear(&row.equation, unknown)? else { continue };
                    let cost = self.cost(system, &open, unknown, &linear);
                    choices.extend(cost.map(|cost| (cost, (place, unknown.clone(), linear))));
                }
            }
            if let Some((_, choice)) = choices.into_iter().min_by_key(|(cost, _)| *cost) {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    /// Least if solving for `unknown` changes no other equation, then if it needs no condition, then by the pivot's
    /// size. `None` if it divides by an unknown, which would lose the solutions at which that is 0.
    fn cost(
        &mut self,
        system: &System,
        open: &[Unknown],
        unknown: &Unknown,
        linear: &Linear,
    ) -> Option<(bool, bool, usize)> {
        let has_open = |term: &Term| open.iter().any(|other| other.is_in(term));
        let pivot = total(&linear.pivot);
        let is_safe = self.page.is_nonzero(&pivot);
        let is_shared = system.open().filter(|row| unknown.is_in(&row.equation.difference())).count() > 1;
        let changes_others = is_shared && (has_open(&total(&linear.rest)) || has_open(&pivot));
        let size = size(&pivot) + usize::from(pivot != Term::number(1));
        (is_safe || !has_open(&pivot)).then_some((changes_others, !is_safe, size))
    }

    fn eliminate(&mut self, system: &mut System, place: usize, unknown: Unknown, linear: &Linear) -> Result<(), Stuck> {
        let (quotient, needs) = self.quotient(linear)?;
        let is_long = self.has_long_closed_form(system, &unknown, &quotient);
        let named = is_long.then(|| self.start_afresh(system, place, &unknown)).transpose()?;
        needs.into_iter().for_each(|need| self.page.require(need));

        let mut value = quotient;
        if linear.isolated != unknown.term {
            system.rows[place].equation = Relation::new(linear.isolated.clone(), Sign::Equal, value);
            self.show(system, &[BothSides])?;
            value = self.undone(&system.rows[place].equation, &unknown)?;
        }
        let root = Root { unknown, value };
        system.rows[place] = Row { equation: root.equation(), own: root.unknown.clone(), is_solved: true };
        system.roots.push(root.clone());
        let Some(named) = named else { return self.substitute(system, &root) };
        named.into_iter().for_each(|(place, equation)| system.rows[place].equation = equation);
        system.rows.retain(|row| row.own.term == root.unknown.term || !row.is_solved);
        self.show(system, &[BothSides])
    }

    /// Ends the steps so far, names the sums, and starts again from the open equations. Gives those in the new names.
    fn start_afresh(
        &mut self,
        system: &mut System,
        pivot: usize,
        unknown: &Unknown,
    ) -> Result<Vec<(usize, Relation)>, Stuck> {
        self.show(system, &[BothSides])?;
        self.write_down(system);
        system.solving = Solving::from(system.open().map(|row| row.equation.clone()).collect());
        self.page.seal(std::mem::take(&mut system.names));
        let named = self.name_sums(system, pivot, unknown);
        system.heading = (self.page.items.len(), "Eliminate one unknown after another.");
        Ok(named)
    }

    /// Puts the root into the open equations, unless it is settled and can stay there as a name.
    fn substitute(&mut self, system: &mut System, root: &Root) -> Result<(), Stuck> {
        let open = self.open_unknowns(system);
        let is_number = |value: &Term| Monomial::of(value).factors.is_empty();
        let is_settled =
            !is_number(&root.value) && !open.iter().any(|unknown| depends(&root.value, unknown, &system.roots));
        let mut changed = Vec::new();
        for (place, row) in system.rows.iter_mut().enumerate() {
            if !is_settled && !row.is_solved && root.unknown.is_in(&row.equation.difference()) {
                row.equation = row.equation.map(|side| root.put_into(side));
                changed.push(place);
            }
        }
        if !changed.is_empty() {
            if self.unknowns.len() == 2 && !is_number(&root.value) {
                self.show(system, &[BothSides])?;
            }
            self.rearrange(system, |place| changed.contains(&place))?;
        }
        if open.is_empty() { self.back_substitute(system) } else { Ok(()) }
    }

    /// Works out the earlier roots, where that makes them no longer.
    fn back_substitute(&mut self, system: &mut System) -> Result<(), Stuck> {
        self.show(system, &[BothSides])?;
        for place in (0..system.roots.len()).rev() {
            let Root { unknown, value } = system.roots[place].clone();
            let is_plain = |root: &&Root| !has_sum(&root.value) && root.unknown.is_in(&value);
            let known: Vec<_> = system.roots.iter().filter(is_plain).collect();
            if !known.is_empty() && !has_sum(&value) {
                let value =
                    self.factored(&known.iter().fold(value.clone(), |value, root| root.put_into(&value)))?.term();
                for row in system.rows.iter_mut().filter(|row| row.is_solved && row.own.term == unknown.term) {
                    row.equation.rhs = value.clone();
                }
                system.roots[place].value = value;
            }
        }
        Ok(())
    }

    fn why_unsolvable(&self, system: &System) -> Stuck {
        let open = self.open_unknowns(system);
        let has_open = |row: &&Row| open.iter().any(|unknown| unknown.is_in(&row.equation.difference()));
        let names: Vec<_> = open.iter().map(|unknown| unknown.term.clone()).collect();
        let failing = system.open().find(|row| !has_open(row) && row.equation.lhs != row.equation.rhs);
        Stuck(match (system.open().find(has_open), failing) {
            (_, Some(Row { equation, .. })) if equation.rhs.as_number().is_some() => {
                format!("there is no {}", self.sought)
            }
            (_, Some(row)) => message("there is no {} unless {}", &[&self.sought, &row.equation]),
            (Some(row), _) => message("{} can't be solved for {}: it isn't linear", &[&row.equation, &names]),
            (None, None) => message("the equations leave {} undetermined", &[&names]),
        })
    }
}

impl Root {
    pub fn equation(&self) -> Relation {
        Relation::new(self.unknown.term.clone(), Sign::Equal, self.value.clone())
    }

    /// `term` with the value for the unknown.
    pub fn put_into(&self, term: &Term) -> Term {
        if !self.unknown.is_square() {
            return term.substitute(&self.unknown.symbol, &self.value);
        }
        let symbol = &self.unknown.symbol;
        term.replace(&mut |part| match Monomial::of(part) {
            Monomial { coefficient, factors } if coefficient.is_one() => match &factors[..] {
                [factor] if factor.base.head() == Some(symbol) && factor.power % 2 == 0 => {
                    Some(self.value.clone().pow(Term::number(factor.power / 2)))
                }
                _ => None,
            },
            _ => None,
        })
    }
}

/// Whether `value` has `unknown` in it, perhaps by way of the roots, none of which leads back to itself.
fn depends(value: &Term, unknown: &Unknown, roots: &[Root]) -> bool {
    unknown.is_in(value) || roots.iter().any(|root| root.unknown.is_in(value) && depends(&root.value, unknown, roots))
}
