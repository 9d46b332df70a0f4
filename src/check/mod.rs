//! A verdict for a step, and all the guessing that leads to it.

pub mod search;

pub mod repair;

pub mod misconception;

pub mod verdict;

pub mod derivation;
pub use derivation::derivation;

mod prose;

pub use prose::document;
