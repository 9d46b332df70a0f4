//! A file's text, and positions in it.

/// How a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A derivation file.
    Derivation,
    Latex,
    /// Markdown with its dialects: MyST, R Markdown and Quarto.
    Markdown,
    /// A Jupyter notebook.
    Notebook,
    ReStructuredText,
    /// Text pasted from a web page.
    Plain,
}

/// The text of a file, or of one Markdown cell of a notebook.
#[derive(Clone, Debug)]
pub struct Page {
    /// The notebook cell, counted from 1 over all cells.
    pub cell: Option<usize>,
    pub text: String,
}

/// A file as decoded. Every span is in one of its pages.
#[derive(Clone, Debug)]
pub struct Source {
    pub format: Format,
    pub pages: Vec<Page>,
}
