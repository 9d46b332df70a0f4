//! What a side shares with the other, and what it could borrow from it and from its neighbours.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::edit::{Cost, contains};
use super::outline::{Outline, Place, base_of, letter_of, letters, scripts_of, superscript_of};
use super::terms::lowered_in;
use crate::finding::Span;
use crate::syntax::Form;

/// The most pieces of each kind that are kept, the likeliest first.
const PIECES: usize = 16;

/// The longest piece that is borrowed, in bytes.
const LONGEST_PIECE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The letter of a name, without its accents and scripts.
    Letter,
    /// A name without its exponent.
    Name,
    /// Any other factor that has a value.
    Factor,
    /// Σ with its range, or the name of a function.
    Operator,
    Term,
    /// A subscript or a bound.
    Count,
}

pub struct Piece {
    pub kind: Kind,
    pub text: String,
    pub letters: usize,
    /// 0 if the other side has more of it than this one, 1 if a neighbour has, and otherwise more.
    pub cost: Cost,
}

pub struct Stock<'a> {
    side: &'a Outline<'a>,
    pieces: Vec<Piece>,
    /// How many more of each piece the side has than the other.
    surplus: FxHashMap<u64, isize>,
    /// Terms and factors that have a twin on the other side.
    shared: Vec<Span>,
}

impl<'a> Stock<'a> {
    pub fn new(side: &'a Outline<'a>, other: &Outline, neighbours: &[Outline]) -> Self {
        let (own, theirs) = (census(side), census(other));
        let count = |census: &Census, key: &u64| census.counts.get(key).copied().unwrap_or(0);
        let surplus = own.counts.iter().map(|(key, mine)| (*key, mine - count(&theirs, key))).collect();
        let mut stock = Stock { side, pieces: Vec::new(), surplus, shared: Vec::new() };

        let nearby: Vec<Census> = neighbours.iter().map(census).collect();
        let sources = [(&theirs, 0)].into_iter().chain(nearby.iter().map(|census| (census, 1))).chain([(&own, 3)]);
        let mut found: Vec<(Cost, &Part)> = Vec::new();
        for (source, cost) in sources {
            let is_lacking = |part: &Part| count(source, &part.key) > count(&own, &part.key);
            found.extend(source.pieces.iter().map(|part| (if is_lacking(part) { cost } else { 3 }, part)));
        }
        found.sort_by_key(|&(cost, _)| cost);
        let (mut seen, mut kept) = (rustc_hash::FxHashSet::default(), [0; 6]);
        for (cost, &Part { kind, ref text, letters, .. }) in found.into_iter().filter(|(_, part)| seen.insert(part.key))
        {
            kept[kind as usize] += 1;
            if kept[kind as usize] <= PIECES {
                stock.pieces.push(Piece { kind, text: text.clone(), letters, cost });
            }
        }

        let terms = side
            .terms()
            .filter(|(_, term)| term.factors.len() > 1)
            .map(|(_, term)| (Kind::Term, term.tree.span.clone()));
        // A name's own scripts are never beyond suspicion: x⁵ may stand for the x⁴ that it gave.
        let compound = || side.factors().map(|(_, factor)| factor).filter(|factor| !factor.is_name());
        let factors = compound().flat_map(|factor| [factor.span(), base_of(factor.tree).span.clone()]);
        let parts = terms.chain(factors.map(|span| (Kind::Factor, span)));
        stock.shared = parts.filter(|(kind, span)| stock.has_twin(*kind, span)).map(|(_, span)| span).collect();
        stock.shared.sort_by_key(|span| (span.start, usize::MAX - span.end));
        stock.shared.dedup_by(|inner, outer| contains(outer, inner));
        stock
    }

    pub fn pieces(&self, kinds: &[Kind]) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| kinds.contains(&piece.kind))
    }

    /// Whether the other side has as many of this part as this side has.
    pub fn has_twin(&self, kind: Kind, span: &Span) -> bool {
        self.surplus.get(&key(kind, self.side.text(span))).is_some_and(|&surplus| surplus <= 0)
    }

    pub fn is_inside_shared(&self, span: &Span) -> bool {
        let before = self.shared.partition_point(|part| part.start <= span.start);
        before.checked_sub(1).map(|at| &self.shared[at]).is_some_and(|part| part != span && contains(part, span))
    }
}

struct Part {
    key: u64,
    kind: Kind,
    text: String,
    letters: usize,
}

/// The pieces of a side, in order, and how often each occurs.
#[derive(Default)]
struct Census {
    /// The side itself, which is no piece: writing it on both sides would mend any step.
    whole: String,
    pieces: Vec<Part>,
    counts: FxHashMap<u64, isize>,
}

impl Census {
    fn count(&mut self, kind: Kind, text: &str, letters: usize) {
        let key = key(kind, text);
        let count = self.counts.entry(key).or_default();
        *count += 1;
        if *count == 1 && text.len() <= LONGEST_PIECE && (kind == Kind::Name || text != self.whole) {
            self.pieces.push(Part { key, kind, text: text.into(), letters });
        }
    }
}

fn census(side: &Outline) -> Census {
    let mut census = Census { whole: side.written.source().into(), ..Census::default() };
    for row in &side.rows {
        if row.place.counts() {
            let text = lowered_in(row.place, side.text(&row.tree.span));
            census.count(Kind::Count, &text, letters(row.tree));
            // The number of terms of a sum, unlike its index.
            let is_upper = side.slots.iter().any(|slot| slot.span == row.tree.span && slot.marker == Some('^'));
            if is_upper && letter_of(row.tree).is_some() {
                census.count(Kind::Name, &text, 1);
            }
            continue;
        }
        for term in &row.terms {
            if !matches!(term.tree.form, Form::Number(_)) && row.place != Place::Exponent {
                census.count(Kind::Term, side.text(&term.tree.span), letters(term.tree));
            }
            for factor in term.factors.iter().filter(|factor| factor.digits().is_none()) {
                let whole = lowered_in(row.place, side.text(&factor.span()));
                let operator = factor.function.map(|function| side.text(&function.span));
                operator.or(factor.is_operator().then_some(&whole)).inspect(|text| {
                    census.count(Kind::Operator, text, letters(factor.function.unwrap_or(factor.tree)))
                });
                if factor.is_operator() {
                    continue;
                }
                let exponent = superscript_of(factor.tree).map(|sup| side.script_span(sup));
                let all = factor.letters();
                let kind = if factor.is_name() { Kind::Name } else { Kind::Factor };
                match &exponent {
                    Some(exponent) => {
                        census.count(Kind::Factor, &whole, all);
                        let base = super::edit::splice(side, &factor.span(), exponent, "");
                        census.count(kind, &base, all - superscript_of(factor.tree).map_or(0, letters));
                    }
                    None => census.count(kind, &whole, all),
                }
                if let Some(letter) =
                    letter_of(factor.tree).filter(|_| scripts_of(factor.tree).is_some() || factor.is_name())
                {
                    census.count(Kind::Letter, side.text(&letter.span), 1);
                }
            }
        }
    }
    census
}

/// Tells pieces apart, however they are spaced and braced. A name is a factor like any other.
fn key(kind: Kind, text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u8(if kind == Kind::Name { Kind::Factor } else { kind } as u8);
    text.bytes().filter(|byte| !b" \t\r\n{}".contains(byte)).for_each(|byte| hasher.write_u8(byte));
    hasher.finish()
}
