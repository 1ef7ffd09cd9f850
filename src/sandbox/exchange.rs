//! One request and its reply: the only time at which a bot runs.

use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::Signal;

use super::machine::{self, thread_cpu_time};
use super::stopwatch::{Lap, WAKING};
use super::{Process, os};
use crate::cancel::Cancel;
use crate::error::{Blame, Result};
use crate::record::Limit;

const LONGEST_REPLY: usize = 1 << 16;
/// The longest wait, and the bot's running time between two samples of its threads.
const TICK: Duration = Duration::from_millis(20);
/// The longest wait while the bot's folder is being measured.
const SHORT_TICK: Duration = Duration::from_millis(2);
/// With less than this left, a pause of the machine could decide the game, so the bot's threads are
/// sampled every millisecond.
const LAST_MOMENTS: Duration = Duration::from_millis(100);
/// After a shorter turn, the bot's threads are not worth sampling.
const SHORT_TURN: Duration = Duration::from_millis(2);
/// A pipe that holds less than this cannot have blocked a `print`.
const FULL_PIPE: usize = 4096;
/// The harness answers it by printing the bot's stack.
const SHOW_STACK: Signal = Signal::SIGUSR2;

#[derive(Debug)]
pub enum TurnEnd {
    /// The line that it sent, without the newline. The process has been stopped again.
    Line(Vec<u8>),
    OutOfTime,
    /// It used far more wall time than its clock, without being charged for it.
    Backstop,
    Exceeded(Limit),
    Ended(ExitStatus),
    /// It closed a pipe, but is still running.
    HungUp,
    /// It sent an overlong line, several lines, or a line before it had read the request.
    UnexpectedOutput,
}

#[derive(Debug)]
pub struct Exchange {
    pub end: TurnEnd,
    pub charged: Duration,
    /// The part of the credit that was given.
    pub credit: Duration,
    pub stack: Option<String>,
}

struct Transfer<'a> {
    unsent: &'a [u8],
    received: Vec<u8>,
    held_the_bot_up: bool,
}

impl Process {
    /// Sends the request, and lets the process run until it replies or has been charged
    /// `limit`. Up to `credit` of the turn is free: as much as `credit_claimed` finds in the reply.
    /// After any end but a line the process is dead.
    pub fn exchange(
        &mut self,
        request: &[u8],
        limit: Duration,
        credit: Duration,
        credit_claimed: fn(&[u8]) -> Duration,
        cancel: &Cancel,
    ) -> Result<Exchange> {
        self.stopwatch.begin_turn(credit);
        let end = match self.run_turn(request, limit, cancel)? {
            TurnEnd::HungUp => self.why_it_hung_up()?,
            end => end,
        };
        let credit = match &end {
            TurnEnd::Line(reply) if !credit.is_zero() => credit.min(credit_claimed(reply)),
            _ => credit,
        };
        self.stopwatch.lower_credit_to(credit);
        let charged = self.stopwatch.end_turn();
        let stack = matches!(end, TurnEnd::OutOfTime | TurnEnd::Backstop).then(|| {
            self.peak_memory = self.peak_memory();
            self.last_words(SHOW_STACK)
        });
        if !matches!(end, TurnEnd::Line(_)) {
            self.kill();
        }
        Ok(Exchange { end, charged, credit, stack })
    }

    /// Ends it as if its time had run out, so that it leaves what it would leave then. Gives its stack.
    pub fn end_with_notice(&mut self) -> String {
        self.last_words(SHOW_STACK)
    }

    fn run_turn(&mut self, request: &[u8], limit: Duration, cancel: &Cancel) -> Result<TurnEnd> {
        let mut transfer =
            Transfer { unsent: request, received: Vec::new(), held_the_bot_up: true };
        // A turn under `WAKING` is charged its CPU time whatever the waits were, so a run of
        // quick turns shares its readings of them.
        let lately = |now: Instant| now.checked_sub(WAKING).unwrap_or(now);
        let mut judge_wait = os::own_core_wait(lately(Instant::now()));
        let turn_start = Instant::now();
        let mut lap_start = turn_start;
        let (mut chores, mut starvation) = (Duration::ZERO, 0);
        // Written first, so that the bot wakes once, to a request that is already there.
        let mut end = self.send(&mut transfer);
        self.signal(Signal::SIGCONT);
        loop {
            cancel.check()?;
            let timeout = self.next_timeout(limit);
            if end.is_none() {
                end = self.wait_for_pipes(&mut transfer, timeout)?;
            }
            let now = Instant::now();
            let since = if now - turn_start < WAKING { lately(now) } else { now };
            let judge_wait_before = std::mem::replace(&mut judge_wait, os::own_core_wait(since));
            // The judge may have lost its core before it read the time, and the bot answered.
            end = end.or_else(|| self.receive(&mut transfer));
            if end.is_some() {
                self.signal(Signal::SIGSTOP);
            }
            let elapsed = now - std::mem::replace(&mut lap_start, now);
            self.unsampled += elapsed;
            self.stopwatch.record(Lap {
                elapsed,
                expected: timeout + chores,
                was_held_up: std::mem::take(&mut transfer.held_the_bot_up) || end.is_some(),
                judge_wait: judge_wait.saturating_sub(judge_wait_before),
                // CPU time is read first, since a bot that has run has already reported its wait.
                cpu_time: self.gauges.cpu_time(),
                main_wait: self.gauges.new_main_wait(since),
            });
            let turn = now - turn_start;
            self.placement.adapt_to(turn);
            if let Some(end) = end {
                return Ok(self.judge_finished_turn(limit, elapsed, turn).unwrap_or(end));
            }

            let chores_start = thread_cpu_time();
            if let Some(ending) = self.judge_running_turn(limit, timeout < SHORT_TICK) {
                return Ok(ending);
            }
            chores = Duration::ZERO;
            if self.watch.as_mut().is_some_and(|watch| watch.suspects_running(elapsed)) {
                chores += self.freeze();
                if let Some(limit) = self.disk_limit_passed() {
                    return Ok(TurnEnd::Exceeded(limit));
                }
                self.signal(Signal::SIGCONT);
                transfer.held_the_bot_up = true;
            }
            // Without the sandbox a child of the bot may hold its pipes open.
            if self.is(libc::WEXITED) {
                end = self.receive(&mut transfer).or(Some(TurnEnd::HungUp));
            }
            chores += thread_cpu_time().saturating_sub(chores_start);
            if self.stopwatch.starvation() > starvation {
                starvation += 1;
                if is_stalling(starvation)? {
                    return Ok(TurnEnd::Backstop);
                }
            }
        }
    }

    /// The timeout is in whole milliseconds, as `poll` takes it.
    fn next_timeout(&self, limit: Duration) -> Duration {
        let is_looking = self.watch.as_ref().is_some_and(|watch| watch.is_looking());
        let tick = if is_looking { SHORT_TICK } else { TICK.saturating_sub(self.unsampled) };
        let tick = if self.is_nearly_out_of(limit) { Duration::ZERO } else { tick };
        Duration::from_millis(tick.as_millis() as u64 + 1)
    }

    fn is_nearly_out_of(&self, limit: Duration) -> bool {
        self.stopwatch.turn_so_far() + LAST_MOMENTS > limit
    }

    fn judge_running_turn(&mut self, limit: Duration, was_brief: bool) -> Option<TurnEnd> {
        if was_brief && self.is_nearly_out_of(limit) {
            self.stopwatch.watch_closely();
        } else if self.unsampled < TICK && self.stopwatch.turn_so_far() < limit {
            return None;
        }
        self.unsampled = Duration::ZERO;
        self.peak_memory = self.peak_memory();
        let sample = self.gauges.sample();
        let excused = self.stopwatch.record_sample(sample, false);
        self.excused.iter_mut().for_each(|total| total.add(excused));
        if self.stopwatch.has_surely_used(limit, &sample) {
            return Some(TurnEnd::OutOfTime);
        }
        let backstop = self.stopwatch.hit_backstop().then_some(TurnEnd::Backstop);
        self.too_many_threads(sample.helpers).or(backstop)
    }

    /// Gives the ending that overrules the bot's reply, if there is one.
    fn judge_finished_turn(
        &mut self,
        limit: Duration,
        lap: Duration,
        turn: Duration,
    ) -> Option<TurnEnd> {
        let mut helpers = 0;
        if self.unsampled >= TICK || turn >= SHORT_TURN || self.stopwatch.turn_so_far() >= limit {
            self.unsampled = Duration::ZERO;
            let sample = self.gauges.sample();
            self.stopwatch.record_sample(sample, true);
            helpers = sample.helpers;
        }
        if self.stopwatch.turn_so_far() >= limit {
            return Some(TurnEnd::OutOfTime);
        }
        self.too_many_threads(helpers).or_else(|| {
            self.watch.as_mut()?.suspects_stopped(lap, turn).then(|| self.freeze())?;
            self.disk_limit_passed().map(TurnEnd::Exceeded)
        })
    }

    fn too_many_threads(&self, helpers: usize) -> Option<TurnEnd> {
        (helpers >= self.limits?.threads as usize).then_some(TurnEnd::Exceeded(Limit::Threads))
    }

    /// The bot must be stopped, since a running one can dodge or distort the count.
    fn disk_limit_passed(&mut self) -> Option<Limit> {
        self.watch.as_mut()?.look().unwrap_or(None)
    }

    fn wait_for_pipes(
        &mut self,
        transfer: &mut Transfer,
        timeout: Duration,
    ) -> Result<Option<TurnEnd>> {
        let replies = PollFd::new(self.replies.as_fd(), PollFlags::POLLIN);
        // A pipe that is not wanted gives its place to the replies, which are watched anyway.
        let mut pipes = [replies.clone(), replies.clone(), replies];
        if let Some(prints) = &self.prints {
            pipes[1] = PollFd::new(prints.as_fd(), PollFlags::POLLIN);
        }
        let is_sending = !transfer.unsent.is_empty();
        if is_sending {
            pipes[2] = PollFd::new(self.requests.as_fd(), PollFlags::POLLOUT);
        }
        match poll(
            &mut pipes[..2 + usize::from(is_sending)],
            PollTimeout::from(timeout.as_millis() as u16),
        ) {
            Err(Errno::EINTR) => return Ok(None),
            polled => polled.or_judge(|| "cannot wait for a bot".into())?,
        };
        let [can_receive, can_drain, can_send] = pipes.map(|pipe| pipe.any().unwrap_or(true));
        if can_drain {
            transfer.held_the_bot_up |= self.drain_prints() >= FULL_PIPE;
        }
        let sent = if can_send { self.send(transfer) } else { None };
        let received = if can_receive { self.receive(transfer) } else { None };
        Ok(received.or(sent))
    }

    fn send(&mut self, transfer: &mut Transfer) -> Option<TurnEnd> {
        if !transfer.unsent.is_empty() {
            match self.requests.write(transfer.unsent) {
                Ok(count) => transfer.unsent = &transfer.unsent[count..],
                Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                    return Some(TurnEnd::HungUp);
                }
                Err(_) => return None,
            }
            transfer.held_the_bot_up = true;
        }
        None
    }

    fn receive(&mut self, transfer: &mut Transfer) -> Option<TurnEnd> {
        let count = self.replies.read(&mut self.buffer).ok()?;
        let fresh = &self.buffer[..count];
        transfer.received.extend(fresh);
        match fresh.iter().position(|&byte| byte == b'\n') {
            _ if count == 0 => Some(TurnEnd::HungUp),
            _ if transfer.received.len() > LONGEST_REPLY => Some(TurnEnd::UnexpectedOutput),
            None => None,
            Some(at) if at + 1 < count || !transfer.unsent.is_empty() => {
                Some(TurnEnd::UnexpectedOutput)
            }
            Some(_) => {
                transfer.received.pop();
                Some(TurnEnd::Line(std::mem::take(&mut transfer.received)))
            }
        }
    }

    fn why_it_hung_up(&mut self) -> Result<TurnEnd> {
        self.freeze();
        if !self.is(libc::WEXITED) {
            return Ok(TurnEnd::HungUp);
        }
        let status = self.reap();
        if status.signal() == Some(libc::SIGKILL) && self.gauges.machine_ran_out_of_memory() {
            return Err(judge_error!(
                "this machine ran out of memory and the kernel killed a bot, so the game has no result. Free some memory, or lower --memory"
            ));
        }
        Ok(TurnEnd::Ended(status))
    }
}

/// Whether a turn that will not end is the bot's doing. The machine must be found free twice,
/// a backstop apart, since other processes may have only just stopped.
fn is_stalling(trial: u32) -> Result<bool> {
    match machine::is_swamped() {
        true => Err(judge_error!(
            "this machine is too busy to run a bot, so the game has no result. Try again when it is less busy"
        )),
        false => Ok(trial > 1),
    }
}
