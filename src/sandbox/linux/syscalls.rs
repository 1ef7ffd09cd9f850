//! The system calls that a bot may make. Any other fails with EPERM.
//!
//! Left out on purpose: sockets; fork; ptrace and prctl; timer_create, which could wake a
//! stopped bot; memfd, SysV IPC and io_uring, which escape the memory limit or this filter;
//! fallocate, which escapes the disk limit; and chmod, chown, utime and xattr calls, which
//! Landlock does not confine.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{BackendError, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompRule};

/// Their arguments lie in memory that a filter cannot read. On ENOSYS libc uses older calls.
pub const UNIMPLEMENTED: [c_long; 2] = [SYS_clone3, SYS_openat2];

/// These succeed and do nothing. A bot that kept yielding on a busy machine would seem to be
/// queueing for a core, which is off its clock.
pub const IGNORED: [c_long; 1] = [SYS_sched_yield];

#[rustfmt::skip]
const FREE: &[c_long] = &[
    // Descriptors that it already has.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_fstat, SYS_fstatfs,
    SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_getdents64, SYS_flock, SYS_pipe2, SYS_eventfd2,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    // Paths, which Landlock confines.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd,
    SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_umask,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync, SYS_membarrier, SYS_get_mempolicy,
    // Threads, and its own signals.
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_exit,
    SYS_exit_group, SYS_wait4, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // Time. An alarm does not wake a stopped process.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_getrusage,
    // Facts about itself and the machine.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getpriority,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getcpu, SYS_uname, SYS_sysinfo, SYS_getrandom,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const FREE_ON_THIS_ARCHITECTURE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp,
    SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_sendfile, SYS_fadvise64,
];
/// renameat, sendfile, getrlimit, setrlimit and fadvise64, which the libc crate does not name
/// for every aarch64 target.
#[cfg(target_arch = "aarch64")]
const FREE_ON_THIS_ARCHITECTURE: &[c_long] = &[38, 71, 163, 164, 223];

/// What a template needs beyond a bot's: to take orders, to fork, and to put the layers on.
#[rustfmt::skip]
pub const OF_A_TEMPLATE: &[c_long] = &[
    SYS_getsockname, SYS_getsockopt, SYS_recvfrom, SYS_recvmsg, SYS_sendto, SYS_clone,
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    SYS_setsid, SYS_setgroups, SYS_setresgid, SYS_setresuid, SYS_capset, SYS_prctl,
    SYS_landlock_restrict_self, SYS_seccomp,
    // A fork has another pid, and its own filter restricts these to that pid.
    SYS_kill, SYS_tgkill,
];

/// Each call that opens a path, and which of its arguments holds the flags.
const OPENS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

type Condition = Result<SeccompCondition, BackendError>;

fn is(argument: u8, value: u64) -> Condition {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, value)
}

fn has_bits(argument: u8, mask: c_int, bits: c_int) -> Condition {
    let masked = SeccompCmpOp::MaskedEq(mask as u64);
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, bits as u64)
}

fn is_at_most(argument: u8, value: c_int) -> Condition {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Le, value as u64)
}

/// The calls that are allowed whatever their arguments.
pub fn free() -> Vec<c_long> {
    [FREE, FREE_ON_THIS_ARCHITECTURE].concat()
}

/// Gives the other allowed calls, each with the arguments under which it is allowed.
pub fn restricted(
    pid: u32,
    exec_password: u64,
) -> Result<BTreeMap<i64, Vec<SeccompRule>>, BackendError> {
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
    for (call, conditions) in conditional(pid.into(), exec_password) {
        let conditions = conditions.into_iter().collect::<Result<_, _>>()?;
        rules.entry(call).or_default().push(SeccompRule::new(conditions)?);
    }
    Ok(rules)
}

fn conditional(pid: u64, exec_password: u64) -> Vec<(c_long, Vec<Condition>)> {
    // Sharing the descriptor table leaves a thread nowhere to hide a deleted file.
    let thread = CLONE_THREAD | CLONE_VM | CLONE_SIGHAND | CLONE_FILES;
    // A bot that keeps sending itself SIGCONT could cancel the judge's SIGSTOP.
    let not_continue = |argument| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, SIGCONT as u64)
    };
    let password =
        SeccompCondition::new(3, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, exec_password);
    let mut rules = vec![
        (SYS_execve, vec![password]),
        (SYS_clone, vec![has_bits(0, thread, thread)]),
        (SYS_kill, vec![is(0, pid), not_continue(1)]),
        (SYS_tgkill, vec![is(0, pid), not_continue(2)]),
        (SYS_prlimit64, vec![is(0, 0)]),
        (SYS_close_range, vec![is(2, 0)]),
        // Duplicating, flags and locks. Not F_SETOWN, F_SETSIG, F_SETLEASE or F_NOTIFY, which
        // send signals.
        (SYS_fcntl, vec![is_at_most(1, F_SETLKW)]),
        (SYS_fcntl, vec![is(1, F_DUPFD_CLOEXEC as u64)]),
        (SYS_madvise, vec![is_at_most(2, MADV_NOHUGEPAGE)]),
        // Shared anonymous pages stay allocated when most of them are unmapped, uncounted.
        (SYS_mmap, vec![has_bits(3, MAP_SHARED, 0)]),
        (SYS_mmap, vec![has_bits(3, MAP_ANONYMOUS, 0)]),
    ];
    // Before its third ABI, Landlock lets O_TRUNC empty a file that is opened for reading.
    for &(call, flags) in OPENS {
        let ways = [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)];
        rules.extend(ways.map(|(mask, bits)| (call, vec![has_bits(flags, mask, bits)])));
    }
    // `Path.copy` tries FICLONE first. A clone counts as disk use by its length, like any file.
    let requests = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, FICLONE];
    rules.extend(requests.map(|request| (SYS_ioctl, vec![is(1, u64::from(request as u32))])));
    rules
}
