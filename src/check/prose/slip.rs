//! Tells the edits that mend a slip of the pen from those that may be undoing something that the author knows.

use crate::scope::UNREAD_DOTS;
use crate::scope::prose::{as_written, is_same_part};
use crate::syntax::{Form, Tree};
use crate::term::{Call, Function, Node, Operator, Range, Spelling, Symbol, Term};

/// The letters of a side, and how many terms are added in it.
pub struct Census<'a> {
    letters: Vec<&'a Form>,
    terms: usize,
    /// How many columns of ones it has.
    pub ones: usize,
}

impl<'a> Census<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut census = Census { letters: Vec::new(), terms: 0, ones: 0 };
        tree.each(&mut |part| match &part.form {
            Form::Sum(parts) => census.terms += parts.len().saturating_sub(1),
            Form::Scripts(scripts) if scripts.sub.is_some() => census.ones += usize::from(is_one(&scripts.base)),
            form if form.is_lettered() => census.letters.push(form),
            _ => {}
        });
        census
    }

    pub fn is_bare(&self) -> bool {
        self.letters.is_empty()
    }

    pub fn has_same_letters(&self, other: &Census) -> bool {
        self.letters.len() == other.letters.len() && lacking(&self.letters, &other.letters).is_empty()
    }

    /// Whether `edited` differs by `most` letters at most, and by no whole term: that may be known to vanish.
    pub fn is_near(&self, edited: &Census, most: usize) -> bool {
        let (removed, added) =
            (lacking(&self.letters, &edited.letters).len(), lacking(&edited.letters, &self.letters).len());
        removed + added <= most && (self.terms == edited.terms || removed == added)
    }

    /// Whether `edited` keeps a letter of it, or brings none where there was none.
    pub fn leaves_a_letter(&self, edited: &Census) -> bool {
        self.letters.iter().any(|letter| edited.letters.contains(letter)) || (self.is_bare() && edited.is_bare())
    }
}

fn is_one(tree: &Tree) -> bool {
    match &tree.form {
        Form::Styled(_, inner) | Form::Accented(_, inner) => is_one(inner),
        form => matches!(form, Form::Number(digits) if digits == "1"),
    }
}

/// Whether an edit leaves the same functions and moments, and puts for a name only its like: x for y, not μ for X.
pub fn swaps_like_for_like(old: &Term, new: &Term) -> bool {
    let ((old, old_calls), (new, new_calls)) = (occurrences(old), occurrences(new));
    let is_like = |a: &Symbol, b: &Symbol| {
        let (first, second) = (a.spelling(), b.spelling());
        a.kind().random == b.kind().random && first.holes() == second.holes() && first.accents == second.accents
    };
    let (removed, added) = (lacking(&old, &new), lacking(&new, &old));
    (old_calls == new_calls || (removed.is_empty() && added.is_empty() && old_calls < new_calls))
        && removed.iter().all(|a| added.iter().all(|b| is_like(a, b)))
}

/// Each use of a free name that is no index, and how many calls and moments there are.
fn occurrences(term: &Term) -> (Vec<Symbol>, usize) {
    fn visit(term: &Term, found: &mut (Vec<Symbol>, usize)) {
        match &**as_written(term) {
            Node::Name(name, _) => found.0.extend((name.serial() == 0).then(|| name.clone())),
            Node::Big(_, _, body) => visit(body, found),
            node => {
                found.1 += usize::from(matches!(node, Node::Call(_) | Node::Expectation(_) | Node::Covariance(..)));
                term.each_child(&mut |part| visit(part, found));
            }
        }
    }
    let mut found = (Vec::new(), 0);
    visit(term, &mut found);
    found
}

/// The members of `some` that `others` has no partner for.
fn lacking<'a, T: PartialEq>(some: &'a [T], others: &[T]) -> Vec<&'a T> {
    let mut others: Vec<&T> = others.iter().collect();
    let mut pairs =
        |member: &T| others.iter().position(|other| *other == member).map(|place| others.swap_remove(place));
    some.iter().filter(|member| pairs(member).is_none()).collect()
}

/// The things in `terms` whose properties only the author knows: f(x), p(y|θ), an integral, an infinite sum.
pub fn unknowns<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Vec<Term> {
    let is_endless = |end: &Term| end.any(&mut |part| **part == Node::Infinity);
    let mut found: Vec<Term> = Vec::new();
    let mut note = |part: &Term| {
        let unknown = match &**part {
            Node::Call(call) => Term::new(Node::Call(Call { derivatives: Default::default(), ..call.clone() })),
            Node::Big(Operator::Integral | Operator::Limit, ..) => part.clone(),
            Node::Big(_, binder, _) if matches!(&binder.range, Range::Between(a, b) if is_endless(a) || is_endless(b)) => {
                part.clone()
            }
            _ => return,
        };
        if !found.iter().any(|other| is_same_part(other, &unknown)) {
            found.push(unknown);
        }
    };
    terms.into_iter().for_each(|term| term.each(&mut note));
    found
}

/// How many sums of a bare probability a side has. Where one goes, it has been summed to 1.
pub fn totals(side: &Term) -> usize {
    let is_opaque = |term: &Term| matches!(&**term, Node::Call(call) if call.opaque);
    let mut count = 0;
    side.each(&mut |part| count += usize::from(matches!(&**part, Node::Big(_, _, body) if is_opaque(body))));
    count
}

/// Whether a side takes a root. One that an edit brings in may be defined only where the step is trivial.
pub fn has_root(side: &Term) -> bool {
    side.any(&mut |part| match &**part {
        Node::Apply(function, _) => *function == Function::Sqrt,
        Node::Pow(_, power) => power.any(&mut |part| {
            matches!(**part, Node::Div(..)) || part.as_number().is_some_and(|number| !number.is_int())
        }),
        _ => false,
    })
}

/// Whether dots stand for something that sumwise can't see, as they do once x is unfolded to 0.999….
pub fn has_unread_dots(side: &Term) -> bool {
    side.any(&mut |part| matches!(&**part, Node::Call(call) if call.function.spelling().letters == UNREAD_DOTS))
}

/// A number as it is written, with or without a sign.
pub fn is_literal(side: &Term) -> bool {
    unsigned(side).as_number().is_some()
}

fn unsigned(term: &Term) -> &Term {
    if let Node::Neg(size) = &**term { size } else { term }
}

/// Whether i is a factor somewhere and an index nowhere, and so may be √−1.
pub fn may_be_complex(side: &Term) -> bool {
    let is_unit = |term: &Term| {
        let term = unsigned(term);
        term.is_bare_name()
            && term.head().is_some_and(|name| name.serial() == 0 && *name.spelling() == Spelling::plain("i"))
    };
    side.any(&mut |part| matches!(&**part, Node::Mul(factors) if factors.iter().any(is_unit)))
        && !side.any(&mut |part| matches!(&**part, Node::Name(_, indices) if indices.iter().any(is_unit)))
}

/// Whether two plain capitals stand side by side as numbers. TP is as likely one name as a product.
pub fn may_have_acronym(side: &Term) -> bool {
    let is_capital = |factor: &Term| match &**factor {
        Node::Name(symbol, _) => {
            let (spelling, kind) = (symbol.spelling(), symbol.kind());
            let is_bare = *spelling == Spelling::plain(&spelling.letters) && !kind.random && kind.shape.is_none();
            is_bare && matches!(spelling.letters.as_bytes(), [b'A'..=b'Z'])
        }
        _ => false,
    };
    side.any(
        &mut |part| matches!(&**part, Node::Mul(factors) if factors.windows(2).any(|pair| pair.iter().all(is_capital))),
    )
}
