//! Drawing a set of exercises, each with its own letters and numbers.

use fastrand::Rng;

use super::exercises::{EXERCISES, Exercise, Part};
use super::{Goal, Line, Task};
use crate::laws::Law;

/// The fewest exercises that are set on one law.
const FEWEST: usize = 3;

/// What may stand for x and y, and for s and c.
const DATA: [[char; 2]; 3] = [['x', 'y'], ['u', 'v'], ['w', 'z']];
const CONSTANTS: [[char; 2]; 4] = [['s', 'c'], ['b', 'a'], ['m', 'c'], ['t', 'r']];

/// The tasks of a set: an exercise of each level, or those that teach `law`.
pub fn draw(seed: u64, law: Option<Law>) -> Vec<Task> {
    let mut random = Rng::with_seed(seed);
    let exercises: Vec<&Exercise> = match law {
        Some(law) => {
            let teaching =
                EXERCISES.iter().filter(|exercise| exercise.parts.iter().any(|part| part.laws.contains(&law)));
            teaching.clone().cycle().take(teaching.count().max(FEWEST)).collect()
        }
        None => {
            let levels = EXERCISES.chunk_by(|a, b| a.level == b.level).filter(|alike| alike[0].level.is_some());
            levels.map(|alike| &alike[pick(&mut random, alike.len())]).collect()
        }
    };
    let turns = [DATA.len(), CONSTANTS.len(), Choice::NUMBERS as usize].map(|count| pick(&mut random, count));
    let mut tasks = Vec::new();
    for (at, exercise) in exercises.iter().enumerate() {
        let choice = Choice::new(turns.map(|turn| turn + at), &mut random);
        for (place, part) in exercise.parts.iter().enumerate() {
            tasks.push(choice.task(exercise, part, (at + 1, exercises.len()), place + 1));
        }
    }
    tasks
}

/// The same on 32-bit and 64-bit machines, so that a seed means one set in the terminal and in a browser.
fn pick(random: &mut Rng, count: usize) -> usize {
    random.u32(..count as u32) as usize
}

/// The letters and numbers of one exercise.
struct Choice {
    data: [char; 2],
    constants: [char; 2],
    p: u32,
    q: u32,
}

impl Choice {
    /// p and q are different numbers among so many from 2.
    const NUMBERS: u32 = 5;

    /// Exercises in a row take turns, so that no two are alike.
    fn new([data, constants, p]: [usize; 3], random: &mut Rng) -> Self {
        let q = p as u32 + random.u32(1..Self::NUMBERS);
        let [p, q] = [p as u32, q].map(|number| 2 + number % Self::NUMBERS);
        Choice { data: DATA[data % DATA.len()], constants: CONSTANTS[constants % CONSTANTS.len()], p, q }
    }

    fn task(&self, exercise: &Exercise, part: &Part, (number, count): (usize, usize), place: usize) -> Task {
        let fill = |patterns: &[&str]| patterns.iter().map(|pattern| self.fill(pattern)).collect::<Vec<_>>();
        let solution = fill(part.lines);
        Task {
            number,
            count,
            part: place,
            parts: exercise.parts.len(),
            title: exercise.title,
            instruction: self.fill(part.instruction),
            declarations: fill(exercise.declarations),
            lines: solution
                .iter()
                .take(1)
                .map(|start| Line { sign: "", text: start.clone(), laws: Vec::new() })
                .collect(),
            done: false,
            goal: part.goal,
            unknown: if let Goal::Solve(unknown) = part.goal { self.fill(unknown) } else { String::new() },
            laws: part.laws,
            solution,
            hints: 0,
        }
    }

    fn fill(&self, pattern: &str) -> String {
        let parts = pattern.split(['{', '}']).enumerate();
        // In `matrix A: n x n`, the x is no name.
        let rename = |text: &str| if pattern.starts_with("matrix") { text.into() } else { self.rename(text) };
        parts.map(|(at, part)| if at % 2 == 1 { self.number(part).to_string() } else { rename(part) }).collect()
    }

    fn number(&self, factors: &str) -> u32 {
        factors
            .chars()
            .map(|factor| factor.to_digit(10).unwrap_or(if factor == 'p' { self.p } else { self.q }))
            .product()
    }

    /// Changes the letters that stand alone, and not those of words.
    fn rename(&self, text: &str) -> String {
        let letters: Vec<char> = text.replace('ȳ', "y\u{304}").chars().collect();
        let is_letter = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(char::is_ascii_alphabetic);
        let renamed = letters.iter().enumerate().map(|(at, &letter)| match letter {
            _ if is_letter(at.checked_sub(1)) || is_letter(Some(at + 1)) => letter,
            'x' => self.data[0],
            'y' => self.data[1],
            's' => self.constants[0],
            'c' => self.constants[1],
            _ => letter,
        });
        renamed.collect()
    }
}
