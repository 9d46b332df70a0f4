//! A spell-checker for algebra.

pub mod algebra;

mod derive;
pub use derive::{
    Decimal, Derivation, DerivedStep, Estimate, Figure, Fit, Goal, Nature, NotANumber, Surface, Tally, Task, Value,
    derive,
};

#[doc(hidden)]
pub mod benchmark;

pub mod document;

pub mod check;

mod file;
pub use file::check;

pub mod finding;

pub mod laws;

pub mod model;

pub mod practice;

pub mod report;

pub mod term;

pub mod listing;

pub mod syntax;

pub mod scope;
