//! `tune`, and the harder levels of `@balanced`.

use serde_json::{Value, json};

use crate::workspace::*;

/// The sample searcher, with its budget as a parameter.
fn with_a_tunable_bot() -> Workspace {
    let (workspace, source) = (Workspace::new(), include_str!("../../sample_bots/searcher.py"));
    workspace.write("bot.py", source.replace("= 4000", "= int(os.environ['STATES'])"));
    workspace
}

fn column(tuned: &Value, key: &str) -> Value {
    tuned["results"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

#[test]
fn the_best_value_is_found_and_clear_losers_stop_early() {
    let workspace = with_a_tunable_bot();
    let line = "tune bot.py --vary STATES=1,2000,oops --against @parity --max-move 60 --seed 1";
    let run = workspace.run(&format!("{line} --out games --json")).exits(0);
    let tuned = run.tells("with STATES=oops, bot could not be loaded").json();
    assert_eq!(
        column(&tuned, "params"),
        json!([{"STATES": "2000"}, {"STATES": "1"}, {"STATES": "oops"}])
    );
    assert_eq!(
        json!([tuned["proven"], column(&tuned, "dropped")]),
        json!([true, [false, true, true]])
    );
    let [best, _, worst] = &tuned["results"].as_array().unwrap()[..] else { panic!() };
    assert!(best["elo"].as_f64() > best["margin"].as_f64() && best["games"].as_u64() < Some(200));
    assert_eq!(worst["forfeits"], worst["games"]);

    let games = workspace.stored("games");
    let starts = |states: &str| {
        let has_it =
            |game: &&Value| (0..2).any(|seat| game["bots"][seat]["params"]["STATES"] == states);
        Vec::from_iter(games.iter().filter(has_it).take(16).map(|it| (&it["opening"], &it["seed"])))
    };
    assert_eq!(starts("1"), starts("2000"));
    workspace.run("verify games").exits(0);
    workspace.run("report games").exits(0).prints("bot (STATES=2000)");
}

#[test]
#[ignore = "slow"]
fn values_that_change_nothing_are_not_proven_whatever_the_jobs() {
    let workspace = with_a_tunable_bot();
    let line = "tune bot.py --param STATES=50 --vary A=1,2 --vary B=x,y --against @parity --games 8 --seed 1";
    let run = workspace.run(&format!("{line} --jobs 1")).exits(0).tells("os.environ.get(\"B\")");
    let run =
        run.prints("A=1 B=x did best, but that is not proven").prints("until the bot uses A and B");
    assert!(!run.stdout.contains("--param"), "{}", run.stdout);
    let used =
        "tune bot.py --vary STATES=1,2000 --against @parity --max-move 60 --games 8 --seed 1";
    workspace.run(used).prints("add --param 'bot.STATES=");
    assert_eq!(workspace.run(&format!("{line} --jobs 3")).stdout, run.stdout);
}

#[test]
fn one_game_played_again_and_again_proves_nothing() {
    let workspace = Workspace::new();
    workspace.bot("bot.py", "import os; return remaining[int(os.environ['AT'])]");
    let line =
        "tune bot.py --vary AT=0,-1 --vary TYPO=a,b --against largest.py --opening 4,5 --json";
    let tuned = workspace.run(line).exits(0).tells("only repeated earlier ones").json();
    assert_eq!(json!([tuned["proven"], column(&tuned, "wins")]), json!([false, [12, 12, 0, 0]]));
    assert_eq!(
        (&tuned["idle_keys"], column(&tuned, "may_be_best")),
        (&json!(["TYPO"]), json!([true, true, true, true]))
    );
}

#[test]
fn a_tuning_that_cannot_work_is_refused() {
    let workspace = with_a_tunable_bot();
    let ten = "0,1,2,3,4,5,6,7,8,9";
    for (line, cause) in [
        ("bot.py --vary STATES=1", "only one combination"),
        ("bot.py --vary STATES=1,1", "1 is listed twice"),
        ("bot.py --vary STATES", "as in DEPTH=1,2,3"),
        ("bot.py --vary bot.STATES=1,2", "write only STATES="),
        ("bot.py --vary PYTHONPATH=a,b", "controls Python"),
        ("bot.py --vary STATES=1,2 --param STATES=3", "STATES is given twice"),
        (&format!("bot.py --vary A={ten} --vary B={ten} --vary C={ten}"), "limit of 500"),
        ("bot.py --vary A=1,2", "KeyError: 'STATES'"),
        ("@champion --vary A=1,2", "no Python process"),
    ] {
        workspace.run(&format!("tune {line} --against @parity")).exits(2).tells(cause);
    }
}

#[test]
#[ignore = "slow"]
fn harder_levels_have_more_legal_moves_and_are_won() {
    let workspace = Workspace::new();
    // These are fixed, since a stored tournament draws them again.
    for (level, opening) in [
        ("hard", json!([8, 58, 87, 94, 97, 108, 109, 115])),
        ("expert", json!([6, 172, 175, 177, 185, 206])),
    ] {
        let line = format!("@champion @champion --openings @balanced:{level} --games 1 --seed 1");
        let game = workspace.game(&line);
        assert_eq!(json!([game["opening"], game["winner"]]), json!([opening, "champion"]));
        workspace
            .run(&format!("match {line} --max-move 200"))
            .exits(2)
            .tells("--max-move of at least");
    }
    let line = "tournament @champion @awkward --openings @balanced:hard --games 2 --rounds 1 --seed 1 --out t";
    workspace.run(line).exits(0);
    workspace.run(&format!("{line} --update largest.py")).exits(0).tells("that nobody has seen");
    let line = "match @champion @champion --openings @balanced --games 8 --seed 1";
    workspace.run(line).exits(0).tells("try --openings @balanced:hard");
}
