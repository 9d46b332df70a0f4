//! A stack that is deep enough for any mathematics.

use std::io;

/// The stack of every thread that reads mathematics: enough for the deepest nesting that the grammar allows.
pub const STACK_BYTES: usize = 64 << 20;

/// Runs `work` with a deep stack: on the main thread if it can, for starting another is much of a short run.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    if deepen_main_stack() {
        return Ok(work());
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Linux grows the main stack up to whatever the limit then is, and leaves at least 128 MB free for that.
#[cfg(target_os = "linux")]
fn deepen_main_stack() -> bool {
    use nix::sys::resource::{Resource::RLIMIT_STACK, getrlimit, setrlimit};
    let deepen = |(soft, hard): (_, _)| setrlimit(RLIMIT_STACK, Ord::max(soft, STACK_BYTES as _), hard);
    getrlimit(RLIMIT_STACK).and_then(deepen).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn deepen_main_stack() -> bool {
    false
}
