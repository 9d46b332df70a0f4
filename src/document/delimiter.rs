//! Where mathematics opens and closes: dollars, brackets and environments.

use super::macros::Macros;
use super::reader::{Landmark, Mark};
use super::tex::{self, Cursor};
use super::{Format, plain};

/// The environments that display mathematics, without their stars.
const DISPLAYS: &[&str] = &[
    "align",
    "alignat",
    "aligned",
    "alignedat",
    "array",
    "displaymath",
    "dmath",
    "eqnarray",
    "equation",
    "flalign",
    "gather",
    "gathered",
    "IEEEeqnarray",
    "multline",
    "split",
];

/// How deep inside a formula its own opener may recur: `$` within `\text`, an array within an array.
/// It bounds how often unclosed formulas make the same text be searched.
const MAX_REOPENING: usize = 8;

/// What closes the display that `text` starts with, if it starts with one.
pub fn display_closer(text: &str) -> Option<String> {
    match tex::token(text) {
        r"\[" => Some(r"\]".into()),
        r"\begin" => {
            let name = Cursor::new(text, r"\begin".len()).group()?;
            DISPLAYS.contains(&name.trim_end_matches('*')).then(|| format!(r"\end{{{name}}}"))
        }
        _ => None,
    }
}

/// Finds the formulas of one page.
pub struct Delimiters<'a> {
    pub text: &'a str,
    pub format: Format,
    /// Markdown has doubled the backslashes: `\\(x\\)`.
    pub doubled: bool,
    pub macros: &'a Macros,
}

impl Delimiters<'_> {
    /// The formula that opens at `at`, if one does.
    pub fn formula(&self, at: usize) -> Option<Landmark> {
        let rest = &self.text[at..];
        match tex::token(rest) {
            "$" if rest.starts_with("$$") => Some(self.double_dollars(at)),
            "$" => self.single_dollars(at),
            r"\(" => self.inline(at, r"\(", r"\)"),
            r"\[" => self.brackets(at, r"\[", r"\]"),
            r"\\" if self.doubled && rest.starts_with(r"\\(") => self.inline(at, r"\\(", r"\\)"),
            r"\\" if self.doubled && rest.starts_with(r"\\[") => self.brackets(at, r"\\[", r"\\]"),
            r"\begin" => self.environment(at),
            command => self.abbreviation(at, command),
        }
    }

    fn double_dollars(&self, at: usize) -> Landmark {
        let Landmark { span, mark } = self.display(at, "$$", "$$");
        let words_follow = || self.text[span.end..].trim_start_matches([' ', '.', ',']).starts_with(|c| c != '\n');
        match mark {
            // Web pages that were written in kramdown use `$$x$$` inside a sentence.
            Mark::Display(inside)
                if self.format == Format::Plain && (!tex::starts_line(self.text, at) || words_follow()) =>
            {
                Landmark { span, mark: Mark::Inline(inside) }
            }
            mark => Landmark { span, mark },
        }
    }

    fn single_dollars(&self, at: usize) -> Option<Landmark> {
        let (open, close) = if self.text[at..].starts_with("$`") { ("$`", "`$") } else { ("$", "$") };
        let found = self.inline(at, open, close)?;
        let inside = &self.text[at + 1..found.span.end - 1];
        let digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let is_money = digit(inside) && (inside.ends_with(char::is_whitespace) || digit(&self.text[found.span.end..]));
        let is_loose = inside.ends_with(char::is_whitespace) && plain::has_sentence(inside);
        (self.format == Format::Latex || !(is_money || is_loose)).then_some(found)
    }

    fn inline(&self, at: usize, open: &str, close: &str) -> Option<Landmark> {
        let start = at + open.len();
        let mut depth = 0_usize;
        let mut end = start;
        while depth > 0 || !self.text[end..].starts_with(close) {
            let rest = &self.text[end..];
            match tex::token(rest) {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                "`" if rest.starts_with("`r ") => end += rest[1..].find('`')? + 1,
                "`" if self.format != Format::Latex => return None,
                "\n" if is_blank(&rest[1..]) => return None,
                "" => return None,
                _ if rest.starts_with(open) && !(1..=MAX_REOPENING).contains(&depth) => return None,
                _ => {}
            }
            end = self.after_token(end);
        }
        Some(Landmark { span: at..end + close.len(), mark: Mark::Inline(start..end) })
    }

    /// Outside LaTeX, `\[` may be a bracket that is only escaped.
    fn brackets(&self, at: usize, open: &str, close: &str) -> Option<Landmark> {
        let found = self.display(at, open, close);
        let is_sure = self.format == Format::Latex || tex::starts_line(self.text, at);
        let is_mathematics =
            matches!(&found.mark, Mark::Display(inside) if !plain::has_sentence(&self.text[inside.clone()]));
        (is_sure || is_mathematics).then_some(found)
    }

    fn environment(&self, at: usize) -> Option<Landmark> {
        let mut cursor = Cursor::new(self.text, at + r"\begin".len());
        let name = cursor.group()?;
        let (open, close) = (&self.text[at..cursor.at], || format!(r"\end{{{name}}}"));
        if name == "math" {
            self.inline(at, open, &close())
        } else if self.macros.is_display(name) {
            Some(self.display(at, open, &close()))
        } else {
            Some(self.display(at, open, &display_closer(open)?).with_delimiters())
        }
    }

    /// A macro that opens a display: `\be … \ee`, or `\eq{…}`.
    fn abbreviation(&self, at: usize, command: &str) -> Option<Landmark> {
        let meaning = self.macros.get(command)?;
        let close = display_closer(meaning.body.trim_start())?;
        if !meaning.body.contains(&close) {
            return Some(self.display(at, command, &close).with_delimiters());
        }
        let mut cursor = Cursor::new(self.text, at + command.len());
        for default in &meaning.parameters {
            if default.is_some() {
                cursor.option()
            } else {
                Some(cursor.argument()?)
            };
        }
        Some(Landmark { span: at..cursor.at, mark: Mark::Display(at..cursor.at) })
    }

    /// The display that `open` starts at `at`. One that runs into prose, or into the next display, is unclosed.
    fn display(&self, at: usize, open: &str, close: &str) -> Landmark {
        let start = at + open.len();
        let nests = open.contains("array}") && !open.contains("eqnarray") || open.contains("ed}");
        let mut depth = 0;
        let mut end = start;
        while let Some(distance) = self.text[end..].bytes().position(|byte| b"\\$%\n".contains(&byte)) {
            end += distance;
            let rest = &self.text[end..];
            if let Some(length) = self.closer_length(rest, close) {
                if depth == 0 {
                    return Landmark { span: at..end + length, mark: Mark::Display(start..end) };
                }
                depth -= 1;
            } else if rest.starts_with(open) && tex::token(rest) == tex::token(open) {
                depth += 1;
                if !nests || depth > MAX_REOPENING {
                    break;
                }
            } else if rest.starts_with('\n') && is_blank(&rest[1..]) && starts_afresh(&rest[tex::line_end(rest, 1)..]) {
                break;
            }
            end = self.after_token(end);
        }
        Landmark { span: at..start, mark: Mark::Unclosed }
    }

    /// The length of `close`, or of a macro that stands for it, at the start of `text`.
    fn closer_length(&self, text: &str, close: &str) -> Option<usize> {
        let command = tex::token(text);
        let abbreviates = || self.macros.get(command).is_some_and(|meaning| meaning.body.trim() == close);
        if text.starts_with(close) { Some(close.len()) } else { abbreviates().then_some(command.len()) }
    }

    /// In LaTeX a comment hides a delimiter. In Markdown the delimiters are found first.
    fn after_token(&self, at: usize) -> usize {
        match tex::token(&self.text[at..]) {
            "%" if self.format == Format::Latex => tex::line_end(self.text, at),
            token => at + token.len(),
        }
    }
}

fn is_blank(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '>']).starts_with('\n')
}

/// Whether the line after a blank one, given with its line break before it, can't continue a display.
fn starts_afresh(text: &str) -> bool {
    let mut lines = text.split('\n').skip(1).map(|line| line.trim_start_matches('>').trim());
    let line = lines.next().unwrap_or_default();
    let opens_display = line.strip_prefix("$$").is_some_and(|rest| {
        let body = if rest.is_empty() { lines.next().unwrap_or_default() } else { rest };
        body.contains(['\\', '=']) && !plain::has_sentence(body)
    });
    opens_display || line.starts_with(['#', '`']) || !line.starts_with('%') && plain::starts_with_words(line)
}
