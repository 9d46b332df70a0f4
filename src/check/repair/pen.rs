//! Writing new text in the author's notation.

use unicode_normalization::UnicodeNormalization;

use super::Suspect;
use super::outline::{is_transpose, scripts_of};
use crate::syntax::{self, Dialect, Form, Notation, Tree};
use crate::term::Accent;

pub struct Pen {
    pub notation: Notation,
    /// As the author writes it, with any `^`.
    pub transpose: String,
}

impl Pen {
    pub fn new(suspect: &Suspect) -> Self {
        let sides = [suspect.left, suspect.right];
        let any = |test: fn(&str) -> bool| sides.iter().any(|side| test(side.source()));
        let notation = if suspect.dialect == Dialect::Latex || any(|text| text.contains(['\\', '{'])) {
            Notation::Latex
        } else if any(|text| !text.is_ascii()) {
            Notation::Unicode
        } else {
            Notation::Ascii
        };
        let mut pen = Pen { notation, transpose: String::new() };
        let mut transpose = None;
        for side in sides.iter().chain(suspect.neighbours) {
            side.tree.each(&mut |tree| match scripts_of(tree).map(|scripts| (&scripts.sup, scripts.primes)) {
                Some((Some(sup), _)) if transpose.is_none() && is_transpose(sup) => {
                    transpose = side.text.get(sup.span.clone()).map(|mark| pen.script('^', &lowered(mark)));
                }
                Some((_, 1)) if transpose.is_none() => transpose = Some("'".into()),
                _ => {}
            });
        }
        pen.transpose = transpose.unwrap_or_else(|| pen.script('^', "T"));
        pen
    }

    fn choose(&self, unicode: &'static str, latex: &'static str, ascii: &'static str) -> &'static str {
        match self.notation {
            Notation::Unicode => unicode,
            Notation::Latex => latex,
            Notation::Ascii => ascii,
        }
    }

    pub fn sign(&self, negative: bool) -> &'static str {
        if negative { self.choose("−", "-", "-") } else { "+" }
    }

    pub fn times(&self) -> &'static str {
        self.choose("·", " ", "*")
    }

    /// A sign of multiplication that shows.
    pub fn dot(&self) -> &'static str {
        self.choose("·", " \\cdot ", "*")
    }

    pub fn fraction(&self, above: &str, below: &str) -> String {
        match self.notation {
            Notation::Latex => format!("\\frac{{{above}}}{{{below}}}"),
            _ => format!("({above}/{below})"),
        }
    }

    pub fn root(&self, radicand: &str) -> String {
        format!("{}{radicand}{}", self.choose("√(", "\\sqrt{", "sqrt("), self.choose(")", "}", ")"))
    }

    pub fn bar(&self, content: &str) -> String {
        let under = syntax::parse_expression(content, Dialect::Mixed);
        under.map_or_else(|_| content.into(), |tree| self.print(Form::Accented(Accent::Bar, Box::new(tree))))
    }

    /// `content` as one argument.
    pub fn group(&self, content: &str) -> String {
        let command = content.strip_prefix('\\').is_some_and(|name| name.chars().all(char::is_alphabetic));
        match self.notation {
            _ if command || content.chars().count() == 1 => content.into(),
            Notation::Latex => format!("{{{content}}}"),
            _ => format!("({content})"),
        }
    }

    /// `content` raised by `^` or lowered by `_`.
    pub fn script(&self, marker: char, content: &str) -> String {
        let small = || in_unicode(&format!("x{marker}{{{content}}}")).strip_prefix('x').map(String::from);
        let small = (self.notation == Notation::Unicode).then(small).flatten();
        small.unwrap_or_else(|| format!("{marker}{}", self.group(content)))
    }

    pub fn print(&self, form: Form) -> String {
        syntax::print(&Tree::from(form), self.notation, usize::MAX)
    }
}

/// The text of a script in Unicode's small letters, at full size. Other text is unchanged.
pub fn lowered(script: &str) -> String {
    script.nfkc().collect()
}

/// The expression in Unicode, or as it is if it can't be read alone.
pub fn in_unicode(text: &str) -> String {
    let print = |tree| syntax::print(&tree, Notation::Unicode, usize::MAX);
    syntax::parse_expression(text, Dialect::Mixed).map_or_else(|_| text.into(), print)
}

/// The parts in a row, with a space wherever two tokens would otherwise run together.
pub fn glue<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for part in parts {
        let stem = text.trim_end_matches(|last: char| last.is_ascii_alphabetic());
        let command = stem.len() < text.len() && stem.ends_with('\\');
        let number = text.ends_with(|last: char| last.is_ascii_digit());
        if part.starts_with(|first: char| (command && first.is_alphabetic()) || (number && first.is_ascii_digit())) {
            text.push(' ');
        }
        text.push_str(part);
    }
    text
}
