//! The Python package, from its source. .ci/try-wheel.sh runs the same tests on a wheel.

use std::process::Command;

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
fn the_package_works_on_this_python() {
    the_package_works("python3");
}
