use super::{Reply, Session};
use crate::laws::Law;

/// Works the present task by asking for each next line, and returns how many steps it took.
fn follow_hints(session: &mut Session) -> usize {
    for steps in 0..8 {
        let task = session.task().unwrap().clone();
        if task.done {
            return steps;
        }
        session.hint();
        let line = session.hint().unwrap().formulas.pop().unwrap_or_else(|| panic!("no hint in {task:?}"));
        let reply = session.answer(&line).unwrap();
        assert!(matches!(reply, Reply::Accepted { .. }), "{line} after {task:?}: {reply:?}");
    }
    panic!("the hints lead nowhere in {:?}", session.task());
}

/// A session at the first task with this title, in the letters of its pattern.
fn at(title: &str, start: &str) -> Session {
    let sessions = (0..).map(|seed| Session::new(seed, None)).take(2000);
    let mut found = sessions.filter_map(|mut session| {
        while session.task()?.title != title || session.task()?.lines[0].text != start {
            session.advance();
        }
        Some(session)
    });
    found.next().unwrap()
}

fn slope() -> Session {
    at("The least-squares slope", "Σ(yᵢ − s·xᵢ)²")
}

fn accepted(message: &str) -> Option<Reply> {
    Some(Reply::Accepted { message: message.into() })
}

#[test]
fn the_hints_walk_through_the_solution_of_every_exercise_on_every_law() {
    for (seed, law) in (0..).zip(Law::ALL) {
        let mut session = Session::new(seed, Some(law));
        assert!(session.task().is_some_and(|task| task.count >= 3), "{law}");
        while let Some(task) = session.task().cloned() {
            let steps = follow_hints(&mut session);
            assert!((1..task.solution.len()).contains(&steps), "{task:?}");
            session.advance();
        }
    }
}

#[test]
fn copying_the_first_line_reaches_no_goal() {
    for (seed, law) in (1..).zip(Law::ALL) {
        let mut session = Session::new(seed, Some(law));
        while let Some(task) = session.task().cloned() {
            session.answer(&task.lines[0].text);
            assert!(!session.task().unwrap().done, "{task:?}");
            session.advance();
        }
    }
}

#[test]
fn a_seed_repeats_its_set_and_another_differs() {
    let starts = |seed| Session::new(seed, None).tasks.iter().map(super::Task::derivation).collect::<Vec<_>>();
    assert_eq!(starts(7), starts(7));
    assert_ne!(starts(7), starts(8));
}

#[test]
fn any_valid_step_is_accepted_in_any_notation() {
    let mut session = slope();
    assert_eq!(session.answer("= sum_i (s*x_i - y_i)^2"), accepted("by arithmetic"));
    assert_eq!(session.answer(r"\sum_i (s^2 x_i^2 - 2 s x_i y_i + y_i^2)"), accepted("by expand"));
    assert!(!session.task().unwrap().done);
    assert_eq!(session.answer("s²·Σxᵢ² + Σyᵢ² − 2s·Σyᵢxᵢ"), accepted("by sum-split, sum-factor"));
    assert!(session.task().unwrap().done);
    assert_eq!(session.answer("0"), None);
}

#[test]
fn a_hint_starts_from_the_students_own_line() {
    let mut session = slope();
    session.answer("Σ(yᵢ² − 2s·xᵢ·yᵢ) + s²·Σxᵢ²");
    let message = session.hint().unwrap().message;
    assert!(message.contains("(sum-split)") && !message.contains("(expand)"), "{message}");
    assert!(follow_hints(&mut session) <= 3);
}

#[test]
fn a_false_step_is_underlined_where_it_was_typed() {
    let mut session = slope();
    for typed in ["Σ(yᵢ² + 2s·xᵢ·yᵢ + s²·xᵢ²)", " = Σ(yᵢ² + 2s·xᵢ·yᵢ + s²·xᵢ²)"] {
        let Some(Reply::Rejected { fault: Some((span, reason)), notes, .. }) = session.answer(typed) else { panic!() };
        assert_eq!((&typed[span], reason.as_str()), ("+ 2s·xᵢ·yᵢ", "the sign is wrong"));
        assert!(notes[0].starts_with("at n = 1"), "{notes:?}");
    }
    assert_eq!(session.task().unwrap().lines.len(), 1);
}

#[test]
fn what_is_no_step_changes_nothing() {
    let mut session = slope();
    for typed in ["Σ(yᵢ − ", "", "=", "≥ 0", "let s = 0", "0\nassume s = 0", "# note", "s, 1 = 1", "⟺", "\u{0}\u{85}é^"]
    {
        let reply = session.answer(typed);
        assert!(!matches!(reply, Some(Reply::Accepted { .. })), "{typed}: {reply:?}");
        assert_eq!(session.task().unwrap().lines.len(), 1);
    }
    let task = session.task().unwrap();
    assert!(task.glance("Σ(yᵢ − s").is_some());
    assert_eq!(task.glance("Σ(yᵢ − s)"), None);
}

#[test]
fn an_equation_is_solved_when_the_unknown_stands_alone() {
    let mut session = at("The least-squares slope", "−2·Σxᵢyᵢ + 2s·Σxᵢ² = 0");
    assert!(matches!(session.answer("=> 0 = 0"), Some(Reply::Rejected { .. })));
    assert!(matches!(session.answer("s"), Some(Reply::Unread { .. })));
    assert_eq!(session.answer("<=> s = s + Σxᵢyᵢ − s·Σxᵢ²"), accepted("by both-sides"));
    assert!(!session.task().unwrap().done);
    assert_eq!(session.answer("Σxᵢyᵢ / Σxᵢ² = s"), accepted("by both-sides"));
    assert!(session.task().unwrap().done);
    assert_eq!(session.undo().unwrap().text, "Σxᵢyᵢ / Σxᵢ² = s");
    assert!(!session.task().unwrap().done);
}
