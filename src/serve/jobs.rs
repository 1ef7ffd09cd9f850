//! The work behind a request: a game, a check or a hint, each told as a stream of events.

use std::sync::Arc;

use super::draft::Draft;
use super::events::Events;
use super::job_limit::Permit;
use super::visitor::Mailbox;
use crate::check::Scenario;
use crate::game::Opening;
use crate::player::{Entrant, Host};
use crate::record::Seat;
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
    pub _permit: Permit,
}

pub struct JobRunner<'a> {
    pub host: &'a Host<'a>,
    pub rivals: &'a [Entrant],
    pub seed: Seed,
    /// What a command that repeats a game needs, beyond the rules.
    pub flags: &'a [String],
}

pub struct Pairing {
    pub rival: usize,
    /// The visitor's bot. If there is none, the visitor plays by hand.
    pub draft: Option<Draft>,
    /// The seat of the visitor or of their bot.
    pub seat: Seat,
    pub opening: Opening,
    pub seed: Option<Seed>,
}

pub struct Repeat {
    pub draft: Draft,
    pub scenario: &'static Scenario,
    /// The seed of the whole check.
    pub seed: Seed,
}
