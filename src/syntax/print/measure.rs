//! How wide a piece of our own LaTeX is in a display, in points at 10 pt. It errs on the wide side.

use crate::syntax::symbols::{OPERATORS, symbol_named};

/// Scripts are set at this share of the size.
const SCRIPT: f32 = 0.8;

pub fn points(latex: &str) -> usize {
    let mut source = Source(latex);
    let mut total = 0.0;
    while !source.0.is_empty() {
        total += source.row(false);
        source.0 = source.0.get(1..).unwrap_or_default();
    }
    total.ceil() as usize
}

struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    /// The width up to a closing brace, which is left. Rows of a matrix or a `\substack` count as their widest.
    fn row(&mut self, in_script: bool) -> f32 {
        let (mut widest, mut width) = (0.0_f32, 0.0);
        while !self.0.is_empty() && !self.0.starts_with('}') && !self.0.starts_with("\\end") {
            if let Some(rest) = self.0.strip_prefix("\\\\") {
                (self.0, widest, width) = (rest, widest.max(width), 0.0);
            } else {
                let has_limits =
                    ["\\sum", "\\prod", "\\lim", "\\max", "\\min"].iter().any(|name| self.0.starts_with(name));
                let (base, scripts) = (self.atom(in_script), self.scripts());
                width += if has_limits { base.max(scripts) + 3.5 } else { base + scripts };
            }
        }
        widest.max(width)
    }

    fn scripts(&mut self) -> f32 {
        let mut widest = 0.0_f32;
        while let Some(rest) = self.0.strip_prefix(['_', '^']) {
            self.0 = rest;
            widest = widest.max(SCRIPT * self.atom(true) + 0.5);
        }
        widest
    }

    fn atom(&mut self, in_script: bool) -> f32 {
        let mut chars = self.0.chars();
        let Some(symbol) = chars.next() else { return 0.0 };
        self.0 = chars.as_str();
        match symbol {
            '{' => {
                let width = self.row(in_script);
                self.0 = self.0.strip_prefix('}').unwrap_or(self.0);
                width
            }
            '\\' => self.command(in_script),
            _ => glyph(symbol, in_script),
        }
    }

    fn command(&mut self, in_script: bool) -> f32 {
        let letters = self.0.bytes().take_while(u8::is_ascii_alphabetic).count();
        let (name, rest) = self.0.split_at_checked(letters.max(1)).unwrap_or(("", self.0));
        self.0 = rest;
        match name {
            "frac" => self.atom(in_script).max(self.atom(in_script)) + 2.4,
            "binom" => self.atom(in_script).max(self.atom(in_script)) + 15.0,
            "sqrt" => 10.0,
            "begin" => {
                self.atom(true);
                let width = self.row(false);
                self.0 = self.0.split_once('}').map_or("", |(_, rest)| rest);
                width * 1.2 + 20.0
            }
            "left" | "right" | "biggl" | "biggr" | "Big" => 5.7,
            "sum" | "prod" | "int" => 14.5,
            "lim" => 14.0,
            "," => 1.7,
            "quad" => 10.0,
            "lvert" | "rvert" | "lVert" | "rVert" | "lbrace" | "rbrace" => 5.0,
            _ if OPERATORS.contains(&name) => 5.0 * name.len() as f32 + 3.4,
            _ => symbol_named(name).map_or(0.0, |symbol| glyph(symbol, in_script)),
        }
    }
}

fn glyph(symbol: char, in_script: bool) -> f32 {
    let space = if in_script { 0.0 } else { 1.0 };
    match symbol {
        ' ' | '\u{2062}' => 0.0,
        'i' | 'l' | 't' | '(' | ')' | '[' | ']' | '!' | '.' | '\'' | '|' => 3.9,
        'm' | 'w' | 'A'..='Z' | 'Γ'..='Ω' => {
            if matches!(symbol, 'M' | 'W') {
                10.9
            } else {
                9.1
            }
        }
        '0'..='9' | ',' | '/' => 5.0,
        '+' | '-' | '±' | '×' => 7.8 + 4.5 * space,
        '·' => 2.8 + 4.5 * space,
        '&' => 10.0,
        '⟹' | '⟺' | '⟸' => 30.0,
        '…' => 14.0,
        '∂' => 6.0,
        _ if symbol.is_alphabetic() => 6.0,
        _ => 7.8 + 5.6 * space,
    }
}
