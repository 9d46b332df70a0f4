//! Commands with arguments: fractions, roots, accents, fonts and the `physics` package's derivatives.

use std::rc::Rc;

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::script::{Script, script_argument};
use super::{argument, factor, is_empty, sum, unseen};
use crate::syntax::read::derivative;
use crate::syntax::read::input::{Input, Parsed, expect, just, nested};
use crate::syntax::read::token::{Kind, Prefix};
use crate::syntax::{Big, Bracket, Derivative, Form, Tree};
use crate::term::Accent;

pub fn command(input: Input, prefix: Prefix) -> Parsed {
    let (rest, form) = arguments(input.advance(), prefix)?;
    input.tree(rest, form)
}

/// An argument that may not be empty.
fn operand(input: Input) -> Parsed {
    match argument(input)? {
        (_, tree) if is_empty(&tree) => input.advance().expected("an expression"),
        parsed => Ok(parsed),
    }
}

fn arguments(input: Input, prefix: Prefix) -> Parsed<Form> {
    let close = || expect(Kind::Close(Bracket::Square), "`]`");
    let mut option = opt(delimited(just(Kind::Open(Bracket::Square)), nested(sum), close()));
    let one = |form: &dyn Fn(Box<Tree>) -> Form| operand(input).map(|(rest, tree)| (rest, form(tree.into())));
    match prefix {
        Prefix::Accent(accent) => one(&|tree| Form::Accented(accent, tree)),
        Prefix::DoubleDot => one(&|tree| {
            Form::Accented(
                Accent::Dot,
                Tree { span: tree.span.clone(), form: Form::Accented(Accent::Dot, tree) }.into(),
            )
        }),
        Prefix::Decoration(mark) => one(&|tree| Script::Sup(0, Some(Form::Mark(mark).into())).on(*tree)),
        Prefix::Font(font) => one(&|tree| Form::Styled(font, tree)),
        Prefix::Enclose(bracket) => one(&|tree| Form::Bracket(bracket, tree)),
        Prefix::Root => {
            let (rest, degree) = option.parse(input)?;
            let is_bare = matches!(rest.peek(0), Kind::Letter(_) | Kind::Prefix(_));
            let (rest, radicand) = if is_bare { nested(factor)(rest)? } else { operand(rest)? };
            Ok((rest, Form::Root(radicand.into(), degree.map(Box::new))))
        }
        Prefix::Fraction => (operand, operand).map(|(top, bottom)| derivative::fraction(top, bottom)).parse(input),
        Prefix::Binomial if input.peek(0) == Kind::Open(Bracket::Round) => {
            let pair =
                (nested(sum), expect(Kind::COMMA, "`,`"), nested(sum), expect(Kind::Close(Bracket::Round), "`)`"));
            pair.map(|(top, (), bottom, ())| Form::Binomial(top.into(), bottom.into())).parse(input.advance())
        }
        Prefix::Binomial => {
            (operand, operand).map(|(top, bottom)| Form::Binomial(top.into(), bottom.into())).parse(input)
        }
        Prefix::Derivative(sign) => {
            let braced = || opt(preceded(nom::combinator::peek(just(Kind::Group)), operand));
            let (rest, (times, first, second, third)) = (option, operand, braced(), braced()).parse(input)?;
            let (of, by) = match second {
                Some(variable) => {
                    (Some(first), [(variable, times)].into_iter().chain(third.map(|v| (v, None))).collect())
                }
                None => (None, vec![(first, times)]),
            };
            Ok((rest, Form::Derivative(Derivative { sign, of, by }.into())))
        }
        Prefix::Overset | Prefix::Underset => {
            let (rest, (label, base)) = (script_argument, operand).parse(input)?;
            Ok((rest, labelled(base, label, prefix == Prefix::Overset)))
        }
    }
}

/// What is set over or under an operator is its limit, and a mark over a letter decorates it. The rest only explains.
fn labelled(base: Tree, label: Tree, is_over: bool) -> Form {
    let is_word = |tree: &Tree| matches!(tree.form, Form::Word(_));
    let takes_limit =
        is_word(&base) || matches!(&base.form, Form::Product(words) if words.iter().all(|w| is_word(&w.tree)));
    match base.form {
        Form::Big(big) if is_over => Form::Big(Big { upper: Some(label), ..Rc::unwrap_or_clone(big) }.into()),
        Form::Big(big) => Form::Big(Big { lower: Some(label), ..Rc::unwrap_or_clone(big) }.into()),
        _ if is_over && matches!(label.form, Form::Mark(_)) => Script::Sup(0, Some(label)).on(base),
        _ if takes_limit && !is_over => Script::Sub(label).on(unseen(base)),
        _ => unseen(base).form,
    }
}
