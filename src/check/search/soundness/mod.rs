//! Sets the normal form against the model, on random claims.
//!
//! `SUMWISE_CASES` is the number of cases and `SUMWISE_SEED` the first. With `SUMWISE_UNPROVED`, the true claims that
//! aren't proved are printed.

mod cases;

use std::collections::BTreeMap;

use super::plan::Plan;
use super::tests::read;
use super::{Effort, Search};
use crate::algebra::{Calculator, Proof, Settings, prove};
use crate::check::verdict::with;
use crate::model::{Counterexample, Opaque};
use crate::syntax::{Notation, show_relation};
use crate::term::{Claim, Fact, Node, Relation, Sign, Term};
use cases::Grammar;

/// Enough for all but a few claims of this size, and those would take most of the time.
const PROOF_WORK: u64 = 8_000;

/// How many of the search's plans a true claim is tried on. Each case has others.
const PLANS: u64 = 4;

/// The operations for one plan.
const SAMPLE_WORK: u64 = 1_200;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn sample(search: &Search, seed: u64) -> Option<Counterexample> {
    (0..PLANS).find_map(|place| {
        search.allow(SAMPLE_WORK);
        search.try_plan(Plan::nth((seed / 4 * PLANS + place) % 96), &[], &[]).ok()?
    })
}

/// That the left side of a claim equals its normal form, which tests every rule that the side reaches.
fn normal_form(claim: &Claim, facts: &[Fact], settings: Settings) -> Option<Relation> {
    let side = claim.sides().next()?;
    let simplified = Calculator::new(facts, settings).ok()?.simplify(side).ok()?;
    Some(Relation::new(side.clone(), Sign::Equal, simplified))
}

/// Whether the proof's conditions rule every counterexample out: a divisor in an empty sum is 0, say.
fn is_excused(claim: &Claim, facts: &[Fact], proof: &Proof) -> bool {
    let all = with(facts, proof.conditions());
    let may_be_empty = |part: &Term| matches!(&**part, Node::Big(_, binder, _) if !binder.conditions.is_empty());
    claim.sides().any(|side| side.any(&mut |part| may_be_empty(part)))
        && all.len() > facts.len()
        && Search::new(claim, &all, Opaque::Refuse).refute(Effort::Full).is_none()
}

/// What became of one case, or how it shows a fault.
fn judge(grammar: &Grammar, seed: u64) -> Result<(&'static str, &'static str), String> {
    let case = grammar.case(seed);
    let kind = if case.is_true { "true" } else { "doubtful" };
    let fault = |what: &str, search: &mut Search, found| {
        format!("{what}, seed {seed}:\n{}\n    {}", case.lines, super::tests::sentence(&search.explain(&found)))
    };
    let (claim, facts) = match read(&grammar.derivation(&case)) {
        Ok(read) => read,
        Err(error) if case.is_true => return Err(format!("unread, seed {seed}:\n{}\n    {error}", case.lines)),
        Err(_) => return Ok((kind, "ill-formed")),
    };
    let settings = Settings { work: PROOF_WORK, ..Settings::default() };
    if seed.is_multiple_of(5)
        && let Some(relation) = normal_form(&claim, &facts, settings)
    {
        let (shown, claim) = (show_relation(&relation, Notation::Unicode), Claim::Holds(relation));
        let mut search = Search::new(&claim, &facts, Opaque::Refuse);
        if let Some(found) = sample(&search, seed) {
            return Err(fault(&format!("a wrong normal form, {shown}"), &mut search, found));
        }
    }
    let proof = prove(&claim, &facts, settings).ok();
    let is_proved = proof.is_some();
    let mut search = Search::new(&claim, &facts, Opaque::Refuse);
    let found =
        if is_proved && !case.is_true && seed % 1024 < 4 { search.refute(Effort::Full) } else { sample(&search, seed) };
    match (is_proved, found) {
        (_, Some(found)) if case.is_true => Err(fault("a true claim is refuted", &mut search, found)),
        (true, Some(_)) if proof.is_some_and(|proof| is_excused(&claim, &facts, &proof)) => Ok((kind, "proved")),
        (true, Some(found)) => Err(fault("a proved claim is refuted", &mut search, found)),
        (true, None) => Ok((kind, "proved")),
        (false, Some(_)) => Ok((kind, "refuted")),
        (false, None) => {
            if case.is_true && std::env::var_os("SUMWISE_UNPROVED").is_some() {
                let why = format!("{:?}", prove(&claim, &facts, settings).err());
                println!("unproved: {}   # {:.18}", case.lines.replace('\n', "; "), &why[5..]);
            }
            Ok((kind, "undecided"))
        }
    }
}

#[test]
fn nothing_true_or_proved_is_refuted() {
    let (first, cases) = (setting("SUMWISE_SEED", 0), setting("SUMWISE_CASES", 1000));
    let (grammar, mut counts) = (Grammar::new(), BTreeMap::new());
    for seed in first..first + cases {
        let outcome = judge(&grammar, seed).inspect_err(|fault| println!("{fault}\n"));
        *counts.entry(outcome.unwrap_or(("any", "faulty"))).or_insert(0) += 1;
    }
    println!("{counts:?}");
    let count = |outcome| counts.get(&outcome).copied().unwrap_or(0);
    assert_eq!(count(("any", "faulty")), 0);
    // Neither side passes by deciding nothing.
    assert!(count(("true", "proved")) > cases / 4 && count(("doubtful", "refuted")) > cases / 10);
}

/// `check` tries a point before any proof, which would hide most false ones.
#[test]
fn no_false_step_of_the_tables_is_proved() {
    let (mut tried, mut proved) = (0, Vec::new());
    for table in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/steps")).unwrap() {
        for paragraph in std::fs::read_to_string(table.unwrap().path()).unwrap().split("\n\n") {
            let mut declarations = String::new();
            for line in paragraph.lines().filter(|line| !line.starts_with("true:") && !line.starts_with("open:")) {
                match line.strip_prefix("false:").map(|step| read(&format!("{declarations}{}", step.trim()))) {
                    None => declarations += &format!("{line}\n"),
                    Some(Ok((claim, facts))) => {
                        tried += 1;
                        proved.extend(prove(&claim, &facts, Settings::default()).ok().map(|_| line.to_owned()));
                    }
                    Some(Err(_)) => {}
                }
            }
        }
    }
    assert!(proved.is_empty() && tried > 300, "of {tried}: {proved:#?}");
}
