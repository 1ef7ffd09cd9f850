//! A tournament's folder, and the games that it still lacks.

use std::path::Path;

use fixedbitset::FixedBitSet;

use super::plan::{Shard, StoredPlan};
use super::schedule::Schedule;
use crate::error::{Blame, Error, Result};
use crate::store::files::write_document;
use crate::store::{PLAN_FILE, Store};

pub struct Backlog {
    pub(super) schedule: Schedule,
    shard: Shard,
    /// By id.
    stored: FixedBitSet,
}

/// Starts a tournament in `folder`, or takes up the one that is there if it is the same.
pub fn open(folder: &Path, wanted: &StoredPlan) -> Result<(Store, Backlog)> {
    let schedule = Schedule::of(&wanted.plan)?;
    let store = Store::open(folder)?;
    let shown = folder.display();
    match StoredPlan::read(folder)?.map(|stored| stored.difference_to(wanted)) {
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
    let mut stored = FixedBitSet::new();
    store.for_each(|record| {
        schedule.place_of(&record).or_input(|| shown.to_string())?;
        stored.grow_and_insert(record.id as usize);
        Ok(())
    })?;
    Ok((store, Backlog { schedule, shard: wanted.shard, stored }))
}

impl Backlog {
    pub(super) fn ids(&self) -> impl Iterator<Item = u64> {
        self.shard.ids(self.schedule.total).filter(|&id| !self.stored.contains(id as usize))
    }

    /// How many games of this shard are stored, and how many it has.
    pub(super) fn progress(&self) -> (u64, u64) {
        let all = self.shard.ids(self.schedule.total).count() as u64;
        (all - self.ids().count() as u64, all)
    }
}
