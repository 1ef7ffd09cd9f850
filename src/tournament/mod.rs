//! A round robin: who plays whom, and what the results add up to.

mod archive;
mod field;
mod folder;
mod names;
mod plan;
mod replay;
mod schedule;
mod standings;
mod versions;

pub use archive::{Archive, Results};
pub use field::Field;
pub use folder::{Backlog, Folder};
pub use names::keep_names;
pub use plan::{Plan, Shard, StoredPlan};
pub use replay::{Parting, Replay};
pub use standings::Standing;

use std::ops::Range;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::player::{Entrant, Fault, Host};
use crate::record::Record;
use crate::referee::{Contestant, Game, try_loading};
use crate::workers;
use schedule::Schedule;

pub struct Settings<'a> {
    pub backlog: &'a Backlog,
    /// The field.
    pub bots: &'a [Entrant],
    pub jobs: usize,
}

pub enum Event<'a> {
    /// Before the bot's first game, while the organiser can still replace it at no cost.
    CannotLoad {
        bot: &'a Entrant,
        fault: Fault,
    },
    Started {
        stored: u64,
        all: u64,
    },
    /// One game; or a match, to be stored as one, if the bots were kept alive.
    Played(Vec<Record>),
}

/// Plays the games that are not yet stored.
pub fn run(
    &Settings { backlog, bots, jobs }: &Settings,
    host: &Host,
    cancel: &Cancel,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<()> {
    let (schedule, (stored, all)) = (&backlog.schedule, backlog.progress());
    let untried =
        bots.iter().filter(|bot| stored < all && !backlog.have_played.contains(&bot.name));
    for (bot, fault) in try_loading(untried, host, schedule.seed, jobs, cancel)? {
        listen(Event::CannotLoad { bot, fault })?;
    }
    listen(Event::Started { stored, all })?;
    let play_unit = |ids| {
        let mut records = Vec::new();
        // Where lines were taken out of a match, its bots still need the earlier games behind them.
        play(schedule, ids, bots, host, cancel, |record| {
            records.extend(Some(record).filter(|record| !backlog.is_stored(record.id)));
            Ok(())
        })?;
        Ok(records)
    };
    let units = backlog.unfinished_units();
    workers::for_each(jobs, cancel, units, play_unit, |records| listen(Event::Played(records)))
}

/// Plays games of one match in order, with one pair of players.
fn play(
    schedule: &Schedule,
    ids: Range<u64>,
    bots: &[Entrant],
    host: &Host,
    cancel: &Cancel,
    mut ended: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let contestant = |name: &str| {
        let bot = bots.iter().find(|bot| bot.name == name);
        let bot = bot.ok_or_else(|| Error::Judge(format!("{name} is planned, but not entered")))?;
        Ok(Contestant::new(bot, host, cancel))
    };
    let [first, second] = schedule.fixture(ids.start).names;
    let mut seated = [contestant(first)?, contestant(second)?];
    for id in ids {
        cancel.check()?;
        let fixture = schedule.fixture(id);
        let game = Game::new(id, fixture.seed, fixture.opening, host);
        ended(game.play(seated.each_mut(), &mut |_| Ok(()))?)?;
        seated.reverse();
    }
    Ok(())
}
