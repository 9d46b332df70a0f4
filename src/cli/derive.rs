//! `sumwise derive`

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use sumwise::listing::ListingFormat;
use sumwise::report::Status;
use sumwise::{Derivation, Estimate, Goal, Task};

use super::{Outcome, data, plot};

const EXAMPLES: &str = r"Examples:
  sumwise derive 'Σ(yᵢ − s·xᵢ)²' --minimize s
  sumwise derive 'sum_i (m*x_i + c - y_i)^2' --minimize m,c --means --format latex
  sumwise derive '\sum_i (\log\lambda - \lambda x_i)' --maximize '\lambda' --given 'assume x_i > 0'
  sumwise derive '‖y − Xβ‖²' --minimize β
  sumwise derive '2x + y = 7 and x − y = 2' --solve x,y
  sumwise derive 'Σ(yᵢ − s·xᵢ)²' --minimize s --data spring.csv --column x=Load --column y=Stretch --plot fit.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An expression in Unicode, LaTeX or ASCII. With no goal, it is expanded by the laws of sums
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,

    /// Find the minimum over these unknowns, such as m,c
    #[arg(long, value_name = "VARS", group = "goal", alias = "minimise")]
    minimize: Option<String>,

    /// Find the maximum over these unknowns
    #[arg(long, value_name = "VARS", group = "goal", alias = "maximise")]
    maximize: Option<String>,

    /// Take the partial derivative by each of these
    #[arg(long, value_name = "VARS", group = "goal")]
    diff: Option<String>,

    /// Solve an equation, or several joined by `and`, for these unknowns
    #[arg(long, value_name = "VARS", group = "goal")]
    solve: Option<String>,

    /// Write sums as means
    #[arg(long)]
    means: bool,

    /// A declaration, such as 'assume wᵢ > 0' or 'let λ = 5'
    #[arg(long, value_name = "LINE")]
    given: Vec<String>,

    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Print a whole LaTeX or HTML document
    #[arg(long)]
    standalone: bool,

    /// Evaluate the solution on the rows of a CSV file
    #[arg(long, value_name = "FILE.csv", requires = "goal", conflicts_with = "diff")]
    data: Option<PathBuf>,

    /// The column for a name in the sums [default: the column of that name]
    #[arg(long, value_name = "NAME=HEADER", requires = "data", value_parser = name_and_header)]
    column: Vec<(String, String)>,

    /// Draw the objective around its optimum, and the data with the fit
    #[arg(long, value_name = "FILE.svg", requires = "goal", conflicts_with_all = ["diff", "solve"])]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Drv,
    Latex,
    Markdown,
    Html,
    Json,
}

fn name_and_header(text: &str) -> Result<(String, String), &'static str> {
    let (name, header) = text.split_once('=').ok_or("write it as NAME=HEADER, such as x=Height")?;
    Ok((name.trim().into(), header.trim().into()))
}

pub fn run(arguments: Arguments) -> Outcome {
    // The process is about to end, which frees a large derivation faster than dropping it does.
    let derivation = ManuallyDrop::new(sumwise::derive(&arguments.task())?);
    let wants_numbers = (arguments.data.is_some() || arguments.plot.is_some()) && !derivation.solution().is_empty();
    let estimate = wants_numbers.then(|| arguments.evaluate(&derivation)).transpose()?;
    if let (Some(path), Some(figure)) =
        (&arguments.plot, estimate.as_ref().and_then(|estimate| estimate.figure.as_ref()))
    {
        let picture = plot::draw(figure).map_err(|error| format!("can't draw the plot: {error}"))?;
        std::fs::write(path, picture)
            .map_err(|error| format!("{}: {}", path.display(), super::input::describe(error)))?;
    }
    let estimate = estimate.as_ref().filter(|_| arguments.data.is_some());
    super::print(&arguments.output(&derivation, estimate))?;
    let Some(reason) = derivation.shortfall() else { return Ok(Status::Fine) };
    writeln!(io::stderr(), "error: {reason}").ok();
    Ok(Status::Undecided)
}

impl Arguments {
    fn task(&self) -> Task {
        let goal = (self.minimize.clone().map(Goal::Minimize))
            .or(self.maximize.clone().map(Goal::Maximize))
            .or(self.diff.clone().map(Goal::Differentiate))
            .or(self.solve.clone().map(Goal::Solve));
        Task {
            expression: self.expression.clone(),
            goal: goal.unwrap_or_default(),
            means: self.means,
            given: self.given.clone(),
        }
    }

    fn evaluate(&self, derivation: &Derivation) -> Result<Estimate, String> {
        let mut tally = derivation.tally(self.plot.is_some())?;
        let names = tally.columns();
        let mut headers: Vec<&str> = names.iter().map(String::as_str).collect();
        for (name, header) in &self.column {
            let stray = || format!("--column names {name}, but the solution's sums have only {}", names.join(", "));
            headers[tally.column(name).ok_or_else(stray)?] = header;
        }
        match &self.data {
            Some(path) => {
                let found = data::read(path, &headers, |cells| tally.add(cells))?;
                tally.finish(&found).map_err(|message| format!("{}: {message}", path.display()))
            }
            None if names.is_empty() => tally.finish(&[]),
            None => Err(format!("the plot needs --data, with a column for {}", names.join(" and "))),
        }
    }

    fn output(&self, derivation: &Derivation, estimate: Option<&Estimate>) -> String {
        let format = match self.format {
            Format::Text => ListingFormat::Text,
            Format::Drv => ListingFormat::Drv,
            Format::Latex => ListingFormat::Latex,
            Format::Markdown => ListingFormat::Markdown,
            Format::Html => ListingFormat::Html,
            Format::Json => return derivation.json(estimate),
        };
        ManuallyDrop::new(derivation.listing(estimate)).print(format, self.standalone)
    }
}
