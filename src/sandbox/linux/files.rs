//! Landlock: a bot reads the interpreter and its libraries, and writes only in its own folder.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, PathFdError, Ruleset,
    RulesetAttr, RulesetCreatedAttr, Scope, make_bitflags,
};
use nix::errno::Errno;
use nix::fcntl::{OFlag, open};
use nix::sys::stat::Mode;
use nix::unistd::Pid;

use super::calls::{Argument, Calls, MakeNow};
use crate::sandbox::Access;
use crate::sandbox::launch::try_in_child;

/// An older kernel enforces the rights that it knows. seccomp covers what the first ABI lacks.
const NEWEST_ABI: ABI = ABI::V9;

/// What the dynamic loader, libc and numerical libraries look for.
const SYSTEM_READABLE: [&str; 17] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/ssl/openssl.cnf",
    "/usr/share/zoneinfo",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | ReadDir | Execute});
const READ_AND_WRITE: BitFlags<AccessFs> =
    make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate});
/// A bot may make no links, devices, sockets or pipes, since the judge walks its folder.
const OWN: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer});

pub struct FileRules {
    /// What every bot may use, opened once.
    grants: Vec<(PathBuf, PathFd, BitFlags<AccessFs>)>,
    /// Whether Landlock confines signals and abstract sockets too, as seccomp does anyway.
    has_scopes: bool,
}

impl FileRules {
    /// Gives the rules only after a child under them has really been refused a file.
    pub fn tried(access: &Access) -> Result<FileRules, String> {
        let mut rules = FileRules::open(access);
        // Some RHEL 9 kernels refuse a scope that their version of Landlock should have.
        rules.has_scopes = rules.ruleset(None).is_ok();
        let ruleset = rules.ruleset(None).map_err(|error| error.to_string())?;
        let trial = try_in_child(move || {
            put_on(&ruleset, &mut MakeNow)?;
            match open(c"/", OFlag::O_RDONLY, Mode::empty()) {
                Err(Errno::EACCES) => Ok(()),
                _ => Err(Errno::EOPNOTSUPP.into()),
            }
        });
        trial.map(|()| rules).map_err(|error| format!("it is not enforced: {error}"))
    }

    fn open(access: &Access) -> FileRules {
        let wanted = access.paths().map(PathBuf::as_path).chain(SYSTEM_READABLE.map(Path::new));
        let mut paths: Vec<PathBuf> = wanted.filter_map(|path| path.canonicalize().ok()).collect();
        paths.sort();
        paths.dedup_by(|inner, outer| inner.starts_with(outer));
        let grants = paths
            .into_iter()
            .map(|path| (path, READ))
            .chain([("/dev/null".into(), READ_AND_WRITE)]);
        let open = |(path, rights): (PathBuf, BitFlags<AccessFs>)| {
            let rights =
                if path.is_dir() { rights } else { rights & AccessFs::from_file(NEWEST_ABI) };
            let descriptor = PathFd::new(&path).ok()?;
            Some((path, descriptor, rights))
        };
        FileRules { grants: grants.filter_map(open).collect(), has_scopes: true }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.grants.iter().map(|(path, ..)| path.as_path())
    }

    pub fn ruleset(&self, home: Option<&Path>) -> io::Result<OwnedFd> {
        self.ruleset_with(home.map(|home| (home, OWN)))
    }

    /// A fork can only narrow its template's rights, so these cover all that any fork will get.
    pub fn template_ruleset(&self, scratch: &Path) -> io::Result<OwnedFd> {
        self.ruleset_with([(scratch, OWN), (Path::new("/proc"), READ)])
    }

    fn ruleset_with<'a>(
        &self,
        more: impl IntoIterator<Item = (&'a Path, BitFlags<AccessFs>)>,
    ) -> io::Result<OwnedFd> {
        let more = more.into_iter().map(|(path, rights)| Ok((PathFd::new(path)?, rights)));
        let more = more.collect::<Result<Vec<_>, PathFdError>>().map_err(io::Error::other)?;
        let grants = self.grants.iter().map(|(_, descriptor, rights)| (descriptor, *rights));
        let grants = grants.chain(more.iter().map(|(descriptor, rights)| (descriptor, *rights)));
        let build = || {
            let ruleset = Ruleset::default()
                .handle_access(AccessFs::from_all(NEWEST_ABI))?
                .handle_access(AccessNet::from_all(NEWEST_ABI))?;
            let ruleset =
                if self.has_scopes { ruleset.scope(Scope::from_all(NEWEST_ABI))? } else { ruleset };
            let rules = grants.map(|(file, rights)| Ok(PathBeneath::new(file.as_fd(), rights)));
            ruleset.create()?.add_rules(rules)
        };
        // Without Landlock the crate succeeds, with no descriptor.
        let ruleset: Option<OwnedFd> =
            build().map_err(|error: landlock::RulesetError| io::Error::other(error))?.into();
        ruleset.ok_or_else(|| io::Error::other("this kernel does not offer Landlock"))
    }
}

/// What a process may read of its own /proc: TensorFlow aborts without the first, and libc finds
/// the stack and the loaded libraries in the second. The harness reads its waits for a core from
/// the third. The rest of that folder shows the machine's connections and mounts.
const OWN_PROC_FILES: [&CStr; 6] = [
    c"/proc/self/cmdline",
    c"/proc/self/maps",
    c"/proc/self/schedstat",
    c"/proc/self/stat",
    c"/proc/self/statm",
    c"/proc/self/status",
];

/// Runs between fork and exec, since only then do these files exist.
pub fn grant_own_proc_files(ruleset: &OwnedFd) {
    let files = OWN_PROC_FILES.iter().flat_map(|&path| open(path, OFlag::O_PATH, Mode::empty()));
    files.for_each(|file| grant_reading(ruleset, &file));
}

pub fn grant_proc_files_of(pid: Pid, ruleset: &OwnedFd) {
    hold_proc_files(pid).iter().for_each(|file| grant_reading(ruleset, file));
}

fn grant_reading(ruleset: &OwnedFd, file: &OwnedFd) {
    const PATH_BENEATH: libc::c_int = 1;
    #[repr(C, packed)]
    struct Rule(u64, libc::c_int);
    let (ruleset, rule) = (ruleset.as_raw_fd(), Rule(AccessFs::ReadFile as u64, file.as_raw_fd()));
    // SAFETY: `rule` has the layout of landlock_path_beneath_attr, and outlives the call.
    unsafe {
        libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_BENEATH, &raw const rule, 0)
    };
}

/// A grant lapses if the kernel forgets a /proc entry and makes it anew, so the judge holds them.
pub fn hold_proc_files(pid: Pid) -> Vec<OwnedFd> {
    let paths = OWN_PROC_FILES.map(|path| path.to_string_lossy().replace("self", &pid.to_string()));
    paths
        .iter()
        .flat_map(|path| open(path.as_str(), OFlag::O_PATH | OFlag::O_CLOEXEC, Mode::empty()))
        .collect()
}

/// The landlock crate's own function for this is not safe to call between fork and exec.
pub fn put_on(ruleset: &OwnedFd, calls: &mut impl Calls) -> io::Result<()> {
    calls.prctl(libc::PR_SET_NO_NEW_PRIVS, 1)?;
    let arguments = [Argument::Ruleset(ruleset.as_raw_fd()), Argument::Number(0)];
    calls.call(libc::SYS_landlock_restrict_self, &arguments)
}
