//! The sandbox on Linux: an unprivileged user, Landlock and seccomp.

mod calls;
mod cgroups;
mod cores;
mod deleted;
mod files;
mod gauges;
mod layers;
mod niceness;
mod seccomp;
mod syscalls;
mod template;
mod user;

use std::io;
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
pub use layers::Layers;
pub use niceness::lower_priority;
pub use template::Template;

use super::{Access, Layer};
use files::FileRules;
use seccomp::Filter;
use user::RunAs;

pub const THREAD_RLIMIT: Option<Resource> = Some(Resource::RLIMIT_NPROC);

/// The layers that passed their trial. The default has none.
#[derive(Default)]
pub struct Confinement {
    user: Option<RunAs>,
    files: Option<FileRules>,
    filter: Option<Filter>,
}

impl Confinement {
    pub fn try_layers(&mut self, access: &Access) -> Vec<(Layer, Result<(), String>)> {
        let mut trials = vec![
            (Layer::Seccomp, Filter::tried().map(|filter| self.filter = Some(filter))),
            (Layer::Landlock, FileRules::tried(access).map(|files| self.files = Some(files))),
        ];
        let (user, own_uid) = RunAs::tried(access);
        self.user = Some(user);
        trials.extend(own_uid.map(|trial| (Layer::Uid, trial)));
        trials
    }

    /// The folders that Landlock leaves open.
    pub fn readable(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().flat_map(FileRules::paths)
    }

    /// The uid and gid of the bot with this pid, where they are not the judge's.
    pub fn owner(&self, pid: Pid) -> Option<(u32, u32)> {
        self.user?.ids(pid)
    }

    pub fn layers(
        &self,
        home: &Path,
        rlimits: Vec<(Resource, u64)>,
        threads: u32,
    ) -> io::Result<Layers> {
        Ok(Layers {
            judge: getpid(),
            rlimits,
            threads,
            user: self.user,
            is_fork: false,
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

/// A signal that is sent to a stopped process may go to any of its threads, so this picks one.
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
