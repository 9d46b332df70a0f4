//! `sumwise laws`: the table of laws, as a list, as one lesson, or as a Markdown page.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sumwise::laws::{Law, Lesson};
use sumwise::practice;
use sumwise::report::Status;

/// The width to which prose is wrapped.
const WIDTH: usize = 80;

const EXAMPLES: &str = "\
Examples:
  sumwise laws
  sumwise laws sum-split
  sumwise laws --markdown > handout.md";

const INTRODUCTION: &str = "\
# The laws

A proved step is named by these laws, and a `by` in a derivation file lists them. Arithmetic, reordering and unfolding
a `let` need none. `sumwise laws NAME` prints one lesson, and `sumwise practice --law NAME` sets exercises on it.

The tests prove every statement and example on this page, and refute every mistake. The page is the output of
`sumwise laws --markdown`, so change the table in `src/laws/table.rs` and run that again.

| Law | What it does |
|---|---|
";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The law to teach. Without it, all are listed
    #[arg(value_name = "NAME", value_parser = law_parser(), hide_possible_values = true)]
    law: Option<Law>,

    /// Print the lesson, or all the lessons, as Markdown
    #[arg(long)]
    markdown: bool,
}

/// Reads the name of a law.
pub fn law_parser() -> impl TypedValueParser<Value = Law> {
    PossibleValuesParser::new(Law::ALL.map(Law::name)).try_map(|name| Law::from_name(&name).ok_or("no such law"))
}

pub fn run(Arguments { law, markdown }: Arguments) -> super::Outcome {
    let text = match (law.map(Law::lesson), markdown) {
        (Some(lesson), false) => as_text(lesson),
        (Some(lesson), true) => as_markdown(lesson),
        (None, false) => list(),
        (None, true) => page(),
    };
    super::print(&text).map(|()| Status::Fine)
}

fn list() -> String {
    let first = |lesson: &Lesson| lesson.statement.first().copied().unwrap_or_default();
    let rows = Law::ALL.map(|law| format!("{law:<16}{}\n{:<18}{}\n", law.lesson().title, "", first(law.lesson())));
    rows.concat() + "\n`sumwise laws NAME` teaches one, and `sumwise practice --law NAME` sets exercises on it.\n"
}

fn page() -> String {
    let rows = Law::ALL.map(|law| format!("| [`{law}`](#{law}) | {} |\n", law.lesson().title));
    let lessons = Law::ALL.map(|law| format!("\n{}", as_markdown(law.lesson())));
    [INTRODUCTION, &rows.concat(), &lessons.concat()].concat()
}

/// A part of a lesson.
struct Section {
    heading: String,
    prose: String,
    formulas: Vec<String>,
}

fn sections(lesson: &Lesson) -> Vec<Section> {
    let section = |heading: &str, prose: &str, formulas: &[&str]| Section {
        heading: heading.into(),
        prose: prose.into(),
        formulas: formulas.iter().map(|line| line.to_string()).collect(),
    };
    let mut sections = vec![
        section(lesson.title, "", &[lesson.declarations, lesson.statement].concat()),
        section("Why it holds", lesson.reason, lesson.written_out),
        section("Example", "", lesson.example),
    ];
    sections.extend(lesson.mistakes.iter().map(|mistake| {
        let values = practice::counterexample(lesson, mistake).map(|values| format!("       {values}"));
        let formulas = [Some(format!("false: {}", mistake.claim)), values, Some(format!("true:  {}", mistake.instead))];
        let heading = format!("A usual mistake: {}", mistake.name);
        Section { heading, prose: String::new(), formulas: formulas.into_iter().flatten().collect() }
    }));
    sections
}

fn as_text(lesson: &Lesson) -> String {
    let sections = sections(lesson).into_iter().map(|Section { heading, prose, formulas }| {
        let formulas: String = formulas.iter().map(|line| format!("    {line}\n")).collect();
        format!("{heading}\n{}{formulas}", wrapped(&prose, "  "))
    });
    format!("{}: {}", lesson.name, sections.collect::<Vec<_>>().join("\n"))
}

fn as_markdown(lesson: &Lesson) -> String {
    let sections = sections(lesson).into_iter().map(|Section { heading, prose, formulas }| {
        let block =
            if formulas.is_empty() { String::new() } else { format!("\n```text\n{}\n```\n", formulas.join("\n")) };
        format!("\n{}{block}", wrapped(&format!("**{heading}.** {prose}"), ""))
    });
    format!("## {}\n{}", lesson.name, sections.collect::<String>())
}

/// The words in lines that start with `margin`.
fn wrapped(words: &str, margin: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("{margin}{word}")),
        }
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
