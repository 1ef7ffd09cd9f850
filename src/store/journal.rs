//! Adds several lines to a file of games as one: after a kill, all are there or none.
//!
//! The journal holds the length that the file had, on a line, and then the lines to add.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::files::write_whole;
use crate::error::Result;

pub struct Journal(PathBuf);

impl Journal {
    pub fn of(folder: &Path) -> Journal {
        Journal(folder.join(".journal"))
    }

    pub fn begin(&self, length: u64, lines: &[u8]) -> Result<()> {
        write_whole(&self.0, [format!("{length}\n").as_bytes(), lines].concat())
    }

    pub fn end(&self) -> io::Result<()> {
        fs::remove_file(&self.0)
    }

    /// Writes what a killed run had left to write, unless `games` has been edited since.
    pub fn recover(&self, mut games: &File) -> io::Result<()> {
        let Ok(journal) = fs::read(&self.0) else { return Ok(()) };
        let length = games.metadata()?.len();
        let unwritten = || {
            let (start, lines) = std::str::from_utf8(&journal).ok()?.split_once('\n')?;
            let start = start.parse().ok()?;
            let count = length.checked_sub(start)? as usize;
            let (written, rest) = lines.as_bytes().split_at_checked(count)?;
            let mut tail = vec![0; count];
            games.read_exact_at(&mut tail, start).ok()?;
            (tail == written).then_some(rest)
        };
        if let Some(rest) = unwritten() {
            games.write_all(rest)?;
            games.sync_data()?;
        }
        self.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_were_cut_anywhere_are_completed_and_an_edited_file_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let (journal, path) = (Journal::of(folder.path()), folder.path().join("games"));
        let recovered = |found: &str| {
            fs::write(&path, found).unwrap();
            journal.begin(2, b"b\nc\n").unwrap();
            journal.recover(&File::options().read(true).append(true).open(&path).unwrap()).unwrap();
            assert!(!journal.0.exists());
            fs::read_to_string(&path).unwrap()
        };
        (2..=6).for_each(|cut| assert_eq!(recovered(&"a\nb\nc\n"[..cut]), "a\nb\nc\n"));
        ["", "a\nx\n", "a\nb\nc\nd\n"].iter().for_each(|&kept| assert_eq!(recovered(kept), kept));
    }
}
