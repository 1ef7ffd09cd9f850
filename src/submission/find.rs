//! Finds the bot in what was handed in: its entry, and which files go with it. Nothing is copied.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::code::{Code, Content};
use super::code_search::{CodeSearch, SUBMISSION};
use super::ignored::Ignored;
use super::junk::{holds_python, is_junk};
use super::layout::{Arranged, arrange};
use super::listing::{Listing, MOST_ENTRIES, refusal, unreadable, unwrap};
use super::scan::Scan;
use super::source::{FileSource, Item};
use super::{Starters, archive, entry, names};
use crate::record::{Refusal, RefusalKind};
use crate::text::one_line;

const MOST_WRAPPERS: usize = 100;

/// What a bot that is one file gets of the files beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Neighbours {
    /// The modules and packages that it imports.
    Imported,
    /// No neighbouring files are included, because they are other people's work.
    None,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub neighbours: Neighbours,
    /// Real paths that are left out even from a bot's own folder, such as the results.
    pub withheld: &'a [PathBuf],
    /// The real path of every bot in the run.
    pub all_bots: &'a [PathBuf],
    /// The folder for copies of zips that lie inside other zips.
    pub temp_folder: &'a Path,
    /// Only a grading has these. It can ask the teacher, so it is less ready to trust a file's name.
    pub starters: Option<&'a Starters>,
}

pub(super) struct Found<'a> {
    pub listing: Listing<'a>,
    pub arranged: Arranged,
    /// The entry's path as it was handed in, unless it has one of the usual names.
    pub chosen: Option<String>,
    pub origin: Origin,
}

#[derive(Default)]
pub(super) struct Origin {
    pub folder: Option<PathBuf>,
    pub is_one_file: bool,
    pub rivals: Vec<PathBuf>,
    /// The neighbours that were taken along, and whether each is itself a bot.
    pub imported: Vec<(PathBuf, bool)>,
    /// The other files that could have been the bot.
    pub passed_over: Vec<String>,
}

impl Search<'_> {
    /// `wanted` is the entry, where somebody has chosen it.
    pub(super) fn find<'a>(
        &self,
        path: &'a Path,
        wanted: Option<&str>,
    ) -> Result<Found<'a>, Refusal> {
        let real = path.canonicalize().map_err(unreadable(path))?;
        if real.is_dir() {
            self.in_folder(path, self.unwrapped(real), wanted)
        } else if real.is_file() {
            self.in_file(path, &real, wanted)
        } else {
            Err(refusal(path, RefusalKind::NeitherFileNorFolder))
        }
    }

    /// Does as `find` does, among the files of an archive or of a class's export.
    pub(super) fn among<'a>(
        &self,
        subject: &'a Path,
        mut items: Vec<Item>,
        wanted: Option<&str>,
    ) -> Result<Found<'a>, Refusal> {
        if let [(_, Some(FileSource::Disk(folder)))] = &items[..]
            && folder.is_dir()
        {
            let real = folder.canonicalize().map_err(unreadable(subject))?;
            return self.in_folder(subject, self.unwrapped(real), wanted);
        }
        let mut listing = Listing::new(subject, self.withheld.to_vec());
        if items.len() > MOST_ENTRIES {
            return Err(listing.refusal(RefusalKind::TooManyFiles(MOST_ENTRIES)));
        }
        unwrap(&mut items);
        listing.add_items(items)?;
        self.in_listing(listing, wanted, Origin::default())
    }

    /// Does as `find` does, with files that are in memory. One file of code is the bot, whatever it holds.
    pub(super) fn in_memory<'a>(
        &self,
        subject: &'a Path,
        items: Vec<Item>,
        wanted: Option<&str>,
    ) -> Result<Found<'a>, Refusal> {
        if let [(name, Some(source))] = &items[..]
            && let Content::Code(code) =
                Content::read(name, source, None).map_err(|why| refusal(name, why))?
        {
            let mut listing = Listing::new(subject, Vec::new());
            listing.add_items(items)?;
            let arranged = arrange(&mut listing, &code, &[]);
            let origin = Origin { is_one_file: true, ..Origin::default() };
            return Ok(Found { listing, arranged, chosen: None, origin });
        }
        self.among(subject, items, wanted)
    }

    fn in_folder<'a>(
        &self,
        path: &'a Path,
        folder: PathBuf,
        wanted: Option<&str>,
    ) -> Result<Found<'a>, Refusal> {
        let search = |ignored| {
            let mut listing = Listing::new(path, self.withheld.to_vec());
            listing.ignored = ignored;
            listing.add_contents(&folder, Path::new(""), &folder)?;
            let origin = Origin { folder: Some(folder.clone()), ..Origin::default() };
            self.in_listing(listing, wanted, origin)
        };
        let found = search(Ignored::default());
        // .gitignore is used only past the limits, since a bot may need an ignored file of weights.
        let is_too_much = match &found {
            Ok(found) => found.listing.check_size().is_err(),
            Err(refusal) => {
                matches!(refusal.why, RefusalKind::TooManyFiles(_) | RefusalKind::TooLarge(_))
            }
        };
        is_too_much.then(|| Ignored::in_folder(&folder)).flatten().map_or(found, search)
    }

    fn in_file<'a>(
        &self,
        path: &'a Path,
        file: &Path,
        wanted: Option<&str>,
    ) -> Result<Found<'a>, Refusal> {
        let folder = file.parent().unwrap_or(file);
        let gets_imports = self.neighbours == Neighbours::Imported;
        let rivals = self.all_bots.iter().filter(|&bot| gets_imports && bot != file);
        let rivals: Vec<PathBuf> = rivals.cloned().collect();
        let mut listing = Listing::new(path, [self.withheld, &rivals].concat());
        let name = PathBuf::from(names::file_name(file));
        listing.add(file, &name, file)?;
        let mut origin = Origin { is_one_file: true, rivals, ..Origin::default() };
        origin.folder = Some(folder.to_owned());
        let (source, refuse) = (FileSource::Disk(file.to_owned()), |why| refusal(path, why));
        let Content::Code(code) = Content::read(&name, &source, self.starters).map_err(refuse)?
        else {
            let items = archive::list(&source, self.temp_folder, SUBMISSION).map_err(refuse)?;
            return self.among(path, items, wanted);
        };
        if gets_imports {
            origin.imported = add_imported(&mut listing, &code.scan, folder)?;
        }
        let arranged = arrange(&mut listing, &code, &[]);
        listing.check_shape()?;
        Ok(Found { listing, arranged, chosen: None, origin })
    }

    fn in_listing<'a>(
        &self,
        mut listing: Listing<'a>,
        wanted: Option<&str>,
        mut origin: Origin,
    ) -> Result<Found<'a>, Refusal> {
        let mut search = CodeSearch::of(&listing, wanted, self)?;
        let choice = match wanted {
            Some(wanted) => entry::named(&search.codes, wanted),
            None if self.starters.is_some() => entry::choose_if_sure(&search.codes),
            None => entry::choose(&search.codes),
        };
        let entry = match (choice, search.first_refusal.take()) {
            (Ok(code), Some(first_refusal)) if wanted.is_none() && !entry::is_a_bot(code) => {
                return Err(first_refusal);
            }
            (Ok(code), _) => code.name.clone(),
            (Err(RefusalKind::NoEntryFile), Some(first_refusal)) => return Err(first_refusal),
            (Err(why), _) => return Err(listing.refusal(why)),
        };
        if wanted.is_none() {
            origin.passed_over = entry::passed_over(&search.codes, &entry);
        }
        let mut items = search.items_around(&entry, &mut listing);
        let wrapper = unwrap(&mut items);
        items.into_iter().for_each(|(name, source)| listing.insert(name, source));
        listing.check_shape()?;
        let inside = |mut code: Code| {
            code.name = code.name.strip_prefix(&wrapper).ok()?.to_owned();
            matches!(listing.entries.get(&code.name), Some(Some(_))).then_some(code)
        };
        let codes: Vec<Code> = search.codes.into_iter().filter_map(inside).collect();
        let code = codes.iter().find(|code| wrapper.join(&code.name) == entry);
        let code = code.ok_or_else(|| listing.refusal(RefusalKind::NoEntryFile))?;
        let arranged = arrange(&mut listing, code, &codes);
        listing.check_shape()?;
        if listing.check_size().is_err() {
            listing.entries.retain(|name, source| source.is_none() || !names::is_document(name));
        }
        let is_usual = entry::USUAL_NAMES.iter().any(|usual| entry == Path::new(usual));
        let chosen = (!is_usual).then(|| one_line(&entry.to_string_lossy(), 200));
        Ok(Found { listing, arranged, chosen, origin })
    }

    /// Unzipping often leaves a bot inside a folder that holds nothing else.
    pub(super) fn unwrapped(&self, mut folder: PathBuf) -> PathBuf {
        for _ in 0..MOST_WRAPPERS {
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            let mut entries = entries
                .filter(|entry| !is_junk(&entry.path()) && !self.withheld.contains(&entry.path()));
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

/// Adds the modules and packages in `folder` that `entry` imports, directly or through others.
fn add_imported(
    listing: &mut Listing,
    entry: &Scan,
    folder: &Path,
) -> Result<Vec<(PathBuf, bool)>, Refusal> {
    let mut imported = Vec::new();
    let mut tried = BTreeSet::new();
    let mut pending = &entry.imports | &entry.relative_imports;
    while let Some(module) = pending.pop_first() {
        let file = format!("{module}.py");
        let (package, script) = (names::on_disk(folder, &module), names::on_disk(folder, &file));
        let is_package =
            package.join("__init__.py").is_file() || (!script.is_file() && holds_python(&package));
        let name = PathBuf::from(if is_package { module } else { file });
        if listing.entries.contains_key(&name) || !tried.insert(name.clone()) {
            continue;
        }
        listing.add(if is_package { &package } else { &script }, &name, folder)?;
        let mut is_bot = false;
        for (_, source) in listing.python_files().filter(|(file, _)| file.starts_with(&name)) {
            let scan = Scan::of_file(source);
            is_bot |= scan.defines_next_move;
            pending.extend(scan.imports);
            pending.extend(scan.relative_imports.into_iter().filter(|_| !is_package));
        }
        if listing.entries.contains_key(&name) {
            imported.push((name, is_bot));
        }
    }
    Ok(imported)
}
