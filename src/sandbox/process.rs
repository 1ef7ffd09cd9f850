//! One live bot process: its pipes, its folder, and the signals that stop and end it.

use std::io::{self, Read};
use std::marker::PhantomData;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, ExitStatus};
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use wait_timeout::ChildExt;

use super::launch::{self, Limits, Program};
use super::log::Log;
use super::os::{Gauges, Placement, stop_sharing_core};
use super::stopwatch::Stopwatch;
use super::watch::Watch;
use super::{Mode, PrivateDir, Sandbox};
use crate::error::{Blame, Result};
use crate::rules::ClockKind;

/// How long a process may take to obey a signal that it cannot refuse.
const PATIENCE: Duration = Duration::from_secs(10);
const PIPE_BYTES: usize = 1 << 16;

pub struct Process {
    child: Child,
    pub(super) requests: ChildStdin,
    pub(super) replies: ChildStdout,
    /// `None` once the bot has closed it.
    pub(super) prints: Option<ChildStderr>,
    pub(super) gauges: Gauges,
    pub(super) placement: Placement,
    pub(super) stopwatch: Stopwatch,
    /// `None` with the sandbox off.
    pub(super) watch: Option<Watch>,
    /// Its running time since the watch last looked.
    pub(super) unwatched: Duration,
    /// As of the last look.
    pub(super) peak_memory: u64,
    pub(super) buffer: Box<[u8]>,
    log: Log,
    owner: Option<(u32, u32)>,
    is_reaped: bool,
    home: PrivateDir,
    /// The kernel kills the bot when the thread that started it ends, so it stays there.
    _same_thread: PhantomData<*const ()>,
}

impl Process {
    /// Starts the program in `home`, which it owns from now on.
    pub fn spawn(
        sandbox: &Sandbox,
        program: &Program,
        home: PrivateDir,
        limits: Limits,
    ) -> Result<Process> {
        let failure = || {
            format!(
                "cannot start {}; `sylver-judge doctor` may say why",
                program.executable.display()
            )
        };
        stop_sharing_core();
        let mut child = launch::spawn(sandbox, program, home.path(), limits).or_judge(failure)?;
        let pid = Pid::from_raw(child.id() as _);
        let owner = sandbox.jail.owner(pid);
        let process = Process {
            requests: child.stdin.take().expect("stdin is piped"),
            replies: child.stdout.take().expect("stdout is piped"),
            prints: child.stderr.take(),
            child,
            gauges: Gauges::new(pid, owner),
            placement: Placement::new(pid),
            stopwatch: Stopwatch::default(),
            watch: (sandbox.mode != Mode::Off).then(|| Watch::new(limits)),
            unwatched: Duration::ZERO,
            peak_memory: 0,
            buffer: vec![0; PIPE_BYTES].into(),
            log: Log::default(),
            owner,
            is_reaped: false,
            home,
            _same_thread: PhantomData,
        };
        let prints = process.prints.iter().map(AsFd::as_fd);
        for pipe in prints.chain([process.requests.as_fd(), process.replies.as_fd()]) {
            fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).or_judge(failure)?;
        }
        Ok(process)
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Gives the process what has been put in its folder, which does not count as its disk use.
    pub fn hand_over_home(&mut self) -> io::Result<()> {
        if let (Some(prints), Some((uid, gid))) = (&self.prints, self.owner) {
            // So that it can open /dev/stderr.
            std::os::unix::fs::fchown(prints, Some(uid), Some(gid))?;
        }
        match &mut self.watch {
            Some(watch) => watch.accept_contents(self.home.path(), self.owner),
            None => Ok(()),
        }
    }

    /// Starts charging afresh. `allowance` sizes the backstops in wall time.
    pub fn reset_clock(&mut self, kind: ClockKind, allowance: Duration) {
        self.stopwatch = Stopwatch::new(kind, allowance, self.gauges.cpu_time());
    }

    pub fn peak_memory(&self) -> u64 {
        self.peak_memory.max(self.gauges.peak_memory())
    }

    /// What it printed since the last call.
    pub fn take_output(&mut self) -> String {
        let output = self.peek_output();
        self.log = Log::default();
        output
    }

    pub fn peek_output(&mut self) -> String {
        // A pipe holds 1 MB at most, and only an unsandboxed helper could still be filling it.
        for _ in 0..16 {
            if !self.drain_prints() {
                break;
            }
        }
        self.log.text()
    }

    /// Whether anything was read.
    pub(super) fn drain_prints(&mut self) -> bool {
        let Some(prints) = &mut self.prints else { return false };
        match prints.read(&mut self.buffer) {
            Ok(0) => self.prints = None,
            Ok(count) => {
                self.log.push(&self.buffer[..count]);
                return true;
            }
            Err(_) => {}
        }
        false
    }

    /// To its whole process group. Until it is reaped its id cannot pass to another process.
    pub(super) fn signal(&self, signal: Signal) {
        if !self.is_reaped {
            let _ = killpg(Pid::from_raw(self.child.id() as _), signal);
        }
    }

    /// Whether it is in one of these states (`WEXITED`, `WSTOPPED`), without reaping it.
    pub(super) fn is(&self, states: libc::c_int) -> bool {
        // SAFETY: all zeros is a valid siginfo_t, and waitid writes only into it.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            let options = states | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(libc::P_PID, self.child.id() as _, &mut info, options) == 0
                && info.si_signo != 0
        }
    }

    /// Stops it, and waits until it has stopped or died.
    pub(super) fn freeze(&self) {
        self.signal(Signal::SIGSTOP);
        let started = Instant::now();
        while !self.is(libc::WEXITED | libc::WSTOPPED) && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// Starts its death without waiting for it.
    pub fn kill(&self) {
        self.signal(Signal::SIGKILL);
    }

    pub(super) fn reap(&mut self) -> ExitStatus {
        self.kill();
        self.is_reaped = true;
        let status = self.child.wait_timeout(PATIENCE).ok().flatten();
        status.unwrap_or(ExitStatus::from_raw(libc::SIGKILL))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        stop_sharing_core();
        self.reap();
    }
}
