//! The way from a file to its findings.

use crate::document::{self, Format, Macros, Source};
use crate::finding::{Detail, Findings};

/// Checks every step of a file.
///
/// ```
/// use sumwise::document::{Format, Macros, Source};
/// use sumwise::finding::{Detail, Verdict};
///
/// let text = "Σ(xᵢ + c) = Σxᵢ + n·c\n(a + b)² = a² + 3ab + b²";
/// let source = Source::new(Format::Derivation, text)?;
/// let steps = sumwise::check(&source, &Macros::default(), Detail::Reasons).steps;
///
/// assert_eq!(steps[0].verdict, Verdict::Proved);
/// assert_eq!(steps[1].verdict, Verdict::Refuted);
/// assert_eq!(steps[1].repair.as_ref().unwrap().side, "a² + 2ab + b²");
/// # Ok::<(), String>(())
/// ```
pub fn check(source: &Source, macros: &Macros, detail: Detail) -> Findings {
    if let (Format::Derivation, [page]) = (source.format, &source.pages[..]) {
        return crate::check::derivation(&page.text, detail == Detail::Laws);
    }
    let document = document::read(source, macros);
    let mut findings = crate::check::document(&document, detail);
    findings.problems.extend(document.problems);
    findings.problems.sort_by_key(|problem| (problem.cell, problem.span.start));
    findings
}
