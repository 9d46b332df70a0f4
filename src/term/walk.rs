//! Visiting and rebuilding terms. Rebuilding takes a `dyn` closure, for a copy of it for each caller is 4 kB.

use smallvec::SmallVec;

use super::{Binder, Call, Defined, NameFilter, Node, Range, Shape, Sorts, Symbol, Term};

impl Node {
    /// Calls `visit` on each direct part that bears on the value. A definition's is its body.
    pub fn each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        match self {
            Node::Number(_) | Node::Pi | Node::Infinity => {}
            Node::Name(_, terms) | Node::Add(terms) | Node::Mul(terms) | Node::Call(Call { arguments: terms, .. }) => {
                terms.iter().for_each(visit);
            }
            Node::Neg(a) | Node::Apply(_, a) | Node::Expectation(a) | Node::Identity(a) => visit(a),
            Node::Defined(defined) => visit(&defined.body),
            Node::Div(a, b)
            | Node::Pow(a, b)
            | Node::Binomial(a, b)
            | Node::Delta(a, b)
            | Node::Derivative(a, b)
            | Node::Covariance(a, b)
            | Node::At { body: a, value: b, .. }
            | Node::Filled(_, Shape { rows: a, columns: b }) => [a, b].into_iter().for_each(visit),
            Node::Entry(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Node::Grid(rows) => rows.iter().flatten().for_each(visit),
            Node::Big(_, binder, body) => {
                match &binder.range {
                    Range::Between(low, high) => [low, high].into_iter().for_each(&mut *visit),
                    Range::Over(set) => visit(set),
                }
                binder.conditions.iter().flat_map(|c| [&c.lhs, &c.rhs]).for_each(&mut *visit);
                visit(body);
            }
        }
    }

    /// The symbol of a name, or of an unknown function.
    pub fn head(&self) -> Option<&Symbol> {
        match self {
            Node::Name(symbol, _) | Node::Call(Call { function: symbol, .. }) => Some(symbol),
            _ => None,
        }
    }
}

impl Term {
    /// Calls `visit` on this term and every part of it, outermost first.
    pub fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        visit(self);
        self.each_child(&mut |child| child.each(visit));
    }

    pub fn any(&self, test: &mut impl FnMut(&Term) -> bool) -> bool {
        let mut found = test(self);
        self.each_child(&mut |child| found = found || child.any(test));
        found
    }

    /// Whether it is a name without indices.
    pub fn is_bare_name(&self) -> bool {
        matches!(&**self, Node::Name(_, indices) if indices.is_empty())
    }

    pub fn mentions(&self, symbol: &Symbol) -> bool {
        let mut found = self.head() == Some(symbol);
        if self.names().may_meet(NameFilter::of(symbol)) {
            self.each_child(&mut |child| found = found || child.mentions(symbol));
        }
        found
    }

    /// The same node over changed parts. If none changes it is this very term, which memo tables know again.
    pub fn map(&self, change: &mut dyn FnMut(&Term) -> Term) -> Term {
        let mut differs = false;
        if let Node::Name(_, parts) | Node::Add(parts) | Node::Mul(parts) = &**self {
            // Most stay as they are, and need no new list.
            let changed: SmallVec<[Term; 8]> = parts.iter().map(change).collect();
            differs = changed.iter().zip(parts).any(|(new, old)| new.address() != old.address());
            return match &**self {
                _ if !differs => self.clone(),
                Node::Name(symbol, _) => Term::new(Node::Name(symbol.clone(), changed.into_vec())),
                Node::Add(_) => Term::new(Node::Add(changed.into_vec())),
                _ => Term::new(Node::Mul(changed.into_vec())),
            };
        }
        let node = self.over(&mut |part| {
            let changed = change(part);
            differs |= changed.address() != part.address();
            changed
        });
        node.filter(|_| differs).map_or_else(|| self.clone(), Term::new)
    }

    /// `None` for a node without parts.
    fn over(&self, change: &mut dyn FnMut(&Term) -> Term) -> Option<Node> {
        let mut all = |terms: &[Term]| terms.iter().map(&mut *change).collect::<Vec<_>>();
        Some(match &**self {
            Node::Number(_) | Node::Pi | Node::Infinity => return None,
            Node::Name(_, indices) if indices.is_empty() => return None,
            Node::Name(symbol, indices) => Node::Name(symbol.clone(), all(indices)),
            Node::Add(terms) => Node::Add(all(terms)),
            Node::Mul(factors) => Node::Mul(all(factors)),
            Node::Call(call) => Node::Call(Call { arguments: all(&call.arguments), ..call.clone() }),
            Node::Grid(rows) => Node::Grid(rows.iter().map(|row| all(row)).collect()),
            Node::Neg(a) => Node::Neg(change(a)),
            Node::Apply(function, a) => Node::Apply(*function, change(a)),
            Node::Expectation(a) => Node::Expectation(change(a)),
            Node::Identity(size) => Node::Identity(change(size)),
            Node::Div(a, b) => Node::Div(change(a), change(b)),
            Node::Pow(a, b) => Node::Pow(change(a), change(b)),
            Node::Binomial(a, b) => Node::Binomial(change(a), change(b)),
            Node::Delta(a, b) => Node::Delta(change(a), change(b)),
            Node::Derivative(a, b) => Node::Derivative(change(a), change(b)),
            Node::Covariance(a, b) => Node::Covariance(change(a), change(b)),
            Node::Entry(a, row, column) => Node::Entry(change(a), change(row), change(column)),
            Node::At { body, variable, value } => {
                Node::At { body: change(body), variable: variable.clone(), value: change(value) }
            }
            Node::Filled(entry, Shape { rows, columns }) => {
                Node::Filled(entry.clone(), Shape { rows: change(rows), columns: change(columns) })
            }
            Node::Defined(Defined { written, mean_of, body, fact }) => Node::Defined(Defined {
                written: written.over(change).map_or_else(|| written.clone(), Term::new),
                mean_of: mean_of.as_ref().map(&mut *change),
                body: change(body),
                fact: *fact,
            }),
            Node::Big(operator, binder, body) => {
                let range = match &binder.range {
                    Range::Between(low, high) => Range::Between(change(low), change(high)),
                    Range::Over(set) => Range::Over(change(set)),
                };
                let conditions = binder.conditions.iter().map(|condition| condition.map(&mut *change)).collect();
                let variable = binder.variable.clone();
                Node::Big(*operator, Binder { variable, range, conditions, written: binder.written }, change(body))
            }
        })
    }

    /// Replaces each outermost part for which `replacement` gives a term.
    pub fn replace(&self, replacement: &mut dyn FnMut(&Term) -> Option<Term>) -> Term {
        replacement(self).unwrap_or_else(|| self.map(&mut |child| child.replace(replacement)))
    }

    /// Puts `value` for the name `variable`, which has no indices. A derivative by it is taken first.
    pub fn substitute(&self, variable: &Symbol, value: &Term) -> Term {
        let sought = NameFilter::of(variable);
        self.replace(&mut |term| match &**term {
            _ if !term.names().may_meet(sought) && !term.has(Sorts::DEFINED) => Some(term.clone()),
            Node::Name(symbol, _) if symbol == variable => Some(value.clone()),
            Node::Derivative(_, by) if is_power_of(by, variable) => {
                Some(Term::new(Node::At { body: term.clone(), variable: variable.clone(), value: value.clone() }))
            }
            Node::At { body, variable: inner, value: at } if inner == variable => {
                let value = at.substitute(variable, value);
                Some(Term::new(Node::At { body: body.clone(), variable: variable.clone(), value }))
            }
            Node::Big(_, binder, _) if binder.variable == *variable => Some(term.clone()),
            _ => None,
        })
    }
}

fn is_power_of(term: &Term, variable: &Symbol) -> bool {
    match &**term {
        Node::Pow(base, _) => is_power_of(base, variable),
        _ => term.head() == Some(variable),
    }
}
