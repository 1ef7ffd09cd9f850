//! The limits that a bot can pass, and those of their sizes that no flag changes.

use serde::{Deserialize, Serialize};

pub const MOST_NEW_FILES: u64 = 2000;
pub const DEEPEST_FOLDER: usize = 32;
pub const MOST_OPEN_FILES: u64 = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Memory,
    Disk,
    FileCount,
    OpenFiles,
    Threads,
}
