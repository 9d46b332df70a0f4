//! A derivation set out for readers: as text, a derivation file, LaTeX, Markdown or HTML.

use crate::laws::Law;
use crate::syntax::{Comparison, Connective, Declaration, Tree};

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub title: Option<String>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub enum Block {
    Paragraph(Vec<Phrase>),
    Declaration(Declaration),
    /// One display.
    Steps(Vec<Row>),
    /// Lines of a derivation file that can't be read, as they were written.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub enum Phrase {
    Text(String),
    Math(Tree),
}

/// `⟺ left = right   by laws`. Without a left side it goes on from the row before.
#[derive(Clone, Debug)]
pub struct Row {
    /// `And` before each later equation of a system.
    pub connective: Connective,
    pub left: Option<Tree>,
    pub right: Option<(Comparison, Tree)>,
    pub status: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// Not a claim, or an equation of a system whose laws stand on its last row.
    Given,
    /// With no laws if it is only arithmetic or a definition.
    Proved(Vec<Law>),
    Refuted,
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListingFormat {
    Text,
    Drv,
    Latex,
    Markdown,
    Html,
}

impl Listing {
    /// With `standalone`, LaTeX and HTML are whole documents.
    pub fn print(&self, _format: ListingFormat, _standalone: bool) -> String {
        todo!()
    }
}
