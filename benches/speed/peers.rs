//! The same work by SymPy and by FORM.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use sumwise::finding::Verdict;
use sumwise::internals::Gradient;

use crate::inputs::{SLOPE, regression};
use crate::library::check;
use crate::timing::{heading, median, row, seconds, seconds_in_turns, seconds_within, sumwise};

#[derive(Deserialize)]
struct Step {
    id: String,
    given: Vec<String>,
    lhs: String,
    rel: String,
    rhs: String,
}

fn output(command: &mut Command) -> String {
    String::from_utf8(command.output().expect("the peer starts").stdout).expect("the peer writes UTF-8")
}

/// The median time of a step, over the steps that both decide. They take turns by file, so that a busy spell
/// slows them alike.
pub fn sympy(files: &[PathBuf], driver: &str) {
    heading("A step, beside SymPy");
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for file in files {
        let report = output(Command::new("sh").arg("-c").arg(format!("{driver} \"$@\"")).arg("sh").arg(file));
        let decided = report.lines().filter_map(|line| match line.split('\t').collect::<Vec<_>>()[..] {
            [id, "proved" | "refuted", seconds] => Some((id, seconds.parse().ok()?)),
            _ => None,
        });
        let decided: HashMap<&str, f64> = decided.collect();
        for line in fs::read_to_string(file).expect("the steps can be read").lines() {
            let Step { id, given, lhs, rel, rhs } = serde_json::from_str(line).expect("each line is a step");
            let text = format!("{}\n{lhs} {rel} {rhs}\n", given.join("\n"));
            let is_decided =
                check(&text).steps.iter().all(|step| !matches!(step.verdict, Verdict::Undecided | Verdict::Unreadable));
            if let Some(&time) = decided.get(id.as_str()).filter(|_| is_decided) {
                ours.push(seconds_within(0.005, || check(&text)));
                theirs.push(time);
            }
        }
    }
    let (count, ours, theirs) = (ours.len(), median(ours), median(theirs));
    row("SymPy", theirs, &format!("median of {count} steps"));
    row("sumwise", ours, &format!("{:.0}× as fast", theirs / ours));
}

/// Least squares with 1, 20 and 100 regressors.
pub fn form(program: &Path) {
    heading("Least squares, beside FORM");
    let form = |k: usize| {
        let mut command = Command::new("form");
        command.args(["-q", "-t", &std::env::temp_dir().to_string_lossy(), "-d", &format!("K={k}")]).arg(program);
        command
    };
    let compare = |name: &str, ours: f64, theirs: f64| {
        row(&format!("{name}: FORM"), theirs, "");
        row(&format!("{name}: sumwise"), ours, &format!("{:.2}× as fast", theirs / ours));
    };
    let slope = sumwise(&["derive", SLOPE, "--minimize", "s"]);
    let [empty, slope, start_up] = seconds_in_turns([Command::new("true"), slope, form(1)]);
    compare("the slope, less an empty process", slope - empty, start_up - empty);
    for k in [20, 100] {
        let (expression, unknowns) = regression(k);
        let [ours, whole] = seconds_in_turns([sumwise(&["derive", &expression, "--diff", &unknowns]), form(k)]);
        let gradient = Gradient::read(&expression, &unknowns).expect("the expression is readable");
        assert_eq!(gradient.calculate(), Some(k * (k + 1)));
        compare(&format!("{k} regressors, the algebra"), seconds(|| gradient.calculate()), whole - start_up);
        compare(&format!("{k} regressors, whole process"), ours, whole);
    }
}
