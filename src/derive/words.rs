//! Sentences with mathematics in them.

use crate::listing::Phrase;
use crate::syntax::{Notation, print, write, write_relation};
use crate::term::{Relation, Term};

const MOST_LISTED: usize = 8;

/// Something that can stand in a sentence.
pub trait Words {
    fn add_to(&self, phrases: &mut Vec<Phrase>);
}

/// `template` with one of `words` for each `{}`.
pub fn sentence(template: &str, words: &[&dyn Words]) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for (place, text) in template.split("{}").enumerate() {
        if !text.is_empty() {
            text.add_to(&mut phrases);
        }
        words.get(place).inspect(|word| word.add_to(&mut phrases));
    }
    phrases
}

/// The sentence as plain text, for a message.
pub fn message(template: &str, words: &[&dyn Words]) -> String {
    let text = |phrase| match phrase {
        Phrase::Text(text) => text,
        Phrase::Math(tree) => print(&tree, Notation::Unicode, usize::MAX),
    };
    sentence(template, words).into_iter().map(text).collect()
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

/// "a, b and c", or of many, "a and so on to z".
impl<T: Words> Words for Vec<T> {
    fn add_to(&self, phrases: &mut Vec<Phrase>) {
        if let [first, .., last] = &self[..]
            && self.len() > MOST_LISTED
        {
            return phrases.extend(sentence("{} and so on to {}", &[first, last]));
        }
        for (place, item) in self.iter().enumerate() {
            if place > 0 {
                if place + 1 == self.len() { " and " } else { ", " }.add_to(phrases);
            }
            item.add_to(phrases);
        }
    }
}
