//! Arguments, files, threads and the exit status. Knows no mathematics.

mod check;
mod data;
mod derive;
mod folder;
mod input;
mod laws;
mod plot;
mod practice;
mod render;
mod stack;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use sumwise::report::Status;

use stack::{STACK_BYTES, with_deep_stack};

const EXAMPLES: &str = "\
Examples:
  sumwise check notes/
  sumwise check -e 'Σ(xᵢ − c)² = Σxᵢ² − 2c·Σxᵢ + c²'
  sumwise derive 'Σ(yᵢ − s·xᵢ)²' --minimize s
  sumwise laws sum-split
  sumwise practice

Exit status:
  0  nothing is wrong
  1  a step is refuted, or a `by` names the wrong laws
  2  it could not run: bad usage, a file that can't be read, a limit passed
  3  nothing is refuted, but a step or a goal is left undecided";

/// A spell-checker for algebra: proves or refutes each step of a derivation
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check each step of derivation files, LaTeX, Markdown and notebooks
    Check(check::Arguments),

    /// Derive a minimum, a maximum, a derivative or a solution, step by step
    Derive(derive::Arguments),

    /// Check a derivation file and print it as a listing, each step with its laws
    Render(render::Arguments),

    /// List the laws, or teach one
    Laws(laws::Arguments),

    /// Work through exercises on the laws, one step at a time
    Practice(practice::Arguments),

    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  sumwise completions bash > ~/.local/share/bash-completion/completions/sumwise")]
    Completions { shell: clap_complete::Shell },
}

/// How a command ended, or why it could not run.
type Outcome = Result<Status, String>;

pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let outcome = with_deep_stack(|| run(command)).unwrap_or_else(|error| Err(error.to_string()));
    let status = outcome.unwrap_or_else(|message| {
        writeln!(io::stderr(), "error: {message}").ok();
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Check(arguments) => check::run(arguments),
        Command::Derive(arguments) => derive::run(arguments),
        Command::Render(arguments) => render::run(arguments),
        Command::Laws(arguments) => laws::run(arguments),
        Command::Practice(arguments) => practice::run(arguments),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "sumwise", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| Status::Fine)
}

/// Whether standard output wants colour: it is a terminal, and `NO_COLOR` is not set.
fn wants_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
fn print(text: &str) -> Result<(), String> {
    let mut output = anstream::AutoStream::always(io::stdout().lock());
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("can't write the output: {error}")),
        _ => Ok(()),
    }
}
