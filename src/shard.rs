//! One part of a tournament or a grading that is split across machines.

use serde::{Deserialize, Serialize};

use crate::text::grouped;

const MOST_SHARDS: u64 = 10_000;

/// A shard plays every `count`-th piece of work, starting from piece `index`.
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
