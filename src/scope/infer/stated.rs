//! Sizes that a document states in words: "X is an n × p matrix", "the p × 1 coefficients β".

use crate::document::{Content, Document};
use crate::scope::written::{Written, items};
use crate::syntax::{Declaration, Form, Formula, Joined, Times, Tree};

/// The most words between a size and its name.
const MOST_WORDS: usize = 4;

/// The most statements of size that are read in one document.
const MOST_STATED: usize = 512;

const ARTICLES: [&str; 3] = ["a", "an", "the"];
const VERBS: [&str; 5] = ["is", "are", "be", "as", "denotes"];
const NOUNS: [&str; 8] =
    ["matrix", "matrices", "vector", "vectors", "coefficients", "structure", "covariance", "weights"];

/// The words of `prose`, without the targets of links. `None` if there are many, or a clause ends among them.
fn phrase(prose: &str) -> Option<Vec<&str>> {
    let words = prose.split_whitespace().take(MOST_WORDS + 1).map(|word| word.split("](").next().unwrap_or(word));
    let words: Vec<&str> = words.map(|word| word.trim_matches(['[', ']', '*', '_', '-'])).collect();
    let is_word = |word: &&str| word.chars().all(|letter| letter.is_alphabetic() || letter == '-');
    (words.len() <= MOST_WORDS && words.iter().all(is_word)).then_some(words)
}

/// The rows and columns of "n × p", and of "n" before "-dimensional vector".
fn size(formula: &Formula, after: &str) -> Option<(Tree, Tree)> {
    let [chain] = &formula.chains[..] else { return None };
    let tree = chain.first.as_ref()?.as_ref().ok().filter(|_| chain.links.is_empty())?;
    let cross =
        if let Form::Product(row) = &tree.form { row.iter().position(|part| part.by == Times::Cross) } else { None };
    let (Form::Product(row), Some(cross)) = (&tree.form, cross) else {
        let mut noun = after.strip_prefix("-dimensional")?.split_whitespace().take(2);
        return noun.any(|word| word.starts_with("vector")).then(|| (tree.clone(), Form::Number("1".into()).into()));
    };
    let product = |parts: &[Joined<Times>]| match parts {
        [only] => only.tree.clone(),
        _ => Form::Product(parts.iter().map(|part| Joined::new(Times::Beside, part.tree.clone())).collect()).into(),
    };
    let (rows, columns) = row.split_at(cross);
    columns[1..].iter().all(|part| part.by == Times::Beside).then(|| (product(rows), product(columns)))
}

/// The names with which `formula` starts.
fn names(formula: &Formula) -> Vec<Tree> {
    let first = formula.chains.iter().take(1).flat_map(|chain| chain.first.iter().flatten());
    first.flat_map(items).filter(|name| Written::of(name).is_some_and(|name| name.sup.is_none())).cloned().collect()
}

/// The shapes that the prose gives to names. `formulas` has one for each block. A name with two gets neither.
pub fn stated_shapes(document: &Document, formulas: &[Formula]) -> Vec<Declaration> {
    let prose = |place: Option<usize>| match document.blocks.get(place?)?.content {
        Content::Prose(prose) => Some(prose),
        _ => None,
    };
    let inline = |place: Option<usize>| match document.blocks.get(place?)?.content {
        Content::Inline(_) => formulas.get(place?),
        _ => None,
    };
    let mut stated: Vec<(Tree, (Tree, Tree))> = Vec::new();
    for place in 0..formulas.len() {
        let after = prose(Some(place + 1)).unwrap_or_default();
        let Some(size) = inline(Some(place)).and_then(|formula| size(formula, after)) else { continue };
        let is_said_of = prose(place.checked_sub(1)).and_then(phrase).is_some_and(|words| {
            words.first().is_some_and(|verb| VERBS.contains(verb)) && words.iter().any(|word| ARTICLES.contains(word))
        });
        let is_named = phrase(after).is_some_and(|words| words.last().is_some_and(|noun| NOUNS.contains(noun)));
        let subjects = [place.checked_sub(2).filter(|_| is_said_of), is_named.then_some(place + 2)];
        let subjects = subjects.into_iter().filter_map(inline).flat_map(names);
        stated.extend(subjects.map(|name| (name, size.clone())));
    }
    stated.truncate(MOST_STATED);
    let is_steady = |(name, size): &&(Tree, _)| stated.iter().all(|(other, own)| other != name || own == size);
    let declare = |(name, (rows, columns)): &(Tree, (Tree, Tree))| Declaration::Shaped {
        names: vec![name.clone()],
        rows: rows.clone(),
        columns: Some(columns.clone()),
    };
    stated.iter().filter(is_steady).map(declare).collect()
}
