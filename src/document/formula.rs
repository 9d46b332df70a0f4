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
    origin: Origin,
}

/// Where in the page some text comes from.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Origin {
    /// The bytes that it copies, or the macro call that made it.
    pub span: Span,
    pub copied: bool,
    /// The outermost macro call that it came through, as its body or as an argument.
    pub call: Option<Span>,
}

impl Origin {
    pub fn copy(span: Span) -> Self {
        Origin { span, copied: true, call: None }
    }

    /// Text that stands for `span` and is spelled otherwise.
    pub fn instead_of(span: Span) -> Self {
        Origin { span, copied: false, call: None }
    }
}

impl<'a> Formula<'a> {
    pub(super) fn new(page: &'a str) -> Self {
        Formula { text: String::new(), page, pieces: Vec::new() }
    }

    pub(super) fn push(&mut self, text: &str, origin: Origin) {
        match self.pieces.last_mut().map(|piece| &mut piece.origin) {
            _ if text.is_empty() => {}
            Some(last) if *last == origin && !origin.copied => {}
            Some(last)
                if last.copied && origin.copied && last.span.end == origin.span.start && last.call == origin.call =>
            {
                last.span.end = origin.span.end;
            }
            _ => self.pieces.push(Piece { start: self.text.len(), origin }),
        }
        self.text.push_str(text);
    }

    /// Appends bytes of the page as they are.
    pub(super) fn copy(&mut self, span: Span) {
        self.push(&self.page[span.clone()], Origin::copy(span));
    }

    /// Each run of the text with its origin.
    pub(super) fn runs(&self) -> impl Iterator<Item = (&str, &Origin)> {
        let ends = self.pieces.iter().skip(1).map(|piece| piece.start).chain([self.text.len()]);
        self.pieces.iter().zip(ends).map(|(piece, end)| (&self.text[piece.start..end], &piece.origin))
    }

    pub(super) fn page(&self) -> &'a str {
        self.page
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of the page that gave `span` of the text. What a macro made is placed at the macro's call.
    pub fn locate(&self, span: Span) -> Span {
        let (Some(first), Some(last)) = (self.piece_at(span.start), self.piece_at(span.end.max(span.start + 1) - 1))
        else {
            return 0..0;
        };
        // A span that leaves a macro's argument takes in the whole call, so that its braces stay balanced.
        let whole = |piece: &Piece| match &piece.origin {
            Origin { call: Some(call), .. } if first.start != last.start => Some(call.clone()),
            Origin { copied: false, span, .. } => Some(span.clone()),
            _ => None,
        };
        let start = whole(first).map_or_else(|| first.place(span.start), |span| span.start);
        let end = whole(last).map_or_else(|| last.place(span.end.max(span.start)), |span| span.end);
        start..end.max(start)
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
    /// The byte of the page that a byte of the text copies.
    fn place(&self, offset: usize) -> usize {
        (self.origin.span.start + offset - self.start).min(self.origin.span.end)
    }
}
