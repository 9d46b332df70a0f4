//! A seeded mutation fuzzer that runs on stable Rust.
//!
//! ```sh
//! cargo run --profile fuzz --example fuzz -- grammar|documents|check SECONDS [SEED [FOLDER…]]
//! ```
//!
//! It mutates pieces of the files in `derivations/`, `docs/` and any other folders. Each input that panics is shrunk
//! and printed. The input being tried is kept in a file, which is the culprit after a hang or a stack overflow,
//! and the slowest so far is kept beside it.

mod mutate;
mod targets;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use sumwise::document::Format;
use targets::Target;

/// An input that takes longer than this counts as a hang.
const PATIENCE: Duration = Duration::from_secs(20);

/// As in the command line.
const STACK_BYTES: usize = 64 << 20;

/// The place and the message of the last panic.
static LAST_PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let number = |at: usize| arguments.get(at).and_then(|argument| argument.parse().ok());
    let (Some(target), Some(seconds)) = (arguments.first().and_then(|name| targets::named(name)), number(1)) else {
        eprintln!("usage: fuzz grammar|documents|check SECONDS [SEED [FOLDER…]]");
        return ExitCode::from(2);
    };
    let seed = number(2).unwrap_or(0);
    let own = ["derivations", "docs"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let mut samples = Vec::new();
    own.into_iter().chain(arguments.iter().skip(3).map(PathBuf::from)).for_each(|path| collect(&path, &mut samples));
    let current = env::temp_dir().join(format!("sumwise-fuzz-{}-{seed}.txt", arguments[0]));
    println!("{} samples; the current input is in {}", samples.len(), current.display());

    panic::set_hook(Box::new(|info| {
        let place = info.location().map(ToString::to_string).unwrap_or_default();
        *LAST_PANIC.lock().unwrap() = (place, info.payload_as_str().unwrap_or_default().into());
    }));
    let (alive, pulse) = mpsc::channel();
    let work = move || fuzz(target, &samples, seed, Duration::from_secs(seconds), &current, &|| _ = alive.send(()));
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(work).expect("a thread");
    match std::iter::repeat_with(|| pulse.recv_timeout(PATIENCE)).find_map(Result::err) {
        Some(RecvTimeoutError::Timeout) => println!("the current input has run for {PATIENCE:?}"),
        _ if worker.join().is_ok_and(|faults| faults == 0) => return ExitCode::SUCCESS,
        _ => {}
    }
    ExitCode::FAILURE
}

fn collect(path: &Path, samples: &mut Vec<(Format, String)>) {
    let format = path.extension().and_then(|extension| Format::from_extension(&extension.to_string_lossy()));
    samples.extend(format.zip(fs::read_to_string(path).ok()));
    let entries: BTreeSet<_> = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.iter().for_each(|entry| collect(entry, samples));
}

/// Runs for `time`, and gives the number of places that panicked.
fn fuzz(
    target: Target,
    samples: &[(Format, String)],
    seed: u64,
    time: Duration,
    current: &Path,
    alive: &dyn Fn(),
) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    let (start, mut places, mut count, mut slowest) = (Instant::now(), BTreeSet::new(), 0_u64, Duration::ZERO);
    while start.elapsed() < time {
        let (format, text) = mutate::input(samples, &mut random);
        let panics_at = |text: &str| {
            alive();
            fs::write(current, text).expect("a writable temporary folder");
            panic::catch_unwind(|| target(format, text)).err().map(|_| LAST_PANIC.lock().unwrap().clone())
        };
        let began = Instant::now();
        let outcome = panics_at(&text);
        count += 1;
        if began.elapsed() > slowest {
            slowest = began.elapsed();
            fs::write(current.with_extension("slowest.txt"), &text).expect("a writable temporary folder");
        }
        if let Some((place, message)) = outcome.filter(|(place, _)| places.insert(place.clone())) {
            let least = mutate::shrink(text, |text| panics_at(text).is_some_and(|(other, _)| other == place));
            println!("panic at {place}: {message:.200}\n  as {format:?}: {least:?}");
        }
    }
    println!("{count} inputs, {} places that panic, slowest input {slowest:.2?}", places.len());
    places.len()
}
