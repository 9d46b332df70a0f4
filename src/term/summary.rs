//! What a term holds, worked out once as it is built, so that most questions about it need no walk.

use std::hash::{Hash, Hasher};
use std::ops::BitOr;

use rustc_hash::FxHasher;

use super::{Node, Operator, Symbol, Term};

/// A set of the sorts of part that are often looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sorts(u8);

impl Sorts {
    /// A name or a function that no binder binds.
    pub const FREE_NAME: Sorts = Sorts(1);
    pub const RANDOM_NAME: Sorts = Sorts(1 << 1);
    pub const MATRIX_NAME: Sorts = Sorts(1 << 2);
    /// I, 1ₙ, or a matrix written out.
    pub const WRITTEN_MATRIX: Sorts = Sorts(1 << 3);
    pub const MATRIX: Sorts = Sorts(Self::MATRIX_NAME.0 | Self::WRITTEN_MATRIX.0);
    /// E, Var or Cov.
    pub const MOMENT: Sorts = Sorts(1 << 4);
    pub const DERIVATIVE: Sorts = Sorts(1 << 5);
    pub const DEFINED: Sorts = Sorts(1 << 6);
    /// Σ.
    pub const SUM: Sorts = Sorts(1 << 7);

    fn when(self, condition: bool) -> Sorts {
        if condition { self } else { Sorts::default() }
    }
}

impl BitOr for Sorts {
    type Output = Sorts;

    fn bitor(self, other: Sorts) -> Sorts {
        Sorts(self.0 | other.0)
    }
}

/// A Bloom filter of names.
#[derive(Clone, Copy, Debug, Default)]
pub struct NameFilter(u64);

impl NameFilter {
    pub fn of(name: &Symbol) -> Self {
        NameFilter::of_likeness(name.likeness())
    }

    pub fn of_likeness(likeness: u64) -> Self {
        NameFilter(1 << (likeness.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 58))
    }

    /// False if the two surely have no name in common.
    pub fn may_meet(self, other: NameFilter) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for NameFilter {
    type Output = NameFilter;

    fn bitor(self, other: NameFilter) -> NameFilter {
        NameFilter(self.0 | other.0)
    }
}

pub(super) struct Summary {
    likeness: u64,
    names: NameFilter,
    first_name: u64,
    parts: u32,
    sorts: Sorts,
}

impl Summary {
    #[inline]
    pub(super) fn of(node: &Node) -> Summary {
        let mut hasher = FxHasher::default();
        hash_without_parts(node, &mut hasher);
        let mut whole = Summary { likeness: 0, names: NameFilter(0), first_name: 0, parts: 1, sorts: sorts_of(node) };
        if let Some(name) = node.head() {
            whole.names = NameFilter::of(name);
            whole.first_name = if name.serial() == 0 { name.likeness() } else { 0 };
        }
        node.each_child(&mut |child| {
            let part = child.summary();
            hasher.write_u64(part.likeness);
            (whole.names, whole.sorts) = (whole.names | part.names, whole.sorts | part.sorts);
            whole.parts = whole.parts.saturating_add(part.parts);
            if whole.first_name == 0 {
                whole.first_name = part.first_name;
            }
        });
        match node {
            Node::Big(_, _, body) => whole.first_name = body.summary().first_name,
            Node::Defined(defined) => {
                whole.names = whole.names | defined.written.names();
                whole.first_name = defined.written.summary().first_name;
                whole.parts = whole.parts.saturating_add(defined.mean_of.as_ref().map_or(0, |of| of.summary().parts));
            }
            _ => {}
        }
        Summary { likeness: hasher.finish(), ..whole }
    }
}

fn sorts_of(node: &Node) -> Sorts {
    match (node, node.head()) {
        (_, Some(name)) => {
            Sorts::FREE_NAME.when(name.serial() == 0)
                | Sorts::RANDOM_NAME.when(name.kind().random)
                | Sorts::MATRIX_NAME.when(name.kind().shape.is_some())
        }
        (Node::Identity(_) | Node::Filled(..) | Node::Grid(_), _) => Sorts::WRITTEN_MATRIX,
        (Node::Expectation(_) | Node::Covariance(..), _) => Sorts::MOMENT,
        (Node::Derivative(..), _) => Sorts::DERIVATIVE,
        (Node::Defined(_), _) => Sorts::DEFINED,
        (Node::Big(Operator::Sum, ..), _) => Sorts::SUM,
        _ => Sorts::default(),
    }
}

fn hash_without_parts(node: &Node, hasher: &mut FxHasher) {
    std::mem::discriminant(node).hash(hasher);
    match node {
        Node::Number(value) | Node::Filled(value, _) => {
            let (sign, above) = value.numerator().as_sign_words();
            sign.hash(hasher);
            above.iter().chain(value.denominator().as_words()).for_each(|word| word.hash(hasher));
        }
        Node::Name(name, _) | Node::At { variable: name, .. } => name.likeness().hash(hasher),
        Node::Apply(function, _) => function.hash(hasher),
        Node::Call(call) => (call.function.likeness(), &call.derivatives).hash(hasher),
        Node::Big(operator, binder, _) => {
            (operator, binder.variable.likeness()).hash(hasher);
            binder.conditions.iter().for_each(|condition| condition.sign.hash(hasher));
        }
        Node::Grid(rows) => rows.len().hash(hasher),
        _ => {}
    }
}

impl Term {
    /// A hash that is the same for two readings of one text, though their binders differ.
    pub fn likeness(&self) -> u64 {
        self.summary().likeness
    }

    /// Its names, both as written and as unfolded.
    pub fn names(&self) -> NameFilter {
        self.summary().names
    }

    /// The likeness of the first free name that is written in it, bounds aside.
    pub fn first_name(&self) -> Option<u64> {
        Some(self.summary().first_name).filter(|&name| name != 0)
    }

    /// How many parts it has when written out. A mean holds its summand twice.
    pub fn parts(&self) -> usize {
        self.summary().parts as usize
    }

    /// False if `part` is surely none of its proper parts.
    pub fn may_hold(&self, part: &Term) -> bool {
        self.parts() > part.parts() && part.names().0 & !self.names().0 == 0
    }

    /// Whether it has a part of one of these sorts.
    pub fn has(&self, sorts: Sorts) -> bool {
        self.summary().sorts.0 & sorts.0 != 0
    }
}
