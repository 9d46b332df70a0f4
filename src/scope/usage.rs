//! How a file uses its names: which are indices, families and functions, and over what its sums run.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::builtin::Builtin;
use super::subscript::Family;
use super::written::{
    Factor, Role, Written, any, argument, as_series, bound_names, factors, is_event, is_number, is_usual_index, items,
    letter, plain_limits, raised,
};
use crate::syntax::{Bracket, Comparison, Form, Times, Tree};
use crate::term::{Accent, Font, Operator, Spelling};

/// The evidence on whether `f(…)` is a call.
#[derive(Clone, Debug, Default)]
pub struct Habits {
    /// It is declared or defined as a function.
    pub declared: bool,
    /// It stands before a bracket that no product would need: `f(x)`, `f(x, y)`.
    pub called: bool,
    /// It stands in a formula with no bracket after it.
    pub bare: bool,
    /// The arguments with which it is defined.
    pub parameters: Vec<Tree>,
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Letters besides i, j and k that sums bind and subscripts use.
    indices: FxHashSet<char>,
    /// Letters that end a range from 1, or are the size of a matrix.
    pub counts: FxHashSet<char>,
    /// Letters that are particular integers: bounds of sums, sizes, and those declared so.
    pub sizes: FxHashSet<char>,
    pub families: FxHashMap<Spelling, SmallVec<[Family; 2]>>,
    /// For each family with several indices, a subscript that is all index letters: the `ij` of yᵢⱼ.
    pub members: FxHashMap<Spelling, Tree>,
    /// Stems that take an index as a superscript.
    pub raised: FxHashSet<Spelling>,
    /// Stems whose subscript is a parameter of their definition.
    pub parametric: FxHashSet<Spelling>,
    /// Stems that have a subscript such as `1i`, so that their `2i` is no product.
    pub numbered: FxHashSet<Spelling>,
    pub habits: FxHashMap<Role, Habits>,
    /// Where each index starts and ends.
    pub ranges: FxHashMap<char, (Tree, Tree)>,
    /// The number of members of each family that is summed from 1.
    pub lengths: FxHashMap<Spelling, Tree>,
    /// The M of x̄ = Σxᵢ/M.
    pub mean_size: Option<Tree>,
    /// A bar or a sum leaves its upper bound out.
    pub implies_size: bool,
    /// A bar stands over more than a name.
    pub wide_bars: bool,
    /// The variables of differentiation, and of integration.
    pub differentiated_by: Vec<Tree>,
    pub integrated_by: Vec<Tree>,
    /// Stems that are differentiated as they stand: ∂E/∂w.
    pub differentiated: FxHashSet<Spelling>,
    /// Stems that stand alone on the left of an equation, or are transposed.
    pub variables: FxHashSet<Spelling>,
    /// The subscripts of E and ⟨…⟩.
    pub measures: Vec<Tree>,
    pub primes_transpose: bool,
    /// Transposes are written with a T.
    pub marks_transposes: bool,
    /// There is an expectation, a variance or a covariance.
    pub has_moments: bool,
}

/// The most variables or measures that are remembered.
const MOST_REMEMBERED: usize = 32;

fn remember(list: &mut Vec<Tree>, tree: &Tree) {
    if list.len() < MOST_REMEMBERED && !list.contains(tree) {
        list.push(tree.clone());
    }
}

/// Whether no product would put `inside` in brackets.
pub fn is_plain_argument(inside: &Tree) -> bool {
    let lone = Written::of(inside).is_some_and(|name| name.sup.is_none_or(|sup| raised(sup).is_some()));
    lone || matches!(inside.form, Form::Number(_) | Form::List(_) | Form::Compared(..) | Form::Mark(_) | Form::Text(_))
}

/// The letters of the subscripts and superscript indices in `tree`.
pub fn each_script_letter(tree: &Tree, visit: &mut impl FnMut(char)) {
    tree.each(&mut |part| {
        let Form::Scripts(scripts) = &part.form else { return };
        for script in scripts.sub.iter().chain(scripts.sup.as_ref().and_then(raised)) {
            script.each(&mut |inner| letter(inner).into_iter().for_each(&mut *visit));
        }
    });
}

impl Usage {
    /// Surveys `trees`, and returns the names among them that are integers.
    pub fn survey<'t>(&mut self, trees: &[&'t Tree]) -> Vec<&'t Tree> {
        let mut integers = Vec::new();
        for tree in trees {
            self.note_indices(tree, &mut integers);
        }
        let mut scripted = Vec::new();
        for tree in trees {
            self.note_row(tree, true, &mut scripted);
        }
        // Whether x₂ᵢ has one index or two depends on the other uses of x, so it comes last.
        scripted.sort_by_key(|(_, sub)| may_be_multiple(sub));
        for (stem, sub) in &scripted {
            self.note_family(stem, sub, false);
        }
        for (stem, sub) in &scripted {
            let parts = self.parts(stem, sub);
            let entries =
                parts.iter().enumerate().filter(|(place, part)| self.is_hole(stem, parts.len(), *place, part));
            entries.for_each(|(_, part)| whole_numbers(part, &mut integers));
        }
        integers
    }

    /// Where every bar is a mean, x̄ shows that x₁ is an entry.
    pub fn note_means(&mut self) {
        for (bar, _) in self.habits.keys().filter(|(stem, sub)| !sub && stem.accents.last() == Some(&Accent::Bar)) {
            let stem = Spelling { accents: bar.accents[..bar.accents.len() - 1].into(), ..bar.clone() };
            self.families.entry(stem).or_insert_with(|| smallvec![Family { parts: 1, indexed: 1 }]);
        }
    }

    pub fn is_index(&self, letter: char) -> bool {
        is_usual_index(letter) || self.indices.contains(&letter)
    }

    fn note_indices<'t>(&mut self, tree: &'t Tree, integers: &mut Vec<&'t Tree>) {
        let mut scripts: SmallVec<[char; 8]> = SmallVec::new();
        let mut bound: SmallVec<[char; 8]> = SmallVec::new();
        let mut bare_sum = false;
        tree.each(&mut |part| {
            self.implies_size |= matches!(part.form, Form::Accented(Accent::Bar, _));
            let Some(big) = as_series(part) else { return };
            self.implies_size |= big.upper.is_none();
            bare_sum |= big.lower.is_none();
            let names = bound_names(big);
            bound.extend(names.iter().filter_map(|name| letter(name)));
            let known = integers.len();
            for item in big.lower.iter().flat_map(items) {
                let Form::Compared(first, links) = &item.form else { continue };
                let links = links.iter().filter(|link| matches!(link.by, Comparison::Plain(_)));
                let limits = links.map(|link| &link.tree).chain([&**first]).filter(|limit| !names.contains(limit));
                limits.for_each(|limit| whole_numbers(limit, integers));
            }
            big.upper.iter().for_each(|upper| whole_numbers(upper, integers));
            self.sizes
                .extend(integers[known..].iter().filter_map(|name| letter(name)).filter(|size| !bound.contains(size)));
            self.note_range(part, false);
        });
        if bound.is_empty() && !bare_sum {
            return;
        }
        each_script_letter(tree, &mut |letter| {
            if !scripts.contains(&letter) {
                scripts.push(letter);
            }
        });
        self.indices.extend(bound.iter().filter(|letter| scripts.contains(letter)));
        if bare_sum && !scripts.iter().any(|&letter| self.is_index(letter)) {
            self.indices.extend(scripts.iter().find(|letter| ('l'..='t').contains(letter)));
        }
    }

    /// Notes the range of a Σ or ∏. One from a number to a name is preferred, and the `nearest` of those.
    pub fn note_range(&mut self, tree: &Tree, nearest: bool) {
        let Some((index, start, end)) = as_series(tree).and_then(plain_limits) else { return };
        self.counts.extend(letter(end).filter(|_| is_number(start, "1")));
        let is_plain = |start: &Tree, end: &Tree| matches!(start.form, Form::Number(_)) && Written::of(end).is_some();
        let is_partial = |limit| any(limit, &mut |part| matches!(part.form, Form::Big(_) | Form::Accented(..)));
        let better = match self.ranges.get(&index) {
            Some((old_start, old_end)) if old_start == start && old_end == end => false,
            Some((old_start, old_end)) => is_plain(start, end) && (nearest || !is_plain(old_start, old_end)),
            None => !any(start, &mut |part| letter(part).is_some_and(is_usual_index)),
        };
        if better && !is_partial(start) && !is_partial(end) {
            self.ranges.insert(index, (start.clone(), end.clone()));
        }
    }

    /// Notes what the left side of an equation shows, given its right side.
    pub fn note_equation(&mut self, left: &Tree, right: &Tree) {
        let row = factors(left);
        let name = Written::of(row[0].tree);
        match (name, argument(row.get(1)), row.len()) {
            (Some(name), Some((_, inside)), 2) if name.sup.is_none() && !is_event(inside) => {
                let parameters = items(inside);
                let habits = self.habits.entry(name.role()).or_default();
                if habits.parameters.is_empty() && parameters.iter().all(|item| Written::of(item).is_some()) {
                    habits.parameters = parameters.into_iter().cloned().collect();
                }
            }
            (Some(name), _, 1) if name.sub.is_none() && name.sup.is_none() => {
                self.variables.insert(name.stem);
            }
            _ => {}
        }
        if matches!(left.form, Form::Accented(Accent::Bar, _)) && self.mean_size.is_none() {
            self.mean_size = divisor_of_mean(right).cloned();
        }
    }

    /// `whole` is true of a tree that is all of a side, where a name shows nothing by standing bare.
    fn note_row<'t>(&mut self, tree: &'t Tree, whole: bool, scripted: &mut Vec<(Spelling, &'t Tree)>) {
        let row = factors(tree);
        for (at, factor) in row.iter().enumerate() {
            self.note_factor(&row[at..]);
            let Some(name) = Written::of(factor.tree) else {
                self.note_parts(factor.tree, scripted);
                continue;
            };
            self.note_name(&name, &row[at + 1..], whole && row.len() == 1);
            name.sup.into_iter().for_each(|sup| self.note_row(sup, false, scripted));
            if let Some(sub) = name.sub {
                sub.each(&mut |part| {
                    if let Form::Scripts(_) = part.form {
                        scripted.extend(Written::of(part).and_then(|name| Some((name.stem, name.sub?))));
                    }
                });
                scripted.push((name.stem, sub));
            }
        }
    }

    fn note_parts<'t>(&mut self, tree: &'t Tree, scripted: &mut Vec<(Spelling, &'t Tree)>) {
        let last = match &tree.form {
            Form::Sum(terms) => after_dots(terms.iter().map(|term| &term.tree)),
            Form::List(items) => after_dots(items.iter().map(|item| &item.tree)),
            _ => None,
        };
        last.into_iter().for_each(|last| self.note_last(last));
        let differentiated = if let Form::Derivative(derivative) = &tree.form { derivative.of.as_ref() } else { None };
        tree.each_child(&mut |child| self.note_row(child, differentiated == Some(child), scripted));
    }

    /// In `x₁ + … + xₙ`, x is a family.
    fn note_last(&mut self, last: &Tree) {
        last.each(&mut |part| {
            if let Some(Written { stem, sub: Some(sub), .. }) = Written::of(part) {
                self.note_family(&stem, sub, true);
            }
        });
    }

    fn note_factor(&mut self, row: &[Factor]) {
        let Some((first, rest)) = row.split_first() else { return };
        match &first.tree.form {
            Form::Dots => rest.first().into_iter().for_each(|last| self.note_last(last.tree)),
            Form::Accented(Accent::Bar, _) => self.wide_bars |= Written::of(first.tree).is_none(),
            Form::Differential(variable) => remember(&mut self.integrated_by, variable),
            Form::Derivative(derivative) => {
                derivative.by.iter().for_each(|(variable, _)| remember(&mut self.differentiated_by, variable));
                let of = derivative.of.as_ref().or(rest.first().filter(|_| rest.len() == 1).map(|of| of.tree));
                self.differentiated.extend(of.and_then(Written::of).map(|name| name.stem));
            }
            Form::Big(big) if big.operator == Ok(Operator::Sum) => {
                let Some((index, start, end)) = plain_limits(big) else { return };
                if is_number(start, "1") && Written::of(end).is_some_and(|end| end.stem.accents.is_empty()) {
                    rest.iter().for_each(|factor| self.note_lengths(factor.tree, index, end));
                }
            }
            Form::Bracket(Bracket::Angle, _) => self.has_moments = true,
            Form::Scripts(scripts) => {
                if let (Form::Bracket(Bracket::Angle, _), Some(measure)) = (&scripts.base.form, &scripts.sub) {
                    remember(&mut self.measures, measure);
                }
                let next = rest.first().filter(|next| next.by == Times::Beside && scripts.primes == 1);
                self.primes_transpose |= next.is_some_and(|next| looks_transposed(&scripts.base, next.tree));
            }
            _ => {}
        }
    }

    fn note_lengths(&mut self, summand: &Tree, index: char, length: &Tree) {
        summand.each(&mut |part| {
            if let Form::Scripts(scripts) = &part.form
                && scripts.sub.as_ref().and_then(letter) == Some(index)
                && let Some(name) = Written::of(&scripts.base)
            {
                self.lengths.entry(name.stem).or_insert_with(|| length.clone());
            }
        });
    }

    fn note_name(&mut self, name: &Written, rest: &[Factor], alone: bool) {
        let inside = argument(rest.first()).filter(|(bracket, _)| *bracket != Bracket::Invisible);
        match name.sup.map(|sup| (raised(sup), &sup.form)) {
            Some((Some(index), _)) if inside.is_none() && !name.is("e") && is_superscript_index(index, self) => {
                self.raised.insert(name.stem.clone());
            }
            Some((_, Form::Mark('⊤') | Form::Word(_) | Form::Letter('T'))) if name.sub.is_none() => {
                self.variables.insert(name.stem.clone());
                self.marks_transposes = true;
            }
            _ => {}
        }
        if let (true, Some(measure), Some(_)) = (name.is("E"), name.sub, inside) {
            remember(&mut self.measures, measure);
        }
        self.has_moments |= Builtin::named(&name.stem.letters).is_some_and(Builtin::is_moment)
            || (name.is("V") && name.stem.font == Font::Blackboard);
        if (alone && name.stem.accents.is_empty()) || (name.upright && name.stem.letters.len() == 1) {
            return;
        }
        let powered = rest.first().is_some_and(|next| !matches!(next.tree.form, Form::Bracket(..)));
        let habits = self.habits.entry(name.role()).or_default();
        match inside {
            Some((_, inside)) => habits.called |= is_plain_argument(inside) && !(powered && habits.bare),
            None => habits.bare |= name.primes == 0,
        }
    }
}

fn may_be_multiple(sub: &Tree) -> bool {
    let row = factors(sub);
    row.len() > 1 && matches!(&row[0].tree.form, Form::Number(digits) if digits != "1")
}

fn after_dots<'t>(row: impl Iterator<Item = &'t Tree>) -> Option<&'t Tree> {
    row.skip_while(|tree| tree.form != Form::Dots).nth(1)
}

fn is_superscript_index(index: &Tree, usage: &Usage) -> bool {
    matches!(index.form, Form::Number(_))
        || letter(index).is_some_and(|letter| usage.is_index(letter) || "lmnt".contains(letter))
}

/// X′X and (…)′(…) are transposes, for no one multiplies derivatives so.
fn looks_transposed(primed: &Tree, next: &Tree) -> bool {
    match (Written::of(primed), Written::of(next)) {
        (Some(primed), Some(next)) => {
            let capital = primed.stem.letters.starts_with(|letter: char| letter.is_ascii_uppercase());
            (capital || primed.stem == next.stem) && next.primes == 0 && !next.upright
        }
        (None, _) => matches!(primed.form, Form::Bracket(..)) && primed == next,
        _ => false,
    }
}

/// The names that must be integers if `bound` is to be one.
pub fn whole_numbers<'t>(bound: &'t Tree, integers: &mut Vec<&'t Tree>) {
    match &bound.form {
        Form::Sum(_) | Form::Product(_) | Form::Bracket(Bracket::Round | Bracket::Invisible, _) => {
            let has_function = factors(bound).iter().any(|factor| matches!(factor.tree.form, Form::Word(_)));
            if !has_function {
                bound.each_child(&mut |child| whole_numbers(child, integers));
            }
        }
        Form::Fraction(numerator, _) => whole_numbers(numerator, integers),
        Form::Scripts(scripts) if scripts.sub.is_none() && letter(&scripts.base).is_none() => {
            scripts.sup.iter().for_each(|exponent| whole_numbers(exponent, integers));
        }
        Form::Letter(_) | Form::Scripts(_) => integers.push(bound),
        _ => {}
    }
}

/// The M of `Σxᵢ/M` and of `(1/M)·Σxᵢ`.
fn divisor_of_mean(mean: &Tree) -> Option<&Tree> {
    let row = factors(mean);
    let first = match &row[0].tree.form {
        Form::Bracket(_, inner) if row.len() > 1 => &**inner,
        _ => row[0].tree,
    };
    let inner = factors(first);
    let divisor = match (&first.form, &inner[..], &row[..]) {
        (Form::Fraction(_, divisor), ..) => divisor,
        (_, [one, divisor], _) | (_, _, [one, divisor, ..])
            if is_number(one.tree, "1") && divisor.by == Times::Slash =>
        {
            divisor.tree
        }
        (.., [.., divisor]) if divisor.by == Times::Slash => divisor.tree,
        _ => return None,
    };
    let mut sums = 0;
    mean.each(&mut |part| sums += usize::from(as_series(part).is_some()));
    (sums == 1 && Written::of(divisor).is_some_and(|name| name.stem.accents.is_empty())).then_some(divisor)
}
