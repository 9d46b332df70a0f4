//! How each symbol is spelled in LaTeX and in Unicode's scripts. Reading and printing share these tables.

use crate::term::{Accent, Font};

/// Each symbol with its commands. The first is the one that is printed.
macro_rules! commands {
    ($($symbol:literal $name:literal $($alias:literal)*,)*) => {
        /// The symbol that `\name` stands for.
        pub fn symbol_named(name: &str) -> Option<char> {
            match name {
                $($name $(| $alias)* => Some($symbol),)*
                _ => None,
            }
        }

        /// The command for `symbol`, without its backslash.
        pub fn name_of(symbol: char) -> Option<&'static str> {
            match symbol {
                $($symbol => Some($name),)*
                _ => None,
            }
        }
    };
}

#[rustfmt::skip]
commands! {
    'α' "alpha", 'β' "beta", 'γ' "gamma", 'δ' "delta", 'ε' "varepsilon" "epsilon", 'ζ' "zeta", 'η' "eta",
    'θ' "theta", 'ϑ' "vartheta", 'ι' "iota", 'κ' "kappa" "varkappa", 'λ' "lambda", 'μ' "mu", 'ν' "nu", 'ξ' "xi",
    'π' "pi", 'ϖ' "varpi", 'ρ' "rho", 'ϱ' "varrho", 'σ' "sigma", 'ς' "varsigma", 'τ' "tau", 'υ' "upsilon",
    'φ' "phi" "varphi", 'χ' "chi", 'ψ' "psi", 'ω' "omega",
    'Γ' "Gamma" "varGamma", 'Δ' "Delta" "varDelta", 'Θ' "Theta" "varTheta", 'Λ' "Lambda" "varLambda", 'Ξ' "Xi",
    'Π' "Pi" "varPi", 'Σ' "Sigma" "varSigma", 'Υ' "Upsilon", 'Φ' "Phi" "varPhi", 'Ψ' "Psi" "varPsi",
    'Ω' "Omega" "varOmega", 'ℓ' "ell", 'ħ' "hbar", 'ℵ' "aleph", 'ı' "imath", 'ȷ' "jmath",

    '∞' "infty" "infin", '∂' "partial", '∇' "nabla" "grad" "gradient", '⊤' "top" "intercal", '†' "dagger" "dag",
    '‡' "ddagger", '•' "bullet", '∅' "emptyset" "varnothing" "empty", '¬' "neg" "lnot", '∠' "angle", '△' "triangle",
    '♯' "sharp", '♭' "flat", '⋄' "diamond", '′' "prime", '°' "degree", '%' "%", '#' "#", '$' "$", '&' "&", '_' "_",
    '…' "dots" "ldots" "cdots" "vdots" "ddots" "dotsc" "dotsb" "dotsm" "dotsi" "dotso" "hdots",

    '±' "pm", '∓' "mp", '∪' "cup" "sqcup" "uplus", '∩' "cap", '∖' "setminus" "backslash" "smallsetminus",
    '⊕' "oplus", '⊖' "ominus", '∧' "wedge" "land", '∨' "vee" "lor",
    '·' "cdot" "cdotp" "centerdot" "vdot" "sdot", '×' "times" "cross", '÷' "div" "slash", '∗' "ast" "star",
    '⊗' "otimes", '∘' "circ", '⊙' "odot", '⊘' "oslash",

    '≠' "ne" "neq", '≤' "le" "leq" "leqslant" "leqq", '≥' "ge" "geq" "geqslant" "geqq",
    '≔' "coloneqq" "coloneq" "triangleq" "defeq", '≕' "eqqcolon" "eqcolon",
    '≡' "equiv", '≈' "approx" "thickapprox" "approxeq", '≃' "simeq", '≅' "cong", '≐' "doteq", '≍' "asymp",
    '∝' "propto" "varpropto", '∼' "sim" "thicksim", '≁' "nsim", '≲' "lesssim" "lessapprox", '≳' "gtrsim" "gtrapprox",
    '≪' "ll", '≫' "gg", '≺' "prec", '≻' "succ", '⪯' "preceq" "preccurlyeq", '⪰' "succeq" "succcurlyeq",
    '≰' "nleq", '≱' "ngeq", '≶' "lessgtr", '≷' "gtrless", '∤' "nmid",
    '∈' "in" "isin", '∉' "notin", '∋' "ni", '⊂' "subset" "subsetneq", '⊆' "subseteq", '⊃' "supset", '⊇' "supseteq",
    '⊏' "sqsubset", '⊐' "sqsupset", '⊥' "perp" "bot" "Perp",
    '→' "to" "rightarrow" "longrightarrow" "rarr", '←' "leftarrow" "gets" "longleftarrow", '↦' "mapsto" "longmapsto",
    '↔' "leftrightarrow" "longleftrightarrow", '↑' "uparrow" "nearrow", '↓' "downarrow" "searrow",
    '⇝' "rightsquigarrow" "leadsto", '⇏' "nRightarrow",
    '⟹' "implies" "Rightarrow" "Longrightarrow" "therefore", '⟸' "impliedby" "Leftarrow" "Longleftarrow" "because",
    '⟺' "iff" "Leftrightarrow" "Longleftrightarrow", '∀' "forall", '∃' "exists",

    '∑' "sum", '∏' "prod", '∫' "int" "intop" "smallint", '∬' "iint", '∭' "iiint", '∮' "oint",
    '⋃' "bigcup" "bigsqcup", '⋂' "bigcap", '⨁' "bigoplus", '⨂' "bigotimes", '⋁' "bigvee", '⋀' "bigwedge",
    '⟨' "langle" "lang", '⟩' "rangle" "rang", '⌊' "lfloor", '⌋' "rfloor", '⌈' "lceil", '⌉' "rceil",
    '‖' "|" "Vert", '∣' "mid", '∥' "parallel",
}

/// The functions that have a LaTeX command of their own.
pub const OPERATORS: &[&str] = &[
    "log", "ln", "exp", "sin", "cos", "tan", "det", "max", "min", "lg", "cot", "sec", "csc", "arcsin", "arccos",
    "arctan", "sinh", "cosh", "tanh", "coth", "arg", "sup", "inf", "gcd", "dim", "ker", "deg", "Pr", "liminf",
    "limsup", "Re", "Im",
];

/// Each accent with its combining character and its command.
pub const ACCENTS: [(Accent, char, &str); 5] = [
    (Accent::Hat, '\u{302}', "hat"),
    (Accent::Bar, '\u{304}', "bar"),
    (Accent::Tilde, '\u{303}', "tilde"),
    (Accent::Dot, '\u{307}', "dot"),
    (Accent::Arrow, '\u{20d7}', "vec"),
];

/// Each font with its word in ASCII.
pub const FONTS: [(Font, &str); 3] = [(Font::Bold, "bold"), (Font::Calligraphic, "cal"), (Font::Blackboard, "mathbb")];

/// Whether these letters after `_` in plain text are one subscript, as in `y_ij` and `S_xy`. In `a_nx` they aren't.
pub fn is_one_subscript(run: &str) -> bool {
    ["ijklmn", "xyz"].iter().any(|letters| run.chars().all(|letter| letters.contains(letter)))
}

/// The characters that have a form as a script.
pub struct Script {
    /// `i` for `ᵢ`.
    plain: fn(char) -> Option<char>,
    /// `ᵢ` for `i`.
    small: fn(char) -> Option<char>,
}

macro_rules! script {
    ($($plain:literal $small:literal,)*) => {
        Script {
            plain: |small| match small { $($small => Some($plain),)* _ => None },
            small: |plain| match plain { $($plain => Some($small),)* _ => None },
        }
    };
}

#[rustfmt::skip]
pub const SUBSCRIPT: Script = script! {
    '0' '₀', '1' '₁', '2' '₂', '3' '₃', '4' '₄', '5' '₅', '6' '₆', '7' '₇', '8' '₈', '9' '₉', '+' '₊', '−' '₋',
    '=' '₌', '(' '₍', ')' '₎', 'a' 'ₐ', 'e' 'ₑ', 'h' 'ₕ', 'i' 'ᵢ', 'j' 'ⱼ', 'k' 'ₖ', 'l' 'ₗ', 'm' 'ₘ', 'n' 'ₙ',
    'o' 'ₒ', 'p' 'ₚ', 'r' 'ᵣ', 's' 'ₛ', 't' 'ₜ', 'u' 'ᵤ', 'v' 'ᵥ', 'x' 'ₓ', 'β' 'ᵦ', 'γ' 'ᵧ', 'ρ' 'ᵨ', 'φ' 'ᵩ',
    'χ' 'ᵪ',
};

#[rustfmt::skip]
pub const SUPERSCRIPT: Script = script! {
    '0' '⁰', '1' '¹', '2' '²', '3' '³', '4' '⁴', '5' '⁵', '6' '⁶', '7' '⁷', '8' '⁸', '9' '⁹', '+' '⁺', '−' '⁻',
    '=' '⁼', '(' '⁽', ')' '⁾', '⊤' 'ᵀ', 'a' 'ᵃ', 'b' 'ᵇ', 'c' 'ᶜ', 'd' 'ᵈ', 'e' 'ᵉ', 'f' 'ᶠ', 'g' 'ᵍ', 'h' 'ʰ',
    'i' 'ⁱ', 'j' 'ʲ', 'k' 'ᵏ', 'l' 'ˡ', 'm' 'ᵐ', 'n' 'ⁿ', 'o' 'ᵒ', 'p' 'ᵖ', 'r' 'ʳ', 's' 'ˢ', 't' 'ᵗ', 'u' 'ᵘ',
    'v' 'ᵛ', 'w' 'ʷ', 'x' 'ˣ', 'y' 'ʸ', 'z' 'ᶻ', 'A' 'ᴬ', 'B' 'ᴮ', 'D' 'ᴰ', 'E' 'ᴱ', 'G' 'ᴳ', 'H' 'ᴴ', 'I' 'ᴵ',
    'J' 'ᴶ', 'K' 'ᴷ', 'L' 'ᴸ', 'M' 'ᴹ', 'N' 'ᴺ', 'O' 'ᴼ', 'P' 'ᴾ', 'R' 'ᴿ', 'U' 'ᵁ', 'V' 'ⱽ', 'W' 'ᵂ',
};

impl Script {
    pub fn plain(&self, small: char) -> Option<char> {
        (self.plain)(small)
    }

    pub fn small(&self, plain: char) -> Option<char> {
        (self.small)(plain)
    }
}
