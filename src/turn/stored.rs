//! From a stored game to the question that stops at one of its moves.

use std::path::Path;

use super::{Asked, Question, Script};
use crate::error::{Blame, Result};
use crate::game::Opening;
use crate::player::Entrant;
use crate::record::{Record, Seat};
use crate::seed::Seed;
use crate::store::read_games;
use crate::text::one_line;

pub struct StoredGame {
    pub record: Record,
    /// The games before it in its match, if the bots were kept alive through them.
    earlier: Vec<Record>,
}

/// The first with this id and this seed. With neither, the file must hold only one game.
/// `games_a_match` is a tournament's, whose ids say which match a game is in.
pub fn find_game(
    path: &Path,
    id: Option<u64>,
    seed: Option<Seed>,
    games_a_match: Option<u64>,
) -> Result<StoredGame> {
    let (mut found, mut earlier, mut count) = (None, Vec::<Record>::new(), 0);
    read_games(path, |entry| {
        count += 1;
        let Some(record) = entry.game.as_ref().ok().filter(|_| found.is_none()) else {
            return Ok(());
        };
        let number = earlier.len() as u64 + 1;
        let match_of = |id: u64| id.saturating_sub(1).checked_div(games_a_match?);
        if id.is_some_and(|id| match_of(id) != match_of(record.id)) {
            return Ok(());
        }
        let begins_another = |first: &Record| match games_a_match {
            Some(_) => match_of(first.id) != match_of(record.id),
            None => first.seed.of_game(number) != record.seed,
        };
        if earlier.first().is_some_and(begins_another) {
            earlier.clear();
        }
        if id.is_none_or(|id| id == record.id) && seed.is_none_or(|seed| seed == record.seed) {
            found = Some(entry.into_verified(path)?);
        } else if record.rules.keep_alive {
            earlier.push(entry.into_verified(path)?);
        }
        Ok(())
    })?;
    let path = path.display();
    match found {
        Some(_) if count > 1 && id.is_none() && seed.is_none() => {
            Err(input_error!("{path} contains {count} games. Pick one with --id"))
        }
        Some(record) => Ok(StoredGame { record, earlier }),
        None => Err(input_error!(
            "{path} has no such game, or the game cannot be read. `sylver-judge verify` shows any damaged line"
        )),
    }
}

impl StoredGame {
    pub fn games_in_one_process(&self) -> u64 {
        self.earlier.len() as u64 + 1
    }

    /// `at` counts the moves after the opening, from 1. Without it, the bot's last turn.
    pub fn question(&self, bot: &Entrant, at: Option<usize>, has_clock: bool) -> Result<Question> {
        let record = &self.record;
        let has_forfeited = |seat| record.cause(seat).is_some();
        let turns = record.moves.len() + usize::from(has_forfeited(record.seat_to_move()));
        let index = match (at, self.seat_of(bot)) {
            (Some(at), _) if at > turns => Err(format!("has only {turns} turns. Lower --at")),
            (Some(at), Some(seat)) if Seat::to_move_after(at - 1) != seat => Err(format!(
                "has {} to play at move {at}, not {}. Choose the move before or after it",
                one_line(record.names()[seat.other()], 200),
                bot.name
            )),
            (Some(at), _) => Ok(at - 1),
            (None, Some(seat)) => (0..turns)
                .rfind(|&index| Seat::to_move_after(index) == seat)
                .ok_or(format!("has no turn of {}. Choose another", bot.name)),
            (None, None) => Err(format!("does not say which seat is {}'s. Add --at", bot.name)),
        };
        let index = index.map_err(|cause| input_error!("game {} {cause}", record.id))?;
        let seat = Seat::to_move_after(index);
        let seats = [seat.other(), seat].into_iter().cycle();
        // A forfeit ends the bot's process, so only the games since its last forfeit affect its
        // state.
        let lived = self.earlier.iter().rev().zip(seats);
        let lived = lived.take_while(|(game, seat)| game.cause(*seat).is_none());
        let mut earlier = lived
            .map(|(game, seat)| script(game, game.moves.len(), seat))
            .collect::<Result<Vec<_>>>()?;
        earlier.reverse();
        let game = script(record, index, seat)?;
        let of_seat = |seat| record.bot(seat).map(|bot| bot.identity.settings.clone());
        let settings = [seat, seat.other()].map(|seat| of_seat(seat).unwrap_or_default());
        for settings in &settings {
            settings.rules(&record.rules).to_play_again()?;
        }
        Ok(Question { earlier, game, asked: Asked::After(index), has_clock, settings })
    }

    /// Finds the bot's seat by its code, or else by its name, if that fits just one seat.
    fn seat_of(&self, bot: &Entrant) -> Option<Seat> {
        let only = |fits: [bool; 2]| {
            Seat::BOTH.into_iter().find(|&seat| fits[seat] && !fits[seat.other()])
        };
        match Seat::BOTH.map(|seat| self.is_unchanged(bot, seat)) {
            // It played itself, and has either name.
            [true, true] => None,
            fits => only(fits).or(only(self.record.names().map(|name| name == bot.name))),
        }
    }

    pub fn is_unchanged(&self, bot: &Entrant, seat: Seat) -> bool {
        self.record.bot(seat).is_some_and(|then| then.identity.has_same_code(&bot.identity()))
    }
}

fn script(record: &Record, moves: usize, seat: Seat) -> Result<Script> {
    let opening = Opening::new(record.opening.clone(), record.rules.max_move);
    Ok(Script {
        seed: record.seed,
        opening: opening.or_input(|| format!("game {} has no legal opening", record.id))?,
        moves: record.moves[..moves].to_vec(),
        times: record.times[..moves].to_vec(),
        seat,
    })
}
