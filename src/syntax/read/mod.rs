//! Text to trees: `lexer` makes tokens, `brackets` pairs them, `chains` cuts them into sides, and `grammar` reads each.

mod blanked;
mod brackets;
mod chains;
mod derivation;
mod derivative;
mod grammar;
mod input;
mod lexer;
#[cfg(test)]
mod tests;
mod token;
mod vocabulary;

pub use derivation::{parse_declaration, parse_derivation};
pub use vocabulary::is_function;

use self::input::Input;
use self::token::{Kind, Layout, Token};
use super::{Comparison, Dialect, Formula, Side};
use crate::term::Operator;

/// Reads a display or inline mathematics, with any `align`, `split` or the like inside it. Spans are bytes of `text`.
pub fn parse_formula(text: &str, dialect: Dialect) -> Formula {
    chains::formula(text, &mut tokens(text, dialect), dialect)
}

/// Reads one expression, relation or list.
pub fn parse_expression(text: &str, dialect: Dialect) -> Side {
    let mut tokens = tokens(text, dialect);
    let blanked = brackets::pair(&mut tokens, Kind::Compare(Comparison::EQUAL));
    parse_side(text, &tokens, 0, dialect).map(|tree| blanked.cover(tree))
}

/// Whether these letters, written together in plain text, would be read as a word such as `ln` or `pi`.
pub fn is_word(letters: &str) -> bool {
    vocabulary::plain_word(letters).is_some()
}

fn tokens(text: &str, dialect: Dialect) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len().min(1024) / 2);
    lexer::lex(text, 0..text.len(), dialect, &mut tokens);
    tokens
}

/// Reads paired `tokens`, which stand at byte `start` of `text`.
fn parse_side(text: &str, tokens: &[Token], start: usize, dialect: Dialect) -> Side {
    let tokens = without_layout(tokens);
    let mut tree = grammar::side(Input::new(&tokens, start, dialect)).map_err(|fault| fault.explain(text))?;
    if let Some(integral) =
        tokens.iter().find(|token| matches!(token.kind, Kind::Big(Ok(Operator::Integral) | Err('∮'))))
    {
        derivative::mark_differentials(&mut tree, integral.start);
    }
    Ok(tree)
}

/// An operator that ends a row and starts the next counts once.
fn without_layout<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut new_row = false;
    for token in tokens {
        if token.kind.is_layout() {
            new_row |= token.kind == Kind::Layout(Layout::Row);
            continue;
        }
        let is_operator = matches!(token.kind, Kind::Plus(_) | Kind::Times(_));
        if !(std::mem::take(&mut new_row) && is_operator && kept.last().is_some_and(|last| last.kind == token.kind)) {
            kept.push(*token);
        }
    }
    kept
}
