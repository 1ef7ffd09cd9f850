//! Compiles the list of allowed system calls into filters, and installs them.

use std::collections::BTreeMap;
use std::io;

use nix::errno::Errno;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, SeccompRule};

use super::syscalls;
use crate::sandbox::launch::try_in_child;

/// Stands for the bot's pid, which is known only after the fork. No pid is this large.
const PID_PLACEHOLDER: u32 = 0x7ead_beef;

#[derive(Clone)]
pub struct Filters {
    /// A filter has one answer, so ENOSYS takes a filter of its own.
    unimplemented: BpfProgram,
    allowlist: BpfProgram,
    exec_password: u64,
}

impl Filters {
    /// The filters, once a child under them has really been refused a call.
    pub fn tried() -> Result<Filters, String> {
        let filters =
            Filters::compile().map_err(|error| format!("the filter cannot be built: {error}"))?;
        let mut copy = filters.clone();
        let trial = try_in_child(move || {
            copy.install()?;
            match nix::sys::prctl::get_pdeathsig() {
                Err(Errno::EPERM) => Ok(()),
                _ => Err(Errno::EOPNOTSUPP.into()),
            }
        });
        trial.map(|()| filters).map_err(|error| format!("the kernel refuses a filter: {error}"))
    }

    fn compile() -> Result<Filters, Box<dyn std::error::Error>> {
        // The top bit of each half keeps it apart from the placeholder.
        let exec_password =
            getrandom::u64().map_err(|error| error.to_string())? | 1 << 63 | 1 << 31;
        let compile = |rules: BTreeMap<i64, Vec<SeccompRule>>, otherwise, on_match| {
            // Any other architecture is killed. x32 calls have numbers that match no rule.
            let filter =
                SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?;
            BpfProgram::try_from(filter)
        };
        let unimplemented =
            syscalls::UNIMPLEMENTED.iter().map(|&call| (call, Vec::new())).collect();
        let allowed = syscalls::allowed(PID_PLACEHOLDER, exec_password)?;
        Ok(Filters {
            unimplemented: compile(
                unimplemented,
                SeccompAction::Allow,
                SeccompAction::Errno(libc::ENOSYS as u32),
            )?,
            allowlist: compile(
                allowed,
                SeccompAction::Errno(libc::EPERM as u32),
                SeccompAction::Allow,
            )?,
            exec_password,
        })
    }

    /// The filter must let the one exec through that starts the interpreter. It asks for this
    /// in a spare argument; the bot can read neither the filter nor the judge's memory.
    pub fn exec_password(&self) -> u64 {
        self.exec_password
    }

    /// Runs between fork and exec.
    pub fn install(&mut self) -> io::Result<()> {
        let pid = nix::unistd::getpid().as_raw() as u32;
        for instruction in
            self.allowlist.iter_mut().filter(|instruction| instruction.k == PID_PLACEHOLDER)
        {
            instruction.k = pid;
        }
        // The allowlist goes last, since it forbids installing a filter.
        for filter in [&self.unimplemented, &self.allowlist] {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}
