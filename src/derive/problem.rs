//! Reads a task: its declarations, its expression and its unknowns.

use super::desk::{Desk, Unknown};
use super::kept::free_indices;
use super::moves::length;
use super::page::{Item, Page};
use super::style::Style;
use super::words::message;
use super::{Goal, Task, implied};
use crate::check::derivation::Context;
use crate::finding::Span;
use crate::scope::{Fault, Scope, index_bounds};
use crate::syntax::{self, Chain, Comparison, Connective, Declaration, Dialect, Form, Formula, Side, Tree};
use crate::term::{Fact, Node, Operator, Relation, Sign, Spelling, Term};

pub enum Subject {
    Expression(Term),
    Equations(Vec<Relation>),
}

impl Subject {
    /// One term with all its parts.
    fn whole(&self) -> Term {
        match self {
            Subject::Expression(expression) => expression.clone(),
            Subject::Equations(equations) => Term::sum(equations.iter().map(Relation::difference).collect()),
        }
    }
}

/// The desk, with the declarations on its page, and what the goal is about.
pub fn read(task: &Task) -> Result<(Desk, Subject), String> {
    let (desk, subject) = read_with(task, &task.given)?;
    let is_shaped = |line: &String| matches!(syntax::parse_declaration(line), Ok(Declaration::Shaped { .. }));
    let is_random = |line: &String| {
        matches!(syntax::parse_declaration(line), Ok(Declaration::Random(_) | Declaration::Independent(_)))
    };
    let whole = subject.whole();
    let mut implied = match &desk.unknowns[..] {
        [unknown] if !task.given.iter().any(is_shaped) => implied::shapes(&whole, &unknown.term),
        _ => Vec::new(),
    };
    implied.extend(implied::random(&whole, &desk.unknown_terms()).filter(|_| !task.given.iter().any(is_random)));
    implied.extend(implied::integers(&desk.unknown_terms()));
    if implied.is_empty() {
        return Ok((desk, subject));
    }
    let hint = |error| format!("{error}\nhelp: declare the shapes, as in `matrix X: n x p` and `vector y: n`");
    read_with(task, &[implied, task.given.clone()].concat()).map_err(hint)
}

fn read_with(task: &Task, given: &[String]) -> Result<(Desk, Subject), String> {
    let (mut given, mut text) = (given.to_vec(), task.expression.trim());
    let mut formula = syntax::parse_formula(text, Dialect::Mixed);
    if let Some(name) = name_given_in(&formula).filter(|_| !matches!(task.goal, Goal::Solve(_))) {
        given.push(format!("let {text}"));
        text = text.get(name).unwrap_or(text);
        formula = syntax::parse_formula(text, Dialect::Mixed);
    }
    let parse =
        |line: &String| syntax::parse_declaration(line).map_err(|error| point(line, &error.span, &error.message));
    let declarations = given.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let mut context = Context::new(&declarations.iter().collect::<Vec<_>>(), &[&formula]);
    for (line, declaration) in given.iter().zip(&declarations) {
        context.declare(declaration, 0..line.len()).map_err(|fault| at(line, &fault))?;
    }
    context.scope.approach(&formula);

    let mut page = Page::default();
    page.items.extend(declarations.iter().cloned().map(Item::Given));
    while let id = page.next_id()
        && context.start(id).is_some()
    {
        page.facts.extend(context.facts.get(id).map(|statement| Fact { id, statement: statement.clone() }));
    }
    let subject = subject(&formula, text, &task.goal, &context.scope)?;
    let whole = subject.whole();
    for size in sizes(&whole) {
        page.know(Relation::new(size, Sign::AtLeast, Term::number(1)).into());
    }
    let unknowns = unknowns(&task.goal, &whole, &context.scope)?;
    unknowns.iter().flat_map(|unknown| index_bounds(&whole, &unknown.term)).for_each(|bound| page.know(bound));
    let style = Style::new(&whole, &unknowns.iter().map(|unknown| unknown.symbol.clone()).collect::<Vec<_>>());
    let is_polynomial = style.degree(&whole).is_some() && !unknowns.iter().any(Unknown::is_square);
    let taken = names_in(&whole, &given);
    Ok((
        Desk {
            page,
            style,
            unknowns,
            means: task.means,
            is_polynomial,
            scales_are_positive: false,
            sought: "solution",
            taken,
        },
        subject,
    ))
}

/// The place of the `SSE(s)` in `SSE(s) = …`.
fn name_given_in(formula: &Formula) -> Option<Span> {
    let [Chain { first: Some(Ok(name)), links, .. }] = &formula.chains[..] else { return None };
    let is_name = !matches!(name.form, Form::Sum(_) | Form::Number(_) | Form::Fraction(..));
    matches!(&links[..], [link] if is_name && matches!(link.comparison, Comparison::EQUAL | Comparison::Defines))
        .then(|| name.span.clone())
}

fn subject(formula: &Formula, text: &str, goal: &Goal, scope: &Scope) -> Result<Subject, String> {
    let term = |side: &Side| match side {
        Ok(tree) => scope.resolve(tree).map_err(|fault| at(text, &fault)),
        Err(error) => Err(point(text, &error.span, &error.message)),
    };
    let equation = |chain: &Chain| match (&chain.first, &chain.links[..]) {
        (Some(lhs), [link]) if link.comparison == Comparison::EQUAL && joins_a_system(chain.connective) => {
            scope.relate(&term(lhs)?, Sign::Equal, &term(&link.side)?).map_err(|fault| fault.message)
        }
        (first, _) => {
            first.as_ref().map(term).transpose()?;
            Err("only equations can be solved, such as `2x + y = 7 and x − y = 2`".into())
        }
    };
    match (goal, &formula.chains[..]) {
        (_, []) => Err("the expression is empty".into()),
        (Goal::Solve(_), chains) => chains.iter().map(equation).collect::<Result<_, _>>().map(Subject::Equations),
        (_, [Chain { first: Some(side), links, .. }]) if links.is_empty() => term(side).map(Subject::Expression),
        _ => Err("this goal takes one expression; an equation is for `--solve`, or for `sumwise check`".into()),
    }
}

fn joins_a_system(connective: Connective) -> bool {
    matches!(connective, Connective::None | Connective::And | Connective::Comma)
}

fn unknowns(goal: &Goal, whole: &Term, scope: &Scope) -> Result<Vec<Unknown>, String> {
    let (Goal::Minimize(list) | Goal::Maximize(list) | Goal::Differentiate(list) | Goal::Solve(list)) = goal else {
        return Ok(Vec::new());
    };
    let tree =
        syntax::parse_expression(list, Dialect::Mixed).map_err(|error| point(list, &error.span, &error.message))?;
    let trees: Vec<&Tree> = match &tree.form {
        Form::List(items) => items.iter().map(|item| &item.tree).collect(),
        _ => vec![&tree],
    };
    let mut present = rustc_hash::FxHashSet::default();
    whole.each(&mut |part| present.extend(part.head()));
    let mut unknowns: Vec<Unknown> = Vec::new();
    for tree in trees {
        let term = scope.resolve(tree).map_err(|fault| at(list, &fault))?;
        let name = match &*term {
            Node::Pow(base, two) if *two == Term::number(2) => base,
            _ => &term,
        };
        let symbol = match &**name {
            Node::Name(symbol, indices) if indices.is_empty() || matches!(goal, Goal::Differentiate(_)) => {
                symbol.clone()
            }
            Node::Defined(_) => return Err(message("{} is defined, so it can't vary", &[name])),
            _ => {
                return Err(message(
                    "{} can't be an unknown: that takes a name or its square, such as m or σ²",
                    &[&term],
                ));
            }
        };
        if !present.contains(&symbol) {
            return Err(message(
                "{} doesn't occur in {}",
                &[&term, &if matches!(goal, Goal::Solve(_)) { "the equation" } else { "the expression" }],
            ));
        }
        if unknowns.iter().any(|unknown| unknown.term == term || (unknown.symbol == symbol && unknown.is_square())) {
            return Err(message("{} is listed twice", &[&term]));
        }
        unknowns.push(Unknown { key: list.get(tree.span.clone()).unwrap_or(list).trim().into(), term, symbol });
    }
    Ok(unknowns)
}

/// The names to which sums and products run from 1. By convention, no range is empty.
fn sizes(whole: &Term) -> Vec<Term> {
    let mut sizes = Vec::new();
    whole.each(&mut |part| {
        if let Node::Big(Operator::Sum | Operator::Product, binder, _) = &**part
            && let Some(size) = length(binder).filter(|size| size.head().is_some() && free_indices(size).is_empty())
            && !sizes.contains(&size)
        {
            sizes.push(size);
        }
    });
    sizes
}

/// The names that a new one must keep clear of: those in the expression, and each letter of the declarations.
fn names_in(whole: &Term, given: &[String]) -> Vec<Spelling> {
    let mut names: rustc_hash::FxHashSet<_> = given
        .iter()
        .flat_map(|line| line.trim_start().chars().skip_while(char::is_ascii_lowercase))
        .map(|letter| Spelling::plain(&letter.to_string()))
        .collect();
    whole.each(&mut |part| {
        let written = if let Node::Defined(defined) = &**part { &defined.written } else { part };
        names.extend(written.head().map(|name| name.spelling().clone()));
    });
    names.into_iter().collect()
}

fn at(text: &str, fault: &Fault) -> String {
    point(text, &fault.span, &fault.message)
}

/// The message, and the text with its place underlined.
fn point(text: &str, span: &Span, message: &str) -> String {
    use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
    let span = if text.get(span.clone()).is_some() { span.clone() } else { 0..text.len() };
    let snippet = Snippet::source(text).annotation(AnnotationKind::Primary.span(span));
    Renderer::plain().render(&[Level::ERROR.no_name().primary_title(message).element(snippet)])
}
