//! Equations as facts. Each is solved for an atom in which it is linear, or else kept to divide by.

use super::Unproved;
use super::atom::Head;
use super::engine::{Algebra, Outcome, Reasons, if_defined};
use super::knowledge::Source;
use super::poly::{Id, Monomial, ONE, Poly};
use super::rewrite::{Mode, Rewrite};
use super::signs::Signs;
use crate::term::Rational;

/// How often solutions are put into each other's results.
const MOST_ROUNDS: usize = 24;

/// An atom or a word, and what to put for it. Its free indices take any value in their ranges.
#[derive(Clone)]
pub struct Rule {
    pub pattern: Id,
    pub value: Poly,
    /// The names that anything it applies to must have.
    names: u64,
    pub because: Reasons,
}

/// A polynomial that is 0.
pub type Equation = (Poly, Reasons);

#[derive(Default)]
pub struct Equations {
    pub rules: Vec<Rule>,
    pub unsolved: Vec<Equation>,
    unsolved_names: u64,
    /// Off while terms are read, since a derivative is taken first and the facts are imposed after.
    pub active: bool,
    /// There are equations, but they might hold only where the normal form has a pole.
    pub withheld: bool,
}

impl Equations {
    pub fn is_empty(&self) -> bool {
        !self.active || (self.rules.is_empty() && self.unsolved.is_empty())
    }
}

impl Algebra {
    /// Solves a system, and carries the known signs over to its solution.
    pub fn solve(&mut self, system: Vec<Equation>) -> Outcome<()> {
        self.equations = Equations { active: true, ..Equations::default() };
        let mut waiting = system;
        for ((monomial, sign), because) in self.knowledge.products.clone() {
            let (product, size) =
                (self.expand((monomial.clone(), sign))?, self.abs_power(&(monomial, Rational::ONE), &Rational::ONE)?);
            waiting.push((size.minus(&product), because));
        }
        let (fired, used) = (self.fired, self.used);
        waiting.reverse();
        while let Some((equation, because)) = waiting.pop() {
            self.spend(200)?;
            self.used = because;
            let equation = self.impose(&equation)?;
            let rules = self.equations.rules.len();
            match self.atoms.size(&equation) {
                _ if self.numerator(&equation)?.is_zero() => {}
                Some(_) => self.solve_matrix_equation(&equation)?,
                None => self.solve_equation(&equation, true)?,
            }
            if self.equations.rules.len() > rules {
                waiting.extend(self.outdated(rules)?);
            }
        }
        for known in if self.equations.is_empty() { Vec::new() } else { self.knowledge.known.clone() } {
            self.used = known.source.reasons();
            let imposed = self.impose(&known.poly)?;
            if imposed != known.poly {
                let source = if known.source == Source::Domain { known.source } else { Source::Facts(self.used) };
                self.assert(&imposed, known.signs, source)?;
            }
        }
        (self.fired, self.used) = (fired, used);
        Ok(())
    }

    /// Whether the equations just give some names in terms of the others, which are then free to vary.
    pub fn only_define_names(&self) -> bool {
        let is_name = |rule: &Rule| matches!(self.atoms.head(rule.pattern), Head::Name(_) | Head::Transposed);
        self.equations.unsolved.is_empty() && self.equations.rules.iter().all(is_name)
    }

    /// Takes out the equations that the rules from `first_new` on rewrite, to be solved again.
    fn outdated(&mut self, first_new: usize) -> Outcome<Vec<Equation>> {
        let mut outdated = std::mem::take(&mut self.equations.unsolved);
        let new: Vec<Id> = self.equations.rules[first_new..].iter().map(|rule| rule.pattern).collect();
        for place in (0..first_new).rev() {
            let pattern = self.equations.rules[place].pattern;
            let inside = self.atoms.within(self.atoms.parts(pattern).iter().copied());
            let is_new = |&atom: &Id| {
                new.iter().any(|&new| new == atom || (self.has_indices(new) && self.is_same_family(new, atom)))
            };
            if inside.iter().any(is_new) {
                let rule = self.equations.rules.remove(place);
                outdated.push((Poly::atom(rule.pattern).minus(&rule.value), rule.because));
            }
        }
        Ok(outdated)
    }

    fn has_indices(&self, atom: Id) -> bool {
        self.atoms.info(atom).reach.indices != 0
    }

    fn is_same_family(&self, a: Id, b: Id) -> bool {
        matches!(self.atoms.head(a), Head::Name(_) | Head::Call(..)) && self.atoms.head(a) == self.atoms.head(b)
    }

    fn solve_equation(&mut self, equation: &Poly, may_transform: bool) -> Outcome<()> {
        let mut kept = Monomial::default();
        for &(atom, exponent) in self.factor(equation)?.0.factors() {
            if !self.is(&self.atoms.poly(atom), Signs::NOT_ZERO)? {
                let atom =
                    if exponent > 0 && *self.atoms.head(atom) == Head::Abs { self.atoms.inner(atom) } else { atom };
                kept = kept.times(&Monomial::power(atom, if exponent > 0 { ONE } else { exponent }));
            }
        }
        if kept.is_one() {
            return Err(Unproved::Contradiction(Vec::new()));
        }
        let equation = self.expand((kept, Rational::ONE))?;
        if let Some(parts) = self.vanishing_parts(&equation)? {
            return parts.iter().try_for_each(|part| self.solve_after_others(part));
        }
        let best = self.best_unknown(&equation)?;
        let is_plain = best.as_ref().is_some_and(|best| !matches!(self.atoms.head(best.0), Head::Exp | Head::Log));
        if may_transform
            && !is_plain
            && let Some(transformed) = if_defined(self.undo_function(&equation))?.flatten()
        {
            self.solve_after_others(&transformed)?;
            return self.solve_after_others(&equation);
        }
        match best {
            Some((pattern, value)) => self.add_rule(pattern, value),
            None => {
                self.note(equation.clone(), Signs::ZERO, Source::Facts(self.used))?;
                self.equations.unsolved_names |= self.atoms.reach(&equation).names;
                self.equations.unsolved.push((equation, self.used));
            }
        }
        Ok(())
    }

    /// Solves a consequence of the equation at hand.
    pub fn solve_after_others(&mut self, equation: &Poly) -> Outcome<()> {
        let equation = self.impose(equation)?;
        if self.numerator(&equation)?.is_zero() {
            Ok(())
        } else {
            self.nested(|algebra| algebra.solve_equation(&equation, false))
        }
    }

    /// If terms of one sign add up to 0, each is 0: u² + v² = 0, or Σuᵢ² = 0.
    fn vanishing_parts(&mut self, equation: &Poly) -> Outcome<Option<Vec<Poly>>> {
        let parts = match equation.as_atom() {
            Some(sum) if self.has_all_its_indices(sum) => vec![self.atoms.argument(sum)],
            _ if equation.len() > 1 => {
                equation.terms().iter().map(|term| Poly::term(term.0.clone(), term.1.clone())).collect()
            }
            _ => return Ok(None),
        };
        for part in &parts {
            if !self.is(part, Signs::AT_LEAST_ZERO)? {
                return Ok(None);
            }
        }
        Ok(Some(parts))
    }

    pub fn add_rule(&mut self, pattern: Id, value: Poly) {
        let in_ranges = self
            .free_indices(&Poly::atom(pattern))
            .iter()
            .fold(0, |names, &index| names | self.atoms.info(index).reach.names);
        let names = self.atoms.info(pattern).reach.names & !in_ranges;
        self.equations.rules.push(Rule { pattern, value, names, because: self.used });
    }

    /// Whether a rule may replace `unknown` by a value that is built from `rest`.
    pub fn may_solve_for(&self, unknown: Id, rest: &Poly) -> bool {
        let (own, other) = (self.atoms.info(unknown).reach, self.atoms.reach(rest));
        let recurs = |atom: Id| atom == unknown || (own.indices != 0 && self.is_same_family(unknown, atom));
        own.names != 0
            && other.indices & !own.indices == 0
            && (own.random || !other.random)
            && !matches!(
                self.atoms.head(unknown),
                Head::Index(..) | Head::Value(_) | Head::Turn | Head::Delta | Head::Step | Head::Negative
            )
            && !self.atoms.within(rest.atoms()).into_iter().any(recurs)
    }

    /// A name is best, as its value then reaches into every function and sum.
    pub fn rank_as_unknown(&self, atom: Id) -> u8 {
        match self.atoms.head(atom) {
            Head::Name(symbol) if self.knowledge.independent.iter().any(|set| set.0.contains(symbol)) => 2,
            Head::Name(symbol) => u8::from(symbol.kind().integer) * 2,
            Head::Exp | Head::Log | Head::Abs | Head::Sin | Head::Cos => 3,
            _ => 1,
        }
    }

    fn best_unknown(&mut self, equation: &Poly) -> Outcome<Option<(Id, Poly)>> {
        let mut linear: Vec<_> =
            equation.distinct_atoms().into_iter().filter_map(|atom| Some((atom, equation.linear_in(atom)?))).collect();
        linear.sort_by_key(|(atom, (slope, _))| {
            (self.rank_as_unknown(*atom), slope.len(), slope.as_constant().is_none())
        });
        for (atom, (slope, rest)) in linear {
            if self.may_solve_for(atom, &slope)
                && self.may_solve_for(atom, &rest)
                && self.is(&slope, Signs::NOT_ZERO)?
            {
                return Ok(Some((atom, self.divide(&rest.negated(), &slope)?)));
            }
        }
        Ok(None)
    }

    /// Applies the equations, however deep, until nothing changes.
    pub fn impose(&mut self, poly: &Poly) -> Outcome<Poly> {
        let mut poly = poly.clone();
        for _ in 0..if self.equations.is_empty() { 0 } else { MOST_ROUNDS } {
            let next = self.rewrite(&poly, &mut Rewrite::new(Mode::Impose))?;
            if next == poly {
                break;
            }
            poly = next;
        }
        Ok(poly)
    }

    /// Whether an atom with these names has all those of a rule's pattern, or any of an unsolved equation.
    pub fn may_be_rewritten(&self, names: u64) -> bool {
        self.equations.rules.iter().any(|rule| rule.names & !names == 0) || self.equations.unsolved_names & names != 0
    }

    /// What a rule makes of this very atom.
    pub fn solution(&mut self, atom: Id) -> Outcome<Option<Poly>> {
        if self.equations.is_empty() {
            return Ok(None);
        }
        for place in 0..self.equations.rules.len() {
            let pattern = self.equations.rules[place].pattern;
            let (own, wanted) = (self.atoms.info(atom).reach.names, self.equations.rules[place].names);
            let in_word =
                *self.atoms.head(pattern) == Head::Word && matches!(self.atoms.head(atom), Head::Word | Head::Trace);
            if wanted & !own != 0
                || !(pattern == atom || in_word || (self.has_indices(pattern) && self.is_alike(pattern, atom)))
            {
                continue;
            }
            let Rule { value, because, .. } = self.equations.rules[place].clone();
            let mut instances = vec![vec![Poly::atom(pattern), value]];
            if pattern != atom && self.has_indices(pattern) {
                self.equations.active = false;
                let found = self.instances(&[&instances[0][0], &instances[0][1]], &Poly::atom(atom));
                self.equations.active = true;
                instances = found?;
            }
            for instance in instances {
                let solved = match instance[0].as_atom() {
                    Some(found) if found == atom => Some(instance[1].clone()),
                    Some(word) if in_word => self.replace_subword(atom, word, &instance[1])?,
                    _ => None,
                };
                if solved.is_some() {
                    self.used |= because;
                    return Ok(solved);
                }
            }
        }
        Ok(None)
    }

    /// A multiple sum, with a rule applied to the sum over one of its indices.
    pub fn solve_partial_sum(&mut self, big: Id) -> Outcome<Option<Poly>> {
        let has_rule = self.equations.rules.iter().any(|rule| self.is_finite_sum(rule.pattern));
        if !has_rule || self.indices(big).len() < 2 {
            return Ok(None);
        }
        let (indices, body) = self.open(big, 0)?;
        for (partial, others, rest) in self.partial_sums(&indices, &body)? {
            if let Some(atom) = partial.as_atom()
                && let Some(value) = self.solution(atom)?
            {
                let summand = self.mul(&rest, &value)?;
                return self.sums(&others, summand).map(Some);
            }
        }
        Ok(None)
    }

    /// The unsolved equations, those with free indices at the values that `target` has.
    pub fn unsolved_for(&mut self, target: &Poly) -> Outcome<Vec<Equation>> {
        let mut equations = Vec::new();
        for (equation, because) in if self.equations.active { self.equations.unsolved.clone() } else { Vec::new() } {
            if self.atoms.reach(&equation).indices == 0 {
                equations.push((equation, because));
            } else if self.atoms.reach(&equation).names & self.atoms.reach(target).names != 0 {
                equations.extend(
                    self.instances(&[&equation], target)?.concat().into_iter().map(|equation| (equation, because)),
                );
            }
        }
        Ok(equations)
    }

    /// The remainder on division by the unsolved equations, each led by its term of highest degree.
    pub fn reduce_by_equations(&mut self, poly: &Poly) -> Outcome<Poly> {
        let mut poly = poly.clone();
        for (equation, because) in self.unsolved_for(&poly)? {
            let lead = equation.terms().iter().max_by_key(|term| (term.0.degree(), &term.0));
            let Some(lead) = lead.filter(|lead| lead.0.factors().iter().all(|factor| factor.1 > 0) && !lead.0.is_one())
            else {
                continue;
            };
            let (quotient, rest) = poly.reduced_by(&equation, lead, MOST_ROUNDS);
            if !quotient.is_zero() {
                self.spend(MOST_ROUNDS * (quotient.len() * equation.len() + rest.len()) / 2)?;
                self.used |= because;
                self.assumptions.is_reduced = true;
                poly = self.termwise(&rest, |algebra, monomial, coefficient| {
                    algebra.expand((monomial.clone(), coefficient.clone()))
                })?;
            }
        }
        Ok(poly)
    }
}
