//! The value of a term at concrete numbers, and the only source of a counterexample.

/// What to do with a term whose meaning isn't known: an opaque call, an integral, a limit or an infinite sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opaque {
    /// It has no value, so nothing is refuted through it.
    Refuse,
    /// It is an unknown atom. The counterexample is then evidence only together with a repair.
    Guess,
}

/// Values that satisfy the facts and make a claim fail. Only this module can make one.
#[derive(Clone, Debug)]
pub struct Counterexample {
    guessed: bool,
}

impl Counterexample {
    /// Whether it gives a value to an opaque term.
    pub fn is_guessed(&self) -> bool {
        self.guessed
    }
}
