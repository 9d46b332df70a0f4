//! Letters that aren't what they seem: a run of them that is one name, and a Σ that is a sum or a matrix.

use std::borrow::Cow;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builtin::Builtin;
use super::written::{Factor, any, argument, factors, is_usual_index, letter};
use crate::syntax::{Big, Comparison, Form, Formula, Scripts, Times, Tree};
use crate::term::Operator;

/// The longest run of letters that can be one name.
const LONGEST_WORD: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Words {
    names: FxHashSet<CompactString>,
    /// Σ is used as a name somewhere.
    sigma_is_name: bool,
    sigma_is_declared: bool,
}

/// The letter of `tree`, and whether scripts follow it.
fn scripted_letter(tree: &Tree) -> Option<(char, bool)> {
    match &tree.form {
        Form::Scripts(scripts) => Some((letter(&scripts.base)?, true)),
        _ => Some((letter(tree)?, false)),
    }
}

/// The Latin letters side by side at the start of `row`. Only the last may have scripts.
fn run(row: &[Factor]) -> CompactString {
    let mut letters = CompactString::default();
    for factor in row.iter().take(LONGEST_WORD) {
        match scripted_letter(factor.tree) {
            Some((letter, last)) if letter.is_ascii() && (letters.is_empty() || factor.by == Times::Beside) => {
                letters.push(letter);
                if last {
                    break;
                }
            }
            _ => break,
        }
    }
    letters
}

fn is_unspaced(row: &[Factor]) -> bool {
    row.windows(2).all(|pair| pair[0].tree.span.end == pair[1].tree.span.start)
}

/// The run of letters that `tree` is, with or without arguments or accents.
fn whole_run(tree: &Tree) -> Option<CompactString> {
    let row = factors(tree);
    let called = usize::from(argument(row.last()).is_some());
    match (&row[0].tree.form, row.len() - called) {
        (Form::Accented(_, inner) | Form::Styled(_, inner), 1) => whole_run(inner),
        (Form::Scripts(scripts), 1) => whole_run(&scripts.base),
        (_, length) => Some(run(&row)).filter(|letters| length > 1 && letters.len() == length),
    }
}

/// The limits of a Σ or Π, whether it was read as a letter or as an operator.
fn limits(tree: &Tree) -> Option<(Operator, Option<&Tree>, Option<&Tree>)> {
    let operator = |tree| match letter(tree)? {
        'Σ' => Some(Operator::Sum),
        'Π' => Some(Operator::Product),
        _ => None,
    };
    match &tree.form {
        Form::Big(big) if big.operator == Ok(Operator::Sum) => {
            Some((Operator::Sum, big.lower.as_ref(), big.upper.as_ref()))
        }
        Form::Scripts(scripts) => Some((operator(&scripts.base)?, scripts.sub.as_ref(), scripts.sup.as_ref())),
        _ => Some((operator(tree)?, None, None)),
    }
}

fn is_range(lower: Option<&Tree>) -> bool {
    lower.is_some_and(|lower| any(lower, &mut |part| matches!(part.form, Form::Compared(..))))
}

fn has_index(tree: &Tree) -> bool {
    any(tree, &mut |part| match &part.form {
        Form::Scripts(scripts) => {
            scripts.sub.iter().any(|sub| any(sub, &mut |i| letter(i).is_some_and(is_usual_index)))
        }
        _ => false,
    })
}

impl Words {
    /// Takes note of a name that is declared or defined.
    pub fn declare(&mut self, name: &Tree) {
        self.names.extend(whole_run(name));
        self.sigma_is_declared |= limits(name).is_some_and(|(operator, ..)| operator == Operator::Sum);
        self.sigma_is_name |= self.sigma_is_declared;
    }

    /// Finds the names of a document. A run is one if it stands alone before `:=`; or before `=` or a bracket,
    /// with a letter that never occurs outside such runs; or if it holds the SS of a sum of squares.
    pub fn infer<'t>(&mut self, formulas: &[&Formula], sides: impl Iterator<Item = &'t Tree>) {
        let mut candidates = FxHashSet::default();
        for chain in formulas.iter().flat_map(|formula| &formula.chains) {
            let (Some(Ok(first)), Some(link)) = (&chain.first, chain.links.first()) else { continue };
            match link.comparison {
                Comparison::Defines => self.names.extend(whole_run(first)),
                Comparison::EQUAL | Comparison::Other('≡') => candidates.extend(whole_run(first)),
                _ => {}
            }
        }
        let mut runs: FxHashSet<CompactString> = FxHashSet::default();
        for side in sides {
            self.collect_runs(side, &mut runs, &mut candidates);
        }
        let mut elsewhere: FxHashMap<char, bool> = FxHashMap::default();
        for letters in &runs {
            let rest = candidates.iter().find(|word| word.len() > 1 && letters.ends_with(word.as_str()));
            let outside = &letters[..letters.len() - rest.map_or(0, CompactString::len)];
            elsewhere.extend(outside.chars().filter(|_| !candidates.contains(letters)).map(|letter| (letter, true)));
        }
        let is_name = |word: &CompactString| {
            let capitals = word.chars().all(|letter| letter.is_ascii_uppercase());
            word.chars().any(|letter| !elsewhere.contains_key(&letter)) && (word.len() > 2 || capitals)
                || (capitals && word.contains("SS"))
                || word.len() > 3 && !capitals
        };
        self.names.extend(candidates.into_iter().filter(is_name));
    }

    fn collect_runs(
        &mut self,
        tree: &Tree,
        runs: &mut FxHashSet<CompactString>,
        candidates: &mut FxHashSet<CompactString>,
    ) {
        let row = factors(tree);
        let mut at = 0;
        while let Some(factor) = row.get(at) {
            let letters = run(&row[at..]);
            let end = at + letters.len().max(1);
            if let Some((Operator::Sum, lower, upper)) = limits(factor.tree) {
                let unfinished = end == row.len() || (lower.is_none() && upper.is_some());
                self.sigma_is_name |= unfinished && !is_range(lower) && !matches!(factor.tree.form, Form::Big(_));
            }
            if letters.is_empty() {
                factor.tree.each_child(&mut |child| self.collect_runs(child, runs, candidates));
            } else {
                let called =
                    letters.len() > 2 && argument(row.get(end)).is_some() && !letters.contains(['x', 'y', 'X']);
                if (called || letters.contains("SS")) && is_unspaced(&row[at..end]) && builtin_in(&letters).is_none() {
                    candidates.insert(letters.clone());
                }
                runs.insert(letters);
            }
            at = end;
        }
    }

    /// `tree`, with each run that is a name made a word, and each Σ made what it is.
    pub fn respell<'t>(&self, tree: &'t Tree) -> Cow<'t, Tree> {
        if !self.is_misspelt(tree) {
            return Cow::Borrowed(tree);
        }
        let mut tree = tree.clone();
        self.mend(&mut tree);
        Cow::Owned(tree)
    }

    fn is_misspelt(&self, tree: &Tree) -> bool {
        let has_misspelt_part = |factor: &Factor| {
            let mut found = false;
            factor.tree.each_child(&mut |child| found = found || self.is_misspelt(child));
            found
        };
        match tree.form {
            Form::Number(_) | Form::Letter(_) | Form::Word(_) | Form::Mark(_) => false,
            _ => {
                let row = factors(tree);
                (0..row.len()).any(|at| self.respelt(&row[at..]).is_some()) || row.iter().any(has_misspelt_part)
            }
        }
    }

    fn mend(&self, tree: &mut Tree) {
        let row = factors(tree);
        let mut parts = Vec::new();
        let mut at = 0;
        while let Some(factor) = row.get(at) {
            let (mut part, length) = self.respelt(&row[at..]).unwrap_or_else(|| (factor.tree.clone(), 1));
            if limits(&part).is_none() || matches!(part.form, Form::Big(_)) {
                part.each_child_mut(&mut |child| self.mend(child));
            }
            parts.push(crate::syntax::Joined::new(factor.by, part));
            at += length;
        }
        drop(row);
        tree.form = match <[_; 1]>::try_from(parts) {
            Ok([only]) => only.tree.form,
            Err(parts) => Form::Product(parts),
        };
    }

    /// What the first factors of `row` really are, and how many they are.
    fn respelt(&self, row: &[Factor]) -> Option<(Tree, usize)> {
        let first = row.first()?.tree;
        if let Some(form) = self.sigma(row) {
            return Some((Tree { span: first.span.clone(), form }, 1));
        }
        letter(first).and(scripted_letter(row.get(1)?.tree))?;
        let letters = run(row);
        let is_word = |&length: &usize| {
            let applied = argument(row.get(length)).is_some() || matches!(&letters[..length], "log" | "ln");
            self.names.contains(&letters[..length])
                || (length == letters.len() && is_unknown_function(&letters, row))
                || (applied && Builtin::named(&letters[..length]).is_some() && is_unspaced(&row[..length]))
        };
        let length = (2..=letters.len()).rev().find(is_word)?;
        let last = row[length - 1].tree;
        let span = first.span.start..last.span.end;
        let word = Tree { span: span.clone(), form: Form::Word(letters[..length].into()) };
        let form = match &last.form {
            Form::Scripts(scripts) => Form::Scripts(Scripts { base: word, ..(**scripts).clone() }.into()),
            _ => word.form,
        };
        Some((Tree { span, form }, length))
    }

    /// Σ is a sum if it has a range. Otherwise it is one before an indexed term, unless it is a name elsewhere.
    fn sigma(&self, row: &[Factor]) -> Option<Form> {
        let (first, rest) = row.split_first()?;
        let (operator, lower, upper) = limits(first.tree)?;
        let by_index = lower.is_none_or(|lower| letter(lower).is_some_and(is_usual_index));
        let indexed = || by_index && (lower.is_some() || upper.is_none()) && rest.iter().any(|f| has_index(f.tree));
        let (sub, sup) = (|| lower.cloned(), || upper.cloned());
        if matches!(first.tree.form, Form::Big(_)) {
            let is_name = self.sigma_is_declared
                && match lower {
                    Some(lower) => !rest.iter().any(|factor| any(factor.tree, &mut |part| part == lower)),
                    None => upper.is_some() || first.tree.span.len() == 'Σ'.len_utf8(),
                };
            let base = Tree { span: first.tree.span.clone(), form: Form::Letter('Σ') };
            (is_name && !is_range(lower) && !indexed()).then(|| match (lower, upper) {
                (None, None) => base.form,
                _ => Form::Scripts(Scripts { base, sub: sub(), primes: 0, sup: sup() }.into()),
            })
        } else {
            (is_range(lower) || (!self.sigma_is_name && operator == Operator::Sum && indexed()))
                .then(|| Form::Big(Big { operator: Ok(operator), lower: sub(), upper: sup() }.into()))
        }
    }
}

/// The known function with which `letters` end.
fn builtin_in(letters: &str) -> Option<Builtin> {
    (0..letters.len().saturating_sub(1)).find_map(|start| Builtin::named(&letters[start..]))
}

/// erf(x): a word in lower case, before a bracket that no product would need.
fn is_unknown_function(letters: &str, row: &[Factor]) -> bool {
    letters.len() > 2
        && letters.chars().all(|letter| letter.is_ascii_lowercase())
        && argument(row.get(letters.len())).is_some_and(|(_, inside)| super::usage::is_plain_argument(inside))
        && is_unspaced(&row[..letters.len()])
        && builtin_in(letters).is_none()
}
