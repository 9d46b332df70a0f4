//! Definitions, and their unfolding into [`Node::Defined`].
//!
//! A body is kept as it was given and unfolded at each use, so a name may be defined after one that mentions it.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::term::{Call, Defined, FactId, Node, Operator, Symbol, Term};

/// The most nodes that unfolding may add to one term.
const MOST_UNFOLDED: usize = 200_000;

/// The deepest that a term may get by unfolding.
const DEEPEST: usize = 600;

/// Where the serials of renamed parameters start, clear of those of binders.
pub const FIRST_SERIAL: u32 = 1 << 30;

/// Why a term can't be unfolded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfoldable {
    TooLarge,
    /// It is differentiated by one member of a defined family, beside others.
    DefinedVariable,
    /// It is dy/dx, where both are given in terms of t.
    Parametric,
}

impl std::fmt::Display for Unfoldable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Unfoldable::TooLarge => "the definitions unfold beyond the limit on the size of a step",
            Unfoldable::DefinedVariable => "sumwise can't differentiate by one member of a defined family",
            Unfoldable::Parametric => "both are defined by a third name: differentiate each by that, and divide",
        })
    }
}

#[derive(Clone, Debug)]
struct Definition {
    /// The indices or arguments of the left side: each a name, its square (σ²), or something to match as it is.
    patterns: Vec<Term>,
    body: Term,
    fact: FactId,
}

/// The definitions in force.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    /// The latest is last.
    by_name: FxHashMap<Symbol, Vec<Definition>>,
    serials: Cell<u32>,
}

/// The name and the indices or arguments of what can be defined: a name, a call or a bar.
pub fn head_of(term: &Term) -> Option<(&Symbol, &[Term])> {
    match &**term {
        Node::Name(symbol, arguments) | Node::Call(Call { function: symbol, arguments, .. }) => {
            Some((symbol, arguments))
        }
        Node::Defined(defined) => head_of(&defined.written),
        _ => None,
    }
}

/// The name that `pattern` leaves open, if any.
fn parameter(pattern: &Term) -> Option<&Symbol> {
    match &**pattern {
        Node::Name(symbol, indices) if indices.is_empty() => Some(symbol),
        Node::Pow(base, exponent) if *exponent == Term::number(2) => parameter(base),
        _ => None,
    }
}

impl Definitions {
    /// Lets `head` stand for `body`. Plain names among its indices or arguments are parameters.
    pub fn define(&mut self, head: &Term, body: Term, fact: FactId) {
        let Some((symbol, patterns)) = head_of(head) else { return };
        let definitions = self.by_name.entry(symbol.clone()).or_default();
        let same = |(a, b): (&Term, &Term)| a == b || (parameter(a).is_some() && parameter(b).is_some());
        definitions.retain(|old| old.patterns.len() != patterns.len() || !old.patterns.iter().zip(patterns).all(same));
        definitions.push(Definition { patterns: patterns.to_vec(), body, fact });
    }

    pub fn forget(&mut self, symbol: &Symbol) {
        self.by_name.remove(symbol);
    }

    pub fn defines(&self, symbol: &Symbol) -> bool {
        self.by_name.contains_key(symbol)
    }

    /// `term` with every defined name unfolded, except inside its own definition.
    pub fn unfold(&self, term: &Term) -> Result<Term, Unfoldable> {
        if self.by_name.is_empty() || !self.touches(term) {
            return Ok(term.clone());
        }
        let mut unfolding = Unfolding { definitions: self, hidden: Vec::new(), size: 0, depth: 0, failure: None };
        let unfolded = unfolding.term(term);
        unfolding.failure.map_or(Ok(unfolded), Err)
    }

    fn touches(&self, term: &Term) -> bool {
        term.any(&mut |part| head_of(part).is_some_and(|(symbol, _)| self.defines(symbol)))
    }

    fn fresh(&self, like: &Symbol) -> Symbol {
        self.serials.set((self.serials.get() + 1) % FIRST_SERIAL);
        let mut spelling = like.spelling().clone();
        spelling.subscript.retain(|part| part != crate::term::HOLE);
        spelling.superscript.retain(|part| part != crate::term::HOLE);
        Symbol::bound(spelling, like.kind().clone(), FIRST_SERIAL + self.serials.get())
    }
}

struct Unfolding<'a> {
    definitions: &'a Definitions,
    /// Names that stay as they are here: parameters, variables of differentiation, and those being unfolded.
    hidden: Vec<Symbol>,
    size: usize,
    depth: usize,
    failure: Option<Unfoldable>,
}

impl<'a> Unfolding<'a> {
    fn term(&mut self, term: &Term) -> Term {
        self.size += usize::from(!self.hidden.is_empty());
        if self.size > MOST_UNFOLDED || self.depth > DEEPEST {
            self.failure = Some(Unfoldable::TooLarge);
        }
        if self.failure.is_some() {
            return term.clone();
        }
        self.depth += 1;
        let unfolded = match &**term {
            Node::Name(..) | Node::Call(_) => {
                let written = term.map(&mut |part| self.term(part));
                self.used(&written).unwrap_or(written)
            }
            Node::Defined(defined) => self.again(term, defined),
            Node::Derivative(..) => self.derivative(term),
            Node::At { body, variable, value } => {
                let body = self.hiding([variable], |this| this.term(body));
                Term::new(Node::At { body, variable: variable.clone(), value: self.term(value) })
            }
            _ => term.map(&mut |part| self.term(part)),
        };
        self.depth -= 1;
        unfolded
    }

    fn hiding<'s>(
        &mut self,
        names: impl IntoIterator<Item = &'s Symbol>,
        work: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let outside = self.hidden.len();
        self.hidden.extend(names.into_iter().cloned());
        let result = work(self);
        self.hidden.truncate(outside);
        result
    }

    /// A definition that is already unfolded stays, but one by convention gives way to the author's.
    fn again(&mut self, term: &Term, defined: &Defined) -> Term {
        let own = defined.fact.is_none().then(|| self.used(term)).flatten();
        own.unwrap_or_else(|| {
            let name = head_of(term).map(|(symbol, _)| symbol);
            let body = self.hiding(name.filter(|_| defined.fact.is_some()), |this| this.term(&defined.body));
            Term::new(Node::Defined(Defined { body, ..defined.clone() }))
        })
    }

    fn definition(&self, term: &Term) -> Option<&'a Definition> {
        let (symbol, arguments) = head_of(term)?;
        let fits = |(pattern, argument): (&Term, &Term)| parameter(pattern).is_some() || pattern == argument;
        let definitions = self.definitions.by_name.get(symbol).filter(|_| !self.hidden.contains(symbol))?;
        definitions.iter().rev().find(|definition| {
            definition.patterns.len() == arguments.len() && definition.patterns.iter().zip(arguments).all(fits)
        })
    }

    /// The unfolding of a name, call or bar whose arguments are unfolded already.
    fn used(&mut self, term: &Term) -> Option<Term> {
        let definition = self.definition(term)?;
        let (symbol, arguments) = head_of(term)?;
        let places: &[usize] = if let Node::Call(call) = &**term { &call.derivatives } else { &[] };
        let by = places.iter().map(|&place| definition.patterns.get(place).filter(|by| parameter(by).is_some()));
        let by = by.collect::<Option<Vec<_>>>()?;

        let hidden = definition.patterns.iter().filter_map(parameter).chain([symbol]);
        let body = self.hiding(hidden, |this| this.term(&definition.body));
        let body = by.into_iter().fold(body, |body, by| Term::new(Node::Derivative(body, by.clone())));
        let body = self.applied(body, &definition.patterns, arguments);
        let (written, mean_of) = match &**term {
            Node::Defined(bar) => (bar.written.clone(), bar.mean_of.clone().filter(|_| is_scaled_sum(&body))),
            _ => (term.clone(), None),
        };
        Some(Term::new(Node::Defined(Defined { written, mean_of, body, fact: Some(definition.fact) })))
    }

    /// Puts the arguments for the parameters, all at once.
    fn applied(&mut self, body: Term, patterns: &[Term], arguments: &[Term]) -> Term {
        let changes = patterns.iter().zip(arguments).filter(|(pattern, argument)| pattern != argument);
        let changes: Vec<_> =
            changes.filter_map(|(pattern, argument)| Some((parameter(pattern)?, pattern, argument))).collect();
        let mut body = body;
        let mut values = Vec::new();
        for &(name, pattern, argument) in &changes {
            let value = match (&**pattern, &**argument) {
                (Node::Pow(_, two), Node::Pow(base, exponent)) if two == exponent => base.clone(),
                (Node::Pow(..), _) => argument.clone().apply(crate::term::Function::Sqrt),
                _ => argument.clone(),
            };
            let mut name = name.clone();
            if changes.len() > 1 {
                let fresh = self.definitions.fresh(&name);
                body = body.substitute(&name, &Term::name(&fresh));
                name = fresh;
            }
            values.push((name, value));
        }
        for (name, value) in &values {
            let (mut uses, mut size) = (0, 0);
            body.each(&mut |part| uses += usize::from(part.head() == Some(name)));
            value.each(&mut |_| size += 1);
            self.size += uses * (size - 1);
            if self.size > MOST_UNFOLDED {
                self.failure = Some(Unfoldable::TooLarge);
                break;
            }
            body = body.substitute(name, value);
        }
        body
    }

    /// A derivative by a defined name is taken first, and the definition is put in after.
    fn derivative(&mut self, term: &Term) -> Term {
        let Node::Derivative(body, by) = &**term else { return term.clone() };
        let name = match &**by {
            Node::Pow(base, _) => base,
            _ => by,
        };
        let Some((symbol, indices)) = head_of(name).filter(|_| self.definition(name).is_some()) else {
            return term.map(&mut |part| self.term(part));
        };
        let (body, value) = (self.hiding([symbol], |this| this.term(body)), self.term(name));
        let is_shared =
            &mut |part: &Term| part.head().is_some_and(|shared| shared.serial() == 0 && value.mentions(shared));
        if !body.mentions(symbol) && body.any(is_shared) {
            self.failure = Some(Unfoldable::Parametric);
        }
        let inside = Term::new(Node::Derivative(body, by.clone()));
        if indices.is_empty() && name.head().is_some() {
            return Term::new(Node::At { body: inside, variable: symbol.clone(), value });
        }
        let variable = self.definitions.fresh(symbol);
        let inside = inside.replace(&mut |part| (part == name).then(|| Term::name(&variable)));
        if inside.mentions(symbol) {
            self.failure = Some(Unfoldable::DefinedVariable);
        }
        Term::new(Node::At { body: inside, variable, value })
    }
}

/// Whether `term` has the form of a mean: (1/n)·Σxᵢ or Σxᵢ/n.
fn is_scaled_sum(term: &Term) -> bool {
    let is_sum = |term: &Term| matches!(**term, Node::Big(Operator::Sum, ..));
    let is_size = |term: &Term| head_of(term).is_some();
    match &**term {
        Node::Div(sum, size) => is_sum(sum) && is_size(size),
        Node::Mul(factors) => matches!(&factors[..], [scale, sum]
            if is_sum(sum) && matches!(&**scale, Node::Div(one, size) if *one == Term::number(1) && is_size(size))),
        _ => false,
    }
}
