//! A built-in as a grader's opponent: it has no clock, and its failure is the judge's.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::referee::{Fault, Player, Reply, Turn};
use crate::rules::{self, Rules};
use crate::seed::Seed;

/// This clock is so long that it ends a game only on a machine that has stopped working.
const PATIENCE: f64 = 600.0;

pub struct Untimed<'a> {
    pub player: Box<dyn Player + 'a>,
    /// The others are told the real clock, since the champion's budget follows from it.
    pub is_python: bool,
}

fn judges_fault(fault: Fault) -> Error {
    judge_error!(
        "a built-in opponent could not play ({}). To see why, run `match` between two built-in bots with the same flags",
        fault.cause.reason()
    )
}

impl Player for Untimed<'_> {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        let patient = Rules { clock: PATIENCE, startup: PATIENCE, ..rules.clone() };
        self.player.prepare(seed, if self.is_python { &patient } else { rules })
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        self.player.load()?.map_or(Ok(None), |fault| Err(judges_fault(fault)))
    }

    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        let turn = Turn { time_left: rules::duration(PATIENCE), ..*turn };
        let number = self.player.choose(&turn)?.answer.map_err(judges_fault)?;
        Ok(Reply { answer: Ok(number), charged: Duration::ZERO })
    }

    fn finish(&mut self, forfeited: bool) -> String {
        self.player.finish(forfeited)
    }
}
