//! The grammar of expressions, with a function for each production.
//!
//! ```text
//! stacked   = list (("\over" | "\choose") list)?
//! list      = compared (("," | ";" | ":" | "|" | "‖") compared)*
//! compared  = sum (relation sum)*
//! sum       = sign? term (sign term)*
//! term      = sign term | product
//! product   = factor (times? operand)*
//! operand   = factor | sign product          a sign only after an operator: a·−b, Σ −xᵢ
//! factor    = big limits | "|" limits | atom script*
//! script    = "_" argument | "^" exponent | "′" | "!" | combining accent
//! atom      = number | letter | word | mark | dots | bracket | group | command | matrix
//! bracket   = open stacked? close
//! group     = "{" stacked "}"
//! command   = prefix option? argument+       \frac, \sqrt, \hat, \mathbf, …
//! argument  = group | "(" stacked ")" | atom
//! matrix    = begin row ("\\" row)* end
//! row       = list? ("&" list?)*
//! ```
//!
//! The next token or two always choose the production, so nothing is read twice.

mod command;
mod matrix;
mod script;

use nom::Parser;
use nom::combinator::{all_consuming, opt};
use nom::sequence::{preceded, terminated};

use self::command::command;
use self::matrix::{cases, matrix};
use self::script::{script_argument, scripts};
use super::derivative;
use super::input::{Fault, Input, Parsed, expect, just, nested, token};
use super::token::Kind;
use crate::finding::Span;
use crate::syntax::symbols::{SUBSCRIPT, SUPERSCRIPT};
use crate::syntax::{Big, Bracket, Comparison, Connective, Form, Joined, Plus, Scripts, Separator, Times, Tree};
use crate::term::Operator;

/// Reads all of `input`.
pub fn side(input: Input) -> Result<Tree, Fault> {
    match all_consuming(stacked).parse(input) {
        Ok((_, tree)) => Ok(tree),
        Err(nom::Err::Error(fault) | nom::Err::Failure(fault)) => Err(fault),
        Err(nom::Err::Incomplete(_)) => Err(Fault::Expected("an expression", input)),
    }
}

fn stacked(input: Input) -> Parsed {
    let bar = token(|kind| matches!(kind, Kind::Over | Kind::Choose).then_some(kind));
    match (list, opt((bar, list))).parse(input)? {
        (rest, (tree, None)) => Ok((rest, tree)),
        (rest, (top, Some(((Kind::Over, _), bottom)))) => input.tree(rest, derivative::fraction(top, bottom)),
        (rest, (top, Some((_, bottom)))) => input.tree(rest, Form::Binomial(top.into(), bottom.into())),
    }
}

/// `(sign part)*`.
fn joined<'a, T>(
    sign: impl Fn(Input<'a>) -> Parsed<'a, (T, Span)>,
    part: impl Fn(Input<'a>) -> Parsed<'a>,
) -> impl Parser<Input<'a>, Output = Vec<Joined<T>>, Error = Fault<'a>> {
    let one = (sign, part).map(|((by, sign), tree)| Joined { by, sign, tree });
    nom::multi::fold_many0(one, Vec::new, |mut parts, part| {
        parts.push(part);
        parts
    })
}

fn list(input: Input) -> Parsed {
    let (rest, (first, mut items)) = (compared, joined(separator, compared)).parse(input)?;
    if items.is_empty() {
        return Ok((rest, first));
    }
    items.insert(0, Joined::new(Separator::Comma, first));
    input.tree(rest, Form::List(items))
}

/// Punctuation at the end of a matrix's entry separates nothing.
fn separator(input: Input) -> Parsed<(Separator, Span)> {
    let ends_entry = matches!(input.peek(1), Kind::NextEntry | Kind::NextRow | Kind::End);
    token(move |kind| match kind {
        Kind::Separator(separator) if !ends_entry => Some(separator),
        _ if is_and(kind) => Some(Separator::Comma),
        _ => None,
    })(input)
}

fn is_and(kind: Kind) -> bool {
    matches!(kind, Kind::Text(words) if words.trim_matches([' ', ',']) == "and")
}

fn compared(input: Input) -> Parsed {
    let relation = token(|kind| match kind {
        Kind::Compare(comparison) => Some(comparison),
        Kind::Connect(Connective::Implies) => Some(Comparison::Other('⟹')),
        Kind::Connect(Connective::Equivalent) => Some(Comparison::Other('⟺')),
        _ => None,
    });
    let (rest, (first, others)) = (sum, joined(relation, sum)).parse(input)?;
    if others.is_empty() { Ok((rest, first)) } else { input.tree(rest, Form::Compared(first.into(), others)) }
}

fn sign(input: Input) -> Parsed<(Plus, Span)> {
    token(|kind| match kind {
        Kind::Plus(sign) if !stands_alone(input) => Some(sign),
        _ => None,
    })(input)
}

/// Whether the next token is an operator that ends a script, and so a mark: x⁺, yᵢ., β**.
fn stands_alone(input: Input) -> bool {
    let is_last = || matches!(input.peek(1), Kind::EndGroup | Kind::Separator(Separator::Comma));
    let is_repeated = || input.peek(1) == input.peek(0);
    input.in_script
        && input.peek(0).as_mark().is_some()
        && (is_last() || is_repeated() || input.peek(0) == Kind::Period)
}

fn sum(input: Input) -> Parsed {
    let (rest, (lead, first, mut terms)) = (opt(sign), term, joined(sign, term)).parse(input)?;
    let first = match lead {
        None if terms.is_empty() => return Ok((rest, first)),
        None => Joined::new(Plus::Add, first),
        Some((by, sign)) => Joined { by, sign, tree: first },
    };
    terms.insert(0, first);
    input.tree(rest, Form::Sum(terms))
}

fn term(input: Input) -> Parsed {
    signed(input, term, product)
}

/// `after` with a sign before it, or else `plain`.
fn signed<'a>(input: Input<'a>, after: fn(Input<'a>) -> Parsed<'a>, plain: fn(Input<'a>) -> Parsed<'a>) -> Parsed<'a> {
    let Ok((rest, (by, sign))) = sign(input) else { return plain(input) };
    let (rest, tree) = nested(after)(rest)?;
    input.tree(rest, Form::Sum(vec![Joined { by, sign, tree }]))
}

fn product(input: Input) -> Parsed {
    let (mut rest, first) = factor(input)?;
    if times(rest, &first).is_none() {
        return Ok((rest, first));
    }
    let mut factors = vec![Joined::new(Times::Beside, first)];
    while let Some((last, by)) = factors.last().and_then(|last| Some((&last.tree, times(rest, &last.tree)?))) {
        let start = rest.span().start;
        let (sign, next) = if by == Times::Beside { (start..start, rest) } else { (rest.span(), rest.advance()) };
        // What follows an operator lies inside it once the row is given its meaning.
        let nests =
            by == Times::Slash || (by == Times::Beside && (is_operator(last) || matches!(last.form, Form::Word(_))));
        let next = if nests { next.deeper()? } else { next };
        let (after, tree) = signed(next, if by == Times::Slash { factor } else { product }, factor)?;
        factors.push(Joined { by, sign, tree });
        derivative::contract(&mut factors);
        rest = after;
    }
    input.tree(rest.within(input), row_of(factors).form)
}

/// The product of `factors`, or the only one.
pub fn row_of(mut factors: Vec<Joined<Times>>) -> Tree {
    let span =
        factors.first().zip(factors.last()).map_or(0..0, |(first, last)| first.tree.span.start..last.tree.span.end);
    if let Some(first) = factors.first_mut() {
        (first.by, first.sign) = (Times::Beside, span.start..span.start);
    }
    match <[_; 1]>::try_from(factors) {
        Ok([only]) => only.tree,
        Err(factors) => Tree { span, form: Form::Product(factors) },
    }
}

/// How the next factor is joined to `last`, if there is one.
fn times(input: Input, last: &Tree) -> Option<Times> {
    match input.peek(0) {
        Kind::Separator(_) | Kind::Compare(_) => None,
        _ if stands_alone(input) => Some(Times::Beside),
        // 10 000 is not 10·000.
        Kind::Number(_) if matches!(last.form, Form::Number(_)) && !input.in_script => None,
        Kind::Times(by) => Some(by),
        Kind::Star => Some(Times::Dot),
        Kind::Plus(Plus::Minus) if is_operator(last) => Some(Times::Beside),
        Kind::Evaluated | Kind::Connect(Connective::For | Connective::Words) => Some(Times::Beside),
        kind => (kind.starts_operand() && !is_and(kind)).then_some(Times::Beside),
    }
}

fn is_operator(tree: &Tree) -> bool {
    matches!(&tree.form, Form::Big(_)) || matches!(&tree.form, Form::Derivative(derivative) if derivative.of.is_none())
}

fn factor(input: Input) -> Parsed {
    match input.peek(0) {
        Kind::Big(operator) => {
            let (rest, (lower, upper)) = limits(input.advance())?;
            input.tree(rest, Form::Big(Big { operator, lower, upper }.into()))
        }
        Kind::Capital(letter, operator) => capital(input, letter, operator),
        Kind::Evaluated => evaluated(input),
        _ => atom(input).and_then(|(rest, base)| scripts(rest, base)),
    }
}

fn evaluated(input: Input) -> Parsed {
    match limits(input.advance())? {
        (rest, (Some(lower), upper)) => input.tree(rest, Form::Evaluated(lower.into(), upper.map(Box::new))),
        (rest, _) => rest.expected("a lower limit"),
    }
}

fn limits(input: Input) -> Parsed<(Option<Tree>, Option<Tree>)> {
    let lower = || opt(preceded(just(Kind::Sub), script_argument));
    let (rest, (first, upper)) = (lower(), opt(preceded(just(Kind::Sup), script_argument))).parse(input)?;
    let (rest, lower) = if first.is_some() { (rest, first) } else { lower().parse(rest)? };
    let written = |limit: Option<Tree>| limit.filter(|limit| !is_empty(limit));
    Ok((rest, (written(lower), written(upper))))
}

/// Σ is a sum before an operand, and a name in Σ⁻¹ or at the end of a term.
fn capital(input: Input, letter: char, operator: Operator) -> Parsed {
    let (rest, (lower, upper)) = limits(input.advance())?;
    let acts = rest.peek(0).starts_operand() || (rest.peek(0) == Kind::MINUS && (lower.is_some() || rest.touches()));
    let is_bounded = lower.as_ref().is_some_and(|lower| matches!(lower.form, Form::Compared(..)));
    if is_bounded || (acts && (lower.is_some() || upper.is_none())) {
        return input.tree(rest, Form::Big(Big { operator: Ok(operator), lower, upper }.into()));
    }
    let base = Tree { span: input.span(), form: Form::Letter(letter) };
    if lower.is_none() && upper.is_none() {
        return scripts(rest, base);
    }
    let (rest, name) = input.tree(rest, Form::Scripts(Scripts { base, sub: lower, primes: 0, sup: upper }.into()))?;
    scripts(rest, name)
}

fn argument(input: Input) -> Parsed {
    match input.peek(0) {
        Kind::Group => enclosed(input, Kind::EndGroup, "`}`"),
        Kind::Open(Bracket::Round) => enclosed(input, Kind::Close(Bracket::Round), "`)`"),
        _ => nested(atom)(input),
    }
}

/// What stands between the next token and `close`.
fn enclosed<'a>(input: Input<'a>, close: Kind<'a>, name: &'static str) -> Parsed<'a> {
    terminated(inside, expect(close, name)).parse(input.advance())
}

/// What stands in brackets. Nothing is an empty list.
fn inside(input: Input) -> Parsed {
    match input.peek(0) {
        Kind::EndGroup | Kind::Close(_) | Kind::NextEntry | Kind::NextRow | Kind::End => {
            Ok((input, Tree { span: input.read_to..input.read_to, form: Form::List(Vec::new()) }))
        }
        // Most scripts and arguments are one letter or number.
        Kind::Letter(_) | Kind::Number(_) if matches!(input.peek(1), Kind::EndGroup) => nested(atom)(input),
        _ => nested(stacked)(input),
    }
}

fn is_empty(tree: &Tree) -> bool {
    matches!(&tree.form, Form::List(items) if items.is_empty())
}

fn atom(input: Input) -> Parsed {
    let is_placeholder =
        matches!(input.peek(1), Kind::Close(_) | Kind::Separator(_)) && !matches!(input.peek(0), Kind::Plus(_));
    let form = match input.peek(0) {
        Kind::Number(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => Form::Number(digits.into()),
        Kind::Number(digits) => Form::Number(digits.chars().filter_map(digit).collect()),
        Kind::Letter(letter) | Kind::Capital(letter, _) => Form::Letter(letter),
        Kind::Word(word) => Form::Word(word.into()),
        Kind::Text(words) => text(words),
        Kind::Mark(mark) => Form::Mark(mark),
        Kind::Connect(Connective::For) => Form::Mark('∀'),
        Kind::Connect(Connective::Words) => Form::Mark('∃'),
        Kind::Dots => Form::Dots,
        Kind::Open(bracket) => return bracketed(input, bracket),
        Kind::Group => return group(input),
        Kind::Prefix(prefix) => return command(input, prefix),
        Kind::Begin(environment) => return matrix(input, environment),
        kind => match kind.as_mark() {
            Some(mark) if input.in_script || is_placeholder => Form::Mark(mark),
            _ => return input.expected("an expression"),
        },
    };
    input.tree(input.advance(), form)
}

/// A digit or the point, at full size. What groups thousands is dropped.
fn digit(symbol: char) -> Option<char> {
    let plain = SUBSCRIPT.plain(symbol).or_else(|| SUPERSCRIPT.plain(symbol)).unwrap_or(symbol);
    (plain.is_ascii_digit() || plain == '.').then_some(plain)
}

fn text(words: &str) -> Form {
    let words = words.trim_matches([' ', '~']);
    let is_number = words.bytes().all(|byte| byte.is_ascii_digit());
    match words {
        _ if is_number => Form::Number(words.into()),
        "arg max" | "arg\\,max" => Form::Word("argmax".into()),
        "arg min" | "arg\\,min" => Form::Word("argmin".into()),
        _ if words.contains(char::is_whitespace) => Form::Text(words.into()),
        _ => Form::Word(words.into()),
    }
}

fn bracketed(input: Input, bracket: Bracket) -> Parsed {
    let (rest, inner) = inside(input.advance())?;
    let form = match (bracket, rest.peek(0), inner.form) {
        (Bracket::Curly, Kind::Close(Bracket::Invisible), Form::Matrix(rows)) => cases(rows),
        (Bracket::Invisible, Kind::Close(_), form) => {
            let (rest, bar) = evaluated(rest)?;
            let mut factors = match form {
                Form::Product(factors) => factors,
                form => vec![Joined::new(Times::Beside, unseen(Tree { span: inner.span, form }))],
            };
            factors.push(Joined::new(Times::Beside, bar));
            return input.tree(rest, Form::Bracket(bracket, row_of(factors).into()));
        }
        (Bracket::Round | Bracket::Square, Kind::Close(close), form @ Form::Matrix(_)) if close == bracket => form,
        (_, Kind::Close(close), form) if close == bracket => {
            Form::Bracket(bracket, Tree { span: inner.span, form }.into())
        }
        (Bracket::Round | Bracket::Square, Kind::Close(Bracket::Round | Bracket::Square), form @ Form::List(_)) => {
            Form::Bracket(Bracket::HalfOpen, Tree { span: inner.span, form }.into())
        }
        _ => {
            return rest.expected(match bracket {
                Bracket::Round | Bracket::HalfOpen => "`)`",
                Bracket::Square => "`]`",
                Bracket::Curly => "`\\}`",
                Bracket::Angle => "`⟩`",
                Bracket::Bars => "`|`",
                Bracket::DoubleBars => "`‖`",
                Bracket::Floor => "`⌋`",
                Bracket::Ceiling => "`⌉`",
                Bracket::Invisible => "`\\right`",
            });
        }
    };
    input.tree(rest.advance(), form)
}

fn group(input: Input) -> Parsed {
    let (rest, inner) = enclosed(input, Kind::EndGroup, "`}`")?;
    input.tree(rest, unseen(inner).form)
}

/// `tree` as one factor.
fn unseen(tree: Tree) -> Tree {
    match tree.form {
        Form::Sum(_) | Form::Product(_) | Form::List(_) | Form::Compared(..) => {
            Tree { span: tree.span.clone(), form: Form::Bracket(Bracket::Invisible, tree.into()) }
        }
        _ => tree,
    }
}
