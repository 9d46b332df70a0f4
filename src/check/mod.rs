//! A verdict for a step, and all the guessing that leads to it.

pub mod derivation;
pub mod misconception;
pub mod repair;
pub mod search;
pub mod verdict;
pub use derivation::derivation;

mod prose;

pub use prose::document;
