//! The commands that define a macro: `\newcommand`, `\def`, `\DeclareMathOperator` and their kin.

use super::tex::{self, Cursor};

#[derive(Clone, Debug, Default)]
pub struct Macro {
    /// The arguments `#1`, `#2`, …, each with its default if it is optional.
    pub parameters: Vec<Option<String>>,
    pub body: String,
    /// It may be called with a `*`, which changes only how it looks.
    pub starred: bool,
    /// The body is a command as TeX knows it, whatever the document has since called by that name.
    pub primitive: bool,
}

pub enum Definition<'a> {
    /// Replaces any earlier meaning.
    New(&'a str, Macro),
    /// Gives way to an earlier meaning.
    Fallback(&'a str, Macro),
    /// `\let`: the meaning that another token has now.
    Alias(&'a str, &'a str),
    /// A meaning that can't be followed, such as one with delimited parameters.
    Unknown(&'a str),
    /// An environment's name, and the code that begins it.
    Environment(&'a str, &'a str),
}

/// Reads the rest of a definition, if `command` starts one.
pub fn definition<'a>(command: &str, cursor: &mut Cursor<'a>) -> Option<Definition<'a>> {
    Some(match command {
        r"\newcommand" | r"\renewcommand" | r"\DeclareRobustCommand" => {
            Definition::New(name(cursor)?, parameters_and_body(cursor)?)
        }
        r"\providecommand" => Definition::Fallback(name(cursor)?, parameters_and_body(cursor)?),
        r"\def" | r"\gdef" | r"\edef" | r"\xdef" => plain_definition(cursor)?,
        r"\NewDocumentCommand" | r"\RenewDocumentCommand" | r"\DeclareDocumentCommand" => document_command(cursor)?,
        r"\DeclareMathOperator" => {
            let name = name(cursor)?;
            Definition::New(name, with_body(Vec::new(), &format!(r"\operatorname{{{}}}", cursor.argument()?)))
        }
        r"\DeclarePairedDelimiter" => {
            let name = name(cursor)?;
            let body = format!(r"\left{} #2 \right{}", cursor.argument()?, cursor.argument()?);
            Definition::New(name, Macro { starred: true, ..with_body(vec![Some(String::new()), None], &body) })
        }
        r"\let" => {
            let name = name(cursor)?;
            cursor.eat("=");
            Definition::Alias(name, cursor.token()?)
        }
        r"\newenvironment" | r"\renewenvironment" => {
            let name = cursor.group()?;
            while cursor.option().is_some() {}
            let (begin, _end) = (cursor.group()?, cursor.group()?);
            Definition::Environment(name, begin)
        }
        _ => return None,
    })
}

/// `\name` or `{\name}`, perhaps after a star.
fn name<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    cursor.eat("*");
    // `\a@b` is a package's own name, not `\a`.
    cursor.argument().map(str::trim).filter(|name| name.starts_with('\\') && !cursor.text[cursor.at..].starts_with('@'))
}

/// `[count][default]{body}`.
fn parameters_and_body(cursor: &mut Cursor) -> Option<Macro> {
    let count = cursor.option().map_or(Some(0), |count| count.trim().parse().ok().filter(|&count| count <= 9))?;
    let mut parameters = vec![None; count];
    if let Some(first) = parameters.first_mut() {
        *first = cursor.option().map(String::from);
    }
    Some(with_body(parameters, cursor.argument()?))
}

/// `\name#1#2{body}`.
fn plain_definition<'a>(cursor: &mut Cursor<'a>) -> Option<Definition<'a>> {
    let name = name(cursor)?;
    let count = (1..=9).take_while(|number| cursor.eat(&format!("#{number}"))).count();
    Some(match cursor.group() {
        Some(body) => Definition::New(name, with_body(vec![None; count], body)),
        None => Definition::Unknown(name),
    })
}

/// `{\name}{m O{default}}{body}`.
fn document_command<'a>(cursor: &mut Cursor<'a>) -> Option<Definition<'a>> {
    let name = name(cursor)?;
    let (mut signature, body) = (Cursor::new(cursor.group()?, 0), cursor.group()?);
    let mut parameters = Vec::new();
    while let Some(letter) = signature.token() {
        match letter {
            "m" => parameters.push(None),
            "O" => parameters.push(Some(signature.group()?.into())),
            _ => return Some(Definition::Unknown(name)),
        }
    }
    Some(Definition::New(name, with_body(parameters, body)))
}

fn with_body(parameters: Vec<Option<String>>, body: &str) -> Macro {
    let lines = body.split('\n').map(|line| tex::tokens(line).take_while(|&token| token != "%").collect::<String>());
    Macro { parameters, body: lines.collect::<Vec<_>>().join(" "), ..Macro::default() }
}
