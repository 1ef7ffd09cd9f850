//! A tournament that lives: `--update`, the stored copies, `--keep-alive` and `replay`.

use std::fs;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::tournament::without_times;
use crate::workspace::*;
use crate::zips::{files, notebook, zip};

const RULES: &str = "--games 2 --rounds 2 --opening 5,7 --seed 7 --clock 20";
const RUN: &str = "tournament --sandbox best-effort --json";
const RANDOM: &str = "import random\nreturn random.choice(remaining[1:])";
/// Its moves depend on how many turns its process has had, and it says which process it is.
const LEARNS: &str = "import os\nTOKEN, turns = os.urandom(8).hex(), 0
def nextMove(played, remaining):
    global turns
    turns += 1
    print(TOKEN)
    return remaining[1 + turns % (len(remaining) - 1)]
";

fn league(bots: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    bots.iter().for_each(|name| _ = workspace.bot(name, RANDOM));
    workspace.run(&format!("{RUN} {} {RULES} --out t", bots.join(" "))).exits(0);
    workspace
}

fn update(workspace: &Workspace, bots: &str) -> Run {
    workspace.run(&format!("{RUN} {bots} --out t --update")).exits(0)
}

fn ids(workspace: &Workspace, folder: &str) -> Vec<u64> {
    workspace.stored(folder).iter().map(|game| game["id"].as_u64().unwrap()).sorted().collect()
}

fn names(document: &Value) -> Vec<&str> {
    document["standings"].as_array().unwrap().iter().map(|it| text(&it["bot"])).sorted().collect()
}

fn play_of(workspace: &Workspace, folders: &[&str]) -> Vec<Value> {
    let games = folders.iter().flat_map(|folder| workspace.stored(folder));
    let games = games.sorted_by_key(|game| game["id"].as_u64());
    let keys = ["id", "seed", "first", "second", "opening", "moves", "reason", "detail", "rules"];
    games.map(|game| json!(keys.map(|key| &game[key]))).collect()
}

fn keep_lines(workspace: &Workspace, count: usize) {
    let lines = workspace.read("t/games.jsonl");
    workspace.write("t/games.jsonl", lines.split_inclusive('\n').take(count).join(""));
}

#[test]
fn an_update_plays_only_what_is_missing_and_old_games_count_again() {
    let workspace = league(&["b.py", "c.py", "d.py"]);
    let (first, lines) = (workspace.run("report t --json").json(), workspace.read("t/games.jsonl"));
    workspace.bot("a.py", RANDOM);
    let line = format!("{RUN} a.py b.py c.py d.py {RULES} --out t");
    workspace.run(&line).exits(2).tells("add --update");
    let joined = update(&workspace, "a.py b.py c.py d.py").tells("Update 1:\n  a joins\n24 games");
    assert_eq!((&joined.json()["games"], ids(&workspace, "t")), (&json!(24), (1..=24).collect()));
    workspace.run(&line).exits(0).tells("24 stored already");

    workspace.bot("b.py", "return 1");
    let changed = update(&workspace, "a.py b.py c.py").tells("b changes").tells("d leaves").json();
    assert_eq!(
        json!([changed["games"], changed["retired"], changed["complete"]]),
        json!([12, 20, true])
    );
    assert_eq!(
        json!([changed["standings"][2]["bot"], changed["standings"][2]["wins"]]),
        json!(["b", 0])
    );

    workspace.bot("b.py", RANDOM);
    let back = update(&workspace, "d.py c.py b.py").tells("b changes back").tells("d joins again");
    assert_eq!(back.json()["standings"], first["standings"]);
    update(&workspace, "b.py c.py d.py").tells("Nobody joins");
    assert_eq!(ids(&workspace, "t"), Vec::from_iter(1..=32));
    assert!(workspace.read("t/games.jsonl").starts_with(&lines));
    workspace.run("verify t").exits(0);
    // Of a version that is no longer in the field.
    let replay = workspace.run("replay t 25").exits(0).prints("came out the same");
    assert!(!replay.stderr.contains("Python"), "{}", replay.stderr);
}

#[test]
fn an_update_changes_the_field_and_nothing_else() {
    let workspace = league(&["a.py", "b.py"]);
    let plan = workspace.read("t/tournament.json");
    workspace.write("notes.txt", "");
    for (more, complaint) in [
        ("b.py @parity --games 4", "games was 2"),
        ("b.py @parity --clock 30", "rules.clock was 20"),
        ("b.py @parity --keep-alive", "keep_alive was false"),
        ("b.py @parity --opening 4,5", "openings was"),
        ("b.py @parity --share notes.txt", "notes.txt was absent"),
        ("b.py @parity --gauntlet b.py", "gauntlet was absent"),
        ("b.py typo.py", "cannot find the bot typo.py"),
        ("", "Pass all the bots"),
    ] {
        workspace.run(&format!("{RUN} a.py {more} --out t --update")).exits(2).tells(complaint);
    }
    assert_eq!(workspace.read("t/tournament.json"), plan);
    workspace.run(&format!("{RUN} --out none")).exits(2).tells("contains no tournament");
    update(workspace.write("c.py", "("), "a.py b.py c.py").tells("c will lose its games");
}

#[test]
fn a_namesake_who_joins_or_leaves_renames_nobody() {
    let workspace = league(&["ann/bot.py", "x.py"]);
    workspace.bot("al/bot.py", RANDOM);
    let joined = update(&workspace, "al/bot.py ./ann/bot.py x.py").json();
    assert_eq!((names(&joined), ids(&workspace, "t").len()), (vec!["al/bot", "bot", "x"], 12));
    fs::rename(workspace.path("al"), workspace.path("old")).unwrap();
    workspace.bot("moved/al/bot.py", RANDOM);
    let left = update(&workspace, "moved/al/bot.py x.py").tells("Update 2:\n  bot leaves").json();
    assert_eq!((names(&left), ids(&workspace, "t").len()), (vec!["al/bot", "x"], 12));
}

#[test]
fn a_student_keeps_their_name_and_their_entry_from_export_to_export() {
    let workspace = Workspace::new();
    let bot = |number: u32| format!("def nextMove(a, b): return b[-1] # {number}");
    let first = files!["leeann_103_901_x.py" => bot(1), "leeann_103_902_y.py" => bot(2), "bo_5_903_bot.py" => bot(3)];
    let second = [first.clone(), files!["leeann_77_904_bot.py" => bot(4)]].concat();
    let third = files!["bo_5_903_bot.py" => bot(3), "leeann_77_905_bot.py" => bot(5)];
    workspace.write("1.zip", zip(first)).write("2.zip", zip(second)).write("3.zip", zip(third));
    workspace.bot("two/x.py", "return 1").bot("two/y.py", RANDOM);
    workspace
        .run(&format!("{RUN} --export 1.zip two --entry 103=y.py --entry two=y.py {RULES} --out t"))
        .exits(0);
    update(&workspace, "--export 2.zip two").tells("Update 1:\n  leeann (77) joins\n24 games");
    let last = update(&workspace, "--export 3.zip two")
        .tells("leeann (77) changes")
        .tells("leeann leaves");
    assert_eq!(names(&last.json()), ["bo", "leeann (77)", "two"]);
    fs::remove_file(workspace.path("2.zip")).unwrap();
    workspace.run(&format!("{RUN} 2.zip two --out t --update")).exits(2).tells("cannot find");
}

#[test]
fn a_glob_that_matches_nothing_keeps_nobody_in_and_brings_nobody_back() {
    let workspace = league(&["a.py", "b.py", "late/c.py"]);
    fs::remove_file(workspace.path("late/c.py")).unwrap();
    update(&workspace, "a.py b.py late/*").tells("c leaves");
    update(&workspace, "a.py b.py late/*").tells("Nobody joins");
    fs::remove_dir(workspace.path("late")).unwrap();
    workspace
        .run(&format!("{RUN} a.py b.py late/* --out t --update"))
        .exits(2)
        .tells("cannot find");
    update(&workspace, "a.py b.py late/c.py").tells("c joins again");
}

#[test]
fn a_gauntlet_takes_updates_but_keeps_its_runner() {
    let workspace = Workspace::new();
    workspace.run(&format!("{RUN} @parity --gauntlet largest.py {RULES} --out t")).exits(0);
    assert_eq!(update(&workspace, "largest.py @parity @theorist").json()["games"], 8);
    workspace
        .run(&format!("{RUN} @parity @theorist --out t --update"))
        .exits(2)
        .tells("gauntlet of largest");
}

#[test]
fn an_update_takes_ids_above_games_that_were_planned_and_never_played() {
    let workspace = league(&["a.py", "b.py", "c.py"]);
    let whole = play_of(&workspace, &["t"]);
    keep_lines(&workspace, 0);
    update(&workspace, "a.py b.py @parity");
    assert_eq!(ids(&workspace, "t"), [vec![1, 2, 7, 8], (13..=20).collect()].concat());
    update(&workspace, "a.py b.py c.py");
    assert_eq!(play_of(&workspace, &["t"])[..12], whole);
}

#[test]
#[ignore = "slow"]
fn kills_during_an_update_lose_and_change_nothing() {
    for rule in ["", "--keep-alive"] {
        let workspace = Workspace::new();
        ["a.py", "b.py", "c.py"].iter().for_each(|name| _ = workspace.write(name, LEARNS));
        for out in ["whole", "t"] {
            workspace.run(&format!("{RUN} a.py b.py {RULES} {rule} --out {out}")).exits(0);
        }
        let line = format!("{RUN} a.py b.py c.py @parity --update --out");
        workspace.run(&format!("{line} whole")).exits(0);
        for _ in 0..8 {
            let _killed = workspace.start(&format!("{line} t"));
            std::thread::sleep(Duration::from_millis(getrandom::u64().unwrap() % 250));
        }
        workspace.run(&format!("{line} t")).exits(0);
        assert_eq!(play_of(&workspace, &["t"]), play_of(&workspace, &["whole"]));
        assert_eq!(workspace.read("t/tournament.json"), workspace.read("whole/tournament.json"));
    }
}

#[test]
#[ignore = "slow"]
fn shards_merge_only_after_the_same_updates() {
    let workspace = league(&["a.py", "b.py"]);
    let whole = update(&workspace, "a.py b.py @parity").json();
    let shard = |index: u32, out: &str, fields: &[&str]| {
        let flags = format!("{RULES} --shard {index}/2 --out {out} --update");
        fields.iter().for_each(|bots| _ = workspace.run(&format!("{RUN} {bots} {flags}")).exits(0));
    };
    shard(1, "1", &["a.py b.py", "a.py b.py @parity"]);
    shard(2, "2", &["a.py b.py"]);
    workspace.run("report 1 2").exits(2).tells("it has had 0 updates, and the other has had 1");
    workspace.run(&format!("{RUN} a.py b.py @parity --out 2 --update --shard 2/2")).exits(0);
    assert_eq!(without_times(workspace.run("report 2 1 --json").json()), without_times(whole));
    shard(2, "other", &["a.py b.py", "a.py @parity", "a.py b.py @parity"]);
    workspace.run("report 1 other").exits(2).tells("update 1 was not the same");
    workspace.run("replay 1 2").exits(2).tells("only shard 1/2");
}

#[test]
#[ignore = "slow"]
fn a_resume_and_a_replay_need_no_originals() {
    let workspace = Workspace::new();
    let reads = "def nextMove(a, b):\n    return b[int(open('data/n.txt').read())]\n";
    let cell =
        "def nextMove(a, b):\n    import os\n    os.listdir('notes/empty')\n    return b[-1]";
    workspace
        .write("in/bots/project.zip", zip(files!["p/src/bot.py" => reads, "p/data/n.txt" => "1"]))
        .write("in/bots/book.ipynb", notebook(&[cell]))
        .write("in/bots/nothing/readme.txt", "")
        .write("in/openings", "5 7\n4 9");
    fs::create_dir_all(workspace.path("in/notes/empty")).unwrap();
    let line = format!(
        "sylver-judge {RUN} in/bots/* @champion @awkward --share in/notes --openings in/openings --games 2 --rounds 1 --out t"
    );
    let through_a_shell = || {
        let mut shell = workspace.program("sh");
        shell.args(["-c", &line]);
        workspace.finish(shell, "").exits(0)
    };
    let forfeits = through_a_shell().json()["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["forfeits"].clone())
        .collect_vec();
    assert_eq!(json!(forfeits), json!([{}, {}, {}, {}, {"load_error": 8}]));
    let whole = play_of(&workspace, &["t"]);
    fs::remove_dir_all(workspace.path("in")).unwrap();
    keep_lines(&workspace, 1);
    through_a_shell().tells("stored copies of 3 bots").tells("stored copy of in/notes");
    assert_eq!(play_of(&workspace, &["t"]), whole);
    keep_lines(&workspace, 1);
    workspace.run(&format!("{RUN} --out t")).exits(0).tells("1 stored already");
    assert_eq!(play_of(&workspace, &["t"]), whole);
    fs::rename(workspace.path("t"), workspace.path("moved")).unwrap();
    (1..=20).step_by(2).for_each(|id| _ = workspace.run(&format!("replay moved {id}")).exits(0));
}

#[test]
fn a_damaged_copy_is_refused_and_mended_from_its_original() {
    let workspace = league(&["a.py", "b.py"]);
    let copy = glob::glob(&format!("{}/*/files/a.py", workspace.path("t/.copies/bots").display()));
    fs::write(copy.unwrap().next().unwrap().unwrap(), "edited").unwrap();
    workspace.run("replay t 1").exits(2).tells("has been changed");
    workspace.run(&format!("{RUN} --out t")).exits(2).tells("has been changed");
    update(&workspace, "a.py b.py");
    workspace.run("replay t 1").exits(0);
    // As the release before the copies left it.
    fs::remove_dir_all(workspace.path("t/.copies")).unwrap();
    workspace.run("replay t 1").exits(2).tells("with the originals");
    workspace.run(&format!("{RUN} a.py b.py {RULES} --out t")).exits(0);
    workspace.run("replay t 1").exits(0);
    workspace.run("replay t 5").exits(2).tells("contains no game 5");
    workspace.run("match a.py b.py --opening 4,5 --out m").exits(0);
    workspace.run("replay m 1").exits(2).tells("contains no tournament");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn no_bot_can_read_the_copies_or_is_given_them() {
    needs_landlock!();
    for workspace in Workspace::for_each_user("") {
        let line = "tournament largest.py --games 1 --rounds 1 --opening 4,5 --update --out";
        workspace.run(&format!("{line} t @parity")).exits(0);
        let copy = glob::glob(&format!("{}/*/files/*", workspace.path("t/.copies/bots").display()));
        let copy = copy.unwrap().next().unwrap().unwrap();
        workspace.bot("a.py", &format!("open({copy:?})"));
        workspace.run(&format!("{line} t a.py")).exits(0);
        assert_has(text(&workspace.stored("t")[1]["detail"]), "a raised PermissionError");
        workspace.bot("b.py", "import os\nprint(os.listdir('t'))");
        workspace.run(&format!("{line} u b.py --share t")).exits(0);
        let listed = output(&workspace.stored("u")[0]).to_owned();
        assert!(listed.contains("games.jsonl") && !listed.contains("copies"), "{listed}");
    }
}

#[test]
fn a_replay_says_where_a_game_parted() {
    let workspace = league(&["a.py", "b.py"]);
    let game = workspace.stored("t").into_iter().find(|game| game["id"] == 1).unwrap();
    let mut changed = game.clone();
    (changed["moves"], changed["times"]) = (json!([game["moves"][0], 1]), json!([0, 0]));
    (changed["winner"], changed["reason"]) = (json!("a"), json!("named_one"));
    workspace.write("t/games.jsonl", format!("{changed}\n"));
    let run = workspace.run("replay t 1").exits(1).prints("a against b, differed at move 2");
    run.prints("stored:   b named 1").prints(&format!("replayed: b named {}", game["moves"][1]));
    let report = workspace.run("replay t 1 --json").exits(1).json();
    let parting = &report["partings"][0];
    assert_eq!(
        json!([report["same"], parting["index"], parting["replayed"]["moves"]]),
        json!([false, 1, game["moves"]])
    );
    assert_eq!(workspace.stored("t"), [changed]);
}

#[test]
fn with_keep_alive_a_match_is_the_unit_of_a_job_a_shard_a_resume_and_a_replay() {
    let workspace = Workspace::new();
    ["a.py", "b.py", "c.py"].iter().for_each(|name| _ = workspace.write(name, LEARNS));
    let line =
        format!("{RUN} a.py b.py c.py --games 3 --rounds 2 --opening 7,11 --seed 7 --keep-alive");
    workspace.run(&format!("{line} --jobs 4 --out t")).exits(0);
    let token = |bot: &Value| text(&bot["output"])[..16].to_owned();
    let tokens = |game: &Value| [0, 1].map(|seat| token(&game["bots"][seat])).into_iter().sorted();
    let by_match = workspace
        .stored("t")
        .chunks(3)
        .flat_map(|games| {
            games.iter().map(|game| tokens(game).collect_vec()).all_equal_value().unwrap()
        })
        .collect_vec();
    assert!(by_match.len() == 12 && by_match.iter().all_unique());
    let whole = play_of(&workspace, &["t"]);
    for index in ["1", "2"] {
        workspace.run(&format!("{line} --shard {index}/2 --out {index}")).exits(0);
    }
    assert_eq!(ids(&workspace, "2"), [4, 5, 6, 10, 11, 12, 16, 17, 18]);
    assert_eq!(play_of(&workspace, &["1", "2"]), whole);
    keep_lines(&workspace, 4);
    workspace.run(&format!("{RUN} --out t")).exits(0);
    assert_eq!(play_of(&workspace, &["t"]), whole);
    workspace.run("replay t 6").exits(0).prints("3 of 3 games came out the same");
    let last = whole[5][5].as_array().unwrap();
    let bot = text(&whole[5][2 + (last.len() - 1) % 2]);
    let again = workspace.run(&format!("move {bot}.py --game t --id 6 --at {} --json", last.len()));
    let is_expected = |line: &&str| !has_landlock() && line.contains("no landlock");
    let stderr = again.stderr.split_inclusive('\n').filter(|line| !is_expected(line)).join("");
    assert_eq!((&again.json()["move"], &*stderr), (last.last().unwrap(), ""));
    workspace
        .run(&format!("{RUN} a.py b.py --games 10001 --keep-alive --out u"))
        .exits(2)
        .tells("10,000");
}

#[test]
fn an_update_keeps_the_interpreter() {
    let workspace = Workspace::new();
    std::os::unix::fs::symlink(&*PYTHON, workspace.path("own-python")).unwrap();
    workspace
        .run(&format!("{RUN} largest.py @parity {RULES} --python ./own-python --out t"))
        .exits(0);
    update(&workspace, "largest.py @theorist").tells("keeping --python ./own-python");
    workspace.run("replay t 1").exits(0).tells("was played with --python ./own-python");
}

#[test]
fn an_entrants_zip_is_never_taken_for_an_export() {
    let workspace = league(&["entries/alice.py", "entries/bo.py"]);
    let bot = "def nextMove(a, b): return 1";
    let canvas =
        files!["alice_1_901_bot.py" => bot, "x_2_902_bot.py" => bot, "y_3_903_bot.py" => bot];
    let moodle = files!["alice_1_assignsubmission_file/bot.py" => bot];
    let field = "entries/alice.py entries/bo.py entries/sly.zip";
    for (files, system) in [(moodle, "Moodle"), (canvas, "Canvas")] {
        workspace.write("entries/sly.zip", zip(files));
        for command in
            [&format!("{RUN} {field} --out t --update"), &format!("grade {field} --list")]
        {
            let run = workspace.run(command).exits(2).tells(&format!("like a {system} export"));
            run.tells("add --export entries/sly.zip").tells("--entry entries/sly.zip=FILE");
        }
    }
    let picked = update(&workspace, &format!("{field} --entry entries/sly.zip=x_2_902_bot.py"));
    assert_eq!(names(&picked.json()), ["alice", "bo", "sly"]);
    update(&workspace, field).tells("Nobody joins");

    let count = |arguments: &str| {
        let listed = workspace.run(&format!("grade {arguments} --list --json")).exits(0).json();
        listed["results"].as_array().unwrap().len()
    };
    assert_eq!(count(&format!("{field} --export ./entries/sly.zip")), 5);
    assert_eq!(count("--export entries/sly.zip"), 3);
    workspace.write("late.zip", zip(files!["z_4_904_bot.py" => bot])).write("README", "");
    assert_eq!(count("entries/sly.zip late.zip README @parity"), 5);
    workspace.run("grade --export entries/bo.py --list").exits(2).tells("is not an export");

    // The same files, unzipped among the others.
    let loose = ["loose/a_1_901_bot.py", "loose/b_2_902_bot.py", "loose/cy.py"];
    loose.iter().for_each(|name| _ = workspace.write(name, bot));
    let run = workspace.run(&format!("grade {} --list", loose.join(" "))).exits(2);
    run.tells("--export loose").tells("rename those that look like a_1_901_bot.py");
    assert_eq!(count("--export loose loose/cy.py"), 3);
}

#[test]
#[ignore = "slow"]
fn each_update_gives_its_new_pairs_balanced_openings_that_nobody_has_seen() {
    let workspace = Workspace::new();
    ["a.py", "b.py", "c.py", "d.py"].iter().for_each(|name| _ = workspace.bot(name, RANDOM));
    let play = |field: &str, out: &str| {
        let rules = "--games 6 --rounds 1 --seed 5 --openings @balanced";
        workspace.run(&format!("tournament {field} {rules} --update --out {out}")).exits(0)
    };
    for out in ["t", "one --shard 1/2", "two --shard 2/2"] {
        play("a.py b.py", out);
        play("a.py b.py c.py d.py", out).tells("openings that nobody has seen");
    }
    assert_eq!(workspace.run("report one two --json").exits(0).json()["complete"], true);
    workspace.bot("a.py", "return 1");
    update(&workspace, "a.py b.py c.py d.py").tells("a changes");

    let games = workspace.stored("t").into_iter().sorted_by_key(|game| game["id"].as_u64());
    let openings = games.map(|game| game["opening"].to_string()).collect_vec();
    let matches = openings.chunks(6).collect_vec();
    // The pairs of one update meet the same three openings, and those of another never do.
    let stages = matches.iter().dedup_with_count().collect_vec();
    assert_eq!(stages.iter().map(|(count, _)| *count).collect_vec(), [1, 5, 3]);
    assert_eq!(openings.iter().unique().count(), 9);
    let legal_moves = |opening: &String| {
        let sums: Vec<usize> = serde_json::from_str(opening).unwrap();
        let mut is_sum = vec![true];
        (1..200).for_each(|n| is_sum.push(sums.iter().any(|&it| it <= n && is_sum[n - it])));
        is_sum.iter().filter(|&&is_sum| !is_sum).count()
    };
    for (_, openings) in stages {
        assert_eq!(openings.iter().map(legal_moves).collect_vec(), [32, 32, 52, 52, 24, 24]);
    }
    workspace.run("replay t 7").exits(0);
    workspace.run("tournament --out t").exits(0).tells("36 stored already");
}
