//! Names and rows as they are written, before any meaning is chosen.

use compact_str::{CompactString, ToCompactString};
use smallvec::{SmallVec, smallvec};

use crate::syntax::{Big, Bracket, Comparison, Form, Plus, Separator, Times, Tree};
use crate::term::{Accent, Font, Operator, Sign, Spelling};

/// Letters with their decorations.
#[derive(Clone)]
pub struct Written<'t> {
    /// Letters, font and accents.
    pub stem: Spelling,
    pub upright: bool,
    pub sub: Option<&'t Tree>,
    pub primes: usize,
    pub sup: Option<&'t Tree>,
}

/// A stem, and whether it has a subscript: `f` and `f_X` are used independently, `f_X` and `f_Y` alike.
pub type Role = (Spelling, bool);

impl<'t> Written<'t> {
    pub fn of(tree: &'t Tree) -> Option<Self> {
        let plain = |letters, upright| {
            let stem = Spelling { letters, ..Spelling::default() };
            Some(Written { stem, upright, sub: None, primes: 0, sup: None })
        };
        match &tree.form {
            Form::Letter(letter) => plain(letter.to_compact_string(), false),
            Form::Word(word) => plain(word.clone(), true),
            Form::Styled(font, inner) => {
                let word =
                    || factors(inner).iter().map(|factor| letter(factor.tree)).collect::<Option<CompactString>>();
                let mut name = Written::of(inner).or_else(|| plain(word().filter(|_| *font != Font::Bold)?, true))?;
                name.stem.font = *font;
                Some(name)
            }
            Form::Accented(accent, inner) => {
                let mut name = Written::of(inner)?;
                let over_power = name.sup.is_some_and(|sup| raised(sup).is_none());
                let over_member = name.sub.and_then(letter).is_some_and(is_usual_index);
                if *accent == Accent::Bar && (over_power || over_member) {
                    return None;
                }
                name.stem.accents.push(*accent);
                Some(name)
            }
            Form::Scripts(scripts) => {
                let name = Written::of(&scripts.base)?;
                let doubled = (name.sub.is_some() && scripts.sub.is_some())
                    || (name.sup.is_some() && (scripts.sup.is_some() || scripts.primes > 0));
                (!doubled).then(|| Written {
                    sub: name.sub.or(scripts.sub.as_ref()),
                    primes: name.primes + scripts.primes,
                    sup: name.sup.or(scripts.sup.as_ref()),
                    ..name
                })
            }
            _ => None,
        }
    }

    pub fn role(&self) -> Role {
        (self.stem.clone(), self.sub.is_some())
    }

    /// Whether the stem is these letters, without accents.
    pub fn is(&self, letters: &str) -> bool {
        self.stem.letters == letters && self.stem.accents.is_empty()
    }
}

#[derive(Clone, Copy)]
pub struct Factor<'t> {
    pub by: Times,
    pub tree: &'t Tree,
}

pub fn factors(tree: &Tree) -> SmallVec<[Factor<'_>; 8]> {
    match &tree.form {
        Form::Product(parts) => parts.iter().map(|part| Factor { by: part.by, tree: &part.tree }).collect(),
        _ => smallvec![Factor { by: Times::Beside, tree }],
    }
}

/// The items of a list, or the tree itself.
pub fn items(tree: &Tree) -> SmallVec<[&Tree; 4]> {
    match &tree.form {
        Form::List(items) => items.iter().map(|item| &item.tree).collect(),
        _ => smallvec![tree],
    }
}

pub fn letter(tree: &Tree) -> Option<char> {
    match &tree.form {
        Form::Letter(letter) => Some(*letter),
        _ => None,
    }
}

pub fn is_number(tree: &Tree, digits: &str) -> bool {
    matches!(&tree.form, Form::Number(number) if number == digits)
}

/// The x of −x.
pub fn negated(tree: &Tree) -> Option<&Tree> {
    match &tree.form {
        Form::Sum(terms) if terms.len() == 1 && terms[0].by == Plus::Minus => Some(&terms[0].tree),
        _ => None,
    }
}

pub fn is_usual_index(letter: char) -> bool {
    matches!(letter, 'i' | 'j' | 'k')
}

pub fn any(tree: &Tree, test: &mut impl FnMut(&Tree) -> bool) -> bool {
    let mut found = test(tree);
    tree.each_child(&mut |child| found = found || any(child, test));
    found
}

/// What stands in the round brackets of a superscript such as y⁽ⁱ⁾.
pub fn raised(sup: &Tree) -> Option<&Tree> {
    match &sup.form {
        Form::Bracket(Bracket::Round, inner) => Some(inner),
        _ => None,
    }
}

/// What the bracket holds, if `factor` could be the argument of what stands before it: `(x)`, `[x]²`.
pub fn argument<'t>(factor: Option<&Factor<'t>>) -> Option<(Bracket, &'t Tree)> {
    let mut tree = factor.filter(|factor| factor.by == Times::Beside)?.tree;
    loop {
        match &tree.form {
            Form::Scripts(scripts) => tree = &scripts.base,
            Form::Factorial(inner) => tree = inner,
            Form::Bracket(
                bracket @ (Bracket::Round | Bracket::Square | Bracket::Curly | Bracket::Invisible),
                inner,
            ) => {
                return Some((*bracket, inner));
            }
            _ => return None,
        }
    }
}

/// Whether `inside` a bracket speaks of events or conditions: `y | θ`, `X ≤ x`.
pub fn is_event(inside: &Tree) -> bool {
    let divided = matches!(&inside.form, Form::List(items)
        if items.iter().any(|item| !matches!(item.by, Separator::Comma | Separator::Semicolon)));
    divided || items(inside).iter().any(|item| matches!(item.form, Form::Compared(..) | Form::Text(_)))
}

/// The name that Σ or ∏ binds, if it is written: the i of `i`, `i = 1`, `1 ≤ i ≤ n` or `j ≠ i`.
pub fn bound_names(big: &Big) -> SmallVec<[&Tree; 2]> {
    let mut names: SmallVec<[&Tree; 2]> = SmallVec::new();
    for item in big.lower.iter().flat_map(items) {
        let found: SmallVec<[&Tree; 2]> = match &item.form {
            Form::Compared(_, links) if links.len() > 1 => links[..links.len() - 1].iter().map(|l| &l.tree).collect(),
            Form::Compared(first, links) => match links.first() {
                Some(link) if Written::of(first).is_none() => smallvec![&link.tree],
                Some(link) if !names.is_empty() && names.contains(&&link.tree) => SmallVec::new(),
                _ => smallvec![&**first],
            },
            Form::Product(parts) => parts.iter().map(|part| &part.tree).collect(),
            _ => smallvec![item],
        };
        for name in found {
            if Written::of(name).is_some() && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

/// The index, start and end of `Σ_{i=1}^n`.
pub fn plain_limits(big: &Big) -> Option<(char, &Tree, &Tree)> {
    let Form::Compared(index, links) = &big.lower.as_ref()?.form else { return None };
    match &links[..] {
        [start] if start.by == Comparison::Plain(Sign::Equal) => {
            Some((letter(index)?, &start.tree, big.upper.as_ref()?))
        }
        _ => None,
    }
}

/// The Σ or ∏ that `tree` is.
pub fn as_series(tree: &Tree) -> Option<&Big> {
    match &tree.form {
        Form::Big(big) if matches!(big.operator, Ok(Operator::Sum | Operator::Product)) => Some(big),
        _ => None,
    }
}
