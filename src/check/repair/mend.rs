//! An accepted edit, and how it is reported.

use super::edit::Edit;
use super::pen::in_unicode;
use super::{Hand, Written};
use crate::finding::{Repair, Span, Step};

/// An edit with which the step is proved. Its spans are in the text of the edited side.
#[derive(Clone, Debug)]
pub struct Mend {
    pub hand: Hand,
    /// The part to underline.
    pub fault: Span,
    /// Such as "a factor s is missing".
    pub reason: String,
    /// With macros expanded.
    repair: Repair,
    side: Span,
    /// The least part of the fault that changes, and what it becomes.
    change: (Span, String),
}

impl Mend {
    pub(super) fn new(hand: Hand, written: Written, edit: &Edit, side: String) -> Self {
        let (old, new) = (written.text.get(edit.span.clone()).unwrap_or_default(), &edit.text);
        let head = common(old.chars(), new.chars());
        let tail = common(old[head..].chars().rev(), new[head..].chars().rev());
        let words = edit.reason.split('`').enumerate();
        Mend {
            hand,
            fault: edit.span.clone(),
            reason: words.map(|(at, part)| if at % 2 == 1 { in_unicode(part) } else { part.into() }).collect(),
            repair: Repair { replacement: new.clone(), side },
            side: written.tree.span.clone(),
            change: (edit.span.start + head..edit.span.end - tail, new[head..new.len() - tail].into()),
        }
    }

    /// Notes the reason and the repair in `step`, whose `fault` the caller places in the file. `typed` gives the
    /// author's own text for a span, macros and all.
    pub fn record<'a>(&self, step: &mut Step, typed: impl Fn(Span) -> &'a str) {
        let (change, new) = &self.change;
        let typed = |span: Span| if span.is_empty() { "" } else { typed(span) };
        // The author's macros are kept, unless there are none or the change falls inside one.
        let own = |whole: &Span, expanded: &String| {
            let parts = [whole.start..change.start, change.clone(), change.end..whole.end].map(&typed);
            let [before, _, after] = parts;
            let plain = expanded.starts_with(before) && expanded.ends_with(after);
            let apart = parts.concat() == typed(whole.clone());
            if apart && !plain { super::pen::glue([before, new, after]) } else { expanded.clone() }
        };
        step.reason = Some(self.reason.clone());
        step.repair = Some(Repair {
            replacement: own(&self.fault, &self.repair.replacement),
            side: own(&self.side, &self.repair.side),
        });
    }
}

/// The length in bytes of the run of equal characters.
fn common(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(same, _)| same.len_utf8()).sum()
}
