//! The lesson on one law.

use serde_json::{Value as Json, json};
use sumwise::laws::Law;

use crate::sheet;

pub fn lesson(law: Law) -> Json {
    let lesson = law.lesson();
    let declarations = lesson.derivation(&[]);
    let checked = |lines: &[&str]| sheet::check_after(&declarations, &lesson.derivation(lines));
    let section = |heading: &str, words: &str, rows| json!({"heading": heading, "words": words, "rows": rows});
    let mut sections = vec![
        section("The law", "", sheet::quote(&lesson.derivation(lesson.statement))),
        section("Why it holds", lesson.reason, checked(lesson.written_out)),
        section("An example", "", checked(lesson.example)),
    ];
    for mistake in lesson.mistakes {
        let mut rows = checked(&[mistake.claim]);
        // The counterexample is enough: the lesson itself names the mistake and mends it.
        for remark in rows.iter_mut().flat_map(|row| &mut row.remarks).filter(|remark| remark.lines.len() > 1) {
            remark.lines.truncate(1);
            remark.headline = None;
        }
        sections.push(section(&format!("A usual mistake: {}", mistake.name), "", rows));
        sections.push(section("", "What does hold is", checked(&[mistake.instead])));
    }
    json!({"name": lesson.name, "title": lesson.title, "sections": sections})
}
