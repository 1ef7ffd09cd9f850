//! The `check` command.

use serde_json::Value;

use crate::workspace::*;

/// Short lists, so that the tests are quick. One test below uses the real cap.
const SMALL: &str = "--max-move 2000";

fn with_status<'a>(document: &'a Value, status: &str) -> Vec<&'a Value> {
    document["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["status"] == status)
        .collect()
}

#[test]
fn a_crash_on_a_large_opening_is_reported_once_with_a_command_that_repeats_it() {
    let workspace = Workspace::new();
    let document = workspace.run("check assumes_small_openings.py --json").exits(1).json();
    let failures = with_status(&document, "fail");
    let first = failures[0];
    assert_eq!(
        (&document["passed"], text(&first["name"]), &first["position"][0]),
        (&false.into(), "rival opens 101", &101.into())
    );
    assert_has(text(&first["traceback"]), "IndexError");
    assert!(
        failures.len() > 1
            && failures[1..].iter().all(|later| later["same_as"] == first["name"]
                && later["traceback"].is_null()
                && later["position"].is_array())
    );
    workspace
        .run(text(&first["reproduce"]).strip_prefix("sylver-judge ").unwrap())
        .prints("IndexError");
}

#[test]
fn fail_fast_stops_at_the_first_failure_and_load_errors_always_do() {
    let workspace = Workspace::new();
    let document =
        workspace.run("check assumes_small_openings.py --fail-fast --json").exits(1).json();
    assert_eq!(document["checks"].as_array().unwrap().last().unwrap()["name"], "rival opens 101");
    workspace
        .write("empty.py", "")
        .run("check empty.py")
        .exits(1)
        .prints("defines no nextMove")
        .prints("in 1 check.");
    workspace.run("check empty.py --warm-up").exits(1).prints("in 1 check.");
}

#[test]
#[ignore = "slow"]
fn living_dangerously_warns_and_fails_only_when_strict() {
    let workspace = Workspace::new();
    workspace
        .write("helper.py", "")
        .write("needy.py", "import helper\nfrom resigns import nextMove")
        .run("match resigns.py --help");
    workspace.bot("slow.py", "import time\nif not played: time.sleep(1.6)\nreturn remaining[-1] if remaining else 1 if played else 5");
    for (bot, warning) in [
        ("sets_up_at_the_start.py", "only when its first call comes in the middle of a game"),
        ("resigns.py", "named 1 with other moves left"),
        ("needy.py", "submit the folder"),
        ("slow.py --clock 3", "of its 3 s"),
    ] {
        workspace.run(&format!("check {bot} {SMALL}")).exits(0).prints(warning);
    }
    workspace.run(&format!("check resigns.py --strict {SMALL}")).exits(1);
}

#[test]
fn junit_and_the_github_summary_keep_a_bots_text_as_text() {
    let workspace = Workspace::new();
    workspace.bot("a<b>.py", "raise ValueError('\\n::error::<script>\\x1b]]>')");
    let mut command = workspace.command(&format!("check 'a<b>.py' --junit out/junit.xml {SMALL}"));
    command
        .env("GITHUB_STEP_SUMMARY", workspace.write("summary.md", "earlier\n").path("summary.md"));
    let run = workspace.finish(command, "").exits(1);
    assert!(run.stdout.lines().all(|line| !line.trim_start().starts_with("::")));
    assert!(workspace.read("summary.md").starts_with("earlier\n## a&lt;b&gt; does not pass"));
    let read = "import xml.etree.ElementTree as E\ncases = list(E.parse('out/junit.xml').iter('testcase'))\n\
        print(len({c.get('name') for c in cases}), cases[0].get('classname'), 'ValueError' in cases[0][0].get('message'), '<script>' in cases[0][0].text)";
    let mut python = workspace.program(&*PYTHON);
    python.args(["-c", read]);
    assert_eq!(workspace.finish(python, "").stdout, "25 a<b> True True\n");
}

#[test]
fn a_bot_that_names_small_numbers_still_meets_a_long_history() {
    let workspace = Workspace::new();
    for moves in [30, 150] {
        let body = format!(
            "assert len(played) < {moves}\nreturn remaining[1] if remaining else 3 if played == [2] else 2"
        );
        let run = workspace.bot("small.py", &body).run(&format!("check small.py {SMALL} --json"));
        let document = run.exits(1).json();
        let [failure] = with_status(&document, "fail")[..] else { panic!("{document}") };
        assert_eq!(failure["name"], "starts after 300 moves");
    }
}

#[test]
fn a_real_project_is_checked_from_its_top() {
    let workspace = Workspace::new();
    workspace
        .write("p/src/bot.py", std::fs::read(format!("{PROJECT}/sample_bots/parity.py")).unwrap())
        .bot("p/tests/test_bot.py", "return 'fake'")
        .bot("p/test_more.py", "return 'fake'")
        .write("p/.gitignore", "# output\n/runs/\n*.npy\n!book.npy\n")
        .write("p/venv/pyvenv.cfg", "")
        .bot("p/venv/lib/python3.11/site-packages/other/bot.py", "return 'other'");
    (0..2001).for_each(|run| _ = workspace.write(&format!("p/runs/{run}"), ""));
    std::fs::File::create(workspace.path("p/src/games.npy")).unwrap().set_len(200 << 20).unwrap();
    let mut command = workspace.command(&format!("check . --strict {SMALL}"));
    command.current_dir(workspace.path("p"));
    workspace.finish(command, "").exits(0).prints("p passes").tells("assumed to be src/bot.py");
    workspace.bot("p/train.py", "return 'dummy'").write("p/src/book.npy", "7");
    workspace.bot("p/src/bot.py", "return int(open('book.npy').read())");
    workspace.run("move p 4 5").prints("Move: 7,");
}
