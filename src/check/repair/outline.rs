//! A written side as rows of terms and factors: the places at which it can be edited.

use super::Written;
use super::edit::contains;
use crate::finding::Span;
use crate::syntax::{Bracket, Form, Plus, Scripts, Times, Tree};

/// Letters that are taken for functions when a bracket follows. A wrong guess only costs a repair.
const FUNCTION_LETTERS: &str = "EPVfghΓΦφϕψ";

/// What a row is to the expression around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Side,
    /// In a bracket, or under a bar or a root.
    Enclosed,
    Numerator,
    Denominator,
    Exponent,
    Index,
    Bound,
}

impl Place {
    /// Whether the row counts something, so that it changes by whole steps.
    pub fn counts(self) -> bool {
        matches!(self, Place::Index | Place::Bound)
    }
}

/// One or more terms.
pub struct Row<'a> {
    pub tree: &'a Tree,
    pub place: Place,
    pub terms: Vec<Addend<'a>>,
}

/// A term of a row.
pub struct Addend<'a> {
    pub negative: bool,
    /// Empty if no sign is written.
    pub sign: Span,
    pub tree: &'a Tree,
    pub factors: Vec<Factor<'a>>,
}

impl Addend<'_> {
    /// With its sign.
    pub fn span(&self) -> Span {
        self.sign.start.min(self.tree.span.start)..self.tree.span.end
    }
}

/// A factor of a term. A function and its argument are one factor.
pub struct Factor<'a> {
    /// It follows a slash.
    pub divides: bool,
    pub function: Option<&'a Tree>,
    pub tree: &'a Tree,
}

impl<'a> Factor<'a> {
    pub fn span(&self) -> Span {
        self.function.unwrap_or(self.tree).span.start..self.tree.span.end
    }

    /// Σ, ∂/∂x and the like, which have no value of their own.
    pub fn is_operator(&self) -> bool {
        match &self.tree.form {
            Form::Big(_) | Form::Differential(_) | Form::Evaluated(..) | Form::Dots => true,
            Form::Derivative(derivative) => derivative.of.is_none(),
            _ => false,
        }
    }

    pub fn digits(&self) -> Option<&'a str> {
        match &self.tree.form {
            Form::Number(digits) if self.function.is_none() => Some(digits),
            _ => None,
        }
    }

    /// With those of its function.
    pub fn letters(&self) -> usize {
        letters(self.tree) + self.function.map_or(0, letters)
    }

    /// A letter with any accents and scripts.
    pub fn is_name(&self) -> bool {
        self.function.is_none() && letter_of(self.tree).is_some()
    }
}

/// A script, or an argument of a command, which may need braces once it is edited.
pub struct Slot {
    pub span: Span,
    /// `^` or `_` for a script.
    pub marker: Option<char>,
}

pub struct Outline<'a> {
    pub written: Written<'a>,
    /// Outermost first.
    pub rows: Vec<Row<'a>>,
    /// Outermost first.
    pub slots: Vec<Slot>,
    /// A side of several terms, as one term with no factors of its own.
    pub whole: Option<Addend<'a>>,
}

impl<'a> Outline<'a> {
    pub fn new(written: Written<'a>) -> Self {
        let (tree, start) = (written.tree, written.tree.span.start);
        let several = matches!(&tree.form, Form::Sum(terms) if terms.len() > 1);
        let whole = several.then(|| Addend { negative: false, sign: start..start, tree, factors: Vec::new() });
        let mut outline = Outline { written, rows: Vec::new(), slots: Vec::new(), whole };
        outline.add_row(written.tree, Place::Side);
        outline
    }

    pub fn text(&self, span: &Span) -> &'a str {
        self.written.text.get(span.clone()).unwrap_or_default()
    }

    pub fn terms(&self) -> impl Iterator<Item = (&Row<'a>, &Addend<'a>)> {
        self.rows.iter().flat_map(|row| row.terms.iter().map(move |term| (row, term)))
    }

    pub fn factors(&self) -> impl Iterator<Item = (&Row<'a>, &Factor<'a>)> {
        self.terms().flat_map(|(row, term)| term.factors.iter().map(move |factor| (row, factor)))
    }

    /// The terms and inner rows that hold `span`, innermost first, each with whether a minus sign stands before it.
    pub fn around<'s>(&'s self, span: &'s Span) -> impl Iterator<Item = (&'a Tree, bool)> + 's {
        let rows = self.rows.iter().rev().filter(|row| !row.place.counts() && contains(&row.tree.span, span));
        let parts =
            rows.flat_map(|row| row.terms.iter().map(|term| (term.tree, term.negative)).chain([(row.tree, false)]));
        parts.filter(|(part, _)| contains(&part.span, span) && part.span != self.written.tree.span)
    }

    /// A script with its `^` or `_` and its braces.
    pub fn script_span(&self, script: &Tree) -> Span {
        let mut span = script.span.clone();
        while let Some(wider) = self.braced(&span) {
            span = wider;
        }
        let before = self.text(&(0..span.start)).trim_end();
        before.strip_suffix(['^', '_']).map_or(span.start, str::len)..span.end
    }

    /// `span` with the braces or round brackets that stand directly around it.
    pub fn braced(&self, span: &Span) -> Option<Span> {
        let text = self.written.text;
        let (before, after) = (text.get(..span.start)?.trim_end(), text.get(span.end..)?.trim_start());
        let (before, after) = [('{', '}'), ('(', ')')]
            .into_iter()
            .find_map(|(open, close)| before.strip_suffix(open).zip(after.strip_prefix(close)))?;
        Some(before.len()..text.len() - after.len())
    }

    fn add_row(&mut self, tree: &'a Tree, place: Place) {
        let terms = match &tree.form {
            Form::List(_) | Form::Compared(..) => return tree.each_child(&mut |item| self.add_row(item, place)),
            Form::Sum(terms) if terms.iter().any(|term| matches!(term.by, Plus::Other(_))) => return,
            Form::Sum(terms) => {
                terms.iter().map(|term| addend(term.by == Plus::Minus, term.sign.clone(), &term.tree)).collect()
            }
            _ => vec![addend(false, tree.span.start..tree.span.start, tree)],
        };
        let factors = terms.iter().flat_map(|term: &Addend<'a>| &term.factors);
        let parts: Vec<&Tree> = factors.flat_map(|factor| factor.function.into_iter().chain([factor.tree])).collect();
        self.rows.push(Row { tree, place, terms });
        parts.into_iter().for_each(|part| self.add_parts(part, place));
    }

    fn add_slot(&mut self, tree: &'a Tree, marker: Option<char>, place: Place) {
        self.slots.push(Slot { span: tree.span.clone(), marker });
        self.add_row(tree, place);
    }

    fn add_parts(&mut self, tree: &'a Tree, around: Place) {
        let within = |place| if around.counts() { around } else { place };
        match &tree.form {
            Form::Scripts(scripts) => {
                self.add_parts(&scripts.base, around);
                scripts.sub.iter().for_each(|sub| self.add_slot(sub, Some('_'), Place::Index));
                let exponent = scripts.sup.iter().filter(|sup| !is_transpose(sup));
                exponent.for_each(|sup| self.add_slot(sup, Some('^'), within(Place::Exponent)));
            }
            Form::Big(big) => {
                big.lower.iter().for_each(|lower| self.add_slot(lower, Some('_'), Place::Bound));
                big.upper.iter().for_each(|upper| self.add_slot(upper, Some('^'), Place::Bound));
            }
            Form::Fraction(above, below) => {
                self.add_slot(above, None, within(Place::Numerator));
                self.add_slot(below, None, within(Place::Denominator));
            }
            Form::Accented(..) | Form::Styled(..) if letter_of(tree).is_some() => {}
            Form::Accented(..) | Form::Root(..) | Form::Binomial(..) => {
                tree.each_child(&mut |part| self.add_slot(part, None, within(Place::Enclosed)));
            }
            Form::Bracket(..) | Form::Matrix(_) => {
                tree.each_child(&mut |part| self.add_row(part, within(Place::Enclosed)));
            }
            Form::Derivative(derivative) => {
                derivative.of.iter().for_each(|of| self.add_row(of, within(Place::Enclosed)));
            }
            Form::Factorial(part) => self.add_parts(part, around),
            _ => {}
        }
    }
}

fn addend(negative: bool, sign: Span, tree: &Tree) -> Addend<'_> {
    let mut factors: Vec<Factor> = Vec::new();
    let Form::Product(parts) = &tree.form else {
        return Addend { negative, sign, tree, factors: vec![Factor { divides: false, function: None, tree }] };
    };
    for part in parts {
        match factors.last_mut() {
            Some(last) if part.by == Times::Beside && last.function.is_none() && applies(last.tree, &part.tree) => {
                (last.function, last.tree) = (Some(last.tree), &part.tree);
            }
            _ => factors.push(Factor { divides: part.by == Times::Slash, function: None, tree: &part.tree }),
        }
    }
    Addend { negative, sign, tree, factors }
}

/// Whether `first` looks like a function of `second`.
fn applies(first: &Tree, second: &Tree) -> bool {
    let bracketed = matches!(base_of(second).form, Form::Bracket(Bracket::Round | Bracket::Square | Bracket::Curly, _));
    match (&base_of(first).form, letter_of(first).map(|letter| &letter.form)) {
        (Form::Word(_), _) => !matches!(second.form, Form::Big(_)),
        (_, Some(Form::Letter(letter))) => bracketed && FUNCTION_LETTERS.contains(*letter),
        _ => false,
    }
}

pub fn scripts_of(tree: &Tree) -> Option<&Scripts> {
    match &tree.form {
        Form::Scripts(scripts) => Some(scripts),
        _ => None,
    }
}

/// The tree without its scripts.
pub fn base_of(tree: &Tree) -> &Tree {
    scripts_of(tree).map_or(tree, |scripts| &scripts.base)
}

pub fn superscript_of(tree: &Tree) -> Option<&Tree> {
    scripts_of(tree)?.sup.as_ref()
}

/// The letter under a name's accents, fonts and scripts.
pub fn letter_of(tree: &Tree) -> Option<&Tree> {
    match &tree.form {
        Form::Letter(_) => Some(tree),
        Form::Accented(_, inner) | Form::Styled(_, inner) => letter_of(inner),
        Form::Scripts(scripts) => letter_of(&scripts.base),
        _ => None,
    }
}

/// How many letters, words and marks a tree has.
pub fn letters(tree: &Tree) -> usize {
    let mut count = 0;
    tree.each(&mut |part| count += usize::from(part.form.is_lettered()));
    count
}

pub fn is_transpose(superscript: &Tree) -> bool {
    match &superscript.form {
        Form::Mark('⊤') | Form::Letter('T') => true,
        Form::Word(word) => word == "T",
        _ => false,
    }
}
