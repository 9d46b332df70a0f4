//! What the declarations of a derivation file have made known so far.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::search::{Search, Witness};
use crate::check::verdict::{Facts, Reach, Relevant, contradiction, free_symbols};
use crate::finding::Span;
use crate::model::Opaque;
use crate::scope::{Definitions, Fault, Meaning, Scope, head_of, index_bounds, parsed, trees};
use crate::syntax::{Chain, Comparison, Declaration, Formula, Tree};
use crate::term::{Claim, Fact, FactId, Node, Relation, Sign, Sorts, Statement, Symbol, Term};

/// The most declarations that are read again after one name has changed its meaning.
const MOST_REVISED: usize = 256;

/// Where the ids start of facts that no line states.
const FIRST_CONVENTION: u32 = 1 << 31;

/// A line that states facts or definitions.
struct Premise<'a> {
    declaration: &'a Declaration,
    start: usize,
    facts: Vec<FactId>,
    defines: Vec<Symbol>,
}

impl Premise<'_> {
    fn is_in_force(&self) -> bool {
        !self.facts.is_empty() || !self.defines.is_empty()
    }
}

pub struct Context<'a> {
    pub scope: Scope,
    pub facts: Facts,
    /// The definitions, each in the last form that a chain has proved for it. Only the laws of a step depend on these.
    pub restated: Definitions,
    premises: Vec<Premise<'a>>,
    /// For each fact, the premise that states it.
    origins: Vec<usize>,
    /// The premises in which each name occurs.
    users: FxHashMap<Symbol, Vec<usize>>,
    /// The premise that defines each name.
    definers: FxHashMap<Symbol, usize>,
    /// Names of which a declaration that can't be read may say something.
    doubtful: FxHashSet<Symbol>,
    /// Facts that can't all hold.
    contradictory: FxHashSet<FactId>,
}

/// The two sides of `name = value`.
fn definition(chain: &Chain) -> Result<(&Tree, &Tree), Fault> {
    let left = chain.first.as_ref().map(parsed).transpose()?;
    match (left, chain.links.first()) {
        (Some(left), Some(link)) if matches!(link.comparison, Comparison::EQUAL | Comparison::Defines) => {
            Ok((left, parsed(&link.side)?))
        }
        (_, Some(link)) => Fault::unread(&link.sign, "expected a name, `=` and its value"),
        (left, None) => {
            Fault::unread(left.map_or(&chain.connective_span, |left| &left.span), "expected `=` and a value after this")
        }
    }
}

/// The names in `terms`, defined ones too.
fn names<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Vec<Symbol> {
    let terms: Vec<&Term> = terms.into_iter().collect();
    let mut names = free_symbols(terms.iter().copied());
    for term in terms {
        term.each(&mut |part| {
            names.extend(head_of(part).filter(|_| matches!(**part, Node::Defined(_))).map(|(name, _)| name.clone()))
        });
    }
    names
}

impl<'a> Context<'a> {
    /// Surveys a whole file. Nothing is known until its declarations are passed to [`Context::declare`].
    pub fn new(declarations: &[&Declaration], formulas: &[&Formula]) -> Self {
        Context {
            scope: Scope::for_derivation(declarations, formulas),
            facts: Facts::default(),
            restated: Definitions::default(),
            premises: Vec::new(),
            origins: Vec::new(),
            users: FxHashMap::default(),
            definers: FxHashMap::default(),
            doubtful: FxHashSet::default(),
            contradictory: FxHashSet::default(),
        }
    }

    /// Takes in the declaration at the byte `start`. Earlier ones that mention a name which it changes are read again.
    /// Returns the facts that are new or have changed.
    pub fn read(&mut self, declaration: &'a Declaration, start: usize) -> Result<Vec<FactId>, Fault> {
        let place = self.premises.len();
        self.premises.push(Premise { declaration, start, facts: Vec::new(), defines: Vec::new() });
        let changed = self.scope.declare(declaration).and_then(|mut changed| {
            self.state(place)?;
            changed.extend(self.premises[place].defines.iter().cloned());
            Ok(changed)
        });
        let changed = changed.inspect_err(|_| self.doubt(declaration))?;
        let revised = self.revise(changed, place);
        Ok(revised.iter().chain([&place]).flat_map(|&place| &self.premises[place].facts).copied().collect())
    }

    /// Reads the declaration at `span`, and makes sure that it can hold.
    pub fn declare(&mut self, declaration: &'a Declaration, span: Span) -> Result<(), Fault> {
        let stated = self.read(declaration, span.start)?;
        match stated.iter().filter(|id| !self.contradictory.contains(id)).find_map(|&id| self.contradiction(id)) {
            Some(ids) if ids.len() == 1 => self.contradict(ids, &span, "this assumption holds nowhere"),
            Some(ids) => {
                self.contradict(ids, &span, "this contradicts the earlier assumptions, so together they prove nothing")
            }
            None => Ok(()),
        }
    }

    /// The facts that bear on `claim`, and the conventions.
    pub fn relevant(&self, claim: &Claim, reach: Reach) -> Relevant {
        let mut relevant = self.facts.relevant(claim, reach);
        let mut conventions = self.scope.counts(claim);
        for side in claim.sides().filter(|side| side.has(Sorts::DERIVATIVE)) {
            side.each(&mut |part| {
                if let Node::Derivative(body, by) = &**part
                    && let Node::Name(_, indices) = &**by
                    && !indices.iter().filter_map(|index| index.head()).any(|index| self.constrains(claim, index))
                {
                    conventions.extend(index_bounds(body, by));
                }
            });
        }
        let conventions = conventions.into_iter().zip(FIRST_CONVENTION..);
        relevant.facts.extend(conventions.map(|(statement, id)| Fact { id: FactId(id), statement }));
        relevant
    }

    /// Whether an assumption, or a premise of `claim`, may say where `index` lies.
    fn constrains(&self, claim: &Claim, index: &Symbol) -> bool {
        let is_assumption = |&user: &usize| matches!(self.premises[user].declaration, Declaration::Assume(_));
        let is_about =
            |premise: &Relation| premise.difference().mentions(index) && !premise.difference().has(Sorts::DERIVATIVE);
        self.users.get(index).is_some_and(|users| users.iter().any(is_assumption))
            || claim.premises().iter().any(is_about)
    }

    /// The byte at which the line of a fact or definition starts.
    pub fn start(&self, id: FactId) -> Option<usize> {
        Some(self.premises.get(*self.origins.get(id.0 as usize)?)?.start)
    }

    /// Whether a declaration that can't be read may bear on `claim`.
    pub fn is_doubtful(&self, claim: &Claim) -> bool {
        !self.doubtful.is_empty() && free_symbols(claim.sides()).iter().any(|name| self.doubtful.contains(name))
    }

    /// Those of `facts` that are known to contradict each other.
    pub fn contradictory(&self, facts: &[Fact]) -> Vec<FactId> {
        facts.iter().map(|fact| fact.id).filter(|id| self.contradictory.contains(id)).collect()
    }

    fn contradict(&mut self, ids: Vec<FactId>, span: &Span, message: &str) -> Result<(), Fault> {
        self.contradictory.extend(ids);
        Fault::unread(span, message)
    }

    fn contradiction(&self, id: FactId) -> Option<Vec<FactId>> {
        let statement @ Statement::Holds { relation, .. } = self.facts.get(id)? else { return None };
        let mut facts = self.facts.relevant(&Claim::Holds(relation.clone()), Reach::Near).facts;
        facts.retain(|fact| fact.id != id);
        facts.push(Fact { id, statement: statement.clone() });
        let anything = Claim::Holds(Relation::with_zero(Term::number(0), Sign::Equal));
        let is_possible = matches!(Search::new(&anything, &facts, Opaque::Refuse).first(), Witness::Agrees);
        if is_possible { None } else { contradiction(&facts, facts.len() - 1) }
    }

    fn doubt(&mut self, declaration: &Declaration) {
        let terms: Vec<Term> =
            trees(declaration).into_iter().filter_map(|tree| self.scope.resolve(tree).ok()).collect();
        self.doubtful.extend(free_symbols(&terms));
    }

    /// Reads the premise at `place`, in place of any earlier reading.
    fn state(&mut self, place: usize) -> Result<(), Fault> {
        for id in std::mem::take(&mut self.premises[place].facts) {
            self.facts.remove(id);
        }
        let declaration = self.premises[place].declaration;
        let Declaration::Let(formula) = declaration else {
            self.scope.statements(declaration)?.into_iter().for_each(|statement| self.add(place, statement));
            return Ok(());
        };
        self.scope.approach(formula);
        for chain in &formula.chains {
            let (left, right) = definition(chain)?;
            match self.scope.meaning(left, right)? {
                Meaning::Equation(statement) => self.add(place, statement),
                Meaning::Definition { head, body } => self.define(place, &head, body),
            }
        }
        Ok(())
    }

    fn number(&mut self, place: usize, names: Vec<Symbol>) -> FactId {
        for name in names {
            let users = self.users.entry(name).or_default();
            if users.last() != Some(&place) {
                users.push(place);
            }
        }
        self.origins.push(place);
        FactId(self.origins.len() as u32 - 1)
    }

    fn add(&mut self, place: usize, statement: Statement) {
        let mentioned = match &statement {
            Statement::Holds { relation, .. } => names([&relation.lhs, &relation.rhs]),
            Statement::Independent(symbols) => symbols.clone(),
            Statement::Invertible(matrix) => names([matrix]),
        };
        let id = self.number(place, mentioned);
        self.premises[place].facts.push(id);
        self.facts.add(Fact { id, statement });
    }

    fn define(&mut self, place: usize, head: &Term, body: Term) {
        let Some((symbol, _)) = head_of(head) else { return };
        let id = self.number(place, names([&body]));
        if let Some(earlier) = self.definers.insert(symbol.clone(), place) {
            self.premises[earlier].defines.retain(|defined| defined != symbol);
        }
        self.premises[place].defines.push(symbol.clone());
        self.restated.define(head, body.clone(), id);
        self.scope.define(head, body, id);
    }

    /// Reads again the premises that mention a `changed` name, and returns them. One that no longer fits is dropped.
    fn revise(&mut self, mut changed: Vec<Symbol>, newest: usize) -> Vec<usize> {
        let mut revised = Vec::new();
        while let Some(name) = changed.pop() {
            let users = self.users.entry(name.clone()).or_default();
            users.retain(|&place| self.premises[place].is_in_force());
            users.sort_unstable();
            users.dedup();
            for place in users.clone() {
                let premise = &mut self.premises[place];
                if place == newest || revised.contains(&place) {
                    continue;
                }
                if revised.len() == MOST_REVISED {
                    self.doubtful.extend(changed.into_iter().chain([name]));
                    return revised;
                }
                revised.push(place);
                let defined = std::mem::take(&mut premise.defines);
                defined.iter().for_each(|symbol| self.scope.forget(symbol));
                self.state(place).ok();
                changed.extend(defined);
            }
        }
        revised
    }
}
