//! Kernels that lack a layer, and what the judge and its doctor then say.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, SeccompRule};
use serde_json::{Value, json};

use crate::workspace::*;

/// The state and the parent of a process.
fn status(pid: i32) -> Option<(char, u32)> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?))
}

pub fn is_alive(pid: i32) -> bool {
    status(pid).is_some_and(|(state, _)| state != 'Z')
}

pub fn children_of(judge: &Started) -> Vec<i32> {
    let pids = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|&pid| status(pid).is_some_and(|(_, parent)| parent == judge.0.id())).collect()
}

/// Runs the judge as on a kernel that lacks these calls.
pub fn without(calls: &[i64], command: Command) -> Command {
    refusing(calls.iter().map(|&call| (call, Vec::new())).collect(), command)
}

pub fn refusing(rules: BTreeMap<i64, Vec<SeccompRule>>, mut command: Command) -> Command {
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        missing,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    // SAFETY: installing a filter makes two system calls and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error())
        })
    };
    command
}

pub const LANDLOCK: i64 = libc::SYS_landlock_create_ruleset;

/// Runs a command as on a kernel without Landlock, with this value of SYLVER_JUDGE_SANDBOX.
pub fn without_landlock(workspace: &Workspace, mut command: Command, variable: &str) -> Run {
    command.env("SYLVER_JUDGE_SANDBOX", variable);
    workspace.finish(without(&[LANDLOCK], command), "")
}

#[test]
fn without_landlock_a_strangers_code_runs_only_if_the_user_says_so() {
    let workspace = Workspace::new();
    let marker = workspace.path("ran");
    workspace.write("bot.py", format!("open({marker:?}, 'w')\ndef nextMove(a, b): return 1"));
    let run =
        |line: &str, variable| without_landlock(&workspace, workspace.command(line), variable);
    for command in [
        "match @parity bot.py",
        "check bot.py",
        "move bot.py 4 5",
        "move @parity --against bot.py",
        "grade bot.py",
        "tournament bot.py @parity --out t",
        "serve --port 0",
    ] {
        let refusal = run(command, "").exits(3).tells("--sandbox best-effort");
        let refusal = refusal.tells("SYLVER_JUDGE_SANDBOX=best-effort").stderr;
        assert!(refusal.lines().count() == 2 && !marker.exists(), "{refusal}");
    }
    run("match @parity bot.py --sandbox require", "best-effort").exits(3);
    run("match @parity bot.py", "yes").exits(2).tells("SYLVER_JUDGE_SANDBOX is \"yes\"");
    run("match @parity bot.py --sandbox best-effort", "require").exits(0).tells("no landlock");
    run("match @parity bot.py", "Best-Effort").exits(0).tells("no landlock");
    run("move bot.py 4 5 --debug", "best-effort").exits(0);
    assert!(marker.exists());
}

#[test]
fn without_landlock_the_judges_own_code_runs_but_nothing_mixed_into_it() {
    let workspace = Workspace::new();
    let sample = std::fs::read_to_string(format!("{PROJECT}/sample_bots/random_mover.py")).unwrap();
    workspace.write("copy.py", &sample).write("windows.py", sample.replace('\n', "\r\n"));
    workspace.write("edited.py", format!("{sample} ")).write("beside/copy.py", &sample);
    workspace.write("beside/random.py", "pass").run("new starter").exits(0);
    for (arguments, code) in [
        ("match copy.py windows.py", 0),
        ("match starter @champion", 0),
        ("move copy.py 4 5", 0),
        ("tournament copy.py @parity --games 1 --rounds 1 --out t", 0),
        ("replay t 1", 0),
        ("match edited.py @parity", 3),
        ("match beside/copy.py @parity", 3),
        ("match beside @parity", 3),
        ("match copy.py @parity --share beside/random.py", 3),
    ] {
        without_landlock(&workspace, workspace.command(arguments), "").exits(code);
    }
}

#[test]
#[ignore = "slow: it runs other tests again"]
fn without_landlock_the_tests_pass_or_say_that_they_were_skipped() {
    let mut tests = without(&[LANDLOCK], Command::new(std::env::current_exe().unwrap()));
    let done =
        tests.args(["layers::", "machines::", "a_bot_reads", "snapshots::"]).output().unwrap();
    let [stdout, stderr] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(done.status.success(), "{stdout}");
    assert_has(
        &stderr,
        "skipped fresh::sandbox::a_bot_reads_nothing_but_its_own: it needs Landlock",
    );
}

fn broken_promises(document: &Value) -> Vec<&str> {
    let promises = document["promises"].as_array().unwrap().iter();
    promises
        .filter(|finding| finding["holds"] == false)
        .map(|finding| text(&finding["promise"]))
        .collect()
}

#[test]
#[ignore = "slow"]
fn a_missing_layer_is_found_said_once_and_refused_on_request() {
    needs_landlock!();
    for workspace in Workspace::for_each_user("") {
        for (calls, lacking, broken) in [
            (&[LANDLOCK][..], "landlock", 3),
            (&[libc::SYS_seccomp], "seccomp", 9),
            (&[LANDLOCK, libc::SYS_seccomp], "seccomp", 10),
        ] {
            let run = |line| workspace.finish(without(calls, workspace.command(line)), "");
            let played = run("match @parity @parity --games 2 --json").exits(0);
            assert_eq!(played.stderr.matches(&format!("no {lacking} layer")).count(), 1);
            assert!(
                !played.json()["games"][0]["sandbox"].as_array().unwrap().contains(&json!(lacking))
            );
            assert_eq!(
                run("match @parity @parity --sandbox require")
                    .exits(3)
                    .tells("--sandbox best-effort")
                    .stdout,
                ""
            );
            assert_eq!(
                broken_promises(&run("doctor --json --sandbox require").exits(3).json()).len(),
                broken
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_doctor_tries_each_promise_for_real() {
    needs_landlock!();
    for workspace in Workspace::for_each_user("") {
        workspace
            .run("doctor --sandbox require")
            .exits(0)
            .prints("Python 3.")
            .prints("The sandbox passed every test");
    }
    let off = Workspace::new().run("doctor --sandbox off --json").json();
    let promises = off["promises"].as_array().unwrap();
    assert_eq!(
        promises
            .iter()
            .filter(|finding| text(&finding["detail"]).starts_with("it got through"))
            .count(),
        10,
        "{off}"
    );
}

#[test]
fn the_interpreters_probe_does_not_outlive_a_killed_judge() {
    let workspace = Workspace::new();
    workspace.write("python", "#!/bin/sh\necho $$ >draft; mv draft pid\nexec sleep 100");
    // A file that this process wrote could be busy in another test's fork, so install copies it.
    assert!(workspace.program("install").args(["python", "slow"]).status().unwrap().success());
    let judge = workspace.start("match @parity @parity --python ./slow");
    let pid = wait_for("the probe", || std::fs::read_to_string(workspace.path("pid")).ok());
    drop(judge);
    let pid = pid.trim().parse().unwrap();
    wait_for("the probe to die", || (!is_alive(pid)).then_some(()));
}
