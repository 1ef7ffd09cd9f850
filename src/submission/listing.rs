//! Chooses the files that go into a snapshot, and refuses too many before reading any.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::junk::FileRule;
use crate::record::{Refusal, RefusalKind};
use crate::text::one_line;

pub const MOST_BYTES: u64 = 100 << 20;
const MOST_ENTRIES: usize = 2000;
const DEEPEST: usize = 16;
/// So that it can still be named inside the judge's own folders.
const LONGEST_PATH: usize = 800;

pub fn refusal(path: &Path, why: RefusalKind) -> Refusal {
    Refusal { path: one_line(&path.to_string_lossy(), 300), why }
}

pub fn unreadable(path: &Path) -> impl Fn(io::Error) -> Refusal {
    move |error| refusal(path, RefusalKind::Unreadable(error.to_string()))
}

pub struct Listing<'a> {
    /// The bot or shared path as typed, for messages.
    subject: &'a Path,
    rule: FileRule,
    /// Real paths that are passed over.
    withheld: Vec<PathBuf>,
    /// Each path in the snapshot, and the file that it comes from; `None` for a folder.
    pub entries: BTreeMap<PathBuf, Option<PathBuf>>,
    bytes: u64,
    seen: usize,
}

impl<'a> Listing<'a> {
    pub fn new(subject: &'a Path, rule: FileRule, withheld: Vec<PathBuf>) -> Listing<'a> {
        Listing { subject, rule, withheld, entries: BTreeMap::new(), bytes: 0, seen: 0 }
    }

    pub fn too_large(&self) -> Refusal {
        refusal(self.subject, RefusalKind::TooLarge(MOST_BYTES))
    }

    /// Adds a file or a whole folder under `name`, unless it leads out of `fence`.
    pub fn add(&mut self, source: &Path, name: &Path, fence: &Path) -> Result<(), Refusal> {
        let Ok(real) = source.canonicalize() else { return Ok(()) };
        if !real.starts_with(fence) || self.withheld.contains(&real) {
            return Ok(());
        }
        let about = real.metadata().map_err(unreadable(source))?;
        if name.components().count() > DEEPEST {
            return Err(refusal(self.subject, RefusalKind::TooDeep(DEEPEST)));
        }
        if name.as_os_str().len() > LONGEST_PATH {
            return Err(refusal(self.subject, RefusalKind::PathTooLong(LONGEST_PATH)));
        }
        if about.is_file() {
            self.bytes += about.len();
            self.entries.insert(name.to_owned(), Some(real));
        } else if about.is_dir() {
            self.entries.insert(name.to_owned(), None);
            self.add_contents(&real, name, fence)?;
        }
        if self.bytes > MOST_BYTES { Err(self.too_large()) } else { Ok(()) }
    }

    /// Adds what a folder holds, less junk. `folder` is a real path.
    pub fn add_contents(
        &mut self,
        folder: &Path,
        name: &Path,
        fence: &Path,
    ) -> Result<(), Refusal> {
        // Withheld while inside it, so that a link back to it is no loop.
        self.withheld.push(folder.to_owned());
        for entry in fs::read_dir(folder).map_err(unreadable(folder))? {
            let entry = entry.map_err(unreadable(folder))?;
            self.seen += 1;
            if self.seen > MOST_ENTRIES {
                return Err(refusal(self.subject, RefusalKind::TooManyFiles(MOST_ENTRIES)));
            }
            if !self.rule.leaves_out(&entry.path()) {
                self.add(&entry.path(), &name.join(entry.file_name()), fence)?;
            }
        }
        self.withheld.pop();
        Ok(())
    }

    /// Each Python file's name in the snapshot, and its source.
    pub fn python_files(&self) -> impl Iterator<Item = (&Path, &Path)> {
        let files = self
            .entries
            .iter()
            .filter_map(|(name, source)| Some((name.as_path(), source.as_deref()?)));
        files.filter(|(name, _)| name.extension().is_some_and(|extension| extension == "py"))
    }
}
