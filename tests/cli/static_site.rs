//! The static playground, which src/playground/build.sh has built, in real browsers.

use std::process::Command;

use crate::interpreters::installed;
use crate::tournament::browse;
use crate::workspace::*;

fn visit(script: &str, arguments: &[String]) {
    installed("SYLVER_TEST_SITE");
    browse(&Workspace::new(), script, arguments);
}

#[test]
#[ignore = "needs the browsers, and the built site in SYLVER_TEST_SITE"]
fn both_back_ends_agree() {
    visit("static_parity.py", &[]);
}

#[test]
#[ignore = "needs the browsers, and the built site in SYLVER_TEST_SITE"]
fn bots_are_timed_and_reach_nothing() {
    visit("static_bots.py", &[]);
}

#[test]
#[ignore = "needs the browsers, and the built site in SYLVER_TEST_SITE"]
fn a_first_visit_loads_little_and_follows_links() {
    visit("static_play.py", &[]);
}

#[test]
#[ignore = "needs the browsers, and the built site in SYLVER_TEST_SITE"]
fn it_takes_folders_zips_and_notebooks() {
    visit("playground_projects.py", &["static".into()]);
}

#[test]
#[ignore = "needs the browsers, and the built site in SYLVER_TEST_SITE"]
fn it_works_in_firefox() {
    visit("static_firefox.py", &[]);
}

#[test]
fn the_build_replaces_nobody_elses_page() {
    let workspace = Workspace::new();
    workspace.write("index.html", "My course");
    let mut build = Command::new("bash");
    let done = build.arg(format!("{PROJECT}/src/playground/build.sh")).arg(workspace.path(""));
    let done = done.output().unwrap();
    assert_eq!(done.status.code(), Some(2));
    assert_has(&String::from_utf8_lossy(&done.stderr), "Choose another folder");
    assert_eq!(std::fs::read_to_string(workspace.path("index.html")).unwrap(), "My course");
}
