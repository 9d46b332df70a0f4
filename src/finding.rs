//! What checking finds, as plain values. The terminal, JSON, SARIF and the page are views of these.

use std::ops::Range;

use crate::laws::Law;

/// Bytes of the file as decoded, or of a notebook cell's source.
pub type Span = Range<usize>;

/// How much to find out beyond the verdicts. Each level takes longer than the one before, and changes no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Verdicts, and what is wrong. In a document, a step that isn't refuted may have only its verdict.
    Verdicts,
    /// Also why each undecided step is, and what is left of lhs − rhs.
    Reasons,
    /// Also the fewest laws that prove each step. A document's step that uses facts still names all that fired.
    Laws,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// True wherever the facts that it uses hold and both sides are defined.
    Proved,
    /// Proved once a condition is added that authors leave unsaid. In documents only.
    Conditional,
    /// Not a claim: a definition, model, premise or condition.
    Given,
    /// False, by a counterexample or by shapes that don't fit.
    Refuted,
    /// Neither proved nor refuted.
    Undecided,
    /// The notation isn't understood.
    Unreadable,
}

/// The verdict at one relation sign.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The notebook cell, counted from 1 over all cells.
    pub cell: Option<usize>,
    /// The relation sign, or what wraps or hides it.
    pub sign: Span,
    /// The sign in Unicode.
    pub relation: String,
    pub verdict: Verdict,
    pub laws: Vec<Law>,
    /// The facts that the verdict rests on, each as its cell and the byte at which it starts.
    pub uses: Vec<(Option<usize>, usize)>,
    /// What must hold for the sides to be defined and, if it is conditional, what was assumed.
    pub conditions: Vec<String>,
    /// The part to underline: the faulty term, or the place that can't be read.
    pub fault: Option<Span>,
    /// What is wrong, or why it is undecided.
    pub reason: Option<String>,
    /// What is left of lhs − rhs.
    pub remainder: Option<String>,
    pub counterexample: Option<Values>,
    pub repair: Option<Repair>,
    /// The `assume` lines that would mend it.
    pub assume: Vec<String>,
    /// The usual mistake that it makes, and the law that does hold.
    pub misconception: Option<String>,
    /// The `by`, if it names the wrong laws. `laws` has the right ones.
    pub wrong_laws: Option<Span>,
}

impl Step {
    /// A step with a verdict and nothing else to say.
    pub fn new(sign: Span, relation: &str, verdict: Verdict) -> Self {
        Step {
            cell: None,
            sign,
            relation: relation.into(),
            verdict,
            laws: Vec::new(),
            uses: Vec::new(),
            conditions: Vec::new(),
            fault: None,
            reason: None,
            remainder: None,
            counterexample: None,
            repair: None,
            assume: Vec::new(),
            misconception: None,
            wrong_laws: None,
        }
    }
}

/// A counterexample, written out.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    /// Each name with its value, sizes first.
    pub names: Vec<(String, Value)>,
    /// The value of the left side.
    pub lhs: Value,
    /// The value of the right side.
    pub rhs: Value,
}

/// A number or a description, or a list: a family, a vector or the rows of a matrix.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    List(Vec<Value>),
}

/// A small edit with which the step is proved, in the author's notation.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    /// What to write in place of the step's `fault`.
    pub replacement: String,
    /// The whole side, mended.
    pub side: String,
}

/// Trouble that belongs to no relation sign: a broken declaration, an unclosed display, a limit passed.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub cell: Option<usize>,
    pub span: Span,
    pub message: String,
    /// The file could not be checked in full: it is broken, or a limit was passed.
    pub fatal: bool,
}

/// Everything found in one file, in the file's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub steps: Vec<Step>,
    pub problems: Vec<Problem>,
}
