//! A Python bot's files and entry point, and what was left out of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::scan::Scan;
use super::snapshot::Snapshot;
use crate::error::{Blame, Error, Result};
use crate::player::Lineup;
use crate::sandbox::Scratch;
use crate::text::{joined, one_line};

const ENTRY_NAMES: [&str; 2] = ["bot.py", "myOwnBot.py"];
const MOST_WRAPPERS: usize = 3;

/// What a bot that is one file gets of the files beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Neighbours {
    /// The modules and packages that it imports.
    Imported,
    /// Nothing: they are other people's work.
    None,
}

pub struct Bundle {
    pub files: Snapshot,
    pub entry: String,
    pub class: Option<String>,
    /// The neighbours that were taken along, and whether each is itself a bot.
    pub imported: Vec<(PathBuf, bool)>,
    origin: Option<Origin>,
}

struct Origin {
    folder: PathBuf,
    is_whole_folder: bool,
    /// The rivals that lie in that folder.
    rivals: Vec<PathBuf>,
}

impl Bundle {
    pub fn of_source(scratch: &Scratch, name: &str, source: &[u8]) -> Result<Bundle> {
        let entry = format!("{name}.py");
        let files = Snapshot::of_text(scratch, &entry, source)?;
        Ok(Bundle { files, entry, class: None, imported: Vec::new(), origin: None })
    }

    /// `all_bots` holds the real path of every bot in the run.
    pub fn of_path(
        lineup: &Lineup,
        path: &Path,
        class: Option<String>,
        all_bots: &[PathBuf],
    ) -> Result<Bundle> {
        let real = path.canonicalize().or_input(|| Listing::unreadable(path))?;
        let is_whole_folder = real.is_dir();
        let real = unwrapped(real, lineup.withheld);
        let folder = if is_whole_folder { &real } else { real.parent().unwrap_or(&real) };
        let mut withheld = [lineup.withheld, &[lineup.scratch.path().to_owned()]].concat();
        let mut rivals = Vec::new();
        if !is_whole_folder && lineup.neighbours == Neighbours::Imported {
            rivals.extend(all_bots.iter().filter(|&bot| *bot != real).cloned());
            withheld.extend(rivals.clone());
        }
        let mut listing = Listing::new(path, withheld);
        let mut imported = Vec::new();
        let entry = if is_whole_folder {
            listing.add_contents(&real, Path::new(""), &real)?;
            find_entry(path, &listing)?
        } else if real.is_file() {
            let entry = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
            listing.add(&real, Path::new(&entry), &real)?;
            if lineup.neighbours == Neighbours::Imported {
                imported = add_imported(&mut listing, &real, folder)?;
            }
            entry
        } else {
            return Err(Error::Input(format!(
                "{} is neither a file nor a folder. Save the bot as a .py file",
                path.display()
            )));
        };
        let origin = Some(Origin { folder: folder.to_owned(), is_whole_folder, rivals });
        Ok(Bundle {
            files: Snapshot::of_listing(lineup.scratch, &listing)?,
            entry,
            class,
            imported,
            origin,
        })
    }

    pub fn is_folder(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_whole_folder)
    }

    pub fn is_embedded(&self) -> bool {
        self.origin.is_none()
    }

    /// The cure, if the bot failed for want of something that lies beside it but was not copied.
    pub fn left_out(&self, module: Option<&str>, error: &str) -> Option<String> {
        let origin = self.origin.as_ref()?;
        let module = module.and_then(|module| module.split('.').next());
        let is_wanted = |name: &str| match module {
            Some(module) => {
                // The bot may have put a neighbouring folder on sys.path.
                let inside = origin.folder.join(name).join(format!("{module}.py"));
                name.strip_suffix(".py").unwrap_or(name) == module
                    || (!module.contains('/') && inside.is_file())
            }
            None => [
                format!("'{name}'"),
                format!("'{name}/"),
                format!("/{name}'"),
                format!("./{name}/"),
                format!(" {name} not found"),
            ]
            .iter()
            .any(|mention| {
                error.contains(mention)
                    && (error.contains("No such file") || error.contains("not found"))
            }),
        };
        let names = fs::read_dir(&origin.folder)
            .ok()?
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        let name = names
            .filter(|name| !self.files.contains(Path::new(name)))
            .find(|name| is_wanted(name))?;
        let shown = one_line(&name, 80);
        Some(if origin.rivals.contains(&origin.folder.join(&name)) {
            format!(
                "{shown} is its rival, whose files a bot never gets. Move the code that both need into a module of its own"
            )
        } else if origin.is_whole_folder || origin.folder.join(&name).is_symlink() {
            format!(
                "{shown} was left out of its private copy, as hidden files and links that lead outside are. Make it an ordinary file in the folder, or pass it with --share"
            )
        } else {
            format!(
                "{shown} lies beside it, but was left out of its private copy. Put both in a folder and name the folder as the bot, or pass {shown} with --share"
            )
        })
    }
}

/// Unzipping often leaves a bot inside a folder that holds nothing else.
fn unwrapped(mut folder: PathBuf, withheld: &[PathBuf]) -> PathBuf {
    for _ in 0..MOST_WRAPPERS {
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut entries = entries.filter(|entry| {
            let name = entry.file_name();
            !name.as_encoded_bytes().starts_with(b".")
                && name != "__MACOSX"
                && !withheld.contains(&entry.path())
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

fn find_entry(folder: &Path, listing: &Listing) -> Result<String> {
    let top_level = || listing.python_files().filter(|(name, _)| name.components().count() == 1);
    if let Some(name) = ENTRY_NAMES
        .into_iter()
        .find(|wanted| top_level().any(|(name, _)| name == Path::new(wanted)))
    {
        return Ok(name.to_owned());
    }
    let bots = top_level().filter(|(_, source)| Scan::of_file(source).defines_next_move);
    let bots: Vec<&str> = bots.filter_map(|(name, _)| name.to_str()).collect();
    let folder = folder.display();
    match bots[..] {
        [only] => Ok(only.to_owned()),
        [] => Err(Error::Input(format!(
            "no file directly in {folder} defines nextMove. Put the bot there as bot.py"
        ))),
        _ => Err(Error::Input(format!(
            "several files in {folder} define nextMove: {}. Call the one that should play bot.py, or if each is a bot of its own, name {folder}/*",
            one_line(&joined(bots, ", "), 300)
        ))),
    }
}

/// Adds the modules and packages in `folder` that `entry` imports, directly or through others.
fn add_imported(
    listing: &mut Listing,
    entry: &Path,
    folder: &Path,
) -> Result<Vec<(PathBuf, bool)>> {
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

fn holds_python(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().as_encoded_bytes().ends_with(b".py"))
}
