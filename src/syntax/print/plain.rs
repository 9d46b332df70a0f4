//! What is special to Unicode and ASCII, where a fraction is written on one line and may need brackets.

use unicode_normalization::char::compose;

use super::{Level, Printer, contains, has_subscript, is_power, leftmost, order};
use crate::syntax::symbols::{ACCENTS, FONTS, SUBSCRIPT, SUPERSCRIPT, Script, is_one_subscript, name_of};
use crate::syntax::{Big, Bracket, Derivative, Form, Joined, Notation, Separator, Times, Tree};
use crate::term::{Font, Operator};

impl Printer {
    fn is_unicode(&self) -> bool {
        self.notation == Notation::Unicode
    }

    pub(super) fn plain(&mut self, tree: &Tree) {
        match &tree.form {
            Form::Word(word) if word.chars().all(char::is_alphanumeric) => self.put(word),
            Form::Word(word) => self.tree(&Form::Text(word.clone()).into()),
            Form::Accented(accent, base) => {
                let Some(&(_, combining, name)) = ACCENTS.iter().find(|row| row.0 == *accent) else { return };
                if !(self.is_unicode() && is_character(base)) {
                    return self.called(name, base);
                }
                self.tree(base);
                let letter = self.out.text.pop().unwrap_or(' ');
                self.out.text.extend(compose(letter, combining).map_or(vec![letter, combining], |both| vec![both]));
            }
            Form::Styled(font, base) => match styled(*font, base).filter(|_| self.is_unicode()) {
                Some(letter) => self.symbol(letter),
                None => self.called(FONTS.iter().find(|row| row.0 == *font).map_or("", |row| row.1), base),
            },
            Form::Fraction(top, bottom) => self.plain_fraction(top, bottom),
            Form::Binomial(top, bottom) => {
                self.whole("binom(", top, ", ");
                self.whole("", bottom, ")");
            }
            Form::Root(radicand, degree) => {
                self.put(if self.is_unicode() { "√" } else { "sqrt" });
                degree.iter().for_each(|degree| self.whole("[", degree, "]"));
                let is_short = self.is_unicode() && matches!(radicand.form, Form::Number(_) | Form::Letter(_));
                self.bracketed_if(!is_short, radicand);
            }
            Form::Bracket(bracket, inner) => self.plain_bracket(*bracket, inner),
            Form::Big(big) => self.plain_big(big),
            Form::Derivative(derivative) => self.plain_derivative(derivative),
            Form::Differential(variable) => self.whole("d", variable, ""),
            Form::Evaluated(lower, upper) => {
                self.put("|");
                self.limits(Some(lower), upper.as_deref());
            }
            _ => self.tree(tree),
        }
    }

    fn called(&mut self, name: &str, argument: &Tree) {
        self.put(name);
        self.bracketed_if(true, argument);
    }

    fn bracketed_if(&mut self, is_needed: bool, tree: &Tree) {
        if is_needed {
            self.put("(");
            self.indented(tree);
            self.put(")");
        } else {
            self.tree(tree);
        }
    }

    /// One of several factors, or the base of a script.
    pub(super) fn plain_factor(&mut self, tree: &Tree, is_bracketed: bool) {
        self.bracketed_if(is_bracketed || is_quotient(tree), tree);
    }

    /// The space between two factors with no sign: there if they would run together.
    pub(super) fn plain_gap(&mut self, left: &Tree, right: &Tree) {
        let first = leftmost(right);
        let is_word = |tree: &Tree| self.starts_with_word(tree);
        let is_needed = match (&left.form, &first.form) {
            (Form::Big(big), _) => {
                big.lower.is_some()
                    || big.upper.is_some()
                    || is_word(left)
                    || is_word(first)
                    || matches!(first.form, Form::Big(_))
            }
            (Form::Derivative(_), _) | (_, Form::Differential(_)) | (Form::Number(_), Form::Number(_)) => true,
            (_, Form::Bracket(Bracket::Round | Bracket::Square, _) | Form::Evaluated(..) | Form::Mark(_)) => false,
            (Form::Letter(a), Form::Letter(b)) if a.is_ascii() && b.is_ascii() => {
                !(self.in_script && left.span.is_empty()) && (left.span.is_empty() || left.span.end != right.span.start)
            }
            (Form::Number(_), _) => is_word(first) && !self.in_script,
            _ => {
                is_word(leftmost(left))
                    || is_word(first)
                    || self.out.text.ends_with(|c: char| c.is_ascii_alphanumeric())
                        && !matches!(left.form, Form::Letter(_))
            }
        };
        self.out.text.extend(is_needed.then_some(' '));
    }

    /// Whether `tree` is written with a name of several letters first.
    fn starts_with_word(&self, tree: &Tree) -> bool {
        match &tree.form {
            Form::Word(_) | Form::Binomial(..) => true,
            Form::Big(big) => !self.is_unicode() || big.operator == Ok(Operator::Limit),
            Form::Accented(..) | Form::Styled(..) => !self.is_unicode() || !is_character(tree),
            Form::Letter(symbol) | Form::Mark(symbol) => !self.is_unicode() && !symbol.is_ascii(),
            Form::Root(..) | Form::Derivative(_) => !self.is_unicode(),
            Form::Bracket(Bracket::Bars | Bracket::DoubleBars | Bracket::Floor | Bracket::Ceiling, _) => true,
            _ => false,
        }
    }

    /// In small characters if Unicode has them all, else after `_` or `^`.
    pub(super) fn plain_script(&mut self, level: Level, script: &Tree) {
        let sizes = if level == Level::Sub { &SUBSCRIPT } else { &SUPERSCRIPT };
        let is_apart = self.out.text.chars().next_back().is_none_or(|last| sizes.plain(last).is_none());
        let end = self.out.text.len();
        if self.is_unicode() && is_apart && put_small(script, sizes, &mut self.out.text).is_some() {
            return;
        }
        self.out.text.truncate(end);
        // Small letters are hard to read in a long exponent, and would join a small script just before.
        let is_legible =
            level == Level::Sub || !contains(script, |form| matches!(form, Form::Word(_) | Form::Product(_)));
        let start = self.bare_script(level.sign(), script);
        let text = &self.out.text[start..];
        if self.is_unicode() && is_legible && is_apart && shrink(text, sizes, &mut self.spare).is_some() {
            self.out.text.truncate(start - level.sign().len());
            return self.out.text.push_str(&self.spare);
        }
        match &script.form {
            Form::Number(_) | Form::Letter(_) | Form::Mark(_) => {}
            Form::Product(_) if level == Level::Sub && is_one_subscript(text) => {}
            Form::Word(letter) if letter.len() == 1 => {}
            Form::Bracket(Bracket::Round, _) => self.enclose(start, '{', '}'),
            _ => self.enclose(start, '(', ')'),
        }
    }

    fn plain_fraction(&mut self, top: &Tree, bottom: &Tree) {
        let is_sum = |tree: &Tree| matches!(&tree.form, Form::Big(big) if big.operator == Ok(Operator::Sum));
        let below = factors(bottom);
        let is_lone_sum = below.first().is_some_and(|first| is_sum(&first.tree));
        // A sum may seem to reach over the slash only if that changes nothing.
        let is_index = |form: &Form| match form {
            Form::Scripts(scripts) => scripts.sub.as_ref().is_some_and(|sub| !matches!(sub.form, Form::Number(_))),
            form => matches!(form, Form::Letter('i'..='l')),
        };
        let has_no_index = contains(bottom, |form| matches!(form, Form::Big(_))) || !contains(bottom, is_index);
        let above = factors(top);
        let reaches = |(at, factor): (usize, &Joined<Times>)| match &factor.tree.form {
            Form::Big(_) => !(is_sum(&factor.tree) && has_no_index && is_summand(&above[at..])),
            Form::Derivative(derivative) => derivative.of.is_none(),
            Form::Word(_) => {
                !above.get(at + 1).is_some_and(|next| next.by == Times::Dot || is_arguments(next))
                    && at + 1 < above.len()
            }
            Form::Letter('d') | Form::Sum(_) => true,
            _ => !matches!(factor.by, Times::Beside | Times::Dot),
        };
        self.bracketed_if(is_loose(top) || above.iter().enumerate().any(reaches), top);
        let is_call = matches!(below, [name, arguments] if matches!(name.tree.form, Form::Word(_) | Form::Letter('Γ')) && is_arguments(arguments));
        self.part(|printer| {
            if is_lone_sum || above.iter().any(|factor| is_sum(&factor.tree)) {
                printer.spaced('/')
            } else {
                printer.put("/")
            }
            let is_unit = below.is_empty() || is_call || (is_lone_sum && is_summand(below));
            printer.bracketed_if(is_loose(bottom) || !is_unit, bottom);
        });
    }

    fn plain_bracket(&mut self, bracket: Bracket, inner: &Tree) {
        let has_bars = || {
            contains(inner, |form| {
                matches!(form, Form::Bracket(Bracket::Bars | Bracket::DoubleBars, _) | Form::Evaluated(..))
            })
        };
        let (open, close) = match (bracket, self.is_unicode()) {
            (Bracket::Invisible, _) if is_evaluated(inner) => ("", ""),
            (Bracket::Round | Bracket::Invisible, _) => ("(", ")"),
            (Bracket::Square, _) => ("[", "]"),
            (Bracket::HalfOpen, _) => ("[", ")"),
            (Bracket::Curly, _) => ("\\{", "\\}"),
            (Bracket::Angle, true) => ("⟨", "⟩"),
            (Bracket::Angle, false) => ("\\langle ", "\\rangle"),
            (Bracket::Bars, true) if !has_bars() => ("|", "|"),
            (Bracket::Bars, _) => ("abs(", ")"),
            (Bracket::DoubleBars, true) if !has_bars() => ("‖", "‖"),
            (Bracket::DoubleBars, _) => ("norm(", ")"),
            (Bracket::Floor, true) => ("⌊", "⌋"),
            (Bracket::Floor, false) => ("floor(", ")"),
            (Bracket::Ceiling, true) => ("⌈", "⌉"),
            (Bracket::Ceiling, false) => ("ceil(", ")"),
        };
        self.put(open);
        self.indented(inner);
        self.put(close);
    }

    fn plain_big(&mut self, big: &Big) {
        match big.operator {
            // Σ with only a superscript would be a name.
            Ok(Operator::Sum) if self.is_unicode() && (big.lower.is_some() || big.upper.is_none()) => self.put("Σ"),
            Ok(Operator::Sum) => self.symbol('∑'),
            Ok(Operator::Product) => self.symbol('∏'),
            Ok(Operator::Integral) => self.symbol('∫'),
            Ok(Operator::Limit) => self.put("lim"),
            Err(symbol) => self.symbol(symbol),
        }
        self.limits(big.lower.as_ref(), big.upper.as_ref());
    }

    fn plain_derivative(&mut self, derivative: &Derivative) {
        let sign = if self.is_unicode() { derivative.sign } else { 'd' };
        let order = order(&derivative.by);
        let unbroken = std::mem::replace(&mut self.unbroken, true);
        self.symbol(sign);
        self.limits(None, order.as_ref());
        if let Some(of) = &derivative.of {
            let is_row = factors(of).len() > 8 || factors(of).iter().any(|factor| factor.by != Times::Beside);
            self.put(if sign == 'd' && !(order.is_none() && matches!(of.form, Form::Letter('A'..='z'))) {
                " "
            } else {
                ""
            });
            self.bracketed_if(is_loose(of) || is_row || leftmost(of).form == Form::Letter(sign), of);
        }
        for (at, (variable, times)) in derivative.by.iter().enumerate() {
            self.put(if at == 0 {
                "/"
            } else if sign == 'd' {
                " "
            } else {
                ""
            });
            self.symbol(sign);
            let is_long = is_loose(variable) || matches!(leftmost(variable).form, Form::Product(_) | Form::Word(_));
            self.bracketed_if(is_long || (order.is_some() && is_power(variable)), variable);
            self.limits(None, times.as_ref());
        }
        self.unbroken = unbroken;
    }
}

/// Appends the usual scripts, 2, i and 1,i, in small characters. Any other is printed first and shrunk after.
fn put_small(script: &Tree, sizes: &Script, text: &mut String) -> Option<()> {
    let mut put = |plain| sizes.small(plain).map(|small| text.push(small));
    match &script.form {
        Form::Letter(letter) => put(*letter),
        Form::Number(digits) => digits.chars().try_for_each(put),
        Form::List(pair) if let [first, Joined { by: Separator::Comma, tree: second, .. }] = &pair[..] => {
            put_small(&first.tree, sizes, text)?;
            text.push(',');
            put_small(second, sizes, text)
        }
        _ => None,
    }
}

/// Makes `small` the `text` in small characters, if there is one for each. A comma between them stays.
fn shrink(text: &str, sizes: &Script, small: &mut String) -> Option<()> {
    small.clear();
    for (at, plain) in text.char_indices() {
        small.push(if plain == ',' && at > 0 && at + 1 < text.len() { plain } else { sizes.small(plain)? });
    }
    Some(())
}

/// How `symbol` is written in ASCII, if not by its command.
pub fn ascii_spelling(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        '−' => "-",
        '·' => "*",
        '≠' => "!=",
        '≤' => "<=",
        '≥' => ">=",
        '≔' => ":=",
        '≕' => "=:",
        '→' => "->",
        '⟹' => "=>",
        '⟺' => "<=>",
        '…' => "...",
        '⊤' => "T",
        '∞' => "inf",
        '′' => "'",
        '‖' => "||",
        '∑' => "sum",
        '∏' => "prod",
        '∫' => "int",
        _ => return name_of(symbol).filter(|_| symbol.is_alphabetic()),
    })
}

/// Whether two factors are easier to read without a dot: 2s, xᵢyᵢ, Xᵀy and 2(a + b), but s·xᵢ and s²·Σxᵢ.
pub fn reads_well_together(left: &Tree, right: &Tree) -> bool {
    let first = leftmost(right);
    let is_round = |tree: &Tree| matches!(tree.form, Form::Bracket(Bracket::Round, _));
    if !(is_character(first) || is_round(first) || matches!(left.form, Form::Number(_))) || is_quotient(right) {
        return false;
    }
    match &left.form {
        Form::Number(_) => {
            is_character(first) || is_round(first) || matches!(first.form, Form::Big(_) | Form::Root(..))
        }
        Form::Letter(letter) => {
            is_round(first) || (letter.is_ascii_uppercase() && matches!(first.form, Form::Letter('α'..='ω')))
        }
        Form::Scripts(scripts) => match (&scripts.sub, scripts.sup.as_ref().map(|sup| &sup.form)) {
            (_, Some(Form::Mark('⊤') | Form::Sum(_))) => {
                contains(left, |form| matches!(form, Form::Letter('A'..='Z') | Form::Mark('⊤')))
            }
            (Some(sub), None) => {
                !contains(sub, |form| matches!(form, Form::Letter(letter) if SUBSCRIPT.small(*letter).is_none()))
            }
            _ => false,
        },
        _ => is_round(left) && is_round(first),
    }
}

fn factors(tree: &Tree) -> &[Joined<Times>] {
    if let Form::Product(factors) = &tree.form { factors } else { &[] }
}

fn is_arguments(factor: &Joined<Times>) -> bool {
    factor.by == Times::Beside && matches!(factor.tree.form, Form::Bracket(Bracket::Round, _))
}

/// Whether a row that starts with Σ is surely all under it: it has one Σ, and its last factor has an index.
fn is_summand(row: &[Joined<Times>]) -> bool {
    row.iter().skip(1).all(|factor| factor.by != Times::Slash && !matches!(factor.tree.form, Form::Big(_)))
        && row.last().is_some_and(|last| has_subscript(&last.tree))
}

fn is_evaluated(tree: &Tree) -> bool {
    factors(tree).last().is_some_and(|last| matches!(last.tree.form, Form::Evaluated(..)))
}

/// Whether `tree` is written with a slash or a bar that would take in a factor beside it.
fn is_quotient(tree: &Tree) -> bool {
    match &tree.form {
        Form::Fraction(..) => true,
        Form::Derivative(derivative) => derivative.of.is_some(),
        Form::Bracket(Bracket::Invisible, inner) => is_evaluated(inner),
        _ => false,
    }
}

fn is_loose(tree: &Tree) -> bool {
    is_quotient(tree) || matches!(tree.form, Form::Sum(_) | Form::List(_) | Form::Compared(..))
}

/// Whether Unicode writes `tree` as one character, with any accents.
fn is_character(tree: &Tree) -> bool {
    match &tree.form {
        Form::Letter(_) => true,
        Form::Accented(_, base) => is_character(base),
        Form::Styled(font, base) => styled(*font, base).is_some(),
        _ => false,
    }
}

/// Unicode's mathematical letter for `base` in `font`.
fn styled(font: Font, base: &Tree) -> Option<char> {
    let Form::Letter(letter) = base.form else { return None };
    // These were in Unicode before the rest of their alphabets.
    let older = |pairs: &str| pairs.chars().skip_while(|&plain| plain != letter).nth(1);
    let (first, start) = match (font, letter) {
        (Font::Bold, 'A'..='Z') => ('A', 0x1d400),
        (Font::Bold, 'a'..='z') => ('a', 0x1d41a),
        (Font::Bold, 'Α'..='Ω') => ('Α', 0x1d6a8),
        (Font::Bold, 'α'..='ω') => ('α', 0x1d6c2),
        (Font::Calligraphic, 'B' | 'E' | 'F' | 'H' | 'I' | 'L' | 'M' | 'R') => return older("BℬEℰFℱHℋIℐLℒMℳRℛ"),
        (Font::Calligraphic, 'A'..='Z') => ('A', 0x1d49c),
        (Font::Blackboard, 'C' | 'H' | 'N' | 'P' | 'Q' | 'R' | 'Z') => return older("CℂHℍNℕPℙQℚRℝZℤ"),
        (Font::Blackboard, 'A'..='Z') => ('A', 0x1d538),
        _ => return None,
    };
    char::from_u32(start + u32::from(letter) - u32::from(first))
}
