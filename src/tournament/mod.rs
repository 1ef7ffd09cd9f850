//! Many games: who plays whom, and what the results add up to.

mod archive;
pub mod elo;
mod pairs;
mod plan;
mod ratings;
mod run;
mod schedule;
mod score;
mod standings;

pub use archive::{Archive, Results};
pub use pairs::Pairs;
pub use plan::{Plan, Shard, StoredPlan};
pub use run::Run;
pub use score::Score;
pub use standings::Standing;

use crate::game::Opening;

pub const MOST_GAMES: u64 = 1_000_000_000;

/// The opening of a match's game, counted from 1, and whether the second bot moves first.
pub fn pairing(number: u64, openings: &[Opening]) -> (&Opening, bool) {
    (&openings[((number - 1) / 2) as usize % openings.len()], number.is_multiple_of(2))
}
