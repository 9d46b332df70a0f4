//! Numbers, in layers: intervals, reals that are exact where they can be, and dual numbers over those.

mod dual;
mod elementary;
mod interval;
mod real;

pub(super) use dual::Dual;
pub use real::{Precision, Real};

#[cfg(test)]
mod tests;
