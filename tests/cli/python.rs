//! The Python package, from its source. .ci/try-wheel.sh runs the same tests on a wheel.

use std::process::Command;

use crate::interpreters::installed;
use crate::workspace::*;

pub fn with_the_package(workspace: &Workspace, python: &str) -> Command {
    let mut command = workspace.program(python);
    command.args(["-B", "-W", "error"]).env("PYTHONPATH", format!("{PROJECT}/harness"));
    command.env("SYLVER_JUDGE", env!("CARGO_BIN_EXE_sylver-judge"));
    command
}

pub fn the_package_works(python: &str) {
    let workspace = Workspace::new();
    let mut command = with_the_package(&workspace, python);
    command.arg(format!("{PROJECT}/tests/python/test_api.py"));
    workspace.finish(command, "").exits(0).tells("\nOK");
}

#[test]
#[ignore = "needs a Python with Gymnasium and PettingZoo in SYLVER_TEST_ENV"]
fn the_environments_work_and_the_kit_trains_a_bot() {
    let (workspace, python) = (Workspace::new(), installed("SYLVER_TEST_ENV"));
    let mut tests = with_the_package(&workspace, &python);
    tests.args([&format!("{PROJECT}/tests/python/environments.py"), "--buffer"]);
    workspace.finish(tests, "").exits(0).tells("\nOK");

    let page = std::fs::read_to_string(format!("{PROJECT}/docs/training.md")).unwrap();
    for example in page.split("```python\n").skip(1) {
        let mut command = with_the_package(&workspace, &python);
        command.args(["-c", example.split("```").next().unwrap()]);
        workspace.finish(command, "").exits(0);
    }

    workspace.run("new kit --kit training").exits(0).prints("train.py");
    let mut train = with_the_package(&workspace, &python);
    // The benchmark trains it for long enough to win.
    train.args(["kit/train.py", "--games", "50"]);
    workspace.finish(train, "").exits(0).prints("It passes check: True").prints(" of 200.");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn games_replay_in_a_notebooks_cell() {
    let workspace = Workspace::new();
    let mut command = with_the_package(&workspace, &installed("SYLVER_TEST_PLAYWRIGHT"));
    command.arg(format!("{PROJECT}/tests/browser/notebook.py"));
    workspace.finish(command, "").exits(0);
}
