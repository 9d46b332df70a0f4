//! Names, and what kind of thing each stands for.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::Term;

/// Stands for an index in a [`Spelling`]'s scripts.
pub const HOLE: &str = "#";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Font {
    #[default]
    Plain,
    Bold,
    Calligraphic,
    Blackboard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Accent {
    Hat,
    Bar,
    Tilde,
    Dot,
    Arrow,
}

/// What tells one name from another, in whichever notation it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling {
    /// `x`, `β` or `SSE`, in Unicode.
    pub letters: CompactString,
    pub font: Font,
    /// Innermost first.
    pub accents: SmallVec<[Accent; 8]>,
    /// Labels and holes: β₀ has `["0"]`, yᵢⱼ has `["#", "#"]` and nᵢ• has `["#", "•"]`.
    pub subscript: Vec<CompactString>,
    /// Likewise: β* has `["*"]`, and y⁽ⁱ⁾ has `["#"]`. Its holes come after the subscript's.
    pub superscript: Vec<CompactString>,
}

/// Most spellings are one letter, so the empty parts add nothing.
impl Hash for Spelling {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.letters.bytes().for_each(|byte| state.write_u8(byte));
        state.write_usize(self.font as usize + 4 * self.subscript.len());
        self.accents.iter().for_each(|accent| accent.hash(state));
        self.subscript.iter().chain(&self.superscript).for_each(|part| part.hash(state));
    }
}

impl Spelling {
    /// Whether it is a usual letter for a rate, which is raised to a number of periods T and not transposed.
    pub fn is_rate(&self) -> bool {
        "γρδλφ".contains(&*self.letters)
    }

    /// Whether its stem is one capital letter.
    pub fn is_capital(&self) -> bool {
        self.letters.chars().map(char::is_uppercase).eq([true])
    }

    pub fn plain(letters: &str) -> Self {
        Spelling { letters: letters.into(), ..Spelling::default() }
    }

    /// How many indices it takes.
    pub fn holes(&self) -> usize {
        self.subscript.iter().chain(&self.superscript).filter(|part| *part == HOLE).count()
    }

    /// A family with `indices` subscripts, such as yᵢⱼ.
    pub fn family(letters: &str, indices: usize) -> Self {
        Spelling { subscript: vec![HOLE.into(); indices], ..Spelling::plain(letters) }
    }
}

/// Rows and columns, as integer terms. A vector has the number 1 for its columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: Term,
    pub columns: Term,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    pub integer: bool,
    pub random: bool,
    /// `None` for a number.
    pub shape: Option<Shape>,
}

/// A name with its kind. Two symbols are the same when their spellings and serials are.
#[derive(Clone)]
pub struct Symbol(Rc<SymbolData>);

struct SymbolData {
    likeness: u64,
    serial: u32,
    spelling: Spelling,
    kind: Kind,
}

impl Symbol {
    /// A free name.
    pub fn new(spelling: Spelling, kind: Kind) -> Self {
        Symbol::bound(spelling, kind, 0)
    }

    /// A bound variable or a parameter. Each binder takes its own non-zero `serial`, so substitution can't capture.
    pub fn bound(spelling: Spelling, kind: Kind, serial: u32) -> Self {
        let likeness = rustc_hash::FxBuildHasher.hash_one((&spelling, serial == 0));
        Symbol(Rc::new(SymbolData { likeness, serial, spelling, kind }))
    }

    pub fn spelling(&self) -> &Spelling {
        &self.0.spelling
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn serial(&self) -> u32 {
        self.0.serial
    }

    /// A hash of its spelling, and of whether it is free.
    pub fn likeness(&self) -> u64 {
        self.0.likeness
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        Rc::ptr_eq(a, b) || (a.likeness == b.likeness && a.serial == b.serial && a.spelling == b.spelling)
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.likeness ^ u64::from(self.0.serial));
    }
}

impl std::fmt::Debug for Symbol {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Spelling { letters, accents, subscript, superscript, .. } = self.spelling();
        accents.iter().try_for_each(|accent| write!(f, "{accent:?}."))?;
        write!(f, "{letters}")?;
        subscript.iter().try_for_each(|part| write!(f, "_{part}"))?;
        superscript.iter().try_for_each(|part| write!(f, "^{part}"))
    }
}
