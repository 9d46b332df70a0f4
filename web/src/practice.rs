//! An exercise, replayed from the student's moves, so that nothing is lost when the worker is replaced.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use sumwise::laws::Law;
use sumwise::practice::{Reply, Session};

use crate::sheet::{self, Remark};

#[derive(Deserialize)]
pub struct Play {
    seed: u64,
    /// The name of the one law to practise, or empty for all.
    law: String,
    /// How many tasks lie behind.
    passed: usize,
    /// What has been done in the present task.
    moves: Vec<Move>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Move {
    Step(String),
    Hint,
    Undo,
}

pub fn exercise(play: &Play) -> Json {
    let mut session = Session::new(play.seed, Law::from_name(&play.law));
    (0..play.passed).for_each(|_| session.advance());
    let (reply, formulas) = play.moves.iter().fold((None, Vec::new()), |_, next| make(&mut session, next));
    let Some(task) = session.task() else { return Json::Null };
    let part = if task.parts > 1 { format!(", part {} of {}", task.part, task.parts) } else { String::new() };
    // The line to start from claims nothing yet.
    let rows =
        if task.lines.len() > 1 { sheet::check(&task.derivation()).rows } else { sheet::quote(&task.derivation()) };
    json!({
        "title": format!("{} of {}: {}{part}", task.number, task.count, task.title),
        "instruction": task.instruction,
        "sign": task.sign(),
        "rows": rows,
        "reply": reply,
        "formulas": formulas,
        "undoable": task.lines.len() > 1,
        "solved": task.done,
        "last": task.number == task.count && task.part == task.parts,
    })
}

/// What is said to a move, and the formulas that go with it.
fn make(session: &mut Session, next: &Move) -> (Option<Remark>, Vec<String>) {
    match next {
        Move::Step(typed) => {
            let reply = session.answer(typed);
            (reply.map(|reply| remark(reply, session.task().is_some_and(|task| task.done))), Vec::new())
        }
        Move::Hint => session.hint().map_or_else(Default::default, |hint| {
            (Some(Remark { rule: "given", lines: vec![hint.message], ..Remark::default() }), hint.formulas)
        }),
        Move::Undo => {
            session.undo();
            Default::default()
        }
    }
}

fn remark(reply: Reply, solved: bool) -> Remark {
    let (rule, headline, lines) = match reply {
        Reply::Accepted { message } if solved => ("proved", Some(format!("Right, {message}. That solves it.")), vec![]),
        Reply::Accepted { message } => ("proved", Some(format!("Right, {message}. Go on.")), vec![]),
        Reply::Rejected { title, fault, notes } => {
            let headline = sheet::headline(&title, fault.as_ref().map(|(_, reason)| reason.as_str()));
            ("refuted", Some(headline), notes.iter().map(|note| sheet::sentence(note)).collect())
        }
        Reply::Unread { message, .. } => ("unreadable", None, vec![message]),
    };
    Remark { rule, headline, lines, ..Remark::default() }
}
