//! `@champion` and `@veteran` as a `Player`.

use std::time::Duration;

use super::{Player, Reply};
use crate::error::Result;
use crate::game::Board;
use crate::record::ChampionVersion;
use crate::rules::Rules;
use crate::sandbox::machine::thread_cpu_time;
use crate::seed::Seed;
use crate::solver::{Champion, Veteran};

type Choose = Box<dyn FnMut(&Board) -> u32>;

pub struct ChampionPlayer {
    version: ChampionVersion,
    /// Only during a game, since its tables are large.
    choose: Option<Choose>,
}

impl ChampionPlayer {
    pub fn new(version: ChampionVersion) -> ChampionPlayer {
        ChampionPlayer { version, choose: None }
    }
}

impl Player for ChampionPlayer {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        self.choose = Some(if self.version == ChampionVersion::FIRST {
            let mut veteran = Veteran::new(seed);
            Box::new(move |board| veteran.choose(board))
        } else {
            let mut champion = Champion::new(seed, rules.clock);
            Box::new(move |board| champion.choose(board))
        });
        Ok(())
    }

    /// It never sleeps, so its CPU time is its wall time less any wait for a core.
    fn choose(&mut self, board: &Board, _: Duration) -> Result<Reply> {
        let started = thread_cpu_time();
        let number = self.choose.as_mut().expect("the referee prepares a player first")(board);
        let charged =
            Duration::from_micros(thread_cpu_time().saturating_sub(started).as_micros() as u64 + 1);
        Ok(Reply { answer: Ok(number.into()), charged })
    }

    fn finish(&mut self, _: bool) -> String {
        self.choose = None;
        String::new()
    }
}
