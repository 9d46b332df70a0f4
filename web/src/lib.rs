//! Answers the page's questions, in JSON. `page/types.d.ts` has the same shapes for JavaScript.

mod lesson;
mod practice;
mod sheet;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use sumwise::laws::Law;
use sumwise::listing::ListingFormat;
use sumwise::{Goal, Task};
use wasm_bindgen::prelude::*;

/// The name and text of each file in derivations/.
const EXAMPLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Check { text: String },
    Derive { expression: String, goal: String, unknowns: String, given: String, means: bool },
    Catalogue,
    Lesson { name: String },
    Practice(practice::Play),
}

#[wasm_bindgen]
pub fn answer(question: &str) -> Result<String, JsError> {
    Ok(match serde_json::from_str(question)? {
        Question::Check { text } => serde_json::to_string(&sheet::check(&text))?,
        Question::Derive { expression, goal, unknowns, given, means } => {
            let given = given.lines().filter(|line| !line.trim().is_empty()).map(String::from).collect();
            derive(&Task { expression, goal: goal_named(&goal, unknowns), means, given }).to_string()
        }
        Question::Catalogue => catalogue().to_string(),
        Question::Lesson { name } => lesson::lesson(Law::from_name(&name).unwrap_or(Law::Expand)).to_string(),
        Question::Practice(play) => practice::exercise(&play).to_string(),
    })
}

fn goal_named(name: &str, unknowns: String) -> Goal {
    match name {
        "minimize" => Goal::Minimize(unknowns),
        "maximize" => Goal::Maximize(unknowns),
        "diff" => Goal::Differentiate(unknowns),
        "solve" => Goal::Solve(unknowns),
        _ => Goal::Simplify,
    }
}

fn derive(task: &Task) -> Json {
    match sumwise::derive(task) {
        Ok(derivation) => {
            let listing = derivation.listing(None);
            let (drv, latex) = (listing.print(ListingFormat::Drv, false), listing.print(ListingFormat::Latex, false));
            json!({"rows": sheet::check(&drv).rows, "drv": drv, "latex": latex, "shortfall": derivation.shortfall()})
        }
        Err(error) => json!({ "error": error }),
    }
}

fn catalogue() -> Json {
    let example = |(name, text): &(&str, &str)| json!({"name": name.replace(['-', '_'], " "), "text": text});
    let law = |law: &Law| json!({"name": law.name(), "title": law.lesson().title});
    json!({"examples": EXAMPLES.iter().map(example).collect::<Json>(), "laws": Law::ALL.iter().map(law).collect::<Json>()})
}
