//! What each character, command and word stands for. A new spelling of a known thing is a line here.

use super::token::{Environment, Kind, Layout, Prefix};
use crate::syntax::symbols::{ACCENTS, FONTS, OPERATORS, symbol_named};
use crate::syntax::{Bracket, Comparison, Connective, Plus, Separator, Times};
use crate::term::{Accent, Font, Operator, Sign};

pub fn character(symbol: char) -> Kind<'static> {
    let compare = |sign| Kind::Compare(Comparison::Plain(sign));
    match symbol {
        '+' => Kind::Plus(Plus::Add),
        '-' | '−' | '–' | '‐' | '‑' => Kind::MINUS,
        '±' | '∓' | '∪' | '∩' | '∖' | '⊕' | '⊖' | '∧' | '∨' => Kind::Plus(Plus::Other(symbol)),
        '·' | '⋅' | '∙' => Kind::Times(Times::Dot),
        '×' => Kind::Times(Times::Cross),
        '/' | '÷' | '∕' | '⁄' => Kind::Times(Times::Slash),
        '⊗' | '∘' | '⊙' | '⊘' => Kind::Times(Times::Other(symbol)),
        '*' | '∗' | '⋆' => Kind::Star,
        ',' => Kind::COMMA,
        ';' => Kind::Separator(Separator::Semicolon),
        ':' => Kind::Separator(Separator::Colon),
        '∣' => Kind::Separator(Separator::Given),
        '.' => Kind::Period,
        '=' => compare(Sign::Equal),
        '≠' => compare(Sign::Unequal),
        '<' => compare(Sign::Less),
        '>' => compare(Sign::Greater),
        '≤' | '⩽' | '≦' => compare(Sign::AtMost),
        '≥' | '⩾' | '≧' => compare(Sign::AtLeast),
        '≔' | '≜' | '≝' => Kind::Compare(Comparison::Defines),
        '≕' => Kind::Compare(Comparison::DefinedAs),
        '~' => Kind::Compare(Comparison::Other('∼')),
        '⟶' => Kind::Compare(Comparison::Other('→')),
        '⟹' | '⇒' | '∴' => Kind::Connect(Connective::Implies),
        '⟸' | '⇐' | '∵' => Kind::Connect(Connective::ImpliedBy),
        '⟺' | '⇔' => Kind::Connect(Connective::Equivalent),
        '∀' => Kind::Connect(Connective::For),
        '∃' => Kind::Connect(Connective::Words),
        '_' => Kind::Sub,
        '^' => Kind::Sup,
        '\'' | '′' | '’' => Kind::Prime,
        '!' => Kind::Bang,
        '…' | '⋯' | '⋮' | '⋱' => Kind::Dots,
        '√' => Kind::Prefix(Prefix::Root),
        '∑' => Kind::Big(Ok(Operator::Sum)),
        '∏' => Kind::Big(Ok(Operator::Product)),
        '∫' => Kind::Big(Ok(Operator::Integral)),
        'Σ' => Kind::Capital(symbol, Operator::Sum),
        'Π' => Kind::Capital(symbol, Operator::Product),
        '∮' | '⋃' | '⋂' | '⨁' | '⨂' | '⋁' | '⋀' => Kind::Big(Err(symbol)),
        '{' => Kind::Group,
        '}' => Kind::EndGroup,
        '(' => Kind::Open(Bracket::Round),
        ')' => Kind::Close(Bracket::Round),
        '[' => Kind::Open(Bracket::Square),
        ']' => Kind::Close(Bracket::Square),
        '⟨' | '〈' => Kind::Open(Bracket::Angle),
        '⟩' | '〉' => Kind::Close(Bracket::Angle),
        '⌊' => Kind::Open(Bracket::Floor),
        '⌋' => Kind::Close(Bracket::Floor),
        '⌈' => Kind::Open(Bracket::Ceiling),
        '⌉' => Kind::Close(Bracket::Ceiling),
        '|' => Kind::Bar(Bracket::Bars),
        '‖' | '∥' => Kind::Bar(Bracket::DoubleBars),
        '&' => Kind::Layout(Layout::Column),
        'ϵ' => Kind::Letter('ε'),
        'ϕ' => Kind::Letter('φ'),
        'µ' => Kind::Letter('μ'),
        '∆' => Kind::Letter('Δ'),
        'ı' => Kind::Letter('i'),
        'ȷ' => Kind::Letter('j'),
        '\u{305}' => Kind::Combining(Accent::Bar),
        _ if symbol.is_alphabetic() => Kind::Letter(symbol),
        _ if "≡≈≃≅≐≍∝∼≁≲≳≪≫≺≻⪯⪰≰≱≶≷∤∈∉∋⊂⊆⊃⊇⊏⊐⊥→←↦↔↑↓⇝⇏".contains(symbol) => {
            Kind::Compare(Comparison::Other(symbol))
        }
        _ if "∞∂∇⊤†‡•∅¬∠△♯♭⋄°%".contains(symbol) => Kind::Mark(symbol),
        _ => ACCENTS.iter().find(|row| row.1 == symbol).map_or(Kind::Unknown, |row| Kind::Combining(row.0)),
    }
}

/// What a command asks of the lexer.
pub enum Command<'a> {
    Token(Kind<'a>),
    /// Means nothing, and neither do this many arguments.
    Skip(usize),
    /// A wide space with its width.
    Space,
    /// `\left`, `\right` or `\big` before a delimiter.
    Size(Option<Facing>),
    /// Its argument is prose.
    Text,
    /// Its argument is a name, or else mathematics in another font.
    Upright,
    /// `\rm`, before a name.
    Roman,
    BoldText,
    /// `\underbrace`, whose label means nothing.
    Brace,
    /// `\overset` or `\underset`, perhaps on a relation sign.
    Stack(Prefix),
    /// `\xrightarrow` and its kin, with a note.
    Stretched(char),
    Label,
    Reference,
    Begin,
    End,
    Row,
    Not,
    Integrals(usize),
    Blackboard(char),
    Modulo,
}

#[derive(Clone, Copy)]
pub enum Facing {
    Open,
    Close,
}

pub fn command(name: &str) -> Command<'_> {
    let prefix = |prefix| Command::Token(Kind::Prefix(prefix));
    match name {
        "frac" | "dfrac" | "tfrac" | "cfrac" | "nicefrac" | "sfrac" | "flatfrac" => prefix(Prefix::Fraction),
        "binom" | "dbinom" | "tbinom" => prefix(Prefix::Binomial),
        "sqrt" => prefix(Prefix::Root),
        "hat" | "widehat" => prefix(Prefix::Accent(Accent::Hat)),
        "bar" | "overline" | "widebar" => prefix(Prefix::Accent(Accent::Bar)),
        "tilde" | "widetilde" => prefix(Prefix::Accent(Accent::Tilde)),
        "dot" => prefix(Prefix::Accent(Accent::Dot)),
        "vec" | "overrightarrow" | "va" => prefix(Prefix::Accent(Accent::Arrow)),
        "ddot" => prefix(Prefix::DoubleDot),
        "check" | "widecheck" => prefix(Prefix::Decoration('∨')),
        "breve" => prefix(Prefix::Decoration('∪')),
        "mathring" => prefix(Prefix::Decoration('∘')),
        "mathbf" | "bm" | "boldsymbol" | "pmb" | "bf" | "bold" | "vb" | "symbf" | "mathbfit" | "underline" => {
            prefix(Prefix::Font(Font::Bold))
        }
        "mathcal" | "mathscr" | "mathfrak" | "cal" => prefix(Prefix::Font(Font::Calligraphic)),
        "mathbb" | "Bbb" | "mathds" | "mathbbm" => prefix(Prefix::Font(Font::Blackboard)),
        "abs" => prefix(Prefix::Enclose(Bracket::Bars)),
        "norm" => prefix(Prefix::Enclose(Bracket::DoubleBars)),
        "floor" => prefix(Prefix::Enclose(Bracket::Floor)),
        "ceil" => prefix(Prefix::Enclose(Bracket::Ceiling)),
        "expval" | "ev" => prefix(Prefix::Enclose(Bracket::Angle)),
        "pqty" => prefix(Prefix::Enclose(Bracket::Round)),
        "bqty" => prefix(Prefix::Enclose(Bracket::Square)),
        "dv" | "derivative" | "odv" => prefix(Prefix::Derivative('d')),
        "pdv" | "partialderivative" => prefix(Prefix::Derivative('∂')),
        "over" => Command::Token(Kind::Over),
        "choose" => Command::Token(Kind::Choose),
        "lim" => Command::Token(Kind::Big(Ok(Operator::Limit))),
        "iint" => Command::Integrals(2),
        "iiint" => Command::Integrals(3),
        "{" | "lbrace" => Command::Token(Kind::Open(Bracket::Curly)),
        "}" | "rbrace" => Command::Token(Kind::Close(Bracket::Curly)),
        "[" | "lbrack" => Command::Token(Kind::Open(Bracket::Square)),
        "]" | "rbrack" => Command::Token(Kind::Close(Bracket::Square)),
        "lvert" => Command::Token(Kind::Open(Bracket::Bars)),
        "rvert" => Command::Token(Kind::Close(Bracket::Bars)),
        "lVert" => Command::Token(Kind::Open(Bracket::DoubleBars)),
        "rVert" => Command::Token(Kind::Close(Bracket::DoubleBars)),
        "vert" => Command::Token(character('|')),
        "lt" => Command::Token(character('<')),
        "gt" => Command::Token(character('>')),
        "colon" => Command::Token(character(':')),
        "_" => Command::Token(Kind::Sub),
        "#" | "$" | "&" => Command::Token(name.chars().next().map_or(Kind::Unknown, Kind::Mark)),
        "bmod" | "mod" => Command::Token(Kind::Times(Times::Other('%'))),
        "pmod" => Command::Modulo,
        "dd" | "differential" => Command::Token(Kind::Word("d")),
        "tr" | "Tr" | "trace" | "rank" | "erf" | "argmax" | "argmin" | "plim" => Command::Token(Kind::Word(name)),
        "R" | "N" | "Z" => name.chars().next().map_or(Command::Skip(0), Command::Blackboard),
        "left" | "mleft" | "bigl" | "Bigl" | "biggl" | "Biggl" => Command::Size(Some(Facing::Open)),
        "right" | "mright" | "bigr" | "Bigr" | "biggr" | "Biggr" => Command::Size(Some(Facing::Close)),
        "big" | "Big" | "bigg" | "Bigg" | "middle" | "bigm" | "Bigm" | "biggm" | "qty" => Command::Size(None),
        "text" | "textrm" | "textit" | "textsf" | "texttt" | "textnormal" | "textup" | "textsc" | "emph" | "mbox"
        | "hbox" | "operatorname" | "qq" => Command::Text,
        "mathrm" | "mathit" | "mathsf" | "mathtt" => Command::Upright,
        "rm" | "sf" | "tt" => Command::Roman,
        "textbf" => Command::BoldText,
        "underbrace" | "overbrace" | "underbracket" | "overbracket" => Command::Brace,
        "overset" | "stackrel" => Command::Stack(Prefix::Overset),
        "underset" => Command::Stack(Prefix::Underset),
        "xrightarrow" => Command::Stretched('→'),
        "xleftarrow" => Command::Stretched('←'),
        "xRightarrow" => Command::Stretched('⟹'),
        "xLeftrightarrow" => Command::Stretched('⟺'),
        "xlongequal" => Command::Stretched('='),
        "label" | "tag" => Command::Label,
        "eqref" | "ref" | "cref" => Command::Reference,
        "begin" => Command::Begin,
        "end" => Command::End,
        "\\" | "cr" | "newline" => Command::Row,
        "atop" => Command::Token(Kind::COMMA),
        "not" => Command::Not,
        "quad" | "qquad" | "hfill" => Command::Token(Kind::Layout(Layout::Space)),
        "hspace" => Command::Space,
        "," | ";" | ":" | "!" | ">" | " " | "\n" | "\r" | "\t" | "/" | "space" | "thinspace" | "medspace"
        | "thickspace" | "enspace" | "negthinspace" | "limits" | "nolimits" | "displaystyle" | "textstyle"
        | "scriptstyle" | "scriptscriptstyle" | "nonumber" | "notag" | "pause" | "hline" | "qedhere" | "qed"
        | "square" | "blacksquare" | "Box" | "checkmark" | "allowbreak" | "displaybreak" | "nobreak" | "strut"
        | "mathstrut" | "relax" | "tiny" | "scriptsize" | "footnotesize" | "small" | "normalsize" | "large"
        | "Large" | "LARGE" | "huge" | "Huge" | "it" | "boldmath" => Command::Skip(0),
        // These show their argument as it is.
        "boxed" | "mathop" | "mathbin" | "mathrel" | "mathord" | "mathopen" | "mathclose" | "mathnormal" | "smash"
        | "mathclap" | "mathllap" | "mathrlap" | "lefteqn" | "shoveleft" | "shoveright" | "ensuremath" | "alert"
        | "substack" | "cancel" | "bcancel" | "xcancel" | "Aboxed" | "MoveEqLeft" => Command::Skip(0),
        "color" | "textcolor" | "colorbox" | "phantom" | "hphantom" | "vphantom" | "vspace" | "mspace"
        | "intertext" | "shortintertext" | "cancelto" | "class" | "cssId" | "href" | "require" | "cline"
        | "noalign" | "footnote" => Command::Skip(1),
        "rule" => Command::Skip(2),
        _ => Command::Token(match symbol_named(name).map(character) {
            Some(Kind::Capital(letter, _)) => Kind::Letter(letter),
            Some(kind) => kind,
            None if OPERATORS.contains(&name) => Kind::Word(name),
            None => Kind::Unknown,
        }),
    }
}

/// The environment of this name, and how many arguments its `\begin` takes.
pub fn environment(name: &str) -> Option<(Environment, usize)> {
    Some(match name.trim_end_matches('*') {
        "align" | "aligned" | "split" | "equation" | "gather" | "gathered" | "eqnarray" | "flalign" | "displaymath"
        | "math" | "subequations" | "dmath" => (Environment::Rows, 0),
        "alignat" | "alignedat" | "IEEEeqnarray" => (Environment::Rows, 1),
        "multline" | "multlined" => (Environment::Line, 0),
        "array" | "subarray" => (Environment::Array, 1),
        "matrix" | "smallmatrix" => (Environment::Array, 0),
        "pmatrix" | "bmatrix" | "Bmatrix" | "psmallmatrix" | "bsmallmatrix" => (Environment::Matrix(None), 0),
        "vmatrix" => (Environment::Matrix(Some(Bracket::Bars)), 0),
        "Vmatrix" => (Environment::Matrix(Some(Bracket::DoubleBars)), 0),
        "cases" | "dcases" | "rcases" => (Environment::Cases, 0),
        _ => return None,
    })
}

/// Whether these letters are a function's name even in LaTeX, where authors leave the backslash off.
pub fn is_function(letters: &str) -> bool {
    matches!(letters, "Var" | "var" | "Cov" | "cov" | "Corr" | "tr" | "Tr" | "trace" | "diag" | "argmax" | "argmin")
        || (OPERATORS.contains(&letters) && !matches!(letters, "lg" | "Re" | "Im" | "inf" | "deg"))
}

/// What a run of letters stands for in plain text.
pub fn plain_word(letters: &str) -> Option<Kind<'_>> {
    let prefix = |prefix| Some(Kind::Prefix(prefix));
    match letters {
        "sum" | "prod" | "int" | "lim" | "sqrt" | "binom" | "abs" | "norm" | "floor" | "ceil" | "partial" | "nabla"
        | "infty" | "forall" | "iff" | "implies" => match command(letters) {
            Command::Token(kind) => Some(kind),
            _ => None,
        },
        "inf" | "oo" => Some(Kind::Mark('∞')),
        "and" | "or" | "for" | "where" => Some(Kind::Text(letters)),
        _ if is_function(letters) => Some(Kind::Word(letters)),
        _ => (symbol_named(letters).filter(|symbol| symbol.is_alphabetic()).map(Kind::Letter))
            .or_else(|| prefix(Prefix::Accent(ACCENTS.iter().find(|row| row.2 == letters)?.0)))
            .or_else(|| prefix(Prefix::Font(FONTS.iter().find(|row| row.1 == letters)?.0))),
    }
}

/// The connective with which a phrase starts.
pub fn connective(phrase: &str) -> Option<Connective> {
    let mut words = phrase.split(|c: char| !c.is_alphabetic() && c != '.').filter(|word| word.len() > 1);
    let (first, second) = (words.next()?, words.next());
    Some(match (first, second) {
        ("if", _) if phrase.contains("only if") => Connective::Equivalent,
        ("iff", _) | ("or", Some("equivalently")) | ("equivalently", _) => Connective::Equivalent,
        ("and", Some("hence" | "so" | "thus" | "therefore")) => Connective::Implies,
        ("so" | "So" | "hence" | "Hence" | "thus" | "Thus" | "therefore" | "Therefore" | "then" | "Then", _)
        | ("i.e." | "implies" | "gives" | "giving" | "yields", _) => Connective::Implies,
        ("since" | "Since" | "because" | "Because", _) => Connective::ImpliedBy,
        ("and" | "And" | "but" | "while", _) => Connective::And,
        ("or", _) => Connective::Or,
        ("where" | "Where" | "with" | "let" | "Let", _) => Connective::Where,
        ("for" | "For" | "if" | "If" | "when" | "whenever" | "as" | "given" | "provided" | "unless", _)
        | ("s.t." | "s.t" | "subject" | "such" | "under" | "otherwise" | "assuming", _) => Connective::For,
        ("by" | "By" | "using" | "Using" | "from", _) => Connective::Words,
        _ => return None,
    })
}
