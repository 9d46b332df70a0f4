//! The usual mistake that a false step makes.

use crate::term::{Claim, Fact};

/// Names the false law with which the claim would hold, and the law that does.
pub fn misconception(_claim: &Claim, _facts: &[Fact]) -> Option<String> {
    None
}
