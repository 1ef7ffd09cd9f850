//! `@champion` as a `Player`.

use std::time::Duration;

use crate::error::Result;
use crate::referee::{Player, Reply, Turn};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::solver::Champion;

pub struct ChampionPlayer {
    /// Reads the time that the champion is charged by. Each platform has its own clock.
    read_clock: fn() -> Duration,
    /// It exists only during a game, since its tables are large.
    champion: Option<Champion>,
}

impl ChampionPlayer {
    /// Raise this whenever the champion's moves change, so that stored games tell the two apart.
    pub const VERSION: u32 = 3;

    pub fn new(read_clock: fn() -> Duration) -> ChampionPlayer {
        ChampionPlayer { read_clock, champion: None }
    }
}

impl Player for ChampionPlayer {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        self.champion = Some(Champion::new(seed, rules.clock));
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        let started = (self.read_clock)();
        let champion = self.champion.as_mut().expect("a player is prepared first");
        let number = champion.choose(turn.board);
        let microseconds = (self.read_clock)().saturating_sub(started).as_micros() as u64 + 1;
        Ok(Reply { answer: Ok(number.into()), charged: Duration::from_micros(microseconds) })
    }

    fn finish(&mut self, _: bool) -> String {
        self.champion = None;
        String::new()
    }
}
