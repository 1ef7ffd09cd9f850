//! Keeps a judge's thread and its bots on one core while they trade quick turns.
//!
//! They never run at once, and waking another core costs more than such a turn: on a virtual
//! machine it can triple what a bot is charged. One slow turn sets them all free again, so a
//! bot that thinks, or a core that others want, is left to the scheduler.

use std::cell::Cell;
use std::time::Duration;

use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::unistd::Pid;

use super::niceness::Niceness;

const QUICK: Duration = Duration::from_millis(1);
const STREAK_BEFORE_SHARING: u32 = 32;
const THIS_THREAD: Pid = Pid::from_raw(0);

thread_local! {
    static STREAK: Cell<u32> = const { Cell::new(0) };
    static SHARED: Cell<Option<usize>> = const { Cell::new(None) };
    static ALLOWED: Option<CpuSet> = sched_getaffinity(THIS_THREAD).ok();
}

/// A failure is ignored, since it costs only speed.
fn confine(who: Pid, core: Option<usize>) {
    let Some(mut cores) = ALLOWED.with(|allowed| *allowed) else { return };
    if let Some(core) = core {
        cores = CpuSet::new();
        let _ = cores.set(core);
    }
    let _ = sched_setaffinity(who, &cores);
}

/// This must also be called before a fork, since a child inherits its parent's cores.
pub fn stop_sharing_core() {
    STREAK.set(0);
    if SHARED.take().is_some() {
        confine(THIS_THREAD, None);
    }
}

/// Pins this thread for good, with every thread and process that it starts.
pub fn stay_on_this_core() {
    confine(THIS_THREAD, sched_getcpu().ok());
}

pub struct Placement {
    pid: Pid,
    core: Option<usize>,
    niceness: Niceness,
}

impl Placement {
    pub fn new(pid: Pid, has_own_session: bool) -> Placement {
        Placement { pid, core: None, niceness: Niceness::pass_on(pid, has_own_session) }
    }

    /// Takes the length of a turn, or of the part of one that has passed.
    pub fn adapt_to(&mut self, turn: Duration) {
        STREAK.set(STREAK.get().saturating_add(1));
        if turn > QUICK {
            self.niceness.reach_session();
            stop_sharing_core();
        } else if STREAK.get() == STREAK_BEFORE_SHARING {
            SHARED.set(sched_getcpu().ok());
            confine(THIS_THREAD, SHARED.get());
        }
        if self.core != SHARED.get() {
            self.core = SHARED.get();
            confine(self.pid, self.core);
        }
    }
}
