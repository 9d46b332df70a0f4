//! A derivation, typeset, with what is said of each step.

use serde::Serialize;
use sumwise::document::{Format, Macros, Source};
use sumwise::finding::{Detail, Span, Step, Verdict};
use sumwise::listing::{ScreenKind, ScreenLine, screen};
use sumwise::report::{Diagnostic, Report, Summary};

#[derive(Serialize)]
pub struct Sheet {
    pub rows: Vec<Row>,
    summary: String,
}

#[derive(Serialize)]
pub struct Row {
    kind: &'static str,
    /// A blank line stands before it.
    opens: bool,
    html: String,
    indent: Option<String>,
    pub remarks: Vec<Remark>,
}

/// What is said of one step, or of a line that can't be read.
#[derive(Default, Serialize)]
pub struct Remark {
    pub rule: &'static str,
    pub laws: Vec<&'static str>,
    pub headline: Option<String>,
    pub lines: Vec<String>,
    /// In UTF-16 units, as JavaScript counts.
    pub fault: Option<Span>,
    pub replacement: Option<String>,
}

/// Checks a derivation whose line breaks are `\n`, as those of a text field are.
pub fn check(text: &str) -> Sheet {
    let source = Source::new(Format::Derivation, text);
    // Finding each step's fewest laws would double the time of a keystroke, so these are the laws that fired.
    let findings =
        source.as_ref().map(|source| sumwise::check(source, &Macros::default(), Detail::Reasons)).unwrap_or_default();
    let report = Report { path: String::new(), source, findings };
    let page = match &report.source {
        Ok(source) => source.page(None).map_or("", |page| &page.text),
        Err(reason) => return Sheet { rows: Vec::new(), summary: reason.clone() },
    };
    let lines = screen(page);
    let mut rows: Vec<Row> = lines.iter().map(|line| Row::of(page, line)).collect();
    let mut add = |at: usize, remark: Remark| {
        let line = lines.partition_point(|line| line.start <= at).saturating_sub(1);
        if let Some(row) = rows.get_mut(line) {
            row.remarks.push(remark);
        }
    };
    // The page lacks only the byte-order mark that the text may have.
    let units = |at: usize| text[..text.floor_char_boundary(at + text.len() - page.len())].encode_utf16().count();
    for step in &report.findings.steps {
        let mut remark = Remark::of_step(&report, step);
        remark.fault = remark.fault.map(|span| units(span.start)..units(span.end));
        add(step.sign.start, remark);
    }
    for problem in &report.findings.problems {
        add(problem.span.start, Remark { rule: "input", lines: vec![problem.message.clone()], ..Remark::default() });
    }
    Sheet { rows, summary: Summary::of(&report).verdicts() }
}

impl Row {
    fn of(page: &str, line: &ScreenLine) -> Row {
        let before = &page[..line.start];
        let opens = before[before.trim_end().len()..].matches('\n').count() > 1;
        let kind = match line.kind {
            ScreenKind::Prose => "prose",
            ScreenKind::Declaration => "declaration",
            ScreenKind::First => "first",
            ScreenKind::Continuation => "continues",
        };
        Row { kind, opens, html: line.html.clone(), indent: line.indent.clone(), remarks: Vec::new() }
    }
}

impl Remark {
    fn of_step(report: &Report, step: &Step) -> Remark {
        // The facts that it uses are in plain sight.
        let step = &Step { uses: Vec::new(), ..step.clone() };
        let Diagnostic { rule, title, span, label, notes, help, replacement, .. } = Diagnostic::of_step(report, step);
        let headline = || Some(headline(&title, label.as_deref()));
        let remark = Remark {
            rule,
            lines: [notes, help].concat().iter().map(|line| sentence(line)).collect(),
            ..Remark::default()
        };
        match step.verdict {
            _ if step.wrong_laws.is_some() => Remark { headline: headline(), fault: span, ..remark },
            Verdict::Refuted => Remark { headline: headline(), fault: span, replacement, ..remark },
            Verdict::Undecided => Remark { headline: headline(), ..remark },
            Verdict::Unreadable => Remark { lines: label.into_iter().collect(), ..remark },
            Verdict::Proved | Verdict::Conditional => {
                Remark { laws: step.laws.iter().map(|law| law.name()).collect(), ..remark }
            }
            Verdict::Given => remark,
        }
    }
}

/// "This step is false: a factor s is missing".
pub fn headline(title: &str, reason: Option<&str>) -> String {
    sentence(title) + &reason.map_or(String::new(), |reason| format!(": {reason}"))
}

/// A message that starts with a word, and not with a name, given its capital.
pub fn sentence(message: &str) -> String {
    let (first, rest) = message.split_at(message.ceil_char_boundary(1));
    first.to_ascii_uppercase() + rest
}

/// The rows of a derivation without their verdicts, for what is only quoted.
pub fn quote(text: &str) -> Vec<Row> {
    screen(text).iter().map(|line| Row::of(text, line)).collect()
}

/// The rows of a derivation, but for those of the `declarations` that it starts with.
pub fn check_after(declarations: &str, whole: &str) -> Vec<Row> {
    check(whole).rows.into_iter().skip(screen(declarations).len()).collect()
}
