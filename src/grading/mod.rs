//! Checks, puzzles and marks. Each is a real game through the one referee.

mod checks;
mod exam;
mod gradebook;
mod marks;
mod puzzles;
mod rubric;
mod scenarios;
mod submissions;

pub use checks::{Check, Checker, Status, merge_repeated_causes};
pub use exam::Exam;
pub use gradebook::Gradebook;
pub use marks::{Marks, Section};
pub use rubric::{DEFAULT_RUBRIC, Rubric};
pub use scenarios::SCENARIOS;
pub use submissions::why_no_submission;

use crate::error::Result;
use crate::game::Opening;
use crate::player::{Entrant, Host, Untimed};
use crate::referee::{Game, Record, Seat};
use crate::rules::Rules;
use crate::seed::Seed;

/// One game of the bot under test.
struct Trial<'a> {
    bot: &'a Entrant,
    rival: &'a Entrant,
    is_bot_first: bool,
    opening: &'a Opening,
    rules: &'a Rules,
    seed: Seed,
}

impl Trial<'_> {
    fn play(&self, host: &Host) -> Result<Record> {
        let other_name = format!("{}-2", self.rival.name);
        let (mut bot, mut rival) = (Seat::new(self.bot, host), Seat::new(self.rival, host));
        if self.rival.is_built_in() {
            rival.player = Box::new(Untimed(rival.player));
        }
        // A student's file may be called anything, and a record tells its seats apart by name.
        if rival.name == bot.name {
            rival.name = &other_name;
        }
        let seats = if self.is_bot_first { [&mut bot, &mut rival] } else { [&mut rival, &mut bot] };
        Game { rules: self.rules, ..Game::new(1, self.seed, self.opening, host) }
            .play(seats, &mut |_| Ok(()))
    }

    fn replay_command(&self, record: &Record, flags: &[String]) -> String {
        let (bot, rival) = (&*self.bot.argument, &*self.rival.argument);
        record.replay_command(if self.is_bot_first { [bot, rival] } else { [rival, bot] }, flags)
    }
}
