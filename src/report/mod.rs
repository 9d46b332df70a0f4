//! Findings as text, JSON, GitHub annotations and SARIF. Knows nothing of how they were reached.
//!
//! A [`Printer`] writes each file's part alone, so that files can be printed in parallel, and then joins the parts.

mod diagnostic;
mod github;
mod json;
mod sarif;
mod summary;
#[cfg(test)]
mod tests;
mod text;

pub use diagnostic::{Diagnostic, Severity};
pub use summary::{Status, Summary};

use crate::document::{Format, Position, Source};
use crate::finding::{Detail, Findings, Span};

/// What was found in one file, with all that it takes to show it.
#[derive(Clone, Debug)]
pub struct Report {
    /// The file's name, as it is to be shown.
    pub path: String,
    /// The file, or why it could not be read.
    pub source: Result<Source, String>,
    pub findings: Findings,
}

impl Report {
    fn is_derivation(&self) -> bool {
        self.source.as_ref().is_ok_and(|source| source.format == Format::Derivation)
    }

    fn text(&self, cell: Option<usize>) -> &str {
        self.source.as_ref().ok().and_then(|source| source.page(cell)).map_or("", |page| &page.text)
    }

    fn position(&self, cell: Option<usize>, offset: usize) -> Position {
        let page = self.source.as_ref().ok().and_then(|source| source.page(cell));
        page.map_or(Position { line: 1, column: 1 }, |page| page.position(offset))
    }

    fn region(&self, cell: Option<usize>, span: &Span) -> (Position, Position) {
        (self.position(cell, span.start), self.position(cell, span.end))
    }

    /// `line 3`, or in a notebook `cell 2, line 3`.
    fn line_name(&self, cell: Option<usize>, offset: usize) -> String {
        let line = self.position(cell, offset).line;
        cell.map_or_else(|| format!("line {line}"), |cell| format!("cell {cell}, line {line}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// As a compiler would: the source line, with the fault underlined.
    Text { colour: bool },
    /// Every step, for programs.
    Json,
    /// Workflow commands, which GitHub Actions shows beside the lines of a pull request.
    Github,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
}

/// How much to say, and in what form.
#[derive(Clone, Copy, Debug)]
pub struct Printer {
    pub output: Output,
    /// Holds documents to the standard of derivation files: an undecided step is reported, and fails.
    pub strict: bool,
    /// Shows every step, with its laws, facts and conditions.
    pub explain: bool,
}

impl Printer {
    /// What it needs of the findings.
    pub fn detail(&self) -> Detail {
        match self.output {
            Output::Json => Detail::Laws,
            _ if self.explain => Detail::Laws,
            _ if self.strict => Detail::Reasons,
            _ => Detail::Verdicts,
        }
    }

    /// The whole output for some files.
    pub fn print(&self, reports: &[Report]) -> String {
        let parts: Vec<String> = reports.iter().map(|report| self.part(report)).collect();
        self.join(&parts, &reports.iter().map(Summary::of).sum())
    }

    /// One file's part of the output.
    pub fn part(&self, report: &Report) -> String {
        let diagnostics = || diagnostic::diagnostics(report, self);
        match self.output {
            Output::Text { colour } => text::file(report, &diagnostics(), colour),
            Output::Json => json::file(report),
            Output::Github => github::file(report, &diagnostics()),
            Output::Sarif => sarif::results(report, &diagnostics()),
        }
    }

    /// The whole output, from each file's part and the count over all of them.
    pub fn join(&self, parts: &[String], summary: &Summary) -> String {
        match self.output {
            Output::Text { .. } | Output::Github => parts.concat() + &summary.line(self) + "\n",
            Output::Json => json::whole(parts, summary),
            Output::Sarif => sarif::whole(parts, summary),
        }
    }
}

/// Parts that are each some JSON values, as the inside of one array.
fn comma_separated(parts: &[String]) -> String {
    parts.iter().map(String::as_str).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(",\n")
}

/// A user's text on one line, without the control characters that would steer a terminal or a CI log.
fn printable(text: &str) -> String {
    let words = text.split(['\n', '\r', '\t']).map(str::trim).filter(|part| !part.is_empty());
    words.collect::<Vec<_>>().join(" ").replace(char::is_control, "\u{fffd}")
}
