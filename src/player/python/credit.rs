//! The most that a turn may have free, because the harness needs it to bring a long list up to date.
//!
//! The harness reports the time that it really took. A bot could lie about that, so these bounds
//! follow from the change alone. They are two to five times what lists.py takes on a server, since
//! a bot on a slower machine must not be run out of time by its rival.

use std::ops::Range;
use std::time::Duration;

use crate::rules::DEFAULT_CAP;

/// Timing a shorter hand-over would cost as much as it saves.
pub const LEAST: Duration = Duration::from_micros(1);
/// Up to this length a list is cheap whatever happens to it.
const LONGEST_ORDINARY: u64 = 10_000;
const NANOSECONDS_A_SHIFT: u64 = 1;
const SHIFTS_PER_COPY: u64 = 100;
/// For an interpreter that must copy both lists on every turn.
const NANOSECONDS_A_WHOLE_COPY: u64 = 10;
const A_GAME_AT_THE_DEFAULT_CAP: Duration = Duration::from_secs(60);

/// Gives the most for a whole game. Both the turns and the cost of each grow with the cap.
pub fn for_a_game(cap: u32) -> Duration {
    A_GAME_AT_THE_DEFAULT_CAP.mul_f64((f64::from(cap) / f64::from(DEFAULT_CAP)).powi(2))
}

/// Gives the credit for deleting these runs, last first, which leaves a list of `length`. Each
/// deletion shifts the entries after it, unless copying up to the run before is cheaper.
pub fn for_dropping(runs: &[Range<u32>], length: u32) -> Duration {
    let mut next = u64::from(length) + runs.iter().map(|run| run.len() as u64).sum::<u64>();
    if next <= LONGEST_ORDINARY {
        return Duration::ZERO;
    }
    let (mut tail, mut shifts) = (0, 0);
    for run in runs {
        let gap = next - u64::from(run.end);
        tail += gap;
        shifts += tail.min(gap * SHIFTS_PER_COPY);
        next = run.start.into();
    }
    Duration::from_nanos(shifts * NANOSECONDS_A_SHIFT)
}

pub fn for_copying(lengths: [usize; 2]) -> Duration {
    let long = lengths.map(|length| length as u64).into_iter().filter(|&n| n > LONGEST_ORDINARY);
    Duration::from_nanos(long.sum::<u64>() * NANOSECONDS_A_WHOLE_COPY)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn singles(indices: impl DoubleEndedIterator<Item = u32>) -> Vec<Range<u32>> {
        indices.rev().map(|at| at..at + 1).collect()
    }

    #[test]
    fn ordinary_lists_and_cheap_changes_earn_nothing() {
        assert_eq!(for_dropping(&singles((0..9000).step_by(9)), 9000), Duration::ZERO);
        assert_eq!(for_dropping(&singles(999_990..1_000_000), 999_990), Duration::ZERO);
        assert_eq!(for_dropping(&[], 1_000_000), Duration::ZERO);
        assert_eq!(for_copying([10_000, 10_000]), Duration::ZERO);
    }

    #[test]
    fn a_costly_change_earns_what_the_manual_says_and_no_more() {
        assert_eq!(for_dropping(&singles(499_999..500_000), 999_999), Duration::from_micros(500));
        for step in [2, 17, 1000, 30_000] {
            let runs = singles((0..1_000_000).step_by(step));
            let credit = for_dropping(&runs, 1_000_000 - runs.len() as u32);
            assert!((15..=100).contains(&credit.as_millis()), "{step}: {credit:?}");
        }
    }
}
