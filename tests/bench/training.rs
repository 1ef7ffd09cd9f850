//! The training environments, and the kit that trains a bot. SYLVER_TEST_ENV names a Python that
//! has Gymnasium, PettingZoo and pygame.

use std::process::Command;

use crate::bench::*;

/// The agent names the largest number, and so does the opponent, so that games are long.
const TIMED: &str = "
import sys, time
import numpy as np
from sylver_judge.env import aec_env, gym_env

def turns(env):
    random, steps, started = np.random.default_rng(1), 0, time.perf_counter()
    env.reset(seed=1)
    while steps < 5000:
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            legal = np.flatnonzero(seen['action_mask'])
            env.step(None if is_over else legal[random.integers(len(legal))])
            steps += 1
        env.reset()
    return (time.perf_counter() - started) / steps

def replies(env):
    env.reset(seed=1)
    steps, started = 0, time.perf_counter()
    while steps < 5000:
        seen, is_over = env.reset()[0], False
        while not is_over:
            seen, _, is_over, _, _ = env.step(seen.tobytes().rindex(1))
            steps += 1
    return (time.perf_counter() - started) / steps

if sys.argv[1] == 'connect_four':
    from pettingzoo.classic import connect_four_v3
    print(turns(connect_four_v3.env()))
elif sys.argv[1] == 'aec':
    print(turns(aec_env(openings=sys.argv[2] or None)))
else:
    print(replies(gym_env('largest.py', max_move=int(sys.argv[2]), openings=[eval(sys.argv[3])])))
";

fn python(bench: &Bench, words: &[&str]) -> Option<Vec<u8>> {
    let Ok(python) = std::env::var("SYLVER_TEST_ENV") else {
        println!("training is not timed, since SYLVER_TEST_ENV is not set");
        return None;
    };
    let mut command = Command::new(python);
    command.arg("-B").args(words).env("SYLVER_JUDGE", env!("CARGO_BIN_EXE_sylver-judge"));
    command.env("PYTHONPATH", concat!(env!("CARGO_MANIFEST_DIR"), "/harness"));
    Some(bench.output(command.env("PYGAME_HIDE_SUPPORT_PROMPT", "1")))
}

pub fn steps(bench: &Bench) {
    if python(bench, &["-c", ""]).is_none() {
        return;
    }
    bench.bot("largest.py", "remaining[-1]");
    let time = |words: &[&str]| number(python(bench, &[&["-c", TIMED], words].concat()).unwrap());
    // From {37, 41} a game has 719 moves.
    let of_match = |games: u32| {
        bench.time(&format!(
            "match largest.py largest.py --opening 37,41 --keep-alive --games {games}"
        ))
    };
    let [connect_four, empty, balanced, in_match, long, short] = medians(
        5,
        [
            &|| time(&["connect_four"]),
            &|| time(&["aec", ""]),
            &|| time(&["aec", "@balanced"]),
            &|| (of_match(22) - of_match(2)) / (20.0 * 719.0),
            &|| time(&["gym", "1500", "37,41"]),
            &|| time(&["gym", "100", "7,11"]),
        ],
    );
    report_ratio("a step of aec_env / of connect_four", empty, connect_four, 1.0);
    report_ratio("the same, drawing each game from @balanced", balanced, connect_four, 1.0);
    report_ratio("a step of gym_env with a bot's reply / a move in match", long, in_match, 3.0);
    report_ratio("the same in games of 29 moves, with their resets", short, in_match, 3.0);
}

pub fn example(bench: &Bench) {
    bench.judge("new kit --kit training");
    let mut printed = None;
    let time = seconds(|| printed = python(bench, &["kit/train.py"]));
    if let Some(printed) = printed {
        let printed = String::from_utf8_lossy(&printed);
        let findings = Vec::from_iter(printed.lines().filter(|line| !line.ends_with(" games")));
        println!("train.py took {time:.0} s. {}", findings.join(" "));
    }
}
