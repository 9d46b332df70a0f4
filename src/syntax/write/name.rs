//! Names, means and unknown functions.

use std::rc::Rc;

use compact_str::CompactString;

use super::{Row, Writer, beside, digits, list, lowered, product, raised, round, word};
use crate::syntax::{Derivative, Dialect, Form, Scripts, Times, Tree, parse_expression};
use crate::term::{Accent, Call, Defined, Font, HOLE, Kind, Node, Spelling, Symbol, Term};

/// A name alone, with i, j and k for its indices.
pub fn family(symbol: &Symbol) -> Tree {
    spelled(symbol.spelling(), &mut ('i'..='n').map(|index| Some(Form::Letter(index).into())))
}

/// Fills the holes of `spelling` from `indices`, where `None` is an index that isn't shown.
pub fn spelled(spelling: &Spelling, indices: &mut dyn Iterator<Item = Option<Tree>>) -> Tree {
    let mut tree = label(&spelling.letters);
    if spelling.font != Font::Plain {
        tree = Form::Styled(spelling.font, tree.into()).into();
    }
    for accent in &spelling.accents {
        tree = Form::Accented(*accent, tree.into()).into();
    }
    if spelling.subscript.is_empty() && spelling.superscript.is_empty() {
        return tree;
    }
    let mut fill = |parts: &[CompactString]| -> Vec<Tree> {
        parts
            .iter()
            .filter_map(|part| if part == HOLE { indices.next().flatten() } else { Some(label(part)) })
            .collect()
    };
    tree = lowered(tree, fill(&spelling.subscript));
    let mut sup = fill(&spelling.superscript);
    let primes = sup.extract_if(.., |part| part.form == Form::Mark('′')).count();
    tree = primed(tree, primes);
    let is_bare = sup.iter().all(|part| matches!(part.form, Form::Mark(_) | Form::Word(_) | Form::Bracket(..)));
    match sup.is_empty() {
        true => tree,
        false if is_bare => raised(tree, product(sup.into_iter().map(beside).collect())),
        false => raised(tree, round(list(sup))),
    }
}

pub fn is_placeholder(size: &Term) -> bool {
    size.head().is_some_and(|name| !name.spelling().letters.starts_with(char::is_alphabetic))
}

/// The letters of a name, or a part of its scripts.
fn label(text: &str) -> Tree {
    match text.parse::<char>() {
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => digits(text),
        Ok(letter) if letter.is_alphabetic() => Form::Letter(letter).into(),
        Ok(mark) => Form::Mark(if mark == '\'' { '′' } else { mark }).into(),
        Err(_) if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) => word(text),
        Err(_) if text.contains(' ') => Form::Text(text.into()).into(),
        Err(_) => parse_expression(text, Dialect::Latex).unwrap_or_else(|_| word(text)),
    }
}

fn primed(tree: Tree, primes: usize) -> Tree {
    let scripts = match tree.form {
        _ if primes == 0 => return tree,
        Form::Scripts(scripts) if scripts.sup.is_none() => {
            Scripts { primes: scripts.primes + primes, ..Rc::unwrap_or_clone(scripts) }
        }
        _ => Scripts { base: tree, sub: None, primes, sup: None },
    };
    Form::Scripts(scripts.into()).into()
}

/// The letters that stand for the arguments while a template is parsed.
const PLACES: std::ops::RangeInclusive<char> = '\u{4e00}'..='\u{9fa5}';

impl Writer {
    pub(super) fn name(&mut self, symbol: &Symbol, indices: &[Term]) -> Tree {
        match self.bound.iter().rev().find(|(bound, _)| bound == symbol) {
            Some((_, tree)) => tree.clone(),
            None => spelled(symbol.spelling(), &mut indices.iter().map(|index| self.index(index))),
        }
    }

    /// The name `term`, which is written only once if its place can't change how it looks.
    pub(super) fn shared_name(&mut self, term: &Term, symbol: &Symbol, indices: &[Term]) -> Tree {
        if symbol.spelling().subscript.is_empty() || self.renamed > 0 || self.hidden.is_some() {
            return self.name(symbol, indices);
        }
        if let Some((_, tree)) = self.names.get(&term.address()) {
            return tree.clone();
        }
        let tree = self.name(symbol, indices);
        let is_simple = |index: &Term| matches!(**index, Node::Number(_)) || index.is_bare_name();
        if indices.iter().all(is_simple) {
            self.names.insert(term.address(), (term.clone(), tree.clone()));
        }
        tree
    }

    /// An index, unless a bar hides it.
    pub(super) fn index(&mut self, index: &Term) -> Option<Tree> {
        (self.hidden.is_none() || index.head() != self.hidden.as_ref()).then(|| self.tree(index))
    }

    /// The bar over a product or a power, as in the mean of xᵢyᵢ.
    pub(super) fn mean(&mut self, defined: &Defined) -> Option<Tree> {
        let summand = defined.mean_of.as_ref()?;
        let letters = |term: &Term| term.head().map(|name| name.spelling().letters.clone());
        let is_short = letters(&defined.written).is_some_and(|letters| letters.chars().count() == 1);
        if is_short || (summand.head().is_some() && letters(summand) == letters(&defined.written)) {
            return None;
        }
        let mut index = None;
        summand.each(&mut |part| {
            let is_index = |name: &&Symbol| name.serial() != 0 && !self.bound.iter().any(|(bound, _)| bound == *name);
            index = index.or(part.head().filter(is_index));
        });
        let outer = std::mem::replace(&mut self.hidden, index.cloned());
        let tree = self.tree(summand);
        self.hidden = outer;
        Some(Form::Accented(Accent::Bar, tree.into()).into())
    }

    pub(super) fn unknown_function(&mut self, call: &Call, row: &mut Row) {
        let spelling = call.function.spelling();
        if call.opaque && spelling.letters.contains(['(', '[', ' ', '#']) {
            return row.push(beside(self.template(&spelling.letters, &call.arguments)));
        }
        let (indices, arguments) = call.arguments.split_at(spelling.holes().min(call.arguments.len()));
        if call.derivatives.is_empty() || arguments.len() == 1 {
            let name = primed(self.name(&call.function, indices), call.derivatives.len());
            let arguments: Vec<_> = arguments.iter().collect();
            return if arguments.is_empty() { row.push(beside(name)) } else { self.call(name, &arguments, row) };
        }
        row.push(beside(self.partial_derivative(call)));
    }

    /// ∂f(x, y)/∂x, or by a new variable that is then set to the argument.
    fn partial_derivative(&mut self, call: &Call) -> Tree {
        let is_variable = |place: usize| match call.arguments.get(place).map(|argument| &**argument) {
            Some(Node::Name(name, _)) => call.arguments.iter().filter(|argument| argument.mentions(name)).count() == 1,
            _ => place >= call.arguments.len(),
        };
        if let Some(&place) = call.derivatives.iter().find(|&&place| !is_variable(place)) {
            let serial = u32::MAX - self.bound.len() as u32;
            let variable = Symbol::bound(Spelling::plain("u"), Kind::default(), serial);
            let mut general = call.clone();
            let value = std::mem::replace(&mut general.arguments[place], Term::name(&variable));
            return self.evaluated(&Term::new(Node::Call(general)), &variable, &value);
        }
        let of = self.tree(&Term::new(Node::Call(Call { derivatives: Default::default(), ..call.clone() })));
        let by =
            call.derivatives.iter().filter_map(|&place| Some((self.tree(call.arguments.get(place)?), None))).collect();
        Form::Derivative(Derivative { sign: '∂', of: Some(of), by }.into()).into()
    }

    /// What is outside our mathematics is named by its own text, with `#` for each argument.
    fn template(&mut self, template: &str, arguments: &[Term]) -> Tree {
        let mut places = PLACES;
        let text: String = template.chars().map(|c| if c == '#' { places.next().unwrap_or('?') } else { c }).collect();
        let Ok(mut tree) = parse_expression(&text, Dialect::Mixed) else { return Form::Text(template.into()).into() };
        self.fill(&mut tree, arguments, true);
        match &tree.form {
            Form::Product(row) if row.iter().all(|factor| factor.by == Times::Beside) => tree,
            Form::Product(_) | Form::Sum(_) | Form::List(_) | Form::Compared(..) => round(tree),
            _ => tree,
        }
    }

    fn fill(&mut self, tree: &mut Tree, arguments: &[Term], is_operand: bool) {
        match tree.form {
            Form::Letter(place) if PLACES.contains(&place) => {
                if let Some(argument) = arguments.get(place as usize - *PLACES.start() as usize) {
                    *tree = if is_operand { self.factor(argument) } else { self.tree(argument) };
                }
            }
            _ => {
                let is_operand = !matches!(tree.form, Form::Bracket(..) | Form::List(_) | Form::Compared(..));
                tree.each_child_mut(&mut |child| self.fill(child, arguments, is_operand));
            }
        }
    }
}
