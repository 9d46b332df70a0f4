//! A spell-checker for algebra.

pub mod algebra;

pub mod document;

pub mod finding;

pub mod laws;

pub mod term;

pub mod syntax;
