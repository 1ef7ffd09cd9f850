//! `grade --regrade`, and what a grading's folder keeps so that it can work.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::classroom::*;
use crate::workspace::*;
use crate::zips::*;

const FULL: &str = "[robustness]\nweight = 1\n[puzzles]\nweight = 1\ntiers = [12]\nper_tier = 3\n\
    [games]\nweight = 2\nopponents = ['@parity', 'rival.py']\nper_opponent = 2\nstarts = [12]\npaired_starts = []\n";
const RULES: &str = "--max-move 200 --seed 1";
/// It crashes if its first call is in mid-game, which `check` finds out with a second game.
const FORGETFUL: &str = "def nextMove(a, b):\n    global ready\n    if len(a) < 2: ready = 1\n    \
    return ready * b[-1] if b else next(n for n in (5, 7, 11, 13) if all(m % n for m in a))\n";

fn scores(run: Run) -> Value {
    column(&run.exits(0).json(), "/score")
}

/// Gives each student's marks without the times, which differ from run to run.
fn without_times(run: Run) -> Value {
    let mut results = run.exits(0).json()["results"].take();
    let sections = results.as_array_mut().unwrap().iter_mut().map(|it| &mut it["sections"]);
    let tests = sections.flat_map(|it| it.as_array_mut().unwrap()).map(|it| &mut it["tests"]);
    tests.flat_map(|it| it.as_array_mut().unwrap()).for_each(|test| test["time"] = Value::Null);
    results
}

#[test]
#[ignore = "slow"]
fn a_regrade_plays_only_what_changed_and_gives_the_marks_of_a_new_grading() {
    let workspace = classroom();
    workspace.bot("rival.py", "return remaining[-1]").write("shared.txt", "");
    workspace
        .write(
            "class/ann.py",
            format!("import os\nprint(os.urandom(8))\nopen('shared.txt')\n{FORGETFUL}"),
        )
        .write("class/bo.py", "(");
    let fresh = |rubric: &str, flags: &str| {
        let _ = std::fs::remove_dir_all(workspace.path("fresh"));
        let flags = if flags.contains("--out") { flags } else { &format!("{flags} --out fresh") };
        let line = format!(
            "grade class/ann.py class/bo.py --rubric new.toml {RULES} --share shared.txt {flags} --json"
        );
        without_times(workspace.write("new.toml", rubric).run(&line))
    };
    let first = fresh(FULL, "--out out");
    let first_games = workspace.stored("out/ann");
    let regrade = |rubric: &str, flags: &str| {
        let before = workspace.stored("out/ann");
        let line = format!("grade --out out --regrade --rubric new.toml {flags} --json");
        let marks = without_times(workspace.write("new.toml", rubric).run(&line));
        // The bot prints other random bytes each time that a game is played.
        let key = |game: &Value| game["bots"].clone();
        let is_new =
            |game: &&Value| !before.iter().chain(&first_games).any(|old| key(old) == key(game));
        (marks, workspace.stored("out/ann").iter().filter(is_new).count())
    };
    for (rubric, new_games) in [
        (FULL.replace("weight = 2", "weight = 7"), 0),
        (FULL.replacen("weight = 1", "weight = 0", 1), 0),
        (FULL.replace("per_opponent = 2", "per_opponent = 3"), 2),
        (FULL.replace("'@parity', ", "'@theorist', '@parity', "), 2),
        (FULL.replace("per_tier = 3", "per_tier = 3\nclock = 4"), 3),
    ] {
        assert_eq!(regrade(&rubric, ""), (fresh(&rubric, ""), new_games), "{rubric}");
    }
    assert_eq!(regrade(FULL, ""), (first.clone(), 0));
    let kept: Value =
        serde_json::from_str(&workspace.read("out/ann/earlier/1/marks.json")).unwrap();
    assert_eq!(kept["score"], first[0]["score"]);
    workspace.bot("rival.py", "return remaining[len(remaining) // 2]");
    assert_eq!(regrade(FULL, ""), (fresh(FULL, ""), 2));

    // The folder's copies stand in for the submissions, the opponent and the shared file.
    let wanted = fresh(FULL, "--time-arg used");
    fs::remove_dir_all(workspace.path("class")).unwrap();
    ["rival.py", "shared.txt"]
        .into_iter()
        .for_each(|it| fs::remove_file(workspace.path(it)).unwrap());
    assert_eq!(
        without_times(workspace.run("grade --out out --regrade --time-arg used --json")),
        wanted
    );
    workspace.run("verify out").exits(0);
}

const WEIGHTS: &str = "[robustness]\nweight = 0\n[puzzles]\nweight = 1\ntiers = [12]\nper_tier = 2\n\
    [games]\nweight = 1\nopponents = ['@parity']\nper_opponent = 1\nstarts = [12]\npaired_starts = []\n";

/// Earns every puzzle, and loses every game.
fn puzzler() -> String {
    format!(
        "{SOLVER}turns = []\ndef nextMove(a, b):\n    turns.append(a)\n    return wins(b) if b and not turns[0] else 1\n"
    )
}

fn graded_class() -> Workspace {
    let workspace = classroom();
    let files = files!["ann_1_701_bot.py" => puzzler(), "bo_2_702_bot.py" => puzzler(), "cy_3_703_bot.py" => RESIGNS];
    workspace.write("all.zip", zip(files)).write("rubric.toml", WEIGHTS).write("fix.py", puzzler());
    workspace.write("new.toml", WEIGHTS.replacen("weight = 1", "weight = 3", 1));
    let first =
        workspace.run(&format!("{GRADE} all.zip --out out --gradebook book.csv --column HW3"));
    assert_eq!(scores(first), json!([50.0, 50.0, 0.0]));
    workspace
}

#[test]
fn overrides_and_late_work_survive_a_regrade_which_lists_the_marks_that_moved() {
    let workspace = graded_class();
    workspace.write("out/overrides.csv", "student,mark,reason\n2,60,appeal\n");
    workspace.run("grade fix.py --student 4 --out out").exits(0);
    workspace.run("grade all.zip --out out --rubric new.toml").exits(2).tells("add --regrade");
    workspace.run("grade --out none --regrade").exits(2).tells("nothing to regrade");

    // With no Python to be found, it could not play.
    let mut regrade = workspace.command("grade --out out --regrade --rubric new.toml");
    regrade.env("PATH", "");
    let run =
        workspace.finish(regrade, "").exits(0).tells("puzzles.weight was 1.0, and is now 3.0");
    let moved = run.stdout.split("2 marks changed").nth(1).expect(&run.stdout).lines().skip(2);
    let moved = Vec::from_iter(moved.map(|row| itertools::join(row.split_whitespace(), " ")));
    assert_eq!(moved, ["Qi, Di 50.00 75.00 +25.00", "ann 50.00 75.00 +25.00"]);
    assert_eq!(imported(&workspace), "1=15.00 2=12.00 4=15.00");
    assert_has(&workspace.read("out/bo/feedback.txt"), "The judge gave 75.00");
    assert_has(&workspace.read("out/ann/earlier/1/feedback.txt"), "ann: 50.00 of 100");

    let again = workspace.run("grade --out out --regrade --rubric new.toml --json").exits(0);
    assert!(again.json()["moved"] == json!([]) && !workspace.path("out/ann/earlier/2").exists());
    assert_eq!(scores(workspace.run("grade fix.py --student 3 --out out --json")), json!([75.0]));
}

#[test]
fn a_regrade_that_plays_nothing_still_keeps_a_copy_of_the_opponent() {
    let workspace = classroom();
    let rubric = WEIGHTS.replace("@parity", "rival.py");
    workspace.bot("rival.py", "return remaining[-1]").write("rubric.toml", &rubric);
    workspace.run(&format!("{GRADE} resigns.py --out out")).exits(0);
    fs::remove_dir_all(workspace.path("out/.copies")).unwrap();
    workspace.write("new.toml", rubric.replacen("weight = 1", "weight = 3", 1));
    workspace.run("grade --out out --regrade --rubric new.toml").tells("nothing was played");
    fs::remove_file(workspace.path("rival.py")).unwrap();
    let late = workspace.write("late.py", puzzler()).run("grade late.py --out out --json");
    assert_eq!(scores(late), json!([75.0]));
}

#[test]
fn work_that_was_interrupted_is_not_said_to_have_been_marked() {
    let workspace = graded_class();
    workspace.bot("slow.py", "open('started', 'w'); import time; time.sleep(99)");
    let judge = workspace.start("grade slow.py --student 3 --out out");
    workspace.home_with("started");
    drop(judge);
    let run = workspace.run(&format!("{GRADE} all.zip --out out")).tells("3 marked already");
    assert!(!run.stderr.contains("keeps the mark"), "{}", run.stderr);
}

#[test]
#[ignore = "slow"]
fn a_kill_at_any_moment_leaves_the_old_marks_or_the_new_ones() {
    let workspace = graded_class();
    let kill = |line: &str, round: u64| {
        let _killed = workspace.start(line);
        std::thread::sleep(Duration::from_millis(round * round * 3));
    };
    workspace.write(
        "more.toml",
        WEIGHTS.replace("weight = 1\ntiers = [12]", "weight = 4\ntiers = [12, 13]"),
    );
    let mut before = json!([50.0, 50.0, 0.0]);
    for (round, (rubric, mark)) in
        (0..12).zip([("new", 75.0), ("more", 80.0), ("rubric", 50.0)].iter().cycle())
    {
        kill(&format!("grade --out out --regrade --rubric {rubric}.toml"), round);
        // Marking again refuses any settings but those of the stored marks.
        let now = scores(workspace.run("grade all.zip --out out --json").tells("3 marked already"));
        assert!(now == before || now == json!([mark, mark, 0.0]), "round {round}: {now}");
        let late =
            scores(workspace.run(&format!("grade fix.py --student x{round} --out out --json")));
        assert_eq!(late[0], now[0], "round {round}");
        fs::remove_dir_all(workspace.path(&format!("out/x{round}"))).unwrap();
        before = now;
    }
    for round in 0..10 {
        kill("grade fix.py --student 3 --out out", round);
        let run = workspace.run("grade all.zip --out out --json");
        let has_new_mark = run.json()["results"][2]["score"] != 0.0;
        assert_eq!(run.stderr.contains("cy keeps the mark"), has_new_mark, "round {round}");
        workspace.run("grade all.zip --student 3 --out out").exits(0);
    }
    workspace.run("verify out").exits(0);
}
