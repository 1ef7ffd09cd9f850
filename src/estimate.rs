//! Says how long the rest of a run will probably take, from the work that is done.

use std::time::Duration;

use indicatif::HumanDuration;

use crate::text::grouped;

const FIRST_LOOK: Duration = Duration::from_secs(2);
/// A shorter wait is not worth a line.
const SHORTEST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// It speaks early, and then only when it has changed its mind or has long been silent.
#[derive(Default)]
pub struct Estimate {
    /// When it last considered speaking.
    looked: Duration,
    /// How much was done then. Without new work there is nothing new to say.
    done: u64,
    /// When it last spoke, and how long it then expected the whole run to take.
    said: Option<(Duration, Duration)>,
}

pub fn time_left(elapsed: Duration, done: u64, total: u64) -> Option<Duration> {
    let seconds = elapsed.as_secs_f64() * total.saturating_sub(done) as f64 / done as f64;
    // The first games are slower, since they start Python afresh.
    Duration::try_from_secs_f64(seconds).ok().filter(|_| elapsed >= FIRST_LOOK)
}

impl Estimate {
    /// Gives a sentence if one is due. `unit` is what is counted, such as "games".
    pub fn news(&mut self, elapsed: Duration, done: u64, total: u64, unit: &str) -> Option<String> {
        let is_due = elapsed >= self.looked + self.looked.clamp(FIRST_LOOK, LONGEST_SILENCE);
        if !is_due || done == self.done {
            return None;
        }
        let left = time_left(elapsed, done, total)?;
        (self.looked, self.done) = (elapsed, done);
        let is_known = self.said.is_some_and(|(when, whole)| {
            elapsed - when < LONGEST_SILENCE && whole.abs_diff(elapsed + left) < whole / 4
        });
        if is_known || left < SHORTEST_WAIT {
            return None;
        }
        self.said = Some((elapsed, elapsed + left));
        Some(format!(
            "About {} left, with {} of {} {unit} done.",
            HumanDuration(left),
            grouped(done),
            grouped(total)
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What it says in a run of `total` games, of which `done` gives the count at each second.
    fn said(total: u64, done: impl Fn(u64) -> u64) -> Vec<String> {
        let mut estimate = Estimate::default();
        let seconds = (0..10_000).take_while(|&second| done(second) < total);
        seconds
            .filter_map(|it| estimate.news(Duration::from_secs(it), done(it), total, "games"))
            .collect()
    }

    #[test]
    fn a_steady_run_is_estimated_once_and_a_short_one_not_at_all() {
        let steady = said(30_000, |second| 100 * second);
        assert_eq!(steady, ["About 5 minutes left, with 200 of 30,000 games done."]);
        assert!(said(600, |second| 100 * second).is_empty());
    }

    #[test]
    fn it_waits_for_a_first_game_and_corrects_itself() {
        let late = said(10, |second| second / 30);
        assert_eq!(late[0], "About 5 minutes left, with 1 of 10 games done.");
        let slowing = said(2000, |second| 100 * second.min(2) + second);
        assert!(slowing[0].starts_with("About 18 seconds"), "{slowing:?}");
        assert!(slowing[1..].iter().any(|it| it.contains("minutes left")), "{slowing:?}");
        assert!(slowing.len() < 12, "{slowing:?}");
    }
}
