//! Declarations: kinds of names, definitions and hypotheses.

use super::calculus::varied;
use super::resolve::{Resolved, Resolver, unreadable};
use super::shape::Shapes;
use super::usage::whole_numbers;
use super::written::{Written, any, argument, factors, items, letter, raised};
use super::{Fault, Scope, head_of, parsed, sign_of};
use crate::syntax::{Chain, Connective, Declaration, Form, Formula, Tree};
use crate::term::{
    Binder, Claim, FactId, Function, Kind, Node, Range, Relation, Shape, Sign, Spelling, Statement, Symbol, Term,
};

/// What a `let` comes to.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// `head` stands for `body`, in which nothing is unfolded.
    Definition { head: Term, body: Term },
    /// Its left side is no new name (`x₁`, a recurrence), so it is a hypothesis.
    Equation(Statement),
}

/// "for all i" and "for i = 1, …, n" say what a free index says already.
fn is_for_all(chain: &Chain) -> bool {
    let has_dots = |tree: &Tree| any(tree, &mut |part| part.form == Form::Dots);
    chain.connective == Connective::For
        && (chain.links.is_empty() || chain.links.iter().flat_map(|link| &link.side).any(has_dots))
}

impl Scope {
    /// Gives names the kinds that `declaration` states, and returns those whose meaning has changed.
    pub fn declare(&mut self, declaration: &Declaration) -> Resolved<Vec<Symbol>> {
        match declaration {
            Declaration::Integer(names) => self.declare_all(names, |kind| kind.integer = true),
            Declaration::Random(names) | Declaration::Independent(names) => {
                self.declare_all(names, |kind| kind.random = true)
            }
            Declaration::Function(names) => self.declare_all(names, |_| {}),
            Declaration::Shaped { names, rows, columns } => {
                let mut sizes = Vec::new();
                [rows].into_iter().chain(columns).for_each(|size| whole_numbers(size, &mut sizes));
                self.usage.sizes.extend(sizes.iter().filter_map(|size| letter(size)));
                self.usage.counts.extend([rows].into_iter().chain(columns).filter_map(letter));
                self.mark_integers(sizes);
                let size = |size: &Tree| match self.read(size)?.folded {
                    term if term.as_number().is_some_and(|size| !size.is_int() || size.is_zero()) => {
                        unreadable(size, "expected a size: a name, or a whole number from 1")
                    }
                    term => Ok(term),
                };
                let shape = Shape { rows: size(rows)?, columns: columns.as_ref().map_or(Ok(Term::number(1)), size)? };
                let shape = Shapes::default().settled(&shape);
                self.declare_all(names, |kind| kind.shape = shape.clone())
            }
            Declaration::Let(_) | Declaration::Assume(_) | Declaration::Invertible(_) => Ok(Vec::new()),
        }
    }

    fn declare_all(&mut self, names: &[Tree], change: impl Fn(&mut Kind)) -> Resolved<Vec<Symbol>> {
        let mut changed = Vec::new();
        for name in names {
            let Some(symbol) = self.name(name)?.head().cloned() else { continue };
            if self.document && symbol.spelling().letters == "I" {
                continue;
            }
            if self.set_kind(symbol.spelling(), &change) | self.declared.insert(symbol.spelling().clone()) {
                changed.push(symbol);
            }
        }
        Ok(changed)
    }

    /// A name in a declaration. A function may have its arguments after it.
    fn name(&self, tree: &Tree) -> Resolved {
        let tree = self.words.respell(tree);
        let row = factors(&tree);
        let is_name = row.len() == 1 || (row.len() == 2 && argument(row.get(1)).is_some());
        let mut resolver = Resolver::new(self);
        match Written::of(row[0].tree).filter(|_| is_name) {
            Some(name) if resolver.spell(&name)?.sup.is_none() => resolver.free_name(row[0].tree),
            _ => unreadable(&tree, "expected a name"),
        }
    }

    /// What `declaration` takes to be true. A `let` states nothing: see [`Scope::meaning`].
    pub fn statements(&self, declaration: &Declaration) -> Resolved<Vec<Statement>> {
        match declaration {
            Declaration::Assume(formula) => self.hypotheses(formula),
            Declaration::Invertible(matrix) => {
                let term = self.resolve(matrix)?;
                let relation = self.relate(&term.clone().pow(-Term::number(1)), Sign::Equal, &Term::number(0));
                relation.map_err(|fault| Fault { span: matrix.span.clone(), ..fault })?;
                let is_matrix = Shapes::default().of(&term).is_ok_and(|shape| shape.is_some());
                Ok(vec![if is_matrix {
                    Statement::Invertible(term)
                } else {
                    Relation::with_zero(term, Sign::Unequal).into()
                }])
            }
            Declaration::Independent(names) => {
                let symbols = names.iter().map(|name| self.independent(name)).collect::<Resolved<_>>()?;
                Ok(vec![Statement::Independent(symbols)])
            }
            _ => Ok(Vec::new()),
        }
    }

    fn independent(&self, name: &Tree) -> Resolved<Symbol> {
        let term = self.name(name)?;
        match head_of(&term) {
            Some((symbol, _)) if self.definitions.defines(symbol) => {
                unreadable(name, "a defined name can't be declared independent")
            }
            Some((symbol, indices))
                if indices.iter().all(|index| index.head().is_some_and(|index| self.is_index(index))) =>
            {
                Ok(symbol.clone())
            }
            _ => unreadable(name, "only a whole family can be declared independent, as in `independent Xᵢ`"),
        }
    }

    fn hypotheses(&self, formula: &Formula) -> Resolved<Vec<Statement>> {
        let mut statements = Vec::new();
        // In `a, b > 0`, each name takes the relation.
        let mut listed: Vec<&Tree> = Vec::new();
        for chain in formula.chains.iter().take_while(|chain| !is_for_all(chain)) {
            let is_joined = matches!(chain.connective, Connective::None | Connective::Comma | Connective::And);
            let Some(first) = chain.first.as_ref().filter(|_| is_joined) else {
                return Fault::unread(&chain.connective_span, "expected a plain relation, or several joined by `and`");
            };
            listed.extend(items(parsed(first)?));
            for link in &chain.links {
                let (sign, right) = (sign_of(link)?, parsed(&link.side)?);
                let rhs = self.resolve(right)?;
                for left in std::mem::replace(&mut listed, vec![right]) {
                    let relation = self.relate(&self.resolve(left)?, sign, &rhs);
                    statements
                        .push(self.hypothesis(relation.map_err(|fault| Fault { span: right.span.clone(), ..fault })?));
                }
            }
            if !chain.links.is_empty() {
                listed.clear();
            }
        }
        listed.first().map_or(Ok(statements), |bare| unreadable(bare, "expected a relation, such as `> 0`, after this"))
    }

    /// n ≥ 1, for each name in `claim` that counts something elsewhere. A sum in the claim says so itself.
    pub fn counts(&self, claim: &Claim) -> Vec<Statement> {
        let (mut counts, mut bounds): (Vec<&Term>, Vec<&Term>) = Default::default();
        for side in claim.sides().filter(|_| !self.usage.counts.is_empty()) {
            side.each(&mut |part| match &**part {
                Node::Big(_, Binder { range: Range::Between(_, end), .. }, _) if !bounds.contains(&end) => {
                    bounds.push(end)
                }
                Node::Name(name, _) if name.kind().integer && name.serial() == 0 && !counts.contains(&part) => {
                    counts.push(part)
                }
                _ => {}
            });
        }
        let is_count = |name: &Symbol| {
            self.usage.counts.iter().any(|letter| *name.spelling() == Spelling::plain(letter.encode_utf8(&mut [0; 4])))
                && !bounds.iter().any(|end| end.mentions(name))
        };
        counts.retain(|count| count.head().is_some_and(is_count));
        counts.into_iter().map(|count| Relation::new(count.clone(), Sign::AtLeast, Term::number(1)).into()).collect()
    }

    /// `relation`, for all values of its free indices. One that is declared, or is a bound, is a particular number.
    pub fn hypothesis(&self, relation: Relation) -> Statement {
        let is_particular = |index: &Symbol| {
            self.is_declared(index.spelling())
                || index.spelling().letters.chars().any(|letter| self.usage.sizes.contains(&letter))
        };
        self.for_all(relation, |index| self.is_index(index) && !is_particular(index))
    }

    fn for_all(&self, mut relation: Relation, is_general: impl Fn(&Symbol) -> bool) -> Statement {
        let mut free: Vec<Symbol> = Vec::new();
        let mut note = |index: &Term| {
            index.each(&mut |part| match &**part {
                Node::Name(symbol, _) if symbol.serial() == 0 && is_general(symbol) && !free.contains(symbol) => {
                    free.push(symbol.clone())
                }
                _ => {}
            });
        };
        for side in [&relation.lhs, &relation.rhs] {
            side.each(&mut |part| match &**part {
                Node::Entry(_, row, column) => [row, column].into_iter().for_each(&mut note),
                _ => head_of(part)
                    .into_iter()
                    .flat_map(|(name, all)| all.iter().take(name.spelling().holes()))
                    .for_each(&mut note),
            });
        }
        let mut for_all = Vec::new();
        for index in free {
            let variable = self.fresh(index.spelling().clone(), Kind { integer: true, ..Kind::default() });
            relation = relation.map(|side| side.substitute(&index, &Term::name(&variable)));
            for_all.push(variable);
        }
        Statement::Holds { relation, for_all }
    }

    /// What `let left = right` means. `let σ² = …` defines σ as the root.
    pub fn meaning(&self, left: &Tree, right: &Tree) -> Resolved<Meaning> {
        let body = self.read(right)?;
        let left = &*self.words.respell(left);
        let mut resolver = Resolver::new(self);
        let usual = resolver.term(left)?;
        let is_function = |name: &Written| self.usage.habits.get(&name.role()).is_some_and(|habits| habits.declared);
        let is_entry = matches!(*usual, Node::Entry(..)) && resolver.shape(&body.term).is_none();
        let name = Written::of(left).filter(|name| {
            !is_function(name)
                && name.sup.is_none_or(|sup| raised(sup).is_some() || matches!(sup.form, Form::Mark('*')))
        });
        let head = if name.is_some() && !is_entry { resolver.free_name(left)? } else { usual };
        if let Node::Pow(root, two) = &*head
            && *two == Term::number(2)
            && matches!(**root, Node::Name(..))
            && self.is_definable(root, &body.term)
            && resolver.shape(&body.term).is_none()
        {
            return Ok(Meaning::Definition { head: root.clone(), body: body.folded.apply(Function::Sqrt) });
        }
        if self.is_definable(&head, &body.term) {
            return Ok(Meaning::Definition { head, body: body.folded });
        }
        let relation = self
            .relate(&self.resolve(left)?, Sign::Equal, &body.term)
            .map_err(|fault| Fault { span: right.span.clone(), ..fault })?;
        let indices =
            head_of(&head).map(|(name, all)| &all[..name.spelling().holes().min(all.len())]).unwrap_or_default();
        let recurs = |index: &Symbol| indices.iter().any(|own| own.mentions(index) && own.head().is_none());
        Ok(Meaning::Equation(self.for_all(relation, |index| self.is_index(index) || recurs(index))))
    }

    /// Its indices and arguments are distinct names, it isn't part of its own meaning, and it is no matrix's size.
    fn is_definable(&self, head: &Term, body: &Term) -> bool {
        let Some((symbol, arguments)) = head_of(head) else { return false };
        let stem = Spelling { subscript: Vec::new(), ..symbol.spelling().clone() };
        let is_parameter = |(place, argument): (usize, &Term)| {
            let name = match &**varied(argument) {
                Node::Name(name, indices) if indices.is_empty() => name,
                _ => return false,
            };
            let is_hole = place < symbol.spelling().holes() && !self.usage.parametric.contains(&stem);
            (!is_hole || self.is_index(name)) && !arguments[..place].contains(argument)
        };
        let is_own = |part: &Term| match &**part {
            Node::Defined(defined) => defined.written.head() == Some(symbol),
            _ => part.head() == Some(symbol) && std::mem::discriminant(&**part) == std::mem::discriminant(&**head),
        };
        let is_size = || {
            self.symbols
                .values()
                .flat_map(|name| &name.kind().shape)
                .any(|shape| shape.rows.mentions(symbol) || shape.columns.mentions(symbol))
        };
        let is_plain = !matches!(&**head, Node::Call(call) if !call.derivatives.is_empty());
        is_plain
            && arguments.iter().enumerate().all(is_parameter)
            && !body.any(&mut |part| is_own(part))
            && !(symbol.kind().integer && is_size())
    }

    /// Lets `head` stand for `body` from now on, and gives it the shape of `body`.
    pub fn define(&mut self, head: &Term, body: Term, fact: FactId) {
        let Some((symbol, _)) = head_of(head) else { return };
        let mut shapes = Shapes::default();
        let shape = self
            .definitions
            .unfold(&body)
            .ok()
            .filter(|_| self.matrices)
            .and_then(|body| shapes.of(&body).ok())
            .flatten();
        let declared = symbol.kind().shape.clone();
        let fits = shapes.same(&shape, &declared);
        self.set_kind(symbol.spelling(), |kind| kind.shape = if fits { declared } else { shape });
        self.declared.insert(symbol.spelling().clone());
        self.definitions.define(head, shapes.sized(&body), fact);
    }

    pub fn forget(&mut self, symbol: &Symbol) {
        self.definitions.forget(symbol);
    }
}
