//! What a match is asked to do, what it tells on the way, and what it gives back.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{OpeningOptions, Score};
use crate::game::Opening;
use crate::record::Record;
use crate::referee::Move;
use crate::review::{Accuracy, ReviewedGame};
use crate::seed::Seed;
use crate::setup::PlayOptions;
use crate::stats::{Elo, Sprt, SprtState};

pub const MOST_GAMES: u64 = 1_000_000_000;

pub struct Options {
    /// The first of them moves first in game 1.
    pub bots: [PathBuf; 2],
    pub games: Option<u64>,
    pub openings: OpeningOptions,
    pub sprt: Option<Sprt>,
    pub review: bool,
    pub out: Option<PathBuf>,
    pub play: PlayOptions,
}

/// With more than one job, `GameStarted` and `Moved` are not sent.
pub enum Event<'a> {
    MatchStarted {
        names: [&'a str; 2],
        seed: Seed,
        games: u64,
        has_human: bool,
    },
    /// The names are in seat order.
    GameStarted {
        names: [&'a str; 2],
        opening: &'a Opening,
    },
    Moved(&'a Move<'a>),
    /// The game has been stored by now.
    GameEnded {
        record: &'a Record,
        score: &'a Score,
    },
    Reviewed(ReviewedGame),
    /// The match was interrupted, or the judge failed. The summary is of the finished games.
    Stopped(&'a Summary),
}

/// Its figures are from the first bot's point of view.
pub struct Summary {
    pub seed: Seed,
    pub score: Score,
    pub elo: Elo,
    pub sprt: Option<SprtState>,
    pub is_deterministic: bool,
    pub accuracy: Option<BTreeMap<String, Accuracy>>,
    /// How a command that repeats a game names the bots, and the flags that it needs.
    pub arguments: [String; 2],
    pub flags: Vec<String>,
}
