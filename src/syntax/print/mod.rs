//! Trees to text. This file has what the three notations share; `latex` and `plain` have the rest.

mod latex;
mod layout;
mod measure;
mod plain;
mod statement;

pub use latex::escape as escape_latex;
pub use measure::points as typeset_width;
pub use statement::{declaration_text, sign_text};

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use self::layout::{COLUMNS, Layout, Ruler};
use super::symbols::name_of;
use super::{Comparison, Form, Joined, Notation, Plus, Scripts, Separator, Times, Tree};

/// Writes `tree`, in lines of at most `width` columns where it can. `usize::MAX` gives one line.
pub fn print(tree: &Tree, notation: Notation, width: usize) -> String {
    Printer::new(notation, None).finish(tree).broken(width, &COLUMNS)
}

/// `tree` as rows of LaTeX that are each at most `width` points wide when typeset at 10 pt.
pub fn typeset(tree: &Tree, width: usize) -> Vec<String> {
    let ruler = Ruler { width: measure::points, indent: 0 };
    let rows = Printer::new(Notation::Latex, Some(width)).finish(tree).broken(width, &ruler);
    let row = |row: &str| {
        row.strip_prefix(UNSEEN_TIMES).map_or_else(|| row.into(), |rest| format!("\\cdot {}", rest.trim_start()))
    };
    rows.lines().map(|text| row(text).replace(UNSEEN_TIMES, "")).collect()
}

/// Stands between two factors while they are typeset, and becomes a dot if a row starts there.
const UNSEEN_TIMES: &str = "\u{2062}";

/// A part that is shared so many times is worth copying.
const OFTEN: usize = 8;

/// No command that is printed has more letters.
const LONGEST_COMMAND: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Sub,
    Sup,
}

impl Level {
    fn sign(self) -> &'static str {
        if self == Level::Sub { "_" } else { "^" }
    }
}

struct Printer {
    notation: Notation,
    out: Layout,
    /// When typesetting, the width over which a bracket or a fraction must be able to break.
    page: Option<usize>,
    /// Here no line may break.
    unbroken: bool,
    /// Here spaces are left out.
    in_script: bool,
    /// Room for a script while it is made small.
    spare: String,
    /// The text of each name or operator that is often shared, by its address.
    printed: FxHashMap<usize, CompactString>,
}

impl Printer {
    fn new(notation: Notation, page: Option<usize>) -> Self {
        Printer {
            notation,
            out: Layout::default(),
            page,
            unbroken: false,
            in_script: false,
            spare: String::new(),
            printed: FxHashMap::default(),
        }
    }

    fn finish(mut self, tree: &Tree) -> Layout {
        self.tree(tree);
        self.out
    }

    fn is_latex(&self) -> bool {
        self.notation == Notation::Latex
    }

    fn put(&mut self, text: &str) {
        if text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            self.end_command();
        }
        self.out.text.push_str(text);
    }

    /// Puts a space after a command's name, which a letter would run into.
    fn end_command(&mut self) {
        let mut before = self.out.text.bytes().rev().take(LONGEST_COMMAND).enumerate();
        if matches!(before.find(|(_, byte)| !byte.is_ascii_alphabetic()), Some((1.., b'\\'))) {
            self.out.text.push(' ');
        }
    }

    fn symbol(&mut self, symbol: char) {
        let written = match self.notation {
            Notation::Unicode if !symbol.is_ascii() => return self.out.text.push(symbol),
            _ if symbol.is_ascii_alphabetic() => {
                self.end_command();
                return self.out.text.push(symbol);
            }
            Notation::Unicode => None,
            Notation::Latex => latex::spelling(symbol),
            Notation::Ascii => plain::ascii_spelling(symbol),
        };
        match (written, name_of(symbol)) {
            (Some(written), _) => self.put(written),
            (None, Some(name)) => self.out.text.extend(["\\", name]),
            (None, None) => self.out.text.push(symbol),
        }
    }

    fn space(&mut self) {
        if !self.in_script {
            self.out.text.push(' ');
        }
    }

    fn spaced(&mut self, symbol: char) {
        self.space();
        self.symbol(symbol);
        self.space();
    }

    /// Prints something before which a line may break.
    fn part(&mut self, print: impl FnOnce(&mut Self)) {
        if self.unbroken {
            return print(self);
        }
        self.out.start_part();
        print(self);
        self.out.end();
    }

    fn indented(&mut self, tree: &Tree) {
        if self.in_script {
            return self.tree(tree);
        }
        self.out.start_indent();
        self.tree(tree);
        self.out.end();
    }

    /// Prints `tree` on one line between `open` and `close`.
    fn whole(&mut self, open: &str, tree: &Tree, close: &str) {
        let before = std::mem::replace(&mut self.unbroken, true);
        self.put(open);
        self.tree(tree);
        self.put(close);
        self.unbroken = before;
    }

    fn script(&mut self, level: Level, script: &Tree) {
        if self.is_latex() { self.latex_script(level, script) } else { self.plain_script(level, script) }
    }

    fn limits(&mut self, lower: Option<&Tree>, upper: Option<&Tree>) {
        lower.into_iter().for_each(|lower| self.script(Level::Sub, lower));
        upper.into_iter().for_each(|upper| self.script(Level::Sup, upper));
    }

    /// Prints `tree` as a script after `sign`, with nothing around it. Gives the byte at which it starts.
    fn bare_script(&mut self, sign: &str, tree: &Tree) -> usize {
        self.out.text.push_str(sign);
        let start = self.out.text.len();
        let before = (self.in_script, self.unbroken);
        (self.in_script, self.unbroken) = (true, true);
        self.tree(tree);
        (self.in_script, self.unbroken) = before;
        start
    }

    /// Puts brackets around what was printed from `start` on.
    fn enclose(&mut self, start: usize, open: char, close: char) {
        self.out.text.insert(start, open);
        self.out.text.push(close);
    }

    /// Most trees are leaves, and this much is small enough to be inlined.
    #[inline]
    fn tree(&mut self, tree: &Tree) {
        match &tree.form {
            Form::Number(digits) => self.out.text.push_str(digits),
            Form::Letter(symbol) | Form::Mark(symbol) => self.symbol(*symbol),
            Form::Scripts(scripts) if matches!(scripts.base.form, Form::Letter(_)) => {
                self.shared(scripts, |printer| printer.scripts(scripts));
            }
            Form::Scripts(scripts) => self.scripts(scripts),
            Form::Big(big) => self.shared(big, |printer| printer.compound(tree)),
            _ => self.compound(tree),
        }
    }

    /// Prints a part that has no break in it, or copies what it was printed as before.
    fn shared<T>(&mut self, part: &Rc<T>, print: impl FnOnce(&mut Self)) {
        // A script is rewritten once it is printed, and a letter after a command gets a space.
        if self.in_script
            || self.notation != Notation::Unicode
            || Rc::strong_count(part) < OFTEN
            || self.ends_in_letter()
        {
            return print(self);
        }
        let (address, start) = (Rc::as_ptr(part).addr(), self.out.text.len());
        if let Some(text) = self.printed.get(&address) {
            return self.out.text.push_str(text);
        }
        print(self);
        self.printed.insert(address, self.out.text[start..].into());
    }

    fn ends_in_letter(&self) -> bool {
        self.out.text.as_bytes().last().is_some_and(u8::is_ascii_alphabetic)
    }

    fn scripts(&mut self, Scripts { base, sub, primes, sup }: &Scripts) {
        self.base(base);
        sub.iter().for_each(|sub| self.script(Level::Sub, sub));
        for _ in 0..*primes {
            if self.is_latex() { self.put("'") } else { self.symbol('′') }
        }
        sup.iter().for_each(|sup| self.script(Level::Sup, sup));
    }

    #[inline(never)]
    fn compound(&mut self, tree: &Tree) {
        match &tree.form {
            Form::Dots => self.symbol('…'),
            Form::Text(words) => self.put(&format!("\\text{{{}}}", latex::escape(words))),
            Form::Factorial(operand) => {
                if self.is_latex() {
                    self.tree(operand)
                } else {
                    self.base(operand)
                }
                self.put("!");
            }
            Form::Sum(terms) => self.sum(terms),
            Form::Product(factors) => self.product(factors),
            Form::List(items) => self.list(items),
            Form::Compared(first, others) => self.compared(first, others),
            Form::Matrix(rows) => self.grid("pmatrix", rows.iter().map(|row| row.iter().collect())),
            Form::Cases(cases) => self.grid("cases", cases.iter().map(|(a, b)| [a].into_iter().chain(b).collect())),
            _ if self.is_latex() => self.latex(tree),
            _ => self.plain(tree),
        }
    }

    /// What a script or `!` stands on.
    fn base(&mut self, tree: &Tree) {
        match &tree.form {
            Form::Letter(letter) => self.symbol(*letter),
            _ if !self.is_latex() => self.plain_factor(tree, matches!(tree.form, Form::Root(..))),
            Form::Scripts(_) => self.whole("{", tree, "}"),
            _ => self.tree(tree),
        }
    }

    fn sum(&mut self, terms: &[Joined<Plus>]) {
        let symbol = |sign| match sign {
            Plus::Add => '+',
            Plus::Minus => '−',
            Plus::Other(symbol) => symbol,
        };
        let Some((first, others)) = terms.split_first() else { return };
        if first.by != Plus::Add || others.is_empty() {
            self.symbol(symbol(first.by));
        }
        self.tree(&first.tree);
        for term in others {
            self.part(|printer| {
                printer.spaced(symbol(term.by));
                printer.tree(&term.tree);
            });
        }
    }

    fn product(&mut self, factors: &[Joined<Times>]) {
        for (at, factor) in factors.iter().enumerate() {
            let print = |printer: &mut Self| match printer.notation {
                Notation::Latex => printer.tree(&factor.tree),
                _ => printer.plain_factor(&factor.tree, false),
            };
            let Some(left) = at.checked_sub(1).map(|before| &factors[before].tree) else {
                print(self);
                continue;
            };
            let is_implied = factor.by == Times::Dot && factor.sign.is_empty();
            let symbol = match factor.by {
                Times::Beside => None,
                Times::Dot if is_implied && self.may_touch(left, &factor.tree) => None,
                Times::Dot => Some('·'),
                Times::Cross => Some('×'),
                Times::Slash => Some('/'),
                Times::Other(symbol) => Some(symbol),
            };
            let joined = |printer: &mut Self| {
                match symbol {
                    Some('%') => printer.put(" \\bmod "),
                    Some(symbol @ ('·' | '/')) if !printer.is_latex() => printer.symbol(symbol),
                    Some(symbol) => printer.spaced(symbol),
                    None if printer.is_latex() => {
                        printer.put(if is_implied && printer.page.is_some() && !printer.unbroken {
                            UNSEEN_TIMES
                        } else {
                            ""
                        });
                        printer.latex_gap(left, &factor.tree, is_implied);
                    }
                    None => printer.plain_gap(left, &factor.tree),
                }
                print(printer);
            };
            // A line that starts with a factor would read as a new formula.
            if symbol.is_some() || (is_implied && self.page.is_some()) { self.part(joined) } else { joined(self) }
        }
    }

    /// Whether the product of these two may be written without a sign.
    fn may_touch(&self, left: &Tree, right: &Tree) -> bool {
        let is_bracket = |tree: &Tree| matches!(leftmost(tree).form, Form::Bracket(..));
        let is_ambiguous = match (&left.form, &leftmost(right).form) {
            _ if matches!(leftmost(left).form, Form::Letter('d' | 'δ')) && !has_subscript(left) => true,
            (_, Form::Number(_) | Form::Dots) | (Form::Dots, _) => true,
            (Form::Number(_), Form::Fraction(..)) => true,
            (Form::Number(_), Form::Letter('e' | 'E')) => self.in_script,
            (Form::Letter(letter), _) => is_bracket(right) && "fghpFGLEPΓℓ".contains(*letter),
            (Form::Word(_), _) => is_bracket(right),
            _ => false,
        };
        match self.notation {
            Notation::Latex => !is_ambiguous,
            Notation::Unicode => !is_ambiguous && plain::reads_well_together(left, right),
            Notation::Ascii => false,
        }
    }

    fn list(&mut self, items: &[Joined<Separator>]) {
        for (at, item) in items.iter().enumerate() {
            match item.by {
                _ if at == 0 => {}
                Separator::Comma | Separator::Semicolon => {
                    self.out.text.push(if item.by == Separator::Comma { ',' } else { ';' });
                    self.space();
                }
                Separator::Given => self.spaced(if self.is_latex() { '∣' } else { '|' }),
                Separator::Against => self.spaced('‖'),
                Separator::Colon => self.spaced(':'),
            }
            self.tree(&item.tree);
        }
    }

    fn compared(&mut self, first: &Tree, others: &[Joined<Comparison>]) {
        self.tree(first);
        for other in others {
            self.part(|printer| {
                printer.spaced(other.by.symbol());
                printer.tree(&other.tree);
            });
        }
    }

    /// Matrices and cases have only LaTeX's form.
    fn grid<'a>(&mut self, environment: &str, rows: impl Iterator<Item = Vec<&'a Tree>>) {
        self.put(&format!("\\begin{{{environment}}}"));
        for (at, row) in rows.enumerate() {
            self.put(if at == 0 { "" } else { " \\\\" });
            for (column, entry) in row.into_iter().enumerate() {
                self.whole(if column == 0 { " " } else { " & " }, entry, "");
            }
        }
        self.put(&format!(" \\end{{{environment}}}"));
    }
}

/// What `tree` starts with, under its scripts.
fn leftmost(tree: &Tree) -> &Tree {
    match &tree.form {
        Form::Scripts(scripts) => leftmost(&scripts.base),
        Form::Factorial(operand) => leftmost(operand),
        _ => tree,
    }
}

fn has_subscript(tree: &Tree) -> bool {
    contains(tree, |form| matches!(form, Form::Scripts(scripts) if scripts.sub.is_some()))
}

fn contains(tree: &Tree, test: impl Fn(&Form) -> bool) -> bool {
    let mut found = false;
    tree.each(&mut |part| found |= test(&part.form));
    found
}

/// The order of a derivative, unless it is 1.
fn order(by: &[(Tree, Option<Tree>)]) -> Option<Tree> {
    let count = |times: &Option<Tree>| match times.as_ref().map(|times| &times.form) {
        None => Some(1),
        Some(Form::Number(digits)) => digits.parse::<u16>().ok().map(usize::from),
        Some(_) => None,
    };
    let terms =
        || by.iter().map(|(_, times)| Joined::new(Plus::Add, times.clone().unwrap_or(Form::Number("1".into()).into())));
    match (by, by.iter().map(|(_, times)| count(times)).sum::<Option<usize>>()) {
        ([(_, times)], _) => times.clone(),
        (_, Some(total)) => Some(Form::Number(total.to_string().into()).into()),
        (_, None) => Some(Form::Sum(terms().collect()).into()),
    }
}

/// Whether a variable of differentiation needs brackets, lest its power be taken for an order.
fn is_power(variable: &Tree) -> bool {
    matches!(&variable.form, Form::Scripts(scripts) if scripts.sup.is_some())
}
