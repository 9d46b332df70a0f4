//! The landmarks of reStructuredText, whose blocks are marked by indentation.

use super::reader::{Landmark, Mark};
use super::{MAX_NESTING, markdown, outline};
use crate::finding::Span;

/// Directives whose content is code or data.
const CODE: &[&str] = &[
    "code",
    "code-block",
    "doctest",
    "graphviz",
    "ipython",
    "jupyter-execute",
    "nbplot",
    "parsed-literal",
    "plot",
    "raw",
    "sourcecode",
    "testcode",
    "testoutput",
    "testsetup",
];

struct Line<'a> {
    /// Without its indentation and the spaces at its end.
    text: &'a str,
    span: Span,
    indent: usize,
}

pub fn landmarks(text: &str) -> Vec<Landmark> {
    let lines = lines(text);
    let mut scan = Scan { text, lines: &lines, landmarks: Vec::new(), passages: Vec::new() };
    let mut index = 0;
    while index < lines.len() {
        index = scan.line(index);
    }
    scan.landmarks
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut start = 0;
    let lines = text.split('\n').map(|line| {
        let margin = &line[..line.len() - line.trim_start().len()];
        let indent = margin.chars().fold(0, |column, c| if c == '\t' { column / 8 * 8 + 8 } else { column + 1 });
        let (first, text) = (start + margin.len(), line.trim());
        start += line.len() + 1;
        Line { text, span: first..first + text.len(), indent }
    });
    lines.collect()
}

struct Scan<'a> {
    text: &'a str,
    lines: &'a [Line<'a>],
    landmarks: Vec<Landmark>,
    /// The indentation of each theorem or proof that is open.
    passages: Vec<usize>,
}

impl Scan<'_> {
    /// Reads what starts at a line, and returns the next line to read.
    fn line(&mut self, index: usize) -> usize {
        let line = &self.lines[index];
        if line.text.is_empty() {
            return index + 1;
        }
        while self.passages.pop_if(|indent| line.indent <= *indent).is_some() {
            self.mark(line.span.start..line.span.start, Mark::Close);
        }
        if line.text == ".." || line.text.starts_with(".. ") {
            self.explicit_markup(index)
        } else if line.text.starts_with(">>>") {
            self.hide(index, self.paragraph_end(index))
        } else if let Some(next) = self.title(index) {
            next
        } else {
            self.paragraph(index)
        }
    }

    /// Lines of prose, and the literal block that a closing `::` introduces.
    fn paragraph(&mut self, index: usize) -> usize {
        let is_literal = |line: &Line| line.text.ends_with("::");
        let goes_on =
            |pair: &&[Line]| !is_literal(&pair[0]) && !pair[1].text.is_empty() && !pair[1].text.starts_with("..");
        let last = index + self.lines[index..].windows(2).take_while(goes_on).count();
        self.roles(self.span(index, last + 1));
        if is_literal(&self.lines[last]) { self.hide(last + 1, self.block_end(last)) } else { last + 1 }
    }

    fn mark(&mut self, span: Span, mark: Mark) {
        self.landmarks.push(Landmark { span, mark });
    }

    fn span(&self, first: usize, end: usize) -> Span {
        self.lines[first].span.start..self.lines[end - 1].span.end
    }

    fn hide(&mut self, first: usize, end: usize) -> usize {
        if first < end {
            self.mark(self.span(first, end), Mark::Hidden);
        }
        end
    }

    fn paragraph_end(&self, index: usize) -> usize {
        index + self.lines[index..].iter().take_while(|line| !line.text.is_empty()).count()
    }

    /// The line after the last one that is indented under line `index`.
    fn block_end(&self, index: usize) -> usize {
        let inside = |line: &&Line| line.text.is_empty() || line.indent > self.lines[index].indent;
        let block = &self.lines[index..][..1 + self.lines[index + 1..].iter().take_while(inside).count()];
        index + 1 + block.iter().rposition(|line| !line.text.is_empty()).unwrap_or(0)
    }

    /// A directive, `.. name:: argument`, a footnote, or else a comment.
    fn explicit_markup(&mut self, index: usize) -> usize {
        let line = &self.lines[index];
        let markup = line.text[2..].trim_start();
        let directive = markup.split_once("::").map(|(name, _)| name.trim_end()).filter(|name| !name.contains(' '));
        match directive {
            Some("math") => self.mathematics(index),
            Some(name) if CODE.contains(&name) => self.hide(index, self.block_end(index)),
            Some(name) => {
                let passage = name.rsplit(':').next().and_then(outline::passage);
                if passage.is_some() && self.passages.len() < MAX_NESTING {
                    self.passages.push(line.indent);
                    self.mark(line.span.clone(), Mark::Open(passage));
                } else {
                    self.roles(line.span.clone());
                }
                index + 1
            }
            None if markup.starts_with('[') => index + 1,
            None => {
                let end = self.block_end(index);
                let span = self.span(index, end);
                self.mark(span.clone(), Mark::Comment(span.start + 2..span.end));
                end
            }
        }
    }

    /// `.. math::` holds one display in each paragraph.
    fn mathematics(&mut self, index: usize) -> usize {
        let (line, end) = (&self.lines[index], self.block_end(index));
        let argument = line.span.start + line.text.find("::").map_or(0, |colons| colons + 2);
        let block = self.span(index, end);
        let mut start = if argument < line.span.end {
            argument
        } else {
            markdown::after_options(self.text, argument..block.end).start
        };
        let mut opener = block.start;
        let breaks = self.lines[index..end].iter().filter(|line| line.text.is_empty()).map(|line| line.span.start);
        for stop in breaks.chain([block.end]) {
            if stop > start && !self.text[start..stop].trim().is_empty() {
                let formula = &self.text[start..stop];
                let options = formula.find(":label:").or_else(|| formula.find(":name:")).unwrap_or(formula.len());
                self.mark(opener..stop, Mark::Display(start..start + options));
                opener = stop;
            }
            start = start.max(stop);
        }
        end
    }

    /// A line with an underline, and perhaps an overline.
    fn title(&mut self, index: usize) -> Option<usize> {
        let adornment = |index: usize| {
            let text = self.lines.get(index)?.text;
            let first = text.chars().next().filter(char::is_ascii_punctuation)?;
            (text.len() >= 3 && text.chars().all(|c| c == first)).then_some(first)
        };
        let title = index + usize::from(adornment(index).is_some());
        adornment(title + 1)?;
        self.mark(self.span(index, title + 2), Mark::Heading(self.lines[title].span.clone()));
        Some(title + 2)
    }

    /// ``` ``code`` ``` and ``:math:`x` `` within a span.
    fn roles(&mut self, span: Span) {
        let text = &self.text[..span.end];
        let mut at = span.start;
        while let Some(start) = text[at..].find('`').map(|distance| at + distance) {
            let ticks = if text[start..].starts_with("``") { "``" } else { "`" };
            let Some(length) = text[start + ticks.len()..].find(ticks) else { return };
            at = start + length + 2 * ticks.len();
            self.landmarks.push(markdown::code_span(text, start..at, ":math:"));
        }
    }
}
