//! The `tournament` and `report` commands.

use std::collections::BTreeMap;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::desk::*;
use crate::interpreters::installed;

const SMALL: &str =
    "tournament @parity @random_mover largest.py --games 6 --rounds 2 --sandbox best-effort";

/// Each game's seats and moves, by id. No id may be there twice.
fn stored(desk: &Desk, folder: &str) -> BTreeMap<u64, Value> {
    let text = desk.read(&format!("{folder}/games.jsonl"));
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
fn a_round_robin_gives_points_forfeits_and_finite_ratings() {
    let desk = Desk::new();
    let line =
        "tournament broken.py resigns.py largest.py --games 4 --out out --sandbox best-effort";
    let document = desk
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
    assert_eq!(stored(&desk, "out").values().filter(|game| game[0] == "largest").count(), 12);
    assert_has(&desk.read("s.csv"), "\n1,largest,18,24,0,");
    assert_has(&desk.read("s.md"), "| 1 | largest | - | 12:0 | 12:0 |");
    desk.run("report out").exits(0).prints("24 load_error").prints("0:12");
    desk.run("verify out").exits(0);
}

#[test]
fn two_bots_that_cannot_load_earn_nothing_from_each_other() {
    let document = Desk::new()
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
    let desk = Desk::new();
    for (out, one) in [("listed", "./largest.py"), ("added", "@theorist")] {
        desk.run(&format!("{SMALL} --gauntlet {one} --out {out}")).exits(0);
    }
    assert!(
        stored(&desk, "listed").values().all(|game| game[0] == "largest" || game[1] == "largest")
    );
    assert_eq!([stored(&desk, "listed").len(), stored(&desk, "added").len()], [24, 36]);
}

#[test]
fn kills_at_random_moments_and_a_torn_line_lose_and_change_nothing() {
    let desk = Desk::new();
    let whole = desk.run(&format!("{SMALL} --seed 7 --jobs 1 --out whole --json")).exits(0).json();
    let line = format!("{SMALL} --jobs 3 --out out --json");
    let first = desk.start(&format!("{line} --seed 7"));
    wait_for("the plan", || desk.path("out/tournament.json").exists().then_some(()));
    drop(first);
    for signal in [
        Signal::SIGKILL,
        Signal::SIGINT,
        Signal::SIGKILL,
        Signal::SIGTERM,
        Signal::SIGKILL,
        Signal::SIGKILL,
    ] {
        let mut judge = desk.start(&line);
        std::thread::sleep(Duration::from_millis(getrandom::u64().unwrap() % 300));
        judge.signal(signal);
        judge.0.wait().unwrap();
    }
    desk.run(&line).exits(0);
    let games = desk.read("out/games.jsonl");
    desk.write("out/games.jsonl", &games[..games.len() - 99])
        .run("report out")
        .exits(0)
        .prints("incomplete: 35 of 36 games");
    assert_eq!(
        without_times(desk.run(&line).exits(0).tells("35 stored already").json()),
        without_times(whole)
    );
    assert_eq!(stored(&desk, "out"), stored(&desk, "whole"));
}

#[test]
fn a_full_disk_stops_the_run_and_is_charged_to_nobody() {
    let desk = Desk::new();
    let line = format!("{SMALL} --disk 1K --out out");
    desk.run("match largest.py --help");
    let mut shell = desk.program("bash");
    // A file may not pass 20 KB, which the games soon do.
    shell.args(["-c", &format!("ulimit -f 20; sylver-judge {line}")]);
    desk.finish(shell, "").exits(3).tells("Run the same command again");
    assert!((1..36).contains(&stored(&desk, "out").len()));
    assert!(!desk.run(&line).exits(0).stdout.contains("resource_limit"));
    assert_eq!(stored(&desk, "out").len(), 36);
}

#[test]
fn a_changed_bot_or_rule_is_refused_by_name() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --seed 7 --out out")).exits(0);
    for (change, name) in [
        ("--clock 9", "rules.clock was 30.0"),
        ("--seed 8", "seed was 7"),
        ("@theorist", "bots.theorist was absent"),
    ] {
        desk.run(&format!("{SMALL} --out out {change}")).exits(2).tells(name);
    }
    desk.run("match @parity @parity --out out").exits(2).tells("holds a tournament");
    desk.bot("largest.py", "return 1")
        .run(&format!("{SMALL} --out out"))
        .exits(2)
        .tells("bots.largest");
    assert_eq!(stored(&desk, "out").len(), 36);
}

#[test]
fn neither_an_edit_in_mid_run_nor_a_second_run_disturbs_it() {
    let desk = Desk::new();
    let line = "tournament waits_for_a_file.py largest.py --games 3 --rounds 1 --jobs 1 --out out --sandbox best-effort";
    let mut judge = desk.start(line);
    for _ in 0..3 {
        let home = desk.home_with("started");
        if desk.read("largest.py").contains("nextMove") {
            let second = desk.command(line).output().unwrap();
            assert_has(&String::from_utf8_lossy(&second.stderr), "another run is writing");
            desk.write("largest.py", "broken(");
        }
        std::fs::write(home.join("go"), "").unwrap();
        wait_for("the game to end", || (!home.exists()).then_some(()));
    }
    assert!(judge.0.wait().unwrap().success());
    assert_eq!(desk.read("out/games.jsonl").matches("named_one").count(), 3);
}

#[test]
fn shards_merge_into_the_standings_of_one_machine() {
    let desk = Desk::new();
    let whole = desk.run(&format!("{SMALL} --seed 7 --out whole --json")).json();
    for index in 1..=5 {
        desk.run(&format!("{SMALL} --seed 7 --shard {index}/5 --out {index}")).exits(0);
        assert!((7..=8).contains(&stored(&desk, &index.to_string()).len()));
    }
    assert_eq!(without_times(desk.run("report 5 4 3 2 1 1 --json").json()), without_times(whole));
    assert_eq!(
        desk.run("report 1 3 5 --json").exits(0).tells("incomplete").json()["missing_shards"],
        json!(["2/5", "4/5"])
    );
    desk.run(&format!("{SMALL} --seed 8 --shard 2/5 --out other")).exits(0);
    desk.run("report 1 other").exits(2).tells("not from the same tournament");
    desk.run(&format!("{SMALL} --shard 1/5 --out none")).exits(2).tells("--seed");
    desk.run(&format!("{SMALL} --seed 7 --shard 0/5 --out none")).exits(2).tells("from 1 to N");
}

#[test]
fn a_long_run_leaks_no_descriptor_or_process() {
    let desk = Desk::new();
    desk.run("match largest.py resigns.py crashes.py --help");
    let mut shell = desk.program("bash");
    // One descriptor a game would pass this limit. `finish` looks for temporary files.
    shell.args(["-c", "ulimit -S -n 90; sylver-judge tournament largest.py resigns.py crashes.py --games 40 --rounds 1 --jobs 2 --out out --sandbox best-effort"]);
    desk.finish(shell, "").exits(0).prints("120 games");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_published_page_works_in_a_browser() {
    let desk = Desk::new();
    desk.bot(
        "<img src=x onerror=alert(1)>.py",
        "print('</script><script>alert(2)</script>')\n1 / 0",
    );
    let line = "tournament @champion @theorist @parity largest.py '<img src=x onerror=alert(1)>.py' --games 2 --rounds 1 --opening 5,7 --seed 1";
    desk.run(&format!("{line} --out out --html small.html --review")).exits(0);
    let game = |id: u32| {
        let [first, second] =
            [id % 40, (id % 40 + 1 + id / 40 % 39) % 40].map(|bot| format!("bot {bot}"));
        let record = json!({"format": 1, "id": id, "seed": 1, "first": first, "second": second, "opening": [], "moves": [2, 3],
            "times": [0.1, 0.1], "winner": second, "reason": "forced_one", "rules": {"max_move": 1000}});
        record.to_string() + "\n"
    };
    desk.write("huge/games.jsonl", (0..100_000).map(game).collect::<String>())
        .run("report huge --html huge.html")
        .exits(0);
    assert!(desk.read("huge.html").len() < 4 << 20);
    browse(
        &desk,
        "report.py",
        &["small.html", "huge.html"].map(|page| desk.path(page).display().to_string()),
    );
}

/// Runs a script of tests/browser.
pub fn browse(desk: &Desk, script: &str, arguments: &[String]) {
    let mut python = desk.program(installed("SYLVER_TEST_PLAYWRIGHT"));
    let done = python
        .arg("-B")
        .arg(format!("{PROJECT}/tests/browser/{script}"))
        .args(arguments)
        .env_remove("TMPDIR")
        .output()
        .unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[test]
fn openings_that_will_not_be_reached_are_warned_of() {
    let desk = Desk::new();
    let line = "tournament @parity largest.py --openings openings --rounds 1 --sandbox best-effort";
    desk.write("openings", "4 5\n5 7");
    desk.run(&format!("{line} --games 2 --out a")).exits(0).tells("it takes 4 games a pair");
    assert!(!desk.run(&format!("{line} --games 4 --out b")).exits(0).stderr.contains("it takes"));
}
