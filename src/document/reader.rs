//! Walks through a page from landmark to landmark, and makes the blocks.

use super::delimiter::Delimiters;
use super::expand::{Budget, expand};
use super::macros::{Macros, Walk};
use super::outline::{self, Outline};
use super::tidy::{Escaping, tidy};
use super::{Block, Content, Document, Format, Formula, Page, Passage, Source, latex, markdown, plain, rst, tex};
use crate::finding::{Problem, Span};

/// A part of a page that is not prose.
pub struct Landmark {
    pub span: Span,
    pub mark: Mark,
}

/// What a landmark is. A span here is its inside, without delimiters.
pub enum Mark {
    Display(Span),
    Inline(Span),
    /// What opens a display that nothing closes.
    Unclosed,
    /// Code, or a definition.
    Hidden,
    /// Hidden, but it may define macros.
    Preamble,
    Comment(Span),
    /// With its title.
    Heading(Span),
    /// The start of an environment or a fence.
    Open(Option<Passage>),
    Close,
    /// A word that announces a passage.
    Lead(Passage),
    /// Files that may define macros. A package need not be in the folder, and so is not `required`.
    Input {
        names: Vec<String>,
        required: bool,
    },
}

impl Landmark {
    /// Hides the text from `start` to an end yet to be given.
    pub fn hidden(start: usize) -> impl Fn(usize) -> Landmark {
        move |end| Landmark { span: start..end, mark: Mark::Hidden }
    }

    /// Makes a display's delimiters part of its formula.
    pub fn with_delimiters(self) -> Landmark {
        match self.mark {
            Mark::Display(_) => Landmark { mark: Mark::Display(self.span.clone()), ..self },
            _ => self,
        }
    }
}

pub fn read(source: &Source, macros: Macros) -> Document<'_> {
    let mut reader = Reader {
        format: source.format,
        cell: None,
        text: "",
        escaping: Escaping::of("", false),
        macros,
        inputs: Walk::default(),
        budget: Budget::for_bytes(source.pages.iter().map(|page| page.text.len()).sum()),
        outline: Outline::default(),
        ignore_next: false,
        document: Document::default(),
    };
    for page in &source.pages {
        reader.page(page);
    }
    let open = reader.outline.end_all();
    reader.end(open);
    reader.document
}

struct Reader<'a> {
    format: Format,
    cell: Option<usize>,
    text: &'a str,
    escaping: Escaping,
    macros: Macros,
    inputs: Walk,
    budget: Budget,
    outline: Outline,
    /// `sumwise: ignore` has been read, and its display not yet.
    ignore_next: bool,
    document: Document<'a>,
}

impl<'a> Reader<'a> {
    fn is_markdown(&self) -> bool {
        matches!(self.format, Format::Markdown | Format::Notebook)
    }

    fn page(&mut self, page: &'a Page) {
        let text = page.text.as_str();
        (self.cell, self.text, self.escaping) = (page.cell, text, Escaping::of(text, self.is_markdown()));
        let known = match self.format {
            Format::Markdown | Format::Notebook => markdown::landmarks(text),
            Format::ReStructuredText => rst::landmarks(text),
            Format::Plain => plain::landmarks(text),
            Format::Latex | Format::Derivation => Vec::new(),
        };
        let mut known = known.into_iter().peekable();
        let (mut prose, mut at) = (0, 0);
        while !self.budget.is_spent() {
            while known.next_if(|landmark| landmark.span.start < at).is_some() {}
            let limit = known.peek().map_or(text.len(), |landmark| landmark.span.start);
            let Some(landmark) = self.find(&mut at, limit).or_else(|| known.next()) else { break };
            self.prose(prose..landmark.span.start);
            (prose, at) = (landmark.span.end, at.max(landmark.span.end));
            self.visit(landmark);
        }
        self.prose(prose..text.len());
    }

    /// The next landmark before `limit` that a character gives away. Moves `at` past its first token.
    fn find(&mut self, at: &mut usize, limit: usize) -> Option<Landmark> {
        let is_sign = |byte| matches!(byte, &b'$' | b'\\' | b'%' | b'<' | b':' | b'{');
        while let Some(distance) = self.text.as_bytes().get(*at..limit)?.iter().position(is_sign) {
            let start = *at + distance;
            *at = start + tex::token(&self.text[start..]).len();
            if let Some(landmark) = self.landmark(start) {
                return Some(landmark);
            }
            *at = limit.min(*at);
        }
        None
    }

    fn landmark(&mut self, at: usize) -> Option<Landmark> {
        let (text, format) = (self.text, self.format);
        match text.as_bytes()[at] {
            b'$' | b'\\' => {
                let delimiters = Delimiters { text, format, doubled: self.escaping.is_doubled(), macros: &self.macros };
                let formula = delimiters.formula(at);
                let command = if format == Format::Latex { latex::landmark } else { latex::structure };
                formula
                    .or_else(|| self.macros.define_at(text, at).map(Landmark::hidden(at)))
                    .or_else(|| command(text, at))
            }
            b'%' if format == Format::Latex || tex::starts_line(text, at) => latex::structure(text, at),
            _ if self.is_markdown() || format == Format::Plain => markdown::landmark(text, at),
            _ => None,
        }
    }

    fn visit(&mut self, Landmark { span, mark }: Landmark) {
        match mark {
            Mark::Display(inside) => self.display(inside),
            Mark::Inline(inside) => {
                if let Some(formula) = self.formula(inside) {
                    self.push(Content::Inline(formula));
                }
            }
            Mark::Unclosed if std::mem::take(&mut self.ignore_next) => {}
            Mark::Unclosed => {
                let message =
                    format!("this `{}` is never closed, so its display is not checked", &self.text[span.clone()]);
                self.complain(span, message, false);
            }
            Mark::Hidden => {}
            Mark::Preamble => drop(self.macros.learn(&self.text[span])),
            Mark::Comment(inside) => self.comment(inside),
            Mark::Heading(title) => self.heading(&self.text[title]),
            Mark::Open(passage) => {
                if let Some(passage) = passage {
                    self.end_announced();
                    self.push(Content::Begin(passage));
                }
                self.outline.enclose(passage);
            }
            Mark::Close => {
                let ended = self.outline.end_enclosed();
                self.end(ended);
            }
            Mark::Lead(passage) => self.announce(passage),
            Mark::Input { names, required } => names.iter().for_each(|name| self.input(name, required, &span)),
        }
    }

    fn push(&mut self, content: Content<'a>) {
        self.document.blocks.push(Block { cell: self.cell, content });
    }

    fn complain(&mut self, span: Span, message: String, fatal: bool) {
        self.document.problems.push(Problem { cell: self.cell, span, message, fatal });
    }

    fn prose(&mut self, span: Span) {
        if let Some(words) = self.text.get(span).filter(|words| !words.is_empty()) {
            self.push(Content::Prose(words));
        }
    }

    fn display(&mut self, inside: Span) {
        let Some(formula) = self.formula(inside) else { return };
        if std::mem::take(&mut self.ignore_next) {
            return;
        }
        if let Some(brace) = tex::unbalanced_brace(formula.text()) {
            self.complain(formula.locate(brace..brace + 1), "this brace has no partner".into(), false);
        }
        self.push(Content::Display(formula));
    }

    /// The formula at `inside`, unless it is empty or its macros run away.
    fn formula(&mut self, inside: Span) -> Option<Formula<'a>> {
        let (formula, comments) = tidy(self.text, inside, self.escaping, &mut self.macros);
        comments.into_iter().for_each(|comment| self.comment(comment));
        self.expanded(formula)
    }

    fn expanded(&mut self, formula: Formula<'a>) -> Option<Formula<'a>> {
        let expanded = expand(formula, &self.macros, &mut self.budget);
        let formula = expanded.map_err(|runaway| self.complain(runaway.call, runaway.message, true)).ok()?;
        (!formula.text().trim().is_empty()).then_some(formula)
    }

    /// Obeys a comment that starts with `sumwise:`. Each of its lines is one directive.
    fn comment(&mut self, inside: Span) {
        const PREFIX: &str = "sumwise:";
        let comment = self.text[inside.clone()].trim_start_matches(|c: char| c.is_whitespace() || "%-".contains(c));
        if !comment.starts_with(PREFIX) {
            return;
        }
        let mut end = inside.end - comment.len();
        for line in comment.split_inclusive('\n') {
            end += line.len();
            let directive = line.trim_start().trim_start_matches(PREFIX).trim_start();
            let span = end - directive.len()..end - directive.len() + directive.trim_end().len();
            if directive.split_whitespace().next() == Some("ignore") {
                self.ignore_next = true;
                continue;
            }
            let mut formula = Formula::new(self.text);
            formula.copy(span);
            if let Some(formula) = self.expanded(formula) {
                self.push(Content::Declaration(formula));
            }
        }
    }

    fn input(&mut self, name: &str, required: bool, span: &Span) {
        match self.macros.input(name, &mut self.inputs) {
            Err(refusal) if required => self.complain(span.clone(), refusal.message, refusal.fatal),
            _ => {}
        }
    }

    fn heading(&mut self, title: &'a str) {
        self.end_announced();
        self.push(Content::Heading(title));
        if let Some(passage) = outline::announced(title) {
            self.announce(passage);
        }
    }

    fn announce(&mut self, passage: Passage) {
        self.end_announced();
        self.outline.announce(passage);
        self.push(Content::Begin(passage));
    }

    fn end_announced(&mut self) {
        let ended = self.outline.end_announced();
        self.end(ended);
    }

    fn end(&mut self, passages: impl IntoIterator<Item = Passage>) {
        passages.into_iter().for_each(|passage| self.push(Content::End(passage)));
    }
}
