//! The top level of a folder or a zip, where each name may be another person's work.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::archive::{self, ZipLimits};
use super::junk::is_junk;
use super::listing::unwrap;
use super::names;
use super::source::{FileSource, Item};

pub const CLASS: ZipLimits = ZipLimits { entries: 10_000_000, kept: 500_000 };

/// Each name at the top of a folder or a zip, and what it holds. A file, and a folder on disk,
/// hold one item with no name.
pub type Parts = BTreeMap<String, Vec<Item>>;

pub fn whole(path: PathBuf) -> Vec<Item> {
    vec![(PathBuf::new(), Some(FileSource::Disk(path)))]
}

pub fn under(name: PathBuf, items: impl IntoIterator<Item = Item>) -> impl Iterator<Item = Item> {
    let path = move |inside: PathBuf| {
        if inside.file_name().is_none() { name.clone() } else { name.join(inside) }
    };
    items.into_iter().map(move |(inside, source)| (path(inside), source))
}

pub fn parts_in_folder(folder: &Path) -> Option<Parts> {
    let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let paths = paths.filter(|path| !is_junk(path)).take(CLASS.kept + 1);
    Some(paths.map(|path| (names::file_name(&path), whole(path))).collect())
}

/// The folders around the parts in a zip, the parts, and whether they are all. `None` for what is
/// neither a folder nor a zip that can be read: as a submission it gets its own refusal.
pub fn parts_of(source: &FileSource, temp_folder: &Path) -> Option<(PathBuf, Parts, bool)> {
    if let Some(folder) = source.on_disk().filter(|path| !path.is_file()) {
        let parts = parts_in_folder(folder)?;
        let is_whole = parts.len() <= CLASS.kept;
        return Some((PathBuf::new(), parts, is_whole));
    }
    if !archive::is_zip(&source.read(4).ok()?) {
        return None;
    }
    let mut items = archive::list(source, temp_folder, CLASS).ok()?;
    let is_whole = items.len() <= CLASS.kept;
    let wrapper = unwrap(&mut items);
    let mut parts = Parts::new();
    for (name, source) in items {
        let mut inside = name.iter();
        let top = inside.next()?.to_string_lossy().into_owned();
        parts.entry(top).or_default().push((inside.as_path().to_owned(), source));
    }
    Some((wrapper, parts, is_whole))
}
