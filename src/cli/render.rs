//! `sumwise render`: a derivation file, checked, as a listing.

use std::io::{self, Write};
use std::path::PathBuf;

use sumwise::document::{Format, Macros, Source};
use sumwise::finding::Detail;
use sumwise::listing::{Listing, ListingFormat};
use sumwise::report::{Output, Printer, Report, Status, Summary};

const EXAMPLES: &str = "\
Examples:
  sumwise render slope.drv
  sumwise render slope.drv --format latex --standalone > slope.tex
  sumwise render slope.drv --format html --standalone > slope.html

A step that is false or undecided is marked in the listing and explained on standard error,
and the exit status is that of `sumwise check`.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The derivation file, or `-` for standard input
    #[arg(value_name = "FILE.drv")]
    file: PathBuf,

    /// The form of the listing
    #[arg(long, value_enum, default_value = "text")]
    format: Form,

    /// Print a whole document, not a part to paste into one
    #[arg(long)]
    standalone: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Text,
    Drv,
    Latex,
    Markdown,
    Html,
}

pub fn run(Arguments { file, format, standalone }: Arguments) -> super::Outcome {
    let path = file.display().to_string();
    let named = file.extension().and_then(|extension| Format::from_extension(&extension.to_string_lossy()));
    if named.is_some_and(|format| !matches!(format, Format::Derivation | Format::Plain)) {
        return Err(format!("{path} is a document, and `render` takes a derivation file; `sumwise check` takes both"));
    }
    let in_file = |message| format!("{path}: {message}");
    let source =
        super::input::read_text(&file).and_then(|text| Source::new(Format::Derivation, &text)).map_err(in_file)?;
    let findings = sumwise::check(&source, &Macros::default(), Detail::Laws);
    let listing = Listing::of_derivation(source.page(None).map_or("", |page| &page.text), &findings);
    if listing.is_empty() {
        return Err(in_file("there is nothing to render".into()));
    }
    let format = match format {
        Form::Text => ListingFormat::Text,
        Form::Drv => ListingFormat::Drv,
        Form::Latex => ListingFormat::Latex,
        Form::Markdown => ListingFormat::Markdown,
        Form::Html => ListingFormat::Html,
    };
    super::print(&listing.print(format, standalone))?;
    let report = Report { path, source: Ok(source), findings };
    let status = Summary::of(&report).status(false);
    if status != Status::Fine {
        let printer = Printer { output: Output::Text { colour: false }, strict: false, explain: false };
        write!(io::stderr(), "\n{}", printer.print(&[report])).ok();
    }
    Ok(status)
}
