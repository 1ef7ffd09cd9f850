//! The Linux layers: an unprivileged identity, Landlock and seccomp, entered in that order.

mod calls;
mod cgroups;
mod cores;
mod deleted;
mod files;
mod gauges;
mod identity;
mod seccomp;
mod syscalls;
mod template;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use nix::errno::Errno;
use nix::sys::prctl;
use nix::sys::resource::Resource;
use nix::sys::signal::Signal;
use nix::unistd::{Pid, getpid, getppid};

pub use cgroups::available_memory;
pub use cores::{Placement, stay_on_this_core, stop_sharing_core};
pub use deleted::DeletedFiles;
pub use gauges::{Gauges, clock_flaw, own_core_wait};
pub use template::Template;

use super::c_strings::CStrings;
use super::{Access, Layer};
use files::FileRules;
use identity::Identity;
use seccomp::Filter;

pub const THREAD_RLIMIT: Option<Resource> = Some(Resource::RLIMIT_NPROC);

/// The layers that passed their trial. The default has none.
#[derive(Default)]
pub struct Jail {
    identity: Option<Identity>,
    files: Option<FileRules>,
    filter: Option<Filter>,
}

impl Jail {
    pub fn try_layers(&mut self, access: &Access) -> Vec<(Layer, Result<(), String>)> {
        let mut trials = vec![
            (Layer::Seccomp, Filter::tried().map(|filter| self.filter = Some(filter))),
            (Layer::Landlock, FileRules::tried(access).map(|files| self.files = Some(files))),
        ];
        let (identity, own_uid) = Identity::tried(access);
        self.identity = Some(identity);
        trials.extend(own_uid.map(|trial| (Layer::Uid, trial)));
        trials
    }

    /// The folders that Landlock leaves open.
    pub fn readable(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().flat_map(FileRules::paths)
    }

    /// The uid and gid of the bot with this pid, where they are not the judge's.
    pub fn owner(&self, pid: Pid) -> Option<(u32, u32)> {
        self.identity?.ids(pid)
    }

    pub fn cell(&self, home: &Path, threads: u32) -> io::Result<Cell> {
        Ok(Cell {
            judge: getpid(),
            threads,
            identity: self.identity,
            ruleset: self.files.as_ref().map(|files| files.ruleset(Some(home))).transpose()?,
            filter: self.filter.clone(),
        })
    }
}

/// Runs between fork and exec. The judge may have died already.
pub fn die_with(judge: Pid) -> io::Result<()> {
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    if getppid() == judge { Ok(()) } else { Err(Errno::ESRCH.into()) }
}

/// One that is sent to a stopped process may go to any of its threads.
pub fn signal_main_thread(pid: Pid, signal: Signal) {
    // SAFETY: it takes only numbers.
    unsafe { libc::syscall(libc::SYS_tgkill, pid.as_raw(), pid.as_raw(), signal as libc::c_int) };
}

/// The kernel does this job here: see `die_with`.
pub struct Tether;

impl Tether {
    pub fn new(_: Pid) -> io::Result<Tether> {
        Ok(Tether)
    }
}

/// Everything that one child needs to lock itself in, prepared before the fork.
pub struct Cell {
    judge: Pid,
    threads: u32,
    identity: Option<Identity>,
    ruleset: Option<OwnedFd>,
    filter: Option<Filter>,
}

impl Cell {
    /// Returns only on failure.
    pub fn enter_and_exec(&mut self, arguments: &CStrings, environment: &CStrings) -> io::Error {
        if let Err(error) = self.enter() {
            return error;
        }
        let password = self.filter.as_ref().map_or(0, Filter::exec_password);
        // SAFETY: both are null-terminated arrays of C strings, and outlive the call. The
        // kernel ignores a fourth argument, which only the filter reads.
        unsafe {
            libc::syscall(
                libc::SYS_execve,
                arguments.first(),
                arguments.as_ptr(),
                environment.as_ptr(),
                password,
            )
        };
        io::Error::last_os_error()
    }

    /// A layer added here belongs in `Template::calls` too.
    fn enter(&mut self) -> io::Result<()> {
        if let Some(identity) = self.identity {
            identity.assume(self.threads)?;
        }
        // After the change of uid, which would clear it.
        die_with(self.judge)?;
        if let Some(ruleset) = &self.ruleset {
            files::grant_own_proc_files(ruleset);
            files::restrict_self(ruleset)?;
        }
        self.filter.as_mut().map_or(Ok(()), Filter::install)
    }
}
