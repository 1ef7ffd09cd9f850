//! A trusted interpreter from which bots' processes are forked, as `template.py` does it.
//!
//! It runs under layers of its own, just wide enough for its forks to put on a bot's.

use std::fs::File;
use std::io::{self, IoSlice, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal, killpg};
use nix::sys::socket::{
    AddressFamily, ControlMessage, MsgFlags, SockFlag, SockType, sendmsg, socketpair,
};
use nix::sys::wait::{Id, WaitPidFlag, waitid, waitpid};
use nix::unistd::Pid;

use super::seccomp::{Filter, Role};
use super::user::RunAs;
use super::{Layers, files, stop_sharing_core};
use crate::cancel::Cancel;
use crate::error::{Blame, Result};
use crate::sandbox::launch::{self, Program};
use crate::sandbox::process::{Pipes, Started};
use crate::sandbox::{Limits, PrivateDir, Process, Sandbox};

/// How long a spare process may take to accept an order. One is nearly always waiting.
const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_ANSWER: usize = 1 << 20;

pub struct Template {
    /// The template leads the process group of its spare processes.
    pid: Pid,
    orders: File,
    filter: Option<Filter>,
    _home: PrivateDir,
}

impl Template {
    /// It dies with the judge. `scratch` holds the homes of all its forks.
    pub fn start(
        sandbox: &Sandbox,
        program: &Program,
        home: PrivateDir,
        scratch: &Path,
        limits: Limits,
    ) -> io::Result<Template> {
        nix::sys::prctl::set_child_subreaper(true)?;
        let confinement = &sandbox.confinement;
        let filter = |role| confinement.filter.as_ref().map(|_| Filter::compile(role)).transpose();
        let layers = Layers {
            judge: Pid::this(),
            rlimits: sandbox.rlimits(&limits),
            is_fork: false,
            threads: limits.threads,
            // Root stays root here, since each fork takes another uid.
            user: confinement.user.filter(|&user| user == RunAs::Judge),
            ruleset: confinement
                .files
                .as_ref()
                .map(|files| files.template_ruleset(scratch))
                .transpose()?,
            filter: filter(Role::Template)?,
        };
        let filter = filter(Role::Fork)?;
        let (orders, far_end) =
            socketpair(AddressFamily::Unix, SockType::SeqPacket, None, SockFlag::SOCK_CLOEXEC)?;
        let command = launch::command(sandbox, program, home.path(), layers, far_end.into())?;
        let pid = spawn_on_lasting_thread(command)?;
        Ok(Template { pid, orders: orders.into(), filter, _home: home })
    }

    /// Gives its answer to the first order, or `None` if it died or took too long.
    pub fn ask(
        &self,
        order: &[u8],
        patience: Duration,
        cancel: &Cancel,
    ) -> Result<Option<Vec<u8>>> {
        let mut answer = vec![0; LONGEST_ANSWER];
        let is_answered = (&self.orders).write_all(order).is_ok()
            && wait_for(self.orders.as_fd(), PollFlags::POLLIN, patience, cancel)?;
        let length = is_answered.then(|| (&self.orders).read(&mut answer).ok()).flatten();
        Ok(length.filter(|&length| length > 0).map(|length| answer[..length].to_vec()))
    }

    /// Forks a process in `home`, which applies every layer before it greets the judge.
    pub fn fork(
        &self,
        sandbox: &Sandbox,
        home: PrivateDir,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Process> {
        stop_sharing_core();
        let failure = || "cannot fork a bot's process".to_owned();
        let layers =
            sandbox.confinement.layers(home.path(), sandbox.rlimits(&limits), limits.threads);
        let mut layers =
            Layers { filter: self.filter.clone(), is_fork: true, ..layers.or_judge(failure)? };
        let pipe = || io::pipe().or_judge(failure);
        let ((stdin, mut requests), (mut replies, stdout), (prints, stderr)) =
            (pipe()?, pipe()?, pipe()?);
        let streams: [OwnedFd; 3] = [stdin.into(), stdout.into(), stderr.into()];
        let is_sent = self.order(home.path(), streams.iter().chain(&layers.ruleset), cancel)?;
        drop(streams);
        let mut pid = [0; 4];
        if !(is_sent
            && wait_for(replies.as_fd(), PollFlags::POLLIN, PATIENCE, cancel)?
            && replies.read_exact(&mut pid).is_ok())
        {
            return Err(judge_error!("the template has died, or hangs"));
        }
        let pid = Pid::from_raw(i32::from_ne_bytes(pid));
        // Only a child of the judge's can be waited for, and keeps its id until it is reaped.
        let peek = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
        waitid(Id::Pid(pid), peek).or_judge(failure)?;
        layers.ruleset.iter().for_each(|ruleset| files::grant_proc_files_of(pid, ruleset));
        let mut calls = Vec::new();
        layers.put_on(pid, &mut calls).or_judge(failure)?;
        let line = serde_json::to_string(&calls).expect("calls are plain data") + "\n";
        // If it has died, the missing greeting says so.
        let _ = requests.write_all(line.as_bytes());
        let pipes = Pipes {
            requests: OwnedFd::from(requests).into(),
            replies: OwnedFd::from(replies).into(),
            prints: OwnedFd::from(prints).into(),
        };
        let started = Started { pid, child: None, pipes, has_own_group: true };
        Process::supervise(sandbox, started, home, limits).or_judge(failure)
    }

    /// Sends an order, and says whether any process was left to take it.
    fn order<'a>(
        &self,
        home: &Path,
        descriptors: impl Iterator<Item = &'a OwnedFd>,
        cancel: &Cancel,
    ) -> Result<bool> {
        let descriptors = Vec::from_iter(descriptors.map(AsRawFd::as_raw_fd));
        let (home, passed) = (
            [IoSlice::new(home.as_os_str().as_bytes())],
            [ControlMessage::ScmRights(&descriptors)],
        );
        let flags = MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_NOSIGNAL;
        loop {
            match sendmsg::<()>(self.orders.as_raw_fd(), &home, &passed, flags, None) {
                Err(Errno::EAGAIN)
                    if wait_for(self.orders.as_fd(), PollFlags::POLLOUT, PATIENCE, cancel)? => {}
                sent => return Ok(sent.is_ok()),
            }
        }
    }
}

impl Drop for Template {
    fn drop(&mut self) {
        let _ = killpg(self.pid, Signal::SIGKILL);
        let group = Pid::from_raw(-self.pid.as_raw());
        while matches!(waitpid(group, None), Ok(_) | Err(Errno::EINTR)) {}
    }
}

/// The kernel kills a template when the thread that started it ends, and a game's thread ends
/// before the run does. So one thread starts all templates, and lives as long as the judge.
fn spawn_on_lasting_thread(command: Command) -> io::Result<Pid> {
    type Order = (Command, mpsc::Sender<io::Result<Pid>>);
    static ORDERS: LazyLock<mpsc::Sender<Order>> = LazyLock::new(|| {
        stop_sharing_core();
        let (orders, received) = mpsc::channel::<Order>();
        // If the thread cannot start, the channel closes, and that fails each order.
        let _ = std::thread::Builder::new().spawn(move || {
            for (mut command, reply) in received {
                let _ = reply.send(command.spawn().map(|child| Pid::from_raw(child.id() as _)));
            }
        });
        orders
    });
    let (reply, answer) = mpsc::channel();
    let _ = ORDERS.send((command, reply));
    answer.recv().map_err(io::Error::other)?
}

/// Whether it became ready, or was closed. Only time in which the judge ran counts.
fn wait_for(
    descriptor: BorrowedFd,
    event: PollFlags,
    patience: Duration,
    cancel: &Cancel,
) -> Result<bool> {
    const TICK: u16 = 100;
    for _ in 0..patience.as_millis() / u128::from(TICK) {
        if poll(&mut [PollFd::new(descriptor, event)], TICK).is_ok_and(|ready| ready > 0) {
            return Ok(true);
        }
        cancel.check()?;
    }
    Ok(false)
}
