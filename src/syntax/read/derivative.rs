//! Finds Leibniz's notation in what was read as fractions and products: ∂f/∂x, d²/dt², ∂ₓ, and the dx of an integral.

use std::rc::Rc;

use super::grammar::row_of;
use crate::syntax::{Bracket, Derivative, Form, Joined, Plus, Scripts, Times, Tree};

type Factors = [Joined<Times>];

/// The sign and the order of `∂`, `d²` or the like.
fn differential(tree: &Tree) -> Option<(char, Option<&Tree>)> {
    match &tree.form {
        Form::Mark('∂') => Some(('∂', None)),
        Form::Letter(sign @ ('d' | 'δ')) => Some((*sign, None)),
        Form::Word(word) if word == "d" => Some(('d', None)),
        Form::Scripts(scripts) if scripts.sub.is_none() && scripts.primes == 0 => match differential(&scripts.base)? {
            (sign, None) => Some((sign, scripts.sup.as_ref())),
            _ => None,
        },
        _ => None,
    }
}

/// `top` over `bottom`: a derivative if both start with the same differential.
pub fn fraction(top: Tree, bottom: Tree) -> Form {
    let found = match &bottom.form {
        Form::Product(below) => numerator(&top).and_then(|(head, of)| derivative(head, of, below)),
        _ => None,
    };
    found.unwrap_or_else(|| Form::Fraction(top.into(), bottom.into()))
}

/// The differential with which `top` starts, and what follows it.
fn numerator(top: &Tree) -> Option<(&Tree, Option<Tree>)> {
    match &top.form {
        Form::Product(factors) => {
            let (head, rest) = factors.split_first()?;
            differential(&head.tree).filter(|_| rest.first().is_some_and(|next| next.by == Times::Beside))?;
            Some((&head.tree, Some(row_of(rest.to_vec()))))
        }
        // Authors leave the brackets off ∂(a + b).
        Form::Sum(terms) if terms.first()?.by == Plus::Add => {
            let (head, of) =
                numerator(&terms[0].tree).filter(|(head, _)| matches!(differential(head), Some(('∂', _))))?;
            let first = Joined::new(Plus::Add, of?);
            let span = first.tree.span.start..top.span.end;
            let terms = [first].into_iter().chain(terms[1..].iter().cloned()).collect();
            Some((head, Some(Tree { span, form: Form::Sum(terms) })))
        }
        _ => differential(top).map(|_| (top, None)),
    }
}

fn derivative(head: &Tree, of: Option<Tree>, below: &Factors) -> Option<Form> {
    let (sign, order) = differential(head)?;
    let is_sign = |factor: &Joined<Times>| differential(&factor.tree).is_some_and(|(found, _)| found == sign);
    let mut by = Vec::new();
    let mut rest = below;
    while let [first, after @ ..] = rest {
        let length = 1 + after.get(1..)?.iter().take_while(|factor| !is_sign(factor)).count();
        let (variable, others) = after.split_at(length);
        let is_variable =
            !matches!(variable[0].tree.form, Form::Number(_)) && variable.iter().all(|f| f.by == Times::Beside);
        let (_, times) = differential(&first.tree).filter(|_| is_sign(first) && is_variable)?;
        by.push((row_of(variable.to_vec()), times.cloned()));
        rest = others;
    }
    let count = |order: Option<&Tree>| match order.map(|order| &order.form) {
        None => Some(1),
        Some(Form::Number(digits)) => digits.parse::<u16>().ok().map(usize::from),
        Some(_) => None,
    };
    let adds_up = |by: &[(Tree, Option<Tree>)]| match by {
        [(_, times)] => times.as_ref() == order,
        _ => {
            count(order).is_none()
                || by.iter().map(|(_, times)| count(times.as_ref())).sum::<Option<usize>>() == count(order)
        }
    };
    // A power belongs to the variable, as in ∂/∂σ², unless it is needed to make up the order.
    if !adds_up(&by) {
        by = by
            .into_iter()
            .map(|(variable, times)| if times.is_some() { (variable, times) } else { power(variable) })
            .collect();
    }
    let is_whole = adds_up(&by);
    let by = by.into_iter().map(|(variable, times)| (unbracketed(variable), times)).collect();
    is_whole.then(|| Form::Derivative(Derivative { sign, of, by }.into()))
}

/// The base and the exponent of `tree`.
fn power(tree: Tree) -> (Tree, Option<Tree>) {
    let Form::Scripts(scripts) = tree.form else { return (tree, None) };
    match Rc::unwrap_or_clone(scripts) {
        Scripts { base, sub: None, primes: 0, sup } => (base, sup),
        Scripts { base, sub, primes, sup } => {
            (Tree { span: tree.span, form: Form::Scripts(Scripts { base, sub, primes, sup: None }.into()) }, sup)
        }
    }
}

fn unbracketed(tree: Tree) -> Tree {
    match tree.form {
        Form::Bracket(Bracket::Round | Bracket::Invisible, inner) => *inner,
        _ => tree,
    }
}

/// How many factors a derivative written with a slash may have on each side of it.
const LONGEST_HALF: usize = 24;

/// Makes one factor of the `∂f/∂x` with which `factors` end, once its variables make up its order.
pub fn contract(factors: &mut Vec<Joined<Times>>) {
    let recent = factors.len().saturating_sub(LONGEST_HALF);
    let Some(slash) = factors[recent..].iter().rposition(|factor| factor.by != Times::Beside) else { return };
    let (above, below) = factors.split_at(recent + slash);
    let below = match below {
        [first, ..] if first.by != Times::Slash => return,
        [Joined { tree: Tree { form: Form::Bracket(Bracket::Round, inner), .. }, .. }] => match &inner.form {
            Form::Product(inner) => inner,
            _ => return,
        },
        _ => below,
    };
    let Some((sign, _)) = below.first().and_then(|first| differential(&first.tree)) else { return };
    let is_head = |factor: &Joined<Times>| differential(&factor.tree).is_some_and(|(found, _)| found == sign);
    let Some(length) = above.iter().rev().take(LONGEST_HALF).position(|f| is_head(f) || f.by != Times::Beside) else {
        return;
    };
    let (start, head) = (above.len() - 1 - length, &above[above.len() - 1 - length]);
    if !is_head(head) || head.by == Times::Slash {
        return;
    }
    let of = (length > 0).then(|| row_of(above[start + 1..].to_vec()));
    if let Some(form) = derivative(&head.tree, of, below) {
        let span = head.tree.span.start..factors.last().map_or(0, |last| last.tree.span.end);
        factors.truncate(start + 1);
        factors[start].tree = Tree { span, form };
    }
}

/// ∂ₓ is ∂/∂x.
pub fn subscripted(tree: Tree) -> Tree {
    match tree.form {
        Form::Scripts(scripts) if scripts.base.form == Form::Mark('∂') && scripts.primes == 0 => {
            let form = match Rc::unwrap_or_clone(scripts) {
                Scripts { sub: Some(variable), sup, .. }
                    if !matches!(variable.form, Form::Number(_) | Form::Product(_)) =>
                {
                    Form::Derivative(Derivative { sign: '∂', of: None, by: vec![(variable, sup)] }.into())
                }
                scripts => Form::Scripts(scripts.into()),
            };
            Tree { span: tree.span, form }
        }
        _ => tree,
    }
}

/// Marks each `d x` that stands after byte `integral` as a differential.
pub fn mark_differentials(tree: &mut Tree, integral: usize) {
    match &mut tree.form {
        Form::Scripts(scripts) => return mark_differentials(&mut Rc::make_mut(scripts).base, integral),
        _ => tree.each_child_mut(&mut |child| mark_differentials(child, integral)),
    }
    let Form::Product(factors) = &mut tree.form else { return };
    let mut marked: Vec<Joined<Times>> = Vec::with_capacity(factors.len());
    for factor in factors.drain(..) {
        let is_d = |d: &&mut Joined<Times>| d.tree.span.start > integral && differential(&d.tree) == Some(('d', None));
        match marked.last_mut().filter(is_d) {
            Some(d) if factor.by == Times::Beside && (is_name(&factor.tree) || d.tree.form != Form::Letter('d')) => {
                d.tree = Tree {
                    span: d.tree.span.start..factor.tree.span.end,
                    form: Form::Differential(factor.tree.into()),
                };
            }
            _ => marked.push(factor),
        }
    }
    // In ∫ −x dx the sign took the rest of the row, and the differential belongs outside it.
    if let Some(Joined { tree: Tree { form: Form::Sum(terms), span }, .. }) = marked.last_mut()
        && let [Joined { tree: negated, .. }] = &mut terms[..]
        && let Form::Product(inner) = &mut negated.form
        && let Some(first) = inner.iter().skip(1).position(|factor| matches!(factor.tree.form, Form::Differential(_)))
    {
        let differentials = inner.split_off(first + 1);
        *negated = row_of(std::mem::take(inner));
        span.end = negated.span.end;
        marked.extend(differentials);
    }
    tree.form = row_of(marked).form;
}

fn is_name(tree: &Tree) -> bool {
    match &tree.form {
        Form::Letter(_) | Form::Styled(..) | Form::Accented(..) => true,
        Form::Scripts(scripts) => is_name(&scripts.base),
        _ => false,
    }
}
