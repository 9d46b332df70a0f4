//! `sumwise check`, through the binary.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{Run, finish, sumwise};

const TRUE: &str = "(a + b)^2 = a^2 + 2 a b + b^2";
const FALSE: &str = "(a + b)^2 = a^2 + a b + b^2";

impl Run {
    /// Each step of JSON output as `path:line:column verdict`.
    fn steps(&self) -> Vec<String> {
        let json: Value = serde_json::from_str(&self.stdout).unwrap();
        let files = json["files"].as_array().unwrap().iter();
        let steps = files.flat_map(|file| file["steps"].as_array().unwrap().iter().map(move |step| (file, step)));
        let show = |(file, step): (&Value, &Value)| {
            format!("{}:{}:{} {}", file["path"], step["line"], step["column"], step["verdict"]).replace('"', "")
        };
        steps.map(show).collect()
    }
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sumwise"));
    command.current_dir(folder).arg("check").args(arguments).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

fn check(folder: &TempDir, arguments: &[&str]) -> Run {
    finish(&mut command(folder.path(), arguments))
}

fn steps(folder: &TempDir, arguments: &[&str]) -> Vec<String> {
    check(folder, &[&["--format", "json"], arguments].concat()).steps()
}

#[test]
fn the_exit_status_tells_true_false_and_unreadable_apart() {
    let empty = folder(&[]);
    let run = check(&empty, &["-e", TRUE]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "1 step in 1 file: 1 proved\n"));
    assert_eq!(check(&empty, &["-e", FALSE]).status, 1);
    assert_eq!(check(&empty, &["-e", "a = (b +"]).status, 3);
    assert_eq!(check(&empty, &["-e", "let c = -a", "-e", "-c = a"]).status, 0);
    assert_eq!(check(&empty, &["--format", "xml"]).status, 2);
}

#[test]
fn standard_input_is_a_derivation() {
    assert_eq!(sumwise(&["check", "--format", "json", "-"], TRUE).steps(), ["<stdin>:1:11 proved"]);
}

#[test]
fn an_empty_file_gets_a_plain_message() {
    let run = check(&folder(&[("empty.drv", "")]), &["empty.drv"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "no steps found in 1 file\n"));
}

#[test]
fn a_file_that_cannot_be_read_costs_only_itself() {
    let folder = folder(&[("good.drv", TRUE), ("broken.ipynb", "{\"cells\": ["), ("notes.pdf", "")]);
    fs::write(folder.path().join("latin.tex"), b"\nGr\xf6\xdfe").unwrap();
    fs::File::create(folder.path().join("huge.md")).unwrap().set_len(65 << 20).unwrap();
    let run = check(&folder, &["missing.md", "broken.ipynb", "notes.pdf", "latin.tex", "huge.md", "good.drv"]);
    assert_eq!(run.status, 2);
    for message in [
        "there is no such file\n--> missing.md",
        "the notebook is broken: EOF while parsing a list at line 1 column 11",
        "its name doesn't end in .drv",
        "line 2 is not UTF-8 text",
        "larger than the limit of 64 MiB",
        "1 step in 6 files: 1 proved; 5 files could not be checked in full",
    ] {
        assert!(run.stdout.contains(message), "{message:?} is not in {}", run.stdout);
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let text = format!("Größe 大小\n\n\t\n$${TRUE}$$\n");
    let folder = folder(&[("crlf.md", &text.replace('\n', "\r\n")), ("marked.md", &format!("\u{feff}{text}"))]);
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path().join("wide.MD"), wide).unwrap();
    assert_eq!(steps(&folder, &[]), ["crlf.md:4:13 proved", "marked.md:4:13 proved", "wide.MD:4:13 proved"]);
}

#[test]
fn a_folder_is_checked_in_order_without_what_git_ignores() {
    let names = ["b.drv", "a/z.drv", "build/c.drv", ".hidden/d.drv", "e.txt"];
    let folder = folder(&[&names.map(|name| (name, TRUE))[..], &[(".gitignore", "build/")]].concat());
    assert_eq!(steps(&folder, &[".", "b.drv"]), ["a/z.drv:1:11 proved", "b.drv:1:11 proved"]);
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let names: Vec<String> = (0..24).map(|number| format!("{number}.drv")).collect();
    let files: Vec<_> = names.iter().map(String::as_str).zip([TRUE, FALSE].into_iter().cycle()).collect();
    let folder = folder(&files);
    let on = |threads| finish(command(folder.path(), &["--explain"]).env("RAYON_NUM_THREADS", threads)).stdout;
    assert_eq!(on("1"), on("5"));
    assert!(on("1").ends_with("24 steps in 24 files: 12 proved, 12 refuted\n"));
}

#[test]
fn a_notebook_counts_lines_within_a_cell() {
    let cells = json!({"cells": [
        {"cell_type": "code", "source": "1"},
        {"cell_type": "markdown", "source": ["So\n", format!("$${FALSE}$$")]},
    ]});
    let folder = folder(&[("a.ipynb", &cells.to_string())]);
    assert_eq!(steps(&folder, &[]), ["a.ipynb:2:13 refuted"]);
    assert!(check(&folder, &[]).stdout.contains("--> a.ipynb:cell 2:2:"));
    let annotation = "::error file=a.ipynb,title=sumwise refuted::cell 2, line 2: this step is false";
    assert!(check(&folder, &["--format", "github"]).stdout.starts_with(annotation));
}

const SQUARE: &str = r"\newcommand{\sq}[1]{(#1)^2} \def\is{=}";
const WITH_MACROS: &str = r"\[ \sq{a + b} \is a^2 + 2 a b + b^2 \]";

#[test]
fn macros_come_from_the_option() {
    let folder = folder(&[("a.md", WITH_MACROS), ("layout.html", SQUARE)]);
    assert_eq!(steps(&folder, &["--macros", "layout.html"]), ["a.md:1:15 proved"]);
    let run = check(&folder, &["--macros", "missing.sty"]);
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (2, "error: can't read the macros in missing.sty: there is no such file\n")
    );
}

#[test]
fn macros_are_handed_down_through_inputs() {
    let main = r"\documentclass{book} \usepackage{amsmath,signs} \include{parts/chapter}";
    let chapter = r"\input{parts/a}";
    let folder = folder(&[
        ("main.tex", main),
        ("signs.sty", SQUARE),
        ("parts/chapter.tex", chapter),
        ("parts/a.tex", WITH_MACROS),
    ]);
    assert_eq!(steps(&folder, &["."]), ["parts/a.tex:1:15 proved"]);
    assert_eq!(steps(&folder, &["main.tex"]), ["parts/a.tex:1:15 proved"]);
}

#[test]
fn a_loop_of_inputs_is_refused() {
    let run = check(&folder(&[("a.tex", r"\input{b}"), ("b.tex", r"\input{a}")]), &[]);
    assert_eq!(run.status, 2);
    assert!(run.stdout.contains("it inputs itself"));
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_read() {
    let folder = folder(&[("outside.tex", &format!("{SQUARE} {WITH_MACROS}")), ("notes/a.tex", "")]);
    let outside = folder.path().join("outside.tex");
    std::os::unix::fs::symlink(&outside, folder.path().join("notes/link.tex")).unwrap();
    for name in ["../outside", "link", outside.to_str().unwrap()] {
        fs::write(folder.path().join("notes/a.tex"), format!("\\input{{{name}}}\n{WITH_MACROS}")).unwrap();
        for path in ["notes", "notes/a.tex"] {
            let output = check(&folder, &[path]).stdout;
            assert!(output.contains("it is outside the checked folder") && !output.contains("proved"), "{output}");
        }
    }
}

#[test]
fn a_document_is_quiet_about_the_undecided_unless_strict() {
    let folder = folder(&[(
        "a.md",
        "$$(a + b + c + d)^{500} = (a + b + c + d)^{499} (a + b) + (a + b + c + d)^{499} (c + e)$$",
    )]);
    let (quiet, strict) = (check(&folder, &[]), check(&folder, &["--strict"]));
    assert_eq!((quiet.status, quiet.stdout.lines().count()), (0, 1));
    assert_eq!(strict.status, 3);
    assert!(strict.stdout.starts_with("warning: this step is undecided"));
}

#[test]
fn comments_declare_and_ignore() {
    let text = format!(
        "<!-- sumwise: assume c = 2 -->\n$$(a + b)^2 = a^2 + c a b + b^2$$\n<!-- sumwise: ignore -->\n$${FALSE}$$"
    );
    assert_eq!(steps(&folder(&[("a.md", &text)]), &[]), ["a.md:2:13 proved"]);
}

#[test]
fn the_deepest_nesting_fits_on_every_thread_and_more_is_refused() {
    let nested = |depth: usize| format!("{}a{} = a", "(".repeat(depth), ")".repeat(depth));
    let folder = folder(&[("a.drv", &nested(190)), ("b.drv", &nested(190)), ("c.drv", &nested(100_000))]);
    assert_eq!(check(&folder, &["a.drv", "b.drv"]).status, 0);
    let run = check(&folder, &["c.drv"]);
    assert_eq!(run.status, 2);
    assert!(run.stdout.contains("200") && run.stdout.len() < 2000);
}

#[test]
fn colour_is_for_terminals_and_can_be_refused() {
    let empty = folder(&[]);
    let is_coloured = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        finish(command(empty.path(), &["-e", FALSE]).envs(variables)).stdout.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_verdict() {
    let empty = folder(&[]);
    let mut command = command(empty.path(), &["-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(FALSE.as_bytes()).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(1), Vec::new()));
}

#[test]
fn completions_know_the_options() {
    let run = sumwise(&["completions", "fish"], "");
    assert!(run.status == 0 && run.stdout.contains("-l explain"));
}
