//! Chooses the files that go into a snapshot, and refuses too many before reading any.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::ignored::Ignored;
use super::junk::is_junk;
use super::source::{FileSource, Item};
use crate::record::{Refusal, RefusalKind};
use crate::text::one_line;

pub const MOST_BYTES: u64 = 100 << 20;
pub const MOST_ENTRIES: usize = 2000;
const DEEPEST: usize = 16;
/// A longer path could not be used inside the judge's own folders.
const LONGEST_PATH: usize = 800;
pub const LONGEST_FILE_NAME: usize = 255;

pub fn refusal(path: &Path, why: RefusalKind) -> Refusal {
    Refusal { path: one_line(&path.to_string_lossy(), 300), why }
}

pub fn unreadable(path: &Path) -> impl Fn(io::Error) -> Refusal {
    move |error| refusal(path, RefusalKind::Unreadable(error.to_string()))
}

pub struct Listing<'a> {
    /// The bot or shared path as typed, for messages.
    subject: &'a Path,
    withheld: Vec<PathBuf>,
    /// Each path in the snapshot, and the file that it comes from; `None` for a folder.
    pub entries: BTreeMap<PathBuf, Option<FileSource>>,
    seen: usize,
    /// What this matches is left out of folders on disk.
    pub ignored: Ignored,
}

impl<'a> Listing<'a> {
    pub fn new(subject: &'a Path, withheld: Vec<PathBuf>) -> Listing<'a> {
        let ignored = Ignored::default();
        Listing { subject, withheld, entries: BTreeMap::new(), seen: 0, ignored }
    }

    pub fn refusal(&self, why: RefusalKind) -> Refusal {
        refusal(self.subject, why)
    }

    pub fn refusal_of(&self, name: &Path, why: RefusalKind) -> Refusal {
        let is_subject = self.subject.is_file() && self.subject.ends_with(name);
        if is_subject { self.refusal(why) } else { refusal(&self.subject.join(name), why) }
    }

    pub fn check_size(&self) -> Result<(), Refusal> {
        let bytes = self.files().fold(0, |sum: u64, (_, source)| sum.saturating_add(source.size()));
        if bytes > MOST_BYTES {
            Err(self.refusal(RefusalKind::TooLarge(MOST_BYTES)))
        } else {
            Ok(())
        }
    }

    pub fn check_shape(&self) -> Result<(), Refusal> {
        if self.entries.len() > MOST_ENTRIES {
            return Err(self.refusal(RefusalKind::TooManyFiles(MOST_ENTRIES)));
        }
        self.entries.keys().try_for_each(|name| self.check_name(name))
    }

    fn check_name(&self, name: &Path) -> Result<(), Refusal> {
        let why = if name.components().count() > DEEPEST {
            RefusalKind::TooDeep(DEEPEST)
        } else if name.as_os_str().len() > LONGEST_PATH {
            RefusalKind::PathTooLong(LONGEST_PATH)
        } else if name.iter().any(|part| part.len() > LONGEST_FILE_NAME) {
            RefusalKind::PathTooLong(LONGEST_FILE_NAME)
        } else {
            return Ok(());
        };
        Err(self.refusal(why))
    }

    /// Adds a file or a whole folder under `name`, unless it leads out of `fence`.
    pub fn add(&mut self, source: &Path, name: &Path, fence: &Path) -> Result<(), Refusal> {
        let Ok(real) = source.canonicalize() else { return Ok(()) };
        if !real.starts_with(fence) || self.withheld.contains(&real) {
            return Ok(());
        }
        let about = real.metadata().map_err(unreadable(source))?;
        self.check_name(name)?;
        if about.is_file() {
            self.insert(name.to_owned(), Some(FileSource::Disk(real)));
        } else if about.is_dir() {
            self.insert(name.to_owned(), None);
            self.add_contents(&real, name, fence)?;
        }
        Ok(())
    }

    /// Adds what a folder holds, less junk. `folder` is a real path.
    pub fn add_contents(
        &mut self,
        folder: &Path,
        name: &Path,
        fence: &Path,
    ) -> Result<(), Refusal> {
        // The folder is withheld while it is listed, so that a link back to it makes no loop.
        self.withheld.push(folder.to_owned());
        for entry in fs::read_dir(folder).map_err(unreadable(folder))? {
            let entry = entry.map_err(unreadable(folder))?;
            let name = name.join(entry.file_name());
            let is_ignored = self.ignored.matches(&name, entry.path().is_dir());
            if is_ignored || is_junk(&entry.path()) {
                continue;
            }
            self.seen += 1;
            if self.seen > MOST_ENTRIES {
                return Err(self.refusal(RefusalKind::TooManyFiles(MOST_ENTRIES)));
            }
            self.add(&entry.path(), &name, fence)?;
        }
        self.withheld.pop();
        Ok(())
    }

    /// Adds what an archive or a class's export holds. What is on disk may be a whole folder.
    pub fn add_items(&mut self, items: impl IntoIterator<Item = Item>) -> Result<(), Refusal> {
        for (name, source) in items {
            if let Some(FileSource::Disk(path)) = source {
                let real = path.canonicalize().map_err(unreadable(&path))?;
                self.add(&real, &name, &real)?;
            } else {
                self.check_name(&name)?;
                self.insert(name, source);
            }
            if self.entries.len() > MOST_ENTRIES {
                return Err(self.refusal(RefusalKind::TooManyFiles(MOST_ENTRIES)));
            }
        }
        Ok(())
    }

    /// Adds the folders above it too. If a file in an archive has a folder's name, the folder wins.
    pub fn insert(&mut self, name: PathBuf, source: Option<FileSource>) {
        for folder in name.ancestors().skip(1).filter(|folder| folder.file_name().is_some()) {
            self.entries.insert(folder.to_owned(), None);
        }
        if name.file_name().is_some() && !matches!(self.entries.get(&name), Some(None)) {
            self.entries.insert(name, source);
        }
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, &FileSource)> {
        self.entries.iter().filter_map(|(name, source)| Some((name.as_path(), source.as_ref()?)))
    }

    /// Each Python file's name in the snapshot, and its path on disk.
    pub fn python_files(&self) -> impl Iterator<Item = (&Path, &PathBuf)> {
        let files = self.files().filter_map(|(name, source)| Some((name, source.on_disk()?)));
        files.filter(|(name, _)| name.extension().is_some_and(|extension| extension == "py"))
    }
}

/// Takes off the folders that hold everything, as zipping a folder leaves them, and gives their path.
pub fn unwrap(items: &mut Vec<Item>) -> PathBuf {
    let mut files = items.iter().filter(|(_, source)| source.is_some()).map(|(name, _)| name);
    let mut wrapper = files.next().and_then(|name| name.parent()).unwrap_or(Path::new(""));
    for name in files {
        wrapper = wrapper
            .ancestors()
            .find(|folder| name.starts_with(folder) && name != folder)
            .unwrap_or(wrapper);
    }
    let wrapper = wrapper.to_owned();
    items.retain_mut(|(name, _)| match name.strip_prefix(&wrapper) {
        Ok(inside) if inside.file_name().is_some() => {
            *name = inside.to_owned();
            true
        }
        _ => false,
    });
    wrapper
}
