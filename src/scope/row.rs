//! Sums and products, and how far each operator in them reaches.

use smallvec::{SmallVec, smallvec};

use super::builtin::Builtin;
use super::resolve::{Resolved, Resolver};
use super::shape::is_one;
use super::written::{Factor, Written, factors};
use crate::syntax::{Form, Joined, Plus, Times, Tree};
use crate::term::{Call, Function, Kind, Node, Operator, Shape, Spelling, Symbol, Term};

/// What is left to read of a term, and of the sum in which it stands.
pub struct Row<'r, 't> {
    pub factors: &'r [Factor<'t>],
    pub later: &'t [Joined<Plus>],
}

impl<'r, 't> Row<'r, 't> {
    /// Removes the first `count` factors.
    pub fn take(&mut self, count: usize) -> &'r [Factor<'t>] {
        let (taken, rest) = self.factors.split_at(count.min(self.factors.len()));
        self.factors = rest;
        taken
    }

    /// How many factors an operator can reach: those before any `|_{x=a}`.
    pub fn reach(&self) -> usize {
        self.factors.iter().take_while(|factor| !matches!(factor.tree.form, Form::Evaluated(..))).count()
    }
}

/// A term or factor, or the dots between two.
pub enum Item {
    Term(Term),
    Dots { is_subtracted: bool },
}

pub type Items = SmallVec<[Item; 6]>;

impl Resolver<'_> {
    pub fn sum(&mut self, tree: &Tree, terms: &[Joined<Plus>]) -> Resolved {
        if terms.iter().any(|term| matches!(term.by, Plus::Other(sign) if sign != '±' && sign != '∓')) {
            self.guessing("a sign is outside the mathematics that sumwise knows");
            return self.opaque(tree);
        }
        let mut later = terms;
        let mut items = Items::with_capacity(terms.len());
        while !later.is_empty() {
            self.next_term(&mut later, &mut items)?;
        }
        Ok(self.with_dots(Operator::Sum, items))
    }

    /// Reads the first of the `later` terms, and any more that a Σ in it covers.
    pub fn next_term(&mut self, later: &mut &[Joined<Plus>], items: &mut Items) -> Resolved<()> {
        let Some((first, rest)) = later.split_first() else { return Ok(()) };
        let all = factors(&first.tree);
        let mut row = Row { factors: &all, later: rest };
        if all[0].tree.form == Form::Dots {
            row.take(1);
            items.push(Item::Dots { is_subtracted: first.by == Plus::Minus });
        }
        let trailing = row.factors.len() > 1 && row.factors.last().is_some_and(|last| last.tree.form == Form::Dots);
        row.factors = &row.factors[..row.factors.len() - usize::from(trailing)];
        if !row.factors.is_empty() {
            let term = self.nested(first.tree.span.clone(), |this| this.product(&mut row))?;
            items.push(Item::Term(match first.by {
                Plus::Add => term,
                Plus::Minus => -term,
                Plus::Other('±') => self.either_sign() * term,
                Plus::Other(_) => -(self.either_sign() * term),
            }));
        }
        items.extend(trailing.then_some(Item::Dots { is_subtracted: first.by == Plus::Minus }));
        *later = row.later;
        Ok(())
    }

    /// The sign of ±: −1 to an unknown whole power, the same throughout a step.
    fn either_sign(&mut self) -> Term {
        self.guessing("± may be either sign");
        let function = Symbol::new(Spelling::plain("sign"), Kind { integer: true, ..Kind::default() });
        let parity = Call { function, arguments: Vec::new(), derivatives: Default::default(), opaque: true };
        (-Term::number(1)).pow(Term::new(Node::Call(parity)))
    }

    pub fn lone_product(&mut self, tree: &Tree) -> Resolved {
        self.product(&mut Row { factors: &factors(tree), later: &[] })
    }

    /// The product of the first `count` factors. Only if they end the term can a Σ among them reach further.
    pub fn operand(&mut self, operator: &Tree, row: &mut Row, count: usize) -> Resolved {
        let factors = row.take(count);
        let ends_term = row.factors.is_empty();
        let mut inner = Row { factors, later: if ends_term { row.later } else { &[] } };
        let end = factors.last().map_or(operator.span.end, |last| last.tree.span.end);
        let term = self.nested(operator.span.start..end, |this| match (factors, inner.later.first()) {
            ([], Some(next)) if next.by == Plus::Minus => {
                let mut items = Items::new();
                this.next_term(&mut inner.later, &mut items)?;
                Ok(this.with_dots(Operator::Sum, items))
            }
            ([], _) => super::resolve::unreadable(operator, "expected something after this for it to act on"),
            _ => this.product(&mut inner),
        })?;
        if ends_term {
            row.later = inner.later;
        }
        Ok(term)
    }

    pub fn product(&mut self, row: &mut Row) -> Resolved {
        let mut items = Items::new();
        let mut divisions = 0;
        if row.factors.windows(2).any(is_measure) {
            self.guessing("a word after a number may be a unit");
        }
        while let Some(&Factor { by, tree }) = row.factors.first() {
            if tree.form == Form::Dots {
                row.take(1);
                items.push(Item::Dots { is_subtracted: false });
                continue;
            }
            let closes = matches!(tree.form, Form::Evaluated(..)) || matches!(by, Times::Slash | Times::Other(_));
            if !closes || items.is_empty() {
                let factor = self.unit(row)?;
                self.multiply(&mut items, by, factor);
                continue;
            }
            let before = self.with_dots(Operator::Product, std::mem::take(&mut items));
            divisions += 1;
            self.depth += divisions;
            let closed = self.nested(tree.span.clone(), |this| this.close(before, row));
            self.depth -= divisions;
            items.push(Item::Term(closed?));
        }
        Ok(self.with_dots(Operator::Product, items))
    }

    /// A sign that takes all the factors `before` it: `/`, `⊗` or `|_{x=a}`.
    fn close(&mut self, before: Term, row: &mut Row) -> Resolved {
        let Some(&Factor { by, tree }) = row.factors.first() else { return Ok(before) };
        if let Form::Evaluated(lower, upper) = &tree.form {
            row.take(1);
            return self.evaluated(before, lower, upper.as_deref());
        }
        let after = self.unit(row)?;
        let beside = row.factors.first().filter(|next| next.by == Times::Beside);
        if beside.is_some_and(|next| Written::of(next.tree).is_some_and(|name| !name.upright)) {
            self.guessing("it is unclear what stands under the `/`");
        }
        let Times::Other(sign) = by else { return Ok(before / after) };
        if sign == '%' {
            self.guessing("`mod` may be a remainder, or apply to both sides");
        }
        let shape = match (sign, self.shape(&before), self.shape(&after)) {
            ('⊗', Some(a), Some(b)) => Some(Shape { rows: a.rows * b.rows, columns: a.columns * b.columns }),
            (_, a, b) => a.or(b),
        };
        Ok(self.unknown(&format!("(# {sign} #)"), vec![before, after], shape))
    }

    /// Between two vectors, `·` is the inner product, and `×` a product that sumwise doesn't know.
    fn multiply(&mut self, items: &mut Items, by: Times, factor: Term) {
        let column = |term: &Term| self.shape(term).filter(|shape| is_one(&shape.columns));
        if matches!(by, Times::Dot | Times::Cross)
            && let Some(shape) = column(&factor)
            && let Some(last) =
                items.iter().rposition(|item| matches!(item, Item::Term(term) if self.shape(term).is_some()))
        {
            let terms =
                items.iter().filter_map(|item| if let Item::Term(term) = item { Some(term.clone()) } else { None });
            let before = Term::product(terms.collect());
            if column(&before).is_some() {
                let is_only =
                    items.iter().take(last).all(|item| matches!(item, Item::Term(term) if self.shape(term).is_none()));
                match (by, items.get_mut(last)) {
                    (Times::Cross, _) => {
                        *items = smallvec![Item::Term(self.unknown("(# × #)", vec![before, factor], Some(shape)))];
                        return;
                    }
                    (_, Some(Item::Term(vector))) if is_only => *vector = vector.clone().apply(Function::Transpose),
                    _ => *items = smallvec![Item::Term(before.apply(Function::Transpose))],
                }
            }
        }
        items.push(Item::Term(factor));
    }

    /// One factor with whatever it acts on.
    pub fn unit(&mut self, row: &mut Row) -> Resolved {
        if is_mixed_number(row.factors) {
            return self.mixed_number(row.take(2));
        }
        let [Factor { tree, .. }] = *row.take(1) else { return Ok(Term::number(1)) };
        match &tree.form {
            Form::Big(big) => self.big(tree, big, row),
            Form::Derivative(derivative) => self.derivative(tree, derivative, row),
            Form::Mark('∇') => self.gradient(tree, None, row),
            Form::Scripts(scripts) if scripts.base.form == Form::Mark('∇') => self.gradient(tree, Some(scripts), row),
            _ => match Written::of(tree) {
                Some(name) => self.named(tree, &name, row),
                None => self.factor(tree),
            },
        }
    }

    fn mixed_number(&mut self, parts: &[Factor]) -> Resolved {
        if !self.scope.document {
            let message = "this may be a mixed number or a product: put `+` or `·` before the fraction";
            return super::resolve::unreadable(parts[1].tree, message);
        }
        self.guessing("a mixed number may be a product");
        Ok(self.factor(parts[0].tree)? + self.factor(parts[1].tree)?)
    }
}

/// Whether `row` starts with 2½, which ends it or has a sign and a number after it.
fn is_mixed_number(row: &[Factor]) -> bool {
    let whole = |tree: &Tree| if let Form::Number(digits) = &tree.form { digits.parse::<u64>().ok() } else { None };
    let is_proper = |tree: &Tree| match &tree.form {
        Form::Fraction(above, below) => whole(above).is_some_and(|above| Some(above) < whole(below)),
        _ => false,
    };
    let [first, second, rest @ ..] = row else { return false };
    whole(first.tree).is_some()
        && second.by == Times::Beside
        && is_proper(second.tree)
        && rest.first().is_none_or(|next| {
            next.by != Times::Beside && matches!(next.tree.form, Form::Number(_) | Form::Fraction(..))
        })
}

/// 3 bits.
fn is_measure(pair: &[Factor]) -> bool {
    let is_unit = |word: &str| word.len() > 1 && word.chars().all(char::is_lowercase) && Builtin::named(word).is_none();
    matches!(pair[0].tree.form, Form::Number(_))
        && matches!(&pair[1].tree.form, Form::Word(word) | Form::Text(word) if is_unit(word))
}
