//! What happens between fork and exec. That code may not allocate or take a lock.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::c_strings::CStrings;
use super::os::{Cell, THREAD_RLIMIT};
use super::{Layer, MOST_OPEN_FILES, Sandbox};
use crate::error::{Error, Result};
use crate::rules::{Bytes, Rules};

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub memory: Bytes,
    pub disk: Bytes,
    pub threads: u32,
    /// Only ends a bot whose judge is suspended; otherwise the clock comes first.
    cpu_seconds: u64,
    cpu_seconds_a_game: u64,
}

impl Limits {
    /// For a process that plays this many games.
    pub fn new(rules: &Rules, games: u64) -> Limits {
        const SLACK: f64 = 10.0;
        let a_game = rules.warm_up_allowance() + rules.clock;
        let cpu_seconds = (rules.startup + a_game * games as f64 + SLACK).min(1e9) as u64;
        Limits {
            memory: rules.memory,
            disk: rules.disk,
            threads: rules.max_threads,
            cpu_seconds,
            cpu_seconds_a_game: (rules.startup + rules.clock).ceil() as u64,
        }
    }

    /// A bot must not lose to a limit that the judge merely inherited.
    pub(super) fn check_against_own(&self) -> Result<()> {
        let sizes = [
            (Resource::RLIMIT_AS, self.memory, "--memory"),
            (Resource::RLIMIT_DATA, self.memory, "--memory"),
            (Resource::RLIMIT_FSIZE, self.disk, "--disk"),
        ];
        let sizes =
            sizes.map(|(resource, wanted, flag)| (resource, wanted.0, wanted.to_string(), flag));
        let cpu = (
            Resource::RLIMIT_CPU,
            self.cpu_seconds_a_game,
            format!("{} s of CPU", self.cpu_seconds_a_game),
            "--clock",
        );
        let threads = THREAD_RLIMIT.map(|resource| {
            (resource, self.threads.into(), format!("{} threads", self.threads), "--max-threads")
        });
        for (resource, wanted, due, flag) in sizes.into_iter().chain([cpu]).chain(threads) {
            if hard_limit(resource) < wanted {
                return Err(Error::Judge(format!(
                    "a bot is due {due}, which this shell's ulimit does not allow. Raise the ulimit, or lower {flag}"
                )));
            }
        }
        if hard_limit(Resource::RLIMIT_NOFILE) < MOST_OPEN_FILES {
            return Err(Error::Judge(format!(
                "a bot is due {MOST_OPEN_FILES} open files, which this shell's ulimit does not allow. Raise `ulimit -n`"
            )));
        }
        Ok(())
    }

    pub(super) fn ceilings(&self, with_memory: bool) -> impl Iterator<Item = (Resource, u64)> {
        with_memory.then_some((Resource::RLIMIT_AS, self.memory.0)).into_iter().chain([
            (Resource::RLIMIT_FSIZE, self.disk.0),
            (Resource::RLIMIT_CPU, self.cpu_seconds),
            (Resource::RLIMIT_NOFILE, MOST_OPEN_FILES),
            (Resource::RLIMIT_CORE, 0),
        ])
    }

    pub(super) fn apply(&self, with_memory: bool) -> io::Result<()> {
        self.ceilings(with_memory)
            .try_for_each(|(resource, limit)| lower_limit(resource, limit))?;
        // Undoes a soft limit of the user's shell. macOS may refuse it.
        let _ = lower_limit(Resource::RLIMIT_DATA, u64::MAX);
        // Each thread reserves a stack of this size out of the memory limit. A bot may raise it.
        let (_, largest_stack) = getrlimit(Resource::RLIMIT_STACK)?;
        setrlimit(Resource::RLIMIT_STACK, largest_stack.min(8 << 20), largest_stack)?;
        THREAD_RLIMIT.map_or(Ok(()), |resource| lower_limit(resource, u64::MAX))
    }
}

pub(super) fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).map_or(u64::MAX, |(_, hard)| hard as _)
}

pub(super) fn lower_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = limit.min(hard_limit(resource));
    Ok(setrlimit(resource, limit as _, limit as _)?)
}

pub struct Program {
    pub executable: PathBuf,
    pub arguments: Vec<OsString>,
    /// The whole environment: nothing is inherited.
    pub environment: Vec<(&'static str, OsString)>,
    pub console: Option<Console>,
}

/// The judge's stdin, stdout and stderr, lent to a bot that is being debugged.
#[derive(Debug, Clone, Copy)]
pub struct Console {
    /// Copies, which stay open for as long as the judge runs.
    pub descriptors: [RawFd; 3],
    /// The bot then stays in the judge's process group, where Ctrl-C and Ctrl-Z reach it.
    pub is_terminal: bool,
}

impl Console {
    pub fn of_judge() -> io::Result<Console> {
        let copy = |stream: BorrowedFd| stream.try_clone_to_owned().map(IntoRawFd::into_raw_fd);
        let descriptors =
            [copy(io::stdin().as_fd())?, copy(io::stdout().as_fd())?, copy(io::stderr().as_fd())?];
        Ok(Console { descriptors, is_terminal: io::stdin().is_terminal() })
    }
}

impl Program {
    pub(super) fn has_own_group(&self) -> bool {
        !self.console.is_some_and(|console| console.is_terminal)
    }
}

pub(super) fn spawn(
    sandbox: &Sandbox,
    program: &Program,
    home: &Path,
    limits: Limits,
    mut cell: Cell,
    stdin: Stdio,
) -> io::Result<Child> {
    let executable = program.executable.clone().into_os_string();
    let arguments = CStrings::new([executable].into_iter().chain(program.arguments.clone()))?;
    let settings = program.environment.iter().map(|(name, value)| {
        [OsString::from(name), "=".into(), value.clone()].into_iter().collect()
    });
    let environment = CStrings::new(settings)?;
    let has_rlimits = sandbox.layers.contains(&Layer::Rlimits);
    let limits_memory = sandbox.limits_memory;
    let (console, has_own_group) = (program.console, program.has_own_group());
    let mut command = Command::new(&program.executable);
    command.current_dir(home).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    // SAFETY: the closure makes system calls only, on data that was prepared above.
    unsafe {
        command.pre_exec(move || {
            if has_own_group {
                nix::unistd::setsid()?;
            }
            for descriptor in console.iter().flat_map(|console| console.descriptors) {
                libc::fcntl(descriptor, libc::F_SETFD, 0);
            }
            libc::umask(0o077);
            if has_rlimits {
                limits.apply(limits_memory)?;
            }
            Err(cell.enter_and_exec(&arguments, &environment))
        });
    }
    command.spawn()
}

/// Tries something irreversible in a child that then exits. `attempt` runs after a fork,
/// so it must keep to system calls.
pub(super) fn try_in_child(
    mut attempt: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) -> io::Result<()> {
    let mut command = Command::new("/never-executed");
    // SAFETY: callers pass closures that only make system calls, and `_exit` is one.
    unsafe {
        command.pre_exec(move || {
            attempt()?;
            libc::_exit(0)
        });
    }
    match command.spawn()?.wait()? {
        status if status.success() => Ok(()),
        status => Err(io::Error::other(format!("the trial ended with {status}"))),
    }
}
