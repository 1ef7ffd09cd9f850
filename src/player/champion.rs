//! `@champion` as a `Player`.

use std::time::Duration;

use super::{Player, Reply};
use crate::error::Result;
use crate::game::Board;
use crate::rules::Rules;
use crate::sandbox::machine::thread_cpu_time;
use crate::seed::Seed;
use crate::solver::Champion;

/// Holds a champion only during a game, since its tables are large.
#[derive(Default)]
pub struct ChampionPlayer(Option<Champion>);

impl Player for ChampionPlayer {
    fn prepare(&mut self, seed: Seed, _: &Rules) -> Result<()> {
        self.0 = Some(Champion::new(seed));
        Ok(())
    }

    /// It never sleeps, so its CPU time is its wall time less any wait for a core.
    fn choose(&mut self, board: &Board, _: Duration) -> Result<Reply> {
        let started = thread_cpu_time();
        let number = self.0.as_mut().expect("the referee prepares a player first").choose(board);
        let charged =
            Duration::from_micros(thread_cpu_time().saturating_sub(started).as_micros() as u64 + 1);
        Ok(Reply { answer: Ok(number.into()), charged })
    }

    fn finish(&mut self, _: bool) -> String {
        self.0 = None;
        String::new()
    }
}
