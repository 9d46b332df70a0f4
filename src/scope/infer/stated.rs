//! What a document states in words: "X is an n × p matrix", "the p × 1 coefficients β", "logs are to base 2".

use rustc_hash::FxHashSet;

use crate::document::{Content, Document};
use crate::scope::prose::without_link;
use crate::scope::survey::sides;
use crate::scope::written::{Written, items};
use crate::syntax::{Declaration, Form, Formula, Joined, Times, Tree};
use crate::term::Spelling;

/// The most words between a size and its name.
const MOST_WORDS: usize = 4;

/// The most statements of size that are read in one document.
const MOST_STATED: usize = 512;

const ARTICLES: [&str; 3] = ["a", "an", "the"];
const VERBS: [&str; 5] = ["is", "are", "be", "as", "denotes"];
const PREPOSITIONS: [&str; 6] = ["of", "in", "for", "by", "from", "to"];
const NOUNS: [&str; 8] =
    ["matrix", "matrices", "vector", "vectors", "coefficients", "structure", "covariance", "weights"];

/// What a document's words say of its names.
#[derive(Default)]
pub struct Stated {
    pub shapes: Vec<Declaration>,
    /// Matrices whose sizes aren't given.
    pub matrices: Vec<Spelling>,
    pub base_of_logarithms: Option<u8>,
}

impl Stated {
    /// `formulas` has one for each block.
    pub fn new(document: &Document, formulas: &[Formula]) -> Self {
        let text = Text(document, formulas);
        Stated { shapes: stated_shapes(text), matrices: stated_matrices(text), base_of_logarithms: stated_base(text) }
    }
}

/// The words of `prose`, without the targets of links. `None` if there are many, or a clause ends among them.
fn phrase(prose: &str) -> Option<Vec<&str>> {
    let words = prose.split_whitespace().take(MOST_WORDS + 1).map(without_link);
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

/// A document, with a formula for each of its blocks.
#[derive(Clone, Copy)]
struct Text<'a>(&'a Document<'a>, &'a [Formula]);

impl<'a> Text<'a> {
    fn prose(self, place: Option<usize>) -> Option<&'a str> {
        match self.0.blocks.get(place?)?.content {
            Content::Prose(prose) => Some(prose),
            _ => None,
        }
    }

    fn inline(self, place: Option<usize>) -> Option<&'a Formula> {
        match self.0.blocks.get(place?)?.content {
            Content::Inline(_) => self.1.get(place?),
            _ => None,
        }
    }

    /// Whether the words from `place` on run "be square matrices" or "is an n × n matrix".
    fn calls_it_matrix(self, place: usize) -> bool {
        let sized = self.inline(Some(place + 1)).and_then(|formula| size(formula, "")).and(self.prose(Some(place + 2)));
        let mut words = self.prose(Some(place)).into_iter().chain(sized).flat_map(str::split_whitespace);
        words.next().is_some_and(|verb| VERBS.contains(&verb))
            && words.take(MOST_WORDS).take_while(|word| !PREPOSITIONS.contains(word)).any(is_matrix_noun)
    }
}

fn is_matrix_noun(word: &str) -> bool {
    matches!(without_link(word).trim_matches(|letter: char| !letter.is_alphabetic()), "matrix" | "matrices")
}

/// The capitals that the prose calls matrices: "the matrix A", "let A and B be square matrices".
///
/// Only those that meet in one side count. On its own, a matrix behaves as a number does.
fn stated_matrices(text @ Text(_, formulas): Text) -> Vec<Spelling> {
    let mut stated = FxHashSet::default();
    let mut first = 0;
    for place in (0..formulas.len()).filter(|&place| text.inline(Some(place)).is_some()) {
        let is_joined = |words: &str| matches!(words.trim(), "and" | "," | ", and");
        if !(text.prose(place.checked_sub(1)).is_some_and(is_joined) && text.inline(place.checked_sub(2)).is_some()) {
            first = place;
        }
        let noun = text.prose(first.checked_sub(1)).and_then(|words| words.split_whitespace().next_back());
        let around = [first.checked_sub(1), Some(place + 1)].into_iter().filter_map(|place| text.prose(place));
        let listed = match noun {
            _ if around.into_iter().any(|words| words.contains("diagonal matri") || words.contains("commuting")) => {
                continue;
            }
            Some("matrices") => place..=place,
            Some("matrix") if first == place => place..=place,
            _ if text.calls_it_matrix(place + 1) => first..=place,
            _ => continue,
        };
        for name in listed.filter_map(|place| text.inline(Some(place))).flat_map(names) {
            let stem = Written::of(&name).filter(|name| name.sub.is_none()).map(|name| name.stem);
            stated.extend(stem.filter(Spelling::is_capital));
        }
    }
    let mut meeting = FxHashSet::default();
    for side in formulas.iter().filter(|_| stated.len() > 1).flat_map(sides) {
        let mut met = FxHashSet::default();
        side.each(&mut |part| met.extend(Written::of(part).map(|name| name.stem).filter(|stem| stated.contains(stem))));
        if met.len() > 1 {
            meeting.extend(met);
        }
    }
    meeting.into_iter().collect()
}

/// The shapes that the prose gives to names. A name with two gets neither.
fn stated_shapes(text @ Text(_, formulas): Text) -> Vec<Declaration> {
    let (prose, inline) = (|place| text.prose(place), |place| text.inline(place));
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

/// The base of `log`, after "all logarithms are to base 2" or "log means log₂", unless some are called natural.
fn stated_base(text @ Text(document, formulas): Text) -> Option<u8> {
    let base = |word: &str| match word.trim_matches(|letter: char| !letter.is_alphanumeric()) {
        "2" | "two" => Some(2),
        "10" | "ten" => Some(10),
        _ => None,
    };
    let written = |place: Option<usize>| match &document.blocks.get(place?)?.content {
        Content::Inline(formula) => Some(formula.text().trim()),
        _ => None,
    };
    let base = (0..formulas.len()).find_map(|place| {
        let (prose, next) = (text.prose(Some(place))?, written(Some(place + 1)));
        if written(place.checked_sub(1)) == Some(r"\log")
            && matches!(prose.trim(), "means" | "denotes" | "is" | "stands for")
        {
            return base(next?.strip_prefix(r"\log_")?);
        }
        let said =
            ["logarithms are ", "Logarithms are ", "logs are "].iter().find_map(|verb| prose.split_once(verb))?.1;
        let mut words = said.split_whitespace().skip_while(|word| ["taken", "to", "in", "with", "the"].contains(word));
        words.next().filter(|word| *word == "base").and(words.next().or(next)).and_then(base)
    });
    base.filter(|_| {
        !(0..formulas.len()).filter_map(|place| text.prose(Some(place))).any(|prose| prose.contains("natural"))
    })
}
