//! Reads a project's top .gitignore, which often lists the logs and data of a training run.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::source::FileSource;
use crate::text::decoded;

const MOST_BYTES_READ: u64 = 64 << 10;

/// `None` if the folder has no such file of its own. As in git, a malformed line matches nothing.
pub fn gitignore_in(folder: &Path) -> Option<Gitignore> {
    let path = folder.join(".gitignore");
    path.symlink_metadata().ok().filter(|about| about.is_file())?;
    let text = decoded(&FileSource::Disk(path).read(MOST_BYTES_READ).ok()?);
    let mut builder = GitignoreBuilder::new(".");
    text.lines().for_each(|line| _ = builder.add_line(None, line));
    builder.build().ok()
}
