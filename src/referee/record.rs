//! A finished game, as it is stored and printed. docs/json.md describes each key.

use serde::{Deserialize, Serialize};

use crate::player::Reason;
use crate::rules::Rules;
use crate::seed::Seed;
use crate::text::{joined, one_line};

/// The version of every JSON document that the judge writes.
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub id: u64,
    pub seed: Seed,
    pub first: String,
    pub second: String,
    pub opening: Vec<u32>,
    pub moves: Vec<u32>,
    pub times: Vec<f64>,
    pub winner: Option<String>,
    pub reason: Reason,
    #[serde(default)]
    pub detail: String,
    #[serde(default)]
    pub forfeit: Option<Forfeit>,
    pub rules: Rules,
    #[serde(default)]
    pub sandbox: Vec<String>,
    /// In seat order.
    #[serde(default)]
    pub bots: Vec<BotNotes>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forfeit {
    /// As text, since it may be anything.
    pub returned: Option<String>,
    /// The seconds charged for the turn that lost.
    pub time: f64,
    /// Whether it happened before the first turn.
    pub loading: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BotNotes {
    pub name: String,
    pub sha256: Option<String>,
    pub output: String,
    pub traceback: Option<String>,
}

impl Record {
    pub fn names(&self) -> [&str; 2] {
        [&self.first, &self.second]
    }

    pub fn was_won_by(&self, name: &str) -> bool {
        self.winner.as_deref() == Some(name)
    }

    /// The seconds charged to a seat for its legal moves.
    pub fn time_on_moves(&self, seat: usize) -> f64 {
        self.times.iter().skip(seat).step_by(2).fold(0.0, |sum, time| sum + time)
    }

    /// The same, with the turn in which it forfeited.
    pub fn time_used(&self, seat: usize) -> f64 {
        let last_turn = self.forfeit.as_ref().filter(|_| self.moves.len() % 2 == seat);
        self.time_on_moves(seat) + last_turn.map_or(0.0, |forfeit| forfeit.time)
    }

    /// A command that plays this game again. `arguments` name the bots in seat order.
    pub fn replay_command(&self, arguments: [&str; 2], flags: &[String]) -> String {
        let mut words: Vec<String> = ["sylver-judge", "match"].map(String::from).into();
        words.extend(
            arguments
                .map(|bot| if bot.starts_with('-') { format!("./{bot}") } else { bot.to_owned() }),
        );
        if !self.opening.is_empty() {
            words.extend(["--opening".into(), joined(&self.opening, ",")]);
        }
        words.extend(["--seed".into(), self.seed.to_string()]);
        one_line(&shell_words::join(words.iter().chain(flags)), usize::MAX)
    }
}
