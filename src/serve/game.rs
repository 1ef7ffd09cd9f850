//! A game that is told move by move: one that the visitor chose, or one of `check`'s again.

use std::time::Duration;

use serde_json::{Value, json};

use super::check::described;
use super::draft::Draft;
use super::jobs::{Job, JobRunner, Pairing, Repeat};
use super::visitor::Visitor;
use crate::check::CheckReport;
use crate::error::{Error, Result};
use crate::player::Entrant;
use crate::record::{BuiltIn, Identity, Record, Seat};
use crate::referee::{Contestant, Game};
use crate::rules::{self, Rules};
use crate::seed::Seed;
use crate::text::printable;
use crate::verdict::replay_command;

impl JobRunner<'_> {
    pub fn game(&self, job: &Job, pairing: &Pairing) -> Result<()> {
        let Pairing { draft, seat, opening, .. } = pairing;
        let (host, cancel, rival) = (self.host, &job.mailbox.cancel, &self.rivals[pairing.rival]);
        let bot = draft.as_ref().map(|draft| draft.enter(host.scratch)).transpose()?;
        let file_name = draft.as_ref().and_then(Draft::name);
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
                player: Box::new(Visitor { mailbox: &job.mailbox, events: &job.events }),
            },
        };
        // An undo starts a game in the middle, which should not trip a bot up.
        let warm_up = host.rules.warm_up || (bot.is_none() && !opening.moves().is_empty());
        let rules = Rules { warm_up, ..host.rules.clone() };
        let seed = pairing.seed.unwrap_or(self.seed.of_game(job.id));
        let game = Game { rules, ..host.game(job.id, seed, opening) };
        let mut seated = seat.arrange(own, rival.contestant(host, cancel));
        let record = tell(job, game, *seat, seated.each_mut())?;
        // Its processes end before the page hears that the game has.
        drop(seated);
        let mut end = ending(&record);
        end["reproduce"] = json!(bot.map(|bot| {
            let arguments = seat.arrange(bot.argument, rival.argument.clone());
            replay_command(&record, &arguments, self.flags)
        }));
        job.events.send(end)
    }

    pub fn repeat(&self, job: &Job, repeat: &Repeat) -> Result<()> {
        let (host, cancel) = (self.host, &job.mailbox.cancel);
        let bot = repeat.draft.enter(host.scratch)?;
        let (rival, mut told) = (Entrant::awkward(repeat.scenario.rival()), Vec::new());
        let check = repeat.scenario.check(&host.rules, repeat.seed, |trial| {
            told.push(trial.rules.warm_up);
            trial.play_by([&bot, &rival], host, cancel, |game, seated| {
                tell(job, game, trial.seat, seated)
            })
        })?;
        let record = &check.game.record;
        // After a crash the check tries again with a warm-up, and may then go by its first game.
        if told.last() != Some(&record.rules.warm_up) {
            retell(job, record, check.game.seat)?;
        }
        let mut end = ending(record);
        end["check"] = described(&check, &CheckReport::of(&check, self.flags));
        job.events.send(end)
    }
}

/// Plays a game, and sends all its events but the last. `seat` is the visitor's seat.
fn tell(job: &Job, game: Game, seat: Seat, mut seated: [&mut Contestant; 2]) -> Result<Record> {
    let names = seated.each_ref().map(|contestant| contestant.name);
    job.events.send(start(job, names, game.opening.moves(), game.seed, seat))?;
    let played = game.play(seated.each_mut().map(|it| &mut **it), &mut |made| {
        job.events.send(moved(made.number, made.time_left))
    });
    if let Err(Error::Interrupted) = played {
        let logs = seated.map(|contestant| printable(&contestant.player.finish(true)));
        job.events.send(json!({"event": "error", "text": "Stopped.", "logs": logs}))?;
    }
    played
}

fn retell(job: &Job, record: &Record, seat: Seat) -> Result<()> {
    job.events.send(start(job, record.names(), &record.opening, record.seed, seat))?;
    let mut left = [rules::duration(record.rules.clock); 2];
    for (index, (&number, &time)) in record.moves.iter().zip(&record.times).enumerate() {
        left[Seat::to_move_after(index)] -= rules::duration(time);
        job.events.send(moved(number, left))?;
    }
    Ok(())
}

fn start(job: &Job, names: [&str; 2], opening: &[u32], seed: Seed, seat: Seat) -> Value {
    json!({"event": "start", "game": job.id, "names": names, "opening": opening, "seed": seed, "first": seat == Seat::First})
}

fn moved(number: u32, left: [Duration; 2]) -> Value {
    json!({"event": "move", "move": number, "left": left.map(|left| left.as_secs_f64())})
}

fn ending(record: &Record) -> Value {
    let outputs: Vec<_> = record.bots.iter().map(|bot| printable(&bot.output)).collect();
    let tracebacks = Seat::BOTH.map(|seat| printable(record.traceback(seat).unwrap_or_default()));
    let logs: Vec<_> = outputs.iter().zip(&tracebacks).map(|(a, b)| format!("{a}{b}")).collect();
    json!({
        "event": "end", "winner": record.winner, "reason": record.reason, "detail": record.detail,
        "logs": logs, "outputs": outputs, "tracebacks": tracebacks,
    })
}
