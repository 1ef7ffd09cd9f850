//! The layers of one process, in the order in which they go on. Nothing else lists them.

use std::io;
use std::os::fd::OwnedFd;

use nix::errno::Errno;
use nix::sys::resource::Resource;
use nix::unistd::{Pid, getppid};

use super::calls::{Calls, MakeNow};
use super::files;
use super::seccomp::Filter;
use super::user::RunAs;
use crate::sandbox::c_strings::CStrings;

/// Everything that one process needs to lock itself in, prepared before it starts.
pub struct Layers {
    pub(super) judge: Pid,
    pub(super) rlimits: Vec<(Resource, u64)>,
    pub(super) threads: u32,
    pub(super) user: Option<RunAs>,
    pub(super) ruleset: Option<OwnedFd>,
    pub(super) filter: Option<Filter>,
    /// Whether the process is forked from a template, and so never calls exec.
    pub(super) is_fork: bool,
}

impl Layers {
    /// Gives `calls` the system calls that lock in the process `pid`. It must not allocate.
    pub(super) fn put_on(&mut self, pid: Pid, calls: &mut impl Calls) -> io::Result<()> {
        for &(resource, limit) in &self.rlimits {
            calls.lower_limit(resource, limit)?;
        }
        if let Some(user) = self.user {
            user.put_on(pid, self.threads, calls)?;
            if self.is_fork {
                // Exec does this for a fresh process. Without it, its /proc files belong to root.
                calls.prctl(libc::PR_SET_DUMPABLE, 1)?;
            }
        }
        // This follows the change of uid, which would clear it.
        calls.prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL)?;
        if let Some(ruleset) = &self.ruleset {
            files::put_on(ruleset, calls)?;
        }
        // seccomp comes last, since it forbids the calls that the other layers need.
        self.filter.as_mut().map_or(Ok(()), |filter| filter.put_on(pid, calls))
    }

    /// Runs in a fresh process after the fork, and returns only if something failed.
    pub fn put_on_and_exec(&mut self, arguments: &CStrings, environment: &CStrings) -> io::Error {
        self.ruleset.iter().for_each(files::grant_own_proc_files);
        if let Err(error) = self.put_on(Pid::this(), &mut MakeNow) {
            return error;
        }
        // The judge may have died before the parent-death signal was set.
        if getppid() != self.judge {
            return Errno::ESRCH.into();
        }
        let password = self.filter.as_ref().map_or(0, Filter::exec_password);
        let (path, arguments) = (arguments.first(), arguments.as_ptr());
        // SAFETY: both are null-terminated arrays of C strings, and outlive the call. The
        // kernel ignores a fourth argument, which only the filter reads.
        unsafe { libc::syscall(libc::SYS_execve, path, arguments, environment.as_ptr(), password) };
        io::Error::last_os_error()
    }
}
