//! Slips in a product: a factor too many, a power, a transpose, an inverse, a fraction, the order.

use super::edit::Edits;
use super::outline::{Addend, Factor, Place, base_of, is_transpose, scripts_of, superscript_of};
use super::pen::{glue, lowered};
use crate::finding::Span;
use crate::syntax::{Bracket, Form, Tree};
use crate::term::{Accent, Operator};

/// The longest product whose factors are put in other orders.
const SHUFFLED_FACTORS: usize = 10;

impl Edits<'_> {
    pub fn add_factor_edits(&mut self) {
        for (row, term) in self.side.terms().filter(|(row, _)| !row.place.counts()) {
            for (at, factor) in term.factors.iter().enumerate() {
                self.drop_factor(row.place, term, at);
                self.unwrap(factor);
                self.invert(term, at);
                if !factor.is_operator() {
                    self.change_superscript(factor);
                    self.move_power(factor.tree);
                }
                self.regroup_bars(&term.factors[at..]);
            }
            self.square_each(term);
            self.raise_whole_sum(term);
            self.move_across_sum(term);
            if self.matrices && term.factors.len() <= SHUFFLED_FACTORS {
                self.reorder(term);
            }
        }
    }

    fn drop_factor(&mut self, place: Place, term: &Addend, at: usize) {
        let factor = &term.factors[at];
        let (own, name) = (factor.span(), self.text(&factor.span()));
        let (span, text) = match (at.checked_sub(1).map(|before| &term.factors[before]), term.factors.get(at + 1)) {
            (Some(before), next) if factor.divides || next.is_none_or(|next| next.divides) => {
                (before.span().end..own.end, "")
            }
            (_, Some(next)) if !next.divides => (own.start..next.span().start, ""),
            (_, None) if place != Place::Numerator => return,
            _ => (own, "1"),
        };
        let reason = match factor.is_operator() {
            true => format!("this `{name}` doesn't belong"),
            false => format!("the factor `{name}` doesn't belong"),
        };
        let cost = if factor.digits().is_some() { 2 } else { 3 };
        self.add(cost, term.tree.span.clone(), self.splice(&term.tree.span, &span, text), reason);
    }

    /// A function, a root or a denominator too many, or a lost root.
    fn unwrap(&mut self, factor: &Factor) {
        let span = factor.span();
        if let Some(function) = factor.function {
            let reason = format!("this `{}` doesn't belong", self.text(&function.span));
            self.add(6, span.clone(), self.text(&factor.tree.span), reason);
        }
        match &factor.tree.form {
            Form::Root(radicand, _) => self.add(4, span, self.as_factor(radicand), "the root doesn't belong"),
            Form::Fraction(above, below) => {
                let reason = format!("dividing by `{}` doesn't belong", self.text(&below.span));
                self.add(4, span, self.as_factor(above), reason);
            }
            _ if factor.is_operator() || factor.digits().is_some() || self.matrices => {}
            _ => self.add(7, span.clone(), self.pen.root(self.text(&span)), "a square root is missing"),
        }
    }

    /// The text of a tree, in brackets if it is a sum.
    pub fn as_factor(&self, tree: &Tree) -> String {
        let text = self.text(&tree.span);
        if matches!(tree.form, Form::Sum(_)) { format!("({text})") } else { text.into() }
    }

    /// A fraction upside down, or a factor that should divide.
    fn invert(&mut self, term: &Addend, at: usize) {
        const REASON: &str = "the fraction is upside down";
        let factor = &term.factors[at];
        let span = factor.span();
        match &factor.tree.form {
            Form::Fraction(above, below) if self.text(&above.span) == "1" => {
                self.add(3, span, self.as_factor(below), REASON);
            }
            Form::Fraction(above, below) => {
                let text = self.pen.fraction(self.text(&below.span), self.text(&above.span));
                self.add(2, span, text, REASON);
            }
            _ if factor.divides && at > 0 => {
                let whole = term.tree.span.clone();
                let (above, below) = (whole.start..term.factors[at - 1].span().end, span.start..whole.end);
                let text = glue([&below, &(above.end..below.start), &above].map(|part| self.text(part)));
                self.add(2, whole, text, REASON);
            }
            _ if factor.is_name() || factor.digits().is_some_and(|digits| digits != "1") => {
                let name = self.text(&span);
                self.add(5, span, self.pen.fraction("1", name), format!("`{name}` should divide, not multiply"));
            }
            _ => {}
        }
    }

    /// The text of a tree with another superscript, or none.
    pub fn with_superscript(&self, tree: &Tree, script: &str) -> String {
        match (superscript_of(tree), &tree.form) {
            (Some(sup), _) => self.splice(&tree.span, &self.side.script_span(sup), script),
            (None, Form::Fraction(..)) => format!("\\left({}\\right){script}", self.text(&tree.span)),
            (None, _) => format!("{}{script}", self.text(&tree.span)),
        }
    }

    fn change_superscript(&mut self, factor: &Factor) {
        let tree = factor.tree;
        let (pen, matrix) = (self.pen, self.matrices && !matches!(tree.form, Form::Number(_) | Form::Fraction(..)));
        let inverse = if matrix { pen.script('^', "-1") } else { String::new() };
        let primes = scripts_of(tree).map_or(0, |scripts| scripts.primes);
        let mut changes = Vec::new();
        match superscript_of(tree) {
            Some(sup) if is_transpose(sup) => {
                changes.extend([
                    (2, String::new(), "the transpose doesn't belong"),
                    (4, inverse, "this needs an inverse"),
                ]);
            }
            Some(sup) => match lowered(self.text(&sup.span)).as_str() {
                "2" => changes.push((2, String::new(), "the square doesn't belong")),
                "-1" | "−1" if matrix => changes.extend([
                    (2, String::new(), "the inverse doesn't belong"),
                    (4, pen.transpose.clone(), "this needs a transpose"),
                ]),
                _ => changes.push((4, String::new(), "the exponent doesn't belong")),
            },
            None if primes > 0 && matrix => {}
            None if self.text(&tree.span) == "1" || matches!(tree.form, Form::Root(..)) => {}
            None => {
                let simple = factor.is_name() || matches!(tree.form, Form::Bracket(..));
                changes.push((if simple && !matrix { 2 } else { 5 }, pen.script('^', "2"), "a square is missing"));
                changes.push((9, pen.script('^', "3"), "a cube is missing"));
                if matrix {
                    changes.push((2, pen.transpose.clone(), "a transpose is missing"));
                    changes.push((2, inverse, "an inverse is missing"));
                }
            }
        }
        for (cost, script, reason) in changes {
            self.add(cost, tree.span.clone(), self.with_superscript(tree, &script), reason);
        }
        [factor.function, Some(tree)].into_iter().flatten().for_each(|part| self.change_primes(part, factor));
    }

    fn change_primes(&mut self, tree: &Tree, factor: &Factor) {
        let text = self.text(&tree.span);
        let primed = scripts_of(tree).is_some_and(|scripts| scripts.primes > 0);
        if let Some(stem) = text.strip_suffix(['\'', '′']).or_else(|| text.strip_suffix("^\\prime")) {
            self.add(2, tree.span.clone(), stem, "the prime doesn't belong");
        }
        let function = factor.function.is_some_and(|function| std::ptr::eq(function, tree));
        if (primed || function) && !matches!(tree.form, Form::Word(_)) && !self.matrices {
            self.add(4, tree.span.clone(), format!("{text}'"), "a prime is missing");
        }
    }

    /// E(X)² for E(X²) and x̄² for the mean of x², and the reverse.
    fn move_power(&mut self, tree: &Tree) {
        let base = base_of(tree);
        let (Form::Bracket(_, inner) | Form::Accented(Accent::Bar, inner)) = &base.form else { return };
        let last = last_factor(inner);
        match (superscript_of(tree), superscript_of(last)) {
            (Some(sup), None) if !is_transpose(sup) => {
                let raised = self.with_superscript(last, self.text(&self.side.script_span(sup)));
                let content = self.splice(&inner.span, &last.span, &raised);
                let text = match &base.form {
                    Form::Accented(..) => self.pen.bar(&content),
                    Form::Bracket(Bracket::Round, _) if starts_with_sum(inner) => content,
                    _ => self.splice(&base.span, &inner.span, &content),
                };
                self.add(3, tree.span.clone(), text, "the power belongs inside");
            }
            (None, Some(sup)) => {
                let lowered = self.splice(&tree.span, &self.side.script_span(sup), "");
                let text = lowered + self.text(&self.side.script_span(sup));
                self.add(3, tree.span.clone(), text, "the power belongs outside");
            }
            _ => {}
        }
    }

    /// Σxᵢ² for (Σxᵢ)².
    fn raise_whole_sum(&mut self, term: &Addend) {
        let sum = term.factors.iter().rfind(|factor| matches!(factor.tree.form, Form::Big(_)));
        let (Some(sum), Some(sup)) = (sum, superscript_of(last_factor(term.tree))) else { return };
        let (span, script) = (sum.span().start..term.tree.span.end, self.side.script_span(sup));
        let text = format!("({}){}", self.splice(&span, &script, ""), self.text(&script));
        self.add(4, span, text, "the power belongs outside the sum");
    }

    /// xᵢ·Σyᵢ for Σxᵢyᵢ.
    fn move_across_sum(&mut self, term: &Addend) {
        for pair in term.factors.windows(2) {
            let [name, sum] = pair else { continue };
            if let Form::Big(big) = &sum.tree.form
                && !name.is_operator()
                && name.digits().is_none()
            {
                let noun = match big.operator {
                    Ok(Operator::Product) => "product",
                    Ok(Operator::Integral) => "integral",
                    _ => "sum",
                };
                let (factor, operator) = (self.text(&name.span()), self.text(&sum.span()));
                let text = format!("{operator} {factor}{}", self.pen.times().trim());
                self.add(5, name.span().start..sum.span().end, text, format!("`{factor}` belongs under the {noun}"));
            }
        }
    }

    /// x̄·ȳ for the mean of xy, and the reverse.
    fn regroup_bars(&mut self, factors: &[Factor]) {
        fn under_bar<'a>(factor: &Factor<'a>) -> Option<&'a Tree> {
            let Form::Accented(Accent::Bar, inner) = &factor.tree.form else { return None };
            Some(inner)
        }
        let [first, rest @ ..] = factors else { return };
        let Some(inner) = under_bar(first) else { return };
        let shown = |tree: &Tree| self.pen.print(tree.form.clone());
        if let Form::Product(parts) = &inner.form {
            let bars: Vec<String> = parts.iter().map(|part| self.pen.bar(&shown(&part.tree))).collect();
            self.add(4, first.span(), bars.join(self.pen.times()), "each factor needs its own bar");
        } else if let Some((next, other)) = rest.first().and_then(|next| Some((next, under_bar(next)?))) {
            let text = self.pen.bar(&[shown(inner), shown(other)].join(self.pen.times()));
            self.add(4, first.span().start..next.span().end, text, "one bar should cover the product");
        }
    }

    /// a·b for a²·b², and the reverse.
    fn square_each(&mut self, term: &Addend) {
        let names: Vec<&Factor> = term.factors.iter().filter(|factor| factor.is_name()).collect();
        let squared = names.iter().filter(|name| superscript_of(name.tree).is_some()).count();
        let (script, reason) = match squared {
            _ if names.len() < 2 => return,
            0 => (self.pen.script('^', "2"), "the squares are missing"),
            all if all == names.len() => (String::new(), "the powers don't belong"),
            _ => return,
        };
        let changes = names.iter().map(|name| (name.span(), self.with_superscript(name.tree, &script)));
        self.add(5, term.tree.span.clone(), self.rewritten(&term.tree.span, changes), reason);
    }

    /// Two factors change places, or one moves past others.
    fn reorder(&mut self, term: &Addend) {
        let movable = |factor: &&Factor| !factor.is_operator() && factor.digits().is_none() && !factor.divides;
        let places: Vec<Span> = term.factors.iter().filter(movable).map(Factor::span).collect();
        for (from, to) in (0..places.len()).flat_map(|to| (0..to).map(move |from| (from, to))) {
            let places = &places[from..=to];
            let whole = places[0].start..places[to - from].end;
            let mut orders = [places.to_vec(), places.to_vec(), places.to_vec()];
            orders[0].swap(0, to - from);
            orders[1].rotate_left(1);
            orders[2].rotate_right(1);
            for order in orders.iter().take(if places.len() == 2 { 1 } else { 3 }) {
                let moved = places.iter().cloned().zip(order.iter().map(|factor| self.text(factor).to_string()));
                let cost = places.len().min(5) as u8 + 1;
                self.add(cost, whole.clone(), self.rewritten(&whole, moved), "the factors are in the wrong order");
            }
        }
    }

    /// The text of `whole` with several parts replaced, from left to right.
    fn rewritten(&self, whole: &Span, changes: impl Iterator<Item = (Span, String)>) -> String {
        let (text, done) = changes.fold((String::new(), whole.start), |(text, done), (span, new)| {
            (glue([&text, self.text(&(done..span.start)), &new]), span.end)
        });
        glue([&text, self.text(&(done..whole.end))])
    }
}

fn last_factor(tree: &Tree) -> &Tree {
    match &tree.form {
        Form::Sum(terms) => terms.last().map_or(tree, |term| last_factor(&term.tree)),
        Form::Product(factors) => factors.last().map_or(tree, |factor| &factor.tree),
        _ => tree,
    }
}

fn starts_with_sum(tree: &Tree) -> bool {
    matches!(&tree.form, Form::Product(factors) if factors.first().is_some_and(|first| matches!(first.tree.form, Form::Big(_))))
}
