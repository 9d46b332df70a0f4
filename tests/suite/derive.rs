//! `derive`, through the library: its steps, its results, and that its listings pass `check`.

use sumwise::document::{Format, Macros, Source};
use sumwise::finding::{Detail, Verdict};
use sumwise::listing::ListingFormat;
use sumwise::{Derivation, Goal, Nature, Task};

use crate::common::{snapshot, sumwise};

/// A goal, without its unknowns.
type Aim = fn(String) -> Goal;

fn task(expression: &str, goal: Aim, unknowns: &str, given: &[&str]) -> Task {
    let given = given.iter().map(|line| line.to_string()).collect();
    Task { expression: expression.into(), goal: goal(unknowns.into()), means: false, given }
}

fn derived(expression: &str, goal: Aim, unknowns: &str, given: &[&str]) -> Derivation {
    sumwise::derive(&task(expression, goal, unknowns, given)).unwrap()
}

fn examples() -> Vec<(&'static str, Task)> {
    use Goal::{Differentiate, Maximize, Minimize, Solve};
    let normal = "−(n/2)·log(2πσ²) − Σ(xᵢ − μ)²/(2σ²)";
    vec![
        ("slope", task("Σ(yᵢ − s·xᵢ)²", Minimize, "s", &[])),
        ("line", Task { means: true, ..task("Σ(m·xᵢ + c − yᵢ)²", Minimize, "m,c", &[]) }),
        ("mean", task("SSD(c) = Σ(xᵢ − c)²", Minimize, "c", &[])),
        ("weighted", task("Σwᵢ(yᵢ − a − b·xᵢ)²", Minimize, "a,b", &["assume wᵢ > 0"])),
        ("ridge", task("Σ(yᵢ − s·xᵢ)² + λ·s²", Minimize, "s", &["assume λ > 0"])),
        ("centred", task("Σeᵢ²", Minimize, "b", &["let eᵢ = yᵢ − ȳ − b·(xᵢ − x̄)"])),
        ("plane", task("Σ(yᵢ − a − b·xᵢ − c·zᵢ)²", Minimize, "a,b,c", &[])),
        ("matrix", task("‖y − Xβ‖²", Minimize, "β", &[])),
        ("poisson", task("∏ λ^(kᵢ)·exp(−λ)/kᵢ!", Maximize, "λ", &[])),
        ("bernoulli", task("Σ(yᵢ·log p + (1 − yᵢ)·log(1 − p))", Maximize, "p", &[])),
        ("normal", task(normal, Maximize, "μ,σ²", &[])),
        ("bowl", task("x² + x·y + y² − 3x", Minimize, "x,y", &[])),
        ("lens", task("1/u + 1/v = 1/f", Solve, "v", &[])),
        ("system", task("2x + y = 7 and x − y = 2", Solve, "x,y", &[])),
        ("chain-rule", task("(x² + 1)¹⁰·sin x", Differentiate, "x", &[])),
        ("variance", task("Σ(xᵢ − x̄)²", |_| Goal::Simplify, "", &[])),
    ]
}

#[test]
fn each_example_reads_like_a_textbook() {
    for (name, task) in examples() {
        let derivation = sumwise::derive(&task).unwrap();
        assert_eq!(derivation.shortfall(), None, "{name}");
        assert!(derivation.steps().iter().all(|step| step.lhs != step.rhs), "{name}");
        snapshot(&format!("derived-{name}"), &derivation.listing(None).print(ListingFormat::Text, false));
    }
}

#[test]
fn every_listing_passes_a_strict_check() {
    let formats = [
        (ListingFormat::Drv, Format::Derivation),
        (ListingFormat::Latex, Format::Latex),
        (ListingFormat::Markdown, Format::Markdown),
    ];
    let mut failures = Vec::new();
    for (name, task) in examples() {
        let listing = sumwise::derive(&task).unwrap().listing(None);
        for (written, read) in formats {
            let findings = sumwise::check(
                &Source::new(read, &listing.print(written, false)).unwrap(),
                &Macros::default(),
                Detail::Reasons,
            );
            let is_sound = |verdict| matches!(verdict, Verdict::Proved | Verdict::Conditional | Verdict::Given);
            let passes = findings.steps.iter().all(|step| is_sound(step.verdict) && step.wrong_laws.is_none());
            if !passes || !findings.problems.is_empty() || findings.steps.iter().all(|s| s.verdict == Verdict::Given) {
                failures.push((name, written));
            }
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn a_cubics_listing_names_the_right_laws() {
    let cubic = derived("Σ(yᵢ − a − b·xᵢ − c·xᵢ² − d·xᵢ³)²", Goal::Minimize, "a,b,c,d", &[]);
    let checked = sumwise(&["check", "-"], cubic.listing(None).print(ListingFormat::Drv, false));
    assert_eq!((cubic.nature(), checked.status), (Some(Nature::Minimum), 0), "{}", checked.stdout);
}

#[test]
fn definitions_in_layers_are_checked_without_unfolding_all() {
    let quartic = derived("Σ(yᵢ − a − b·tᵢ − c·uᵢ − d·vᵢ − f·wᵢ)²", Goal::Minimize, "a,b,c,d,f", &[]);
    let listing = quartic.listing(None).print(ListingFormat::Drv, false);
    let last_verdict = |text: &str| {
        let findings = crate::derivation_files::check(text, Detail::Verdicts);
        assert!(
            findings.steps.iter().rev().skip(1).all(|step| matches!(step.verdict, Verdict::Proved | Verdict::Given))
        );
        findings.steps.last().unwrap().verdict
    };
    assert_eq!(last_verdict(&listing), Verdict::Proved);
    let (before, after) = listing.rsplit_once(" - ").or(listing.rsplit_once(" − ")).unwrap();
    assert_ne!(last_verdict(&format!("{before} + {after}")), Verdict::Proved);
}

#[test]
fn the_three_notations_give_one_derivation() {
    let steps = |expression| derived(expression, Goal::Minimize, "s", &[]).steps();
    assert_eq!(steps(r"\sum (y_{i} - s x_{i})^{2}"), steps("Σ(yᵢ − s·xᵢ)²"));
    assert_eq!(steps("sum_i (y_i - s*x_i)^2"), steps("Σ(yᵢ − s·xᵢ)²"));
}

#[test]
fn the_nature_of_a_stationary_point_is_proved_or_unknown() {
    let cases: [(&str, &str, &[&str], Nature); 11] = [
        ("a² + b²", "a,b", &[], Nature::Minimum),
        ("a² − b²", "a,b", &[], Nature::Saddle),
        ("a·b", "a,b", &[], Nature::Saddle),
        ("a² + 3a·b + b²", "a,b", &[], Nature::Saddle),
        ("a·b − a² − b²", "a,b", &[], Nature::Maximum),
        ("Σwᵢ(yᵢ − s·xᵢ)²", "s", &[], Nature::Unknown),
        ("Σwᵢ(yᵢ − s·xᵢ)²", "s", &["assume wᵢ ≥ 0"], Nature::Minimum),
        ("Σwᵢ(yᵢ − s·xᵢ)²", "s", &["assume wᵢ < 0"], Nature::Maximum),
        ("Σ(yᵢ − s·xᵢ)² + λ·s²", "s", &[], Nature::Unknown),
        ("p^k·(1 − p)^(n − k)", "p", &["assume n > 0"], Nature::Maximum),
        ("x³", "x", &[], Nature::Unknown),
    ];
    for (expression, unknowns, given, nature) in cases {
        let derivation = derived(expression, Goal::Minimize, unknowns, given);
        assert_eq!(derivation.nature(), Some(nature), "{expression} {given:?}");
        assert_eq!(derivation.shortfall().is_some(), matches!(nature, Nature::Maximum | Nature::Saddle));
    }
}

#[test]
fn a_goal_out_of_reach_says_why() {
    let cases: [(&str, Aim, &str, &str); 8] = [
        ("−Σ(xᵢ − c)²", Goal::Minimize, "c", "has no minimum: its only stationary point is a maximum"),
        ("x⁵ + x = 1", Goal::Solve, "x", "can't be solved for x"),
        ("x² = 4", Goal::Solve, "x", "for its positive root, give `assume x > 0`"),
        ("x + 1 = x", Goal::Solve, "x", "there is no solution"),
        ("x + y = 1 and 2x + 2y = 2", Goal::Solve, "x,y", "undetermined"),
        ("(x − 1)²/(x − 1) = 0", Goal::Solve, "x", "no solution"),
        ("log x + x", Goal::Maximize, "x", "there is no solution"),
        ("Σ|xᵢ − c|", Goal::Minimize, "c", "can't be solved for c"),
    ];
    for (expression, goal, unknowns, reason) in cases {
        let derivation = derived(expression, goal, unknowns, &[]);
        assert!(derivation.shortfall().is_some_and(|said| said.contains(reason)), "{:?}", derivation.shortfall());
    }
}

#[test]
fn a_task_that_cant_be_read_says_why() {
    let cases: [(&str, &str, &[&str], &str); 7] = [
        ("Σ(yᵢ − s·xᵢ)²", "t", &[], "t doesn't occur in the expression"),
        ("Σ(yᵢ − s·xᵢ", "s", &[], "expected `)`"),
        ("", "s", &[], "the expression is empty"),
        ("a + b = b + a", "a", &[], "this goal takes one expression"),
        ("a²", "a,a", &[], "a is listed twice"),
        ("a²", "2a", &[], "can't be an unknown"),
        ("a²", "a", &["let a = 1"], "a is defined, so it can't vary"),
    ];
    for (expression, unknowns, given, reason) in cases {
        let error = sumwise::derive(&task(expression, Goal::Minimize, unknowns, given)).err();
        assert!(error.as_ref().is_some_and(|said| said.contains(reason)), "{error:?}");
    }
}

#[test]
fn many_regressors_are_expanded_in_one_step() {
    let terms: String = (1..=12).map(|k| format!(" - b_{{{k}}} x_{{{k},i}}")).collect();
    let unknowns: Vec<_> = (1..=12).map(|k| format!("b_{{{k}}}")).collect();
    let derivation = derived(&format!(r"\sum_i (y_i{terms})^2"), Goal::Differentiate, &unknowns.join(","), &[]);
    assert_eq!(derivation.steps().len(), 1 + 12);
    assert!(derivation.solution().iter().all(|(_, slope)| slope.matches('Σ').count() == 13));
}

#[test]
#[cfg(unix)]
fn deep_nesting_fits_however_small_the_stack_starts() {
    let nested = format!("{}a + b{}", "2(".repeat(190), ")".repeat(190));
    // A soft limit can be raised, and a hard one needs a thread.
    for limit in ["ulimit -S -s 256", "ulimit -s 256"] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("{limit} && exec \"$@\""), "sh", env!("CARGO_BIN_EXE_sumwise"), "derive", &nested]);
        assert_eq!(crate::common::finish(&mut shell).status, 0, "{limit}");
    }
}

#[test]
fn a_root_has_the_sign_that_is_asked_for() {
    let solution = |derivation: Derivation| derivation.steps().last().unwrap().rhs.clone();
    assert_eq!(solution(derived("x³ = −8", Goal::Solve, "x", &[])), "x = −2");
    assert_eq!(solution(derived("x² = 4", Goal::Solve, "x", &["assume x < 0"])), "x = −2");
    assert!(derived("x³ = −8", Goal::Solve, "x", &["assume x > 0"]).shortfall().unwrap().contains("no positive"));
    let positive = derived("x/(1 + x²)", Goal::Minimize, "x", &[]);
    assert!(positive.shortfall().unwrap().contains("no minimum where x is positive"));
    assert_eq!(derived("x/(1 + x²)", Goal::Minimize, "x", &["assume x < 0"]).nature(), Some(Nature::Minimum));
}

#[test]
fn the_notation_implies_what_is_not_declared() {
    let listing = |expression, goal, unknown| {
        derived(expression, goal, unknown, &[]).listing(None).print(ListingFormat::Drv, false)
    };
    assert!(listing("x^T A x", Goal::Differentiate, "x").contains("∂f/∂x = Aᵀx + A·x"));
    assert!(listing("X^T X β = X^T y", Goal::Solve, "β").contains("β = (XᵀX)⁻¹Xᵀy"));
    assert!(listing("x^T c", Goal::Differentiate, "x").contains("∂f/∂x = c"));
    assert!(listing("E((X − A)²)", Goal::Minimize, "A").contains("A = E(X)"));
    assert!(!listing("(1 + r)^T·c", Goal::Differentiate, "r").contains("vector"));
    assert!(listing("E((X − c)²)", Goal::Minimize, "c").contains("c = E(X)"));
    assert!(listing("Σxᵢ²", Goal::Differentiate, "xₖ").contains("∂f/∂xₖ = 2xₖ"));
}
