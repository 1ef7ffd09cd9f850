//! One live bot process: its pipes, its folder, and the signals that stop and end it.

use std::io::{self, Read};
use std::marker::PhantomData;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use wait_timeout::ChildExt;

use super::disk::Meter;
use super::excused::ExcusedTime;
use super::launch::{self, Program};
use super::limits::Limits;
use super::log::Log;
use super::os::{DeletedFiles, Gauges, Placement, Tether, signal_main_thread, stop_sharing_core};
use super::stopwatch::Stopwatch;
use super::watch::Watch;
use super::{Mode, PrivateDir, Sandbox};
use crate::error::{Blame, Result};
use crate::rules::ClockKind;

/// How long a process may take to obey a signal that it cannot refuse.
const PATIENCE: Duration = Duration::from_secs(10);
const PIPE_BYTES: usize = 1 << 16;

pub(super) struct Pipes {
    pub requests: ChildStdin,
    pub replies: ChildStdout,
    pub prints: ChildStderr,
}

/// A child of the judge's that nothing watches yet.
pub(super) struct Started {
    pub pid: Pid,
    /// It is `None` for a process that was forked from a template.
    pub child: Option<Child>,
    pub pipes: Pipes,
    pub has_own_group: bool,
}

pub struct Process {
    pid: Pid,
    child: Option<Child>,
    pub(super) requests: ChildStdin,
    pub(super) replies: ChildStdout,
    /// The pipe that it prints to, until the bot closes it.
    pub(super) prints: Option<ChildStderr>,
    pub(super) gauges: Gauges,
    pub(super) placement: Placement,
    pub(super) stopwatch: Stopwatch,
    /// Tells the bot how much time it was not charged for. It is set once the bot has its folder.
    pub(super) excused: Option<ExcusedTime>,
    pub(super) limits: Option<Limits>,
    /// The watch on its disk use. It starts with the folder, unless the sandbox is off.
    pub(super) watch: Option<Watch>,
    /// Its running time since its threads were last sampled.
    pub(super) unsampled: Duration,
    /// This was read at the last sample.
    pub(super) peak_memory: u64,
    pub(super) buffer: Box<[u8]>,
    log: Log,
    owner: Option<(u32, u32)>,
    tether: Option<Tether>,
    has_own_group: bool,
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
        let executable = program.executable.display();
        let failure = || format!("cannot start {executable}; `sylver-judge doctor` may say why");
        stop_sharing_core();
        let rlimits = sandbox.rlimits(&limits);
        let layers =
            sandbox.confinement.layers(home.path(), rlimits, limits.threads).or_judge(failure)?;
        let mut child = launch::command(sandbox, program, home.path(), layers, Stdio::piped())
            .and_then(|mut command| command.spawn())
            .or_judge(failure)?;
        let pipes = Pipes {
            requests: child.stdin.take().expect("stdin is piped"),
            replies: child.stdout.take().expect("stdout is piped"),
            prints: child.stderr.take().expect("stderr is piped"),
        };
        let (pid, has_own_group) = (Pid::from_raw(child.id() as _), program.has_own_group());
        let started = Started { pid, child: Some(child), pipes, has_own_group };
        Process::supervise(sandbox, started, home, limits).or_judge(failure)
    }

    pub(super) fn supervise(
        sandbox: &Sandbox,
        Started { pid, child, pipes, has_own_group }: Started,
        home: PrivateDir,
        limits: Limits,
    ) -> io::Result<Process> {
        let mut process = Process {
            pid,
            child,
            requests: pipes.requests,
            replies: pipes.replies,
            prints: Some(pipes.prints),
            gauges: Gauges::new(pid),
            placement: Placement::new(pid, has_own_group),
            stopwatch: Stopwatch::default(),
            excused: None,
            limits: (sandbox.mode != Mode::Off).then_some(limits),
            watch: None,
            unsampled: Duration::ZERO,
            peak_memory: 0,
            buffer: vec![0; PIPE_BYTES].into(),
            log: Log::default(),
            owner: sandbox.confinement.owner(pid),
            tether: None,
            has_own_group,
            is_reaped: false,
            home,
            _same_thread: PhantomData,
        };
        process.tether = Some(Tether::new(pid)?);
        let prints = process.prints.iter().map(AsFd::as_fd);
        for pipe in prints.chain([process.requests.as_fd(), process.replies.as_fd()]) {
            fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        Ok(process)
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Gives the process what has been put in its folder, which does not count as its disk use.
    pub fn hand_over_home(&mut self) -> io::Result<()> {
        if let (Some(prints), Some((uid, gid))) = (&self.prints, self.owner) {
            // This only lets it open /dev/stderr, so it does not matter that gVisor refuses it.
            let _ = std::os::unix::fs::fchown(prints, Some(uid), Some(gid));
        }
        if let Some(limits) = self.limits {
            let deleted = DeletedFiles::new(self.pid, self.owner);
            let meter = Meter::hand_over(self.home(), self.owner, deleted, limits.disk)?;
            self.watch = Some(Watch::new(meter));
        }
        self.excused = Some(ExcusedTime::in_folder(self.home())?);
        Ok(())
    }

    pub fn is_forked(&self) -> bool {
        self.child.is_none()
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
        self.drain_all_prints();
        self.log.text()
    }

    fn drain_all_prints(&mut self) {
        // A pipe holds 1 MB at most, and only an unsandboxed helper could still be filling it.
        for _ in 0..16 {
            if self.drain_prints() == 0 {
                break;
            }
        }
    }

    pub(super) fn drain_prints(&mut self) -> usize {
        let Some(prints) = &mut self.prints else { return 0 };
        match prints.read(&mut self.buffer) {
            Ok(0) => self.prints = None,
            Ok(count) => {
                self.log.push(&self.buffer[..count]);
                return count;
            }
            Err(_) => {}
        }
        0
    }

    /// What it prints on this signal, which it is expected to die of. Its turn is over, and it
    /// gets only a moment, or a little longer while it queues for a core.
    pub(super) fn last_words(&mut self, signal: Signal) -> String {
        const MOMENT: Duration = Duration::from_millis(50);
        const LONGEST: Duration = Duration::from_secs(2);
        self.signal(Signal::SIGSTOP);
        self.drain_all_prints();
        let log = std::mem::take(&mut self.log);
        let (started, cpu_time) = (Instant::now(), self.gauges.cpu_time());
        if !self.is_reaped {
            signal_main_thread(self.pid, signal);
        }
        self.signal(Signal::SIGCONT);
        while !self.is(libc::WEXITED)
            && self.gauges.cpu_time().saturating_sub(cpu_time) < MOMENT
            && started.elapsed() < LONGEST
            && (started.elapsed() < MOMENT || self.gauges.sample().is_runnable)
        {
            if self.drain_prints() == 0 {
                std::thread::sleep(Duration::from_micros(500));
            }
        }
        self.kill();
        self.drain_all_prints();
        std::mem::replace(&mut self.log, log).text()
    }

    /// Signals its whole process group. Its id cannot pass to another process until it is reaped.
    pub(super) fn signal(&self, signal: Signal) {
        if !self.is_reaped {
            let _ = match self.has_own_group {
                true => killpg(self.pid, signal),
                false => kill(self.pid, signal),
            };
        }
    }

    /// Whether it is in one of these states (`WEXITED`, `WSTOPPED`), without reaping it.
    pub(super) fn is(&self, states: libc::c_int) -> bool {
        // SAFETY: all zeros is a valid siginfo_t, and waitid writes only into it.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            let options = states | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(libc::P_PID, self.pid.as_raw() as _, &mut info, options) == 0
                && info.si_signo != 0
        }
    }

    /// Stops it, and waits until it has stopped or died. Gives the time that it meant to sleep.
    pub(super) fn freeze(&self) -> Duration {
        const NAP: Duration = Duration::from_micros(200);
        self.signal(Signal::SIGSTOP);
        let (started, mut napped) = (Instant::now(), Duration::ZERO);
        while !self.is(libc::WEXITED | libc::WSTOPPED) && started.elapsed() < PATIENCE {
            std::thread::sleep(NAP);
            // Timers are slack, so a short nap can take twice as long.
            napped += 2 * NAP;
        }
        napped
    }

    pub fn kill(&self) {
        self.signal(Signal::SIGKILL);
    }

    pub(super) fn reap(&mut self) -> ExitStatus {
        self.kill();
        // Both of these use its pid, which another process may soon get.
        (self.watch, self.tether) = (None, None);
        let status = match &mut self.child {
            _ if self.is_reaped => None,
            Some(child) => child.wait_timeout(PATIENCE).ok().flatten(),
            None => self.reap_fork(),
        };
        self.is_reaped = true;
        status.unwrap_or(ExitStatus::from_raw(libc::SIGKILL))
    }

    /// Reaps its whole group, since without the sandbox it may have children that the judge adopts.
    fn reap_fork(&self) -> Option<ExitStatus> {
        let (started, mut status, mut own) = (Instant::now(), 0, None);
        while started.elapsed() < PATIENCE {
            // SAFETY: it writes only into `status`.
            match unsafe { libc::waitpid(-self.pid.as_raw(), &mut status, libc::WNOHANG) } {
                ..0 => break,
                0 => std::thread::sleep(Duration::from_micros(50)),
                pid if pid == self.pid.as_raw() => own = Some(ExitStatus::from_raw(status)),
                _ => {}
            }
        }
        own
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        stop_sharing_core();
        self.reap();
    }
}
