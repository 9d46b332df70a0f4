//! Tokens: what LaTeX, Unicode and ASCII have in common once spelling is gone.

use crate::finding::Span;
use crate::syntax::{Bracket, Comparison, Connective, Plus, Separator, Times};
use crate::term::{Accent, Font, Operator};

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub start: usize,
    pub end: usize,
    /// How many tokens later its bracket closes, or 0.
    pub reach: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Span {
        self.start..self.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<'a> {
    Number(&'a str),
    Letter(char),
    Word(&'a str),
    /// What is inside `\text{…}` or `\mathrm{…}`.
    Text(&'a str),
    Mark(char),
    Dots,

    Plus(Plus),
    Times(Times),
    /// A product, or a mark in a script.
    Star,
    Separator(Separator),
    Period,
    Compare(Comparison),
    Connect(Connective),

    Sub,
    Sup,
    Prime,
    Bang,
    /// An accent that follows its letter.
    Combining(Accent),

    Prefix(Prefix),
    Big(Result<Operator, char>),
    /// Greek Σ or Π typed as such: an operator or a letter.
    Capital(char, Operator),
    Over,
    Choose,

    Open(Bracket),
    Close(Bracket),
    /// `|` or `‖`, before it is known to open, close or separate.
    Bar(Bracket),
    /// The bar of `F|_a^b`.
    Evaluated,
    Group,
    EndGroup,
    Begin(Environment),
    End,
    /// `&` and `\\` in a matrix.
    NextEntry,
    NextRow,

    Layout(Layout),
    Label(&'a str),
    Reference(&'a str),
    /// The laws after `by`.
    By(&'a str),

    /// A macro or a character that means nothing here.
    Unknown,
    /// An argument whose brace never closes.
    Unclosed,
    TooDeep,
}

/// A command that takes arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prefix {
    Accent(Accent),
    DoubleDot,
    /// An accent that names lack, kept as a superscript.
    Decoration(char),
    Font(Font),
    Root,
    /// `\abs{x}`, `\norm{x}`.
    Enclose(Bracket),
    Fraction,
    Binomial,
    /// `\dv{f}{x}`, `\pdv{f}{x}`.
    Derivative(char),
    Overset,
    Underset,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Row,
    /// The end of a line of a derivation file.
    Newline,
    Column,
    /// `\quad` and wider.
    Space,
    /// A token found to mean nothing.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Environment {
    /// `align` and its kin.
    Rows,
    /// `multline`, whose rows are one line.
    Line,
    /// A matrix if it stands in brackets, else rows.
    Array,
    /// With the bars of a determinant, if any.
    Matrix(Option<Bracket>),
    Cases,
}

impl Kind<'_> {
    pub const NOTHING: Self = Kind::Layout(Layout::Nothing);
    pub const COMMA: Self = Kind::Separator(Separator::Comma);
    pub const MINUS: Self = Kind::Plus(Plus::Minus);

    pub fn is_layout(self) -> bool {
        matches!(self, Kind::Layout(_) | Kind::Label(_))
    }

    fn is_leaf(self) -> bool {
        matches!(self, Kind::Number(_) | Kind::Letter(_) | Kind::Word(_) | Kind::Text(_) | Kind::Mark(_) | Kind::Dots)
            || matches!(self, Kind::Capital(..) | Kind::Unknown | Kind::Unclosed | Kind::TooDeep)
    }

    pub fn starts_operand(self) -> bool {
        self.is_leaf() || matches!(self, Kind::Prefix(_) | Kind::Big(_) | Kind::Open(_) | Kind::Group | Kind::Begin(_))
    }

    pub fn ends_operand(self) -> bool {
        self.is_leaf()
            || matches!(self, Kind::Prime | Kind::Bang | Kind::Combining(_))
            || matches!(self, Kind::Close(_) | Kind::EndGroup | Kind::End)
    }

    pub fn is_script(self) -> bool {
        matches!(self, Kind::Sub | Kind::Sup | Kind::Prime | Kind::Bang | Kind::Combining(_))
    }

    /// What an operator is when it stands alone, as in x*, yᵢ. and f(·).
    pub fn as_mark(self) -> Option<char> {
        match self {
            Kind::Star => Some('*'),
            Kind::Period | Kind::Times(Times::Dot) => Some('•'),
            Kind::Times(Times::Cross) => Some('×'),
            Kind::Plus(Plus::Add) => Some('+'),
            Kind::Plus(Plus::Minus) => Some('−'),
            Kind::Prime => Some('′'),
            Kind::Separator(Separator::Colon) => Some(':'),
            Kind::Plus(Plus::Other(symbol)) | Kind::Times(Times::Other(symbol)) => Some(symbol),
            Kind::Compare(comparison) => Some(comparison.symbol()),
            _ => None,
        }
    }

    /// How many arguments follow it, at most.
    pub fn arguments(self) -> u8 {
        match self {
            Kind::Prefix(Prefix::Derivative(_)) => 3,
            Kind::Prefix(Prefix::Fraction | Prefix::Binomial | Prefix::Overset | Prefix::Underset) => 2,
            Kind::Prefix(_) | Kind::Sub | Kind::Sup => 1,
            _ => 0,
        }
    }
}
