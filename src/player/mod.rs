//! Whoever makes moves: the `Player` trait, and the bots and people behind it.

mod awkward;
mod champion;
mod entrant;
mod human;
mod python;
mod source;
mod untimed;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use entrant::{Entrant, Lineup};
pub use human::read_move;
#[cfg(test)]
pub use python::understands;
pub use python::{Host, HostSettings};
pub use source::{BotArg, Neighbours, Scan};
pub use untimed::Untimed;

use crate::error::Result;
use crate::game::Board;
use crate::rules::Rules;
use crate::seed::Seed;

/// An `Err` is always the judge's trouble. What a player does wrong is a `Fault`.
pub trait Player {
    /// Begins whatever can overlap with the rival's beginning. None of the bot's code runs yet.
    fn prepare(&mut self, _seed: Seed, _rules: &Rules) -> Result<()> {
        Ok(())
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        Ok(None)
    }

    /// Returns by the time that `time_left` has been charged.
    fn choose(&mut self, board: &Board, time_left: Duration) -> Result<Reply>;

    /// Ends the game, and gives what the player printed during it.
    fn finish(&mut self, _forfeited: bool) -> String {
        String::new()
    }
}

pub struct Reply {
    /// The number named, legal or not.
    pub answer: Result<i64, Fault>,
    /// In whole microseconds. This is the referee's only source of time.
    pub charged: Duration,
}

impl Reply {
    /// From a player that has no clock.
    pub fn untimed(number: u32) -> Reply {
        Reply { answer: Ok(number.into()), charged: Duration::ZERO }
    }
}

/// How a game was lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    ForcedOne,
    NamedOne,
    IllegalMove,
    NotAnInteger,
    Timeout,
    Crash,
    ResourceLimit,
    LoadError,
    ProtocolError,
}

impl Reason {
    pub const FORFEITS: [Reason; 7] = [
        Reason::IllegalMove,
        Reason::NotAnInteger,
        Reason::Timeout,
        Reason::Crash,
        Reason::ResourceLimit,
        Reason::LoadError,
        Reason::ProtocolError,
    ];

    pub fn is_forfeit(self) -> bool {
        Reason::FORFEITS.contains(&self)
    }
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub reason: Reason,
    /// What happened and what to do, as a sentence that lacks only the player's name in front.
    pub detail: String,
    pub returned: Option<String>,
    pub traceback: Option<String>,
}

impl Fault {
    pub fn new(reason: Reason, detail: impl Into<String>) -> Fault {
        Fault { reason, detail: detail.into(), returned: None, traceback: None }
    }

    pub fn out_of_time(clock: f64) -> Fault {
        let cure = "Look for an endless loop or a slow step on long lists, and keep an eye on remainingTime";
        Fault::new(
            Reason::Timeout,
            format!("ran out of time: it has {clock} s for the whole game. {cure}"),
        )
    }
}

/// Whether this is how the harness shows an int that is too large for a reply.
pub fn is_huge(value: &str) -> bool {
    let magnitude = value.strip_prefix('-').unwrap_or(value);
    magnitude.starts_with("<about ")
        || (magnitude.len() > 18
            && !magnitude.starts_with('0')
            && magnitude.bytes().all(|byte| byte.is_ascii_digit()))
}
