//! Links the command statically, and at a fixed address, where glibc allows it. Loading libraries and relocating
//! tables otherwise takes longer than a short derivation does. `SUMWISE_DYNAMIC=1` asks for the usual linking.
//!
//! It also lays the functions of a short run side by side, so that few pages of the binary are mapped.
//!
//! `crt-static` would do the same, but only from `.cargo/config.toml`, which `cargo install` may not read and which
//! would reach the procedural macros too.

use std::env::var;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

/// Each library that Rust asks the linker for, and the archives that stand in for it.
const LIBRARIES: [(&str, &str); 7] = [
    ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
    ("dl", "-l:libdl.a"),
    ("gcc_s", "-l:libgcc_eh.a"),
    ("m", "-l:libm.a"),
    ("pthread", "-l:libpthread.a"),
    ("rt", "-l:librt.a"),
    ("util", "-l:libutil.a"),
];

/// A binary that is written, and not mapped, lies in the page cache in large pieces, which are quicker to map again.
const WRITE_OUTPUT: &str = "-Wl,--no-mmap-output-file";

/// Groups of symbols, with `*` for their hashes. `link/update` writes it.
const STARTUP: &str = "link/startup.txt";

const PROBE: &str = "fn main() { std::thread::spawn(|| std::hint::black_box(2_f64).ln()).join().unwrap(); }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed={STARTUP}");
    println!("cargo::rerun-if-env-changed=SUMWISE_DYNAMIC");
    let is_native_glibc =
        var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) && var("TARGET") == var("HOST");
    if is_native_glibc && var("CARGO_FEATURE_CLI").is_ok() && var("SUMWISE_DYNAMIC").is_err() {
        for argument in static_link_arguments().into_iter().flatten() {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// `None` unless a program that is linked so builds and runs: many systems have no static glibc.
fn static_link_arguments() -> Option<Vec<String>> {
    let out = var("OUT_DIR").ok()?;
    let folder = Path::new(&out);
    // A linker takes a text file in place of a library as a script.
    for (name, archives) in LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), format!("GROUP({archives})\n")).ok()?;
    }
    fs::write(folder.join("probe.rs"), PROBE).ok()?;
    let symbols = fs::read_to_string(STARTUP).ok()?;
    fs::write(folder.join("startup.ld"), layout(&symbols)).ok()?;
    fs::write(folder.join("startup.txt"), symbols).ok()?;
    let arguments = [
        "-static".into(),
        "-no-pie".into(),
        format!("-L{out}"),
        WRITE_OUTPUT.into(),
        format!("-T{out}/startup.ld"),
        // A C function has no section of its own, and is found by its name.
        format!("-Wl,--symbol-ordering-file={out}/startup.txt,--no-warn-symbol-ordering"),
    ];
    // Only the first three suit GNU ld.
    [&arguments[..], &arguments[..3]].into_iter().find(|arguments| probe_runs(folder, arguments)).map(<[_]>::to_vec)
}

/// A linker script that puts each group of Rust functions before the rest of the code, the first group nearest to it.
fn layout(symbols: &str) -> String {
    let sections = |group: &str| {
        let rust = group.lines().filter(|symbol| symbol.ends_with('*'));
        format!("*({})\n", rust.map(|symbol| format!(".text.{symbol} .text.unlikely.{symbol}\n")).collect::<String>())
    };
    let groups: String = symbols.rsplit("\n\n").filter(|group| group.contains('*')).map(sections).collect();
    format!("SECTIONS {{ .text.startup : {{\n{groups}}} }} INSERT BEFORE .text;\n")
}

fn probe_runs(folder: &Path, arguments: &[String]) -> bool {
    let mut build = Command::new(var("RUSTC").unwrap_or_default());
    build.arg(folder.join("probe.rs")).arg("--out-dir").arg(folder);
    build.args(var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split('\x1f').filter(|flag| !flag.is_empty()));
    build.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    build.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.stderr(Stdio::null()).status().is_ok_and(|status| status.success());
    succeeds(&mut build) && succeeds(&mut Command::new(folder.join("probe")))
}
