//! A whole class, as Canvas, Moodle, Blackboard, Brightspace or Gradescope hands it to its teacher.

mod attempts;
mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::path::{Path, PathBuf};

use super::{Account, Receipt, System};
use crate::error::{Error, Result};
use crate::record::RefusalKind;
use crate::submission::parts::{CLASS, Parts, parts_of, under, whole};
use crate::submission::source::{FileSource, Item};
use crate::submission::{Search, Upload, is_junk_in_archive, names};
use crate::text::grouped;

const MOST_STUDENTS: usize = 10_000;
const MOST_WRAPPERS: usize = 5;

pub struct HandIn {
    pub upload: Upload,
    pub owners: Vec<Account>,
    /// The export's files and folders that it was made of.
    pub parts: Vec<PathBuf>,
    /// What the teacher should know about the choice of its files. It follows the student's name.
    pub note: Option<String>,
    pub receipt: Receipt,
}

impl HandIn {
    pub fn new(
        owners: Vec<Account>,
        files: Vec<Item>,
        instead: RefusalKind,
        parts: Vec<PathBuf>,
    ) -> HandIn {
        let name = itertools::join(owners.iter().map(|owner| &owner.student.name), " & ");
        let files = Vec::from_iter(files.into_iter().filter(|(name, _)| !is_junk_in_archive(name)));
        let files =
            if files.iter().all(|(_, source)| source.is_none()) { Err(instead) } else { Ok(files) };
        HandIn {
            upload: Upload { name, files },
            owners,
            parts,
            note: None,
            receipt: Receipt::default(),
        }
    }
}

pub struct Export {
    pub system: System,
    pub hand_ins: Vec<HandIn>,
    /// The files in it that belong to no student.
    pub strays: Vec<PathBuf>,
}

impl Export {
    /// `None` if the folder or zip is no export.
    pub fn at(path: &Path, search: &Search) -> Result<Option<Export>> {
        let mut source = FileSource::Disk(path.to_owned());
        for _ in 0..MOST_WRAPPERS {
            let Some((wrapper, mut parts, is_whole)) = parts_of(&source, search.temp_folder) else {
                break;
            };
            // The folder of a class of one may have been taken for a wrapper.
            let mut wrappers = wrapper.ancestors().map(names::file_name);
            let is_a_students =
                |it: &String| moodle::is_a_students(it) || brightspace::is_a_students(it);
            if let Some(wrapper) = wrappers.find(is_a_students) {
                let items = parts.into_iter().flat_map(|(top, items)| under(top.into(), items));
                parts = [(wrapper, items.collect())].into();
            }
            if let Some(export) = Export::among(&parts, path, search)? {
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
    pub fn of_paths(paths: &[&Path], search: &Search) -> Result<Option<Export>> {
        let parts = paths.iter().map(|path| (names::file_name(path), whole(path.to_path_buf())));
        let folder = paths.first().and_then(|path| path.parent()).unwrap_or(Path::new("."));
        Export::among(&parts.collect(), folder, search)
    }

    fn among(parts: &Parts, path: &Path, search: &Search) -> Result<Option<Export>> {
        let is_starter = &|files: &[Item]| search.holds_only_handouts(path, files);
        let read = |system| {
            Ok(match system {
                System::Gradescope => gradescope::hand_ins(parts).map_err(|why| {
                    input_error!(
                        "{} is from Gradescope, but {why}. Download it again",
                        path.display()
                    )
                })?,
                System::Moodle => moodle::hand_ins(parts),
                System::Blackboard => blackboard::hand_ins(parts, is_starter),
                System::Brightspace => brightspace::hand_ins(parts, is_starter),
                System::Canvas => canvas::hand_ins(parts),
            })
        };
        use System::{Blackboard, Brightspace, Canvas, Gradescope, Moodle};
        for system in [Gradescope, Moodle, Brightspace, Blackboard, Canvas] {
            let hand_ins: Vec<HandIn> = read(system)?;
            if hand_ins.len() > MOST_STUDENTS {
                return Err(too_large(path));
            }
            let taken: std::collections::HashSet<&Path> =
                hand_ins.iter().flat_map(|upload| &upload.parts).map(PathBuf::as_path).collect();
            let lists = [gradescope::METADATA, brightspace::INDEX];
            let names = parts.keys().filter(|name| !lists.contains(&name.as_str()));
            let strays = names.map(PathBuf::from).filter(|name| !taken.contains(&**name));
            let strays: Vec<PathBuf> = strays.collect();
            // A few files may be named in Canvas's way by accident.
            let bots = strays.iter().filter(|name| names::may_hold_a_bot(name)).count();
            if !hand_ins.is_empty() && (system != Canvas || bots < taken.len()) {
                return Ok(Some(Export { system, hand_ins, strays }));
            }
        }
        Ok(None)
    }
}

fn too_large(path: &Path) -> Error {
    input_error!(
        "{} has more than the limit of {} students or {} files. Unzip it, and grade it in parts into one --out",
        path.display(),
        grouped(MOST_STUDENTS),
        grouped(CLASS.kept)
    )
}

/// What follows a system's own prefix may be anything, even `..`.
fn own_name(name: &str) -> PathBuf {
    Path::new(name).file_name().unwrap_or("file".as_ref()).into()
}
