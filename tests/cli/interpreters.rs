//! Finding Python, and the kinds of Python that users have.

use std::process::Command;

use crate::desk::*;

/// A program that .ci/run installs, and names in this variable.
pub fn installed(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable}, or run .ci/run"))
}

#[test]
fn a_missing_or_false_python_is_the_judges_trouble() {
    let desk = Desk::new();
    for python in ["/no/such/python", "false", "true"] {
        let run = desk.run(&format!("match @parity @parity --json --python {python}"));
        assert_eq!(run.exits(3).tells("Install Python 3.6 or later").stdout, "");
    }
}

#[test]
fn finding_python_runs_no_file_of_the_current_folder() {
    let desk = Desk::new();
    for module in ["os", "site", "json", "sitecustomize"] {
        desk.write(&format!("{module}.py"), "open('ran', 'w')");
    }
    let mut command = desk.command("match @parity @parity");
    command.env("PYTHONPATH", desk.path(""));
    desk.finish(command, "").exits(0);
    assert!(!desk.path("ran").exists());
}

#[test]
fn a_venv_gives_its_packages_and_hooks_but_not_an_editable_install() {
    let desk = Desk::new();
    let venv = desk.path("venv");
    assert!(
        Command::new(&*PYTHON)
            .args(["-m", "venv", "--without-pip"])
            .arg(&venv)
            .status()
            .unwrap()
            .success()
    );
    let version = std::fs::read_dir(venv.join("lib")).unwrap().next().unwrap().unwrap().file_name();
    let packages = format!("venv/lib/{}/site-packages", version.display());
    desk.write(&format!("{packages}/package.py"), "MOVE = 7")
        .write(&format!("{packages}/hooked/by_hook.py"), "MOVE = 10");
    let hook = "import sys; sys.path.append(sys._getframe(1).f_locals['sitedir'] + '/hooked')";
    desk.write(
        &format!("{packages}/all.pth"),
        format!("{hook}\n{}\n", desk.path("class").display()),
    );
    desk.bot("class/rival.py", "return 1")
        .bot("me/bot.py", "import package, by_hook\nreturn package.MOVE + by_hook.MOVE");
    assert_eq!(desk.game("me/bot.py class/rival.py --python venv")["moves"][0], 17);
    desk.bot("me/bot.py", "import rival");
    assert_lost(
        &desk.game("me/bot.py class/rival.py --python venv/bin/python"),
        "crash",
        "not as editable",
    );
}

#[test]
#[ignore = "needs a Python with numpy and scipy in SYLVER_TEST_NUMPY"]
fn numpy_and_scipy_work_and_are_seeded_and_their_integers_are_not_ints() {
    let python = installed("SYLVER_TEST_NUMPY");
    let play = |seed| {
        Desk::new().game(&format!(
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
        Desk::new().game(&format!("uses_numpy.py largest.py --memory 48M --python {python}"));
    assert_lost(&starved, "resource_limit", "--memory");
}

#[test]
#[ignore = "needs Python 3.6 in SYLVER_TEST_PYTHON36"]
fn everything_runs_on_python_3_6() {
    let python = format!("--python {}", installed("SYLVER_TEST_PYTHON36"));
    let desk = Desk::new();
    desk.bot("Zoë.py", "print('é')\nreturn 1");
    for (arguments, reason) in [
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
    ] {
        let game = desk.game(&format!("{arguments} {python}"));
        assert_eq!(game["reason"], reason, "{}", game["bots"]);
        assert!(text(&game["rules"]["python"]).starts_with("3.6."));
    }
    desk.run(&format!("doctor --sandbox require {python}")).exits(0);
}
