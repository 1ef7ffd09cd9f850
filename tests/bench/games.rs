//! The cost of a move, a game, a long list and the longest game.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::bench::*;

/// On a thread of its own, so that only it and its child are held to one core.
#[cfg(target_os = "linux")]
fn bare_round_trip_on_one_core(bench: &Bench) -> f64 {
    use nix::sched::{CpuSet, sched_getcpu, sched_setaffinity};
    let confined = || {
        let mut core = CpuSet::new();
        core.set(sched_getcpu().unwrap()).unwrap();
        sched_setaffinity(nix::unistd::Pid::from_raw(0), &core).unwrap();
        bare_round_trip(bench)
    };
    std::thread::scope(|scope| scope.spawn(confined).join().unwrap())
}

#[cfg(not(target_os = "linux"))]
fn bare_round_trip_on_one_core(_: &Bench) -> f64 {
    f64::NAN
}

fn bare_round_trip(bench: &Bench) -> f64 {
    const TRIPS: u32 = 20_000;
    let echo = "import sys\nread, out = sys.stdin.buffer, sys.stdout.buffer\nfor line in read: out.write(line); out.flush()";
    let mut child =
        bench.python(echo).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut trip = || {
        input.write_all(b"{\"turn\":1,\"move\":1000}\n").unwrap();
        assert!(output.skip_until(b'\n').unwrap() > 0);
    };
    trip();
    let took = seconds(|| (0..TRIPS).for_each(|_| trip()));
    drop(input);
    child.wait().unwrap();
    took / f64::from(TRIPS)
}

/// Wall time of the whole judge for each further move: start-up and the first lists are taken off.
fn move_cost(bench: &Bench, cap: u32, moves: u32, games: u32) -> f64 {
    let time = |moves: u32| {
        bench.bot("stops.py", &format!("remaining[-1] if len(played) < {} else 1", moves + 4));
        bench.time(&format!("match stops.py stops.py --max-move {cap} --opening {},{cap} --games {games} --keep-alive", cap - 1))
    };
    (time(moves) - time(0)) / f64::from(moves * games)
}

pub fn moves(bench: &Bench) {
    let [bare, one_core, short, long] = medians(
        11,
        [
            &|| bare_round_trip(bench),
            &|| bare_round_trip_on_one_core(bench),
            &|| move_cost(bench, 1500, 1000, 20),
            &|| move_cost(bench, 1_000_000, 20_000, 2),
        ],
    );
    report_ratio("a move, lists of 1,000 / a bare line and back, two cores", short, bare, 4.0);
    report_ratio("the same / a bare line and back, one core", short, one_core, 3.0);
    report_ratio("a move, lists of a million / lists of 1,000", long, short, 2.0);
}

/// Each further game of this bot against itself. `time` runs a command.
fn short_game(time: impl Fn(&str) -> f64, bot: &str, flags: &str, games: u32) -> f64 {
    let time = |games| time(&format!("match {bot} {bot} --opening 4,5 --games {games} {flags}"));
    (time(games + 1) - time(1)) / f64::from(games)
}

fn interpreter_start(bench: &Bench) -> f64 {
    const STARTS: u32 = 60;
    let start = |_| assert!(bench.python("pass").status().unwrap().success());
    seconds(|| (0..STARTS).for_each(start)) / f64::from(STARTS)
}

pub fn start(bench: &Bench) {
    bench.bot("largest.py", "remaining[-1]");
    let game = |flags: &str| {
        let time = |line: &str| bench.time(&format!("{line} --preload none"));
        short_game(time, "largest.py", flags, 30)
    };
    let [bare, sandboxed, open] =
        medians(31, [&|| 2.0 * interpreter_start(bench), &|| game(""), &|| game("--sandbox off")]);
    report_ratio("a short game, fresh processes / two interpreter starts", sandboxed, bare, 1.5);
    report_ratio("the same game / with --sandbox off", sandboxed, open, 1.1);
}

pub fn forks(bench: &Bench) {
    bench.bot("largest.py", "remaining[-1]");
    let game = || short_game(|line| bench.time(line), "largest.py", "", 300);
    let [bare, forked] = medians(9, [&|| interpreter_start(bench), &game]);
    report_ratio("a short game, with no flags / one interpreter start", forked, bare, 1.0);
    let Ok(python) = std::env::var("SYLVER_TEST_NUMPY") else {
        return println!("numpy is not timed: set SYLVER_TEST_NUMPY to a Python that has it");
    };
    let source = "import numpy\ndef nextMove(played, remaining): return int(numpy.max(remaining))";
    bench.write("arrays.py", source);
    let flags = &format!("--python {python}");
    let earlier = || short_game(|line| bench.time_earlier(line), "arrays.py", flags, 6);
    let now = || short_game(|line| bench.time(line), "arrays.py", flags, 300);
    let [earlier, now] = medians(9, [&earlier, &now]);
    report_ratio("a game of numpy bots, with no flags / earlier", now, earlier, 1.0 / 8.0);
}

pub fn lists(bench: &Bench) {
    let build = "import time\nstarted = time.perf_counter()\nnumbers = list(range(10**6))\nprint(time.perf_counter() - started)";
    let baseline = || number(bench.python(build).output().unwrap().stdout);
    for (what, opening, reply, turn) in [
        ("a new list of a million", "999983,1000000", 1, 0),
        ("the list of {2, 999999}", "2,999999", 1, 0),
        ("the move 2 on a million", "999983,1000000", 2, 2),
        ("the move 101 on a million", "999983,1000000", 101, 2),
    ] {
        bench.bot("first.py", "remaining[-1] if len(played) == 2 else 1");
        bench.bot("second.py", &reply.to_string());
        let charged = || {
            bench.json(&format!("match first.py second.py --opening {opening}"))["games"][0]["times"][turn].as_f64().unwrap()
        };
        let [charged, baseline] = medians(7, [&charged, &baseline]);
        report_ratio(&format!("charged for {what} / list(range)"), charged, baseline, 3.0);
    }
}

pub fn longest(bench: &Bench) {
    bench.bot("largest.py", "remaining[-1]");
    bench.judge("match largest.py largest.py --opening 99991,100000 --max-move 100000 --out tenth");
    let game =
        &bench.json("match largest.py largest.py --opening 999983,1000000 --out whole")["games"][0];
    assert_eq!(game["reason"], "forced_one");
    let used = charged(game);
    report_ratio("the longest game, the slower clock / 30 s", used[0].max(used[1]), 30.0, 1.0);
    let [whole, tenth] =
        medians(9, [&|| bench.time("verify whole"), &|| bench.time("verify tenth")]);
    report_ratio("verify of a million moves / of 100,000", whole, tenth, 15.0);
    report_memory("verify of a million moves", bench.peak_memory("verify whole"), 200.0);
}

pub fn memory(bench: &Bench) {
    bench.bot("noisy.py", "[print('x' * 10**5) for _ in range(20)] and 1");
    report_memory(
        "5,000 games in which a bot prints 2 MB",
        bench.peak_memory("match noisy.py noisy.py --games 5000 --keep-alive"),
        100.0,
    );
}

pub fn openings(bench: &Bench) {
    bench.bot("resigns.py", "1");
    let line = |n: u32| format!("{}, {}, {}\n", 300 + n / 100, 200 + n % 100, 5 + n % 7);
    bench.write("one.txt", line(0));
    bench.write("many.txt", (0..10_000).map(line).collect::<String>());
    let time =
        |file| bench.time(&format!("match resigns.py resigns.py --games 2 --openings {file}"));
    let [one, many] = medians(9, [&|| time("one.txt"), &|| time("many.txt")]);
    report_ratio("a match with 10,000 openings in its file / with one", many, one, 5.0);
}

pub fn bytecode(bench: &Bench) {
    const GAMES: u32 = 20;
    let functions = (0..5000).map(|n| format!("def f{n}(x):\n    return [x + {n}, x * x]\n"));
    let library: String = functions.collect();
    let set_up = "import compileall, glob, shutil, venv\nfor name in 'bare', 'compiled':\n \
        venv.create(name, symlinks=True)\n shutil.copy('library.txt', glob.glob(name + '/lib/*/site-packages')[0] + '/library.py')\n\
        compileall.compile_dir('compiled', quiet=1)";
    bench.write("library.txt", &library);
    assert!(bench.python(set_up).current_dir(&bench.folder).status().unwrap().success());
    bench.write("imports.py", "import library\ndef nextMove(played, remaining): return 1");
    let game = |venv| {
        let time = |games| {
            bench.time(&format!("match imports.py @parity --games {games} --python {venv}"))
        };
        (time(GAMES + 1) - time(1)) / f64::from(GAMES)
    };
    let [bare, compiled] = medians(5, [&|| game("bare"), &|| game("compiled")]);
    report_ratio("a game in a venv without bytecode / with it", bare, compiled, 1.2);
}
