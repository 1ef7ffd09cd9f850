//! Why the judge gives no result. A bot's fault is never one of these: it is a verdict.

use std::fmt::Display;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// The user must change a flag, a path or a file.
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Judge(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The error after a panic.
    pub fn bug() -> Error {
        Error::Judge("this is a bug in the judge, not a fault in any bot. Please report it".into())
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! input_error {
    ($($text:tt)*) => { $crate::error::Error::Input(format!($($text)*)) };
}

macro_rules! judge_error {
    ($($text:tt)*) => { $crate::error::Error::Judge(format!($($text)*)) };
}

/// Returns at once with an input error.
macro_rules! refuse {
    ($($text:tt)*) => { return Err(input_error!($($text)*)) };
}

/// Says whose fault a low-level error is, and what was being attempted.
pub trait Blame<T> {
    fn or_input(self, attempt: impl FnOnce() -> String) -> Result<T>;
    fn or_judge(self, attempt: impl FnOnce() -> String) -> Result<T>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn or_input(self, attempt: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| input_error!("{}: {cause}", attempt()))
    }

    fn or_judge(self, attempt: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| judge_error!("{}: {cause}", attempt()))
    }
}

/// A failure to write where the user asked: a wrong path is theirs, a full disk is not.
pub fn write_failure(path: &std::path::Path, cause: &std::io::Error) -> Error {
    use std::io::ErrorKind::*;
    let failure = format!("cannot write {}: {cause}", path.display());
    match cause.kind() {
        NotFound | NotADirectory | IsADirectory | AlreadyExists | PermissionDenied
        | ReadOnlyFilesystem | InvalidFilename => {
            input_error!("{failure}. Choose another path")
        }
        FileTooLarge => judge_error!("{failure}. Raise `ulimit -f`, then run this again"),
        _ => judge_error!("{failure}. Free some space, then run this again"),
    }
}
