//! Files copied once at the start, so that a later edit changes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::handouts;
use super::listing::{Listing, MOST_BYTES};
use super::scan::{MOST_BYTES_SCANNED, Scan};
use super::source::FileSource;
use crate::error::{Blame, Result};
use crate::record::{Refusal, RefusalKind};
use crate::sandbox::{PrivateDir, Scratch};
use crate::text::decoded;

/// Each file's SHA-256, or `None` for a folder. A folder sorts before what it holds.
type Hashes = BTreeMap<PathBuf, Option<String>>;

pub struct Snapshot {
    folder: PrivateDir,
    entries: Hashes,
    sha256: String,
}

fn overall_hash(entries: &Hashes) -> String {
    let files: Vec<_> =
        entries.iter().filter_map(|(name, hash)| Some((name, hash.as_ref()?))).collect();
    match files[..] {
        [(_, only)] => only.clone(),
        _ => {
            let lines = files.iter().map(|(name, hash)| format!("{hash}  {}\n", name.display()));
            hex::encode(Sha256::digest(lines.collect::<String>()))
        }
    }
}

/// Reads each file once, and gives `keep` its name and bytes; a folder has none.
fn read_all<E>(
    listing: &Listing,
    mut keep: impl FnMut(&Path, Option<&[u8]>) -> Result<(), E>,
) -> Result<Result<Hashes, Refusal>, E> {
    if let Err(refusal) = listing.check_size() {
        return Ok(Err(refusal));
    }
    let (mut hashes, mut room) = (Hashes::new(), MOST_BYTES);
    for (name, source) in &listing.entries {
        let mut read = |source: &FileSource| {
            let bytes = source.read(room + 1).map_err(|why| listing.refusal_of(name, why))?;
            // A file may have grown since it was listed.
            let too_large = || listing.refusal(RefusalKind::TooLarge(MOST_BYTES));
            room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
            Ok(bytes)
        };
        let bytes = match source.as_ref().map(&mut read).transpose() {
            Ok(bytes) => bytes,
            Err(refusal) => return Ok(Err(refusal)),
        };
        keep(name, bytes.as_deref())?;
        hashes.insert(name.clone(), bytes.map(|bytes| hex::encode(Sha256::digest(bytes))));
    }
    Ok(Ok(hashes))
}

/// Lists all that a folder holds, except for links.
fn list_saved(home: &Path) -> io::Result<Listing<'_>> {
    let mut listing = Listing::new(home, Vec::new());
    let mut pending = vec![PathBuf::new()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(home.join(&folder))? {
            let entry = entry?;
            let (name, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            if kind.is_dir() {
                pending.push(name.clone());
                listing.insert(name, None);
            } else if kind.is_file() {
                listing.insert(name, Some(FileSource::Disk(entry.path())));
            }
        }
    }
    Ok(listing)
}

impl Snapshot {
    /// Reads what `save_in` wrote, or gives `None` if it cannot.
    pub fn of_saved(scratch: &Scratch, home: &Path) -> Result<Option<Snapshot>> {
        let Ok(listing) = list_saved(home) else { return Ok(None) };
        Ok(Snapshot::of_listing(scratch, &listing)?.ok())
    }

    /// Saves the files so that they survive a power cut.
    pub fn save_in(&self, home: &Path) -> io::Result<()> {
        fs::create_dir_all(home)?;
        self.copy_into(home)?;
        self.entries.keys().try_for_each(|name| File::open(home.join(name))?.sync_all())
    }

    pub fn is_saved_in(&self, home: &Path) -> bool {
        let saved = list_saved(home).ok();
        let saved = saved.and_then(|listing| read_all::<()>(&listing, |_, _| Ok(())).ok()?.ok());
        saved.is_some_and(|saved| overall_hash(&saved) == self.sha256)
    }

    pub(super) fn of_text(scratch: &Scratch, name: &str, text: &[u8]) -> Result<Snapshot> {
        let folder = scratch.private_dir("source-")?;
        folder.add(Path::new(name), Some(text)).or_judge(|| scratch.write_failure())?;
        let entries = [(name.into(), Some(hex::encode(Sha256::digest(text))))].into();
        Ok(Snapshot { folder, sha256: overall_hash(&entries), entries })
    }

    pub(super) fn of_listing(
        scratch: &Scratch,
        listing: &Listing,
    ) -> Result<Result<Snapshot, Refusal>> {
        let folder = scratch.private_dir("source-")?;
        let copy = |name: &Path, bytes: Option<&[u8]>| folder.add(name, bytes);
        let entries = read_all(listing, copy).or_judge(|| scratch.write_failure())?;
        Ok(entries.map(|entries| Snapshot { folder, sha256: overall_hash(&entries), entries }))
    }

    /// The hash of the only file, or the SHA-256 of what `sha256sum` prints for several.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// Gives what `sha256` would be without reports and other writing.
    pub fn sha256_of_code(&self) -> String {
        let mut code = self.entries.clone();
        code.retain(|name, _| !super::names::is_writing(name));
        overall_hash(&code)
    }

    pub fn holds_only_handouts(&self) -> bool {
        self.entries.values().flatten().all(|hash| handouts::is_exact_copy(hash))
    }

    pub fn contains(&self, name: &Path) -> bool {
        self.entries.contains_key(name)
    }

    /// Lines are counted from 1.
    pub fn line(&self, name: &Path, number: usize) -> Option<String> {
        self.entries.get(name)?;
        let file = self.folder.open(name).ok()?;
        let mut lines = BufReader::new(file.take(MOST_BYTES_SCANNED)).split(b'\n');
        Some(String::from_utf8_lossy(&lines.nth(number.checked_sub(1)?)?.ok()?).into_owned())
    }

    pub fn text_of(&self, name: &Path) -> String {
        let mut start = Vec::new();
        let _ =
            self.folder.open(name).map(|it| it.take(MOST_BYTES_SCANNED).read_to_end(&mut start));
        decoded(&start)
    }

    pub fn bytes_of(&self, name: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.folder.open(name)?.read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn file_names(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter(|(_, hash)| hash.is_some()).map(|(name, _)| &**name)
    }

    pub fn sources(&self) -> impl Iterator<Item = String> {
        let names = self.entries.keys().filter(|name| name.extension() == Some("py".as_ref()));
        names.map(|name| self.text_of(name))
    }

    /// The dotted names by which its Python files reach into modules.
    pub fn imported_names(&self) -> BTreeSet<String> {
        self.sources().flat_map(|source| Scan::of_source(&source).dotted_names).collect()
    }

    /// What its folders and its files of code could be imported as, wherever they lie.
    pub fn module_names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|(path, hash)| {
            let is_code =
                path.extension().is_some_and(|it| it == "py" || it == "pyc" || it == "so");
            path.file_name()?.to_str()?.split('.').next().filter(|_| is_code || hash.is_none())
        })
    }

    #[cfg(not(unix))]
    pub fn folder(&self) -> &PrivateDir {
        &self.folder
    }

    pub fn copy_into(&self, home: &Path) -> io::Result<()> {
        self.entries.iter().try_for_each(|(name, hash)| match hash {
            Some(_) => fs::copy(self.folder.path().join(name), home.join(name)).map(drop),
            None => fs::create_dir_all(home.join(name)),
        })
    }
}
