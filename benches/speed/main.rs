//! Times sumwise, and its peers in the same run. docs/measurements.md says how to run it and what it shows.

mod inputs;
mod library;
mod peers;
mod process;
mod timing;

use std::path::PathBuf;

use clap::Parser;

/// The allocator of the command, so that the library is timed as the command runs it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Arguments {
    /// Only the parts whose names contain this: library, commands, scaling, steps, form or book
    #[arg(default_value = "")]
    part: String,

    /// Files of steps, a JSON object a line, with `id`, `given`, `lhs`, `rel` and `rhs`
    #[arg(long, num_args = 1.., requires = "sympy")]
    steps: Vec<PathBuf>,

    /// A command that takes those files and prints an id, a verdict and seconds for each step, with tabs between
    #[arg(long)]
    sympy: Option<String>,

    /// A FORM program that does least squares with `-d K=` regressors and prints its milliseconds
    #[arg(long)]
    form: Option<PathBuf>,

    /// A folder of documents
    #[arg(long)]
    book: Option<PathBuf>,

    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let wants = |part: &str| part.contains(&arguments.part);
    if wants("library") {
        library::seeds();
    }
    if wants("commands") {
        process::commands();
    }
    if wants("scaling") {
        process::scaling();
    }
    if let Some(sympy) = arguments.sympy.as_deref().filter(|_| wants("steps")) {
        peers::sympy(&arguments.steps, sympy);
    }
    if let Some(form) = arguments.form.as_deref().filter(|_| wants("form")) {
        peers::form(form);
    }
    if let Some(book) = arguments.book.as_deref().filter(|_| wants("book")) {
        process::book(book);
    }
}
