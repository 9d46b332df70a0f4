//! A checked folder: its files, what `\input` may read there, and the macros that LaTeX files hand down.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sumwise::document::{Files, Format, Macros};

use super::input::{describe, read_text};

pub fn format_of(path: &Path) -> Option<Format> {
    Format::from_extension(path.extension()?.to_str()?)
}

pub struct Folder {
    /// As the user wrote it. Empty for the current folder.
    path: PathBuf,
    real: OnceLock<Option<PathBuf>>,
    /// A file that is named outright is checked in its own folder, without the subfolders.
    depth: Option<usize>,
    /// The macros from `--macros`.
    macros: Macros,
    /// The macros in force where each file is input, by the file's real path.
    handed_down: OnceLock<BTreeMap<PathBuf, Macros>>,
}

impl Folder {
    pub fn whole(path: &Path, macros: &Macros) -> Folder {
        Folder {
            path: path.into(),
            real: OnceLock::new(),
            depth: None,
            macros: macros.clone(),
            handed_down: OnceLock::new(),
        }
    }

    pub fn around(file: &Path, macros: &Macros) -> Folder {
        Folder { depth: Some(1), ..Folder::whole(file.parent().unwrap_or(file), macros) }
    }

    fn directory(&self) -> &Path {
        if self.path.as_os_str().is_empty() { Path::new(".") } else { &self.path }
    }

    /// The files to check, in order of their names, and the parts that can't be listed, with the reason.
    /// Hidden and ignored files are left out, and so are links, which may lead anywhere.
    pub fn files(&self) -> impl Iterator<Item = Result<PathBuf, String>> {
        let mut walk = ignore::WalkBuilder::new(self.directory());
        walk.require_git(false).git_global(false).max_depth(self.depth).sort_by_file_name(Ord::cmp);
        let is_checked = |entry: &ignore::DirEntry| {
            entry.file_type().is_some_and(|kind| kind.is_file())
                && format_of(entry.path()).is_some_and(|format| format != Format::Plain)
        };
        walk.build().filter_map(move |entry| match entry {
            Ok(entry) => is_checked(&entry).then(|| Ok(entry.path().strip_prefix(".").unwrap_or(entry.path()).into())),
            Err(error) => Some(Err(error.to_string())),
        })
    }

    /// The macros with which a file of this folder starts.
    pub fn macros_for(&self, file: &Path, text: &str) -> Macros {
        match format_of(file) {
            Some(Format::Latex) if !is_main(text) => self.inherited(file).unwrap_or_else(|| self.with_inputs(file)),
            Some(Format::Derivation) => Macros::default(),
            _ => self.with_inputs(file),
        }
    }

    /// The folder's own macros, ready to follow the inputs of `file`.
    pub fn with_inputs(&self, file: &Path) -> Macros {
        self.inputs_of(file).map_or_else(|| self.macros.clone(), |inputs| inputs.attach(&self.macros))
    }

    fn inherited(&self, file: &Path) -> Option<Macros> {
        let inputs = self.inputs_of(file)?;
        self.handed_down().get(&inputs.file).map(|macros| inputs.attach(macros))
    }

    /// The LaTeX files that `file` inputs, directly or not.
    pub fn parts_of(&self, file: &Path) -> Vec<PathBuf> {
        let (Some(inputs), Ok(text)) = (self.inputs_of(file), read_text(file)) else { return Vec::new() };
        let root = inputs.root.clone();
        let parts = inputs.attach(&Macros::default()).learn(&text).into_iter().map(|(part, _)| part);
        let parts = parts.filter(|part| format_of(part) == Some(Format::Latex));
        parts.filter_map(|part| Some(self.path.join(part.strip_prefix(&root).ok()?))).collect()
    }

    fn inputs_of(&self, file: &Path) -> Option<Inputs> {
        let (root, file) =
            (self.real.get_or_init(|| self.directory().canonicalize().ok()).clone()?, file.canonicalize().ok()?);
        Some(Inputs { root, file })
    }

    fn handed_down(&self) -> &BTreeMap<PathBuf, Macros> {
        self.handed_down.get_or_init(|| {
            let mut handed_down = BTreeMap::new();
            let files = self.files().flatten().filter(|file| format_of(file) == Some(Format::Latex));
            let files: Vec<Inputs> = files.filter_map(|file| self.inputs_of(&file)).collect();
            // Main files go first, so that a section inherits the preamble and not only its chapter.
            for mains in [true, false] {
                for inputs in &files {
                    let text = (!handed_down.contains_key(&inputs.file)).then(|| read_text(&inputs.file).ok());
                    let Some(text) = text.flatten().filter(|text| is_main(text) == mains) else { continue };
                    for (part, macros) in inputs.clone().attach(&self.macros).learn(&text) {
                        handed_down.entry(part).or_insert(macros);
                    }
                }
            }
            handed_down
        })
    }
}

/// Whether a LaTeX file has a preamble of its own.
fn is_main(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(r"\documentclass") && !line.contains("{subfiles}"))
}

/// What one file may input. Both paths are real: absolute, and free of links.
#[derive(Clone)]
struct Inputs {
    root: PathBuf,
    file: PathBuf,
}

impl Inputs {
    fn attach(self, macros: &Macros) -> Macros {
        macros.for_file(self.file.clone(), Arc::new(self))
    }
}

impl Files for Inputs {
    /// TeX looks from the main file's folder, which is this file's or one above it.
    fn find(&self, name: &str) -> Result<PathBuf, String> {
        const OUTSIDE: &str = "it is outside the checked folder";
        let folders = self.file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        let candidates = folders.flat_map(|folder| [folder.join(format!("{name}.tex")), folder.join(name)]);
        let mut inside = candidates.filter(|path| without_dots(path).starts_with(&self.root)).peekable();
        inside.peek().ok_or(OUTSIDE)?;
        let found = inside.find(|path| path.is_file()).ok_or("there is no such file in the checked folder")?;
        let real = found.canonicalize().map_err(describe)?;
        if real.starts_with(&self.root) { Ok(real) } else { Err(OUTSIDE.into()) }
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        read_text(path)
    }
}

/// Resolves `..` without asking the system, so that nothing outside the folder is even looked for.
fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |path, component| match component {
        Component::ParentDir => path.parent().map_or_else(|| path.clone(), Path::to_path_buf),
        _ => path.join(component),
    })
}
