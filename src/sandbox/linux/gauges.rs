//! What the kernel knows about a bot: its CPU time, waits for a core, threads and deleted files.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use nix::time::{ClockId, clock_getcpuclockid};
use nix::unistd::{Gid, Pid, Uid, setfsgid, setfsuid};

/// How long the calling thread has waited for a core, in all.
pub fn own_core_wait() -> Duration {
    thread_local! {
        static SCHEDSTAT: Option<File> = File::open("/proc/thread-self/schedstat").ok();
    }
    SCHEDSTAT.with(|file| file.as_ref().and_then(core_wait).unwrap_or_default())
}

fn core_wait(schedstat: &File) -> Option<Duration> {
    let mut line = [0; 80];
    let length = schedstat.read_at(&mut line, 0).ok()?;
    let nanoseconds = str::from_utf8(&line[..length]).ok()?.split(' ').nth(1)?;
    nanoseconds.parse().ok().map(Duration::from_nanos)
}

fn out_of_memory_kills() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// A reading that the kernel does not offer is zero.
pub struct Gauges {
    pid: Pid,
    owner: Option<(u32, u32)>,
    cpu_clock: Option<ClockId>,
    schedstat: Option<File>,
    main_wait: Duration,
    /// The other threads at the last survey, and how long each had waited.
    helpers: BTreeMap<i32, Duration>,
    kills_at_start: Option<u64>,
    _held_for_the_bot: Vec<OwnedFd>,
}

impl Gauges {
    pub fn new(pid: Pid, owner: Option<(u32, u32)>) -> Gauges {
        Gauges {
            pid,
            owner,
            cpu_clock: clock_getcpuclockid(pid).ok(),
            schedstat: File::open(format!("/proc/{pid}/schedstat")).ok(),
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
    pub fn new_main_wait(&mut self) -> Duration {
        let total = self.schedstat.as_ref().and_then(core_wait).unwrap_or(self.main_wait);
        total.saturating_sub(std::mem::replace(&mut self.main_wait, total))
    }

    fn thread(&self, id: i32) -> PathBuf {
        format!("/proc/{}/task/{id}", self.pid).into()
    }

    /// Lists the other threads afresh, and gives their waits for a core since the last call.
    pub fn survey_threads(&mut self) -> Duration {
        let before = std::mem::take(&mut self.helpers);
        let entries =
            fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        for id in ids.filter(|&id| id != self.pid.as_raw()) {
            let wait =
                File::open(self.thread(id).join("schedstat")).ok().as_ref().and_then(core_wait);
            self.helpers.insert(id, wait.unwrap_or_default());
        }
        let new_wait = |(id, wait): (&i32, &Duration)| {
            wait.saturating_sub(before.get(id).copied().unwrap_or_default())
        };
        self.helpers.iter().map(new_wait).sum()
    }

    /// As of the last survey.
    pub fn thread_count(&self) -> usize {
        self.helpers.len() + 1
    }

    /// The most address space that it has had, in bytes. A dead process has no such figure.
    pub fn peak_memory(&self) -> u64 {
        let status = fs::read(format!("/proc/{}/status", self.pid)).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("VmPeak:")?.split_whitespace().next()?.parse::<u64>().ok()
        });
        kilobytes.unwrap_or(0) << 10
    }

    /// Whether the main thread is on a core or queueing for one.
    pub fn is_runnable(&self) -> bool {
        let stat = fs::read(format!("/proc/{}/stat", self.pid)).unwrap_or_default();
        stat.rsplit(|&byte| byte == b')').next().is_some_and(|fields| fields.starts_with(b" R"))
    }

    /// A file that only a mapping keeps alive has no size that can be read, so it counts as
    /// `largest_file`.
    pub fn bytes_in_deleted_files(&self, home: &Path, largest_file: u64) -> u64 {
        // Once the main thread has ended, only the others show the descriptors.
        let threads = [self.pid.as_raw()].into_iter().chain(self.helpers.keys().copied());
        let measure = |id| {
            let measure = || deleted_files(&self.thread(id), home, largest_file);
            measure().or_else(|_| self.as_the_bot(measure)).ok().flatten()
        };
        threads.filter_map(measure).next().unwrap_or(0)
    }

    /// In a container root may lack CAP_SYS_PTRACE, and then sees into /proc only as its owner.
    fn as_the_bot<T>(&self, read: impl FnOnce() -> T) -> T {
        let Some((uid, gid)) = self.owner else { return read() };
        // Unlike the other ids, these two belong to the calling thread alone.
        let (own_gid, own_uid) = (setfsgid(Gid::from_raw(gid)), setfsuid(Uid::from_raw(uid)));
        let result = read();
        setfsuid(own_uid);
        setfsgid(own_gid);
        result
    }

    pub fn machine_ran_out_of_memory(&self) -> bool {
        out_of_memory_kills() > self.kills_at_start
    }
}

/// `None` if this thread has ended.
fn deleted_files(thread: &Path, home: &Path, largest_file: u64) -> io::Result<Option<u64>> {
    let mut maps = BufReader::with_capacity(1 << 15, File::open(thread.join("maps"))?);
    if maps.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut sizes = HashMap::new();
    for descriptor in fs::read_dir(thread.join("fd"))?.flatten() {
        if let Ok(about) = fs::metadata(descriptor.path())
            && about.is_file()
            && about.nlink() == 0
        {
            sizes.insert(about.ino(), about.len());
        }
    }
    let home = home.to_string_lossy();
    for line in maps.split(b'\n') {
        let line = line?;
        if let Some(mapping) = line.strip_suffix(b" (deleted)").map(String::from_utf8_lossy)
            && mapping.contains(&*home)
            && let Some(Ok(inode)) = mapping.split(' ').nth(4).map(str::parse)
        {
            sizes.entry(inode).or_insert(largest_file);
        }
    }
    Ok(Some(sizes.values().sum()))
}
