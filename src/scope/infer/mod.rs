//! The kinds of a document's names, from how all its formulas use them.

mod evidence;
mod matrices;
mod random;
mod stated;

pub use matrices::Exceptions;
pub use stated::Stated;

use super::Scope;
use super::resolve::Resolver;
use super::written::{Written, factors, items};
use crate::syntax::{Chain, Comparison, Declaration, Form, Formula, Side, Times, Tree};
use crate::term::{Font, Spelling, Term};

/// Sides that are said to be equal.
type Equal = Vec<Term>;

impl Scope {
    pub(super) fn infer_kinds(&mut self, formulas: &[&Formula], matrices: &[Spelling]) {
        self.matrices |= !matrices.is_empty();
        let chains: Vec<&Chain> = formulas.iter().flat_map(|formula| &formula.chains).collect();
        chains.iter().for_each(|chain| self.note_membership(chain));
        if !self.matrices && !self.usage.has_moments {
            return;
        }
        let with_chains: Vec<&Formula> =
            formulas.iter().copied().filter(|formula| !formula.chains.is_empty()).collect();
        let passages: Vec<&[&Formula]> = with_chains.chunk_by(|_, next| next.chains[0].first.is_none()).collect();
        let drafts = |scope: &Scope| passages.iter().map(|passage| scope.equations(passage)).collect::<Vec<_>>();
        let mut shapes = self.seed_matrices(matrices);
        let plain = drafts(self);
        if self.usage.has_moments {
            self.find_random(&chains, &plain.concat());
        }
        if self.matrices {
            self.find_matrices(&plain.concat(), &mut shapes);
            let shaped = drafts(self);
            let misfits = self.size_matrices(&shaped, shapes);
            for (((passage, plain), shaped), misfits) in passages.iter().zip(&plain).zip(&shaped).zip(misfits) {
                if misfits > 0 {
                    self.make_exception(passage, plain, shaped, misfits);
                }
            }
        }
    }

    /// A side as it reads with the kinds found so far, whatever its shapes.
    fn draft(&self, side: &Tree) -> Option<Term> {
        Resolver::new(self).term(&self.words.respell(side)).ok()
    }

    /// The equations of a formula and of those that continue it.
    fn equations(&self, passage: &[&Formula]) -> Vec<Equal> {
        let mut equations: Vec<Equal> = vec![Vec::new()];
        let mut add = |side: &Side, continues: bool| {
            let term = side.as_ref().ok().and_then(|side| self.draft(side));
            match equations.last_mut().filter(|_| continues) {
                Some(last) => last.extend(term),
                None => equations.push(term.into_iter().collect()),
            }
        };
        for chain in passage.iter().flat_map(|formula| &formula.chains).filter(|chain| {
            !chain.links.is_empty() || chain.first.iter().flatten().any(|side| Written::of(side).is_none())
        }) {
            chain.first.iter().for_each(|first| add(first, false));
            for link in &chain.links {
                add(
                    &link.side,
                    matches!(link.comparison, Comparison::EQUAL | Comparison::Defines | Comparison::DefinedAs),
                );
            }
        }
        equations
    }

    /// X ∈ ℝⁿˣᵖ, y ∈ ℝⁿ and k ∈ ℕ.
    fn note_membership(&mut self, chain: &Chain) {
        let (Some(Ok(names)), Some(link)) = (&chain.first, chain.links.first()) else { return };
        let Some(set) =
            link.side.as_ref().ok().and_then(Written::of).filter(|_| link.comparison == Comparison::Other('∈'))
        else {
            return;
        };
        let is_new = |name: &&Tree| {
            self.draft(name).is_some_and(|name| name.head().is_some_and(|name| name.kind().shape.is_none()))
        };
        let names: Vec<Tree> = items(names).into_iter().filter(is_new).cloned().collect();
        let sizes = set.sup.filter(|sup| !matches!(sup.form, Form::Mark(_))).map(factors);
        let declaration = match (set.stem.letters.as_str(), sizes.as_deref()) {
            _ if set.stem.font == Font::Calligraphic => return,
            ("N" | "Z", None) => return self.mark_integers(&names),
            ("R", Some([rows, columns])) if columns.by == Times::Cross => {
                Declaration::Shaped { names, rows: rows.tree.clone(), columns: Some(columns.tree.clone()) }
            }
            ("R", Some([rows])) => Declaration::Shaped { names, rows: rows.tree.clone(), columns: None },
            _ => return,
        };
        self.matrices |= self.declare(&declaration).is_ok();
    }
}
