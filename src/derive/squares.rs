//! Sums of squares of linear terms. With weights of one sign, every stationary point of one is a global optimum.

use super::Nature;
use super::desk::Desk;
use super::monomial::{Factor, Monomial, monomials};
use super::moves::unfold;
use crate::term::{Binder, Function, Node, Operator, Sign, Term};

/// `weight`·`residual`², perhaps under a sum.
pub struct Square {
    pub weight: Monomial,
    pub residual: Term,
    pub binder: Option<Binder>,
}

impl Desk {
    /// The squares of `objective`, if apart from them it is linear in the unknowns.
    pub fn squares(&self, objective: &Term) -> Option<Vec<Square>> {
        let mut squares = Vec::new();
        let objective = unfold(objective, &|part| self.style.has_unknown(part));
        let is_plain = self.unknowns.iter().all(|unknown| !unknown.is_square());
        self.find_squares(&objective, &Monomial::one(), None, &mut squares).filter(|()| is_plain).map(|()| squares)
    }

    fn find_squares(
        &self,
        term: &Term,
        outer: &Monomial,
        binder: Option<&Binder>,
        found: &mut Vec<Square>,
    ) -> Option<()> {
        for monomial in monomials(term) {
            if self.style.degree(&monomial.term())? <= 1 {
                continue;
            }
            let (varying, weight) = monomial.part(|base| self.style.has_unknown(base));
            let weight = Some(weight.times(outer)).filter(|weight| !super::monomial::is_matrix(&weight.term()))?;
            let residual = match &varying.factors[..] {
                [Factor { base, power: 2 }] => match &**base {
                    Node::Apply(Function::Norm, vector) => vector,
                    _ => base,
                },
                [row, column] if row.base == column.base.clone().apply(Function::Transpose) => &column.base,
                [Factor { base, power: 1 }] => {
                    match &**base {
                        Node::Big(Operator::Sum, binder, inner) => {
                            self.find_squares(inner, &weight, Some(binder), found)?
                        }
                        Node::Expectation(inner) => self.find_squares(inner, &weight, binder, found)?,
                        Node::Add(_) => self.find_squares(base, &weight, binder, found)?,
                        _ => return None,
                    }
                    continue;
                }
                _ => return None,
            };
            let residual = Some(residual.clone()).filter(|residual| self.style.degree(residual) == Some(1))?;
            found.push(Square { weight, residual, binder: binder.cloned() });
        }
        Some(())
    }

    /// What the stationary points of a sum of these squares are, if the weights provably have one sign.
    pub fn nature_of_squares(&mut self, squares: &[Square]) -> Option<Nature> {
        let mut natures = squares.iter().map(|square| match self.page.sign(&square.weight.term()) {
            Some(Sign::Greater | Sign::AtLeast | Sign::Equal) => Some(Nature::Minimum),
            Some(Sign::Less | Sign::AtMost) => Some(Nature::Maximum),
            _ => None,
        });
        let first = natures.next()??;
        natures.all(|nature| nature == Some(first)).then_some(first)
    }
}
