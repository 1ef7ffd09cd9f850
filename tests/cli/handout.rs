//! `new DIR --rubric FILE`: the handout that students get.

use crate::interpreters::installed;
use crate::workspace::*;

const RUBRIC: &str = "imports = []\nplayground = 'https://example.org/play'\n\
    [robustness]\nweight = 1\nclock = 20\n[puzzles]\nweight = 0\n\
    [games]\nweight = 5\nclock = 2.5\nper_opponent = 3\nopponents = ['@parity', 'private/solution.py']\n\
    [manual]\nweight = 2\nname = '<b>essay</b>'";

fn with_handout() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("hw.toml", RUBRIC).run("new handout --rubric hw.toml").exits(0);
    workspace
}

fn try_bot(workspace: &Workspace, python: &str) -> Run {
    let mut command = workspace.program(python);
    command.args(["-E", "-S", "handout/try_bot.py"]);
    workspace.finish(command, "")
}

#[test]
fn the_statement_follows_the_rubric_and_shows_no_path() {
    let workspace = with_handout();
    let statement = workspace.read("handout/README.md");
    for fact in [
        "| Robustness | 12.5 |\n| Games | 62.5 |\n| Marked by your teacher: &lt;b&gt;essay&lt;/b&gt; | 25 |",
        "3 games against each opponent below, which makes 6 in all",
        "2.5 seconds for each whole game",
        "- `@parity`",
        "You may import only your own files",
        "<https://example.org/play>",
    ] {
        assert_has(&statement, fact);
    }
    let all = statement + &workspace.read("handout/rubric.toml");
    assert!(!["Puzzles", "private", "solution"].iter().any(|it| all.contains(it)), "{all}");

    workspace.run("new hard --rubric @advanced --judge-git https://example.org/j.git").exits(0);
    assert_has(&workspace.read("hard/README.md"), "is given 72 positions");
    assert_has(&workspace.read("hard/README.md"), "If that call takes more than 10 seconds");
    assert_has(&workspace.read("hard/.github/workflows/check.yml"), " --rubric rubric.toml");
    workspace.run("new . --rubric hw.toml").exits(2).tells("a separate folder");
    workspace.run("new x --kit gitlab --rubric hw.toml").exits(2).tells("Leave --rubric out");
    assert!(!workspace.path("x").exists() && !workspace.path("handout/.github").exists());
}

#[test]
fn the_starter_passes_with_no_imports_and_the_script_is_never_the_bot() {
    let workspace = with_handout();
    let check = "check handout --rubric handout/rubric.toml --strict";
    workspace.run(check).exits(0).prints("all are allowed");
    let bot = workspace.read("handout/bot.py");
    workspace.write("handout/bot.py", format!("import math\n{bot}"));
    workspace.run(&format!("{check} --fail-fast")).exits(1).prints("the import of math.");
    workspace.write("handout/bot.py", bot.replace("nextMove", "choose"));
    workspace.run(check).exits(1).prints("bot.py defines no nextMove").prints("all are allowed");
}

#[test]
#[ignore = "slow"]
fn the_script_needs_only_python_and_names_each_kind_of_mistake() {
    let workspace = with_handout();
    try_bot(&workspace, "python3").exits(0).prints("all its moves were legal");
    for (body, mistake) in [
        ("return 11", "named 11, which is a sum"),
        ("return 5.0", "not an int"),
        ("return 1", "named 1."),
        ("return remaining[0]", "IndexError"),
    ] {
        try_bot(workspace.bot("handout/bot.py", body), "python3").exits(1).prints(mistake);
    }
    let as_a_class =
        "class Bot:\n def nextMove(self, a, b):\n  return b[1] if b else 7 if a[-1:] == [4] else 4";
    try_bot(workspace.write("handout/bot.py", as_a_class), "python3").prints("Starting from []");
}

#[test]
#[ignore = "needs Python 3.6 in SYLVER_TEST_PYTHON36"]
fn the_handout_runs_on_the_oldest_python() {
    try_bot(&with_handout(), &installed("SYLVER_TEST_PYTHON36")).exits(0);
}
