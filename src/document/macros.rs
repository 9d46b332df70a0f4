//! The macros in force, and the files that `\input` brings them from.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_NESTING;
use super::definition::{Definition, Macro, definition};
use super::delimiter;
use super::latex;
use super::reader::{Landmark, Mark};
use super::source::unix_line_breaks;
use super::tex::Cursor;

/// The way to other files. The library reads none itself, so the caller decides what `\input` may see.
pub trait Files: Send + Sync {
    /// The one path of the file that `name` means, or why there is none.
    fn find(&self, name: &str) -> Result<PathBuf, String>;

    /// The text of a file that was found, or why it can't be read.
    fn read(&self, path: &std::path::Path) -> Result<String, String>;
}

/// The macros that a document starts with. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Macros {
    table: Arc<FxHashMap<String, Arc<Macro>>>,
    /// The document's own names for display environments.
    displays: Arc<FxHashSet<String>>,
    files: Option<(PathBuf, Arc<dyn Files>)>,
}

/// Why a file was not input.
pub(super) struct Refusal {
    pub message: String,
    /// The file exists, but the inputs never end.
    pub fatal: bool,
}

/// One walk through a file and those that it inputs.
#[derive(Default)]
pub(super) struct Walk {
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    finished: FxHashSet<PathBuf>,
    /// Each file met, with the macros in force at its `\input`.
    met: Vec<(PathBuf, Macros)>,
}

impl Macros {
    /// These macros, for the document at `path`, whose `\input`s are found through `files`.
    pub fn for_file(&self, path: PathBuf, files: Arc<dyn Files>) -> Macros {
        Macros { files: Some((path, files)), ..self.clone() }
    }

    /// Learns every definition in a text of any kind, and in what it inputs.
    /// Returns each file that it inputs, directly or not, with the macros in force there.
    pub fn learn(&mut self, text: &str) -> Vec<(PathBuf, Macros)> {
        // In a Python or JavaScript string every backslash is doubled.
        let quoted = text.contains(r"command{\\") || text.contains(r"\\def\\");
        let text = if quoted { unix_line_breaks(&text.replace(r"\\", r"\")) } else { unix_line_breaks(text) };
        let mut walk = Walk::default();
        // A refusal is reported when the file itself is checked.
        self.learn_along(&text, &mut walk).ok();
        walk.met
    }

    fn learn_along(&mut self, text: &str, walk: &mut Walk) -> Result<(), Refusal> {
        let mut at = 0;
        while let Some(distance) = text[at..].find(['\\', '%']) {
            at += distance;
            at = match self.define_at(text, at).map(Landmark::hidden(at)).or_else(|| latex::landmark(text, at)) {
                Some(Landmark { span, mark: Mark::Input { names, .. } }) => {
                    let refusals = names.iter().filter_map(|name| self.input(name, walk).err());
                    refusals.into_iter().find(|refusal| refusal.fatal).map_or(Ok(span.end), Err)?
                }
                Some(Landmark { span, .. }) if !span.is_empty() => span.end,
                _ => at + super::tex::token(&text[at..]).len(),
            };
        }
        Ok(())
    }

    /// Learns the macros of the file called `name`, unless this walk already has.
    pub(super) fn input(&mut self, name: &str, walk: &mut Walk) -> Result<(), Refusal> {
        let Some((own, files)) = self.files.clone() else { return Ok(()) };
        let refuse = |why: &str, fatal| Refusal { message: format!("`{name}` is not read: {why}"), fatal };
        let path = files.find(name).map_err(|why| refuse(&why, false))?;
        if path == own || walk.open.contains(&path) {
            return Err(refuse("it inputs itself, so it would never end", true));
        }
        if walk.open.len() == MAX_NESTING {
            return Err(refuse(&format!("inputs nest deeper than the limit of {MAX_NESTING} levels"), true));
        }
        if walk.finished.contains(&path) {
            return Ok(());
        }
        let text = unix_line_breaks(&files.read(&path).map_err(|why| refuse(&why, false))?);
        walk.met.push((path.clone(), self.clone()));
        walk.open.push(path);
        let learned = self.learn_along(&text, walk);
        walk.finished.extend(walk.open.pop());
        learned
    }

    /// Learns the definition that starts at `at`, if one does, and returns its end.
    pub(super) fn define_at(&mut self, text: &str, at: usize) -> Option<usize> {
        let command = super::tex::token(&text[at..]);
        let mut cursor = Cursor::new(text, at + command.len());
        match definition(command, &mut cursor)? {
            Definition::Fallback(name, _) if self.get(name).is_some() => {}
            Definition::New(name, meaning) | Definition::Fallback(name, meaning) => self.set(name, Arc::new(meaning)),
            Definition::Alias(name, r"\relax" | r"\undefined") | Definition::Unknown(name) => {
                Arc::make_mut(&mut self.table).remove(name);
            }
            Definition::Alias(name, other) => {
                let primitive = || Arc::new(Macro { body: other.into(), primitive: true, ..Macro::default() });
                self.set(name, self.table.get(other).cloned().unwrap_or_else(primitive));
            }
            Definition::Environment(name, begin) if delimiter::display_closer(begin.trim()).is_some() => {
                Arc::make_mut(&mut self.displays).insert(name.into());
            }
            Definition::Environment(..) => {}
        }
        Some(cursor.at)
    }

    fn set(&mut self, name: &str, meaning: Arc<Macro>) {
        Arc::make_mut(&mut self.table).insert(name.into(), meaning);
    }

    pub(super) fn get(&self, command: &str) -> Option<&Macro> {
        self.table.get(command).map(Arc::as_ref)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub(super) fn is_display(&self, environment: &str) -> bool {
        self.displays.contains(environment)
    }
}
