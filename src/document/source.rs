//! A file's text, and positions in it.

use std::sync::OnceLock;

use serde::Deserialize;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// How far apart the known positions within one line are, so that finding a column never counts more.
const MILESTONE_BYTES: usize = 1024;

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

impl Format {
    /// The format of files with this extension, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Format> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "drv" => Format::Derivation,
            "tex" => Format::Latex,
            "md" | "markdown" | "rmd" | "qmd" => Format::Markdown,
            "ipynb" => Format::Notebook,
            "rst" => Format::ReStructuredText,
            "txt" => Format::Plain,
            _ => return None,
        })
    }
}

/// A file as decoded. Every span is in one of its pages.
#[derive(Clone, Debug)]
pub struct Source {
    pub format: Format,
    pub pages: Vec<Page>,
}

impl Source {
    /// Fails, with the reason, on a text that is too large and on a broken notebook.
    pub fn new(format: Format, text: &str) -> Result<Source, String> {
        if text.len() > MAX_FILE_BYTES {
            return Err(Source::too_large());
        }
        let text = text.trim_start_matches('\u{feff}');
        let pages = if format == Format::Notebook { markdown_cells(text)? } else { vec![Page::new(None, text)] };
        Ok(Source { format, pages })
    }

    /// The refusal of a file over [`MAX_FILE_BYTES`].
    pub fn too_large() -> String {
        format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
    }

    /// The page of a notebook's cell, or the only page of another file.
    pub fn page(&self, cell: Option<usize>) -> Option<&Page> {
        self.pages.get(self.pages.binary_search_by_key(&cell, |page| page.cell).ok()?)
    }
}

fn markdown_cells(json: &str) -> Result<Vec<Page>, String> {
    #[derive(Deserialize)]
    struct Notebook {
        cells: Vec<Cell>,
    }
    #[derive(Deserialize)]
    struct Cell {
        cell_type: String,
        source: Lines,
    }
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a cell's source must be a string or a list of strings")]
    enum Lines {
        Joined(String),
        Split(Vec<String>),
    }

    let notebook: Notebook = serde_json::from_str(json).map_err(|error| format!("the notebook is broken: {error}"))?;
    let cells = (1..).zip(notebook.cells).filter(|(_, cell)| cell.cell_type == "markdown");
    let pages = cells.map(|(number, cell)| match cell.source {
        Lines::Joined(text) => Page::new(Some(number), &text),
        Lines::Split(lines) => Page::new(Some(number), &lines.concat()),
    });
    Ok(pages.collect())
}

/// A place as an editor shows it: counted from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The text of a file, or of one Markdown cell of a notebook.
#[derive(Clone, Debug)]
pub struct Page {
    /// The notebook cell, counted from 1 over all cells.
    pub cell: Option<usize>,
    /// Every line break is `\n`, which changes no line or column.
    pub text: String,
    milestones: OnceLock<Vec<(usize, Position)>>,
}

impl Page {
    fn new(cell: Option<usize>, text: &str) -> Page {
        Page { cell, text: unix_line_breaks(text), milestones: OnceLock::new() }
    }

    /// The line and column of a byte.
    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let milestones = self.milestones.get_or_init(|| milestones(&self.text));
        let (start, position) = milestones[milestones.partition_point(|&(start, _)| start <= offset) - 1];
        Position { column: position.column + self.text[start..offset].chars().count(), ..position }
    }
}

pub(super) fn unix_line_breaks(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

/// The position of each line's start, and of places along the long lines.
fn milestones(text: &str) -> Vec<(usize, Position)> {
    let mut milestones = Vec::new();
    let mut start = 0;
    for (line, mut rest) in (1..).zip(text.split('\n')) {
        let mut column = 1;
        milestones.push((start, Position { line, column }));
        while rest.len() > MILESTONE_BYTES {
            let passed;
            (passed, rest) = rest.split_at(rest.floor_char_boundary(MILESTONE_BYTES));
            start += passed.len();
            column += passed.chars().count();
            milestones.push((start, Position { line, column }));
        }
        start += rest.len() + 1;
    }
    milestones
}
