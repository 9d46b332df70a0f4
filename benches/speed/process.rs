//! The command line, as whole processes.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::inputs::{self, LINE, SLOPE};
use crate::timing::{heading, megabytes, process_seconds, row, sumwise};

fn write(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    fs::write(&path, text).expect("the folder is writable");
    path.to_string_lossy().into_owned()
}

fn measure(name: &str, command: Command) -> (f64, Option<f64>) {
    let (memory, seconds) = (megabytes(&command), process_seconds(command));
    row(name, seconds, &memory.map(|memory| format!("{memory:.0} MB")).unwrap_or_default());
    (seconds, memory)
}

pub fn commands() {
    heading("Whole processes");
    let folder = tempdir().expect("there is a temporary folder");
    let (chain, table) =
        (write(&folder, "chain.drv", &inputs::chain(1000)), write(&folder, "table.csv", &inputs::table(1_000_000)));
    measure("an empty process", Command::new("true"));
    for (name, arguments) in [
        ("check the slope", &["check", "derivations/slope.drv"][..]),
        ("check the line", &["check", "derivations/line.drv"]),
        ("refute and repair a step", &["check", "derivations/mistake.drv"]),
        ("check --explain, all of derivations/", &["check", "--explain", "derivations"]),
        ("check --explain, 1,000 steps", &["check", "--explain", &chain]),
        ("derive the slope", &["derive", SLOPE, "--minimize", "s"]),
        ("derive the line", &["derive", LINE, "--minimize", "m,c", "--means"]),
        ("derive a cubic fit", &["derive", "Σ(yᵢ − a − b·xᵢ − c·xᵢ² − g·xᵢ³)²", "--minimize", "a,b,c,g"]),
        ("derive the line with --data, a million rows", &["derive", LINE, "--minimize", "m,c", "--data", &table]),
        ("render the line as HTML", &["render", "derivations/line.drv", "--format", "html"]),
        ("render 1,000 steps as LaTeX", &["render", &chain, "--format", "latex"]),
    ] {
        measure(name, sumwise(arguments));
    }
}

/// Each kind of input at one size and at ten times that.
pub fn scaling() {
    heading("Ten times the input");
    let file =
        |name: &'static str, text: fn(usize) -> String| move |folder: &TempDir, size| write(folder, name, &text(size));
    let pages = |folder: &TempDir, size| {
        (1..=size).for_each(|k| drop(write(folder, &format!("{k}.md"), &inputs::section(k))));
        folder.path().to_string_lossy().into_owned()
    };
    type Input<'a> = &'a dyn Fn(&TempDir, usize) -> String;
    let kinds: [(&str, usize, Input); 5] = [
        ("pages", 200, &pages),
        ("sections of one document", 100, &file("long.md", inputs::document)),
        ("steps of one chain", 500, &file("chain.drv", inputs::chain)),
        ("terms of one sum", 500, &file("sum.drv", inputs::long_sum)),
        ("facts and steps", 500, &file("facts.drv", inputs::facts)),
    ];
    for (name, size, input) in kinds {
        let [small, large] = [size, 10 * size].map(|size| {
            let folder = tempdir().expect("there is a temporary folder");
            measure(&format!("{size} {name}"), sumwise(&["check", &input(&folder, size)]))
        });
        let memory = small.1.zip(large.1).map(|(small, large)| format!(", {:.1}× the memory", large / small));
        println!("    {:.1}× the time{}", large.0 / small.0, memory.unwrap_or_default());
    }
}

pub fn book(folder: &Path) {
    heading("A book");
    measure("check", sumwise(&["check", &folder.to_string_lossy()]));
    measure(
        "check --format json, which names each step's laws",
        sumwise(&["check", "--format", "json", &folder.to_string_lossy()]),
    );
}
