//! Text pasted from a web page, where only the look of a paragraph tells mathematics from words.

use super::reader::{Landmark, Mark};
use super::tex;

/// Runs of letters that formulas are written with.
const FUNCTIONS: &[&str] = &[
    "abs", "alpha", "beta", "cos", "cov", "delta", "det", "epsilon", "exp", "gamma", "lambda", "lim", "log", "max",
    "min", "prod", "sigma", "sin", "sqrt", "sum", "tan", "theta", "var",
];

/// Words too short to tell from a product of two letters by their shape.
const SHORT_WORDS: &[&str] = &["as", "if", "in", "is", "it", "of", "or", "so", "to", "we"];

const RELATIONS: &[&str] =
    &["=", "<", ">", "≤", "≥", "≠", "≜", "≔", "≡", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq", r"\triangleq"];

/// Each paragraph that is all mathematics, as a display.
pub fn landmarks(text: &str) -> Vec<Landmark> {
    let mut landmarks = Vec::new();
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n').chain([""]) {
        if line.trim().is_empty() {
            let span = start..start + text[start..end].trim_end().len();
            if is_formula(&text[span.clone()]) {
                landmarks.push(Landmark { span: span.clone(), mark: Mark::Display(span) });
            }
            start = end + line.len();
        }
        end += line.len();
    }
    landmarks
}

fn is_formula(paragraph: &str) -> bool {
    let is_delimited = ["$", r"\[", r"\(", r"\begin", "<!--"].iter().any(|opener| paragraph.contains(opener));
    !is_delimited
        && tex::tokens(paragraph).any(|token| RELATIONS.contains(&token))
        && paragraph.contains(char::is_alphanumeric)
        && !items(paragraph).any(is_word)
}

/// Whether three words follow one another, outside any braces.
pub fn has_sentence(text: &str) -> bool {
    let mut run = 0;
    items(text).any(|item| {
        run = if is_word(item) { run + 1 } else { 0 };
        run == 3
    })
}

/// Whether a line reads as the start of a paragraph of prose.
pub fn starts_with_words(line: &str) -> bool {
    let has_sign = || tex::tokens(line).any(|token| token == "&" || RELATIONS.contains(&token));
    has_sentence(line) || items(line.trim_start_matches(['*', '_'])).next().is_some_and(is_word) && !has_sign()
}

/// The runs of letters and the other tokens, without spaces and without what stands in braces.
fn items(mut text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let all = std::iter::from_fn(move || {
        text = text.trim_start();
        let letters = text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
        let item;
        (item, text) = text.split_at(if letters > 0 { letters } else { tex::token(text).len() });
        Some(item).filter(|item| !item.is_empty())
    });
    all.filter(move |&item| {
        depth = (depth + usize::from(item == "{")).saturating_sub(usize::from(item == "}"));
        depth == 0
    })
}

fn is_word(item: &str) -> bool {
    let among = |list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(item));
    // From Cyrillic to Hangul, less the blocks that hold subscripts, accented letters and letter-like signs.
    let is_foreign = |c| matches!(c, '\u{400}'..='\u{1cff}' | '\u{3040}'..='\u{d7ff}');
    let lower_case = item.bytes().filter(u8::is_ascii_lowercase).count();
    let is_pronounceable = item.len() > 2 && lower_case > 1 && item.contains(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'O']);
    item.starts_with(char::is_alphabetic)
        && (item.contains(is_foreign) || among(SHORT_WORDS) || is_pronounceable && !among(FUNCTIONS))
}
