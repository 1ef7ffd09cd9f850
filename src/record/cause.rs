//! Why a bot forfeited. `verdict` puts it into words.
//!
//! Text that came from a bot has been bounded, and made one printable line.

use serde::{Deserialize, Serialize};

use super::{Limit, Reason};
use crate::game::Illegal;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    #[serde(flatten)]
    pub kind: CauseKind,
    pub stage: Stage,
    /// The entry file of a folder that could not be loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Loading,
    WarmingUp,
    Playing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CauseKind {
    IllegalMove {
        why: Illegal,
    },
    HugeMove {
        value: String,
    },
    NotAnInteger {
        value: String,
        type_name: String,
    },
    OutOfTime,
    /// It slept or blocked until the limit on wall time was reached.
    Blocked,
    OverLimit {
        limit: Limit,
    },
    Raised {
        exception: String,
        /// The type's name and the message.
        summary: String,
        /// The innermost line of the bot's own, as `file:line`.
        place: Option<String>,
        hint: Option<Hint>,
        /// The missing module's name, when the hint is `NotInstalled`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        module: Option<String>,
    },
    CalledExit {
        summary: String,
    },
    EndedProcess {
        status: i32,
    },
    /// It died of a signal that compiled code raises when it fails.
    Aborted {
        signal: String,
    },
    /// The process was killed by a signal that `Aborted` does not cover.
    Killed {
        signal: String,
    },
    NoEntry {
        problem: EntryProblem,
        names: String,
        class: Option<String>,
    },
    Refused(Refusal),
    GarbledReply {
        line: String,
    },
    ReplyOutOfTurn,
    UnexpectedOutput,
    ClosedPipe,
    /// The record gives no more than the reason, and what the bot returned.
    Unrecorded {
        reason: Reason,
        returned: Option<String>,
    },
}

/// What lay behind an exception, where the judge can tell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hint {
    /// It wanted this file, which is its rival.
    WantsRival(String),
    /// It wanted this file, which no bot's copy gets.
    WantsJunk(String),
    /// It wanted this file, which lies beside it.
    WantsNeighbour(String),
    NotInstalled(String),
    ForbiddenProcess,
    ForbiddenNetwork,
    ForbiddenFile,
    ForbiddenCall,
    TooComplex,
    /// It stopped in a debugger, which was quit or had nobody to read from.
    Breakpoint,
    NotPython,
    NotText,
    /// It read from the keyboard while it was being loaded.
    InputWhileLoading,
    /// It read from the keyboard in `nextMove`.
    InputWhilePlaying,
    /// This file of code is not saved as UTF-8.
    SourceEncoding(String),
    /// It read data as UTF-8 that is in another encoding.
    DataEncoding,
    /// It uses a feature that came with version `needed`, and was run with version `found`.
    NeedsNewerPython {
        needed: String,
        found: String,
    },
    /// It imported a module in the wrong letter case. This is the right spelling.
    WrongCase(String),
    /// It raised IndexError on a turn when `remainingMoves` was empty.
    EmptyList,
}

/// Why a file that ran offers no `nextMove` that can be used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryProblem {
    #[default]
    NoNextMove,
    WrongArguments,
    MissingSelf,
    StraySelf,
    NoSuchClass,
    SeveralClasses,
    ClassNeedsArguments,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub path: String,
    pub why: RefusalKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalKind {
    /// It holds the system's error message.
    Unreadable(String),
    NeitherFileNorFolder,
    /// This and the next six hold the limit that was passed.
    TooLarge(u64),
    TooManyFiles(usize),
    TooDeep(usize),
    PathTooLong(usize),
    TooManyEntries(usize),
    TooManyZips(usize),
    ZipsTooDeep(usize),
    NoEntryFile,
    SeveralEntryFiles(Vec<String>),
    /// It holds the file that was picked, and the files that could have been.
    NoSuchFile {
        wanted: String,
        files: Vec<String>,
    },
    /// It holds the parser's error message.
    Damaged(String),
    Encrypted,
    /// It holds the kind of archive or of compression.
    UnknownPacking(String),
    /// The student handed in text or a link to the course system, and no file.
    TextEntry,
    LinkEntry,
}

impl RefusalKind {
    /// Whether there may be a good bot behind it, so that a mark of 0 would say too much.
    pub fn hides_the_bot(&self) -> bool {
        use RefusalKind::*;
        matches!(
            self,
            Unreadable(_)
                | SeveralEntryFiles(_)
                | NoSuchFile { .. }
                | Damaged(_)
                | Encrypted
                | UnknownPacking(_)
                | TextEntry
                | LinkEntry
        )
    }
}

impl Cause {
    pub fn reason(&self) -> Reason {
        use CauseKind::*;
        match self.kind {
            Unrecorded { reason, .. } => reason,
            OverLimit { .. } => Reason::ResourceLimit,
            _ if self.stage != Stage::Playing => Reason::LoadError,
            IllegalMove { .. } | HugeMove { .. } => Reason::IllegalMove,
            NotAnInteger { .. } => Reason::NotAnInteger,
            OutOfTime | Blocked => Reason::Timeout,
            Raised { .. } | CalledExit { .. } | EndedProcess { .. } => Reason::Crash,
            Aborted { .. } | Killed { .. } | NoEntry { .. } | Refused(_) => Reason::Crash,
            GarbledReply { .. } | ReplyOutOfTurn | UnexpectedOutput | ClosedPipe => {
                Reason::ProtocolError
            }
        }
    }

    /// Whether installing a package might fix it, with the bot unchanged.
    pub fn is_missing_module(&self) -> bool {
        match &self.kind {
            CauseKind::Raised { exception, hint, .. } => {
                matches!(hint, Some(Hint::NotInstalled(_))) || exception == "ImportError"
            }
            _ => false,
        }
    }

    /// Whether one change to the bot would probably fix both.
    pub fn is_like(&self, other: &Cause) -> bool {
        use CauseKind::*;
        use std::mem::discriminant;
        match (&self.kind, &other.kind) {
            _ if self.stage != other.stage => false,
            (Raised { exception: a, place: at, .. }, Raised { exception: b, place, .. }) => {
                (a, at) == (b, place)
            }
            (IllegalMove { why: a }, IllegalMove { why: b }) => {
                matches!(a, Illegal::Sum(_)) == matches!(b, Illegal::Sum(_))
            }
            (NotAnInteger { type_name: a, .. }, NotAnInteger { type_name: b, .. }) => a == b,
            (OverLimit { limit: a }, OverLimit { limit: b }) => a == b,
            (a, b) => discriminant(a) == discriminant(b),
        }
    }
}

/// Whether this is how the harness shows an int that is too large for a reply.
pub fn is_huge(value: &str) -> bool {
    let magnitude = value.strip_prefix('-').unwrap_or(value);
    magnitude.starts_with("<about ")
        || (magnitude.len() > 18
            && !magnitude.starts_with('0')
            && magnitude.bytes().all(|byte| byte.is_ascii_digit()))
}
