//! The outline of the derivation for each goal.

use super::desk::{Desk, Unknown};
use super::differentiate::{Function, derivative};
use super::kept::free_indices;
use super::monomial::{Monomial, is_matrix, monomials};
use super::page::{Chain, Item, Solving};
use super::solve::Root;
use super::squares::Square;
use super::words::{Words, message};
use super::{Nature, Stuck, moves};
use crate::algebra::Unproved;
use crate::laws::Law::{BothSides, Differentiate};
use crate::listing::Phrase;
use crate::term::{self, Node, Operator, Relation, Sign, Statement, Term};

/// More unknowns than this aren't listed in a sentence.
const MOST_LISTED: usize = 8;

/// A result with more parts than this isn't repeated in the closing sentence.
const LONGEST_QUOTED: usize = 36;

/// What has been found so far.
#[derive(Default)]
pub struct Results {
    /// The value of each unknown, or the derivative by it.
    pub roots: Vec<Root>,
    pub nature: Option<Nature>,
    /// The function that was made stationary.
    pub objective: Option<Function>,
    /// Its squares, if it is a sum of them.
    pub squares: Vec<Square>,
}

impl Desk {
    pub fn reach_simplest(&mut self, expression: &Term) -> Result<(), Stuck> {
        let mut chain = Chain::from(expression);
        let outcome = self.simplify(&mut chain);
        if !chain.links.is_empty() {
            self.page.items.push(Item::Chain(chain));
        } else if outcome.is_ok() {
            self.page.say(&[&"There is nothing to expand or simplify in ", expression, &"."]);
        }
        outcome
    }

    pub fn reach_derivatives(&mut self, expression: &Term, results: &mut Results) -> Result<(), Stuck> {
        self.page.say_at(0, &[&"Differentiate by ", &self.listed_unknowns(), &"."]);
        let function = self.named(expression, &["f", "g", "h"]);
        let has_sums =
            expression.any(&mut |part| matches!(**part, Node::Big(..) | Node::Apply(term::Function::Norm, _)));
        self.is_polynomial &= has_sums || is_matrix(expression);
        if expression.any(&mut |part| matches!(**part, Node::Big(Operator::Product, ..))) {
            self.keep_logs_defined(expression)?;
        }
        let function = if has_sums { self.opened(function)? } else { function };
        let unknowns = self.unknowns.clone();
        for ((slope, mut chain), unknown) in self.differentiate(&function, &unknowns)?.into_iter().zip(unknowns) {
            if !self.is_polynomial
                && let Ok(shorter) = self.factored(&slope.form).map(|fraction| fraction.term())
                && 3 * moves::size(&shorter) < 2 * moves::size(&slope.form)
            {
                self.page.link(&mut chain, Sign::Equal, shorter, &[])?;
            }
            results.roots.push(Root { unknown, value: chain.last().clone() });
            self.page.items.push(Item::Chain(chain));
        }
        Ok(())
    }

    pub fn reach_solution(&mut self, equations: Vec<Relation>, results: &mut Results) -> Result<(), Stuck> {
        self.page.say_at(0, &[&"Solve for ", &self.listed_unknowns(), &"."]);
        let unfolded =
            |equation: &Relation| moves::unfold(&equation.difference(), &|part| self.style.has_unknown(part));
        let zeros: Vec<_> = equations.iter().map(unfolded).collect();
        let roots = self.solve(Solving::from(equations), &zeros, &[BothSides], "")?;
        self.stay_in_bounds(&roots, &zeros)?;
        results.roots = roots;
        Ok(())
    }

    pub fn reach_optimum(&mut self, expression: &Term, wanted: Nature, results: &mut Results) -> Result<(), Stuck> {
        let has_log = expression.any(&mut |part| matches!(**part, Node::Apply(term::Function::Log, _)));
        let is_product = is_likelihood(expression);
        let letters: &[&str] = match wanted {
            _ if is_product => &["L", "P"],
            Nature::Maximum if has_log && !self.is_polynomial => &["ℓ", "L"],
            _ if self.squares(expression).is_some() && (moves::has_sum(expression) || self.has_vector()) => {
                &["S", "Q", "J"]
            }
            _ => &["f", "g", "h"],
        };
        let mut objective = self.named(expression, letters);
        let verb = if wanted == Nature::Minimum { "Minimise " } else { "Maximise " };
        self.page.say_at(0, &[&verb, &objective.name, &" over ", &self.listed_unknowns(), &"."]);
        if is_product {
            self.page.say(&[&"Where ", &objective.name, &" is positive, it rises and falls with its logarithm."]);
            objective = self.named(&objective.name.apply(term::Function::Log), &["ℓ", "l"]);
        }
        self.scales_are_positive = !self.is_polynomial;
        self.keep_logs_defined(&objective.form)?;
        results.squares = self.squares(&objective.form).unwrap_or_default();
        let objective = self.opened(objective)?;
        results.objective = Some(objective.clone());

        let gradient = self.gradient(&objective)?;
        results.roots = self.stationary_point(&objective, &gradient)?;
        results.nature = Some(Nature::Unknown);
        let global = self.nature_of_squares(&results.squares);
        let shows_hessian = global.is_none() || gradient.len() == 1;
        let local =
            if shows_hessian { self.second_derivative_test(&gradient, &results.roots)? } else { Nature::Unknown };
        let nature = global.unwrap_or(local);
        results.nature = Some(nature);
        self.conclude(&objective.name, nature, global.is_some(), &results.roots);
        match nature {
            _ if nature == wanted || nature == Nature::Unknown => Ok(()),
            _ => Err(Stuck(message(&[
                &objective.name,
                &" has no ",
                &wanted.noun(),
                &": its only stationary point is a ",
                &nature.noun(),
            ]))),
        }
    }

    pub fn has_vector(&self) -> bool {
        self.unknowns.iter().any(|unknown| is_matrix(&unknown.term))
    }

    fn listed_unknowns(&self) -> Listed {
        Listed(self.unknown_terms())
    }

    /// The expression under its own name, or else under the first of `letters` that is free.
    fn named(&mut self, expression: &Term, letters: &[&str]) -> Function {
        match &**expression {
            Node::Defined(defined) if defined.mean_of.is_none() => {
                Function::new(expression.clone(), defined.body.clone())
            }
            _ => {
                let spelling = self.fresh(letters, &[]);
                Function::new(self.page.define(spelling, expression), expression.clone())
            }
        }
    }

    fn opened(&mut self, function: Function) -> Result<Function, Stuck> {
        let mut chain = Chain::citing(&function.name, function.form);
        let outcome = self.open(&mut chain);
        let form = chain.last().clone();
        if !chain.links.is_empty() {
            let first = if self.is_polynomial { "Expand" } else { "Simplify" };
            self.page.say(&[&first, &if moves::has_sum(&form) { ", and use the laws of sums." } else { "." }]);
            self.page.items.push(Item::Chain(chain));
        }
        outcome.map(|()| Function::new(function.name, form))
    }

    /// Assumes that what stands in a logarithm with an unknown is positive, and so are the bases of its powers.
    fn keep_logs_defined(&mut self, objective: &Term) -> Result<(), Stuck> {
        let unfolded = moves::unfold(objective, &|part| self.style.has_unknown(part));
        let split = moves::split_logs(&moves::log_of_products(&unfolded), &|part| self.style.has_unknown(part));
        let is_split = self.style.tidy(&split) != self.style.tidy(&unfolded);
        let mut arguments = Vec::new();
        split.each(&mut |part| match &**part {
            Node::Apply(term::Function::Log, argument) if is_split || self.style.has_unknown(argument) => {
                arguments.push(argument)
            }
            _ => {}
        });
        let (place, before) = (self.page.items.len(), self.page.conditions.len());
        for argument in arguments {
            let is_count =
                |base: &Term| matches!(**base, Node::Apply(term::Function::Factorial, _) | Node::Binomial(..));
            let is_positive = |base: &Term| is_count(base) || self.page.sign(base) == Some(Sign::Greater);
            let (_, mut rest) = Monomial::of(argument).part(is_positive);
            if !rest.is_negative() {
                rest.coefficient = term::Rational::ONE;
                if let [factor] = &mut rest.factors[..]
                    && self.unknowns.iter().any(|unknown| unknown.term == factor.base)
                {
                    factor.power = 1;
                }
                if self.page.sign(&rest.term()) != Some(Sign::Greater) {
                    self.page.require(positive(&rest.term()));
                }
            }
        }
        if self.page.conditions.len() > before {
            self.page.say_at(place, &[&"The logarithms need:"]);
        }
        Ok(())
    }

    fn gradient(&mut self, objective: &Function) -> Result<Vec<Function>, Stuck> {
        self.page.say(&[&"Differentiate."]);
        let mut gradient = Vec::new();
        for (slope, chain) in self.differentiate(objective, &self.unknowns.clone())? {
            self.page.items.push(Item::Chain(chain));
            gradient.push(slope);
        }
        Ok(gradient)
    }

    fn stationary_point(&mut self, objective: &Function, gradient: &[Function]) -> Result<Vec<Root>, Stuck> {
        let zeros: Vec<_> = gradient.iter().map(|slope| slope.form.clone()).collect();
        let vanishes = |term: &Term| Relation::with_zero(term.clone(), Sign::Equal);
        let named = gradient.iter().map(|slope| vanishes(&slope.name)).collect();
        let forms = self.unknowns.iter().map(|unknown| vanishes(&derivative(&objective.form, unknown))).collect();
        let mut solving = Solving::citing(named, forms);
        if let [zero] = &zeros[..] {
            self.page.rewrite(&mut solving, vec![vanishes(zero)], &[Differentiate])?;
        }
        let laws: &[_] = if zeros.len() == 1 { &[BothSides] } else { &[Differentiate, BothSides] };
        let heading = match gradient.len() {
            1 => "Set the derivative to zero, and solve.",
            2 => "Set both derivatives to zero, and solve.",
            _ => "Set the derivatives to zero.",
        };
        let roots = self.solve(solving, &zeros, laws, heading)?;
        self.stay_in_bounds(&roots, std::slice::from_ref(&objective.form))?;
        Ok(roots)
    }

    /// Fails if the solution provably breaks an assumption, or is a number at which one of `parts` is undefined.
    fn stay_in_bounds(&mut self, roots: &[Root], parts: &[Term]) -> Result<(), Stuck> {
        let numbers: Vec<_> = roots.iter().filter(|root| Monomial::of(&root.value).factors.is_empty()).collect();
        for part in parts.iter().filter(|_| !numbers.is_empty()) {
            let there = numbers.iter().fold(part.clone(), |part, root| root.put_into(&part));
            if self.page.calculator()?.simplify(&there) == Err(Unproved::Undefined) {
                let point: Vec<_> = numbers.iter().map(|root| root.equation()).collect();
                return Err(Stuck(message(&[&"there is no solution: the expression is undefined at ", &point])));
            }
        }
        for fact in self.page.facts.clone() {
            let Statement::Holds { relation, .. } = fact.statement else { continue };
            let there = roots.iter().fold(relation.difference(), |difference, root| root.put_into(&difference));
            let found = if self.style.has_unknown(&relation.difference()) { self.page.sign(&there) } else { None };
            let is_broken = match relation.sign {
                Sign::Greater => matches!(found, Some(Sign::Less | Sign::AtMost | Sign::Equal)),
                Sign::Less => matches!(found, Some(Sign::Greater | Sign::AtLeast | Sign::Equal)),
                Sign::AtLeast => found == Some(Sign::Less),
                Sign::AtMost => found == Some(Sign::Greater),
                Sign::Unequal => found == Some(Sign::Equal),
                Sign::Equal => matches!(found, Some(Sign::Less | Sign::Greater | Sign::Unequal)),
            };
            if is_broken {
                return Err(Stuck(message(&[&"there is no solution with ", &relation])));
            }
        }
        Ok(())
    }

    fn conclude(&mut self, name: &Term, nature: Nature, is_global: bool, roots: &[Root]) {
        let root_of = |unknown: &Unknown| roots.iter().find(|root| root.unknown.term == unknown.term);
        let point: Vec<_> = self.unknowns.iter().filter_map(root_of).map(Root::equation).collect();
        let size: usize = roots.iter().map(|root| moves::size(&root.value)).sum();
        let place: &dyn Words = if size <= LONGEST_QUOTED && roots.len() <= 2 { &point } else { &"this point" };
        let noun = nature.noun();
        match nature {
            Nature::Unknown => self.page.say(&[
                &"So ",
                name,
                &" is stationary at ",
                place,
                &". What is given doesn't show whether that is a minimum or a maximum.",
            ]),
            _ if is_global => {
                let why = match nature {
                    Nature::Minimum => " is convex, for it adds up squares of linear terms, so its global ",
                    _ => " is concave, for it takes away squares of linear terms, so its global ",
                };
                self.page.say(&[&"The function ", name, &why, &noun, &" is at ", place, &"."]);
            }
            _ => self.page.say(&[&"So ", name, &" has a ", &noun, &" at ", place, &"."]),
        }
        for root in roots {
            if let Some((x, y)) = covariance_over_variance(&root.value) {
                let words: [&dyn Words; 9] = [
                    &"The slope ",
                    &root.unknown.term,
                    &" is the covariance of ",
                    &x,
                    &" and ",
                    &y,
                    &" over the variance of ",
                    &x,
                    &".",
                ];
                self.page.say(&words);
            }
        }
    }
}

/// "m and c", or "b₁, …, b₁₀₀".
struct Listed(Vec<Term>);

impl Words for Listed {
    fn add_to(&self, phrases: &mut Vec<Phrase>) {
        match &self.0[..] {
            [first, .., last] if self.0.len() > MOST_LISTED => {
                [first as &dyn Words, &" and so on to ", last].iter().for_each(|part| part.add_to(phrases));
            }
            _ => self.0.add_to(phrases),
        }
    }
}

/// Whether it is a product over the data, or a product of powers with the exponents that one would have.
fn is_likelihood(expression: &Term) -> bool {
    let is_growing = |base: &Term| match &**base {
        Node::Big(Operator::Product, ..) => true,
        Node::Pow(_, exponent) => exponent.as_number().is_none(),
        Node::Apply(term::Function::Exp, exponent) => moves::has_sum(exponent),
        Node::Defined(defined) => is_likelihood(&defined.body),
        _ => false,
    };
    matches!(&monomials(expression)[..], [product] if !product.is_negative() && product.factors.iter().any(|factor| is_growing(&factor.base)))
}

/// `term` > 0, with 1 − p > 0 as p < 1.
fn positive(term: &Term) -> Statement {
    let relation = match &monomials(term)[..] {
        [bound, less] if bound.factors.is_empty() && less.is_negative() => {
            Relation::new(less.clone().negated().term(), Sign::Less, bound.term())
        }
        _ => Relation::with_zero(term.clone(), Sign::Greater),
    };
    Statement::Holds { relation, for_all: free_indices(term) }
}

/// The xᵢ and yᵢ of a quotient of means that has the form (mean of xy − x̄ȳ)/(mean of x² − x̄²).
fn covariance_over_variance(value: &Term) -> Option<(Term, Term)> {
    let Node::Div(above, below) = &**value else { return None };
    let ((a, b), (x, same)) = (covariance_of(above)?, covariance_of(below)?);
    let y = if a == x { b } else { Some(a).filter(|_| b == x)? };
    (x == same).then(|| (moves::without_indices(&x), moves::without_indices(&y)))
}

fn covariance_of(term: &Term) -> Option<(Term, Term)> {
    let [joint, apart] = &monomials(term)[..] else { return None };
    let summands = |product: &Monomial| -> Option<Vec<Term>> {
        let mean_of = |base: &Term| if let Node::Defined(defined) = &**base { defined.mean_of.clone() } else { None };
        let each = product
            .factors
            .iter()
            .map(|factor| Some(vec![mean_of(&factor.base)?; usize::try_from(factor.power).ok()?]));
        each.collect::<Option<Vec<_>>>().map(|lists| lists.concat())
    };
    let ([product], [a, b]) = (&summands(joint)?[..], &summands(apart)?[..]) else { return None };
    let is_unit = joint.coefficient.is_one() && (-&apart.coefficient).is_one();
    (is_unit && Monomial::of(product) == Monomial::of(&(a.clone() * b.clone()))).then(|| (a.clone(), b.clone()))
}
