//! Folders that are held in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::error::Result;

/// Each file's bytes, or `None` for a folder. A folder sorts before what it holds.
type Entries = BTreeMap<PathBuf, Option<Arc<[u8]>>>;

#[derive(Default)]
pub struct PrivateDir(Mutex<Entries>);

impl PrivateDir {
    /// Nothing can be read or written there.
    pub fn path(&self) -> &Path {
        Path::new("/")
    }

    pub(super) fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().expect("there is only one thread")
    }

    pub fn add(&self, name: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
        self.entries().insert(name.to_owned(), bytes.map(Arc::from));
        Ok(())
    }

    pub fn open(&self, name: &Path) -> io::Result<Cursor<Arc<[u8]>>> {
        let bytes = self.entries().get(name).cloned().flatten();
        bytes.map(Cursor::new).ok_or(io::ErrorKind::NotFound.into())
    }
}

#[derive(Default)]
pub struct Scratch(PrivateDir);

impl Scratch {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn private_dir(&self, _prefix: &str) -> Result<PrivateDir> {
        Ok(PrivateDir::default())
    }

    pub fn write_failure(&self) -> String {
        "cannot keep the bot's files".into()
    }
}
