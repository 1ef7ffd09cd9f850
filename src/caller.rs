//! Whoever started a run: the terminal, a server or a test. Runs never print, but send it events.

use crate::cancel::Cancel;

pub enum Event {
    Status(String),
    /// Something that the run decided for the user, such as skipping a file.
    Note(String),
    /// Something that may make the result other than the user expects.
    Warning(String),
    /// `total` is `None` where the amount of work is not known.
    Progress {
        done: u64,
        total: Option<u64>,
        unit: &'static str,
    },
}

#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub cancel: &'a Cancel,
    pub listen: &'a dyn Fn(Event),
}

impl Caller<'_> {
    pub fn status(self, text: impl Into<String>) {
        (self.listen)(Event::Status(text.into()));
    }

    pub fn note(self, text: impl Into<String>) {
        (self.listen)(Event::Note(text.into()));
    }

    pub fn warn(self, text: impl Into<String>) {
        (self.listen)(Event::Warning(text.into()));
    }

    pub fn progress(self, done: u64, total: impl Into<Option<u64>>, unit: &'static str) {
        (self.listen)(Event::Progress { done, total: total.into(), unit });
    }
}
