//! Who a bot runs as. It never has a capability, and under root it gets a uid of its own.

use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use nix::errno::Errno;
use nix::sys::prctl;
use nix::sys::resource::Resource;
use nix::unistd::{self, AccessFlags, Gid, Pid, Uid};

use super::calls::{Argument, Call};
use crate::sandbox::Access;
use crate::sandbox::launch::{lower_limit, try_in_child};

/// A bot's uid is this plus its pid, so no two live bots share one, even across judges.
/// The range lies above those that systemd and container tools hand out.
const FIRST_UID: u32 = 1_900_000_000;
const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
/// CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_KILL: to give, clean up after and end another uid.
const CAPABILITIES_OF_A_KEEPER: u32 = 1 << 0 | 1 << 1 | 1 << 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    Judge,
    OwnUid,
    /// Under sudo the interpreter may lie in a home that only this user can enter.
    InterpreterOwner {
        uid: u32,
        gid: u32,
    },
}

impl Identity {
    /// The least powerful identity that can run the interpreter; and for root, whether that
    /// is a uid of the bot's own, or why not.
    pub fn tried(access: &Access) -> (Identity, Option<Result<(), String>>) {
        if !unistd::geteuid().is_root() {
            return (Identity::Judge, None);
        }
        if effective_capabilities() & CAPABILITIES_OF_A_KEEPER != CAPABILITIES_OF_A_KEEPER {
            return (
                Identity::Judge,
                Some(Err("root lacks the capabilities to manage another uid".into())),
            );
        }
        let cause = match Identity::OwnUid.try_reading(access.paths()) {
            Ok(()) => return (Identity::OwnUid, Some(Ok(()))),
            Err(error) if error.raw_os_error() == Some(libc::EACCES) => {
                let is_closed = |path: &&PathBuf| Identity::OwnUid.try_reading([*path]).is_err();
                let closed = access.paths().find(is_closed).unwrap_or(&access.executable);
                format!("other users cannot reach {}", closed.display())
            }
            Err(error) => format!("the uid cannot be changed: {error}"),
        };
        let owners = access.paths().flat_map(|path| path.ancestors());
        let owner = owners.filter_map(|path| path.metadata().ok()).find(|about| about.uid() != 0);
        let identity = match owner {
            Some(about) if Identity::Judge.try_reading(access.paths()).is_err() => {
                Identity::InterpreterOwner { uid: about.uid(), gid: about.gid() }
            }
            _ => Identity::Judge,
        };
        (identity, Some(Err(cause)))
    }

    fn try_reading<'a>(self, paths: impl IntoIterator<Item = &'a PathBuf>) -> io::Result<()> {
        let paths = paths
            .into_iter()
            .filter(|path| path.exists())
            .map(|path| CString::new(path.as_os_str().as_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        try_in_child(move || {
            self.assume(1)?;
            paths
                .iter()
                .try_for_each(|path| Ok(unistd::access(path.as_c_str(), AccessFlags::R_OK)?))
        })
    }

    pub fn ids(self, pid: Pid) -> Option<(u32, u32)> {
        let own = FIRST_UID + pid.as_raw() as u32;
        match self {
            Identity::Judge => None,
            Identity::OwnUid => Some((own, own)),
            Identity::InterpreterOwner { uid, gid } => Some((uid, gid)),
        }
    }

    /// Runs between fork and exec.
    pub fn assume(self, threads: u32) -> io::Result<()> {
        if let Some((uid, gid)) = self.ids(unistd::getpid()) {
            let (uid, gid) = (Uid::from_raw(uid), Gid::from_raw(gid));
            unistd::setgroups(&[])?;
            unistd::setresgid(gid, gid, gid)?;
            unistd::setresuid(uid, uid, uid)?;
        }
        if self == Identity::OwnUid {
            // One spare, so that the watch sees the excess as it does without this limit.
            lower_limit(Resource::RLIMIT_NPROC, u64::from(threads) + 1)?;
        }
        // This also keeps root from getting its capabilities back at exec.
        prctl::set_no_new_privs()?;
        Ok(capabilities(libc::SYS_capset, &mut [0; 6])?)
    }

    /// The same, for a forked process.
    pub fn calls(self, pid: Pid, threads: u32) -> Vec<Call> {
        let mut calls = Vec::new();
        if let Some((uid, gid)) = self.ids(pid) {
            calls.extend([
                Call::of_numbers(libc::SYS_setgroups, &[0, 0]),
                Call::of_numbers(libc::SYS_setresgid, &[gid.into(); 3]),
                Call::of_numbers(libc::SYS_setresuid, &[uid.into(); 3]),
                // An exec would do this, without which its own /proc files are root's.
                Call::prctl(libc::PR_SET_DUMPABLE, 1),
            ]);
        }
        if self == Identity::OwnUid {
            calls.push(Call::lower_limit(Resource::RLIMIT_NPROC, u64::from(threads) + 1));
        }
        let header = Argument::bytes(bytemuck::cast_slice(&[CAPABILITY_VERSION_3, 0]));
        calls.push(Call::prctl(libc::PR_SET_NO_NEW_PRIVS, 1));
        calls.push(Call::new(libc::SYS_capset, [header, Argument::bytes(&[0; 24])]));
        calls
    }
}

fn effective_capabilities() -> u32 {
    let mut sets = [0; 6];
    capabilities(libc::SYS_capget, &mut sets).map_or(0, |()| sets[0])
}

/// `sets` is effective, permitted and inheritable for the low 32 capabilities, then the high.
fn capabilities(call: libc::c_long, sets: &mut [u32; 6]) -> nix::Result<()> {
    let mut header = [CAPABILITY_VERSION_3, 0];
    // SAFETY: both buffers have the layout that version 3 of capget and capset defines.
    Errno::result(unsafe { libc::syscall(call, header.as_mut_ptr(), sets.as_mut_ptr()) }).map(drop)
}
