//! Refuses a report's path before the work and not after it, if the report would destroy something.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::{is_stream, nameless_draft_for, start_of};
use crate::error::{Error, Result, write_failure};
use crate::proof::is_proof;

const MOST_LINKS: u32 = 6;

/// `taken` are the other files that the command reads or will write, which need not exist yet.
pub fn check_reports<'a>(
    reports: impl Iterator<Item = &'a PathBuf>,
    taken: &[PathBuf],
) -> Result<()> {
    let reports: Vec<&PathBuf> = reports.collect();
    let mut taken: Vec<_> = taken.iter().map(|path| (resolved(path), path)).collect();
    for &report in reports.iter().filter(|path| !is_stream(path)) {
        let real = resolved(report);
        let clash =
            taken.iter().find(|(other, _)| other.starts_with(&real) || real.starts_with(other));
        if let Some((_, other)) = clash {
            return Err(would_overwrite(other));
        }
        taken.push((real, report));
    }
    // This check comes last, since it makes the reports' folders.
    reports.into_iter().try_for_each(|report| check_writable(report))
}

/// Where a path leads, or will once it has been made.
pub fn resolved(path: &Path) -> PathBuf {
    fn follow(path: &Path, links_left: u32) -> PathBuf {
        let Some(parent) = path.parent() else { return path.to_owned() };
        let parent = follow(parent, links_left);
        let Some(name) = path.file_name() else {
            return parent.parent().unwrap_or(&parent).to_owned();
        };
        match fs::read_link(parent.join(name)) {
            Ok(target) if links_left > 0 => follow(&parent.join(target), links_left - 1),
            _ => parent.join(name),
        }
    }
    path.canonicalize()
        .unwrap_or_else(|_| follow(&std::path::absolute(path).unwrap_or_default(), MOST_LINKS))
}

pub(super) fn would_overwrite(path: &Path) -> Error {
    input_error!("a report would overwrite {}. Give the flag a different file name", path.display())
}

/// Whether it is surely no earlier report. A flag whose file name was forgotten takes the next
/// argument, which is somebody's work.
fn is_precious(file: &Path) -> bool {
    let start = start_of(file, 4096);
    let kind = file.extension().unwrap_or_default().to_ascii_lowercase();
    start.contains(&0)
        || (kind == "jsonl" && !is_proof(&start))
        || ["py", "ipynb", "pdf", "toml"].iter().any(|precious| kind == *precious)
        || ["tournament.json", "grading.json", "marks.json"].iter().any(|name| file.ends_with(name))
}

fn check_writable(path: &Path) -> Result<()> {
    if path.canonicalize().is_ok_and(|real| is_precious(&real)) {
        return Err(would_overwrite(path));
    }
    let attempt = match path {
        _ if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ if is_stream(path) => Ok(()),
        _ => nameless_draft_for(path).map(drop),
    };
    attempt.map_err(|cause| write_failure(path, &cause))
}
