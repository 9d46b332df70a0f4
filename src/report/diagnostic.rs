//! What is said about a finding, in words that every output shares.

use super::summary::verdict_name;
use super::{Printer, Report, printable};
use crate::finding::{Problem, Span, Step, Value, Values, Verdict};

/// How many characters of a fact's line are quoted.
const MAX_QUOTE_CHARS: usize = 72;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// Nothing is wrong.
    Note,
}

/// One message about one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A verdict's name, `wrong-laws` or `input`.
    pub rule: &'static str,
    pub title: String,
    pub cell: Option<usize>,
    /// What to underline. A file that can't be read has nothing.
    pub span: Option<Span>,
    /// What to say of the underlined part.
    pub label: Option<String>,
    /// The evidence: a counterexample, a remainder, the facts used.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Vec<String>,
    /// What to write in place of the underlined part.
    pub replacement: Option<String>,
}

/// What a printer says of a file, in the file's order.
pub(super) fn diagnostics(report: &Report, printer: &Printer) -> Vec<Diagnostic> {
    if let Err(reason) = &report.source {
        return vec![Diagnostic::new(Severity::Error, "input", format!("can't check this file: {reason}"), None, None)];
    }
    let demanding = printer.strict || report.is_derivation();
    let is_shown = |step: &&Step| match step.verdict {
        _ if printer.explain || step.wrong_laws.is_some() => true,
        Verdict::Refuted | Verdict::Unreadable => true,
        Verdict::Undecided => demanding,
        Verdict::Proved | Verdict::Conditional | Verdict::Given => false,
    };
    let steps = report.findings.steps.iter().filter(is_shown).map(|step| {
        let diagnostic = Diagnostic::of_step(report, step);
        // What a document's author wrote for people, and this program can't read, is no fault of theirs.
        let is_excused = step.verdict == Verdict::Unreadable && !demanding;
        if is_excused { Diagnostic { severity: Severity::Note, ..diagnostic } } else { diagnostic }
    });
    let mut diagnostics: Vec<_> = steps.chain(report.findings.problems.iter().map(Diagnostic::of_problem)).collect();
    diagnostics.sort_by_key(|diagnostic| (diagnostic.cell, diagnostic.span.as_ref().map(|span| span.start)));
    // One unreadable side spoils the steps into and out of it.
    diagnostics.dedup_by(|a, b| a.rule == "unreadable" && (a.rule, a.cell, &a.span) == (b.rule, b.cell, &b.span));
    diagnostics
}

impl Diagnostic {
    fn new(severity: Severity, rule: &'static str, title: String, cell: Option<usize>, span: Option<Span>) -> Self {
        let (notes, help, title) = (Vec::new(), Vec::new(), printable(&title));
        Diagnostic { severity, rule, title, cell, span, label: None, notes, help, replacement: None }
    }

    pub fn of_problem(problem: &Problem) -> Diagnostic {
        let severity = if problem.fatal { Severity::Error } else { Severity::Warning };
        Diagnostic::new(severity, "input", problem.message.clone(), problem.cell, Some(problem.span.clone()))
    }

    /// All that is known of one of a report's steps.
    pub fn of_step(report: &Report, step: &Step) -> Diagnostic {
        let laws = step.laws.iter().map(|law| law.name()).collect::<Vec<_>>().join(", ");
        let by_laws = if laws.is_empty() { "by arithmetic".into() } else { format!("by {laws}") };
        let (severity, title) = match step.verdict {
            Verdict::Proved | Verdict::Conditional => (Severity::Note, by_laws.clone()),
            Verdict::Given => (Severity::Note, "this is not a claim".into()),
            Verdict::Refuted => (Severity::Error, "this step is false".into()),
            Verdict::Undecided => (Severity::Warning, "this step is undecided".into()),
            Verdict::Unreadable => (Severity::Warning, "this step can't be read".into()),
        };
        let span = step.fault.clone().unwrap_or(step.sign.clone());
        let diagnostic = Diagnostic {
            label: step.reason.as_deref().map(printable),
            notes: notes(report, step).iter().map(|note| printable(note)).collect(),
            help: help(step).iter().map(|help| printable(help)).collect(),
            replacement: step.fault.as_ref().and(step.repair.as_ref()).map(|repair| repair.replacement.clone()),
            ..Diagnostic::new(severity, verdict_name(step.verdict), title, step.cell, Some(span))
        };
        match step.wrong_laws.clone() {
            Some(by) => Diagnostic {
                label: Some(format!("it holds {by_laws}")),
                notes: diagnostic.notes,
                ..Diagnostic::new(Severity::Error, "wrong-laws", WRONG_LAWS.into(), step.cell, Some(by))
            },
            None => diagnostic,
        }
    }

    /// Everything that it says, a line each, for outputs that show no source.
    pub(super) fn message(&self, report: &Report) -> String {
        let place = self.span.as_ref().filter(|_| self.cell.is_some());
        let place = place.map(|span| report.line_name(self.cell, span.start));
        let verdict = self.names_verdict().then(|| self.rule.to_owned());
        let headline: Vec<_> =
            [place, verdict, Some(self.title.clone()), self.label.clone()].into_iter().flatten().collect();
        let help = self.help.iter().map(|help| format!("help: {help}"));
        [headline.join(": ")].into_iter().chain(self.notes.iter().cloned()).chain(help).collect::<Vec<_>>().join("\n")
    }

    /// Whether it tells of a step with which nothing is wrong, and so is headed by its verdict.
    pub(super) fn names_verdict(&self) -> bool {
        matches!(self.rule, "proved" | "conditional" | "given")
    }
}

const WRONG_LAWS: &str = "this step is true, but not by these laws";

fn notes(report: &Report, step: &Step) -> Vec<String> {
    let conditions = step.conditions.iter().map(|condition| match step.verdict {
        Verdict::Conditional => format!("assuming {condition}"),
        _ => format!("provided {condition}"),
    });
    let quoted = |&(cell, at): &_| format!("uses {}: {}", report.line_name(cell, at), quote(report.text(cell), at));
    let mut facts: Vec<String> = step.uses.iter().map(quoted).collect();
    // One line may hold several facts.
    facts.dedup();
    (step.counterexample.iter().map(counterexample))
        .chain(step.misconception.clone())
        .chain(step.remainder.iter().map(|remainder| format!("left side − right side = {remainder}")))
        .chain(conditions)
        .chain(facts)
        .collect()
}

fn help(step: &Step) -> Vec<String> {
    let repair = step.repair.iter().map(|repair| match repair.replacement.trim() {
        "" => "without it the step is proved".into(),
        replacement => format!("with `{replacement}` the step is proved"),
    });
    let lines: Vec<String> = step.assume.iter().map(|line| format!("`{line}`")).collect();
    repair.chain((!lines.is_empty()).then(|| format!("after {} the step is proved", lines.join(" and ")))).collect()
}

fn counterexample(values: &Values) -> String {
    let sides = format!("the left side is {} and the right side is {}", show(&values.lhs), show(&values.rhs));
    let names: Vec<String> = values.names.iter().map(|(name, value)| format!("{name} = {}", show(value))).collect();
    if names.is_empty() { sides } else { format!("at {} {sides}", names.join(", ")) }
}

fn show(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::List(values) => format!("[{}]", values.iter().map(show).collect::<Vec<_>>().join(", ")),
    }
}

/// The line that holds `at`: from its start if that is near, and only so far.
fn quote(text: &str, at: usize) -> String {
    let at = text.floor_char_boundary(at);
    let near = text.floor_char_boundary(at.saturating_sub(MAX_QUOTE_CHARS / 3));
    let start = text[near..at].rfind('\n').map_or(if near == 0 { 0 } else { at }, |newline| near + newline + 1);
    let mut line = text[start..].trim_start_matches(['$', ' ', '\t']).chars().take_while(|&c| c != '\n');
    let start: String = line.by_ref().take(MAX_QUOTE_CHARS).collect();
    if line.next().is_some() { start + "…" } else { start.trim_end_matches(['$', '\\', ' ']).into() }
}
