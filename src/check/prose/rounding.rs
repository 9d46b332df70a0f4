//! In a document a decimal counts to its printed precision.

use crate::model::evaluate;
use crate::syntax::{Form, Tree};
use crate::term::Term;

/// The relative error that rounded inputs may build up.
const DRIFT: f64 = 0.005;

/// Whether two numbers agree as far as the decimals written in `trees` go.
pub fn agree(lhs: &Term, rhs: &Term, trees: &[&Tree]) -> bool {
    let (Some(places), Ok(left), Ok(right)) = (places(trees), evaluate(lhs, &[]), evaluate(rhs, &[])) else {
        return false;
    };
    let (left, right) = (left.to_f64(), right.to_f64());
    (left - right).abs() < 0.999 * 0.1_f64.powi(places) || (left - right).abs() <= DRIFT * left.abs()
}

/// The most decimal places in the last of `trees` that has a decimal.
pub fn places(trees: &[&Tree]) -> Option<i32> {
    trees.iter().rev().find_map(|tree| {
        let mut most = None;
        tree.each(&mut |part| {
            if let Form::Number(digits) = &part.form {
                most = most.max(digits.split_once('.').and_then(|(_, places)| i32::try_from(places.len()).ok()));
            }
        });
        most
    })
}
