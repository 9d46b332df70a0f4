//! Mathematics with its macros expanded, and the way back to the file.

use crate::finding::Span;

/// One formula, ready to parse: macros are expanded, and comments and the margins of quotations are gone.
#[derive(Clone, Debug)]
pub struct Formula<'a> {
    text: String,
    /// The page that it was found in.
    page: &'a str,
    /// In order, and covering `text`.
    pieces: Vec<Piece>,
}

/// A run of the text that has one origin.
#[derive(Clone, Debug)]
struct Piece {
    /// Where it starts in the text.
    start: usize,
    /// The bytes that it copies, or the macro call that made it.
    origin: Span,
    copied: bool,
    /// The outermost macro call that it came through, or `origin` if there is none.
    call: Span,
}

impl<'a> Formula<'a> {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of the page that gave `span` of the text. What a macro made is placed at the macro's call.
    pub fn locate(&self, span: Span) -> Span {
        let (Some(first), Some(last)) = (self.piece_at(span.start), self.piece_at(span.end.max(span.start + 1) - 1))
        else {
            return 0..0;
        };
        if first.start == last.start && first.copied {
            let place = |at: usize| (first.origin.start + at - first.start).min(first.origin.end);
            return place(span.start)..place(span.end);
        }
        let start = if first.is_plain() { first.origin.start + span.start - first.start } else { first.call.start };
        let end = if last.is_plain() { last.origin.start + span.end - last.start } else { last.call.end };
        start..end.clamp(start, self.page.len())
    }

    /// What the author typed for `span` of the text, macros and all.
    pub fn written(&self, span: Span) -> &'a str {
        self.page.get(self.locate(span)).unwrap_or_default()
    }

    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        self.pieces.get(self.pieces.partition_point(|piece| piece.start <= offset).checked_sub(1)?)
    }
}

impl Piece {
    fn is_plain(&self) -> bool {
        self.copied && self.call == self.origin
    }
}
