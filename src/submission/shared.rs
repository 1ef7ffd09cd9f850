//! A file or folder that every bot's copy gets, under its own name.

use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::snapshot::Snapshot;
use crate::error::{Blame, Result};
use crate::record::Refusal;
use crate::sandbox::Scratch;

pub struct Shared {
    pub name: String,
    pub files: Snapshot,
}

impl Shared {
    pub fn of_path(
        scratch: &Scratch,
        path: &Path,
        withheld: &[PathBuf],
    ) -> Result<Result<Shared, Refusal>> {
        let shown = path.display();
        let real = path.canonicalize().or_input(|| format!("cannot find --share {shown}"))?;
        let name = path.file_name().or(real.file_name()).ok_or_else(|| {
            input_error!("--share {shown} has no name. Share a file or a folder in it")
        })?;
        let mut listing = Listing::new(path, withheld.to_vec());
        let files = match listing.add(&real, Path::new(name), &real) {
            Ok(()) => Snapshot::of_listing(scratch, &listing)?,
            Err(refusal) => Err(refusal),
        };
        Ok(files.map(|files| Shared { name: name.to_string_lossy().into_owned(), files }))
    }
}
