//! What happens between fork and exec. That code may not allocate or take a lock.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::c_strings::CStrings;
use super::limits::undo_soft_limits;
use super::os::Layers;
use super::{Layer, Sandbox};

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
    /// These are copies, which stay open for as long as the judge runs.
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

pub(super) fn command(
    sandbox: &Sandbox,
    program: &Program,
    home: &Path,
    mut layers: Layers,
    stdin: Stdio,
) -> io::Result<Command> {
    let executable = program.executable.clone().into_os_string();
    let arguments = CStrings::new([executable].into_iter().chain(program.arguments.clone()))?;
    let settings = program.environment.iter().map(|(name, value)| {
        [OsString::from(name), "=".into(), value.clone()].into_iter().collect()
    });
    let environment = CStrings::new(settings)?;
    let has_rlimits = sandbox.layers.contains(&Layer::Rlimits);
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
                undo_soft_limits()?;
            }
            Err(layers.put_on_and_exec(&arguments, &environment))
        });
    }
    Ok(command)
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
