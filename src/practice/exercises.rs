//! The patterns of the exercises, from the easiest. The tests work every one to its end.
//!
//! In a pattern, x and y are data, s and c are constants, and `{2p}` is a product of digits and the numbers p and q.

use super::Goal::{self, *};
use crate::laws::Law::{self, *};

pub struct Exercise {
    pub title: &'static str,
    /// Its place in a set of mixed exercises. Those without one are set only for their law.
    pub level: Option<u8>,
    pub declarations: &'static [&'static str],
    pub parts: &'static [Part],
}

pub struct Part {
    pub instruction: &'static str,
    pub goal: Goal,
    /// What it teaches. The goal is reached when none of them is left to use.
    pub laws: &'static [Law],
    /// The line to start from, and then one way to the goal.
    pub lines: &'static [&'static str],
}

/// An exercise of one part.
macro_rules! exercise {
    ($level:expr, $title:literal, $declarations:expr, $goal:expr, $instruction:literal, $laws:expr, $lines:expr) => {
        Exercise {
            title: $title,
            level: $level,
            declarations: &$declarations,
            parts: &[Part { instruction: $instruction, goal: $goal, laws: &$laws, lines: &$lines }],
        }
    };
}

const SUMS: &[Law] = &[Expand, SumSplit, SumFactor, SumConstant];
const NO_SUMS: &str = "Multiply out, split the sum, and leave no constant under a Σ.";

#[rustfmt::skip]
pub static EXERCISES: &[Exercise] = &[
    exercise!(Some(1), "A square", [], Rewrite, "Multiply out the bracket.", [Expand],
        ["(s − {p}c)²", "s² − {2p}s·c + {pp}c²"]),
    exercise!(Some(1), "Two brackets", [], Rewrite, "Multiply out the brackets.", [Expand],
        ["({p}s + c)·(s + {q}c)", "{p}s² + {pq}s·c + c·s + {q}c²"]),
    exercise!(Some(2), "A sum of two terms", [], Rewrite, "Write it as two sums.", [SumSplit],
        ["Σ(xᵢ² + yᵢ)", "Σxᵢ² + Σyᵢ"]),
    exercise!(Some(2), "A sum of three terms", [], Rewrite, "Write it as three sums.", [SumSplit],
        ["Σ(xᵢyᵢ − xᵢ + yᵢ²)", "Σxᵢyᵢ − Σxᵢ + Σyᵢ²"]),
    exercise!(Some(3), "A common factor", [], Rewrite, "Move the constants out of the sum.", [SumFactor],
        ["Σ({p}s·xᵢ·yᵢ)", "{p}s·Σxᵢyᵢ"]),
    exercise!(Some(3), "A constant among the factors", [], Rewrite, "Move the constants out of the sum.", [SumFactor],
        ["Σ(xᵢ·c²·yᵢ·{q})", "{q}c²·Σxᵢyᵢ"]),
    exercise!(Some(4), "A constant term", [], Rewrite, "Split the sum of n terms, and add up the constant.",
        [SumSplit, SumConstant],
        ["Σ(xᵢ + {p})", "Σxᵢ + Σᵢ {p}", "Σxᵢ + {p}n"]),
    exercise!(Some(4), "A line under a sum", [], Rewrite, "Split the sum of n terms, and leave no constant under a Σ.",
        [SumSplit, SumFactor, SumConstant],
        ["Σ({p}xᵢ − c)", "Σ{p}xᵢ − Σᵢ c", "{p}·Σxᵢ − Σᵢ c", "{p}·Σxᵢ − n·c"]),
    Exercise { title: "A sum of squares", level: Some(5), declarations: &[], parts: &[Part {
        instruction: NO_SUMS, goal: Rewrite, laws: SUMS,
        lines: &["Σ(xᵢ − {p}c)²", "Σ(xᵢ² − {2p}c·xᵢ + {pp}c²)", "Σxᵢ² − Σ({2p}c·xᵢ) + Σᵢ {pp}c²",
            "Σxᵢ² − {2p}c·Σxᵢ + Σᵢ {pp}c²", "Σxᵢ² − {2p}c·Σxᵢ + {pp}n·c²"],
    }] },
    exercise!(Some(6), "Sums as means", [], Rewrite, "Write it with the means x̄ and ȳ, and no Σ.",
        [SumSplit, SumFactor, Mean],
        ["Σ(yᵢ − {p}xᵢ)", "Σyᵢ − Σ{p}xᵢ", "Σyᵢ − {p}·Σxᵢ", "n·ȳ − {p}n·x̄"]),
    exercise!(Some(6), "Deviations", [], Rewrite, "Write it with the mean x̄, and no Σ.", [SumSplit, SumConstant, Mean],
        ["Σ(xᵢ − c)", "Σxᵢ − Σᵢ c", "Σxᵢ − n·c", "n·x̄ − n·c"]),
    exercise!(Some(7), "A parabola", [], Rewrite, "Take the derivative.", [Differentiate],
        ["∂/∂s ({p}s²·Σxᵢ² − {q}s·Σyᵢ + c)", "{2p}s·Σxᵢ² − {q}·Σyᵢ"]),
    exercise!(Some(7), "The chain rule", [], Rewrite, "Take the derivative.", [Differentiate],
        ["∂/∂s (c − {p}s)²", "−{2p}(c − {p}s)"]),
    exercise!(Some(8), "An equation", ["assume Σxᵢ ≠ 0"], Solve("s"), "Solve for s.", [BothSides],
        ["{p}s·Σxᵢ − {pq}·Σyᵢ = 0", "{p}s·Σxᵢ = {pq}·Σyᵢ", "s = {q}·Σyᵢ / Σxᵢ"]),
    Exercise { title: "The constant that fits best", level: Some(9), declarations: &[], parts: &[
        Part { instruction: NO_SUMS, goal: Rewrite, laws: SUMS,
            lines: &["Σ(yᵢ − c)²", "Σ(yᵢ² − 2c·yᵢ + c²)", "Σyᵢ² − Σ(2c·yᵢ) + Σᵢ c²", "Σyᵢ² − 2c·Σyᵢ + Σᵢ c²",
                "Σyᵢ² − 2c·Σyᵢ + n·c²"] },
        Part { instruction: "Take the derivative of that.", goal: Rewrite, laws: &[Differentiate],
            lines: &["∂/∂c (Σyᵢ² − 2c·Σyᵢ + n·c²)", "−2·Σyᵢ + 2n·c"] },
        Part { instruction: "At the minimum it is zero. Solve for c.", goal: Solve("c"), laws: &[BothSides],
            lines: &["−2·Σyᵢ + 2n·c = 0", "2n·c = 2·Σyᵢ", "c = (Σyᵢ)/n"] },
    ] },
    Exercise { title: "The least-squares slope", level: Some(10), declarations: &["assume Σxᵢ² > 0"], parts: &[
        Part { instruction: NO_SUMS, goal: Rewrite, laws: &[Expand, SumSplit, SumFactor],
            lines: &["Σ(yᵢ − s·xᵢ)²", "Σ(yᵢ² − 2s·xᵢ·yᵢ + s²·xᵢ²)", "Σyᵢ² − Σ(2s·xᵢ·yᵢ) + Σ(s²·xᵢ²)",
                "Σyᵢ² − 2s·Σxᵢyᵢ + s²·Σxᵢ²"] },
        Part { instruction: "Take the derivative of that.", goal: Rewrite, laws: &[Differentiate],
            lines: &["∂/∂s (Σyᵢ² − 2s·Σxᵢyᵢ + s²·Σxᵢ²)", "−2·Σxᵢyᵢ + 2s·Σxᵢ²"] },
        Part { instruction: "At the minimum it is zero. Solve for s.", goal: Solve("s"), laws: &[BothSides],
            lines: &["−2·Σxᵢyᵢ + 2s·Σxᵢ² = 0", "2s·Σxᵢ² = 2·Σxᵢyᵢ", "s = Σxᵢyᵢ / Σxᵢ²"] },
        Part { instruction: "A positive second derivative makes that a minimum. Take it.", goal: Rewrite,
            laws: &[Differentiate], lines: &["∂/∂s (−2·Σxᵢyᵢ + 2s·Σxᵢ²)", "2·Σxᵢ²"] },
    ] },
    exercise!(None, "A table", [], Rewrite, "Sum over i first, inside the sum over j.", [SumSwap],
        ["Σᵢ₌₁ⁿ Σⱼ₌₁ⁱ xᵢⱼ", "Σⱼ₌₁ⁿ Σᵢ₌ⱼⁿ xᵢⱼ"]),
    exercise!(None, "The first term", [], Rewrite, "Take the first term out, so that the sum starts at 1.", [SumRange],
        ["Σᵢ₌₀ⁿ (xᵢ − {p})²", "(x₀ − {p})² + Σᵢ₌₁ⁿ (xᵢ − {p})²"]),
    exercise!(None, "Counting up", [], Rewrite, "Write it without Σ.", [SumFactor, Induction],
        ["Σᵢ₌₁ⁿ {2p}i", "{2p}·Σᵢ₌₁ⁿ i", "{p}n·(n + 1)"]),
    exercise!(None, "One term", ["integer k", "assume k ≥ 1", "assume k ≤ n"], Rewrite, "Write it without Σ.", [Delta],
        ["Σᵢ₌₁ⁿ δᵢₖ·(yᵢ − {p}xᵢ)", "yₖ − {p}xₖ"]),
    exercise!(None, "A root", ["assume s > 0", "assume c > 0"], Rewrite, "Leave only c under the root.", [Power],
        ["√({pp}s²·c)", "{p}s·√c"]),
    exercise!(None, "An exponent with two terms", [], Rewrite, "Write it as a product of two exponentials.", [Exp],
        ["exp({p}s + c)", "exp({p}s)·exp(c)"]),
    exercise!(None, "A logarithm", ["assume s > 0", "assume c > 0"], Rewrite, "Write it with log(s) and log(c).", [Log],
        ["log(s^{p}/c)", "{p}·log(s) − log(c)"]),
    exercise!(None, "A constant in a product", [], Rewrite, "Move the constant out of the product.", [Product],
        ["∏(c·xᵢ)", "cⁿ·∏xᵢ"]),
    exercise!(None, "A quotient of Γs", ["assume s > 0"], Rewrite, "Write it without Γ.", [Gamma],
        ["{p}·Γ(s + 2)/Γ(s)", "{p}s·(s + 1)"]),
    exercise!(None, "A difference of angles", [], Rewrite, "Write it with sines and cosines of s and of c.",
        [Trigonometry], ["sin(s − c)", "sin(s)·cos(c) − cos(s)·sin(c)"]),
    exercise!(None, "An expected square", ["random X"], Rewrite, "Write it with E(X²) and E(X).", [Expectation],
        ["E((X − {p})²)", "E(X² − {2p}X + {pp})", "E(X²) − {2p}·E(X) + {pp}"]),
    exercise!(None, "A variance", ["random X"], Rewrite, "Write it with expectations, and no Var.", [Covariance],
        ["Var({p}X + c)", "{pp}·(E(X²) − E(X)²)"]),
    exercise!(None, "An expected product", ["random X, Y", "independent X, Y"], Rewrite, "Write it with E(X) and E(Y).",
        [Independence], ["E({p}X·Y + c)", "{p}·E(X·Y) + c", "{p}·E(X)·E(Y) + c"]),
    exercise!(None, "An integral", ["function f, g"], Rewrite, "Write it with the integrals of f and of g.", [Linearity],
        ["∫₀¹ ({p}·f(z) − c·g(z)) dz", "{p}·∫₀¹ f(z) dz − c·∫₀¹ g(z) dz"]),
    exercise!(None, "A transposed product", ["matrix A, B, C: n x n"], Rewrite, "Transpose only single letters.",
        [Transpose], ["(A·B + {p}C)ᵀ", "Bᵀ·Aᵀ + {p}Cᵀ"]),
    exercise!(None, "An inverted product", ["matrix A, B: n x n"], Rewrite, "Cancel all that can be cancelled.", [Inverse],
        ["{p}B·(A·B)⁻¹", "{p}B·B⁻¹·A⁻¹", "{p}A⁻¹"]),
    exercise!(None, "A trace", ["matrix A, B: n x n"], Rewrite, "Write it with one trace.", [Trace],
        ["{p}·tr(A·B) + tr(B·A)", "({p} + 1)·tr(A·B)"]),
    exercise!(None, "A determinant", ["matrix A, B: n x n"], Rewrite, "Write it with det(A) and det(B).", [Determinant],
        ["det({p}A·Bᵀ)", "{p}ⁿ·det(A)·det(B)"]),
    exercise!(None, "A row times a column", ["vector x, y: n"], Rewrite, "Write it as a sum over the entries.", [Entries],
        ["{p}xᵀy", "{p}·Σᵢ₌₁ⁿ xᵢyᵢ"]),
    exercise!(None, "Leaving out a square", [], Bound, "Show that it is at most s² + {pp}c².", [Order],
        ["{2p}s·c", "s² + {pp}c² − (s − {p}c)²", "s² + {pp}c²"]),
    exercise!(None, "A squared sum of products", [], Bound, "Show that it is at most {pp}·(Σxᵢ²)·(Σyᵢ²).", [CauchySchwarz],
        ["(Σ({p}xᵢ·yᵢ))²", "{pp}·(Σxᵢyᵢ)²", "{pp}·(Σxᵢ²)·(Σyᵢ²)"]),
];
