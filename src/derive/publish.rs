//! A derivation as its readers get it: a listing, plain steps, or JSON.

use serde_json::{Map, Value as Json, json};

use super::page::Item;
use super::words::{Words, sentence};
use super::{Derivation, Estimate, Nature, Value};
use crate::laws::{Law, LawSet};
use crate::listing::{Block, Listing, Phrase, Row, Status};
use crate::syntax::{
    Comparison, Connective, Declaration, Dialect, Formula, Notation, Writer, parse_expression, show, show_condition,
    show_relation, write_statement,
};
use crate::term::{Relation, Sign, Term};

/// One proved step, in Unicode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DerivedStep {
    /// An expression, or equations joined by `and`.
    pub lhs: String,
    /// `=`, `⟺` or an inequality.
    pub relation: char,
    pub rhs: String,
    pub laws: Vec<Law>,
}

impl Derivation {
    /// Each unknown, as the task spelled it, with its value or with the derivative by it. A value may have other
    /// unknowns in it, and names that the listing defines.
    pub fn solution(&self) -> Vec<(String, String)> {
        self.results.roots.iter().map(|root| (root.unknown.key.clone(), text(&root.value))).collect()
    }

    /// What the result needs beyond what was given.
    pub fn conditions(&self) -> Vec<String> {
        self.conditions.iter().map(|condition| show_condition(condition, Notation::Unicode)).collect()
    }

    /// What the solution is, if the goal was an optimum and a stationary point was found.
    pub fn nature(&self) -> Option<Nature> {
        self.results.nature
    }

    /// Why the goal wasn't reached, if it wasn't.
    pub fn shortfall(&self) -> Option<&str> {
        self.shortfall.as_deref()
    }

    /// The derivation set out for readers, ending with the values of `estimate` if there is one.
    pub fn listing(&self, estimate: Option<&Estimate>) -> Listing {
        let values = estimate.map(|estimate| Block::Paragraph(self.numbers(estimate)));
        let mut writer = Writer::default();
        Listing { title: None, blocks: self.items.iter().map(|item| block(item, &mut writer)).chain(values).collect() }
    }

    /// "With 20 rows of data, m ≈ 1.3333333333 and c = 2."
    fn numbers(&self, estimate: &Estimate) -> Vec<Phrase> {
        let rows = if estimate.rows == 1 { "one row".into() } else { format!("{} rows", estimate.rows) };
        let values =
            self.results.roots.iter().zip(&estimate.values).map(|(root, value)| Number(&root.unknown.term, value));
        sentence("With {} of data, {}.", &[&rows.as_str(), &values.collect::<Vec<_>>()])
    }

    pub fn steps(&self) -> Vec<DerivedStep> {
        let mut steps = Vec::new();
        let mut follow = |mut lhs: String, links: &mut dyn Iterator<Item = (char, String, LawSet)>| {
            for (relation, rhs, laws) in links {
                let lhs = std::mem::replace(&mut lhs, rhs.clone());
                steps.push(DerivedStep { lhs, relation, rhs, laws: laws.iter().collect() });
            }
        };
        for item in &self.items {
            match item {
                Item::Chain(chain) => follow(
                    text(&chain.first),
                    &mut chain
                        .links
                        .iter()
                        .map(|(sign, side, laws)| (Comparison::Plain(*sign).symbol(), text(side), *laws)),
                ),
                Item::Solving(solving) => follow(
                    system_text(&solving.first),
                    &mut solving.rows.iter().map(|(system, laws)| ('⟺', system_text(system), *laws)),
                ),
                _ => {}
            }
        }
        steps
    }

    /// One JSON object, with the values of `estimate` if there is one.
    pub fn json(&self, estimate: Option<&Estimate>) -> String {
        let step = |step: DerivedStep| {
            let laws: Vec<_> = step.laws.iter().map(|law| law.name()).collect();
            json!({"lhs": step.lhs, "relation": step.relation, "rhs": step.rhs, "laws": laws})
        };
        let definitions = self.items.iter().filter_map(|item| match item {
            Item::Let(name, body) => Some((text(name), Json::from(text(body)))),
            _ => None,
        });
        let mut object = json!({
            "steps": self.steps().into_iter().map(step).collect::<Vec<_>>(),
            "definitions": definitions.collect::<Map<_, _>>(),
            "solution": self.solution().into_iter().map(|(key, value)| (key, value.into())).collect::<Map<_, _>>(),
            "conditions": self.conditions(),
            "nature": self.nature().unwrap_or(Nature::Unknown).name(),
        });
        if let Some(Estimate { rows, values, .. }) = estimate {
            object["rows"] = json!(rows);
            object["values"] = values.iter().map(|value| (&value.key, value.value)).collect();
            object["exact"] = values.iter().filter_map(|value| Some((&value.key, value.exact.as_deref()?))).collect();
        }
        if let Some(reason) = self.shortfall() {
            object["shortfall"] = reason.into();
        }
        format!("{object:#}\n")
    }
}

/// An unknown with its value on some data.
struct Number<'a>(&'a Term, &'a Value);

impl Words for Number<'_> {
    fn add_to(&self, pieces: &mut Vec<Phrase>) {
        let Number(unknown, Value { value, exact, .. }) = self;
        let scientific = format!("{value:.10e}");
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        let shortest = |digits: &str| digits.parse::<f64>().unwrap_or_default().to_string();
        let is_plain = *value == 0.0 || (1e-4..1e11).contains(&value.abs());
        let rounded = if is_plain { shortest(&scientific) } else { format!("{} × 10^({exponent})", shortest(digits)) };
        let is_exact = exact.is_some() && scientific.parse() == Ok(*value);
        let relation = format!("{} {} {rounded}", text(unknown), if is_exact { '=' } else { '≈' });
        pieces.push(parse_expression(&relation, Dialect::Mixed).map_or(Phrase::Text(relation), Phrase::Math));
    }
}

fn block(item: &Item, writer: &mut Writer) -> Block {
    let proved = |laws: &LawSet| Status::Proved(laws.iter().collect());
    match item {
        Item::Prose(pieces) => Block::Paragraph(pieces.clone()),
        Item::Given(declaration) => Block::Declaration(declaration.clone()),
        Item::Let(name, body) => Block::Declaration(Declaration::Let(Formula::relation(
            writer.write(name),
            Comparison::EQUAL,
            writer.write(body),
        ))),
        Item::Assume(statement) => Block::Declaration(write_statement(statement)),
        Item::Chain(chain) => {
            let mut first = Some(writer.write(&chain.first));
            let row = |(sign, side, laws): &(Sign, Term, LawSet)| Row {
                connective: Connective::None,
                left: first.take(),
                right: Some((Comparison::Plain(*sign), writer.write(side))),
                status: proved(laws),
            };
            Block::Steps(chain.links.iter().map(row).collect())
        }
        Item::Solving(solving) => {
            let mut all = rows(&solving.first, Connective::None, Status::Given, writer);
            for (system, laws) in &solving.rows {
                all.extend(rows(system, Connective::Equivalent, proved(laws), writer));
            }
            Block::Steps(all)
        }
    }
}

/// A row for each equation of a system. The last bears its status.
fn rows(system: &[Relation], arrow: Connective, status: Status, writer: &mut Writer) -> Vec<Row> {
    let row = |(place, equation): (usize, &Relation)| Row {
        connective: if place == 0 { arrow } else { Connective::And },
        left: Some(writer.write(&equation.lhs)),
        right: Some((Comparison::Plain(equation.sign), writer.write(&equation.rhs))),
        status: if place + 1 == system.len() { status.clone() } else { Status::Given },
    };
    system.iter().enumerate().map(row).collect()
}

fn text(term: &Term) -> String {
    show(term, Notation::Unicode)
}

fn system_text(system: &[Relation]) -> String {
    system.iter().map(|equation| show_relation(equation, Notation::Unicode)).collect::<Vec<_>>().join(" and ")
}
