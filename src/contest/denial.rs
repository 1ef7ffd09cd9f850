//! Why somebody's request was not carried out.

use crate::error::Error;

pub enum Denial {
    /// The person can do something about it. The text says what.
    Refused(DenialKind, String),
    /// It is the contest's own failure. Its text may hold paths, so only the organiser sees it.
    Failed(Error),
}

/// Why a request is refused. Each value is its HTTP status.
#[derive(Clone, Copy)]
pub enum DenialKind {
    Malformed = 400,
    SignedOut = 401,
    Forbidden = 403,
    Missing = 404,
    TooSlow = 408,
    Conflict = 409,
    TooLarge = 413,
    OverQuota = 429,
    NoRoom = 507,
}

pub type Outcome<T> = Result<T, Denial>;

impl DenialKind {
    pub fn because(self, text: impl Into<String>) -> Denial {
        Denial::Refused(self, text.into())
    }

    pub fn unless(self, condition: bool, text: impl Into<String>) -> Outcome<()> {
        if condition { Ok(()) } else { Err(self.because(text)) }
    }
}

impl From<Error> for Denial {
    fn from(error: Error) -> Denial {
        Denial::Failed(error)
    }
}

impl Denial {
    /// Turns a denial into an error, for the commands that the organiser runs in a terminal.
    pub fn into_error(self) -> Error {
        match self {
            Denial::Refused(_, text) => Error::Input(text),
            Denial::Failed(error) => error,
        }
    }
}
