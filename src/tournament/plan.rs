//! A tournament's settings and the history of its field, as its folder stores them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::field::{Field, Update};
use super::public::StudentIds;
use crate::error::Result;
use crate::player::Entrant;
use crate::record::Identity;
use crate::rules::Rules;
use crate::seed::Seed;
use crate::shard::Shard;
use crate::store::files::{first_difference, read_migrated};
use crate::store::migrate::Migration;
use crate::store::{GAMES_FILE, PLAN_FILE};
use crate::text::counted;

/// What every shard and every resumed run of one tournament has in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The SHA-256 of each bot in the first field, by name.
    pub bots: BTreeMap<String, Option<String>>,
    /// The bots that entered at the start, before any update.
    pub identities: Field,
    pub games: u64,
    pub rounds: u64,
    pub gauntlet: Option<String>,
    pub openings: Vec<Vec<u32>>,
    pub rules: Rules,
    pub seed: Seed,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub updates: Vec<Update>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredPlan {
    #[serde(flatten)]
    pub plan: Plan,
    pub shard: Shard,
    /// They are kept so that no publication shows them. Shards need not agree on them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub student_ids: StudentIds,
}

impl Plan {
    pub fn new(
        bots: &[Entrant],
        (games, rounds): (u64, u64),
        openings: Vec<Vec<u32>>,
        rules: &Rules,
        seed: Seed,
    ) -> Plan {
        let identities: Field = bots.iter().map(|bot| (bot.name.clone(), bot.identity())).collect();
        let bots = identities.iter().map(|(name, it)| (name.clone(), it.sha256.clone())).collect();
        let (rules, updates) = (rules.across_machines(), Vec::new());
        Plan { bots, identities, games, rounds, gauntlet: None, openings, rules, seed, updates }
    }

    pub fn field(&self) -> Field {
        let mut field = self.identities.clone();
        self.updates.iter().for_each(|update| update.apply_to(&mut field));
        field
    }

    /// Every version that has been entered, with its name: the field, then the rest from the latest.
    pub fn versions(&self) -> Vec<(String, Identity)> {
        let later = self.updates.iter().rev().flat_map(|update| update.entered.clone());
        self.field().into_iter().chain(later).chain(self.identities.clone()).collect()
    }

    pub fn difference_to(&self, other: &Plan) -> Option<String> {
        let [own, others] = [self, other].map(|it| Plan { updates: Vec::new(), ..it.clone() });
        first_difference(&own, &others).or_else(|| self.difference_in_updates(other))
    }

    fn difference_in_updates(&self, other: &Plan) -> Option<String> {
        let (own, others) = (self.updates.len(), other.updates.len());
        match self.updates.iter().zip(&other.updates).position(|(own, other)| own != other) {
            Some(index) => Some(format!("their update {} was not the same", index + 1)),
            None => (own != others).then(|| {
                let taken = counted(others, "update");
                format!("it has had {taken}, and the other has had {own}. Run each --update on every shard, in the same order")
            }),
        }
    }
}

impl StoredPlan {
    /// Names the first setting that differs, other than who plays.
    pub fn difference_in_settings(&self, wanted: StoredPlan) -> Option<String> {
        let [before, now] = [self, &wanted].map(|it| BTreeMap::from([("shard", it.shard)]));
        let Plan { bots, identities, updates, .. } = self.plan.clone();
        let wanted = Plan { bots, identities, updates, ..wanted.plan };
        self.plan.difference_to(&wanted).or_else(|| first_difference(&before, &now))
    }

    pub fn read(folder: &Path) -> Result<Option<StoredPlan>> {
        StoredPlan::read_with(folder, &Migration::of([folder.join(GAMES_FILE)]))
    }

    pub fn read_with(folder: &Path, migration: &Migration) -> Result<Option<StoredPlan>> {
        read_migrated(&folder.join(PLAN_FILE), |plan| migration.plan(plan))
    }
}
