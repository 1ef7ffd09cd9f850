//! The resource limits (rlimits) of one process.

use std::io;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::os::THREAD_RLIMIT;
use crate::error::Result;
use crate::record::MOST_OPEN_FILES;
use crate::rules::{Bytes, Rules};

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub memory: Bytes,
    pub disk: Bytes,
    pub threads: u32,
    /// This ends a bot only if its judge is suspended. Otherwise the clock runs out first.
    cpu_seconds: u64,
    cpu_seconds_a_game: u64,
}

impl Limits {
    pub fn new(rules: &Rules, games: u64) -> Limits {
        const SLACK: f64 = 10.0;
        let a_game = rules.warm_up_allowance() + rules.clock;
        let cpu_seconds = (rules.startup + a_game * games as f64 + SLACK).min(1e9) as u64;
        Limits {
            memory: rules.memory,
            disk: rules.disk,
            threads: rules.max_threads,
            cpu_seconds,
            cpu_seconds_a_game: (rules.startup + rules.clock).ceil() as u64,
        }
    }

    /// A bot must not lose to a limit that the judge merely inherited.
    pub(super) fn check_against_own(&self) -> Result<()> {
        let sizes = [
            (Resource::RLIMIT_AS, self.memory, "--memory"),
            (Resource::RLIMIT_DATA, self.memory, "--memory"),
            (Resource::RLIMIT_FSIZE, self.disk, "--disk"),
        ];
        let sizes =
            sizes.map(|(resource, wanted, flag)| (resource, wanted.0, wanted.to_string(), flag));
        let seconds = self.cpu_seconds_a_game;
        let cpu = (Resource::RLIMIT_CPU, seconds, format!("{seconds} s of CPU"), "--clock");
        let threads = THREAD_RLIMIT.map(|resource| {
            (resource, self.threads.into(), format!("{} threads", self.threads), "--max-threads")
        });
        for (resource, wanted, due, flag) in sizes.into_iter().chain([cpu]).chain(threads) {
            if hard_limit(resource) < wanted {
                return Err(judge_error!(
                    "each bot must be allowed {due}, but this shell's ulimit is lower. Raise the ulimit, or lower {flag}"
                ));
            }
        }
        if hard_limit(Resource::RLIMIT_NOFILE) < MOST_OPEN_FILES {
            return Err(judge_error!(
                "each bot must be allowed {MOST_OPEN_FILES} open files, but this shell's ulimit is lower. Raise `ulimit -n`"
            ));
        }
        Ok(())
    }

    pub(super) fn ceilings(&self, with_memory: bool) -> impl Iterator<Item = (Resource, u64)> {
        with_memory.then_some((Resource::RLIMIT_AS, self.memory.0)).into_iter().chain([
            (Resource::RLIMIT_FSIZE, self.disk.0),
            (Resource::RLIMIT_CPU, self.cpu_seconds),
            (Resource::RLIMIT_NOFILE, MOST_OPEN_FILES),
            (Resource::RLIMIT_CORE, 0),
        ])
    }

    pub(super) fn apply(&self, with_memory: bool) -> io::Result<()> {
        undo_soft_limits()?;
        self.ceilings(with_memory).try_for_each(|(resource, limit)| lower_limit(resource, limit))
    }
}

/// Resets the soft limits that the user's shell may have changed. Forks inherit the result.
pub(super) fn undo_soft_limits() -> io::Result<()> {
    // macOS may refuse this one.
    let _ = lower_limit(Resource::RLIMIT_DATA, u64::MAX);
    THREAD_RLIMIT.map_or(Ok(()), |resource| lower_limit(resource, u64::MAX))
}

/// Each thread of a bot reserves a stack of this size out of its memory limit.
///
/// The judge sets the limit for itself, and bots inherit it, because macOS lets only a process's
/// main thread lower it. If that is refused too, bots play with the stack that the shell gave.
pub(super) fn set_usual_stack() {
    let largest = hard_limit(Resource::RLIMIT_STACK);
    let _ = setrlimit(Resource::RLIMIT_STACK, largest.min(8 << 20) as _, largest as _);
}

pub(super) fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).map_or(u64::MAX, |(_, hard)| hard as _)
}

pub(super) fn lower_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = limit.min(hard_limit(resource));
    Ok(setrlimit(resource, limit as _, limit as _)?)
}
