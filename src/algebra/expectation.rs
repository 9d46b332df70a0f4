//! Expectation: the linear operator of the random atoms. Independence splits a product as indices do.

use super::atom::{Head, Parts};
use super::engine::{Algebra, Outcome, Reasons};
use super::linear::{Acts, LinearLaws};
use super::poly::{Id, Monomial, ONE, Poly, as_rational};
use crate::laws::Law;
use crate::term::{Rational, Symbol};

/// A factor of a product, with the random names in it.
struct Piece {
    value: Poly,
    sources: Vec<Id>,
    group: usize,
}

impl Algebra {
    pub fn expectation(&mut self, body: &Poly) -> Outcome<Poly> {
        let laws = LinearLaws { split: Law::Expectation, factor: Law::Expectation };
        self.linear(body, Acts::OnRandom, laws, &mut |algebra, core| {
            algebra.nested(|algebra| algebra.close_expectation(core))
        })
    }

    /// E(XYᵀ) − E(X)E(Y)ᵀ
    pub fn covariance(&mut self, x: &Poly, y: &Poly) -> Outcome<Poly> {
        let before = self.settings.laws;
        self.settings.laws = before.with(Law::Expectation);
        let fired = self.fired;
        let covariance = self.transpose(y).and_then(|y| {
            let product = self.mul(x, &y)?;
            let (mean_x, mean_y) = (self.expectation(x)?, self.expectation(&y)?);
            Ok(self.expectation(&product)?.minus(&self.mul(&mean_x, &mean_y)?))
        });
        self.settings.laws = before;
        self.fired = if fired.contains(Law::Expectation) { self.fired } else { self.fired.without(Law::Expectation) };
        covariance
    }

    fn close_expectation(&mut self, core: &Poly) -> Outcome<Poly> {
        if !self.atoms.reach(core).random && self.law(Law::Expectation) {
            return Ok(core.clone());
        }
        if let Some((monomial, _)) = core.as_term().filter(|term| term.1.is_one()) {
            if self.settings.laws.contains(Law::Expectation)
                && let Some((indices, opened)) = self.open_random_sum(monomial)?
            {
                self.law(Law::Expectation);
                let mean = self.expectation(&opened)?;
                return self.sums(&indices, mean);
            }
            if self.settings.laws.contains(Law::Independence) && !self.knowledge.independent.is_empty() {
                return match self.mean_of_long_product(monomial)? {
                    Some(product) => Ok(product),
                    None => self.split_independent(monomial, &[]),
                };
            }
        }
        Ok(self.mean_of(core))
    }

    /// E(∏f(Xᵢ)) = ∏E(f(Xᵢ)), and so E(e^(ΣXᵢ)) = ∏E(e^(Xᵢ)), if each factor has members of its own.
    fn mean_of_long_product(&mut self, monomial: &Monomial) -> Outcome<Option<Poly>> {
        let (mut index, mut factor) = (None, Poly::one());
        let outer = self.atoms.reach(&Poly::monomial(monomial.clone())).indices;
        for &(atom, exponent) in monomial.factors() {
            let (head, argument) = (self.atoms.head(atom).clone(), self.atoms.argument(atom));
            let random: Vec<Id> = argument.atoms().filter(|&atom| self.acts_on(Acts::OnRandom, atom)).collect();
            let (&[sum], Head::Exp | Head::Turn) = (&random[..], &head) else { return Ok(None) };
            let (Some((weight, _)), true) = (argument.linear_in(sum), self.is_finite_sum(sum)) else { return Ok(None) };
            let (indices, body) = self.open(sum, outer)?;
            if indices.len() != 1 || *index.get_or_insert(indices[0]) != indices[0] {
                return Ok(None);
            }
            let power = self.mul(&weight, &body)?.scale(&as_rational(exponent));
            let power = if head == Head::Exp { self.exp(&power)? } else { self.turn(&power)? };
            factor = self.mul(&factor, &power)?;
        }
        let mut sources = Vec::new();
        factor.atoms().for_each(|atom| self.sources(atom, &mut sources));
        let is_own = |&source: &Id| index.is_some_and(|index| self.atoms.parts(source) == [index]);
        let (Some(index), Some(because), true) = (index, self.independence_of(&sources), sources.iter().all(is_own))
        else {
            return Ok(None);
        };
        self.law(Law::Independence);
        self.used |= because;
        let mean = self.expectation(&factor).and_then(|mean| self.factor(&mean))?;
        self.finite_product(index, &Poly::one(), &mean).map(Some)
    }

    /// The fact by which these random names are mutually independent.
    fn independence_of(&self, sources: &[Id]) -> Option<Reasons> {
        let covers =
            |names: &[Symbol]| sources.iter().all(|&source| self.symbol_of(source).is_some_and(|s| names.contains(s)));
        self.knowledge.independent.iter().find(|set| covers(&set.0)).map(|set| set.1)
    }

    fn mean_of(&mut self, core: &Poly) -> Poly {
        let body = self.atoms.value(core);
        self.atoms.make(Head::Expectation, &[body], self.atoms.size(core))
    }

    /// The product with one random Σ in it taken off, and the indices of that Σ.
    fn open_random_sum(&mut self, monomial: &Monomial) -> Outcome<Option<(Parts, Poly)>> {
        let taken = self.atoms.reach(&Poly::monomial(monomial.clone())).indices;
        for &(atom, _) in monomial.factors().iter().filter(|factor| factor.1 >= ONE) {
            let head = self.atoms.head(atom).clone();
            let letters =
                if matches!(head, Head::Word | Head::Trace) { self.atoms.parts(atom).to_vec() } else { vec![atom] };
            let is_random_sum = |&letter: &Id| self.is_finite_sum(letter) && self.acts_on(Acts::OnRandom, letter);
            let Some(place) = letters.iter().position(is_random_sum) else { continue };
            let (indices, body) = self.open(letters[place], taken)?;
            let (before, after) = (self.word(&letters[..place])?, self.word(&letters[place + 1..])?);
            let opened = self.product([&before, &body, &after])?;
            let opened = if head == Head::Trace { self.trace(&opened)? } else { opened };
            return Ok(Some((
                indices,
                self.times((monomial.over(&Monomial::power(atom, ONE)), Rational::ONE), &opened)?,
            )));
        }
        Ok(None)
    }

    /// The random names that a value depends on. Those under an E are constants by then.
    fn sources(&self, atom: Id, found: &mut Vec<Id>) {
        if !self.acts_on(Acts::OnRandom, atom) || found.contains(&atom) {
            return;
        }
        match self.atoms.head(atom) {
            Head::Value(poly) => poly.atoms().for_each(|atom| self.sources(atom, found)),
            head => {
                if matches!(head, Head::Name(symbol) | Head::Call(symbol, ..) if symbol.kind().random) {
                    found.push(atom);
                }
                self.atoms.parts(atom).iter().for_each(|&part| self.sources(part, found));
            }
        }
    }

    fn symbol_of(&self, source: Id) -> Option<&Symbol> {
        match self.atoms.head(source) {
            Head::Name(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The factors of a product, matrices last and in order, and whether those stand in a trace.
    fn pieces(&mut self, monomial: &Monomial) -> (Vec<Piece>, bool) {
        let (mut scalars, word) = self.split_word(monomial);
        let is_trace = |&&(atom, exponent): &&(Id, i64)| exponent == ONE && *self.atoms.head(atom) == Head::Trace;
        let trace = scalars.factors().iter().find(is_trace).map(|factor| factor.0).filter(|_| word.is_none());
        let letters = match trace {
            Some(trace) => {
                scalars = scalars.without(trace);
                self.atoms.parts(trace).into()
            }
            None => word.map(|word| self.letters(word)).unwrap_or_default(),
        };
        let factors = scalars.factors().iter().copied().chain(letters.into_iter().map(|letter| (letter, ONE)));
        let piece = |(group, (atom, exponent))| {
            let mut sources = Vec::new();
            self.sources(atom, &mut sources);
            Piece { value: Poly::monomial(Monomial::power(atom, exponent)), sources, group }
        };
        (factors.enumerate().map(piece).collect(), trace.is_some())
    }

    /// E(XY) = E(X)E(Y). Two members of a family may be one: E(XᵢXⱼ) = δᵢⱼE(Xᵢ²) + (1 − δᵢⱼ)E(Xᵢ)E(Xⱼ).
    fn split_independent(&mut self, monomial: &Monomial, distinct: &[(Id, Id)]) -> Outcome<Poly> {
        let core = Poly::monomial(monomial.clone());
        let (mut pieces, traced) = self.pieces(monomial);
        let sources: Vec<Id> = pieces.iter().flat_map(|piece| piece.sources.clone()).collect();
        let Some(because) = self.independence_of(&sources) else { return Ok(self.mean_of(&core)) };
        for (a, b) in (0..pieces.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let pairs =
                pieces[a].sources.iter().flat_map(|&x| pieces[b].sources.iter().map(move |&y| (x.min(y), x.max(y))));
            let pairs: Vec<_> = pairs.filter(|&(x, y)| self.symbol_of(x) == self.symbol_of(y)).collect();
            self.spend(1 + 8 * pairs.len())?;
            for (x, y) in pairs {
                let binds = |piece: &Piece| self.atoms.contains(&piece.value, |head| matches!(head, Head::Big(_)));
                if x == y || binds(&pieces[a]) || binds(&pieces[b]) {
                    let (from, to) = (pieces[b].group, pieces[a].group);
                    pieces.iter_mut().filter(|piece| piece.group == from).for_each(|piece| piece.group = to);
                } else if !distinct.contains(&(x, y)) {
                    let same = self.same_indices(x, y)?;
                    let apart = self.split_independent(monomial, &[distinct, &[(x, y)]].concat())?;
                    if same.is_zero() {
                        return Ok(apart);
                    }
                    let together = self.substitute(&core, y, &Poly::atom(x))?;
                    let together = self.expectation(&together)?;
                    return Ok(apart.plus(&self.mul(&same, &together.minus(&apart))?));
                }
            }
        }
        let Some(product) = self.product_of_means(&pieces)? else { return Ok(self.mean_of(&core)) };
        self.law(Law::Independence);
        self.used |= because;
        if traced { self.trace(&product) } else { Ok(product) }
    }

    /// Whether two members of a family have the same indices, as a product of deltas.
    pub fn same_indices(&mut self, x: Id, y: Id) -> Outcome<Poly> {
        let (x, y) = (self.atoms.get(x), self.atoms.get(y));
        x.parts.iter().zip(&y.parts).try_fold(Poly::one(), |product, (&i, &j)| {
            let delta = self.delta(&self.atoms.poly(i).minus(&self.atoms.poly(j)))?;
            self.mul(&product, &delta)
        })
    }

    /// The product of the groups' means, if there are several groups and no group's matrices are parted by another's.
    fn product_of_means(&mut self, pieces: &[Piece]) -> Outcome<Option<Poly>> {
        let (matrices, scalars): (Vec<_>, Vec<_>) =
            pieces.iter().partition(|piece| self.atoms.size(&piece.value).is_some());
        let mut groups: Vec<(usize, Poly)> = Vec::new();
        for piece in matrices.into_iter().chain(scalars) {
            let place = match groups.iter().position(|group| group.0 == piece.group) {
                _ if piece.sources.is_empty() && !groups.is_empty() => groups.len() - 1,
                Some(place) if place + 1 < groups.len() && self.atoms.size(&piece.value).is_some() => return Ok(None),
                Some(place) => place,
                None => {
                    groups.push((piece.group, Poly::one()));
                    groups.len() - 1
                }
            };
            groups[place].1 = self.mul(&groups[place].1, &piece.value)?;
        }
        if groups.iter().filter(|group| self.atoms.reach(&group.1).random).count() < 2 {
            return Ok(None);
        }
        let means = groups.iter().map(|group| self.expectation(&group.1)).collect::<Outcome<Vec<_>>>()?;
        self.product(&means).map(Some)
    }
}
