//! `solve`, `review` and `@champion`. The theory has unit tests beside the solver.

use serde_json::json;

use crate::workspace::*;

#[test]
fn a_position_may_be_typed_in_any_form_and_comes_back_minimal() {
    for typed in ["4 5", "5,4,9", "'{4, 5}'", "{4, 5}", "[4,5]"] {
        let answer = Workspace::new().run(&format!("solve {typed} --all --json")).exits(0).json();
        let found =
            ["position", "outcome", "winning_moves", "complete"].map(|key| answer[key].clone());
        assert_eq!(json!(found), json!([[4, 5], "N", [11], true]));
    }
}

#[test]
fn the_reason_is_given_in_words() {
    let workspace = Workspace::new();
    for (position, words) in [
        ("4 5", "Hutchings"),
        ("7 15 20", "{7, 3, 4}"),
        ("4 5 7", "strategy stealing"),
        ("8 12", "(8j+2, 8j+6)"),
        ("5 7 8", "pairs: (2,3), (4,6), (9,11)."),
        ("35", "leaves {7}, which is P"),
        ("8 14", "short position"),
        ("2 3", "only 1 is left"),
    ] {
        assert_has(text(&workspace.run(&format!("solve {position} --json")).json()["why"]), words);
    }
}

#[test]
fn explain_lays_out_cliques_and_replies() {
    let workspace = Workspace::new();
    workspace.run("solve 4 5 --explain").prints("{1}, (2,3), (6,7), 11\n").prints("is N");
    workspace.run("solve 4 5 11 --explain").prints("  2 → 3\n  3 → 2\n  6 → 7\n  7 → 6\n");
    workspace.run("solve 6 9 --explain").prints("  4 → 11\n").prints("  13 → 14\n");
    workspace.run("solve 5 --explain --time 600").prints("  4 → 11\n");
    workspace.run("solve 9700291 9900297 --all --explain --time 0.2").prints("100003");
}

#[test]
#[ignore = "slow"]
fn past_the_budget_nothing_is_guessed() {
    let workspace = Workspace::new();
    for (arguments, outcome) in [
        ("16", "unknown"),
        ("999983 1000000", "N"),
        ("{} --max-move 1000000", "unknown"),
        ("101 102 103 150", "unknown"),
    ] {
        let answer = workspace.run(&format!("solve {arguments} --time 0.2 --json")).exits(0).json();
        assert_eq!(
            (text(&answer["outcome"]), &answer["winning_moves"], &answer["complete"]),
            (outcome, &json!([]), &json!(false))
        );
    }
    workspace
        .run("solve 19 23 119 --memory 32M --time 600")
        .prints("is unknown")
        .prints("--memory");
}

#[test]
fn the_answer_says_which_game_it_is_about() {
    let workspace = Workspace::new();
    workspace.run("solve 6 9").prints("with no cap, is P");
    workspace.run("solve 6 9 --max-move 100").prints("with moves up to 100, is N");
}

#[test]
fn a_wrong_position_is_wrong_input() {
    for (typed, complaint) in [
        ("4 1", "ends the game"),
        ("4 x", "\"x\""),
        ("-4", "positive"),
        ("40 --max-move 30", "over the limit"),
    ] {
        Workspace::new().run(&format!("solve {typed}")).exits(2).tells(complaint);
    }
}

#[test]
fn review_marks_each_thrown_win_with_a_move_that_keeps_it() {
    let workspace = Workspace::new();
    // {4,5} is won by 11, and {4,5,7} by 6.
    workspace.bot("careless.py", "return 7 if 7 in remaining else remaining[-1]");
    let line = "match careless.py resigns.py --opening 4,5 --out out";
    workspace
        .run(&format!("{line} --review"))
        .prints("move 1: careless could have won {4, 5} but played 7; 11 wins");
    let review = workspace.run("review out --json").exits(0).json();
    assert_eq!(
        review["games"][0]["mistakes"][1],
        json!({"index": 1, "bot": "resigns", "position": [4, 5, 7], "move": 1, "better": 6,
            "without_cap": false, "move_command": "sylver-judge move resigns.py --game out --id 1 --at 2"})
    );
    assert_eq!(
        review["bots"]["careless"],
        json!({"decided": 1, "winnable": 1, "mistakes": 1, "undecided": 0, "without_cap": 0,
            "accuracy": 0.0})
    );
    workspace
        .write("out/games.jsonl", workspace.read("out/games.jsonl").replace("[7,1]", "[8,1]"))
        .run("review out")
        .exits(2)
        .tells("line 1 failed verification");
}

#[test]
fn review_does_not_rest_on_a_position_that_the_cap_changes() {
    let document = Workspace::new()
        .run("match largest.py largest.py --opening 4,5 --max-move 10 --review --json")
        .json();
    assert_eq!(
        (
            &document["review"]["bots"]["largest"]["undecided"],
            &document["review"]["bots"]["largest"]["decided"]
        ),
        (&json!(1), &json!(1))
    );
}

#[test]
fn review_judges_the_opening_by_the_theorems_and_lists_what_it_left() {
    let workspace = Workspace::new();
    let review = |opens: u32| {
        workspace.bot("opens.py", &format!("return 1 if played else {opens}"));
        workspace.run(&format!("match opens.py @parity --seed 1 --out {opens}")).exits(0);
        let words = workspace.run(&format!("review {opens} --states 10000")).exits(0);
        (words, workspace.run(&format!("review {opens} --states 10000 --json")).json())
    };
    let (words, document) = review(10);
    words.prints("opens could have won {} but played 10").prints("without a cap");
    let mistake = &document["games"][0]["mistakes"][0];
    assert_eq!(
        json!([mistake["index"], mistake["better"], mistake["without_cap"]]),
        json!([0, 5, true])
    );
    // Nobody knows who wins after 16.
    let (words, document) = review(16);
    words.prints("not judged");
    assert_eq!(document["games"][0]["unjudged"][0], 0);
    assert_ne!(document["bots"]["opens"]["undecided"], 0);
}

#[test]
#[ignore = "slow"]
fn the_champion_outplays_searchers_from_both_seats_and_repeats_itself() {
    let workspace = Workspace::new();
    for rival in ["@theorist", "@searcher", "spars.py:Depth4"] {
        let line = format!("@champion {rival} --games 2 --seed 1 --clock-kind cpu --clock 20");
        let games = workspace.games(&line);
        for game in &games {
            assert_eq!(json!([game["winner"], game["forfeit"]]), json!(["champion", null]));
            let moves = game["moves"].as_array().unwrap();
            assert!(moves.len() < 600, "{moves:?}");
        }
        if rival == "@theorist" {
            let again = workspace.games(&line);
            assert!(games.iter().zip(&again).all(|(a, b)| a["moves"] == b["moves"]));
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_champion_never_forfeits_in_an_awkward_position() {
    let workspace = Workspace::new();
    for flags in [
        "--opening 999983",
        "--opening 999983,1000000",
        "--opening 6,9,1000000",
        "--opening 16",
        "--opening 2",
        "--max-move 3",
        "--max-move 20",
    ] {
        assert_eq!(
            workspace.game(&format!("@champion @parity --seed 1 {flags}"))["reason"],
            "forced_one",
            "{flags}"
        );
    }
}

fn batch(input: impl AsRef<[u8]>, flags: &str) -> (i32, Vec<serde_json::Value>) {
    let workspace = Workspace::new();
    let mut command = workspace.write("in", input).program("sh");
    command.args(["-c", &format!("sylver-judge solve --batch {flags} <in")]);
    let run = workspace.finish(command, "");
    (run.code, run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn a_batch_answers_each_line_and_goes_on_after_a_bad_one() {
    let long = "4 ".repeat(600_000);
    let (code, answers) =
        batch(format!("4 5\nfour\n\n# none\n1\n4,,5\n{long}\n{{}}\r\n6;9\r[2,3]"), "");
    let brief = answers.iter().map(|a| json!([a["line"], a["outcome"], a["error"].is_string()]));
    let expected = json!([
        [1, "N", false],
        [2, null, true],
        [5, null, true],
        [6, null, true],
        [7, null, true],
        [8, "N", false],
        [9, "P", false],
        [10, "P", false]
    ]);
    assert_eq!((code, json!(Vec::from_iter(brief))), (2, expected));
    let utf16 = "\u{feff}4,5\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(batch(Vec::from_iter(utf16), "").1, answers[..1]);
}

#[test]
fn a_batch_keeps_what_it_learns_and_gives_each_line_its_own_time() {
    let (code, answers) = batch("11,13\n16\n11,13\n7,11\n", "--time 1");
    let outcomes = Vec::from_iter(answers.iter().map(|answer| text(&answer["outcome"])));
    assert_eq!((code, outcomes), (0, vec!["N", "unknown", "N", "N"]));
    assert!(answers[3]["winning_moves"][0].is_number());
    let states = |line: usize| answers[line]["states"].as_u64().unwrap();
    assert!(states(2) < states(0) / 2, "{answers:?}");
}

#[test]
fn a_batch_answers_before_its_input_ends() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    let workspace = Workspace::new();
    let mut command = workspace.command("solve --batch");
    let mut solver = Started(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    solver.0.stdin.as_mut().unwrap().write_all(b"5\n").unwrap();
    let output = BufReader::new(solver.0.stdout.take().unwrap());
    let reader = std::thread::spawn(|| output.lines().next().unwrap().unwrap());
    wait_for("an answer", || reader.is_finished().then_some(()));
    assert_has(&reader.join().unwrap(), "\"outcome\":\"P\"");
}

#[test]
fn a_period_is_named_and_serves_a_review_too() {
    let workspace = Workspace::new();
    for position in ["8 10 22", "10 16 24"] {
        let answer = workspace.run(&format!("solve {position} --time 200 --json")).json();
        assert_eq!(answer["outcome"], "P");
        assert_has(text(&answer["why"]), "from 33 on the replies repeat with a period of 8");
    }
    let game = workspace.game("resigns.py largest.py --opening 8,10,22");
    let review =
        workspace.write("game.json", game.to_string()).run("review game.json --json").json();
    assert_eq!(
        [&review["bots"]["resigns"]["decided"], &review["bots"]["resigns"]["mistakes"]],
        [1, 0]
    );
}

#[test]
fn a_review_can_keep_to_one_bots_games() {
    let workspace = Workspace::new();
    for rival in ["@parity", "@theorist"] {
        workspace.run(&format!("match largest.py {rival} --opening 5,7 --out games")).exits(0);
    }
    let games =
        workspace.run("review games --bot theorist --json").exits(0).json()["games"].clone();
    assert_eq!(json!([games[0]["id"], games[1]]), json!([2, null]));
    workspace.run("review games --bot Parity").exits(2).tells("largest, parity, theorist");
}
