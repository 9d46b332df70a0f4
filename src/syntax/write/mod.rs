//! Terms to trees, as a textbook would write them. The order of terms and factors is kept.
//!
//! A product of two factors is a dot with an empty span, which each notation writes or leaves out in its own way.

mod name;
mod operator;

use std::rc::Rc;

use compact_str::{CompactString, ToCompactString};
use dashu_base::{Abs, Signed, UnsignedAbs};
use dashu_int::UBig;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Bracket, Comparison, Declaration, Form, Formula, Joined, Plus, Scripts, Separator, Times, Tree};
use crate::term::{Binder, Function, Node, Operator, Rational, Relation, Statement, Symbol, Term};

/// `term` as a textbook would write it.
pub fn write(term: &Term) -> Tree {
    Writer::default().write(term)
}

/// Such as Σxᵢ² ≠ 0.
pub fn write_relation(relation: &Relation) -> Tree {
    Writer { terms: vec![relation.lhs.clone(), relation.rhs.clone()], ..Writer::default() }.relation(relation)
}

/// The declaration that states it.
pub fn write_statement(statement: &Statement) -> Declaration {
    match statement {
        Statement::Holds { relation, .. } => Declaration::Assume(Formula::relation(
            write(&relation.lhs),
            Comparison::Plain(relation.sign),
            write(&relation.rhs),
        )),
        Statement::Independent(names) => Declaration::Independent(names.iter().map(name::family).collect()),
        Statement::Invertible(matrix) => Declaration::Invertible(write(matrix)),
    }
}

/// Writes one term after another. Their trees share the names that they have in common.
#[derive(Default)]
pub struct Writer {
    /// What is being written.
    terms: Vec<Term>,
    /// The letters of the names that no operator binds, found when the first operator needs them.
    free: Option<FxHashSet<CompactString>>,
    /// The variables of the operators around this place, each with the tree that it is written as.
    bound: Vec<(Symbol, Tree)>,
    /// The index that a bar hides.
    hidden: Option<Symbol>,
    /// How many of the variables around this place go by another letter than their own.
    renamed: usize,
    /// The names with scripts that have been written, by address. Each term is kept so that its address is.
    names: FxHashMap<usize, (Term, Tree)>,
    /// The last outermost Σ or the like, as it was written. Most of a long formula's are the same.
    last_operator: Option<(Operator, Binder, Tree)>,
}

type Terms = SmallVec<[Joined<Plus>; 1]>;
type Row = SmallVec<[Joined<Times>; 8]>;

impl Writer {
    pub fn write(&mut self, term: &Term) -> Tree {
        (self.terms, self.free, self.last_operator) = (vec![term.clone()], None, None);
        self.tree(term)
    }

    fn relation(&mut self, relation: &Relation) -> Tree {
        compared(self.tree(&relation.lhs), Comparison::Plain(relation.sign), self.tree(&relation.rhs))
    }

    fn tree(&mut self, term: &Term) -> Tree {
        let mut terms = Terms::new();
        self.terms(term, &mut terms);
        match &terms[..] {
            [Joined { by: Plus::Add, .. }] => terms.swap_remove(0).tree,
            _ => Form::Sum(terms.into_vec()).into(),
        }
    }

    fn terms(&mut self, term: &Term, terms: &mut Terms) {
        match &**term {
            // (a + b) + c needs no brackets, but (a + b) + (c + d) shows its grouping.
            Node::Add(parts) if terms.is_empty() && parts.iter().filter(|part| is_sum(part)).count() > 1 => {
                terms.extend(parts.iter().map(|part| self.signed(part)));
            }
            Node::Add(parts) if terms.is_empty() && !parts.is_empty() => {
                terms.reserve_exact(parts.len());
                parts.iter().for_each(|part| self.terms(part, terms))
            }
            _ => terms.push(self.signed(term)),
        }
    }

    fn signed(&mut self, term: &Term) -> Joined<Plus> {
        let magnitude = negated(term);
        let mut row = Row::new();
        self.factors(magnitude.as_ref().unwrap_or(term), Times::Beside, true, &mut row);
        Joined::new(if magnitude.is_some() { Plus::Minus } else { Plus::Add }, product(row))
    }

    /// Appends `term` to a row. What reaches to the right, such as Σ, needs brackets unless it `is_last`.
    fn factors(&mut self, term: &Term, by: Times, is_last: bool, row: &mut Row) {
        let start = row.len();
        match &**term {
            Node::Add(parts) | Node::Mul(parts) if parts.len() == 1 => self.factors(&parts[0], by, is_last, row),
            Node::Mul(factors) if !factors.is_empty() => {
                // Of two sums, both get brackets.
                let is_last = is_last && factors.iter().filter(|factor| matches!(***factor, Node::Big(..))).count() < 2;
                for (at, factor) in factors.iter().enumerate() {
                    // A(BC) keeps the grouping that a step may be about.
                    if matches!(**factor, Node::Mul(_)) && at > 0 && is_matrix(&factors[at - 1]) && is_matrix(factor) {
                        row.push(Joined::new(Times::Dot, round(self.tree(factor))));
                    } else {
                        self.factors(factor, Times::Dot, is_last && at + 1 == factors.len(), row);
                    }
                }
            }
            Node::Big(..) | Node::Derivative(..) if !is_last && operator::reaches(term) => {
                row.push(beside(round(self.tree(term))))
            }
            Node::Big(operator, binder, body) => self.big(*operator, binder, body, row),
            Node::Derivative(..) => self.derivative(term, row),
            Node::Apply(function, argument) if let Some(name) = self.function_name(*function, argument) => {
                let takes_bare = matches!(function, Function::Log | Function::Sin | Function::Cos | Function::Tan);
                let is_bare = takes_bare && is_last && is_name(argument);
                let argument = self.tree(argument);
                row.extend([beside(name), beside(if is_bare { argument } else { round(argument) })]);
            }
            Node::Expectation(a) => self.call(word("E"), &[a], row),
            Node::Covariance(a, b) if a == b && !is_matrix(a) => self.call(word("Var"), &[a], row),
            Node::Covariance(a, b) if a == b => self.call(word("Cov"), &[a], row),
            Node::Covariance(a, b) => self.call(word("Cov"), &[a, b], row),
            Node::Call(call) => self.unknown_function(call, row),
            Node::Defined(defined) => match self.mean(defined) {
                Some(bar) => row.push(beside(bar)),
                None => self.factors(&defined.written, by, is_last, row),
            },
            // E(X)² is the square of E(X).
            Node::Pow(base, exponent) if is_call(base) && exponent.as_number().is_some() => {
                self.factors(base, by, false, row);
                let exponent = self.tree(exponent);
                let last = row.pop().map(|last| Joined::new(last.by, raised(last.tree, exponent)));
                row.extend(last);
            }
            _ => row.push(beside(self.factor(term))),
        }
        row.iter_mut().skip(start).take(1).for_each(|first| first.by = if start == 0 { Times::Beside } else { by });
    }

    /// `term` as one factor.
    fn factor(&mut self, term: &Term) -> Tree {
        let mut boxed = |term| Box::new(self.tree(term));
        match &**term {
            Node::Number(value) if !value.is_negative() => number(value),
            Node::Add(parts) | Node::Mul(parts) if parts.is_empty() => digits(u8::from(matches!(**term, Node::Mul(_)))),
            Node::Pi => Form::Letter('π').into(),
            Node::Infinity => Form::Mark('∞').into(),
            Node::Name(symbol, indices) => self.shared_name(term, symbol, indices),
            Node::Div(top, bottom) => Form::Fraction(boxed(top), boxed(bottom)).into(),
            Node::Binomial(top, bottom) => Form::Binomial(boxed(top), boxed(bottom)).into(),
            Node::Pow(base, exponent) => raised(self.base(base), self.tree(exponent)),
            Node::Apply(Function::Transpose, a) => raised(self.base(a), Form::Mark('⊤').into()),
            Node::Apply(Function::Factorial, a) => Form::Factorial(self.base(a).into()).into(),
            Node::Apply(Function::Sqrt, a) => Form::Root(boxed(a), None).into(),
            Node::Apply(Function::Abs, a) => Form::Bracket(Bracket::Bars, boxed(a)).into(),
            Node::Apply(Function::Norm, a) => Form::Bracket(Bracket::DoubleBars, boxed(a)).into(),
            Node::Apply(Function::Floor, a) => Form::Bracket(Bracket::Floor, boxed(a)).into(),
            Node::Apply(Function::Exp, a) if self.function_name(Function::Exp, a).is_none() => Form::Letter('e').into(),
            Node::Delta(i, j) => lowered(Form::Letter('δ').into(), vec![self.tree(i), self.tree(j)]),
            // A size that nothing has settled is left for the reader to infer, as it was by the author.
            Node::Identity(size) if is_one(size) || name::is_placeholder(size) => Form::Letter('I').into(),
            Node::Identity(size) => lowered(Form::Letter('I').into(), vec![self.tree(size)]),
            Node::Filled(entry, shape) => {
                let columns = Some(&shape.columns).filter(|columns| !is_one(columns));
                let mut size = Row::from_iter([beside(self.factor(&shape.rows))]);
                size.extend(columns.map(|columns| Joined::new(Times::Cross, self.factor(columns))));
                match entry.is_zero() || entry.is_one() {
                    true => lowered(
                        number(entry),
                        vec![if columns.is_some() { product(size) } else { self.tree(&shape.rows) }],
                    ),
                    false => self
                        .factor(&(Term::number(entry.clone()) * Term::new(Node::Filled(Rational::ONE, shape.clone())))),
                }
            }
            Node::Grid(rows) => {
                Form::Matrix(rows.iter().map(|row| row.iter().map(|entry| self.tree(entry)).collect()).collect()).into()
            }
            Node::Entry(matrix, row, column) => {
                let is_vector = is_one(column) && shape_of(matrix).is_some_and(|shape| is_one(&shape.columns));
                let base = self.base(matrix);
                let indices = [row, column].into_iter().take(if is_vector { 1 } else { 2 });
                let indices = indices.filter_map(|index| self.index(index)).collect();
                lowered(if matches!(base.form, Form::Scripts(_)) { round(base) } else { base }, indices)
            }
            Node::At { body, variable, value } => self.evaluated(body, variable, value),
            Node::Defined(defined) => self.mean(defined).unwrap_or_else(|| self.factor(&defined.written)),
            _ => round(self.tree(term)),
        }
    }

    /// `term` as what a power, a transpose or `!` stands on.
    fn base(&mut self, term: &Term) -> Tree {
        let tree = self.factor(term);
        match &tree.form {
            Form::Scripts(scripts) if scripts.sup.is_some() => round(tree),
            Form::Fraction(..) | Form::Factorial(_) | Form::Root(..) | Form::Bracket(Bracket::Invisible, _) => {
                round(tree)
            }
            _ => tree,
        }
    }

    /// The name of a function that is written before its argument.
    fn function_name(&mut self, function: Function, argument: &Term) -> Option<Tree> {
        Some(word(match function {
            Function::Exp if is_one(argument) && !self.is_taken("e") => return None,
            Function::Exp => "exp",
            Function::Log => "log",
            Function::Sin => "sin",
            Function::Cos => "cos",
            Function::Tan => "tan",
            Function::Arcsin => "arcsin",
            Function::Arccos => "arccos",
            Function::Arctan => "arctan",
            Function::Trace => "tr",
            Function::Determinant => "det",
            Function::Gamma => return Some(Form::Letter('Γ').into()),
            Function::Sqrt
            | Function::Abs
            | Function::Factorial
            | Function::Floor
            | Function::Transpose
            | Function::Norm => return None,
        }))
    }

    fn call(&mut self, name: Tree, arguments: &[&Term], row: &mut Row) {
        let arguments = list(arguments.iter().map(|argument| self.tree(argument)).collect());
        row.extend([beside(name), beside(round(arguments))]);
    }
}

/// What is left of `term` without its minus sign, if it starts with one.
fn negated(term: &Term) -> Option<Term> {
    match &**term {
        Node::Neg(magnitude) => Some(magnitude.clone()),
        Node::Number(value) if value.is_negative() => Some(Term::number(value.clone().abs())),
        Node::Mul(factors) => {
            let (first, others) = factors.split_first()?;
            let first = Some(negated(first)?).filter(|first| !is_one(first));
            Some(Term::product(first.into_iter().chain(others.iter().cloned()).collect()))
        }
        _ => None,
    }
}

fn is_one(term: &Term) -> bool {
    term.as_number().is_some_and(Rational::is_one)
}

fn is_sum(term: &Term) -> bool {
    matches!(**term, Node::Add(_))
}

fn is_name(term: &Term) -> bool {
    match &**term {
        Node::Defined(defined) => is_name(&defined.written),
        node => matches!(node, Node::Name(..)),
    }
}

fn is_call(term: &Term) -> bool {
    match &**term {
        Node::Expectation(_) | Node::Covariance(..) => true,
        Node::Call(call) => !call.opaque && call.derivatives.is_empty(),
        Node::Defined(defined) => defined.mean_of.is_none() && is_call(&defined.written),
        _ => false,
    }
}

fn shape_of(term: &Term) -> Option<&crate::term::Shape> {
    match &**term {
        Node::Defined(defined) => shape_of(&defined.written),
        _ => term.head()?.kind().shape.as_ref(),
    }
}

fn is_matrix(term: &Term) -> bool {
    term.any(&mut |part| shape_of(part).is_some())
}

/// A whole number, a fraction, or a decimal where the fraction would be long.
fn number(value: &Rational) -> Tree {
    let (top, bottom) = (value.numerator().unsigned_abs(), value.denominator());
    if bottom.is_one() {
        return u64::try_from(&top).map_or_else(|_| digits(&top), digits);
    }
    let is_decimal = (bottom % 10_u8 == 0 || bottom % 25_u8 == 0).then_some(1..=30_usize);
    let power = |places| UBig::from(10_u8).pow(places);
    match is_decimal.and_then(|mut places| places.find(|&places| (power(places) % bottom).is_zero())) {
        Some(places) => {
            let all = format!("{:0>width$}", (top * power(places) / bottom).to_string(), width = places + 1);
            let (whole, decimals) = all.split_at(all.len() - places);
            digits(format!("{whole}.{decimals}"))
        }
        None => Form::Fraction(digits(top).into(), digits(bottom).into()).into(),
    }
}

fn digits(value: impl ToCompactString) -> Tree {
    Form::Number(value.to_compact_string()).into()
}

fn word(name: &str) -> Tree {
    Form::Word(name.into()).into()
}

fn round(tree: Tree) -> Tree {
    Form::Bracket(Bracket::Round, tree.into()).into()
}

fn beside(tree: Tree) -> Joined<Times> {
    Joined::new(Times::Beside, tree)
}

fn product(mut row: Row) -> Tree {
    if row.len() == 1 { row.swap_remove(0).tree } else { Form::Product(row.drain(..).collect()).into() }
}

fn list(mut items: Vec<Tree>) -> Tree {
    match items.len() {
        1 => items.swap_remove(0),
        _ => Form::List(items.into_iter().map(|item| Joined::new(Separator::Comma, item)).collect()).into(),
    }
}

fn compared(left: Tree, comparison: Comparison, right: Tree) -> Tree {
    Form::Compared(left.into(), vec![Joined::new(comparison, right)]).into()
}

fn raised(base: Tree, sup: Tree) -> Tree {
    let scripts = match base.form {
        Form::Scripts(scripts) if scripts.sup.is_none() => Scripts { sup: Some(sup), ..Rc::unwrap_or_clone(scripts) },
        _ => Scripts { base, sub: None, primes: 0, sup: Some(sup) },
    };
    Form::Scripts(scripts.into()).into()
}

/// `base` with subscripts: yᵢⱼ if each is one letter, and x₁,ᵢ or xᵢ₊₁,ⱼ otherwise.
fn lowered(base: Tree, parts: Vec<Tree>) -> Tree {
    let letter =
        |part: &Tree| if let Form::Letter(letter) | Form::Mark(letter) = part.form { Some(letter) } else { None };
    let are_letters =
        || parts.iter().map(letter).collect::<Option<String>>().is_some_and(|run| !super::read::is_word(&run));
    let sub = match parts.len() {
        0 => return base,
        2.. if are_letters() => product(parts.into_iter().map(beside).collect()),
        _ => list(parts),
    };
    Form::Scripts(Scripts { base, sub: Some(sub), primes: 0, sup: None }.into()).into()
}
