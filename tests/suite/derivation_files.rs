//! Derivation files: the examples in derivations/, what a verdict says, and bad input.

use std::path::Path;

use sumwise::document::{Format, Macros, Source};
use sumwise::finding::Verdict::{Given, Proved, Refuted, Undecided, Unreadable};
use sumwise::finding::{Detail, Findings, Step, Verdict};
use sumwise::laws::Law;

use crate::common::snapshot;

pub fn check(text: &str, detail: Detail) -> Findings {
    sumwise::check(&Source::new(Format::Derivation, text).unwrap(), &Macros::default(), detail)
}

fn verdicts(text: &str) -> Vec<Verdict> {
    check(text, Detail::Reasons).steps.iter().map(|step| step.verdict).collect()
}

fn last(text: &str) -> Step {
    check(text, Detail::Laws).steps.pop().unwrap()
}

/// Each problem, with the text that it points at.
fn problems(text: &str) -> Vec<(&str, String)> {
    check(text, Detail::Reasons).problems.into_iter().map(|problem| (&text[problem.span], problem.message)).collect()
}

/// Every step of `text` with its verdict, and all that the verdict says.
fn account(text: &str) -> String {
    let line_of = |byte: usize| text[..byte].matches('\n').count();
    let findings = check(text, Detail::Laws);
    assert_eq!(findings.problems, []);
    let describe = |step: &Step| {
        let source = text.lines().nth(line_of(step.sign.start)).unwrap();
        let mut notes = vec![format!("{:?}", step.verdict).to_lowercase()];
        let mut note = |word: &str, items: Vec<String>| {
            notes.extend((!items.is_empty()).then(|| format!("{word} {}", items.join(", "))))
        };
        note("by", step.laws.iter().map(Law::to_string).collect());
        note("from line", step.uses.iter().map(|(_, byte)| (line_of(*byte) + 1).to_string()).collect());
        note("if", step.conditions.clone());
        note("mended as", step.repair.iter().map(|repair| repair.side.clone()).collect());
        assert_eq!(step.wrong_laws, None, "{source}");
        let source = source.split("  by ").next().unwrap().trim();
        format!("{:>2}  {source}\n    {} {}\n", line_of(step.sign.start) + 1, step.relation, notes.join("; "))
    };
    findings.steps.iter().map(describe).collect()
}

#[test]
fn every_step_of_every_example_is_locked() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for entry in std::fs::read_dir(root.join("derivations")).unwrap() {
        let path = entry.unwrap().path();
        let (name, text) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let is_right = verdicts(&text).iter().all(|verdict| matches!(verdict, Proved | Given));
        assert_eq!(is_right, name != "mistake", "{name}");
        snapshot(&format!("checked-{name}"), &account(&text));
    }
}

#[test]
fn the_equation_before_the_first_arrow_is_a_premise() {
    assert_eq!(verdicts("2x = 6\n  ⟺ x = 3\n  ⟹ x² = 9\n  ⟺ x = 3"), [Given, Proved, Proved, Refuted]);
    assert_eq!(verdicts("d/dx x² = 2x = 0 ⟺ x = 0"), [Proved, Given, Proved]);
    assert_eq!(verdicts("0 = d/dx x² = 2x ⟺ x = 0"), [Given, Proved, Proved]);
}

#[test]
fn in_a_system_the_wrong_equation_is_refuted() {
    let premise = "x + y = 3 and x − y = 1\n";
    assert_eq!(verdicts(&format!("{premise} ⟺ x = 2 and y = 1")), [Given, Given, Proved, Proved]);
    assert_eq!(verdicts(&format!("{premise} ⟺ x = 3 and y = 1")), [Given, Given, Refuted, Proved]);
    assert_eq!(verdicts(&format!("{premise} ⟺ x = 2 and 2x = 4")), [Given, Given, Proved, Refuted]);
}

#[test]
fn rows_can_be_pasted_from_latex() {
    let rows = "S &:= \\sum_i (x_i - c)^2 \\\\\n&\\overset{(1)}{=} \\sum_i x_i^2 - 2 c \\sum_i x_i + n c^2 \\; .";
    assert_eq!(verdicts(rows), [Given, Proved]);
}

#[test]
fn a_name_can_be_defined_again() {
    assert_eq!(verdicts("let S = 1\nS = 1\nlet S = 2\nS = 2\nS = 1"), [Given, Proved, Given, Proved, Refuted]);
}

#[test]
fn a_kind_reaches_the_declarations_before_it() {
    assert_eq!(last("let Y = 2X\nassume Var(X) = 1\nrandom X\nVar(Y) = 4").verdict, Proved);
    assert_eq!(last("let C = AB\nmatrix A, B: n x n\nC = BA").verdict, Refuted);
}

#[test]
fn a_proof_says_what_it_rests_on() {
    let step = last("assume b > 0\nassume c > 0\nlet q = a/d\nq·d·√(c²) = a·c");
    assert_eq!(step.uses, [(None, 13), (None, 26)]);
    assert_eq!(step.conditions, ["d ≠ 0"]);
}

#[test]
fn a_wrong_by_gives_the_laws_that_the_step_uses() {
    let text = "Σ(aᵢ + bᵢ) = Σaᵢ + Σbᵢ  by sum-factor";
    let step = last(text);
    assert_eq!((step.verdict, step.laws), (Proved, vec![Law::SumSplit]));
    assert_eq!(&text[step.wrong_laws.unwrap()], "by sum-factor");
    assert_eq!(last("Σ(aᵢ + bᵢ) = Σaᵢ + Σbᵢ  by sum-split, expand").wrong_laws, None);
    assert_eq!(last("a + a = 2a  by magic").reason.unwrap(), "there is no law called `magic`");
}

#[test]
fn a_refuted_step_gets_the_assumption_that_would_mend_it() {
    for (text, assumption) in [
        ("√(σ²) = σ", "assume σ > 0"),
        ("matrix A: n x n\nvector x: n\n∂/∂x xᵀAx = 2Ax", "assume Aᵀ = A"),
        ("random X, Y\nE(XY) = E(X)·E(Y)", "independent X, Y"),
        ("Σwᵢ(xᵢ + c) = Σwᵢxᵢ + c", "assume Σwᵢ = 1"),
    ] {
        let step = last(text);
        assert_eq!((step.verdict, step.assume), (Refuted, vec![assumption.to_string()]));
        let (declarations, claim) = text.rsplit_once('\n').unwrap_or(("", text));
        assert_eq!(last(&format!("{declarations}\n{assumption}\n{claim}")).verdict, Proved);
    }
    assert_eq!(last("matrix A: n x n\nAᵀ = A").assume, [""; 0]);
}

#[test]
fn a_whole_number_before_a_fraction_needs_a_sign() {
    let step = last(r"2\frac{1}{2} = 1");
    assert_eq!(step.verdict, Verdict::Unreadable);
    assert!(step.reason.unwrap().contains("mixed number"));
    assert_eq!(last(r"2 \cdot \frac{1}{2} = 1").verdict, Proved);
}

#[test]
fn what_reads_two_ways_is_refused() {
    assert_eq!(last("6:3 = 2").verdict, Verdict::Unreadable);
    assert!(last("x2^a = x").reason.unwrap().contains("a subscript or the base of a power"));
    assert_eq!(last("H: 6/3 = 2").verdict, Proved);
    let curve = "let x = t²\nlet y = t³\n";
    assert_eq!(last(&format!("{curve}dy/dx = 0")).verdict, Verdict::Unreadable);
    assert_eq!(last(&format!("{curve}(dy/dt)/(dx/dt) = 3t/2")).verdict, Proved);
}

#[test]
fn an_arrow_says_where_it_is_judged() {
    assert_eq!(last("x² = x ⟺ x²/x = 1").conditions, ["x ≠ 0"]);
    assert_eq!(last("√x = 2 ⟺ x = 4 or x = −4").conditions, ["x ≥ 0"]);
    assert_eq!(last("assume x > 0\nx² = x ⟺ x²/x = 1").conditions, [""; 0]);
}

#[test]
fn a_false_inequality_gets_the_sign_that_holds() {
    assert_eq!(last("Σxᵢ² > 0").reason.unwrap(), "it is proved with ≥ here");
    assert_eq!(last("−2x < 4 ⟺ x < −2").reason.unwrap(), "it is proved with > here");
}

#[test]
fn a_shape_mismatch_names_both_shapes() {
    let declarations = "matrix X: n x p\nvector y: n\n";
    for (claim, reason) in [
        ("Xy = 0", "n×p can't be multiplied by n×1"),
        ("X + y = 0", "n×p can't be added to n×1"),
        ("XᵀX = XXᵀ", "the left side is p×p and the right side is n×n"),
        ("1/y = 0", "this is n×1, where a number is needed"),
    ] {
        let step = last(&format!("{declarations}{claim}"));
        assert_eq!((step.verdict, step.reason.unwrap()), (Refuted, format!("the shapes don't fit: {reason}")));
    }
}

#[test]
fn a_syntax_error_costs_only_its_own_steps() {
    let text = "a + = b\n(a + b)² = a² + 2ab + b²\nx = (1\nx = 2x";
    assert_eq!(verdicts(text), [Unreadable, Proved, Unreadable, Refuted]);
    assert!(check(text, Detail::Reasons).steps[2].reason.as_ref().unwrap().contains("expected `)`"));
}

#[test]
fn nothing_is_refuted_that_a_broken_declaration_may_bear_on() {
    let text = "let S = (x +\nS = 2x\ny = 2y";
    assert_eq!((verdicts(text), problems(text).len()), (vec![Undecided, Refuted], 1));
}

#[test]
fn a_line_that_says_nothing_is_reported() {
    assert_eq!(check("", Detail::Reasons), Findings::default());
    assert_eq!(problems("a + b"), [("a + b", "expected a relation sign, such as `=`, after this".into())]);
    assert_eq!(problems("random X + Y"), [("X + Y", "expected a name".into())]);
    assert_eq!(problems("vector y: 0"), [("0", "expected a size: a name, or a whole number from 1".into())]);
    assert_eq!(problems("random Xᵢ\nindependent X₁, X₂")[0].0, "X₁");
}

#[test]
fn contradictory_assumptions_are_reported_and_prove_nothing() {
    for assumptions in ["assume x > 1\nassume x < 0", "assume x = 1\nassume x = 2", "assume x² < 0", "let x = x + 1"] {
        let text = format!("{assumptions}\nx = 7\ny + y = 2y");
        assert_eq!(problems(&text).len(), 1, "{assumptions}");
        assert!(verdicts(&text).ends_with(&[Undecided, Proved]), "{assumptions}");
    }
}

#[test]
fn a_contradiction_is_found_among_many_hard_assumptions() {
    let text = format!("random Xᵢ\n{}assume u > 1\n", "assume X̄·u·Var(Xᵢ) = σ²\n".repeat(20));
    assert_eq!(problems(&format!("{text}assume u < 2")), []);
    assert_eq!(problems(&format!("{text}assume u < 1")).len(), 1);
}

#[test]
fn a_random_factor_stays_outside_an_expectation() {
    assert_eq!(last("random Wᵢ, Z\nE(Σ Wᵢ²·(Z − E(Z))²) ≥ 0").verdict, Proved);
    for claim in ["E(Σ Wᵢ²·(Z − E(Z))) ≥ 0", "E(Σ Wᵢ²·(Z − E(Z))) ≤ 0", "E(W₁²·Z) − Z·E(W₁²) ≥ 0"]
    {
        assert_eq!(last(&format!("random Wᵢ, Z\n{claim}")).verdict, Refuted, "{claim}");
    }
}

#[test]
fn an_undecided_step_says_why() {
    assert_eq!(
        last("(a+b+c+d)^500 = (a² + (b+c+d)(2a+b+c+d))^250 + erf(a) − erf(b)").reason.unwrap(),
        "the bound on work was reached"
    );
    assert_eq!(last("1/0 = 1/0").reason.unwrap(), "a side is defined nowhere");
    assert_eq!(last("max(a, b) + c = c + a").remainder.unwrap(), "max(a, b) − a");
}

#[test]
fn definitions_that_explode_are_refused() {
    let doubling = (1..60).map(|k| format!("let a_{{{k}}} = a_{{{0}}}·b + a_{{{0}}}\n", k - 1));
    let findings = check(&format!("{}a_{{59}} = 1", doubling.collect::<String>()), Detail::Reasons);
    assert!(findings.problems.iter().any(|problem| problem.message.contains("limit")));
    assert_ne!(findings.steps.last().unwrap().verdict, Refuted);
}

#[test]
fn a_remainder_that_doubles_at_each_level_is_not_written_out() {
    let nested = format!("{}x{}", "f((a − b)·".repeat(40), ")".repeat(40));
    assert_eq!(last(&format!("2{nested} = {nested} + {nested}")).verdict, Proved);
    let step = last(&format!("{}x = y", r"\int_f (a - b) ".repeat(40)));
    assert_eq!((step.verdict, step.reason.as_deref()), (Undecided, Some("the bound on work was reached")));
}

#[test]
fn operators_that_double_their_operand_are_refused_when_deep() {
    let variance = |depth: usize| format!("random X\n{}X{} = 0", "Var(".repeat(depth), ")".repeat(depth));
    assert_eq!(last(&variance(4)).verdict, Proved);
    let deep = last(&variance(60));
    assert!(deep.verdict == Unreadable && deep.reason.unwrap().contains("limit"));
    assert_eq!(verdicts(&format!("{}x{} = 1", r"\overline{".repeat(40), " y}".repeat(40))), [Unreadable]);
}

#[test]
fn long_rows_of_operators_are_refused() {
    for operator in ["log ", "Σ ", "d/dx ", "1/"] {
        assert_eq!(verdicts(&format!("{}x = 0", operator.repeat(5000))), [Unreadable], "{operator}");
    }
}
