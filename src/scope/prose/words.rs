//! What the words around a formula say about it. Words that aren't listed here, in any language, say nothing.

/// How a sentence brings in a formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    /// It asserts it.
    #[default]
    Plain,
    /// "let", "assume", "define": a hypothesis or a definition.
    Supposing,
    /// "where", just after a display: it explains the names in that display.
    Explaining,
    /// "if", "for example", `H₀:`: it holds in one case only.
    Case,
    /// "if", before a display: a definition in it is worked with for some time, but nothing else holds in general.
    Granting,
    /// `for i = 1, …, n`: it says where the formula before it holds.
    Qualifying,
}

/// How the words since the last display tie a formula to the ones before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lead {
    /// There are none, or just "and".
    #[default]
    Silent,
    /// They say none of the following.
    Neutral,
    /// "hence", "dividing": it follows from them.
    Deducing,
    /// "solve", "such that": it is a new problem.
    Posing,
    /// "solve each of these": so is every row, until the next words.
    Listing,
    /// "for all", "identity": it holds whatever was being solved.
    General,
    /// "otherwise": the case before it is over.
    Otherwise,
    /// "we must show": it is still to be proved.
    Aiming,
}

const SUPPOSING: &[&str] = &["let", "consider", "define", "defining", "denote", "denoting", "where", "given"];
const ASSUMING: &[&str] = &["assume", "assuming", "suppose"];
const CASE: &[&str] = &[
    "if",
    "when",
    "whenever",
    "setting",
    "set",
    "substituting",
    "substitute",
    "choose",
    "choosing",
    "example",
    "case",
    "hypothesis",
    "unless",
];
const ASSERTING: &[&str] =
    &["then", "thus", "hence", "therefore", "so", "obtain", "get", "gives", "yields", "becomes", "have", "follows"];
const EXPLAINING: &[&str] = &["where", "with", "here", "wherein"];
const POSING: &[&str] = &["solve", "solves", "satisfy", "satisfies", "satisfying", "try"];

/// The starts of words for what is done to both sides of an equation.
const MOVES: &[&str] = &[
    "adding",
    "subtract",
    "multipl",
    "divid",
    "simplif",
    "rearrang",
    "cancel",
    "collect",
    "factor",
    "equivalent",
    "i.e",
    "expand",
    "squaring",
    "substitut",
    "plug",
    "rewrit",
    "becom",
    "reduc",
    "impl",
];

/// The starts of words that say that a formula isn't meant exactly, or is shown as a warning.
const HEDGES: &[&str] = &[
    "approximat",
    "roughly",
    "ignor",
    "neglect",
    "omit",
    "drop",
    "discard",
    "proportional",
    "asymptotic",
    "tempt",
    "modulo",
    "instead",
    "convention",
    "floating",
    "legendre",
];

/// The starts of words for a hypothesis that is seldom put in a formula.
const PROPERTIES: &[&str] = &["centred", "centered", "standardi", "symmetry", "skew-sym", "antisym"];

/// Pairs of words that say that a formula isn't meant exactly, or not in ordinary arithmetic.
const HEDGING_PAIRS: &[(&[&str], &[&str])] = &[
    (&["up"], &["to"]),
    (&["would"], &["need", "have", "require", "mean", "get"]),
    (&["first", "leading", "lowest"], &["order"]),
    (&["leave", "leaving"], &["out"]),
    (&["single", "double", "finite"], &["precision"]),
    (&["same"], &["distribution"]),
    (&["integer"], &["division"]),
    (&["no"], &["solution", "solutions"]),
];

/// Pairs of words after which the section's formulas need not hold for real numbers.
const FOREIGN_PAIRS: &[(&[&str], &[&str])] = &[
    (&["boolean"], &["algebra", "arithmetic", "ring"]),
    (&["in"], &["characteristic", "binary", "octal", "hexadecimal"]),
    (&["of"], &["unity"]),
    (&["for", "be"], &["sets"]),
];

/// The starts of words after which the order of factors matters.
const NONCOMMUTATIVE: &[&str] =
    &["anticommut", "noncommut", "non-commut", "nonabel", "non-abel", "commutator", "quaternion", "dihedral"];

/// The starts of words that say that a formula is false, before it or after it.
const DENIALS: &[&str] =
    &["wrong", "incorrect", "mistake", "fallac", "false", "contradict", "impossib", "absurd", "nonsense"];

/// The starts of words in the title of a section whose formulas need not hold for real numbers.
const FOREIGN: &[&str] =
    &["boolean", "modular", "congruen", "floating", "permutation", "mistake", "fallac", "misconception"];

/// The words with which a sentence may go on about the formula before it.
const BACK: &[&str] = &["this", "that", "which", "but", "however", "it"];

/// How many words after a formula may still be about it.
const REACH: usize = 10;

/// What holds from a word on, until the next heading.
#[derive(Clone, Copy, Debug, Default)]
struct Topic {
    /// It is another arithmetic, where 1 + 1 may be 0, or a list of mistakes.
    is_foreign: bool,
    is_induction: bool,
    is_noncommutative: bool,
}

/// The sentence being read, which may run over several formulas.
#[derive(Debug, Default)]
pub struct Sentence<'a> {
    pub voice: Voice,
    pub lead: Lead,
    /// The labels that the words since the last display refer to.
    pub cited: Vec<&'a str>,
    hedged: bool,
    /// It, or the one that has just ended, calls a formula false.
    pub warns: bool,
    topic: Topic,
    /// What the last words before a display said. Each item of a list that they bring in takes it up.
    last_lead: Lead,
    /// Its verb is "assume", and not "let".
    assumes: bool,
    has_ended: bool,
    after_display: bool,
}

impl<'a> Sentence<'a> {
    /// The first sentence under a heading.
    pub fn under(title: &str) -> Self {
        let has = |listed: &[&str]| words(title).any(|(word, _)| starts(word, listed));
        let topic =
            Topic { is_foreign: has(FOREIGN), is_induction: has(&["induct"]), is_noncommutative: has(NONCOMMUTATIVE) };
        Sentence { topic, ..Sentence::default() }
    }

    /// The first sentence of a theorem, a proof or an example.
    pub fn afresh(&self) -> Self {
        Sentence { topic: self.topic, ..Sentence::default() }
    }

    /// Whether a formula here may be false in ordinary arithmetic, and the author still right.
    pub fn is_hedged(&self) -> bool {
        self.hedged || self.topic.is_foreign
    }

    /// Whether a formula here is the hypothesis of an induction, and so about one index only.
    pub fn is_inductive(&self) -> bool {
        self.topic.is_induction && self.assumes && self.voice != Voice::Plain
    }

    /// Whether the section is about things whose products depend on their order.
    pub fn is_noncommutative(&self) -> bool {
        self.topic.is_noncommutative
    }

    /// The sentence has said what a name may be, in a way that makes no fact: y ∈ {−1, 1}.
    pub fn hedge(&mut self) {
        self.hedged = true;
    }

    /// The passage has named a finite ring.
    pub fn leave_the_reals(&mut self) {
        self.topic.is_foreign = true;
    }

    pub fn read(&mut self, prose: &'a str) {
        self.cited.extend(references(prose));
        self.topic.is_noncommutative |= prose.starts_with(" be a group");
        if (self.lead, self.last_lead) == (Lead::Silent, Lead::Posing)
            && prose.split_whitespace().next().is_some_and(is_bullet)
        {
            self.lead = Lead::Posing;
        }
        let mut before = "";
        for (word, ends) in words(prose) {
            if !word.is_empty() {
                // "True or false?" is about the formula that comes next, unless another sentence does.
                if std::mem::take(&mut self.has_ended) {
                    (self.warns, self.lead) = (false, Lead::Neutral);
                }
                self.read_word(word, before);
                before = word;
            }
            if ends {
                (self.voice, self.hedged, self.has_ended) = (Voice::Plain, false, true);
            }
        }
        if self.lead == Lead::Neutral && among(before, &["equation", "equations", "system"]) {
            self.lead = Lead::Posing;
        }
    }

    fn read_word(&mut self, word: &str, before: &str) {
        let pair = |first: &[&str], second: &[&str]| among(before, first) && among(word, second);
        let pairs = |pairs: &[(&[&str], &[&str])]| pairs.iter().any(|(first, second)| pair(first, second));
        let asks = matches!(word, "Is" | "Are" | "Does" | "Check");
        self.warns |= asks || starts(word, DENIALS) || among(word, &["never", "spot"]);
        self.hedged |= starts(word, HEDGES) || starts(word, PROPERTIES) || pairs(HEDGING_PAIRS);
        self.topic.is_foreign |= pairs(FOREIGN_PAIRS);
        self.topic.is_noncommutative |= starts(word, NONCOMMUTATIVE) || pair(&["not"], &["commute"]);
        self.topic.is_induction |= starts(word, &["induct"]);
        let asserts = among(word, ASSERTING) || word == "us";
        self.lead = match self.lead {
            _ if pair(&["to", "must", "will"], &["show", "prove"]) => Lead::Aiming,
            Lead::Posing if among(word, &["these", "each"]) => Lead::Listing,
            _ if among(word, POSING) || pair(&["find"], &["all"]) || pair(&["such"], &["that"]) => Lead::Posing,
            _ if word == "identity" || pair(&["for"], &["all", "every", "any"]) => Lead::General,
            _ if among(word, &["otherwise"]) => Lead::Otherwise,
            Lead::General | Lead::Otherwise => self.lead,
            Lead::Aiming if word != "that" => Lead::Neutral,
            _ if asserts || starts(word, MOVES) => Lead::Deducing,
            Lead::Silent if word != "and" => Lead::Neutral,
            lead => lead,
        };
        if std::mem::take(&mut self.after_display) && among(word, EXPLAINING) && word != "With" {
            self.voice = Voice::Explaining;
        } else if asserts {
            self.voice = Voice::Plain;
        } else if self.voice == Voice::Explaining || (word == "given" && matches!(before, "is" | "are")) {
            // "where the mean is given by" still explains.
        } else if among(word, SUPPOSING) || among(word, ASSUMING) {
            (self.voice, self.assumes) = (Voice::Supposing, among(word, ASSUMING));
        } else if among(word, CASE) && (word != "set" || matches!(before, "we" | "We" | "and")) {
            self.voice = Voice::Case;
            self.assumes |= word == "hypothesis";
        }
    }

    /// A display has been read. It ends the sentence if it ends in a full stop.
    pub fn pass_display(&mut self, text: &str) {
        let body = text.rfind("\\end").and_then(|end| text.get(..end)).unwrap_or(text);
        let body = body.trim_end_matches(|c: char| c.is_whitespace() || c == '\\');
        if body.ends_with('.') && !body.ends_with("\\right.") {
            self.voice = Voice::Plain;
        }
        if self.lead != Lead::Silent {
            self.last_lead = self.lead;
        }
        // "True or false?" and "Solve these:" are about each display that follows.
        (self.hedged, self.warns) = (false, self.warns && self.has_ended);
        self.has_ended = self.warns || self.lead == Lead::Listing;
        if self.lead != Lead::Listing {
            self.lead = Lead::Silent;
        }
        self.cited.clear();
        self.after_display = true;
    }
}

/// The target of a Markdown link is no part of the sentence.
pub fn without_link(token: &str) -> &str {
    token.split("](").next().unwrap_or(token)
}

/// Each word, which may be empty, and whether it ends a sentence.
fn words(prose: &str) -> impl Iterator<Item = (&str, bool)> {
    prose.split_whitespace().map(|token| {
        let word = without_link(token).trim_matches(|c: char| !c.is_alphabetic());
        (if is_bullet(token) { "" } else { word }, token.ends_with(['.', '?', '!']) && token.matches('.').count() < 2)
    })
}

/// `-`, `2.`, `(b)` or `\item`.
fn is_bullet(token: &str) -> bool {
    let is_number = |counter: &str| counter.parse::<u8>().is_ok();
    let counter = token.strip_suffix(')').map(|counter| counter.trim_start_matches('('));
    matches!(token, "-" | "*" | "\\item")
        || token.strip_suffix('.').is_some_and(is_number)
        || counter.is_some_and(|counter| counter.len() == 1 || is_number(counter))
}

/// The words that finish a formula's sentence, or the next sentence if there are none and it points back.
fn sequel(prose: &str) -> Vec<&str> {
    let mut sequel = Vec::new();
    for (word, ends) in words(prose).skip_while(|(word, _)| word.is_empty()).take(REACH) {
        sequel.push(word);
        if ends {
            break;
        }
    }
    let goes_on = |first: &&str| first.starts_with(char::is_lowercase) || among(first, BACK);
    if sequel.first().is_some_and(goes_on) { sequel } else { Vec::new() }
}

/// Whether the words just after a formula say that it is false.
pub fn denies(prose: &str) -> bool {
    let sequel = sequel(prose);
    let is_negation = |pair: &[&str]| {
        among(pair[0], &["not", "no", "never", "cannot"])
            && among(pair[1], &["true", "hold", "holds", "valid", "correct", "right", "solution", "solutions"])
    };
    sequel.iter().any(|word| starts(word, DENIALS) || *word == "fails") || sequel.windows(2).any(is_negation)
}

/// Whether the words just after a formula say that it holds at one index.
pub fn singles_out(prose: &str) -> bool {
    words(prose).map(|(word, _)| word).filter(|word| !word.is_empty()).take(2).eq(["for", "some"])
}

/// Whether some of these words take back what the formula says.
pub fn hedges(words: &str) -> bool {
    words.split(|c: char| !c.is_alphabetic()).any(|word| starts(word, HEDGES) || starts(word, DENIALS))
}

fn among(word: &str, listed: &[&str]) -> bool {
    listed.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn starts(word: &str, listed: &[&str]) -> bool {
    listed.iter().any(|start| word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)))
}

/// The labels in `\eqref{…}`, `\ref{…}` and their kin.
fn references(prose: &str) -> impl Iterator<Item = &str> {
    prose.split("ref{").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}
