//! The arithmetic of the clock: which part of the passing time is the bot's. No I/O.

use std::time::Duration;

use crate::rules::ClockKind;

/// A wait that overruns its timeout by this much means that the judge was not running.
const STALL: Duration = Duration::from_millis(2);
/// By this much, that the whole machine or container may not have been.
const FREEZE: Duration = Duration::from_millis(250);
/// An idle core takes up to this long to wake, which the kernel does not report as a wait.
const WAKING: Duration = Duration::from_micros(200);
const BACKSTOP_CLOCKS: u32 = 5;
const BACKSTOP_EXTRA: Duration = Duration::from_secs(10);
const STARVATION_BACKSTOPS: u32 = 20;

/// One wait on the bot's pipes, and what was measured over it.
#[derive(Debug, Default, Clone, Copy)]
pub struct Lap {
    pub elapsed: Duration,
    pub timeout: Duration,
    /// Whether bytes moved. If none did, the bot cannot have been waiting for the judge.
    pub had_traffic: bool,
    /// Time that the judge spent waiting for a core, or on its own chores.
    pub judge_delay: Duration,
    /// Time that the bot's main thread waited for a core.
    pub main_wait: Duration,
    /// The same for its other threads, summed since they were last looked at.
    pub helpers_wait: Duration,
    /// Since the process began, over all its threads.
    pub cpu_time: Duration,
}

#[derive(Debug, Default)]
pub struct Stopwatch {
    charges_wall: bool,
    backstop: Duration,
    cpu_at_start: Duration,
    cpu_used: Duration,
    /// For the turns that are over.
    charged: Duration,
    /// Wall time that was the bot's own doing: in this turn, and in those before.
    own_in_turn: Duration,
    own_before: Duration,
    /// Wall time while the judge was running, waits for a core included.
    watched: Duration,
}

impl Stopwatch {
    pub fn new(kind: ClockKind, allowance: Duration, cpu_time: Duration) -> Stopwatch {
        Stopwatch {
            charges_wall: kind == ClockKind::Wall,
            backstop: allowance * BACKSTOP_CLOCKS + BACKSTOP_EXTRA,
            cpu_at_start: cpu_time,
            ..Stopwatch::default()
        }
    }

    pub fn record(&mut self, lap: Lap) {
        let overrun = lap.elapsed.saturating_sub(lap.judge_delay + lap.timeout);
        let was_suspended = overrun > if lap.had_traffic { STALL } else { FREEZE };
        if !was_suspended {
            self.watched += lap.elapsed;
            let excused = if lap.had_traffic { lap.judge_delay } else { Duration::ZERO };
            // Many threads wait at once, so their sum can be far more than the time that passed.
            let waited = lap.main_wait.max(lap.helpers_wait.min(lap.elapsed));
            self.own_in_turn = (self.own_in_turn + lap.elapsed).saturating_sub(excused + waited);
        }
        self.cpu_used = self.cpu_used.max(lap.cpu_time.saturating_sub(self.cpu_at_start));
    }

    /// The CPU time that no turn has paid for yet. It is a running total, because the kernel
    /// may report one turn's use only during the next.
    pub fn unpaid_cpu(&self) -> Duration {
        self.cpu_used.saturating_sub(self.charged)
    }

    pub fn turn_so_far(&self) -> Duration {
        let cpu = self.unpaid_cpu();
        let has_idled = self.charges_wall && self.own_in_turn > cpu + WAKING;
        let charge = if has_idled { self.own_in_turn } else { cpu };
        Duration::from_micros(charge.as_nanos().div_ceil(1000).max(1) as u64)
    }

    pub fn end_turn(&mut self) -> Duration {
        let charge = self.turn_so_far();
        self.charged += charge;
        self.own_before += std::mem::take(&mut self.own_in_turn);
        charge
    }

    /// The bot has slept or blocked for far longer than its clock.
    pub fn hit_backstop(&self) -> bool {
        self.own_before + self.own_in_turn > self.backstop
    }

    /// The machine gives the bot almost no CPU, which is not the bot's fault.
    pub fn is_starved(&self) -> bool {
        self.watched > self.backstop * STARVATION_BACKSTOPS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn reply_after(elapsed: u64, cpu_time: u64) -> Lap {
        Lap {
            elapsed: ms(elapsed),
            timeout: ms(20),
            had_traffic: true,
            cpu_time: ms(cpu_time),
            ..Lap::default()
        }
    }

    fn charges(kind: ClockKind, turns: &[Lap]) -> Vec<f64> {
        let mut stopwatch = Stopwatch::new(kind, ms(1000), Duration::ZERO);
        let charge = |&lap| {
            stopwatch.record(lap);
            stopwatch.end_turn().as_micros() as f64 / 1e3
        };
        turns.iter().map(charge).collect()
    }

    #[test]
    fn sleep_is_charged_by_the_wall_clock_only() {
        assert_eq!(charges(ClockKind::Wall, &[reply_after(15, 1)]), [15.0]);
        assert_eq!(charges(ClockKind::Cpu, &[reply_after(15, 1)]), [1.0]);
    }

    #[test]
    fn waiting_for_a_core_or_for_the_judge_is_free() {
        let bot_waited = Lap { main_wait: ms(12), ..reply_after(15, 1) };
        let judge_waited = Lap { judge_delay: ms(498), ..reply_after(500, 1) };
        let judge_suspended = reply_after(9000, 1);
        let worker_waited = Lap { helpers_wait: ms(90), ..reply_after(15, 1) };
        for (lap, charge) in
            [(bot_waited, 3), (judge_waited, 2), (judge_suspended, 1), (worker_waited, 1)]
        {
            assert_eq!(charges(ClockKind::Wall, &[lap]), [f64::from(charge)]);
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
    fn a_sleeper_meets_the_backstop_and_a_starved_bot_does_not() {
        let idle = Lap { had_traffic: false, ..reply_after(20, 0) };
        let mut sleeper = Stopwatch::new(ClockKind::Cpu, ms(1000), Duration::ZERO);
        (0..800).for_each(|_| sleeper.record(idle));
        assert!(sleeper.hit_backstop() && !sleeper.is_starved());
        let mut starved = Stopwatch::new(ClockKind::Wall, ms(1000), Duration::ZERO);
        (0..16_000).for_each(|_| starved.record(Lap { main_wait: ms(20), ..idle }));
        assert!(starved.is_starved() && !starved.hit_backstop());
    }
}
