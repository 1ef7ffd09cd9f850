//! The work behind a request, which is told to the page as a stream of events.

use std::time::Duration;

use serde_json::{Value, json};

use super::TAKES_BOTS;
use super::draft::Draft;
use super::game::Pairing;
use super::repeat::Repeat;
use super::strength::Contest;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::grading::{PracticeMark, Rubric};
use crate::player::{Entrant, Host};
use crate::seed::Seed;
use crate::text::printable;

pub enum Task {
    Game(Pairing),
    Hint(Opening),
    Open(Draft),
    Check(Draft),
    Repeat(Repeat),
    Strength(Contest),
    /// The second is the page's address, to which the examples in the feedback link.
    Mark(Draft, Option<String>),
}

/// The page that asked for a job.
pub trait Page: Sync {
    /// Fails with `Interrupted` once nobody is listening.
    fn send(&self, event: Value) -> Result<()>;

    /// Sends `prompt`, and waits for the visitor to type a move.
    fn ask_for_move(&self, prompt: Value) -> Result<String>;

    /// The time since some fixed moment.
    fn now(&self) -> Duration;
}

pub struct Job<'a> {
    pub id: u64,
    pub seed: Seed,
    pub page: &'a dyn Page,
    /// The visitor may stop a game with this, and still hear what its bots printed.
    pub cancel: &'a Cancel,
    pub host: &'a Host<'a>,
    pub rivals: &'a [Entrant],
    pub rubric: Option<&'a Rubric>,
    /// Only a practice mark needs this.
    pub rehearsal: Option<&'a PracticeMark>,
    /// What a command that repeats a game needs, beyond the rules.
    pub flags: &'a [String],
}

impl Job<'_> {
    pub fn run(&self, task: &Task) {
        let done = match task {
            Task::Game(pairing) => self.game(pairing),
            Task::Hint(moves) => self.hint(moves),
            _ if !TAKES_BOTS => Ok(()),
            Task::Open(draft) => self.open(draft),
            Task::Check(draft) => self.check(draft),
            Task::Repeat(repeat) => self.repeat(repeat),
            Task::Strength(contest) => self.strength(contest),
            Task::Mark(draft, address) => self.mark(draft, address.clone()),
        };
        done.unwrap_or_else(|error| tell_of_failure(self.page, error));
    }
}

/// The first line of an error is its `text`. Any others, such as a traceback, are its `detail`.
pub fn tell_of_failure(page: &dyn Page, error: Error) {
    if let Error::Input(message) | Error::Judge(message) = error {
        let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
        let text = format!("No result: {}.", printable(first.trim_end_matches(['.', ':'])));
        let _ = page.send(json!({"event": "error", "text": text, "detail": printable(rest)}));
    }
}
