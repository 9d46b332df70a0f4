//! The rows of a display, as LaTeX in two columns that fit a page.

use super::{Lead, Row, Status};
use crate::syntax::{Form, Notation, Tree, print, sign_text, typeset, typeset_width};

/// The width of a relation sign, or of the indent of a row that goes on, in points.
const SIGN: usize = 16;

pub struct Line<'a> {
    /// Set flush right, before the `&`.
    pub left: String,
    pub right: String,
    /// On the last line of a step.
    pub status: Option<&'a Status>,
}

/// Relation signs stand in one column if that fits in `page` points. Otherwise each row starts at the margin.
pub fn lines(rows: &[Row], page: usize) -> Vec<Line<'_>> {
    let lefts: Vec<String> =
        rows.iter().map(|row| lead(row) + &row.left.as_ref().map(latex).unwrap_or_default()).collect();
    let left_width = lefts.iter().map(|left| typeset_width(left)).max().unwrap_or(0);
    let fits = |(_, right): &(_, Tree)| left_width + 2 * SIGN + typeset_width(&latex(right)) <= page;
    let is_aligned =
        left_width <= page / 4 || (left_width + 2 * SIGN <= page && rows.iter().flat_map(|row| &row.right).all(fits));
    let mut lines = Vec::new();
    let premises = rows.iter().position(|row| matches!(row.lead(), Some(Lead::Arrow(_)))).unwrap_or(0);
    for (number, (row, left)) in rows.iter().zip(lefts).enumerate() {
        let first = lines.len();
        let signed = |width| match &row.right {
            Some((sign, right)) => (format!("{} ", sign_text(sign.symbol(), Notation::Latex)), typeset(right, width)),
            None => (String::new(), vec![String::new()]),
        };
        let (mut left, (mut start, pieces)) = match (!is_aligned).then(|| row.relation()).flatten() {
            None if is_aligned => (left, signed(page - left_width - 2 * SIGN)),
            Some(whole) => (String::new(), (lead(row), typeset(&whole, page - SIGN.max(typeset_width(&lead(row)))))),
            None => (String::new(), signed(page - 2 * SIGN)),
        };
        let count = pieces.len();
        for (at, piece) in pieces.into_iter().enumerate() {
            let right = std::mem::replace(&mut start, "\\quad ".into()) + &piece;
            lines.push(Line {
                left: std::mem::take(&mut left),
                right,
                status: (at + 1 == count).then_some(&row.status),
            });
        }
        if number < premises {
            mark_demanded(row, &mut lines[first..]);
        }
    }
    lines
}

/// Sets `!` over the sign of an equation that is to be solved, lest it be taken for a claim. One that sets a
/// derivative to zero speaks for itself.
fn mark_demanded(row: &Row, lines: &mut [Line]) {
    let is_derivative = row.left.as_ref().is_some_and(|left| matches!(left.form, Form::Derivative(_)));
    let Some((sign, _)) = row.right.as_ref().filter(|_| row.status == Status::Given && !is_derivative) else { return };
    let sign = sign_text(sign.symbol(), Notation::Latex);
    let place = |line: &Line| format!(" {}", line.right).find(&format!(" {sign} "));
    if let Some((at, line)) = lines.iter_mut().find_map(|line| Some((place(line)?, line))) {
        line.right.replace_range(at..at + sign.len(), &format!("\\overset{{!}}{{{sign}}}"));
    }
}

pub fn latex(tree: &Tree) -> String {
    print(tree, Notation::Latex, usize::MAX)
}

pub fn lead(row: &Row) -> String {
    match row.lead() {
        Some(Lead::Arrow(arrow)) => format!("{} ", sign_text(arrow, Notation::Latex)),
        Some(Lead::Word(word)) => format!("\\text{{{word}}} \\quad "),
        None => String::new(),
    }
}

/// The body of an `align`, with `beside` giving what follows each step.
pub fn alignment(rows: &[Row], page: usize, beside: impl Fn(&Status) -> String) -> String {
    let line = |line: &Line| {
        let reason = line.status.filter(|status| !status.reason().is_empty()).map(&beside).unwrap_or_default();
        let space = if line.right.starts_with(['=', '<', '>', '\\']) { "" } else { " " };
        format!("  {}", format!("{} &{space}{}{reason}", line.left, line.right).trim())
    };
    lines(rows, page).iter().map(line).collect::<Vec<_>>().join(" \\\\\n")
}
