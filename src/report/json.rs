//! Every step as JSON.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::summary::{VERDICTS, verdict_name};
use super::{Report, Summary, comma_separated};
use crate::finding::{Problem, Span, Step, Value};

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
    steps: Vec<Entry<'a>>,
    problems: Vec<Trouble<'a>>,
}

#[derive(Serialize)]
struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<usize>,
    line: usize,
    column: usize,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    place: Place,
    relation: &'a str,
    verdict: &'a str,
    laws: Vec<&'a str>,
    uses: Vec<usize>,
    conditions: &'a [String],
    /// The fields that most steps don't have.
    #[serde(flatten)]
    details: Map<String, Json>,
}

#[derive(Serialize)]
struct Trouble<'a> {
    #[serde(flatten)]
    place: Place,
    message: &'a str,
    fatal: bool,
}

pub fn file(report: &Report) -> String {
    let file = File {
        path: &report.path,
        error: report.source.as_ref().err(),
        steps: report.findings.steps.iter().map(|step| entry(report, step)).collect(),
        problems: report.findings.problems.iter().map(|problem| trouble(report, problem)).collect(),
    };
    serde_json::to_string(&file).expect("every key is a string")
}

pub fn whole(files: &[String], summary: &Summary) -> String {
    let counts: Json = VERDICTS.iter().map(|&(verdict, name)| (name, summary.count(verdict))).collect();
    format!("{{\"files\":[\n{}\n],\"summary\":{counts}}}\n", comma_separated(files))
}

fn place(report: &Report, cell: Option<usize>, offset: usize) -> Place {
    let position = report.position(cell, offset);
    Place { cell, line: position.line, column: position.column }
}

fn trouble<'a>(report: &Report, problem: &'a Problem) -> Trouble<'a> {
    Trouble { place: place(report, problem.cell, problem.span.start), message: &problem.message, fatal: problem.fatal }
}

fn entry<'a>(report: &Report, step: &'a Step) -> Entry<'a> {
    Entry {
        place: place(report, step.cell, step.sign.start),
        relation: &step.relation,
        verdict: verdict_name(step.verdict),
        laws: step.laws.iter().map(|law| law.name()).collect(),
        uses: step.uses.iter().map(|&(cell, offset)| report.position(cell, offset).line).collect(),
        conditions: &step.conditions,
        details: details(report, step),
    }
}

fn details(report: &Report, step: &Step) -> Map<String, Json> {
    let region = |span: &Span| {
        let (start, end) = report.region(step.cell, span);
        json!({"line": start.line, "column": start.column, "end_line": end.line, "end_column": end.column})
    };
    let counterexample = step.counterexample.as_ref().map(|example| {
        let values: Json = example.names.iter().map(|(name, it)| (name, value(it))).collect();
        json!({"values": values, "lhs": value(&example.lhs), "rhs": value(&example.rhs)})
    });
    let cells: Vec<usize> = step.uses.iter().filter_map(|&(cell, _)| cell).collect();
    let fields = [
        ("uses_cells", (!cells.is_empty()).then(|| json!(cells))),
        ("counterexample", counterexample),
        ("repair", step.repair.as_ref().map(|repair| json!(repair.side))),
        ("reason", step.reason.as_deref().map(Json::from)),
        ("fault", step.fault.as_ref().map(region)),
        ("replacement", step.repair.as_ref().map(|repair| json!(repair.replacement))),
        ("remainder", step.remainder.as_deref().map(Json::from)),
        ("assume", (!step.assume.is_empty()).then(|| json!(step.assume))),
        ("misconception", step.misconception.as_deref().map(Json::from)),
        ("wrong_laws", step.wrong_laws.as_ref().map(region)),
    ];
    fields.into_iter().filter_map(|(name, field)| field.map(|field| (name.into(), field))).collect()
}

fn value(it: &Value) -> Json {
    match it {
        Value::Text(text) => json!(text),
        Value::List(values) => values.iter().map(value).collect(),
    }
}
