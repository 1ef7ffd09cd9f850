//! What the first release stored. Its binary wrote tests/format-1, which is never written again.

use serde_json::{Value, json};

use crate::workspace::*;

const TOURNAMENT: &str = "tournament bots/folder bots/classes.py:A @parity --share notes --games 2 --rounds 1 \
    --opening 5,7 --max-move 100 --seed 7 --sandbox best-effort --clock-kind wall";
const GRADE: &str = "grade --rubric rubric.toml --max-move 200 --sandbox best-effort --json";

/// A copy, as if it had been made with the Python that is here.
fn copy() -> Workspace {
    let workspace = Workspace::new();
    let source = format!("{PROJECT}/tests/format-1/.");
    assert!(workspace.program("cp").args(["-R", &source, "."]).status().unwrap().success());
    let game = workspace.game("@parity @parity");
    let (version, _) = text(&game["rules"]["python"]).rsplit_once('.').unwrap();
    let plans = ["tournament", "champion"].map(|run| format!("{run}/tournament.json"));
    let exams = ["grading", "classic"].map(|run| format!("{run}/grading.json"));
    for file in plans.iter().chain(&exams) {
        workspace.write(file, workspace.read(file).replace("\"3.11\"", &format!("\"{version}\"")));
    }
    workspace
}

fn play_of(workspace: &Workspace, folder: &str) -> Vec<Value> {
    let mut games = workspace.stored(folder);
    games.sort_by_key(|game| game["id"].as_u64());
    let keys = ["id", "seed", "first", "second", "opening", "moves", "winner", "reason", "detail"];
    games.iter().map(|game| json!(keys.map(|key| &game[key]))).collect()
}

#[test]
fn a_run_stored_in_format_1_opens_whole() {
    let (workspace, stored) = (Workspace::new(), format!("'{PROJECT}/tests/format-1'"));
    workspace.run(&format!("verify {stored}")).exits(0).prints("30 games");
    workspace.run(&format!("review {stored}")).exits(0).prints("threw away {5, 7} with 1; 8 wins");
    let report = workspace.run(&format!("report {stored} --json --html page.html")).exits(0).json();
    let last = &report["standings"][5];
    assert_eq!(
        json!([report["games"], report["complete"], last["bot"], last["forfeits"]]),
        json!([30, true, "broken", {"load_error": 10}])
    );
}

#[test]
fn an_unfinished_tournament_resumes_to_the_same_games_with_the_same_files() {
    let workspace = copy();
    let whole = play_of(&workspace, "tournament");
    let first_line = workspace.read("tournament/games.jsonl").lines().next().unwrap().to_owned();
    workspace.write("tournament/games.jsonl", first_line + "\n");
    let line = format!("{TOURNAMENT} --out tournament");
    workspace.run(&line).exits(0).tells("1 stored already");
    assert_eq!(play_of(&workspace, "tournament"), whole);
    workspace.run("verify tournament").exits(0);
    // It stored no class, and its hashes cover what is junk today.
    workspace.run(&line.replace(":A", ":B")).exits(0).tells("6 stored already");
    workspace.write("bots/folder/Thumbs.db", "other").run(&line).exits(2).tells("bots.folder was");
}

#[test]
fn an_old_tournament_takes_updates_and_gains_copies() {
    let workspace = copy();
    let (lines, whole) =
        (workspace.read("tournament/games.jsonl"), play_of(&workspace, "tournament"));
    workspace.write("new.ipynb", crate::zips::notebook(&["def nextMove(a, b): return b[-1]"]));
    let run = "tournament --out tournament --sandbox best-effort --json";
    let field = "bots/folder bots/classes.py:A new.ipynb @champion --share notes";
    let updated = workspace.run(&format!("{run} {field} --update")).exits(0);
    let updated = updated.tells("Update 1:\n  champion joins\n  new joins\n  parity leaves").json();
    assert_eq!(json!([updated["games"], updated["retired"]]), json!([12, 4]));
    let (now, games) = (workspace.read("tournament/games.jsonl"), workspace.stored("tournament"));
    assert!(now.starts_with(&lines) && now.contains(r#""version":2"#));
    assert!(games[6..].iter().all(|game| game["reason"] != "load_error"));
    workspace.run(&format!("{run} {field} --update")).exits(0).tells("Nobody joins");
    ["bots", "notes"].iter().for_each(|it| std::fs::remove_dir_all(workspace.path(it)).unwrap());
    workspace.run("replay tournament 1").exits(0);
    workspace.write("tournament/games.jsonl", "").run(run).exits(0);
    assert_eq!(play_of(&workspace, "tournament")[..2], whole[..2]);
}

#[test]
fn a_new_shard_merges_with_an_old_one() {
    let workspace = copy();
    workspace.run(&format!("{TOURNAMENT} --shard 2/2 --out new")).exits(0);
    for order in ["tournament new", "new tournament"] {
        assert_eq!(workspace.run(&format!("report {order} --json")).exits(0).json()["games"], 6);
    }
    workspace.run(&format!("{} --out b", TOURNAMENT.replace(":A", ":B"))).exits(0);
    workspace.run("report tournament new b").exits(2).tells("class was");
}

#[test]
fn old_and_new_games_of_one_bot_share_a_row() {
    let workspace = copy();
    workspace.write("games/games.jsonl", workspace.read("tournament/games.jsonl"));
    workspace.run("match bots/folder bots/classes.py:B --opening 5,7 --out games").exits(0);
    let report = workspace.run("report games --json").exits(0).json();
    assert_eq!((&report["games"], report["standings"].as_array().unwrap().len()), (&json!(7), 3));
}

#[test]
fn old_marks_are_claimed_by_name_and_kept_unless_the_bot_never_loaded() {
    let workspace = copy();
    let before = workspace.read("grading/folder/marks.json");
    let line =
        format!("{GRADE} bots/folder bots/single.py bots/fragile.py bots/needy.py --out grading");
    let results = workspace.run(&line).exits(0).tells("3 marked already").json();
    assert_eq!(workspace.read("grading/folder/marks.json"), before);
    assert_eq!(
        results["results"][0]["score"],
        serde_json::from_str::<Value>(&before).unwrap()["score"]
    );
    // From now on the name has a path.
    workspace.bot("late/single.py", "return 1");
    workspace.run(&format!("{GRADE} late/single.py --out grading")).exits(0).prints("late/single");
    workspace.run(&line).exits(0).tells("3 marked already");
}

#[test]
fn whoever_is_marked_into_an_old_grading_meets_its_exam() {
    let workspace = copy();
    let marks = |name| -> Value {
        serde_json::from_str(&workspace.read(&format!("grading/{name}/marks.json"))).unwrap()
    };
    for name in ["single", "fragile"] {
        let folder = format!("grading/{name}");
        let before = (marks(name)["score"].clone(), play_of(&workspace, &folder));
        std::fs::remove_dir_all(workspace.path(&folder)).unwrap();
        workspace.run(&format!("{GRADE} bots/{name}.py --out grading")).exits(0);
        assert_eq!((marks(name)["score"].clone(), play_of(&workspace, &folder)), before);
    }
    let today = workspace.run(&format!("{GRADE} bots/fragile.py --seed 7")).json();
    assert_eq!(today["results"][0]["sections"][0]["score"], 0.0);
    assert!(marks("fragile")["sections"][0]["score"].as_f64() > Some(4.0));
    let newer = workspace.read("grading/grading.json").replace("\"exam\": 1", "\"exam\": 99");
    workspace.write("grading/grading.json", newer);
    workspace.run(&format!("{GRADE} @parity --out grading")).exits(2).tells("Upgrade sylver-judge");
}

#[test]
fn a_run_goes_on_with_the_champion_that_it_began_with() {
    let workspace = copy();
    let line = "tournament @champion @parity --games 4 --rounds 1 --seed 7 --max-move 200 \
        --sandbox best-effort --clock-kind wall";
    let whole = play_of(&workspace, "champion");
    let first_line = workspace.read("champion/games.jsonl").lines().next().unwrap().to_owned();
    workspace.write("champion/games.jsonl", first_line + "\n");
    workspace.run(&format!("{line} --out champion")).exits(0).tells("now @veteran");
    assert_eq!(play_of(&workspace, "champion"), whole);
    workspace.run(&format!("{line} --shard 4/4 --out new")).exits(0);
    workspace.run("report champion new").exits(2).tells("champion");
}

#[test]
fn the_classic_rubric_gives_the_marks_of_the_first_release() {
    let workspace = copy();
    let credits = |folder: &str| {
        let marks = workspace.read(&format!("{folder}/theorist/marks.json"));
        let marks: Value = serde_json::from_str(&marks).unwrap();
        let sections = marks["sections"].as_array().unwrap().iter();
        let tests = sections.flat_map(|section| section["tests"].as_array().unwrap());
        (marks["score"].clone(), Vec::from_iter(tests.map(|test| test["credit"].clone())))
    };
    let before = credits("classic");
    std::fs::remove_dir_all(workspace.path("classic/theorist")).unwrap();
    let line = "grade @theorist --max-move 200 --sandbox best-effort --clock-kind wall";
    // The stored grading keeps the default rubric of its day.
    for (flags, folder) in [("", "classic"), ("--rubric @classic --seed 7", "new")] {
        workspace.run(&format!("{line} {flags} --out {folder}")).exits(0);
        assert_eq!(credits(folder), before);
    }
}
