//! What has gone wrong that only the organiser can fix. It goes to the log and to their page.

use std::collections::BTreeMap;
use std::sync::Mutex;

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::state::locked;

const MOST_KEPT: usize = 20;
/// A problem that comes back after this long goes to the log again.
const QUIET_SPELL: SignedDuration = SignedDuration::from_mins(10);

#[derive(Default)]
pub struct Problems {
    /// Each has the time at which it was last seen, and how long it is shown after that.
    seen: Mutex<BTreeMap<String, (Timestamp, SignedDuration)>>,
    untold: Mutex<Vec<String>>,
}

impl Problems {
    /// It is shown for a day, so that the organiser learns of it even if it does not come again.
    pub fn report_failure(&self, problem: impl ToString) {
        self.report(problem.to_string(), SignedDuration::from_hours(24));
    }

    /// This must be called for as long as the problem lasts. It disappears once it is fixed.
    pub fn report_state(&self, problem: impl ToString) {
        self.report(problem.to_string(), SignedDuration::from_secs(3));
    }

    fn report(&self, problem: String, shown_for: SignedDuration) {
        let (seen, now) = (&mut *locked(&self.seen), Timestamp::now());
        if seen
            .insert(problem.clone(), (now, shown_for))
            .is_none_or(|(at, _)| at < now - QUIET_SPELL)
        {
            locked(&self.untold).push(problem);
        }
        let oldest = seen.values().map(|(at, _)| *at).min().filter(|_| seen.len() > MOST_KEPT);
        seen.retain(|_, (at, _)| Some(*at) != oldest);
    }

    /// Gives each with the time at which it was last seen, the latest first.
    pub fn to_show(&self) -> Vec<(Timestamp, String)> {
        let (seen, now) = (locked(&self.seen), Timestamp::now());
        let shown = seen.iter().filter(|(_, (at, shown_for))| now < *at + *shown_for);
        shown.map(|(problem, (at, _))| (*at, problem.clone())).sorted().rev().collect()
    }

    pub fn take_untold(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.untold))
    }
}
