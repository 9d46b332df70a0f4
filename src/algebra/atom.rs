//! The atoms of the normal form: whatever the laws can't take apart. Equal atoms are interned to one `Id`.

use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::poly::{Id, ONE, Poly};
use crate::term::{Function, Operator, Places, Rational, Symbol};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// A whole polynomial: an argument of another atom, a factor of a denominator, or a prime under a root.
    Value(Poly),
    /// Parts: the indices.
    Name(Symbol),
    /// An unknown function, the places by which it is differentiated, and whether it is opaque. Parts: the arguments.
    Call(Symbol, Places, bool),
    /// A bound variable, known by its number. Its parts are its range, so it carries what is known of it.
    Index(u8, Domain),
    Pi,
    Infinity,
    /// |a|. With `Exp` and `Turn`, it is the only atom that takes a fractional exponent.
    Abs,
    /// log |a|
    Log,
    /// [a < 0]
    Negative,
    /// eᵐ, of a monomial m. A power xᵐ is e^(m·log |x|) times a `Turn`.
    Exp,
    /// e^(iπm), which is (−1)ᵐ where that is real.
    Turn,
    Sin,
    Cos,
    Factorial,
    /// The derivative of log x!, differentiated this many times more.
    Digamma(u8),
    /// A function with no laws but its derivative.
    Apply(Function),
    /// A power that has no laws: of a matrix, or of 0.
    Power,
    /// [a = 0]
    Delta,
    /// [a ≥ 0]
    Step,
    /// Parts: the indices, outermost first, and then the body.
    Big(Operator),
    Expectation,
    /// A derivative that isn't carried out. Parts: the body and the variable.
    Derivative,
    /// The last part, kept whole because a law is off. The other parts are the label's arguments.
    Sealed(Label),
    /// An independent copy of its part, for symmetrising.
    Copy(u8),
    /// A product of two or more matrices, its letters.
    Word,
    Identity(Id),
    /// The column 1ₙ.
    Ones(Id),
    /// The columns of the identity that belong to one block. It has the sizes of all the blocks.
    Block(usize, Rc<[Id]>),
    /// The direction in which a matrix varies.
    Direction(Id),
    Transposed,
    Inverse,
    /// Parts: the letters of a cyclic word. A 1×1 product is its own trace.
    Trace,
    Determinant,
    /// Parts: a letter, a row and a column.
    Entry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// The integers from the first part to the second.
    Integers,
    /// The numbers between its two parts.
    Interval,
    /// The members of a named set, or a neighbourhood of a point.
    Set,
    /// Any value: the variable of a fact that holds for all.
    Any { integer: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Bracket,
    Covariance,
    /// A place in the list of folded definitions.
    Definition(usize),
}

pub type Parts = SmallVec<[Id; 3]>;

pub type Found = SmallVec<[Id; 24]>;

/// Rows and columns.
pub type Size = (Id, Id);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub head: Head,
    pub parts: Parts,
    /// `None` for a number.
    pub size: Option<Size>,
}

/// What an atom or a polynomial depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// One bit for each index that is free in it.
    pub indices: u32,
    /// A Bloom filter of the names in it.
    pub names: u64,
    pub random: bool,
}

impl Reach {
    pub fn join(self, other: Reach) -> Reach {
        Reach {
            indices: self.indices | other.indices,
            names: self.names | other.names,
            random: self.random || other.random,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Info {
    pub reach: Reach,
    pub integer: bool,
    /// Whether some powers of it reduce, as cos² does.
    pub reduces: bool,
    /// How many atoms it has when written out. Atoms share their parts, so this can be exponential in their number.
    pub length: u32,
    pub size: Option<Size>,
}

pub struct Atoms {
    /// Each atom, what is known of it, and the polynomial that it is or stands for.
    atoms: Vec<(Rc<Atom>, Info, Poly)>,
    /// With the hash of each, so that the table can grow without a look at the atoms.
    ids: HashTable<(u64, Id)>,
}

/// The polynomial 1, which is also the size of a number.
pub const UNIT: Id = Id(0);

impl Atoms {
    pub fn new() -> Self {
        let mut atoms = Atoms { atoms: Vec::with_capacity(48), ids: HashTable::with_capacity(48) };
        atoms.intern(Head::Value(Poly::one()), &[], None);
        atoms
    }

    pub fn get(&self, id: Id) -> Rc<Atom> {
        self.atoms[id.0 as usize].0.clone()
    }

    pub fn head(&self, id: Id) -> &Head {
        &self.atoms[id.0 as usize].0.head
    }

    pub fn parts(&self, id: Id) -> &[Id] {
        &self.atoms[id.0 as usize].0.parts
    }

    /// The last part: the only argument of a function, or the body of a sum.
    pub fn inner(&self, id: Id) -> Id {
        self.parts(id).last().copied().unwrap_or(id)
    }

    pub fn argument(&self, id: Id) -> Poly {
        self.poly(self.inner(id))
    }

    pub fn info(&self, id: Id) -> &Info {
        &self.atoms[id.0 as usize].1
    }

    pub fn scalar(&mut self, head: Head, parts: &[Id]) -> Id {
        self.intern(head, parts, None)
    }

    pub fn intern(&mut self, head: Head, parts: &[Id], size: Option<Size>) -> Id {
        let atom = Atom { head, parts: Parts::from_slice(parts), size };
        let hash = FxBuildHasher.hash_one(&atom);
        if let Some(&(_, id)) =
            self.ids.find(hash, |known| known.0 == hash && *self.atoms[known.1.0 as usize].0 == atom)
        {
            return id;
        }
        let (id, info, atom) = (Id(self.atoms.len() as u32), self.describe(&atom), Rc::new(atom));
        self.ids.insert_unique(hash, (hash, id), |known| known.0);
        let poly = if let Head::Value(poly) = &atom.head { poly.clone() } else { Poly::atom(id) };
        self.atoms.push((atom, info, poly));
        id
    }

    /// An atom, as a polynomial.
    pub fn make(&mut self, head: Head, parts: &[Id], size: Option<Size>) -> Poly {
        let atom = self.intern(head, parts, size);
        self.poly(atom)
    }

    pub fn make_scalar(&mut self, head: Head, parts: &[Id]) -> Poly {
        self.make(head, parts, None)
    }

    /// A polynomial as one atom.
    pub fn value(&mut self, poly: &Poly) -> Id {
        let is_unit = poly.as_constant().is_some_and(Rational::is_one);
        let known = poly.as_atom().or(is_unit.then_some(UNIT));
        known.unwrap_or_else(|| self.intern(Head::Value(poly.clone()), &[], self.size(poly)))
    }

    /// The inverse of [`Atoms::value`].
    pub fn poly(&self, id: Id) -> Poly {
        self.atoms[id.0 as usize].2.clone()
    }

    /// The length of whatever is made of `parts`.
    pub fn length(&self, parts: impl Iterator<Item = Id>) -> u32 {
        parts.fold(1, |length, part| length.saturating_add(self.info(part).length))
    }

    fn describe(&self, atom: &Atom) -> Info {
        let mut reach = atom.parts.iter().fold(Reach::default(), |reach, &part| reach.join(self.info(part).reach));
        let parts_are_integers = atom.parts.iter().all(|&part| self.info(part).integer);
        let mut integer = false;
        match &atom.head {
            Head::Value(poly) => (reach, integer) = (self.reach(poly), self.is_integer(poly)),
            Head::Name(symbol) | Head::Call(symbol, ..) => {
                reach.names |= 1 << (FxBuildHasher.hash_one(symbol) >> 20 & 63);
                reach.random |= symbol.kind().random;
                integer = symbol.kind().integer;
            }
            Head::Index(number, domain) => {
                reach.indices |= 1 << number;
                integer = matches!(domain, Domain::Integers | Domain::Any { integer: true });
            }
            Head::Big(operator) => {
                let indices = &atom.parts[..atom.parts.len() - 1];
                reach.indices &= !indices.iter().fold(0, |bits, &index| bits | self.bit(index));
                integer = parts_are_integers && *operator == Operator::Sum;
            }
            Head::Expectation => reach.random = false,
            Head::Sealed(_) => {
                let body = atom.parts.last().map(|&body| self.info(body));
                (reach.random, integer) = body.map_or((false, false), |body| (body.reach.random, body.integer));
            }
            Head::Negative | Head::Delta | Head::Step | Head::Apply(Function::Floor) => integer = true,
            _ => {}
        }
        let reduces = matches!(
            atom.head,
            Head::Value(_) | Head::Abs | Head::Turn | Head::Cos | Head::Delta | Head::Step | Head::Negative
        );
        let length = match &atom.head {
            Head::Value(poly) => self.length(poly.atoms()),
            _ => self.length(atom.parts.iter().copied()),
        };
        Info { reach, integer, reduces, length, size: atom.size }
    }

    /// The bit of an index in [`Reach::indices`], and 0 for any other atom.
    pub fn bit(&self, id: Id) -> u32 {
        match self.head(id) {
            Head::Index(number, _) => 1 << number,
            _ => 0,
        }
    }

    pub fn reach(&self, poly: &Poly) -> Reach {
        poly.atoms().fold(Reach::default(), |reach, atom| reach.join(self.info(atom).reach))
    }

    /// Whether `index` is free in the atom.
    pub fn varies(&self, id: Id, index: Id) -> bool {
        self.info(id).reach.indices & self.bit(index) != 0
    }

    /// The size of a matrix. Zero has none, and fits any.
    pub fn size(&self, poly: &Poly) -> Option<Size> {
        poly.terms().first()?.0.atoms().find_map(|atom| self.info(atom).size)
    }

    pub fn is_integer(&self, poly: &Poly) -> bool {
        poly.terms().iter().all(|(monomial, coefficient)| {
            let whole = |&(atom, exponent): &(Id, i64)| self.info(atom).integer && exponent > 0 && exponent % ONE == 0;
            coefficient.is_int() && monomial.factors().iter().all(whole)
        })
    }

    pub fn is_infinite(&self, poly: &Poly) -> bool {
        poly.atoms().any(|atom| *self.head(atom) == Head::Infinity)
    }

    /// Every atom in `roots` or inside one, once each.
    pub fn within(&self, roots: impl IntoIterator<Item = Id>) -> Found {
        let (mut seen, mut found) = (FxHashSet::default(), Found::new());
        let mut waiting: Found = roots.into_iter().collect();
        while let Some(id) = waiting.pop() {
            // The first few are searched in place, and only the rest are hashed.
            let first = &found[..found.len().min(found.inline_size())];
            if !first.contains(&id) && (found.len() < found.inline_size() || seen.insert(id)) {
                found.push(id);
                match self.head(id) {
                    Head::Value(poly) => waiting.extend(poly.atoms()),
                    _ => waiting.extend_from_slice(self.parts(id)),
                }
            }
        }
        found
    }

    /// Whether some atom in the polynomial, however deep, has a head that passes the test.
    pub fn contains(&self, poly: &Poly, test: impl Fn(&Head) -> bool) -> bool {
        self.within(poly.atoms()).into_iter().any(|atom| test(self.head(atom)))
    }

    /// Whether any atom so far has such a head.
    pub fn has(&self, test: impl Fn(&Head) -> bool) -> bool {
        self.atoms.iter().any(|atom| test(&atom.0.head))
    }

    pub fn occurs(&self, atom: Id, poly: &Poly) -> bool {
        let names = self.info(atom).reach.names;
        self.reach(poly).names & names == names && self.within(poly.atoms()).contains(&atom)
    }
}
