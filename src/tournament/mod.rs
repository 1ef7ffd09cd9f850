//! A round robin: who plays whom, and what the results add up to.

mod archive;
mod folder;
mod plan;
mod schedule;
mod standings;
mod versions;

pub use archive::{Archive, Results};
pub use folder::{Backlog, open};
pub use plan::{Plan, Shard, StoredPlan};
pub use standings::Standing;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::{Entrant, Fault, Host};
use crate::record::Record;
use crate::referee::{Contestant, Game, try_loading};
use crate::workers;

pub struct Settings<'a> {
    pub backlog: &'a Backlog,
    /// In the order of their names.
    pub bots: &'a [Entrant],
    pub jobs: usize,
}

pub enum Event<'a> {
    /// Before a tournament's first game, while its organiser can still begin again at no cost.
    CannotLoad {
        bot: &'a Entrant,
        fault: Fault,
    },
    Started {
        stored: u64,
        all: u64,
    },
    Played(Box<Record>),
}

/// Plays the games that are not yet stored.
pub fn run(
    &Settings { backlog, bots, jobs }: &Settings,
    host: &Host,
    cancel: &Cancel,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<()> {
    let (schedule, (stored, all)) = (&backlog.schedule, backlog.progress());
    if stored == 0 {
        for (bot, fault) in try_loading(bots, host, schedule.seed, jobs, cancel)? {
            listen(Event::CannotLoad { bot, fault })?;
        }
    }
    listen(Event::Started { stored, all })?;
    let play = |id| {
        let fixture = schedule.fixture(id);
        let mut seated = fixture.seats.map(|bot| Contestant::new(&bots[bot], host, cancel));
        Game::new(id, fixture.seed, fixture.opening, host).play(seated.each_mut(), &mut |_| Ok(()))
    };
    workers::for_each(jobs, cancel, backlog.ids(), play, |record| {
        listen(Event::Played(record.into()))
    })
}
