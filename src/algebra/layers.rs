//! Definitions in layers, such as those of an elimination. Unfolding all of them grows exponentially, and a step
//! mostly needs the outermost alone.

use crate::term::{Defined, FactId, Node, Relation, Sorts, Term};

/// Adds the definitions that stand in `term` itself, and not only within another.
fn add_outermost<'t>(term: &'t Term, found: &mut Vec<&'t Defined>) {
    match &**term {
        _ if !term.has(Sorts::DEFINED) => {}
        Node::Defined(defined) if defined.fact.is_some() => {
            if found.iter().all(|known| known.fact != defined.fact) {
                found.push(defined);
            }
        }
        _ => term.each_child(&mut |child| add_outermost(child, found)),
    }
}

fn beneath<'t>(layer: &[&'t Defined]) -> Vec<&'t Defined> {
    let mut found = Vec::new();
    layer.iter().for_each(|defined| add_outermost(&defined.body, &mut found));
    found
}

/// The definitions in `relations` on which no other one there is built, if there are three layers or more.
pub fn top_layer<'t>(relations: impl Iterator<Item = &'t Relation>) -> Option<Vec<FactId>> {
    let mut first = Vec::new();
    relations.flat_map(|relation| [&relation.lhs, &relation.rhs]).for_each(|side| add_outermost(side, &mut first));
    let second = beneath(&first);
    let is_top = |fact: &FactId| second.iter().all(|inner| inner.fact != Some(*fact));
    (!beneath(&second).is_empty()).then(|| first.iter().filter_map(|defined| defined.fact).filter(is_top).collect())
}
