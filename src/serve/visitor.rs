//! The person in the browser, as a `Player`.

use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use super::events::Events;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::read_move;
use crate::referee::{Player, Reply, Turn};

const LONGEST_THOUGHT: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
enum Slot {
    #[default]
    Closed,
    Open,
    Filled(String),
}

/// Passes the visitor's move to their game, but only on their turn. It can also stop the game.
pub struct Mailbox {
    slot: Mutex<Slot>,
    filled: Condvar,
    pub cancel: Cancel,
}

impl Mailbox {
    pub fn new(cancel: Cancel) -> Mailbox {
        Mailbox { slot: Mutex::default(), filled: Condvar::new(), cancel }
    }

    pub fn deliver(&self, typed: String) -> bool {
        let mut slot = self.slot.lock().expect("nothing panics with it held");
        let is_open = matches!(*slot, Slot::Open);
        if is_open {
            *slot = Slot::Filled(typed);
            self.filled.notify_one();
        }
        is_open
    }

    /// `prompt` runs once a move can be delivered.
    fn collect(&self, prompt: impl FnOnce() -> Result<()>) -> Result<String> {
        let lock = || self.slot.lock().expect("nothing panics with it held");
        *lock() = Slot::Open;
        prompt()?;
        let started = Instant::now();
        while started.elapsed() < LONGEST_THOUGHT {
            self.cancel.check()?;
            let waited =
                self.filled.wait_timeout_while(lock(), Duration::from_millis(50), |slot| {
                    matches!(slot, Slot::Open)
                });
            let mut slot = waited.expect("nothing panics with it held").0;
            match std::mem::take(&mut *slot) {
                Slot::Filled(typed) => return Ok(typed),
                open => *slot = open,
            }
        }
        Err(input_error!("this game was ended after 30 minutes without a move. Start a new one"))
    }
}

pub struct Visitor<'a> {
    pub mailbox: &'a Mailbox,
    pub events: &'a Events,
}

impl Player for Visitor<'_> {
    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        let mut slip = None;
        loop {
            let typed = self
                .mailbox
                .collect(|| self.events.send(json!({"event": "turn", "slip": slip})))?;
            match read_move(&typed, turn.board) {
                Ok(number) => return Ok(Reply::untimed(number)),
                Err(complaint) => slip = Some(complaint),
            }
        }
    }
}
