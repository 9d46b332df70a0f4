//! The pass over a whole file with which a scope starts.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::resolve::Resolver;
use super::written::{Written, any, argument, factors, is_usual_index, letter};
use super::{Scope, Stated};
use crate::syntax::{Chain, Comparison, Declaration, Form, Formula, Side, Tree};
use crate::term::{Accent, Font, Spelling};

pub fn chain_sides(chain: &Chain) -> impl Iterator<Item = &Side> {
    chain.first.iter().chain(chain.links.iter().map(|link| &link.side))
}

/// The sides of `formula` that could be parsed.
pub fn sides(formula: &Formula) -> impl Iterator<Item = &Tree> {
    formula.chains.iter().flat_map(chain_sides).flatten()
}

/// The first two sides of each chain that starts with an equation.
pub fn equations(formula: &Formula) -> impl Iterator<Item = (&Tree, &Tree)> {
    formula.chains.iter().filter_map(|chain| {
        let link = chain.links.first().filter(|link| {
            matches!(link.comparison, Comparison::EQUAL | Comparison::Defines | Comparison::Other('≡'))
        })?;
        Some((chain.first.as_ref()?.as_ref().ok()?, link.side.as_ref().ok()?))
    })
}

/// The names to which `declaration` gives a kind or a meaning.
fn declared_names(declaration: &Declaration) -> Vec<&Tree> {
    match declaration {
        Declaration::Let(formula) => {
            formula.chains.iter().filter_map(|chain| chain.first.as_ref()?.as_ref().ok()).collect()
        }
        Declaration::Assume(_) | Declaration::Invertible(_) => Vec::new(),
        Declaration::Integer(names)
        | Declaration::Function(names)
        | Declaration::Random(names)
        | Declaration::Independent(names)
        | Declaration::Shaped { names, .. } => names.iter().collect(),
    }
}

/// All that is written in `declaration`, but for sizes.
pub fn trees(declaration: &Declaration) -> Vec<&Tree> {
    match declaration {
        Declaration::Let(formula) | Declaration::Assume(formula) => sides(formula).collect(),
        Declaration::Invertible(matrix) => vec![matrix],
        _ => declared_names(declaration),
    }
}

impl Scope {
    /// The scope of a derivation file. Its declarations take effect one by one, with [`Scope::declare`].
    pub fn for_derivation(declarations: &[&Declaration], formulas: &[&Formula]) -> Self {
        let mut scope = Scope::default();
        scope.survey(declarations, formulas);
        scope.usage.note_means();
        scope.find_parameters(declarations);
        scope
    }

    /// The scope of a document. Kinds are inferred from all its formulas, unless they are declared or stated.
    pub fn for_document(declarations: &[&Declaration], formulas: &[&Formula], stated: &Stated) -> Self {
        let declarations = &declarations.iter().copied().chain(&stated.shapes).collect::<Vec<_>>();
        let base_of_logarithms = stated.base_of_logarithms;
        let mut scope = Scope { document: true, has_functions: true, base_of_logarithms, ..Scope::default() };
        scope.words.infer(formulas, formulas.iter().flat_map(|formula| sides(formula)));
        scope.survey(declarations, formulas);
        // The first size that is stated for a name holds. A declaration that can't be read is the caller's to report.
        for declaration in declarations.iter().rev() {
            scope.declare(declaration).ok();
        }
        scope.infer_kinds(formulas, &stated.matrices);
        scope
    }

    fn survey(&mut self, declarations: &[&Declaration], formulas: &[&Formula]) {
        for name in declarations.iter().flat_map(|declaration| declared_names(declaration)) {
            self.words.declare(name);
        }
        for declaration in declarations {
            if let Declaration::Integer(names) = declaration {
                self.usage.sizes.extend(names.iter().filter_map(letter));
            }
        }
        let written = declarations.iter().flat_map(|declaration| trees(declaration));
        let written = written.chain(formulas.iter().flat_map(|formula| sides(formula)));
        let respelt: Vec<Cow<Tree>> = written.map(|tree| self.words.respell(tree)).collect();
        let respelt: Vec<&Tree> = respelt.iter().map(|tree| &**tree).collect();
        let integers = self.usage.survey(&respelt);

        let stated = declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Let(formula) => Some(formula),
            _ => None,
        });
        let inferred = formulas.iter().copied().filter(|_| self.document);
        for (left, right) in stated.chain(inferred).flat_map(equations) {
            self.usage.note_equation(&self.words.respell(left), &self.words.respell(right));
        }
        declarations.iter().for_each(|declaration| self.find_functions(declaration));
        self.find_labels(declarations);
        self.matrices = declarations.iter().any(|declaration| matches!(declaration, Declaration::Shaped { .. }))
            || self.usage.primes_transpose && self.document
            || respelt.iter().any(|tree| any(tree, &mut |part| self.shows_matrices(part)));
        let usual_size = self.usage.mean_size.clone().unwrap_or_else(|| Form::Letter('n').into());
        self.usage.counts.extend(letter(&usual_size).filter(|_| self.usage.implies_size));
        self.mark_integers(integers.into_iter().chain(self.usage.implies_size.then_some(&usual_size)));
    }

    fn shows_matrices(&self, tree: &Tree) -> bool {
        match &tree.form {
            Form::Matrix(_) => true,
            Form::Scripts(scripts) => {
                let is_sized = scripts.sub.as_ref().and_then(letter).is_some_and(|size| !self.usage.is_index(size));
                let is_transposed = scripts
                    .sup
                    .as_ref()
                    .is_some_and(|sup| matches!(&sup.form, Form::Letter('T')) || sup.form == Form::Word("T".into()));
                (is_sized && matches!(scripts.base.form, Form::Letter('I') | Form::Number(_)))
                    || (self.document && is_transposed)
            }
            Form::Mark('⊤') | Form::Accented(Accent::Arrow, _) | Form::Styled(Font::Bold, _) => self.document,
            Form::Word(word) => self.document && ["tr", "Tr", "trace", "det"].contains(&word.as_str()),
            _ => false,
        }
    }

    fn find_functions(&mut self, declaration: &Declaration) {
        for name in declared_names(declaration) {
            let name = self.words.respell(name);
            let row = factors(&name);
            let is_function = match declaration {
                Declaration::Function(_) => true,
                Declaration::Let(_) => row.len() == 2 && argument(row.get(1)).is_some(),
                _ => false,
            };
            let is_moment = |name: &Written| {
                matches!(declaration, Declaration::Let(_))
                    && name.stem.letters.len() > 1
                    && super::builtin::Builtin::named(&name.stem.letters).is_some()
            };
            if let Some(name) = Written::of(row[0].tree).filter(|name| is_function && !is_moment(name)) {
                self.usage.habits.entry(name.role()).or_default().declared = true;
                self.has_functions = true;
            }
        }
    }

    /// After `vector x, x₁: n`, x₁ is a vector of its own.
    fn find_labels(&mut self, declarations: &[&Declaration]) {
        let shaped = declarations.iter().filter(|declaration| matches!(declaration, Declaration::Shaped { .. }));
        let names: Vec<_> =
            shaped.flat_map(|declaration| declared_names(declaration)).filter_map(Written::of).collect();
        let stems: rustc_hash::FxHashSet<_> =
            names.iter().filter(|name| name.sub.is_none()).map(|name| &name.stem).collect();
        for name in names.iter().filter(|name| stems.contains(&name.stem)) {
            if let Some(sub) =
                name.sub.filter(|sub| !any(sub, &mut |part| letter(part).is_some_and(|i| self.usage.is_index(i))))
            {
                self.labelled.insert(Spelling { subscript: vec![super::names::label(sub)], ..name.stem.clone() });
            }
        }
    }

    /// The subscript of `let SSE_s = …` is a parameter, if the definition uses it and nothing else has that stem.
    fn find_parameters(&mut self, declarations: &[&Declaration]) {
        let mut stems: FxHashMap<Spelling, usize> = FxHashMap::default();
        for name in declarations.iter().flat_map(|declaration| declared_names(declaration)) {
            if let Some(name) = Written::of(&self.words.respell(name)) {
                *stems.entry(name.stem).or_default() += 1;
            }
        }
        for declaration in declarations {
            let Declaration::Let(formula) = declaration else { continue };
            for (head, body) in equations(formula) {
                let (head, body) = (self.words.respell(head), self.words.respell(body));
                let Some(Written { stem, sub: Some(sub), .. }) = Written::of(&head) else { continue };
                let Some(parameter) = letter(sub).filter(|&letter| !is_usual_index(letter)) else { continue };
                let is_alone = stems.get(&stem) == Some(&1);
                let is_sibling = &mut |part: &Tree| Written::of(part).is_some_and(|name| name.stem == stem);
                let is_data = parameter.is_uppercase()
                    || self.usage.families.contains_key(&Spelling::plain(&parameter.to_string()));
                let is_used =
                    any(&body, &mut |part| part == sub) && !is_data && stem.accents.last() != Some(&Accent::Bar);
                if is_alone && is_used && !any(&body, is_sibling) {
                    self.usage.parametric.insert(stem);
                }
            }
        }
    }

    /// Bounds, sizes and indices are integers.
    pub(super) fn mark_integers<'t>(&mut self, names: impl IntoIterator<Item = &'t Tree>) {
        let mut letters = Vec::new();
        for name in names {
            match letter(name) {
                Some(letter) if letters.contains(&letter) => continue,
                letter => letters.extend(letter),
            }
            let resolved = Resolver::new(self).free_name(name).ok();
            if let Some(symbol) = resolved.as_ref().and_then(|name| name.head()) {
                self.set_kind(symbol.spelling(), |kind| kind.integer = true);
            }
        }
    }
}
