//! The table of laws is true, and its mistakes are false and are recognised.

use sumwise::finding::{Step, Verdict};
use sumwise::laws::Law;

use crate::common::{snapshot, steps, sumwise};

fn claims(text: &str) -> Vec<Step> {
    steps(text).into_iter().filter(|step| step.verdict != Verdict::Given).collect()
}

#[test]
fn each_row_stands_at_its_law() {
    for law in Law::ALL {
        assert_eq!(law.name().replace('-', ""), format!("{law:?}").to_lowercase());
        assert_eq!(Law::from_name(law.name()), Some(law));
    }
}

#[test]
fn every_statement_reason_and_example_is_proved() {
    let mut unproved = Vec::new();
    for lesson in Law::ALL.map(Law::lesson) {
        let singles = lesson.statement.iter().chain(lesson.mistakes.iter().map(|mistake| &mistake.instead));
        let parts = singles.map(std::slice::from_ref).chain([lesson.written_out, lesson.example]);
        for text in parts.filter(|lines| !lines.is_empty()).map(|lines| lesson.derivation(lines)) {
            let steps = claims(&text);
            if steps.is_empty() || steps.iter().any(|step| step.verdict != Verdict::Proved || step.wrong_laws.is_some())
            {
                unproved.push(text);
            }
        }
    }
    assert!(unproved.is_empty(), "{}", unproved.join("\n"));
}

#[test]
fn every_statement_and_example_needs_its_law() {
    let mut lawless = Vec::new();
    for (law, lesson) in Law::ALL.map(|law| (law, law.lesson())) {
        for text in lesson.statement.chunks(1).chain([lesson.example]).map(|lines| lesson.derivation(lines)) {
            if !claims(&text).iter().any(|step| step.laws.contains(&law)) {
                lawless.push(format!("{law}: {text}"));
            }
        }
    }
    assert!(lawless.is_empty(), "{}", lawless.join("\n"));
}

#[test]
fn every_mistake_has_a_counterexample() {
    for lesson in Law::ALL.map(Law::lesson) {
        for mistake in lesson.mistakes {
            assert!(sumwise::practice::counterexample(lesson, mistake).is_some(), "{}", mistake.claim);
        }
    }
}

#[test]
fn misconceptions_are_named_inside_larger_steps() {
    let cases = [
        ("Σ(yᵢ − s·xᵢ)² = Σyᵢ² − 2s·Σxᵢ·Σyᵢ + s²·Σxᵢ²", Some("splitting a sum of products")),
        ("Σwᵢxᵢyᵢ + c = c + Σwᵢ·Σxᵢyᵢ", Some("splitting a sum of products")),
        ("Σ(yᵢ − s·xᵢ)² = Σyᵢ² − 2s·Σxᵢyᵢ + s²·(Σxᵢ)²", Some("squaring a sum term by term")),
        ("1 + (Σxᵢ)²/n = 1 + (Σxᵢ²)/n", Some("squaring a sum term by term")),
        ("s·Σxᵢ² = Σxᵢyᵢ ⟺ s·(Σxᵢ)² = Σxᵢyᵢ", Some("squaring a sum term by term")),
        ("Σ(xᵢ − c)² = Σxᵢ² − 2c·Σxᵢ + c²", Some("counting a constant once")),
        ("2 + 3·Σ(xᵢ/yᵢ) = 2 + 3·(Σxᵢ)/(Σyᵢ)", Some("splitting a sum of quotients")),
        ("Σ(2xᵢyᵢ + zᵢ) = 2xᵢ·(Σyᵢ) + (Σzᵢ)", Some("moving an indexed factor out of its sum")),
        ("Σ(yᵢ − s·xᵢ)² = Σ(yᵢ² − s²·xᵢ²)", Some("squaring term by term")),
        ("3(a − b)² + c = 3a² + 3b² + c", Some("squaring term by term")),
        ("assume xᵢ > 0\nn − 2·log(Σxᵢ) = n − 2·Σlog(xᵢ)", Some("taking a logarithm into a sum")),
        ("random X, Y\nVar(X + Y)/2 = (Var(X) + Var(Y))/2", Some("adding variances")),
        ("matrix A, B, C: n x n\nC + (A·B)ᵀ = C + Aᵀ·Bᵀ", Some("transposing without reversing")),
        ("(a + b)² = a² − 2a·b + b²", None),
        ("Σ(xᵢ + c) = Σxᵢ − n·c", None),
    ];
    for (text, name) in cases {
        let step = claims(text).pop().unwrap();
        assert_eq!(step.verdict, Verdict::Refuted, "{text}");
        let named = step.misconception.as_ref().and_then(|words| words.strip_prefix("this is ")?.split(',').next());
        assert_eq!(named, name, "{text}");
    }
}

#[test]
fn the_list_and_a_lesson() {
    snapshot("laws", &sumwise(&["laws"], "").stdout);
    snapshot("laws_sum_split", &sumwise(&["laws", "sum-split"], "").stdout);
}

#[test]
fn a_misspelt_law_gets_the_nearest_name() {
    let run = sumwise(&["laws", "sum-splt"], "");
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("'sum-split'"), "{}", run.stderr);
}

#[test]
fn the_page_of_laws_is_current() {
    let page = sumwise(&["laws", "--markdown"], "").stdout;
    assert!(
        page.lines().eq(include_str!("../../docs/laws.md").lines()),
        "run `sumwise laws --markdown > docs/laws.md`"
    );
}
