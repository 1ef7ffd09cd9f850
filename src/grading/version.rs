//! All that an exam holds beside its rubric and seed: scenarios, credit rules and the puzzle draw.
//!
//! A grading keeps the version that it began with, so what a released one does never changes.

use serde::{Deserialize, Serialize};

use super::puzzles::{self, Puzzle};
use super::rubric::Puzzles;
use super::scenarios::{SCENARIOS, Scenario};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::seed::Seed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
pub struct ExamVersion(u32);

impl ExamVersion {
    /// That of the first release, which stored none.
    pub const FIRST: ExamVersion = ExamVersion(1);
    pub const CURRENT: ExamVersion = ExamVersion(2);

    pub(super) fn scenarios(self) -> &'static [Scenario] {
        if self == ExamVersion::FIRST { &SCENARIOS[..24] } else { &SCENARIOS }
    }

    pub(super) fn draw_puzzles(
        self,
        seed: Seed,
        wanted: &Puzzles,
        cap: u32,
        cancel: &Cancel,
    ) -> Result<Vec<Puzzle>> {
        let tiers = if wanted.weight > 0.0 { &wanted.tiers[..] } else { &[] };
        puzzles::draw(seed, tiers, wanted.per_tier, cap, cancel)
    }

    /// Whether a bot that never gets past its first few moves earns the games that ended by then.
    pub(super) fn credits_games_too_short_to_fail(self) -> bool {
        self == ExamVersion::FIRST
    }
}
