//! The arithmetic of the clock: which part of the passing time is the bot's. No I/O.
//!
//! A turn is charged its wall time, without:
//! - waits for a core, by the bot or by a judge that it was waiting for;
//! - time in which the judge was suspended;
//! - idle time, if the whole turn has under 0.2 ms of it;
//! - in a clock's last 0.1 s, time in which the bot was ready to run but did not.
//!
//! Other threads' waits are sampled every 20 ms, so those of a shorter-lived thread are missed.
//! Turns under 0.2 ms share their readings, so the next slow turn may be excused 0.2 ms too much.
//! If one turn lasts twenty times the backstop, the judge tries to compute for itself. If it too
//! gets under a twentieth of a core, the game has no result.

use std::mem::take;
use std::time::Duration;

use crate::rules::ClockKind;

/// A lap that overruns by this much means that the judge was not running.
const STALL: Duration = Duration::from_millis(2);
/// A lap that overruns by this much means that the whole machine may have been paused.
const FREEZE: Duration = Duration::from_millis(250);
/// An idle core takes up to this long to wake, which the kernel does not report as a wait.
pub const WAKING: Duration = Duration::from_micros(200);
/// What one thread may be owed for a wait that is not over, while another runs.
const HELPERS_GRACE: Duration = Duration::from_millis(100);
const BACKSTOP_CLOCKS: u32 = 5;
const BACKSTOP_EXTRA: Duration = Duration::from_secs(10);
const STARVATION_BACKSTOPS: u32 = 20;

/// How long a bot with this allowance may sleep or block, whatever it is charged.
pub fn backstop(allowance: Duration) -> Duration {
    allowance * BACKSTOP_CLOCKS + BACKSTOP_EXTRA
}

/// One wait on the bot's pipes, and what was measured over it.
#[derive(Debug, Default, Clone, Copy)]
pub struct Lap {
    pub elapsed: Duration,
    /// The wait's timeout, and the judge's own work before it.
    pub expected: Duration,
    /// Whether the bot may have been waiting for the judge: to send, to read, or to wake it.
    pub was_held_up: bool,
    /// Time that the judge waited for a core. Its work is never in here: a bot can cause that.
    pub judge_wait: Duration,
    /// Since the process began, over all its threads.
    pub cpu_time: Duration,
    /// Time that the bot's main thread waited for a core.
    pub main_wait: Duration,
}

/// One reading of all the bot's threads. The waits are those since the last reading.
#[derive(Debug, Default, Clone, Copy)]
pub struct ThreadSample {
    /// How many threads it has beside the main one.
    pub helpers: usize,
    /// Whether any thread was on a core or queueing for one.
    pub is_runnable: bool,
    pub main_wait: Duration,
    pub longest_helper_wait: Duration,
    pub total_helper_wait: Duration,
}

#[derive(Debug, Default)]
struct Turn {
    credit: Duration,
    /// The wall time that the bot caused.
    own: Duration,
    /// Wall time while the judge was running, waits for a core included.
    watched: Duration,
    /// The watched time since the last sample, less the main thread's waits.
    unsampled: Duration,
    last_lap: Duration,
    ran_in_last_lap: bool,
    was_asleep: bool,
    unsampled_cpu: Duration,
    /// Time in which samples found it wanting a core, and which no reported wait explains yet.
    unexplained: Duration,
    /// Whether samples come so close together that a bot can hardly sleep unseen.
    is_watched_closely: bool,
}

#[derive(Debug, Default)]
pub struct Stopwatch {
    charges_wall: bool,
    backstop: Duration,
    cpu_at_start: Duration,
    cpu_used: Duration,
    cpu_paid: Duration,
    /// Time after which a sample found every thread asleep.
    slept: Duration,
    turn: Turn,
}

impl Stopwatch {
    pub fn new(kind: ClockKind, allowance: Duration, cpu_time: Duration) -> Stopwatch {
        Stopwatch {
            charges_wall: kind == ClockKind::Wall,
            backstop: backstop(allowance),
            cpu_at_start: cpu_time,
            ..Stopwatch::default()
        }
    }

    /// The first `credit` of this turn is free. What is left of it is lost.
    pub fn begin_turn(&mut self, credit: Duration) {
        self.turn = Turn { credit, ..Turn::default() };
    }

    pub fn lower_credit_to(&mut self, needed: Duration) {
        self.turn.credit = self.turn.credit.min(needed);
    }

    pub fn watch_closely(&mut self) {
        self.turn.is_watched_closely = true;
    }

    pub fn record(&mut self, lap: Lap) {
        let turn = &mut self.turn;
        let overrun = lap.elapsed.saturating_sub(lap.judge_wait + lap.expected);
        let was_suspended = overrun > if lap.was_held_up { STALL } else { FREEZE };
        let elapsed = if was_suspended { Duration::ZERO } else { lap.elapsed };
        let excused = if lap.was_held_up { lap.judge_wait } else { Duration::ZERO };
        turn.last_lap = elapsed.saturating_sub(excused);
        turn.watched += elapsed;
        turn.own = (turn.own + turn.last_lap).saturating_sub(lap.main_wait);
        turn.unsampled = (turn.unsampled + turn.last_lap).saturating_sub(lap.main_wait);
        let cpu_used = lap.cpu_time.saturating_sub(self.cpu_at_start);
        turn.unsampled_cpu += cpu_used.saturating_sub(self.cpu_used);
        turn.ran_in_last_lap = cpu_used > self.cpu_used;
        self.cpu_used = self.cpu_used.max(cpu_used);
    }

    /// Gives the time since the last sample in which the bot wanted a core and was not charged,
    /// apart from its main thread's waits.
    ///
    /// A bot that has answered is stopped, so its threads' states then say nothing.
    pub fn record_sample(&mut self, sample: ThreadSample, has_answered: bool) -> Duration {
        let turn = &mut self.turn;
        let span = take(&mut turn.unsampled).saturating_sub(sample.main_wait);
        let idle = span.saturating_sub(take(&mut turn.unsampled_cpu));
        if !has_answered {
            // It wanted a core throughout. A virtual machine's host may have taken that away,
            // which shows neither as a wait nor as CPU time.
            if turn.is_watched_closely && sample.is_runnable && !turn.was_asleep {
                turn.own = turn.own.saturating_sub(idle);
            }
            turn.was_asleep = !sample.is_runnable;
            self.slept += if turn.was_asleep { span } else { Duration::ZERO };
        }
        // Threads that pass work along wait one after another. Those of a bot that mostly
        // sleeps wake together, and wait for each other.
        let helpers_wait =
            if turn.was_asleep { sample.longest_helper_wait } else { sample.total_helper_wait };
        // A wait is reported once it is over, so it may have begun several samples ago.
        let helpers_wait = helpers_wait.min(turn.unexplained + span);
        turn.unexplained = match sample.is_runnable {
            true => (turn.unexplained + idle).saturating_sub(helpers_wait),
            false => Duration::ZERO,
        };
        turn.own = turn.own.saturating_sub(sample.main_wait + helpers_wait);
        // Under a CPU quota, or where the kernel reports no waits, only the idle time shows them.
        if !self.charges_wall && sample.is_runnable { idle } else { helpers_wait }
    }

    /// A running total, because the kernel may report one turn's use only during the next.
    fn unpaid_cpu(&self) -> Duration {
        self.cpu_used.saturating_sub(self.cpu_paid)
    }

    pub fn turn_so_far(&self) -> Duration {
        let cpu = self.unpaid_cpu();
        let has_idled = self.charges_wall && self.turn.own > cpu + WAKING;
        let charge = if has_idled { self.turn.own } else { cpu }.saturating_sub(self.turn.credit);
        Duration::from_micros(charge.as_nanos().div_ceil(1000).max(1) as u64)
    }

    /// Call this straight after a sample, for a bot that has not answered. The kernel reports a
    /// wait for a core only once it is over, so a bot that is queueing now may be owed time.
    pub fn has_surely_used(&self, limit: Duration, sample: &ThreadSample) -> bool {
        let grace = if sample.helpers > 0 { HELPERS_GRACE } else { Duration::ZERO };
        // If it ran in the last lap, every wait from before that lap is over.
        let settled = self.turn_so_far().saturating_sub(self.turn.last_lap + grace);
        self.turn_so_far() >= limit
            && (!sample.is_runnable
                || self.unpaid_cpu() >= limit + self.turn.credit
                || (self.turn.ran_in_last_lap && settled >= limit))
    }

    pub fn end_turn(&mut self) -> Duration {
        let charge = self.turn_so_far();
        self.cpu_paid += charge.max(self.unpaid_cpu());
        charge
    }

    /// The bot has slept or blocked for far longer than its clock.
    pub fn hit_backstop(&self) -> bool {
        self.slept > self.backstop
    }

    /// How many times this turn has outlasted the longest wait that a working machine explains.
    pub fn starvation(&self) -> u32 {
        let backstops = self.turn.watched.div_duration_f64(self.backstop) as u32;
        (backstops + 1).saturating_sub(STARVATION_BACKSTOPS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUEUEING: ThreadSample = ThreadSample {
        helpers: 0,
        is_runnable: true,
        main_wait: Duration::ZERO,
        longest_helper_wait: Duration::ZERO,
        total_helper_wait: Duration::ZERO,
    };

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn reply_after(elapsed: u64, cpu_time: u64) -> Lap {
        Lap { was_held_up: true, ..silence(elapsed, cpu_time) }
    }

    fn silence(elapsed: u64, cpu_time: u64) -> Lap {
        Lap { elapsed: ms(elapsed), expected: ms(20), cpu_time: ms(cpu_time), ..Lap::default() }
    }

    fn stopwatch(kind: ClockKind) -> Stopwatch {
        Stopwatch::new(kind, ms(1000), Duration::ZERO)
    }

    /// Each turn is a credit in milliseconds, and one lap.
    fn credited(kind: ClockKind, turns: &[(u64, Lap)]) -> Vec<f64> {
        let mut stopwatch = stopwatch(kind);
        let charge = |&(credit, lap)| {
            stopwatch.begin_turn(ms(credit));
            stopwatch.record(lap);
            stopwatch.end_turn().as_micros() as f64 / 1e3
        };
        turns.iter().map(charge).collect()
    }

    fn charges(kind: ClockKind, turns: &[Lap]) -> Vec<f64> {
        credited(kind, &turns.iter().map(|&lap| (0, lap)).collect::<Vec<_>>())
    }

    #[test]
    fn sleep_is_charged_by_the_wall_clock_only() {
        assert_eq!(charges(ClockKind::Wall, &[reply_after(15, 1)]), [15.0]);
        assert_eq!(charges(ClockKind::Cpu, &[reply_after(15, 1)]), [1.0]);
    }

    #[test]
    fn waiting_for_a_core_or_for_the_judge_is_free() {
        let bot_waited = Lap { main_wait: ms(12), ..reply_after(15, 1) };
        let judge_waited = Lap { judge_wait: ms(498), ..reply_after(500, 1) };
        let judge_suspended = reply_after(9000, 1);
        for (lap, charge) in [(bot_waited, 3), (judge_waited, 2), (judge_suspended, 1)] {
            assert_eq!(charges(ClockKind::Wall, &[lap]), [f64::from(charge)]);
        }
    }

    #[test]
    fn the_judges_work_and_a_wait_that_held_nobody_up_are_charged() {
        let judge_worked = Lap { expected: ms(520), ..reply_after(500, 1) };
        let judge_waited = Lap { judge_wait: ms(480), ..silence(500, 1) };
        assert_eq!(charges(ClockKind::Wall, &[judge_worked, judge_waited]), [500.0; 2]);
    }

    #[test]
    fn the_waits_of_threads_add_up_unless_they_only_waited_for_each_other() {
        for (is_runnable, charge) in [(true, 1), (false, 13)] {
            let mut stopwatch = stopwatch(ClockKind::Wall);
            stopwatch.record(silence(15, 1));
            let waits =
                ThreadSample { longest_helper_wait: ms(2), total_helper_wait: ms(90), ..QUEUEING };
            stopwatch.record_sample(ThreadSample { is_runnable, ..waits }, false);
            assert_eq!(stopwatch.end_turn(), ms(charge));
        }
    }

    #[test]
    fn a_threads_long_wait_is_free_unless_the_bot_was_seen_asleep() {
        for (is_runnable, charge) in [(true, 2), (false, 40)] {
            let mut stopwatch = stopwatch(ClockKind::Wall);
            for _ in 0..2 {
                stopwatch.record(silence(20, 1));
                stopwatch.record_sample(ThreadSample { is_runnable, ..QUEUEING }, false);
            }
            stopwatch.record(silence(20, 2));
            stopwatch.record_sample(ThreadSample { total_helper_wait: ms(58), ..QUEUEING }, false);
            assert_eq!(stopwatch.end_turn(), ms(charge));
        }
    }

    #[test]
    fn a_core_that_was_taken_away_is_free_to_a_bot_that_is_seen_wanting_it() {
        for (sample, charge) in [(QUEUEING, 1), (ThreadSample::default(), 15)] {
            let mut stopwatch = stopwatch(ClockKind::Wall);
            stopwatch.watch_closely();
            stopwatch.record(silence(15, 1));
            stopwatch.record_sample(sample, false);
            assert_eq!(stopwatch.end_turn(), ms(charge));
        }
    }

    #[test]
    fn waking_a_core_is_free() {
        let quick = Lap { elapsed: Duration::from_micros(1150), ..reply_after(0, 1) };
        assert_eq!(charges(ClockKind::Wall, &[quick]), [1.0]);
        assert_eq!(charges(ClockKind::Wall, &[reply_after(2, 1)]), [2.0]);
    }

    #[test]
    fn threads_gain_nothing() {
        assert_eq!(
            charges(ClockKind::Wall, &[reply_after(10, 20), reply_after(1, 50)]),
            [20.0, 30.0]
        );
    }

    #[test]
    fn cpu_time_that_is_reported_late_is_not_charged_twice() {
        assert_eq!(charges(ClockKind::Wall, &[reply_after(4, 0), reply_after(1, 5)]), [4.0, 1.0]);
    }

    #[test]
    fn a_credit_covers_its_own_turn_and_is_never_saved_up() {
        for kind in [ClockKind::Wall, ClockKind::Cpu] {
            let spent = [(6, reply_after(10, 10)), (0, reply_after(3, 13))];
            let unused = [(50, reply_after(1, 1)), (0, reply_after(9, 10))];
            let slept_through = [(50, reply_after(20, 1)), (0, reply_after(9, 10))];
            assert_eq!(credited(kind, &spent), [4.0, 3.0]);
            assert_eq!(credited(kind, &unused), [0.001, 9.0]);
            assert_eq!(credited(kind, &slept_through), [0.001, 9.0]);
        }
    }

    #[test]
    fn only_as_much_of_a_credit_is_given_as_was_needed() {
        for (needed, charge) in [(2, 18), (500, 15)] {
            let mut stopwatch = stopwatch(ClockKind::Wall);
            stopwatch.begin_turn(ms(5));
            stopwatch.record(reply_after(20, 20));
            stopwatch.lower_credit_to(ms(needed));
            assert_eq!(stopwatch.end_turn(), ms(charge));
        }
    }

    #[test]
    fn a_bot_is_told_of_the_waits_that_it_cannot_see_but_not_of_its_sleep() {
        let helped = ThreadSample { total_helper_wait: ms(9), ..QUEUEING };
        for (kind, sample, excused) in [
            (ClockKind::Wall, helped, 9),
            (ClockKind::Wall, QUEUEING, 0),
            (ClockKind::Cpu, QUEUEING, 14),
            (ClockKind::Cpu, ThreadSample::default(), 0),
        ] {
            let mut stopwatch = stopwatch(kind);
            stopwatch.record(silence(15, 1));
            assert_eq!(stopwatch.record_sample(sample, false), ms(excused));
        }
    }

    #[test]
    fn no_flag_falls_on_a_bot_that_may_only_be_queueing() {
        let mut stopwatch = stopwatch(ClockKind::Wall);
        (0..50).for_each(|_| stopwatch.record(silence(20, 1)));
        assert!(!stopwatch.has_surely_used(ms(20), &QUEUEING));
        assert!(stopwatch.has_surely_used(ms(20), &ThreadSample::default()));
        // It got a core after the lap was measured, answered, and went back to sleep.
        let served = ThreadSample { main_wait: ms(990), ..ThreadSample::default() };
        stopwatch.record_sample(served, false);
        assert!(!stopwatch.has_surely_used(ms(20), &served));
        (2..4).for_each(|cpu_time| stopwatch.record(silence(20, cpu_time)));
        assert!(stopwatch.has_surely_used(ms(20), &QUEUEING));
    }

    #[test]
    fn a_sleeper_meets_the_backstop_and_a_starved_bot_does_not() {
        let after = |laps, sample| {
            let mut stopwatch = stopwatch(ClockKind::Cpu);
            for _ in 0..laps {
                stopwatch.record(silence(20, 0));
                stopwatch.record_sample(sample, false);
            }
            (stopwatch.hit_backstop(), stopwatch.starvation())
        };
        assert_eq!(after(800, ThreadSample::default()), (true, 0));
        assert_eq!([14_900, 15_100].map(|laps| after(laps, QUEUEING)), [(false, 0), (false, 1)]);
    }
}
