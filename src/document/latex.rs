//! LaTeX's landmarks: comments, verbatim text, titles, theorems and inputs.

use super::outline;
use super::reader::{Landmark, Mark};
use super::tex::{self, Cursor};

/// Environments whose content is code or a drawing.
const VERBATIM: &[&str] = &[
    "alltt",
    "comment",
    "filecontents",
    "lstlisting",
    "minted",
    "semiverbatim",
    "tikzpicture",
    "verbatim",
    "Verbatim",
];

const TITLES: &[&str] = &[r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\frametitle"];

/// The landmark that starts at `at` in a LaTeX file, if one does.
pub fn landmark(text: &str, at: usize) -> Option<Landmark> {
    let command = tex::token(&text[at..]);
    let mut cursor = Cursor::new(text, at + command.len());
    match instruction(command, &mut cursor) {
        Some(mark) => Some(Landmark { span: at..cursor.at, mark }),
        None => structure(text, at),
    }
}

/// A comment, a title or a theorem's mark at `at`. Other formats borrow these from LaTeX.
pub fn structure(text: &str, at: usize) -> Option<Landmark> {
    let command = tex::token(&text[at..]);
    let mut cursor = Cursor::new(text, at + command.len());
    let mark = match command {
        "%" => {
            // As in TeX, the line break goes with the comment, so that a line of comment ends no paragraph.
            let end = tex::line_end(text, at);
            cursor.at = if tex::starts_line(text, at) { text.len().min(end + 1) } else { end };
            Mark::Comment(at + 1..end)
        }
        r"\begin" => match cursor.group()? {
            "frame" => title(&mut cursor)?,
            name => Mark::Open(Some(outline::passage(name)?)),
        },
        r"\end" => outline::passage(cursor.group()?).map(|_| Mark::Close)?,
        r"\textbf" | r"\emph" | r"\textit" | r"\paragraph" => {
            let passage = outline::announced(cursor.group()?)?;
            let leads = tex::starts_line(text, at) || text[..at].trim_end().ends_with(r"\noindent");
            return leads.then_some(Landmark { span: at..at, mark: Mark::Lead(passage) });
        }
        _ if TITLES.contains(&command) => title(&mut cursor)?,
        _ => return None,
    };
    Some(Landmark { span: at..cursor.at, mark })
}

fn title(cursor: &mut Cursor) -> Option<Mark> {
    cursor.eat("*");
    cursor.option();
    Some(Mark::Heading(cursor.group_span()?))
}

/// A command that hides text or reads a file. Other formats only speak of these.
fn instruction(command: &str, cursor: &mut Cursor) -> Option<Mark> {
    Some(match command {
        r"\begin" => {
            let name = cursor.group().filter(|name| VERBATIM.contains(&name.trim_end_matches('*')))?;
            hide_through(cursor, Some(&format!(r"\end{{{name}}}")))
        }
        r"\end" if cursor.group()? == "document" => hide_through(cursor, None),
        r"\verb" | r"\lstinline" => {
            cursor.eat("*");
            let delimiter = cursor.token()?.replace('{', "}");
            let rest = &cursor.text[cursor.at..];
            cursor.at += rest.find(|c| c == '\n' || delimiter.starts_with(c)).unwrap_or(rest.len());
            cursor.eat(&delimiter);
            Mark::Hidden
        }
        r"\url" | r"\href" => cursor.group().map(|_| Mark::Hidden)?,
        r"\iffalse" => skip_false_branch(cursor),
        r"\input" | r"\include" | r"\subfile" | r"\import" | r"\subimport" => input(command, cursor)?,
        r"\usepackage" | r"\RequirePackage" => {
            cursor.option();
            let names = cursor.group()?.split(',').map(|name| format!("{}.sty", name.trim())).collect();
            Mark::Input { names, required: false }
        }
        _ => return None,
    })
}

/// Hides all up to the end of `closer`, or of the file.
fn hide_through(cursor: &mut Cursor, closer: Option<&str>) -> Mark {
    let rest = &cursor.text[cursor.at..];
    cursor.at += closer.and_then(|closer| Some(rest.find(closer)? + closer.len())).unwrap_or(rest.len());
    Mark::Hidden
}

fn skip_false_branch(cursor: &mut Cursor) -> Mark {
    let mut depth = 0;
    while let Some(token) = cursor.token() {
        match token {
            r"\fi" | r"\else" if depth == 0 => break,
            r"\fi" => depth -= 1,
            r"\iff" | r"\ifthenelse" => {}
            _ if token.starts_with(r"\if") => depth += 1,
            _ => {}
        }
    }
    Mark::Hidden
}

fn input(command: &str, cursor: &mut Cursor) -> Option<Mark> {
    let mut name = cursor.group().map(str::trim).map(String::from).or_else(|| bare_name(cursor))?;
    if command.ends_with("import") {
        name = format!("{}/{}", name.trim_end_matches('/'), cursor.group()?);
    }
    // A name that a macro supplies is not known here.
    (!name.contains(['\\', '#'])).then(|| Mark::Input { names: vec![name], required: true })
}

/// Plain TeX's `\input name`.
fn bare_name(cursor: &mut Cursor) -> Option<String> {
    let rest = cursor.text[cursor.at..].strip_prefix(' ')?;
    let name = rest.split(|c: char| c.is_whitespace() || "%\\}".contains(c)).next().filter(|name| !name.is_empty())?;
    cursor.at += 1 + name.len();
    Some(name.into())
}
