//! Sentences with mathematics in them.

use crate::listing::Phrase;
use crate::syntax::{Notation, print, write, write_relation};
use crate::term::{Relation, Term};

/// Something that can stand in a sentence.
pub trait Words {
    fn add_to(&self, phrases: &mut Vec<Phrase>);
}

pub fn sentence(words: &[&dyn Words]) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    words.iter().for_each(|part| part.add_to(&mut phrases));
    phrases
}

/// The sentence as plain text, for a message.
pub fn message(words: &[&dyn Words]) -> String {
    let text = |phrase| match phrase {
        Phrase::Text(text) => text,
        Phrase::Math(tree) => print(&tree, Notation::Unicode, usize::MAX),
    };
    sentence(words).into_iter().map(text).collect()
}

impl Words for &str {
    fn add_to(&self, phrases: &mut Vec<Phrase>) {
        match phrases.last_mut() {
            Some(Phrase::Text(text)) => text.push_str(self),
            _ => phrases.push(Phrase::Text((*self).into())),
        }
    }
}

impl Words for Term {
    fn add_to(&self, phrases: &mut Vec<Phrase>) {
        phrases.push(Phrase::Math(write(self)));
    }
}

impl Words for Relation {
    fn add_to(&self, phrases: &mut Vec<Phrase>) {
        phrases.push(Phrase::Math(write_relation(self)));
    }
}

/// "a, b and c"
impl<T: Words> Words for Vec<T> {
    fn add_to(&self, phrases: &mut Vec<Phrase>) {
        for (place, item) in self.iter().enumerate() {
            if place > 0 {
                if place + 1 == self.len() { " and " } else { ", " }.add_to(phrases);
            }
            item.add_to(phrases);
        }
    }
}
