//! What a textbook keeps whole, such as x̄ and xᵢ − x̄. Each part hides behind a name while the calculator works.

use super::monomial::is_matrix;
use super::moves::{column_of, length, replace_written};
use super::style::Style;
use crate::term::{Binder, Kind, Node, Range, Spelling, Symbol, Term};

#[derive(Default)]
pub struct Kept(Vec<Hidden>);

struct Hidden {
    name: Symbol,
    /// The bound variables that are free in the part.
    indices: Vec<Symbol>,
    part: Term,
}

impl Kept {
    /// Hides each defined name and each sum with a bracket in it, such as Σ(xᵢ − μ)², unless it `varies`.
    pub fn hide_wholes(&mut self, term: &Term, varies: &impl Fn(&Term) -> bool) -> Term {
        replace_written(term, &mut |part| {
            let is_whole = match &**part {
                Node::Big(_, _, summand) => has_bracket(summand),
                _ => matches!(**part, Node::Defined(_)),
            };
            if is_whole && !is_matrix(part) && !varies(part) {
                return Some(self.hide(part));
            }
            // The calculator would write out a short sum of data, term by term.
            let Node::Big(operator, binder, summand) = &**part else { return None };
            let is_data = |part: &Term| column_of(part, &binder.variable).is_some();
            let count = length(binder).filter(|count| count.as_number().is_some() && summand.any(&mut &is_data))?;
            let binder = Binder { range: Range::Between(Term::number(1), self.hide(&count)), ..binder.clone() };
            Some(Term::new(Node::Big(*operator, binder, self.hide_wholes(summand, varies))))
        })
    }

    /// Hides each defined name.
    pub fn hide_names(&mut self, term: &Term) -> Term {
        self.hide_wholes(term, &|part| !matches!(**part, Node::Defined(_)))
    }

    /// Hides the terms of each bracket that have no unknown, if they are several and all have a name: the yᵢ − ȳ
    /// and xᵢ − x̄ of (yᵢ − ȳ − b(xᵢ − x̄))².
    pub fn hide_constants(&mut self, term: &Term, style: &Style) -> Term {
        replace_written(term, &mut |part| {
            let Node::Add(terms) = &**part else { return None };
            let (varying, constant): (Vec<_>, Vec<_>) = terms.iter().cloned().partition(|term| style.has_unknown(term));
            let is_named = |term: &Term| term.any(&mut |part| part.head().is_some());
            let group = Term::sum(constant.clone());
            let is_data = constant.len() > 1 && constant.iter().all(is_named) && !free_indices(&group).is_empty();
            (is_data && !is_matrix(&group)).then(|| {
                let hidden = self.hide(&group);
                Term::sum(varying.iter().map(|term| self.hide_constants(term, style)).chain([hidden]).collect())
            })
        })
    }

    fn hide(&mut self, part: &Term) -> Term {
        let place = self.0.iter().position(|hidden| hidden.part == *part).unwrap_or_else(|| {
            let indices = free_indices(part);
            let kind = if matches!(**part, Node::Add(_)) { "bracket" } else { "whole" };
            let name = Symbol::new(
                Spelling::family(&format!("{kind} {}", self.0.len()), indices.len()),
                Kind { integer: part.as_number().is_some(), ..Kind::default() },
            );
            self.0.push(Hidden { name, indices, part: part.clone() });
            self.0.len() - 1
        });
        let Hidden { name, indices, .. } = &self.0[place];
        Term::new(Node::Name(name.clone(), indices.iter().map(Term::name).collect()))
    }

    pub fn reveal(&self, term: &Term) -> Term {
        if self.0.is_empty() {
            return term.clone();
        }
        replace_written(term, &mut |part| {
            let Node::Name(name, values) = &**part else { return None };
            let Hidden { indices, part, .. } = self.0.iter().find(|hidden| hidden.name == *name)?;
            let renamed = indices.iter().zip(values).filter(|(index, value)| value.head() != Some(index));
            Some(renamed.fold(part.clone(), |part, (index, value)| part.substitute(index, value)))
        })
    }
}

fn has_bracket(term: &Term) -> bool {
    match &**term {
        Node::Add(_) => true,
        Node::Mul(factors) => factors.iter().any(has_bracket),
        Node::Pow(base, _) | Node::Div(base, _) => has_bracket(base),
        _ => false,
    }
}

/// The bound variables in `term` that nothing in it binds.
pub fn free_indices(term: &Term) -> Vec<Symbol> {
    let (mut found, mut bound) = (Vec::new(), Vec::new());
    term.each(&mut |part| match &**part {
        Node::Big(_, binder, _) => bound.push(&binder.variable),
        Node::Name(symbol, _) if symbol.serial() != 0 && !bound.contains(&symbol) && !found.contains(symbol) => {
            found.push(symbol.clone());
        }
        _ => {}
    });
    found
}
