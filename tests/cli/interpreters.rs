//! Finding Python, and the kinds of Python that users have.

use std::ffi::OsStr;
use std::process::Command;

use crate::python::the_package_works;
use crate::workspace::*;

/// A program that .ci/run installs, and names in this variable.
pub fn installed(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable}, or run .ci/run"))
}

#[test]
fn a_missing_or_false_python_is_the_judges_fault() {
    let workspace = Workspace::new();
    for python in ["/no/such/python", "false", "true"] {
        let run = workspace.run(&format!("match @parity @parity --json --python {python}"));
        assert_eq!(run.exits(3).tells("Install Python 3.6 or later").stdout, "");
    }
}

#[test]
fn finding_python_runs_no_file_of_the_current_folder() {
    let workspace = Workspace::new();
    for module in ["os", "site", "json", "sitecustomize"] {
        workspace.write(&format!("{module}.py"), "open('ran', 'w')");
    }
    let mut command = workspace.command("match @parity @parity");
    command.env("PYTHONPATH", workspace.path(""));
    workspace.finish(command, "").exits(0);
    assert!(!workspace.path("ran").exists());
}

/// Gives the path of its site-packages.
pub fn make_venv(workspace: &Workspace, python: impl AsRef<OsStr>) -> String {
    let venv = workspace.path("venv");
    let made = Command::new(python).args(["-m", "venv", "--without-pip"]).arg(&venv).status();
    assert!(made.unwrap().success());
    let version = std::fs::read_dir(venv.join("lib")).unwrap().next().unwrap().unwrap().file_name();
    format!("venv/lib/{}/site-packages", version.display())
}

#[test]
fn an_interpreter_that_cannot_run_the_harness_is_refused_by_name() {
    let workspace = Workspace::new();
    workspace.write("draft", "#!/bin/sh\n[ $1 = --version ] && echo Python 2.7.18 >&2");
    // A file that this process wrote could be busy in another test's fork, so install copies it.
    assert!(workspace.program("install").args(["draft", "old"]).status().unwrap().success());
    let run = workspace.run("match @parity @parity --python ./old").exits(3);
    assert!(!run.tells("./old (Python 2.7.18) cannot run").stderr.contains("--memory"));
}

#[test]
fn a_library_without_bytecode_is_compiled_once_and_not_in_each_game() {
    let workspace = Workspace::new();
    let packages = make_venv(&workspace, &*PYTHON);
    // Python prints this warning when it compiles the line, and not when it runs it.
    workspace.write(&format!("{packages}/library/__init__.py"), "assert (1, 'compiling')");
    workspace
        .bot("seen.py", "import library\nreturn 1")
        .bot("unseen.py", "__import__('lib' + 'rary')\nreturn 1");
    for (bot, compiles) in [("seen.py", false), ("unseen.py", true)] {
        let game = workspace.game(&format!("{bot} largest.py --python venv"));
        assert_eq!(output(&game).contains("SyntaxWarning"), compiles, "{game}");
    }
    assert!(!workspace.path(&format!("{packages}/library/__pycache__")).exists());
}

#[test]
fn a_venv_gives_its_packages_and_hooks_but_not_an_editable_install() {
    let workspace = Workspace::new();
    let packages = make_venv(&workspace, &*PYTHON);
    workspace
        .write(&format!("{packages}/package.py"), "MOVE = 7")
        .write(&format!("{packages}/hooked/by_hook.py"), "MOVE = 10");
    let hook = "import sys; sys.path.append(sys._getframe(1).f_locals['sitedir'] + '/hooked')";
    workspace.write(
        &format!("{packages}/all.pth"),
        format!("{hook}\n{}\n", workspace.path("class").display()),
    );
    workspace
        .bot("class/rival.py", "return 1")
        .bot("me/bot.py", "import package, by_hook\nreturn package.MOVE + by_hook.MOVE");
    assert_eq!(workspace.game("me/bot.py class/rival.py --python venv")["moves"][0], 17);
    workspace.bot("me/bot.py", "import rival");
    assert_lost(
        &workspace.game("me/bot.py class/rival.py --python venv/bin/python"),
        "crash",
        "not as an editable install",
    );
}

#[test]
#[ignore = "needs a Python with numpy and scipy in SYLVER_TEST_NUMPY"]
fn numpy_and_scipy_work_and_are_seeded_and_their_integers_are_not_ints() {
    let python = installed("SYLVER_TEST_NUMPY");
    let play = |seed| {
        Workspace::new().game(&format!(
            "uses_numpy.py largest.py --opening 4,5 --seed {seed} --python {python}"
        ))
    };
    let game = play(1);
    assert_lost(
        &game,
        "not_an_integer",
        "returned 11 of type numpy.int64, which is not an int. Wrap it in int(...)",
    );
    assert_eq!(output(&game), output(&play(1)));
    assert_ne!(output(&game), output(&play(2)));
    let starved =
        Workspace::new().game(&format!("uses_numpy.py largest.py --memory 48M --python {python}"));
    assert_lost(&starved, "resource_limit", "--memory");
}

fn everything_runs_on(variable: &str, version: &str) {
    crate::moves::the_debugger_and_the_profiler_work(&installed(variable));
    let python = format!("--python {}", installed(variable));
    let workspace = Workspace::new();
    workspace.bot("Zoë.py", "print('é')\nreturn 1");
    let games = [
        ("@searcher @theorist", "forced_one"),
        ("@parity @random_mover", "forced_one"),
        ("Zoë.py largest.py", "named_one"),
        ("checks_semigroups.py largest.py", "named_one"),
        ("uses_the_library.py largest.py", "named_one"),
        (
            "checks_its_lists.py checks_its_lists.py --max-move 60000 --opening 59999,60000 --seed 1",
            "named_one",
        ),
        ("crashes.py largest.py", "crash"),
        ("loops.py largest.py --clock 0.2", "timeout"),
        ("hogs.py:Memory largest.py --memory 200M", "resource_limit"),
    ];
    let flags = if cfg!(target_os = "linux") { &["", "--preload random"][..] } else { &[""] };
    for ((arguments, reason), flag) in itertools::iproduct!(games, flags) {
        let game = workspace.game(&format!("{arguments} {python} {flag}"));
        assert_eq!(game["reason"], reason, "{flag} {}", game["bots"]);
        assert!(text(&game["rules"]["python"]).starts_with(version));
        let has_traceback = game["bots"][0]["traceback"].is_string();
        assert!(has_traceback || !["crash", "timeout"].contains(&reason), "{game}");
    }
    workspace.bot("slow.py", "import time\ntime.sleep(1.5)\nreturn remaining[-1]");
    let game = workspace.game(&format!("reads_the_time.py slow.py --opening 4,5 {python}"));
    let passed = printed_numbers(&game);
    assert!(passed.len() >= 4 && passed.iter().all(|it| (0.25..1.2).contains(it)), "{passed:?}");
    workspace.run(&format!("doctor --sandbox require {python}")).exits(0);
}

#[test]
#[ignore = "needs Python 3.6 in SYLVER_TEST_PYTHON36"]
fn everything_runs_on_python_3_6() {
    everything_runs_on("SYLVER_TEST_PYTHON36", "3.6.");
    the_package_works(&installed("SYLVER_TEST_PYTHON36"));
}

#[test]
#[ignore = "needs a free-threaded Python 3.14 in SYLVER_TEST_FREE_THREADED"]
fn everything_runs_on_a_free_threaded_python() {
    everything_runs_on("SYLVER_TEST_FREE_THREADED", "3.14.");
    the_package_works(&installed("SYLVER_TEST_FREE_THREADED"));
    let python = installed("SYLVER_TEST_FREE_THREADED");
    let small =
        Workspace::new().game(&format!("@searcher @parity --memory 128M --python {python}"));
    assert_eq!(small["reason"], "forced_one");
}

#[test]
#[ignore = "needs PyPy in SYLVER_TEST_PYPY"]
fn bots_run_on_pypy() {
    everything_runs_on("SYLVER_TEST_PYPY", "3.");
}

#[test]
#[ignore = "needs conda's Python 3.15 in SYLVER_TEST_NEWEST"]
fn everything_runs_on_the_newest_python_with_its_start_files_and_time_zones() {
    everything_runs_on("SYLVER_TEST_NEWEST", "3.15.");
    the_package_works(&installed("SYLVER_TEST_NEWEST"));
    let workspace = Workspace::new();
    let packages = make_venv(&workspace, installed("SYLVER_TEST_NEWEST"));
    let hook = "import sys\ndef run(): sys.path.append(__file__[:-3] + 'ed')";
    workspace
        .write(&format!("{packages}/hook.py"), hook)
        .write(&format!("{packages}/hook.start"), "hook:run\n")
        .write(&format!("{packages}/hooked/by_hook.py"), "MOVE = 10");
    workspace.bot(
        "bot.py",
        "import by_hook, zoneinfo\nzoneinfo.ZoneInfo('Asia/Tokyo')\nreturn by_hook.MOVE",
    );
    assert_eq!(workspace.game("bot.py resigns.py --python venv")["moves"][0], 10);
}

#[test]
#[ignore = "needs a Python with scikit-learn in SYLVER_TEST_NUMPY"]
fn scikit_learn_works() {
    let python = installed("SYLVER_TEST_NUMPY");
    let game =
        Workspace::new().game(&format!("uses_sklearn.py @parity --startup 60 --python {python}"));
    assert_eq!(game["reason"], "named_one", "{}", game["bots"]);
}

#[test]
fn a_bot_gets_its_own_semigroup_library_or_the_judges_and_never_an_installed_one() {
    let workspace = Workspace::new();
    let packages = make_venv(&workspace, &*PYTHON);
    let uses = "from numericalSemigroupLite import gcd_list\nreturn gcd_list([22, 33])";
    workspace.write(&format!("{packages}/numericalSemigroupLite.py"), "gcd_list = lambda _: 2");
    for (entry, own, expected) in [
        ("a/bot.py", "a/unused.py", 11),
        ("b/bot.py", "b/numericalSemigroupLite.py", 7),
        ("c/src/bot.py", "c/numericalSemigroupLite.py", 7),
    ] {
        workspace.bot(entry, uses).write(own, "gcd_list = lambda _: 7");
        let run = workspace.run(&format!("move {} 4 5 --python venv --json", &entry[..1]));
        assert_eq!(run.json()["move"], expected, "{entry}");
    }
}
