//! Writing a counterexample out for a reader.

use super::Search;
use super::survey::Role;
use crate::finding::{Value as Written, Values};
use crate::model::{Cell, Chance, Counterexample, Exhibit, Grain, Monomial, Point, Real, Value};
use crate::syntax::{Notation, show};
use crate::term::{Call, HOLE, Kind, Node, Operator, Range, Spelling, Symbol, Term};

/// The most significant digits of an irrational value.
const DIGITS: usize = 70;

/// The most outcomes for which the sides are listed.
const OUTCOMES: usize = 4;

impl Search<'_> {
    pub(super) fn write_out(&self, found: &Counterexample) -> Values {
        let Exhibit { cells, guesses, sides } = self.question.exhibit(found).unwrap_or_default();
        let mut groups: Vec<Vec<Cell>> = Vec::new();
        for cell in cells {
            let is_same = |group: &&mut Vec<Cell>| {
                group[0].symbol == cell.symbol && group[0].monomial.is_some() == cell.monomial.is_some()
            };
            match groups.iter_mut().rfind(is_same) {
                Some(group) => group.push(cell),
                None => groups.push(vec![cell]),
            }
        }
        groups.sort_by_key(|group| std::cmp::Reverse(self.survey.role(&group[0].symbol).max(Role::Integer)));
        let writer = Writer { point: found.point(), sets: self.find_all(named_set), groups: &groups };
        let opaque = self
            .find_all(|node| if let Node::Call(call) = node { call.opaque.then_some(&call.function) } else { None });
        let shown = groups.iter().filter(|group| group[0].monomial.is_none() || !opaque.contains(&group[0].symbol));
        let mut names: Vec<_> = shown.flat_map(|group| writer.name(group)).collect();
        for (term, value) in &guesses {
            let entry = (text(term), matrix(value, 4));
            if !names.contains(&entry) {
                names.push(entry);
            }
        }
        names.extend(writer.chances());
        let (lhs, rhs) = write_sides(&sides);
        Values { names, lhs, rhs }
    }

    /// The symbols that `select` finds in the claim.
    fn find_all(&self, select: impl Fn(&Node) -> Option<&Symbol>) -> Vec<Symbol> {
        let mut found = Vec::new();
        self.question.claim.sides().for_each(|side| side.each(&mut |part| found.extend(select(part).cloned())));
        found
    }
}

fn named_set(node: &Node) -> Option<&Symbol> {
    match node {
        Node::Big(Operator::Sum | Operator::Product, binder, _) => match &binder.range {
            Range::Over(set) => set.head(),
            Range::Between(..) => None,
        },
        _ => None,
    }
}

/// With as many digits as it takes to tell them apart.
fn write_sides(sides: &[(Value, Value)]) -> (Written, Written) {
    let differ = |(lhs, rhs): &&(Value, Value)| {
        lhs.minus(rhs)
            .is_ok_and(|gap| gap.entries().iter().any(|entry| entry.real().sign().is_some_and(|sign| sign.is_ne())))
    };
    let differing = sides.iter().find(differ);
    let are_apart = |digits: &usize| {
        differing.is_none_or(|(lhs, rhs)| {
            let rounded =
                |value: &Value| value.entries().iter().map(|entry| entry.real().decimal(*digits)).collect::<Vec<_>>();
            rounded(lhs) != rounded(rhs)
        })
    };
    let is_exact = |value: &Value| value.entries().iter().all(|entry| entry.real().is_short());
    let all_exact = sides.iter().all(|(lhs, rhs)| is_exact(lhs) && is_exact(rhs));
    let digits = if all_exact { DIGITS } else { (4..DIGITS).find(are_apart).unwrap_or(DIGITS) };
    let listed =
        if sides.len() > OUTCOMES { differing.or(sides.first()).map_or(sides, std::slice::from_ref) } else { sides };
    let side = |select: fn(&(Value, Value)) -> &Value| {
        alternatives(listed.iter().map(|pair| matrix(select(pair), digits)).collect())
    };
    (side(|pair| &pair.0), side(|pair| &pair.1))
}

fn matrix(value: &Value, digits: usize) -> Written {
    let number = |row, column| Written::Text(format!("{:.digits$}", value.at(row, column).real()));
    match value.shape() {
        (1, 1) => number(0, 0),
        (rows, 1) => Written::List((0..rows).map(|row| number(row, 0)).collect()),
        (rows, columns) => {
            Written::List((0..rows).map(|row| Written::List((0..columns).map(|j| number(row, j)).collect())).collect())
        }
    }
}

/// The values of something random, outcome by outcome: `0 or 1`.
fn alternatives(mut values: Vec<Written>) -> Written {
    fn flat(value: &Written) -> String {
        match value {
            Written::Text(text) => text.clone(),
            Written::List(items) => format!("[{}]", items.iter().map(flat).collect::<Vec<_>>().join(", ")),
        }
    }
    if !values.is_empty() && values.iter().all(|value| *value == values[0]) {
        return values.swap_remove(0);
    }
    Written::Text(values.iter().map(flat).collect::<Vec<_>>().join(" or "))
}

fn text(term: &Term) -> String {
    show(term, Notation::Unicode)
}

fn letter(letters: &str) -> Term {
    Term::name(&Symbol::new(Spelling::plain(letters), Kind::default()))
}

/// Splits cells into runs that agree in `key`, in the order of the keys.
fn split<K: Ord>(cells: &[Cell], key: impl Fn(&Cell) -> K) -> Vec<Vec<Cell>> {
    let mut cells = cells.to_vec();
    cells.sort_by_key(&key);
    cells.chunk_by(|a, b| key(a) == key(b)).map(<[Cell]>::to_vec).collect()
}

struct Writer<'a> {
    point: &'a Point,
    sets: Vec<Symbol>,
    /// The cells of each name.
    groups: &'a [Vec<Cell>],
}

impl Writer<'_> {
    /// One entry for a name, or one for each member of a family whose indices don't run from 1.
    fn name(&self, cells: &[Cell]) -> Vec<(String, Written)> {
        let symbol = &cells[0].symbol;
        if cells[0].monomial.is_none()
            && let Some(list) = self.family(cells, 0)
        {
            return vec![(self.family_name(symbol), list)];
        }
        let members = split(cells, |cell| (cell.indices.clone(), cell.monomial.map(|monomial| monomial.arity)));
        members.iter().map(|cells| (member_name(&cells[0]), self.member(cells))).collect()
    }

    /// x for xᵢ, unless that would be taken for another name.
    fn family_name(&self, symbol: &Symbol) -> String {
        let bare = |symbol: &Symbol| {
            let mut spelling = symbol.spelling().clone();
            [&mut spelling.subscript, &mut spelling.superscript]
                .into_iter()
                .for_each(|script| script.retain(|part| part != HOLE));
            spelling
        };
        let (spelling, holes) = (bare(symbol), symbol.spelling().holes());
        let is_taken = self.groups.iter().any(|group| group[0].symbol != *symbol && bare(&group[0].symbol) == spelling);
        if holes > 0 && (is_taken || !spelling.subscript.is_empty()) {
            let indices = ["i", "j", "k", "l"].into_iter().cycle().take(holes).map(letter).collect();
            return text(&Term::new(Node::Name(symbol.clone(), indices)));
        }
        text(&Term::name(&Symbol::new(spelling, Kind::default())))
    }

    /// Nested lists over the indices from `place` on, if each runs 1, 2, …
    fn family(&self, cells: &[Cell], place: usize) -> Option<Written> {
        if cells.iter().all(|cell| cell.indices.len() <= place) {
            return Some(self.member(cells));
        }
        let members = split(cells, |cell| cell.indices.get(place).copied());
        let list = members.iter().zip(1..).map(|(cells, index)| {
            (cells[0].indices.get(place) == Some(&index)).then(|| self.family(cells, place + 1))?
        });
        list.collect::<Option<_>>().map(Written::List)
    }

    fn member(&self, cells: &[Cell]) -> Written {
        let outcomes = |cells: &[Cell], write: &dyn Fn(&[Cell]) -> Written| {
            alternatives(split(cells, |cell| cell.outcome).iter().map(|cells| write(cells)).collect())
        };
        if self.point.chance.dice_of(&cells[0].symbol).iter().any(|die| die.grain == Grain::Entry) {
            entries(cells, &|cells| outcomes(cells, &|cells| self.entry(cells)))
        } else {
            outcomes(cells, &|cells| entries(cells, &|cells| self.entry(cells)))
        }
    }

    fn value(&self, cell: &Cell) -> Real {
        self.point.get(cell).unwrap_or(Real::ZERO)
    }

    /// A number, a set, or the polynomial that has these cells for its coefficients.
    fn entry(&self, cells: &[Cell]) -> Written {
        let value = self.value(&cells[0]);
        Written::Text(match value.whole() {
            _ if cells[0].monomial.is_some() => {
                text(&Term::sum(cells.iter().filter_map(|cell| self.monomial(cell)).collect()))
            }
            Some(size) if self.sets.contains(&cells[0].symbol) => {
                format!("{{{}}}", (1..=size).map(|element| element.to_string()).collect::<Vec<_>>().join(", "))
            }
            _ => value.to_string(),
        })
    }

    fn monomial(&self, cell: &Cell) -> Option<Term> {
        let (Monomial { arity, power, argument }, value) = (cell.monomial?, self.value(cell));
        let is_negative = value.sign().filter(|sign| sign.is_ne())?.is_lt();
        let size = if is_negative { -&value } else { value };
        let coefficient = size.exact().map_or_else(|| letter(&size.to_string()), Term::number);
        let base = argument
            .map_or_else(|| Term::product(parameters(arity)), |place| parameters(arity).swap_remove(place.into()));
        let power = [None, Some(base.clone())]
            .get(usize::from(power))
            .cloned()
            .unwrap_or_else(|| Some(base.pow(Term::number(power))));
        let term = Term::product((size != Real::ONE).then_some(coefficient).into_iter().chain(power).collect());
        Some(if is_negative { -term } else { term })
    }

    /// How the outcomes of the random variables fall, unless they are all constant.
    fn chances(&self) -> Option<(String, Written)> {
        let varies = |cells: &&Vec<Cell>| {
            cells.iter().any(|cell| self.value(cell) != self.value(&Cell { outcome: 0, ..cell.clone() }))
        };
        let random: Vec<&Vec<Cell>> = self.groups.iter().filter(varies).collect();
        let Chance { odds, .. } = self.point.chance;
        let chances: Vec<_> = (0..odds.len()).map(|face| self.point.chance.probability(face).to_string()).collect();
        let chances = match &chances[..] {
            [first, rest @ ..] if rest.iter().all(|chance| chance == first) => format!("{first} each"),
            _ => chances.join(" and "),
        };
        let mut throws: Vec<(_, Vec<String>)> = Vec::new();
        for cell in random.iter().flat_map(|cells| cells.iter()) {
            for die in self.point.chance.dice_of(&cell.symbol) {
                let (throw, name) = (die.thrown_for(cell), member_name(cell));
                match throws.iter_mut().find(|(known, _)| *known == throw) {
                    Some((_, names)) if names.contains(&name) => {}
                    Some((_, names)) => names.push(name),
                    None => throws.push((throw, vec![name])),
                }
            }
        }
        let manner = match &throws[..] {
            [] => return None,
            [(_, names)] if names.len() == 1 => String::new(),
            [_] => " (one draw for all)".into(),
            _ if throws.iter().all(|(_, names)| names.len() == 1) => " (independent draws)".into(),
            _ => {
                let draws: Vec<_> = throws.iter().map(|(_, names)| names.join(" and ")).collect();
                format!(" (one draw for {})", draws.join(", another for "))
            }
        };
        Some(("chances".into(), Written::Text(chances + &manner)))
    }
}

/// The entries of a matrix by rows, of a vector in one list, and of a number alone.
fn entries(cells: &[Cell], write: &dyn Fn(&[Cell]) -> Written) -> Written {
    let Some(shape) = &cells[0].symbol.kind().shape else { return write(cells) };
    let row = |cells: &Vec<Cell>| {
        if shape.columns == Term::number(1) {
            return write(cells);
        }
        Written::List(split(cells, |cell| cell.entry.1).iter().map(|cells| write(cells)).collect())
    };
    Written::List(split(cells, |cell| cell.entry.0).iter().map(row).collect())
}

fn parameters(arity: u16) -> Vec<Term> {
    let numbered = |place: u16| {
        let spelling = Spelling { subscript: vec![place.to_string().into()], ..Spelling::plain("t") };
        Term::name(&Symbol::new(spelling, Kind::default()))
    };
    if arity == 1 { vec![letter("t")] } else { (1..=arity).map(numbered).collect() }
}

/// x₃, or f(t) for a function.
fn member_name(cell: &Cell) -> String {
    let (function, mut arguments) =
        (cell.symbol.clone(), cell.indices.iter().copied().map(Term::number).collect::<Vec<_>>());
    let Some(monomial) = cell.monomial else { return text(&Term::new(Node::Name(function, arguments))) };
    arguments.extend(parameters(monomial.arity));
    text(&Term::new(Node::Call(Call { function, arguments, derivatives: Default::default(), opaque: false })))
}
