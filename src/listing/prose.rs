//! What stands between displays, for the formats that typeset: paragraphs, and declarations as sentences.

use super::{Block, Listing, Phrase, Row, Status};
use crate::syntax::{Chain, Connective, Declaration, Form, Joined, Notation, Times, Tree, print, typeset_width};

/// A relation wider than this, in points, is displayed and not set in its sentence.
const WIDEST_INLINE: usize = 170;

pub enum Part<'a> {
    /// A declaration for the checker, which readers don't see.
    Directive(&'a Declaration),
    Paragraph(Vec<Phrase>),
    Display(std::borrow::Cow<'a, [Row]>),
    Verbatim(&'a str),
}

pub fn parts(listing: &Listing) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for run in listing.blocks.chunk_by(|a, b| matches!((a, b), (Block::Declaration(_), Block::Declaration(_)))) {
        let declarations =
            run.iter().filter_map(|block| if let Block::Declaration(it) = block { Some(it) } else { None });
        parts.extend(declarations.clone().map(Part::Directive));
        let declarations: Vec<_> = declarations.collect();
        for group in declarations.chunk_by(|a, b| matches!((a, b), (Declaration::Let(_), Declaration::Let(_)))) {
            declare(group, &mut parts);
        }
        parts.extend(match run {
            [Block::Paragraph(phrases)] if !phrases.is_empty() => Some(Part::Paragraph(phrases.clone())),
            [Block::Steps(rows)] => Some(Part::Display(rows.into())),
            [Block::Unreadable(source)] => Some(Part::Verbatim(source)),
            _ => None,
        });
    }
    parts
}

/// Adds one declaration, or several definitions, as a sentence in the paragraph of those before it.
fn declare(group: &[&Declaration], parts: &mut Vec<Part>) {
    let chains = |declaration: &&Declaration| {
        if let Declaration::Let(formula) = declaration { formula.chains.clone() } else { Vec::new() }
    };
    let (sentence, display) = match group {
        [declaration] => sentence(declaration),
        _ => stated("Let", &group.iter().flat_map(chains).collect::<Vec<_>>()),
    };
    match parts.last_mut() {
        Some(Part::Paragraph(phrases)) => phrases.extend([words(" ")].into_iter().chain(sentence)),
        _ => parts.push(Part::Paragraph(sentence)),
    }
    parts.extend(display.map(|rows| Part::Display(rows.into())));
}

/// A declaration in words, and the display that ends them if it is long.
pub fn sentence(declaration: &Declaration) -> (Vec<Phrase>, Option<Vec<Row>>) {
    let named = |names: &[Tree], one: &str, many: &str| {
        let mut phrases = vec![words("Let ")];
        for (at, name) in names.iter().enumerate() {
            phrases.push(words(if at == 0 {
                ""
            } else if at + 1 == names.len() {
                " and "
            } else {
                ", "
            }));
            phrases.push(Phrase::Math(name.clone()));
        }
        phrases.push(words(&format!(" be {}", if names.len() == 1 { one } else { many })));
        phrases
    };
    let mut phrases = match declaration {
        Declaration::Let(formula) => return stated("Let", &formula.chains),
        Declaration::Assume(formula) => return stated("Assume", &formula.chains),
        Declaration::Invertible(matrix) => {
            vec![words("Assume that "), Phrase::Math(matrix.clone()), words(" is invertible")]
        }
        Declaration::Integer(names) => named(names, "an integer", "integers"),
        Declaration::Function(names) => named(names, "a function", "functions"),
        Declaration::Random(names) => named(names, "random", "random"),
        Declaration::Independent(names) => named(names, "independent", "independent"),
        Declaration::Shaped { names, rows, columns: None } => {
            [named(names, "a vector of length ", "vectors of length "), vec![Phrase::Math(rows.clone())]].concat()
        }
        Declaration::Shaped { names, rows, columns: Some(columns) } => {
            let size = vec![Joined::new(Times::Beside, rows.clone()), Joined::new(Times::Cross, columns.clone())];
            [named(names, "a matrix of size ", "matrices of size "), vec![Phrase::Math(Form::Product(size).into())]]
                .concat()
        }
    };
    phrases.push(words("."));
    (phrases, None)
}

fn stated(verb: &str, chains: &[Chain]) -> (Vec<Phrase>, Option<Vec<Row>>) {
    let mut phrases = vec![words(verb)];
    let mut width = 0;
    for (at, chain) in chains.iter().enumerate() {
        let links = chain.links.iter().filter_map(|link| Some(Joined::new(link.comparison, link.side.clone().ok()?)));
        let Some(Ok(first)) = chain.first.clone() else { continue };
        let relation = Tree::from(Form::Compared(first.into(), links.collect()));
        width = width.max(typeset_width(&print(&relation, Notation::Latex, usize::MAX)));
        phrases.push(words(match chain.connective {
            _ if at == 0 => " ",
            Connective::For => " for ",
            Connective::Or => " or ",
            _ => " and ",
        }));
        phrases.push(Phrase::Math(relation));
    }
    if width > WIDEST_INLINE {
        return (vec![words(verb)], super::render::rows(chains, |_| Status::Given));
    }
    phrases.push(words("."));
    (phrases, None)
}

fn words(text: &str) -> Phrase {
    Phrase::Text(text.into())
}
