//! How a game was lost, in the few words that scripts rely on.

use serde::{Deserialize, Serialize};

use crate::text::shown_as_stored;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    ForcedOne,
    NamedOne,
    IllegalMove,
    NotAnInteger,
    Timeout,
    Crash,
    ResourceLimit,
    LoadError,
    ProtocolError,
}

impl Reason {
    pub const FORFEITS: [Reason; 7] = [
        Reason::IllegalMove,
        Reason::NotAnInteger,
        Reason::Timeout,
        Reason::Crash,
        Reason::ResourceLimit,
        Reason::LoadError,
        Reason::ProtocolError,
    ];

    pub fn is_forfeit(self) -> bool {
        Reason::FORFEITS.contains(&self)
    }
}

shown_as_stored!(Reason);
