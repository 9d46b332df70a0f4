//! Checks a document in place: judges each link by what the text before it has said.

mod attempts;
mod cases;
mod custom;
mod evidence;
mod judge;
mod memory;
mod posing;
mod prover;
mod relevance;
mod rounding;
mod slip;
mod solving;
#[cfg(test)]
mod tests;
mod wording;

use std::cell::RefCell;
use std::ops::Range;

use self::attempts::Attempts;
use self::memory::Trail;
use self::solving::Live;
use crate::document::{Content, Document};
use crate::finding::{Detail, Findings, Problem, Span, Step};
use crate::scope::prose::{Ground, Item, Ledger, Origin, Outline, Voice, parse, role};
use crate::scope::{Fault, Reading, Scope, Stated};
use crate::syntax::{Declaration, Formula, SyntaxError, parse_declaration};
use crate::term::{Fact, Sign};

/// A verdict for each relation sign.
pub fn document(document: &Document, detail: Detail) -> Findings {
    let formulas = parse(document);
    let declarations: Vec<_> = (document.blocks.iter())
        .filter_map(|block| match &block.content {
            Content::Declaration(formula) => Some(parse_declaration(formula.text())),
            _ => None,
        })
        .collect();
    let outline = Outline::new(document, &formulas);
    let mut checker = Checker {
        scope: Scope::for_document(
            &declarations.iter().flatten().collect::<Vec<_>>(),
            &formulas.iter().collect::<Vec<_>>(),
            &Stated::new(document, &formulas),
        ),
        outline: &outline,
        detail,
        ledger: Ledger::default(),
        live: Live::default(),
        attempts: RefCell::default(),
        readings: vec![None; outline.sides.len()],
        trails: vec![None; outline.links.len()],
        steps: vec![None; outline.links.len()],
        judged: vec![false; outline.links.len()],
        problems: Vec::new(),
    };
    checker.run(&declarations);
    Findings { steps: checker.steps.into_iter().flatten().collect(), problems: checker.problems }
}

struct Checker<'a> {
    outline: &'a Outline<'a>,
    detail: Detail,
    scope: Scope,
    ledger: Ledger,
    live: Live,
    attempts: RefCell<Attempts>,
    /// For each side, once it has been resolved.
    readings: Vec<Option<Result<Reading, Fault>>>,
    /// For each link, what its chain has shown up to there.
    trails: Vec<Option<Trail>>,
    steps: Vec<Option<Step>>,
    judged: Vec<bool>,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    fn run(&mut self, declarations: &[Result<Declaration, SyntaxError>]) {
        let mut declarations = declarations.iter();
        for (place, item) in self.outline.items.iter().enumerate() {
            match item {
                Item::Links(links) => self.formula(links.clone(), &self.outline.items[place + 1..]),
                Item::Declaration(origin) => declarations.next().into_iter().for_each(|d| self.declare(*origin, d)),
                Item::Proof => (self.ledger.in_proof, self.live) = (true, Live::default()),
                Item::EndOfProof => self.ledger.in_proof = false,
                Item::Section => {
                    self.ledger.start_section();
                    self.live = Live::default();
                }
            }
        }
    }

    /// Judges a formula, after the `where` clauses that explain it.
    fn formula(&mut self, links: Range<usize>, later: &[Item]) {
        let all = &self.outline.links;
        let explains = |link: &usize| all[*link].voice == Voice::Explaining;
        if !explains(&links.start) {
            let clauses = later.iter().map_while(|item| match item {
                Item::Links(links) if explains(&links.start) => Some(links.clone()),
                _ => None,
            });
            links.clone().chain(clauses.flatten()).filter(explains).for_each(|link| self.visit(link));
        }
        links.for_each(|link| self.visit(link));
    }

    fn visit(&mut self, link: usize) {
        if !std::mem::replace(&mut self.judged[link], true) {
            self.steps[link] = self.step(link);
        }
    }

    /// The meaning of a side.
    fn reading(&mut self, side: usize) -> Result<Reading, Fault> {
        let (scope, written) = (&mut self.scope, self.outline.sides[side]);
        let read = || match written.written {
            Ok(tree) => {
                scope.approach(written.parsed);
                scope.read(tree)
            }
            Err(error) => Err(Fault { span: error.span.clone(), message: error.message.clone(), shapes: false }),
        };
        self.readings[side].get_or_insert_with(read).clone()
    }

    /// Obeys a `sumwise:` comment.
    fn declare(&mut self, origin: Origin, declaration: &Result<Declaration, SyntaxError>) {
        let start = origin.formula.locate(0..1).start;
        let ground = || Ground { cell: origin.cell, start, ..Ground::default() };
        let outcome = match declaration {
            Err(error) => Err(Fault { span: error.span.clone(), message: error.message.clone(), shapes: false }),
            Ok(Declaration::Let(formula)) => self.define(formula, &ground),
            Ok(declaration) => self.scope.statements(declaration).map(|statements| {
                for statement in statements {
                    let id = self.ledger.add_ground(ground());
                    self.ledger.declare(Fact { id, statement });
                }
            }),
        };
        if let Err(fault) = outcome {
            self.problem(origin, fault.span, fault.message, false);
        }
    }

    fn define(&mut self, formula: &Formula, ground: &dyn Fn() -> Ground) -> Result<(), Fault> {
        for chain in &formula.chains {
            let (Some(Ok(left)), [link]) = (&chain.first, &chain.links[..]) else {
                let message = "expected a definition, such as `let x̄ = (1/n)·Σxᵢ`".into();
                return Err(Fault { span: chain.connective_span.clone(), message, shapes: false });
            };
            let right = link.side.as_ref().map_err(|error| Fault {
                span: error.span.clone(),
                message: error.message.clone(),
                shapes: false,
            })?;
            let relation = self.scope.relate(&self.scope.resolve(left)?, Sign::Equal, &self.scope.resolve(right)?)?;
            let (id, role) = (self.ledger.add_ground(ground()), role::of_equation(&relation, &self.ledger));
            self.ledger.add(id, relation, role);
        }
        Ok(())
    }

    fn problem(&mut self, origin: Origin, span: Span, message: String, fatal: bool) {
        self.problems.push(Problem { cell: origin.cell, span: origin.formula.locate(span), message, fatal });
    }
}
