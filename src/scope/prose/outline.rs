//! A document as a list of links: each relation sign with its two sides, its neighbours and the words around it.

use super::words::{Lead, Sentence, Voice, denies, hedges, singles_out};
use crate::document::{self, Block, Content, Document, Passage};
use crate::finding::Span;
use crate::syntax::{self, Bracket, Comparison, Connective, Dialect, Form, Note, Times, Tree};
use crate::term::Font;

/// The formula that something was written in.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub cell: Option<usize>,
    pub formula: &'a document::Formula<'a>,
}

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub written: &'a syntax::Side,
    pub parsed: &'a syntax::Formula,
    pub origin: Origin<'a>,
}

impl<'a> Side<'a> {
    pub fn tree(&self) -> Option<&'a Tree> {
        self.written.as_ref().ok()
    }
}

/// One relation sign. Sides and other links are given by their places in the [`Outline`].
pub struct Link<'a> {
    pub comparison: Comparison,
    /// In the text of the right side's formula.
    pub sign: Span,
    /// `None` if a display starts with a sign and nothing came before it.
    pub left: Option<usize>,
    pub right: usize,
    /// The link before it in its chain, which may run over several displays.
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// The last link of the row just before, if both rows have the same left side.
    pub restates: Option<usize>,
    pub connective: Connective,
    pub voice: Voice,
    pub lead: Lead,
    pub inline: bool,
    /// It stands in the statement of a theorem.
    pub in_theorem: bool,
    /// An arrow leads away from it, and none to it.
    pub is_premise: bool,
    /// It is marked `!`.
    pub demanded: bool,
    /// The author says that it isn't exact, or rests on something said in words.
    pub hedged: bool,
    /// The author says that it is false, or asks whether it is.
    pub is_denied: bool,
    /// It is assumed at one value of its index, as the hypothesis of an induction is.
    pub is_instance: bool,
    /// Its section is about things that don't commute.
    pub is_noncommutative: bool,
    pub labels: Vec<&'a str>,
    /// The labels over its sign.
    pub reasons: Vec<&'a str>,
    /// The labels in the words before it.
    pub cited: Vec<&'a str>,
}

impl Link<'_> {
    /// Whether the author vouches for it as it stands, so that it can be held against them.
    pub fn is_meant(&self) -> bool {
        !self.hedged && !self.is_denied
    }

    /// Whether it is what a theorem asserts, and so no fact in the proof.
    pub fn concludes(&self) -> bool {
        self.in_theorem && self.voice == Voice::Plain
    }
}

pub enum Item<'a> {
    /// The links of one formula.
    Links(std::ops::Range<usize>),
    Declaration(Origin<'a>),
    /// A heading, or the start of a theorem or an example.
    Section,
    Proof,
    EndOfProof,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub items: Vec<Item<'a>>,
    pub links: Vec<Link<'a>>,
    pub sides: Vec<Side<'a>>,
}

/// The formula of each block, or an empty one.
pub fn parse(document: &Document) -> Vec<syntax::Formula> {
    let parsed = |block: &Block| match &block.content {
        Content::Display(formula) | Content::Inline(formula) => syntax::parse_formula(formula.text(), Dialect::Latex),
        _ => syntax::Formula::default(),
    };
    document.blocks.iter().map(parsed).collect()
}

impl<'a> Outline<'a> {
    pub fn new(document: &'a Document, formulas: &'a [syntax::Formula]) -> Self {
        let mut reader = Reader::default();
        for (block, formula) in document.blocks.iter().zip(formulas) {
            reader.block(block, formula);
        }
        reader.outline
    }
}

/// The displayed chain last read.
#[derive(Clone, Copy)]
struct Tail {
    first_side: Option<usize>,
    last_side: usize,
    last_link: Option<usize>,
}

#[derive(Default)]
struct Reader<'a> {
    outline: Outline<'a>,
    sentence: Sentence<'a>,
    tail: Option<Tail>,
    in_theorem: bool,
    /// Where the links of the block just read begin.
    latest: usize,
    /// The words since the last display have set a name to a number, so the next one starts another case.
    has_new_value: bool,
}

impl<'a> Reader<'a> {
    fn block(&mut self, block: &'a Block, parsed: &'a syntax::Formula) {
        let origin = |formula| Origin { cell: block.cell, formula };
        let latest = std::mem::replace(&mut self.latest, self.outline.links.len());
        match &block.content {
            Content::Prose(prose) => {
                if let links @ [_, ..] = &mut self.outline.links[latest..] {
                    let (is_denied, is_instance) = (denies(prose), singles_out(prose));
                    for link in links {
                        link.is_denied |= is_denied;
                        link.is_instance |= is_instance && link.voice != Voice::Plain;
                    }
                }
                self.sentence.read(prose);
            }
            Content::Inline(formula) => self.formula(origin(formula), parsed, true),
            Content::Display(formula) => {
                self.formula(origin(formula), parsed, false);
                self.sentence.pass_display(formula.text());
                self.has_new_value = false;
            }
            Content::Declaration(formula) => self.outline.items.push(Item::Declaration(origin(formula))),
            Content::Heading(title) => {
                self.outline.items.push(Item::Section);
                (self.sentence, self.in_theorem) = (Sentence::under(title), false);
            }
            Content::Begin(Passage::Example) => {
                self.outline.items.push(Item::Section);
                (self.sentence, self.in_theorem) = (self.sentence.afresh(), false);
            }
            Content::Begin(passage) => {
                self.in_theorem = *passage == Passage::Theorem;
                match passage {
                    Passage::Theorem => self.outline.items.push(Item::Section),
                    Passage::Proof => self.outline.items.push(Item::Proof),
                    _ => {}
                }
                (self.sentence, self.tail) = (self.sentence.afresh(), None);
            }
            Content::End(Passage::Proof) => self.outline.items.push(Item::EndOfProof),
            Content::End(_) => self.in_theorem = false,
        }
    }

    fn formula(&mut self, origin: Origin<'a>, formula: &'a syntax::Formula, inline: bool) {
        let start = self.outline.links.len();
        if inline && formula.chains.iter().filter_map(|chain| chain.first.as_ref()?.as_ref().ok()).any(is_finite_ring) {
            self.sentence.leave_the_reals();
        }
        for link in formula.chains.iter().flat_map(|chain| &chain.links).filter(|_| inline) {
            match (link.comparison, link.side.as_ref().map(|side| &side.form)) {
                (Comparison::Other('∈'), Ok(Form::Bracket(Bracket::Curly, set))) if is_few_numbers(set) => {
                    self.sentence.hedge()
                }
                (Comparison::EQUAL, Ok(Form::Number(_))) => self.has_new_value = true,
                _ => {}
            }
        }
        let spoken = if !inline && self.sentence.voice == Voice::Case { Voice::Granting } else { self.sentence.voice };
        let mut voice = spoken;
        for (place, chain) in formula.chains.iter().enumerate() {
            let has_alternative = formula.chains.get(place + 1).is_some_and(|next| next.connective == Connective::Or);
            voice = match chain.connective {
                _ if chain.case.is_some() || has_alternative => Voice::Case,
                _ if is_enumeration(chain) => Voice::Qualifying,
                Connective::For => Voice::Qualifying,
                Connective::Where => Voice::Explaining,
                Connective::Or => Voice::Case,
                Connective::Comma | Connective::And => voice,
                _ => spoken,
            };
            self.chain(origin, formula, chain, voice, inline);
        }
        let links = &mut self.outline.links[start..];
        let is_arrow = |link: &Link| matches!(link.connective, Connective::Implies | Connective::Equivalent);
        let premises = links.iter().position(is_arrow).unwrap_or(0);
        links[..premises].iter_mut().for_each(|link| link.is_premise = true);
        if start < self.outline.links.len() {
            self.outline.items.push(Item::Links(start..self.outline.links.len()));
        }
    }

    fn chain(
        &mut self,
        origin: Origin<'a>,
        formula: &'a syntax::Formula,
        chain: &'a syntax::Chain,
        voice: Voice,
        inline: bool,
    ) {
        let aside = inline || matches!(voice, Voice::Qualifying | Voice::Explaining);
        if chain.links.is_empty() && (aside || chain.connective != Connective::None) {
            return;
        }
        let mut tail = match &chain.first {
            Some(first) => {
                let side = self.side(first, formula, origin);
                Some(Tail { first_side: Some(side), last_side: side, last_link: None })
            }
            None if inline => return,
            None => self.tail,
        };
        let is_new_case = self.has_new_value && self.outline.links.len() == self.latest;
        let mut restates = self.restated(chain).filter(|_| !aside && !is_new_case);
        for link in &chain.links {
            let (place, right) = (self.outline.links.len(), self.side(&link.side, formula, origin));
            let previous = tail.and_then(|tail| tail.last_link);
            if let Some(previous) = previous {
                self.outline.links[previous].next = Some(place);
            }
            self.outline.links.push(Link {
                comparison: comparison(link),
                sign: link.sign.clone(),
                left: tail.map(|tail| tail.last_side),
                right,
                previous,
                next: None,
                restates: restates.take(),
                connective: chain.connective,
                voice,
                lead: if place == self.latest || self.sentence.lead == Lead::Listing {
                    self.sentence.lead
                } else {
                    Lead::Silent
                },
                inline,
                in_theorem: self.in_theorem,
                is_premise: false,
                demanded: link.notes.contains(&Note::Demanded),
                hedged: self.sentence.is_hedged() || remarks(link).any(|words| words == "?" || hedges(words)),
                is_denied: self.sentence.warns,
                is_instance: self.sentence.is_inductive() && previous.is_none(),
                is_noncommutative: self.sentence.is_noncommutative(),
                labels: labels(formula, link.row),
                reasons: link.notes.iter().filter_map(reference).collect(),
                cited: self.sentence.cited.clone(),
            });
            let first_side = tail.and_then(|tail| tail.first_side);
            tail = Some(Tail { first_side, last_side: right, last_link: Some(place) });
        }
        if !aside {
            self.tail = tail;
        }
    }

    fn side(&mut self, written: &'a syntax::Side, parsed: &'a syntax::Formula, origin: Origin<'a>) -> usize {
        self.outline.sides.push(Side { written, parsed, origin });
        self.outline.sides.len() - 1
    }

    fn restated(&self, chain: &syntax::Chain) -> Option<usize> {
        let tail = self.tail?;
        let before = self.outline.sides[tail.first_side?].tree()?;
        tail.last_link.filter(|_| chain.first.as_ref().is_some_and(|first| first.as_ref() == Ok(before)))
    }
}

/// `i = 1, …, n`.
fn is_enumeration(chain: &syntax::Chain) -> bool {
    matches!(&chain.links[..], [syntax::Link { side: Ok(Tree { form: Form::List(_), .. }), .. }])
}

/// The inside of {0, 1} or {−1, 1}.
fn is_few_numbers(set: &Tree) -> bool {
    let Form::List(pair) = &set.form else { return false };
    matches!(&pair[..], [_, last] if matches!(last.tree.form, Form::Number(_) | Form::Sum(_)))
}

/// ℤ₇, 𝔽ₚ or ℤ/7ℤ.
fn is_finite_ring(tree: &Tree) -> bool {
    let is_ring = |tree: &Tree| match &tree.form {
        Form::Styled(Font::Blackboard, ring) => matches!(ring.form, Form::Letter('Z' | 'F')),
        _ => false,
    };
    match &tree.form {
        Form::Scripts(scripts) => {
            is_ring(&scripts.base)
                && scripts.sub.iter().any(|order| matches!(order.form, Form::Number(_) | Form::Letter(_)))
        }
        Form::Product(row) => matches!(&row[..], [ring, ideal, ..] if is_ring(&ring.tree) && ideal.by == Times::Slash),
        _ => false,
    }
}

/// An `=` with "def" over it defines.
fn comparison(link: &syntax::Link) -> Comparison {
    let defines = remarks(link).any(|words| matches!(words.trim_end_matches('.'), "def" | "Def" | "df" | "Δ"));
    if defines && link.comparison == Comparison::EQUAL { Comparison::Defines } else { link.comparison }
}

fn remarks(link: &syntax::Link) -> impl Iterator<Item = &str> {
    link.notes.iter().filter_map(|note| match note {
        Note::Words(words) => Some(words.as_str()),
        _ => None,
    })
}

fn reference(note: &Note) -> Option<&str> {
    match note {
        Note::Reference(label) => Some(label),
        _ => None,
    }
}

/// A formula's only label names all its rows.
fn labels(formula: &syntax::Formula, row: usize) -> Vec<&str> {
    match &formula.labels[..] {
        [(label, _)] => vec![label],
        all => all.iter().filter(|(_, at)| *at == row).map(|(label, _)| label.as_str()).collect(),
    }
}
