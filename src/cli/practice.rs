//! `sumwise practice`: exercises at a prompt, or from a pipe.

use std::borrow::Cow;
use std::io::{self, BufRead, IsTerminal};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{Config, Context, Editor, Helper};
use sumwise::finding::Span;
use sumwise::laws::Law;
use sumwise::practice::{Hint, Reply, Session, Task};
use sumwise::report::Status;
use unicode_width::UnicodeWidthStr;

const EXAMPLES: &str = "\
Examples:
  sumwise practice
  sumwise practice --law sum-factor
  sumwise practice --seed 7 < answers.txt";

const HELP: &str = "\
Type the next line, and press Enter. Any valid step will do, however short or long.
These are the same:   Σ(xᵢ − c)²   sum_i (x_i - c)^2   \\sum_i (x_i - c)^2
  hint   the next law, and then the next line      undo   take back a step
  skip   go on to the next task                    quit   stop
The up arrow brings back the last line, to be edited.
";

const COMMANDS: [&str; 6] = ["hint", "undo", "skip", "help", "quit", "exit"];

/// Seeds that are drawn are short enough to type.
const SEEDS: u64 = 10_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Practise one law. `sumwise laws` lists them
    #[arg(long, value_name = "NAME", value_parser = super::laws::law_parser(), hide_possible_values = true)]
    law: Option<Law>,

    /// Set the same exercises as before, with the number that they were announced by
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(Arguments { law, seed }: Arguments) -> super::Outcome {
    let clock = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.subsec_micros().into());
    let seed = seed.unwrap_or_else(|| clock() % SEEDS);
    let mut session = Session::new(seed, law);
    let mut prompt = Prompt::new().map_err(|error| format!("can't use the terminal: {error}"))?;
    super::print(&format!("Set {seed}, which `--seed {seed}` repeats.\n{HELP}"))?;

    let (mut solved, mut flawless) = (0, true);
    let count = session.task().map_or(0, |task| task.count);
    while let Some(task) = session.task().cloned() {
        super::print(&introduction(&task))?;
        prompt.offer(&task)?;
        let Some(done) = work(&mut session, &mut prompt)? else { break };
        flawless = done && (flawless || task.part == 1);
        solved += usize::from(flawless && task.part == task.parts);
        session.advance();
    }
    super::print(&format!("\nYou solved {solved} of {count} exercises.\n")).map(|()| Status::Fine)
}

/// Works on the present task until it is done or skipped, and says which. `None` if the student has left.
fn work(session: &mut Session, prompt: &mut Prompt) -> Result<Option<bool>, String> {
    while let Some(task) = session.task().filter(|task| !task.done) {
        let lead = format!("  {} ", task.sign());
        let Some(typed) = prompt.read(&lead, task)? else { return Ok(None) };
        let output = match typed.trim().to_lowercase().as_str() {
            "" => String::new(),
            "quit" | "exit" => return Ok(None),
            "skip" => return Ok(Some(false)),
            "help" | "?" => HELP.into(),
            "hint" => session.hint().map(hint).unwrap_or_default(),
            "undo" => undo(session),
            _ => session.answer(&typed).map(|reply| respond(&reply, &lead, &typed)).unwrap_or_default(),
        };
        super::print(&output)?;
    }
    super::print("    That is the goal.\n").map(|()| Some(true))
}

fn introduction(task: &Task) -> String {
    let Task { number, count, part, parts, title, instruction, .. } = task;
    let part = if *parts > 1 { format!(", part {part} of {parts}") } else { String::new() };
    let lines: String = task.derivation().lines().map(|line| format!("    {line}\n")).collect();
    format!("\nExercise {number} of {count}{part}: {title}\n{instruction}\n\n{lines}")
}

fn hint(Hint { message, formulas }: Hint) -> String {
    format!("    {message}\n{}", formulas.iter().map(|formula| format!("      {formula}\n")).collect::<String>())
}

fn undo(session: &mut Session) -> String {
    let message = if session.undo().is_some() { "Back to" } else { "There is no step to take back. You are at" };
    let line = session.task().and_then(|task| task.lines.last()).map_or("", |line| &line.text);
    format!("    {message}\n    {line}\n")
}

fn respond(reply: &Reply, lead: &str, typed: &str) -> String {
    let underline = |span: &Span, words: &str| {
        let width = |span: Span| typed.get(span).map_or(0, UnicodeWidthStr::width);
        let indent = lead.width() + width(0..span.start.min(typed.len()));
        format!("{}{} {words}\n", " ".repeat(indent), "^".repeat(width(span.clone()).max(1)))
    };
    match reply {
        Reply::Accepted { message } => format!("    ✓ {message}\n"),
        Reply::Unread { span, message } => underline(span, message),
        Reply::Rejected { title, fault, notes } => {
            let fault = fault.as_ref().map(|(span, words)| underline(span, words)).unwrap_or_default();
            format!("{fault}    ✗ {title}\n{}", notes.iter().map(|note| format!("      {note}\n")).collect::<String>())
        }
    }
}

/// Reads lines with editing and history at a terminal, and echoes those from a pipe.
struct Prompt(Editor<Glance, DefaultHistory>);

impl Prompt {
    fn new() -> rustyline::Result<Self> {
        Editor::with_config(Config::builder().auto_add_history(true).build()).map(Prompt)
    }

    /// Puts a task's first line under the up arrow.
    fn offer(&mut self, task: &Task) -> Result<(), String> {
        let start = task.lines.first().map_or("", |line| &line.text);
        self.0.add_history_entry(start).map(drop).map_err(|error| error.to_string())
    }

    /// `None` at the end of the input.
    fn read(&mut self, lead: &str, task: &Task) -> Result<Option<String>, String> {
        if !io::stdin().is_terminal() {
            let line = piped_line().map_err(|error| format!("can't read the input: {error}"))?;
            return line.iter().try_for_each(|line| super::print(&format!("{lead}{line}\n"))).map(|()| line);
        }

        self.0.set_helper(Some(Glance(task.clone())));
        match self.0.readline(lead) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(format!("can't read the input: {error}")),
        }
    }
}

/// The next line of standard input, without its end, a byte-order mark or control characters.
fn piped_line() -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    let length = io::stdin().lock().read_until(b'\n', &mut bytes)?;
    let line = String::from_utf8_lossy(&bytes).replace(char::is_control, " ");
    Ok((length > 0).then(|| line.trim_start_matches('\u{feff}').trim_end().into()))
}

/// Says, faintly and after the cursor, what a half-typed line still needs.
struct Glance(Task);

/// A remark, which the right arrow must not copy into the line.
struct Remark(String);

impl rustyline::hint::Hint for Remark {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Glance {
    type Hint = Remark;

    fn hint(&self, line: &str, _cursor: usize, _context: &Context<'_>) -> Option<Remark> {
        let is_command = COMMANDS.iter().any(|command| command.starts_with(line.trim()));
        self.0.glance(line).filter(|_| !is_command).map(|message| Remark(format!("   ({message})")))
    }
}

impl Highlighter for Glance {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        if super::wants_colour() { format!("\x1b[2m{hint}\x1b[0m").into() } else { hint.into() }
    }
}

impl Completer for Glance {
    type Candidate = String;
}

impl Validator for Glance {}

impl Helper for Glance {}
