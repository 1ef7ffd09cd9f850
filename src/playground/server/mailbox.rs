//! Takes the visitor's moves from one request to the game that runs for another.

use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::cancel::Cancel;
use crate::error::Result;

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
    pub fn collect(&self, prompt: impl FnOnce() -> Result<()>) -> Result<String> {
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
