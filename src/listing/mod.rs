//! A derivation set out for readers: as text, a derivation file, LaTeX, Markdown or HTML.

mod html;
mod latex;
mod markdown;
mod prose;
mod render;
mod screen;
mod table;
mod text;

pub use screen::{ScreenKind, ScreenLine, screen};

use crate::laws::Law;
use crate::syntax::{Comparison, Connective, Declaration, Form, Joined, Tree};

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub(crate) title: Option<String>,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Paragraph(Vec<Phrase>),
    Declaration(Declaration),
    /// One display.
    Steps(Vec<Row>),
    /// Lines of a derivation file that can't be read, as they were written.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Phrase {
    Text(String),
    Math(Tree),
}

/// `⟺ left = right   by laws`. Without a left side it goes on from the row before.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// `And` before each later equation of a system.
    pub connective: Connective,
    pub left: Option<Tree>,
    pub right: Option<(Comparison, Tree)>,
    pub status: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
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
    /// Whether there is nothing to print but a title.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// With `standalone`, LaTeX and HTML are whole documents.
    pub fn print(&self, format: ListingFormat, standalone: bool) -> String {
        match format {
            ListingFormat::Text => text::text(self),
            ListingFormat::Drv => text::derivation_file(self),
            ListingFormat::Latex => latex::latex(self, standalone),
            ListingFormat::Markdown => markdown::markdown(self, standalone),
            ListingFormat::Html => html::html(self, standalone),
        }
    }
}

impl Row {
    /// The whole relation as one tree.
    fn relation(&self) -> Option<Tree> {
        match (self.left.clone(), self.right.clone()) {
            (left, None) => left,
            (Some(left), Some((sign, right))) => {
                Some(Form::Compared(left.into(), vec![Joined::new(sign, right)]).into())
            }
            (None, Some(_)) => None,
        }
    }

    /// The arrow or the word that stands before it.
    fn lead(&self) -> Option<Lead> {
        Some(match self.connective {
            Connective::Implies => Lead::Arrow('⟹'),
            Connective::ImpliedBy => Lead::Arrow('⟸'),
            Connective::Equivalent => Lead::Arrow('⟺'),
            Connective::And => Lead::Word("and"),
            Connective::Or => Lead::Word("or"),
            Connective::Where => Lead::Word("where"),
            Connective::For => Lead::Word("for"),
            Connective::None | Connective::Comma | Connective::Words => return None,
        })
    }
}

enum Lead {
    Arrow(char),
    Word(&'static str),
}

impl Status {
    /// What is written beside the step: its laws, or that it isn't proved.
    fn reason(&self) -> String {
        match self {
            Status::Given => String::new(),
            Status::Proved(laws) => laws.iter().map(|law| law.name()).collect::<Vec<_>>().join(", "),
            Status::Refuted => "FALSE".into(),
            Status::Undecided => "NOT PROVED".into(),
        }
    }

    fn is_faulty(&self) -> bool {
        matches!(self, Status::Refuted | Status::Undecided)
    }
}

impl Block {
    /// Its mathematics, but for what stands in prose.
    fn trees_mut(&mut self) -> Vec<&mut Tree> {
        match self {
            Block::Declaration(declaration) => declaration.trees_mut(),
            Block::Steps(rows) => rows
                .iter_mut()
                .flat_map(|row| row.left.iter_mut().chain(row.right.iter_mut().map(|(_, right)| right)))
                .collect(),
            Block::Paragraph(_) | Block::Unreadable(_) => Vec::new(),
        }
    }
}
