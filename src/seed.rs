//! Seeds. Each is derived from its parent by SHA-256, so none gives away another.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A seed is below 2^53, so that JavaScript and `jq` read it exactly.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u64")]
pub struct Seed(u64);

impl Seed {
    pub const LARGEST: u64 = (1 << 53) - 1;

    #[cfg(unix)]
    pub fn draw() -> crate::error::Result<Seed> {
        use crate::error::Blame;
        let bits =
            getrandom::u64().or_judge(|| "cannot generate a random seed; pass --seed N".into())?;
        Ok(Seed(bits & Self::LARGEST))
    }

    pub fn derive(self, purpose: &str, index: u64) -> Seed {
        let digest = Sha256::digest(format!("sylver-judge {} {purpose} {index}", self.0));
        let bits = digest[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Seed(bits & Self::LARGEST)
    }

    /// Game 1 has the match's own seed, so that any record's seed replays it as a match of one.
    pub fn of_game(self, number: u64) -> Seed {
        if number == 1 { self } else { self.derive("game", number) }
    }

    pub fn value(self) -> u64 {
        self.0
    }
}

impl TryFrom<u64> for Seed {
    type Error = String;

    fn try_from(value: u64) -> Result<Seed, String> {
        if value > Self::LARGEST {
            return Err(format!("a seed must be at most {}", Self::LARGEST));
        }
        Ok(Seed(value))
    }
}

impl std::str::FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Seed, String> {
        let wanted = |_| format!("a seed must be a whole number from 0 to {}", Self::LARGEST);
        text.parse::<u64>().map_err(wanted)?.try_into()
    }
}

impl std::fmt::Display for Seed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
