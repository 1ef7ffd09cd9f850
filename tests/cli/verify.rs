//! The `verify` command. Each kind of tampering has a unit test beside the referee.

use crate::workspace::*;

fn stored() -> (Workspace, String) {
    let workspace = Workspace::new();
    workspace.run("match largest.py largest.py --games 3 --out out").exits(0);
    let games = workspace.read("out/games.jsonl");
    (workspace, games)
}

#[test]
fn honest_games_hold_however_they_were_saved() {
    let (workspace, games) = stored();
    workspace.write("windows.jsonl", format!("\u{feff}{}\r\n", games.replace('\n', "\r\n")));
    let document = workspace.run("match largest.py crashes.py --games 2 --json").json();
    workspace.write("pretty.json", serde_json::to_string_pretty(&document).unwrap());
    workspace.run("verify out windows.jsonl pretty.json").exits(0).prints("8 games checked");
}

#[test]
fn a_record_of_only_the_essential_keys_holds() {
    let record = r#"{"format": 1, "id": 1, "seed": 7, "first": "alice", "second": "bob", "opening": [], "moves": [4, 5], "times": [0.00004, 0.00003], "winner": "bob", "reason": "illegal_move", "detail": "alice played 13 = 2×4 + 5", "rules": {"clock": 30.0, "max_move": 1000000}, "sandbox": []}"#;
    let workspace = Workspace::new();
    workspace.write("games.jsonl", record).run("verify games.jsonl").exits(0);
    workspace
        .write("games.jsonl", record.replace("13 =", "11 ="))
        .run("verify games.jsonl")
        .exits(1)
        .prints("11 was legal");
}

#[test]
fn a_record_that_does_not_hold_is_named() {
    let (workspace, games) = stored();
    workspace.write(
        "out/games.jsonl",
        games.replace("\"winner\":\"largest-2\"", "\"winner\":\"largest\""),
    );
    workspace
        .run("verify out")
        .exits(1)
        .prints("line 2, game 2: the winner is largest-2, not largest")
        .prints("1 failed verification");
    let document = workspace.run("verify out --json").exits(1).json();
    assert_eq!((&document["passed"], &document["failures"][0]["id"]), (&false.into(), &2.into()));
    workspace
        .write("twice.jsonl", games.repeat(2))
        .run("verify twice.jsonl")
        .exits(1)
        .prints("line 4, game 1: it is stored twice");
}

#[test]
fn a_damaged_or_missing_file_is_wrong_input() {
    let (workspace, games) = stored();
    for (contents, complaint) in [
        (format!("junk\n{games}"), "line 1: it is not a game record"),
        (games[..games.len() - 30].to_owned(), "line 3: the last line is cut short"),
        (games.replacen("\"format\":1", "\"format\":2", 1), "Upgrade sylver-judge"),
    ] {
        workspace
            .write("games.jsonl", contents)
            .run("verify games.jsonl")
            .exits(2)
            .prints(complaint);
    }
    workspace.write("games.jsonl", "").run("verify games.jsonl").exits(2).tells("no games");
    workspace.run("verify nowhere").exits(2).tells("cannot read nowhere");
}
