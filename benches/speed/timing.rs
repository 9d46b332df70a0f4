//! Medians, and the table that shows them.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median seconds of as many runs as fit into `budget` seconds, and at least three.
pub fn seconds_within<T>(budget: f64, mut work: impl FnMut() -> T) -> f64 {
    let (start, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < 3 || start.elapsed().as_secs_f64() < budget {
        let run = Instant::now();
        black_box(work());
        runs.push(run.elapsed().as_secs_f64());
    }
    median(runs)
}

pub fn seconds<T>(work: impl FnMut() -> T) -> f64 {
    seconds_within(0.3, work)
}

pub fn sumwise(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sumwise"));
    command.args(arguments);
    command
}

/// One that fails to do its job would look fast, so that stops the benchmark.
fn run(command: &mut Command) {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().expect("the program starts");
    assert!(matches!(status.code(), Some(0 | 1)), "{command:?} ended with {status}");
}

/// The seconds of a whole process.
pub fn process_seconds(mut command: Command) -> f64 {
    seconds(|| run(&mut command))
}

/// The seconds of processes that are to be compared. They take short turns, so that a busy spell slows them alike.
pub fn seconds_in_turns<const N: usize>(mut commands: [Command; N]) -> [f64; N] {
    let turns: Vec<_> =
        (0..15).map(|_| commands.each_mut().map(|command| seconds_within(0.03, || run(command)))).collect();
    std::array::from_fn(|place| median(turns.iter().map(|turn| turn[place]).collect()))
}

/// The most memory that a process holds, in megabytes, as GNU time reports it.
pub fn megabytes(command: &Command) -> Option<f64> {
    let mut timed = Command::new("time");
    timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args()).stdout(Stdio::null());
    let kilobytes: f64 = String::from_utf8(timed.output().ok()?.stderr).ok()?.lines().last()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

pub fn heading(title: &str) {
    println!("\n{title}");
}

pub fn row(name: &str, seconds: f64, remark: &str) {
    let time = match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{:.2} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    };
    println!("  {name:<52}{time:>11}   {remark}");
}
