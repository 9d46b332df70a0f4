//! Slips that are mended with a piece from elsewhere: a lost factor, term or function, a wrong letter or index.

use super::edit::{Cost, Edits};
use super::outline::{Addend, Factor, Place, Row, base_of, letter_of, scripts_of, superscript_of};
use super::pen::glue;
use super::stock::Kind;
use super::terms::lowered_in;
use crate::finding::Span;
use crate::syntax::{Form, Tree};
use crate::term::Accent;

/// Added for replacing a part that the other side has too.
const TWIN: Cost = 3;

impl Edits<'_> {
    pub fn add_borrowed_edits(&mut self) {
        for row in self.side.rows.iter() {
            if self.price(3, &row.tree.span).is_none() {
                continue;
            }
            if row.place.counts() {
                self.replace_count(row);
                continue;
            }
            self.insert_term(row);
            for term in &row.terms {
                self.insert_factor(term);
                for factor in &term.factors {
                    self.replace_factor(row.place, factor);
                    if factor.is_name() {
                        self.respell(row.place, factor.tree);
                    }
                }
            }
        }
    }

    fn twin_cost(&self, kind: Kind, span: &Span) -> Cost {
        if self.stock.has_twin(kind, span) { TWIN } else { 0 }
    }

    /// A wrong index or bound, or a wrong letter in one.
    fn replace_count(&mut self, row: &Row) {
        let letters = row.terms.iter().flat_map(|term| &term.factors).map(Factor::span);
        for span in [row.tree.span.clone()].into_iter().chain(letters.filter(|letter| *letter != row.tree.span)) {
            let cost = 4 + u8::from(span != row.tree.span);
            for piece in self.stock.pieces(&[Kind::Count]) {
                self.swap(cost + piece.cost.min(2), row.place, span.clone(), &piece.text);
            }
            if row.place == Place::Bound {
                ["1", "0"].into_iter().for_each(|start| self.swap(8, row.place, span.clone(), start));
            }
        }
    }

    fn insert_term(&mut self, row: &Row) {
        let Some(last) = row.terms.last().filter(|_| row.terms.len() > 1 || row.place == Place::Side) else { return };
        for piece in self.stock.pieces(&[Kind::Term]) {
            if !self.may_move_term(piece.letters) {
                continue;
            }
            for negative in [false, true] {
                self.append_term(6 + piece.cost, &last.tree.span, negative, &piece.text);
            }
        }
    }

    pub fn append_term(&mut self, cost: Cost, after: &Span, negative: bool, term: &str) {
        let sign = self.pen.sign(negative);
        let reason = format!("a term `{}{term}` is missing", if negative { sign } else { "" });
        self.add(cost, after.clone(), format!("{} {sign} {term}", self.text(after)), reason);
    }

    /// A number goes first, an indexed factor last, and a matrix or an operator anywhere.
    fn insert_factor(&mut self, term: &Addend) {
        let (span, count) = (&term.tree.span, term.factors.len());
        if self.price(4, span).is_none() {
            return;
        }
        let front = usize::from(term.factors.first().is_some_and(|first| first.digits().is_some()));
        let under_sum = term.factors.iter().any(Factor::is_operator);
        let most = self.suspicion.letters();
        for piece in
            self.stock.pieces(&[Kind::Name, Kind::Factor, Kind::Operator]).filter(|piece| piece.letters <= most)
        {
            // A factor is seldom lost unless another side has more of it.
            let cost = piece.cost
                + match piece.kind {
                    Kind::Name if piece.cost < 3 => 4,
                    Kind::Operator => 4,
                    _ if piece.cost < 3 => 5,
                    _ => 6,
                };
            if self.price(cost, span).is_none() {
                continue;
            }
            let (operator, text) = (piece.kind == Kind::Operator, &piece.text);
            let reason =
                if operator { format!("`{text}` is missing") } else { format!("a factor `{text}` is missing") };
            let fits = |&at: &usize| match operator {
                true => at < count && self.text(&term.factors[at].span()) != text,
                false => self.matrices || at == if under_sum { count } else { front },
            };
            for at in (front..=count).filter(fits).collect::<Vec<_>>() {
                self.add(cost, span.clone(), self.with_factor(term, at, text, operator), reason.clone());
            }
        }
    }

    /// The term's text with `new` before its factor number `at`.
    pub fn with_factor(&self, term: &Addend, at: usize, new: &str, operator: bool) -> String {
        let (span, times) = (&term.tree.span, if operator { " " } else { self.pen.times() });
        match term.factors.get(at).filter(|factor| !factor.divides).map(|factor| factor.span().start) {
            _ if self.text(span) == "1" && !operator => new.into(),
            _ if term.factors.is_empty() => format!("{new}{times}({})", self.text(span)),
            Some(start) => self.splice(span, &(start..start), &format!("{new}{times}")),
            None => {
                let before = at.checked_sub(1).and_then(|before| term.factors.get(before));
                let end = before.map_or(span.end, |factor| factor.span().end);
                self.splice(span, &(end..end), &format!("{times}{new}"))
            }
        }
    }

    fn replace_factor(&mut self, place: Place, factor: &Factor) {
        let operator = factor.function.or(factor.is_operator().then_some(factor.tree));
        if let Some(operator) = operator {
            let cost = 5 + self.twin_cost(Kind::Operator, &operator.span);
            for piece in self.stock.pieces(&[Kind::Operator]) {
                self.swap(cost + piece.cost, place, operator.span.clone(), &piece.text);
            }
        }
        if factor.is_operator() || factor.digits().is_some() {
            return;
        }
        let span = factor.span();
        let exponent = superscript_of(factor.tree).map(|sup| self.text(&self.side.script_span(sup)));
        let twin = self.twin_cost(Kind::Factor, &span);
        let own = factor.letters();
        let most = self.suspicion.letters();
        for piece in self.stock.pieces(&[Kind::Name, Kind::Factor]).filter(|piece| piece.letters.abs_diff(own) <= most)
        {
            let alike = (piece.kind == Kind::Name) == factor.is_name();
            let cost = twin
                + piece.cost
                + if alike && factor.is_name() {
                    4
                } else if alike {
                    6
                } else {
                    7
                };
            if let Some(exponent) = exponent {
                self.swap(cost, place, span.clone(), &glue([&piece.text, exponent]));
            }
            self.swap(cost + 2 * u8::from(exponent.is_some()), place, span.clone(), &piece.text);
        }
    }

    /// A name with another letter, accent or index.
    fn respell(&mut self, place: Place, name: &Tree) {
        let twin = self.twin_cost(Kind::Name, &name.span);
        let base = base_of(name);
        if let Some(letter) = letter_of(name) {
            let cost = 5 + self.twin_cost(Kind::Letter, &letter.span);
            for piece in self.stock.pieces(&[Kind::Letter]) {
                self.swap(cost + piece.cost, place, letter.span.clone(), &piece.text);
            }
        }
        match &base.form {
            Form::Accented(_, bare) => {
                let text = self.pen.print(bare.form.clone());
                self.add(5 + twin, base.span.clone(), text, "the accent doesn't belong");
            }
            _ if self.price(7 + twin, &base.span).is_none() => {}
            _ => {
                for (accent, reason) in [(Accent::Hat, "a hat is missing"), (Accent::Bar, "a bar is missing")] {
                    let text = self.pen.print(Form::Accented(accent, Box::new(base.clone())));
                    self.add(7 + twin, base.span.clone(), text, reason);
                }
            }
        }
        match scripts_of(name).and_then(|scripts| scripts.sub.as_ref()) {
            Some(sub) => {
                let text = self.splice(&name.span, &self.side.script_span(sub), "");
                let reason = format!("the index `{}` doesn't belong", lowered_in(Place::Index, self.text(&sub.span)));
                self.add(6 + twin, name.span.clone(), text, reason);
            }
            None if self.price(6 + twin, &base.span).is_none() => {}
            None => {
                for index in self.stock.pieces(&[Kind::Count]).filter(|piece| piece.text.len() == 1) {
                    let text = glue([self.text(&base.span), &self.pen.script('_', &index.text)]);
                    self.add(6 + twin, base.span.clone(), text, format!("the index `{}` is missing", index.text));
                }
            }
        }
    }
}
