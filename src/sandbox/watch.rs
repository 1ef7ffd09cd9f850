//! Looks at a bot's use of the disk while it runs.
//!
//! A bot decides how long a look takes, so one runs on a thread of its own: the thread that
//! keeps the clock is never busy with it, and has no time to excuse.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use super::disk::{Meter, Unsteady};
use super::machine::thread_cpu_time;
use crate::record::Limit;

/// The bot's running time between two measurements, unless they are slow.
const SHORTEST_GAP: Duration = Duration::from_millis(20);
const LONGEST_GAP: Duration = Duration::from_millis(100);
const GAP_IN_LOOKS: u32 = 4;
/// A shorter turn cannot write much, and measuring would cost more than the turn.
const TURN_WORTH_A_LOOK: Duration = Duration::from_millis(2);

type Reading = Result<Option<Limit>, Unsteady>;

pub struct Watch {
    meter: Arc<Meter>,
    under_way: Option<JoinHandle<(Reading, Duration)>>,
    /// The bot's running time since the last measurement began.
    unwatched: Duration,
    cost: Duration,
}

fn timed(meter: &Meter) -> (Reading, Duration) {
    let started = thread_cpu_time();
    (meter.exceeded(), thread_cpu_time().saturating_sub(started))
}

impl Watch {
    pub fn new(meter: Meter) -> Watch {
        Watch {
            meter: meter.into(),
            under_way: None,
            unwatched: Duration::ZERO,
            cost: Duration::ZERO,
        }
    }

    pub fn is_looking(&self) -> bool {
        self.under_way.is_some()
    }

    /// Call this after a lap in which the bot kept running. It never blocks.
    pub fn suspects_running(&mut self, lap: Duration) -> bool {
        self.unwatched += lap;
        if let Some(look) = &self.under_way {
            return look.is_finished() && self.collect();
        }
        if !self.is_due() {
            return false;
        }
        self.unwatched = Duration::ZERO;
        let meter = self.meter.clone();
        self.under_way = std::thread::Builder::new().spawn(move || timed(&meter)).ok();
        self.under_way.is_none()
    }

    /// Call this after the last lap of a turn. It never works for longer than the bot has run.
    pub fn suspects_stopped(&mut self, lap: Duration, turn: Duration) -> bool {
        self.unwatched += lap;
        let is_suspect = self.collect();
        let is_due = self.is_due() || (turn >= TURN_WORTH_A_LOOK && self.unwatched >= self.cost);
        is_suspect || (is_due && !matches!(self.look(), Ok(None)))
    }

    pub fn look(&mut self) -> Reading {
        let (reading, cost) = timed(&self.meter);
        (self.unwatched, self.cost) = (Duration::ZERO, cost);
        reading
    }

    fn is_due(&self) -> bool {
        self.unwatched >= (self.cost * GAP_IN_LOOKS).clamp(SHORTEST_GAP, LONGEST_GAP)
    }

    /// Whether the measurement that was under way found a limit passed.
    fn collect(&mut self) -> bool {
        let Some(Ok((reading, cost))) = self.under_way.take().map(JoinHandle::join) else {
            return false;
        };
        self.cost = cost;
        !matches!(reading, Ok(None))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.collect();
    }
}
