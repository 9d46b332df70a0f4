//! A bar with no definition is the mean.

use super::resolve::{Resolved, Resolver};
use super::shape::is_one;
use super::written::{Written, is_usual_index, letter};
use crate::syntax::{Big, Form, Notation, Tree, show};
use crate::term::{Accent, Binder, Defined, HOLE, Kind, Node, Operator, Range, Spelling, Symbol, Term};

/// The serial of the index of x̄. A mean has no free index, so all can share one, and equal bars are equal terms.
const MEAN_SERIAL: u32 = u32::MAX;

/// The bar over `summand`, whose index runs over the range of `binder` from 1.
pub fn mean(binder: &Binder, summand: &Term) -> Term {
    let size = match &binder.range {
        Range::Between(_, size) | Range::Over(size) => size.clone(),
    };
    let index = mean_index();
    let summand = summand.substitute(&binder.variable, &Term::name(&index));
    let is_only_index = |indices: &[Term]| matches!(indices, [only] if only.head() == Some(&index));
    let mut spelling = match &*summand {
        Node::Name(family, indices) if is_only_index(indices) && family.spelling().subscript.len() == 1 => {
            Spelling { subscript: Vec::new(), ..family.spelling().clone() }
        }
        Node::Entry(vector, ..) if vector.head().is_some() => {
            vector.head().map(Symbol::spelling).cloned().unwrap_or_default()
        }
        _ => Spelling::plain(&show(&summand, Notation::Unicode)),
    };
    spelling.accents.push(Accent::Bar);
    mean_named(Term::name(&Symbol::new(spelling, Kind::default())), summand, size)
}

fn mean_index() -> Symbol {
    Symbol::bound(Spelling::plain("i"), Kind { integer: true, ..Kind::default() }, MEAN_SERIAL)
}

fn mean_named(written: Term, summand: Term, size: Term) -> Term {
    let range = Range::Between(Term::number(1), size.clone());
    let binder = Binder { variable: mean_index(), range, conditions: Vec::new(), written: false };
    let body = Term::new(Node::Big(Operator::Sum, binder, summand.clone())) / size;
    Term::new(Node::Defined(Defined { written, mean_of: Some(summand), body, fact: None }))
}

impl Resolver<'_> {
    /// x̄ and X̄ₙ. Beside yᵢⱼ, ȳ and ȳᵢ are names like any other until they are defined.
    pub fn mean_of_name(&mut self, name: &Written, free: &Term) -> Resolved<Option<Term>> {
        if name.stem.accents.last() != Some(&Accent::Bar)
            || free.head().is_some_and(|bar| !bar.spelling().superscript.is_empty())
        {
            return Ok(None);
        }
        let mut stem = name.stem.clone();
        stem.accents.pop();
        let usage = &self.scope.usage;
        if self.scope.document
            && let Some(mean) = self.dotted_mean(&stem, name, free)?
        {
            return Ok(Some(mean));
        }
        let is_family = usage.family(&stem, 1).is_some();
        let is_unseen = !usage.families.contains_key(&stem) && !usage.raised.contains(&stem);
        if !is_family && !(is_unseen && (!self.scope.document || usage.wide_bars)) {
            return Ok(None);
        }
        let is_size = |sub: &Tree| match &sub.form {
            Form::Sum(terms) => terms.first().and_then(|first| letter(&first.tree)),
            _ => letter(sub),
        };
        let size = match name.sub {
            None => self.length(&stem)?,
            Some(sub) if is_size(sub).is_some_and(|n| n == 'n' || (usage.sizes.contains(&n) && !usage.is_index(n))) => {
                self.term(sub)?
            }
            Some(_) => return Ok(None),
        };
        let summand = self.member(&stem, Term::name(&mean_index()));
        // After `random X̄` alone, X̄ is a variable of its own.
        let (own, members) = (free.head().map(Symbol::kind), summand.head().map(Symbol::kind));
        let is_apart = own.zip(members).is_some_and(|(own, members)| {
            (own.random && !members.random) || (own.shape.is_some() && members.shape.is_none())
        });
        Ok((!is_apart || self.scope.document).then(|| mean_named(free.clone(), summand, size)))
    }

    /// ȳᵢ• is the mean of the yᵢⱼ over j, whose range the document gives.
    fn dotted_mean(&mut self, stem: &Spelling, name: &Written, free: &Term) -> Resolved<Option<Term>> {
        let usage = &self.scope.usage;
        let (Some(sub), Some(member)) = (name.sub, usage.members.get(stem)) else {
            return Ok(None);
        };
        let (parts, letters) = (usage.parts(&name.stem, sub), usage.parts(stem, member));
        let is_dot = |part: &Tree| matches!(part.form, Form::Mark('•' | '·'));
        let (dotted, kept): (Vec<_>, Vec<_>) = letters.iter().zip(&parts).partition(|(_, part)| is_dot(part));
        let has_range = |(index, _): &(&&Tree, _)| letter(index).is_some_and(|index| usage.ranges.contains_key(&index));
        if parts.len() != letters.len()
            || dotted.is_empty()
            || !kept.iter().all(|(_, part)| usage.can_be_entry(part))
            || !dotted.iter().all(has_range)
        {
            return Ok(None);
        }
        let indices = self.terms(kept.iter().map(|(_, part)| **part))?;
        let mut general = Resolver::new(self.scope);
        let mut variables = Vec::new();
        for (index, _) in &kept {
            let hidden = general.free_name(index)?;
            variables.push(general.bind(hidden, true));
        }
        let mut binders = Vec::new();
        for (index, _) in &dotted {
            let sum = Big { operator: Ok(Operator::Sum), lower: Some((**index).clone()), upper: None };
            binders.extend(general.binders(&sum, &[index])?);
        }
        let family = self.scope.symbol(Spelling { subscript: vec![HOLE.into(); letters.len()], ..stem.clone() });
        let summand = Term::new(Node::Name(family, general.terms(letters.iter().copied())?));
        let sum = |body| {
            binders.iter().rev().fold(body, |body, binder| Term::new(Node::Big(Operator::Sum, binder.clone(), body)))
        };
        let mean = sum(summand) / sum(Term::number(1));
        let body =
            variables.iter().zip(&indices).fold(mean, |mean, (variable, index)| mean.substitute(variable, index));
        Ok(Some(Term::new(Node::Defined(Defined { written: free.clone(), mean_of: None, body, fact: None }))))
    }

    /// The bar over xy, x² or yᵢ.
    pub fn wide_bar(&mut self, inner: &Tree) -> Resolved {
        let index = Term::name(&mean_index());
        let mut first: Option<Spelling> = None;
        let inside = self.term(inner)?;
        let is_index = |term: &Term| term.head().is_some_and(|i| i.spelling().letters.chars().all(is_usual_index));
        let usage = &self.scope.usage;
        let summand = inside.replace(&mut |part| match &**part {
            Node::Defined(_) => Some(part.clone()),
            Node::Name(family, indices) if matches!(&indices[..], [only] if is_index(only)) => {
                first.get_or_insert_with(|| Spelling { subscript: Vec::new(), ..family.spelling().clone() });
                Some(Term::new(Node::Name(family.clone(), vec![index.clone()])))
            }
            Node::Name(symbol, indices) if indices.is_empty() && symbol.serial() == 0 => {
                let stem = symbol.spelling();
                let is_data = usage.family(stem, 1).is_some() || "uvwxyzUVWXYZ".contains(&*stem.letters);
                (is_data && stem.subscript.is_empty()).then(|| {
                    first.get_or_insert_with(|| stem.clone());
                    self.member(stem, index.clone())
                })
            }
            _ => None,
        });
        let Some(first) = first else {
            self.guessing("it is unclear what a bar means");
            return Ok(self.unknown("bar", vec![inside], None));
        };
        let range = Range::Between(Term::number(1), self.length(&first)?);
        Ok(mean(&Binder { variable: mean_index(), range, conditions: Vec::new(), written: false }, &summand))
    }

    /// xᵢ, as a member of a family or an entry of a vector.
    fn member(&self, stem: &Spelling, index: Term) -> Term {
        let family = self.scope.symbol(Spelling { subscript: vec![HOLE.into()], ..stem.clone() });
        if family.kind().shape.is_none() && self.scope.shape_of(stem).is_some_and(|shape| is_one(&shape.columns)) {
            return Term::new(Node::Entry(Term::name(&self.scope.symbol(stem.clone())), index, Term::number(1)));
        }
        Term::new(Node::Name(family, vec![index]))
    }

    /// How many members a family has.
    fn length(&mut self, stem: &Spelling) -> Resolved {
        let usage = &self.scope.usage;
        let range = usage
            .ranges
            .get(&'i')
            .filter(|(start, _)| usage.mean_size.is_none() && super::written::is_number(start, "1"));
        match (usage.lengths.get(stem), self.scope.shape_of(stem), range) {
            (Some(length), ..) => self.term(length),
            (None, Some(shape), _) if is_one(&shape.columns) => Ok(shape.rows.clone()),
            (.., Some((_, end))) => self.term(end),
            _ => self.usual_size(),
        }
    }
}
