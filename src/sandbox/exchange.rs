//! One request and its reply: the only time at which a bot runs.

use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::Signal;

use super::stopwatch::Lap;
use super::watch::{Limit, Unsteady};
use super::{Process, os, signals};
use crate::error::{Blame, Error, Result};

const LONGEST_REPLY: usize = 1 << 16;
/// The longest wait, and the bot's running time between two looks at its disk and threads.
const TICK: Duration = Duration::from_millis(20);
/// A shorter turn cannot write much, and a look would cost more than the turn.
const TURN_WORTH_A_LOOK: Duration = Duration::from_millis(2);
/// How far past its flag a bot may seem to be while it queues for a core.
const QUEUE_GRACE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub enum Outcome {
    /// Without its newline. The process is stopped again.
    Line(Vec<u8>),
    OutOfTime,
    /// It used far more wall time than its clock, without being charged for it.
    Backstop,
    Exceeded(Limit),
    Ended(ExitStatus),
    /// It closed a pipe, and lives on.
    HungUp,
    /// It sent an overlong line, several lines, or a line before it had read the request.
    Babbled,
}

#[derive(Debug)]
pub struct Exchange {
    pub outcome: Outcome,
    pub charged: Duration,
}

struct Transfer<'a> {
    unsent: &'a [u8],
    received: Vec<u8>,
    had_traffic: bool,
}

impl Process {
    /// Sends the request, and lets the process run until it replies or has been charged
    /// `limit`. After any outcome but a line the process is dead.
    pub fn exchange(&mut self, request: &[u8], limit: Duration) -> Result<Exchange> {
        let outcome = match self.run_turn(request, limit)? {
            Outcome::HungUp => self.why_it_hung_up()?,
            outcome => outcome,
        };
        if !matches!(outcome, Outcome::Line(_)) {
            self.kill();
        }
        Ok(Exchange { outcome, charged: self.stopwatch.end_turn() })
    }

    fn run_turn(&mut self, request: &[u8], limit: Duration) -> Result<Outcome> {
        let mut transfer = Transfer { unsent: request, received: Vec::new(), had_traffic: false };
        let mut judge_wait = os::own_core_wait();
        let turn_start = Instant::now();
        let mut lap_start = turn_start;
        // Written first, so that the bot wakes once, to a request that is already there.
        let mut outcome = self.send(&mut transfer);
        self.signal(Signal::SIGCONT);
        loop {
            signals::check()?;
            let chores = lap_start.elapsed();
            let left = limit.saturating_sub(self.stopwatch.turn_so_far());
            let timeout = Duration::from_millis(
                left.min(TICK - Duration::from_millis(1)).as_millis() as u64 + 1,
            );
            if outcome.is_none() {
                outcome = self.wait_for_pipes(&mut transfer, timeout)?;
            }
            let now = Instant::now();
            let judge_wait_before = std::mem::replace(&mut judge_wait, os::own_core_wait());
            if outcome.is_some() {
                self.signal(Signal::SIGSTOP);
            }
            let elapsed = now - std::mem::replace(&mut lap_start, now);
            self.unwatched += elapsed;
            let should_look = self.unwatched >= TICK
                || (outcome.is_some() && now - turn_start >= TURN_WORTH_A_LOOK);
            let cpu_before = self.stopwatch.unpaid_cpu();
            self.stopwatch.record(Lap {
                elapsed,
                timeout,
                had_traffic: std::mem::take(&mut transfer.had_traffic),
                judge_delay: chores.max(judge_wait.saturating_sub(judge_wait_before)),
                main_wait: self.gauges.new_main_wait(),
                helpers_wait: if should_look {
                    self.gauges.survey_threads()
                } else {
                    Duration::ZERO
                },
                cpu_time: self.gauges.cpu_time(),
            });
            self.placement.adapt_to(now - turn_start);
            let has_run = self.stopwatch.unpaid_cpu() > cpu_before;
            if self.stopwatch.turn_so_far() >= limit
                && (outcome.is_some() || self.flag_has_surely_fallen(limit, has_run))
            {
                return Ok(Outcome::OutOfTime);
            }
            if should_look {
                self.unwatched = Duration::ZERO;
                if outcome.is_none() {
                    self.peak_memory = self.peak_memory();
                }
                if let Some(limit) = self.look(outcome.is_none()) {
                    return Ok(Outcome::Exceeded(limit));
                }
                // Without the sandbox a child of the bot may hold its pipes open.
                if outcome.is_none() && self.is(libc::WEXITED) {
                    outcome = self.receive(&mut transfer).or(Some(Outcome::HungUp));
                }
            }
            if let Some(outcome) = outcome {
                return Ok(outcome);
            }
            if self.stopwatch.hit_backstop() && !self.gauges.is_runnable() {
                return Ok(Outcome::Backstop);
            }
            if self.stopwatch.is_starved() {
                return Err(Error::Judge(
                    "this machine is too busy to run a bot, so the game has no result. Try again when it is quieter".into(),
                ));
            }
        }
    }

    /// The kernel reports a wait for a core only once it is over, so a bot that is queueing
    /// now may be owed time.
    fn flag_has_surely_fallen(&self, limit: Duration, has_run: bool) -> bool {
        self.stopwatch.unpaid_cpu() >= limit
            || (has_run && self.stopwatch.turn_so_far() >= limit + QUEUE_GRACE)
            || !self.gauges.is_runnable()
    }

    fn wait_for_pipes(
        &mut self,
        transfer: &mut Transfer,
        timeout: Duration,
    ) -> Result<Option<Outcome>> {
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
            transfer.had_traffic |= self.drain_prints();
        }
        let sent = if can_send { self.send(transfer) } else { None };
        let received = if can_receive { self.receive(transfer) } else { None };
        Ok(received.or(sent))
    }

    fn send(&mut self, transfer: &mut Transfer) -> Option<Outcome> {
        if !transfer.unsent.is_empty() {
            match self.requests.write(transfer.unsent) {
                Ok(count) => transfer.unsent = &transfer.unsent[count..],
                Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                    return Some(Outcome::HungUp);
                }
                Err(_) => return None,
            }
            transfer.had_traffic = true;
        }
        None
    }

    fn receive(&mut self, transfer: &mut Transfer) -> Option<Outcome> {
        let count = self.replies.read(&mut self.buffer).ok()?;
        let fresh = &self.buffer[..count];
        transfer.had_traffic = true;
        transfer.received.extend(fresh);
        match fresh.iter().position(|&byte| byte == b'\n') {
            _ if count == 0 => Some(Outcome::HungUp),
            _ if transfer.received.len() > LONGEST_REPLY => Some(Outcome::Babbled),
            None => None,
            Some(at) if at + 1 < count || !transfer.unsent.is_empty() => Some(Outcome::Babbled),
            Some(_) => {
                transfer.received.pop();
                Some(Outcome::Line(std::mem::take(&mut transfer.received)))
            }
        }
    }

    /// A running bot can dodge or distort a count, so only a stopped one is found guilty.
    fn look(&self, should_resume: bool) -> Option<Limit> {
        let watch = self.watch.as_ref()?;
        let exceeded = match watch.exceeded(self.home(), &self.gauges) {
            Ok(None) => return None,
            Ok(Some(Limit::Threads)) => return Some(Limit::Threads),
            Ok(Some(_)) | Err(Unsteady) => {
                self.freeze();
                watch.exceeded(self.home(), &self.gauges).unwrap_or(None)
            }
        };
        if should_resume {
            self.signal(Signal::SIGCONT);
        }
        exceeded
    }

    fn why_it_hung_up(&mut self) -> Result<Outcome> {
        self.freeze();
        if !self.is(libc::WEXITED) {
            return Ok(Outcome::HungUp);
        }
        let status = self.reap();
        if status.signal() == Some(libc::SIGKILL) && self.gauges.machine_ran_out_of_memory() {
            return Err(Error::Judge(
                "this machine ran out of memory and the kernel killed a bot, so the game has no result. Free some memory, or lower --memory".into(),
            ));
        }
        Ok(Outcome::Ended(status))
    }
}
