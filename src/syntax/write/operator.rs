//! What binds a variable: Σ, ∏, ∫, lim, derivatives and evaluation.

use rustc_hash::FxHashSet;

use super::name::spelled;
use super::{Row, Writer, beside, compared, digits, is_one, list, product, round};
use crate::syntax::{Big, Bracket, Comparison, Derivative, Form, Times, Tree};
use crate::term::{Binder, Node, Operator, Range, Spelling, Symbol, Term};

impl Writer<'_> {
    /// Whether `letters` name something here, so that a new variable may not use them.
    pub(super) fn is_taken(&mut self, letters: &str) -> bool {
        let terms = self.terms;
        let free = self.free.get_or_insert_with(|| {
            let mut free = FxHashSet::default();
            terms.iter().for_each(|term| free_names(term, &mut Vec::new(), &mut free));
            free
        });
        let is_written = |tree: &Tree| matches!(tree.form, Form::Letter(letter) if letters.parse() == Ok(letter));
        free.contains(letters) || self.bound.iter().any(|(_, tree)| is_written(tree))
    }

    /// Binds `variable`, under another letter if its own is taken. Says whether it keeps its own.
    fn bind(&mut self, variable: &Symbol) -> (Tree, bool) {
        let spelling = variable.spelling();
        let keeps_name = !is_plain(spelling) || !self.is_taken(&spelling.letters);
        let choices = if variable.kind().integer { "ijklrstuvwabcgh" } else { "uvwtzyxrsabcgh" };
        let other = || choices.split_inclusive(|_| true).find(|letter| !self.is_taken(letter));
        let tree = match (!keeps_name).then(other).flatten() {
            Some(letter) => spelled(&Spelling::plain(letter), &mut std::iter::empty()),
            None => spelled(spelling, &mut std::iter::empty()),
        };
        self.bound.push((variable.clone(), tree.clone()));
        (tree, keeps_name)
    }

    pub(super) fn big(&mut self, operator: Operator, binder: &Binder, body: &Term, row: &mut Row) {
        let (low, high) = match &binder.range {
            Range::Between(low, high) => (self.tree(low), Some(self.tree(high))),
            Range::Over(set) => (self.tree(set), None),
        };
        let is_outermost = self.bound.is_empty();
        let (variable, keeps_name) = if operator == Operator::Integral {
            self.bind_as_is(&binder.variable)
        } else {
            self.bind(&binder.variable)
        };
        let is_usual = matches!(&binder.range, Range::Between(low, high) if is_one(low) && high.head().is_some_and(|n| *n.spelling() == Spelling::plain("n")));
        let has_range = binder.written || !(keeps_name || is_usual);
        let mut lower: Vec<_> = binder.conditions.iter().map(|condition| self.relation(condition)).collect();
        let starts_with_variable =
            binder.conditions.first().is_some_and(|first| first.lhs.head() == Some(&binder.variable));
        match operator {
            Operator::Integral => lower.extend(binder.written.then_some(low)),
            Operator::Limit => lower.insert(0, compared(variable.clone(), Comparison::Other('→'), low)),
            _ if has_range => {
                let comparison = if high.is_some() { Comparison::EQUAL } else { Comparison::Other('∈') };
                lower.insert(0, compared(variable.clone(), comparison, low));
            }
            _ if starts_with_variable
                || (lower.is_empty() && is_outermost && is_only_index(&binder.variable, body)) => {}
            _ => lower.insert(0, variable.clone()),
        }
        let lower = (!lower.is_empty()).then(|| list(lower));
        row.push(beside(
            Form::Big(Big { operator: Ok(operator), lower, upper: high.filter(|_| has_range) }.into()).into(),
        ));
        match operator {
            // ∏ ends at the last factor that has its index.
            Operator::Product if matches!(&**body, Node::Mul(factors) if factors.last().is_some_and(|last| !last.mentions(&binder.variable))) =>
            {
                row.push(beside(round(self.tree(body))));
            }
            _ => self.factors(body, Times::Beside, operator != Operator::Integral, row),
        }
        if operator == Operator::Integral {
            row.push(beside(Form::Differential(variable.into()).into()));
        }
        self.bound.pop();
    }

    /// Binds a variable that may also stand outside its operator, as the x of ∫ f(x) dx does.
    fn bind_as_is(&mut self, variable: &Symbol) -> (Tree, bool) {
        let tree = self.name(variable, &[]);
        self.bound.push((variable.clone(), tree.clone()));
        (tree, true)
    }

    /// ∂S/∂s of a name, and ∂/∂s before anything else.
    pub(super) fn derivative(&mut self, mut term: &Term, row: &mut Row) {
        let mut by = Vec::new();
        while let Node::Derivative(of, variable) = &**term {
            by.push((self.tree(variable), None));
            term = of;
        }
        if by.len() > 1 && by.iter().all(|variable| *variable == by[0]) {
            by[0].1 = Some(digits(by.len()));
            by.truncate(1);
        }
        let of = is_named(term).then(|| self.tree(term));
        let is_operator = of.is_none();
        row.push(beside(Form::Derivative(Derivative { sign: '∂', of, by }.into()).into()));
        match &**term {
            Node::Mul(_) if is_operator => row.push(beside(round(self.tree(term)))),
            _ if is_operator => self.factors(term, Times::Beside, true, row),
            _ => {}
        }
    }

    /// `body|ₓ₌ₐ`.
    pub(super) fn evaluated(&mut self, body: &Term, variable: &Symbol, value: &Term) -> Tree {
        let value = self.tree(value);
        let (name, _) = if variable.serial() == 0 { self.bind_as_is(variable) } else { self.bind(variable) };
        let body = match self.tree(body) {
            body @ Tree { form: Form::Sum(_) | Form::Product(_), .. } => round(body),
            body => body,
        };
        self.bound.pop();
        let bar = Form::Evaluated(compared(name, Comparison::EQUAL, value).into(), None);
        Form::Bracket(Bracket::Invisible, product(vec![beside(body), beside(bar.into())]).into()).into()
    }
}

/// Whether Σ or a derivative would take in a factor after it. Only ∂S/∂s would not.
pub fn reaches(term: &Term) -> bool {
    match &**term {
        Node::Derivative(of, _) => reaches(of),
        _ => !is_named(term),
    }
}

fn is_plain(spelling: &Spelling) -> bool {
    spelling.subscript.is_empty() && spelling.superscript.is_empty() && spelling.accents.is_empty()
}

fn is_named(term: &Term) -> bool {
    match &**term {
        Node::Name(..) => true,
        Node::Call(call) => call.derivatives.is_empty(),
        Node::Defined(defined) => is_named(&defined.written),
        _ => false,
    }
}

/// Calls `visit` on each part of `term` that is written: a defined name's indices, and not its body.
fn each_written<'a>(term: &'a Term, visit: &mut impl FnMut(&'a Term)) {
    match &**term {
        Node::Defined(defined) => visit(&defined.written),
        _ => term.each_child(visit),
    }
}

fn free_names<'a>(term: &'a Term, bound: &mut Vec<&'a Symbol>, free: &mut FxHashSet<String>) {
    let outer = bound.len();
    if let Node::Big(_, Binder { variable, .. }, _) | Node::At { variable, .. } = &**term {
        bound.push(variable);
    }
    if let Some(spelling) = term.head().filter(|name| !bound.contains(name)).map(Symbol::spelling)
        && is_plain(spelling)
        && !free.contains(&spelling.letters)
    {
        free.insert(spelling.letters.clone());
    }
    each_written(term, &mut |part| free_names(part, bound, free));
    bound.truncate(outer);
}

/// Whether a bare Σ before `body` can bind nothing but `variable`.
fn is_only_index(variable: &Symbol, body: &Term) -> bool {
    fn survey(variable: &Symbol, term: &Term, has_own: &mut bool, has_other: &mut bool) {
        let indices = match &**term {
            Node::Name(_, indices) => indices.iter().collect(),
            Node::Entry(matrix, row, column) if matrix.head().is_some() => vec![row, column],
            Node::Big(..) | Node::Delta(..) | Node::Entry(..) => return *has_other = true,

            _ => return each_written(term, &mut |part| survey(variable, part, has_own, has_other)),
        };
        for index in indices.into_iter().filter(|index| index.as_number().is_none()) {
            *(if index.head() == Some(variable) { &mut *has_own } else { &mut *has_other }) = true;
        }
    }
    let (mut has_own, mut has_other) = (false, false);
    survey(variable, body, &mut has_own, &mut has_other);
    has_own && !has_other
}
