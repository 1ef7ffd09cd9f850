//! Total disk use and the number of threads, which no rlimit can bound.

use std::fs::{DirEntry, Metadata};
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use super::launch::{Limits, MOST_OPEN_FILES};
use super::os::Gauges;
use super::scratch::open_up;
use crate::rules::Rules;
use crate::text::grouped;

const MOST_NEW_FILES: u64 = 2000;
const DEEPEST: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Memory,
    Disk,
    FileCount,
    OpenFiles,
    Threads,
}

impl Limit {
    /// What the bot did, and which flag allows more.
    pub fn explain(self, rules: &Rules) -> String {
        match self {
            Limit::Memory => format!(
                "ran out of memory: the limit is {}. Use less, or raise --memory",
                rules.memory
            ),
            Limit::Disk => format!(
                "ran out of disk: the limit is {}, deleted files that are still open included. Write less, or raise --disk",
                rules.disk
            ),
            Limit::FileCount => format!(
                "made too many files on disk: the limit is {}, at most {DEEPEST} folders deep, whatever --disk says. Make fewer",
                grouped(MOST_NEW_FILES)
            ),
            Limit::OpenFiles => format!(
                "had too many files open: the limit is {MOST_OPEN_FILES}. Close each file after use"
            ),
            Limit::Threads => format!(
                "started too many threads: the limit is {}, and each takes 8M of --memory. Start fewer, or raise --max-threads",
                rules.max_threads
            ),
        }
    }
}

pub struct Watch {
    limits: Limits,
    given_bytes: u64,
    given_files: u64,
}

/// The folder changed while it was being measured, so the bot must be stopped first.
pub struct Unsteady;

impl Watch {
    pub fn new(limits: Limits) -> Watch {
        Watch { limits, given_bytes: 0, given_files: 0 }
    }

    pub fn accept_contents(&mut self, home: &Path, owner: Option<(u32, u32)>) -> io::Result<()> {
        let give = |path: &Path| {
            owner.map_or(Ok(()), |(uid, gid)| std::os::unix::fs::lchown(path, Some(uid), Some(gid)))
        };
        let _: ControlFlow<()> = walk(home, |entry, about, _| {
            self.given_files += 1;
            self.given_bytes += size(about);
            give(&entry.path()).map(ControlFlow::Continue)
        })?;
        give(home)
    }

    pub fn exceeded(&self, home: &Path, gauges: &Gauges) -> Result<Option<Limit>, Unsteady> {
        if gauges.thread_count() > self.limits.threads as usize {
            return Ok(Some(Limit::Threads));
        }
        let mut files = 0;
        let mut bytes = gauges.bytes_in_deleted_files(home, self.limits.disk.0);
        let walked = walk(home, |_, about, depth| {
            files += 1;
            bytes += size(about);
            let is_too_many = files > self.given_files + MOST_NEW_FILES || depth > DEEPEST;
            Ok(if is_too_many { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        match walked {
            Ok(ControlFlow::Break(())) => Ok(Some(Limit::FileCount)),
            // Only a tree built to be unmeasurable has a path too long to name.
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => {
                Ok(Some(Limit::FileCount))
            }
            Err(_) => Err(Unsteady),
            Ok(_) => Ok((bytes > self.given_bytes + self.limits.disk.0).then_some(Limit::Disk)),
        }
    }
}

/// Lengths rather than blocks, so that the verdict is the same on every file system.
fn size(about: &Metadata) -> u64 {
    if about.is_file() { about.len() } else { 0 }
}

fn walk(
    home: &Path,
    mut visit: impl FnMut(&DirEntry, &Metadata, usize) -> io::Result<ControlFlow<()>>,
) -> io::Result<ControlFlow<()>> {
    let mut pending = vec![(home.to_owned(), 1)];
    while let Some((folder, depth)) = pending.pop() {
        for entry in open_up(&folder)? {
            let entry = entry?;
            let about = entry.metadata()?;
            if visit(&entry, &about, depth)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if about.is_dir() {
                pending.push((entry.path(), depth + 1));
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}
