//! A tournament's folder, and the games that it still lacks.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use fixedbitset::FixedBitSet;

use super::field::Update;
use super::openings::draw_for_update;
use super::plan::{Plan, StoredPlan};
use super::schedule::Schedule;
use crate::cancel::Cancel;
use crate::error::{Blame, Result};
use crate::shard::Shard;
use crate::store::files::{Writing, hide_from_other_users};
use crate::store::{PLAN_FILE, Store, migrate};

/// Other runs are locked out of it while this value lives.
pub struct Folder<'a> {
    path: &'a Path,
    store: Store,
    pub plan: StoredPlan,
    /// Says how this run changes the field, if it does.
    pub announcement: Option<String>,
    must_write_plan: bool,
    backlog: Backlog,
}

pub struct Backlog {
    pub(super) schedule: Schedule,
    shard: Shard,
    keeps_alive: bool,
    stored: FixedBitSet,
    /// The bots of the field that have a game which counts.
    pub(super) have_played: HashSet<String>,
}

impl<'a> Folder<'a> {
    /// Starts the tournament, or continues the one that is there if it has the same settings.
    /// `wanted` has the field that is to play, and no updates.
    pub fn open(
        path: &'a Path,
        wanted: StoredPlan,
        may_update: bool,
        cancel: &Cancel,
    ) -> Result<Folder<'a>> {
        Schedule::of(&wanted.plan)?;
        let store = Store::open(path)?;
        let (stored, shown) = (StoredPlan::read(path)?, path.display());
        let is_new = stored.is_none();
        if is_new && !store.is_empty() {
            refuse!("{shown} contains games that are not from a tournament. Choose another --out");
        }
        let refusal = |difference: String, advice: &str| {
            input_error!(
                "{shown} contains a tournament that differs from this one: {difference}. {advice} the earlier setting, or choose another --out{}",
                migrate::why_files_may_differ(path, &difference)
            )
        };
        let (mut plan, field) = (stored.unwrap_or_else(|| wanted.clone()), wanted.plan.field());
        migrate::complete_field(&mut plan.plan.identities, &field);
        let known_ids = plan.student_ids.clone();
        for (name, ids) in &wanted.student_ids {
            plan.student_ids.entry(name.clone()).or_default().extend(ids.iter().cloned());
        }
        if let Some(difference) = plan.difference_in_settings(wanted) {
            let advice = match may_update {
                true => "Restore",
                false => {
                    "With --update, a flag that you leave out keeps its value. Otherwise restore"
                }
            };
            return Err(refusal(difference, advice));
        }
        let (before, past) = (plan.plan.field(), plan.plan.versions());
        let mut update = Update::between(&before, &field);
        if let Some(update) = update.as_ref().filter(|_| !may_update) {
            let advice = "To change which bots take part, add --update. Otherwise restore";
            return Err(refusal(update.first_change(&before), advice));
        }
        if let Some(update) = update.as_mut().filter(|update| !update.entered.is_empty()) {
            update.openings = draw_for_update(&plan.plan, cancel)?;
        }
        let number = plan.plan.updates.len() + 1;
        let announcement =
            update.as_ref().map(|it| format!("Update {number}:{}", it.describe(&before, &past)));
        plan.plan.updates.extend(update);
        let backlog = Backlog::read(&plan.plan, plan.shard, &store, path)?;
        let must_write_plan = is_new || announcement.is_some() || plan.student_ids != known_ids;
        Ok(Folder { path, store, plan, announcement, must_write_plan, backlog })
    }

    /// Stores the plan, which must be on disk before any of its games is.
    pub fn commit(self) -> Result<(Store, Backlog)> {
        let file = self.path.join(PLAN_FILE);
        hide_from_other_users(&file);
        if self.must_write_plan {
            Writing::PRIVATE.write_document(&file, &self.plan)?;
        }
        Ok((self.store, self.backlog))
    }
}

impl Backlog {
    fn read(plan: &Plan, shard: Shard, store: &Store, path: &Path) -> Result<Backlog> {
        let schedule = Schedule::of(plan)?;
        let (mut stored, mut have_played) = (FixedBitSet::new(), HashSet::new());
        store.for_each(|record| {
            let counts = schedule.place_of(&record).or_input(|| path.display().to_string())?.counts;
            stored.grow_and_insert(record.id as usize);
            if counts {
                have_played.extend([record.first, record.second]);
            }
            Ok(())
        })?;
        Ok(Backlog { schedule, shard, keeps_alive: plan.rules.keep_alive, stored, have_played })
    }

    /// This shard's work, in the pieces that one pair of processes plays: games, or whole matches.
    fn units(&self) -> impl Iterator<Item = Range<u64>> {
        self.schedule.matches().flat_map(move |(number, ids)| {
            let size = if self.keeps_alive { self.schedule.games_a_match } else { 1 };
            let place = move |id: u64| if self.keeps_alive { number } else { id - 1 };
            let firsts = ids.step_by(size as usize).filter(move |&id| self.shard.has(place(id)));
            firsts.map(move |first| first..first + size)
        })
    }

    pub(super) fn is_stored(&self, id: u64) -> bool {
        self.stored.contains(id as usize)
    }

    pub(super) fn unfinished_units(&self) -> impl Iterator<Item = Range<u64>> {
        self.units().filter(|ids| !ids.clone().all(|id| self.is_stored(id)))
    }

    /// How many games of this shard are stored, and how many it has.
    pub(super) fn progress(&self) -> (u64, u64) {
        let count = |(stored, all), id| (stored + u64::from(self.is_stored(id)), all + 1);
        self.units().flatten().fold((0, 0), count)
    }
}
