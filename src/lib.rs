//! A spell-checker for algebra. It reads a derivation as its author wrote it, and proves or refutes each step.
//!
//! - [`check()`] gives the [findings](finding) for a [source](document::Source), and [`report`] prints them.
//! - [`derive()`] takes a [`Task`] to its goal, by steps that are each proved, and [`listing`] prints them.
//! - [`laws`] has the laws that steps use, and [`practice`] sets exercises on them.
//!
//! The library does no input or output. Deeply nested formulas need a stack of several megabytes.

pub mod document;
pub mod finding;
pub mod laws;
pub mod listing;
pub mod practice;
pub mod report;

#[doc(hidden)]
pub mod internals;

mod algebra;
mod check;
mod derive;
mod file;
mod model;
mod scope;
mod syntax;
mod term;

pub use derive::{
    Decimal, Derivation, DerivedStep, Estimate, Figure, Fit, Goal, Nature, NotANumber, Surface, Tally, Task, Value,
    derive,
};
pub use file::check;
