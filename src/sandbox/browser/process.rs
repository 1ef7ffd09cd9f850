//! One bot's worker, with the methods that a real process has.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use super::log::Log;
use super::{PrivateDir, bridge};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::rules::{self, Bytes, ClockKind, Rules};

/// A phone closes a page that takes much more.
pub const MEMORY: Bytes = Bytes(1 << 30);
const HOME: &str = "/home/bot";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnEnd {
    Line(#[serde(deserialize_with = "bytes_of_text")] Vec<u8>),
    OutOfTime,
    /// Sleep counts on a browser's clock, so this never happens.
    Backstop,
    Exited(i32),
    /// The interpreter failed with this error of JavaScript's.
    Died(String),
}

fn bytes_of_text<'a, D: serde::Deserializer<'a>>(text: D) -> Result<Vec<u8>, D::Error> {
    String::deserialize(text).map(String::into_bytes)
}

pub struct Exchange {
    pub end: TurnEnd,
    pub charged: Duration,
    pub credit: Duration,
    pub stack: Option<String>,
}

#[derive(Deserialize)]
struct Answer {
    /// It is `None` if the visitor stopped the game, or there is a `failure`.
    end: Option<TurnEnd>,
    /// Why no interpreter could be started.
    failure: Option<String>,
    seconds: f64,
    stack: String,
    /// Each part is how many bytes were left out, and then the next bytes in Base64.
    output: Vec<(u64, String)>,
}

pub struct Process {
    id: u32,
    log: Log,
    /// Where the bot was when its last turn was cut short.
    stack: String,
}

impl Process {
    pub fn start(files: &PrivateDir, rules: &Rules) -> Process {
        static LAST_ID: AtomicU32 = AtomicU32::new(0);
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed);
        // It takes a second to set up, so only a bot that may import it gets it.
        let mut needs_numpy = false;
        for (name, bytes) in files.entries().iter() {
            let file = json!({"kind": "file", "name": name, "isFolder": bytes.is_none()});
            let bytes = bytes.as_deref().unwrap_or_default();
            needs_numpy |= bytes.windows(5).any(|word| word == b"numpy");
            bridge::tell(&file, bytes);
        }
        let bot =
            json!({"home": HOME, "cap": rules.max_move, "memory": MEMORY, "disk": rules.disk});
        bridge::tell(
            &json!({"kind": "start", "id": id, "bot": bot, "needsNumpy": needs_numpy}),
            &[],
        );
        Process { id, log: Log::default(), stack: String::new() }
    }

    pub fn exchange(
        &mut self,
        request: &[u8],
        limit: Duration,
        credit: Duration,
        credit_claimed: fn(&[u8]) -> Duration,
        _: &Cancel,
    ) -> Result<Exchange> {
        let (line, seconds) = (String::from_utf8_lossy(request), rules::seconds(limit + credit));
        let question = json!({"kind": "exchange", "id": self.id, "line": line, "seconds": seconds});
        let answer: Answer = bridge::ask(&question)?;
        for (skipped, bytes) in answer.output {
            self.log.skip(skipped);
            self.log.push(&BASE64_STANDARD.decode(bytes).unwrap_or_default());
        }
        self.stack = answer.stack;
        let end = answer.end.ok_or(answer.failure.map_or(Error::Interrupted, Error::Judge))?;
        let credit = match &end {
            TurnEnd::Line(reply) if !credit.is_zero() => credit.min(credit_claimed(reply)),
            _ => credit,
        };
        let charged = rules::duration(answer.seconds).saturating_sub(credit);
        let is_late = matches!(end, TurnEnd::OutOfTime) || charged >= limit;
        Ok(match is_late {
            true => {
                let (charged, stack) = (charged.max(limit), Some(self.end_with_notice()));
                Exchange { end: TurnEnd::OutOfTime, charged, credit, stack }
            }
            false => Exchange { end, charged, credit, stack: None },
        })
    }

    pub fn end_with_notice(&mut self) -> String {
        self.kill();
        std::mem::take(&mut self.stack)
    }

    pub fn kill(&self) {
        bridge::tell(&json!({"kind": "end", "id": self.id}), &[]);
    }

    pub fn home(&self) -> &Path {
        Path::new(HOME)
    }

    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.log).text()
    }

    pub fn peek_output(&mut self) -> String {
        self.log.text()
    }

    /// Each exchange has its own limit, and a browser has only the wall clock.
    pub fn reset_clock(&mut self, _: ClockKind, _: Duration) {}

    /// A browser does not tell this.
    pub fn peak_memory(&self) -> u64 {
        0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
