//! Reads a stranger's zip. Its index is streamed, so that what is left out takes no memory.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rawzip::{ZipArchive, ZipFileHeaderRecord};

use super::junk::{is_environment_mark, is_junk_in_archive};
use super::names;
use super::source::{FileSource, Item, Member, Seekable, read_failure, zip_failure};
use super::zip_names::NameSamples;
use crate::record::RefusalKind;

/// A zip inside another is copied out to be read. This leaves room for a venv with torch.
pub const LARGEST_INNER_ZIP: u64 = 1 << 30;
/// Room for the longest entry that an index can have.
const BUFFER: usize = 200 << 10;
/// A class has at most one virtual environment for each student.
const MOST_ENVIRONMENTS: usize = 20_000;

#[derive(Clone, Copy)]
pub struct ZipLimits {
    /// The most entries that the index may have, junk included.
    pub entries: usize,
    /// The most entries that are listed. The rest are left out.
    pub kept: usize,
}

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// Its files and folders, less junk and links. `temp_folder` is where a zip inside another is copied to.
pub fn list(
    source: &FileSource,
    temp_folder: &Path,
    limits: ZipLimits,
) -> Result<Vec<Item>, RefusalKind> {
    let mut buffer = vec![0; BUFFER];
    let archive = Arc::new(open(source, temp_folder, &mut buffer)?);
    let mut visit = |see: &mut dyn FnMut(&ZipFileHeaderRecord) -> bool| {
        let mut entries = archive.entries(&mut buffer);
        for _ in 0..=limits.entries {
            let Some(entry) = entries.next_entry().map_err(zip_failure)? else { return Ok(()) };
            if !see(&entry) {
                return Ok(());
            }
        }
        Err(RefusalKind::TooManyEntries(limits.entries))
    };
    let source_of = |entry: &ZipFileHeaderRecord| {
        FileSource::Zipped(Member {
            archive: archive.clone(),
            place: entry.wayfinder(),
            method: entry.compression_method(),
            is_encrypted: entry.flags().is_encrypted(),
        })
    };
    let mut samples = NameSamples::default();
    visit(&mut |entry| {
        samples.add(entry, || source_of(entry));
        true
    })?;
    let decoder = samples.into_decoder();
    let mut environments = BTreeSet::new();
    visit(&mut |entry| {
        let (path, _) = decoder.path_of(entry);
        let marks =
            path.ancestors().filter(|mark| mark.file_name().is_some_and(is_environment_mark));
        environments.extend(marks.last().and_then(Path::parent).map(Path::to_owned));
        environments.len() < MOST_ENVIRONMENTS
    })?;
    if !environments.is_empty() {
        // `python -m venv .` makes an environment of the bot's own folder.
        visit(&mut |entry| {
            let (path, _) = decoder.path_of(entry);
            if names::is_code(&path) {
                environments.remove(path.parent().unwrap_or(&path));
            }
            true
        })?;
        environments.remove(Path::new(""));
    }
    // Once none lies inside another, only the last one that sorts before a path can hold it.
    let mut environments = Vec::from_iter(environments);
    environments.dedup_by(|inner, outer| inner.starts_with(outer));
    let mut items = Vec::new();
    visit(&mut |entry| {
        let (path, is_folder) = decoder.path_of(entry);
        let before = &environments[..environments.partition_point(|folder| *folder <= path)];
        let is_in_environment = before.last().is_some_and(|folder| path.starts_with(folder));
        let is_wanted = path.file_name().is_some() && !entry.mode().is_symlink();
        if is_wanted && !is_junk_in_archive(&path) && !is_in_environment {
            items.push((path, (!is_folder).then(|| source_of(entry))));
        }
        items.len() <= limits.kept
    })?;
    Ok(items)
}

type Opened = Result<ZipArchive<Seekable>, RefusalKind>;

#[cfg(not(unix))]
fn open(source: &FileSource, _: &Path, buffer: &mut [u8]) -> Opened {
    use super::listing::MOST_BYTES;
    if source.size() > MOST_BYTES {
        return Err(RefusalKind::TooLarge(MOST_BYTES));
    }
    let bytes = source.read(MOST_BYTES)?;
    let end = bytes.len() as u64;
    let located = rawzip::ZipLocator::new().locate_in_reader(bytes, buffer, end);
    located.map_err(|(_, error)| zip_failure(error))
}

#[cfg(unix)]
fn open(source: &FileSource, temp_folder: &Path, buffer: &mut [u8]) -> Opened {
    ZipArchive::from_file(as_file(source, temp_folder)?, buffer).map_err(zip_failure)
}

#[cfg(unix)]
fn as_file(source: &FileSource, temp_folder: &Path) -> Result<File, RefusalKind> {
    if let Some(path) = source.on_disk() {
        return File::open(path).map_err(read_failure);
    }
    if source.size() > LARGEST_INNER_ZIP {
        return Err(RefusalKind::TooLarge(LARGEST_INNER_ZIP));
    }
    let mut copy = tempfile::tempfile_in(temp_folder).map_err(read_failure)?;
    io::copy(&mut source.open()?, &mut copy).map_err(read_failure)?;
    Ok(copy)
}
