//! What the words before a formula say about it. Words that aren't listed here, in any language, say nothing.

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

const SUPPOSING: &[&str] =
    &["let", "assume", "assuming", "suppose", "consider", "define", "defining", "denote", "denoting", "where", "given"];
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

/// The starts of words that say that a formula isn't meant exactly, or isn't meant to be true.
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
    "wrong",
    "incorrect",
    "mistake",
    "fallac",
    "tempt",
    "false",
    "contradict",
    "modulo",
];

/// The sentence being read, which may run over several formulas.
#[derive(Debug, Default)]
pub struct Sentence<'a> {
    pub voice: Voice,
    pub hedged: bool,
    /// The labels that the words since the last display refer to.
    pub cited: Vec<&'a str>,
    after_display: bool,
}

impl<'a> Sentence<'a> {
    pub fn read(&mut self, prose: &'a str) {
        self.cited.extend(references(prose));
        let mut before = "";
        for token in prose.split_whitespace() {
            // The target of a Markdown link is no part of the sentence.
            let word = token.split("](").next().unwrap_or(token).trim_matches(|c: char| !c.is_alphabetic());
            if !word.is_empty() {
                self.read_word(word, before);
                before = word;
            }
            if token.ends_with(['.', '?', '!']) && token.matches('.').count() < 2 {
                (self.voice, self.hedged) = (Voice::Plain, false);
            }
        }
    }

    fn read_word(&mut self, word: &str, before: &str) {
        let among = |words: &[&str]| words.iter().any(|listed| listed.eq_ignore_ascii_case(word));
        self.hedged |= is_hedge(word) || (before, word) == ("up", "to");
        if std::mem::take(&mut self.after_display) && among(EXPLAINING) && word != "With" {
            self.voice = Voice::Explaining;
        } else if among(ASSERTING) || word == "us" {
            self.voice = Voice::Plain;
        } else if self.voice == Voice::Explaining || (word == "given" && matches!(before, "is" | "are")) {
            // "where the mean is given by" still explains.
        } else if among(SUPPOSING) {
            self.voice = Voice::Supposing;
        } else if among(CASE) && (word != "set" || matches!(before, "we" | "We" | "and")) {
            self.voice = Voice::Case;
        }
    }

    /// A display has been read. It ends the sentence if it ends in a full stop.
    pub fn pass_display(&mut self, text: &str) {
        let body = text.rfind("\\end").and_then(|end| text.get(..end)).unwrap_or(text);
        let body = body.trim_end_matches(|c: char| c.is_whitespace() || c == '\\');
        if body.ends_with('.') && !body.ends_with("\\right.") {
            self.voice = Voice::Plain;
        }
        self.hedged = false;
        self.cited.clear();
        self.after_display = true;
    }
}

/// Whether some of these words take back what the formula says.
pub fn hedges(words: &str) -> bool {
    words.split(|c: char| !c.is_alphabetic()).any(is_hedge)
}

fn is_hedge(word: &str) -> bool {
    HEDGES.iter().any(|start| word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)))
}

/// The labels in `\eqref{…}`, `\ref{…}` and their kin.
fn references(prose: &str) -> impl Iterator<Item = &str> {
    prose.split("ref{").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}
