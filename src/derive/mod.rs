//! Steps towards a goal. Whatever proposes a step here may guess, for the page takes none without a proof.
//!
//! `problem` reads the task, and `goals` and `optimum` outline each kind of derivation. Its stages are `expand`,
//! `differentiate`, `solve` and the test of the optimum (`squares`, `hessian`). They all work at one `desk`, write on
//! one `page`, and put terms in a textbook's order by `style`. `data` evaluates the solution on a table.

mod data;
mod desk;
mod differentiate;
mod domain;
mod equation;
mod expand;
mod goals;
mod hessian;
mod implied;
mod kept;
mod monomial;
mod moves;
mod naming;
mod optimum;
mod page;
mod problem;
mod publish;
mod solve;
mod squares;
mod style;
mod words;

pub use data::{Decimal, Estimate, Figure, Fit, NotANumber, Surface, Tally, Value};
pub use publish::DerivedStep;

use crate::algebra::Unproved;
use crate::term::{Claim, Statement};
use goals::Results;
use page::Item;
use problem::Subject;

/// What to derive.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// An expression, or for [`Goal::Solve`] equations joined by `and`. `SSE = …` gives an expression its name.
    pub expression: String,
    pub goal: Goal,
    /// Whether to write sums as means.
    pub means: bool,
    /// Declarations, each as a line of a derivation file.
    pub given: Vec<String>,
}

/// Each goal but the first has its unknowns, as a list with commas: `m,c` or `\mu,\sigma^2`.
#[derive(Clone, Debug, Default)]
pub enum Goal {
    /// Expand, and apply the laws of sums.
    #[default]
    Simplify,
    Minimize(String),
    Maximize(String),
    Differentiate(String),
    Solve(String),
}

/// What a stationary point is proved to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Minimum,
    Maximum,
    Saddle,
    Unknown,
}

/// Proved steps, and what they lead to.
pub struct Derivation {
    goal: Goal,
    items: Vec<Item>,
    results: Results,
    /// What was given and what had to be assumed, which data must satisfy.
    assumptions: Vec<Statement>,
    conditions: Vec<Statement>,
    shortfall: Option<String>,
}

/// Why a derivation can't go on.
struct Stuck(String);

/// Derives what `task` asks for. The error says why the task can't be read; if the goal can't be reached, the
/// derivation has the steps so far and a [`shortfall`](Derivation::shortfall).
///
/// ```
/// use sumwise::{Goal, Nature, Task};
///
/// let task = Task { expression: "Σ(yᵢ − s·xᵢ)²".into(), goal: Goal::Minimize("s".into()), ..Task::default() };
/// let derivation = sumwise::derive(&task)?;
/// assert_eq!(derivation.solution(), [("s".to_string(), "Σxᵢyᵢ / Σxᵢ²".to_string())]);
/// assert_eq!(derivation.conditions(), ["Σxᵢ² ≠ 0"]);
/// assert_eq!(derivation.nature(), Some(Nature::Minimum));
/// # Ok::<(), String>(())
/// ```
pub fn derive(task: &Task) -> Result<Derivation, String> {
    let (mut desk, subject) = problem::read(task)?;
    let given = desk.page.facts.iter().map(|fact| fact.statement.clone()).collect::<Vec<_>>();
    let mut results = Results::default();
    let outcome = match (subject, &task.goal) {
        (Subject::Equations(equations), _) => desk.reach_solution(equations, &mut results),
        (Subject::Expression(f), Goal::Minimize(_)) => desk.reach_optimum(&f, Nature::Minimum, &mut results),
        (Subject::Expression(f), Goal::Maximize(_)) => desk.reach_optimum(&f, Nature::Maximum, &mut results),
        (Subject::Expression(f), Goal::Differentiate(_)) => desk.reach_derivatives(&f, &mut results),
        (Subject::Expression(f), _) => desk.reach_simplest(&f),
    };
    results.roots.sort_by_cached_key(|root| desk.unknowns.iter().position(|unknown| unknown.term == root.unknown.term));
    Ok(Derivation {
        goal: task.goal.clone(),
        items: desk.page.items,
        results,
        assumptions: [given, desk.page.conditions.clone()].concat(),
        conditions: desk.page.conditions,
        shortfall: outcome.err().map(|Stuck(reason)| reason),
    })
}

impl Nature {
    /// `minimum`, `maximum`, `saddle` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            Nature::Minimum => "minimum",
            Nature::Maximum => "maximum",
            Nature::Saddle => "saddle",
            Nature::Unknown => "unknown",
        }
    }

    fn noun(self) -> &'static str {
        if self == Nature::Saddle { "saddle point" } else { self.name() }
    }
}

impl Stuck {
    /// A step was proposed and has no proof.
    fn at(claim: &Claim, why: Unproved) -> Self {
        match (why, claim.relations().last()) {
            (Unproved::Contradiction(_), _) if let Claim::Equivalent(_, system) = claim => {
                Stuck(words::message("there is no solution: it would need {}, which can't hold here", &[system]))
            }
            (Unproved::Remainder(_), Some(next)) => Stuck(words::message("the next step can't be proved: {}", &[next])),
            (why, _) => why.into(),
        }
    }
}

impl From<Unproved> for Stuck {
    fn from(why: Unproved) -> Self {
        Stuck(match why {
            Unproved::Work => "the next step is beyond the bound on work".into(),
            Unproved::Undefined => "the expression is defined nowhere".into(),
            Unproved::Contradiction(_) => "the assumptions contradict each other".into(),
            Unproved::Shapes => "the shapes don't fit".into(),
            Unproved::Unsupported(what) => format!("sumwise can't calculate with {what}"),
            Unproved::Remainder(_) | Unproved::Laws => "the next step can't be proved".into(),
        })
    }
}
