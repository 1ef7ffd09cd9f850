//! What the kernel knows about a bot: its CPU time, its threads, and their waits for a core.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::time::{ClockId, clock_getcpuclockid};
use nix::unistd::{Pid, SysconfVar, sysconf};
use procfs::FromRead;
use procfs::process::{Schedstat, Stat, Status};

use crate::sandbox::machine::{ClockFlaw, thread_cpu_time};
use crate::sandbox::stopwatch::ThreadSample;

const OWN_SCHEDSTAT: &str = "/proc/thread-self/schedstat";

pub fn clock_flaw() -> Option<ClockFlaw> {
    // A kernel that has the file, but keeps no figures, fills it with zeros.
    if Schedstat::from_file(OWN_SCHEDSTAT).is_ok_and(|figures| figures.pcount > 0) {
        let cores = sysconf(SysconfVar::_NPROCESSORS_ONLN).ok().flatten().unwrap_or(1);
        let quota = super::cgroups::cpu_quota().filter(|&quota| quota < cores as f64);
        return quota.map(ClockFlaw::Quota);
    }
    let stands_still = |_| {
        let (started, cpu_time) = (Instant::now(), thread_cpu_time());
        while started.elapsed() < Duration::from_micros(50) {}
        thread_cpu_time() == cpu_time
    };
    Some(if (0..8).any(stands_still) {
        ClockFlaw::NoWaitsAndSampledCpu
    } else {
        ClockFlaw::NoWaits
    })
}

/// How long the calling thread has waited for a core, in all. A reading from `since` on will do.
pub fn own_core_wait(since: Instant) -> Duration {
    thread_local! {
        static OWN: RefCell<Waits> = RefCell::new(Waits::new(OWN_SCHEDSTAT));
    }
    OWN.with_borrow_mut(|waits| waits.total(since))
}

/// One thread's waits for a core. The file is kept open, since it may be read on every turn.
struct Waits {
    schedstat: Option<File>,
    total: Duration,
    read_at: Option<Instant>,
}

impl Waits {
    fn new(schedstat: impl AsRef<Path>) -> Waits {
        Waits { schedstat: File::open(schedstat).ok(), total: Duration::ZERO, read_at: None }
    }

    fn total(&mut self, since: Instant) -> Duration {
        if self.read_at.is_none_or(|read_at| read_at < since) {
            self.read_at = Some(Instant::now());
            self.total = self.schedstat.as_ref().and_then(core_wait).unwrap_or(self.total);
        }
        self.total
    }
}

fn core_wait(schedstat: &File) -> Option<Duration> {
    let mut line = [0; 80];
    let length = schedstat.read_at(&mut line, 0).ok()?;
    Some(Duration::from_nanos(Schedstat::from_read(&line[..length]).ok()?.run_delay))
}

/// This avoids `procfs`, whose map of all the figures is too slow to make for every bot.
fn out_of_memory_kills() -> Option<i64> {
    let figures = fs::read_to_string("/proc/vmstat").ok()?;
    figures.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// A reading that the kernel does not offer is zero.
pub struct Gauges {
    pid: Pid,
    cpu_clock: Option<ClockId>,
    main_waits: Waits,
    main_wait: Duration,
    /// The other threads at the last sample, and how long each had waited.
    helpers: BTreeMap<i32, Duration>,
    kills_at_start: Option<i64>,
    _held_for_the_bot: Vec<OwnedFd>,
}

impl Gauges {
    pub fn new(pid: Pid) -> Gauges {
        Gauges {
            pid,
            cpu_clock: clock_getcpuclockid(pid).ok(),
            main_waits: Waits::new(format!("/proc/{pid}/schedstat")),
            main_wait: Duration::ZERO,
            helpers: BTreeMap::new(),
            kills_at_start: out_of_memory_kills(),
            _held_for_the_bot: super::files::hold_proc_files(pid),
        }
    }

    pub fn cpu_time(&self) -> Duration {
        self.cpu_clock.and_then(|clock| clock.now().ok()).map(Duration::from).unwrap_or_default()
    }

    /// How long the main thread has waited for a core since the last call.
    pub fn new_main_wait(&mut self, since: Instant) -> Duration {
        let total = self.main_waits.total(since);
        total.saturating_sub(std::mem::replace(&mut self.main_wait, total))
    }

    /// Lists the threads afresh. Each one's state is read before its wait, so that a thread
    /// which is found asleep has no wait left to report.
    pub fn sample(&mut self) -> ThreadSample {
        let before = std::mem::take(&mut self.helpers);
        let mut sample = ThreadSample::default();
        for thread in
            fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten().flatten()
        {
            let Some(Ok(id)) = thread.file_name().to_str().map(str::parse) else { continue };
            sample.is_runnable = sample.is_runnable
                || Stat::from_file(thread.path().join("stat")).is_ok_and(|stat| stat.state == 'R');
            if id != self.pid.as_raw() {
                let schedstat = File::open(thread.path().join("schedstat")).ok();
                let total = schedstat.as_ref().and_then(core_wait).unwrap_or_default();
                let wait = total.saturating_sub(before.get(&id).copied().unwrap_or_default());
                sample.longest_helper_wait = sample.longest_helper_wait.max(wait);
                sample.total_helper_wait += wait;
                self.helpers.insert(id, total);
            }
        }
        let main_wait = self.new_main_wait(Instant::now());
        ThreadSample { helpers: self.helpers.len(), main_wait, ..sample }
    }

    /// The most address space that it has had, in bytes. A dead process has no such figure.
    pub fn peak_memory(&self) -> u64 {
        let status = fs::read(format!("/proc/{}/status", self.pid)).unwrap_or_default();
        // A bot can give its process a name that is not text.
        let status = Status::from_read(String::from_utf8_lossy(&status).as_bytes());
        status.ok().and_then(|status| status.vmpeak).unwrap_or(0) << 10
    }

    pub fn machine_ran_out_of_memory(&self) -> bool {
        out_of_memory_kills() > self.kills_at_start
    }
}
