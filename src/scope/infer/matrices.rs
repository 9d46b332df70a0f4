//! The sizes of a document's matrices. Each gets unknown ones, and the formulas unify them.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::Equal;
use super::evidence::{Class, Evidence};
use crate::scope::shape::{Shapes, as_unknown, is_one};
use crate::scope::{Scope, unhat};
use crate::syntax::{Formula, Notation, show};
use crate::term::{Accent, Font, Function, HOLE, Kind, Node, Operator, Range, Shape, Spelling, Symbol, Term};

/// Authors use a letter again: t has n entries here and m there, and x is a vector in one chapter only.
#[derive(Clone, Debug, Default)]
pub struct Exceptions {
    /// By the address of the formula.
    kinds: FxHashMap<usize, Vec<Symbol>>,
    /// What the current exception hides.
    hidden: Vec<Symbol>,
}

fn address(formula: &Formula) -> usize {
    std::ptr::from_ref(formula) as usize
}

/// Puts `new` among `symbols`, and returns what was there.
fn exchange(symbols: &mut FxHashMap<Spelling, Symbol>, new: &[Symbol]) -> Vec<Symbol> {
    new.iter().filter_map(|symbol| symbols.insert(symbol.spelling().clone(), symbol.clone())).collect()
}

impl Exceptions {
    /// Gives `symbols` the kinds that they have in `formula`.
    pub fn enter(&mut self, formula: &Formula, symbols: &mut FxHashMap<Spelling, Symbol>) {
        exchange(symbols, &self.hidden);
        self.hidden = exchange(symbols, self.kinds.get(&address(formula)).map_or(&[], Vec::as_slice));
    }
}

/// Unifies by each side and then by each equation, and counts for each passage what doesn't fit.
fn fit(passages: &[Vec<Equal>], shapes: &mut Shapes) -> Vec<usize> {
    let mut sides = |equations: &Vec<Equal>| {
        equations.iter().flatten().filter(|side| !shapes.attempt(|shapes| shapes.of(side).is_ok())).count()
    };
    let mut misfits: Vec<usize> = passages.iter().map(&mut sides).collect();
    for (equations, misfits) in passages.iter().zip(&mut misfits) {
        let pairs = equations.iter().flat_map(|sides| sides.windows(2));
        *misfits += pairs.filter(|pair| !shapes.attempt(|shapes| shapes.of_sides(&pair[0], &pair[1]).is_ok())).count();
    }
    misfits
}

impl Scope {
    fn give_shape(&mut self, spelling: &Spelling, class: Class, shapes: &mut Shapes) {
        let (size, one) = (self.unknown_size(), Term::number(1));
        shapes.plural.extend(size.head().cloned());
        let shape = match class {
            Class::Row => Shape { rows: one, columns: size },
            Class::Matrix => Shape { rows: size, columns: self.unknown_size() },
            Class::Column | Class::Number => Shape { rows: size, columns: one },
        };
        self.set_kind(spelling, |kind| kind.shape = kind.shape.take().or(Some(shape)));
    }

    /// A name with an arrow is a vector, and a bold one might be. The prose has called those in `stated` matrices.
    pub(super) fn seed_matrices(&mut self, stated: &[Spelling]) -> Shapes {
        let mut shapes = Shapes::default();
        let is_marked = |stem: &Spelling| {
            stem.accents.contains(&Accent::Arrow) || (stem.font == Font::Bold && stem.letters.chars().count() == 1)
        };
        let marked = self.usage.habits.iter().filter(|((stem, sub), habits)| {
            !sub && habits.bare && is_marked(stem) && !["I", "E"].contains(&stem.letters.as_str())
        });
        let mut marked: Vec<Spelling> = marked.map(|((stem, _), _)| stem.clone()).collect();
        marked.extend(stated.iter().filter(|stem| stem.letters != "I").cloned());
        marked.sort();
        marked.dedup();
        for stem in marked {
            let is_capital = stem.letters.starts_with(char::is_uppercase) && !stem.accents.contains(&Accent::Arrow);
            self.give_shape(&stem, if is_capital { Class::Matrix } else { Class::Column }, &mut shapes);
        }
        shapes
    }

    pub(super) fn find_matrices(&mut self, equations: &[Equal], shapes: &mut Shapes) {
        for (symbol, class) in Evidence::gather(equations, self.usage.primes_transpose).matrices() {
            self.give_shape(symbol.spelling(), class, shapes);
        }
    }

    /// Settles every size, and counts for each passage what doesn't fit.
    pub(super) fn size_matrices(&mut self, passages: &[Vec<Equal>], mut shapes: Shapes) -> Vec<usize> {
        let misfits = fit(passages, &mut shapes);
        for side in passages.iter().flatten().flatten() {
            side.each(&mut |part| self.unify_likenesses(part, &mut shapes));
        }
        let matrices = self.symbols.values().filter(|symbol| symbol.kind().shape.is_some());
        let mut matrices: Vec<Spelling> = matrices.map(|symbol| symbol.spelling().clone()).collect();
        matrices.sort();
        matrices.iter().for_each(|matrix| self.settle(matrix, &mut shapes));
        misfits
    }

    /// Gives a name to each size of `matrix` that is still unknown.
    fn settle(&mut self, matrix: &Spelling, shapes: &mut Shapes) {
        let Some(shape) = self.shape_of(matrix).cloned() else { return };
        for (size, word) in [(&shape.rows, "rows"), (&shape.columns, "columns")] {
            if as_unknown(&shapes.size(size)).is_some() {
                let of = show(&Term::name(&Symbol::new(without_holes(matrix), Kind::default())), Notation::Unicode);
                let spelling = Spelling { subscript: vec![of.into()], ..Spelling::plain(word) };
                shapes.unify(size, &Term::name(&Symbol::new(spelling, Kind { integer: true, ..Kind::default() })));
            }
        }
        self.set_kind(matrix, |kind| kind.shape = shapes.settled(&shape));
    }

    /// Infers again for one passage that doesn't fit. Names that it shows to be numbers are numbers in it, if all
    /// then fits. Otherwise the sizes that aren't stated are found afresh, if more then fits.
    pub(super) fn make_exception(&mut self, passage: &[&Formula], plain: &[Equal], shaped: &[Equal], misfits: usize) {
        let (mut usual, mut transposed) = (Vec::new(), Vec::new());
        for side in shaped.iter().flatten() {
            side.each(&mut |part| match &**part {
                Node::Apply(Function::Transpose, inner) => transposed.extend(inner.head()),
                _ => usual.extend(
                    part.head()
                        .and_then(|name| self.symbols.get(name.spelling()))
                        .filter(|name| name.kind().shape.is_some() && !usual.contains(*name))
                        .cloned(),
                ),
            });
        }
        let evidence = Evidence::gather(plain, self.usage.primes_transpose);
        let is_number = |name: &Symbol| evidence.is_number(name) && !transposed.contains(&name);
        for (with_numbers, tolerated) in [(true, 0), (false, misfits - 1)] {
            let mut shapes = Shapes::default();
            for name in &usual {
                let is_number = with_numbers && is_number(name);
                let Some(shape) =
                    name.kind().shape.as_ref().filter(|_| is_number || !self.is_declared(name.spelling()))
                else {
                    continue;
                };
                self.set_kind(name.spelling(), |kind| kind.shape = None);
                if !is_number {
                    self.give_shape(name.spelling(), Class::of(shape), &mut shapes);
                    shapes
                        .plural
                        .extend(self.shape_of(name.spelling()).and_then(|new| as_unknown(&new.columns)).cloned());
                }
            }
            let fits = fit(&[self.equations(passage)], &mut shapes).iter().sum::<usize>() <= tolerated;
            usual.iter().for_each(|name| self.settle(name.spelling(), &mut shapes));
            let own = exchange(&mut self.symbols, &usual);
            if fits {
                return self.exceptions.kinds.extend(passage.iter().map(|formula| (address(formula), own.clone())));
            }
        }
    }

    /// β̂ has the shape of β, and a vector has as many entries as are summed.
    fn unify_likenesses(&self, term: &Term, shapes: &mut Shapes) {
        match &**term {
            Node::Name(symbol, _) if symbol.kind().shape.is_some() && !symbol.spelling().accents.is_empty() => {
                let plain = unhat(term).head().and_then(|plain| self.shape_of(plain.spelling())).cloned();
                if plain.is_some() {
                    shapes.same(&symbol.kind().shape, &plain);
                }
            }
            Node::Big(Operator::Sum | Operator::Product, binder, body) => {
                let Range::Between(start, end) = &binder.range else { return };
                body.each(&mut |part| {
                    if let Node::Entry(matrix, row, column) = &**part
                        && let Some(shape) = matrix.head().and_then(|name| name.kind().shape.as_ref())
                        && is_one(start)
                        && end.is_bare_name()
                    {
                        let indexed = [(row, &shape.rows), (column, &shape.columns)];
                        for (_, size) in indexed.into_iter().filter(|(index, _)| index.head() == Some(&binder.variable))
                        {
                            shapes.unify(size, end);
                        }
                    }
                });
            }
            _ => {}
        }
    }
}

fn without_holes(spelling: &Spelling) -> Spelling {
    let filled = |parts: &[CompactString]| parts.iter().map(|part| part.replace(HOLE, "i").into()).collect();
    Spelling { subscript: filled(&spelling.subscript), superscript: filled(&spelling.superscript), ..spelling.clone() }
}
