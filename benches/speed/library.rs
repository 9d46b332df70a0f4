//! The library's calls, in this process.

use sumwise::document::{Format, Macros, Source};
use sumwise::finding::{Detail, Findings};
use sumwise::listing::Listing;
use sumwise::{Goal, Task};

use crate::inputs::{LINE, SLOPE};
use crate::timing::{heading, row, seconds};

pub fn check(text: &str) -> Findings {
    sumwise::check(
        &Source::new(Format::Derivation, text).expect("the text is small"),
        &Macros::default(),
        Detail::Reasons,
    )
}

fn task(expression: &str, goal: Goal) -> Task {
    Task { expression: expression.into(), goal, ..Task::default() }
}

/// Parses, checks and derives the slope and the line.
pub fn seeds() {
    heading("The library");
    let seeds = [
        ("slope", include_str!("../../derivations/slope.drv"), task(SLOPE, Goal::Minimize("s".into()))),
        (
            "line",
            include_str!("../../derivations/line.drv"),
            Task { means: true, ..task(LINE, Goal::Minimize("m,c".into())) },
        ),
    ];
    for (name, text, task) in seeds {
        let findings = check(text);
        let derived = sumwise::derive(&task).expect("the task is readable").steps().len();
        for (work, seconds, steps) in [
            ("parse", seconds(|| Listing::of_derivation(text, &findings)), findings.steps.len()),
            ("check", seconds(|| check(text)), findings.steps.len()),
            ("derive", seconds(|| sumwise::derive(&task)), derived),
        ] {
            row(&format!("{work} the {name}"), seconds, &format!("{:.0} µs a step", seconds * 1e6 / steps as f64));
        }
    }
}
