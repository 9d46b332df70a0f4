//! A proof from end to end: read the facts, the premises and the conclusions, and bring lhs − rhs to its sign.

use std::ops::BitOr;

use super::atom::{Domain, Head};
use super::engine::{Algebra, Outcome, reason};
use super::equation::{Equation, Equations};
use super::knowledge::{Known, Source};
use super::memo::Memo;
use super::poly::Poly;
use super::sign::FULL_DEPTH;
use super::signs::Signs;
use super::{Proof, Unproved};
use crate::laws::{Law, LawSet};
use crate::term::{Fact, FactId, Function, Node, Operator, Relation, Sign, Statement, Symbol, Term};

/// A step is read again when the first reading taught something, and again for each round of assumptions.
const MOST_READINGS: usize = 5;

/// The facts of one reading: those that are equations, and the definitions that each fact unfolds.
#[derive(Clone, Default)]
pub struct Loaded {
    equations: Vec<Equation>,
    unfolded: Vec<Vec<FactId>>,
}

impl Algebra {
    /// Learns the facts. One that the normal form has no place for is left out.
    pub fn load(&mut self, facts: &[Fact]) -> Outcome<Loaded> {
        let mut loaded = Loaded::default();
        let before = (self.fired, self.used, std::mem::take(&mut self.reading.unfolded));
        // Independence shapes the normal form of the others, so it goes first.
        self.knowledge.independent.clear();
        for (place, fact) in facts.iter().enumerate() {
            if let Statement::Independent(names) = &fact.statement {
                self.knowledge.independent.push((names.clone(), reason(place)));
            }
        }
        for (place, fact) in facts.iter().enumerate() {
            (self.used, self.reading.source) = (reason(place), Some(Source::Facts(reason(place))));
            let outcome = match &fact.statement {
                Statement::Holds { relation, for_all } => self.load_relation(relation, for_all, &mut loaded.equations),
                Statement::Invertible(matrix) => self.normalise(&matrix.clone().pow(Term::number(-1))).map(drop),
                Statement::Independent(_) => Ok(()),
            };
            self.reading.source = None;
            loaded.unfolded.push(std::mem::take(&mut self.reading.unfolded));
            match outcome {
                Err(Unproved::Contradiction(_) | Unproved::Undefined) => return Err(self.contradiction(facts)),
                Err(Unproved::Work) => return Err(Unproved::Work),
                _ => {}
            }
        }
        if !facts.is_empty() {
            self.reading.memo = Memo::default();
        }
        (self.fired, self.used, self.reading.unfolded) = before;
        Ok(loaded)
    }

    fn load_relation(&mut self, relation: &Relation, for_all: &[Symbol], equations: &mut Vec<Equation>) -> Outcome<()> {
        if let Some((variable, others)) = for_all.split_first() {
            let index = self.variable(variable, Domain::Any { integer: variable.kind().integer }, &[])?;
            return self.binding(variable, index, |algebra| algebra.load_relation(relation, others, equations));
        }
        let difference = self.normalise(&relation.difference())?;
        let (signs, source) = (Signs::from_relation(relation.sign), Source::Facts(self.used));
        match (relation.sign, self.atoms.size(&difference)) {
            (Sign::Equal, _) => equations.push((difference, self.used)),
            (_, Some(_)) => {}
            (_, None) => {
                // The author's own factors are worth knowing apart.
                if relation.rhs.as_number().is_some_and(|zero| zero.is_zero()) {
                    self.factors(&relation.lhs)?;
                }
                self.assert(&difference, signs, source)?;
            }
        }
        Ok(())
    }

    fn used_facts(&self, facts: &[Fact]) -> impl Iterator<Item = usize> {
        let used = self.used;
        (0..facts.len()).filter(move |&place| used & reason(place) != 0)
    }

    fn contradiction(&self, facts: &[Fact]) -> Unproved {
        Unproved::Contradiction(self.used_facts(facts).map(|place| facts[place].id).collect())
    }

    /// Proves that the conclusions follow from the facts and the premises. `loaded` has the facts, if they are read.
    pub fn settle(
        &mut self,
        facts: &[Fact],
        mut loaded: Option<Loaded>,
        premises: &[Relation],
        conclusions: &[Relation],
    ) -> Outcome<Proof> {
        let mut why = Unproved::Laws;
        for reading in 0..MOST_READINGS {
            (self.doubted, self.stale) = (false, false);
            let current = loaded.take().map_or_else(|| self.load(facts), Ok)?;
            let left = self.attempt(&current.equations, premises, conclusions);
            let Some((rest, sign)) = left.map_err(|error| match error {
                Unproved::Contradiction(_) => self.contradiction(facts),
                error => error,
            })?
            else {
                return Ok(self.proof(facts, &current.unfolded));
            };
            // Most lenient attempts from facts are bound to fail, and are read again only for an assumption.
            let is_tentative = self.settings.lenient && !(premises.is_empty() && facts.is_empty());
            let has_learnt = self.stale && reading == 0 && !is_tentative;
            // What is assumed from here on would change how the remainder reads.
            if !self.assumptions.allowed && (self.settings.lenient || !has_learnt) {
                why = self.remainder(&rest);
            }
            if !(self.assume_more(&rest, sign)? || has_learnt) {
                break;
            }
            self.equations = Equations::default();
            self.reading.memo = Memo::default();
            self.reading.requirements.clear();
        }
        Err(why)
    }

    fn remainder(&mut self, rest: &Poly) -> Unproved {
        if self.settings.laws != LawSet::ALL || !self.settings.remainder {
            return Unproved::Laws;
        }
        self.cancel(rest).and_then(|rest| self.read_back(&rest)).map_or_else(|why| why, Unproved::Remainder)
    }

    /// One reading. `None` is success, and otherwise this is what is left of the first conclusion that fails.
    fn attempt(
        &mut self,
        stated: &[Equation],
        premises: &[Relation],
        conclusions: &[Relation],
    ) -> Outcome<Option<(Poly, Sign)>> {
        let mut sides = Vec::new();
        for relation in premises.iter().chain(conclusions) {
            let (lhs, rhs) = (self.normalise(&relation.lhs)?, self.normalise(&relation.rhs)?);
            if !(lhs.is_zero() || rhs.is_zero() || self.atoms.size(&lhs) == self.atoms.size(&rhs)) {
                return Err(Unproved::Shapes);
            }
            sides.push((lhs, relation.sign, rhs));
        }
        self.has_read = true;
        let (given, wanted) = sides.split_at(premises.len());
        let mut goals = Vec::new();
        for (relation, (lhs, sign, rhs)) in conclusions.iter().zip(wanted) {
            let mut is_restated = false;
            for (left, _, right) in given.iter().filter(|premise| premise.1 == *sign) {
                let is_swapped = *sign == Sign::Equal && (left, right) == (rhs, lhs);
                is_restated = is_restated || is_swapped || (self.is_same(left, lhs)? && self.is_same(right, rhs)?);
            }
            let is_numeric = lhs.minus(rhs).as_constant().is_some();
            let law = if premises.is_empty() { Law::Order } else { Law::BothSides };
            if !is_restated && (!premises.is_empty() || *sign != Sign::Equal) && !is_numeric && !self.law(law) {
                return Ok(Some((lhs.minus(rhs), *sign)));
            }
            goals.extend((!is_restated).then(|| (relation, lhs.minus(rhs))));
        }
        let mut equations = stated.to_vec();
        for (lhs, sign, rhs) in given {
            match (sign, lhs.minus(rhs)) {
                (Sign::Equal, difference) => equations.push((difference, 0)),
                (_, difference) if self.atoms.size(&difference).is_some() => {}
                (_, difference) => self.assert(&difference, Signs::from_relation(*sign), Source::Facts(0))?,
            }
        }
        let mut written = Vec::new();
        for (relation, ..) in &goals {
            written.push(if relation.sign == Sign::Equal {
                Signs::ANY
            } else {
                self.written_sign(&relation.difference())?
            });
        }
        // What holds without the equations doesn't rest on them.
        let plainly = goals.iter().map(|goal| Ok(goal.0.sign == Sign::Equal && self.numerator(&goal.1)?.is_zero()));
        let plainly = plainly.collect::<Outcome<Vec<_>>>()?;
        if !plainly.contains(&false) && self.reading.requirements.is_empty() {
            return Ok(None);
        }
        // The known sign of a product is an equation too: |uv| = uv.
        let products = self.knowledge.products.iter().map(|known| self.atoms.reach(&Poly::monomial(known.0.0.clone())));
        let reaches = equations.iter().map(|equation| self.atoms.reach(&equation.0)).chain(products);
        let names = reaches.map(|reach| reach.names).reduce(BitOr::bitor);
        let poles = match names.filter(|_| plainly.contains(&false)) {
            Some(names) => {
                let polys = goals.iter().map(|goal| &goal.1).chain(equations.iter().map(|equation| &equation.0));
                self.poles_of(&polys.cloned().collect::<Vec<_>>(), names)?
            }
            None => Vec::new(),
        };
        let may_beg = equations.len() > stated.len() && !self.reading.requirements.is_empty();
        let known = if poles.is_empty() && !may_beg { Vec::new() } else { self.knowledge.known.clone() };
        self.solve(equations)?;
        for pole in if self.only_define_names() { Vec::new() } else { poles } {
            let pole = self.atoms.poly(pole);
            let imposed = self.impose(&pole)?;
            if !self.full_sign(&imposed, Signs::NOT_ZERO)?.within(Signs::NOT_ZERO)
                && !self.assume(&pole, Signs::NOT_ZERO)?
            {
                self.equations = Equations::default();
                self.equations.withheld = true;
                self.knowledge.known.clone_from(&known);
                self.knowledge.found.clear();
                break;
            }
        }
        for (((relation, difference), written), _) in goals.iter().zip(written).zip(plainly).filter(|goal| !goal.1) {
            if !self.has_sign(difference, relation.sign, written)? {
                return Ok(Some((self.impose(difference)?, relation.sign)));
            }
        }
        // The premises were solved where the sides are defined, so they can't show that they are: x² = x gave x = 1.
        if may_beg {
            self.knowledge.known = known;
            self.knowledge.found.clear();
            self.solve(if self.equations.withheld { Vec::new() } else { stated.to_vec() })?;
        }
        Ok(None)
    }

    fn is_same(&mut self, a: &Poly, b: &Poly) -> Outcome<bool> {
        Ok(a == b || (self.atoms.size(a) == self.atoms.size(b) && self.numerator(&a.minus(b))?.is_zero()))
    }

    fn has_sign(&mut self, difference: &Poly, sign: Sign, written: Signs) -> Outcome<bool> {
        let wanted = Signs::from_relation(sign);
        if sign != Sign::Equal && self.atoms.size(difference).is_some() {
            return Err(Unproved::Unsupported("an inequality between matrices"));
        }
        // At a pole only continuity speaks, and facts on powers, products or binomials may leave nothing around it.
        let is_compound = |known: &&Known| {
            known.poly.atoms().any(|atom| matches!(self.atoms.head(atom), Head::Exp | Head::Turn | Head::Factorial))
        };
        let names = self.knowledge.known.iter().filter(is_compound).map(|known| known.reach.names);
        if let Some(names) = names.reduce(BitOr::bitor)
            && !self.poles_of(std::slice::from_ref(difference), names)?.is_empty()
        {
            return Ok(Signs::ZERO.within(wanted) && self.vanishes(difference)?);
        }
        if sign != Sign::Equal
            && (self.deepest_sign(difference, written, wanted)?.within(wanted)
                || self.by_contradiction(difference, wanted)?)
        {
            return Ok(true);
        }
        let is_squeezed =
            |algebra: &mut Self| Ok(!algebra.equations.withheld && algebra.sign(difference)? == Signs::ZERO);
        Ok(Signs::ZERO.within(wanted)
            && (self.vanishes(difference)? || (!self.knowledge.known.is_empty() && is_squeezed(self)?)))
    }

    /// Narrows `signs` until it is within `wanted`: as the polynomial stands, under the equations, and by entries.
    pub fn deepest_sign(&mut self, poly: &Poly, mut signs: Signs, wanted: Signs) -> Outcome<Signs> {
        self.knowledge.symmetrised = false;
        let mut form = poly.clone();
        for stage in 0..3 {
            if signs.within(wanted) {
                break;
            }
            let next = match stage {
                0 => form.clone(),
                1 => self.impose(&form)?,
                _ => self.with_all_laws(|algebra| algebra.entrywise(&form))?,
            };
            if stage == 0 || next != form {
                self.narrow(&mut signs, |algebra| algebra.full_sign(&next, wanted))?;
            }
            form = next;
        }
        if self.knowledge.symmetrised {
            self.law(Law::CauchySchwarz);
        }
        if signs == Signs::NONE { Err(Unproved::Contradiction(Vec::new())) } else { Ok(signs) }
    }

    /// The sign that a term shows as it is written, before its squares are multiplied out.
    pub fn written_sign(&mut self, term: &Term) -> Outcome<Signs> {
        let poly = self.normalise(term)?;
        let mut signs = self.sign(&poly)?;
        let is_matrix =
            |algebra: &mut Self, term: &Term| algebra.normalise(term).map(|poly| algebra.atoms.size(&poly).is_some());
        if self.atoms.size(&poly).is_some() {
            return Ok(signs);
        }
        self.narrow(&mut signs, |algebra| {
            Ok(match &**term {
                Node::Neg(term) => algebra.written_sign(term)?.negated(),
                Node::Defined(defined) if algebra.settings.unfold => {
                    algebra.nested(|algebra| algebra.written_sign(&defined.body))?
                }
                Node::Add(terms) => {
                    terms.iter().try_fold(Signs::ZERO, |sum, term| algebra.written_sign(term).map(|s| s.plus(sum)))?
                }
                Node::Mul(factors) => match &factors[..] {
                    [row, column]
                        if is_matrix(algebra, row)?
                            && algebra.normalise(&row.clone().apply(Function::Transpose))?
                                == algebra.normalise(column)? =>
                    {
                        Signs::AT_LEAST_ZERO
                    }
                    _ => factors.iter().try_fold(Signs::POSITIVE, |product, term| {
                        algebra.written_sign(term).map(|s| s.times(product))
                    })?,
                },
                Node::Div(above, below) => {
                    algebra.written_sign(above)?.times(algebra.written_sign(below)?.and(Signs::NOT_ZERO))
                }
                Node::Pow(base, exponent)
                    if algebra.normalise(exponent)?.as_integer().is_some_and(|k| k != 0 && k % 2 == 0) =>
                {
                    algebra.written_sign(base)?.squared()
                }
                Node::Apply(Function::Norm, _) => Signs::AT_LEAST_ZERO,
                Node::Covariance(x, y) if x == y => Signs::AT_LEAST_ZERO,
                Node::Expectation(body) => algebra.written_sign(body).map(|signs| signs.plus(signs))?,
                Node::Big(Operator::Sum, binder, body) => {
                    algebra.under(Operator::Sum, binder, |algebra, index, included| {
                        let signs = algebra.written_sign(body)?.or(if *included == Poly::one() {
                            Signs::NONE
                        } else {
                            Signs::ZERO
                        });
                        algebra.sign_of_sum(&[index], signs, FULL_DEPTH)
                    })?
                }
                _ => Signs::ANY,
            })
        })?;
        Ok(signs)
    }

    fn proof(&mut self, facts: &[Fact], unfolded: &[Vec<FactId>]) -> Proof {
        let laws = self.fired;
        let conditions = self.conditions();
        let mut uses = self.reading.unfolded.clone();
        for place in self.used_facts(facts) {
            uses.push(facts[place].id);
            uses.extend(&unfolded[place]);
        }
        uses.sort_unstable();
        uses.dedup();
        Proof { laws, uses, conditions, assumed: self.assumptions.made.clone() }
    }

    /// The sign of a term under the facts, by every means.
    pub fn sign_of_term(&mut self, term: &Term, loaded: &Loaded) -> Outcome<Signs> {
        let (poly, written) = (self.normalise(term)?, self.written_sign(term)?);
        self.solve(loaded.equations.clone())?;
        let signs = self.deepest_sign(&poly, written, Signs::NONE);
        self.equations = Equations::default();
        signs
    }
}
