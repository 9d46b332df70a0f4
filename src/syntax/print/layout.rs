//! Printed text with the places at which it may break. Text that fits is used as it is; `pretty` breaks the rest.

use pretty::{Arena, Doc, DocAllocator};

#[derive(Default)]
pub struct Layout {
    pub text: String,
    marks: Vec<(usize, Mark)>,
}

#[derive(Clone, Copy)]
enum Mark {
    /// Starts a part that goes on a new line if it doesn't fit on this one.
    Part,
    /// Starts what is inside brackets, whose lines are indented.
    Indent,
    End,
}

/// How to measure text, and how far to indent by that measure.
pub struct Ruler {
    pub width: fn(&str) -> usize,
    pub indent: isize,
}

/// Columns of a terminal.
pub const COLUMNS: Ruler = Ruler { width: unicode_width::UnicodeWidthStr::width, indent: 2 };

impl Layout {
    pub fn start_part(&mut self) {
        self.marks.push((self.text.len(), Mark::Part));
    }

    pub fn start_indent(&mut self) {
        self.marks.push((self.text.len(), Mark::Indent));
    }

    pub fn end(&mut self) {
        self.marks.push((self.text.len(), Mark::End));
    }

    /// The text in lines of at most `width`, as far as it may be broken.
    pub fn broken(self, width: usize, ruler: &Ruler) -> String {
        // Each part takes some room, so a long text needn't be measured as a whole.
        let parts = self.marks.iter().filter(|(_, mark)| matches!(mark, Mark::Part)).count();
        if parts == 0 || width == usize::MAX || (parts <= width && (ruler.width)(&self.text) <= width) {
            return self.text;
        }
        let arena = Arena::<()>::new();
        let (line, tight_line) = (arena.line().into_doc(), arena.line_().into_doc());
        let join = |before: Option<_>, doc| Some(before.map_or(doc, |before| arena.alloc(Doc::Append(before, doc))));
        let leaf = |text, width| arena.alloc(Doc::RenderLen(width, arena.alloc(Doc::BorrowedText(text))));
        // The space before an operator is the place of the break.
        let gap = |text: &str| if text.starts_with(' ') { line } else { tight_line };
        let (mut outer, mut doc, mut from) = (Vec::new(), None, 0);
        let (mut marks, mut starts_part) = (&self.marks[..], false);
        loop {
            let (at, mark) = marks.first().copied().unwrap_or((self.text.len(), Mark::End));
            let mut text = &self.text[from..at];
            if starts_part {
                (doc, text) = (Some(gap(text)), text.trim_start());
            }
            if !text.is_empty() {
                doc = join(doc, leaf(text, (ruler.width)(text)));
            }
            let Some(later) = marks.get(1..) else { break };
            (from, starts_part, marks) = (at, matches!(mark, Mark::Part), later);
            // A part of half a line or less is never broken itself.
            if starts_part && let Some(last) = closing(later, at + 2 * width) {
                let whole = &self.text[at..later[last].0];
                let size = (ruler.width)(whole.trim_start());
                if 2 * size <= width {
                    let part = arena.alloc(Doc::Append(gap(whole), leaf(whole.trim_start(), size)));
                    doc = join(doc, arena.alloc(Doc::Group(part)));
                    (from, starts_part, marks) = (later[last].0, false, &later[last + 1..]);
                    continue;
                }
            }
            doc = match mark {
                Mark::Part | Mark::Indent => {
                    outer.push((doc, mark));
                    None
                }
                Mark::End => match (outer.pop(), doc) {
                    (Some((before, Mark::Indent)), Some(doc)) => {
                        join(before, arena.alloc(Doc::Nest(ruler.indent, doc)))
                    }
                    (Some((before, _)), Some(doc)) => join(before, arena.alloc(Doc::Group(doc))),
                    (Some((before, _)), None) => before,
                    (None, doc) => doc,
                },
            };
        }
        let mut lines = String::with_capacity(2 * self.text.len());
        doc.and_then(|doc| doc.render_fmt(width, &mut lines).ok());
        lines
    }
}

/// The place among `marks` of the one that ends what is open before them, if it comes by the byte `limit`.
fn closing(marks: &[(usize, Mark)], limit: usize) -> Option<usize> {
    let mut open = 1;
    marks.iter().take_while(|(at, _)| *at <= limit).position(|(_, mark)| {
        open += if matches!(mark, Mark::End) { -1 } else { 1 };
        open == 0
    })
}
