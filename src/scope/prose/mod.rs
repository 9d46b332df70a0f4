//! Reads a document: what is a claim in it, and what each claim may rest on.

mod ledger;
mod names;
mod outline;
mod pattern;
mod rewrite;
pub mod role;
mod seal;
mod words;

pub use ledger::{Entry, Ground, Ledger, Role, says_the_same};
pub use names::{Names, definable, is_derivative, is_numeric, is_zero, names_of, squared_name, transposed};
pub use outline::{Item, Link, Origin, Outline, parse};
pub use pattern::{alike, as_written};
pub use rewrite::{Choice, Rewriter, is_same_part};
pub use words::{Lead, Voice, without_link};
