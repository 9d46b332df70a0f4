//! Theorems, proofs and the like: the words that announce them, and where they end.

use super::Passage;

/// The passage that an environment, directive or class of this name holds.
pub fn passage(name: &str) -> Option<Passage> {
    let name = name.trim_end_matches('*');
    let among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    if among(&["theorem", "thm", "lemma", "lem", "proposition", "prop", "prp", "corollary", "cor", "claim"]) {
        Some(Passage::Theorem)
    } else if among(&["proof", "pf"]) {
        Some(Passage::Proof)
    } else if among(&["definition", "defn", "def", "dfn"]) {
        Some(Passage::Definition)
    } else {
        among(&["example", "exm", "exercise", "exr", "problem", "solution", "sol", "remark", "rem"])
            .then_some(Passage::Example)
    }
}

/// The passage that a title announces: `Proof.`, `Theorem 3 (Gauss)` or `Proof of the lemma`, not `Problem solving`.
pub fn announced(title: &str) -> Option<Passage> {
    let title = title.trim_start_matches(['*', '_', ' ']);
    let (word, rest) = title.split_at(title.find(|c: char| !c.is_alphabetic()).unwrap_or(title.len()));
    let runs_on = rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase));
    passage(word).filter(|&passage| !runs_on || passage == Passage::Proof && rest.starts_with(" of "))
}

/// The passages that are open.
#[derive(Default)]
pub struct Outline {
    open: Vec<Level>,
}

enum Level {
    /// An environment or a fence, which has a mark at its end. It may hold no passage.
    Enclosed(Option<Passage>),
    /// Announced by a word. It lasts until the next one, a heading, or the end of what encloses it.
    Announced(Passage),
}

impl Outline {
    pub fn enclose(&mut self, passage: Option<Passage>) {
        self.open.push(Level::Enclosed(passage));
    }

    pub fn announce(&mut self, passage: Passage) {
        self.open.push(Level::Announced(passage));
    }

    /// Ends the innermost passage if it was only announced.
    pub fn end_announced(&mut self) -> Option<Passage> {
        self.open.pop_if(|level| matches!(level, Level::Announced(_))).and_then(Level::passage)
    }

    /// Ends the innermost enclosure. Returns the passages that end with it, innermost first.
    pub fn end_enclosed(&mut self) -> Vec<Passage> {
        let enclosure = self.open.iter().rposition(|level| matches!(level, Level::Enclosed(_)));
        self.end_from(enclosure.unwrap_or(self.open.len()))
    }

    pub fn end_all(&mut self) -> Vec<Passage> {
        self.end_from(0)
    }

    fn end_from(&mut self, depth: usize) -> Vec<Passage> {
        self.open.drain(depth..).rev().filter_map(Level::passage).collect()
    }
}

impl Level {
    fn passage(self) -> Option<Passage> {
        match self {
            Level::Enclosed(passage) => passage,
            Level::Announced(passage) => Some(passage),
        }
    }
}
