//! The evaluator and the search, on steps that are written as derivation files.

use super::{Effort, Search, Sieve, Witness};
use crate::check::derivation::Context;
use crate::finding::{Value, Values};
use crate::model::Opaque;
use crate::syntax::{Chain, Comparison, Connective, Content, parse_derivation};
use crate::term::{Claim, Fact, FactId, Kind, Relation, Spelling, Statement, Symbol};

/// The claim on the last line of a derivation, with its facts.
pub(super) fn read(text: &str) -> Result<(Claim, Vec<Fact>), String> {
    let lines = parse_derivation(text);
    let (mut declarations, mut formulas) = (Vec::new(), Vec::new());
    for line in &lines {
        match &line.content {
            Content::Declaration(declaration) => {
                declarations.push(declaration.as_ref().map_err(|error| &error.message)?)
            }
            Content::Steps(formula) => formulas.push(formula),
            Content::Comment => {}
        }
    }
    let mut context = Context::new(&declarations, &formulas);
    for (declaration, line) in declarations.into_iter().zip(&lines) {
        // Facts that contradict each other are a fault, and are kept.
        context.declare(declaration, line.span.clone()).ok();
    }
    let formula = formulas.last().ok_or("no step")?;
    context.scope.approach(formula);
    let relation = |chain: &Chain| {
        let (Some(first), [link]) = (&chain.first, &chain.links[..]) else { return Err("not one relation".to_owned()) };
        let Comparison::Plain(sign) = link.comparison else { return Err("no plain sign".into()) };
        let [lhs, rhs] = [first, &link.side].map(|side| {
            let tree = side.as_ref().map_err(|error| error.message.clone())?;
            context.scope.resolve(tree).map_err(|fault| fault.message)
        });
        context.scope.relate(&lhs?, sign, &rhs?).map_err(|fault| fault.message)
    };
    let mut before = formula.chains.iter().map(relation).collect::<Result<Vec<Relation>, _>>()?;
    let arrow = |connective| formula.chains.iter().position(|chain| chain.connective == connective);
    let claim = match (arrow(Connective::Implies), arrow(Connective::Equivalent)) {
        (Some(place), _) => Claim::Implies(before[..place].to_vec(), before.split_off(place)),
        (_, Some(place)) => Claim::Equivalent(before[..place].to_vec(), before.split_off(place)),
        _ => Claim::Holds(before.remove(0)),
    };
    let facts = context.facts.relevant(&claim, crate::check::verdict::Reach::Far).facts;
    Ok((claim, facts))
}

/// The lines of a table in this folder, without its comments. It is read at run time, so a new row needs no build.
pub(super) fn table(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    let text = std::fs::read_to_string(format!("{}/src/check/search/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.leak().lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Semicolons stand for line breaks.
fn searching<T>(text: &str, opaque: Opaque, look: impl FnOnce(&mut Search) -> T) -> T {
    let (claim, facts) = read(&text.replace("; ", "\n")).unwrap_or_else(|error| panic!("{text}: {error}"));
    look(&mut Search::new(&claim, &facts, opaque))
}

fn counterexample(text: &str, opaque: Opaque) -> Option<String> {
    searching(text, opaque, |search| search.refute(Effort::Full).map(|found| sentence(&search.explain(&found))))
}

pub(super) fn sentence(Values { names, lhs, rhs }: &Values) -> String {
    fn text(value: &Value) -> String {
        match value {
            Value::Text(text) => text.clone(),
            Value::List(items) => format!("[{}]", items.iter().map(text).collect::<Vec<_>>().join(", ")),
        }
    }
    let names: String = names.iter().map(|(name, value)| format!("{name} = {}; ", text(value))).collect();
    format!("{names}sides {} and {}", text(lhs), text(rhs))
}

/// Each true step of `steps.txt`, with its near miss.
fn steps() -> impl Iterator<Item = (&'static str, String)> {
    let lines = table("steps.txt");
    lines.filter_map(|line| line.split_once(" | ")).map(|(step, miss)| {
        let signs: &[char] =
            if miss.starts_with(['⟹', '⟺']) { &['⟹', '⟺'] } else { &['=', '<', '>', '≤', '≥', '≠'] };
        let is_sign = |&(place, _): &(usize, &str)| step[..place].ends_with(' ');
        let (place, _) = step.rmatch_indices(signs).find(is_sign).unwrap();
        (step, format!("{}{miss}", &step[..place]))
    })
}

#[test]
fn true_steps_are_not_refuted() {
    for (step, _) in steps() {
        assert!(searching(step, Opaque::Refuse, |search| search.refute(Effort::Quick)).is_none(), "{step}");
    }
}

#[test]
fn near_misses_have_plain_counterexamples() {
    let found: Vec<_> = steps().map(|(_, miss)| (counterexample(&miss, Opaque::Refuse), miss)).collect();
    let listing: String =
        found.iter().map(|(values, miss)| format!("{miss}\n    {}\n", values.as_deref().unwrap_or("NONE"))).collect();
    assert!(found.iter().all(|(values, _)| values.is_some()), "{listing}");
    insta::with_settings!({ snapshot_path => "../../../snapshots", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("counterexamples", listing);
    });
}

#[test]
fn the_first_point_refutes_a_plain_slip_and_agrees_with_the_step() {
    let first = |text| searching(text, Opaque::Refuse, |search| search.first());
    assert!(matches!(first("Σ(yᵢ − s·xᵢ)² = Σyᵢ² − 2s·Σxᵢyᵢ + s·Σxᵢ²"), Witness::Refutes(_)));
    assert!(matches!(first("Σ(yᵢ − s·xᵢ)² = Σyᵢ² − 2s·Σxᵢyᵢ + s²·Σxᵢ²"), Witness::Agrees));
    assert!(matches!(first("Σ(xᵢ − x̄)/Σ(xᵢ − x̄) = 7"), Witness::NotFound));
}

#[test]
fn facts_that_hold_nowhere_refute_nothing() {
    for text in [
        "assume x > 0; assume x < 0; x = 1",
        "assume exp(x) = exp(x) + 10^{-100}; x = 1",
        "assume exp(x) = 2; assume exp(x) = 2 + 10^{-100}; x = 1",
        "assume x^2 + y^2 = 2 - 10^{-30}; assume x + y = 2; x = 7",
        "random X; assume Var(X) = v; assume v < 0; v = 1",
        "random X_i; assume Var(X_i) = v; v ≥ 0",
        "matrix R: n x p; assume p > n; R^T*R*(R^T*R)^{-1} = 0",
    ] {
        assert_eq!(counterexample(text, Opaque::Refuse), None, "{text}");
    }
}

#[test]
fn the_independence_of_a_defined_name_is_not_ignored() {
    let (claim, _) = read("random X, Z\nlet Y = X^2\nCov(Y, Z) = 0").unwrap();
    let random = |letters| Symbol::new(Spelling::plain(letters), Kind { random: true, ..Kind::default() });
    let facts = [Fact { id: FactId(0), statement: Statement::Independent(vec![random("Y"), random("Z")]) }];
    assert!(Search::new(&claim, &[], Opaque::Refuse).refute(Effort::Quick).is_some());
    assert!(Search::new(&claim, &facts, Opaque::Refuse).refute(Effort::Full).is_none());
}

#[test]
fn opaque_terms_have_values_only_by_permission() {
    for (term, same) in [
        (r"\int_0^1 2*x^2 dx", r"2*\int_0^1 x^2 dx"),
        (r"\lim_{h \to 0} (2*h + a)", r"a + 2*\lim_{h \to 0} h"),
        (r"\sum_{k=0}^{\infty} a_k", r"a_0 + \sum_{k=1}^{\infty} a_k"),
    ] {
        assert_eq!(counterexample(&format!("{term} = {same}"), Opaque::Guess), None, "{term}");
        assert_eq!(counterexample(&format!("{term} = 1 + {same}"), Opaque::Refuse), None, "{term}");
        let found = searching(&format!("{term} = 1 + {same}"), Opaque::Guess, |search| search.refute(Effort::Quick));
        assert!(found.unwrap().is_guessed());
    }
}

#[test]
fn work_is_bounded() {
    let nested: String = "ijklmopqrs".chars().map(|index| format!(r"\sum_{{{index}=1}}^{{9}} ")).collect();
    for text in [
        "2^2^2^2^2^2 = 1",
        r"\sum_{i=1}^{10^9} i = 1",
        &format!("{nested} (i + j + k + l + m + o + p + q + r + s)^2 = 0"),
        "(10^9)! = 1",
    ] {
        assert_eq!(counterexample(text, Opaque::Refuse), None, "{text}");
    }
}

#[test]
fn an_edit_passes_only_if_it_holds_at_the_known_points() {
    let claim = |rhs: &str| read(&format!("(a + b)^2 = a^2 + b^2 + {rhs}")).unwrap().0;
    searching("(a + b)^2 = a^2 + b^2 + a*b", Opaque::Refuse, |search| {
        let sieve = Sieve::new(search);
        assert_eq!(sieve.passes(&claim("2*a*b")), Some(true));
        assert_eq!(sieve.passes(&claim("2*a*c")), Some(false));
        assert_eq!(sieve.passes(&claim("sqrt(-1 - a^2)")), None);
        assert_eq!(sieve.gap(&claim("2*a*b")), Some(0.0));
        assert!((sieve.gap(&claim("2*a*b - 3")).unwrap() - 3.0).abs() < 1e-9);
    });
}

fn fails_at_a_glance(text: &str) -> bool {
    let (claim, facts) = read(text).unwrap();
    Search::new(&claim, &facts, Opaque::Guess).fails_at_a_glance()
}

#[test]
fn a_glance_tells_a_step_from_its_near_miss() {
    for (text, right, wrong) in [
        ("Σ(xᵢ − c)² = Σxᵢ² − 2c·Σxᵢ + n·c²", "n·c²", "c²"),
        ("matrix A, B: n x n\n(A·B)ᵀ = Bᵀ·Aᵀ", "Bᵀ·Aᵀ", "Aᵀ·Bᵀ"),
        ("log(Γ(a − 1)) + log(a − 1) = log(Γ(a))", "+ log", "− log"),
        ("assume Σwᵢ = 1\nΣwᵢ·(xᵢ + c) = Σwᵢxᵢ + c", "ᵢ + c)", "ᵢ − c)"),
        ("Σxᵢ(yᵢ − s·xᵢ) = 0 ⟹ s = Σxᵢyᵢ / Σxᵢ²", "Σxᵢ²", "Σyᵢ²"),
        ("u = a + b and v = 2u ⟹ v = 2a + 2b", "2b", "b"),
    ] {
        assert!(!fails_at_a_glance(text), "{text}");
        assert!(fails_at_a_glance(&text.replace(right, wrong)), "{text} with {wrong}");
    }
}

#[test]
fn a_glance_leaves_alone_what_a_proof_may_assume_or_knows_better() {
    for text in [
        "sqrt((a − b)²) = a − b",
        "sqrt((a − b)²) = b − a",
        "|a − 1| = a − 1",
        "k·(a − b) = 0 ⟹ a = b",
        "(n − 1)·Σ(xᵢ − c) = 0 ⟹ Σxᵢ = n·c",
        "x² = a ⟹ x = sqrt(a)",
        "(x − a)² = b² ⟹ x = a + b",
        "(x − a)² = b² ⟹ x = a − b",
        "function f\nd/dx (int_a^x f(t) dt) = f(x)",
        "sum_(k=1)^inf x^(k−1) = sum_(k=0)^inf x^k",
    ] {
        assert!(!fails_at_a_glance(text), "{text}");
    }
}
