//! Expands the macros of a formula as TeX would, and remembers where each token came from.

use super::definition::Macro;
use super::formula::{Formula, Origin};
use super::macros::Macros;
use super::tex;
use crate::finding::Span;

/// How many tokens the macros of one formula may produce.
const MAX_FORMULA_TOKENS: usize = 100_000;

/// How many tokens the macros of a file may produce: this many, and [`TOKENS_PER_BYTE`] for each of its bytes.
const FILE_TOKENS: usize = 2_000_000;
const TOKENS_PER_BYTE: usize = 16;

/// The tokens that the macros of a file may still produce.
pub struct Budget(usize);

impl Budget {
    pub fn for_bytes(bytes: usize) -> Self {
        Budget(FILE_TOKENS + TOKENS_PER_BYTE * bytes)
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

/// A macro call that passed a limit.
pub struct Runaway {
    pub call: Span,
    pub message: String,
}

#[derive(Clone)]
struct Token<'t> {
    text: &'t str,
    origin: Origin,
    expandable: bool,
}

impl Token<'_> {
    fn is_space(&self) -> bool {
        self.text.trim_start().is_empty()
    }
}

pub fn expand<'a>(formula: Formula<'a>, macros: &Macros, budget: &mut Budget) -> Result<Formula<'a>, Runaway> {
    if macros.is_empty()
        || tex::tokens(formula.text()).all(|token| !token.starts_with('\\') || macros.get(token).is_none())
    {
        return Ok(formula);
    }
    let allowed = budget.0.min(MAX_FORMULA_TOKENS);
    let mut input = Input { pending: tokens_in_reverse(&formula), allowance: allowed };
    let expanded = input.expand_into(Formula::new(formula.page()), macros);
    budget.0 -= allowed - input.allowance;
    expanded.map_err(|call| {
        let name = tex::token(&formula.page()[call.start..]);
        let message = if allowed < MAX_FORMULA_TOKENS {
            format!(
                "the file's macros expand past the limit of {TOKENS_PER_BYTE} tokens a byte, so the rest is not read"
            )
        } else {
            format!("`{name}` never stops expanding: it passed the limit of {MAX_FORMULA_TOKENS} tokens")
        };
        Runaway { call, message }
    })
}

fn tokens_in_reverse<'t>(formula: &'t Formula) -> Vec<Token<'t>> {
    let mut tokens = Vec::new();
    for (run, origin) in formula.runs() {
        let mut at = origin.span.start;
        for text in tex::tokens(run) {
            let origin = if origin.copied { Origin::copy(at..at + text.len()) } else { origin.clone() };
            tokens.push(Token { text, origin, expandable: true });
            at += text.len();
        }
    }
    tokens.reverse();
    tokens
}

struct Input<'t> {
    /// The next token is the last.
    pending: Vec<Token<'t>>,
    allowance: usize,
}

impl<'t> Input<'t> {
    /// Fails with the call at which the allowance ran out.
    fn expand_into<'a>(&mut self, mut output: Formula<'a>, macros: &'t Macros) -> Result<Formula<'a>, Span> {
        let mut last_word: Option<Origin> = None;
        while let Some(token) = self.pending.pop() {
            if let Some(meaning) = macros.get(token.text).filter(|_| token.expandable) {
                self.call(&token, meaning)?;
                continue;
            }
            match token.text {
                r"\ensuremath" => self.unwrap_argument(),
                r"\xspace" | r"\[" | r"\]" => {}
                text => {
                    // `\alpha` and then `x` must not run together as `\alphax`.
                    if let Some(word) = last_word.filter(|_| text.starts_with(|c: char| c.is_ascii_alphabetic())) {
                        output.push(" ", Origin { copied: false, ..word });
                    }
                    last_word = tex::is_word(text).then(|| token.origin.clone());
                    output.push(text, token.origin);
                }
            }
        }
        Ok(output)
    }

    fn unwrap_argument(&mut self) {
        let argument = self.argument(&mut 0);
        self.allowance = self.allowance.saturating_sub(argument.len());
        if self.allowance > 0 {
            self.pending.extend(argument.into_iter().rev());
        }
    }

    /// Replaces a macro and its arguments by its body.
    fn call(&mut self, name: &Token<'t>, meaning: &'t Macro) -> Result<(), Span> {
        let mut end = name.origin.span.end;
        if meaning.starred {
            self.pending.pop_if(|token| token.text == "*");
        }
        let mut arguments = Vec::new();
        for default in &meaning.parameters {
            arguments.push(match default {
                Some(_) => self.enclosed("[", "]", &mut end),
                None => Some(self.argument(&mut end)),
            });
        }
        let span = name.origin.span.start..end;
        let call = name.origin.call.as_ref().map_or(span.clone(), |outer| outer.start..outer.end.max(end));
        let origin = Origin { span, copied: false, call: Some(call.clone()) };
        let made = |text| Token { text, origin: origin.clone(), expandable: !meaning.primitive };
        let passed =
            |token: &Token<'t>| Token { origin: Origin { call: Some(call.clone()), ..token.origin.clone() }, ..*token };

        let mut result = Vec::new();
        let mut body = tex::tokens(&meaning.body);
        while let Some(text) = body.next().filter(|_| result.len() < self.allowance) {
            if text != "#" {
                result.push(made(text));
                continue;
            }
            let index = body.next().and_then(|digit| digit.parse::<usize>().ok()?.checked_sub(1));
            match index.and_then(|index| arguments.get(index).zip(meaning.parameters.get(index))) {
                Some((Some(argument), _)) => result.extend(argument.iter().map(passed)),
                Some((None, Some(default))) => result.extend(tex::tokens(default).map(made)),
                _ => result.push(made(text)),
            }
        }
        self.allowance = self.allowance.saturating_sub(1 + result.len().max(meaning.body.len() / 8));
        self.pending.extend(result.into_iter().rev());
        if self.allowance == 0 { Err(call) } else { Ok(()) }
    }

    /// A group's inside, or else one token. Moves `end` past it.
    fn argument(&mut self, end: &mut usize) -> Vec<Token<'t>> {
        self.enclosed("{", "}", end).unwrap_or_else(|| {
            while self.pending.pop_if(|token| token.is_space()).is_some() {}
            self.pending.pop().inspect(|token| *end = token.origin.span.end.max(*end)).into_iter().collect()
        })
    }

    fn enclosed(&mut self, open: &str, close: &str, end: &mut usize) -> Option<Vec<Token<'t>>> {
        let opener = self.pending.iter().rposition(|token| !token.is_space())?;
        if self.pending[opener].text != open {
            return None;
        }
        let mut depth = 0;
        let closer = self.pending[..opener].iter().rposition(|token| {
            let closes = depth == 0 && token.text == close;
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            closes
        });
        let Some(closer) = closer else {
            self.allowance = self.allowance.saturating_sub(opener);
            return None;
        };
        *end = self.pending[closer].origin.span.end.max(*end);
        let inside = self.pending[closer + 1..opener].iter().rev().cloned().collect();
        self.pending.truncate(closer);
        Some(inside)
    }
}
