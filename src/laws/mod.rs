//! The laws that a step can use.

mod lesson;
mod table;

pub(crate) use lesson::{Habit, Operation};
pub use lesson::{Lesson, Mistake};

/// A switch of the normal form. Arithmetic, fractions, reordering and unfolding a definition need none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Law {
    /// a(b + c) = ab + ac
    Expand,
    /// Σ(aᵢ + bᵢ) = Σaᵢ + Σbᵢ
    SumSplit,
    /// Σc·aᵢ = c·Σaᵢ
    SumFactor,
    /// Σc = nc
    SumConstant,
    /// Σxᵢ = n·x̄
    Mean,
    Differentiate,
    BothSides,
    /// ΣᵢΣⱼ = ΣⱼΣᵢ
    SumSwap,
    /// Splitting, shifting and reversing a range.
    SumRange,
    /// Closed forms and telescoping.
    Induction,
    /// Σδᵢₖaᵢ = aₖ
    Delta,
    /// Powers, roots and absolute values.
    Power,
    Exp,
    Log,
    /// ∏aᵢbᵢ = ∏aᵢ·∏bᵢ
    Product,
    /// Γ(x + 1) = xΓ(x), for factorials and binomials too.
    Gamma,
    Trigonometry,
    /// E is linear.
    Expectation,
    /// Cov(X, Y) = E(XY) − E(X)E(Y)
    Covariance,
    Independence,
    /// ∫ and lim are linear.
    Linearity,
    Transpose,
    Inverse,
    Trace,
    Determinant,
    /// xᵀy = Σxᵢyᵢ
    Entries,
    /// Signs of squares, sums, products and quadratics.
    Order,
    CauchySchwarz,
}

impl Law {
    pub const ALL: [Law; table::LESSONS.len()] = {
        let (mut all, mut place) = ([Law::Expand; _], 0);
        while place < all.len() {
            all[place] = table::LESSONS[place].law;
            assert!(all[place] as usize == place, "the table is in the order of the variants");
            place += 1;
        }
        all
    };

    /// Its row of the table.
    pub fn lesson(self) -> &'static Lesson {
        &table::LESSONS[self as usize]
    }

    /// What `by` and `sumwise laws` call it.
    pub fn name(self) -> &'static str {
        self.lesson().name
    }

    /// The law that has this name.
    pub fn from_name(name: &str) -> Option<Law> {
        Law::ALL.into_iter().find(|law| law.name() == name)
    }
}

impl std::fmt::Display for Law {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LawSet(u32);

impl LawSet {
    pub const NONE: LawSet = LawSet(0);
    pub const ALL: LawSet = LawSet((1 << Law::ALL.len()) - 1);

    pub fn contains(self, law: Law) -> bool {
        self.0 & (1 << law as u32) != 0
    }

    pub fn with(self, law: Law) -> Self {
        LawSet(self.0 | 1 << law as u32)
    }

    pub fn without(self, law: Law) -> Self {
        LawSet(self.0 & !(1 << law as u32))
    }

    pub fn union(self, other: LawSet) -> Self {
        LawSet(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Law> {
        Law::ALL.into_iter().filter(move |&law| self.contains(law))
    }
}

impl FromIterator<Law> for LawSet {
    fn from_iter<I: IntoIterator<Item = Law>>(laws: I) -> Self {
        laws.into_iter().fold(LawSet::NONE, LawSet::with)
    }
}
