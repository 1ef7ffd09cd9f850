//! A site's folder. A new publication replaces the last one, and leaves all else there alone.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::files::lock;
use crate::error::{Result, write_failure};

/// They are put in place in this order.
const FOLDERS: [&str; 3] = ["data", "matches", "bots"];
const FRONT_PAGE: &str = "index.html";
/// This file marks our folders, since entrants' code is often in a folder called bots too.
const MARK: &str = ".sylver-judge-site";
/// This marks a front page that the judge wrote.
pub(super) const SIGN: &str = r#"content="sylver-judge""#;
const DRAFT: &str = ".sylver-judge-draft";

/// A publication that is being written. Until it is published, the last one stays as it was.
pub struct Draft {
    site: PathBuf,
    root: PathBuf,
    _lock: File,
}

pub fn paths_in(site: &Path) -> impl Iterator<Item = PathBuf> {
    FOLDERS.iter().chain([&FRONT_PAGE]).map(|name| site.join(name))
}

/// Whether this is a site, or one of its folders.
pub(super) fn is_ours(folder: &Path) -> bool {
    FOLDERS.iter().chain([&"."]).any(|name| folder.join(name).join(MARK).exists())
}

/// Refuses a folder in which a publication would destroy something.
pub fn check(site: &Path) -> Result<()> {
    fs::create_dir_all(site).map_err(|cause| write_failure(site, &cause))?;
    let is_replaceable = |path: &PathBuf| match path.ends_with(FRONT_PAGE) {
        true => fs::read_to_string(path).is_ok_and(|page| page.contains(SIGN)),
        false => path.join(MARK).exists(),
    };
    match paths_in(site).find(|path| path.symlink_metadata().is_ok() && !is_replaceable(path)) {
        Some(path) => Err(input_error!(
            "the site would replace {}, which no earlier site wrote. Give --site a separate folder, or move that away",
            path.display()
        )),
        None => Ok(()),
    }
}

impl Draft {
    pub fn begin(site: &Path) -> Result<Draft> {
        check(site)?;
        let failure = |cause| write_failure(site, &cause);
        let folder = File::open(site).map_err(failure)?;
        lock(&folder, site)?;
        let draft = Draft { site: site.to_owned(), root: site.join(DRAFT), _lock: folder };
        // A run that was killed may have left its draft.
        let _ = fs::remove_dir_all(&draft.root);
        for name in FOLDERS {
            fs::create_dir_all(draft.root.join(name)).map_err(failure)?;
            draft.write(&format!("{name}/{MARK}"), "Each publication replaces this folder.\n")?;
        }
        Ok(draft)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let written = fs::write(self.root.join(name), text);
        written.map_err(|cause| write_failure(&self.site.join(name), &cause))
    }

    pub fn append(&self, name: &str, text: &str) -> Result<()> {
        let file = File::options().append(true).create(true).open(self.root.join(name));
        let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|cause| write_failure(&self.site.join(name), &cause))
    }

    pub fn publish(self) -> Result<()> {
        let replace = |name: &str| match fs::rename(
            self.site.join(name),
            self.root.join(format!("old-{name}")),
        ) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            _ => fs::rename(self.root.join(name), self.site.join(name)),
        };
        let replaced = FOLDERS.into_iter().chain([FRONT_PAGE]).try_for_each(replace);
        // GitHub Pages then serves the files as they are.
        let plain = || File::options().append(true).create(true).open(self.site.join(".nojekyll"));
        replaced.and_then(|()| plain()).map(drop).map_err(|cause| write_failure(&self.site, &cause))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.root);
    }
}
