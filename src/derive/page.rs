//! The page that a derivation is written on. A step gets onto it only with a proof.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Stuck;
use super::words::{Words, sentence};
use crate::algebra::{self, Calculator, Settings};
use crate::check::verdict::least_laws;
use crate::laws::{Law, LawSet};
use crate::listing::Phrase;
use crate::syntax::Declaration;
use crate::term::{
    Claim, Defined, Fact, FactId, Function, Kind, Node, Relation, Sign, Spelling, Statement, Symbol, Term,
};

pub enum Item {
    Prose(Vec<Phrase>),
    /// A declaration in the user's words.
    Given(Declaration),
    /// A name and its meaning.
    Let(Term, Term),
    Assume(Statement),
    Chain(Chain),
    Solving(Solving),
}

/// a = b = c > 0
pub struct Chain {
    pub first: Term,
    pub links: Vec<(Sign, Term, LawSet)>,
    /// What the next link goes on from.
    last: Term,
}

/// Systems of equations, each equivalent to the one before.
pub struct Solving {
    pub first: Vec<Relation>,
    pub rows: Vec<(Vec<Relation>, LawSet)>,
    /// What the next row goes on from.
    last: Vec<Relation>,
}

impl Chain {
    pub fn from(first: &Term) -> Self {
        Chain::citing(first, first.clone())
    }

    /// A chain that starts with a name, and goes on from `form`, which the page has shown the name to equal.
    pub fn citing(name: &Term, form: Term) -> Self {
        Chain { first: name.clone(), links: Vec::new(), last: form }
    }

    pub fn last(&self) -> &Term {
        &self.last
    }
}

impl Solving {
    pub fn from(first: Vec<Relation>) -> Self {
        Solving::citing(first.clone(), first)
    }

    /// Equations in names, which go on from `forms`: the same with what the page has shown the names to equal.
    pub fn citing(first: Vec<Relation>, forms: Vec<Relation>) -> Self {
        Solving { first, rows: Vec::new(), last: forms }
    }
}

#[derive(Default)]
pub struct Page {
    pub items: Vec<Item>,
    pub facts: Vec<Fact>,
    /// What the derivation had to assume, beyond what it was given.
    pub conditions: Vec<Statement>,
    declared: u32,
    /// Defined names that proofs now take as plain ones. What holds for any value holds for theirs.
    sealed: FxHashSet<Term>,
    /// Under the present facts, by their laws and whether they unfold. Each remembers the terms that it has read.
    calculators: FxHashMap<(LawSet, bool), Calculator>,
    /// One from the stage before. It has read the form that this stage starts from.
    spare: Option<Calculator>,
    /// What each search for a sign found under the present facts.
    signs: FxHashMap<Term, Option<Sign>>,
}

impl Page {
    pub fn say(&mut self, template: &str, words: &[&dyn Words]) {
        self.items.push(Item::Prose(sentence(template, words)));
    }

    pub fn say_at(&mut self, place: usize, template: &str, words: &[&dyn Words]) {
        self.items.insert(place, Item::Prose(sentence(template, words)));
    }

    /// A number for the next declaration.
    pub fn next_id(&mut self) -> FactId {
        self.declared += 1;
        FactId(self.declared - 1)
    }

    pub fn know(&mut self, statement: Statement) {
        let id = self.next_id();
        self.facts.push(Fact { id, statement });
        self.forget();
    }

    /// Goes on under a hypothesis that is no condition of the result, such as "at the solution".
    pub fn suppose(&mut self, statement: Statement) {
        self.know(statement.clone());
        self.items.push(Item::Assume(statement));
    }

    /// Makes `statement` a condition of the result.
    pub fn require(&mut self, statement: Statement) {
        self.conditions.push(statement.clone());
        self.suppose(statement);
    }

    /// Gives `body` a name.
    pub fn define(&mut self, spelling: Spelling, body: &Term) -> Term {
        let written = Term::name(&Symbol::new(spelling, Kind::default()));
        let fact = Some(self.next_id());
        self.items.push(Item::Let(written.clone(), body.clone()));
        Term::new(Node::Defined(Defined { written, mean_of: None, body: body.clone(), fact }))
    }

    /// From now on, forgets what these defined `names` stand for, so that they don't pile up in later proofs.
    pub fn seal(&mut self, names: impl IntoIterator<Item = Term>) {
        self.sealed.extend(names);
        self.forget();
    }

    fn forget(&mut self) {
        self.calculators.clear();
        self.signs.clear();
        self.spare = None;
    }

    /// Hands what the last proof of `chain` has read on to the next stage, which has other laws.
    pub fn end_stage(&mut self, chain: &Chain) {
        let last = chain.links.last().map(|(.., laws)| (*laws, true)).filter(|(laws, _)| *laws != LawSet::ALL);
        self.spare = last.and_then(|last| self.calculators.remove(&last));
    }

    /// `term` as proofs see it.
    fn view(&self, term: &Term) -> Term {
        if self.sealed.is_empty() {
            return term.clone();
        }
        term.replace(&mut |part| match &**part {
            Node::Defined(defined) if self.sealed.contains(&defined.written) => Some(defined.written.clone()),
            _ => None,
        })
    }

    fn facts_in_view(&self) -> Vec<Fact> {
        let mut facts = self.facts.clone();
        for fact in &mut facts {
            if let Statement::Holds { relation, .. } = &mut fact.statement {
                *relation = relation.map(|side| self.view(side));
            }
        }
        facts
    }

    /// Whether `matrix` is given as its own transpose.
    pub fn is_symmetric(&self, matrix: &Term) -> bool {
        let transposed = matrix.clone().apply(Function::Transpose);
        let symmetry = Relation::new(transposed.clone(), Sign::Equal, matrix.clone());
        let forms = [symmetry.into(), Relation::new(matrix.clone(), Sign::Equal, transposed).into()];
        self.facts.iter().any(|fact| forms.contains(&fact.statement))
    }

    pub fn calculator_with(&mut self, laws: LawSet, unfold: bool) -> Result<&mut Calculator, Stuck> {
        let facts = if self.calculators.contains_key(&(laws, unfold)) { Vec::new() } else { self.facts_in_view() };
        Ok(match self.calculators.entry((laws, unfold)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => match self.spare.take_if(|_| unfold).and_then(|spare| spare.with_laws(laws)) {
                Some(spare) => slot.insert(spare),
                None => slot.insert(Calculator::new(&facts, Settings { laws, unfold, ..Settings::default() })?),
            },
        })
    }

    /// Calculates in the names that the page uses.
    pub fn calculator(&mut self) -> Result<&mut Calculator, Stuck> {
        self.calculator_with(LawSet::ALL.without(Law::Mean), false)
    }

    /// The strongest relation to zero that can be proved.
    pub fn sign(&mut self, term: &Term) -> Option<Sign> {
        let term = self.view(term);
        if let Some(&sign) = self.signs.get(&term) {
            return sign;
        }
        let sign = self.calculator_with(LawSet::ALL, true).ok()?.sign(&term).ok().flatten();
        self.signs.insert(term, sign);
        sign
    }

    pub fn is_nonzero(&mut self, term: &Term) -> bool {
        matches!(self.sign(term), Some(Sign::Greater | Sign::Less | Sign::Unequal))
    }

    /// Proves `claim`, and gives its laws: those that it was `made_by` if they suffice, and else the fewest that do.
    fn prove(&mut self, claim: &Claim, made_by: &[Law]) -> Result<LawSet, Stuck> {
        // Whoever checks the listing writes the sealed names out, and must multiply out what they stand for.
        let unsealing = (!self.sealed.is_empty()).then_some(Law::Expand);
        let laws = made_by.iter().copied().chain(unsealing).collect();
        let suffices = match claim {
            Claim::Holds(_) => self.calculator_with(laws, true).is_ok_and(|calculator| calculator.prove(claim).is_ok()),
            // Premises would stay in a calculator's knowledge.
            _ => algebra::prove(claim, &self.facts_in_view(), Settings { laws, ..Settings::default() }).is_ok(),
        };
        if suffices {
            return Ok(laws);
        }
        let facts = self.facts_in_view();
        let proof = algebra::prove(claim, &facts, Settings::default()).map_err(|why| Stuck::at(claim, why))?;
        Ok(least_laws(claim, &facts, proof.laws()))
    }

    /// Adds a link to `chain`, unless it changes nothing.
    pub fn link(&mut self, chain: &mut Chain, sign: Sign, side: Term, laws: &[Law]) -> Result<(), Stuck> {
        if sign != Sign::Equal || side != *chain.last() {
            let claim = Claim::Holds(Relation::new(self.view(chain.last()), sign, self.view(&side)));
            chain.links.push((sign, side.clone(), self.prove(&claim, laws)?));
            chain.last = side;
        }
        Ok(())
    }

    /// Adds an equivalent system to `solving`, unless it changes nothing.
    pub fn rewrite(&mut self, solving: &mut Solving, system: Vec<Relation>, laws: &[Law]) -> Result<(), Stuck> {
        if system != solving.last {
            let view = |system: &[Relation]| system.iter().map(|row| row.map(|side| self.view(side))).collect();
            let claim = Claim::Equivalent(view(&solving.last), view(&system));
            solving.rows.push((system.clone(), self.prove(&claim, laws)?));
            solving.last = system;
        }
        Ok(())
    }
}
