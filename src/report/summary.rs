//! The closing count, and what it means for the exit status.

use std::iter::Sum;

use super::{Printer, Report};
use crate::finding::Verdict;

/// Every verdict with its name, in the order in which they are counted.
pub(super) const VERDICTS: [(Verdict, &str); 6] = [
    (Verdict::Proved, "proved"),
    (Verdict::Conditional, "conditional"),
    (Verdict::Given, "given"),
    (Verdict::Refuted, "refuted"),
    (Verdict::Undecided, "undecided"),
    (Verdict::Unreadable, "unreadable"),
];

pub(super) fn verdict_name(verdict: Verdict) -> &'static str {
    VERDICTS.iter().find(|(known, _)| *known == verdict).map_or("", |(_, name)| name)
}

/// How a run ended. The number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Nothing is wrong.
    Fine = 0,
    /// A step is refuted, or a `by` names the wrong laws.
    Wrong = 1,
    /// It could not run, or not on every file.
    Failed = 2,
    /// Nothing is refuted, but something that had to be decided is not.
    Undecided = 3,
}

/// How much was checked, and with what result. Summaries add up with [`Iterator::sum`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    files: usize,
    /// Files that could not be checked in full.
    failed: usize,
    steps: [usize; VERDICTS.len()],
    wrong_laws: usize,
    /// Undecided and unreadable steps, and problems.
    open_in_derivations: usize,
    open_in_documents: usize,
    /// The steps among `open_in_documents`, which are shown only on request.
    quiet: usize,
}

impl Summary {
    pub fn of(report: &Report) -> Summary {
        let (steps, problems) = (&report.findings.steps, &report.findings.problems);
        let mut summary = Summary {
            files: 1,
            failed: usize::from(report.source.is_err() || problems.iter().any(|problem| problem.fatal)),
            steps: VERDICTS.map(|(verdict, _)| steps.iter().filter(|step| step.verdict == verdict).count()),
            wrong_laws: steps.iter().filter(|step| step.wrong_laws.is_some()).count(),
            ..Summary::default()
        };
        let open = summary.count(Verdict::Undecided) + summary.count(Verdict::Unreadable);
        if report.is_derivation() {
            summary.open_in_derivations = open + problems.len();
        } else {
            (summary.open_in_documents, summary.quiet) = (open + problems.len(), summary.count(Verdict::Undecided));
        }
        summary
    }

    /// How many steps have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        VERDICTS.iter().zip(self.steps).find(|((known, _), _)| *known == verdict).map_or(0, |(_, count)| count)
    }

    pub fn status(&self, strict: bool) -> Status {
        if self.failed > 0 {
            Status::Failed
        } else if self.count(Verdict::Refuted) + self.wrong_laws > 0 {
            Status::Wrong
        } else if self.open_in_derivations > 0 || strict && self.open_in_documents > 0 {
            Status::Undecided
        } else {
            Status::Fine
        }
    }

    /// `5 proved, 2 given`.
    pub fn verdicts(&self) -> String {
        let counts = VERDICTS.iter().zip(self.steps).map(|((_, name), count)| (count, *name));
        let counts = counts.chain([(self.wrong_laws, "with the wrong laws")]).filter(|&(count, _)| count > 0);
        counts.map(|(count, name)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
    }

    /// `7 steps in 2 files: 5 proved, 2 given`, so that silence is never mistaken for proof.
    pub(super) fn line(&self, printer: &Printer) -> String {
        let files = plural(self.files, "file");
        let mut line = match self.steps.iter().sum() {
            0 => format!("no steps found in {files}"),
            total => format!("{} in {files}: {}", plural(total, "step"), self.verdicts()),
        };
        if self.failed > 0 {
            line += &format!("; {} could not be checked in full", plural(self.failed, "file"));
        }
        if self.quiet > 0 && !printer.strict && !printer.explain {
            line += " (--strict shows the undecided)";
        }
        line
    }
}

impl Sum for Summary {
    fn sum<I: Iterator<Item = Summary>>(summaries: I) -> Summary {
        summaries.fold(Summary::default(), |a, b| Summary {
            files: a.files + b.files,
            failed: a.failed + b.failed,
            steps: std::array::from_fn(|verdict| a.steps[verdict] + b.steps[verdict]),
            wrong_laws: a.wrong_laws + b.wrong_laws,
            open_in_derivations: a.open_in_derivations + b.open_in_derivations,
            open_in_documents: a.open_in_documents + b.open_in_documents,
            quiet: a.quiet + b.quiet,
        })
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
