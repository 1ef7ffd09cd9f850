//! One game of the bot under test.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Opening;
use crate::player::{Entrant, Host};
use crate::record::{Cause, Reason, Record, Seat};
use crate::referee::{Contestant, Game};
use crate::rules::Rules;
use crate::seed::Seed;

/// A section is given up when this many tests at its start all hang or fail to load.
pub const HOPELESS_AFTER: usize = 3;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub bot: &'a Entrant,
    pub rival: &'a Entrant,
    /// The bot's.
    pub seat: Seat,
    pub opening: &'a Opening,
    pub rules: &'a Rules,
    pub seed: Seed,
}

#[derive(Debug, Clone)]
pub struct TrialGame {
    pub record: Record,
    /// The bot's.
    pub seat: Seat,
    /// How the bots are named on a command line, in seat order.
    pub arguments: [String; 2],
}

impl Trial<'_> {
    pub fn play(&self, host: &Host, cancel: &Cancel) -> Result<TrialGame> {
        self.play_by(host, cancel, |game, seated| game.play(seated, &mut |_| Ok(())))
    }

    /// For a caller that follows the game as it is played.
    pub fn play_by(
        &self,
        host: &Host,
        cancel: &Cancel,
        play: impl FnOnce(&Game, [&mut Contestant; 2]) -> Result<Record>,
    ) -> Result<TrialGame> {
        let other_name = format!("{}-2", self.rival.name);
        let mut bot = Contestant::new(self.bot, host, cancel);
        let player = self.rival.opponent(host, cancel);
        let mut rival = Contestant { player, ..Contestant::new(self.rival, host, cancel) };
        // A student's file may be called anything, and a record tells its seats apart by name.
        if rival.name == bot.name {
            rival.name = &other_name;
        }
        let game = Game { rules: self.rules, ..Game::new(1, self.seed, self.opening, host) };
        let record = play(&game, self.seat.arrange(&mut bot, &mut rival))?;
        let arguments = self.seat.arrange(self.bot, self.rival).map(|bot| bot.argument.clone());
        Ok(TrialGame { record, seat: self.seat, arguments })
    }
}

/// Each of these speaks of the bot under test.
impl TrialGame {
    pub fn is_won(&self) -> bool {
        self.record.was_won_by(self.seat)
    }

    pub fn forfeit(&self) -> Option<&Cause> {
        self.record.cause(self.seat)
    }

    pub fn traceback(&self) -> Option<&str> {
        self.record.traceback(self.seat)
    }

    pub fn time(&self) -> f64 {
        self.record.time_used(self.seat)
    }

    /// Whether more such games would only run out the clock.
    pub fn is_hopeless(&self) -> bool {
        matches!(self.record.reason, Reason::Timeout | Reason::LoadError)
            && self.record.moves.len() < 2
            && !self.is_won()
    }
}
