//! `render`, and the listings that it shares with `derive`.

use std::fs;
use std::process::Command;

use crate::common::{snapshot, sumwise};

const SLOPE: &str = "derivations/slope.drv";

/// Comments that would be markup in every format.
const MARKUP: &str = "# 100% of <b>A & B</b>\n\n# - \\input{x} $5 *a* _b_ [c](d) --> ~^\u{a0}Σxᵢ² 中文 é\n1 + 1 = 2\n";

/// Rows, brackets, fractions and roots that are each wider than a page.
fn wide() -> String {
    let terms = |count: usize| (1..=count).map(|k| format!("{k}·W_{k}·Σxᵢ^{k}")).collect::<Vec<_>>().join(" − ");
    let (long, product) = (terms(12), (1..30).map(|k| format!("(a + {k})")).collect::<String>());
    format!(
        "let T = {long}\n2({long}) = 2T\n({long})/n = T/n\n({long})/({long} + 1) = T/(T + 1)\n√({long}) = √T\n\
         {product} = 1·{product}\n\n{long} = 0\n  ⟺ 0 = {long}\n\n{long} = a and b = 1\n  ⟺ a = {long} and b = 1\n"
    )
}

fn render(text: &str, format: &str) -> String {
    let run = sumwise(&["render", "-", "--format", format, "--standalone"], text);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

/// The listings of every correct example, rendered or derived.
fn listings(format: &str) -> Vec<String> {
    let paths = fs::read_dir("derivations").unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| !path.ends_with("mistake.drv")).map(|path| fs::read_to_string(path).unwrap());
    let goals: [&[&str]; 4] = [
        &["2x + y = 7 and x − y = 2", "--solve", "x,y"],
        &["Σ(yᵢ − s·xᵢ)²", "--minimize", "s"],
        &["Σ(m·xᵢ + c − yᵢ)²", "--minimize", "m,c", "--means"],
        &["Σ(yᵢ − a − b·xᵢ − c·xᵢ²)²", "--minimize", "a,b,c"],
    ];
    let derive = |goal: &[&str]| sumwise(&[&["derive", "--format", format, "--standalone"], goal].concat(), "").stdout;
    files.chain([wide(), MARKUP.into()]).map(|text| render(&text, format)).chain(goals.map(derive)).collect()
}

#[test]
fn every_listing_passes_a_strict_check() {
    let folder = tempfile::tempdir().unwrap();
    let mut failures = Vec::new();
    for (format, extension) in [("drv", "drv"), ("latex", "tex"), ("markdown", "md")] {
        let path = folder.path().join("listing").with_extension(extension);
        for listing in listings(format) {
            fs::write(&path, &listing).unwrap();
            let run = sumwise(&["check", "--strict", path.to_str().unwrap()], "");
            failures.extend((run.status != 0 || !run.stdout.contains("proved")).then_some(run.stdout));
        }
    }
    assert!(failures.is_empty(), "{}", failures.concat());
}

#[test]
fn latex_compiles_with_no_overfull_line() {
    if Command::new("pdflatex").arg("--version").output().is_err() {
        return assert_ne!(std::env::var("CI").as_deref(), Ok("true"), "CI needs pdflatex");
    }
    let folder = tempfile::tempdir().unwrap();
    for listing in listings("latex") {
        fs::write(folder.path().join("listing.tex"), &listing).unwrap();
        let options = ["-interaction=nonstopmode", "-halt-on-error", "-draftmode", "listing.tex"];
        let done = Command::new("pdflatex").args(options).current_dir(&folder).output().unwrap();
        let log = String::from_utf8_lossy(&done.stdout);
        assert!(done.status.success() && !log.contains("Overfull"), "{listing}\n{log}");
    }
}

#[test]
fn the_slope_in_each_format() {
    for format in ["text", "drv", "latex", "markdown"] {
        snapshot(&format!("render-slope-{format}"), &sumwise(&["render", SLOPE, "--format", format], "").stdout);
    }
}

#[test]
fn html_is_self_contained_mathml() {
    for page in listings("html") {
        assert!(page.starts_with("<!DOCTYPE html>") && page.contains("<math"), "{page}");
        assert!(!["<code>", "<script", "src=", "href="].iter().any(|part| page.contains(part)), "{page}");
    }
}

#[test]
fn a_bar_in_html_covers_what_it_is_over() {
    let page = render("bar(x²) ≥ x̄²", "html");
    assert_eq!((page.matches("border-top").count(), page.contains('‾')), (2, false), "{page}");
}

#[test]
fn comments_stay_text() {
    let part = |format| sumwise(&["render", "-", "--format", format], MARKUP).stdout;
    let html = part("html");
    let prose: Vec<_> = html.lines().filter(|line| line.starts_with("<h3>") || line.starts_with("<p>")).collect();
    snapshot("render-markup", &[part("latex"), part("markdown"), prose.join("\n")].join("\n"));
}

#[test]
fn an_unproved_step_is_never_shown_as_proved() {
    let steps = [
        ("(a + b)² = a² + b²   by expand", 1, "FALSE"),
        ("∫₀¹ exp(t) dt = e − 1   by expand", 3, "NOT PROVED"),
        ("a + * b = 1", 3, "UNREADABLE"),
    ];
    for ((text, status, mark), format) in
        steps.iter().flat_map(|step| ["text", "drv", "latex", "markdown", "html"].map(|f| (step, f)))
    {
        let run = sumwise(&["render", "-", "--format", format], text);
        assert_eq!(run.status, *status, "{text}");
        assert!(run.stdout.to_uppercase().contains(mark) && !run.stdout.contains("expand"), "{}", run.stdout);
        assert!(run.stderr.contains("1 step"), "{}", run.stderr);
    }
}

#[test]
fn a_bare_expression_of_any_width_is_set() {
    for length in 25..40 {
        assert!(
            sumwise(&["render", "-", "--format", "latex"], "m".repeat(length)).stdout.contains("m m m"),
            "{length}"
        );
    }
}

#[test]
fn what_a_step_is_about_keeps_its_form() {
    for step in ["x₁ + … + xₙ = Σᵢ₌₁ⁿ xᵢ", "eˣ = exp(x)", "[t²]₀¹ = 1", "Σ_(0≤j<n) 1 = n"] {
        assert!(render(step, "drv").starts_with(step), "{}", render(step, "drv"));
    }
}

#[test]
fn a_wrong_by_is_replaced_by_the_right_laws() {
    let run = sumwise(&["render", "-"], "Σ c·xᵢ = c·Σxᵢ   by expand");
    assert_eq!((run.status, run.stdout.as_str()), (1, "  Σc·xᵢ = c·Σxᵢ   by sum-factor\n"));
}

#[test]
fn what_is_no_derivation_gets_a_plain_message() {
    for (path, message) in [("-", "nothing to render"), ("missing.drv", "missing.drv"), ("README.md", "is a document")]
    {
        let run = sumwise(&["render", path], "");
        assert!(run.status == 2 && run.stderr.contains(message), "{}", run.stderr);
    }
}
