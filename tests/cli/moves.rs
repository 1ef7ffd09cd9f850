//! `move`, and the commands that `check` and `review` offer.

use serde_json::{Value, json};

use crate::workspace::*;

fn keys(document: &Value, wanted: &[&str]) -> Value {
    wanted.iter().map(|&key| document[key].clone()).collect()
}

/// Runs a command that the judge has offered.
#[track_caller]
fn follow(workspace: &Workspace, offered: &Value) -> Value {
    let line = text(offered).strip_prefix("sylver-judge ").unwrap();
    let run = workspace.run(&format!("{line} --json")).exits(0);
    assert!(!run.stderr.contains("its state may differ"), "{line}: {}", run.stderr);
    run.json()
}

fn debug(workspace: &Workspace, line: &str, typed: &str) -> Run {
    let command = workspace.command(&format!("move {line} --debug"));
    workspace.finish(command, typed).exits(0).tells("the sandbox is off")
}

#[test]
fn a_move_is_shown_with_its_legality_and_its_worth() {
    let workspace = Workspace::new();
    for (answer, position, expected) in [
        ("11", "4 5", json!([11, true, true, null, null])),
        ("7", "[4,5]", json!([7, true, false, 11, null])),
        ("1", "4,5", json!([1, true, false, 11, null])),
        ("7", "4 5 11", json!([7, true, false, null, null])),
        ("16", "--states 1000", json!([16, true, null, null, null])),
        ("13", "4 5", json!([13, false, null, null, "illegal_move"])),
        ("'7'", "4 5", json!([null, false, null, null, "not_an_integer"])),
    ] {
        workspace.bot("bot.py", &format!("print(played)\nreturn {answer}"));
        let document = workspace.run(&format!("move bot.py {position} --json")).exits(0).json();
        assert_eq!(keys(&document, &["move", "legal", "wins", "better", "reason"]), expected);
        assert_eq!(
            text(&document["output"]).replace(' ', ""),
            format!("{}\n", document["position"])
        );
        assert!(document["time"].as_f64().unwrap() > 0.0);
    }
    workspace.bot("bot.py", "print('::error::\\x1b')\nreturn 7");
    let run = workspace
        .run("move bot.py 4 5")
        .prints("Move: 7, which is legal. It loses, but 11 would win.");
    run.prints("  | ::error::\\u{1b}");
    workspace.run("move bot.py").prints("It wins, in the game without a cap.");
    workspace.write("bot.py", "def").run("move bot.py").exits(0).prints("could not be loaded");
}

#[test]
fn a_question_that_cannot_be_asked_is_refused() {
    let workspace = Workspace::new();
    workspace.run("match largest.py @parity --opening 4,5 --games 2 --out out").exits(0);
    for (line, cause) in [
        ("largest.py 4 8", "8 = 2×4"),
        ("largest.py 2 3", "only 1 is left"),
        ("largest.py 4 5 --from 3", "Give a number from 0 to 2"),
        ("largest.py --debug --sandbox require", "Leave --sandbox out"),
        ("@champion --profile", "not written in Python"),
        ("largest.py --game out", "Pick one with --id"),
        ("largest.py --game out --id 3", "no such game"),
        ("largest.py --game out --id 1 --at 2", "has parity to play at move 2"),
        ("largest.py --game out --id 1 --at 99", "Lower --at"),
        ("largest.py --game out --id 1 --clock 5", "cannot be used with"),
        ("resigns.py --game out --id 1", "Add --at"),
        ("largest.py 4 5 --against resigns.py --at 3", "ended after 2 moves"),
    ] {
        workspace.run(&format!("move {line}")).exits(2).tells(cause);
    }
}

#[test]
fn each_mistake_of_a_review_has_a_command_that_repeats_it() {
    let workspace = Workspace::new();
    workspace.run("match remembers.py --help");
    let source = workspace.read("remembers.py");
    workspace.write("my bots/it.py", format!("import extra\n{source}")).write("lib/extra.py", "");
    let play =
        "match 'my bots/it.py' remembers.py --opening 7,11 --seed 3 --share lib/extra.py --games 3";
    for more in
        ["", "--out plain", "--out alive --keep-alive", "--out alive --keep-alive --warm-up"]
    {
        let document = workspace.run(&format!("{play} {more} --review --json")).exits(0).json();
        let games = document["review"]["games"].as_array().unwrap();
        let mistakes =
            Vec::from_iter(games.iter().filter_map(|game| game["mistakes"].as_array()?.last()));
        assert!(mistakes.len() > 1 && mistakes.iter().any(|last| last["index"].as_u64() > Some(1)));
        for mistake in mistakes {
            let again = follow(&workspace, &mistake["move_command"]);
            assert_eq!(keys(&again, &["move", "wins"]), json!([mistake["move"], false]), "{more}");
            let printed = text(&again["output"]).lines().count();
            assert_eq!(printed, 1 + usize::from(more.contains("warm")), "earlier turns are silent");
        }
    }
    let mut elsewhere = workspace.command("review ../plain");
    elsewhere.current_dir(workspace.path("lib"));
    let run =
        workspace.finish(elsewhere, "").prints("move '../my bots/it.py' --game ../plain --id");
    run.prints("--share ../lib/extra.py");
}

#[test]
fn saved_output_and_a_tournament_offer_commands_too() {
    let workspace = Workspace::new();
    let saved = [1, 2].map(|seed| {
        workspace
            .run(&format!("match remembers.py @parity --opening 7,11 --seed {seed} --json"))
            .stdout
    });
    workspace.write("both.json", saved.concat()).write("in/a.py", workspace.read("remembers.py"));
    let field =
        "in/a.py @parity --opening 7,11 --games 2 --rounds 1 --seed 1 --sandbox best-effort";
    workspace.run(&format!("tournament {field} --out league")).exits(0);
    for path in ["both.json", "league"] {
        let review = workspace.run(&format!("review {path} --json")).json();
        for game in review["games"].as_array().unwrap() {
            assert!(game["mistakes"][0].is_object(), "{game}");
            for mistake in game["mistakes"].as_array().unwrap() {
                assert_eq!(follow(&workspace, &mistake["move_command"])["move"], mistake["move"]);
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn each_failure_of_a_check_has_a_command_that_repeats_it() {
    let workspace = Workspace::new();
    let play = "return remaining[-1] if remaining else 101 if played == [] else 997";
    for (fault, flags, reason, form) in [
        ("if len(calls) == 3: raise KeyError(sum(calls))", "", "crash", "--from"),
        ("if len(calls) == 150: raise KeyError(sum(calls))", "", "crash", "--at"),
        ("__import__('time').sleep(0.02)", "--clock 0.5", "timeout", "--against"),
        ("while len(calls) == 2: pass", "--clock 0.5", "timeout", "--from"),
    ] {
        let source = format!(
            "import random\ncalls = []\ndef nextMove(played, remaining, time):\n    calls.append(random.random())\n    {fault}\n    {play}"
        );
        let line = format!("check bot.py --max-move 2000 --fail-fast --seed 1 {flags} --json");
        let checked = workspace.write("bot.py", source).run(&line).exits(1).json();
        let failure = checked["checks"].as_array().unwrap().last().unwrap();
        assert_has(text(&failure["move_command"]), form);
        let again = follow(&workspace, &failure["move_command"]);
        assert_eq!(keys(&again, &["reason", "detail"]), json!([reason, failure["detail"]]));
    }
}

#[test]
fn an_earlier_turn_that_goes_otherwise_is_told() {
    let workspace = Workspace::new();
    workspace.run("move largest.py 5 7 18 23 --from 2").exits(2);
    let run = workspace.run("move largest.py 5 7 18 16 --from 2").exits(0).prints("Move: 13");
    run.tells("named 23 at move 1, but the game has 18");
    workspace.bot("early.py", "return 1 // (len(played) - 2)");
    let document = workspace.run("move early.py 5 7 18 16 --from 2 --json").json();
    assert_eq!(
        keys(&document, &["reached", "position", "reason"]),
        json!([false, [5, 7], "crash"])
    );
}

pub fn the_debugger_and_the_profiler_work(python: &str) {
    let workspace = Workspace::new();
    // pdb imports the standard library's `code` before the bot is loaded.
    workspace.write("bot/code.py", "OWN = 6").write(
        "bot/bot.py",
        "import code, pdb\ncalls = []\ndef nextMove(played, remaining, time):\n    calls.append(code.OWN)\n    \
        getattr(__import__('builtins'), 'breakpoint', pdb.set_trace)()\n    return remaining[-1]",
    );
    let line = format!("bot 5 7 23 18 --from 2 --clock 0.2 --python {python}");
    let typed = "p calls\n!__import__('time').sleep(0.4)\nc\n";
    debug(&workspace, &line, typed).prints("[6, 6]").prints("Move: 16").prints("with no clock");
    debug(&workspace, &line, "q\ny\n").prints("You quit the debugger");
    workspace.bot("raises.py", "secret = 6 * 7\nraise KeyError('oh')");
    let run = debug(&workspace, &format!("raises.py 4 5 --python {python} --json"), "p secret\n");
    let last: Value = serde_json::from_str(run.stdout.lines().last().unwrap()).unwrap();
    assert_eq!(last["reason"], "crash");
    run.prints("(Pdb) 42");

    workspace.write(
        "slow.py",
        "def spin(n):\n    while n: n -= 1\ndef nextMove(played, remaining, time):\n    spin(-1 if len(played) > 4 else 10**6)\n    return remaining[-1]",
    );
    for (moves, reason) in [("23 18", json!(null)), ("23 18 16 --clock 2", json!("timeout"))] {
        let from = if reason.is_null() { 2 } else { 5 };
        let line =
            format!("move slow.py 5 7 {moves} --from {from} --profile --python {python} --json");
        let document = workspace.run(&line).exits(0).json();
        let first = keys(&document["profile"][0], &["function", "calls"]);
        assert_eq!((first, &document["reason"]), (json!(["spin (slow.py:1)", 1]), &reason));
    }
}

#[test]
#[ignore = "slow"]
fn the_debugger_and_the_profiler_work_on_this_python() {
    the_debugger_and_the_profiler_work("python3");
    let workspace = Workspace::new();
    workspace.bot(
        "late.py",
        "assert time > 0.9, 'hurry'\n__import__('time').sleep(0.2)\nreturn remaining[-1]",
    );
    debug(&workspace, "late.py 5 7 23 18 --from 2 --clock 1", "").prints("AssertionError: hurry");
    workspace.bot("left.py", "import pdb; pdb.set_trace()\nreturn 7");
    workspace.run("match left.py @parity").prints("It stopped at a breakpoint");
}

#[test]
fn on_a_terminal_ctrl_c_opens_the_debugger_where_the_bot_is() {
    let workspace = Workspace::new();
    workspace.bot(
        "stuck.py",
        "secret = 6 * 7\nfor turn in range(10**10): turn == 5 and print('spinning')",
    );
    let person = "import os, pty, signal, sys\nsignal.alarm(120)\npid, terminal = pty.fork()\n\
        if not pid: os.execvp('sylver-judge', 'sylver-judge move stuck.py 4 5 --debug'.split())\n\
        for cue, keys in [(b'spinning', b'\\x03'), (b'(Pdb)', b'p secret\\n'), (b'42', b'q\\n'), (b'no clock', b'')]:\n\
        \x20   seen = b''\n    while cue not in seen: seen += os.read(terminal, 999)\n    os.write(terminal, keys)\n\
        print(seen.decode(), os.waitpid(pid, 0)[1])";
    let mut command = workspace.program(&*PYTHON);
    command.args(["-c", person]);
    let run = workspace.finish(command, "").exits(0).prints("raised KeyboardInterrupt");
    assert!(run.stdout.ends_with(" 0\n"), "{}", run.stdout);
}
