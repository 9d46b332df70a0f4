//! Ways to run the product.

use std::io::{Seek, Write};
use std::process::Command;

use sumwise::document::{Format, Macros, Source};
use sumwise::finding::{Detail, Step};

/// The steps of a derivation file, with their laws.
pub fn steps(text: &str) -> Vec<Step> {
    sumwise::check(&Source::new(Format::Derivation, text).unwrap(), &Macros::default(), Detail::Laws).steps
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the binary with `input` as its standard input.
pub fn sumwise(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sumwise"));
    finish(command.args(arguments).env_remove("CLICOLOR_FORCE").stdin(file))
}

/// Runs a command to its end.
pub fn finish(command: &mut Command) -> Run {
    let done = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: done.status.code().unwrap(), stdout: text(done.stdout), stderr: text(done.stderr) }
}

/// Compares `text` with `snapshots/NAME.snap`.
pub fn snapshot(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}
