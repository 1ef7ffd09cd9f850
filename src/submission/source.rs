//! Where a file's bytes come from. Nothing is read or unpacked until they are wanted.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use super::archive::Member;
use crate::record::RefusalKind;

#[derive(Clone)]
pub enum Source {
    Disk(PathBuf),
    Zipped(Member),
    /// What the judge made of a notebook.
    Text(Arc<str>),
}

/// A path among what was handed in, and its bytes; a folder has none.
pub type Item = (PathBuf, Option<Source>);

impl Source {
    /// As the file system or the archive states it.
    pub fn size(&self) -> u64 {
        match self {
            Source::Disk(path) => path.metadata().map_or(0, |about| about.len()),
            Source::Zipped(member) => member.size(),
            Source::Text(text) => text.len() as u64,
        }
    }

    pub fn open(&self) -> Result<Box<dyn Read + '_>, RefusalKind> {
        match self {
            Source::Disk(path) => Ok(Box::new(File::open(path).map_err(read_failure)?)),
            Source::Zipped(member) => member.open(),
            Source::Text(text) => Ok(Box::new(text.as_bytes())),
        }
    }

    pub fn read(&self, most: u64) -> Result<Vec<u8>, RefusalKind> {
        let mut bytes = Vec::new();
        self.open()?.take(most).read_to_end(&mut bytes).map_err(read_failure)?;
        Ok(bytes)
    }

    pub fn on_disk(&self) -> Option<&PathBuf> {
        match self {
            Source::Disk(path) => Some(path),
            _ => None,
        }
    }
}

/// Only an error from the system is the machine's. Any other is in the bytes.
pub fn read_failure(error: io::Error) -> RefusalKind {
    match error.raw_os_error() {
        Some(_) => RefusalKind::Unreadable(error.to_string()),
        None => RefusalKind::Damaged(error.to_string()),
    }
}
