//! The events of the ledger, as they are stored.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::tokens::Hash;
use crate::record::Record;
use crate::store::line_of;

/// Entrants are given by their names here, and versions by their receipts.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A new entrant, or a new token that replaces an entrant's old one.
    Invited {
        name: String,
        token: Hash,
    },
    Revoked {
        name: String,
    },
    /// Games hold their players' names, so only an entrant who has no accepted version is renamed.
    Renamed {
        name: String,
        new_name: String,
    },
    OrganiserInvited {
        token: Hash,
    },
    JoinCodeSet {
        code: Option<Hash>,
    },
    Uploaded {
        name: String,
        #[serde(flatten)]
        upload: Upload,
    },
    Checked {
        receipt: String,
        #[serde(flatten)]
        status: Status,
    },
    /// An entrant is disqualified. If `reason` is `None`, they are reinstated instead.
    Disqualified {
        name: String,
        reason: Option<String>,
    },
    Paused {
        is_paused: bool,
    },
    /// `rival` is a receipt, or the name of a built-in with its @.
    PracticeAsked {
        receipt: String,
        rival: String,
    },
    /// Practice matches are numbered from 0.
    PracticePlayed {
        number: usize,
        games: Vec<u64>,
        wins: u64,
    },
    Appealed {
        game: GameName,
        name: String,
        message: String,
    },
    ReplayAsked {
        game: GameName,
    },
    Replayed {
        game: GameName,
        #[serde(flatten)]
        replay: Replay,
    },
    Ruled {
        game: GameName,
        #[serde(flatten)]
        ruling: Ruling,
    },
    /// The games of the ladder count from `first_game` on.
    RulesFixed {
        rules: serde_json::Value,
        first_game: u64,
    },
    /// They are in the order of the ladder. With none, the contest is open again.
    FinalistsChosen {
        receipts: Vec<String>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Upload {
    pub receipt: String,
    pub file: String,
    pub size: u64,
    pub sha256: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Status {
    Checking,
    /// `program` is the same for versions that differ only in names, comments and layout.
    Accepted {
        program: String,
        note: Option<String>,
    },
    /// `log` holds what the bot printed, and its traceback.
    Rejected {
        why: String,
        log: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Ladder,
    Practice,
    Final,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameName {
    pub stage: Stage,
    pub id: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Replay {
    pub is_same: bool,
    pub report: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ruling {
    pub is_void: bool,
    pub reason: String,
    pub players: [String; 2],
    /// A hash of the game's record. A void game of the final is played again under the same id.
    pub record: String,
}

pub fn hash_of(record: &Record) -> String {
    hex::encode(Sha256::digest(line_of(record)))
}
