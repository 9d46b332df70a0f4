//! What stands on an atom: subscripts, superscripts, primes, `!` and combining accents.

use std::rc::Rc;

use nom::Parser;
use nom::sequence::delimited;

use super::{argument, is_empty, signed};
use crate::syntax::read::derivative;
use crate::syntax::read::input::{Input, Parsed, just, nested};
use crate::syntax::read::token::Kind;
use crate::syntax::{Dialect, Form, Scripts, Tree};
use crate::term::Accent;

/// Puts on `base` the scripts that follow it.
pub fn scripts<'a>(input: Input<'a>, mut base: Tree) -> Parsed<'a> {
    if !input.peek(0).is_script() {
        return Ok((input, base));
    }
    let start = base.span.start;
    let mut rest = input;
    // Whether `base` is a `Scripts` that these tokens made, and so may take more.
    let mut is_open = false;
    while rest.peek(0).is_script() {
        let (after, script) = script(rest)?;
        let form = match (script, base.form) {
            (Script::Empty, form) => form,
            (Script::Sub(sub), Form::Scripts(open)) if is_open && open.sub.is_none() => {
                Form::Scripts(Scripts { sub: Some(sub), ..Rc::unwrap_or_clone(open) }.into())
            }
            (Script::Sup(primes, sup), Form::Scripts(open)) if is_open && open.sup.is_none() => {
                Form::Scripts(Scripts { primes: open.primes + primes, sup, ..Rc::unwrap_or_clone(open) }.into())
            }
            (script, form) => {
                rest =
                    if is_open || !matches!(script, Script::Sub(_) | Script::Sup(..)) { rest.deeper()? } else { rest };
                is_open = matches!(script, Script::Sub(_) | Script::Sup(..));
                script.on(Tree { span: base.span, form })
            }
        };
        rest = after.within(rest);
        base = Tree { span: start..rest.read_to, form };
    }
    Ok((rest.within(input), derivative::subscripted(base)))
}

pub enum Script {
    Sub(Tree),
    /// Primes, and what follows them.
    Sup(usize, Option<Tree>),
    Factorial,
    Accent(Accent),
    Empty,
}

impl Script {
    pub fn on(self, base: Tree) -> Form {
        match self {
            Script::Sub(sub) => Form::Scripts(Scripts { base, sub: Some(sub), primes: 0, sup: None }.into()),
            Script::Sup(primes, sup) => Form::Scripts(Scripts { base, sub: None, primes, sup }.into()),
            Script::Factorial => Form::Factorial(base.into()),
            Script::Accent(accent) => Form::Accented(accent, base.into()),
            Script::Empty => base.form,
        }
    }
}

fn script(input: Input) -> Parsed<Script> {
    let rest = input.advance();
    let written = |script: fn(Tree) -> Script| move |tree| if is_empty(&tree) { Script::Empty } else { script(tree) };
    match input.peek(0) {
        Kind::Sub => script_argument.map(written(Script::Sub)).parse(rest),
        Kind::Sup => match primes(rest) {
            Ok((rest, count)) => Ok((rest, Script::Sup(count, None))),
            Err(_) => exponent.map(written(|sup| Script::Sup(0, Some(sup)))).parse(rest),
        },
        Kind::Bang => Ok((rest, Script::Factorial)),
        Kind::Combining(accent) => Ok((rest, Script::Accent(accent))),
        _ => Ok((rest, Script::Sup(1, None))),
    }
}

/// The `\prime` or `{\prime\prime}` of a superscript.
fn primes(input: Input) -> Parsed<usize> {
    let several = delimited(just(Kind::Group), nom::multi::many1_count(just(Kind::Prime)), just(Kind::EndGroup));
    nom::branch::alt((just(Kind::Prime).map(|_| 1), several)).parse(input)
}

/// In plain text `x^-1` takes the sign, and `2^2^3` is a tower.
fn exponent(input: Input) -> Parsed {
    if input.dialect == Dialect::Latex {
        return script_argument(input);
    }
    if input.peek(0) == Kind::MINUS && input.touches() && input.peek(1).starts_operand() {
        return signed(input, exponent, exponent);
    }
    let (rest, base) = script_argument(input)?;
    let is_transpose = |kind| matches!(kind, Kind::Letter('T') | Kind::Mark('⊤'));
    let is_caret = |input: Input| !input.span().is_empty();
    if rest.peek(0) != Kind::Sup
        || !is_caret(rest)
        || !is_caret(input)
        || is_transpose(input.peek(0))
        || is_transpose(rest.peek(1))
    {
        return Ok((rest, base));
    }
    let (rest, sup) = nested(exponent)(rest.advance())?;
    input.tree(rest, Script::Sup(0, Some(sup)).on(base))
}

pub fn script_argument(input: Input) -> Parsed {
    if let Some(mark) = input.peek(0).as_mark() {
        return input.tree(input.advance(), Form::Mark(mark));
    }
    argument(input.in_script()).map(|(rest, tree)| (rest.within(input), tree))
}
