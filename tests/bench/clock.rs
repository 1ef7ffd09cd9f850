//! What a bot is charged and what it gets done, beside a costly rival or on a crowded machine.

use std::process::Child;

use crate::bench::*;

pub fn rivals(bench: &Bench) {
    bench.bot("largest.py", "remaining[-1]");
    bench.write("rival.py", include_str!("../bots/strains_lists.py"));
    for class in ["Upwards", "Alternates", "Shuffles", "Scatters", "ScattersWidely"] {
        let played =
            bench.json(&format!("match rival.py:{class} largest.py --opening 999999,1000000"));
        let game = &played["games"][0];
        assert_eq!(game["winner"], "largest", "{}", game["detail"]);
        report_ratio(&format!("charged against {class} / 30 s"), charged(game)[1], 30.0, 1.0);
    }
}

/// The machine's own time stays within a bot's reach, as the baseline.
const TIMES_A_READING: &str = "import time, timeit
from sylver_harness.clock import real_time
def nextMove(played, remaining):
    costs = [[timeit.timeit(it, number=100000) for it in (time.time, real_time)] for _ in range(15)]
    print([sorted(column)[7] / 100000 for column in zip(*costs)])
    return 1
";
const COUNTS_ITS_STEPS: &str = "import time
def nextMove(played, remaining):
    deadline, steps = time.time() + 0.5, 0
    while time.time() < deadline:
        steps += sum(range(500)) > 0
    print([0.5 / steps])
    return 1
";
const ON_ONE_CORE: &str =
    "import os, sys, time; os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])";

pub fn time(bench: &Bench) {
    let printed = |bot: &str| -> Vec<f64> {
        let mut judge =
            bench.python(&format!("{ON_ONE_CORE}; os.execv(sys.argv[1], sys.argv[1:])"));
        let played = bench.output(judge.args(bench.words(&format!("match {bot} @parity --json"))));
        let played: serde_json::Value = serde_json::from_slice(&played).unwrap();
        serde_json::from_str(played["games"][0]["bots"][0]["output"].as_str().unwrap()).unwrap()
    };
    bench.write("reads.py", TIMES_A_READING);
    let costs = printed("reads.py");
    report_ratio("time.time() in a bot / Python's own", costs[0], costs[1], 3.0);

    bench.write("counts.py", COUNTS_ITS_STEPS);
    let crowded = || {
        let spin = format!(
            "{ON_ONE_CORE}; os.setsid(); end = time.time() + 60\nwhile time.time() < end: pass"
        );
        let crowd: Vec<Child> = (0..6).map(|_| bench.python(&spin).spawn().unwrap()).collect();
        let step = printed("counts.py")[0];
        crowd.into_iter().for_each(|mut busy| _ = busy.kill().and_then(|()| busy.wait()));
        step
    };
    let [crowded, alone] = medians(7, [&crowded, &|| printed("counts.py")[0]]);
    report_ratio(
        "a step's share of a deadline, beside six busy loops / alone",
        crowded,
        alone,
        1.25,
    );
}

pub fn flags(bench: &Bench) {
    for name in ["a.py", "b.py"] {
        bench.bot(name, "remaining[-1]");
    }
    let line = "tournament a.py b.py --opening 11,13 --clock 0.02 --jobs 8 --games 10000 --rounds 1 --out flags --sandbox best-effort";
    let results = bench.json(line);
    assert_eq!(results["games"], 10_000);
    let rows = results["standings"].as_array().unwrap().iter();
    let lost = rows.filter_map(|row| row["forfeits"]["timeout"].as_u64()).sum();
    report_count("losses on time in 10,000 games of 20 ms, 8 at once", lost, 0);
}
