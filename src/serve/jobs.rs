//! The work behind a request: a game, a check or a hint, each told as a stream of events.

use std::sync::Arc;

use serde_json::json;

use super::draft::Draft;
use super::events::Events;
use super::game::{Pairing, Repeat};
use super::places::Place;
use super::visitor::Mailbox;
use crate::error::Error;
use crate::game::Opening;
use crate::player::{Entrant, Host};
use crate::seed::Seed;

pub enum Task {
    Game(Pairing),
    Repeat(Repeat),
    Check(Draft),
    Hint(Opening),
}

pub struct Job {
    pub id: u64,
    pub task: Task,
    pub events: Events,
    pub mailbox: Arc<Mailbox>,
    pub _place: Place,
}

pub struct JobRunner<'a> {
    pub host: &'a Host<'a>,
    pub rivals: &'a [Entrant],
    pub seed: Seed,
    /// What a command that repeats a game needs, beyond the rules.
    pub flags: &'a [String],
}

impl JobRunner<'_> {
    pub fn run(&self, job: Job) {
        let done = match &job.task {
            Task::Game(pairing) => self.game(&job, pairing),
            Task::Repeat(repeat) => self.repeat(&job, repeat),
            Task::Check(draft) => self.check(&job, draft),
            Task::Hint(moves) => self.hint(&job.events, moves),
        };
        if let Err(error @ (Error::Input(_) | Error::Judge(_))) = done {
            let _ =
                job.events.send(json!({"event": "error", "text": format!("No result: {error}.")}));
        }
    }
}
