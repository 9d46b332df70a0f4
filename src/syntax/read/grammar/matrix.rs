//! Matrices and cases.

use nom::Parser;
use nom::multi::{many0, separated_list1};
use nom::sequence::terminated;

use super::{inside, is_empty};
use crate::syntax::read::input::{Input, Parsed, expect, just, token};
use crate::syntax::read::token::{Environment, Kind};
use crate::syntax::read::vocabulary::connective;
use crate::syntax::{Connective, Form, Joined, Separator, Tree};

pub fn matrix(input: Input, environment: Environment) -> Parsed {
    let rows = separated_list1(just(Kind::NextRow), separated_list1(just(Kind::NextEntry), entry));
    let (rest, mut rows) = terminated(rows, expect(Kind::End, "`\\end`")).parse(input.advance())?;
    rows.retain(|row| !row.iter().all(is_empty));
    let form = match environment {
        Environment::Cases => cases(rows),
        Environment::Matrix(Some(bars)) => Form::Bracket(bars, input.tree(rest, Form::Matrix(rows))?.1.into()),
        _ => Form::Matrix(rows),
    };
    input.tree(rest, form)
}

/// An entry, without the "if" before it or the punctuation after.
fn entry(input: Input) -> Parsed {
    let has_if = matches!(input.peek(0), Kind::Text(words) if connective(words) == Some(Connective::For));
    let punctuation = token(|kind| matches!(kind, Kind::Separator(_) | Kind::Period).then_some(()));
    let start = if has_if && (input.peek(1).starts_operand() || input.peek(1) == Kind::MINUS) {
        input.advance()
    } else {
        input
    };
    terminated(inside, many0(punctuation)).parse(start)
}

pub fn cases(rows: Vec<Vec<Tree>>) -> Form {
    let case = |row: Vec<Tree>| {
        let mut entries = row.into_iter().filter(|entry| !is_empty(entry));
        let value = entries.next()?;
        let mut conditions: Vec<_> = entries.map(|entry| Joined::new(Separator::Comma, entry)).collect();
        let span =
            conditions.first().zip(conditions.last()).map(|(first, last)| first.tree.span.start..last.tree.span.end);
        Some(match conditions.len() {
            0 | 1 => (value, conditions.pop().map(|only| only.tree)),
            _ => (value, span.map(|span| Tree { span, form: Form::List(conditions) })),
        })
    };
    Form::Cases(rows.into_iter().filter_map(case).collect())
}
