//! The two seats of a game that is played only to reach a turn. Naming 1 ends it.

use std::time::Duration;

use super::{Answer, Asked, Departure, Script};
use crate::error::Result;
use crate::game::Board;
use crate::referee::{Fault, Player, Reply, Turn};
use crate::rules::{self, Rules};
use crate::seed::Seed;

impl Script {
    fn index(&self, board: &Board) -> usize {
        board.moves().len() - self.opening.moves().len()
    }

    /// Gives the script's move, charged at its stored time if it has one.
    fn reply(&self, index: usize, charged: Duration) -> Option<Reply> {
        let charged = self.times.get(index).map_or(charged, |&time| rules::duration(time));
        Some(Reply { answer: Ok((*self.moves.get(index)?).into()), charged })
    }
}

/// The bot under test. It is called on each of its turns, but the script's moves are the ones that
/// are played.
pub struct AskedBot<'a, 'b> {
    pub bot: &'a mut (dyn Player + 'b),
    pub script: &'a Script,
    pub asked: Asked,
    pub has_clock: bool,
    pub turn: &'a mut Answer,
}

impl Player for AskedBot<'_, '_> {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        self.bot.prepare(seed, rules)
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        let fault = self.bot.load()?;
        // A process that is kept alive warms up for each game.
        let output = self.bot.take_output();
        if self.turn.output.is_empty() {
            self.turn.output = output;
        }
        Ok(fault)
    }

    fn choose(&mut self, request @ &Turn { board, time_left, .. }: &Turn) -> Result<Reply> {
        let (index, turn) = (self.script.index(board), &mut *self.turn);
        let scripted = self.script.moves.get(index).copied();
        if self.asked == Asked::None && scripted.is_none() {
            return Ok(Reply::untimed(1));
        }
        if [Asked::All, Asked::After(index)].contains(&self.asked) && !turn.is_the_one_asked {
            turn.is_the_one_asked = true;
            self.bot.take_output();
            self.bot.begin_inspection();
        }
        let Reply { answer, charged } = self.bot.choose(request)?;
        turn.number = answer.as_ref().ok().copied();
        (turn.time, turn.time_left) = (rules::seconds(charged), rules::seconds(time_left));
        if let Some((scripted, named)) = scripted.zip(turn.number)
            && named != i64::from(scripted)
        {
            turn.departure.get_or_insert(Departure { index, scripted, named });
        }
        let charged = match self.has_clock {
            true => charged,
            false if turn.is_the_one_asked => Duration::ZERO,
            // The bot cannot run out of time, but it may play by the time that it is shown.
            false => charged.min(time_left.saturating_sub(Duration::from_micros(1))),
        };
        let scripted = self.script.reply(index, charged).filter(|_| answer.is_ok());
        Ok(scripted.unwrap_or(Reply { answer, charged }))
    }

    fn finish(&mut self, forfeited: bool) -> String {
        if self.turn.is_the_one_asked {
            self.turn.profile = self.bot.take_profile();
        }
        let output = self.bot.finish(forfeited);
        if self.turn.is_the_one_asked || forfeited {
            self.turn.output += &output;
        }
        String::new()
    }
}

/// The bot's rival. It plays the script's moves, unless there is a real rival.
pub struct ScriptedRival<'a, 'b> {
    pub rival: Option<&'a mut (dyn Player + 'b)>,
    pub script: &'a Script,
    pub asked: Asked,
}

impl Player for ScriptedRival<'_, '_> {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        self.rival.as_mut().map_or(Ok(()), |rival| rival.prepare(seed, rules))
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        self.rival.as_mut().map_or(Ok(None), |rival| rival.load())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        let index = self.script.index(turn.board);
        let is_answered = matches!(self.asked, Asked::After(before) if index > before);
        match self.rival.as_mut().filter(|_| !is_answered) {
            Some(rival) => rival.choose(turn),
            None => Ok(self.script.reply(index, Duration::ZERO).unwrap_or(Reply::untimed(1))),
        }
    }
}
