//! What a written name stands for: its spelling, its indices, and the conventions for e, π, δ and I.

use std::borrow::Cow;

use compact_str::{CompactString, ToCompactString};
use smallvec::SmallVec;

use super::resolve::{Resolved, Resolver};
use super::row::Row;
use super::shape;
use super::written::{Written, letter, raised};
use crate::syntax::{Form, Notation, Tree, print};
use crate::term::{Font, Function, HOLE, Node, Spelling, Symbol, Term};

/// A name with its scripts sorted out.
pub struct Spelt<'t> {
    pub spelling: Spelling,
    pub indices: Vec<Term>,
    /// A superscript that is no part of the name: a power or a transpose.
    pub sup: Option<&'t Tree>,
}

/// A part of a script as text, the same in every notation.
pub fn label(part: &Tree) -> CompactString {
    match &part.form {
        Form::Letter(letter) | Form::Mark(letter) => letter.to_compact_string(),
        Form::Number(text) | Form::Word(text) | Form::Text(text) => text.clone(),
        Form::Product(row) if row.iter().all(|part| part.by == crate::syntax::Times::Beside) => {
            row.iter().map(|part| label(&part.tree)).collect()
        }
        _ => print(part, Notation::Unicode, usize::MAX).into(),
    }
}

impl Resolver<'_> {
    /// A name in a row, with the arguments after it if it is a function.
    pub fn named(&mut self, tree: &Tree, name: &Written, row: &mut Row) -> Resolved {
        if let Some(call) = self.applied(tree, name, row)? {
            return Ok(call);
        }
        if let (true, Some(sup)) = (self.is_euler(name), name.sup) {
            let exponent = self.term(sup)?;
            return Ok(self.function(Function::Exp, exponent));
        }
        let Spelt { mut spelling, indices, sup } = self.spell(name)?;
        let mut primes = name.primes;
        let transposes =
            self.scope.document && self.scope.usage.primes_transpose && !name.stem.letters.starts_with(['i', 'j', 'k']);
        let is_matrix = || self.scope.shape_of(&spelling).is_some() || self.identity(name).is_some();
        let is_otherwise = self.scope.document && self.scope.usage.marks_transposes;
        if primes > 0 && !transposes && (is_otherwise || !is_matrix()) {
            spelling.superscript.push("′".repeat(std::mem::take(&mut primes)).into());
            if self.scope.document {
                self.guessing("a prime may be a derivative, a transpose or part of a name");
            }
        }
        let term = self.meaning(name, spelling, indices)?;
        self.raised(term, primes, sup)
    }

    /// Whether `name` is the constant e. A document may use e for errors, and still write eˣ.
    fn is_euler(&self, name: &Written) -> bool {
        let plain = name.is("e") && name.stem.font == Font::Plain && name.sub.is_none() && name.primes == 0;
        if !plain || (self.scope.is_declared(&name.stem) && !name.upright) || self.is_bound(&name.stem) {
            return false;
        }
        let is_variable = self.scope.document && !name.upright && self.scope.usage.variables.contains(&name.stem);
        let is_exponent =
            |sup: &Tree| !matches!(sup.form, Form::Number(_) | Form::Mark(_) | Form::Word(_) | Form::Letter('T'));
        !is_variable || name.sup.is_some_and(is_exponent)
    }

    fn is_bound(&self, spelling: &Spelling) -> bool {
        self.bound.iter().any(|(_, variable)| variable.spelling() == spelling)
    }

    /// Sorts the scripts of `name` into indices, labels and a power.
    pub fn spell<'t>(&mut self, name: &Written<'t>) -> Resolved<Spelt<'t>> {
        let usage = &self.scope.usage;
        let mut spelt = Spelt { spelling: name.stem.clone(), indices: Vec::new(), sup: name.sup };
        if let Some(rank) = name.sub.and_then(raised).filter(|rank| usage.can_be_entry(rank)) {
            // x₍ᵢ₎, the i-th smallest, is a family of its own.
            spelt.spelling.subscript = vec![HOLE.into(), "sorted".into()];
            spelt.indices.push(self.term(rank)?);
        } else if let Some(sub) = name.sub {
            let parts = self.subscript_parts(&name.stem, sub);
            let labelled = || Spelling { subscript: vec![label(sub)], ..name.stem.clone() };
            let is_label = !self.scope.labelled.is_empty() && self.scope.labelled.contains(&labelled());
            let is_parameter =
                parts.len() == 1 && usage.parametric.contains(&name.stem) && !matches!(sub.form, Form::Word(_));
            for (place, part) in parts.iter().enumerate() {
                if !is_label && (is_parameter || usage.is_hole(&name.stem, parts.len(), place, part)) {
                    spelt.spelling.subscript.push(HOLE.into());
                    spelt.indices.push(self.term(part)?);
                } else {
                    spelt.spelling.subscript.push(label(part));
                }
            }
            if spelt.indices.is_empty() && !matches!(sub.form, Form::List(_)) {
                spelt.spelling.subscript = vec![label(sub)];
            }
        }
        match name.sup.map(|sup| (sup, raised(sup))) {
            Some((_, Some(index))) if usage.raised.contains(&name.stem) => {
                spelt.spelling.superscript.push(HOLE.into());
                spelt.indices.push(self.term(index)?);
                spelt.sup = None;
            }
            Some((sup, _)) if is_superscript_label(sup) => {
                spelt.spelling.superscript.push(label(sup));
                spelt.sup = None;
            }
            _ => {}
        }
        Ok(spelt)
    }

    /// Beside yᵢⱼ, the subscript of y₂₁ has two parts.
    fn subscript_parts<'t>(&self, stem: &Spelling, sub: &'t Tree) -> SmallVec<[Cow<'t, Tree>; 4]> {
        let usage = &self.scope.usage;
        let is_matrix = || self.scope.shape_of(stem).is_some_and(|shape| !shape::is_one(&shape.columns));
        match &sub.form {
            Form::Number(digits)
                if digits.len() > 1
                    && (usage.family(stem, digits.len()).is_some() || stem.letters == "δ" || is_matrix())
                    && usage.family(stem, 1).is_none() =>
            {
                let digit =
                    |digit: char| Tree { span: sub.span.clone(), form: Form::Number(digit.to_compact_string()) };
                digits.chars().map(digit).map(Cow::Owned).collect()
            }
            _ => usage.parts(stem, sub).into_iter().map(Cow::Borrowed).collect(),
        }
    }

    /// A bound variable, a convention, an entry of a matrix, or else a free name.
    fn meaning(&mut self, name: &Written, spelling: Spelling, indices: Vec<Term>) -> Resolved {
        let declared = self.scope.is_declared(&spelling);
        let free = Term::new(Node::Name(self.scope.symbol(spelling), indices));
        if let Some((_, variable)) = self.bound.iter().rev().find(|(hidden, _)| *hidden == free) {
            return Ok(Term::name(variable));
        }
        let convention = if declared { None } else { self.convention(name, &free)? };
        match convention {
            Some(term) => Ok(term),
            None => Ok(self.mean_of_name(name, &free)?.unwrap_or(free)),
        }
    }

    fn convention(&mut self, name: &Written, free: &Term) -> Resolved<Option<Term>> {
        let Node::Name(symbol, indices) = &**free else { return Ok(None) };
        let usage = &self.scope.usage;
        let is_variable = || {
            let differentiates = usage.differentiated_by.iter().any(|by| letter(by) == Some('π'));
            self.scope.document && (differentiates || usage.variables.contains(&name.stem))
        };
        if self.is_euler(name) {
            return Ok(Some(Term::number(1).apply(Function::Exp)));
        }
        if name.is("π") && *symbol.spelling() == name.stem && name.stem.font == Font::Plain && !is_variable() {
            return Ok(Some(Term::new(Node::Pi)));
        }
        if let (true, [i, j]) = (name.is("δ") && symbol.spelling().superscript.is_empty(), &indices[..]) {
            return Ok(Some(Term::new(Node::Delta(i.clone(), j.clone()))));
        }
        if let Some(size) = self.identity(name) {
            let size = size.map_or_else(|| Ok(self.scope.unknown_size()), |size| self.term(size))?;
            return Ok(Some(Term::new(Node::Identity(size))));
        }
        let own_kind = symbol.kind().shape.is_some() || !symbol.spelling().superscript.is_empty();
        if let Some(entry) = self.entry_of_member(symbol, indices) {
            return Ok(Some(entry));
        }
        let Some((sub, shape)) = name.sub.zip(self.scope.shape_of(&name.stem)).filter(|_| !own_kind) else {
            return Ok(None);
        };
        let parts = self.subscript_parts(&name.stem, sub);
        let is_entry = |part: &Cow<Tree>| match &part.form {
            Form::Letter(letter) => {
                usage.is_index(*letter) || self.scope.symbol(Spelling::plain(&letter.to_string())).kind().integer
            }
            _ => usage.can_be_entry(part),
        };
        if parts.len() != indices.len() && (self.scope.document || !parts.iter().all(is_entry)) {
            return Ok(None);
        }
        let indices = self.terms(parts.iter().map(|part| &**part))?;
        Ok(shape::entry(&Term::name(&self.scope.symbol(name.stem.clone())), shape, &indices))
    }

    /// xᵢⱼ is an entry of the vector xᵢ, and xⱼ⁽ⁱ⁾ one of x⁽ⁱ⁾.
    fn entry_of_member(&self, name: &Symbol, indices: &[Term]) -> Option<Term> {
        let (true, [first, second], None) = (self.scope.matrices, indices, &name.kind().shape) else { return None };
        let mut family = name.spelling().clone();
        family.subscript.pop_if(|part| part == HOLE)?;
        let (member, entry) = if family.subscript.is_empty() { (second, first) } else { (first, second) };
        let shape = self.scope.shape_of(&family)?;
        let vector = Term::new(Node::Name(self.scope.symbol(family.clone()), vec![member.clone()]));
        shape::entry(&vector, shape, std::slice::from_ref(entry))
    }

    /// The size, if any is written, of an I in a file with matrices.
    fn identity<'t>(&self, name: &Written<'t>) -> Option<Option<&'t Tree>> {
        if !name.is("I")
            || !self.scope.matrices
            || name.stem.font == Font::Calligraphic
            || self.scope.is_declared(&name.stem)
        {
            return None;
        }
        match name.sub.map(|sub| (sub, &sub.form)) {
            None => Some(None),
            Some((_, Form::Product(sizes))) if matches!(&sizes[..], [a, b] if a.tree == b.tree) => {
                Some(Some(&sizes[0].tree))
            }
            Some((_, Form::Word(_) | Form::List(_) | Form::Compared(..) | Form::Bracket(..))) => None,
            Some((size, _)) => (self.scope.usage.parts(&name.stem, size).len() == 1
                || !super::written::any(size, &mut |part| letter(part) == Some('i')))
            .then_some(Some(size)),
        }
    }
}

/// β*, x⁺ and x^new are names.
fn is_superscript_label(sup: &Tree) -> bool {
    match &sup.form {
        Form::Mark(mark) => !matches!(mark, '⊤' | '∞'),
        Form::Word(word) => word != "T" && word != "t",
        Form::Text(_) => true,
        Form::Bracket(_, inside) => matches!(inside.form, Form::Word(_)),
        Form::Product(row) => {
            row.iter().all(|part| matches!(part.tree.form, Form::Mark('*')))
                || ["new", "old", "OLS", "MLE", "opt"].contains(&label(sup).as_str())
        }
        _ => false,
    }
}
