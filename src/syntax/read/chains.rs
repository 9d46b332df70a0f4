//! Cuts a formula into chains and sides. Each side is then parsed alone, so that a fault costs only that side.
//!
//! The tokens outside all brackets are content, relation signs, or part of a *gap*: layout, punctuation, arrows and
//! words. A gap between two pieces of content either ends the chain or is passed over.

use std::ops::Range;

use super::blanked::Blanked;
use super::token::{Kind, Layout, Token};
use super::vocabulary::connective;
use super::{brackets, parse_side};
use crate::finding::Span;
use crate::syntax::{
    Bracket, By, Chain, Comparison, Connective, Dialect, Formula, Link, Note, Plus, Separator, Side, SyntaxError,
};

pub fn formula(text: &str, tokens: &mut [Token], dialect: Dialect) -> Formula {
    let blanked = brackets::pair(tokens, Kind::NOTHING);
    let (items, labels) = outline(tokens);
    let mut cutter = Cutter {
        text,
        tokens,
        blanked,
        dialect,
        chains: Vec::new(),
        current: 0,
        side: None,
        awaits_side: false,
        gap: Gap::default(),
        first_column: 0,
        is_aside: false,
        owners: Vec::new(),
        latest_owner: None,
    };
    for (at, item) in items.iter().enumerate() {
        cutter.step(item, items.get(at + 1));
    }
    cutter.finish_side();
    cutter.keep_remarks();
    Formula { chains: cutter.chains, labels }
}

/// A token outside all brackets, or a whole bracket.
struct Item<'a> {
    kind: Kind<'a>,
    tokens: Range<usize>,
    row: usize,
    column: usize,
    /// A relation sign follows on this row, with no wide space or arrow before it.
    sign_ahead: bool,
    /// No comma stands between it and that sign.
    next_to_sign: bool,
    /// Only layout and punctuation follow it on this row.
    ends_row: bool,
}

/// The items of a formula, and its labels.
fn outline<'a>(tokens: &[Token<'a>]) -> (Vec<Item<'a>>, Vec<(String, usize)>) {
    let (mut items, mut labels) = (Vec::with_capacity(tokens.len()), Vec::new());
    let (mut row, mut column, mut next) = (0, 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Layout(Layout::Row | Layout::Newline) => (row, column) = (row + 1, 0),
            Kind::Layout(Layout::Column) => column += 1,
            Kind::Label(label) => labels.push((label.into(), row)),
            _ => {}
        }
        if at >= next && !matches!(token.kind, Kind::Label(_) | Kind::Layout(Layout::Nothing)) {
            next = at + token.reach + 1;
            let (kind, tokens) = (token.kind, at..next);
            items.push(Item { kind, tokens, row, column, sign_ahead: false, next_to_sign: false, ends_row: false });
        }
    }
    look_ahead(&mut items);
    (items, labels)
}

fn look_ahead(items: &mut [Item]) {
    let (mut sign_ahead, mut next_to_sign, mut ends_row, mut at_sign) = (false, false, true, false);
    for item in items.iter_mut().rev() {
        (item.sign_ahead, item.next_to_sign, item.ends_row) = (sign_ahead, next_to_sign, ends_row);
        match item.kind {
            Kind::Layout(Layout::Row | Layout::Newline) => (sign_ahead, ends_row, at_sign) = (false, true, false),
            Kind::Compare(_) => (sign_ahead, next_to_sign, ends_row, at_sign) = (true, true, false, true),
            Kind::Layout(Layout::Space) => sign_ahead &= at_sign,
            Kind::Layout(_) | Kind::Period | Kind::By(_) => {}
            Kind::Separator(Separator::Comma | Separator::Semicolon) => next_to_sign = at_sign,
            Kind::Connect(_) => sign_ahead = false,
            Kind::Text(words) if connective(words).is_some() => (sign_ahead, ends_row) = (false, false),
            _ => (ends_row, at_sign) = (false, false),
        }
    }
}

/// What has been passed since the last content or sign.
#[derive(Default)]
struct Gap<'a> {
    row: bool,
    column: bool,
    space: bool,
    punctuation: Option<Kind<'a>>,
    connective: Option<(Connective, Span)>,
    /// The words since the last row ended.
    words: String,
}

struct Cutter<'t, 'a> {
    text: &'a str,
    tokens: &'t [Token<'a>],
    blanked: Blanked,
    dialect: Dialect,
    chains: Vec<Chain>,
    /// The chain that is being read.
    current: usize,
    /// The tokens of the side that is being read.
    side: Option<Range<usize>>,
    /// The last link has no side yet.
    awaits_side: bool,
    gap: Gap<'a>,
    /// The column in which the current chain starts.
    first_column: usize,
    /// The rest of this row only qualifies or explains its start.
    is_aside: bool,
    /// For each column, the chain that a row goes on with if it starts with a sign there.
    owners: Vec<Option<usize>>,
    /// The chain to go on with in a column that has had no sign.
    latest_owner: Option<usize>,
}

impl<'a> Cutter<'_, 'a> {
    fn span(&self, item: &Item) -> Span {
        self.tokens[item.tokens.start].start..self.tokens[item.tokens.end - 1].end
    }

    fn last_link(&mut self) -> Option<&mut Link> {
        self.chains.get_mut(self.current)?.links.last_mut()
    }

    fn has_link(&self) -> bool {
        self.chains.get(self.current).is_some_and(|chain| !chain.links.is_empty())
    }

    fn last_kind(&self) -> Option<Kind<'a>> {
        self.side.as_ref().map(|side| self.tokens[side.end - 1].kind)
    }

    /// Whether the side so far could end here.
    fn after_operand(&self) -> bool {
        self.last_kind().is_some_and(Kind::ends_operand)
    }

    fn step(&mut self, item: &Item<'a>, next: Option<&Item>) {
        let is_argument = self.last_kind().is_some_and(|kind| kind.arguments() > 0);
        match item.kind {
            Kind::Layout(Layout::Row | Layout::Newline) => {
                self.keep_remarks();
                self.gap = Gap { row: true, column: false, space: false, ..std::mem::take(&mut self.gap) };
                self.is_aside = false;
            }
            Kind::Layout(Layout::Column) => self.gap.column = true,
            Kind::Layout(_) => self.gap.space = true,
            _ if is_argument => self.content(item),
            Kind::Period | Kind::Separator(Separator::Comma | Separator::Semicolon | Separator::Colon) => {
                self.gap.punctuation = Some(item.kind);
            }
            Kind::Connect(connective) => self.connect(connective, item),
            Kind::Compare(Comparison::Other('→')) if item.sign_ahead && (self.has_link() || self.side.is_none()) => {
                self.connect(Connective::Implies, item);
            }
            Kind::Compare(comparison) => self.sign(comparison, item),
            Kind::Plus(Plus::Other('∧')) if item.sign_ahead && self.has_link() => self.connect(Connective::And, item),
            Kind::Plus(Plus::Other('∨')) if item.sign_ahead && self.has_link() => self.connect(Connective::Or, item),
            Kind::By(laws) => self.by(laws, item),
            Kind::Reference(_) => self.remark(item, &self.text[self.span(item)]),
            Kind::Text(words) if self.is_phrase(words, item, next) => self.remark(item, words),
            Kind::Open(Bracket::Round | Bracket::Square) if self.is_set_apart(item) => {
                self.remark(item, &self.text[self.span(item)]);
            }
            _ => self.content(item),
        }
    }

    /// Whether a bracket is a remark at the end of its row, such as `\quad (3)`.
    fn is_set_apart(&self, item: &Item) -> bool {
        let gap = &self.gap;
        item.tokens.len() > 1 && item.ends_row && self.after_operand() && !gap.row && (gap.space || gap.column)
    }

    /// Whether `\text{words}` is prose, and not a name such as `\text{sample size}`.
    fn is_phrase(&self, words: &str, item: &Item, next: Option<&Item>) -> bool {
        let next = next.map_or(Kind::NOTHING, |next| next.kind);
        if next.is_script()
            || (self.awaits_side && self.side.is_none())
            || (self.side.is_some() && !self.after_operand())
        {
            return false;
        }
        if connective(words).is_some()
            || words.trim_end().ends_with(':')
            || self.gap.connective.is_some() && item.ends_row
        {
            return true;
        }
        let gap = &self.gap;
        let is_apart = gap.space || gap.column || gap.punctuation.is_some();
        let is_operand = matches!(next, Kind::Compare(_) | Kind::Plus(_) | Kind::Times(_) | Kind::Open(_));
        match words.trim().contains(' ') || words.trim().starts_with('(') {
            _ if self.side.is_none() || is_operand => false,
            true if gap.row => !item.sign_ahead,
            true => is_apart || words.starts_with([' ', ',', '(']),
            false => is_apart && !gap.row && item.ends_row,
        }
    }

    fn connect(&mut self, connective: Connective, item: &Item) {
        // Of "and so", and of words before an arrow, the arrow counts.
        let is_weaker = matches!(connective, Connective::Words | Connective::And) && self.gap.connective.is_some();
        if !is_weaker {
            self.gap.connective = Some((connective, self.span(item)));
        }
    }

    fn remark(&mut self, item: &Item, words: &str) {
        self.connect(
            connective(words).filter(|_| !matches!(item.kind, Kind::Open(_))).unwrap_or(Connective::Words),
            item,
        );
        self.gap.words += if self.gap.words.is_empty() { "" } else { " " };
        self.gap.words += words.trim();
    }

    /// Words that end a row are a remark on its last link. Only a real connective carries over to the next row.
    fn keep_remarks(&mut self) {
        let words = std::mem::take(&mut self.gap.words);
        if self.gap.connective.take_if(|(connective, _)| *connective == Connective::Words).is_some() {
            self.gap.punctuation.get_or_insert(Kind::NOTHING);
        }
        if let Some(chain) = self.chains.get_mut(self.current).filter(|_| !words.is_empty()) {
            chain.links.last_mut().into_iter().for_each(|link| link.notes.extend(notes(&words)));
            chain.words += if chain.words.is_empty() { "" } else { " " };
            chain.words += &words;
        }
    }

    fn by(&mut self, laws: &str, item: &Item) {
        let span = self.span(item);
        let mut start = span.end - laws.len();
        let mut named = Vec::new();
        for law in laws.split_inclusive([',', ' ', '\t']) {
            let name = law.trim_end_matches([',', '.', '\\']).trim_end();
            if !matches!(name, "" | "and") {
                named.push((name.to_string(), start..start + name.len()));
            }
            start += law.len();
        }
        let span = span.start..named.last().map_or(span.end, |(_, last)| last.end);
        self.gap.punctuation.get_or_insert(Kind::NOTHING);
        if let Some(link) = self.last_link() {
            link.by = Some(By { span, laws: named });
        }
    }

    fn sign(&mut self, comparison: Comparison, item: &Item) {
        let sign = self.span(item);
        let is_repeated = self.gap.row && self.awaits_side && self.side.is_none();
        if is_repeated && self.last_link().is_some_and(|link| link.comparison == comparison) {
            // A row ends with the sign with which the next starts.
            self.chains[self.current].links.pop();
            self.awaits_side = false;
        }
        self.finish_side();
        self.keep_remarks();
        let gap = std::mem::take(&mut self.gap);
        if self.chains.is_empty() {
            self.start_chain(Gap::default(), item);
        } else if (gap.row || gap.column && self.chains[self.current].row < item.row) && !self.is_fresh() {
            let owner = self.owners.get(item.column).copied().flatten();
            self.current = owner.or(self.latest_owner.filter(|_| gap.row)).unwrap_or(self.current);
        }
        if !self.is_aside {
            self.owners.resize(self.owners.len().max(item.column + 1), None);
            self.owners[item.column] = Some(self.current);
            self.latest_owner = Some(self.current);
        }
        let over = &self.text[sign.clone()];
        let notes = over.split_once('{').map_or(Vec::new(), |(_, note)| notes(first_argument(note)));
        let side = Err(SyntaxError { span: sign.clone(), message: String::new(), fatal: false });
        self.chains[self.current].links.push(Link { comparison, sign, row: item.row, notes, side, by: None });
        self.awaits_side = true;
    }

    /// Whether the current chain is a first side that stands on a row of its own.
    fn is_fresh(&self) -> bool {
        !self.has_link()
            && matches!(
                self.chains[self.current].connective,
                Connective::None | Connective::Implies | Connective::Equivalent | Connective::And
            )
    }

    fn content(&mut self, item: &Item) {
        let gap = std::mem::take(&mut self.gap);
        let is_case = gap.punctuation == Some(Kind::Separator(Separator::Colon)) && !self.has_link() && item.sign_ahead;
        if is_case && self.side.is_some() {
            self.chains[self.current].case = self.take_side().and_then(Result::ok);
        } else if self.chains.is_empty() || self.breaks(&gap, item) {
            self.finish_side();
            self.start_chain(gap, item);
        }
        self.side.get_or_insert(item.tokens.clone()).end = item.tokens.end;
    }

    /// Whether `item` starts a new chain after `gap`.
    fn breaks(&self, gap: &Gap, item: &Item) -> bool {
        let is_minus = item.kind == Kind::MINUS;
        let is_apart = gap.row || gap.space || gap.column;
        if gap.connective.is_some() {
            return true;
        }
        if !self.after_operand() || !(is_minus || item.kind.starts_operand()) {
            return false;
        }
        match gap.punctuation {
            Some(Kind::Layout(_)) if is_minus => item.sign_ahead && !gap.column,
            Some(_) if is_apart => item.kind != Kind::Dots,
            Some(Kind::Period) => item.sign_ahead && self.has_link(),
            Some(_) => {
                let is_listed =
                    matches!(item.kind, Kind::Number(_) | Kind::Dots) || self.last_kind() == Some(Kind::Dots);
                item.sign_ahead && self.has_link() && (item.next_to_sign || !is_listed)
            }
            None if gap.row => {
                let is_indented = gap.space || item.column > self.first_column;
                if is_minus {
                    item.sign_ahead && self.has_link() && !is_indented
                } else {
                    item.sign_ahead || !(gap.space || gap.column)
                }
            }
            None => item.sign_ahead && (gap.space && (self.has_link() || !is_minus) || gap.column && self.has_link()),
        }
    }

    fn start_chain(&mut self, gap: Gap, item: &Item) {
        let start = self.span(item).start;
        let plain = if gap.row || self.chains.is_empty() { Connective::None } else { Connective::Comma };
        let (connective, connective_span) = gap.connective.unwrap_or((plain, start..start));
        let qualifies =
            matches!(connective, Connective::For | Connective::Where | Connective::ImpliedBy | Connective::Words);
        self.is_aside |= qualifies && !gap.row && !self.chains.is_empty();
        if let Some(link) = self.last_link().filter(|_| !gap.row) {
            link.notes.extend(notes(&gap.words).into_iter().filter(|note| matches!(note, Note::Reference(_))));
        }
        (self.current, self.first_column) = (self.chains.len(), item.column);
        let (words, row) = (gap.words, item.row);
        self.chains.push(Chain { connective, connective_span, words, case: None, row, first: None, links: Vec::new() });
    }

    fn take_side(&mut self) -> Option<Side> {
        let tokens = &self.tokens[self.side.take()?];
        Some(parse_side(self.text, tokens, tokens[0].start, self.dialect).map(|tree| self.blanked.cover(tree)))
    }

    fn finish_side(&mut self) {
        let awaited = std::mem::take(&mut self.awaits_side);
        let side = self.take_side();
        match (self.last_link().filter(|_| awaited), side) {
            (Some(link), Some(side)) => link.side = side,
            (Some(link), None) => {
                let message = format!("expected an expression after `{}`", link.comparison.symbol());
                link.side = Err(SyntaxError { span: link.sign.clone(), message, fatal: false });
            }
            (None, Some(side)) => self.chains[self.current].first = Some(side),
            (None, None) => {}
        }
    }
}

/// What stands before the brace that closes an argument.
fn first_argument(text: &str) -> &str {
    let mut depth = 0;
    let closes = |symbol| {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        depth < 0
    };
    text.split(closes).next().unwrap_or(text)
}

/// The references in a note, or else its words.
fn notes(note: &str) -> Vec<Note> {
    let references = note.split("ref{").skip(1).map(|label| Note::Reference(first_argument(label).into()));
    let references: Vec<_> = references.collect();
    let note = note.trim();
    let wrapped = ["\\text{", "\\mathrm{", "\\mbox{", "\\textrm{"].iter().find_map(|text| note.strip_prefix(text));
    match wrapped.map_or(note, first_argument).trim() {
        _ if !references.is_empty() => references,
        "" => Vec::new(),
        "!" => vec![Note::Demanded],
        words => vec![Note::Words(words.into())],
    }
}
