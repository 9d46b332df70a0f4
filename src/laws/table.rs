//! The table of laws. The tests prove every statement and example in it, and refute every mistake.

use super::Law;
use super::lesson::Habit::*;
use super::lesson::Operation::*;
use super::lesson::{Lesson, Mistake};

pub(super) static LESSONS: &[Lesson] = &[
    Lesson {
        law: Law::Expand,
        name: "expand",
        title: "Multiply out brackets",
        declarations: &[],
        statement: &["a·(b + c) = a·b + a·c", "(a + b)² = a² + 2a·b + b²"],
        reason: "Each term of one bracket multiplies each term of the other. A square is a bracket times itself, so \
                 the mixed product turns up twice.",
        written_out: &["(a + b)² = (a + b)·(a + b)", "         = a·a + a·b + b·a + b·b", "         = a² + 2a·b + b²"],
        example: &["Σ(yᵢ − s·xᵢ)² = Σ(yᵢ² − 2s·xᵢ·yᵢ + s²·xᵢ²)   by expand"],
        mistakes: &[
            Mistake {
                name: "squaring term by term",
                claim: "(a + b)² = a² + b²",
                instead: "(a + b)² = a² + 2a·b + b²",
                habit: Some(Distributes(Power, Plus)),
            },
            Mistake {
                name: "splitting a denominator",
                claim: "c/(a + b) = c/a + c/b",
                instead: "(a + b)/c = a/c + b/c",
                habit: Some(Distributes(Reciprocal, Plus)),
            },
        ],
    },
    Lesson {
        law: Law::SumSplit,
        name: "sum-split",
        title: "Split a sum at its plus signs",
        declarations: &[],
        statement: &["Σ(aᵢ + bᵢ) = Σaᵢ + Σbᵢ"],
        reason: "Numbers can be added in any order, so add all the a's first and then all the b's. Nothing like it \
                 holds for products, quotients or powers.",
        written_out: &[
            "Σᵢ₌₁³ (aᵢ + bᵢ) = (a₁ + b₁) + (a₂ + b₂) + (a₃ + b₃)",
            "                = (a₁ + a₂ + a₃) + (b₁ + b₂ + b₃)",
            "                = Σᵢ₌₁³ aᵢ + Σᵢ₌₁³ bᵢ",
        ],
        example: &["Σ(xᵢ² − xᵢ·yᵢ + yᵢ) = Σxᵢ² − Σxᵢyᵢ + Σyᵢ   by sum-split"],
        mistakes: &[
            Mistake {
                name: "splitting a sum of products",
                claim: "Σxᵢyᵢ = Σxᵢ·Σyᵢ",
                instead: "Σ(xᵢ + yᵢ) = Σxᵢ + Σyᵢ",
                habit: Some(Distributes(Sum, Times)),
            },
            Mistake {
                name: "squaring a sum term by term",
                claim: "(Σxᵢ)² = Σxᵢ²",
                instead: "(Σxᵢ)² = Σᵢ Σⱼ xᵢxⱼ",
                habit: Some(Distributes(Sum, Power)),
            },
            Mistake {
                name: "splitting a sum of quotients",
                claim: "Σ(xᵢ/yᵢ) = Σxᵢ / Σyᵢ",
                instead: "Σ(xᵢ/c) = (Σxᵢ)/c",
                habit: Some(Distributes(Sum, Quotient)),
            },
        ],
    },
    Lesson {
        law: Law::SumFactor,
        name: "sum-factor",
        title: "Move a constant factor out of a sum",
        declarations: &[],
        statement: &["Σ(c·aᵢ) = c·Σaᵢ"],
        reason: "A factor that doesn't mention the index is the same in every term, so it is a common factor. One \
                 that mentions the index changes from term to term, and must stay inside.",
        written_out: &["Σᵢ₌₁³ c·aᵢ = c·a₁ + c·a₂ + c·a₃", "           = c·(a₁ + a₂ + a₃)", "           = c·Σᵢ₌₁³ aᵢ"],
        example: &["Σ(2s·xᵢ·yᵢ) = 2s·Σxᵢyᵢ   by sum-factor"],
        mistakes: &[Mistake {
            name: "moving an indexed factor out of its sum",
            claim: "Σxᵢyᵢ = xᵢ·Σyᵢ",
            instead: "Σ(c·yᵢ) = c·Σyᵢ",
            habit: Some(FreesIndex),
        }],
    },
    Lesson {
        law: Law::SumConstant,
        name: "sum-constant",
        title: "Add up a constant",
        declarations: &[],
        statement: &["Σᵢ₌₁ⁿ c = n·c"],
        reason: "The sum has a term for each value of the index, whether or not the term mentions it.",
        written_out: &["Σᵢ₌₁³ c = c + c + c", "        = 3c"],
        example: &["Σ(xᵢ − c) = Σxᵢ − Σᵢ c   by sum-split", "          = Σxᵢ − n·c    by sum-constant"],
        mistakes: &[
            Mistake {
                name: "counting a constant once",
                claim: "Σᵢ₌₁ⁿ c = c",
                instead: "Σᵢ₌₁ⁿ c = n·c",
                habit: Some(CountsOnce),
            },
            Mistake {
                name: "miscounting the terms",
                claim: "Σᵢ₌₀ⁿ c = n·c",
                instead: "Σᵢ₌₀ⁿ c = (n + 1)·c",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::Mean,
        name: "mean",
        title: "Trade a sum for a mean",
        declarations: &[],
        statement: &["Σxᵢ = n·x̄"],
        reason: "The mean is the sum divided by the number of terms. A bar covers all that is under it, so the mean \
                 of a product is not the product of the means.",
        written_out: &["Σᵢ₌₁³ aᵢ = 3·((a₁ + a₂ + a₃)/3)"],
        example: &[
            "Σ(xᵢ − x̄) = Σxᵢ − n·x̄   by sum-split, sum-constant",
            "          = n·x̄ − n·x̄   by mean",
            "          = 0",
        ],
        mistakes: &[
            Mistake {
                name: "taking a mean for its sum", claim: "Σxᵢ = x̄", instead: "Σxᵢ = n·x̄", habit: None
            },
            Mistake {
                name: "multiplying means",
                claim: "Σxᵢyᵢ = n·x̄·ȳ",
                instead: "Σxᵢyᵢ = n·x̄·ȳ + Σ(xᵢ − x̄)(yᵢ − ȳ)",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::Differentiate,
        name: "differentiate",
        title: "Take a derivative",
        declarations: &["function f, g"],
        statement: &[
            "d/dx (f(x) + g(x)) = f′(x) + g′(x)",
            "d/dx (f(x)·g(x)) = f′(x)·g(x) + f(x)·g′(x)",
            "d/dx f(g(x)) = f′(g(x))·g′(x)",
            "d/dx x³ = 3x²",
        ],
        reason: "A derivative is the coefficient of a small change h in the variable. Changes add, so a sum is \
                 differentiated term by term; a product changes once through each factor.",
        written_out: &["(x + h)³ = x³ + 3x²·h + (3x + h)·h²"],
        example: &["∂/∂s Σ(yᵢ − s·xᵢ)² = Σ(2(yᵢ − s·xᵢ)·(−xᵢ))   by differentiate"],
        mistakes: &[
            Mistake {
                name: "differentiating factor by factor",
                claim: "d/dx (f(x)·g(x)) = f′(x)·g′(x)",
                instead: "d/dx (f(x)·g(x)) = f′(x)·g(x) + f(x)·g′(x)",
                habit: Some(Distributes(Derivative, Times)),
            },
            Mistake {
                name: "forgetting the inner derivative",
                claim: "d/ds (y − s·x)² = 2(y − s·x)",
                instead: "d/ds (y − s·x)² = −2x·(y − s·x)",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::BothSides,
        name: "both-sides",
        title: "Do the same to both sides",
        declarations: &["assume a ≠ 0"],
        statement: &["x + b = y ⟺ x = y − b", "a·x = y ⟺ x = y/a"],
        reason: "Equal things stay equal when the same is done to each. The new equation says as much as the old \
                 one if the move can be undone, as dividing by zero and squaring can't.",
        written_out: &[],
        example: &["a·x + b = c", "  ⟺ a·x = c − b     by both-sides", "  ⟺ x = (c − b)/a   by both-sides"],
        mistakes: &[
            Mistake {
                name: "cancelling what may be zero",
                claim: "c·x = c·y ⟺ x = y",
                instead: "a·x = a·y ⟺ x = y",
                habit: None,
            },
            Mistake {
                name: "moving a term without changing its sign",
                claim: "x + b = y ⟺ x = y + b",
                instead: "x + b = y ⟺ x = y − b",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::SumSwap,
        name: "sum-swap",
        title: "Swap the order of two sums",
        declarations: &[],
        statement: &["Σᵢ₌₁ⁿ Σⱼ₌₁ᵐ aᵢⱼ = Σⱼ₌₁ᵐ Σᵢ₌₁ⁿ aᵢⱼ"],
        reason: "A table has the same total by rows as by columns. If the inner range depends on the outer index, \
                 both ranges change, so that they cover the same cells.",
        written_out: &[
            "Σᵢ₌₁³ (bᵢ + cᵢ) = (b₁ + c₁) + (b₂ + c₂) + (b₃ + c₃)",
            "                = (b₁ + b₂ + b₃) + (c₁ + c₂ + c₃)",
        ],
        example: &["Σᵢ₌₁ⁿ Σⱼ₌₁ⁱ aᵢⱼ = Σⱼ₌₁ⁿ Σᵢ₌ⱼⁿ aᵢⱼ"],
        mistakes: &[Mistake {
            name: "swapping a triangle as if it were a square",
            claim: "Σᵢ₌₁ⁿ Σⱼ₌₁ⁱ aᵢⱼ = Σⱼ₌₁ⁿ Σᵢ₌₁ʲ aᵢⱼ",
            instead: "Σᵢ₌₁ⁿ Σⱼ₌₁ⁱ aᵢⱼ = Σⱼ₌₁ⁿ Σᵢ₌ⱼⁿ aᵢⱼ",
            habit: None,
        }],
    },
    Lesson {
        law: Law::SumRange,
        name: "sum-range",
        title: "Split or shift the range of a sum",
        declarations: &[],
        statement: &["Σᵢ₌₁ⁿ⁺¹ aᵢ = Σᵢ₌₁ⁿ aᵢ + aₙ₊₁", "Σᵢ₌₁ⁿ aᵢ = Σᵢ₌₀ⁿ⁻¹ aᵢ₊₁", "Σᵢ₌₁ⁿ (aᵢ₊₁ − aᵢ) = aₙ₊₁ − a₁"],
        reason: "The index only counts off the terms. Any other numbering that names each term once gives the same \
                 sum, so when the bounds go down by one, the index in the summand goes up by one.",
        written_out: &["Σᵢ₌₁³ aᵢ = a₁ + a₂ + a₃", "         = Σᵢ₌₀² aᵢ₊₁"],
        example: &["Σᵢ₌₀ⁿ aᵢ = a₀ + Σᵢ₌₁ⁿ aᵢ   by sum-range"],
        mistakes: &[Mistake {
            name: "shifting the bounds but not the summand",
            claim: "Σᵢ₌₁ⁿ aᵢ = Σᵢ₌₀ⁿ⁻¹ aᵢ",
            instead: "Σᵢ₌₁ⁿ aᵢ = Σᵢ₌₀ⁿ⁻¹ aᵢ₊₁",
            habit: None,
        }],
    },
    Lesson {
        law: Law::Induction,
        name: "induction",
        title: "Find a sum's closed form",
        declarations: &[],
        statement: &["Σᵢ₌₁ⁿ i = n·(n + 1)/2", "Σᵢ₌₁ⁿ i² = n·(n + 1)·(2n + 1)/6"],
        reason: "If a formula is right for n = 1, and grows by exactly the next term when n grows by one, it is \
                 right for every n.",
        written_out: &["Σᵢ₌₁³ i = 1 + 2 + 3 = 3·4/2", "n·(n + 1)/2 + (n + 1) = (n + 1)·(n + 2)/2"],
        example: &["Σᵢ₌₁ⁿ (2i − 1) = n²"],
        mistakes: &[Mistake {
            name: "stopping one term short",
            claim: "Σᵢ₌₁ⁿ i = n·(n − 1)/2",
            instead: "Σᵢ₌₁ⁿ⁻¹ i = n·(n − 1)/2",
            habit: None,
        }],
    },
    Lesson {
        law: Law::Delta,
        name: "delta",
        title: "Pick one term with Kronecker's δ",
        declarations: &["integer k", "assume k ≥ 1", "assume k ≤ n"],
        statement: &["Σᵢ₌₁ⁿ δᵢₖ·aᵢ = aₖ"],
        reason: "δ is 1 where its indices agree and 0 elsewhere, so one term is left, provided that k is in the \
                 range.",
        written_out: &["0·a₁ + 1·a₂ + 0·a₃ = a₂"],
        example: &["∂/∂xₖ Σᵢ₌₁ⁿ xᵢ² = Σᵢ₌₁ⁿ 2xᵢ·δᵢₖ", "                = 2xₖ"],
        mistakes: &[Mistake {
            name: "keeping the sum after δ has picked its term",
            claim: "Σᵢ₌₁ⁿ δᵢₖ·aᵢ = Σᵢ₌₁ⁿ aᵢ",
            instead: "Σᵢ₌₁ⁿ δᵢₖ·aᵢ = aₖ",
            habit: None,
        }],
    },
    Lesson {
        law: Law::Power,
        name: "power",
        title: "Combine powers and roots",
        declarations: &["assume a > 0", "assume b > 0"],
        statement: &["a^p·a^q = a^(p + q)", "(a^p)^q = a^(p·q)", "(a·b)^p = a^p·b^p", "√(x²) = |x|"],
        reason: "A whole exponent counts factors, and counts add. Other exponents are defined so that the same laws \
                 hold, but only for a positive base.",
        written_out: &["a²·a³ = (a·a)·(a·a·a) = a⁵"],
        example: &["√(a²·b) = a·√b   by power"],
        mistakes: &[
            Mistake {
                name: "taking a root term by term",
                claim: "√(a + b) = √a + √b",
                instead: "√(a·b) = √a·√b",
                habit: Some(Distributes(Root, Plus)),
            },
            Mistake {
                name: "dropping the absolute value", claim: "√(x²) = x", instead: "√(x²) = |x|", habit: None
            },
        ],
    },
    Lesson {
        law: Law::Exp,
        name: "exp",
        title: "Turn a sum of exponents into a product",
        declarations: &[],
        statement: &["exp(a + b) = exp(a)·exp(b)", "exp(Σxᵢ) = ∏exp(xᵢ)"],
        reason: "exp(a) is the power e^a, and exponents add when powers are multiplied.",
        written_out: &["exp(Σᵢ₌₁³ aᵢ) = exp(a₁ + a₂ + a₃)", "              = exp(a₁)·exp(a₂)·exp(a₃)"],
        example: &["∏exp(−λ·xᵢ) = exp(−λ·Σxᵢ)"],
        mistakes: &[
            Mistake {
                name: "exponentiating term by term",
                claim: "exp(a + b) = exp(a) + exp(b)",
                instead: "exp(a + b) = exp(a)·exp(b)",
                habit: Some(Distributes(Exp, Plus)),
            },
            Mistake {
                name: "taking an exponential into a sum",
                claim: "exp(Σxᵢ) = Σexp(xᵢ)",
                instead: "exp(Σxᵢ) = ∏exp(xᵢ)",
                habit: Some(Distributes(Exp, Sum)),
            },
        ],
    },
    Lesson {
        law: Law::Log,
        name: "log",
        title: "Turn the logarithm of a product into a sum",
        declarations: &["assume a > 0", "assume b > 0", "assume xᵢ > 0"],
        statement: &["log(a·b) = log(a) + log(b)", "log(a^p) = p·log(a)", "log(∏xᵢ) = Σlog(xᵢ)"],
        reason: "A logarithm is an exponent, and exponents add when numbers are multiplied. There is no law for the \
                 logarithm of a sum.",
        written_out: &["log(∏ᵢ₌₁³ xᵢ) = log(x₁·x₂·x₃)", "              = log(x₁) + log(x₂) + log(x₃)"],
        example: &["log(∏(a·exp(−a·xᵢ))) = Σ(log(a) − a·xᵢ)", "                     = n·log(a) − a·Σxᵢ"],
        mistakes: &[
            Mistake {
                name: "taking a logarithm into a sum",
                claim: "log(Σxᵢ) = Σlog(xᵢ)",
                instead: "log(∏xᵢ) = Σlog(xᵢ)",
                habit: Some(Distributes(Log, Sum)),
            },
            Mistake {
                name: "taking a logarithm term by term",
                claim: "log(a + b) = log(a) + log(b)",
                instead: "log(a·b) = log(a) + log(b)",
                habit: Some(Distributes(Log, Plus)),
            },
            Mistake {
                name: "multiplying logarithms",
                claim: "log(a·b) = log(a)·log(b)",
                instead: "log(a·b) = log(a) + log(b)",
                habit: Some(Distributes(Log, Times)),
            },
            Mistake {
                name: "dividing logarithms",
                claim: "log(a/b) = log(a)/log(b)",
                instead: "log(a/b) = log(a) − log(b)",
                habit: Some(Distributes(Log, Quotient)),
            },
        ],
    },
    Lesson {
        law: Law::Product,
        name: "product",
        title: "Split a product at its factors",
        declarations: &[],
        statement: &["∏(aᵢ·bᵢ) = (∏aᵢ)·(∏bᵢ)", "∏ᵢ₌₁ⁿ c = cⁿ"],
        reason: "∏ is to multiplication what Σ is to addition: factors can be taken in any order, and a constant \
                 counts once for each value of the index.",
        written_out: &["∏ᵢ₌₁³ (aᵢ·bᵢ) = (a₁·b₁)·(a₂·b₂)·(a₃·b₃)", "              = (a₁·a₂·a₃)·(b₁·b₂·b₃)"],
        example: &["∏(c·xᵢ) = cⁿ·∏xᵢ   by product, power"],
        mistakes: &[
            Mistake {
                name: "splitting a product of sums",
                claim: "∏(aᵢ + bᵢ) = (∏aᵢ) + (∏bᵢ)",
                instead: "∏(aᵢ·bᵢ) = (∏aᵢ)·(∏bᵢ)",
                habit: Some(Distributes(Product, Plus)),
            },
            Mistake {
                name: "pulling a constant out of a product once",
                claim: "∏(c·xᵢ) = c·∏xᵢ",
                instead: "∏(c·xᵢ) = cⁿ·∏xᵢ",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::Gamma,
        name: "gamma",
        title: "Peel a factor off a factorial",
        declarations: &["integer k", "assume k ≥ 1", "assume a > 0"],
        statement: &["(k + 1)! = (k + 1)·k!", "Γ(a + 1) = a·Γ(a)"],
        reason: "A factorial is the one before it times one more factor. Γ extends it to other numbers, with Γ(k + \
                 1) = k!.",
        written_out: &["3! = 3·2·1 = 3·2!"],
        example: &["Γ(a + 2)/Γ(a) = a·(a + 1)"],
        mistakes: &[Mistake {
            name: "taking Γ(k) for k!", claim: "Γ(k) = k!", instead: "Γ(k + 1) = k!", habit: None
        }],
    },
    Lesson {
        law: Law::Trigonometry,
        name: "trigonometry",
        title: "Use the circle and the addition formulas",
        declarations: &[],
        statement: &[
            "sin(a)² + cos(a)² = 1",
            "sin(a + b) = sin(a)·cos(b) + cos(a)·sin(b)",
            "cos(a + b) = cos(a)·cos(b) − sin(a)·sin(b)",
        ],
        reason: "The point (cos a, sin a) lies on the unit circle, and turning it by b mixes its two coordinates.",
        written_out: &[],
        example: &["sin(2a) = 2·sin(a)·cos(a)   by trigonometry"],
        mistakes: &[Mistake {
            name: "taking a sine term by term",
            claim: "sin(a + b) = sin(a) + sin(b)",
            instead: "sin(a + b) = sin(a)·cos(b) + cos(a)·sin(b)",
            habit: Some(Distributes(Sine, Plus)),
        }],
    },
    Lesson {
        law: Law::Expectation,
        name: "expectation",
        title: "Split an expectation, and move constants out",
        declarations: &["random X, Y"],
        statement: &["E(a·X + b·Y + c) = a·E(X) + b·E(Y) + c"],
        reason: "An expectation is a sum over outcomes, with weights pᵢ that add up to 1. So it obeys the laws of \
                 sums, with \"is random\" in place of \"mentions the index\".",
        written_out: &["Σᵢ₌₁³ pᵢ·(a·uᵢ + vᵢ) = a·(p₁·u₁ + p₂·u₂ + p₃·u₃) + (p₁·v₁ + p₂·v₂ + p₃·v₃)"],
        example: &[
            "E((X − c)²) = E(X² − 2c·X + c²)       by expand",
            "            = E(X²) − 2c·E(X) + c²    by expectation",
        ],
        mistakes: &[Mistake {
            name: "moving a square out of an expectation",
            claim: "E(X²) = E(X)²",
            instead: "E(X²) = E(X)² + Var(X)",
            habit: Some(Distributes(Expectation, Power)),
        }],
    },
    Lesson {
        law: Law::Covariance,
        name: "covariance",
        title: "Write variances and covariances as expectations",
        declarations: &["random X, Y"],
        statement: &["Cov(X, Y) = E(X·Y) − E(X)·E(Y)", "Var(X) = E(X²) − E(X)²"],
        reason: "A covariance is the expected product of two deviations, and a variance is the covariance of a \
                 variable with itself.",
        written_out: &[
            "Cov(X, Y) = E((X − E(X))·(Y − E(Y)))",
            "          = E(X·Y) − E(X)·E(Y) − E(X)·E(Y) + E(X)·E(Y)",
            "          = E(X·Y) − E(X)·E(Y)",
        ],
        example: &["Var(a·X + b) = a²·Var(X)"],
        mistakes: &[
            Mistake {
                name: "adding variances",
                claim: "Var(X + Y) = Var(X) + Var(Y)",
                instead: "Var(X + Y) = Var(X) + Var(Y) + 2·Cov(X, Y)",
                habit: Some(Distributes(Variance, Plus)),
            },
            Mistake {
                name: "moving a constant out of a variance unsquared",
                claim: "Var(a·X) = a·Var(X)",
                instead: "Var(a·X) = a²·Var(X)",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::Independence,
        name: "independence",
        title: "Split the expected product of independent variables",
        declarations: &["random X, Y, Z", "independent X, Y"],
        statement: &["E(X·Y) = E(X)·E(Y)"],
        reason: "For independent variables the weight of a pair of outcomes is the product pᵢ·qⱼ of their own \
                 weights, so the double sum falls into two sums.",
        written_out: &["Σᵢ₌₁³ Σⱼ₌₁³ pᵢ·qⱼ·uᵢ·vⱼ = (p₁·u₁ + p₂·u₂ + p₃·u₃)·(q₁·v₁ + q₂·v₂ + q₃·v₃)"],
        example: &["Var(X − Y) = Var(X) + Var(Y) − 2·Cov(X, Y)", "           = Var(X) + Var(Y)"],
        mistakes: &[Mistake {
            name: "assuming independence",
            claim: "E(X·Z) = E(X)·E(Z)",
            instead: "E(X·Z) = E(X)·E(Z) + Cov(X, Z)",
            habit: Some(Distributes(Expectation, Times)),
        }],
    },
    Lesson {
        law: Law::Linearity,
        name: "linearity",
        title: "Split an integral or a limit, and move constants out",
        declarations: &["function f, g"],
        statement: &["∫₀¹ (c·f(x) + g(x)) dx = c·∫₀¹ f(x) dx + ∫₀¹ g(x) dx"],
        reason: "An integral is a limit of sums, and a limit keeps the laws of sums, wherever each part exists.",
        written_out: &["Σᵢ₌₁³ (c·uᵢ + vᵢ)·h = c·(u₁ + u₂ + u₃)·h + (v₁ + v₂ + v₃)·h"],
        example: &["∫₀¹ (x − μ)·f(x) dx = ∫₀¹ x·f(x) dx − μ·∫₀¹ f(x) dx"],
        mistakes: &[],
    },
    Lesson {
        law: Law::Transpose,
        name: "transpose",
        title: "Transpose a product in reverse order",
        declarations: &["matrix A, B: n x n", "matrix X: n x p", "vector y: n", "vector β: p"],
        statement: &["(A·B)ᵀ = Bᵀ·Aᵀ", "(A + B)ᵀ = Aᵀ + Bᵀ"],
        reason: "An entry of AB is a row of A times a column of B. Transposing turns rows into columns, so the \
                 factors change places. A 1×1 product is its own transpose.",
        written_out: &[],
        example: &["(y − X·β)ᵀ(y − X·β) = (yᵀ − βᵀXᵀ)(y − X·β)", "                    = yᵀy − 2βᵀXᵀy + βᵀXᵀX·β"],
        mistakes: &[Mistake {
            name: "transposing without reversing",
            claim: "(A·B)ᵀ = Aᵀ·Bᵀ",
            instead: "(A·B)ᵀ = Bᵀ·Aᵀ",
            habit: Some(Distributes(Transpose, Times)),
        }],
    },
    Lesson {
        law: Law::Inverse,
        name: "inverse",
        title: "Cancel a matrix against its inverse",
        declarations: &["matrix A, B: n x n"],
        statement: &["A⁻¹·A = I", "(A·B)⁻¹ = B⁻¹·A⁻¹"],
        reason: "An inverse undoes its matrix, and what was done last is undone first. The two cancel only where \
                 they stand side by side.",
        written_out: &["(B⁻¹·A⁻¹)·(A·B) = B⁻¹·B = I"],
        example: &["(AᵀA)⁻¹·Aᵀ·A·B = B"],
        mistakes: &[
            Mistake {
                name: "inverting without reversing",
                claim: "(A·B)⁻¹ = A⁻¹·B⁻¹",
                instead: "(A·B)⁻¹ = B⁻¹·A⁻¹",
                habit: Some(Distributes(Inverse, Times)),
            },
            Mistake {
                name: "inverting term by term",
                claim: "(A + B)⁻¹ = A⁻¹ + B⁻¹",
                instead: "(A + B)⁻¹·(A + B) = I",
                habit: Some(Distributes(Inverse, Plus)),
            },
        ],
    },
    Lesson {
        law: Law::Trace,
        name: "trace",
        title: "Rotate the factors under a trace",
        declarations: &["matrix A, B, C: n x n", "vector x: n"],
        statement: &["tr(A·B) = tr(B·A)", "tr(A + B) = tr(A) + tr(B)"],
        reason: "tr(AB) and tr(BA) are the same double sum of entries, taken in the two orders. A factor may go \
                 from one end to the other, but neighbours may not swap.",
        written_out: &[],
        example: &["xᵀA·x = tr(xᵀA·x) = tr(A·x·xᵀ)"],
        mistakes: &[
            Mistake {
                name: "multiplying traces",
                claim: "tr(A·B) = tr(A)·tr(B)",
                instead: "tr(A·B) = tr(B·A)",
                habit: Some(Distributes(Trace, Times)),
            },
            Mistake {
                name: "shuffling the factors under a trace",
                claim: "tr(A·B·C) = tr(B·A·C)",
                instead: "tr(A·B·C) = tr(C·A·B)",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::Determinant,
        name: "determinant",
        title: "Split the determinant of a product",
        declarations: &["matrix A, B: n x n"],
        statement: &["det(A·B) = det(A)·det(B)", "det(Aᵀ) = det(A)"],
        reason: "A determinant is the factor by which a matrix scales volumes, and one scaling after another \
                 multiplies the factors.",
        written_out: &[],
        example: &["det(A·B·Aᵀ) = det(A)²·det(B)"],
        mistakes: &[
            Mistake {
                name: "adding determinants",
                claim: "det(A + B) = det(A) + det(B)",
                instead: "det(A·B) = det(A)·det(B)",
                habit: Some(Distributes(Determinant, Plus)),
            },
            Mistake {
                name: "moving a constant out of a determinant once",
                claim: "det(c·A) = c·det(A)",
                instead: "det(c·A) = cⁿ·det(A)",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::Entries,
        name: "entries",
        title: "Write a product of vectors as a sum",
        declarations: &["vector x, y: n"],
        statement: &["xᵀy = Σᵢ₌₁ⁿ xᵢyᵢ"],
        reason: "A row times a column is defined as the sum of the products of their entries.",
        written_out: &["Σᵢ₌₁³ uᵢvᵢ = u₁v₁ + u₂v₂ + u₃v₃"],
        example: &["‖y − s·x‖² = Σᵢ₌₁ⁿ (yᵢ − s·xᵢ)²"],
        mistakes: &[Mistake {
            name: "losing the square of a norm",
            claim: "‖x‖ = Σᵢ₌₁ⁿ xᵢ²",
            instead: "‖x‖² = Σᵢ₌₁ⁿ xᵢ²",
            habit: None,
        }],
    },
    Lesson {
        law: Law::Order,
        name: "order",
        title: "Read off a sign",
        declarations: &[],
        statement: &["a² ≥ 0", "Σxᵢ² ≥ 0"],
        reason: "No square is negative, and neither is a sum or product of numbers that aren't. To compare two \
                 things, find the sign of their difference.",
        written_out: &["Σᵢ₌₁³ uᵢ² = u₁² + u₂² + u₃² ≥ 0"],
        example: &["a² + b² − 2a·b = (a − b)² ≥ 0"],
        mistakes: &[
            Mistake {
                name: "taking a sum of squares for positive",
                claim: "Σxᵢ² > 0",
                instead: "Σxᵢ² ≥ 0",
                habit: None,
            },
            Mistake {
                name: "multiplying an inequality by what may be negative",
                claim: "a < b ⟹ c·a < c·b",
                instead: "a < b ⟹ a + c < b + c",
                habit: None,
            },
        ],
    },
    Lesson {
        law: Law::CauchySchwarz,
        name: "cauchy-schwarz",
        title: "Bound a sum of products",
        declarations: &[],
        statement: &["(Σxᵢyᵢ)² ≤ (Σxᵢ²)·(Σyᵢ²)"],
        reason: "The right side exceeds the left by a sum of squares, one for each pair of indices.",
        written_out: &[
            "(Σᵢ₌₁³ uᵢ²)·(Σᵢ₌₁³ vᵢ²) − (Σᵢ₌₁³ uᵢvᵢ)²",
            "  = (u₁v₂ − u₂v₁)² + (u₁v₃ − u₃v₁)² + (u₂v₃ − u₃v₂)²",
        ],
        example: &["(Σxᵢ)² ≤ n·Σxᵢ²"],
        mistakes: &[Mistake {
            name: "taking the bound for an equation",
            claim: "(Σxᵢyᵢ)² = (Σxᵢ²)·(Σyᵢ²)",
            instead: "(Σxᵢyᵢ)² ≤ (Σxᵢ²)·(Σyᵢ²)",
            habit: None,
        }],
    },
];
