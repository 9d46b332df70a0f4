//! Diagnostics as SARIF 2.1.0.

use std::path::{MAIN_SEPARATOR, Path};

use serde_json::{Value as Json, json};

use super::{Diagnostic, Report, Severity, Status, Summary, comma_separated};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const RULES: &[(&str, &str)] = &[
    ("refuted", "A step is false: a counterexample or a mismatch of shapes shows it."),
    ("wrong-laws", "A step is true, but not by the laws that it names."),
    ("undecided", "A step is neither proved nor refuted."),
    ("unreadable", "A step's notation is not understood."),
    ("input", "A file, or a part of it, could not be read."),
    ("proved", "A step is proved."),
    ("conditional", "A step is proved under a condition that its author left unsaid."),
    ("given", "A relation is a definition, model, premise or condition, and not a claim."),
];

pub fn results(report: &Report, diagnostics: &[Diagnostic]) -> String {
    comma_separated(&diagnostics.iter().map(|diagnostic| result(report, diagnostic).to_string()).collect::<Vec<_>>())
}

pub fn whole(results: &[String], summary: &Summary) -> String {
    let rules: Json = RULES.iter().map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}})).collect();
    let tool = json!({"driver": {"name": "sumwise", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let invocations = json!([{"executionSuccessful": summary.status(false) != Status::Failed}]);
    let run = format!(r#""tool":{tool},"invocations":{invocations},"columnKind":"unicodeCodePoints""#);
    let results = comma_separated(results);
    format!("{{\"$schema\":\"{SCHEMA}\",\"version\":\"2.1.0\",\"runs\":[{{{run},\"results\":[\n{results}\n]}}]}}\n")
}

fn result(report: &Report, diagnostic: &Diagnostic) -> Json {
    let level = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    let artifact = json!({"uri": uri(&report.path)});
    let mut result = json!({
        "ruleId": diagnostic.rule,
        "level": level,
        "message": {"text": literal(&diagnostic.message(report))},
        "locations": [{"physicalLocation": {"artifactLocation": artifact}}],
    });
    // A cell's lines are not the file's, so in a notebook the message says where.
    if let Some(span) = diagnostic.span.as_ref().filter(|_| diagnostic.cell.is_none()) {
        let (start, end) = report.region(None, span);
        let region =
            json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
        if let Some(text) = &diagnostic.replacement {
            let replacements = json!([{"deletedRegion": region, "insertedContent": {"text": text}}]);
            result["fixes"] =
                json!([{"artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}]}]);
        }
        result["locations"][0]["physicalLocation"]["region"] = region;
    }
    result
}

/// In a SARIF message `{0}` is a placeholder and `[a](b)` a link.
fn literal(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}").replace("](", "] (")
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let encoded: String = path.replace(MAIN_SEPARATOR, "/").bytes().map(encode).collect();
    if Path::new(path).is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded }
}
