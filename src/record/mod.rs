//! A finished game, as it is stored and printed. docs/json.md describes each key.

mod cause;
mod identity;
mod limit;
mod paths;
mod reason;
mod seat;
mod settings;

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

pub use cause::{Cause, CauseKind, EntryProblem, Hint, Refusal, RefusalKind, Stage, is_huge};
pub use identity::{BuiltIn, Identity};
pub use limit::{DEEPEST_FOLDER, Limit, MOST_NEW_FILES, MOST_OPEN_FILES};
pub use paths::with_folders_above;
pub use reason::Reason;
pub use seat::Seat;
pub use settings::{BotSettings, Params};

use crate::rules::Rules;
use crate::seed::Seed;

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
    /// How the game ended, in words for people. Code reads `cause` instead.
    #[serde(default)]
    pub detail: String,
    #[serde(default)]
    pub forfeit: Option<Forfeit>,
    pub rules: Rules,
    #[serde(default)]
    pub sandbox: Vec<String>,
    /// The bots are in seat order.
    #[serde(default)]
    pub bots: Vec<BotNotes>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forfeit {
    /// What `nextMove` returned. It is text, since a bot may return anything.
    pub returned: Option<String>,
    /// The seconds charged for the turn that lost.
    pub time: f64,
    /// Whether it happened before the first turn.
    pub loading: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BotNotes {
    pub name: String,
    #[serde(flatten)]
    pub identity: Identity,
    pub output: String,
    pub traceback: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_cells: Vec<FailedCell>,
    /// The judge's own paths that these texts mention. It is `None` only until they are looked for.
    pub paths: Option<Vec<String>>,
}

/// A notebook's cell that failed after the bot was defined, and was passed over. Its texts came
/// from the bot, and each has been made one short printable line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailedCell {
    /// Cells are counted from 1, text cells included.
    pub cell: usize,
    /// The exception's name and message, and the line.
    pub summary: String,
    /// The library that is not installed, if the cell failed for lack of one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_module: Option<String>,
}

impl Record {
    pub fn names(&self) -> [&str; 2] {
        [&self.first, &self.second]
    }

    /// This is `None` only in a damaged record.
    pub fn bot(&self, seat: Seat) -> Option<&BotNotes> {
        self.bots.get(usize::from(seat))
    }

    /// The rules as they applied to one seat, which may have had a clock of its own.
    pub fn rules_of(&self, seat: Seat) -> Cow<'_, Rules> {
        self.bot(seat)
            .map_or(Cow::Borrowed(&self.rules), |bot| bot.identity.settings.rules(&self.rules))
    }

    pub fn clock(&self, seat: Seat) -> f64 {
        self.rules_of(seat).clock
    }

    pub fn cause(&self, seat: Seat) -> Option<&Cause> {
        self.bot(seat)?.cause.as_ref()
    }

    pub fn traceback(&self, seat: Seat) -> Option<&str> {
        self.bot(seat)?.traceback.as_deref()
    }

    pub fn failed_cells(&self, seat: Seat) -> &[FailedCell] {
        self.bot(seat).map_or(&[], |bot| &bot.failed_cells)
    }

    pub fn winning_seat(&self) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.was_won_by(seat))
    }

    pub fn was_won_by(&self, seat: Seat) -> bool {
        self.winner.as_deref() == Some(self.names()[seat])
    }

    pub fn seat_to_move(&self) -> Seat {
        Seat::to_move_after(self.moves.len())
    }

    pub fn moves_of(&self, seat: Seat) -> impl ExactSizeIterator<Item = u32> {
        self.moves.iter().copied().skip(seat.into()).step_by(2)
    }

    pub fn time_on_moves(&self, seat: Seat) -> f64 {
        self.times.iter().skip(seat.into()).step_by(2).fold(0.0, |sum, time| sum + time)
    }

    /// The seconds charged to a seat, including the turn in which it forfeited.
    pub fn time_used(&self, seat: Seat) -> f64 {
        let last_turn = self.forfeit.as_ref().filter(|_| self.seat_to_move() == seat);
        self.time_on_moves(seat) + last_turn.map_or(0.0, |forfeit| forfeit.time)
    }

    /// A hash of all that was fixed before the game, but its id. It lasts only for this process.
    pub fn setup(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let rules = serde_json::to_vec(&self.rules).expect("rules are plain data");
        (self.seed.value(), self.names(), &self.opening, rules).hash(&mut hasher);
        self.bots.iter().for_each(|bot| bot.identity.hash(&mut hasher));
        hasher.finish()
    }

    /// A hash of the setup and of how the game went. Times are left out, since they never repeat.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.setup(), &self.moves, &self.winner).hash(&mut hasher);
        hasher.finish()
    }
}
