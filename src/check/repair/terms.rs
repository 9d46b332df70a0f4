//! Slips in a row of terms: a sign, a term, a count that is one off, a bracket.

use super::edit::Edits;
use super::outline::{Addend, Factor, Place, Row, base_of, letters, superscript_of};
use super::pen::lowered;
use crate::syntax::{Bracket, Form};

impl Edits<'_> {
    /// Negating a whole side is a repair only of an `equation`.
    pub fn add_term_edits(&mut self, equation: bool) {
        for row in &self.side.rows {
            self.shift(row);
            for (at, term) in row.terms.iter().enumerate() {
                let whole = row.place == Place::Side && row.terms.len() == 1;
                if (!row.place.counts() || at > 0) && (equation || !whole) {
                    self.flip_sign(term, at == 0);
                }
                term.factors.iter().for_each(|factor| self.recount(row, term, factor));
                if row.terms.len() > 1 {
                    self.drop_term(row, at);
                }
                if !row.place.counts() {
                    self.add_brackets(&row.terms[at..]);
                    self.move_brackets(term);
                    self.trade_plus_for_times(term, row.terms.get(at + 1));
                    self.move_sign_into_exponent(term, at == 0);
                }
            }
        }
    }

    /// The term's text with the other sign.
    fn negated(&self, term: &Addend, first: bool, body: &str) -> String {
        let gap = self.text(&(term.sign.end..term.tree.span.start));
        if first && term.negative { body.into() } else { format!("{}{gap}{body}", self.pen.sign(!term.negative)) }
    }

    fn flip_sign(&mut self, term: &Addend, first: bool) {
        let reason = if first && !term.negative { "a minus sign is missing" } else { "the sign is wrong" };
        self.add(1, term.span(), self.negated(term, first, self.text(&term.tree.span)), reason);
    }

    /// 1 − eˣ for 1 + e⁻ˣ.
    fn move_sign_into_exponent(&mut self, term: &Addend, first: bool) {
        let [power] = &term.factors[..] else { return };
        let inner = match (&power.tree.form, power.function) {
            (Form::Bracket(_, argument), Some(_)) => Some(&**argument),
            _ => superscript_of(power.tree).filter(|sup| self.side.braced(&sup.span).is_some()),
        };
        if let Some(inner) = inner.filter(|inner| term.negative && !matches!(inner.form, Form::Sum(_))) {
            let body = self.splice(&term.tree.span, &(inner.span.start..inner.span.start), self.pen.sign(true));
            self.add(6, term.span(), self.negated(term, first, &body), "the minus sign belongs inside");
        }
    }

    /// A whole number that is one too large or too small.
    fn recount(&mut self, row: &Row, term: &Addend, factor: &Factor) {
        let place = row.place;
        let Some(count) = factor.digits().and_then(|digits| digits.parse::<u32>().ok()).map(i64::from) else { return };
        let cost = if matches!(place, Place::Exponent | Place::Bound | Place::Index) { 2 } else { 4 };
        // A factor or an exponent of 1 is dropped, not written.
        let least = match (place, row.terms.len(), term.factors.len()) {
            (Place::Exponent, 1, _) | (_, _, 2..) => 2,
            (Place::Index | Place::Bound | Place::Side, 1, _) => 0,
            _ => 1,
        };
        for other in [count + 1, count - 1].into_iter().filter(|&other| other >= least) {
            self.swap(cost, place, factor.span(), &other.to_string());
        }
    }

    /// n for n − 1 or n + 1, as a row or as a factor, and p for 1 − p.
    fn shift(&mut self, row: &Row) {
        let whole = lowered_in(row.place, self.text(&row.tree.span));
        let constant = row.terms.iter().any(|term| matches!(term.tree.form, Form::Number(_)));
        let short = row.terms.iter().all(|term| matches!(&term.factors[..], [only] if only.is_name()));
        for sign in [true, false].map(|negative| self.pen.sign(negative)) {
            if !constant && (short || row.place != Place::Side) {
                let cost = if short && row.place != Place::Side { 3 } else { 6 };
                self.swap(cost, row.place, row.tree.span.clone(), &format!("{whole} {sign} 1"));
            }
            let products = row.terms.iter().filter(|term| term.factors.len() > 1 && !row.place.counts());
            for name in products.flat_map(|term| &term.factors).filter(|factor| factor.is_name()) {
                let cost = if matches!(name.tree.form, Form::Letter(_)) { 5 } else { 8 };
                let shifted = format!("({} {sign} 1)", self.text(&name.span()));
                self.swap(cost, Place::Side, name.span(), &shifted);
            }
        }
        if short && row.terms.len() == 1 && matches!(row.place, Place::Enclosed | Place::Denominator) {
            self.swap(5, row.place, row.tree.span.clone(), &format!("1 {} {whole}", self.pen.sign(true)));
        }
    }

    fn drop_term(&mut self, row: &Row, at: usize) {
        let term = &row.terms[at];
        let reason = format!("the term `{}` doesn't belong", lowered_in(row.place, self.text(&term.tree.span)));

        let span = match (at.checked_sub(1), row.terms.get(1)) {
            (Some(before), _) => row.terms[before].tree.span.end..term.tree.span.end,
            (None, Some(next)) if next.negative => term.span().start..next.sign.start,
            (None, next) => term.span().start..next.map_or(term.tree.span.end, |next| next.tree.span.start),
        };
        let rest = lowered_in(row.place, &self.splice(&row.tree.span, &span, ""));
        match self.text(&term.tree.span) {
            "1" if row.place != Place::Side => self.swap(3, row.place, row.tree.span.clone(), &rest),
            _ if self.may_move_term(letters(term.tree)) => self.add(5, span, "", reason),
            _ => {}
        }
    }

    /// a − b + c for a − (b + c), 2a + b for 2(a + b), and a + b·c for (a + b)·c.
    fn add_brackets(&mut self, terms: &[Addend]) {
        let [first, rest @ ..] = terms else { return };
        let starts = first.factors.iter().skip(usize::from(!first.negative)).map(|factor| factor.span().start);
        let ends = rest.first().into_iter().chain(rest.last().filter(|_| rest.len() > 1));
        let mut spans: Vec<_> =
            starts.flat_map(|start| ends.clone().map(move |end| start..end.tree.span.end)).collect();
        if let Some([.., inside, _]) = rest.first().map(|next| &next.factors[..]) {
            spans.push(first.tree.span.start..inside.span().end);
        }
        for span in spans {
            self.add(5, span.clone(), format!("({})", self.text(&span)), "brackets are missing");
        }
    }

    /// Brackets that shouldn't be there, or that close a factor too late: (b + n·λ) for (b + n)·λ.
    fn move_brackets(&mut self, term: &Addend) {
        for (at, factor) in term.factors.iter().enumerate() {
            let Form::Bracket(Bracket::Round | Bracket::Square, inner) = &factor.tree.form else { continue };
            let row = self.side.rows.iter().find(|row| std::ptr::eq(row.tree, &**inner));
            let Some([_, .., last]) = row.map(|row| &row.terms[..]) else { continue };
            let span = factor.tree.span.clone();
            if factor.function.is_none() && (term.negative || term.factors.len() > 1) {
                self.add(5, span.clone(), self.text(&inner.span), "the brackets don't belong");
            }
            if let [.., kept, moved] = &last.factors[..] {
                let tail = kept.span().end..moved.span().end;
                let text = self.splice(&span, &tail, "") + self.text(&tail);
                self.add(5, span.clone(), text, "the bracket closes too late");
            }
            if let Some(next) = term.factors.get(at + 1).filter(|next| !next.is_operator()) {
                let tail = self.text(&(span.end..next.span().end));
                let text = self.splice(&span, &(inner.span.end..inner.span.end), tail);
                self.add(6, span.start..next.span().end, text, "the bracket closes too early");
            }
        }
    }

    /// a·b for a + b or a − b, and the reverse.
    fn trade_plus_for_times(&mut self, term: &Addend, next: Option<&Addend>) {
        for pair in term.factors.windows(2) {
            let [left, right] = pair else { continue };
            if left.is_operator() || right.divides || matches!(base_of(left.tree).form, Form::Word(_)) {
                continue;
            }
            let (span, gap) = (left.span().start..right.span().end, left.span().end..right.span().start);
            let cost = if left.is_name() || right.is_name() { 7 } else { 5 };
            for (negative, reason) in [(false, "a plus sign is missing"), (true, "a minus sign is missing")] {
                let text = self.splice(&span, &gap, &format!(" {} ", self.pen.sign(negative)));
                self.add(cost + u8::from(negative), span.clone(), text, reason);
            }
        }
        if let Some(next) = next {
            let span = term.tree.span.start..next.tree.span.end;
            let text = self.splice(&span, &(term.tree.span.end..next.tree.span.start), self.pen.dot());
            self.add(5, span, text, "these should be multiplied");
        }
    }
}

/// Text from a script, at full size.
pub fn lowered_in(place: Place, text: &str) -> String {
    if matches!(place, Place::Exponent | Place::Index | Place::Bound) { lowered(text) } else { text.into() }
}
