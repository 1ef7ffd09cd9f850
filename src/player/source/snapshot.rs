//! Files copied once at the start, so that a later edit changes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::listing::{Listing, MOST_BYTES};
use super::scan::{MOST_BYTES_SCANNED, Scan};
use crate::error::{Blame, Error, Result};
use crate::sandbox::{PrivateDir, Scratch};

pub struct Snapshot {
    folder: PrivateDir,
    /// Each file's SHA-256, or `None` for a folder. A folder sorts before what it holds.
    entries: BTreeMap<PathBuf, Option<String>>,
    sha256: String,
}

fn hexadecimal(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Snapshot {
    /// Of a `--share`d file or folder, under its own name.
    pub fn of_shared(
        scratch: &Scratch,
        path: &Path,
        withheld: &[PathBuf],
    ) -> Result<(String, Snapshot)> {
        let real =
            path.canonicalize().or_input(|| format!("cannot find --share {}", path.display()))?;
        let Some(name) = path.file_name().or(real.file_name()) else {
            return Err(Error::Input(format!(
                "--share {} has no name. Share a file or a folder in it",
                path.display()
            )));
        };
        let mut listing = Listing::new(path, withheld.to_vec());
        listing.add(&real, Path::new(name), &real)?;
        Ok((name.to_string_lossy().into_owned(), Snapshot::of_listing(scratch, &listing)?))
    }

    pub(super) fn of_text(scratch: &Scratch, name: &str, text: &[u8]) -> Result<Snapshot> {
        let folder = scratch.private_dir("source-")?;
        fs::write(folder.path().join(name), text).or_judge(|| scratch.write_failure())?;
        Ok(Snapshot::new(folder, [(name.into(), Some(hexadecimal(&Sha256::digest(text))))].into()))
    }

    pub(super) fn of_listing(scratch: &Scratch, listing: &Listing) -> Result<Snapshot> {
        let folder = scratch.private_dir("source-")?;
        let unwritable = || scratch.write_failure();
        let mut entries = BTreeMap::new();
        let mut buffer = vec![0; 1 << 16];
        let mut copied = 0;
        for (name, source) in &listing.entries {
            let target = folder.path().join(name);
            let Some(source) = source else {
                fs::create_dir(target).or_judge(unwritable)?;
                entries.insert(name.clone(), None);
                continue;
            };
            let mut original = File::open(source).or_input(|| Listing::unreadable(source))?;
            let mut copy = File::create(target).or_judge(unwritable)?;
            let mut hash = Sha256::new();
            while let count @ 1.. =
                original.read(&mut buffer).or_input(|| Listing::unreadable(source))?
            {
                // A file may have grown since it was listed.
                copied += count as u64;
                if copied > MOST_BYTES.0 {
                    return Err(listing.too_large());
                }
                hash.update(&buffer[..count]);
                copy.write_all(&buffer[..count]).or_judge(unwritable)?;
            }
            entries.insert(name.clone(), Some(hexadecimal(&hash.finalize())));
        }
        Ok(Snapshot::new(folder, entries))
    }

    fn new(folder: PrivateDir, entries: BTreeMap<PathBuf, Option<String>>) -> Snapshot {
        let files: Vec<_> =
            entries.iter().filter_map(|(name, hash)| Some((name, hash.as_ref()?))).collect();
        let sha256 = match files[..] {
            [(_, only)] => only.clone(),
            _ => {
                let lines =
                    files.iter().map(|(name, hash)| format!("{hash}  {}\n", name.display()));
                hexadecimal(&Sha256::digest(lines.collect::<String>()))
            }
        };
        Snapshot { folder, entries, sha256 }
    }

    /// Of the only file; of several, the SHA-256 of what `sha256sum` prints for them.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    pub fn contains(&self, name: &Path) -> bool {
        self.entries.contains_key(name)
    }

    /// Counted from 1.
    pub fn line(&self, name: &Path, number: usize) -> Option<String> {
        self.entries.get(name)?;
        let file = File::open(self.folder.path().join(name)).ok()?;
        let mut lines = BufReader::new(file.take(MOST_BYTES_SCANNED)).split(b'\n');
        Some(String::from_utf8_lossy(&lines.nth(number.checked_sub(1)?)?.ok()?).into_owned())
    }

    /// The dotted names by which its Python files reach into modules.
    pub fn imported_names(&self) -> BTreeSet<String> {
        let sources = self.entries.keys().filter(|name| name.extension() == Some("py".as_ref()));
        let names =
            sources.flat_map(|name| Scan::of_file(&self.folder.path().join(name)).dotted_names);
        names.collect()
    }

    pub fn copy_into(&self, home: &Path) -> io::Result<()> {
        self.entries.iter().try_for_each(|(name, hash)| match hash {
            Some(_) => fs::copy(self.folder.path().join(name), home.join(name)).map(drop),
            None => fs::create_dir(home.join(name)),
        })
    }
}
