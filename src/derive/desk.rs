//! What every stage of a derivation works with: the page, the style, and calculations that come out tidy.

use super::Stuck;
use super::kept::Kept;
use super::monomial::{Monomial, common_factor, monomials};
use super::page::Page;
use super::style::Style;
use crate::term::{Node, Spelling, Symbol, Term};

/// A name to solve for or differentiate by.
#[derive(Clone)]
pub struct Unknown {
    /// As the user spelled it.
    pub key: String,
    /// The name or its square: μ, σ².
    pub term: Term,
    pub symbol: Symbol,
}

impl Unknown {
    pub fn is_in(&self, term: &Term) -> bool {
        term.mentions(&self.symbol)
    }

    pub fn is_square(&self) -> bool {
        matches!(*self.term, Node::Pow(..))
    }
}

pub struct Desk {
    pub page: Page,
    pub style: Style,
    pub unknowns: Vec<Unknown>,
    /// Whether sums are to be written as means.
    pub means: bool,
    /// Whether the expression is a polynomial in the unknowns, and so is best multiplied out.
    pub is_polynomial: bool,
    /// Whether an unknown that is found by its square is taken to be positive, as a likelihood's σ is.
    pub scales_are_positive: bool,
    /// What is solved for: a "solution", or a "stationary point".
    pub sought: &'static str,
    /// The names that the user's lines have, and those that the derivation has made.
    pub taken: Vec<Spelling>,
}

/// Terms with the same varying part, gathered: (n − Σyᵢ)·log(1 − p).
pub struct Group {
    pub varying: Monomial,
    pub coefficient: Vec<Monomial>,
}

impl Desk {
    pub fn unknown_terms(&self) -> Vec<Term> {
        self.unknowns.iter().map(|unknown| unknown.term.clone()).collect()
    }

    /// Of the sums with an unknown, Σ(xᵢ − μ)² stays whole, and Σ(xᵢ − μ) is opened so that it can be solved.
    fn hide_wholes(&self, kept: &mut Kept, term: &Term) -> Term {
        kept.hide_wholes(term, &|part| self.style.degree(part) == Some(1))
    }

    /// The normal form, as sorted terms.
    pub fn expanded(&mut self, term: &Term) -> Result<Vec<Monomial>, Stuck> {
        let mut kept = Kept::default();
        let hidden = self.hide_wholes(&mut kept, term);
        let simple = self.page.calculator()?.simplify(&hidden)?;
        Ok(self.style.terms(&kept.reveal(&simple)))
    }

    /// The sorted terms of the numerator, and the factors of the denominator.
    pub fn fraction(&mut self, term: &Term) -> Result<(Vec<Monomial>, Monomial), Stuck> {
        let mut kept = Kept::default();
        let hidden = self.hide_wholes(&mut kept, term);
        let (above, below) = self.page.calculator()?.fraction(&hidden)?;
        Ok((self.style.terms(&kept.reveal(&above)), self.style.monomial(&Monomial::of(&kept.reveal(&below)))))
    }

    /// One fraction in lowest terms, with the numerator's common factor drawn out.
    pub fn factored(&mut self, term: &Term) -> Result<Monomial, Stuck> {
        let (above, below) = self.fraction(term)?;
        Ok(self.style.monomial(&self.drawn_out(above).over(&below)))
    }

    /// A sum as its common factor times a bracket.
    pub fn drawn_out(&self, terms: Vec<Monomial>) -> Monomial {
        let common = common_factor(&terms);
        let rest = terms.into_iter().map(|term| term.over(&common)).collect();
        common.times(&Monomial::of(&self.style.bracket(rest)))
    }

    /// The group as one term.
    pub fn joined(&self, group: &Group) -> Monomial {
        self.style.monomial(&group.varying.clone().times(&self.drawn_out(group.coefficient.clone())))
    }

    /// The terms of `term` with those that have the same unknown part gathered, where the first of them stood.
    pub fn gathered(&self, term: &Term) -> Vec<Monomial> {
        let mut terms = Vec::new();
        for mut group in groups(&monomials(term), |base| self.style.has_unknown(base)) {
            if group.varying.factors.is_empty() {
                terms.extend(group.coefficient);
            } else {
                group.coefficient = self.style.sorted(group.coefficient);
                terms.push(self.joined(&group));
            }
        }
        terms
    }

    /// The first of `letters` that isn't taken, or else one with stars.
    pub fn fresh(&mut self, letters: &[&str], subscript: &[String]) -> Spelling {
        let spelled = |stars: usize, letters: &str| Spelling {
            subscript: subscript.iter().map(Into::into).collect(),
            superscript: vec!["*".into(); stars],
            ..Spelling::plain(letters)
        };
        let mut choices = (0..).flat_map(|stars| letters.iter().map(move |letters| spelled(stars, letters)));
        let spelling = choices.find(|spelling| !self.taken.contains(spelling)).unwrap_or_default();
        self.taken.push(spelling.clone());
        spelling
    }
}

/// Gathers `terms` by their factors that pass the test.
pub fn groups(terms: &[Monomial], mut varies: impl FnMut(&Term) -> bool) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut places = rustc_hash::FxHashMap::default();
    for term in terms {
        let (varying, constant) = term.part(&mut varies);
        let place = *places.entry(varying.factors.clone()).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.coefficient.push(constant),
            None => groups.push(Group { varying, coefficient: vec![constant] }),
        }
    }
    groups
}
