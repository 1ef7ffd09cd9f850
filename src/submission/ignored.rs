//! Reads a project's top .gitignore, which often lists the logs and data of a training run.

use std::path::Path;

/// By default it matches nothing. A browser has no folders on disk, so it has only that.
#[derive(Default)]
pub struct Ignored(#[cfg(unix)] Option<ignore::gitignore::Gitignore>);

#[cfg(unix)]
impl Ignored {
    /// `None` if the folder has no such file of its own. As in git, a malformed line matches nothing.
    pub fn in_folder(folder: &Path) -> Option<Ignored> {
        const MOST_BYTES_READ: u64 = 64 << 10;
        let path = folder.join(".gitignore");
        path.symlink_metadata().ok().filter(|about| about.is_file())?;
        let bytes = super::source::FileSource::Disk(path).read(MOST_BYTES_READ).ok()?;
        let mut builder = ignore::gitignore::GitignoreBuilder::new(".");
        crate::text::decoded(&bytes).lines().for_each(|line| _ = builder.add_line(None, line));
        Some(Ignored(Some(builder.build().ok()?)))
    }

    pub fn matches(&self, name: &Path, is_folder: bool) -> bool {
        self.0.as_ref().is_some_and(|lines| lines.matched(name, is_folder).is_ignore())
    }
}

#[cfg(not(unix))]
impl Ignored {
    pub fn in_folder(_: &Path) -> Option<Ignored> {
        None
    }

    pub fn matches(&self, _: &Path, _: bool) -> bool {
        false
    }
}
