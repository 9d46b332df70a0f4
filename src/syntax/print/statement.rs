//! Signs and declarations as text.

use super::{Printer, print};
use crate::syntax::{Chain, Connective, Declaration, Notation, Side, Tree};

/// A relation sign or an arrow, given in Unicode.
pub fn sign_text(symbol: char, notation: Notation) -> String {
    let mut printer = Printer::new(notation, None);
    printer.symbol(symbol);
    printer.out.text
}

/// The line of a derivation file that makes this declaration.
pub fn declaration_text(declaration: &Declaration, notation: Notation) -> String {
    let one = |tree: &Tree| print(tree, notation, usize::MAX);
    let all = |names: &[Tree]| names.iter().map(one).collect::<Vec<_>>().join(", ");
    let chains = |chains: &[Chain]| {
        let side = |side: &Side| side.as_ref().map_or_else(|_| "?".into(), one);
        let mut text = String::new();
        for chain in chains {
            text += match chain.connective {
                _ if text.is_empty() => "",
                Connective::For => " for ",
                Connective::Or => " or ",
                Connective::And => " and ",
                Connective::Where => " where ",
                _ => ", ",
            };
            text.extend(chain.first.iter().map(side));
            for link in &chain.links {
                text += &format!(" {} {}", sign_text(link.comparison.symbol(), notation), side(&link.side));
            }
        }
        text
    };
    match declaration {
        Declaration::Let(formula) => format!("let {}", chains(&formula.chains)),
        Declaration::Assume(formula) => format!("assume {}", chains(&formula.chains)),
        Declaration::Invertible(matrix) => format!("assume {} is invertible", one(matrix)),
        Declaration::Integer(names) => format!("integer {}", all(names)),
        Declaration::Function(names) => format!("function {}", all(names)),
        Declaration::Random(names) => format!("random {}", all(names)),
        Declaration::Independent(names) => format!("independent {}", all(names)),
        Declaration::Shaped { names, rows, columns: None } => format!("vector {}: {}", all(names), one(rows)),
        Declaration::Shaped { names, rows, columns: Some(columns) } => {
            format!("matrix {}: {} x {}", all(names), one(rows), one(columns))
        }
    }
}
