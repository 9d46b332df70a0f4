//! A listing as Markdown that GitHub and Jupyter both typeset.

use super::prose::{Part, parts};
use super::table::{alignment, latex};
use super::{Listing, Phrase, Status};
use crate::syntax::{Notation, declaration_text};

/// What GitHub shows of a display without scrolling, in points at 10 pt, less the column of laws.
const PAGE: usize = 340;

pub fn markdown(listing: &Listing, standalone: bool) -> String {
    let title = |title: &String| format!("{} {}\n", if standalone { "#" } else { "###" }, escape(title));
    let part = |part| match part {
        Part::Directive(declaration) => {
            format!("<!-- sumwise: {} -->\n", declaration_text(declaration, Notation::Latex))
        }
        Part::Paragraph(phrases) => paragraph(&phrases),
        Part::Display(rows) => {
            format!("$$\n\\begin{{aligned}}\n{}\n\\end{{aligned}}\n$$\n", unescapable(&alignment(&rows, PAGE, beside)))
        }
        Part::Verbatim(source) => format!("**Unreadable:** {}\n", escape(&source.replace('\n', " "))),
    };
    let blocks: Vec<_> = listing.title.iter().map(title).chain(parts(listing).into_iter().map(part)).collect();
    blocks.join("\n").replace("-->\n\n<!--", "-->\n<!--")
}

fn beside(status: &Status) -> String {
    format!(" && \\text{}{{{}}}", if status.is_faulty() { "bf" } else { "" }, status.reason())
}

fn paragraph(phrases: &[Phrase]) -> String {
    let phrase = |phrase: &Phrase| match phrase {
        Phrase::Text(text) => escape(text),
        // An underscore after a brace would start emphasis.
        Phrase::Math(tree) => format!("${}$", unescapable(&latex(tree)).replace("}_", "} _ ")),
    };
    let mut text = phrases.iter().map(phrase).collect::<String>().trim().to_string();
    // The start of a paragraph must not look like a list or a rule.
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if text[digits..].starts_with(if digits == 0 { &['-', '+', '='][..] } else { &['.', ')'] }) {
        text.insert(digits, '\\');
    }
    text + "\n"
}

/// GitHub drops a backslash before punctuation, even in mathematics, except at the end of a line.
fn unescapable(latex: &str) -> String {
    latex.replace("\\, ", "\\thinspace ").replace(" \\\\ ", " \\cr ")
}

/// `text` as Markdown that shows it. MathJax looks for `$` and `\(` after rendering, but not across elements.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for symbol in text.chars() {
        match symbol {
            '`' | '*' | '_' | '#' | '|' | '~' => escaped.extend(['\\', symbol]),
            '$' | '\\' => escaped += &format!("<span>&#{};</span>", u32::from(symbol)),
            '<' | '>' | '&' | '[' | ']' => escaped += &format!("&#{};", u32::from(symbol)),
            _ => escaped.push(symbol),
        }
    }
    escaped
}
