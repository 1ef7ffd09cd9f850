//! Plays the games that a tournament's folder still lacks.

use std::path::Path;

use super::plan::{PLAN_FILE, Shard, StoredPlan};
use super::schedule::{Done, Schedule};
use crate::error::{Blame, Error, Result};
use crate::player::{Entrant, Host};
use crate::referee::{Game, Seat};
use crate::store::Store;
use crate::store::files::{first_difference, write_document};
use crate::workers;

pub struct Run {
    store: Store,
    schedule: Schedule,
    shard: Shard,
    done: Done,
}

impl Run {
    /// Starts a tournament in `folder`, or takes up the one that is there if it is the same.
    pub fn open(folder: &Path, wanted: &StoredPlan) -> Result<Run> {
        let schedule = Schedule::of(&wanted.plan)?;
        let store = Store::open(folder)?;
        let shown = folder.display();
        match StoredPlan::read(folder)?.map(|stored| first_difference(&stored, wanted)) {
            Some(None) => {}
            Some(Some(difference)) => {
                return Err(Error::Input(format!(
                    "{shown} holds a tournament that differs from this one: {difference}. Restore that, or choose another --out"
                )));
            }
            None if store.is_empty() => write_document(&folder.join(PLAN_FILE), wanted)?,
            None => {
                return Err(Error::Input(format!(
                    "{shown} holds games that are not a tournament's. Choose another --out"
                )));
            }
        }
        let mut done = Done::default();
        store.for_each(|record| {
            schedule.place_of(&record).or_input(|| shown.to_string())?;
            done.insert(record.id);
            Ok(())
        })?;
        Ok(Run { store, schedule, shard: wanted.shard, done })
    }

    /// How many games of this shard are stored, and how many it has.
    pub fn progress(&self) -> (u64, u64) {
        let ids = self.shard.ids(self.schedule.total);
        ids.fold((0, 0), |(stored, all), id| (stored + u64::from(self.done.contains(id)), all + 1))
    }

    /// `bots` are in the order of their names.
    pub fn play(
        &mut self,
        bots: &[Entrant],
        host: &Host,
        jobs: usize,
        on_game: impl Fn(),
    ) -> Result<()> {
        let Run { store, schedule, shard, done } = self;
        let play = |id| {
            let fixture = schedule.fixture(id);
            let [mut first, mut second] = fixture.seats.map(|bot| Seat::new(&bots[bot], host));
            Game::new(id, fixture.seed, fixture.opening, host)
                .play([&mut first, &mut second], &mut |_| Ok(()))
        };
        workers::for_each(
            jobs,
            shard.ids(schedule.total).filter(|&id| !done.contains(id)),
            play,
            |record| {
                store.append(&record)?;
                on_game();
                Ok(())
            },
        )
    }
}
