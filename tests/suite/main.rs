//! The tests of the whole product, in one binary so that it is linked once.

mod check;

mod derivation_files;

mod steps;

mod common;

mod laws;

mod practice;

mod repairs;

mod listings;

mod data;

mod derive;
