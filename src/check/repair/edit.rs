//! Edits of a side's text, and the list that collects them.

use rustc_hash::FxHashMap;

use super::Suspicion;
use super::outline::{Outline, Place};
use super::pen::{Pen, glue, lowered};
use super::stock::Stock;
use crate::finding::Span;

/// How far-fetched an edit is. The least is tried first.
pub type Cost = u8;

/// Added for an edit inside a part that the other side has too.
const SHARED: Cost = 5;

/// Added for making the same edit in several places.
pub const REPEATED: Cost = 3;

#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
    /// Mathematics in it stands between backticks, as the author would write it.
    pub reason: String,
}

/// The edits of one side.
pub struct Edits<'a> {
    pub side: &'a Outline<'a>,
    pub pen: &'a Pen,
    pub stock: &'a Stock<'a>,
    /// Whether factors may fail to commute.
    pub matrices: bool,
    pub suspicion: Suspicion,
    /// Edits that cost more aren't listed.
    pub ceiling: Cost,
    pub list: Vec<(Cost, Edit)>,
}

impl<'a> Edits<'a> {
    pub fn text(&self, span: &Span) -> &'a str {
        self.side.text(span)
    }

    /// `cost`, raised if `span` lies inside a shared part. `None` above the ceiling.
    pub fn price(&self, cost: Cost, span: &Span) -> Option<Cost> {
        Some(if self.stock.is_inside_shared(span) { cost + SHARED } else { cost }).filter(|&cost| cost <= self.ceiling)
    }

    pub fn add(&mut self, cost: Cost, span: Span, text: impl Into<String>, reason: impl Into<String>) {
        if let Some(cost) = self.price(cost, &span) {
            self.list.push((cost, Edit { span, text: text.into(), reason: reason.into() }));
        }
    }

    /// Whether a whole term may be added or dropped. Unless the step is false, the term may be known to vanish.
    pub fn may_move_term(&self, letters: usize) -> bool {
        letters == 0 || self.suspicion == Suspicion::Certain
    }

    /// An edit whose reason is the new text itself.
    pub fn swap(&mut self, cost: Cost, place: Place, span: Span, text: &str) {
        let old = self.text(&span);
        if old != text && self.price(cost, &span).is_some() {
            let reason = match place {
                Place::Exponent => format!("the exponent `{}` should be `{text}`", lowered(old)),
                Place::Index => format!("the index `{}` should be `{text}`", lowered(old)),
                Place::Bound => format!("the bound `{}` should be `{text}`", lowered(old)),
                _ => format!("`{old}` should be `{text}`"),
            };
            self.add(cost, span, text, reason);
        }
    }

    /// The text of `outer`, with `text` in place of `inner`.
    pub fn splice(&self, outer: &Span, inner: &Span, text: &str) -> String {
        splice(self.side, outer, inner, text)
    }
}

pub fn splice(side: &Outline, outer: &Span, inner: &Span, text: &str) -> String {
    glue([side.text(&(outer.start..inner.start)), text, side.text(&(inner.end..outer.end))])
}

impl Edit {
    /// The same edit, widened to the script or argument that it stands in if that has no braces.
    pub fn fitted(&self, side: &Outline, pen: &Pen) -> Edit {
        let slot = side.slots.iter().rev().find(|slot| contains(&slot.span, &self.span));
        let Some(slot) = slot.filter(|slot| side.braced(&slot.span).is_none()) else { return self.clone() };
        let content = splice(side, &slot.span, &self.span, &self.text);
        let marked = side.text(&(0..slot.span.start)).trim_end().ends_with(['^', '_']);
        let text = match slot.marker {
            Some(marker) if !marked => pen.script(marker, &lowered(&content)),
            _ => pen.group(&content),
        };
        Edit { span: slot.span.clone(), text, reason: self.reason.clone() }
    }

    /// The same edit at every copy of its part: within the nearest row that has several, and within the side.
    pub fn repeated(&self, side: &Outline, pen: &Pen, copies: &Copies) -> Vec<Edit> {
        let Some(all) = copies.get(side.text(&self.span)) else { return Vec::new() };
        let within = |row: &Span| all.iter().filter(|copy| contains(row, copy)).collect::<Vec<_>>();
        let rows = side.rows.iter().rev().map(|row| &row.tree.span).filter(|row| contains(row, &self.span));
        let nearest = rows.map(within).find(|group| group.len() > 1);
        let mut groups: Vec<Vec<&Span>> = nearest.into_iter().chain([all.iter().collect()]).collect();
        groups.dedup();
        groups.retain(|group| group.first() == Some(&&self.span));
        groups.iter().filter_map(|group| self.at_each(group, side, pen)).collect()
    }

    fn at_each(&self, places: &[&Span], side: &Outline, pen: &Pen) -> Option<Edit> {
        let mut edits = places.iter().map(|&span| Edit { span: span.clone(), ..self.clone() }.fitted(side, pen));
        let mut whole = edits.next()?;
        for edit in edits {
            whole.text = glue([&whole.text, side.written.text.get(whole.span.end..edit.span.start)?, &edit.text]);
            whole.span.end = edit.span.end;
        }
        whole.reason = format!("{}, in {} places", whole.reason, places.len());
        Some(whole)
    }
}

/// The places of each part that a side has more than once, in order.
pub type Copies<'a> = FxHashMap<&'a str, Vec<Span>>;

pub fn copies<'a>(side: &Outline<'a>) -> Copies<'a> {
    let mut copies = Copies::default();
    side.written.tree.each(&mut |part| copies.entry(side.text(&part.span)).or_default().push(part.span.clone()));
    copies.retain(|_, places| {
        places.sort_by_key(|place| place.start);
        places.dedup();
        places.len() > 1
    });
    copies
}

pub fn contains(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
