//! What is fuzzed. A target fails by panicking.

use sumwise::document::{Format, Macros, Source};
use sumwise::finding::{Detail, Findings};
use sumwise::listing::{Listing, ListingFormat};
use sumwise::report::{Output, Printer, Report};

pub type Target = fn(Format, &str);

pub fn named(name: &str) -> Option<Target> {
    match name {
        "grammar" => Some(grammar),
        "documents" => Some(documents),
        "check" => Some(check),
        _ => None,
    }
}

/// Parses the text as a derivation file, and prints what was read in every notation.
fn grammar(_: Format, text: &str) {
    let listing = Listing::of_derivation(text, &Findings::default());
    for format in [ListingFormat::Drv, ListingFormat::Latex, ListingFormat::Markdown] {
        listing.print(format, true);
    }
    assert!(!listing.print(ListingFormat::Html, true).contains("<script"), "text became markup");
}

fn documents(format: Format, text: &str) {
    if let Ok(source) = Source::new(format, text) {
        sumwise::internals::count_blocks(&source);
    }
}

/// The whole of `check`, with a report that quotes every span.
fn check(format: Format, text: &str) {
    let source = Source::new(format, text);
    let findings =
        source.as_ref().map(|source| sumwise::check(source, &Macros::default(), Detail::Laws)).unwrap_or_default();
    let reports = [Report { path: "fuzz".into(), source, findings }];
    for output in [Output::Text { colour: false }, Output::Json] {
        Printer { output, strict: true, explain: true }.print(&reports);
    }
}
