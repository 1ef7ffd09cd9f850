//! What tools and systems leave beside a bot, and is no part of it.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use super::names;

/// These match in any letter case. Hidden files are junk too.
const NAMES: [&str; 7] = [
    "__pycache__",
    "__MACOSX",
    "Thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "Icon\r",
    "node_modules",
];
const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

pub fn is_junk_name(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || NAMES.iter().any(|junk| name.eq_ignore_ascii_case(junk))
}

pub(super) fn is_environment_mark(name: &OsStr) -> bool {
    ENVIRONMENT_MARKS.iter().any(|mark| name == *mark)
}

/// Installed packages, of an environment that has lost its mark or is the bot's own folder.
fn is_site_packages(path: &Path) -> bool {
    let parent = || path.parent().and_then(Path::file_name).and_then(OsStr::to_str);
    path.ends_with("site-packages")
        && parent().is_some_and(|name| name == "Lib" || name.starts_with("python"))
}

/// In an archive, only the path can show whether a file is junk.
pub fn is_junk_in_archive(path: &Path) -> bool {
    let is_junk =
        |path: &Path| path.file_name().is_some_and(is_junk_name) || is_site_packages(path);
    path.ancestors().any(is_junk)
}

/// `python -m venv .` makes an environment of the bot's own folder, which has code at its top.
pub(super) fn is_junk(path: &Path) -> bool {
    path.file_name().is_some_and(is_junk_name)
        || is_site_packages(path)
        || (ENVIRONMENT_MARKS.iter().any(|mark| path.join(mark).exists()) && !holds_python(path))
}

pub(super) fn holds_python(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| names::is_code(&entry.path()))
}
