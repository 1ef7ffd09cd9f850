//! Every way to lose, and what the author is told.

use super::FLAGS;
use crate::workspace::*;

#[test]
fn only_an_exact_int_is_a_move() {
    let workspace = Workspace::with(FLAGS);
    for (body, detail) in [
        ("return True", "returned True of type bool"),
        ("return 5.0", "returned 5.0 of type float, which is not an int. Wrap it in int(...)"),
        ("return '5'", "returned '5' of type str"),
        ("pass", "returned None of type NoneType"),
        ("return [5, 10**5000]", "returned [5, <a huge int>] of type list"),
        ("return '\\ud800\\x1b' * 10**7", "of type str"),
        (
            "import time\nclass Slow:\n  def __repr__(self): time.sleep(99)\nreturn Slow()",
            "<Slow object> of type Slow",
        ),
    ] {
        assert_lost(
            &workspace.bot("bot.py", body).game("bot.py largest.py"),
            "not_an_integer",
            detail,
        );
    }
}

#[test]
fn an_illegal_move_is_explained_and_kept() {
    let workspace = Workspace::with(FLAGS);
    for (number, detail, kept) in [
        ("13", "bot played 13 = 2×4 + 5", "13"),
        ("5", "5, which was already played", "5"),
        ("-3", "-3, which is below 1", "-3"),
        ("1000001", "over the cap of 1,000,000", "1000001"),
        ("2**64", "18446744073709551616, which is not between 1", "18446744073709551616"),
        ("10**4999", "<about 5000 digits>", "<about 5000 digits>"),
    ] {
        let game = workspace
            .bot("bot.py", &format!("return {number}"))
            .game("bot.py largest.py --opening 4,5");
        assert_lost(&game, "illegal_move", detail);
        assert_eq!(game["forfeit"]["returned"], kept);
    }
}

#[test]
fn a_traceback_shows_only_the_bots_own_frames() {
    let game = Workspace::with(FLAGS).game("crashes.py largest.py");
    assert_lost(&game, "crash", "crashes raised ZeroDivisionError");
    let traceback = text(&game["bots"][0]["traceback"]);
    let frames: Vec<&str> = traceback.lines().filter(|line| line.starts_with("  File")).collect();
    assert_eq!(
        frames,
        ["  File \"crashes.py\", line 7, in nextMove", "  File \"crashes.py\", line 2, in divide"]
    );
    assert_has(traceback, "return n // 0");
    assert_eq!(output(&game), "about to divide\n");
}

#[test]
fn every_way_to_die_is_a_crash() {
    let workspace = Workspace::with(FLAGS);
    for (body, detail) in [
        ("exit(3)", "called exit() (SystemExit: 3)"),
        ("import os; os._exit(0)", "ended its own process"),
        ("import os; os._exit(86)", "ended its own process"),
        ("import os; print('out of memory'); os._exit(1)", "ended its own process"),
        ("import builtins; builtins.len = builtins.str = None; 1 / 0", "ZeroDivisionError: div"),
        ("import sys; sys.path.clear(); sys.modules.clear(); 1 / 0", "ZeroDivisionError: div"),
        ("eval('-' * 10000 + '1')", "nests too deeply"),
        ("import ctypes; ctypes.string_at(0)", "crashed with SIGSEGV"),
        ("import os; os.abort()", "crashed with SIGABRT"),
        ("import os; os.kill(os.getpid(), 9)", "not by the judge"),
        ("raise RecursionError('too complex')", "Fix the line"),
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
        ("return nextMove(played, remaining, time)", "RecursionError"),
        ("raise ValueError('\\udc80\"\\\\' * 10**6)", "raised ValueError"),
        ("input()", "EOFError"),
        (
            "import sys; sys.stdout.close(); sys.stderr = None; sys.setrecursionlimit(30); 1 / 0",
            "ZeroDivisionError",
        ),
    ] {
        assert_lost(&workspace.bot("bot.py", body).game("bot.py largest.py"), "crash", detail);
    }
}

#[test]
fn a_lack_of_memory_is_called_that_whatever_the_line_says() {
    let workspace = Workspace::with(FLAGS);
    for body in [
        "import array; array.array('b', [0]) * 10**11",
        "return {'eval': [eval('0')] * 10**10}",
        "import threading\nfor _ in range(30): threading.Timer(9, int).start()",
    ] {
        let game = workspace.bot("bot.py", body).game("bot.py largest.py --memory 100M");
        assert_lost(&game, "resource_limit", "Use less memory, or raise --memory");
    }
}

#[test]
fn meddling_with_the_pipes_is_a_protocol_error() {
    let workspace = Workspace::with(FLAGS);
    workspace.run("match stops_reading.py --help");
    for body in [
        "os.closerange(0, 20); return 5",
        "os.closerange(0, 20); time.sleep(99)",
        "os.close(REQUESTS); return 5",
        "os.write(REPLIES, b'\\xff\\xfe\\n'); time.sleep(99)",
        "os.write(REPLIES, b'{\"turn\":7,\"move\":5}\\n'); time.sleep(99)",
        "os.write(REPLIES, b'[' * 60000 + b'\\n'); time.sleep(99)",
        "for _ in range(10**5): os.write(REPLIES, b'x' * 65536)",
        "for _ in range(10**5): os.write(REPLIES, b'{\"turn\":1,\"move\":5}\\n' * 1000)",
    ] {
        workspace.bot(
            "bot.py",
            &format!("import os, time\nfrom harness_pipes import REPLIES, REQUESTS\n{body}"),
        );
        assert_lost(
            &workspace.game("bot.py largest.py"),
            "protocol_error",
            "do not write to or close a file descriptor",
        );
    }
}

#[test]
fn a_bot_that_stops_reading_cannot_block_the_judge() {
    let game = Workspace::with(FLAGS)
        .game("stops_reading.py largest.py --opening 999983,1000000 --clock 0.3");
    assert_lost(&game, "timeout", "ran out of time");
}

#[test]
fn printed_text_is_never_a_move_and_never_reaches_the_terminal_raw() {
    let workspace = Workspace::with(FLAGS);
    let game = workspace.game("prints_moves.py largest.py --opening 4,5");
    assert_eq!(game["moves"], serde_json::json!([11, 7, 6, 3, 2]));
    assert_has(output(&game), "{\"turn\":1,\"move\":1} ''\n\u{fffd}\u{fffd} not UTF-8");
    assert_has(output(&game), "from C");
    let run = workspace
        .run("match prints_moves.py largest.py --opening 4,5")
        .prints("  | ::error::from a bot");
    assert!(!run.stdout.contains('\x1b'));
}

#[test]
fn a_flood_of_output_keeps_its_head_and_tail_and_does_not_swell_the_judge() {
    let workspace = Workspace::with(FLAGS);
    // Under this ceiling, holding the 200 MB that the bot prints would end the judge.
    let mut limited = workspace.program("sh");
    workspace.run("match floods_stderr.py largest.py --help");
    let line = format!("sylver-judge match floods_stderr.py largest.py --json {FLAGS}");
    limited.args(["-c", &format!("ulimit -S -d 100000; {line}")]);
    let game = &workspace.finish(limited, "").exits(0).json()["games"][0];
    assert_eq!(game["reason"], "named_one");
    let output = output(game);
    assert!(
        output.starts_with("first words")
            && output.ends_with("last words\n")
            && output.len() < 9000
    );
}

#[test]
fn a_bot_that_cannot_load_loses_and_is_told_why() {
    let workspace = Workspace::with(FLAGS);
    let method = "  def nextMove(self, a, b): return 1\n";
    for (source, detail) in [
        ("def nextMove(:\n".to_owned(), "raised SyntaxError"),
        ("\0\u{1}binary".to_owned(), "null bytes"),
        (String::new(), "defines no nextMove"),
        ("-".repeat(10_000) + "1", "nests too deeply"),
        ("import no_such_module".to_owned(), "Install that module"),
        ("def nextMove(a): pass".to_owned(), "two or three arguments"),
        ("def nextMove(self, a, b): pass".to_owned(), "Remove self"),
        (
            "class A:\n  def nextMove(movesPlayed, b, c): pass".to_owned(),
            "Put self before movesPlayed",
        ),
        ("exit()".to_owned(), "called exit()"),
        (
            format!("class A:\n{method}class B:\n{method}"),
            "several classes with a nextMove method: A, B",
        ),
        (
            format!("class A:\n  def __init__(self, depth): pass\n{method}"),
            "needs arguments to build class A",
        ),
        (format!("class A:\n  def __init__(self): len(5)\n{method}"), "raised TypeError"),
    ] {
        assert_lost(
            &workspace.write("bot.py", source).game("bot.py largest.py"),
            "load_error",
            detail,
        );
    }
    workspace.write("slow.py", "import time; time.sleep(99)");
    assert_lost(
        &workspace.game("slow.py largest.py --startup 0.5"),
        "load_error",
        "raise --startup",
    );
}

#[test]
fn nobody_wins_when_neither_bot_loads() {
    let run = Workspace::with(FLAGS)
        .write("a.py", "")
        .write("b.py", "1 / 0")
        .run("match a.py b.py --json")
        .exits(0)
        .json();
    assert_eq!(run["score"], serde_json::json!({"a": 0, "b": 0}));
    assert!(run["winner"].is_null() && run["games"][0]["winner"].is_null());
    assert_has(
        text(&run["games"][0]["detail"]),
        "b could not be loaded: it raised ZeroDivisionError",
    );
}

#[test]
fn a_limit_of_the_users_shell_is_not_charged_to_a_bot() {
    let workspace = Workspace::with(FLAGS);
    workspace.bot("bot.py", "import threading\nfor _ in range(9): threading.Timer(5, int).start()\nopen('/dev/stderr', 'w')\nreturn 1");
    let under = |limit: &str| {
        let mut shell = workspace.program("bash");
        shell.args(["-c", &format!("ulimit {limit}; sylver-judge match bot.py @parity {FLAGS}")]);
        workspace.finish(shell, "")
    };
    under("-t 5").exits(3).tells("Raise the ulimit, or lower --clock");
    under("-v 1000000").exits(3).tells("lower --memory");
    under("-d 1000000").exits(3).tells("lower --memory");
    under("-S -s 1000000").exits(0).prints("named_one");
    workspace.bot("bot.py", "bytes(600 << 20)\nopen('note', 'w')\nreturn 1");
    under("-S -d 300000; umask 177").exits(0).prints("named_one");
}
