//! Random claims, made from the grammar in `laws.txt`.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::check::search::plan::pick;
use crate::check::search::tests::table;

/// The sorts whose holes count towards the depth, and get brackets.
const RECURSIVE: &str = "spxmva";

/// In bytes. Longer cases cost much more, and are harder to learn from.
const LONGEST_CASE: usize = 200;

const INDEX_LETTERS: [&str; 10] = ["i", "j", "l", "h", "r", "s", "o", "κ", "ι", "ν"];

/// Each can be put for another, or for the next in its list.
const LOOKALIKES: [&[&str]; 16] = [
    &[" + ", " - "],
    &["^2", "^3", "^1"],
    &["2*", "3*", "1*"],
    &["=1}", "=0}", "=2}"],
    &["^{n}", "^{m}", "^{n - 1}", "^{n + 1}"],
    &["x_", "y_", "w_"],
    &["_{i}", "_{j}", "_{k}", "_{1}"],
    &[")*(", ")/("],
    &["\\sum", "\\prod"],
    &["abs(", "("],
    &["^T", "^{-1}", ""],
    &["A", "B", "S"],
    &["Z_", "W_"],
    &["U", "V", "X"],
    &[" ≥ ", " > ", " ≤ "],
    &[" ⟹ ", " ⟺ "],
];

/// Many faults need one construct twice, so half the cases favour the rules that have one of these.
const THEMES: [&str; 16] = [
    "\\Gamma",
    "\\binom",
    "1^{$",
    "\\prod",
    "\\sum",
    "log",
    "abs",
    "\\sqrt",
    "E(",
    "\\det",
    "^{-1}",
    "\\frac{d}",
    "\\delta",
    "sin",
    "assume",
    "$o1",
];

struct Rule {
    left: &'static str,
    right: &'static str,
    is_true: bool,
    is_leaf: bool,
}

pub struct Grammar {
    declarations: Vec<&'static str>,
    rules: FxHashMap<char, Vec<Rule>>,
}

pub struct Case {
    /// The assumptions of its own, and the claim.
    pub lines: String,
    /// Whether it is known to be true.
    pub is_true: bool,
}

impl Grammar {
    pub fn new() -> Self {
        let mut grammar = Grammar { declarations: Vec::new(), rules: FxHashMap::default() };
        let mut section = "";
        for line in table("soundness/laws.txt") {
            if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end_matches(']');
            } else if section == "declarations" {
                grammar.declarations.push(line);
            } else {
                let (left, right) = line.split_once(" ~ ").or(line.split_once(" ? ")).unwrap_or((line, line));
                let is_leaf = !RECURSIVE.chars().any(|sort| line.contains(&format!("${sort}")));
                let rule = Rule { left, right, is_true: !line.contains(" ? "), is_leaf };
                grammar.rules.entry(section.parse().unwrap()).or_default().push(rule);
            }
        }
        grammar
    }

    /// The case, after the declarations. An assumption is left out unless the case has the name that it is about.
    pub fn derivation(&self, case: &Case) -> String {
        let needed = self.declarations.iter().filter_map(|line| match line.split_once("  if ") {
            Some((declaration, name)) => case.lines.contains(name).then_some(declaration),
            None => Some(line),
        });
        needed.chain([case.lines.as_str()]).collect::<Vec<_>>().join("\n")
    }

    /// A true claim, a true claim with one slip in it, or a claim that may take tempting steps.
    pub fn case(&self, seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let theme = rng.bool().then(|| pick(&mut rng, &THEMES));
        let mut maker = Maker { grammar: self, rng, theme, tempted: seed % 4 >= 2, is_true: true };
        let (left, mut right) = loop {
            maker.is_true = true;
            let depth = pick(&mut maker.rng, &[1, 1, 2, 2, 3]);
            let (left, right) = maker.pair('c', depth + 1, &Context { indices: Vec::new(), letters: 0 });
            if left.len() + right.len() <= LONGEST_CASE {
                break (left, right);
            }
        };
        if seed % 4 == 1 {
            right = maker.slip(right);
        }
        Case { lines: format!("{left} {right}").replace("; ", "\n"), is_true: maker.is_true }
    }
}

#[derive(Clone)]
struct Context {
    /// What stands for each index in reach.
    indices: Vec<String>,
    /// How many of [`INDEX_LETTERS`] are taken.
    letters: usize,
}

struct Maker<'a> {
    grammar: &'a Grammar,
    rng: Rng,
    theme: Option<&'static str>,
    tempted: bool,
    is_true: bool,
}

type Pair = (String, String);

impl Maker<'_> {
    fn pair(&mut self, sort: char, depth: u32, context: &Context) -> Pair {
        let wants_leaf = RECURSIVE.contains(sort) && (depth == 0 || self.rng.u8(..5) == 0);
        let fits =
            |rule: &&Rule| (rule.is_true || self.tempted) && (rule.is_leaf == wants_leaf || !RECURSIVE.contains(sort));
        let rules: Vec<&Rule> = self.grammar.rules[&sort].iter().filter(fits).collect();
        let mut rule = pick(&mut self.rng, &rules);
        if wants_leaf && rule.left != rule.right {
            // Most leaves should be plain.
            rule = pick(&mut self.rng, &rules[..rules.len().div_ceil(2)]);
        }
        let themed: Vec<&Rule> =
            rules.into_iter().filter(|rule| self.theme.is_some_and(|theme| rule.left.contains(theme))).collect();
        if !themed.is_empty() && self.rng.bool() {
            rule = pick(&mut self.rng, &themed);
        }
        self.is_true &= rule.is_true;
        let mut holes = FxHashMap::default();
        let mut fill = |template, is_left| self.fill(template, is_left, depth.saturating_sub(1), context, &mut holes);
        (fill(rule.left, true), fill(rule.right, false))
    }

    /// Fills the holes of one side of a rule.
    fn fill(
        &mut self,
        template: &str,
        is_left: bool,
        depth: u32,
        context: &Context,
        holes: &mut FxHashMap<String, Pair>,
    ) -> String {
        let Some((before, after)) = template.split_once('$') else { return template.into() };
        let (hole, mut rest) = after.split_at(if after.starts_with(['I', 'J']) { 1 } else { 2 });
        let mut arguments = Vec::new();
        while let Some((argument, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            arguments.push(self.fill(argument, is_left, depth, context, holes));
            rest = after;
        }
        let parameter = |place: usize| format!("⟦{}⟧", context.indices.len() + place);
        let (left, right) = holes.entry(hole.into()).or_insert_with(|| {
            let mut inner = context.clone();
            inner.indices.extend((0..arguments.len()).map(parameter));
            inner.letters += if arguments.is_empty() { 0 } else { 2 };
            self.hole(hole, depth, &inner)
        });
        let mut text = if is_left { left.clone() } else { right.clone() };
        for (place, argument) in arguments.iter().enumerate() {
            text = text.replace(&parameter(place), argument);
        }
        // In a script, brackets would make a label.
        let is_alone = before.ends_with('{') && rest.starts_with('}') || before.ends_with('(') && rest.starts_with(')');
        let needs_brackets = hole.starts_with(|sort| RECURSIVE.contains(sort)) && text.chars().count() > 1 && !is_alone;
        let text = if needs_brackets { format!("({text})") } else { text };
        format!("{before}{text}{}", self.fill(rest, is_left, depth, context, holes))
    }

    fn hole(&mut self, hole: &str, depth: u32, context: &Context) -> Pair {
        let same = |text: &str| (text.to_owned(), text.to_owned());
        match hole.chars().next().unwrap() {
            'I' => same(INDEX_LETTERS[context.letters]),
            'J' => same(INDEX_LETTERS[context.letters + 1]),
            'i' if context.indices.is_empty() || self.rng.u8(..8) == 0 => {
                same(pick(&mut self.rng, &["k", "k", "z", "1", "n"]))
            }
            'i' => same(&context.indices[self.rng.u32(..context.indices.len() as u32) as usize]),
            sort => self.pair(sort, depth, context),
        }
    }

    fn slip(&mut self, text: String) -> String {
        let places = |list: &'static [&'static str]| {
            let found = list.iter().filter(|part| !part.is_empty()).flat_map(|part| text.match_indices(part));
            found.map(move |(place, part)| (place, part.len(), list))
        };
        let slips: Vec<_> = LOOKALIKES.into_iter().flat_map(places).collect();
        if slips.is_empty() {
            return text;
        }
        self.is_true = false;
        let (place, length, list) = pick(&mut self.rng, &slips);
        let others: Vec<_> = list.iter().copied().filter(|other| *other != &text[place..place + length]).collect();
        format!("{}{}{}", &text[..place], pick(&mut self.rng, &others), &text[place + length..])
    }
}
