//! `check`: the games that try a bot in awkward corners, and what each of them shows.

#[cfg(unix)]
mod command;
pub(crate) mod imports;
mod run;
mod scenarios;
mod trial;
mod wording;

use serde::Serialize;

#[cfg(unix)]
pub(crate) use command::{Options, run};
pub(crate) use run::{Event, Settings, Stop, run_scenarios};
pub use scenarios::{SCENARIOS, Scenario};
pub use trial::{HOPELESS_AFTER, Trial, TrialGame};
pub use wording::{CheckReport, conclusion, problems};

use crate::error::{Error, Result};
use crate::game::Opening;
use crate::record::Reason;
use crate::rules::Rules;
use crate::seed::Seed;

const SAFE_SHARE_OF_CLOCK: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
    Forfeit,
    /// It crashes when its first call is in mid-game, but not after a warm-up.
    CrashInMidGame,
    NamedOne,
    Slow,
    NeedsNeighbours(Vec<String>),
}

#[derive(Debug)]
pub struct Check {
    pub name: &'static str,
    pub problem: Option<Problem>,
    /// The first check with the same cause, unless that is this one.
    pub same_as: Option<&'static str>,
    pub game: TrialGame,
}

impl Scenario {
    /// Checks the bot as a run with this `seed` does. `play_game` plays it against `self.rival()`,
    /// and is called a second time after a crash.
    pub fn check(
        &self,
        rules: &Rules,
        seed: Seed,
        mut play_game: impl FnMut(&Trial) -> Result<TrialGame>,
    ) -> Result<Check> {
        let (opening, seed) = self.start(rules, seed)?;
        let trial = Trial { seat: self.seat, opening: &opening, rules, seed };
        let check = Check::of(self.name, play_game(&trial)?);
        if !check.needs_second_try() {
            return Ok(check);
        }
        // Real bots set up their state on their first call, which a tournament makes at the start.
        let warmed = Trial { rules: &Rules { warm_up: true, ..rules.clone() }, ..trial };
        let again = Check::of(self.name, play_game(&warmed)?);
        Ok(match again.status() {
            Status::Fail => again,
            _ => Check { problem: Some(Problem::CrashInMidGame), ..check },
        })
    }

    /// Gives what `check` gave, from the one game that it kept. `find_game` looks that game up.
    pub fn recall(
        &self,
        rules: &Rules,
        seed: Seed,
        find_game: impl Fn(&Trial) -> Option<TrialGame>,
    ) -> Option<Check> {
        let (opening, seed) = self.start(rules, seed).ok()?;
        let trial = Trial { seat: self.seat, opening: &opening, rules, seed };
        let warmed = Trial { rules: &Rules { warm_up: true, ..rules.clone() }, ..trial };
        let second_try = || find_game(&warmed).filter(|_| !opening.moves().is_empty());
        let check = Check::of(self.name, find_game(&trial).or_else(second_try)?);
        // The first try is kept only if the second one passed.
        let problem = check.needs_second_try().then_some(Problem::CrashInMidGame);
        Some(Check { problem: problem.or(check.problem), ..check })
    }

    fn start(&self, rules: &Rules, seed: Seed) -> Result<(Opening, Seed)> {
        // Under a small cap the game starts from what fits of the opening.
        let mut moves = self.opening();
        moves.retain(|&number| number <= rules.max_move);
        let opening = Opening::new(moves, rules.max_move).map_err(Error::Judge)?;
        Ok((opening, seed.derive(self.name, 0)))
    }
}

impl Check {
    fn needs_second_try(&self) -> bool {
        let record = &self.game.record;
        record.reason == Reason::Crash && !record.opening.is_empty() && !record.rules.warm_up
    }

    fn of(name: &'static str, game: TrialGame) -> Check {
        let problem = if game.forfeit().is_some() {
            Some(Problem::Forfeit)
        } else if game.record.reason == Reason::NamedOne && !game.is_won() {
            Some(Problem::NamedOne)
        } else {
            (game.time() > SAFE_SHARE_OF_CLOCK * game.record.rules.clock).then_some(Problem::Slow)
        };
        Check { name, problem, same_as: None, game }
    }

    /// Points `same_as` at the first of the earlier checks that has the same cause.
    pub fn note_same_cause(&mut self, earlier: &[Check]) {
        self.same_as = earlier.iter().find(|first| first.is_like(self)).map(|first| first.name);
    }

    pub fn status(&self) -> Status {
        match self.problem {
            None => Status::Pass,
            Some(Problem::Forfeit) => Status::Fail,
            Some(_) => Status::Warn,
        }
    }

    fn is_like(&self, other: &Check) -> bool {
        let forfeits = self.game.forfeit().zip(other.game.forfeit());
        // A crash that a game from the start has had too does not come from starting in mid-game.
        let is_crash_again = (&self.problem, &other.problem)
            == (&Some(Problem::Forfeit), &Some(Problem::CrashInMidGame));
        self.problem.is_some()
            && (self.problem == other.problem || is_crash_again)
            && forfeits.is_none_or(|(a, b)| a.is_like(b))
    }
}
