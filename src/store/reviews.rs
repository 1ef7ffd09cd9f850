//! `.reviews`: the file beside a folder's games in which their reviews are kept.
//!
//! Each line holds a checksum, a key and the text of a review. Lines are only ever added, so no lock
//! is needed, and a line that is damaged or cut short is skipped. Only the place of each line is
//! held in memory.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::REVIEWS_FILE;

const LONGEST_LINE: u64 = 64 << 20;

/// The start of a hash of what was reviewed.
pub type Key = [u8; 8];

pub fn key_of(text: &str) -> Key {
    *Sha256::digest(text).first_chunk().expect("a digest is longer than a key")
}

/// Gives the file that keeps the reviews of a file of games.
pub fn file_beside(games: &Path) -> PathBuf {
    games.with_file_name(REVIEWS_FILE)
}

/// The files of several folders, which need not exist yet. Each is known by its index.
pub struct ReviewFiles {
    paths: Vec<PathBuf>,
    /// The key, the file and the offset of each whole line.
    lines: BTreeSet<(Key, u32, u64)>,
}

impl ReviewFiles {
    /// A file that cannot be read counts as empty, since its reviews can be made again.
    pub fn open(paths: Vec<PathBuf>) -> ReviewFiles {
        let mut lines = BTreeSet::new();
        for (file, path) in (0..).zip(&paths) {
            let Some(mut reader) = reader_at(path, 0) else { continue };
            let mut offset = 0;
            while let Some(line) = next_line(&mut reader) {
                lines.extend(parse(&line).map(|(key, _)| (key, file, offset)));
                offset += line.len() as u64;
            }
        }
        ReviewFiles { paths, lines }
    }

    pub fn path(&self, file: u32) -> &Path {
        &self.paths[file as usize]
    }

    pub fn has(&self, file: u32, key: Key) -> bool {
        self.lines.range((key, file, 0)..=(key, file, u64::MAX)).next().is_some()
    }

    /// Gives each text that any of the files holds for this key.
    pub fn read(&self, key: Key) -> impl Iterator<Item = String> {
        let lines = self.lines.range((key, 0, 0)..=(key, u32::MAX, u64::MAX));
        lines.filter_map(move |&(_, file, offset)| {
            let line = next_line(&mut reader_at(self.path(file), offset)?)?;
            parse(&line).filter(|(found, _)| *found == key).map(|(_, text)| text.to_owned())
        })
    }

    /// `text` must be a single line.
    pub fn add(&mut self, file: u32, key: Key, text: &str) -> io::Result<()> {
        let path = self.path(file);
        if path.symlink_metadata().is_ok_and(|about| !about.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let body = format!("{} {text}", hex::encode(key));
        let line = format!("{} {body}", hex::encode(key_of(&body)));
        let mut writer = File::options().append(true).create(true).open(path)?;
        // The newline comes first, so that it also ends a line that a killed run left unfinished.
        writer.write_all(format!("\n{line}").as_bytes())?;
        let offset = writer.stream_position()?.saturating_sub(line.len() as u64);
        self.lines.insert((key, file, offset));
        Ok(())
    }
}

fn reader_at(path: &Path, offset: u64) -> Option<BufReader<File>> {
    // Opening a pipe could wait for ever.
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    file.seek(SeekFrom::Start(offset)).ok()?;
    Some(BufReader::new(file))
}

fn next_line(reader: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let length = reader.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    (length > 0).then_some(line)
}

/// Gives the key and the text of a line whose checksum is right.
fn parse(line: &[u8]) -> Option<(Key, &str)> {
    let (checksum, body) = std::str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let (key, text) = body.split_once(' ').filter(|_| checksum == hex::encode(key_of(body)))?;
    Some((hex::decode(key).ok()?.try_into().ok()?, text))
}
