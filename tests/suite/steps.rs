//! The tables in tests/steps: true steps, each beside a near miss.
//!
//! In a table, each step is checked on its own, after the declarations above it in its paragraph. `true:` must be
//! proved, `false:` refuted, and `open:` neither.

use sumwise::finding::{Detail, Verdict};

use crate::derivation_files::check;

/// What the step on the last line of `text` comes to, in the words of a table.
fn outcome(text: &str, declarations: usize) -> &'static str {
    let findings = check(text, Detail::Reasons);
    let steps = findings.steps.iter().filter(|step| step.sign.start >= declarations && step.verdict != Verdict::Given);
    let verdicts: Vec<Verdict> = steps.map(|step| step.verdict).collect();
    match verdicts {
        all if all.is_empty() || all.contains(&Verdict::Unreadable) => "unreadable",
        all if all.contains(&Verdict::Refuted) => "false",
        all if all.contains(&Verdict::Undecided) => "open",
        _ => "true",
    }
}

fn holds(table: &str) {
    let mut failures = Vec::new();
    let mut declarations = String::new();
    for line in table.lines() {
        match line.split_once(':') {
            Some((expected @ ("true" | "false" | "open"), step)) => {
                let found = outcome(&format!("{declarations}{}\n", step.trim()), declarations.len());
                if found != expected {
                    failures.push(format!("{line}    comes out {found}"));
                }
            }
            _ if line.is_empty() => declarations.clear(),
            _ => declarations += &format!("{line}\n"),
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

macro_rules! tables {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            holds(include_str!(concat!("../steps/", stringify!($name), ".txt")));
        }
    )*};
}

tables!(notation, sums, ranges, functions, powers, poles, derivatives, calculus, equations, order);
tables!(moments, independence, matrices, inverses);
