//! Who a bot runs as. It never has a capability, and under root it gets a uid of its own.

use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use nix::sys::resource::Resource;
use nix::unistd::{self, AccessFlags, Pid};

use super::calls::{Argument, Calls, MakeNow};
use crate::sandbox::Access;
use crate::sandbox::launch::try_in_child;

/// A bot's uid is this plus its pid, so no two live bots share one, even across judges.
/// The range lies above those that systemd and container tools hand out.
const FIRST_UID: u32 = 1_900_000_000;
const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
/// CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_KILL: to give, clean up after and end another uid.
const CAPABILITIES_OF_A_KEEPER: u32 = 1 << 0 | 1 << 1 | 1 << 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunAs {
    Judge,
    OwnUid,
    /// Under sudo the interpreter may lie in a home that only this user can enter.
    InterpreterOwner {
        uid: u32,
        gid: u32,
    },
}

impl RunAs {
    /// The least powerful user that can run the interpreter; and for root, whether that
    /// is a uid of the bot's own, or why not.
    pub fn tried(access: &Access) -> (RunAs, Option<Result<(), String>>) {
        if !unistd::geteuid().is_root() {
            return (RunAs::Judge, None);
        }
        if effective_capabilities() & CAPABILITIES_OF_A_KEEPER != CAPABILITIES_OF_A_KEEPER {
            return (
                RunAs::Judge,
                Some(Err("root lacks the capabilities to manage another uid".into())),
            );
        }
        let cause = match RunAs::OwnUid.try_reading(access.paths()) {
            Ok(()) => return (RunAs::OwnUid, Some(Ok(()))),
            Err(error) if error.raw_os_error() == Some(libc::EACCES) => {
                let is_closed = |path: &&PathBuf| RunAs::OwnUid.try_reading([*path]).is_err();
                let closed = access.paths().find(is_closed).unwrap_or(&access.executable);
                format!("other users cannot reach {}", closed.display())
            }
            Err(error) => format!("the uid cannot be changed: {error}"),
        };
        let owners = access.paths().flat_map(|path| path.ancestors());
        let owner = owners.filter_map(|path| path.metadata().ok()).find(|about| about.uid() != 0);
        let user = match owner {
            Some(about) if RunAs::Judge.try_reading(access.paths()).is_err() => {
                RunAs::InterpreterOwner { uid: about.uid(), gid: about.gid() }
            }
            _ => RunAs::Judge,
        };
        (user, Some(Err(cause)))
    }

    fn try_reading<'a>(self, paths: impl IntoIterator<Item = &'a PathBuf>) -> io::Result<()> {
        let paths = paths.into_iter().filter(|path| path.exists());
        let paths = paths.map(|path| CString::new(path.as_os_str().as_bytes()));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        try_in_child(move || {
            self.put_on(Pid::this(), 1, &mut MakeNow)?;
            Ok(paths.iter().try_for_each(|it| unistd::access(it.as_c_str(), AccessFlags::R_OK))?)
        })
    }

    pub fn ids(self, pid: Pid) -> Option<(u32, u32)> {
        let own = FIRST_UID + pid.as_raw() as u32;
        match self {
            RunAs::Judge => None,
            RunAs::OwnUid => Some((own, own)),
            RunAs::InterpreterOwner { uid, gid } => Some((uid, gid)),
        }
    }

    pub fn put_on(self, pid: Pid, threads: u32, calls: &mut impl Calls) -> io::Result<()> {
        if let Some((uid, gid)) = self.ids(pid) {
            calls.call(libc::SYS_setgroups, &[Argument::Number(0); 2])?;
            calls.call(libc::SYS_setresgid, &[Argument::Number(gid.into()); 3])?;
            calls.call(libc::SYS_setresuid, &[Argument::Number(uid.into()); 3])?;
        }
        if self == RunAs::OwnUid {
            // One spare thread lets the supervisor see the excess, as it does without this limit.
            calls.lower_limit(Resource::RLIMIT_NPROC, u64::from(threads) + 1)?;
        }
        // This also keeps root from getting its capabilities back at exec.
        calls.prctl(libc::PR_SET_NO_NEW_PRIVS, 1)?;
        let header = Argument::Bytes(bytemuck::cast_slice(&[CAPABILITY_VERSION_3, 0]));
        calls.call(libc::SYS_capset, &[header, Argument::Bytes(&[0; 24])])
    }
}

/// The low 32 effective capabilities, or none if they cannot be read.
fn effective_capabilities() -> u32 {
    let (mut header, mut sets) = ([CAPABILITY_VERSION_3, 0], [0u32; 6]);
    // SAFETY: both buffers have the layout that version 3 of capget defines.
    unsafe { libc::syscall(libc::SYS_capget, header.as_mut_ptr(), sets.as_mut_ptr()) };
    sets[0]
}
