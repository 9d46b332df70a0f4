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
    // On bytes, the match is a tree of decisions and not a row of comparisons.
    match name.as_bytes() {
        b"frac" | b"dfrac" | b"tfrac" | b"cfrac" | b"nicefrac" | b"sfrac" | b"flatfrac" => prefix(Prefix::Fraction),
        b"binom" | b"dbinom" | b"tbinom" => prefix(Prefix::Binomial),
        b"sqrt" => prefix(Prefix::Root),
        b"hat" | b"widehat" => prefix(Prefix::Accent(Accent::Hat)),
        b"bar" | b"overline" | b"widebar" => prefix(Prefix::Accent(Accent::Bar)),
        b"tilde" | b"widetilde" => prefix(Prefix::Accent(Accent::Tilde)),
        b"dot" => prefix(Prefix::Accent(Accent::Dot)),
        b"vec" | b"overrightarrow" | b"va" => prefix(Prefix::Accent(Accent::Arrow)),
        b"ddot" => prefix(Prefix::DoubleDot),
        b"check" | b"widecheck" => prefix(Prefix::Decoration('∨')),
        b"breve" => prefix(Prefix::Decoration('∪')),
        b"mathring" => prefix(Prefix::Decoration('∘')),
        b"mathbf" | b"bm" | b"boldsymbol" | b"pmb" | b"bf" | b"bold" | b"vb" | b"symbf" | b"mathbfit"
        | b"underline" => prefix(Prefix::Font(Font::Bold)),
        b"mathcal" | b"mathscr" | b"mathfrak" | b"cal" => prefix(Prefix::Font(Font::Calligraphic)),
        b"mathbb" | b"Bbb" | b"mathds" | b"mathbbm" => prefix(Prefix::Font(Font::Blackboard)),
        b"abs" => prefix(Prefix::Enclose(Bracket::Bars)),
        b"norm" => prefix(Prefix::Enclose(Bracket::DoubleBars)),
        b"floor" => prefix(Prefix::Enclose(Bracket::Floor)),
        b"ceil" => prefix(Prefix::Enclose(Bracket::Ceiling)),
        b"expval" | b"ev" => prefix(Prefix::Enclose(Bracket::Angle)),
        b"pqty" => prefix(Prefix::Enclose(Bracket::Round)),
        b"bqty" => prefix(Prefix::Enclose(Bracket::Square)),
        b"dv" | b"derivative" | b"odv" => prefix(Prefix::Derivative('d')),
        b"pdv" | b"partialderivative" => prefix(Prefix::Derivative('∂')),
        b"over" => Command::Token(Kind::Over),
        b"choose" => Command::Token(Kind::Choose),
        b"lim" => Command::Token(Kind::Big(Ok(Operator::Limit))),
        b"iint" => Command::Integrals(2),
        b"iiint" => Command::Integrals(3),
        b"{" | b"lbrace" => Command::Token(Kind::Open(Bracket::Curly)),
        b"}" | b"rbrace" => Command::Token(Kind::Close(Bracket::Curly)),
        b"[" | b"lbrack" => Command::Token(Kind::Open(Bracket::Square)),
        b"]" | b"rbrack" => Command::Token(Kind::Close(Bracket::Square)),
        b"lvert" => Command::Token(Kind::Open(Bracket::Bars)),
        b"rvert" => Command::Token(Kind::Close(Bracket::Bars)),
        b"lVert" => Command::Token(Kind::Open(Bracket::DoubleBars)),
        b"rVert" => Command::Token(Kind::Close(Bracket::DoubleBars)),
        b"vert" => Command::Token(character('|')),
        b"lt" => Command::Token(character('<')),
        b"gt" => Command::Token(character('>')),
        b"colon" => Command::Token(character(':')),
        b"_" => Command::Token(Kind::Sub),
        b"#" | b"$" | b"&" => Command::Token(name.chars().next().map_or(Kind::Unknown, Kind::Mark)),
        b"bmod" | b"mod" => Command::Token(Kind::Times(Times::Other('%'))),
        b"pmod" => Command::Modulo,
        b"dd" | b"differential" => Command::Token(Kind::Word("d")),
        b"tr" | b"Tr" | b"trace" | b"rank" | b"erf" | b"argmax" | b"argmin" | b"plim" => {
            Command::Token(Kind::Word(name))
        }
        b"R" | b"N" | b"Z" => name.chars().next().map_or(Command::Skip(0), Command::Blackboard),
        b"left" | b"mleft" | b"bigl" | b"Bigl" | b"biggl" | b"Biggl" => Command::Size(Some(Facing::Open)),
        b"right" | b"mright" | b"bigr" | b"Bigr" | b"biggr" | b"Biggr" => Command::Size(Some(Facing::Close)),
        b"big" | b"Big" | b"bigg" | b"Bigg" | b"middle" | b"bigm" | b"Bigm" | b"biggm" | b"qty" => Command::Size(None),
        b"text" | b"textrm" | b"textit" | b"textsf" | b"texttt" | b"textnormal" | b"textup" | b"textsc" | b"emph"
        | b"mbox" | b"hbox" | b"operatorname" | b"qq" => Command::Text,
        b"mathrm" | b"mathit" | b"mathsf" | b"mathtt" => Command::Upright,
        b"rm" | b"sf" | b"tt" => Command::Roman,
        b"textbf" => Command::BoldText,
        b"underbrace" | b"overbrace" | b"underbracket" | b"overbracket" => Command::Brace,
        b"overset" | b"stackrel" => Command::Stack(Prefix::Overset),
        b"underset" => Command::Stack(Prefix::Underset),
        b"xrightarrow" => Command::Stretched('→'),
        b"xleftarrow" => Command::Stretched('←'),
        b"xRightarrow" => Command::Stretched('⟹'),
        b"xLeftrightarrow" => Command::Stretched('⟺'),
        b"xlongequal" => Command::Stretched('='),
        b"label" | b"tag" => Command::Label,
        b"eqref" | b"ref" | b"cref" => Command::Reference,
        b"begin" => Command::Begin,
        b"end" => Command::End,
        b"\\" | b"cr" | b"newline" => Command::Row,
        b"atop" => Command::Token(Kind::COMMA),
        b"not" => Command::Not,
        b"quad" | b"qquad" | b"hfill" => Command::Token(Kind::Layout(Layout::Space)),
        b"hspace" => Command::Space,
        b"," | b";" | b":" | b"!" | b">" | b" " | b"\n" | b"\r" | b"\t" | b"/" | b"space" | b"thinspace"
        | b"medspace" | b"thickspace" | b"enspace" | b"negthinspace" | b"limits" | b"nolimits" | b"displaystyle"
        | b"textstyle" | b"scriptstyle" | b"scriptscriptstyle" | b"nonumber" | b"notag" | b"pause" | b"hline"
        | b"qedhere" | b"qed" | b"square" | b"blacksquare" | b"Box" | b"checkmark" | b"allowbreak"
        | b"displaybreak" | b"nobreak" | b"strut" | b"mathstrut" | b"relax" | b"tiny" | b"scriptsize"
        | b"footnotesize" | b"small" | b"normalsize" | b"large" | b"Large" | b"LARGE" | b"huge" | b"Huge" | b"it"
        | b"boldmath" => Command::Skip(0),
        // These show their argument as it is.
        b"boxed" | b"mathop" | b"mathbin" | b"mathrel" | b"mathord" | b"mathopen" | b"mathclose" | b"mathnormal"
        | b"smash" | b"mathclap" | b"mathllap" | b"mathrlap" | b"lefteqn" | b"shoveleft" | b"shoveright"
        | b"ensuremath" | b"alert" | b"substack" | b"cancel" | b"bcancel" | b"xcancel" | b"Aboxed" | b"MoveEqLeft" => {
            Command::Skip(0)
        }
        b"color" | b"textcolor" | b"colorbox" | b"phantom" | b"hphantom" | b"vphantom" | b"vspace" | b"mspace"
        | b"intertext" | b"shortintertext" | b"cancelto" | b"class" | b"cssId" | b"href" | b"require" | b"cline"
        | b"noalign" | b"footnote" => Command::Skip(1),
        b"rule" => Command::Skip(2),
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
        | "mod" | "lg" | "infty" | "forall" | "iff" | "implies" => match command(letters) {
            Command::Token(kind) => Some(kind),
            _ => None,
        },
        "cosec" => Some(Kind::Word("csc")),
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
