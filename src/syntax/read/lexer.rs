//! Text to tokens. Spacing, colour and boxes go here, and Unicode's scripts become LaTeX's.

use unicode_normalization::char::{decompose_canonical, decompose_compatible};

use super::token::{Kind, Layout, Prefix, Token};
use super::vocabulary::{self, Command, Facing};
use crate::finding::Span;
use crate::syntax::symbols::{SUBSCRIPT, SUPERSCRIPT, Script, is_one_subscript, symbol_named};
use crate::syntax::{Bracket, Comparison, Connective, Dialect, MAX_NESTING, Times};
use crate::term::{Font, Operator, Sign};

/// Signs of several characters, longest first.
const LIGATURES: [(&str, char); 13] = [
    ("<==>", '⟺'),
    ("<=>", '⟺'),
    ("==>", '⟹'),
    ("<==", '⟸'),
    ("=>", '⟹'),
    ("<=", '≤'),
    (">=", '≥'),
    (":=", '≔'),
    ("=:", '≕'),
    ("==", '='),
    ("->", '→'),
    ("...", '…'),
    (". . .", '…'),
];

/// Those that LaTeX reads otherwise.
const PLAIN_LIGATURES: [(&str, char); 3] = [("!=", '≠'), ("**", '^'), ("~=", '≈')];

/// Appends the tokens of `text[span]`. In a derivation file, gives the place at which a `#` comment starts.
pub fn lex<'a>(text: &'a str, span: Span, dialect: Dialect, tokens: &mut Vec<Token<'a>>) -> Option<usize> {
    let text = text.get(..span.end).unwrap_or(text);
    let mut lexer = Lexer { text, start: span.start, at: span.start, dialect, tokens, labelled: Vec::new() };
    while let Some(symbol) = lexer.rest().chars().next() {
        lexer.start = lexer.at;
        if symbol == '#' && dialect == Dialect::Mixed {
            return Some(lexer.at);
        }
        lexer.token(symbol);
    }
    None
}

struct Lexer<'a, 't> {
    text: &'a str,
    /// Where the token being read starts.
    start: usize,
    at: usize,
    dialect: Dialect,
    tokens: &'t mut Vec<Token<'a>>,
    /// For each open brace, whether it is an `\underbrace`'s, so that a label follows it.
    labelled: Vec<bool>,
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or("")
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    /// Eats `prefix` and the space before it, or neither.
    fn eat_spaced(&mut self, prefix: &str) -> bool {
        let after = self.rest().trim_start().strip_prefix(prefix);
        self.at = after.map_or(self.at, |after| self.text.len() - after.len());
        after.is_some()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let (taken, _) = rest.split_at(rest.find(|c| !test(c)).unwrap_or(rest.len()));
        self.at += taken.len();
        taken
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|symbol| self.at += symbol.len_utf8())
    }

    fn push(&mut self, kind: Kind<'a>) {
        self.push_at(kind, self.start..self.at);
    }

    fn push_at(&mut self, kind: Kind<'a>, span: Span) {
        self.tokens.push(Token { kind, start: span.start, end: span.end, reach: 0 });
    }

    /// The kind of the token this many before the last.
    fn behind(&self, distance: usize) -> Kind<'a> {
        self.tokens.iter().rev().nth(distance).map_or(Kind::NOTHING, |token| token.kind)
    }

    fn token(&mut self, symbol: char) {
        match symbol {
            '\\' => self.command(),
            '0'..='9' => self.number(),
            '.' if self.rest()[1..].starts_with(|c: char| c.is_ascii_digit()) => self.number(),
            'a'..='z' | 'A'..='Z' => self.letters(),
            '~' if self.dialect == Dialect::Latex => self.at += 1,
            '\u{feff}' | '\u{200b}' | '\u{2061}'..='\u{2063}' => self.at += symbol.len_utf8(),
            _ if symbol.is_whitespace() => self.at += symbol.len_utf8(),
            _ if symbol.is_ascii() => self.punctuation(symbol),
            _ if SUBSCRIPT.plain(symbol).is_some() => self.script(Kind::Sub, &SUBSCRIPT),
            _ if SUPERSCRIPT.plain(symbol).is_some() => self.script(Kind::Sup, &SUPERSCRIPT),
            _ => self.unicode(symbol),
        }
    }

    fn punctuation(&mut self, mut symbol: char) {
        let plain: &[_] = if self.dialect == Dialect::Mixed { &PLAIN_LIGATURES } else { &[] };
        let may_join = matches!(symbol, '<' | '=' | '>' | ':' | '-' | '.' | '!' | '*' | '~');
        match may_join.then(|| LIGATURES.iter().chain(plain).find(|row| self.rest().starts_with(row.0))).flatten() {
            Some(&(written, meant)) => (self.at, symbol) = (self.at + written.len(), meant),
            None => self.at += 1,
        }
        self.push(vocabulary::character(symbol));
        match symbol {
            '{' => self.labelled.push(false),
            '}' if self.labelled.pop() == Some(true) && (self.eat_spaced("_") || self.eat_spaced("^")) => {
                self.skip_label();
            }
            _ => {}
        }
    }

    /// Drops the label of an `\underbrace`, whose closing brace then reaches over it.
    fn skip_label(&mut self) {
        if self.argument().is_some_and(|label| label.starts_with('\\')) && self.rest().starts_with('{') {
            self.argument();
        }
        if let Some(brace) = self.tokens.last_mut() {
            brace.end = self.at;
        }
    }

    fn number(&mut self) {
        let takes_two = |kind| matches!(kind, Kind::Prefix(Prefix::Fraction | Prefix::Binomial));
        let in_script = self.dialect == Dialect::Latex && matches!(self.behind(0), Kind::Sub | Kind::Sup);
        if in_script || takes_two(self.behind(0)) || (takes_two(self.behind(1)) && self.behind(0).ends_operand()) {
            self.at += 1;
        } else {
            match if self.dialect == Dialect::Mixed { self.is_subscript_number() } else { Some(false) } {
                Some(true) => self.push_at(Kind::Sub, self.start..self.start),
                Some(false) => {}
                None => {
                    self.at += digits(self.rest());
                    return self.push(Kind::Unknown);
                }
            }
            self.at += digits(self.rest());
            while let Some(gap) =
                ["{,}", "\\,"].iter().find(|gap| self.rest().strip_prefix(**gap).map(digits) == Some(3))
            {
                self.at += gap.len() + 3;
            }
            let decimals = self.rest().strip_prefix('.').map_or(0, digits);
            self.at += if decimals > 0 { decimals + 1 } else { 0 };
            let exponent = self.rest().strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix('-').unwrap_or(rest));
            if let Some(exponent) = exponent.filter(|exponent| self.dialect == Dialect::Mixed && digits(exponent) > 0) {
                self.at = self.text.len() - exponent.len() + digits(exponent);
                return self.push(Kind::Unknown);
            }
        }
        self.push(Kind::Number(&self.text[self.start..self.at]));
    }

    /// Whether the digits are those of `x1`, `beta0` or `log10(x)`, and not of `n2^n` or `\pi2`. `None` for `x2^a`.
    fn is_subscript_number(&self) -> Option<bool> {
        let (number, after) = self.rest().split_at(digits(self.rest()));
        let touches = |name: &&Token| name.end == self.start && !self.text[name.start..].starts_with('\\');
        let is_whole = !number.is_empty() && after.strip_prefix('.').is_none_or(|decimals| digits(decimals) == 0);
        let letter = match self.tokens.last().filter(touches).map(|name| name.kind) {
            Some(Kind::Word("log")) => return Some(after.starts_with('(')),
            Some(Kind::Letter(letter)) if letter != 'π' && is_whole => letter,
            _ => return Some(false),
        };
        let exponent = match ["^", "**"].iter().find_map(|sign| after.strip_prefix(sign)) {
            Some(exponent) => exponent.trim_start_matches(['(', '{']).chars().next(),
            None => after.chars().next().and_then(|raised| SUPERSCRIPT.plain(raised)),
        };
        match exponent {
            _ if matches!(self.behind(1), Kind::Sub | Kind::Sup) => Some(false),
            None => Some(true),
            Some(_) if matches!(number, "0" | "1") => Some(true),
            Some(first) if first == letter => Some(false),
            Some('0'..='9' | '-' | '−' | 'T' | '⊤' | '\\') if number != "10" => Some(true),
            Some(_) => None,
        }
    }

    fn letters(&mut self) {
        let run = self.take_while(|c| c.is_ascii_alphabetic());
        if run.len() == 1 {
            return self.each_letter(run);
        }
        let word = match self.dialect {
            Dialect::Mixed if run == "by" && self.laws_follow() => Some(Kind::By(self.take_while(|c| c != '#'))),
            Dialect::Mixed if run == "in" && self.stands_alone() => Some(vocabulary::character('∈')),
            Dialect::Mixed => vocabulary::plain_word(run),
            Dialect::Latex if self.behind(0).arguments() > 0 => None,
            Dialect::Latex => {
                let called = run.len() > 2 || self.rest().trim_start().starts_with(['(', '[', '\\']);
                (called && vocabulary::is_function(run)).then_some(Kind::Word(run))
            }
        };
        match (word, run.strip_prefix('d').and_then(vocabulary::plain_word)) {
            (Some(word), _) => self.push(word),
            // The dθ of `d/dtheta`.
            (None, Some(variable @ (Kind::Letter(_) | Kind::Prefix(_)))) if self.dialect == Dialect::Mixed => {
                self.push_at(Kind::Letter('d'), self.start..self.start + 1);
                self.push_at(variable, self.start + 1..self.at);
            }
            _ if self.is_plain_subscript(run) => {
                self.push_at(Kind::Group, self.start..self.start);
                self.each_letter(run);
                self.push_at(Kind::EndGroup, self.at..self.at);
            }
            _ => self.each_letter(run),
        }
    }

    fn each_letter(&mut self, run: &str) {
        for (offset, letter) in run.char_indices() {
            self.push_at(Kind::Letter(letter), self.start + offset..self.start + offset + 1);
        }
    }

    /// `y_ij` has one subscript, where `x_ik_j` has two factors.
    fn is_plain_subscript(&self, run: &str) -> bool {
        self.dialect == Dialect::Mixed
            && self.behind(0) == Kind::Sub
            && !self.rest().starts_with('_')
            && is_one_subscript(run)
    }

    fn stands_alone(&self) -> bool {
        self.text[..self.start].ends_with(char::is_whitespace) && self.rest().starts_with(char::is_whitespace)
    }

    /// Tells `x by expand` from `ax + by`.
    fn laws_follow(&self) -> bool {
        let named = self.rest().trim_start().bytes().take_while(u8::is_ascii_alphabetic).count() > 1;
        let before = self.behind(0);
        named && self.stands_alone() && !matches!(before, Kind::Plus(_) | Kind::Times(_) | Kind::Compare(_))
    }

    /// A run such as `ᵢ₌₁`, as `_{i=1}`. A transpose is a script of its own.
    fn script(&mut self, kind: Kind<'a>, script: &Script) {
        self.push_at(kind, self.at..self.at);
        self.push_at(Kind::Group, self.at..self.at);
        loop {
            self.start = self.at;
            let mut ahead = self.rest().chars();
            let Some(small) = ahead.next() else { break };
            let joins = ",≠<≤>≥∈".contains(small) && ahead.next().is_some_and(|next| script.plain(next).is_some());
            let Some(plain) = script.plain(small).or(joins.then_some(small)) else { break };
            if self.behind(0) == Kind::Mark('⊤') || (plain == '⊤' && self.behind(0).ends_operand()) {
                break;
            }
            if plain.is_ascii_digit() {
                let digits = self.take_while(|small| script.plain(small).is_some_and(|plain| plain.is_ascii_digit()));
                self.push(Kind::Number(digits));
            } else {
                self.at += small.len_utf8();
                self.push(vocabulary::character(plain));
            }
        }
        self.push_at(Kind::EndGroup, self.at..self.at);
    }

    /// Takes apart ȳ, 𝐱, ½ and ″.
    fn unicode(&mut self, symbol: char) {
        self.at += symbol.len_utf8();
        let mut parts = smallvec::SmallVec::<[char; 4]>::new();
        match symbol {
            '\u{1d400}'..='\u{1d7ff}' | 'ℂ' | 'ℊ'..='ℎ' | 'ℐ'..='ℒ' | 'ℕ' | 'ℙ'..='ℝ' | 'ℤ' | 'ℬ' | 'ℯ'..='ℱ' | 'ℳ' =>
            {
                if let Some(font) = font_of(symbol) {
                    self.push(Kind::Prefix(Prefix::Font(font)));
                }
                decompose_compatible(symbol, |part| parts.push(part));
            }
            '¼'..='¾' | '⅐'..='⅞' | '″' | '‴' | '∬' | '∭' => {
                decompose_compatible(symbol, |part| parts.push(part))
            }
            _ if symbol.is_alphabetic() => decompose_canonical(symbol, |part| parts.push(part)),
            _ => parts.push(symbol),
        }
        if parts.iter().any(|&part| !part.is_ascii_digit() && vocabulary::character(part) == Kind::Unknown) {
            return self.push(vocabulary::character(symbol));
        }
        if let [_, '⁄', _] = parts[..] {
            self.push(Kind::Prefix(Prefix::Fraction));
            parts.remove(1);
        }
        for part in parts {
            let digit = part.to_digit(10).and_then(|digit| "0123456789".get(digit as usize..=digit as usize));
            self.push(digit.map_or_else(|| vocabulary::character(part), Kind::Number));
        }
    }

    fn command_name(&mut self) -> &'a str {
        let start = self.at;
        if self.take_while(|c| c.is_ascii_alphabetic()).is_empty() {
            self.next_char();
        }
        &self.text[start..self.at]
    }

    /// The text of the next argument: what is in braces, or one token.
    fn argument(&mut self) -> Option<&'a str> {
        if !self.eat_spaced("{") {
            self.take_while(char::is_whitespace);
            let start = self.at;
            if self.next_char()? == '\\' {
                self.command_name();
            }
            return Some(&self.text[start..self.at]);
        }
        let (start, mut depth) = (self.at, 1);
        while let Some(symbol) = self.next_char() {
            match symbol {
                '\\' => _ = self.next_char(),
                '{' if depth == MAX_NESTING => {
                    self.push(Kind::TooDeep);
                    break;
                }
                '{' => depth += 1,
                '}' if depth == 1 => return Some(&self.text[start..self.at - 1]),
                '}' => depth -= 1,
                _ => {}
            }
        }
        None
    }

    fn push_argument(&mut self, kind: impl FnOnce(&'a str) -> Kind<'a>) {
        let kind = self.argument().map_or(Kind::Unclosed, kind);
        self.push(kind);
    }

    /// Skips a short option that touches its command, as in `\\[2pt]` and `\begin{aligned}[t]`.
    fn skip_option(&mut self, is_option: impl Fn(&str) -> bool) {
        let inside =
            self.rest().strip_prefix('[').and_then(|rest| rest.get(..rest.bytes().take(20).position(|b| b == b']')?));
        self.at += inside.filter(|inside| is_option(inside)).map_or(0, |inside| inside.len() + 2);
    }

    fn command(&mut self) {
        self.at += 1;
        let name = self.command_name();
        if matches!(name, "operatorname" | "tag" | "hspace" | "vspace" | "abs" | "norm" | "dv" | "pdv" | "\\") {
            self.eat("*");
        }
        match vocabulary::command(name) {
            // ⊥⊥ is one sign.
            Command::Token(kind @ Kind::Compare(Comparison::Other('⊥'))) if self.behind(0) == kind => {}
            Command::Token(kind) => self.push(kind),
            Command::Skip(arguments) => self.skip_arguments(arguments),
            Command::Space => self.push_argument(|_| Kind::Layout(Layout::Space)),
            Command::Size(facing) => self.delimiter(facing, name.ends_with("left") || name.ends_with("right")),
            Command::Text => self.push_argument(text),
            Command::Upright => self.upright(),
            Command::Roman => {
                self.take_while(char::is_whitespace);
                let name = self.take_while(|c| c.is_ascii_alphabetic());
                self.push(text(name));
            }
            Command::BoldText => match self.argument().map(str::trim) {
                Some(letter) if letter.len() == 1 => {
                    self.push(Kind::Prefix(Prefix::Font(Font::Bold)));
                    self.push(letter.chars().next().map_or(Kind::Unknown, vocabulary::character));
                }
                words => self.push(words.map_or(Kind::Unclosed, text)),
            },
            Command::Brace if self.eat_spaced("{") => {
                self.labelled.push(true);
                self.push(Kind::Group);
            }
            Command::Brace => {}
            Command::Stack(prefix) => self.stack(prefix),
            Command::Stretched(symbol) => {
                self.skip_option(|_| true);
                self.push_argument(|_| vocabulary::character(symbol));
            }
            Command::Label => self.push_argument(Kind::Label),
            Command::Reference => self.push_argument(Kind::Reference),
            Command::Begin => self.begin(),
            Command::End => self.push_argument(|_| Kind::End),
            Command::Row => {
                self.skip_option(|length| {
                    ["pt", "em", "ex", "mm", "cm", "in", "jot"].iter().any(|u| length.ends_with(u))
                });
                self.push(Kind::Layout(Layout::Row));
            }
            Command::Not => self.push_argument(|sign| match sign_in(sign) {
                Some(Kind::Compare(Comparison::EQUAL)) => Kind::Compare(Comparison::Plain(Sign::Unequal)),
                Some(Kind::Compare(Comparison::Other('∈'))) => vocabulary::character('∉'),
                _ => vocabulary::character('≁'),
            }),
            Command::Integrals(count) => (0..count).for_each(|_| self.push(Kind::Big(Ok(Operator::Integral)))),
            Command::Blackboard(letter) => {
                self.push(Kind::Prefix(Prefix::Font(Font::Blackboard)));
                self.push(Kind::Letter(letter));
            }
            Command::Modulo => {
                self.push(Kind::Times(Times::Other('%')));
                self.push(Kind::Prefix(Prefix::Enclose(Bracket::Round)));
            }
        }
    }

    fn skip_arguments(&mut self, count: usize) {
        if count > 0 {
            self.skip_option(|_| true);
        }
        if (0..count).any(|_| self.argument().is_none()) {
            self.push(Kind::Unclosed);
        }
    }

    /// What follows `\left`, `\right` or `\big`. Only the first two take an invisible one.
    fn delimiter(&mut self, facing: Option<Facing>, paired: bool) {
        self.take_while(char::is_whitespace);
        let start = self.at;
        let kind = match self.next_char() {
            Some('\\') => match vocabulary::command(self.command_name()) {
                Command::Token(kind) => kind,
                _ => Kind::Unknown,
            },
            Some('<') => Kind::Open(Bracket::Angle),
            Some('>') => Kind::Close(Bracket::Angle),
            Some('.') if paired => Kind::Bar(Bracket::Invisible),
            Some('.') => return,
            Some('{') | None => return self.at = start,
            Some(symbol) => vocabulary::character(symbol),
        };
        self.push(match (kind, facing) {
            (Kind::Bar(bracket) | Kind::Open(bracket) | Kind::Close(bracket), Some(Facing::Open)) => {
                Kind::Open(bracket)
            }
            (Kind::Bar(bracket) | Kind::Open(bracket) | Kind::Close(bracket), Some(Facing::Close)) => {
                Kind::Close(bracket)
            }
            _ => kind,
        });
    }

    /// `\mathrm{SSE}` is a word, and `\mathrm{X^T}` is mathematics.
    fn upright(&mut self) {
        let start = self.at;
        let name = match self.eat_spaced("{") {
            true => Some(self.take_while(|c| c.is_ascii_alphanumeric() || " .~".contains(c))).filter(|_| self.eat("}")),
            false => self.argument().filter(|name| !name.starts_with('\\')),
        };
        match name {
            Some(name) if !matches!(name, "dx" | "dy" | "dz" | "dt" | "du") => self.push(text(name)),
            _ => self.at = start,
        }
    }

    /// A sign with a note over or under it is one token. The note is read from its span.
    fn stack(&mut self, prefix: Prefix) {
        let start = self.at;
        match self.argument().and_then(|_| self.argument()).and_then(sign_in) {
            Some(sign) => self.push(sign),
            None => {
                self.at = start;
                self.push(Kind::Prefix(prefix));
            }
        }
    }

    fn begin(&mut self) {
        let Some((environment, arguments)) = self.argument().and_then(vocabulary::environment) else {
            return self.push(Kind::Unknown);
        };
        self.skip_option(|place| matches!(place, "t" | "b" | "c" | "l" | "r"));
        self.skip_arguments(arguments);
        self.push(Kind::Begin(environment));
    }
}

/// The token for the argument of `\text`.
fn text(words: &str) -> Kind<'_> {
    match words.trim_matches([' ', '~']) {
        "" => Kind::NOTHING,
        "," => Kind::COMMA,
        "." => Kind::Period,
        "d" => Kind::Word("d"),
        _ => Kind::Text(words),
    }
}

/// The relation sign or arrow that `source` is, perhaps with another note on it.
fn sign_in(source: &str) -> Option<Kind<'static>> {
    let source = source.trim_matches(|c: char| c.is_whitespace() || "{}&".contains(c));
    if source.starts_with("\\overset") || source.starts_with("\\underset") {
        return sign_in(source.rsplit_once('{')?.1);
    }
    let symbol = match source {
        ":=" => '≔',
        "\\lt" => '<',
        "\\gt" => '>',
        _ => source.strip_prefix('\\').map_or_else(|| source.parse().ok(), symbol_named)?,
    };
    let kind = vocabulary::character(symbol);
    matches!(
        kind,
        Kind::Compare(_) | Kind::Connect(Connective::Implies | Connective::ImpliedBy | Connective::Equivalent)
    )
    .then_some(kind)
}

/// The font of one of Unicode's mathematical letters. Italic is the ordinary one.
fn font_of(symbol: char) -> Option<Font> {
    match symbol {
        '\u{1d434}'..='\u{1d467}' | '\u{1d6e2}'..='\u{1d71b}' | 'ℎ' => None,
        '\u{1d49c}'..='\u{1d537}' => Some(Font::Calligraphic),
        '\u{1d538}'..='\u{1d56b}' | '\u{1d7d8}'..='\u{1d7e1}' | 'ℂ' | 'ℍ' | 'ℕ' | 'ℙ' | 'ℚ' | 'ℝ' | 'ℤ' => {
            Some(Font::Blackboard)
        }
        '\u{1d400}'.. => Some(Font::Bold),
        _ => Some(Font::Calligraphic),
    }
}

/// How many digits `text` starts with.
fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
