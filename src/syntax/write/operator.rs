//! What binds a variable: Σ, ∏, ∫, lim, derivatives and evaluation.

use rustc_hash::FxHashSet;

use super::name::spelled;
use super::{Row, Writer, beside, compared, digits, is_one, list, product, round};
use crate::syntax::{Big, Bracket, Comparison, Derivative, Form, Times, Tree};
use crate::term::{Binder, Node, Operator, Range, Spelling, Symbol, Term};

impl Writer {
    /// Whether `letters` name something here, so that a new variable may not use them.
    pub(super) fn is_taken(&mut self, letters: &str) -> bool {
        let terms = &self.terms;
        let free = self.free.get_or_insert_with(|| {
            let mut free = FxHashSet::default();
            terms.iter().for_each(|term| free_names(term, &mut Vec::new(), &mut free));
            free.into_iter().map(|name| name.spelling().letters.clone()).collect()
        });
        let is_written = |tree: &Tree| matches!(tree.form, Form::Letter(letter) if letters.parse() == Ok(letter));
        free.contains(letters) || self.bound.iter().any(|(_, tree)| is_written(tree))
    }

    /// The tree for a new `variable`, with another letter if its own is taken, and whether it keeps its own.
    fn letter_for(&mut self, variable: &Symbol) -> (Tree, bool) {
        let spelling = variable.spelling();
        let keeps_name = !is_plain(spelling) || !self.is_taken(&spelling.letters);
        let choices = if variable.kind().integer { "ijklrstuvwabcgh" } else { "uvwtzyxrsabcgh" };
        let other = || choices.split_inclusive(|_| true).find(|letter| !self.is_taken(letter));
        let tree = match (!keeps_name).then(other).flatten() {
            Some(letter) => spelled(&Spelling::plain(letter), &mut std::iter::empty()),
            None => spelled(spelling, &mut std::iter::empty()),
        };
        (tree, keeps_name)
    }

    /// Runs `write` with `variable` bound, and written as `letter`.
    fn binding<T>(
        &mut self,
        variable: &Symbol,
        letter: &Tree,
        keeps_name: bool,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.bound.push((variable.clone(), letter.clone()));
        self.renamed += usize::from(!keeps_name);
        let written = write(self);
        self.renamed -= usize::from(!keeps_name);
        self.bound.pop();
        written
    }

    pub(super) fn big(&mut self, operator: Operator, binder: &Binder, body: &Term, row: &mut Row) {
        // The x of ∫ f(x) dx may also stand outside it.
        let (variable, keeps_name) = match operator {
            Operator::Integral => (self.name(&binder.variable, &[]), true),
            _ => self.letter_for(&binder.variable),
        };
        let is_alone = self.bound.is_empty() && keeps_name && binder.written;
        let last = self.last_operator.as_ref().filter(|last| is_alone && last.0 == operator && last.1 == *binder);
        let sign = match last {
            Some((.., sign)) => sign.clone(),
            None => {
                let sign = self.operator(operator, binder, body, (&variable, keeps_name));
                self.last_operator = is_alone.then(|| (operator, binder.clone(), sign.clone()));
                sign
            }
        };
        row.push(beside(sign));
        self.binding(&binder.variable, &variable, keeps_name, |writer| {
            let lacks_index = |last: &Term| !last.mentions(&binder.variable);
            match &**body {
                // ∏ ends at the last factor that has its index.
                Node::Mul(factors) if operator == Operator::Product && factors.last().is_some_and(lacks_index) => {
                    row.push(beside(round(writer.tree(body))));
                }
                _ => writer.factors(body, Times::Beside, operator != Operator::Integral, row),
            }
        });
        if operator == Operator::Integral {
            row.push(beside(Form::Differential(variable.into()).into()));
        }
    }

    /// The sign of an operator, with its limits.
    fn operator(&mut self, operator: Operator, binder: &Binder, body: &Term, letter: (&Tree, bool)) -> Tree {
        let (variable, keeps_name) = letter;
        let is_usual = || matches!(&binder.range, Range::Between(low, high) if is_one(low) && high.head().is_some_and(|n| *n.spelling() == Spelling::plain("n")));
        let has_range = binder.written || !(keeps_name || is_usual());
        let (low, high) = match &binder.range {
            Range::Between(low, high) => (low, Some(high)),
            Range::Over(set) => (set, None),
        };
        let range = match operator {
            Operator::Integral => binder.written.then(|| self.tree(low)),
            Operator::Limit => Some(compared(variable.clone(), Comparison::Other('→'), self.tree(low))),
            _ if has_range => {
                let comparison = if high.is_some() { Comparison::EQUAL } else { Comparison::Other('∈') };
                Some(compared(variable.clone(), comparison, self.tree(low)))
            }
            _ => {
                let is_clear = match binder.conditions.first() {
                    Some(first) => first.lhs.head() == Some(&binder.variable),
                    None => self.bound.is_empty() && is_only_index(&binder.variable, body),
                };
                (!is_clear).then(|| variable.clone())
            }
        };
        let upper = high.filter(|_| has_range).map(|high| self.tree(high));
        let mut lower: Vec<_> = self.binding(&binder.variable, variable, keeps_name, |writer| {
            binder.conditions.iter().map(|condition| writer.relation(condition)).collect()
        });
        if let Some(range) = range {
            lower.insert(if operator == Operator::Integral { lower.len() } else { 0 }, range);
        }
        let lower = (!lower.is_empty()).then(|| list(lower));
        Form::Big(Big { operator: Ok(operator), lower, upper }.into()).into()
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
        let (name, keeps_name) =
            if variable.serial() == 0 { (self.name(variable, &[]), true) } else { self.letter_for(variable) };
        let body = match self.binding(variable, &name, keeps_name, |writer| writer.tree(body)) {
            body @ Tree { form: Form::Sum(_) | Form::Product(_), .. } => round(body),
            body => body,
        };
        let bar = Form::Evaluated(compared(name, Comparison::EQUAL, value).into(), None);
        Form::Bracket(Bracket::Invisible, product([body, bar.into()].into_iter().map(beside).collect()).into()).into()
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

/// Finds the names without scripts or accents that nothing in `term` binds.
fn free_names<'a>(term: &'a Term, bound: &mut Vec<&'a Symbol>, free: &mut FxHashSet<&'a Symbol>) {
    let outer = bound.len();
    if let Node::Big(_, Binder { variable, .. }, _) | Node::At { variable, .. } = &**term {
        bound.push(variable);
    }
    if let Some(name) = term.head().filter(|name| is_plain(name.spelling()) && !bound.contains(name)) {
        free.insert(name);
    }
    let innermost = bound.last().copied();
    let is_idle = |part: &Term| part.as_number().is_some() || (part.is_bare_name() && part.head() == innermost);
    each_written(term, &mut |part| match &**part {
        Node::Name(name, indices) if !is_plain(name.spelling()) && indices.iter().all(is_idle) => {}
        _ if is_idle(part) => {}
        _ => free_names(part, bound, free),
    });
    bound.truncate(outer);
}

/// Whether a bare Σ before `body` can bind nothing but `variable`.
fn is_only_index(variable: &Symbol, body: &Term) -> bool {
    fn survey(variable: &Symbol, term: &Term, has_own: &mut bool, has_other: &mut bool) {
        let note = |index: &Term| match index.head() {
            Some(name) if name == variable => *has_own = true,
            _ => *has_other |= index.as_number().is_none(),
        };
        match &**term {
            Node::Name(_, indices) => indices.iter().for_each(note),
            Node::Entry(matrix, row, column) if matrix.head().is_some() => [row, column].into_iter().for_each(note),
            Node::Big(..) | Node::Delta(..) | Node::Entry(..) => *has_other = true,
            _ => each_written(term, &mut |part| survey(variable, part, has_own, has_other)),
        }
    }
    let (mut has_own, mut has_other) = (false, false);
    survey(variable, body, &mut has_own, &mut has_other);
    has_own && !has_other
}
