//! The order in which a textbook writes terms and factors.
//!
//! Factors go number, π, sizes, parameters, unknowns, data, brackets, functions, sums: 2n·λ·s·xᵢ·(1 − p)·log yᵢ.
//! Terms go by their degree in the unknowns, rising if the author's did (yᵢ − s·xᵢ) and else falling.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::monomial::{Factor, Monomial, is_matrix, monomials, negated, total, whole};
use crate::term::{Function, Node, Operator, Range, Rational, Spelling, Symbol, Term};

pub struct Style {
    /// The place of each unknown in the order of terms.
    unknowns: FxHashMap<Symbol, usize>,
    /// The names that terms are ordered by: the unknowns, or every name if there is no goal.
    ranks: FxHashMap<Symbol, usize>,
    degrees: Degrees,
    sizes: FxHashSet<Symbol>,
    /// The author's short brackets, each as its sorted terms and as it was written: 1 − p stays 1 − p.
    brackets: Vec<(Vec<Monomial>, Term)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Degrees {
    Rising,
    Falling,
    Ignored,
}

/// What kind of factor a term is, in the order in which they are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Constant,
    Size,
    Parameter,
    Unknown,
    Statistic,
    Data,
    Bracket,
    Function,
    Sum,
    Matrix,
}

/// The ranks of the names in a monomial, each with its power negated, so that a² sorts before ab.
type Powers = SmallVec<[(usize, i32); 3]>;

const LONGEST_REMEMBERED_BRACKET: usize = 4;

impl Style {
    /// The style of `written`, the author's expression.
    pub fn new(written: &Term, unknowns: &[Symbol]) -> Self {
        let wanted: FxHashSet<&Symbol> = unknowns.iter().collect();
        let (mut ranks, mut sizes, mut sums) = (FxHashMap::default(), FxHashSet::default(), Vec::new());
        written.each(&mut |part| match &**part {
            Node::Name(symbol, _) if symbol.serial() == 0 && (wanted.is_empty() || wanted.contains(symbol)) => {
                let next = ranks.len();
                ranks.entry(symbol.clone()).or_insert(next);
            }
            Node::Big(_, binder, _) => {
                if let Range::Between(_, high) = &binder.range {
                    sizes.extend(high.head().cloned());
                }
            }
            Node::Add(terms) => sums.push((part, terms)),
            _ => {}
        });
        let unknowns = if wanted.is_empty() { FxHashMap::default() } else { ranks.clone() };
        let mut style = Style { unknowns, ranks, degrees: Degrees::Ignored, sizes, brackets: Vec::new() };
        if !wanted.is_empty() {
            let innermost = sums.iter().rev().find(|(sum, _)| style.has_unknown(sum));
            let rises = innermost.and_then(|(_, terms)| terms.first()).is_some_and(|first| !style.has_unknown(first));
            style.degrees = if rises && style.degree(written).is_some() { Degrees::Rising } else { Degrees::Falling };
        }
        for (sum, _) in sums.into_iter().rev().filter(|(_, terms)| terms.len() <= LONGEST_REMEMBERED_BRACKET) {
            let as_written = style.terms_in_place(sum);
            style.brackets.push((style.sorted(as_written.clone()), total(&as_written)));
        }
        style
    }

    pub fn has_unknown(&self, term: &Term) -> bool {
        term.any(&mut |part| part.head().is_some_and(|symbol| self.unknowns.contains_key(symbol)))
    }

    /// The degree of `term` in the unknowns, as it is written, if they are only added and multiplied.
    pub fn degree(&self, term: &Term) -> Option<u32> {
        match &**term {
            Node::Name(symbol, _) => Some(self.unknowns.contains_key(symbol).into()),
            Node::Add(terms) => terms.iter().try_fold(0, |most, term| Some(self.degree(term)?.max(most))),
            Node::Mul(factors) => factors.iter().try_fold(0, |sum, factor| self.degree(factor)?.checked_add(sum)),
            Node::Neg(inner)
            | Node::Big(Operator::Sum, _, inner)
            | Node::Apply(Function::Transpose | Function::Trace, inner)
            | Node::Expectation(inner) => self.degree(inner),
            Node::Div(above, below) if !self.has_unknown(below) => self.degree(above),
            Node::Pow(base, exponent) if let Some(power @ 0..) = whole(exponent) => match &**base {
                Node::Apply(Function::Norm, inner) if power % 2 == 0 => self.degree(inner)?.checked_mul(power as u32),
                _ => self.degree(base)?.checked_mul(power as u32),
            },
            Node::Defined(defined) => self.degree(&defined.body),
            _ => (!self.has_unknown(term)).then_some(0),
        }
    }

    /// `term` with its terms and factors in order, at every depth.
    pub fn tidy(&self, term: &Term) -> Term {
        total(&self.terms(term))
    }

    pub fn terms(&self, term: &Term) -> Vec<Monomial> {
        self.sorted(self.terms_in_place(term))
    }

    fn terms_in_place(&self, term: &Term) -> Vec<Monomial> {
        let mut terms = monomials(term);
        terms.iter_mut().for_each(|monomial| self.tidy_in_place(monomial));
        terms
    }

    /// `term` with the factors of each term in order, and the terms left where they are.
    pub fn tidy_factors(&self, term: &Term) -> Term {
        total(&self.terms_in_place(term))
    }

    pub fn monomial(&self, monomial: &Monomial) -> Monomial {
        let mut tidy = monomial.clone();
        self.tidy_in_place(&mut tidy);
        tidy
    }

    fn tidy_in_place(&self, monomial: &mut Monomial) {
        let is_name = |factor: &Factor| matches!(*factor.base, Node::Name(..) | Node::Defined(_));
        // The names before any other factor are tidy, and differ from each other.
        let names = monomial.factors.iter().take_while(|factor| is_name(factor)).count();
        for factor in monomial.factors.drain(names..).collect::<SmallVec<[_; 3]>>() {
            let base = match &*factor.base {
                _ if is_name(&factor) => factor.base,
                Node::Add(_) => self.bracket(self.terms(&factor.base)),
                _ => factor.base.map(&mut |part| self.inner(part)),
            };
            monomial.multiply(&base, factor.power);
        }
        self.sort_factors(monomial);
    }

    pub fn sort_factors(&self, monomial: &mut Monomial) {
        monomial.factors.sort_by(|a, b| self.compare_factors(&a.base, &b.base));
    }

    /// A summand, an argument or an exponent.
    fn inner(&self, term: &Term) -> Term {
        match &**term {
            Node::Number(_) | Node::Name(..) => term.clone(),
            _ => {
                let tidy = self.leading_positive(self.terms(term));
                if tidy == *term { term.clone() } else { tidy }
            }
        }
    }

    /// The sum of sorted terms as the author wrote it, or else starting with a positive term if there is one.
    pub fn leading_positive(&self, mut terms: Vec<Monomial>) -> Term {
        if let Some((_, written)) = self.brackets.iter().find(|(sorted, _)| *sorted == terms) {
            return written.clone();
        }
        if let Some(first) = terms.iter().position(|term| !term.is_negative()) {
            terms[..=first].rotate_right(1);
        }
        total(&terms)
    }

    /// The sum of sorted terms as a factor. A sign comes out of it where that gives the usual form.
    pub fn bracket(&self, terms: Vec<Monomial>) -> Term {
        let is_written = |terms: &[Monomial]| self.brackets.iter().any(|(sorted, _)| sorted == terms);
        let opposite = negated(terms.clone());
        if !is_written(&terms) && (is_written(&opposite) || terms.iter().all(Monomial::is_negative)) {
            -self.leading_positive(opposite)
        } else {
            self.leading_positive(terms)
        }
    }

    pub fn sorted(&self, mut terms: Vec<Monomial>) -> Vec<Monomial> {
        if terms.len() < 2 {
            return terms;
        }
        let keys: Vec<_> = terms.iter().map(|term| self.key(term)).collect();
        let mut places: Vec<_> = (0..terms.len()).collect();
        places.sort_by(|&a, &b| keys[a].cmp(&keys[b]).then_with(|| self.compare_alike(&terms[a], &terms[b])));
        places.into_iter().map(|place| std::mem::replace(&mut terms[place], Monomial::one())).collect()
    }

    fn key(&self, monomial: &Monomial) -> (i32, Powers) {
        let mut powers = Powers::new();
        monomial.factors.iter().for_each(|factor| self.weigh(&factor.base, factor.power.abs(), &mut powers));
        powers.sort_unstable();
        let falling: i32 = powers.iter().map(|(_, power)| power).sum();
        powers.push((usize::MAX, 0));
        match self.degrees {
            Degrees::Rising => (-falling, powers),
            Degrees::Falling => (falling, powers),
            Degrees::Ignored => (0, powers),
        }
    }

    /// Counts the ranked names in `term`, which stands to the `power`.
    fn weigh(&self, term: &Term, power: i32, powers: &mut Powers) {
        match &**term {
            Node::Name(symbol, _) => {
                let Some(&rank) = self.ranks.get(symbol) else { return };
                match powers.iter_mut().find(|(known, _)| *known == rank) {
                    Some((_, sum)) => *sum = sum.saturating_sub(power),
                    None => powers.push((rank, -power)),
                }
            }
            Node::Pow(base, exponent) => {
                let times = whole(exponent).map_or(1, i32::abs);
                self.weigh(base, power.saturating_mul(times).min(i32::from(i16::MAX)), powers);
            }
            Node::Big(_, _, body) => self.weigh(body, power, powers),
            Node::Defined(_) if self.degrees == Degrees::Ignored => {}
            _ => term.each_child(&mut |child| self.weigh(child, power, powers)),
        }
    }

    /// Orders terms of one degree: n·Σxᵢ² before (Σxᵢ)², Σxᵢ² before λ, and numbers last.
    fn compare_alike(&self, a: &Monomial, b: &Monomial) -> Ordering {
        let key = |monomial: &Monomial| {
            let classes = || monomial.factors.iter().map(|factor| (self.class(&factor.base), factor.power));
            let sums: i32 = classes().filter(|(c, _)| matches!(c, Class::Sum | Class::Statistic)).map(|(_, p)| p).sum();
            let is_own = |factor: &Factor| factor.base.head().is_some_and(|name| self.unknowns.contains_key(name));
            let is_plain = monomial.factors.iter().all(|f| is_own(f) || self.class(&f.base) == Class::Parameter);
            (monomial.factors.is_empty(), is_plain, sums)
        };
        key(a).cmp(&key(b)).then_with(|| self.compare_products(a, b))
    }

    fn compare_products(&self, a: &Monomial, b: &Monomial) -> Ordering {
        let pairs = a.factors.iter().zip(&b.factors);
        let mut orders = pairs.map(|(a, b)| self.compare_factors(&a.base, &b.base).then(b.power.cmp(&a.power)));
        orders.find(|order| order.is_ne()).unwrap_or(a.factors.len().cmp(&b.factors.len()))
    }

    fn compare_factors(&self, a: &Term, b: &Term) -> Ordering {
        let class = self.class(a);
        class.cmp(&self.class(b)).then_with(|| match (&**a, &**b) {
            _ if class == Class::Matrix => Ordering::Equal,
            (Node::Name(p, _), Node::Name(q, _)) if class == Class::Unknown => {
                self.ranks.get(p).cmp(&self.ranks.get(q))
            }
            (Node::Name(p, is), Node::Name(q, js)) => compare_spellings(p.spelling(), q.spelling())
                .then_with(|| is.iter().map(index_key).cmp(js.iter().map(index_key))),
            (Node::Defined(p), Node::Defined(q)) => match (&p.mean_of, &q.mean_of) {
                (Some(p), Some(q)) => self.compare_summands(p, q),
                _ => self.compare_factors(&p.written, &q.written),
            },
            (Node::Big(_, _, p), Node::Big(_, _, q)) => self.compare_summands(p, q),
            (Node::Apply(f, p), Node::Apply(g, q)) => f.cmp(g).then_with(|| self.compare_summands(p, q)),
            _ => Ordering::Equal,
        })
    }

    /// The lower degree first: Σxᵢ·Σxᵢyᵢ.
    fn compare_summands(&self, a: &Term, b: &Term) -> Ordering {
        let (a, b) = (Monomial::of(a), Monomial::of(b));
        let degree = |monomial: &Monomial| monomial.factors.iter().map(|factor| factor.power).sum::<i32>();
        degree(&a).cmp(&degree(&b)).then_with(|| self.compare_products(&a, &b))
    }

    fn class(&self, base: &Term) -> Class {
        match &**base {
            _ if is_matrix(base) => Class::Matrix,
            Node::Number(_) | Node::Pi => Class::Constant,
            Node::Name(symbol, _) if self.sizes.contains(symbol) => Class::Size,
            Node::Name(symbol, _) if self.unknowns.contains_key(symbol) => Class::Unknown,
            Node::Name(symbol, indices) if symbol.serial() == 0 && indices.iter().all(|i| i.as_number().is_some()) => {
                Class::Parameter
            }
            Node::Name(..) => Class::Data,
            Node::Defined(defined) if defined.mean_of.is_some() => Class::Statistic,
            Node::Defined(defined) => match self.class(&defined.written) {
                Class::Parameter if defined.body.any(&mut |part| matches!(**part, Node::Big(..))) => Class::Statistic,
                class => class,
            },
            Node::Pow(base, _) => self.class(base),
            Node::Add(_) => Class::Bracket,
            Node::Big(..) => Class::Sum,
            _ => Class::Function,
        }
    }
}

/// Alphabetically, with x₂ before x₁₀.
fn compare_spellings(a: &Spelling, b: &Spelling) -> Ordering {
    fn labels(spelling: &Spelling) -> impl Iterator<Item = (usize, &str)> {
        spelling.subscript.iter().map(|label| (label.len(), label.as_str()))
    }
    a.letters.cmp(&b.letters).then_with(|| labels(a).cmp(labels(b))).then_with(|| a.cmp(b))
}

fn index_key(index: &Term) -> (Option<&Spelling>, Option<&Rational>) {
    (index.head().map(Symbol::spelling), index.as_number())
}
