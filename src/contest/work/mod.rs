//! The threads that check uploads and play games, and the one that keeps the standings.
//!
//! Checks have threads of their own, so an upload never waits for a game. A job that fails
//! through no fault of a bot has no result, and is tried again.

mod check;
mod play;
mod queue;
mod updater;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::thread::Builder;
use std::time::{Duration, Instant};

pub use play::Openings;
pub use queue::{Job, Queue, is_settled, needs_games, waiting_jobs};
pub use updater::Updater;

use queue::Ending;

use super::final_round;
use super::settings::Settings;
use super::state::{Contest, State};
use crate::caller::Caller;
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::game::Opening;
use crate::player::Host;
use crate::sandbox::lower_priority;

/// A system may remove temporary files that are some days old, so ours are made anew after this.
const LONGEST_SESSION: Duration = Duration::from_secs(24 * 60 * 60);
/// After a failure they are made anew sooner, in case that is what it needs.
const SESSION_WITH_FAILURE: Duration = Duration::from_secs(30 * 60);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// The interpreter and the temporary files that the workers use, until they are renewed.
pub struct Session<'a> {
    pub contest: &'a Contest,
    pub host: &'a Host<'a>,
    pub openings: &'a Openings,
    /// The settings as they were at the start. Their rules are the ones in force.
    pub settings: &'a Settings,
    pub jobs: usize,
    pub nice: u8,
    pub cancel: Cancel,
    /// The openings of the games that check an upload. They are drawn when first needed.
    pub trial_openings: OnceLock<Result<Vec<Opening>>>,
}

pub fn checkers(jobs: usize) -> usize {
    (jobs / 2).max(2)
}

/// A panic in one job must not take the whole contest down.
pub fn guarded(job: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err(Error::bug()))
}

/// Sleeps, unless it is cancelled.
pub fn rest(length: Duration, cancel: &Cancel) {
    let end = Instant::now() + length;
    while !cancel.is_cancelled() && Instant::now() < end {
        std::thread::sleep(
            end.saturating_duration_since(Instant::now()).min(Duration::from_millis(50)),
        );
    }
}

impl Session<'_> {
    /// Works until the session is due to be renewed, or the contest is stopped.
    pub fn run(&self, updater: &mut Updater, caller: Caller) -> Result<()> {
        let started = Instant::now();
        self.contest.state().queue.begin_session(&self.cancel);
        std::thread::scope(|scope| {
            let start = |work: fn(&Session)| {
                Builder::new().spawn_scoped(scope, move || {
                    lower_priority(self.nice);
                    work(self)
                })
            };
            let mut run = || {
                let players =
                    std::iter::repeat_n::<fn(&Session)>(|it| it.work(queue::next_game), self.jobs);
                let checkers = std::iter::repeat_n::<fn(&Session)>(
                    |it| it.work(queue::next_check),
                    checkers(self.jobs),
                );
                for work in players.chain(checkers).chain([final_round::keep as fn(&Session)]) {
                    start(work).or_judge(|| "cannot start a worker; lower --jobs".into())?;
                }
                loop {
                    caller.cancel.check()?;
                    updater.attend(self, caller);
                    let state = self.contest.wait(self.contest.state());
                    if started.elapsed()
                        > if state.queue.has_failed {
                            SESSION_WITH_FAILURE
                        } else {
                            LONGEST_SESSION
                        }
                    {
                        return Ok(());
                    }
                }
            };
            let ending = catch_unwind(AssertUnwindSafe(&mut run));
            self.contest.change(|_| self.cancel.cancel());
            ending.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn work(&self, next: fn(&Session, &mut State) -> Option<Job>) {
        let mut state = self.contest.state();
        while !self.cancel.is_cancelled() {
            let Some(job) = next(self, &mut state) else {
                state = self.contest.wait(state);
                continue;
            };
            let (cancel, started) = (state.queue.start(job), Instant::now());
            drop(state);
            let mut clocks = [0.0; 2];
            let done = guarded(|| match job {
                Job::Check(version) => check::run(self, version, &cancel),
                Job::Pair(versions) => play::pair(self, versions, &cancel).map(|it| clocks = it),
                Job::Practice(number) => play::practice(self, number, &cancel),
                Job::Replay(game) => play::replay(self, game, &cancel),
            });
            let failure = done.err().filter(|error| !matches!(error, Error::Interrupted));
            self.contest.change(|state| {
                let facts = state.ledger.facts();
                if let Some(error) = &failure {
                    self.contest.problems.report_failure(format!(
                        "{} failed, and will be tried again: {error}",
                        job.describe(facts)
                    ));
                }
                let (time, has_failed) = (started.elapsed(), failure.is_some());
                state.queue.finish(job, facts, Ending { time, clocks, has_failed }, self.jobs);
            });
            if failure.is_some() {
                rest(REST_AFTER_FAILURE, &self.cancel);
            }
            state = self.contest.state();
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.contest.folder.join(name)
    }
}
