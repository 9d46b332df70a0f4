//! An expression as it was written, free of meaning.
//!
//! A term is a flat row of factors. Σ, `log`, `d/dx` and `/` stand in that row without their operands, for how
//! far each reaches depends on what the names mean: `f(x)` may be a call, and `SSE` one name.

use std::rc::Rc;

use compact_str::CompactString;

use crate::finding::Span;
use crate::term::{Accent, Font, Operator, Sign};

/// Braces, spacing, colour and boxes leave no node. Equality ignores spans, which are empty unless it was parsed.
#[derive(Clone, Debug)]
pub struct Tree {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Digits with at most one point, as printed: `0.50`.
    Number(CompactString),
    /// One letter of any alphabet. `\epsilon` and `\varepsilon` are both ε. `\Sigma` and `\Pi` are letters.
    Letter(char),
    /// An upright name without spaces: `\log`, `log`, `Var`, `\mathrm{SSE}`, `\mathrm{T}`, `\text{tr}`, `\max`.
    Word(CompactString),
    /// `\text{…}` with more than one word in it.
    Text(CompactString),
    /// A sign that stands alone: ∞, ∇, ∂, ⊤ (`ᵀ`, `\top`, `\intercal`), and `*`, `•`, `+`, `−` or `†` as a script.
    Mark(char),
    /// `\dots` of any kind, as a term, a factor or an item of a list.
    Dots,
    Accented(Accent, Box<Tree>),
    /// Bold, calligraphic or blackboard, over a letter, a number, a word or any expression.
    Styled(Font, Box<Tree>),
    /// In whichever order they were written. Primes apply before the superscript, and `^\prime` is a prime.
    /// Shared, for a long listing has the same few names thousands of times.
    Scripts(Rc<Scripts>),
    Factorial(Box<Tree>),
    /// Two or more terms, or one with a sign.
    Sum(Vec<Joined<Plus>>),
    /// Two or more factors. The first is joined by [`Times::Beside`].
    Product(Vec<Joined<Times>>),
    /// `\frac{a}{b}` and `{a \over b}`.
    Fraction(Box<Tree>, Box<Tree>),
    /// The radicand, and the degree if one is written.
    Root(Box<Tree>, Option<Box<Tree>>),
    Binomial(Box<Tree>, Box<Tree>),
    /// `f()` holds an empty list. `[F]_a^b` is [`Form::Scripts`] on a bracket.
    Bracket(Bracket, Box<Tree>),
    /// Σ, ∏, ∫ or lim with its limits: a factor that acts on those after it. Shared, like scripts.
    Big(Rc<Big>),
    /// `∂f/∂x`, or the factor `∂/∂x` that acts on those after it.
    Derivative(Box<Derivative>),
    /// The factor `dx` that closes an integral.
    Differential(Box<Tree>),
    /// `\big|_{x=a}` or `|_a^b`: a factor that acts on those before it. After `\left.`, both are in an
    /// invisible bracket.
    Evaluated(Box<Tree>, Option<Box<Tree>>),
    /// Rows of entries. `pmatrix` and `bmatrix` are this alone, and `vmatrix` is this between bars.
    Matrix(Vec<Vec<Tree>>),
    /// Each value with its condition.
    Cases(Vec<(Tree, Option<Tree>)>),
    /// Arguments, indices, or the rows of a `\substack`. The first is joined by [`Separator::Comma`].
    List(Vec<Joined<Separator>>),
    /// Inside brackets or limits: `i = 1`, `0 ≤ j < n`, `x ∈ X`, `h → 0`. It binds more tightly than a list.
    Compared(Box<Tree>, Vec<Joined<Comparison>>),
}

impl Form {
    /// Whether it is a letter, a word or a mark.
    pub fn is_lettered(&self) -> bool {
        matches!(self, Form::Letter(_) | Form::Word(_) | Form::Mark(_))
    }
}

/// A part of a row, with the sign before it.
#[derive(Clone, Debug)]
pub struct Joined<T> {
    pub by: T,
    /// Empty, at the start of `tree`, if no sign is written.
    pub sign: Span,
    pub tree: Tree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plus {
    /// Also of a first term without a sign.
    Add,
    Minus,
    /// Outside our mathematics: ±, ∓, ∪, ∩, ∖, ⊕, ∧, ∨.
    Other(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Times {
    /// Juxtaposed, with or without space.
    Beside,
    /// `·`, `*` or `\cdot`. With an empty span it is printed only where the notation wants one.
    Dot,
    Cross,
    /// `/` or `÷`.
    Slash,
    /// Outside our mathematics: ⊗, ∘, ⊙, and `%` for `\bmod`.
    Other(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Comma,
    Semicolon,
    /// `|` or `\mid`.
    Given,
    /// `‖`, as in a divergence.
    Against,
    Colon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
    Angle,
    Bars,
    DoubleBars,
    Floor,
    Ceiling,
    /// `[a, b)` or `(a, b]`.
    HalfOpen,
    /// `\left. … \right|`, and braces or an `\underbrace` around a sum that is a factor. Readers see no bracket.
    Invisible,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scripts {
    pub base: Tree,
    /// `ij` is a product, and `i,j` a list.
    pub sub: Option<Tree>,
    pub primes: usize,
    pub sup: Option<Tree>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Big {
    /// `Err` holds one outside our mathematics: ⋃, ⋂, ⨁, ⨂, ∮.
    pub operator: Result<Operator, char>,
    pub lower: Option<Tree>,
    pub upper: Option<Tree>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Derivative {
    /// `∂`, `d` or `δ`.
    pub sign: char,
    /// `None` for the operator `∂/∂x`.
    pub of: Option<Tree>,
    /// Each variable, with how many times if not once. `∂²/∂s²` is by s twice, and `∂/∂σ²` by σ² once.
    pub by: Vec<(Tree, Option<Tree>)>,
}

/// A relation sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// =, ≠, <, ≤, >, ≥.
    Plain(Sign),
    /// `:=` or `≜`.
    Defines,
    /// `=:`.
    DefinedAs,
    /// Any other, in Unicode: ≡, ≈, ∝, ∼, ∈, ∉, ⊂, ⊆, →, ←, ↦, ⊥, ≪, ≻ and so on.
    Other(char),
}

impl Comparison {
    pub const EQUAL: Comparison = Comparison::Plain(Sign::Equal);

    /// The sign in Unicode.
    pub fn symbol(self) -> char {
        match self {
            Comparison::Plain(Sign::Equal) => '=',
            Comparison::Plain(Sign::Unequal) => '≠',
            Comparison::Plain(Sign::Less) => '<',
            Comparison::Plain(Sign::AtMost) => '≤',
            Comparison::Plain(Sign::Greater) => '>',
            Comparison::Plain(Sign::AtLeast) => '≥',
            Comparison::Defines => '≔',
            Comparison::DefinedAs => '≕',
            Comparison::Other(symbol) => symbol,
        }
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
    }
}

impl<T: PartialEq> PartialEq for Joined<T> {
    fn eq(&self, other: &Self) -> bool {
        self.by == other.by && self.tree == other.tree
    }
}

impl From<Form> for Tree {
    fn from(form: Form) -> Self {
        Tree { span: 0..0, form }
    }
}

impl<T> Joined<T> {
    pub fn new(by: T, tree: Tree) -> Self {
        Joined { by, sign: tree.span.start..tree.span.start, tree }
    }
}

/// Lists a tree's direct parts, by shared or by mutable reference.
macro_rules! each_child {
    ($form:expr, $visit:ident, $iter:ident, $open:path, $($reference:tt)+) => {
        match $form {
            Form::Number(_) | Form::Letter(_) | Form::Word(_) | Form::Text(_) | Form::Mark(_) | Form::Dots => {}
            Form::Accented(_, a) | Form::Styled(_, a) | Form::Bracket(_, a) => $visit(a),
            Form::Factorial(a) | Form::Differential(a) => $visit(a),
            Form::Fraction(a, b) | Form::Binomial(a, b) => [a, b].into_iter().for_each(|part| $visit(part)),
            Form::Root(a, b) | Form::Evaluated(a, b) => [a].into_iter().chain(b).for_each(|part| $visit(part)),
            Form::Sum(parts) => parts.$iter().for_each(|part| $visit($($reference)+ part.tree)),
            Form::Product(parts) => parts.$iter().for_each(|part| $visit($($reference)+ part.tree)),
            Form::List(parts) => parts.$iter().for_each(|part| $visit($($reference)+ part.tree)),
            Form::Compared(first, parts) => {
                $visit(first);
                parts.$iter().for_each(|part| $visit($($reference)+ part.tree));
            }
            Form::Scripts(scripts) => {
                let Scripts { base, sub, sup, .. } = $open(scripts);
                [base].into_iter().chain(sub).chain(sup).for_each($visit);
            }
            Form::Big(big) => {
                let Big { lower, upper, .. } = $open(big);
                lower.$iter().chain(upper).for_each($visit);
            }
            Form::Derivative(derivative) => {
                let Derivative { of, by, .. } = $($reference)+ **derivative;
                of.$iter().chain(by.$iter().flat_map(|(a, b)| [a].into_iter().chain(b))).for_each($visit);
            }
            Form::Matrix(rows) => rows.$iter().flatten().for_each($visit),
            Form::Cases(cases) => cases.$iter().flat_map(|(a, b)| [a].into_iter().chain(b)).for_each($visit),
        }
    };
}

impl Tree {
    /// Calls `visit` on each direct part.
    pub fn each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Tree)) {
        each_child!(&self.form, visit, iter, Rc::as_ref, &)
    }

    /// Likewise, to change them.
    pub fn each_child_mut(&mut self, visit: &mut impl FnMut(&mut Tree)) {
        each_child!(&mut self.form, visit, iter_mut, Rc::make_mut, &mut)
    }

    /// Calls `visit` on this tree and every part of it, outermost first.
    pub fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Tree)) {
        visit(self);
        self.each_child(&mut |child| child.each(visit));
    }
}
