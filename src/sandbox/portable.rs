//! Other Unixes: the supervisor and rlimits, with a clock that knows only wall time.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::sys::resource::Resource;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::c_strings::CStrings;
use super::limits::lower_limit;
use super::machine::ClockFlaw;
use super::stopwatch::ThreadSample;
pub use super::tether::Tether;
use super::{Access, Layer, Limits, PrivateDir, Process, Program, Sandbox};
use crate::cancel::Cancel;
use crate::error::Result;

pub const THREAD_RLIMIT: Option<Resource> = None;

#[derive(Default)]
pub struct Confinement {}

impl Confinement {
    pub fn try_layers(&mut self, _: &Access) -> Vec<(Layer, Result<(), String>)> {
        let absent = |layer| (layer, Err("it needs Linux on x86-64 or aarch64".to_owned()));
        let uid = nix::unistd::geteuid().is_root().then_some(Layer::Uid);
        [Layer::Seccomp, Layer::Landlock].into_iter().chain(uid).map(absent).collect()
    }

    pub fn readable(&self) -> impl Iterator<Item = &Path> {
        std::iter::empty()
    }

    pub fn owner(&self, _: Pid) -> Option<(u32, u32)> {
        None
    }

    pub fn layers(&self, _: &Path, rlimits: Vec<(Resource, u64)>, _: u32) -> io::Result<Layers> {
        Ok(Layers(rlimits))
    }
}

pub struct Layers(Vec<(Resource, u64)>);

impl Layers {
    pub fn put_on_and_exec(&mut self, arguments: &CStrings, environment: &CStrings) -> io::Error {
        if let Err(error) =
            self.0.iter().try_for_each(|&(resource, limit)| lower_limit(resource, limit))
        {
            return error;
        }
        // SAFETY: both are null-terminated arrays of C strings, and outlive the call.
        unsafe { libc::execve(arguments.first(), arguments.as_ptr(), environment.as_ptr()) };
        io::Error::last_os_error()
    }
}

/// Templates exist only on Linux, which lets the judge adopt another process's forks.
pub enum Template {}

impl Template {
    pub fn start(
        _: &Sandbox,
        _: &Program,
        _: PrivateDir,
        _: &Path,
        _: Limits,
    ) -> io::Result<Template> {
        Err(io::Error::other("it needs Linux on x86-64 or aarch64"))
    }

    pub fn ask(&self, _: &[u8], _: Duration, _: &Cancel) -> Result<Option<Vec<u8>>> {
        match *self {}
    }

    pub fn fork(&self, _: &Sandbox, _: PrivateDir, _: Limits, _: &Cancel) -> Result<Process> {
        match *self {}
    }
}

pub fn die_with(_: Pid) -> io::Result<()> {
    Ok(())
}

/// The signal may reach another thread, since these systems offer no choice.
pub fn signal_main_thread(pid: Pid, signal: Signal) {
    let _ = kill(pid, signal);
}

pub fn own_core_wait(_: Instant) -> Duration {
    Duration::ZERO
}

pub fn available_memory() -> Option<u64> {
    None
}

pub fn clock_flaw() -> Option<ClockFlaw> {
    Some(ClockFlaw::NoWaitsOrCpu)
}

pub fn stay_on_this_core() {}

pub fn stop_sharing_core() {}

pub fn lower_priority(_: u8) {}

pub struct Placement;

impl Placement {
    pub fn new(_: Pid, _: bool) -> Placement {
        Placement
    }

    pub fn adapt_to(&mut self, _: Duration) {}
}

pub struct Gauges;

impl Gauges {
    pub fn new(_: Pid) -> Gauges {
        Gauges
    }

    pub fn cpu_time(&self) -> Duration {
        Duration::ZERO
    }

    pub fn new_main_wait(&mut self, _: Instant) -> Duration {
        Duration::ZERO
    }

    pub fn sample(&mut self) -> ThreadSample {
        ThreadSample::default()
    }

    pub fn peak_memory(&self) -> u64 {
        0
    }

    pub fn machine_ran_out_of_memory(&self) -> bool {
        false
    }
}

pub struct DeletedFiles;

impl DeletedFiles {
    pub fn new(_: Pid, _: Option<(u32, u32)>) -> DeletedFiles {
        DeletedFiles
    }

    pub fn bytes(&self, _: &Path, _: u64) -> u64 {
        0
    }
}
