//! Braces that leave no node, as in `{\color{red} a} + b`. A span must still hold both of a pair or neither, for a
//! repair cuts it out of the author's text.

use rustc_hash::FxHashMap;

use super::token::Token;
use crate::finding::Span;
use crate::syntax::Tree;

#[derive(Default)]
pub struct Blanked {
    /// By where their content starts: where it ends, and the span with the braces. Inner pairs come first.
    by_start: FxHashMap<usize, Vec<(usize, Span)>>,
    /// Likewise, by where their content ends.
    by_end: FxHashMap<usize, Vec<(usize, Span)>>,
}

impl Blanked {
    /// Notes a pair of braces, given with what is between them.
    pub fn add(&mut self, group: &[Token]) {
        let [open, content @ .., close] = group else { return };
        let is_written = |token: &&Token| !token.kind.is_layout();
        if let (Some(first), Some(last)) = (content.iter().find(is_written), content.iter().rfind(is_written)) {
            self.by_start.entry(first.start).or_default().push((last.end, open.start..close.end));
            self.by_end.entry(last.end).or_default().push((first.start, open.start..close.end));
        }
    }

    /// Widens each span that holds only one brace of a pair.
    pub fn cover(&self, mut tree: Tree) -> Tree {
        if !self.by_start.is_empty() {
            self.widen(&mut tree);
        }
        tree
    }

    fn widen(&self, tree: &mut Tree) {
        let Span { start, end } = tree.span;
        let opening = self.by_start.get(&start).and_then(|pairs| pairs.iter().rfind(|(to, _)| *to < end));
        let closing = self.by_end.get(&end).and_then(|pairs| pairs.iter().rfind(|(from, _)| *from > start));
        tree.span = opening.map_or(start, |(_, pair)| pair.start)..closing.map_or(end, |(_, pair)| pair.end);
        tree.each_child_mut(&mut |child| self.widen(child));
    }
}
