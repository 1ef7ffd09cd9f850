//! A tournament's settings and the history of its field, as its folder stores them.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::field::{Field, Update};
use crate::error::Result;
use crate::record::{ChampionVersion, Identity};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::store::PLAN_FILE;
use crate::store::files::{first_difference, read_document};
use crate::submission::FileRule;
use crate::text::{counted, grouped};

const MOST_SHARDS: u64 = 10_000;

/// What every shard and every resumed run of one tournament has in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Each name in the first field, and its SHA-256. Being sorted, they need not be typed in one order.
    pub bots: BTreeMap<String, Option<String>>,
    /// The first release stored none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identities: Option<BTreeMap<String, Identity>>,
    /// The first release's hashes of what is shared, where they are others.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub old_shared: BTreeMap<String, String>,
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
}

/// Every `count`-th piece of work, from piece `index`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// `place` counts from 0.
    pub fn has(self, place: u64) -> bool {
        place % self.count + 1 == self.index
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count)))
                if (1..=count).contains(&index) && count <= MOST_SHARDS =>
            {
                Ok(Shard { index, count })
            }
            _ => Err(format!(
                "write I/N with I from 1 to N, such as 2/8; N is at most {}",
                grouped(MOST_SHARDS)
            )),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        format!("{}/{}", shard.index, shard.count)
    }
}

impl Plan {
    /// A tournament goes on with the files that it began with.
    pub fn file_rule(&self) -> FileRule {
        if self.identities.is_some() { FileRule::Current } else { FileRule::FirstRelease }
    }

    pub fn first_field(&self) -> Field {
        let partial = |(name, sha256): (&String, &Option<String>)| {
            (name.clone(), Identity { sha256: sha256.clone(), ..Identity::default() })
        };
        self.identities.clone().unwrap_or_else(|| self.bots.iter().map(partial).collect())
    }

    pub fn field(&self) -> Field {
        let mut field = self.first_field();
        self.updates.iter().for_each(|update| update.apply_to(&mut field));
        field
    }

    /// Every version that has been entered, with its name: the field, then the rest from the latest.
    pub fn versions(&self) -> Vec<(String, Identity)> {
        let later = self.updates.iter().rev().flat_map(|update| update.entered.clone());
        self.field().into_iter().chain(later).chain(self.first_field()).collect()
    }

    pub fn games_a_process(&self) -> u64 {
        if self.rules.keep_alive { self.games } else { 1 }
    }

    /// Whether its `@champion` is the one that is now `@veteran`.
    pub fn has_first_champion(&self) -> bool {
        let named = self.versions().into_iter().filter(|(name, _)| name.starts_with("champion"));
        let version = |(_, bot): (String, Identity)| {
            let is_old = self.identities.is_none() && bot == Identity::default();
            bot.version.or(is_old.then_some(ChampionVersion::FIRST))
        };
        let latest = named.unique_by(|(name, _)| name.clone());
        latest.filter_map(version).dedup().eq([ChampionVersion::FIRST])
    }

    /// The first, by name. A plan of the first release is compared by that release's rule.
    pub fn difference_to(&self, other: &Plan) -> Option<String> {
        let are_whole = self.identities.is_some() && other.identities.is_some();
        let comparable = if are_whole { Plan::essentials } else { Plan::as_first_released };
        let [own, others] = [self, other].map(|it| Plan { updates: Vec::new(), ..comparable(it) });
        first_difference(&own, &others).or_else(|| self.difference_in_updates(other))
    }

    fn difference_in_updates(&self, other: &Plan) -> Option<String> {
        let differ = |(own, other): (&Update, &Update)| {
            own.withdrawn != other.withdrawn
                || Update::between(&own.entered, &other.entered).is_some()
        };
        let (own, others) = (self.updates.len(), other.updates.len());
        match self.updates.iter().zip(&other.updates).position(differ) {
            Some(index) => Some(format!("their update {} was not the same", index + 1)),
            None => (own != others).then(|| {
                let taken = counted(others, "update");
                format!("it has taken {taken}, and the other {own}. Run each --update on every shard, in the same order")
            }),
        }
    }

    fn essentials(&self) -> Plan {
        let mut plan = Plan { old_shared: BTreeMap::new(), ..self.clone() };
        let identities = plan.identities.iter_mut().flat_map(BTreeMap::values_mut);
        identities.for_each(|identity| *identity = identity.essentials());
        plan
    }

    fn as_first_released(&self) -> Plan {
        let mut plan = self.clone();
        for (name, identity) in plan.identities.take().into_iter().flatten() {
            plan.bots.insert(name, identity.first_release_sha256().map(String::from));
        }
        plan.rules.shared.append(&mut plan.old_shared);
        plan
    }
}

impl StoredPlan {
    /// The first, but for who plays.
    pub fn difference_in_settings(&self, wanted: StoredPlan) -> Option<String> {
        let [before, now] = [self, &wanted].map(|it| BTreeMap::from([("shard", it.shard)]));
        let Plan { bots, identities, updates, .. } = self.plan.clone();
        let wanted = Plan { bots, identities, updates, ..wanted.plan };
        self.plan.difference_to(&wanted).or_else(|| first_difference(&before, &now))
    }

    /// `None` for a folder that no tournament wrote.
    pub fn read(folder: &Path) -> Result<Option<StoredPlan>> {
        read_document(&folder.join(PLAN_FILE))
    }
}
