//! Players that can be called and waited for, and the loop that takes them through a game.

use serde::{Deserialize, Serialize};

use super::{Fault, Game, Move, Referee, Reply, Step, Turn};
use crate::error::Result;
use crate::record::{FailedCell, Identity, Record, Seat};
use crate::rules::Rules;
use crate::seed::Seed;

/// An `Err` is always the judge's own failure. What a player does wrong is a `Fault`.
pub trait Player {
    /// Starts the work that can overlap with the rival's start. None of the bot's code runs yet.
    fn prepare(&mut self, _seed: Seed, _rules: &Rules) -> Result<()> {
        Ok(())
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        Ok(None)
    }

    /// Must return by the time that `turn.time_left` has been charged.
    fn choose(&mut self, turn: &Turn) -> Result<Reply>;

    /// Ends the game, and gives what the player printed during it.
    fn finish(&mut self, _forfeited: bool) -> String {
        String::new()
    }

    /// Gives what the player has printed so far, which `finish` then leaves out.
    fn take_output(&mut self) -> String {
        String::new()
    }

    /// Ends a turn that was cancelled, and gives a traceback of where the player was in it.
    fn interrupt(&mut self) -> Option<String> {
        None
    }

    /// The paths on this machine that the player could mention in this game.
    fn known_paths(&self) -> Vec<String> {
        Vec::new()
    }

    /// The cells of its notebook that were passed over when it was loaded.
    fn failed_cells(&self) -> Vec<FailedCell> {
        Vec::new()
    }

    /// Turns on the player's debugger or profiler, if it has one, from the next turn.
    fn begin_inspection(&mut self) {}

    /// Gives the profile of the inspected turns. The player cannot move again after this.
    fn take_profile(&mut self) -> Option<Vec<FunctionTime>> {
        None
    }
}

/// One line of a profile. The bot could have written any of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FunctionTime {
    pub function: String,
    pub calls: u64,
    /// The seconds spent in the function's own lines.
    pub own: f64,
    /// The seconds spent in the function and all that it called.
    pub total: f64,
}

pub struct Contestant<'a> {
    pub name: &'a str,
    pub identity: Identity,
    pub player: Box<dyn Player + 'a>,
}

impl Game {
    /// Plays the game between two contestants, who are given in seat order.
    pub fn play(
        self,
        mut seated: [&mut Contestant; 2],
        on_move: &mut dyn FnMut(&Move) -> Result<()>,
    ) -> Result<Record> {
        for seat in Seat::BOTH {
            let Contestant { player, identity, .. } = &mut seated[seat];
            player.prepare(self.seed_of(seat), &identity.settings.rules(&self.rules))?;
        }
        let bots = seated.each_ref().map(|it| (it.name.to_owned(), it.identity.clone()));
        let mut referee = Referee::new(self, bots)?;
        let mut record = loop {
            match referee.next() {
                Step::Load(seat) => referee.loaded(seated[seat].player.load()?),
                Step::Move(turn) => {
                    let reply = seated[turn.seat].player.choose(&turn)?;
                    referee.reply(reply).map_or(Ok(()), |made| on_move(&made))?;
                }
                Step::Over(record) => break *record,
            }
        };
        for (bot, contestant) in record.bots.iter_mut().zip(seated) {
            let known = contestant.player.known_paths();
            bot.failed_cells = contestant.player.failed_cells();
            bot.output = contestant.player.finish(bot.cause.is_some());
            bot.note_paths(&known);
        }
        Ok(record)
    }
}
