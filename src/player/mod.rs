//! Whoever makes moves: the `Player` trait, and the bots and people behind it.

mod argument;
mod awkward;
mod champion;
mod entrant;
mod human;
mod python;
mod submission;
mod untimed;

use std::time::Duration;

pub use argument::{BotArg, as_name};
pub use entrant::{Entrant, Lineup, Makeup};
pub use human::read_move;
#[cfg(test)]
pub use python::move_in;
pub use python::{FunctionTime, Host, HostSettings, Inspection};
pub use submission::{Arrival, Provenance, Submission};

use crate::error::Result;
use crate::game::Board;
use crate::record::{Cause, CauseKind, Stage};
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

    /// What it has printed so far, which `finish` then leaves out.
    fn take_output(&mut self) -> String {
        String::new()
    }

    /// Its debugger or profiler, if it has one, is on from the next turn.
    fn begin_inspection(&mut self) {}

    /// Where the inspected turns' time went. It plays no more after this.
    fn take_profile(&mut self) -> Option<Vec<FunctionTime>> {
        None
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

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    /// Boxed, since every turn's reply has room for one.
    pub cause: Box<Cause>,
    /// What `nextMove` returned, as text.
    pub returned: Option<String>,
    pub traceback: Option<String>,
}

impl Fault {
    pub fn new(kind: CauseKind, stage: Stage) -> Fault {
        Fault { cause: Cause { kind, stage, file: None }.into(), returned: None, traceback: None }
    }
}
