//! Telling a call from a product.

use super::names::Spelt;
use super::resolve::{Resolved, Resolver};
use super::row::Row;
use super::usage::{Habits, is_plain_argument};
use super::written::{Written, any, argument, is_event, items, negated, raised};
use crate::syntax::{Bracket, Form, Tree};
use crate::term::{Call, Font, Function, Kind, Node, Symbol, Term};

/// The highest derivative that f⁽ᵏ⁾ may name.
const HIGHEST_ORDER: usize = 16;

/// Words that act on the rest of their term.
const OPERATORS: [&str; 9] = ["max", "min", "sup", "inf", "arg", "argmax", "argmin", "limsup", "liminf"];

impl Resolver<'_> {
    /// The value of `name` at what follows it, if it is a function.
    pub fn applied(&mut self, tree: &Tree, name: &Written, row: &mut Row) -> Resolved<Option<Term>> {
        if let Some(builtin) = self.builtin(name, row.factors.first()) {
            return self.apply_builtin(builtin, tree, name, row).map(Some);
        }
        let next = argument(row.factors.first()).filter(|(bracket, _)| *bracket != Bracket::Invisible || name.upright);
        if name.upright && OPERATORS.contains(&name.stem.letters.as_str()) && (name.sub.is_some() || next.is_none()) {
            return self.opaque_operator(tree, row).map(Some);
        }
        if name.upright && name.stem.letters.starts_with("const") {
            self.guessing("a constant is left unnamed");
            return Ok(Some(self.unknown("const", Vec::new(), None)));
        }
        if next.is_none() && !self.scope.has_functions {
            return Ok(None);
        }
        let unseen = Habits::default();
        let habits = self.scope.usage.habits.get(&name.role()).unwrap_or(&unseen);
        match next {
            Some((_, inside)) if self.is_call(name, habits, inside, row) => {
                let bracket = row.take(1)[0].tree;
                let call = self.call(name, habits, inside)?;
                self.wrapped(call, bracket).map(Some)
            }
            _ if habits.declared || (self.scope.document && name.stem.letters.len() > 2 && habits.called) => {
                self.implicit_call(name, habits)
            }
            _ => Ok(None),
        }
    }

    /// After `let SSE(s) = …`, `SSE` alone is `SSE(s)`. A declared function alone is one of what is varied.
    pub fn implicit_call(&mut self, name: &Written, habits: &Habits) -> Resolved<Option<Term>> {
        let varied = &self.scope.usage.differentiated_by;
        let parameters = if habits.parameters.is_empty() && habits.declared { varied } else { &habits.parameters };
        if parameters.is_empty()
            || parameters.iter().any(|tree| Written::of(tree).is_some_and(|own| own.stem == name.stem))
        {
            return Ok(None);
        }
        let arguments = self.terms(parameters)?;
        self.call_at(name, habits, arguments).map(Some)
    }

    fn is_call(&mut self, name: &Written, habits: &Habits, inside: &Tree, row: &Row) -> bool {
        let is_list = matches!(inside.form, Form::List(_)) || is_event(inside);
        if habits.declared || is_list {
            return true;
        }
        let is_power = name.sup.is_some_and(|sup| raised(sup).is_none() && !matches!(sup.form, Form::Mark('*')));
        if !self.scope.document {
            let is_variable = habits.bare || self.scope.is_declared(&name.stem) || name.is("e") || name.is("π");
            return !is_variable && (habits.called || name.upright || name.primes > 0);
        }
        let is_matrix = self.scope.shape_of(&name.stem).is_some() && !name.upright && !habits.called;
        let transposed = name.primes > 0 && self.scope.usage.primes_transpose && !habits.called;
        let is_constant = (name.is("e") || name.is("π")) && name.sub.is_none() && (is_power || !habits.called);
        if is_matrix || transposed || is_constant || (is_power && (habits.bare || !habits.called)) {
            return false;
        }
        if !habits.bare || name.primes > 0 || (name.upright && name.stem.letters.len() == 1) {
            let is_usual = name.upright || name.primes > 0 || is_function_letter(name);
            if !habits.called && !is_usual {
                self.guessing("a bracket may hold an argument or a factor");
            }
            return true;
        }
        if !habits.called {
            if is_function_letter(name) || ["Δ", "δ", "D"].iter().any(|operator| name.is(operator)) {
                self.guessing("a bracket may hold an argument or a factor");
            }
            return false;
        }
        let is_own = any(inside, &mut |part| Written::of(part).is_some_and(|inner| inner.role() == name.role()));
        let is_scripted = row.factors.first().is_some_and(|next| !matches!(next.tree.form, Form::Bracket(..)));
        let is_function = !habits.parameters.is_empty()
            || is_function_letter(name)
            || name.upright
            || (is_probability(name) && is_plain_argument(inside));
        let is_plain = is_plain_argument(inside);
        let is_doubtful =
            if is_plain { !is_function && !is_scripted } else { is_function && !"fgh".contains(&*name.stem.letters) };
        if !is_own && is_doubtful {
            self.guessing("a bracket may hold an argument or a factor");
        }
        !is_own && if is_plain { is_function || !is_scripted } else { is_function }
    }

    fn call(&mut self, name: &Written, habits: &Habits, inside: &Tree) -> Resolved {
        let has_gaps = items(inside).iter().any(|item| matches!(item.form, Form::Dots | Form::Mark(_)));
        if is_event(inside) || has_gaps || (is_probability(name) && !habits.declared && name.primes == 0) {
            return self.opaque_call(name, inside);
        }
        let arguments = self.terms(items(inside))?;
        self.call_at(name, habits, arguments)
    }

    /// A function of `arguments`, with its primes as derivatives.
    fn call_at(&mut self, name: &Written, habits: &Habits, arguments: Vec<Term>) -> Resolved {
        let order = name.sup.and_then(raised).and_then(|order| match &order.form {
            Form::Number(digits) if habits.called || habits.declared => {
                digits.parse().ok().filter(|k| *k <= HIGHEST_ORDER)
            }
            _ => None,
        });
        let name = Written { sup: name.sup.filter(|_| order.is_none()), ..name.clone() };
        let Spelt { mut spelling, indices, mut sup } = self.spell(&name)?;
        // In a derivation file, a function that isn't declared may be meant as a factor, so it refutes nothing.
        let mut opaque = !habits.declared && (name.upright || name.stem.font != Font::Plain || !self.scope.document);
        if is_order_of_growth(&name) && !habits.declared {
            self.guessing("an order of growth is not one function");
            opaque = true;
        }
        if let Some(script) = sup.filter(|sup| negated(sup).is_some() || raised(sup).is_some()) {
            spelling
                .superscript
                .push(crate::syntax::print(script, crate::syntax::Notation::Unicode, usize::MAX).into());
            (sup, opaque) = (None, true);
        }
        let transposed = self.scope.shape_of(&spelling).is_some() && self.scope.usage.primes_transpose;
        let primes = if transposed { name.primes } else { 0 };
        let derivatives = smallvec::smallvec![indices.len(); name.primes - primes + order.unwrap_or(0)];
        let function = match self.diagonal(&name, &arguments) {
            Some(kind) => Symbol::new(spelling, kind),
            None if name.upright && spelling.letters.len() == 1 => Symbol::new(spelling, Kind::default()),
            None => self.scope.symbol(spelling),
        };
        let arguments = indices.into_iter().chain(arguments).collect();
        let call = Term::new(Node::Call(Call { function, arguments, derivatives, opaque }));
        self.raised(call, primes, sup)
    }

    /// diag of a vector is a square matrix.
    fn diagonal(&self, name: &Written, arguments: &[Term]) -> Option<Kind> {
        let size = self.shape(arguments.first().filter(|_| name.is("diag"))?)?;
        let shape = crate::term::Shape { rows: size.rows.clone(), columns: size.rows };
        super::shape::is_one(&size.columns).then_some(Kind { shape: Some(shape), ..Kind::default() })
    }

    /// `call` under the scripts and factorials that follow its `bracket`: E(X)² is the square of E(X).
    pub fn wrapped(&mut self, call: Term, bracket: &Tree) -> Resolved {
        match &bracket.form {
            Form::Factorial(inner) => Ok(self.wrapped(call, inner)?.apply(Function::Factorial)),
            Form::Scripts(scripts) => {
                let mut base = self.wrapped(call, &scripts.base)?;
                if let Some(sub) = &scripts.sub {
                    base = match self.entry_of(&base, sub)? {
                        Some(entry) => entry,
                        None => {
                            let arguments = vec![base, self.term(sub)?];
                            self.unknown("#_(#)", arguments, None)
                        }
                    };
                }
                self.raised(base, scripts.primes, scripts.sup.as_ref())
            }
            _ => Ok(call),
        }
    }
}

fn is_function_letter(name: &Written) -> bool {
    name.stem.font == Font::Calligraphic
        || ["f", "g", "h", "F", "G", "φ", "ϕ", "Φ", "ψ", "ℓ", "O", "Θ"].contains(&name.stem.letters.as_str())
}

fn is_order_of_growth(name: &Written) -> bool {
    ["O", "o", "Θ", "Ω"].iter().any(|letters| name.is(letters))
}

fn is_probability(name: &Written) -> bool {
    ["p", "P", "Pr", "Prob"].iter().any(|letters| name.is(letters))
}
