//! The `match` command: its output, gates, openings and stored games.

use serde_json::json;

use crate::workspace::*;

#[test]
fn common_slips_get_their_own_advice() {
    let workspace = Workspace::new();
    workspace.bot("last.py", "return remaining[-1]").bot("far.py", "return remaining[99]");
    for (arguments, advice) in [
        ("last theorist", "Did you mean last.py?"),
        ("last.py theorist", "Did you mean @theorist?"),
        ("last.py @parity --openings balanced", "Did you mean @balanced?"),
        ("last.py @parity --openings 4,5", "write --opening 4,5"),
        ("last.py @parity --opening @balanced", "Write --openings @balanced"),
    ] {
        workspace.run(&format!("match {arguments}")).exits(2).tells(advice);
    }
    assert_lost(&workspace.game("last.py @parity"), "crash", "remainingMoves was empty");
    workspace.run("move last.py 4 6").exits(0).prints("remainingMoves was empty");
    workspace.write("r.toml", "[puzzles]\nweight = 0\n[games]\nweight = 0");
    workspace.run("grade last.py --rubric r.toml --out marks").exits(0);
    let feedback = workspace.read("marks/last/feedback.txt").replace('\n', " ");
    assert_has(&feedback, "line 2 of last.py. If that line picks from remainingMoves");
    for flag in ["--opening 4,5", "--remaining always --max-move 50"] {
        let game = workspace.game(&format!("far.py @parity {flag}"));
        assert!(text(&game["detail"]).ends_with("Fix the line that the traceback shows"), "{game}");
    }
}

#[test]
fn one_game_shows_its_moves_both_clocks_and_the_verdict() {
    let run = Workspace::new().run("match largest.py crashes.py --opening 4,5 --seed 7").exits(0);
    let row = run.stdout.lines().find(|line| line.starts_with("    1")).unwrap();
    let cells: Vec<&str> = row.split_whitespace().collect();
    assert_eq!(
        (&cells[..4], &cells[6..]),
        (&["1", "largest", "11", "5"][..], &["30.000", "s"][..])
    );
    run.prints("seed 7")
        .prints("largest wins (crash): crashes raised")
        .prints("  |     return n // 0")
        .prints("crashes printed:");
}

#[test]
fn many_games_show_the_score_the_losses_and_a_command_that_repeats_a_forfeit() {
    let workspace = Workspace::new();
    let run = workspace
        .run("match crashes.py largest.py --games 3 --clock 5")
        .exits(0)
        .prints("crashes 0 - 3 largest");
    assert!(run.stdout.lines().any(|line| line.split_whitespace().eq(["crash", "3", "0"])));
    let command = run.stdout.split("To see it again: sylver-judge ").nth(1).unwrap().trim();
    assert!(command.ends_with("--clock 5"));
    workspace.run(command).prints("ZeroDivisionError");
}

#[test]
fn json_has_the_promised_keys_and_seats_alternate() {
    let document =
        Workspace::new().run("match largest.py resigns.py --games 2 --seed 7 --json").json();
    assert_eq!(
        (&document["winner"], &document["score"]),
        (&json!("largest"), &json!({"largest": 2, "resigns": 0}))
    );
    let game = &document["games"][0];
    let expected = json!({"format": 1, "id": 1, "seed": 7, "first": "largest", "second": "resigns",
        "opening": [], "moves": [5, 1], "winner": "largest", "reason": "named_one"});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&game[key], value));
    assert_eq!(
        (&game["rules"]["clock"], &game["rules"]["max_move"]),
        (&json!(30.0), &json!(1_000_000))
    );
    assert_eq!(document["games"][1]["first"], "resigns");
}

#[test]
fn min_score_gates_on_the_first_bots_share() {
    let workspace = Workspace::new();
    let tie = "match resigns.py resigns.py --games 2 --json --min-score";
    assert!(workspace.run(&format!("{tie} 0.5")).exits(0).json()["winner"].is_null());
    workspace.run(&format!("{tie} 0.6")).exits(1).tells("below --min-score 0.6").json();
}

#[test]
fn wrong_input_exits_two_with_no_result() {
    let workspace = Workspace::new();
    workspace.write("bad.txt", "4,5\n\n4,8\n").write("file", "");
    for (arguments, complaint) in [
        ("lergest.py", "cannot find the bot lergest.py"),
        ("@nobody", "@theorist"),
        ("/dev/null", "neither a file nor a folder"),
        ("@parity --opening 4,5,13", "13 = 2×4 + 5"),
        ("@parity --opening 5,1", "it contains 1"),
        ("@parity --opening -5", "not a positive whole number"),
        ("@parity --openings bad.txt", "bad.txt: line 3: it contains 8 = 2×4"),
        ("@parity --openings missing.txt", "cannot read missing.txt"),
        ("@parity --share missing", "cannot find --share missing"),
        ("@parity --out file", "Choose another path"),
        ("@parity --games 0", "--games"),
        ("@parity --clock nan", "seconds"),
        ("@parity --max-move 2", "from 3 to 10,000,000"),
        ("@parity --memory 512", "with its unit"),
        ("@parity --min-score 60", "from 0 to 1"),
        ("@parity --seed 9007199254740992", "at most 9007199254740991"),
    ] {
        assert_eq!(
            workspace
                .run(&format!("match largest.py {arguments}"))
                .exits(2)
                .tells(complaint)
                .stdout,
            ""
        );
    }
}

#[test]
fn each_opening_is_played_from_both_seats() {
    let workspace = Workspace::new();
    workspace.write("openings.csv", "\u{feff}opening\r\n4;5\r\n\r\n# next\r\n{6, 7}\r\n");
    let played = |flags: &str| -> Vec<String> {
        let games =
            workspace.games(&format!("largest.py resigns.py --openings openings.csv {flags}"));
        games.iter().map(|game| format!("{} {}", game["opening"], text(&game["first"]))).collect()
    };
    assert_eq!(played(""), ["[4,5] largest", "[4,5] resigns", "[6,7] largest", "[6,7] resigns"]);
    assert_eq!(played("--games 5")[4..], ["[4,5] largest"]);
}

#[test]
fn out_adds_to_what_is_stored_and_mends_a_torn_line() {
    let workspace = Workspace::new();
    workspace.run("match largest.py resigns.py --games 2 --out runs/a").exits(0);
    workspace.write(
        "runs/a/games.jsonl",
        workspace.read("runs/a/games.jsonl") + "{\"format\":1,\"id\":3,\"se",
    );
    workspace.run("match largest.py resigns.py --out runs/a").exits(0);
    let stored = workspace.read("runs/a/games.jsonl");
    let ids = stored
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["id"].clone());
    assert_eq!(ids.collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn a_game_is_on_disk_when_it_ends_and_a_second_writer_is_refused() {
    let workspace = Workspace::new();
    workspace.bot("once.py", "import time\nif played: time.sleep(99)\nreturn 1");
    let _judge = workspace.start("match once.py largest.py --games 2 --out out --clock 99");
    wait_for("the first game", || {
        std::fs::read_to_string(workspace.path("out/games.jsonl"))
            .ok()
            .filter(|text| text.ends_with('\n'))
    });
    let other = Workspace::new();
    other
        .run(&format!("match @parity @parity --out {}", workspace.path("out").display()))
        .exits(2)
        .tells("another run");
}

#[test]
fn a_human_may_retype_a_slip() {
    let workspace = Workspace::new();
    let play =
        |typed| workspace.finish(workspace.command("match @human largest.py --opening 4,5"), typed);
    play("eleven\n13\n11\r\n6\n2\n")
        .exits(0)
        .tells("You cannot play 13 = 2×4 + 5")
        .tells("\"eleven\" is not")
        .prints("human wins");
    play("11\n").exits(2).tells("the input ended");
}

#[test]
fn trace_shows_the_protocol() {
    let run = Workspace::new().run("match largest.py largest.py --opening 4,5 --trace");
    run.tells("largest -> {\"protocol\":1}\n")
        .tells(
            "largest <- {\"turn\":1,\"played\":[4,5],\"remaining\":[1,2,3,6,7,11],\"time\":30.0}\n",
        )
        .tells("largest -> {\"turn\":1,\"move\":11}\n")
        .tells("largest <- {\"turn\":2,\"played\":[11,7],\"drop\":[[4,6]],");
}

#[test]
fn a_closed_stdout_is_no_error_but_a_full_one_is() {
    let workspace = Workspace::new();
    let mut judge = workspace.start("match @parity @parity");
    drop(judge.0.stdout.take());
    assert!(judge.0.wait().unwrap().success());
    if let Ok(full) = std::fs::File::options().write(true).open("/dev/full") {
        let ending =
            workspace.command("match @parity @parity --json").stdout(full).output().unwrap();
        assert_eq!(ending.status.code(), Some(3));
    }
}

#[test]
fn a_sequential_test_stops_early_and_passes_only_the_better_bot() {
    let workspace = Workspace::new();
    let better = workspace
        .run("match @parity @random_mover --sprt 0,100 --seed 1 --keep-alive --json")
        .exits(0)
        .json();
    assert!(
        better["games"].as_array().unwrap().len() < 100
            && better["elo"]["difference"].as_f64() > Some(100.0)
    );
    workspace
        .run("match @random_mover @parity --sprt -5,100 --seed 1 --keep-alive")
        .exits(1)
        .prints("is not better");
    workspace
        .run("match @theorist @parity --games 40 --seed 1 --keep-alive")
        .prints("Elo difference: +")
        .prints(" ± ");
    workspace.run("match @parity @parity --sprt 5,0").exits(2).tells("the smaller first");
}

#[test]
fn deterministic_bots_prove_nothing_by_repeating_themselves() {
    let run = Workspace::new()
        .run("match largest.py resigns.py --sprt 0,400 --json")
        .exits(1)
        .tells("--openings");
    assert_eq!(
        (&run.json()["deterministic"], &run.json()["elo"]["samples"]),
        (&json!(true), &json!(1))
    );
}

#[test]
fn quiet_prints_only_the_winner() {
    let workspace = Workspace::new();
    let quiet = |line: &str| workspace.run(&format!("match {line} --opening 4,5 --quiet")).exits(0);
    assert_eq!(quiet("crashes.py largest.py").stdout, "largest\n");
    assert_eq!(quiet("largest.py resigns.py --games 4").stdout, "largest\n");
    assert_eq!(quiet("resigns.py resigns.py --games 2").stdout, "");
    let command = workspace.command("match @human largest.py --opening 4,5 --quiet");
    assert_eq!(workspace.finish(command, "1\n").stdout, "largest\n");
}

#[test]
fn balanced_openings_show_the_skill_that_the_seat_hides() {
    let workspace = Workspace::new();
    let line = "match @searcher @searcher --opening 4,5 --games 8 --json";
    let plain = workspace.run(line).tells("moved first won 8 of 8").tells("--openings @balanced");
    assert_eq!(plain.json()["deciding_seat"], 0);

    let line = "match spars.py:Depth5 spars.py:Depth1 --openings @balanced --games 8 --seed 1";
    let balanced = workspace.run(&format!("{line} --min-score 0.7 --json")).exits(0).json();
    let openings =
        Vec::from_iter(balanced["games"].as_array().unwrap().iter().map(|g| &g["opening"]));
    assert!(openings.chunks(2).all(|pair| pair[0] == pair[1]) && openings[0] != openings[2]);
    // A stored tournament draws them again.
    assert_eq!(openings[0].to_string(), "[9,25,29,32,39,44,46,49,60]");
    assert_eq!(openings[6].to_string(), "[11,30,34,42,48,50,51,57,58,65]");
    workspace.run(&format!("{line} --max-move 29")).exits(2).tells("at least 30");
}

#[test]
#[ignore = "slow"]
fn several_jobs_give_the_games_and_the_result_of_one() {
    let workspace = Workspace::new();
    workspace.write("openings.txt", "4,5\n5,7\n6,7");
    for line in [
        "@parity @random_mover --sprt 0,100",
        "@champion @theorist --openings @balanced --games 9",
        "largest.py resigns.py --openings openings.txt --sprt 0,1",
    ] {
        let [one, many] = [1, 5].map(|jobs| {
            let out = format!("{}-{jobs}", line.len());
            let run =
                workspace.run(&format!("match {line} --seed 3 --jobs {jobs} --out {out} --json"));
            let mut document = run.json();
            assert_eq!(document["games"], json!(workspace.stored(&out)));
            let games = document["games"].as_array_mut().unwrap();
            games.iter_mut().for_each(|game| game["times"] = json!(null));
            (run.code, document)
        });
        assert_eq!(one, many, "{line}");
    }
    workspace.run("match @parity @parity --jobs 2 --keep-alive").exits(2).tells("Leave --jobs out");
    workspace.run("match @human @parity --jobs 2").exits(2).tells("@human plays one game");
}
