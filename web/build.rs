//! Bundles the examples in derivations/, and makes room on the stack.

use std::path::Path;
use std::{env, fs, io};

/// Enough for the deepest nesting that the grammar allows.
const STACK_BYTES: usize = 8 << 20;

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../derivations");
    let mut paths = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "drv"));
    paths.sort();
    let example = |path: &Path| format!("({:?}, include_str!({path:?})),", path.file_stem().unwrap_or_default());
    let examples: String = paths.iter().map(|path| example(path)).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("examples.rs"), format!("&[{examples}]"))?;
    println!("cargo::rerun-if-changed={}", folder.display());
    if env::var("TARGET").is_ok_and(|target| target.starts_with("wasm32")) {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
    }
    Ok(())
}
