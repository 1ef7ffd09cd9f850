//! Every setting that can change a game's result, as stored in its record.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::text::shown_as_stored;

pub const DEFAULT_CAP: u32 = 1_000_000;
pub const CAPS: std::ops::RangeInclusive<u32> = 3..=10_000_000;
/// Every bot hashes strings with this seed. It cannot follow the game's, since forks share their template's.
pub const HASH_SEED: u32 = 1;
/// A day, in seconds: the longest clock or allowance.
pub const LONGEST_CLOCK: f64 = 86_400.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    /// Seconds for each bot's whole game.
    pub clock: f64,
    pub max_move: u32,
    pub clock_kind: ClockKind,
    /// Seconds for import and construction, off the clock.
    pub startup: f64,
    pub remaining: Remaining,
    pub time_arg: TimeArg,
    pub memory: Bytes,
    pub disk: Bytes,
    pub max_threads: u32,
    pub keep_alive: bool,
    /// Whether a bot is first shown the empty position, off the clock and its answer unused.
    pub warm_up: bool,
    /// The modules that a replay must preload. Only games of version 0.1.0 list any.
    pub preload: Vec<String>,
    /// PYTHONHASHSEED. It is `None` in games of earlier versions, where it followed the game's seed.
    #[serde(rename = "preload_hash_seed", default)]
    pub hash_seed: Option<u32>,
    pub python: Option<String>,
    /// The SHA-256 of each `--share`d file or folder, by name.
    pub shared: BTreeMap<String, String>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            clock: 30.0,
            max_move: DEFAULT_CAP,
            clock_kind: ClockKind::Wall,
            startup: 10.0,
            remaining: Remaining::Finite,
            time_arg: TimeArg::Left,
            memory: Bytes(2 << 30),
            disk: Bytes(64 << 20),
            max_threads: 64,
            keep_alive: false,
            warm_up: false,
            preload: Vec::new(),
            hash_seed: Some(HASH_SEED),
            python: None,
            shared: BTreeMap::new(),
        }
    }
}

impl Rules {
    /// Seconds for the warm-up. A puzzle's short clock would not do for an opening move.
    pub fn warm_up_allowance(&self) -> f64 {
        if self.warm_up { self.clock.max(self.startup) } else { 0.0 }
    }

    /// Seconds for the judge's own imports, which may have to compile what they import.
    pub fn import_allowance(&self) -> f64 {
        (5.0 * self.startup).max(60.0)
    }

    /// What must agree between the games of one run, on any machine and after any update.
    /// Python's patch level need not, and nor need the way in which a bot's process was started.
    pub fn across_machines(&self) -> Rules {
        let minor = |version: &str| itertools::join(version.split('.').take(2), ".");
        let python = self.python.as_deref().map(minor);
        Rules { python, preload: Vec::new(), hash_seed: Some(HASH_SEED), ..self.clone() }
    }

    /// Checks stored rules, and drops what the host finds out for itself.
    pub fn to_play_again(&self) -> Result<Rules> {
        let is_allowed = |time| (0.0..=LONGEST_CLOCK).contains(time);
        if ![self.clock, self.startup].iter().all(is_allowed) || !CAPS.contains(&self.max_move) {
            refuse!(
                "the stored rules have a cap that no game can have, or allow more than the limit of {:?}. Is it the right file?",
                duration(LONGEST_CLOCK)
            );
        }
        Ok(Rules { python: None, shared: BTreeMap::new(), ..self.clone() })
    }

    /// The flags that set these rules, where they differ from the default.
    pub fn flags(&self) -> Vec<String> {
        let all = |rules: &Rules| {
            [
                ("--clock", rules.clock.to_string()),
                ("--clock-kind", rules.clock_kind.to_string()),
                ("--max-move", rules.max_move.to_string()),
                ("--startup", rules.startup.to_string()),
                ("--remaining", rules.remaining.to_string()),
                ("--time-arg", rules.time_arg.to_string()),
                ("--memory", rules.memory.to_string()),
                ("--disk", rules.disk.to_string()),
                ("--max-threads", rules.max_threads.to_string()),
            ]
        };
        let defaults = all(&Rules::default());
        let changed = all(self).into_iter().filter(|flag| !defaults.contains(flag));
        changed
            .flat_map(|(flag, value)| [flag.to_owned(), value])
            .chain(self.warm_up.then(|| "--warm-up".into()))
            .collect()
    }
}

/// Clocks run in whole microseconds, so that stored times add up exactly.
pub fn duration(seconds: f64) -> Duration {
    Duration::from_micros((seconds * 1e6).round() as u64)
}

pub fn seconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e6
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(unix, derive(clap::ValueEnum))]
pub enum ClockKind {
    /// Real time, without the time spent waiting for a free core
    Wall,
    /// CPU time only, for containers with a CPU limit
    Cpu,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(unix, derive(clap::ValueEnum))]
pub enum Remaining {
    /// Once the moves have no common divisor, so that the list is finite
    Finite,
    /// From the first move on
    Always,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(unix, derive(clap::ValueEnum))]
pub enum TimeArg {
    /// The seconds left on the bot's clock
    Left,
    /// The seconds used, as the 2021 testing package passed
    Used,
}

shown_as_stored!(ClockKind, Remaining, TimeArg);

/// A size, typed as 512M or 2G.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
pub struct Bytes(pub u64);

const UNITS: [(char, u32); 4] = [('T', 40), ('G', 30), ('M', 20), ('K', 10)];

impl std::str::FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Bytes, String> {
        let upper = text.trim().to_uppercase();
        let bare = upper.strip_suffix("IB").or(upper.strip_suffix('B')).unwrap_or(&upper);
        let with_unit =
            UNITS.iter().find_map(|&(unit, bits)| Some((bare.strip_suffix(unit)?, bits)));
        let (amount, bits) = with_unit.unwrap_or((bare, 0));
        match amount.trim().parse::<f64>().map(|amount| amount * (1u64 << bits) as f64) {
            Ok(bytes) if (0.0..=(1u64 << 50) as f64).contains(&bytes) => Ok(Bytes(bytes as u64)),
            _ => Err("write a size such as 512M or 2G".into()),
        }
    }
}

impl std::fmt::Display for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let exact = UNITS.iter().find(|(_, bits)| self.0 > 0 && self.0.trailing_zeros() >= *bits);
        match exact {
            Some((unit, bits)) => write!(f, "{}{unit}", self.0 >> bits),
            None => write!(f, "{}B", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for (typed, shown) in
            [("2G", "2G"), ("512mb", "512M"), ("1.5 GiB", "1536M"), ("100", "100B")]
        {
            assert_eq!(typed.parse::<Bytes>().unwrap().to_string(), shown);
        }
        for typed in ["", "G", "-1G", "nan", "inf", "2X", "1e30"] {
            assert!(typed.parse::<Bytes>().is_err(), "{typed}");
        }
    }
}
