//! `tune`: plays each combination of a bot's parameters against one rival, from the same openings
//! and with the same seeds, and drops those that fall clearly behind.

mod grid;
mod race;
mod run;

use std::path::PathBuf;

use serde::Serialize;

pub use grid::Axis;
pub use run::run;

use crate::matches::OpeningOptions;
use crate::record::Params;
use crate::seed::Seed;
use crate::setup::PlayOptions;

pub const MOST_GAMES: u64 = 100_000;

pub struct Options {
    pub bot: PathBuf,
    pub rival: PathBuf,
    pub axes: Vec<Axis>,
    /// The most games that a combination plays.
    pub games: u64,
    pub openings: OpeningOptions,
    pub out: Option<PathBuf>,
    pub play: PlayOptions,
}

#[derive(Serialize)]
pub struct Tuning {
    pub bot: String,
    pub rival: String,
    pub seed: Seed,
    /// Whether the first of the results is shown to be better than every other.
    pub proven: bool,
    /// The keys whose values never changed a move.
    pub idle_keys: Vec<String>,
    /// The best comes first.
    pub results: Vec<Rated>,
}

#[derive(Serialize)]
pub struct Rated {
    pub params: Params,
    /// The difference to the rival.
    pub elo: f64,
    pub margin: f64,
    pub games: u64,
    pub wins: u64,
    pub forfeits: u64,
    /// Whether it stopped playing because it was clearly behind.
    pub dropped: bool,
    /// Whether it is the best, or may be as good as the best.
    pub may_be_best: bool,
}
