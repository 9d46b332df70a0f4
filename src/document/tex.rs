//! TeX's tokens and groups.

use super::MAX_NESTING;
use crate::finding::Span;

/// How far to look for the end of a group, so that a file of unclosed groups is still read in linear time.
const MAX_GROUP_BYTES: usize = 1 << 16;

/// The first token of `text`: a command such as `\sum` or `\,`, or one character.
pub fn token(text: &str) -> &str {
    let width = |text: &str| text.chars().next().map_or(0, char::len_utf8);
    let Some(name) = text.strip_prefix('\\') else { return &text[..width(text)] };
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
    &text[..1 + if letters > 0 { letters } else { width(name) }]
}

pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first;
        (first, text) = text.split_at(token(text).len());
        Some(first).filter(|first| !first.is_empty())
    })
}

/// Whether a token is a command made of letters, which a following letter would lengthen.
pub fn is_word(token: &str) -> bool {
    token.starts_with('\\') && token.ends_with(|c: char| c.is_ascii_alphabetic())
}

/// Where the line that holds `at` ends, before its line break.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// Whether only indentation stands before `at` on its line.
pub fn starts_line(text: &str, at: usize) -> bool {
    matches!(text[..at].trim_end_matches([' ', '\t']).chars().next_back(), None | Some('\n'))
}

/// The first brace that has no partner.
pub fn unbalanced_brace(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'{' => open.push(at),
            b'}' if open.pop().is_none() => return Some(at),
            _ => {}
        }
    }
    open.first().copied()
}

/// Reads a command and its arguments. A method that finds nothing consumes nothing.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Cursor { text, at }
    }

    /// What comes next, after spaces and comments.
    fn ahead(&self) -> &'a str {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with('%') {
            rest = rest[line_end(rest, 0)..].trim_start();
        }
        rest
    }

    fn take(&mut self, ahead: &'a str, length: usize) -> &'a str {
        self.at = self.text.len() - ahead.len() + length;
        &ahead[..length]
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let ahead = self.ahead();
        let found = ahead.starts_with(expected);
        if found {
            self.take(ahead, expected.len());
        }
        found
    }

    pub fn token(&mut self) -> Option<&'a str> {
        let ahead = self.ahead();
        (!ahead.is_empty()).then(|| self.take(ahead, token(ahead).len()))
    }

    /// The inside of `{…}`.
    pub fn group(&mut self) -> Option<&'a str> {
        self.enclosed(b'{', b'}')
    }

    /// The inside of `{…}`, as bytes of the text.
    pub fn group_span(&mut self) -> Option<Span> {
        self.group().map(|inside| self.at - 1 - inside.len()..self.at - 1)
    }

    /// The inside of `[…]`.
    pub fn option(&mut self) -> Option<&'a str> {
        self.enclosed(b'[', b']')
    }

    /// A group's inside, or else one token.
    pub fn argument(&mut self) -> Option<&'a str> {
        if self.ahead().starts_with('{') { self.group() } else { self.token() }
    }

    fn enclosed(&mut self, open: u8, close: u8) -> Option<&'a str> {
        let ahead = self.ahead();
        let mut bytes = ahead.bytes().enumerate().take(MAX_GROUP_BYTES);
        bytes.next().filter(|&(_, first)| first == open)?;
        let mut depth = 0;
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.next()),
                _ if depth == 0 && byte == close => return Some(&self.take(ahead, at + 1)[1..at]),
                b'{' if depth < MAX_NESTING => depth += 1,
                b'}' if depth > 0 => depth -= 1,
                b'{' | b'}' => return None,
                b'[' if depth == 0 && open == b'[' => return None,
                _ => {}
            }
        }
        None
    }
}
