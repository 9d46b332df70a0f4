//! Runs the commands that the README and the manual show.
//!
//! Each `sumwise` command in an `sh` block must run. If a `text` block follows at once, it is the output of the last.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::finish;

/// The fenced blocks of a page: the language, the text, and whether only blank lines precede it.
fn blocks(page: &str) -> Vec<(&str, &str, bool)> {
    let parts: Vec<&str> = page.split("```").collect();
    let block = |pair: &[_]| match *pair {
        [before, block] => {
            str::split_once(block, '\n').map(|(language, text)| (language, text, str::trim(before).is_empty()))
        }
        _ => None,
    };
    parts.chunks(2).filter_map(block).collect()
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn every_command_runs_and_prints_what_is_shown() {
    // Some commands write files, so they run in a copy.
    let folder = tempfile::tempdir().unwrap();
    for name in ["docs", "derivations"] {
        fs::create_dir(folder.path().join(name)).unwrap();
        for file in files(name) {
            fs::copy(&file, folder.path().join(&file)).unwrap();
        }
    }
    fs::write(folder.path().join("answers.txt"), "hint\n").unwrap();
    let mut compared = 0;
    for page in files("docs").filter(|file| file.extension().is_some_and(|end| end == "md")).chain(["README.md".into()])
    {
        let text = fs::read_to_string(&page).unwrap();
        let mut printed = None;
        for (language, block, follows) in blocks(&text) {
            if let Some(printed) = printed.take().filter(|_| follows && language == "text") {
                assert_eq!(printed, block, "in {}", page.display());
                compared += 1;
            }
            if language == "sh" {
                for line in block.replace("\\\n", " ").lines() {
                    printed = run(line, folder.path()).or(printed);
                }
            }
        }
    }
    assert!(compared >= 2);
}

/// The output of a line, if it is a command of sumwise and not just its synopsis.
fn run(line: &str, folder: &Path) -> Option<String> {
    let arguments = line
        .strip_prefix("sumwise ")
        .or(line.strip_prefix("cargo run --release -- "))
        .filter(|rest| !rest.contains('…'))?;
    let mut command = Command::new("sh");
    command.args(["-c", &format!("\"$0\" {arguments}"), env!("CARGO_BIN_EXE_sumwise")]).env_remove("CLICOLOR_FORCE");
    let run = finish(command.current_dir(folder));
    assert!(matches!(run.status, 0 | 1 | 3) && !run.stderr.contains("error"), "`{line}`: {}", run.stderr);
    Some(run.stdout)
}
