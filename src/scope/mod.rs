//! What each name means here: from trees as written to resolved terms.
//!
//! A scope first surveys a whole file, so that a name is read the same way everywhere in it. Reading a tree then
//! changes nothing, and can be repeated on edited trees.

mod builtin;
mod calculus;
mod call;
mod declare;
mod definitions;
mod dots;
mod graft;
mod infer;
mod mean;
mod names;
mod opaque;
mod range;
mod resolve;
mod row;
mod series;
mod shape;
mod subscript;
mod survey;
#[cfg(test)]
mod tests;
mod usage;
mod words;
mod written;

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

pub use calculus::index_bounds;
pub use declare::Meaning;
pub use definitions::{Definitions, head_of};
pub use dots::UNREAD_DOTS;
pub use graft::Rootstock;
pub use infer::Stated;
pub use mean::mean;
pub use survey::{chain_sides, trees};

pub mod prose;

use crate::finding::Span;
use crate::syntax::{Comparison, Formula, Link, Side, Tree};
use crate::term::{Accent, Binder, HOLE, Kind, Node, Relation, Shape, Sign, Sorts, Spelling, Symbol, Term};
use resolve::Resolver;
use shape::{Mismatch, Shapes};

/// Why a tree has no term.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub span: Span,
    pub message: String,
    /// The shapes don't fit. Otherwise the notation isn't understood.
    pub shapes: bool,
}

impl Fault {
    pub fn unread<T>(span: &Span, message: &str) -> Result<T, Fault> {
        Err(Fault { span: span.clone(), message: message.into(), shapes: false })
    }
}

/// The tree of a side, or its syntax error.
pub fn parsed(side: &Side) -> Result<&Tree, Fault> {
    side.as_ref().or_else(|error| Fault::unread(&error.span, &error.message))
}

/// The relation that `link` states, if it is one that sumwise decides.
pub fn sign_of(link: &Link) -> Result<Sign, Fault> {
    match link.comparison {
        Comparison::Plain(sign) => Ok(sign),
        Comparison::Defines | Comparison::DefinedAs | Comparison::Other('≡') => Ok(Sign::Equal),
        Comparison::Other(_) => Fault::unread(&link.sign, "expected =, ≠, <, ≤, > or ≥"),
    }
}

/// A resolved tree.
#[derive(Clone, Debug)]
pub struct Reading {
    /// With the scope's definitions unfolded.
    pub term: Term,
    /// With none unfolded.
    pub folded: Term,
    /// What had to be guessed, if anything. Nothing in a document is refuted on a guess.
    pub guess: Option<&'static str>,
}

/// The names of one file, with their kinds and definitions.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Kinds are inferred, and habits of prose are allowed for.
    document: bool,
    /// The file has matrices, so shapes are checked and I is the identity.
    matrices: bool,
    /// The base of `log`, if the text gives one. Otherwise it is e.
    base_of_logarithms: Option<u8>,
    /// A function may stand without its arguments.
    has_functions: bool,
    words: words::Words,
    usage: usage::Usage,
    /// The names that are more than real numbers.
    symbols: FxHashMap<Spelling, Symbol>,
    /// One symbol for each plain name so far, so that names compare by address.
    reals: RefCell<FxHashMap<Spelling, Symbol>>,
    /// Names that a declaration has taken from the conventions: e, I, E.
    declared: FxHashSet<Spelling>,
    /// Names such as x₁ that are declared beside a vector x, and so are not its entries.
    labelled: FxHashSet<Spelling>,
    /// The kinds of the formulas in which a name has another shape than elsewhere.
    exceptions: infer::Exceptions,
    definitions: Definitions,
    serials: Cell<u32>,
}

impl Scope {
    /// Takes the ranges in `formula` as the nearest, for sums without bounds. Call it before resolving its sides.
    pub fn approach(&mut self, formula: &Formula) {
        self.exceptions.enter(formula, &mut self.symbols);
        for side in survey::sides(formula).collect::<Vec<_>>().into_iter().rev() {
            side.each(&mut |part| self.usage.note_range(part, true));
        }
    }

    /// The meaning of `tree`, with its shapes checked.
    pub fn read(&self, tree: &Tree) -> Result<Reading, Fault> {
        let mut resolver = Resolver::new(self);
        let folded = resolver.term(&self.words.respell(tree))?;
        let unfolded = self.definitions.unfold(&folded);
        let term =
            unfolded.map_err(|why| Fault { span: tree.span.clone(), message: why.to_string(), shapes: false })?;
        let mismatch = match self.fitted(&term, &folded, resolver.guess) {
            Ok(reading) => return Ok(reading),
            Err(mismatch) => mismatch,
        };
        let mismatch = Shapes::default().of(&folded).err().unwrap_or(mismatch);
        let place = |term: &Term| resolver.spans.iter().find(|(known, _)| known.address() == term.address());
        let mut span = place(&mismatch.term);
        mismatch.term.each_child(&mut |part| span = span.or(place(part)));
        Err(self.fault(&mismatch, &[&term], span.map_or(&tree.span, |(_, span)| span).clone()))
    }

    /// A reading with its shapes checked, and each I given its size.
    fn fitted(&self, term: &Term, folded: &Term, guess: Option<&'static str>) -> Result<Reading, Box<Mismatch>> {
        let mut shapes = Shapes::default();
        if self.matrices {
            shapes.of(term)?;
        }
        Ok(Reading { term: shapes.sized(term), folded: shapes.sized(folded), guess })
    }

    pub fn resolve(&self, tree: &Tree) -> Result<Term, Fault> {
        self.read(tree).map(|reading| reading.term)
    }

    /// Relates two resolved sides, giving each I its size. The fault has no span.
    pub fn relate(&self, lhs: &Term, sign: Sign, rhs: &Term) -> Result<Relation, Fault> {
        let relation = Relation::new(lhs.clone(), sign, rhs.clone());
        if !self.matrices {
            return Ok(relation);
        }
        let mut shapes = Shapes::default();
        let shape = shapes.of_sides(lhs, rhs).map_err(|mismatch| self.fault(&mismatch, &[lhs, rhs], 0..0))?;
        if shape.is_some() && !matches!(sign, Sign::Equal | Sign::Unequal) {
            return Fault::unread(&(0..0), "sumwise knows no order of matrices");
        }
        let unsized_part = |part: &Term| shape::as_unknown(part).is_some();
        Ok(relation.map(|side| match shapes.sized(side) {
            side if !side.has(Sorts::WRITTEN_MATRIX) => side,
            side => side.replace(&mut |part| {
                unsized_part(part).then(|| Resolver::new(self).unknown("(size)", Vec::new(), None))
            }),
        }))
    }

    /// In a derivation file, shapes don't refute beside an opaque function of a matrix, whose shape isn't known.
    fn fault(&self, mismatch: &Mismatch, sides: &[&Term], span: Span) -> Fault {
        let is_matrix = |term: &Term| Shapes::default().of(term).is_ok_and(|shape| shape.is_some());
        let is_unknown = &mut |part: &Term| match &**part {
            Node::Call(call) => call.opaque && call.arguments.iter().any(is_matrix),
            _ => false,
        };
        let shapes = self.document || !sides.iter().any(|side| side.any(is_unknown));
        Fault { span, message: mismatch.message(), shapes }
    }

    /// A variable that no other binder has.
    pub fn fresh(&self, spelling: Spelling, kind: Kind) -> Symbol {
        self.serials.set(self.serials.get() % (definitions::FIRST_SERIAL - 1) + 1);
        Symbol::bound(spelling, kind, self.serials.get())
    }

    /// The free name with this spelling. The members of a random name's family are random.
    pub fn symbol(&self, spelling: Spelling) -> Symbol {
        if let Some(symbol) = self.symbols.get(&spelling) {
            return symbol.clone();
        }
        let stem = || Spelling { subscript: Vec::new(), superscript: Vec::new(), ..spelling.clone() };
        let inherits = !self.symbols.is_empty() && spelling.subscript.iter().any(|part| part == HOLE);
        if inherits && self.symbols.get(&stem()).is_some_and(|stem| stem.kind().random) {
            return Symbol::new(spelling, Kind { random: true, ..Kind::default() });
        }
        let mut reals = self.reals.borrow_mut();
        reals.entry(spelling).or_insert_with_key(|spelling| Symbol::new(spelling.clone(), Kind::default())).clone()
    }

    /// Whether `symbol` is a letter that the file uses as an index.
    pub fn is_index(&self, symbol: &Symbol) -> bool {
        let spelling = symbol.spelling();
        let mut letters = spelling.letters.chars();
        let plain = spelling.subscript.is_empty() && spelling.accents.is_empty();
        plain && letters.next().is_some_and(|letter| self.usage.is_index(letter)) && letters.next().is_none()
    }

    /// Changes the kind of a name, and says whether it differs now.
    fn set_kind(&mut self, spelling: &Spelling, change: impl FnOnce(&mut Kind)) -> bool {
        let old = self.symbol(spelling.clone());
        let mut kind = old.kind().clone();
        change(&mut kind);
        let differs = kind != *old.kind();
        if differs {
            self.symbols.insert(spelling.clone(), Symbol::new(spelling.clone(), kind));
        }
        differs
    }

    fn shape_of(&self, spelling: &Spelling) -> Option<&Shape> {
        self.matrices.then(|| self.symbols.get(spelling)?.kind().shape.as_ref()).flatten()
    }

    fn is_declared(&self, spelling: &Spelling) -> bool {
        !self.declared.is_empty() && self.declared.contains(spelling)
    }

    /// A size that shape checking is to find.
    fn unknown_size(&self) -> Term {
        Term::name(&self.fresh(Spelling::plain(shape::UNKNOWN), Kind { integer: true, ..Kind::default() }))
    }
}

/// `term` with β for β̂.
pub fn unhat(term: &Term) -> Term {
    term.replace(&mut |part| match &**part {
        Node::Name(symbol, indices) if symbol.spelling().accents.last() == Some(&Accent::Hat) => {
            let mut spelling = symbol.spelling().clone();
            spelling.accents.pop();
            Some(Term::new(Node::Name(Symbol::new(spelling, symbol.kind().clone()), indices.clone())))
        }
        _ => None,
    })
}

/// Whether every bound variable in `term` has its binder in it too.
pub fn is_closed(term: &Term) -> bool {
    let mut binders = Vec::new();
    !term.any(&mut |part| match &**part {
        Node::Big(_, Binder { variable, .. }, _) | Node::At { variable, .. } => {
            binders.push(variable.clone());
            false
        }
        Node::Name(symbol, _) => symbol.serial() != 0 && !binders.contains(symbol),
        _ => false,
    })
}
