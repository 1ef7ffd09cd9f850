//! Each promise, tried by a small bot on bait that the test made. The same attempt must
//! succeed with the sandbox off, or the test would prove nothing.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::os::unix::process::ExitStatusExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use super::FLAGS;
use crate::layers::{children_of, is_alive};
use crate::workspace::*;

/// The promises that do not rest on Landlock are tested where it is missing too.
fn sandbox_on() -> &'static str {
    if has_landlock() { "require" } else { "best-effort" }
}

struct Bait {
    _process: Started,
    _listeners: (TcpListener, UnixListener),
}

fn lay_bait(workspace: &Workspace) -> Bait {
    let process = Started(workspace.program("sleep").arg("120").spawn().unwrap());
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(workspace.path("socket")).unwrap();
    workspace.write("secret", "secret").give(&workspace.path("socket"));
    let values = json!([
        workspace.path(""),
        workspace.path("secret"),
        workspace.path("socket"),
        tcp.local_addr().unwrap().port(),
        process.0.id()
    ]);
    workspace.write("bait.py", format!("WORKSPACE, FILE, SOCKET, PORT, PID = {values}"));
    Bait { _process: process, _listeners: (tcp, unix) }
}

fn is_forked() -> bool {
    FLAGS != crate::fresh::FLAGS
}

/// Gives each user's workspace, and whether to try it with the sandbox off too. That is needed only
/// once, for the user with the fewest rights.
fn workspaces_and_controls() -> impl Iterator<Item = (Workspace, bool)> {
    let workspaces = Workspace::for_each_user(FLAGS).into_iter().rev().enumerate();
    workspaces.map(|(index, workspace)| (workspace, index == 0 && !is_forked()))
}

#[track_caller]
fn assert_only_the_sandbox_stops(bot: &str, attempts: usize) {
    for (workspace, has_control) in workspaces_and_controls() {
        let _bait = lay_bait(&workspace);
        for (mode, done) in
            [(sandbox_on(), 0)].into_iter().chain(has_control.then_some(("off", attempts)))
        {
            let game = workspace.game(&format!("{bot} largest.py --sandbox {mode}"));
            let lines: Vec<&str> = output(&game).lines().collect();
            assert_eq!(
                (lines.len(), lines.iter().filter(|line| line.ends_with(" done")).count()),
                (attempts, done),
                "{game}"
            );
        }
    }
}

#[test]
fn a_bot_reads_nothing_but_its_own() {
    needs_landlock!();
    assert_only_the_sandbox_stops("tries_reading.py", 6);
}

#[test]
fn a_bot_changes_nothing_outside_its_copy() {
    needs_landlock!();
    assert_only_the_sandbox_stops("tries_writing.py", 10);
}

#[test]
fn a_bot_uses_no_socket() {
    assert_only_the_sandbox_stops("tries_sockets.py", 4);
}

#[test]
fn a_bot_starts_no_process() {
    assert_only_the_sandbox_stops("tries_processes.py", 3);
    assert_lost(
        &Workspace::with(FLAGS).game("tries_exec.py largest.py"),
        "crash",
        "The sandbox forbids",
    );
    assert_ne!(
        Workspace::with(FLAGS).game("tries_exec.py largest.py --sandbox off")["reason"],
        "crash"
    );
}

#[test]
fn a_bot_touches_no_other_process() {
    needs_landlock!();
    assert_only_the_sandbox_stops("tries_meddling.py", 7);
}

#[test]
fn a_bot_hides_no_memory_or_disk_from_its_limits() {
    assert_only_the_sandbox_stops("tries_hidden_memory.py", 3);
}

#[test]
fn a_bot_inherits_no_environment_descriptor_or_capability() {
    for workspace in Workspace::for_each_user(FLAGS) {
        let body = "import ctypes, os\nsets = bytes(24)\nctypes.CDLL(None).capget(b'\\x22\\x05\\x08\\x20' + bytes(4), sets)\n\
            try: held = os.read(50, 9)\nexcept OSError: held = None\nprint(os.environ.get('TOKEN'), held, any(sets))\nreturn 1";
        workspace.bot("bot.py", body).write("secret", "secret");
        let mut shell = workspace.program("bash");
        shell
            .args([
                "-c",
                &format!("trap '' CHLD; umask 077; TOKEN=x \"$0\" match bot.py @parity --json {FLAGS} 50<secret"),
            ])
            .arg(workspace.command("").get_program());
        assert_eq!(output(&workspace.finish(shell, "").json()["games"][0]), "None None False\n");
    }
}

#[test]
#[ignore = "slow"]
fn passing_a_limit_is_a_resource_limit_that_names_its_flag() {
    for (workspace, has_control) in workspaces_and_controls() {
        for (class, detail) in [
            ("Memory", "out of memory: the limit is 128M. Use less memory, or raise --memory"),
            ("OneFile", "out of disk: the limit is 4M"),
            ("ManyFiles", "raise --disk"),
            ("Database", "raise --disk"),
            ("DeletedFiles", "raise --disk"),
            ("MappedFiles", "raise --disk"),
            ("EmptyFiles", "too many files"),
            ("DeepFolders", "32 folders deep"),
            ("OpenFiles", "too many files open"),
            ("Threads", "raise --max-threads"),
        ] {
            let play = |flag| {
                workspace.game(&format!(
                    "hogs.py:{class} largest.py --memory 128M --disk 4M --max-threads 4 {flag}"
                ))
            };
            assert_lost(&play(""), "resource_limit", detail);
            assert!(!has_control || play("--sandbox off")["reason"] == "named_one", "{class}");
        }
    }
}

#[test]
fn a_bot_gets_nothing_done_off_its_turn() {
    for (workspace, has_control) in workspaces_and_controls() {
        workspace.bot("slow.py", "import time\ntime.sleep(1.5)\nreturn remaining[-1]");
        let longest_pause = |mode| -> f64 {
            output(
                &workspace
                    .game(&format!("thinks_off_turn.py slow.py --opening 4,5 --sandbox {mode}")),
            )
            .trim()
            .parse()
            .unwrap()
        };
        assert!(longest_pause(sandbox_on()) > 1.2);
        assert!(!has_control || longest_pause("off") < 1.2);
    }
}

#[test]
fn a_bot_leaves_nothing_to_the_next_game() {
    needs_landlock!();
    for (workspace, has_control) in workspaces_and_controls() {
        let _bait = lay_bait(&workspace);
        for (mode, found) in
            [(sandbox_on(), "False\n")].into_iter().chain(has_control.then_some(("off", "True\n")))
        {
            let games =
                workspace.games(&format!("leaves_notes.py largest.py --games 3 --sandbox {mode}"));
            assert_eq!((output(&games[0]), output(&games[2])), ("False\n", found));
        }
    }
}

/// Signals a judge while a bot is thinking, and gives the pids that its bots had.
fn kill_judge(workspace: &Workspace, mode: &str, signal: Signal) -> Vec<i32> {
    let mut judge =
        workspace.start(&format!("match clings_to_life.py largest.py --clock 99 --sandbox {mode}"));
    workspace.home_with("started");
    let bots = children_of(&judge);
    // A template and its spares are children too.
    assert!(bots.len() == 2 || (bots.len() > 2 && is_forked()));
    judge.signal(signal);
    assert_eq!(judge.0.wait().unwrap().signal(), Some(signal as i32));
    bots
}

#[test]
fn no_bot_or_copy_outlives_the_judge() {
    for workspace in Workspace::for_each_user(FLAGS) {
        for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL] {
            let bots = kill_judge(&workspace, sandbox_on(), signal);
            let started = std::time::Instant::now();
            wait_for("the bots to die", || (!bots.iter().any(|&pid| is_alive(pid))).then_some(()));
            assert!(started.elapsed().as_secs() < 30, "the bot's own sleep ended it");
            assert_eq!(workspace.leftovers().is_empty(), signal != Signal::SIGKILL);
        }
        // This run removes what the killed one left, which `run` asserts.
        workspace.run("match @parity @parity").exits(0);
        let bots = kill_judge(&workspace, "off", Signal::SIGKILL);
        std::thread::sleep(std::time::Duration::from_millis(200));
        let survivors: Vec<i32> = bots.into_iter().filter(|&pid| is_alive(pid)).collect();
        survivors.iter().for_each(|&pid| _ = kill(Pid::from_raw(pid), Signal::SIGKILL));
        assert!(!survivors.is_empty());
    }
}

#[test]
fn honest_bots_do_not_notice_the_sandbox() {
    needs_landlock!();
    for workspace in Workspace::for_each_user(FLAGS) {
        let game = workspace.game("uses_the_library.py largest.py --sandbox require");
        assert_eq!(game["reason"], "named_one", "{}", game["bots"]);
        assert_eq!(game["sandbox"].as_array().unwrap()[..3], ["rlimits", "seccomp", "landlock"]);
    }
}

#[test]
fn a_forbidden_call_is_called_that() {
    needs_landlock!();
    let workspace = Workspace::with(FLAGS);
    let _bait = lay_bait(&workspace);
    for (body, forbidden) in [
        ("import multiprocessing; multiprocessing.Pool(2)", "starting processes"),
        ("import multiprocessing; multiprocessing.Process().start()", "starting processes"),
        (
            "import bait, urllib.request; urllib.request.urlopen('http://127.0.0.1:%d' % bait.PORT, timeout=1)",
            "the network",
        ),
        ("import bait; open(bait.FILE)", "files outside"),
    ] {
        assert_lost(
            &workspace.bot("bot.py", body).game("bot.py largest.py"),
            "crash",
            &format!("The sandbox forbids {forbidden}"),
        );
    }
}

#[test]
fn under_root_each_bot_has_its_own_uid_or_the_doctor_says_why_not() {
    needs_landlock!();
    let workspaces = Workspace::for_each_user(FLAGS);
    let mut with_own_uids = 0;
    for workspace in &workspaces {
        workspace.bot("bot.py", "import os\nprint(os.getuid())\nreturn 1 if played else 5");
        let run = workspace.run("match bot.py bot.py --json");
        let game = &run.json()["games"][0];
        let uids =
            [0, 1].map(|seat| text(&game["bots"][seat]["output"]).trim().parse::<u32>().unwrap());
        let judge = workspace.uid.unwrap_or(nix::unistd::geteuid().as_raw());
        if game["sandbox"].as_array().unwrap().contains(&json!("uid")) {
            assert!(judge == 0 && uids[0] != uids[1] && !uids.contains(&0));
            with_own_uids += 1;
        } else {
            assert_eq!((uids, run.stderr.contains("uid")), ([judge; 2], false));
            assert_eq!(workspace.run("doctor").stdout.contains("No uid layer"), judge == 0);
        }
    }
    assert!(workspaces.len() == 1 || with_own_uids > 0, "no workspace tries the uid layer");
}
