//! The credit rules, which an exam holds beside its rubric and its seed.
//!
//! A grading keeps the version that it began with, so what a released one does never changes.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
pub struct ExamVersion(u32);

impl ExamVersion {
    /// That of the first release, which stored none.
    pub const FIRST: ExamVersion = ExamVersion(1);
    pub const CURRENT: ExamVersion = ExamVersion(2);

    /// Whether a bot that never gets past its first few moves earns the games that ended by then.
    pub(super) fn credits_games_too_short_to_fail(self) -> bool {
        self == ExamVersion::FIRST
    }
}
