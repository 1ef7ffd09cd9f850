//! A whole class, as Canvas, Moodle, Blackboard or Gradescope hands it to its teacher.

mod blackboard;
mod canvas;
mod gradescope;
mod moodle;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::archive::{self, Allowance};
use super::junk::{FileRule, is_junk_in_archive};
use super::listing::unwrap;
use super::names;
use super::source::{Item, Source};
use crate::error::{Error, Result};
use crate::record::RefusalKind;
use crate::text::{grouped, one_line};

const CLASS: Allowance = Allowance { entries: 10_000_000, kept: 500_000 };
const MOST_STUDENTS: usize = 10_000;
/// Folders and zips around an export.
const MOST_WRAPPERS: usize = 5;
const LONGEST_NAME: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    pub id: String,
    /// Only Canvas's export tells.
    pub late: bool,
}

/// A student, with what else finds them in a gradebook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Account {
    #[serde(flatten)]
    pub student: Student,
    /// Whose id it is; `None` if the teacher typed it.
    pub system: Option<System>,
    pub email: Option<String>,
}

impl Account {
    /// The same in every export that holds this student.
    pub fn key(&self) -> String {
        format!(
            "{:?} {} {}",
            self.system,
            self.student.id,
            self.email.as_deref().unwrap_or_default()
        )
    }

    pub fn new(name: &str, id: &str, system: Option<System>) -> Account {
        let [name, id] = [name, id].map(|text| one_line(text.trim(), LONGEST_NAME));
        Account { student: Student { name, id, late: false }, system, email: None }
    }
}

/// What one student or one group handed in.
pub struct Upload {
    pub name: String,
    /// Several for a group.
    pub owners: Vec<Account>,
    /// Under the names that they gave them; or what came instead.
    pub(super) files: Result<Vec<Item>, RefusalKind>,
    /// The export's files and folders that it was made of.
    pub parts: Vec<PathBuf>,
}

impl Upload {
    fn new(
        owners: Vec<Account>,
        files: Vec<Item>,
        instead: RefusalKind,
        parts: Vec<PathBuf>,
    ) -> Upload {
        let name = itertools::join(owners.iter().map(|owner| &owner.student.name), " & ");
        let files = Vec::from_iter(files.into_iter().filter(|(name, _)| !is_junk_in_archive(name)));
        let files =
            if files.iter().all(|(_, source)| source.is_none()) { Err(instead) } else { Ok(files) };
        Upload { name, owners, files, parts }
    }

    pub fn has_files(&self) -> bool {
        self.files.is_ok()
    }

    /// What its owner would call it on a command line.
    pub fn as_typed(&self) -> String {
        match self.files.as_deref() {
            Ok([(name, _)]) if names::may_hold_a_bot(name) => names::file_name(name),
            _ => ".".into(),
        }
    }
}

pub struct Export {
    pub system: System,
    pub uploads: Vec<Upload>,
    /// What lay in it that is no student's.
    pub strays: Vec<PathBuf>,
}

/// Each name at the top of a folder or a zip, and what it holds. A file, and a folder on disk,
/// hold one item with no name.
pub(super) type Parts = BTreeMap<String, Vec<Item>>;

impl Export {
    /// `None` if the folder or zip is no export. `spool` is for copies of zips inside others.
    pub fn at(path: &Path, spool: &Path) -> Result<Option<Export>> {
        let mut source = Source::Disk(path.to_owned());
        for _ in 0..MOST_WRAPPERS {
            let Some((wrapper, mut parts, is_whole)) = parts_of(&source, spool) else { break };
            // The folder of a class of one may have been taken for a wrapper.
            if moodle::is_a_students(&wrapper) {
                let items = parts.into_iter().flat_map(|(top, items)| under(top.into(), items));
                parts = [(wrapper, items.collect())].into();
            }
            if let Some(export) = Export::among(&parts, path)? {
                return if is_whole { Ok(Some(export)) } else { Err(too_large(path)) };
            }
            match parts.pop_first() {
                Some((name, mut items)) if parts.is_empty() && items.len() == 1 => {
                    match items.remove(0).1 {
                        Some(only)
                            if names::is_zip(name.as_ref())
                                || only.on_disk().is_some_and(|path| path.is_dir()) =>
                        {
                            source = only
                        }
                        _ => break,
                    }
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// An unzipped export whose files a glob has named one by one. They lie in one folder.
    pub fn of_paths(paths: &[&Path]) -> Result<Option<Export>> {
        let parts = paths.iter().map(|path| (names::file_name(path), whole(path.to_path_buf())));
        let folder = paths.first().and_then(|path| path.parent()).unwrap_or(Path::new("."));
        Export::among(&parts.collect(), folder)
    }

    fn among(parts: &Parts, path: &Path) -> Result<Option<Export>> {
        let read = |system| {
            Ok(match system {
                System::Gradescope => gradescope::uploads(parts).map_err(|why| {
                    Error::Input(format!(
                        "{} is from Gradescope, but {why}. Download it again",
                        path.display()
                    ))
                })?,
                System::Moodle => moodle::uploads(parts),
                System::Blackboard => blackboard::uploads(parts),
                System::Canvas => canvas::uploads(parts),
            })
        };
        for system in [System::Gradescope, System::Moodle, System::Blackboard, System::Canvas] {
            let uploads: Vec<Upload> = read(system)?;
            if uploads.len() > MOST_STUDENTS {
                return Err(too_large(path));
            }
            let taken: std::collections::HashSet<&Path> =
                uploads.iter().flat_map(|upload| &upload.parts).map(PathBuf::as_path).collect();
            let strays = parts
                .keys()
                .filter(|&name| name != gradescope::METADATA)
                .map(PathBuf::from)
                .filter(|name| !taken.contains(&**name));
            let strays: Vec<PathBuf> = strays.collect();
            // Canvas's names alone could be an accident.
            let bots = strays.iter().filter(|name| names::may_hold_a_bot(name)).count();
            if !uploads.is_empty() && (system != System::Canvas || bots < taken.len()) {
                return Ok(Some(Export { system, uploads, strays }));
            }
        }
        Ok(None)
    }
}

fn too_large(path: &Path) -> Error {
    Error::Input(format!(
        "{} holds more than the limit of {} students or {} files. Unzip it, and grade it in parts into one --out",
        path.display(),
        grouped(MOST_STUDENTS),
        grouped(CLASS.kept)
    ))
}

fn whole(path: PathBuf) -> Vec<Item> {
    vec![(PathBuf::new(), Some(Source::Disk(path)))]
}

/// What follows a system's own prefix may be anything, even `..`.
fn own_name(name: &str) -> PathBuf {
    Path::new(name).file_name().unwrap_or("file".as_ref()).into()
}

/// A part's items, under a name.
pub(super) fn under(
    name: PathBuf,
    items: impl IntoIterator<Item = Item>,
) -> impl Iterator<Item = Item> {
    let path = move |inside: PathBuf| {
        if inside.file_name().is_none() { name.clone() } else { name.join(inside) }
    };
    items.into_iter().map(move |(inside, source)| (path(inside), source))
}

/// The name of the folder that holds them, the parts, and whether they are all. `None` for what is
/// neither a folder nor a zip that can be read: as a submission it gets its own refusal.
pub(super) fn parts_of(source: &Source, spool: &Path) -> Option<(String, Parts, bool)> {
    if let Some(folder) = source.on_disk().filter(|path| !path.is_file()) {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let paths = paths.filter(|path| !FileRule::Current.leaves_out(path));
        let parts: Parts =
            paths.take(CLASS.kept + 1).map(|path| (names::file_name(&path), whole(path))).collect();
        let is_whole = parts.len() <= CLASS.kept;
        return Some((String::new(), parts, is_whole));
    }
    if !archive::is_zip(&source.read(4).ok()?) {
        return None;
    }
    let mut items = archive::list(source, spool, CLASS).ok()?;
    let is_whole = items.len() <= CLASS.kept;
    let is_a_students = |part: &Path| moodle::is_a_students(&names::file_name(part));
    let wrapper = unwrap(&mut items);
    let wrapper = wrapper.ancestors().find(|part| is_a_students(part)).map(names::file_name);
    let mut parts = Parts::new();
    for (name, source) in items {
        let mut inside = name.iter();
        let top = inside.next()?.to_string_lossy().into_owned();
        parts.entry(top).or_default().push((inside.as_path().to_owned(), source));
    }
    Some((wrapper.unwrap_or_default(), parts, is_whole))
}
