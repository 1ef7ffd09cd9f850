//! The limits that a bot can pass, and what it is then told.

use super::disk::{DEEPEST, MOST_NEW_FILES};
use super::launch::MOST_OPEN_FILES;
use crate::rules::Rules;
use crate::text::grouped;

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
