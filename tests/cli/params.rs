//! `--param` and `--bot-clock`: what one bot is given, and its rivals are not.

use serde_json::{Value, json};

use crate::workspace::*;

/// It prints its parameter and its first clock, and names the number at that index.
const READS: &str = "import os\nat = os.environ.get('AT', '-1')\nif len(played) < 4: print(at, round(time))\nreturn remaining[int(at)]";
const RULES: &str = "--opening 5,7 --seed 1";

fn with_a_reader() -> Workspace {
    let workspace = Workspace::new();
    let body = READS.replace('\n', "\n    ");
    workspace.write("v1.2.py", format!("def nextMove(played, remaining, time):\n    {body}\n"));
    workspace
}

fn of_both(game: &Value, key: &str) -> Value {
    json!([game["bots"][0][key], game["bots"][1][key]])
}

#[test]
fn each_bot_gets_only_its_own_settings_and_the_record_holds_them() {
    let workspace = with_a_reader();
    for flags in ["--preload none", "--preload os", "--keep-alive"] {
        let line = format!(
            "v1.2.py v1.2.py --param v1.2.AT=-2 --bot-clock v1.2-2=900 --games 2 {RULES} {flags}"
        );
        let games = workspace.games(&line);
        assert_eq!(of_both(&games[0], "output"), json!(["-2 30\n", "-1 900\n"]));
        assert_eq!(of_both(&games[1], "params"), json!([null, {"AT": "-2"}]));
        assert_eq!(of_both(&games[1], "clock"), json!([900.0, null]));
    }
    let used = workspace
        .game(&format!("v1.2.py @awkward --bot-clock v1.2.py=900 --time-arg used {RULES}"));
    assert_eq!(used["bots"][0]["output"], "-1 0\n");
    workspace.run("move v1.2.py 4 5 --param AT=3").exits(0).prints("6");
    workspace
        .run("check v1.2.py --param AT=x --fail-fast")
        .exits(1)
        .prints("--param 'v1.2.py.AT=x'");
}

#[test]
fn a_bot_loses_on_its_own_clock_and_the_game_verifies() {
    let workspace = Workspace::new();
    let line = format!("hangs.py largest.py --bot-clock hangs=0.2 --clock 900 --out games {RULES}");
    assert_lost(&workspace.game(&line), "timeout", "0.2 s");
    workspace.run("verify games").exits(0);
    workspace.run("report games").exits(0).prints("with odds: hangs had 0.2 s");
    let stored = workspace.read("games/games.jsonl");
    workspace.write("games/games.jsonl", stored.replace("\"clock\":0.2", "\"clock\":800.0"));
    workspace.run("verify games").exits(1);
}

#[test]
fn the_commands_that_repeat_a_game_repeat_its_settings() {
    let workspace = with_a_reader();
    let line = format!("match v1.2.py v1.2.py --param v1.2-2.AT=99 --games 2 --out games {RULES}");
    let printed = workspace.run(&line).exits(0).stdout;
    let again = printed.split("To see it again: sylver-judge match ").nth(1).unwrap();
    assert_eq!(of_both(&workspace.game(again.trim()), "params"), json!([null, {"AT": "99"}]));
    // In game 2 the bot with the parameter has the first seat.
    let stored = "move v1.2.py --game games --id 2 --at 1 --json";
    assert_eq!(workspace.run(stored).exits(0).json()["reason"], "crash");
    assert_eq!(workspace.run(&format!("{stored} --param AT=5")).exits(0).json()["move"], 8);
    workspace
        .run(&format!("match v1.2.py v1.2.py --param v1.2-2.AT=98 --out games {RULES}"))
        .exits(0);
    workspace.run("report games").exits(0).prints("v1.2-2 (AT=98)").prints("v1.2-2 (AT=99)");
}

#[test]
fn a_tournament_keeps_settings_and_a_changed_one_is_a_new_version() {
    let workspace = with_a_reader();
    let line = format!("tournament v1.2.py largest.py --games 2 --rounds 1 --out t {RULES}");
    workspace
        .run(&format!("{line} --param v1.2.AT=-2 --bot-clock largest=900"))
        .exits(0)
        .prints("v1.2 played with AT=-2");
    workspace.run(&line).exits(2).tells("differs from this one");
    workspace.run("tournament --out t").exits(0).tells("2 stored already");
    workspace.run(&format!("{line} --update")).exits(0).tells("Nobody joins");
    workspace.run("replay t 1").exits(0);
    workspace
        .run(&format!("{line} --update --param v1.2.AT="))
        .exits(0)
        .tells("v1.2 changes")
        .tells("It now has no settings");
    let last = workspace.stored("t").pop().unwrap();
    let seat = usize::from(last["first"] != "largest");
    assert_eq!(
        json!([last["bots"][seat]["clock"], last["bots"][1 - seat]["params"]]),
        json!([900.0, null])
    );
    workspace.run("replay t 2").exits(0);
}

#[test]
fn a_setting_that_cannot_work_is_refused() {
    let workspace = Workspace::new();
    let refused = |flags: &str, cause: &str| {
        workspace.run(&format!("match largest.py @champion {flags}")).exits(2).tells(cause);
    };
    for key in
        ["PYTHONPATH", "PYTHONHASHSEED", "LD_PRELOAD", "SYLVER_MAX_MOVE", "HOME", "OMP_NUM_THREADS"]
    {
        refused(&format!("--param largest.{key}=1"), "controls Python");
    }
    refused("--param largest.__PYVENV_LAUNCHER__=1", "cannot be a key");
    refused("--param largest.A", "as in mine.DEPTH=3");
    refused(&format!("--param largest.A={}", "x".repeat(1001)), "at most 1000 characters");
    refused("--param A=1", "as in largest.KEY=VALUE");
    refused("--param mine.A=1", "Use one of largest, champion");
    refused("--param largest.A=1 --param largest.py.A=2", "given A twice");
    refused("--param champion.A=1", "no Python process");
    refused("--clock largest=5", "--bot-clock largest=5");
    refused("--bot-clock 5", "as in largest=SECONDS");
    refused("--bot-clock largest=0", "number of seconds");
}
