//! Finds the bot in a file or a folder: its entry, and which files go with it. Nothing is copied.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::junk::{FileRule, holds_python};
use super::listing::{Listing, refusal, unreadable};
use super::scan::Scan;
use crate::record::{Refusal, RefusalKind};
use crate::text::one_line;

const ENTRY_NAMES: [&str; 2] = ["bot.py", "myOwnBot.py"];
const MOST_WRAPPERS: usize = 3;
const MOST_CANDIDATES_NAMED: usize = 12;

/// What a bot that is one file gets of the files beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Neighbours {
    /// The modules and packages that it imports.
    Imported,
    /// Nothing: they are other people's work.
    None,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub rule: FileRule,
    pub neighbours: Neighbours,
    /// Real paths that are left out even from a bot's own folder, such as the results.
    pub withheld: &'a [PathBuf],
    /// The real path of every bot in the run.
    pub all_bots: &'a [PathBuf],
}

pub(super) struct Found<'a> {
    pub listing: Listing<'a>,
    pub entry: String,
    /// The neighbours that were taken along, and whether each is itself a bot.
    pub imported: Vec<(PathBuf, bool)>,
    pub origin: Origin,
}

pub(super) struct Origin {
    pub folder: PathBuf,
    pub is_whole_folder: bool,
    /// The rivals that may lie in that folder.
    pub rivals: Vec<PathBuf>,
}

impl Search<'_> {
    pub(super) fn find<'a>(&self, path: &'a Path) -> Result<Found<'a>, Refusal> {
        let real = path.canonicalize().map_err(unreadable(path))?;
        if real.is_dir() {
            self.in_folder(path, self.unwrapped(real))
        } else if real.is_file() {
            self.in_file(path, &real)
        } else {
            Err(refusal(path, RefusalKind::NeitherFileNorFolder))
        }
    }

    fn in_folder<'a>(&self, path: &'a Path, folder: PathBuf) -> Result<Found<'a>, Refusal> {
        let mut listing = Listing::new(path, self.rule, self.withheld.to_vec());
        listing.add_contents(&folder, Path::new(""), &folder)?;
        let entry = entry_file(&listing).map_err(|why| refusal(path, why))?;
        let origin = Origin { folder, is_whole_folder: true, rivals: Vec::new() };
        Ok(Found { listing, entry, imported: Vec::new(), origin })
    }

    fn in_file<'a>(&self, path: &'a Path, file: &Path) -> Result<Found<'a>, Refusal> {
        let folder = file.parent().unwrap_or(file).to_owned();
        let gets_imports = self.neighbours == Neighbours::Imported;
        let rivals = self.all_bots.iter().filter(|&bot| gets_imports && bot != file);
        let rivals: Vec<PathBuf> = rivals.cloned().collect();
        let mut listing = Listing::new(path, self.rule, [self.withheld, &rivals].concat());
        let entry = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        listing.add(file, Path::new(&entry), file)?;
        let imported =
            if gets_imports { add_imported(&mut listing, file, &folder)? } else { Vec::new() };
        Ok(Found {
            listing,
            entry,
            imported,
            origin: Origin { folder, is_whole_folder: false, rivals },
        })
    }

    /// Unzipping often leaves a bot inside a folder that holds nothing else.
    fn unwrapped(&self, mut folder: PathBuf) -> PathBuf {
        for _ in 0..MOST_WRAPPERS {
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            let mut entries = entries.filter(|entry| {
                !self.rule.overlooks(&entry.path()) && !self.withheld.contains(&entry.path())
            });
            match (entries.next(), entries.next()) {
                (Some(only), None) if only.file_type().is_ok_and(|kind| kind.is_dir()) => {
                    folder = only.path()
                }
                _ => break,
            }
        }
        folder
    }
}

fn entry_file(listing: &Listing) -> Result<String, RefusalKind> {
    let top_level = || listing.python_files().filter(|(name, _)| name.components().count() == 1);
    let is_there = |wanted: &&str| top_level().any(|(name, _)| name == Path::new(wanted));
    if let Some(name) = ENTRY_NAMES.into_iter().find(is_there) {
        return Ok(name.to_owned());
    }
    let bots = top_level().filter(|(_, source)| Scan::of_file(source).defines_next_move);
    let bots = bots.filter_map(|(name, _)| name.to_str()).take(MOST_CANDIDATES_NAMED);
    match bots.collect::<Vec<_>>()[..] {
        [only] => Ok(only.to_owned()),
        [] => Err(RefusalKind::NoEntryFile),
        ref several => Err(RefusalKind::SeveralEntryFiles(
            several.iter().map(|name| one_line(name, 80)).collect(),
        )),
    }
}

/// Adds the modules and packages in `folder` that `entry` imports, directly or through others.
fn add_imported(
    listing: &mut Listing,
    entry: &Path,
    folder: &Path,
) -> Result<Vec<(PathBuf, bool)>, Refusal> {
    let mut imported = Vec::new();
    let mut tried = BTreeSet::new();
    let mut pending = Scan::of_file(entry).imports;
    while let Some(module) = pending.pop_first() {
        let file = format!("{module}.py");
        let is_package = folder.join(&module).join("__init__.py").is_file()
            || (!folder.join(&file).is_file() && holds_python(&folder.join(&module)));
        let name = PathBuf::from(if is_package { module } else { file });
        if listing.entries.contains_key(&name) || !tried.insert(name.clone()) {
            continue;
        }
        listing.add(&folder.join(&name), &name, folder)?;
        let mut is_bot = false;
        for (_, source) in listing.python_files().filter(|(file, _)| file.starts_with(&name)) {
            let scan = Scan::of_file(source);
            is_bot |= scan.defines_next_move;
            pending.extend(scan.imports);
        }
        if listing.entries.contains_key(&name) {
            imported.push((name, is_bot));
        }
    }
    Ok(imported)
}
