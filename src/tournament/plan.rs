//! A tournament's fixed settings, as its folder stores them.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::record::{ChampionVersion, Identity};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::store::PLAN_FILE;
use crate::store::files::{first_difference, read_document};
use crate::submission::FileRule;
use crate::text::grouped;

const MOST_SHARDS: u64 = 10_000;

/// What every shard and every resumed run of one tournament has in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Each name and its SHA-256. Being sorted, they need not be typed in one order.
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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredPlan {
    #[serde(flatten)]
    pub plan: Plan,
    pub shard: Shard,
}

/// Every `count`-th game, from game `index`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    pub fn ids(self, total: u64) -> impl Iterator<Item = u64> + Clone {
        (self.index..=total).step_by(self.count as usize)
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

    /// Whether its `@champion`, if it has one, is the one that is now `@veteran`.
    pub fn has_first_champion(&self) -> bool {
        self.identities.as_ref().is_none_or(|identities| {
            let named = identities.iter().filter(|(name, _)| name.starts_with("champion"));
            let versions = named.filter_map(|(_, bot)| bot.version);
            versions.dedup().eq([ChampionVersion::FIRST])
        })
    }

    /// The first, by name. A plan of the first release is compared by that release's rule.
    pub fn difference_to(&self, other: &Plan) -> Option<String> {
        let are_whole = self.identities.is_some() && other.identities.is_some();
        let comparable = if are_whole { Plan::essentials } else { Plan::as_first_released };
        first_difference(&comparable(self), &comparable(other))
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
    pub fn difference_to(&self, other: &StoredPlan) -> Option<String> {
        let [before, now] = [self, other].map(|stored| BTreeMap::from([("shard", stored.shard)]));
        self.plan.difference_to(&other.plan).or_else(|| first_difference(&before, &now))
    }

    /// `None` for a folder that no tournament wrote.
    pub fn read(folder: &Path) -> Result<Option<StoredPlan>> {
        read_document(&folder.join(PLAN_FILE))
    }
}
