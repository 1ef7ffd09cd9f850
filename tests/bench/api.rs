//! The Python package's loops, beside a bare pipe from the same interpreter.

use crate::bench::*;

const TIMED: &str = "
import os, subprocess, sys, time
from sylver_judge import Game, solve
cat = subprocess.Popen('cat', stdin=subprocess.PIPE, stdout=subprocess.PIPE)
def bare():
    cat.stdin.write(b'{\"play\":[[1,2],1000]}\\n'); cat.stdin.flush(); cat.stdout.readline()
game = Game([999983, 1000000])
numbers = iter(range(999982, 0, -1))
def start(): subprocess.run([os.environ['SYLVER_JUDGE'], 'solve', '5,7'], stdout=subprocess.DEVNULL)
step, times = {
    'bare': (bare, 5000), 'play': (lambda: game.play(next(numbers)), 5000),
    'solve': (lambda: solve([5, 7]), 5000), 'start': (start, 100),
}[sys.argv[1]]
step()
started = time.perf_counter()
for _ in range(times): step()
print((time.perf_counter() - started) / times)
";

pub fn loops(bench: &Bench) {
    let package = concat!(env!("CARGO_MANIFEST_DIR"), "/harness");
    let code = format!(
        "import sys; sys.dont_write_bytecode = True; sys.path.insert(0, {package:?})\n{TIMED}"
    );
    let time = |what: &str| {
        let mut python = bench.python(&code);
        python.arg(what).env("SYLVER_JUDGE", env!("CARGO_BIN_EXE_sylver-judge"));
        number(python.output().unwrap().stdout)
    };
    let [bare, play, solve, start] =
        medians(9, [&|| time("bare"), &|| time("play"), &|| time("solve"), &|| time("start")]);
    report_ratio("Game.play / a bare line to cat and back", play, bare, 4.0);
    report_ratio("solve([5, 7]) / the same", solve, bare, 8.0);
    report_ratio("solve([5, 7]) / starting the binary for it", solve, start, 0.1);
}
