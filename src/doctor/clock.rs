//! Tries the clock: the same work must cost a bot about the same on a busy core.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Probe, PromiseCheck};
use crate::error::Result;
use crate::game::Board;
use crate::referee::Turn;
use crate::sandbox::machine::ClockFlaw;
use crate::sandbox::{Promise, stay_on_this_core};

const BUSY_THREADS: usize = 5;
/// Other noise can spoil one trial, but not make an unfair clock pass.
const TRIALS: usize = 3;
const LONGEST_LOAD: Duration = Duration::from_secs(20);

struct Trial {
    alone: Duration,
    busy: Duration,
    /// The wall time that the work took on the busy core.
    took: Duration,
}

impl Trial {
    fn is_fair(&self) -> bool {
        let delay = self.took.saturating_sub(self.alone);
        self.busy < self.alone + delay.max(self.alone) / 2
    }
}

pub(super) fn check(probe: &Probe) -> Result<PromiseCheck> {
    let on_one_core = || {
        stay_on_this_core();
        let mut last = trial(probe)?;
        for _ in 1..TRIALS {
            if !last.is_fair() {
                last = trial(probe)?;
            }
        }
        Ok(last)
    };
    let trial: Result<Trial> = std::thread::scope(|scope| {
        scope.spawn(on_one_core).join().expect("the probe does not panic")
    });
    let (trial, kind) = (trial?, probe.host.rules.clock_kind);
    let [alone, busy, took] = [trial.alone, trial.busy, trial.took].map(|time| time.as_millis());
    let seen = format!(
        "the {kind} clock charged {alone} ms alone, and {busy} ms of {took} ms on a busy core"
    );
    let flaw = ClockFlaw::here().filter(|flaw| !flaw.is_avoided_by(kind));
    let detail = match flaw {
        Some(flaw) => format!("{seen}; but {flaw}. {}", flaw.advice(kind)),
        None if trial.is_fair() => seen,
        None => {
            format!("{seen}. Try --clock-kind cpu, and avoid running other programs during games")
        }
    };
    let holds = trial.is_fair() && flaw.is_none();
    Ok(PromiseCheck { promise: Promise::FairClock, holds, detail })
}

fn trial(probe: &Probe) -> Result<Trial> {
    let entrant = probe.entrant("compute")?;
    let mut player = probe.start(&entrant)?;
    let rules = &probe.host.rules;
    let board = Board::new(rules.max_move);
    let mut charge = || Ok(player.choose(&Turn::first(&board, rules))?.charged);
    let alone: Result<Duration> = charge();
    let (is_over, started) = (AtomicBool::new(false), Instant::now());
    let spin = || {
        while !is_over.load(Ordering::Relaxed) && started.elapsed() < LONGEST_LOAD {
            std::hint::spin_loop()
        }
    };
    std::thread::scope(|scope| {
        let alone = alone?;
        (0..BUSY_THREADS).for_each(|_| _ = scope.spawn(spin));
        let asked = Instant::now();
        let (busy, took) = (charge(), asked.elapsed());
        is_over.store(true, Ordering::Relaxed);
        Ok(Trial { alone, busy: busy?, took })
    })
}
