//! The outline of a minimum or a maximum: open the objective, differentiate, solve, and say what the solution is.

use super::desk::{Desk, Unknown};
use super::differentiate::{Function, derivative};
use super::goals::Results;
use super::monomial::{Monomial, monomials};
use super::page::{Item, Solving};
use super::solve::Root;
use super::words::{Words, message};
use super::{Nature, Stuck, moves};
use crate::laws::Law::{BothSides, Differentiate};
use crate::term::{self, Node, Operator, Relation, Sign, Term};

/// A result with more parts than this isn't repeated in the closing sentence.
const LONGEST_QUOTED: usize = 36;

impl Desk {
    pub fn reach_optimum(&mut self, expression: &Term, wanted: Nature, results: &mut Results) -> Result<(), Stuck> {
        let objective = self.objective(expression, wanted);
        (self.scales_are_positive, self.sought) = (!self.is_polynomial, "stationary point");
        self.keep_logs_defined(&objective.form);
        results.squares = self.squares(&objective.form).unwrap_or_default();
        let objective = self.opened(objective)?;
        results.objective = Some(objective.clone());

        let gradient = self.gradient(&objective)?;
        let conditions = self.page.conditions.len();
        results.roots = self.stationary_point(&objective, &gradient)?;
        let global = self.nature_of_squares(&results.squares);
        let nature = match global {
            Some(nature) if gradient.len() > 1 => nature,
            _ => global.unwrap_or(self.second_derivative_test(&gradient, &results.roots)?),
        };
        results.nature = Some(nature);
        self.conclude(&objective.name, nature, global.is_some(), &results.roots);
        if nature == wanted || nature == Nature::Unknown {
            return Ok(());
        }
        let words: [&dyn Words; 3] = [&objective.name, &wanted.noun(), &nature.noun()];
        let Some(unknown) = self.taken_as_positive(conditions) else {
            return Err(Stuck(message("{} has no {}: its only stationary point is a {}", &words)));
        };
        let positive = message("{} has no {} where {} is positive", &[words[0], words[1], &unknown]);
        Err(Stuck(
            positive + &message("; for the other root, give `assume {}`", &[&Relation::with_zero(unknown, Sign::Less)]),
        ))
    }

    /// The unknown whose negative root a condition, from this place on, has ruled out.
    fn taken_as_positive(&self, first: usize) -> Option<Term> {
        let is_assumed = |unknown: &Term| {
            self.page.conditions[first..].contains(&Relation::with_zero(unknown.clone(), Sign::Greater).into())
        };
        self.unknown_terms().into_iter().find(is_assumed)
    }

    /// The function to differentiate, under its usual letter: the expression, or the logarithm of a likelihood.
    fn objective(&mut self, expression: &Term, wanted: Nature) -> Function {
        let has_log = expression.any(&mut |part| matches!(**part, Node::Apply(term::Function::Log, _)));
        let has_data = moves::has_sum(expression) || self.has_vector();
        let is_product = !self.is_polynomial && is_likelihood(expression);
        let letters: &[&str] = match wanted {
            _ if is_product => &["L", "P"],
            Nature::Maximum if has_log && !self.is_polynomial => &["ℓ", "L"],
            _ if has_data && self.squares(expression).is_some() => &["S", "Q", "J"],
            _ => &["f", "g", "h"],
        };
        let objective = self.named(expression, letters);
        let task = if wanted == Nature::Minimum { "Minimise {} over {}." } else { "Maximise {} over {}." };
        self.page.say_at(0, task, &[&objective.name, &self.unknown_terms()]);
        if !is_product {
            return objective;
        }
        self.page.say("Where {} is positive, it rises and falls with its logarithm.", &[&objective.name]);
        self.named(&objective.name.apply(term::Function::Log), &["ℓ", "l"])
    }

    fn gradient(&mut self, objective: &Function) -> Result<Vec<Function>, Stuck> {
        self.page.say("Differentiate.", &[]);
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
        // Normal equations are so like the derivatives that both needn't be written.
        let is_direct = zeros.len() > 1 && self.is_polynomial;
        if !is_direct {
            self.page.rewrite(&mut solving, zeros.iter().map(vanishes).collect(), &[Differentiate])?;
        }
        let laws: &[_] = if is_direct { &[Differentiate, BothSides] } else { &[BothSides] };
        let heading = match gradient.len() {
            1 => "Set the derivative to zero, and solve.",
            2 => "Set both derivatives to zero, and solve.",
            _ => "Set the derivatives to zero.",
        };
        let roots = self.solve(solving, &zeros, laws, heading)?;
        self.stay_in_bounds(&roots, std::slice::from_ref(&objective.form))?;
        Ok(roots)
    }

    fn conclude(&mut self, name: &Term, nature: Nature, is_global: bool, roots: &[Root]) {
        let root_of = |unknown: &Unknown| roots.iter().find(|root| root.unknown.term == unknown.term);
        let point: Vec<_> = self.unknowns.iter().filter_map(root_of).map(Root::equation).collect();
        let size: usize = roots.iter().map(|root| moves::size(&root.value)).sum();
        let place: &dyn Words = if size <= LONGEST_QUOTED && roots.len() <= 2 { &point } else { &"this point" };
        let conclusion = match (nature, is_global) {
            (Nature::Minimum, true) => {
                "As {} adds up squares of linear terms, it is convex, with its global minimum at {}."
            }
            (Nature::Maximum, true) => {
                "As {} subtracts squares of linear terms, it is concave, with its global maximum at {}."
            }
            (Nature::Minimum, _) => "So {} has a minimum at {}.",
            (Nature::Maximum, _) => "So {} has a maximum at {}.",
            (Nature::Saddle, _) => "So {} has a saddle point at {}.",
            (Nature::Unknown, _) => {
                "So {} is stationary at {}, but this doesn't show whether that is a minimum or a maximum."
            }
        };
        self.page.say(conclusion, &[name, place]);
        for root in roots {
            if let Some((x, y)) = covariance_over_variance(&root.value) {
                let remark = "The slope {} is the covariance of {} and {} over the variance of {}.";
                self.page.say(remark, &[&root.unknown.term, &x, &y, &x]);
            }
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
    let [product] = &monomials(expression)[..] else { return false };
    !product.is_negative() && product.factors.iter().any(|factor| is_growing(&factor.base))
}

/// The x and y of a quotient of means that has the form (mean of xy − x̄ȳ)/(mean of x² − x̄²).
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
