//! Machines that differ from a plain one: in their kernel, their limits or their TMPDIR.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
};
use seccompiler::{SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompRule};

use crate::layers::{refusing, without};
use crate::workspace::*;

fn in_shell(workspace: &Workspace, script: &str) -> Run {
    let mut shell = workspace.program("bash");
    shell.args(["-c", script]);
    workspace.finish(shell, "")
}

#[test]
fn any_tmpdir_will_do_and_an_empty_one_is_unset() {
    let workspace = Workspace::new();
    let odd = workspace.path("tmp").join(OsStr::from_bytes(b"caf\xe9 \"x\""));
    workspace.bot("bot.py", "import os\nprint(os.path.isabs(os.environ['TMPDIR']))\n1 / 0");
    std::fs::create_dir(&odd).unwrap();
    for folder in [odd.as_os_str(), OsStr::new(""), OsStr::new("tmp")] {
        let done = workspace.command("match bot.py @parity --json").env("TMPDIR", folder).output();
        let document: serde_json::Value = serde_json::from_slice(&done.unwrap().stdout).unwrap();
        let game = &document["games"][0];
        assert_lost(game, "crash", "ZeroDivisionError");
        assert_eq!(output(game), "True\n");
        assert_has(text(&game["bots"][0]["traceback"]), "File \"bot.py\", line 4");
    }
}

#[test]
#[ignore = "slow"]
fn many_jobs_fit_the_descriptors_that_there_are() {
    let workspace = Workspace::new();
    workspace
        .bot("a.py", "import time\ntime.sleep(1)\nreturn 1")
        .write("b.py", workspace.read("a.py"));
    let play = "sylver-judge tournament a.py b.py --games 96 --rounds 1 --jobs 96 --json";
    for (limit, is_lowered) in [("-S -n 256", false), ("-n 1024", true)] {
        let run =
            in_shell(&workspace, &format!("ulimit {limit}; {play} --out {is_lowered}")).exits(0);
        assert_eq!(run.stderr.contains("raise `ulimit -n`"), is_lowered, "{}", run.stderr);
        assert_eq!(run.json()["games"], 96);
        assert!(!workspace.read(&format!("{is_lowered}/games.jsonl")).contains("load_error"));
    }
}

#[test]
fn a_limit_on_file_size_is_an_error_and_no_signal() {
    let workspace = Workspace::new();
    workspace.run("match @parity @parity --out games").exits(0);
    for command in ["report games --csv table.csv", "new mine"] {
        in_shell(&workspace, &format!("ulimit -f 0; sylver-judge {command}"))
            .exits(3)
            .tells("ulimit -f");
    }
    assert!(!workspace.path("table.csv").exists() && !workspace.path("mine/bot.py").exists());
}

#[test]
fn a_refused_change_of_a_pipes_owner_ends_no_run() {
    for workspace in Workspace::for_each_user("") {
        let command = without(&[libc::SYS_fchown], workspace.command("match @parity @parity"));
        workspace.finish(command, "").exits(0).prints("forced_one");
    }
}

/// Makes the kernel refuse to set one resource limit. It can still be read.
fn refusing_to_limit(resource: u64, command: Command) -> Command {
    let argument = |index, op, value| {
        SeccompCondition::new(index, SeccompCmpArgLen::Qword, op, value).unwrap()
    };
    let sets_it = vec![argument(1, SeccompCmpOp::Eq, resource), argument(2, SeccompCmpOp::Ne, 0)];
    refusing([(libc::SYS_prlimit64, vec![SeccompRule::new(sets_it).unwrap()])].into(), command)
}

#[test]
fn a_refused_limit_on_memory_leaves_the_other_limits() {
    let workspace = Workspace::new();
    let command = refusing_to_limit(
        libc::RLIMIT_AS.into(),
        workspace.command("match hogs.py:OpenFiles @parity --json --sandbox best-effort"),
    );
    let run = workspace.finish(command, "").exits(0).tells("--memory does nothing");
    assert_lost(&run.json()["games"][0], "resource_limit", "too many files open");
}

#[test]
fn bots_start_where_the_limit_on_the_stack_cannot_be_set() {
    let workspace = Workspace::new();
    workspace
        .bot("bot.py", "import resource as r\nprint(r.getrlimit(r.RLIMIT_STACK)[0])\nreturn 1");
    let play = "match bot.py @parity --games 2 --jobs 2 --json";
    let command = refusing_to_limit(libc::RLIMIT_STACK.into(), workspace.command(play));
    let run = workspace.finish(command, "").exits(0);
    let game = &run.json()["games"][0];
    assert_eq!([&game["reason"], &game["sandbox"][0]], ["named_one", "rlimits"]);
    // Where it can be set, a bot gets 8M whatever the shell has.
    let run = in_shell(&workspace, &format!("ulimit -S -s hard; sylver-judge {play}")).exits(0);
    assert_eq!(output(&run.json()["games"][0]), "8388608\n");
}

/// Refuses Landlock's signal scope with EINVAL, as some RHEL 9 kernels do.
const REFUSES_A_SCOPE: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <unistd.h>
static long (*real)(long, ...);
__attribute__((constructor)) static void find(void) { real = dlsym(RTLD_NEXT, "syscall"); }
long syscall(long number, ...) {
    va_list list;
    long a[6];
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == 444 && a[0] && a[1] >= 24 && (((long *)a[0])[2] & 2)) return errno = EINVAL, -1;
    return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
"#;

#[test]
fn a_kernel_that_refuses_one_scope_keeps_landlock_and_every_promise() {
    needs_landlock!();
    let workspace = Workspace::new();
    in_shell(workspace.write("mock.c", REFUSES_A_SCOPE), "cc -shared -fPIC mock.c -o mock.so -ldl")
        .exits(0);
    let run = |line| in_shell(&workspace, &format!("LD_PRELOAD=./mock.so sylver-judge {line}"));
    run("doctor --sandbox require").exits(0).prints("The sandbox passed every test");
    run("match @parity @parity --preload random --sandbox require --json").prints("landlock");
}

#[test]
fn a_bot_moves_its_files_under_the_first_version_of_landlock() {
    needs_landlock!();
    let workspace = Workspace::new();
    workspace.bot("raw.py", "import os, ctypes\nos.makedirs('a/b')\nprint(ctypes.CDLL(None).rename(b'a/b', b'b'))\nreturn 1");
    let play = |bot| {
        // A ruleset of that version forbids such moves, whatever else it allows.
        let all = AccessFs::from_all(ABI::V1);
        let ruleset = Ruleset::default().handle_access(all).unwrap().create().unwrap();
        let ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new("/").unwrap(), all));
        let mut ruleset = Some(ruleset.unwrap());
        let mut command = workspace.command(&format!("match {bot} @parity --json"));
        // SAFETY: restricting makes two system calls, and allocates nothing.
        unsafe {
            command.pre_exec(move || match ruleset.take().map(|rules| rules.restrict_self()) {
                Some(Ok(_)) => Ok(()),
                _ => Err(std::io::Error::last_os_error()),
            })
        };
        workspace.finish(command, "").json()["games"][0].clone()
    };
    assert_eq!(output(&play("raw.py")), "-1\n");
    assert_lost(&play("uses_the_library.py"), "named_one", "");
}

/// A mount that only the judge sees.
fn with_tmpdir_of(size: &str, workspace: &Workspace, command: &str) -> Run {
    let mount = format!("mount -t tmpfs -o size={size} none $TMPDIR && sylver-judge {command}");
    let mut unshare = workspace.program("unshare");
    unshare.args(["--mount", "sh", "-c", &mount]);
    workspace.finish(unshare, "")
}

#[test]
#[ignore = "needs root, for a mount namespace"]
fn a_full_tmpdir_is_the_judges_fault() {
    let workspace = Workspace::new();
    workspace.run("match hogs.py --help");
    for class in ["Database", "OneFile"] {
        let run =
            with_tmpdir_of("4m", &workspace, &format!("match hogs.py:{class} @parity --json"));
        assert_eq!(run.exits(3).tells("the disk is full").stdout, "");
    }
}

#[test]
#[ignore = "needs root and gVisor's runsc"]
fn under_gvisor_the_clock_is_chosen_and_its_flaw_is_told() {
    // gVisor has a /dev of its own, so it cannot see a temporary folder in /dev/shm.
    let workspace = Workspace::inside("/tmp");
    let inside = |command: &str| {
        let state = workspace.path("runsc").display().to_string();
        let runsc = format!("runsc --root {state} --network=none --ignore-cgroups do");
        in_shell(&workspace, &format!("set -o pipefail; {runsc} sylver-judge {command} | cat"))
    };
    let played = inside("match @theorist @parity --json").exits(0).tells("like gVisor");
    let game = &played.json()["games"][0];
    assert_eq!((text(&game["reason"]), text(&game["rules"]["clock_kind"])), ("forced_one", "cpu"));
    let given = inside("match @parity @parity --clock-kind wall --json").tells("--clock-kind cpu");
    assert_eq!(given.json()["games"][0]["rules"]["clock_kind"], "wall");
    let shard = "tournament @parity @theorist --games 2 --seed 1 --shard 1/2 --out t";
    inside(&format!("{shard} --sandbox best-effort")).exits(0).tells("with the wall clock");
    inside("doctor").prints("No clock is fair here");
}
