use serde_json::{Value as Json, json};

use super::*;
use crate::finding::{Problem, Repair, Step, Value, Values, Verdict};
use crate::laws::Law;

const TEXT: Printer = Printer { output: Output::Text { colour: false }, strict: false, explain: false };

fn span_of(text: &str, part: &str) -> Span {
    text.find(part).map(|start| start..start + part.len()).unwrap()
}

fn report(path: &str, format: Format, text: &str, steps: Vec<Step>) -> Report {
    Report { path: path.into(), source: Source::new(format, text), findings: Findings { steps, problems: Vec::new() } }
}

/// A document with a definition, a proved step, a false one and an undecided one.
fn notes(path: &str) -> Report {
    let text = "Größe: $$S := \\sum (x_i - c)^2$$\n$$\nS ≥ 0 \\\\\n∂S/∂c = 2 \\sum x_i + 2 n c \\\\\nS < T\n$$\n";
    let number = |text: &str| Value::Text(text.into());
    let names = vec![("n".into(), number("1")), ("x".into(), Value::List(vec![number("1")]))];
    let steps = vec![
        Step::new(span_of(text, ":="), "≔", Verdict::Given),
        Step {
            laws: vec![Law::Expand],
            uses: vec![(None, span_of(text, "S :=").start)],
            conditions: vec!["n ≠ 0".into()],
            ..Step::new(span_of(text, "≥"), "≥", Verdict::Proved)
        },
        Step {
            fault: Some(span_of(text, "2 \\sum x_i")),
            reason: Some("the sign is wrong".into()),
            counterexample: Some(Values { names, lhs: number("-2"), rhs: number("2") }),
            repair: Some(Repair { replacement: "-2 \\sum_{i} x_i".into(), side: "-2 \\sum_{i} x_i + 2 n c".into() }),
            ..Step::new(span_of(text, "= 2").start..span_of(text, " 2 \\sum").start, "=", Verdict::Refuted)
        },
        Step { remainder: Some("S − T".into()), ..Step::new(span_of(text, "<"), "<", Verdict::Undecided) },
    ];
    report(path, Format::Markdown, text, steps)
}

fn print(output: Output, report: Report) -> String {
    Printer { output, ..TEXT }.print(&[report])
}

#[test]
fn text_shows_problems_and_a_count() {
    insta::assert_snapshot!(TEXT.print(&[notes("notes.md")]), @r"
    error: this step is false
     --> notes.md:4:9
      |
    4 | ∂S/∂c = 2 \sum x_i + 2 n c \\
      |         ^^^^^^^^^^ the sign is wrong
      |
      = at n = 1, x = [1] the left side is -2 and the right side is 2
      = help: with `-2 \sum_{i} x_i` the step is proved

    4 steps in 1 file: 1 proved, 1 given, 1 refuted, 1 undecided (--strict shows the undecided)
    ");
}

#[test]
fn explain_shows_every_step() {
    insta::assert_snapshot!(Printer { explain: true, ..TEXT }.print(&[notes("notes.md")]), @r"
    given: this is not a claim
     --> notes.md:1:12
      |
    1 | Größe: $$S := \sum (x_i - c)^2$$
      |            ^^

    proved: by expand
     --> notes.md:3:3
      |
    3 | S ≥ 0 \\
      |   ^
      |
      = provided n ≠ 0
      = uses line 1: Größe: $$S := \sum (x_i - c)^2

    error: this step is false
     --> notes.md:4:9
      |
    4 | ∂S/∂c = 2 \sum x_i + 2 n c \\
      |         ^^^^^^^^^^ the sign is wrong
      |
      = at n = 1, x = [1] the left side is -2 and the right side is 2
      = help: with `-2 \sum_{i} x_i` the step is proved

    warning: this step is undecided
     --> notes.md:5:3
      |
    5 | S < T
      |   ^
      |
      = left side − right side = S − T

    4 steps in 1 file: 1 proved, 1 given, 1 refuted, 1 undecided
    ");
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let text = format!("{}a = b{}", "é ".repeat(5000), " + c".repeat(5000));
    let step = Step::new(span_of(&text, "="), "=", Verdict::Refuted);
    insta::assert_snapshot!(TEXT.print(&[report("long.drv", Format::Derivation, &text, vec![step])]), @r"
    error: this step is false
     --> long.drv:1:10003
      |
    1 | …é é é é é é é é é é é é é é é é é é é é é é é é é é é é é é é é é é a = b + c + c + c + c + c + c + c + c + c +…
      |                                                                        ^

    1 step in 1 file: 1 refuted
    ");
}

#[test]
fn the_users_text_cannot_steer_a_terminal() {
    let text = "a = \u{1b}[2Jb";
    let step =
        Step { reason: Some(text.into()), remainder: Some(text.into()), ..Step::new(2..3, "=", Verdict::Undecided) };
    assert!(!TEXT.print(&[report("\u{1b}.drv", Format::Derivation, text, vec![step])]).contains('\u{1b}'));
}

#[test]
fn json_has_every_step() {
    let json: Json = serde_json::from_str(&print(Output::Json, notes("notes.md"))).unwrap();
    let steps = &json["files"][0]["steps"];
    assert_eq!((&steps[0]["line"], &steps[0]["column"]), (&json!(1), &json!(12)));
    assert_eq!((&steps[1]["laws"], &steps[1]["uses"]), (&json!(["expand"]), &json!([1])));
    assert_eq!(steps[2]["counterexample"], json!({"values": {"n": "1", "x": ["1"]}, "lhs": "-2", "rhs": "2"}));
    assert_eq!(steps[2]["repair"], "-2 \\sum_{i} x_i + 2 n c");
    let summary = json!({"proved": 1, "conditional": 0, "given": 1, "refuted": 1, "undecided": 1, "unreadable": 0});
    assert_eq!(json["summary"], summary);
}

#[test]
fn a_github_annotation_is_one_line_whatever_the_file_is_called() {
    insta::assert_snapshot!(print(Output::Github, notes("50%,a:b\n::warning::.md")), @r"
    ::error file=50%25%2Ca%3Ab%0A%3A%3Awarning%3A%3A.md,line=4,col=9,endColumn=18,title=sumwise refuted::this step is false: the sign is wrong%0Aat n = 1, x = [1] the left side is -2 and the right side is 2%0Ahelp: with `-2 \sum_{i} x_i` the step is proved
    4 steps in 1 file: 1 proved, 1 given, 1 refuted, 1 undecided (--strict shows the undecided)
    ");
}

#[test]
fn sarif_has_regions_and_fixes() {
    let sarif: Json = serde_json::from_str(&print(Output::Sarif, notes("my notes/é.md"))).unwrap();
    let [result] = &sarif["runs"][0]["results"].as_array().unwrap()[..] else { panic!("one result is expected") };
    let region = json!({"startLine": 4, "startColumn": 9, "endLine": 4, "endColumn": 19});
    let location = json!({"artifactLocation": {"uri": "my%20notes/%C3%A9.md"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], location);
    assert!(result["message"]["text"].as_str().unwrap().contains("sum_{{i}}"));
    assert_eq!(
        result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"],
        "-2 \\sum_{i} x_i"
    );
}

#[test]
fn the_status_is_that_of_the_worst_file() {
    let with = |format, verdict| report("a", format, "a = b", vec![Step::new(2..3, "=", verdict)]);
    let status = |reports: &[Report], strict| reports.iter().map(Summary::of).sum::<Summary>().status(strict);
    assert_eq!(status(&[with(Format::Markdown, Verdict::Undecided)], false), Status::Fine);
    assert_eq!(status(&[with(Format::Markdown, Verdict::Unreadable)], true), Status::Undecided);
    assert_eq!(status(&[with(Format::Markdown, Verdict::Conditional)], true), Status::Fine);
    let open = with(Format::Derivation, Verdict::Undecided);
    assert_eq!(status(std::slice::from_ref(&open), false), Status::Undecided);
    assert_eq!(status(&[open.clone(), notes("b")], false), Status::Wrong);
    let mut broken = open;
    broken.findings.problems.push(Problem { cell: None, span: 0..1, message: "too deep".into(), fatal: true });
    assert_eq!(status(&[notes("b"), broken], false), Status::Failed);
}
