//! Chooses the files that go into a snapshot, and refuses too many before reading any.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Blame, Error, Result};
use crate::rules::Bytes;
use crate::text::grouped;

pub const MOST_BYTES: Bytes = Bytes(100 << 20);
const MOST_ENTRIES: usize = 2000;
const DEEPEST: usize = 16;
/// So that it can still be named inside the judge's own folders.
const LONGEST_PATH: usize = 800;

pub struct Listing<'a> {
    /// The bot or shared path as typed, for messages.
    subject: &'a Path,
    /// Real paths that are passed over.
    withheld: Vec<PathBuf>,
    /// Each path in the snapshot, and the file that it comes from; `None` for a folder.
    pub entries: BTreeMap<PathBuf, Option<PathBuf>>,
    bytes: u64,
    seen: usize,
}

impl<'a> Listing<'a> {
    pub fn new(subject: &'a Path, withheld: Vec<PathBuf>) -> Listing<'a> {
        Listing { subject, withheld, entries: BTreeMap::new(), bytes: 0, seen: 0 }
    }

    pub fn unreadable(path: &Path) -> String {
        format!("cannot read {}", path.display())
    }

    pub fn too_large(&self) -> Error {
        self.refusal(format!("is larger than the limit of {MOST_BYTES}"))
    }

    fn refusal(&self, excess: String) -> Error {
        let subject = self.subject.display();
        Error::Input(format!(
            "{subject} {excess}. Remove what the bot does not need, such as a virtual environment or old logs"
        ))
    }

    /// Adds a file or a whole folder under `name`, unless it leads out of `fence`.
    pub fn add(&mut self, source: &Path, name: &Path, fence: &Path) -> Result<()> {
        let Ok(real) = source.canonicalize() else { return Ok(()) };
        if !real.starts_with(fence) || self.withheld.contains(&real) {
            return Ok(());
        }
        let about = real.metadata().or_input(|| Self::unreadable(source))?;
        if name.components().count() > DEEPEST {
            return Err(
                self.refusal(format!("is nested deeper than the limit of {DEEPEST} folders"))
            );
        }
        if name.as_os_str().len() > LONGEST_PATH {
            return Err(
                self.refusal(format!("holds a path longer than the limit of {LONGEST_PATH} bytes"))
            );
        }
        if about.is_file() {
            self.bytes += about.len();
            self.entries.insert(name.to_owned(), Some(real));
        } else if about.is_dir() {
            self.entries.insert(name.to_owned(), None);
            self.add_contents(&real, name, fence)?;
        }
        if self.bytes > MOST_BYTES.0 { Err(self.too_large()) } else { Ok(()) }
    }

    /// Adds what a folder holds, less hidden files and bytecode. `folder` is a real path.
    pub fn add_contents(&mut self, folder: &Path, name: &Path, fence: &Path) -> Result<()> {
        // Withheld while inside it, so that a link back to it is no loop.
        self.withheld.push(folder.to_owned());
        for entry in fs::read_dir(folder).or_input(|| Self::unreadable(folder))? {
            let entry = entry.or_input(|| Self::unreadable(folder))?;
            self.seen += 1;
            if self.seen > MOST_ENTRIES {
                return Err(self.refusal(format!(
                    "holds more than the limit of {} files and folders",
                    grouped(MOST_ENTRIES)
                )));
            }
            let child = entry.file_name();
            if !child.as_encoded_bytes().starts_with(b".")
                && child != "__pycache__"
                && child != "__MACOSX"
            {
                self.add(&entry.path(), &name.join(child), fence)?;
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
