//! Where a file's bytes come from. Nothing is read or unpacked until they are wanted.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder};

use crate::record::RefusalKind;

#[derive(Clone)]
pub enum FileSource {
    Disk(PathBuf),
    Zipped(Member),
    /// What the playground was sent, or what the judge made of a notebook.
    Memory(Arc<[u8]>),
}

/// A path among what was handed in, and its bytes; a folder has none.
pub type Item = (PathBuf, Option<FileSource>);

impl FileSource {
    /// Gives the size that the file system or the archive states.
    pub fn size(&self) -> u64 {
        match self {
            FileSource::Disk(path) => path.metadata().map_or(0, |about| about.len()),
            FileSource::Zipped(member) => member.size(),
            FileSource::Memory(bytes) => bytes.len() as u64,
        }
    }

    pub fn open(&self) -> Result<Box<dyn Read + '_>, RefusalKind> {
        match self {
            FileSource::Disk(path) => Ok(Box::new(File::open(path).map_err(read_failure)?)),
            FileSource::Zipped(member) => member.open(),
            FileSource::Memory(bytes) => Ok(Box::new(&bytes[..])),
        }
    }

    pub fn read(&self, most: u64) -> Result<Vec<u8>, RefusalKind> {
        let mut bytes = Vec::new();
        self.open()?.take(most).read_to_end(&mut bytes).map_err(read_failure)?;
        Ok(bytes)
    }

    pub fn on_disk(&self) -> Option<&PathBuf> {
        match self {
            FileSource::Disk(path) => Some(path),
            _ => None,
        }
    }
}

/// An error from the system is the machine's fault. Any other means that the file is damaged.
pub fn read_failure(error: io::Error) -> RefusalKind {
    match error.raw_os_error() {
        Some(_) => RefusalKind::Unreadable(error.to_string()),
        None => RefusalKind::Damaged(error.to_string()),
    }
}

/// What a zip is read from. A browser has no files.
#[cfg(unix)]
pub(super) type Seekable = rawzip::FileReader;
#[cfg(not(unix))]
pub(super) type Seekable = Vec<u8>;

#[derive(Clone)]
pub struct Member {
    pub(super) archive: Arc<ZipArchive<Seekable>>,
    pub(super) place: ZipArchiveEntryWayfinder,
    pub(super) method: CompressionMethod,
    pub(super) is_encrypted: bool,
}

pub(super) fn zip_failure(error: rawzip::Error) -> RefusalKind {
    match error.into_kind() {
        rawzip::ErrorKind::IO(error) => read_failure(error),
        kind => RefusalKind::Damaged(kind.to_string()),
    }
}

impl Member {
    pub fn size(&self) -> u64 {
        self.place.uncompressed_size_hint()
    }

    /// The reader fails as soon as it passes the stated size, or ends with a wrong checksum.
    pub fn open(&self) -> Result<Box<dyn Read + '_>, RefusalKind> {
        if self.is_encrypted {
            return Err(RefusalKind::Encrypted);
        }
        let entry = self.archive.get_entry(self.place).map_err(zip_failure)?;
        // Empty blocks could keep a decoder busy without yielding a byte.
        let packed = entry.reader().take(self.size().saturating_mul(2).saturating_add(4096));
        let unpacked: Box<dyn Read> = match self.method {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(flate2::read::DeflateDecoder::new(packed)),
            CompressionMethod::DEFLATE64 => Box::new(deflate64::Deflate64Decoder::new(packed)),
            method => return Err(RefusalKind::UnknownPacking(method.to_string())),
        };
        Ok(Box::new(entry.verifying_reader(unpacked)))
    }
}
