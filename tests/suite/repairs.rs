//! Each kind of slip gets its repair, in the author's notation.

use sumwise::finding::Verdict;

use crate::common::steps;

const MATRICES: &str = "matrix A, B, C: n x n\nmatrix X: n x p\nvector y: n\nvector b: p\n";

/// Each case is a false step, and then its mended side and the reason.
fn assert_repairs(declarations: &str, cases: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for &(claim, side, reason) in cases {
        let text = format!("{declarations}{claim}");
        let step = steps(&text).pop().unwrap();
        assert_eq!(step.verdict, Verdict::Refuted, "{claim}");
        let found = step.repair.as_ref().map(|repair| repair.side.as_str()).zip(step.reason.as_deref());
        if found != Some((side, reason)) {
            wrong.push(format!("{claim}\n  {found:?}"));
            continue;
        }
        // The replacement, put in place of the underlined part, gives the mended side and a proved step.
        let mut mended = text.clone();
        mended.replace_range(step.fault.unwrap(), &step.repair.unwrap().replacement);
        assert!(mended.contains(side), "{mended}");
        assert_eq!(steps(&mended).pop().unwrap().verdict, Verdict::Proved, "{mended}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn signs_terms_and_brackets() {
    assert_repairs(
        "",
        &[
            ("(a − b)² = a² + 2a·b + b²", "a² − 2a·b + b²", "the sign is wrong"),
            ("d/dx (1/x) = 1/x^2", "-1/x^2", "a minus sign is missing"),
            ("(a + b)² = a² + b²", "a² + b² + 2a·b", "a term 2a·b is missing"),
            ("a·(b + c) = a·b + a·c + b·c", "a·b + a·c", "the term b·c doesn't belong"),
            ("a − b·(c + d) − e = a − b·c + b·d + e", "a − (b·c + b·d + e)", "brackets are missing"),
            ("a*t + b*t + n*t = (a + b + n*t)", "(a + b + n)*t", "the bracket closes too late"),
            (r"\exp(a + b) = \exp(a) + \exp(b)", r"\exp(a) \cdot \exp(b)", "these should be multiplied"),
        ],
    );
}

#[test]
fn factors_and_fractions() {
    assert_repairs(
        "",
        &[
            (r"\frac{d}{ds} s^2 \sum x_i^2 = 2 \sum x_i^2", r"2 s \sum x_i^2", "a factor s is missing"),
            ("let S(s) = Σ(yᵢ − s·xᵢ)²\n∂S/∂s = −2Σxᵢyᵢ + 2Σxᵢ²", "−2Σxᵢyᵢ + 2s·Σxᵢ²", "a factor s is missing"),
            ("2a − 2b·c = a − b·c", "2·(a − b·c)", "a factor 2 is missing"),
            ("Σ(xᵢ + c) = Σxᵢ + c", "Σxᵢ + n·c", "a factor n is missing"),
            ("(a + b)^3 = a^3 + a^2*b + 3*a*b^2 + b^3", "a^3 + 3*a^2*b + 3*a*b^2 + b^3", "a factor 3 is missing"),
            (r"\frac{a}{3} + \frac{a}{4} = \frac{7a}{34}", r"\frac{7a}{12}", "34 should be 12"),
            ("0.2·(a + 4) = 0.2a + 0.6", "0.2a + 0.8", "0.6 should be 0.8"),
            ("d/dx (a*x) = a*x", "a", "the factor x doesn't belong"),
            (r"\frac{a c}{b c} = \frac{b}{a}", r"\frac{a}{b}", "the fraction is upside down"),
            ("a·x = b ⟺ x = a/b", "b/a", "the fraction is upside down"),
        ],
    );
}

#[test]
fn powers() {
    assert_repairs(
        "random X\n",
        &[
            (r"a (1/\sigma)^2 = \frac{a}{\sigma}", r"\frac{a}{\sigma^2}", "a square is missing"),
            ("d/dx x⁵ = 5x⁵", "5x⁴", "the exponent 5 should be 4"),
            (r"\frac{d}{dx} x^n = n x^n", r"n x^{n - 1}", "the exponent n should be n − 1"),
            ("Σ(c·xᵢ)² = c²·(Σxᵢ)²", "c²·Σxᵢ²", "the power belongs inside"),
            ("Var(X) = E(X²) − E(X²)", "E(X²) − E(X)²", "the power belongs outside"),
            (r"\sum x_i^2 = n \overline{x}^2", r"n \overline{x^2}", "the power belongs inside"),
        ],
    );
}

#[test]
fn letters_indices_and_bounds() {
    assert_repairs(
        "",
        &[
            ("Σxᵢ·(xᵢ + yᵢ) = Σxᵢ² + Σxᵢzᵢ", "Σxᵢ² + Σxᵢyᵢ", "zᵢ should be yᵢ"),
            ("sum_i (x_i + 2*y_i) = (sum_i x_i) + 2*(sum_i y)", "(sum_i x_i) + 2*(sum_i y_i)", "y should be yᵢ"),
            ("Σᵢ₌₁ⁿ xᵢ = x₁ + Σᵢ₌₁ⁿ xᵢ₊₁ − xₙ", "x₁ + Σᵢ₌₁ⁿ xᵢ₊₁ − xₙ₊₁", "the index n should be n + 1"),
            (r"\sum_{i=1}^n x_i = x_1 + \sum_{i=3}^n x_i", r"x_1 + \sum_{i=2}^n x_i", "the bound 3 should be 2"),
            ("Σxᵢyᵢ + Σxᵢyᵢ = 2·Σxᵢ·Σyᵢ", "2·Σxᵢ·yᵢ", "this Σ doesn't belong"),
        ],
    );
}

#[test]
fn functions() {
    assert_repairs(
        "assume a > 0\nassume b > 0\nfunction f\n",
        &[
            (r"\ln(a b) = \ln(a) + (b)", r"\ln(a) + \ln (b)", "ln is missing"),
            ("d/dx f(2x) = 2f(2x)", "2f'(2x)", "a prime is missing"),
        ],
    );
}

#[test]
fn matrices() {
    assert_repairs(
        MATRICES,
        &[
            ("(A·B)ᵀ = Aᵀ·Bᵀ", "Bᵀ·Aᵀ", "the factors are in the wrong order"),
            (r"(A B)^\top = B^\top A", r"B^\top A^\top", "a transpose is missing"),
            ("yᵀ(X·b) = bᵀX·y", "bᵀXᵀ·y", "the shapes don't fit: 1×p can't be multiplied by n×p"),
            ("XᵀX·b = Xᵀy ⟺ b = (XᵀX)Xᵀy", "(XᵀX)⁻¹Xᵀy", "an inverse is missing"),
            ("A*(B + C)*A = A*B*A + A*C", "A*B*A + A*C*A", "a factor A is missing"),
        ],
    );
}

#[test]
fn two_slips_a_copy_of_the_other_side_and_an_undefined_side_are_no_repair() {
    for claim in ["(a + b)·(c + d) = a·c − a·d + 7b·c + b·d·d", "sin(a) = cos(b + 1)", "√(x² + x⁴) = x"] {
        let step = steps(claim).pop().unwrap();
        assert_eq!((step.verdict, step.repair), (Verdict::Refuted, None), "{claim}");
    }
}

#[test]
fn the_assumption_that_mends_a_step_cancels_the_right_factor() {
    let advice = |text| steps(text).pop().unwrap().assume;
    assert_eq!(advice("k·(a + b) = k·c ⟹ m·(a + b) = m·c"), ["assume k ≠ 0"]);
    assert_eq!(advice("k·(a + b) = k·c ⟹ k = 0"), ["assume a + b != c"]);
    // With a + b ≠ c these would be proved too, as would k·X = 0 for any X.
    assert!(advice("k·(a + b) = k·c ⟹ k·m = 0").is_empty());
    assert!(advice("k·(a + b) = k·c ⟹ k·(a − b) = 0").is_empty());
    assert!(advice("(k + m + 1)·a = (k + m + 1)·b ⟹ (k + m + 1)·c = (k + m + 1)·d").is_empty());
}

#[test]
fn an_edit_with_vast_fractions_is_given_up() {
    let text = "3·Σₖ₌₁ⁿ k² + 3n(n + 1)/2 + 100 = (n + 1)³ − 1 ⟺ Σₖ₌₁ⁿ k² = ((n + 1)³ − 1 − n − 3n(n + 1)/2)/3";
    assert_eq!(steps(text).pop().unwrap().verdict, Verdict::Refuted);
    assert_eq!(steps(&text.replace("100", "n")).pop().unwrap().verdict, Verdict::Proved);
}
