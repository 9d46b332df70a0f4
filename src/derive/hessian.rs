//! The second-derivative test, by the signs of the Hessian's leading minors at the solution.

use super::desk::{Desk, groups};
use super::differentiate::Function;
use super::monomial::{Monomial, is_matrix, negated, total};
use super::moves::{has_sum, replace_written, sums_as_means};
use super::page::{Chain, Item};
use super::solve::Root;
use super::{Nature, Stuck};
use crate::laws::Law;
use crate::term::{self, Node, Sign, Term};

/// A determinant of this order has 24 terms.
const GREATEST_ORDER: usize = 4;

/// A way to use the solution in a second derivative.
#[derive(Clone, Copy, PartialEq)]
enum Using {
    Nothing,
    /// Σxᵢ becomes nμ. This keeps the unknowns, whose signs are known from the objective's domain.
    Sums,
    Values,
}

impl Desk {
    /// Writes the second derivatives of the `gradient`'s function with their signs, and gives what they show.
    pub fn second_derivative_test(&mut self, gradient: &[Function], roots: &[Root]) -> Result<Nature, Stuck> {
        let unknowns = self.unknowns.clone();
        if unknowns.len() > GREATEST_ORDER || unknowns.iter().any(|unknown| is_matrix(&unknown.term)) {
            return Ok(Nature::Unknown);
        }
        let mut chains = Vec::new();
        for (row, slope) in gradient.iter().enumerate() {
            chains.extend(self.differentiate(slope, &unknowns[row..])?.into_iter().map(|(_, chain)| chain));
        }
        let varies = chains.iter().any(|chain| self.style.has_unknown(chain.last()));
        let mut best =
            (Using::Nothing, Nature::Unknown, chains.iter().map(|chain| chain.last().clone()).collect::<Vec<_>>());
        let is_short = roots.iter().all(|root| !has_sum(&root.value) || !self.style.has_unknown(&root.value));
        let ways = [(Using::Nothing, true), (Using::Sums, varies), (Using::Values, varies && is_short)];
        for (using, _) in ways.into_iter().filter(|(_, is_worthwhile)| *is_worthwhile) {
            let values = chains
                .iter()
                .map(|chain| self.at_solution(chain.last(), gradient, roots, using))
                .collect::<Result<Vec<_>, _>>();
            let Ok(values) = values else { continue };
            let nature = self.nature_of(&values)?;
            if nature != Nature::Unknown {
                best = (using, nature, values);
                break;
            }
        }
        let (using, nature, values) = best;

        let heading = match (using, unknowns.len()) {
            (Using::Nothing, 1) => "The second derivative shows what kind of point this is.",
            (Using::Nothing, _) => "The second derivatives show what kind of point this is.",
            (_, 1) => "The second derivative is needed only at this point.",
            _ => "The second derivatives are needed only at this point.",
        };
        self.page.say(heading, &[]);
        if using != Using::Nothing {
            for root in roots {
                self.page.suppose(root.equation().into());
            }
        }
        self.write_hessian(chains, &values)?;
        Ok(nature)
    }

    fn at_solution(
        &mut self,
        entry: &Term,
        gradient: &[Function],
        roots: &[Root],
        using: Using,
    ) -> Result<Term, Stuck> {
        let value = match using {
            Using::Nothing => entry.clone(),
            // A root may have later ones in it, but no chain of them is longer than the list.
            Using::Values => roots.iter().flat_map(|_| roots).fold(entry.clone(), |value, root| root.put_into(&value)),
            Using::Sums if gradient.iter().any(|slope| self.is_multiple(entry, &slope.form)) => Term::number(0),
            Using::Sums => roots.iter().try_fold(entry.clone(), |value, root| self.without_sum(&value, root))?,
        };
        let is_changed = self.style.tidy(&value) != self.style.tidy(entry);
        Ok(if is_changed { self.factored(&value)?.term() } else { entry.clone() })
    }

    /// Whether two fractions have the same numerator, but for a factor.
    fn is_multiple(&mut self, entry: &Term, slope: &Term) -> bool {
        let [Ok((a, _)), Ok((b, _))] = [entry, slope].map(|term| self.fraction(term)) else { return false };
        let ratios: Vec<_> = a.iter().zip(&b).map(|(a, b)| a.clone().over(b)).collect();
        a.len() == b.len() && a.len() > 1 && ratios.iter().all(|ratio| *ratio == ratios[0])
    }

    /// Solves the root's equation for one of its sums, or with none for a name of unknown sign, and puts that into `term`.
    fn without_sum(&mut self, term: &Term, root: &Root) -> Result<Term, Stuck> {
        let unknown = root.unknown.term.clone();
        let zero = match &*root.value {
            Node::Apply(term::Function::Sqrt, square) => unknown.pow(Term::number(2)) - square.clone(),
            _ => unknown - root.value.clone(),
        };
        let (terms, _) = self.fraction(&zero)?;
        let term = if self.means { sums_as_means(term, &|_| true) } else { term.clone() };
        let mut is_total = |base: &Term| match has_sum(&root.value) {
            true => has_sum(base),
            false => !self.style.has_unknown(base) && !self.page.is_nonzero(base),
        };
        let bases = terms.iter().flat_map(|term| &term.factors).map(|factor| &factor.base);
        let totals: Vec<_> = bases.filter(|base| term.any(&mut |part| part == *base) && is_total(base)).collect();
        for sum in totals {
            let (constant, varying): (Vec<_>, Vec<_>) =
                groups(&terms, |base| base == sum).into_iter().partition(|group| group.varying.factors.is_empty());
            if let ([rest], [own]) = (&constant[..], &varying[..])
                && own.varying.term() == *sum
                && self.page.is_nonzero(&total(&own.coefficient))
            {
                let value = total(&negated(rest.coefficient.clone())) / total(&own.coefficient);
                return Ok(replace_written(&term, &mut |part| (part == sum).then(|| value.clone())));
            }
        }
        Ok(term)
    }

    /// What the upper triangle of a Hessian shows.
    fn nature_of(&mut self, values: &[Term]) -> Result<Nature, Stuck> {
        let order = self.unknowns.len();
        let diagonal: Vec<_> = (0..order).map(|k| self.page.sign(&values[place(order, k, k)])).collect();
        let mut minors = Vec::new();
        for size in 1..=order {
            let minor = self.factored(&minor(values, values, order, size))?;
            minors.push(self.page.sign(&minor.term()));
        }
        let is = |sign| move |found: &Option<Sign>| *found == Some(sign);
        let alternates =
            minors.iter().zip([Sign::Less, Sign::Greater].iter().cycle()).all(|(found, &sign)| is(sign)(found));
        Ok(if minors.iter().all(is(Sign::Greater)) {
            Nature::Minimum
        } else if alternates {
            Nature::Maximum
        } else if minors.iter().skip(1).step_by(2).any(is(Sign::Less))
            || diagonal.iter().any(is(Sign::Greater)) && diagonal.iter().any(is(Sign::Less))
            || minors.iter().all(|sign| matches!(sign, Some(Sign::Greater | Sign::Less)))
        {
            Nature::Saddle
        } else {
            Nature::Unknown
        })
    }

    /// Each entry with its value, the signs on the diagonal, and the minors unless the diagonal is all there is.
    fn write_hessian(&mut self, chains: Vec<Chain>, values: &[Term]) -> Result<(), Stuck> {
        let order = self.unknowns.len();
        let names: Vec<_> = chains.iter().map(|chain| chain.first.clone()).collect();
        let is_diagonal = |spot: usize| (0..order).any(|k| place(order, k, k) == spot);
        for (spot, (mut chain, value)) in chains.into_iter().zip(values).enumerate() {
            self.page.link(&mut chain, Sign::Equal, value.clone(), &[])?;
            let sign = self.page.sign(value).filter(|_| is_diagonal(spot));
            self.write_entry(chain, sign)?;
        }
        if values.iter().enumerate().any(|(spot, value)| !is_diagonal(spot) && !is_zero(value)) {
            let what = if order == 2 { "determinant" } else { "leading minors" };
            self.page.say("The {} of the Hessian:", &[&what]);
            for size in 2..=order {
                let mut chain = Chain::from(&minor(&names, values, order, size));
                let value = self.factored(&minor(values, values, order, size))?.term();
                let sign = self.page.sign(&value);
                self.page.link(&mut chain, Sign::Equal, value, &[Law::Differentiate])?;
                self.write_entry(chain, sign)?;
            }
        }
        Ok(())
    }

    fn write_entry(&mut self, mut chain: Chain, sign: Option<Sign>) -> Result<(), Stuck> {
        if let Some(sign) = sign.filter(|&sign| !matches!(sign, Sign::Equal | Sign::Unequal)) {
            self.page.link(&mut chain, sign, Term::number(0), &[Law::Order])?;
        }
        self.page.items.push(Item::Chain(chain));
        Ok(())
    }
}

fn is_zero(term: &Term) -> bool {
    term.as_number().is_some_and(|value| value.is_zero())
}

/// Where an entry stands in the upper triangle, row by row.
fn place(order: usize, row: usize, column: usize) -> usize {
    let (row, column) = (row.min(column), row.max(column));
    row * (2 * order - row - 1) / 2 + column
}

/// The leading minor of `entries` by Leibniz's formula, without the products in which one of the `values` is 0.
fn minor(entries: &[Term], values: &[Term], order: usize, size: usize) -> Term {
    let mut products = vec![(Monomial::one(), (0..size).collect::<Vec<_>>())];
    for row in 0..size {
        let mut longer = Vec::new();
        for (product, columns) in products {
            for (count, &column) in
                columns.iter().enumerate().filter(|(_, c)| !is_zero(&values[place(order, row, **c)]))
            {
                let product = product.clone().times(&Monomial::of(&entries[place(order, row, column)]));
                let rest = columns.iter().copied().filter(|&other| other != column).collect();
                longer.push((if count % 2 == 0 { product } else { product.negated() }, rest));
            }
        }
        products = longer;
    }
    total(&products.into_iter().map(|(product, _)| product).collect::<Vec<_>>())
}
