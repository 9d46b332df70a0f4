//! `sumwise check`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::ValueHint;
use indicatif::{ProgressBar, ProgressDrawTarget};
use rayon::prelude::*;
use sumwise::document::{Format, Macros, Source};
use sumwise::report::{Output, Printer, Report, Summary};

use super::folder::{Folder, format_of};
use super::input::{describe, read_text};
use super::{Outcome, STACK_BYTES, print, wants_colour};

/// How long a run takes before it shows its progress.
const PATIENCE: Duration = Duration::from_millis(500);

const EXAMPLES: &str = "\
Examples:
  sumwise check notes/                          every document in a folder
  sumwise check --explain slope.drv             each step, with its laws and facts
  sumwise check -e '(a + b)^2 = a^2 + b^2'      one step
  sumwise check --macros preamble.sty notes.md  with macros from elsewhere
  sumwise check --format github                 annotations in GitHub Actions";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files and folders; `-` is a derivation on standard input [default: the current folder]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// Check this derivation; repeat the option for more lines
    #[arg(short, long = "expression", value_name = "TEXT", allow_hyphen_values = true)]
    expressions: Vec<String>,

    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: OutputName,

    /// In documents too, report undecided steps and fail on them
    #[arg(long)]
    strict: bool,

    /// Show every step, with its laws, the facts that it uses and what was assumed
    #[arg(long)]
    explain: bool,

    /// Learn LaTeX macros from this file, which may be any text that holds their definitions
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    macros: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutputName {
    Text,
    Json,
    Sarif,
    Github,
}

/// One thing to check.
enum Job {
    File(PathBuf, Arc<Folder>),
    /// A derivation or the reason that there is none, with the name to show.
    Ready(String, Result<String, String>),
}

pub fn run(arguments: Arguments) -> Outcome {
    let output = match arguments.format {
        OutputName::Text => Output::Text { colour: wants_colour() },
        OutputName::Json => Output::Json,
        OutputName::Sarif => Output::Sarif,
        OutputName::Github => Output::Github,
    };
    let printer = Printer { output, strict: arguments.strict, explain: arguments.explain };
    let jobs = jobs(&arguments, &macros(&arguments.macros)?);
    let work = |job: &Job| {
        let report = job.check(&printer);
        (printer.part(&report), Summary::of(&report))
    };
    let results = if jobs.len() > 1 { in_parallel(&jobs, work)? } else { jobs.iter().map(work).collect() };
    let (parts, summaries): (Vec<String>, Vec<Summary>) = results.into_iter().unzip();
    let summary: Summary = summaries.into_iter().sum();
    print(&printer.join(&parts, &summary))?;
    Ok(summary.status(printer.strict))
}

fn macros(files: &[PathBuf]) -> Result<Macros, String> {
    let mut macros = Macros::default();
    for file in files {
        let text = read_text(file).map_err(|why| format!("can't read the macros in {}: {why}", file.display()))?;
        macros = Folder::around(file, &macros).with_inputs(file);
        macros.learn(&text);
    }
    Ok(macros)
}

/// What the arguments name, in their order, and each file once.
fn jobs(arguments: &Arguments, macros: &Macros) -> Vec<Job> {
    let mut jobs = Vec::new();
    if !arguments.expressions.is_empty() {
        jobs.push(Job::Ready("<expression>".into(), Ok(arguments.expressions.join("\n"))));
    }
    let here = [PathBuf::from(".")];
    let paths = if jobs.is_empty() && arguments.paths.is_empty() { &here[..] } else { &arguments.paths };
    let mut folders = BTreeMap::new();
    for path in paths {
        if path == Path::new("-") {
            jobs.push(Job::Ready("<stdin>".into(), read_text(path)));
        } else if path.is_dir() {
            let folder = Arc::new(Folder::whole(path, macros));
            jobs.extend(folder.files().map(|file| match file {
                Ok(file) => Job::File(file, folder.clone()),
                Err(why) => Job::Ready(path.display().to_string(), Err(why)),
            }));
        } else {
            let folder = folders.entry(path.parent()).or_insert_with(|| Arc::new(Folder::around(path, macros)));
            let parts = if format_of(path) == Some(Format::Latex) { folder.parts_of(path) } else { Vec::new() };
            jobs.extend([path.clone()].into_iter().chain(parts).map(|file| Job::File(file, folder.clone())));
        }
    }
    let mut seen = HashSet::new();
    jobs.retain(|job| match job {
        Job::File(path, _) => seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())),
        Job::Ready(..) => true,
    });
    jobs
}

impl Job {
    fn check(&self, printer: &Printer) -> Report {
        let (path, input) = match self {
            Job::File(path, folder) => (path.display().to_string(), open(path, folder)),
            Job::Ready(name, text) => {
                let source = text.clone().and_then(|text| Source::new(Format::Derivation, &text));
                (name.clone(), source.map(|source| (source, Macros::default())))
            }
        };

        let findings =
            input.as_ref().map(|(source, macros)| sumwise::check(source, macros, printer.detail())).unwrap_or_default();
        Report { path, source: input.map(|(source, _)| source), findings }
    }
}

fn open(path: &Path, folder: &Folder) -> Result<(Source, Macros), String> {
    let Some(format) = format_of(path) else {
        path.metadata().map_err(describe)?;
        return Err("its name doesn't end in .drv, .tex, .md, .Rmd, .qmd, .ipynb, .rst or .txt".into());
    };
    let text = read_text(path)?;
    Ok((Source::new(format, &text)?, folder.macros_for(path, &text)))
}

/// The result of each job, in the jobs' order.
fn in_parallel<T: Send>(jobs: &[Job], work: impl Fn(&Job) -> T + Sync) -> Result<Vec<T>, String> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).use_current_thread().build();
    let progress = ProgressBar::with_draw_target(Some(jobs.len() as u64), ProgressDrawTarget::hidden());
    let work_and_count = |job| {
        let result = work(job);
        if progress.is_hidden() && progress.elapsed() > PATIENCE {
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        progress.inc(1);
        result
    };
    let results = pool
        .map_err(|error| error.to_string())?
        .install(|| jobs.par_iter().with_max_len(1).map(work_and_count).collect());
    progress.finish_and_clear();
    Ok(results)
}
