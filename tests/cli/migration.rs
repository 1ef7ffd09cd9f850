//! Data that earlier releases stored. Their binaries wrote the two folders of fixtures, which must
//! never be written again: tests/format-1 at commit 3d1fde7, and tests/format-1-identities at
//! commit f53f4af. Both used the bots and the notes in tests/format-1.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::workspace::*;

const FIRST: &str = "format-1";
const SECOND: &str = "format-1-identities";
const RULES: &str = "--games 2 --rounds 1 --opening 5,7 --max-move 100 --seed 7 \
                     --sandbox best-effort --clock-kind wall";
const GRADE: &str = "grade --max-move 200 --sandbox best-effort --json";

/// Copies a folder of fixtures, as if it had been made with the Python that is here.
fn copy(fixtures: &str) -> Workspace {
    let workspace = Workspace::new();
    let sources = [format!("{FIRST}/bots"), format!("{FIRST}/notes"), format!("{fixtures}/.")];
    for source in sources.map(|source| format!("{PROJECT}/tests/{source}")) {
        assert!(workspace.program("cp").args(["-R", &source, "."]).status().unwrap().success());
    }
    let asked = workspace
        .program(&*PYTHON)
        .args(["-c", "import sys; print('\"%d.%d\"' % sys.version_info[:2])"])
        .output();
    let version = String::from_utf8(asked.unwrap().stdout).unwrap();
    for (path, text) in files_in(&workspace, "") {
        if path.ends_with("tournament.json") || path.ends_with("grading.json") {
            fs::write(path, text.replace("\"3.11\"", version.trim())).unwrap();
        }
    }
    workspace
}

fn files_in(workspace: &Workspace, folder: &str) -> BTreeMap<PathBuf, String> {
    let paths =
        glob::glob(&format!("{}/**/*", workspace.path(folder).display())).unwrap().flatten();
    paths.filter_map(|path| Some((path.clone(), fs::read_to_string(path).ok()?))).collect()
}

fn play_of(workspace: &Workspace, folder: &str) -> Vec<Value> {
    let mut games = workspace.stored(folder);
    games.sort_by_key(|game| game["id"].as_u64());
    let keys = ["id", "seed", "first", "second", "opening", "moves", "winner", "reason", "detail"];
    games.iter().map(|game| json!(keys.map(|key| &game[key]))).collect()
}

/// Drops the last games of a folder, as if its run had been interrupted.
fn interrupt(workspace: &Workspace, folder: &str, dropped: usize) {
    let path = format!("{folder}/games.jsonl");
    let text = workspace.read(&path);
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    workspace.write(&path, lines[..lines.len() - dropped].concat());
}

fn marks(workspace: &Workspace, folder: &str) -> Value {
    serde_json::from_str(&workspace.read(&format!("{folder}/marks.json"))).unwrap()
}

#[test]
fn every_stored_folder_is_verified_reviewed_and_reported_and_stays_as_it_was() {
    let first =
        [(".", 30), ("tournament", 6), ("plain", 6), ("champion", 4), ("grading/fragile", 30)];
    let second =
        [("tournament", 6), ("continued", 6), ("veteran", 6), ("games", 2), ("classic/ann", 2)];
    for (fixtures, folders) in [(FIRST, first), (SECOND, second)] {
        let workspace = copy(fixtures);
        let before = files_in(&workspace, "");
        for (folder, counted) in folders {
            let stored = workspace.stored(folder).len();
            assert_eq!(
                workspace.run(&format!("verify {folder} --json")).exits(0).json()["games"],
                stored
            );
            let review =
                workspace.run(&format!("review {folder} --states 1000 --json")).exits(0).json();
            assert_eq!(review["games"].as_array().unwrap().len(), stored);
            let report =
                workspace.run(&format!("report {folder} --json --html /dev/null")).exits(0).json();
            assert_eq!(
                json!([report["games"], report["complete"], report["unverified"]]),
                json!([counted, true, 0]),
                "{folder}"
            );
        }
        assert_eq!(files_in(&workspace, ""), before);
    }
    copy(SECOND)
        .run("verify 4-5-6-7.proof")
        .exits(0)
        .prints("{4, 5, 6, 7} in the game with no cap is P");
}

#[test]
fn the_folder_of_a_grading_stands_for_its_students_games() {
    for (fixtures, folder) in [(FIRST, "grading"), (SECOND, "grading"), (SECOND, "classic")] {
        let workspace = copy(fixtures);
        let files = files_in(&workspace, folder).into_iter();
        let games = files.filter(|(path, _)| path.ends_with("games.jsonl"));
        let stored: usize = games.map(|(_, text)| text.lines().count()).sum();
        let run = |line: &str| workspace.run(&format!("{line} {folder} --json")).exits(0).json();
        assert_eq!(run("verify")["games"], stored);
        assert_eq!(run("review --states 1000")["games"].as_array().unwrap().len(), stored);
        assert_eq!(run("report")["games"], stored);
        workspace.run(&format!("report {folder} --csv {folder}/grading.json")).exits(2);
    }
}

#[test]
fn a_record_with_only_a_sentence_gets_its_cause() {
    let (workspace, stored) = (Workspace::new(), format!("'{PROJECT}/tests/{FIRST}'"));
    workspace
        .run(&format!("review {stored}"))
        .exits(0)
        .prints("could have won {5, 7} but played 1; 8 wins");
    let report = workspace.run(&format!("report {stored} --json")).exits(0).json();
    let last = &report["standings"][5];
    assert_eq!(json!([last["bot"], last["forfeits"]]), json!(["broken", {"load_error": 10}]));
}

fn with_sections(gradebook: &str) -> String {
    let rows = gradebook.lines().map(|row| row.rsplit_once(',').unwrap()).enumerate();
    let section = |index| if index == 0 { "Section" } else { "" };
    rows.map(|(index, (who, mark))| format!("{who},{},{mark}\n", section(index))).collect()
}

#[test]
#[ignore = "slow"]
fn an_older_grading_is_regraded_from_its_games_and_gains_copies_from_its_originals() {
    let workspace = copy(SECOND);
    let rubric = workspace.read("rubric.toml");
    let regrade = "grade --out grading --regrade --rubric new.toml --json";
    workspace.write("new.toml", rubric.replace("[games]", "[games]\nweight = 0"));
    let run = workspace.run(regrade).exits(0).tells("nothing was played");
    assert_eq!(
        run.json()["moved"][0]["before"],
        marks(&workspace, "grading/ann/earlier/1")["score"]
    );
    assert_has(&workspace.read("grading/gradebook.csv"), "Ann,1,,");

    workspace.write("new.toml", rubric.replace("per_tier = 1", "per_tier = 2"));
    let before = files_in(&workspace, "grading");
    workspace.run(regrade).exits(2).tells("no complete copy of the work of ann; bo; theorist");
    assert_eq!(files_in(&workspace, "grading"), before);
    workspace.run("grade class --out grading").exits(0).tells("2 marked already");
    fs::remove_dir_all(workspace.path("class")).unwrap();
    let regraded = workspace.run(&format!("{regrade} @theorist")).exits(0).json();
    assert_eq!(regraded["results"][0]["sections"][1]["tests"].as_array().unwrap().len(), 10);
}

#[test]
fn a_grading_whose_exam_is_gone_can_be_regraded_from_its_originals() {
    let workspace = copy(FIRST);
    workspace.write("new.toml", crate::classroom::RUBRIC);
    workspace.write("grading/overrides.csv", "student,mark,reason\nsingle,77,appeal\n");
    fs::remove_dir_all(workspace.path("grading/folder")).unwrap();
    let bots = "bots/folder bots/fragile.py bots/needy.py bots/single.py";
    let run = workspace
        .run(&format!("{GRADE} {bots} --out grading --regrade --rubric new.toml"))
        .exits(0);
    let results = &run.json()["results"];
    assert_eq!((results.as_array().unwrap().len(), &results[3]["score"]), (4, &json!(77.0)));
    assert_eq!(marks(&workspace, "grading/single/earlier/1")["score"], 11.46);
}

#[test]
fn stored_marks_are_written_again_without_a_submission_or_a_python() {
    for (fixtures, folder, names) in [
        (FIRST, "grading", &["folder", "fragile", "needy", "single"][..]),
        (FIRST, "classic", &["theorist"]),
        (SECOND, "classic", &["ann", "bo"]),
        (SECOND, "grading", &["ann", "bo", "theorist"]),
    ] {
        let workspace = copy(fixtures);
        let mut before = files_in(&workspace, folder);
        let line = format!("grade --out {folder} --csv marks.csv --junit marks.xml --python none");
        workspace.run(&line).exits(0).tells("nothing is played");
        let csv = workspace.read("marks.csv");
        let rows = csv.lines().skip(1).map(|row| Vec::from_iter(row.split(',').take(2)).join(" "));
        let score =
            |name| marks(&workspace, &format!("{folder}/{name}"))["score"].as_f64().unwrap();
        itertools::assert_equal(
            rows,
            names.iter().map(|name| format!("{name} {:.2}", score(name))),
        );
        assert_eq!(workspace.read("marks.xml").matches("<testsuite ").count(), names.len());

        // The gradebook gains the column that Canvas's importer insists on.
        if let Some(book) = before.get_mut(&workspace.path(folder).join("gradebook.csv")) {
            *book = with_sections(book);
        }
        // Old feedback shows the marked tests, so it is set aside for the teacher.
        for student in names.iter().map(|name| workspace.path(folder).join(name)) {
            let Some(old) = before.remove(&student.join("feedback.txt")) else { continue };
            let new = std::fs::read_to_string(student.join("feedback.txt")).unwrap();
            assert!(new.lines().next() == old.lines().next() && !new.contains('{'), "{new}");
            before.insert(student.join("earlier/feedback.txt"), old);
        }
        let mut after = files_in(&workspace, folder);
        after.retain(|path, _| before.contains_key(path));
        assert_eq!(after, before);
    }
}

#[test]
fn a_grading_that_needs_a_removed_rule_says_so_and_loses_nothing() {
    for (fixtures, folder) in [(FIRST, "grading"), (FIRST, "classic"), (SECOND, "classic")] {
        let workspace = copy(fixtures);
        let before = files_in(&workspace, folder);
        for rubric in ["", "--rubric rubric.toml", "--rubric @classic", "--regrade"] {
            let run =
                workspace.run(&format!("{GRADE} bots/single.py --out {folder} {rubric}")).exits(2);
            run.tells("@classic")
                .tells(&format!("grade --out {folder} --csv"))
                .tells("--regrade --rubric");
        }
        assert_eq!(files_in(&workspace, folder), before);
    }
    let workspace = copy(SECOND);
    let settings = workspace.read("grading/grading.json");
    for (stored, changed, cause) in [
        ("\"@champion\"", "\"@veteran\"", "the opponent \"@veteran\", which has been removed"),
        ("\"varied\": true", "\"varied\": false", "puzzles.varied = false, which has been removed"),
        ("\"exam\": 2", "\"exam\": 99", "Upgrade sylver-judge"),
    ] {
        workspace.write("grading/grading.json", settings.replace(stored, changed));
        workspace
            .run(&format!("{GRADE} class --rubric rubric.toml --out grading"))
            .exits(2)
            .tells(cause);
    }
}

#[test]
#[ignore = "slow"]
fn a_grading_that_met_the_earlier_champion_continues_with_regrade() {
    let workspace = copy(SECOND);
    let games_of_others = || {
        let games =
            ["grading/ann", "grading/bo", "grading/theorist"].map(|it| play_of(&workspace, it));
        Vec::from_iter(
            games.concat().into_iter().filter(|it| it[2] != "champion" && it[3] != "champion"),
        )
    };
    let (others, book) = (games_of_others(), workspace.read("grading/gradebook.csv"));
    for name in ["ann", "theorist"] {
        fs::remove_dir_all(workspace.path("grading").join(name)).unwrap();
    }
    let before = files_in(&workspace, "grading");
    let line = format!("{GRADE} class @theorist --rubric rubric.toml --out grading");
    workspace.run(&line).exits(2).tells("an earlier @champion").tells("add --regrade");
    assert_eq!(files_in(&workspace, "grading"), before);
    let run = workspace.run(&format!("{line} --regrade")).exits(0).tells("champion was 2");
    assert_eq!(run.json()["results"][1]["score"], 40.0);
    assert_eq!(
        (games_of_others(), workspace.read("grading/gradebook.csv")),
        (others, with_sections(&book))
    );
    let games = workspace.read("grading/bo/games.jsonl");
    assert!(games.contains("\"version\":3") && !games.contains("\"version\":2"));
    workspace.run(&format!("{GRADE} bots/single.py --out grading")).exits(0);
}

#[test]
fn a_grading_with_no_base_continues_if_its_rubric_replaced_all_that_is_gone() {
    let workspace = copy(SECOND);
    let settings = workspace.read("grading/grading.json").replace("@default", "@classic");
    let rubric = "puzzles.per_tier = 1\ngames = {per_opponent = 2, opponents = ['@parity', '@theorist', '@searcher']}";
    let line = format!("{GRADE} bots/single.py --rubric rubric.toml --out grading");
    workspace.write("rubric.toml", rubric).write("grading/grading.json", &settings);
    workspace.run(&line).exits(2).tells("the rubric @classic");
    workspace.write("grading/grading.json", settings.replace("@champion", "@searcher"));
    workspace.run(&line).exits(0);
}

#[test]
fn a_tournament_continues_to_the_same_games_from_its_originals_or_its_copies() {
    for (fixtures, folder, bots) in [
        (FIRST, "plain", format!("bots/single.py bots/classes.py:A @parity {RULES}")),
        (SECOND, "continued", String::from("--sandbox best-effort")),
    ] {
        let workspace = copy(fixtures);
        let whole = play_of(&workspace, folder);
        interrupt(&workspace, folder, 4);
        workspace
            .run(&format!("tournament {bots} --out {folder}"))
            .exits(0)
            .tells("2 stored already");
        assert_eq!(play_of(&workspace, folder), whole);
        workspace.run(&format!("replay {folder} 1 --sandbox best-effort")).exits(0);
    }
}

#[test]
fn old_games_replay_with_their_own_string_hashing_and_their_tournaments_go_on_in_todays_way() {
    let workspace = copy(SECOND);
    // The bots' moves follow from PYTHONHASHSEED. The second tournament had --preload.
    for folder in ["hashing", "preloaded"] {
        workspace.run(&format!("replay {folder} 2")).exits(0);
        interrupt(&workspace, folder, 1);
        workspace.run(&format!("tournament --out {folder} --preload os")).exits(0);
        let rules = &workspace.stored(folder)[1]["rules"];
        assert_eq!(json!([rules["preload"], rules["preload_hash_seed"]]), json!([[], 1]));
        for id in [1, 2] {
            workspace.run(&format!("replay {folder} {id}")).exits(0);
        }
        let report = workspace.run(&format!("report {folder}")).exits(0);
        assert!(!report.stderr.contains("preload") && !report.stdout.contains("preload"));
    }
}

#[test]
fn a_tournament_that_met_the_earlier_champion_continues_with_update() {
    let workspace = copy(SECOND);
    let whole = play_of(&workspace, "tournament");
    interrupt(&workspace, "tournament", 4);
    let (before, lines) =
        (files_in(&workspace, "tournament"), workspace.read("tournament/games.jsonl"));
    let line = format!(
        "tournament bots/folder bots/classes.py:A @champion --share notes {RULES} --out tournament"
    );
    for line in [&*line, "tournament --out tournament"] {
        workspace.run(line).exits(2).tells("an earlier @champion").tells("add --update");
    }
    assert_eq!(files_in(&workspace, "tournament"), before);
    let updated = workspace.run(&format!("{line} --update --json")).exits(0);
    let updated =
        updated.tells("champion changes, and the games of its last version stop counting").json();
    assert_eq!(json!([updated["games"], updated["complete"]]), json!([6, true]));
    assert!(workspace.read("tournament/games.jsonl").starts_with(&lines));
    // The games between the others are as they were, whether stored or played again from the copies.
    let games = play_of(&workspace, "tournament");
    let others = whole.iter().filter(|game| game[2] == "classes" || game[3] == "classes");
    let others = Vec::from_iter(others.filter(|game| game[2] == "folder" || game[3] == "folder"));
    assert!(others.len() == 2 && others.iter().all(|game| games.contains(game)));
    workspace.run(&format!("replay tournament {} --sandbox best-effort", others[0][0])).exits(0);
}

#[test]
fn a_tournament_of_the_first_release_takes_updates_and_new_shards() {
    let workspace = copy(FIRST);
    let line = format!("tournament bots/single.py bots/classes.py:A @parity {RULES}");
    workspace.run(&format!("{line} --shard 2/2 --out new")).exits(0);
    for order in ["plain new", "new plain"] {
        assert_eq!(workspace.run(&format!("report {order} --json")).exits(0).json()["games"], 6);
    }
    workspace.run(&format!("{} --out b", line.replace(":A", ":B"))).exits(0);
    workspace.run("report plain new b").exits(2).tells("class was");

    let lines = workspace.read("plain/games.jsonl");
    let update = format!("{} --out plain --update --json", line.replace("@parity", "@champion"));
    let updated = workspace
        .run(&update)
        .exits(0)
        .tells("Update 1:\n  champion joins\n  parity leaves")
        .json();
    assert_eq!(json!([updated["games"], updated["retired"]]), json!([6, 4]));
    assert!(workspace.read("plain/games.jsonl").starts_with(&lines));
    workspace.run(&update).exits(0).tells("Nobody joins");
}

#[test]
fn a_tournament_that_needs_a_removed_rule_or_opponent_says_so_and_loses_nothing() {
    for (fixtures, folder, bots, cause) in [
        (FIRST, "champion", "@champion @parity", "add --update"),
        (SECOND, "veteran", "@veteran @parity bots/single.py", "add --update"),
        (SECOND, "veteran", "", "(@veteran), which has been removed"),
        (FIRST, "tournament", "bots/folder bots/classes.py:A @parity --share notes", "Thumbs.db"),
    ] {
        let workspace = copy(fixtures);
        interrupt(&workspace, folder, 1);
        let before = files_in(&workspace, folder);
        let run = workspace.run(&format!("tournament {bots} {RULES} --out {folder}")).exits(2);
        run.tells(cause).tells("`report` shows them");
        assert_eq!(files_in(&workspace, folder), before);
    }
    let workspace = copy(SECOND);
    let replay = workspace.run("replay veteran 3 --sandbox best-effort").exits(2);
    assert!(!replay.tells("has been removed").stderr.contains("--update"));
    assert!(!workspace.run("review veteran").exits(0).stdout.contains("@veteran"));
    let lines = workspace.read("veteran/games.jsonl");
    let update =
        "tournament @champion @parity bots/single.py --sandbox best-effort --out veteran --update";
    workspace.run(update).exits(0).tells("champion joins\n  veteran leaves");
    assert!(workspace.read("veteran/games.jsonl").starts_with(&lines));

    let workspace = copy(SECOND);
    let mut plan: Value = serde_json::from_str(&workspace.read("veteran/tournament.json")).unwrap();
    plan["gauntlet"] = json!("veteran");
    workspace.write("veteran/tournament.json", plan.to_string());
    workspace.run("tournament --out veteran").exits(2).tells("gauntlet of @champion into another");
}

#[test]
fn old_and_new_games_of_one_bot_share_a_row() {
    let workspace = copy(FIRST);
    workspace.write("games/games.jsonl", workspace.read("plain/games.jsonl"));
    workspace.run("match bots/single.py bots/classes.py:B --opening 5,7 --out games").exits(0);
    let report = workspace.run("report games --json").exits(0).json();
    assert_eq!((&report["games"], report["standings"].as_array().unwrap().len()), (&json!(7), 3));
}

#[test]
fn a_review_of_old_games_offers_the_file_that_played_each() {
    let run = copy(SECOND).run("review games").exits(0);
    run.prints("move hw:a.py --game games --id 1 ").prints("move hw:b.py --game games --id 2 ");
}
