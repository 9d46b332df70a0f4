//! The parts of a subscript, and which of them are indices and which labels.

use smallvec::{SmallVec, smallvec};

use super::usage::Usage;
use super::written::{any, factors, is_number, items, letter, raised};
use crate::syntax::{Bracket, Form, Times, Tree};
use crate::term::Spelling;

/// How many parts a family's subscript has, and a bit for each that is an index somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Family {
    pub parts: usize,
    pub indexed: u32,
}

impl Usage {
    /// With `last`, the subscript is that of the term after some dots.
    pub fn note_family(&mut self, stem: &Spelling, sub: &Tree, last: bool) {
        if raised(sub).is_some() {
            return;
        }
        let row = factors(sub);
        if row.len() == 2 && is_number(row[0].tree, "1") {
            self.numbered.insert(stem.clone());
        }
        let parts = self.parts(stem, sub);
        let is_index = |part: &Tree| self.is_index_part(part) || (last && self.can_be_entry(part));
        let places = parts.iter().take(u32::BITS as usize).enumerate().filter(|(_, part)| is_index(part));
        let indexed = places.fold(0, |mask, (place, _)| mask | 1 << place);
        let is_general =
            parts.len() > 1 && parts.iter().all(|part| letter(part).is_some_and(|index| self.is_index(index)));
        if is_general && self.members.get(stem).is_none_or(|known| self.parts(stem, known).len() < parts.len()) {
            self.members.insert(stem.clone(), sub.clone());
        }
        if indexed != 0 {
            let families = self.families.entry(stem.clone()).or_default();
            match families.iter_mut().find(|family| family.parts == parts.len()) {
                Some(family) => family.indexed |= indexed,
                None => families.push(Family { parts: parts.len(), indexed }),
            }
        }
    }

    /// The parts of a subscript: `ij`, `i,j` and `1i` have two, and `i+1` and `max` one.
    pub fn parts<'t>(&self, stem: &Spelling, sub: &'t Tree) -> SmallVec<[&'t Tree; 4]> {
        let Form::Product(row) = &sub.form else { return items(sub) };
        let letters = || row.iter().map(|part| letter(&part.tree));
        let is_word = row.len() > 2
            && letters().all(|letter| letter.is_some())
            && letters().flatten().any(|letter| !self.is_index(letter) && !self.sizes.contains(&letter));
        let is_multiple = matches!(row[0].tree.form, Form::Number(_))
            && !self.numbered.contains(stem)
            && self.family(stem, 1).is_some()
            && self.family(stem, 2).is_none();
        if is_word || is_multiple || row.iter().any(|part| part.by != Times::Beside) {
            return smallvec![sub];
        }
        row.iter().map(|part| &part.tree).collect()
    }

    pub fn family(&self, stem: &Spelling, parts: usize) -> Option<Family> {
        self.families.get(stem)?.iter().copied().find(|family| family.parts == parts)
    }

    /// Whether `part` is an index wherever it stands: i, i + 1, n − 1, zᵢ.
    fn is_index_part(&self, part: &Tree) -> bool {
        match &part.form {
            Form::Letter(letter) => self.is_index(*letter),
            Form::Product(row) if row.iter().all(|part| letter(&part.tree).is_some()) => false,
            Form::Compared(..) | Form::List(_) => false,
            Form::Bracket(Bracket::Round, inner) => self.is_index_part(inner),
            Form::Sum(terms) if terms.len() > 1 && terms.iter().all(|term| self.can_be_entry(&term.tree)) => true,
            _ => any(part, &mut |inner| letter(inner).is_some_and(|letter| self.is_index(letter))),
        }
    }

    /// Whether `part` names an entry, where other uses have an index.
    pub fn can_be_entry(&self, part: &Tree) -> bool {
        match &part.form {
            Form::Number(digits) => !digits.contains('.'),
            Form::Bracket(Bracket::Round, inner) => self.can_be_entry(inner),
            Form::Letter(letter) => {
                ('a'..='w').contains(letter) || self.sizes.contains(letter) || self.is_index(*letter)
            }
            Form::Product(row) => {
                matches!(row[0].tree.form, Form::Number(_)) && row.iter().all(|p| self.can_be_entry(&p.tree))
            }
            Form::Scripts(scripts) => {
                letter(&scripts.base).is_some_and(|letter| "nmN".contains(letter)) || self.is_index_part(part)
            }
            _ => self.is_index_part(part),
        }
    }

    /// Whether `part`, at this `place` among so many `parts`, is an index or an entry and not a label.
    pub fn is_hole(&self, stem: &Spelling, parts: usize, place: usize, part: &Tree) -> bool {
        let indexed = self
            .family(stem, parts)
            .is_some_and(|family| family.indexed.checked_shr(place as u32).unwrap_or(0) & 1 == 1);
        self.is_index_part(part) || (indexed && self.can_be_entry(part))
    }
}
