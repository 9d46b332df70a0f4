//! The lines of a derivation file: comments, declarations and steps.

use super::token::{Environment, Kind, Layout, Token};
use super::{brackets, chains, lexer, parse_side};
use crate::finding::Span;
use crate::syntax::{Content, Declaration, Dialect, Form, Line, Plus, Separator, SyntaxError, Times, Tree};

const KEYWORDS: [&str; 8] = ["let", "assume", "integer", "function", "random", "independent", "matrix", "vector"];

/// A line and those that continue it.
struct Paragraph<'a> {
    keyword: Option<&'a str>,
    span: Span,
    indent: usize,
    tokens: Vec<Token<'a>>,
    /// The comments at the ends of its lines.
    comments: Vec<Span>,
    /// How many matrices, and how many brackets, are open at its end.
    matrices: usize,
    brackets: usize,
    /// Its last equation has a relation sign outside its brackets.
    has_sign: bool,
}

/// Reads a derivation file.
pub fn parse_derivation(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut open: Option<Paragraph> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let next = Paragraph::line(text, start..start + line.trim_end().len());
        start += line.len();
        match &mut open {
            Some(paragraph) if paragraph.goes_on_with(&next) => paragraph.extend(next),
            _ => open.replace(next).into_iter().for_each(|paragraph| paragraph.finish(text, &mut lines)),
        }
    }
    open.into_iter().for_each(|paragraph| paragraph.finish(text, &mut lines));
    lines
}

/// Reads one declaration, as in a `sumwise:` comment.
pub fn parse_declaration(text: &str) -> Result<Declaration, SyntaxError> {
    let mut line = Paragraph::line(text, 0..text.trim_end().len());
    match line.keyword {
        Some(keyword) => declaration(text, keyword, &mut line.tokens, line.span),
        None => {
            Err(error(line.span, &format!("expected a declaration, which starts with one of: {}", KEYWORDS.join(", "))))
        }
    }
}

impl<'a> Paragraph<'a> {
    fn line(text: &'a str, span: Span) -> Self {
        let written = text[span.clone()].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let start = span.end - written.len();
        let keyword = written.split(char::is_whitespace).next().filter(|word| KEYWORDS.contains(word));
        let mut tokens = Vec::with_capacity(written.len().min(1024) / 2);
        let comment = lexer::lex(text, start + keyword.map_or(0, str::len)..span.end, Dialect::Mixed, &mut tokens);
        let end = start + text[start..comment.unwrap_or(span.end)].trim_end().len();
        let comments = comment.map(|start| start..span.end).into_iter().collect();
        let mut line = Paragraph {
            keyword,
            span: start..end,
            indent: start - span.start,
            tokens,
            comments,
            matrices: 0,
            brackets: 0,
            has_sign: false,
        };
        line.survey(0);
        line
    }

    fn survey(&mut self, from: usize) {
        for token in &self.tokens[from..] {
            match token.kind {
                Kind::Begin(Environment::Matrix(_) | Environment::Cases) => self.matrices += 1,
                Kind::End => self.matrices = self.matrices.saturating_sub(1),
                Kind::Open(_) | Kind::Group => self.brackets += 1,
                Kind::Close(_) | Kind::EndGroup => self.brackets = self.brackets.saturating_sub(1),
                Kind::Compare(_) => self.has_sign |= self.brackets == 0,
                Kind::Connect(_) | Kind::Text("and" | "or") => self.has_sign &= self.brackets > 0,
                _ => {}
            }
        }
    }

    fn goes_on_with(&self, next: &Paragraph) -> bool {
        let written = |token: &&Token| !token.kind.is_layout();
        let (Some(last), Some(first)) =
            (self.tokens.iter().rev().take(8).find(written), next.tokens.iter().find(written))
        else {
            return self.matrices > 0 && !next.tokens.is_empty();
        };
        let is_indented = next.indent > self.indent || next.tokens[0].kind.is_layout();
        let is_unfinished = !last.kind.ends_operand() && !matches!(last.kind, Kind::By(_) | Kind::Period | Kind::COMMA);
        next.keyword.is_none()
            && match first.kind {
                _ if self.matrices > 0 || (is_unfinished && is_indented) || last.kind == Kind::Text("and") => true,
                Kind::Compare(_) | Kind::Connect(_) => self.keyword.is_none(),
                Kind::Text("and" | "or") | Kind::By(_) | Kind::Close(_) => true,
                Kind::Plus(Plus::Add) | Kind::Times(_) | Kind::Star => true,
                Kind::Plus(_) => is_indented && (self.brackets > 0 || !self.has_sign || !next.has_sign),
                _ => is_indented && self.brackets > 0 && !next.has_sign,
            }
    }

    fn extend(&mut self, next: Paragraph<'a>) {
        let from = self.tokens.len();
        self.tokens.push(Token {
            kind: Kind::Layout(Layout::Newline),
            start: self.span.end,
            end: self.span.end,
            reach: 0,
        });
        self.tokens.extend(next.tokens);
        self.survey(from);
        self.comments.extend(next.comments);
        self.span.end = next.span.end;
    }

    fn finish(mut self, text: &str, lines: &mut Vec<Line>) {
        let content = match self.keyword {
            Some(keyword) => {
                Some(Content::Declaration(declaration(text, keyword, &mut self.tokens, self.span.clone())))
            }
            None => Some(chains::formula(text, &mut self.tokens, Dialect::Mixed))
                .filter(|f| !f.chains.is_empty())
                .map(Content::Steps),
        };
        lines.extend(content.map(|content| Line { span: self.span, content }));
        lines.extend(self.comments.into_iter().map(|span| Line { span, content: Content::Comment }));
    }
}

fn error(span: Span, message: &str) -> SyntaxError {
    SyntaxError { span, message: message.into(), fatal: false }
}

/// The declaration on the line at `span`, whose `tokens` follow its keyword.
fn declaration(text: &str, keyword: &str, tokens: &mut [Token], span: Span) -> Result<Declaration, SyntaxError> {
    let line = &text[span.clone()];
    let invertible = line.strip_suffix("invertible").and_then(|line| line.trim_end().strip_suffix(" is"));
    let mut formula = |make: fn(_) -> Declaration, example: &str| {
        let formula = chains::formula(text, tokens, Dialect::Mixed);
        match formula.chains.first() {
            Some(chain) if chain.first.is_some() && !chain.links.is_empty() => Ok(make(formula)),
            Some(crate::syntax::Chain { first: Some(Err(error)), .. }) => Err(error.clone()),
            _ => Err(error(span.clone(), &format!("expected {example}"))),
        }
    };
    match (keyword, invertible) {
        ("let", _) => return formula(Declaration::Let, "a definition, such as `let f(t) = t²`"),
        ("assume", None) => return formula(Declaration::Assume, "a relation, such as `assume σ > 0`"),
        _ => _ = brackets::pair(tokens, Kind::NOTHING),
    }
    let side =
        |tokens: &[Token]| parse_side(text, tokens, tokens.first().map_or(span.end, |t| t.start), Dialect::Mixed);
    let names = |tokens: &[Token]| side(tokens).map(items);
    Ok(match (keyword, invertible) {
        ("assume", Some(matrix)) => Declaration::Invertible(side(
            &tokens[..tokens.partition_point(|token| token.start <= span.start + matrix.len())],
        )?),
        ("integer", _) => Declaration::Integer(names(tokens)?),
        ("function", _) => Declaration::Function(names(tokens)?),
        ("random", _) => Declaration::Random(names(tokens)?),
        ("independent", _) => Declaration::Independent(names(tokens)?),
        _ => {
            let example = if keyword == "matrix" { "matrix X: n x p" } else { "vector y: n" };
            let misshapen = || error(span.clone(), &format!("expected names and a size, such as `{example}`"));
            let (named, size) =
                split(tokens, |kind| kind == Kind::Separator(Separator::Colon)).ok_or_else(misshapen)?;
            let (rows, columns) =
                match split(size, |kind| matches!(kind, Kind::Letter('x') | Kind::Times(Times::Cross))) {
                    // The lexer takes the x2 of 3x2 for x₂.
                    Some((rows, [Token { kind: Kind::Sub, .. }, columns @ ..] | columns)) if keyword == "matrix" => {
                        (rows, Some(side(columns)?))
                    }
                    None if keyword == "vector" => (size, None),
                    _ => return Err(misshapen()),
                };
            Declaration::Shaped { names: names(named)?, rows: side(rows)?, columns }
        }
    })
}

/// Cuts at the first token after an operand, outside all brackets, that passes `test`.
fn split<'t, 'a>(tokens: &'t [Token<'a>], test: impl Fn(Kind) -> bool) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let mut at = 1 + tokens.first()?.reach;
    while !(test(tokens.get(at)?.kind) && tokens[at - 1].kind.ends_operand()) {
        at += 1 + tokens[at].reach;
    }
    Some((&tokens[..at], &tokens[at + 1..]))
}

fn items(tree: Tree) -> Vec<Tree> {
    match tree.form {
        Form::List(items) => items.into_iter().map(|item| item.tree).collect(),
        _ => vec![tree],
    }
}
