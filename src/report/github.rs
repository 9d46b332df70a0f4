//! Diagnostics as the workflow commands of GitHub Actions.

use super::{Diagnostic, Report, Severity};

pub fn file(report: &Report, diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| command(report, diagnostic)).collect()
}

fn command(report: &Report, diagnostic: &Diagnostic) -> String {
    let name = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let file = escape(&report.path).replace(':', "%3A").replace(',', "%2C");
    // A cell's lines are not the file's, so in a notebook the message says where.
    let region = diagnostic.span.as_ref().filter(|_| diagnostic.cell.is_none()).map(|span| report.region(None, span));
    let place = match region {
        // Columns count only within one line, and the last is inclusive.
        Some((start, end)) if start.line == end.line => {
            format!(",line={},col={},endColumn={}", start.line, start.column, start.column.max(end.column - 1))
        }
        Some((start, end)) => format!(",line={},endLine={}", start.line, end.line),
        None => String::new(),
    };
    format!("::{name} file={file}{place},title=sumwise {}::{}\n", diagnostic.rule, escape(&diagnostic.message(report)))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
