//! What the table says of a law. Its mathematics is written as lines of a derivation file, so that it can be checked.

use super::Law;

/// One row of the table of laws.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    pub law: Law,
    /// What `by` and `sumwise laws` call the law.
    pub name: &'static str,
    /// What it lets one do, in a few words.
    pub title: &'static str,
    /// What the rest of the lesson takes for granted, a declaration to a line.
    pub declarations: &'static [&'static str],
    /// The law, an identity to a line.
    pub statement: &'static [&'static str],
    /// Why it holds, in words.
    pub reason: &'static str,
    /// The reason as a derivation, with three terms where there is a sum. Empty if words do better.
    pub written_out: &'static [&'static str],
    /// A worked example.
    pub example: &'static [&'static str],
    /// False laws that are often taken for this one.
    pub mistakes: &'static [Mistake],
}

impl Lesson {
    /// The derivation file that has `lines` after the lesson's declarations.
    pub fn derivation(&self, lines: &[&str]) -> String {
        self.declarations.iter().chain(lines).flat_map(|line| [line, "\n"]).collect()
    }
}

/// A false law.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    /// Such as "splitting a sum of products".
    pub name: &'static str,
    /// The false claim.
    pub claim: &'static str,
    /// What holds in its place.
    pub instead: &'static str,
    /// How to recognise it inside a larger step.
    pub(crate) habit: Option<Habit>,
}

/// What someone who believes a false law does to a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Habit {
    /// Takes the first operation through the second, to each of its operands: (a + b)² to a² + b².
    Distributes(Operation, Operation),
    /// Counts a constant summand once: Σc to c.
    CountsOnce,
    /// Moves a factor out of a sum although it mentions the index: Σxᵢyᵢ to xᵢ·Σyᵢ.
    FreesIndex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Plus,
    Times,
    Quotient,
    /// Dividing something by the operand.
    Reciprocal,
    Power,
    Root,
    Exp,
    Log,
    Sine,
    Sum,
    Product,
    Derivative,
    Expectation,
    Variance,
    Transpose,
    Inverse,
    Trace,
    Determinant,
}
