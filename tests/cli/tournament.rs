//! The `tournament` and `report` commands.

use std::collections::BTreeMap;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::interpreters::installed;
use crate::workspace::*;

const SMALL: &str =
    "tournament @parity @random_mover largest.py --games 6 --rounds 2 --sandbox best-effort";

/// Each game's seats and moves, by id. No id may be there twice.
fn stored(workspace: &Workspace, folder: &str) -> BTreeMap<u64, Value> {
    let text = workspace.read(&format!("{folder}/games.jsonl"));
    let games = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let games: BTreeMap<_, _> = games
        .map(|game| {
            (game["id"].as_u64().unwrap(), json!([game["first"], game["second"], game["moves"]]))
        })
        .collect();
    assert_eq!(games.len(), text.lines().count());
    games
}

pub fn without_times(mut document: Value) -> Value {
    document["standings"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|standing| standing["time"] = Value::Null);
    document
}

#[test]
fn a_long_run_says_how_long_it_will_take() {
    use std::io::BufRead;
    let workspace = Workspace::new();
    let mut command = workspace.command("tournament @parity @theorist --games 100000 --out league");
    let mut judge = Started(command.stderr(std::process::Stdio::piped()).spawn().unwrap());
    let lines = std::io::BufReader::new(judge.0.stderr.take().unwrap()).lines();
    let estimate = lines.take(20).map(Result::unwrap).find(|line| line.starts_with("About "));
    assert_has(&estimate.unwrap(), " of 300,000 games done.");
}

#[test]
fn a_round_robin_gives_points_forfeits_and_finite_ratings() {
    let workspace = Workspace::new();
    let line =
        "tournament broken.py resigns.py largest.py --games 4 --out out --sandbox best-effort";
    let document = workspace
        .write("broken.py", "(")
        .run(&format!("{line} --json --csv s.csv --markdown s.md"))
        .exits(0)
        .tells("broken will lose its games, since it could not be loaded: it raised SyntaxError")
        .json();
    let standings = document["standings"].as_array().unwrap();
    let figures: Vec<Value> = standings
        .iter()
        .map(|s| json!([s["bot"], s["points"], s["wins"], s["losses"], s["forfeits"]]))
        .collect();
    assert_eq!(
        json!(figures),
        json!([["largest", 18, 24, 0, {}], ["resigns", 9, 12, 12, {}], ["broken", 0, 0, 24, {"load_error": 24}]])
    );
    assert!(
        document["games"] == 36
            && standings[0]["elo"].as_f64().unwrap() > standings[1]["elo"].as_f64().unwrap()
    );
    assert_eq!(stored(&workspace, "out").values().filter(|game| game[0] == "largest").count(), 12);
    assert_has(&workspace.read("s.csv"), "\n1,largest,18,24,0,");
    assert_has(&workspace.read("s.md"), "| 1 | largest | - | 12:0 | 12:0 |");
    workspace.run("report out").exits(0).prints("24 load_error").prints("0:12");
    workspace.run("verify out").exits(0);
}

#[test]
fn two_bots_that_cannot_load_earn_nothing_from_each_other() {
    let document = Workspace::new()
        .write("a.py", "")
        .write("b.py", "")
        .run("tournament a.py b.py --games 1 --out out --json --sandbox best-effort")
        .json();
    assert_eq!(
        json!([document["standings"][0]["points"], document["standings"][0]["losses"]]),
        json!([0, 3])
    );
}

#[test]
fn a_gauntlet_plays_one_against_the_rest() {
    let workspace = Workspace::new();
    for (out, one) in [("listed", "./largest.py"), ("added", "@theorist")] {
        workspace.run(&format!("{SMALL} --gauntlet {one} --out {out}")).exits(0);
    }
    assert!(
        stored(&workspace, "listed")
            .values()
            .all(|game| game[0] == "largest" || game[1] == "largest")
    );
    assert_eq!([stored(&workspace, "listed").len(), stored(&workspace, "added").len()], [24, 36]);
}

#[test]
#[ignore = "slow"]
fn kills_at_random_moments_and_a_torn_line_lose_and_change_nothing() {
    let workspace = Workspace::new();
    let whole =
        workspace.run(&format!("{SMALL} --seed 7 --jobs 1 --out whole --json")).exits(0).json();
    let line = format!("{SMALL} --jobs 3 --out out --json");
    let first = workspace.start(&format!("{line} --seed 7"));
    wait_for("the plan", || workspace.path("out/tournament.json").exists().then_some(()));
    drop(first);
    for signal in [
        Signal::SIGKILL,
        Signal::SIGINT,
        Signal::SIGKILL,
        Signal::SIGTERM,
        Signal::SIGKILL,
        Signal::SIGKILL,
    ] {
        let mut judge = workspace.start(&line);
        std::thread::sleep(Duration::from_millis(getrandom::u64().unwrap() % 300));
        judge.signal(signal);
        judge.0.wait().unwrap();
    }
    workspace.run(&line).exits(0);
    let games = workspace.read("out/games.jsonl");
    workspace
        .write("out/games.jsonl", &games[..games.len() - 99])
        .run("report out")
        .exits(0)
        .prints("incomplete: 35 of 36 games");
    assert_eq!(
        without_times(workspace.run(&line).exits(0).tells("35 stored already").json()),
        without_times(whole)
    );
    assert_eq!(stored(&workspace, "out"), stored(&workspace, "whole"));
}

#[test]
fn a_full_disk_stops_the_run_and_is_charged_to_nobody() {
    let workspace = Workspace::new();
    let line = format!("{SMALL} --disk 1K --out out");
    workspace.run("match largest.py --help");
    let mut shell = workspace.program("bash");
    // A file may not pass 20 KB, which the games soon do.
    shell.args(["-c", &format!("ulimit -f 20; sylver-judge {line}")]);
    workspace.finish(shell, "").exits(3).tells("Run the same command again");
    assert!((1..36).contains(&stored(&workspace, "out").len()));
    assert!(!workspace.run(&line).exits(0).stdout.contains("resource_limit"));
    assert_eq!(stored(&workspace, "out").len(), 36);
}

#[test]
fn a_changed_bot_or_rule_is_refused_by_name() {
    let workspace = Workspace::new();
    workspace.run(&format!("{SMALL} --seed 7 --out out")).exits(0);
    for (change, name) in [
        ("--clock 9", "rules.clock was 30.0"),
        ("--seed 8", "seed was 7"),
        ("@theorist", "bots.theorist was absent"),
    ] {
        workspace.run(&format!("{SMALL} --out out {change}")).exits(2).tells(name);
    }
    workspace.run("match @parity @parity --out out").exits(2).tells("contains a tournament");
    workspace
        .bot("largest.py", "return 1")
        .run(&format!("{SMALL} --out out"))
        .exits(2)
        .tells("bots.largest");
    assert_eq!(stored(&workspace, "out").len(), 36);
}

#[test]
fn neither_an_edit_in_mid_run_nor_a_second_run_disturbs_it() {
    let workspace = Workspace::new();
    let line = "tournament waits_for_a_file.py largest.py --games 3 --rounds 1 --jobs 1 --out out --sandbox best-effort";
    let mut judge = workspace.start(line);
    for _ in 0..3 {
        let home = workspace.home_with("started");
        if workspace.read("largest.py").contains("nextMove") {
            let second = workspace.command(line).output().unwrap();
            assert_has(&String::from_utf8_lossy(&second.stderr), "another run is writing");
            workspace.write("largest.py", "broken(");
        }
        std::fs::write(home.join("go"), "").unwrap();
        wait_for("the game to end", || (!home.exists()).then_some(()));
    }
    assert!(judge.0.wait().unwrap().success());
    assert_eq!(workspace.read("out/games.jsonl").matches("named_one").count(), 3);
}

#[test]
#[ignore = "slow"]
fn shards_merge_into_the_standings_of_one_machine() {
    let workspace = Workspace::new();
    let whole = workspace.run(&format!("{SMALL} --seed 7 --out whole --json")).json();
    for index in 1..=5 {
        workspace.run(&format!("{SMALL} --seed 7 --shard {index}/5 --out {index}")).exits(0);
        assert!((7..=8).contains(&stored(&workspace, &index.to_string()).len()));
    }
    assert_eq!(
        without_times(workspace.run("report 5 4 3 2 1 1 --json").json()),
        without_times(whole)
    );
    assert_eq!(
        workspace.run("report 1 3 5 --json").exits(0).tells("incomplete").json()["missing_shards"],
        json!(["2/5", "4/5"])
    );
    workspace.run(&format!("{SMALL} --seed 8 --shard 2/5 --out other")).exits(0);
    workspace.run("report 1 other").exits(2).tells("not from the same tournament");
    workspace.run(&format!("{SMALL} --shard 1/5 --out none")).exits(2).tells("--seed");
    workspace
        .run(&format!("{SMALL} --seed 7 --shard 0/5 --out none"))
        .exits(2)
        .tells("from 1 to N");
}

#[test]
#[ignore = "slow"]
#[cfg(target_os = "linux")]
fn a_long_run_leaks_no_descriptor_or_process() {
    let workspace = Workspace::new();
    let mut judge = workspace.start(
        "tournament crashes.py largest.py waits_for_a_file.py --games 6 --rounds 3 --jobs 1 --out out --sandbox best-effort",
    );
    let descriptors = format!("/proc/{}/fd", judge.0.id());
    // The waiting bot moves in 9 of each round's 18 games, and holds the judge still meanwhile.
    let counts = (0..27).map(|_| {
        let home = workspace.home_with("started");
        // The least of many, since a look at the bot's folder opens a few more for a moment.
        let open =
            (0..200).map(|_| std::fs::read_dir(&descriptors).unwrap().count()).min().unwrap();
        let children = crate::layers::children_of(&judge).len();
        std::fs::write(home.join("go"), "").unwrap();
        wait_for("the game to end", || (!home.exists()).then_some(()));
        (open, children)
    });
    let counts: Vec<_> = counts.collect();
    // Beside the two bots there may be two templates, each with two batches of four spare processes.
    assert!(
        counts.iter().all(|&(open, children)| open < counts[0].0 + 10 && children <= 2 + 2 * 10),
        "{counts:?}"
    );
    assert!(judge.0.wait().unwrap().success());
}

/// Runs a script of tests/browser.
pub fn browse(workspace: &Workspace, script: &str, arguments: &[String]) {
    let mut python = workspace.program(installed("SYLVER_TEST_PLAYWRIGHT"));
    let done = python
        .arg("-B")
        .arg(format!("{PROJECT}/tests/browser/{script}"))
        .args(arguments)
        .env("TMPDIR", std::env::temp_dir())
        .output()
        .unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[test]
fn openings_that_will_not_be_reached_are_warned_of() {
    let workspace = Workspace::new();
    let line = "tournament @parity largest.py --openings openings --rounds 1 --sandbox best-effort";
    workspace.write("openings", "4 5\n5 7");
    workspace.run(&format!("{line} --games 2 --out a")).exits(0).tells("it takes 4 games a pair");
    assert!(
        !workspace.run(&format!("{line} --games 4 --out b")).exits(0).stderr.contains("it takes")
    );
}

#[test]
fn every_pair_meets_the_same_balanced_openings_again_on_resuming() {
    let workspace = Workspace::new();
    let line = "tournament @parity @theorist largest.py --openings @balanced --games 4 --rounds 1 \
        --sandbox best-effort --out run";
    workspace.run(line).exits(0);
    let whole = stored(&workspace, "run");
    let mut openings =
        Vec::from_iter(workspace.stored("run").iter().map(|g| g["opening"].to_string()));
    openings.sort();
    assert_eq!(Vec::from_iter(openings.chunk_by(|a, b| a == b).map(<[_]>::len)), [6, 6]);
    workspace.write("run/games.jsonl", "").run(line).exits(0);
    assert_eq!(stored(&workspace, "run"), whole);
}
