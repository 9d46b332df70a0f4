//! Writing new text in the author's notation.

use unicode_normalization::UnicodeNormalization;

use super::outline::{Outline, is_transpose, scripts_of};
use crate::syntax::{self, Bracket, Dialect, Form, Notation, Scripts, Tree};
use crate::term::Accent;

pub struct Pen {
    pub notation: Notation,
    /// As the author writes it, with any `^`.
    pub transpose: String,
}

impl Pen {
    /// The first two of `sides` are the step's own.
    pub fn new(sides: &[Outline], dialect: Dialect) -> Self {
        let any = |test: fn(&str) -> bool| sides.iter().take(2).any(|side| test(side.written.source()));
        let notation = if dialect == Dialect::Latex || any(|text| text.contains(['\\', '{'])) {
            Notation::Latex
        } else if any(|text| !text.is_ascii()) {
            Notation::Unicode
        } else {
            Notation::Ascii
        };
        let usual = if notation == Notation::Unicode { "ᵀ" } else { "^T" };
        let transpose = sides.iter().find_map(|side| {
            side.factors().find_map(|(_, factor)| match scripts_of(factor.tree)? {
                Scripts { sup: Some(sup), .. } if is_transpose(sup) => Some(side.text(&side.script_span(sup))),
                scripts => (scripts.primes == 1).then_some("'"),
            })
        });
        Pen { notation, transpose: transpose.unwrap_or(usual).into() }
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
    fn mark_transposes(tree: &mut Tree) {
        if let Form::Scripts(scripts) = &mut tree.form {
            let scripts = std::rc::Rc::make_mut(scripts);
            scripts.sup.iter_mut().filter(|sup| is_transpose(sup)).for_each(|sup| sup.form = Form::Mark('⊤'));
        }
        tree.each_child_mut(&mut mark_transposes);
    }
    let Ok(mut tree) = syntax::parse_expression(text, Dialect::Mixed) else { return text.into() };
    mark_transposes(&mut tree);
    let bare = match &tree.form {
        Form::Bracket(Bracket::Round, inner) => inner,
        _ => &tree,
    };
    syntax::print(bare, Notation::Unicode, usize::MAX)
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
