//! A job's events, on their way to the body of its response.

use std::task::{Context, Poll};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::mpsc::{self, Receiver, Sender, error::TrySendError};

use crate::cancel::Cancel;
use crate::error::{Error, Result};

pub struct Events {
    sender: Sender<String>,
    /// Cancelled once nobody is reading, or the server stops.
    pub cancel: Cancel,
}

pub struct Lines(Receiver<String>, Cancel);

impl Events {
    pub fn channel(server: &Cancel) -> (Events, Lines) {
        let ((sender, receiver), cancel) = (mpsc::channel(1024), server.child());
        (Events { sender, cancel: cancel.clone() }, Lines(receiver, cancel))
    }

    /// This waits for a slow reader. It is called between turns, when no clock is running.
    pub fn send(&self, event: Value) -> Result<()> {
        let mut line = format!("{event}\n");
        loop {
            self.cancel.check()?;
            match self.sender.try_send(line) {
                Err(TrySendError::Full(unsent)) => line = unsent,
                sent => return sent.map_err(|_| Error::Interrupted),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Lines {
    pub fn poll(&mut self, context: &mut Context) -> Poll<Option<String>> {
        self.0.poll_recv(context)
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.1.cancel();
    }
}
