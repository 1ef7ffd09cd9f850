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

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Says whose fault a low-level error is, and what was being attempted.
pub trait Blame<T> {
    fn or_input(self, attempt: impl FnOnce() -> String) -> Result<T>;
    fn or_judge(self, attempt: impl FnOnce() -> String) -> Result<T>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn or_input(self, attempt: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Input(format!("{}: {cause}", attempt())))
    }

    fn or_judge(self, attempt: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Judge(format!("{}: {cause}", attempt())))
    }
}

/// A failure to write where the user asked: a wrong path is theirs, a full disk is not.
pub fn write_failure(path: &std::path::Path, cause: &std::io::Error) -> Error {
    use std::io::ErrorKind::*;
    let failure = format!("cannot write {}: {cause}", path.display());
    match cause.kind() {
        NotFound | NotADirectory | IsADirectory | AlreadyExists | PermissionDenied
        | ReadOnlyFilesystem | InvalidFilename => {
            Error::Input(format!("{failure}. Choose another path"))
        }
        FileTooLarge => Error::Judge(format!("{failure}. Raise `ulimit -f`, then run this again")),
        _ => Error::Judge(format!("{failure}. Free some space, then run this again")),
    }
}
