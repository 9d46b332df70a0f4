//! The tokens of one side as nom's input, and the ways in which reading them fails.

use std::iter::{Copied, Enumerate};
use std::slice::Iter;

use nom::error::{ErrorKind, ParseError};
use nom::{Err, IResult, Needed};

use super::token::{Kind, Token};
use crate::finding::Span;
use crate::syntax::{Dialect, Form, MAX_NESTING, SyntaxError, Tree};

#[derive(Clone, Copy)]
pub struct Input<'a> {
    tokens: &'a [Token<'a>],
    /// Where the last token that was read ends.
    pub read_to: usize,
    depth: u16,
    pub dialect: Dialect,
    /// Here an operator may stand alone, as a mark.
    pub in_script: bool,
}

pub type Parsed<'a, T = Tree> = IResult<Input<'a>, T, Fault<'a>>;

pub enum Fault<'a> {
    /// What was expected, and what is there instead.
    Expected(&'static str, Input<'a>),
    TooDeep(Span),
}

impl<'a> Input<'a> {
    pub fn new(tokens: &'a [Token<'a>], start: usize, dialect: Dialect) -> Self {
        Input { tokens, read_to: start, depth: 0, dialect, in_script: false }
    }

    /// The kind of the token this far ahead. Past the end it is `NOTHING`.
    pub fn peek(&self, ahead: usize) -> Kind<'a> {
        self.tokens.get(ahead).map_or(Kind::NOTHING, |token| token.kind)
    }

    /// The span of the next token, or an empty one at the end.
    pub fn span(&self) -> Span {
        self.tokens.first().map_or(self.read_to..self.read_to, Token::span)
    }

    /// Whether the next two tokens touch.
    pub fn touches(&self) -> bool {
        matches!(self.tokens, [first, second, ..] if first.end == second.start)
    }

    pub fn advance(self) -> Self {
        nom::Input::take_from(&self, self.tokens.len().min(1))
    }

    /// A tree over the tokens from here up to `rest`.
    pub fn tree(&self, rest: Self, form: Form) -> Parsed<'a> {
        Ok((rest, Tree { span: self.span().start..rest.read_to, form }))
    }

    pub fn expected<T>(self, what: &'static str) -> Parsed<'a, T> {
        Err(Err::Failure(Fault::Expected(what, self)))
    }

    /// One level deeper, if the limit allows.
    pub fn deeper(self) -> Result<Self, Err<Fault<'a>>> {
        match usize::from(self.depth) < MAX_NESTING {
            true => Ok(Input { depth: self.depth + 1, ..self }),
            false => Err(Err::Failure(Fault::TooDeep(self.span()))),
        }
    }

    pub fn in_script(self) -> Self {
        Input { in_script: true, ..self }
    }

    /// This place, at the level of `outer`.
    pub fn within(self, outer: Self) -> Self {
        Input { depth: outer.depth, in_script: outer.in_script, ..self }
    }
}

/// Runs `parser` one level deeper.
pub fn nested<'a, T>(parser: impl Fn(Input<'a>) -> Parsed<'a, T>) -> impl Fn(Input<'a>) -> Parsed<'a, T> {
    move |input| parser(input.deeper()?).map(|(rest, value)| (rest.within(input), value))
}

/// Takes one token for which `meaning` gives something, or lets the caller try another way.
pub fn token<'a, T>(meaning: impl Fn(Kind<'a>) -> Option<T>) -> impl Fn(Input<'a>) -> Parsed<'a, (T, Span)> {
    move |input| match meaning(input.peek(0)) {
        Some(value) => Ok((input.advance(), (value, input.span()))),
        None => Err(Err::Error(Fault::Expected("an operator", input))),
    }
}

pub fn just<'a>(kind: Kind<'a>) -> impl Fn(Input<'a>) -> Parsed<'a, ((), Span)> {
    token(move |found| (found == kind).then_some(()))
}

/// Takes the token that must come next.
pub fn expect<'a>(kind: Kind<'a>, name: &'static str) -> impl Fn(Input<'a>) -> Parsed<'a, ()> {
    move |input| if input.peek(0) == kind { Ok((input.advance(), ())) } else { input.expected(name) }
}

impl Fault<'_> {
    pub fn explain(self, text: &str) -> SyntaxError {
        let (what, input) = match self {
            Fault::Expected(_, input) if input.peek(0) == Kind::TooDeep => {
                return Fault::TooDeep(input.span()).explain(text);
            }
            Fault::Expected(what, input) => (what, input),
            Fault::TooDeep(span) => {
                let message = format!("this is nested more than {MAX_NESTING} levels deep, which is the limit");
                return SyntaxError { span, message, fatal: true };
            }
        };
        let span = input.span();
        let found = text.get(span.clone()).unwrap_or_default();
        let message = match input.peek(0) {
            Kind::Unknown if found.starts_with("\\begin") => format!("unknown environment `{found}`"),
            Kind::Unknown if found.starts_with('\\') => format!("unknown macro `{found}`"),
            Kind::Unknown if found.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("`{found}` could be a subscript or the base of a power; put `_` or `·` before it")
            }
            Kind::Unknown if found.ends_with(|c: char| c.is_ascii_digit()) => {
                format!("`{found}` could be a product with e; write a power of ten, as in `2·10^-3`")
            }
            Kind::Unclosed => "expected `}` to close this argument".into(),
            Kind::Close(_) | Kind::EndGroup if what == "an operator" => format!("this `{found}` closes nothing"),
            _ if found.is_empty() => format!("expected {what}"),
            _ => format!("expected {what}, found `{found}`"),
        };
        SyntaxError { span, message, fatal: false }
    }
}

impl<'a> ParseError<Input<'a>> for Fault<'a> {
    fn from_error_kind(input: Input<'a>, _: ErrorKind) -> Self {
        Fault::Expected("an operator", input)
    }

    fn append(_: Input<'a>, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a> nom::Input for Input<'a> {
    type Item = Token<'a>;
    type Iter = Copied<Iter<'a, Token<'a>>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.tokens.len()
    }

    fn take(&self, count: usize) -> Self {
        Input { tokens: &self.tokens[..count], ..*self }
    }

    fn take_from(&self, count: usize) -> Self {
        let (read, tokens) = self.tokens.split_at(count);
        Input { tokens, read_to: read.last().map_or(self.read_to, |token| token.end), ..*self }
    }

    fn take_split(&self, count: usize) -> (Self, Self) {
        (self.take_from(count), self.take(count))
    }

    fn position<P: Fn(Self::Item) -> bool>(&self, test: P) -> Option<usize> {
        self.iter_elements().position(test)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.tokens.iter().copied()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.iter_elements().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.tokens.len() { Ok(count) } else { Err(Needed::new(count - self.tokens.len())) }
    }
}
