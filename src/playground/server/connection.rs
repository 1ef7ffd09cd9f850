//! The page of one job, as the server reaches it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::events::Events;
use super::mailbox::Mailbox;
use crate::error::Result;
use crate::playground::jobs::Page;

pub struct Connection {
    events: Events,
    pub mailbox: Arc<Mailbox>,
    opened: Instant,
}

impl Connection {
    pub fn new(events: Events, mailbox: Arc<Mailbox>) -> Connection {
        Connection { events, mailbox, opened: Instant::now() }
    }
}

impl Page for Connection {
    fn send(&self, event: Value) -> Result<()> {
        self.events.send(event)
    }

    fn ask_for_move(&self, prompt: Value) -> Result<String> {
        self.mailbox.collect(|| self.send(prompt))
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }
}
