//! One game of the bot under test.

use crate::game::Opening;
use crate::record::{Cause, Reason, Record, Seat};
use crate::rules::Rules;
use crate::seed::Seed;

/// A section is given up when this many tests at its start all hang or fail to load.
pub const HOPELESS_AFTER: usize = 3;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// The seat of the bot under test.
    pub seat: Seat,
    pub opening: &'a Opening,
    pub rules: &'a Rules,
    pub seed: Seed,
}

#[derive(Debug, Clone)]
pub struct TrialGame {
    pub record: Record,
    /// The seat of the bot under test.
    pub seat: Seat,
    /// How the bots are named on a command line, in seat order.
    pub arguments: [String; 2],
}

impl TrialGame {
    pub fn is_won(&self) -> bool {
        self.record.was_won_by(self.seat)
    }

    pub fn forfeit(&self) -> Option<&Cause> {
        self.record.cause(self.seat)
    }

    pub fn traceback(&self) -> Option<&str> {
        self.record.traceback(self.seat)
    }

    pub fn time(&self) -> f64 {
        self.record.time_used(self.seat)
    }

    /// Whether more such games would only run out the clock.
    pub fn is_hopeless(&self) -> bool {
        matches!(self.record.reason, Reason::Timeout | Reason::LoadError)
            && self.record.moves.len() < 2
            && !self.is_won()
    }
}
