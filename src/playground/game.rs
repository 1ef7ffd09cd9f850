//! A game that is told move by move.

use std::time::Duration;

use serde_json::{Value, json};

use super::TAKES_BOTS;
use super::draft::Draft;
use super::jobs::Job;
use super::visitor::Visitor;
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::record::{BuiltIn, Identity, Record, Seat};
use crate::referee::{Contestant, Game};
use crate::rules::{self, Rules};
use crate::seed::Seed;
use crate::text::printable;
use crate::verdict::replay_command;

pub struct Pairing {
    pub rival: usize,
    /// The visitor's bot. If there is none, the visitor plays by hand.
    pub draft: Option<Draft>,
    /// The seat of the visitor or of their bot.
    pub seat: Seat,
    pub opening: Opening,
    pub warm_up: bool,
}

impl Job<'_> {
    pub fn game(&self, pairing: &Pairing) -> Result<()> {
        let (Pairing { seat, opening, .. }, draft) =
            (pairing, pairing.draft.as_ref().filter(|_| TAKES_BOTS));
        let (host, cancel, rival) = (self.host, self.cancel, &self.rivals[pairing.rival]);
        let bot = draft.map(|draft| draft.enter(host.scratch)).transpose()?;
        let file_name = draft.and_then(Draft::name);
        // Two seats may not share a name, and a rival can be called anything.
        let names = match (&bot, &file_name) {
            (None, _) => ["You", "Visitor"],
            (Some(_), None) => ["Your bot", "Pasted bot"],
            (Some(_), Some(name)) if name == "Your bot" => [name, "Pasted bot"],
            (Some(_), Some(name)) => [name, "Your bot"],
        };
        let name = names[usize::from(rival.name == names[0])];
        let own = match &bot {
            Some(bot) => Contestant { name, ..bot.contestant(host, cancel) },
            None => Contestant {
                name,
                identity: Identity::of_built_in(BuiltIn::Human),
                player: Box::new(Visitor(self.page)),
            },
        };
        // An undo starts a game in the middle, which should not trip a bot up.
        let warm_up =
            host.rules.warm_up || pairing.warm_up || (bot.is_none() && !opening.moves().is_empty());
        let rules = Rules { warm_up, ..host.rules.clone() };
        let game = Game { rules, ..host.game(self.id, self.seed, opening) };
        let mut seated = seat.arrange(own, rival.contestant(host, cancel));
        let record = self.tell(game, *seat, seated.each_mut())?;
        // Its processes end before the page hears that the game has.
        drop(seated);
        let mut end = ending(&record);
        end["reproduce"] = json!(bot.map(|bot| {
            let arguments = seat.arrange(bot.argument, rival.argument.clone());
            replay_command(&record, &arguments, self.flags)
        }));
        self.page.send(end)
    }

    /// Plays a game, and sends all its events but the last. `seat` is the visitor's seat.
    pub(super) fn tell(
        &self,
        game: Game,
        seat: Seat,
        mut seated: [&mut Contestant; 2],
    ) -> Result<Record> {
        let names = seated.each_ref().map(|contestant| contestant.name);
        let mut start = self.start(names, game.opening.moves(), game.seed, seat);
        start["clock"] = json!(game.rules.clock);
        self.page.send(start)?;
        let played = game.play(seated.each_mut().map(|it| &mut **it), &mut |made| {
            self.page.send(moved(made.number, made.time_left))
        });
        if let Err(Error::Interrupted) = played {
            let stacks = seated.each_mut().map(|it| it.player.interrupt().map(|it| printable(&it)));
            let logs = seated.map(|contestant| printable(&contestant.player.finish(true)));
            let stopped =
                json!({"event": "error", "text": "Stopped.", "logs": logs, "tracebacks": stacks});
            self.page.send(stopped)?;
        }
        played
    }

    /// Sends what `tell` would have sent, for a game that is over.
    pub(super) fn retell(&self, record: &Record, seat: Seat) -> Result<()> {
        self.page.send(self.start(record.names(), &record.opening, record.seed, seat))?;
        let mut left = [rules::duration(record.rules.clock); 2];
        for (index, (&number, &time)) in record.moves.iter().zip(&record.times).enumerate() {
            left[Seat::to_move_after(index)] -= rules::duration(time);
            self.page.send(moved(number, left))?;
        }
        Ok(())
    }

    pub(super) fn start(&self, names: [&str; 2], opening: &[u32], seed: Seed, seat: Seat) -> Value {
        json!({"event": "start", "game": self.id, "names": names, "opening": opening, "seed": seed, "first": seat == Seat::First})
    }
}

fn moved(number: u32, left: [Duration; 2]) -> Value {
    json!({"event": "move", "move": number, "left": left.map(|left| left.as_secs_f64())})
}

pub fn ending(record: &Record) -> Value {
    let outputs: Vec<_> = record.bots.iter().map(|bot| printable(&bot.output)).collect();
    let tracebacks = Seat::BOTH.map(|seat| printable(record.traceback(seat).unwrap_or_default()));
    let logs: Vec<_> = outputs.iter().zip(&tracebacks).map(|(a, b)| format!("{a}{b}")).collect();
    json!({
        "event": "end", "winner": record.winner, "reason": record.reason, "detail": record.detail,
        "logs": logs, "outputs": outputs, "tracebacks": tracebacks,
    })
}
