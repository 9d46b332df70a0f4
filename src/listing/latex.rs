//! A listing as LaTeX, which needs only `amsmath` and `amssymb`.

use std::collections::BTreeSet;

use super::prose::{Part, parts};
use super::table::{alignment, latex as mathematics};
use super::text::wrapped;
use super::{Listing, Status};
use crate::syntax::{
    Dialect, Form, Notation, command_for, declaration_text, escape_latex, parse_expression, sign_text,
};

/// The line of a 10 pt `article` is 345 pt wide.
const PAGE: usize = 335;

/// The most laws on one line beside a step.
const LAWS_PER_LINE: usize = 4;

const PREAMBLE: &str = r"\documentclass{article}
\usepackage{amsmath, amssymb}
\allowdisplaybreaks
\sloppy
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
";

pub fn latex(listing: &Listing, standalone: bool) -> String {
    let mut body = match &listing.title {
        Some(title) if standalone => format!("\\section*{{{}}}\n", prose(title)),
        Some(title) => format!("\\paragraph{{{}}}\n", prose(title)),
        None => String::new(),
    };
    let mut starts_paragraph = false;
    for part in parts(listing) {
        // A blank line before a display would leave a gap on the page.
        body += if starts_paragraph && !matches!(part, Part::Display(_)) { "\n" } else { "" };
        starts_paragraph = !matches!(part, Part::Directive(_));
        body += &match part {
            Part::Directive(declaration) => format!("% sumwise: {}\n", declaration_text(declaration, Notation::Latex)),
            Part::Paragraph(phrases) => wrapped(&phrases, "", prose, |tree| format!("${}$", mathematics(tree))),
            Part::Display(rows) => format!("\\begin{{align*}}\n{}\n\\end{{align*}}\n", alignment(&rows, PAGE, beside)),
            Part::Verbatim(source) => {
                format!("\\textbf{{Unreadable:}} \\texttt{{{}}}\n", characters(&source.replace('\n', " ")))
            }
        };
    }
    if standalone {
        format!("{PREAMBLE}{}\\begin{{document}}\n\n{body}\n\\end{{document}}\n", stand_ins(&body))
    } else {
        body
    }
}

/// A tag stands at the margin, and moves to a line of its own where it wouldn't fit.
fn beside(status: &Status) -> String {
    let reason = status.reason();
    let laws: Vec<_> = reason.split_inclusive(',').collect();
    let lines: Vec<_> = laws.chunks(LAWS_PER_LINE).map(<[_]>::concat).collect();
    match &lines[..] {
        _ if status.is_faulty() => format!(" \\tag*{{\\textbf{{{reason}}}}}"),
        [line] => format!(" \\tag*{{\\footnotesize {line}}}"),
        _ => format!(" \\tag*{{\\footnotesize\\shortstack[r]{{{}}}}}", lines.join("\\\\")),
    }
}

/// A user's words. A lone letter, or a word with mathematical characters such as Σxᵢ², is set as mathematics.
fn prose(text: &str) -> String {
    let word = |word: &str| {
        let core = word.trim_end().trim_end_matches([',', '.', ':', ';', '?']);
        let is_greek_word = core.chars().filter(|c| matches!(c, 'ά'..='ώ')).count() > 2;
        let is_variable = matches!(core.as_bytes(), [b'b'..=b'z' | b'B'..=b'H' | b'J'..=b'Z']);
        let tree = ((is_variable || core.chars().any(is_mathematical))
            && !core.contains(['\\', '#', '{', '&'])
            && !is_greek_word)
            .then(|| {
                parse_expression(core, Dialect::Mixed).ok().filter(|tree| !matches!(tree.form, Form::Compared(..)))
            });
        match tree.flatten().map(|tree| mathematics(&tree)).filter(|latex| latex.is_ascii()) {
            Some(latex) => format!("${latex}${}", &word[core.len()..]),
            None => characters(word),
        }
    };
    text.split_inclusive(char::is_whitespace).map(word).collect()
}

fn is_mathematical(symbol: char) -> bool {
    command_for(symbol).is_some() && !symbol.is_ascii()
        || matches!(symbol, '²' | '³' | '¹' | '−' | '√' | 'ȳ' | 'ŷ' | 'ⱼ' | '\u{300}'..='\u{30f}' | 'ᴬ'..='ᶻ' | '⁰'..='ₜ')
}

fn characters(text: &str) -> String {
    let character = |symbol: char| match command_for(symbol) {
        _ if symbol == '−' => "\\ensuremath{-}".into(),
        _ if symbol.is_control() => " ".into(),
        Some(_) if !symbol.is_ascii() => format!("\\ensuremath{{{}}}", sign_text(symbol, Notation::Latex)),
        _ => escape_latex(symbol.encode_utf8(&mut [0; 4])),
    };
    text.chars().map(character).collect()
}

/// pdflatex stops at a character that its fonts lack, so each such is shown by its number. Other engines skip this.
fn stand_ins(body: &str) -> String {
    let is_known = |symbol: &char| {
        symbol.is_ascii() || "àáâäãåæçèéêëìíîïñòóôöõøùúûüýÿßÀÁÂÄÅÇÉÈÑÖØÜčěšžřłńśőű–—‘’“”".contains(*symbol)
    };
    let unknown: BTreeSet<u32> = body.chars().filter(|symbol| !is_known(symbol)).map(u32::from).collect();
    let lines: String =
        unknown.iter().map(|code| format!("\\DeclareUnicodeCharacter{{{code:04X}}}{{[U+{code:04X}]}}\n")).collect();
    if lines.is_empty() { lines } else { format!("\\ifdefined\\DeclareUnicodeCharacter\n{lines}\\fi\n") }
}
