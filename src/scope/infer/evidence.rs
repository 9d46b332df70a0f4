//! Which names are matrices.
//!
//! A name is one if it is transposed, or is added to, equated with or multiplied among matrices while nothing shows
//! it to be a number.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Equal;
use crate::scope::resolve::has_matrices;
use crate::scope::shape::is_one;
use crate::scope::unhat;
use crate::term::{Accent, Call, Function, Node, Shape, Symbol, Term};

/// How many times the evidence is passed on.
const ROUNDS: usize = 9;

/// A shape, without its sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Number,
    Column,
    Row,
    /// Or perhaps a vector.
    Matrix,
}

impl Class {
    pub fn of(shape: &Shape) -> Class {
        match (is_one(&shape.rows), is_one(&shape.columns)) {
            (true, true) => Class::Number,
            (false, true) => Class::Column,
            (true, false) => Class::Row,
            (false, false) => Class::Matrix,
        }
    }

    fn transposed(self) -> Class {
        match self {
            Class::Column => Class::Row,
            Class::Row => Class::Column,
            other => other,
        }
    }

    fn times(self, right: Class) -> Class {
        match (self, right) {
            (Class::Number, other) | (other, Class::Number) => other,
            (Class::Row, Class::Column) => Class::Number,
            (Class::Row, _) => Class::Row,
            (_, Class::Column) => Class::Column,
            _ => Class::Matrix,
        }
    }
}

fn is_about_matrices(term: &Term) -> bool {
    use Function::{Determinant, Norm, Trace, Transpose};
    has_matrices(term) || term.any(&mut |part| matches!(**part, Node::Apply(Transpose | Trace | Determinant | Norm, _)))
}

#[derive(Default)]
pub struct Evidence {
    found: Vec<Symbol>,
    classes: FxHashMap<Symbol, Class>,
    numbers: FxHashSet<Symbol>,
    changed: bool,
    /// Transposed families are columns, as Xᵢ′β has it.
    rows_of_data: bool,
}

impl Evidence {
    pub fn gather(equations: &[Equal], rows_of_data: bool) -> Self {
        let mut evidence = Evidence { rows_of_data, ..Evidence::default() };
        let sides = || equations.iter().flatten();
        sides().for_each(|side| side.each(&mut |part| evidence.note_numbers(part)));
        // Sums say most once the products in them are known, so they wait until nothing else changes.
        let mut with_sums = false;
        for _ in 0..ROUNDS {
            sides().for_each(|side| side.each(&mut |part| evidence.note(part, with_sums)));
            equations.iter().filter(|_| with_sums).for_each(|sides| evidence.note_sum(sides));
            if !std::mem::take(&mut evidence.changed) && std::mem::replace(&mut with_sums, true) {
                break;
            }
        }
        evidence
    }

    /// The matrices, in the order in which they were found.
    pub fn matrices(&self) -> impl Iterator<Item = (&Symbol, Class)> {
        self.found.iter().filter_map(|symbol| Some((symbol, *self.classes.get(symbol)?)))
    }

    pub fn is_number(&self, symbol: &Symbol) -> bool {
        self.numbers.contains(symbol) && !self.classes.contains_key(symbol)
    }

    /// Notes the names that stand where only a number can.
    fn note_numbers(&mut self, term: &Term) {
        let is_member = |term: &Term| matches!(&**term, Node::Defined(_) | Node::Number(_)) && *term != Term::number(0);
        match &**term {
            Node::Div(_, number)
            | Node::Apply(Function::Exp | Function::Log | Function::Sqrt | Function::Gamma, number) => {
                self.note_number(number);
            }
            Node::Pow(base, exponent) => {
                self.note_number(exponent);
                let is_small =
                    matches!(**base, Node::Add(_)) || base.head().is_some_and(|name| !name.spelling().is_capital());
                if is_small && !matches!(**exponent, Node::Neg(_)) {
                    self.note_number(base);
                }
            }
            Node::Add(terms) if terms.iter().any(is_member) => self.note_number(term),
            Node::Grid(rows) if rows.iter().all(|row| row.len() == 1) => {
                rows.iter()
                    .flatten()
                    .filter(|entry| entry.head().is_some_and(|name| !name.spelling().is_capital()))
                    .for_each(|entry| self.note_number(entry));
            }
            _ => {}
        }
    }

    fn note_number(&mut self, term: &Term) {
        match &**term {
            Node::Name(symbol, _) | Node::Call(Call { function: symbol, .. }) => {
                self.numbers.insert(symbol.clone());
            }
            Node::Mul(_) if is_about_matrices(term) => {}
            Node::Add(_) | Node::Neg(_) | Node::Mul(_) | Node::Div(..) | Node::Pow(..) | Node::Big(..) => {
                term.each_child(&mut |child| self.note_number(child));
            }
            _ => {}
        }
    }

    fn class(&self, term: &Term) -> Class {
        match &**term {
            Node::Name(symbol, _) | Node::Call(Call { function: symbol, .. }) => {
                let stated = symbol.kind().shape.as_ref().map(Class::of);
                stated.or_else(|| self.classes.get(symbol).copied()).unwrap_or(Class::Number)
            }
            Node::Add(terms) => self.common(terms),
            Node::Mul(factors) => factors.iter().fold(Class::Number, |class, factor| class.times(self.class(factor))),
            Node::Neg(inner) | Node::Expectation(inner) | Node::Div(inner, _) | Node::Pow(inner, _) => {
                self.class(inner)
            }
            Node::Big(_, _, inner) | Node::At { body: inner, .. } => self.class(inner),
            Node::Defined(defined) => self.class(&defined.body),
            Node::Apply(Function::Transpose, inner) => self.class(inner).transposed(),
            Node::Derivative(body, by) => self.class(by).times(self.class(body)),
            Node::Covariance(x, _) if self.class(x) != Class::Number => Class::Matrix,
            Node::Identity(_) => Class::Matrix,
            Node::Filled(_, shape) => Class::of(shape),
            Node::Grid(rows) if rows.iter().all(|row| row.len() == 1 && self.class(&row[0]) != Class::Matrix) => {
                Class::Column
            }
            Node::Grid(_) => Class::Matrix,
            _ => Class::Number,
        }
    }

    /// The most telling class among terms that are added or equated.
    fn common(&self, terms: &[Term]) -> Class {
        let classes = terms.iter().map(|term| self.class(term)).filter(|class| *class != Class::Number);
        classes.reduce(|known, class| if known == Class::Matrix { class } else { known }).unwrap_or(Class::Number)
    }

    fn mark(&mut self, symbol: &Symbol, class: Class) {
        if symbol.kind().shape.is_some() {
            return;
        }
        match self.classes.get(symbol) {
            None => self.found.push(symbol.clone()),
            Some(Class::Matrix) if class == Class::Column => {}
            Some(_) => return,
        }
        self.classes.insert(symbol.clone(), class);
        self.changed = true;
    }

    fn usual_class(&self, symbol: &Symbol) -> Class {
        let is_member = self.rows_of_data && symbol.spelling().holes() > 0;
        if symbol.spelling().is_capital() && !is_member { Class::Matrix } else { Class::Column }
    }

    fn may_be_matrix(&self, symbol: &Symbol) -> bool {
        !self.numbers.contains(symbol) && !symbol.kind().integer && symbol.spelling().holes() < 2
    }

    /// Passes on that `term` is no number, and of this `class` if that is known.
    fn expect(&mut self, term: &Term, class: Option<Class>) {
        match &**term {
            Node::Name(symbol, _) | Node::Call(Call { function: symbol, .. }) if self.may_be_matrix(symbol) => {
                let is_name = matches!(**term, Node::Name(..));
                let is_word = symbol.spelling().letters.chars().count() > 1;
                let is_small = class == Some(Class::Matrix) && self.usual_class(symbol) == Class::Column;
                if !(is_name && (is_word || is_small)) {
                    self.mark(symbol, class.unwrap_or_else(|| self.usual_class(symbol)));
                }
            }
            Node::Add(terms) => terms.iter().for_each(|term| self.expect(term, class)),
            Node::Neg(inner) | Node::Expectation(inner) | Node::Div(inner, _) | Node::Big(_, _, inner) => {
                self.expect(inner, class)
            }
            Node::Pow(base, _) if base.head().is_none_or(|name| name.spelling().is_capital()) => {
                self.expect(base, Some(Class::Matrix))
            }
            Node::Defined(defined) => self.expect(&defined.body, class),
            Node::Mul(factors)
                if !is_about_matrices(term) && factors.iter().all(|factor| self.class(factor) == Class::Number) =>
            {
                let is_candidate =
                    |factor: &&Term| factor.any(&mut |part| part.head().is_some_and(|name| self.may_be_matrix(name)));
                if let Some(last) =
                    factors.iter().filter(|factor| !matches!(***factor, Node::Call(_))).rfind(is_candidate).cloned()
                {
                    self.expect(&last, class.filter(|class| *class == Class::Column));
                }
            }
            _ => {}
        }
    }

    /// Factors after a matrix are matrices until the product is a number, and so are capitals just before one.
    fn note_product(&mut self, factors: &[Term]) {
        let mut running = Class::Number;
        for (at, factor) in factors.iter().enumerate() {
            if self.class(factor) == Class::Number && !is_about_matrices(factor) {
                let next = factors.get(at + 1).map(|next| self.class(next));
                let has_capital = factor.any(&mut |part| part.head().is_some_and(|name| name.spelling().is_capital()));
                let is_plain = !matches!(**factor, Node::Div(..) | Node::Call(_));
                match (running, next) {
                    (Class::Row | Class::Matrix, _) if is_plain => self.expect(factor, None),
                    (_, Some(Class::Column | Class::Matrix)) if has_capital && is_plain => {
                        self.expect(factor, Some(Class::Matrix))
                    }
                    (Class::Number, Some(Class::Row))
                        if at + 2 == factors.len() && factor.head().is_some() && is_plain =>
                    {
                        self.expect(factor, Some(Class::Column));
                    }
                    _ => {}
                }
            }
            running = running.times(self.class(factor));
        }
    }

    fn note_sum(&mut self, terms: &[Term]) {
        let class = self.common(terms);
        let is_open = |term: &Term| term.any(&mut |part| part.head().is_some_and(|name| self.may_be_matrix(name)));
        let is_number = |term: &Term| {
            self.class(term) == Class::Number && (is_about_matrices(term) || !is_open(term)) && *term != Term::number(0)
        };
        if matches!(class, Class::Column | Class::Matrix) && !terms.iter().any(is_number) {
            terms.iter().for_each(|term| self.expect(term, Some(class)));
        }
    }

    fn note(&mut self, term: &Term, with_sums: bool) {
        match &**term {
            Node::Apply(Function::Transpose, inner) => match inner.head() {
                Some(symbol) if !self.classes.contains_key(symbol) => self.mark(symbol, self.usual_class(symbol)),
                _ if self.class(inner) == Class::Number => self.expect(inner, None),
                _ => {}
            },
            Node::Apply(Function::Norm, inner) if self.class(inner) == Class::Number => self.expect(inner, None),
            Node::Apply(Function::Trace | Function::Determinant, inner) => self.expect(inner, Some(Class::Matrix)),
            Node::Add(terms) if with_sums => {
                // X + a is a vector, though X alone might be any matrix.
                let is_vector = |term: &Term| {
                    term.head().is_some_and(|name| !name.spelling().is_capital() && self.may_be_matrix(name))
                };
                if self.common(terms) == Class::Matrix
                    && terms.iter().any(is_vector)
                    && terms.iter().all(|term| term.head().is_some())
                {
                    terms.iter().for_each(|term| self.expect(term, Some(Class::Column)));
                }
                self.note_sum(terms);
            }
            Node::Mul(factors) => self.note_product(factors),
            Node::Call(call) if call.function.spelling().letters == "diag" => self.mark(&call.function, Class::Matrix),
            Node::Name(symbol, _)
                if symbol.spelling().accents.last() == Some(&Accent::Hat) && self.may_be_matrix(symbol) =>
            {
                let plain = unhat(term).head().and_then(|plain| self.classes.get(plain)).copied();
                plain.into_iter().for_each(|class| self.mark(symbol, class));
            }
            _ => {}
        }
    }
}
