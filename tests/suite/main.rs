//! The tests of the whole product, in one binary so that it is linked once.

mod check;
mod common;
mod data;
mod derivation_files;
mod derive;
mod docs;
mod laws;
mod listings;
mod practice;
mod repairs;
mod steps;
