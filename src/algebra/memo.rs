//! Reading each term once. A normal form is kept as long as the variables and the facts around it stay the same.

use rustc_hash::FxHashMap;

use super::engine::{Algebra, Outcome};
use super::knowledge::Source;
use super::poly::{Id, Poly};
use super::signs::Signs;
use crate::laws::LawSet;
use crate::term::{Function, Node, Range, Symbol, Term};

/// How many terms are remembered by their form, and not just by their address.
const MOST_RECURRING: usize = 24;

/// What needn't be read again. Terms are known by their addresses, and are kept so that those are.
#[derive(Default)]
pub struct Memo {
    /// Normal forms of terms without outer variables, with the laws that made them.
    terms: FxHashMap<usize, (Term, Poly, LawSet)>,
    /// Those of names such as b and x₁,ᵢ, with the index that the variable stood for.
    names: FxHashMap<(usize, Option<Id>), (Term, Poly)>,
    /// The first quotients, inverses and functions outside any binder. A step often has each on both sides.
    recurring: Vec<(Term, Poly)>,
    /// The last outermost range from a number to a name, with its index.
    pub range: Option<(Range, Id)>,
}

impl Memo {
    /// Forgets each normal form that may have taken other laws than these.
    pub fn keep_within(&mut self, laws: LawSet) {
        self.terms.retain(|_, (.., fired)| fired.union(laws) == laws);
        self.recurring.clear();
    }
}

/// Whether reading `term` takes factors, signs or a determinant.
fn is_dear(term: &Term) -> bool {
    match &**term {
        Node::Pow(_, second) | Node::Div(_, second) => second.as_number().is_none(),
        Node::Apply(function, _) => *function != Function::Transpose,
        _ => false,
    }
}

impl Algebra {
    pub fn normalise(&mut self, term: &Term) -> Outcome<Poly> {
        let is_large = match &**term {
            Node::Add(terms) => terms.len() > 16,
            node => matches!(node, Node::Defined(_) | Node::Big(..) | Node::Expectation(_) | Node::Covariance(..)),
        };
        if !is_large && self.reading.bound.is_empty() && self.reading.source.is_none() && is_dear(term) {
            return self.read_once(term);
        }
        // Where a free name is bound for a while, the same term means something else.
        if !is_large || self.reading.bound.iter().any(|bound| bound.0.serial() == 0) {
            return self.read(term);
        }
        if let Some((_, poly, fired)) = self.reading.memo.terms.get(&term.address()) {
            self.fired = self.fired.union(*fired);
            return Ok(poly.clone());
        }
        let outer = std::mem::replace(&mut self.reading.reached, usize::MAX);
        let before = std::mem::replace(&mut self.fired, LawSet::NONE);
        let poly = self.read(term);
        let fired = self.fired;
        self.fired = fired.union(before);
        let poly = poly?;
        if self.reading.reached > self.reading.bound.len() {
            self.reading.memo.terms.insert(term.address(), (term.clone(), poly.clone(), fired));
        }
        self.reading.reached = self.reading.reached.min(outer);
        Ok(poly)
    }

    fn read_once(&mut self, term: &Term) -> Outcome<Poly> {
        if let Some((_, poly)) = self.reading.memo.recurring.iter().find(|(known, _)| known == term) {
            return Ok(poly.clone());
        }
        let poly = self.read(term)?;
        if self.reading.memo.recurring.len() < MOST_RECURRING {
            self.reading.memo.recurring.push((term.clone(), poly.clone()));
        }
        Ok(poly)
    }

    /// The name `term`, which is read only once if its indices are numbers or the innermost variable.
    pub fn read_name(&mut self, term: &Term, symbol: &Symbol, indices: &[Term]) -> Outcome<Poly> {
        let innermost = self.reading.bound.last();
        let is_innermost = |index: &Term| match (&**index, innermost) {
            (Node::Name(name, its), Some((variable, _))) => name == variable && its.is_empty(),
            _ => false,
        };
        let running = indices.iter().filter(|index| is_innermost(index)).count();
        let is_simple = running + indices.iter().filter(|index| index.as_number().is_some()).count() == indices.len();
        // Without indices it may be the variable itself.
        let is_free = symbol.serial() == 0 && (innermost.is_none() || !indices.is_empty());
        if !is_simple || !is_free || symbol.kind().shape.is_some() {
            return self.name(symbol, indices);
        }
        let key = (term.address(), innermost.filter(|_| running > 0).map(|bound| bound.1));
        if let Some((_, poly)) = self.reading.memo.names.get(&key) {
            if running > 0 {
                self.reading.reached = self.reading.reached.min(self.reading.bound.len());
            }
            return Ok(poly.clone());
        }
        let poly = self.name(symbol, indices)?;
        self.reading.memo.names.insert(key, (term.clone(), poly.clone()));
        Ok(poly)
    }

    /// A size, which is at least 1.
    pub fn dimension(&mut self, size: &Term) -> Outcome<Id> {
        if let Some((_, poly, _)) = self.reading.memo.terms.get(&size.address()) {
            return Ok(self.atoms.value(poly));
        }
        let poly = self.normalise(size)?;
        if self.atoms.reach(&poly).indices == 0 {
            self.note(poly.offset(-1), Signs::AT_LEAST_ZERO, Source::Facts(0))?;
            self.reading.memo.terms.insert(size.address(), (size.clone(), poly.clone(), LawSet::NONE));
        }
        Ok(self.atoms.value(&poly))
    }
}
