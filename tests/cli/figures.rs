//! What the standings claim, where the games are weak evidence or the bots' schedules differ.

use serde_json::{Value, json};

use crate::workspace::*;

const PERFECT: &str =
    "return {2: 11, 4: {6: 7, 7: 6}.get(played[-1], 0)}.get(len(played)) or 5 - played[-1]";

fn column(report: &Value, key: &str) -> Value {
    report["standings"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
#[ignore = "slow"]
fn repeating_the_same_games_makes_no_margin_narrower() {
    let workspace = Workspace::new();
    workspace.bot("second.py", "return remaining[max(1, len(remaining) - 2)]");
    workspace.write("openings.txt", "4 5\n5 7\n5 8\n4 9\n7 9");
    let play = |flags: &str, out: u8| {
        let line = format!("tournament largest.py second.py --rounds 2 {flags} --out {out} --json");
        workspace.run(&line).exits(0)
    };
    let [once, often] =
        [5, 20].map(|games| play(&format!("--openings openings.txt --games {games}"), games));
    let (once, often) = (once.json(), often.tells("repeated 30 games").json());
    assert!(once["standings"][0]["elo_margin"].as_f64().unwrap() > 30.0, "{once}");
    ["elo", "elo_margin"]
        .iter()
        .for_each(|key| assert_eq!(column(&once, key), column(&often, key)));
    assert_eq!(json!([once["repeats"], often["repeats"]]), json!([0, 30]));
    assert_eq!(
        column(&play("--opening 5,7 --games 10", 0).json(), "elo_margin"),
        json!([null, null])
    );
    workspace.run("report 0").prints("± ?").prints("too few or all alike");

    // Games that `match` stored are paired and counted in the same way.
    workspace.run("match largest.py second.py --openings openings.txt --games 30 --out m").exits(0);
    assert_eq!(
        column(&workspace.run("report m --json").json(), "elo_margin"),
        column(&once, "elo_margin")
    );
}

#[test]
fn every_form_of_the_report_says_when_the_seat_decided() {
    let workspace = Workspace::new();
    workspace.bot("a.py", PERFECT).bot("b.py", PERFECT);
    let outputs = "--csv s.csv --markdown s.md --html s.html --site site";
    let play = format!("tournament a.py b.py --opening 4,5 --games 8 --rounds 1 --out t {outputs}");
    let said = "whoever moved first won 8 of 8";
    workspace.run(&play).exits(0).prints(said).prints("--openings @balanced");
    for file in ["s.md", "s.html", "site/index.html"] {
        assert_has(&workspace.read(file), said);
    }
    let csv = workspace.read("s.csv");
    assert!(csv.contains(",deciding_seat\n") && csv.ends_with(",first\n"), "{csv}");
    assert_eq!(workspace.run("report t --json").tells(said).json()["deciding_seat"], 0);
    let even =
        workspace.run("tournament a.py resigns.py --opening 4,5 --games 8 --out even --json");
    assert!(even.json()["deciding_seat"].is_null() && !even.stderr.contains("seat"));
}

#[test]
fn a_rival_that_beat_the_gauntlets_bot_comes_before_it() {
    let workspace = Workspace::new();
    workspace.write("twin.py", workspace.bot("mine.py", "return remaining[-1]").read("mine.py"));
    workspace.bot("quits.py", "return 1").write("broken.py", "1 / 0");
    let rivals = ["@champion", "twin.py", "quits.py", "broken.py"];
    let play =
        format!("tournament {} --gauntlet mine.py --opening 5,7 --games 2", rivals.join(" "));
    let report = workspace.run(&format!("{play} --rounds 1 --out t --json")).exits(0).json();
    assert_eq!(column(&report, "bot"), json!(["champion", "mine", "twin", "broken", "quits"]));
    assert_eq!(column(&report, "rank"), json!([1, 2, 2, 4, 4]));
    assert_eq!(
        (column(&report, "points"), text(&report["ranked_by"])),
        (json!([3, 7, 1, 0, 0]), "gauntlet")
    );
    workspace.run("report t").prints("This is a gauntlet");

    for rival in rivals {
        workspace.run(&format!("match mine.py {rival} --opening 5,7 --games 2 --out m")).exits(0);
    }
    let report = workspace.run("report m --json").json();
    assert_eq!(
        json!([report["standings"][0]["bot"], report["ranked_by"]]),
        json!(["champion", "elo"])
    );
}
