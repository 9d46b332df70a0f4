//! Marking a typed step, and finding the next one.

use super::{Goal, Hint, Line, Reply, Task};
use crate::document::{Format, Macros, Source};
use crate::finding::{Detail, Span, Step, Verdict};
use crate::laws::Law;
use crate::report::{Diagnostic, Report};
use crate::syntax::{self, Chain, Comparison, Connective, Content, Dialect, Form, Tree};
use crate::term::Sign;

/// What the checker finds in a derivation file.
pub fn report(text: &str) -> Report {
    let source = Source::new(Format::Derivation, text);
    let findings =
        source.as_ref().map(|source| crate::check(source, &Macros::default(), Detail::Laws)).unwrap_or_default();
    Report { path: String::new(), source, findings }
}

/// A typed step after the line that it starts from, as a derivation file.
struct Attempt {
    text: String,
    /// Where the step's line starts in `text`.
    start: usize,
    /// How many bytes stand in `text` for what was typed before the step's first side, less those typed.
    shift: isize,
}

impl Attempt {
    fn typed(&self, span: &Span) -> Span {
        let place = |at: usize| at.max(self.start).saturating_add_signed(-self.shift).saturating_sub(self.start);
        place(span.start)..place(span.end)
    }

    fn unread(&self, span: &Span, message: &str) -> Reply {
        Reply::Unread { span: self.typed(span), message: message.into() }
    }
}

impl Task {
    /// What is amiss with the form of a step that is still being typed. It does no algebra.
    pub fn glance(&self, typed: &str) -> Option<String> {
        match self.read(&self.attempt(self.last(), typed)) {
            Err(Reply::Unread { message, .. }) if !typed.trim().is_empty() => Some(message),
            _ => None,
        }
    }

    pub(super) fn answer(&mut self, typed: &str) -> Reply {
        let attempt = self.attempt(self.last(), typed);
        let (sign, text, solved) = match self.read(&attempt) {
            Ok(line) => line,
            Err(unread) => return unread,
        };
        let laws = match self.judge(&attempt) {
            Ok(laws) => laws,
            Err(rejection) => return rejection,
        };
        let message = if laws.is_empty() { "by arithmetic".into() } else { format!("by {}", names(&laws)) };
        self.done = if let Goal::Solve(_) = self.goal { solved } else { self.is_final(&text) };
        self.lines.push(Line { sign, text, laws });
        self.hints = 0;
        Reply::Accepted { message }
    }

    pub(super) fn hint(&mut self) -> Hint {
        let Some((line, laws)) = self.next_line() else {
            return Hint { message: "The goal can't be reached from here. Undo a step.".into(), formulas: Vec::new() };
        };
        let hint = if self.hints == 0 && !laws.is_empty() {
            let titles: Vec<String> = laws.iter().map(|law| format!("{} ({law}).", law.lesson().title)).collect();
            let statements = laws.iter().flat_map(|law| law.lesson().statement).map(|line| line.to_string());
            Hint { message: titles.join(" "), formulas: statements.collect() }
        } else {
            Hint { message: "The next line could be this.".into(), formulas: vec![line.into()] }
        };
        self.hints += 1;
        hint
    }

    fn last(&self) -> &str {
        self.lines.last().map_or("", |line| &line.text)
    }

    /// The sign may be typed or left out. Any arrow is read as ⟺, for solving must keep the solutions.
    fn attempt(&self, from: &str, typed: &str) -> Attempt {
        // The step stays on one line, and every byte keeps its place.
        let one_line = |letter: char| if letter.is_control() { " ".repeat(letter.len_utf8()) } else { letter.into() };
        let typed: String = typed.chars().map(one_line).collect();
        let (skipped, sign) = match syntax::parse_formula(&typed, Dialect::Mixed).chains.first() {
            Some(chain) if is_arrow(chain) => (chain.connective_span.end, self.sign()),
            Some(Chain { first: None, .. }) if !matches!(self.goal, Goal::Solve(_)) => (0, ""),
            _ => (0, self.sign()),
        };
        let before: String =
            self.declarations.iter().map(String::as_str).chain([from]).flat_map(|line| [line, "\n"]).collect();
        let text = format!("{before}{sign} {}", typed.get(skipped..).unwrap_or_default());
        Attempt { text, start: before.len(), shift: sign.len() as isize + 1 - skipped as isize }
    }

    /// The sign and text of the step's last line, and whether that gives the unknown.
    fn read(&self, attempt: &Attempt) -> Result<(&'static str, String, bool), Reply> {
        let whole = attempt.start..attempt.text.len();
        let expected = match self.goal {
            Goal::Rewrite => "expected an expression that equals the last line",
            Goal::Bound => "expected an expression that is at least the last line",
            Goal::Solve(_) => "expected one equation",
        };
        let misfit = || attempt.unread(&whole, expected);
        let mut formulas = syntax::parse_derivation(&attempt.text).into_iter().filter_map(|line| match line.content {
            Content::Steps(formula) => Some(formula.chains),
            _ => None,
        });
        let chains = formulas.next().filter(|_| formulas.next().is_none()).ok_or_else(misfit)?;
        let links = || chains.iter().flat_map(|chain| &chain.links);
        let mut sides =
            chains.iter().flat_map(|chain| chain.first.iter().chain(chain.links.iter().map(|link| &link.side)));
        if let Some(error) = sides.find_map(|side| side.as_ref().err()) {
            return Err(attempt.unread(&error.span, &error.message));
        }
        let is_equal = |comparison| comparison == Comparison::EQUAL;
        let allowed = |comparison| {
            is_equal(comparison) || (self.goal == Goal::Bound && comparison == Comparison::Plain(Sign::AtMost))
        };
        let last =
            links().last().filter(|link| link.sign.start >= attempt.start).and_then(|link| link.side.as_ref().ok());
        let last = last.filter(|_| links().all(|link| allowed(link.comparison))).ok_or_else(misfit)?;
        let text = |start: usize| attempt.text.get(start..last.span.end).unwrap_or_default().to_string();
        match (self.goal, &chains[..]) {
            (Goal::Solve(_), [_, steps @ ..])
                if steps.iter().all(|chain| chain.connective == Connective::Equivalent) =>
            {
                let equation = steps.last().filter(|_| steps.iter().all(|chain| chain.links.len() == 1));
                let first = equation.and_then(|chain| chain.first.as_ref()?.as_ref().ok()).ok_or_else(misfit)?;
                Ok(("⟺", text(first.span.start), self.isolates(first, last) || self.isolates(last, first)))
            }
            (Goal::Rewrite | Goal::Bound, [_]) => Ok((
                if links().all(|link| is_equal(link.comparison)) { "=" } else { "≤" },
                text(last.span.start),
                false,
            )),
            _ => Err(misfit()),
        }
    }

    fn isolates(&self, alone: &Tree, rest: &Tree) -> bool {
        let is_unknown = |tree: &Tree| matches!(tree.form, Form::Letter(letter) if self.unknown.starts_with(letter));
        let mut recurs = false;
        rest.each(&mut |part| recurs |= is_unknown(part));
        is_unknown(alone) && !recurs
    }

    /// The laws of the attempt, if all its steps are proved.
    fn judge(&self, attempt: &Attempt) -> Result<Vec<Law>, Reply> {
        let report = report(&attempt.text);
        let steps: Vec<&Step> = report.findings.steps.iter().filter(|step| step.sign.start >= attempt.start).collect();
        let faulty = steps.iter().find(|step| step.verdict != Verdict::Proved || step.wrong_laws.is_some());
        match (faulty, report.findings.problems.first()) {
            (Some(step), _) => Err(rejection(attempt, &report, step)),
            (None, Some(problem)) => Err(attempt.unread(&problem.span, &problem.message)),
            (None, None) if steps.is_empty() => Err(attempt.unread(&(0..0), "expected a step")),
            (None, None) => {
                Ok(Law::ALL.into_iter().filter(|law| steps.iter().any(|step| step.laws.contains(law))).collect())
            }
        }
    }

    /// The laws of the step from one line to another, if it is proved.
    fn laws_between(&self, from: &str, to: &str) -> Option<Vec<Law>> {
        self.judge(&self.attempt(from, to)).ok()
    }

    /// Whether the goal is equal to `line` without any of the task's laws.
    fn is_final(&self, line: &str) -> bool {
        let rest = self.solution.last().and_then(|goal| self.laws_between(line, &format!("= {goal}")));
        rest.is_some_and(|laws| !laws.iter().any(|law| self.laws.contains(law)))
    }

    /// The first line of the solution that is nearer the goal than the student's, with the laws that lead to it.
    fn next_line(&self) -> Option<(&str, Vec<Law>)> {
        let (here, goal) = (self.last(), self.solution.last()?);
        let distance = |line: &str| self.laws_between(line, goal).map(|laws| laws.len());
        let left = distance(here)?;
        let is_here = |line: &String| line == here || self.laws_between(line, here).is_some_and(|laws| laws.is_empty());
        let next = match self.solution.iter().rposition(is_here) {
            Some(at) => self.solution.get(at + 1),
            None => self.solution.iter().skip(1).find(|line| distance(line).is_some_and(|rest| rest < left)),
        };
        [next, Some(goal)].into_iter().flatten().find_map(|line| Some((line.as_str(), self.laws_between(here, line)?)))
    }
}

fn is_arrow(chain: &Chain) -> bool {
    matches!(chain.connective, Connective::Implies | Connective::Equivalent)
}

fn rejection(attempt: &Attempt, report: &Report, step: &Step) -> Reply {
    let bare = Step { uses: Vec::new(), ..step.clone() };
    let Diagnostic { title, span, label, notes, .. } = Diagnostic::of_step(report, &bare);
    let span = span.unwrap_or(step.sign.clone());
    match label {
        Some(message) if step.verdict == Verdict::Unreadable => attempt.unread(&span, &message),
        // A repair of the line before is no help: that line was accepted.
        _ if span.start < attempt.start => Reply::Rejected { title, fault: None, notes },
        _ => Reply::Rejected { title, fault: label.map(|label| (attempt.typed(&span), label)), notes },
    }
}

fn names(laws: &[Law]) -> String {
    laws.iter().map(|law| law.name()).collect::<Vec<_>>().join(", ")
}
