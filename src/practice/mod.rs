//! Exercises on the laws, worked one step at a time. Every step goes through the checker as a derivation file.

mod exercises;
mod marking;
mod set;
#[cfg(test)]
mod tests;

use crate::finding::Span;
use crate::laws::{Law, Lesson, Mistake};

/// A set of exercises, and how far a student has come in it.
///
/// ```
/// use sumwise::practice::{Reply, Session};
///
/// let mut session = Session::new(1, None);
/// assert!(matches!(session.answer("0"), Some(Reply::Rejected { .. })));
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    /// The tasks that are left, the present one last.
    tasks: Vec<Task>,
}

/// An exercise, or one part of a long one.
#[derive(Clone, Debug)]
pub struct Task {
    /// Which exercise it is, from 1.
    pub number: usize,
    /// How many exercises the set has.
    pub count: usize,
    /// Which part of the exercise it is, from 1.
    pub part: usize,
    /// How many parts the exercise has.
    pub parts: usize,
    /// The exercise's title.
    pub title: &'static str,
    /// What to do, in words.
    pub instruction: String,
    /// What may be used, as lines of a derivation file.
    pub declarations: Vec<String>,
    /// The line to start from, and each step that was accepted.
    pub lines: Vec<Line>,
    /// Whether the goal is reached.
    pub done: bool,
    goal: Goal,
    /// The name to solve for, if there is one.
    unknown: String,
    laws: &'static [Law],
    solution: Vec<String>,
    /// How many hints were given since the last step.
    hints: usize,
}

/// A line of a student's work.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// `=`, `≤` or `⟺`. The first line has none.
    pub sign: &'static str,
    /// An expression, or an equation after `⟺`.
    pub text: String,
    /// The laws of the step to this line.
    pub laws: Vec<Law>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    /// An equal expression, to which the task's laws have been applied in full.
    Rewrite,
    /// Likewise, but the steps may increase it.
    Bound,
    /// An equivalent equation that has this name alone on one side, and not on the other.
    Solve(&'static str),
}

/// What is said to a typed step. Spans are bytes of what was typed.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// The step is proved, and added to the task's lines.
    Accepted {
        /// Such as "by sum-split".
        message: String,
    },
    /// The step is false or undecided, or its `by` is wrong.
    Rejected {
        /// Such as "this step is false".
        title: String,
        /// The part at fault, and what is wrong with it.
        fault: Option<(Span, String)>,
        /// The counterexample, the misconception and the like. The repair is left for the student to find.
        notes: Vec<String>,
    },
    /// It is half typed, or no step of the kind that the task takes.
    Unread {
        /// Where reading stopped.
        span: Span,
        /// What was expected.
        message: String,
    },
}

/// Help with the next step.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The words of the hint.
    pub message: String,
    /// The statements of the next laws, or the next line.
    pub formulas: Vec<String>,
}

impl Session {
    /// Exercises of rising difficulty, on one law or on all that least squares needs. A seed always gives the same set.
    pub fn new(seed: u64, law: Option<Law>) -> Self {
        Session { tasks: set::draw(seed, law).into_iter().rev().collect() }
    }

    /// The present task, or `None` after the last.
    pub fn task(&self) -> Option<&Task> {
        self.tasks.last()
    }

    /// Goes on to the next task, whether or not this one is done.
    pub fn advance(&mut self) {
        self.tasks.pop();
    }

    /// Marks a step from the last line, typed in any notation. `None` if no task is open.
    pub fn answer(&mut self, typed: &str) -> Option<Reply> {
        Some(self.open_task()?.answer(typed))
    }

    /// The next law and, when asked again, the next line. `None` if no task is open.
    pub fn hint(&mut self) -> Option<Hint> {
        Some(self.open_task()?.hint())
    }

    /// Takes back the last step, if there is one.
    pub fn undo(&mut self) -> Option<Line> {
        let task = self.tasks.last_mut().filter(|task| task.lines.len() > 1)?;
        (task.done, task.hints) = (false, 0);
        task.lines.pop()
    }

    fn open_task(&mut self) -> Option<&mut Task> {
        self.tasks.last_mut().filter(|task| !task.done)
    }
}

impl Task {
    /// The sign that a step from the last line is taken to start with.
    pub fn sign(&self) -> &'static str {
        match self.goal {
            Goal::Rewrite => "=",
            Goal::Bound => "≤",
            Goal::Solve(_) => "⟺",
        }
    }

    /// The work so far, as a derivation file.
    pub fn derivation(&self) -> String {
        let steps = self.lines.iter().map(|line| format!("{} {}", line.sign, line.text).trim().to_string());
        self.declarations.iter().cloned().chain(steps).map(|line| line + "\n").collect()
    }
}

/// The values at which a lesson's mistake fails, in words.
pub fn counterexample(lesson: &Lesson, mistake: &Mistake) -> Option<String> {
    let report = marking::report(&lesson.derivation(&[mistake.claim]));
    let step = report.findings.steps.iter().find(|step| step.counterexample.is_some())?;
    crate::report::Diagnostic::of_step(&report, step).notes.into_iter().next()
}
