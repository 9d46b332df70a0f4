//! `sumwise practice`, driven through a pipe.

use sumwise::practice::Session;

use crate::common::{snapshot, sumwise};

#[test]
fn a_whole_set_is_worked_by_its_hints() {
    let (mut session, mut input) = (Session::new(5, None), String::new());
    while let Some(task) = session.task() {
        if task.done {
            session.advance();
            continue;
        }
        session.hint();
        let line = session.hint().unwrap().formulas.remove(0);
        session.answer(&line);
        input += &format!("{line}\n");
    }
    let run = sumwise(&["practice", "--seed", "5"], input);
    assert_eq!(run.status, 0);
    assert!(run.stdout.ends_with("You solved 10 of 10 exercises.\n"), "{}", run.stdout);
    snapshot("practice_set", &run.stdout);
}

const STUMBLING: &str = "\
sum_i (w_i +
= sum_i w_i + 6
hint
hint
undo
(sum_i w_i) + (sum_i 6)   by expand
(sum_i w_i) + (sum_i 6)
undo
6n + \\sum_i w_i
skip
quit
";

#[test]
fn a_student_stumbles_through_an_exercise() {
    snapshot("practice_mistakes", &sumwise(&["practice", "--law", "sum-constant", "--seed", "1"], STUMBLING).stdout);
}

#[test]
fn a_file_from_windows_reads_the_same() {
    let run = |input: String| sumwise(&["practice", "--law", "sum-constant", "--seed", "1"], input).stdout;
    assert_eq!(run(format!("\u{feff}{}", STUMBLING.replace('\n', "\r\n"))), run(STUMBLING.into()));
}

#[test]
fn bytes_that_are_no_text_cost_only_their_line() {
    let run = sumwise(&["practice", "--seed", "1"], b"\xff\x1b[2J\nskip\n");
    assert_eq!(run.status, 0);
    assert!(!run.stdout.contains('\x1b') && run.stdout.contains("Exercise 2 of 10"), "{}", run.stdout);
}
