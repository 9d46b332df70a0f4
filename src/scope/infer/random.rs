//! Which names are random.

use rustc_hash::FxHashSet;

use super::Equal;
use crate::scope::written::items;
use crate::scope::{Scope, head_of};
use crate::syntax::{Chain, Comparison};
use crate::term::{Accent, Node, Spelling, Symbol, Term};

/// How many definitions randomness is followed through, against the order of the page.
const ROUNDS: usize = 3;

type Random = FxHashSet<Spelling>;

/// The arguments of `term`, if it is an expectation or a covariance.
fn operands(term: &Term) -> Vec<&Term> {
    match &**term {
        Node::Expectation(x) => vec![x],
        Node::Covariance(x, y) => vec![x, y],
        _ => Vec::new(),
    }
}

/// The name that `term` is, or is the mean or an entry of.
fn subject(term: &Term) -> Option<&Symbol> {
    match &**term {
        Node::Defined(defined) => subject(defined.mean_of.as_ref()?),
        Node::Entry(vector, ..) => subject(vector),
        Node::Name(symbol, _) => Some(symbol).filter(|symbol| symbol.serial() == 0),
        _ => None,
    }
}

fn stem(spelling: &Spelling) -> Spelling {
    let accents = spelling.accents.iter().copied().filter(|accent| *accent != Accent::Bar).collect();
    Spelling { subscript: Vec::new(), superscript: Vec::new(), accents, ..spelling.clone() }
}

/// X₁, X̄ and Xᵢ are random together with X, though β̂ may be and β not.
fn is_random(symbol: &Symbol, random: &Random) -> bool {
    let spelling = symbol.spelling();
    symbol.kind().random || random.contains(spelling) || (is_data(symbol) && random.contains(&stem(spelling)))
}

/// Letters that are seldom constants.
fn is_data(symbol: &Symbol) -> bool {
    ["X", "Y", "Z", "U", "W", "x", "y", "z", "u", "ε", "ϵ"].contains(&symbol.spelling().letters.as_str())
}

/// A Greek letter without a hat stays a constant, even when an equation is solved for it.
fn is_parameter(symbol: &Symbol) -> bool {
    let spelling = symbol.spelling();
    !spelling.letters.is_ascii() && spelling.accents.is_empty() && !is_data(symbol)
}

/// Whether `term` varies at random. Its moments don't.
fn varies(term: &Term, random: &Random) -> bool {
    let mut found = term.head().is_some_and(|symbol| symbol.serial() == 0 && is_random(symbol, random));
    if operands(term).is_empty() {
        term.each_child(&mut |child| found = found || varies(child, random));
    }
    found
}

fn mark(symbol: &Symbol, random: &mut Random) {
    random.insert(symbol.spelling().clone());
    if is_data(symbol) {
        random.insert(stem(symbol.spelling()));
    }
}

/// E(a) = a and Var(a) = 0 say that a is a constant.
fn constants(equations: &[Equal]) -> FxHashSet<&Symbol> {
    let pairs = equations.iter().flat_map(|sides| sides.windows(2));
    let stated = pairs.filter_map(|pair| match &*pair[0] {
        Node::Expectation(x) if *x == pair[1] => x.head(),
        Node::Covariance(x, y) if x == y && pair[1] == Term::number(0) => x.head(),
        _ => None,
    });
    stated.filter(|symbol| !is_data(symbol)).collect()
}

impl Scope {
    /// A name is random if it stands left of ∼, is the bare argument of a moment, or is defined from one that is.
    /// Where a moment would then have nothing random in it, its estimators and usual letters for data are.
    pub(super) fn find_random(&mut self, chains: &[&Chain], equations: &[Equal]) {
        let mut random = Random::default();
        for chain in chains
            .iter()
            .filter(|chain| chain.links.last().is_some_and(|link| link.comparison == Comparison::Other('∼')))
        {
            let names = chain.first.iter().flatten().flat_map(items).filter_map(|name| self.draft(name));
            names.for_each(|name| subject(&name).into_iter().for_each(|symbol| mark(symbol, &mut random)));
        }
        let (mut moments, mut names) = (Vec::new(), FxHashSet::default());
        for side in equations.iter().flatten() {
            side.each(&mut |part| {
                moments.extend(operands(part));
                names.extend(head_of(part).map(|(symbol, _)| symbol).filter(|symbol| symbol.serial() == 0));
            });
        }
        let constants = constants(equations);
        let is_constant = |symbol: &Symbol| {
            constants.contains(symbol)
                || ["a", "b", "c"].iter().any(|letter| *symbol.spelling() == Spelling::plain(letter))
        };
        for symbol in moments.iter().filter_map(|operand| subject(operand)).filter(|symbol| !is_constant(symbol)) {
            mark(symbol, &mut random);
        }
        spread(equations, &mut random);
        for operand in &moments {
            if !varies(operand, &random) {
                let is_likely = |symbol: &&Symbol| is_data(symbol) || symbol.spelling().accents.contains(&Accent::Hat);
                operand.each(&mut |part| {
                    subject(part).filter(is_likely).into_iter().for_each(|symbol| mark(symbol, &mut random))
                });
            }
        }
        for operand in &moments {
            if let (Node::Call(call), false) = (&***operand, varies(operand, &random)) {
                mark(&call.function, &mut random);
            }
        }
        spread(equations, &mut random);
        for symbol in names.into_iter().filter(|symbol| is_random(symbol, &random)) {
            self.set_kind(symbol.spelling(), |kind| kind.random = true);
        }
    }
}

fn spread(equations: &[Equal], random: &mut Random) {
    for sides in equations.iter().cycle().take(ROUNDS * equations.len()) {
        if let [name, value, ..] = &sides[..]
            && let Node::Name(symbol, _) = &**name
            && !symbol.kind().integer
            && !is_parameter(symbol)
            && !is_random(symbol, random)
            && varies(value, random)
        {
            mark(symbol, random);
        }
    }
}
