//! Grading a class, playing a tournament, and reporting on one.

use crate::bench::*;

const QUICK: &str = "remaining[min(len(remaining) - 1, 5)] if remaining else 7 if 5 in played or played == [1000000] else 11 if played == [5] else 5";

pub fn class(bench: &Bench) {
    // Fewer tests than the default, so that a hundred bots take minutes.
    bench.write("rubric.toml", "[robustness]\nweight = 0\n[puzzles]\nper_tier = 4\n[games]\nopponents = ['@parity']\nper_opponent = 2");
    let names: Vec<String> = (0..100).map(|number| format!("class/{number}.py")).collect();
    names.iter().for_each(|name| bench.bot(name, QUICK));
    let line = |count: usize| {
        format!(
            "grade {} --rubric rubric.toml --seed 1 --sandbox best-effort",
            names[..count].join(" ")
        )
    };
    let [one] = medians(5, [&|| bench.time(&line(1))]);
    let mut memory = 0.0;
    let hundred = seconds(|| memory = bench.peak_memory(&line(100)));
    report_ratio("grading 100 quick bots / one", hundred, one, 120.0);
    report_memory(
        "grading 100 quick bots, against 1.5× that for one",
        memory,
        1.5 * bench.peak_memory(&line(1)),
    );
}
