//! Bounded waits on children that are not playing a game.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use wait_timeout::ChildExt;

use super::os;
use crate::cancel::Cancel;

/// Runs a trusted program outside the sandbox.
/// `None` if it had to be killed, because its time ran out or the judge was interrupted.
pub fn run_helper(
    command: &mut Command,
    patience: Duration,
    cancel: &Cancel,
) -> io::Result<Option<ExitStatus>> {
    let judge = Pid::this();
    // One that outlived a killed judge could write its folder anew, after the next run removed it.
    // SAFETY: the closure only makes system calls.
    unsafe { command.pre_exec(move || os::die_with(judge)) };
    let mut child = command.stdin(Stdio::null()).spawn()?;
    let started = Instant::now();
    while started.elapsed() < patience && !cancel.is_cancelled() {
        if let Some(status) = child.wait_timeout(Duration::from_millis(100))? {
            return Ok(Some(status));
        }
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

/// Whether an abandoned child of this process dies soon. It is killed if not, and reaped.
pub fn dies_by_itself(pid: i32) -> bool {
    let pid = Pid::from_raw(pid);
    for _ in 0..200 {
        match waitpid(pid, Some(WaitPidFlag::WNOHANG)) {
            Ok(WaitStatus::StillAlive) => std::thread::sleep(Duration::from_millis(10)),
            ending => return ending.is_ok(),
        }
    }
    let _ = kill(pid, Signal::SIGKILL).and_then(|()| waitpid(pid, None));
    false
}
