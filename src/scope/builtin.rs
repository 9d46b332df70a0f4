//! The functions that every file knows.

use super::resolve::{Resolved, Resolver, unreadable};
use super::row::Row;
use super::written::{Factor, Written, argument, is_event, is_number, items, letter, negated};
use crate::syntax::{Form, Times, Tree};
use crate::term::{Font, Function, Node, Term};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    Plain(Function),
    /// sec, csc and cot.
    Reciprocal(Function),
    /// To this base.
    Logarithm(u8),
    Sinh,
    Cosh,
    Tanh,
    Binomial,
    Expectation,
    Variance,
    Deviation,
    Covariance,
    Correlation,
}

impl Builtin {
    pub fn named(word: &str) -> Option<Builtin> {
        use {Builtin::*, Function::*};
        Some(match word {
            "exp" => Plain(Exp),
            "log" | "ln" => Plain(Log),
            "lg" => Logarithm(2),
            "sqrt" => Plain(Sqrt),
            "abs" => Plain(Abs),
            "floor" => Plain(Floor),
            "norm" => Plain(Norm),
            "sin" => Plain(Sin),
            "cos" => Plain(Cos),
            "tan" => Plain(Tan),
            "sec" => Reciprocal(Cos),
            "csc" => Reciprocal(Sin),
            "cot" => Reciprocal(Tan),
            "arcsin" | "asin" => Plain(Arcsin),
            "arccos" | "acos" => Plain(Arccos),
            "arctan" | "atan" => Plain(Arctan),
            "sinh" => Sinh,
            "cosh" => Cosh,
            "tanh" => Tanh,
            "Γ" => Plain(Gamma),
            "binom" => Binomial,
            "tr" | "Tr" | "trace" => Plain(Trace),
            "det" => Plain(Determinant),
            "E" => Expectation,
            "Var" | "var" => Variance,
            "SD" | "sd" => Deviation,
            "Cov" | "cov" => Covariance,
            "Corr" | "corr" | "Cor" | "cor" => Correlation,
            _ => return None,
        })
    }

    pub fn is_moment(self) -> bool {
        use Builtin::*;
        matches!(self, Expectation | Variance | Deviation | Covariance | Correlation)
    }
}

impl Resolver<'_> {
    /// The known function that `name` is here, given what follows it.
    pub fn builtin(&self, name: &Written, next: Option<&Factor>) -> Option<Builtin> {
        let blackboard = name.stem.font == Font::Blackboard;
        let builtin = Builtin::named(if blackboard && name.is("V") { "Var" } else { &name.stem.letters })?;
        let base = self.scope.base_of_logarithms.filter(|_| name.is("log") && name.sub.is_none());
        let builtin = base.map_or(builtin, Builtin::Logarithm);
        let usage = &self.scope.usage;
        let is_letter =
            !name.upright && !blackboard && (name.stem.font != Font::Bold || self.scope.shape_of(&name.stem).is_some());
        let is_own = usage.habits.get(&name.role()).is_some_and(|habits| habits.declared)
            || ((is_letter || name.stem.letters.len() > 1) && self.scope.is_declared(&name.stem));
        let is_other = is_letter
            && (argument(next).is_none()
                || (name.sub.is_some() && builtin != Builtin::Expectation)
                || (self.scope.document && usage.differentiated.contains(&name.stem))
                || self.scope.shape_of(&name.stem).is_some());
        let lacks_operand = builtin.is_moment() && next.is_none_or(|next| next.by != Times::Beside);
        (name.stem.accents.is_empty() && name.primes == 0 && !is_own && !is_other && !lacks_operand).then_some(builtin)
    }

    pub fn apply_builtin(&mut self, builtin: Builtin, tree: &Tree, name: &Written, row: &mut Row) -> Resolved {
        let bracketed = argument(row.factors.first()).filter(|(_, inside)| !self.covers_scripts(builtin, inside, row));
        let Some((_, inside)) = bracketed else {
            let mut count = self.extent(builtin, row);
            if self.scope.document
                && builtin == Builtin::Plain(Function::Log)
                && count > 1
                && is_ratio_before_bracket(row)
            {
                self.guessing("the bracket may be inside or outside the logarithm");
                count = 1;
            }
            let operand = self.operand(tree, row, count)?;
            return self.with_scripts(builtin, tree, name, vec![operand]);
        };
        let bracket = row.take(1)[0].tree;
        let several_measures = builtin.is_moment() && name.sub.is_some() && self.scope.usage.measures.len() != 1;
        let value = if is_event(inside) || several_measures || self.is_parameter_of(builtin, inside) {
            self.opaque_call(name, inside)?
        } else {
            let arguments = self.terms(items(inside))?;
            self.with_scripts(builtin, tree, name, arguments)?
        };
        self.wrapped(value, bracket)
    }

    /// Var(p) is a function of p, in a document that differentiates by p.
    fn is_parameter_of(&self, builtin: Builtin, inside: &Tree) -> bool {
        let differentiated_by = &self.scope.usage.differentiated_by;
        let is_parameter = letter(inside).is_some_and(|letter| !"xyzXYZ".contains(letter));
        self.scope.document && builtin == Builtin::Variance && is_parameter && differentiated_by.contains(inside)
    }

    /// In log (n − k)! the bracket belongs to the factorial, and in a document's log (a/b)ⁿ to the power.
    fn covers_scripts(&mut self, builtin: Builtin, inside: &Tree, row: &Row) -> bool {
        let (Builtin::Plain(Function::Log) | Builtin::Logarithm(_), Some(next)) = (builtin, row.factors.first()) else {
            return false;
        };
        match &next.tree.form {
            Form::Factorial(_) => true,
            Form::Scripts(_) if self.scope.document && Written::of(inside).is_none() => {
                self.guessing("the power may be inside or outside the logarithm");
                true
            }
            _ => false,
        }
    }

    /// Without brackets, an operand ends at `·`, `/`, a sum or another function. It may start with any of them.
    fn extent(&self, builtin: Builtin, row: &Row) -> usize {
        let reach = row.reach();
        let is_operator = |at: usize| match &row.factors[at].tree.form {
            Form::Big(_) | Form::Derivative(_) | Form::Differential(_) => true,
            _ => Written::of(row.factors[at].tree)
                .is_some_and(|name| self.builtin(&name, row.factors.get(at + 1)).is_some()),
        };
        match row.factors.first().map(|first| &first.tree.form) {
            Some(Form::Big(_)) => reach,
            Some(Form::Bracket(..)) if !builtin.is_moment() => 1,
            _ => {
                let start = (0..reach).take_while(|&at| is_operator(at)).count() + 1;
                (start..reach).find(|&at| row.factors[at].by != Times::Beside || is_operator(at)).unwrap_or(reach)
            }
        }
    }

    /// log₂ x, sin² x and sin⁻¹ x.
    fn with_scripts(&mut self, builtin: Builtin, tree: &Tree, name: &Written, arguments: Vec<Term>) -> Resolved {
        let is_inverse = name.sup.and_then(negated).is_some_and(|power| is_number(power, "1"));
        let inverse = match builtin {
            Builtin::Plain(Function::Sin) => Some(Function::Arcsin),
            Builtin::Plain(Function::Cos) => Some(Function::Arccos),
            Builtin::Plain(Function::Tan) => Some(Function::Arctan),
            _ => None,
        };
        if is_inverse {
            return match inverse {
                Some(inverse) => self.value(Builtin::Plain(inverse), tree, arguments),
                None => Ok(self.unknown(&format!("{}⁻¹", name.stem.letters), arguments, None)),
            };
        }
        let mut value = self.value(builtin, tree, arguments)?;
        match name.sub {
            Some(base) if builtin == Builtin::Plain(Function::Log) => {
                value = value / self.term(base)?.apply(Function::Log)
            }
            Some(sub) if !builtin.is_moment() => {
                let arguments = vec![self.term(sub)?, value];
                value = self.unknown("[#](#)", arguments, None);
            }
            _ => {}
        }
        self.raised(value, 0, name.sup)
    }

    fn value(&mut self, builtin: Builtin, tree: &Tree, arguments: Vec<Term>) -> Resolved {
        let covariance = |x: &Term, y: &Term| Term::new(Node::Covariance(x.clone(), y.clone()));
        let deviation = |x: &Term| covariance(x, x).apply(Function::Sqrt);
        let exp = |x: Term| x.apply(Function::Exp);
        let (odd, even) = (|x: &Term| exp(x.clone()) - exp(-x.clone()), |x: &Term| exp(x.clone()) + exp(-x.clone()));
        Ok(match (builtin, &arguments[..]) {
            (Builtin::Plain(function), [x]) => self.function(function, x.clone()),
            (Builtin::Reciprocal(function), [x]) => Term::number(1) / x.clone().apply(function),
            (Builtin::Logarithm(base), [x]) => x.clone().apply(Function::Log) / Term::number(base).apply(Function::Log),
            (Builtin::Sinh, [x]) => odd(x) / Term::number(2),
            (Builtin::Cosh, [x]) => even(x) / Term::number(2),
            (Builtin::Tanh, [x]) => odd(x) / even(x),
            (Builtin::Binomial, [n, k]) => Term::new(Node::Binomial(n.clone(), k.clone())),
            (Builtin::Expectation, [x]) => Term::new(Node::Expectation(x.clone())),
            (Builtin::Variance | Builtin::Covariance, [x]) => covariance(x, x),
            (Builtin::Deviation, [x]) => deviation(x),
            (Builtin::Covariance, [x, y]) => covariance(x, y),
            (Builtin::Correlation, [x, y]) => covariance(x, y) / (deviation(x) * deviation(y)),
            _ if self.scope.document => {
                let name = Written::of(tree).map(|name| name.stem.letters).unwrap_or_default();
                self.unknown(&name, arguments, None)
            }
            (Builtin::Binomial | Builtin::Correlation, _) => return unreadable(tree, "expected two arguments"),
            _ => return unreadable(tree, "expected one argument"),
        })
    }
}

/// Whether `row` starts as that of ln (p/q)·(b − a) does, with a fraction that isn't one of numbers.
fn is_ratio_before_bracket(row: &Row) -> bool {
    let is_ratio =
        |tree: &Tree| matches!(&tree.form, Form::Fraction(_, below) if !matches!(below.form, Form::Number(_)));
    matches!(row.factors, [first, next, ..] if is_ratio(first.tree) && argument(Some(next)).is_some())
}
