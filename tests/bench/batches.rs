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

pub fn jobs(bench: &Bench) {
    for name in ["a.py", "b.py"] {
        bench.bot(name, "sum(n * n for n in range(300000)) and remaining[-1]");
    }
    let time = |jobs: u32| {
        let _ = std::fs::remove_dir_all(bench.folder.path().join("jobs"));
        bench.time(&format!("tournament a.py b.py --opening 5,7 --games 20 --rounds 1 --jobs {jobs} --out jobs --sandbox best-effort"))
    };
    let [one, two] = medians(5, [&|| time(1), &|| time(2)]);
    report_ratio("a tournament of bots that think, --jobs 2 / 1", two, one, 1.0 / 1.8);
}

/// On copies of one real record, spread over a hundred bots.
pub fn report(bench: &Bench) {
    let record = bench.json("match @theorist @parity --seed 1")["games"][0].to_string();
    for (folder, games) in [("tenth-of", 100_000), ("million", 1_000_000)] {
        let game = |id: u32| {
            let [first, second] =
                [id % 100, (id % 100 + 1 + id / 100 % 99) % 100].map(|bot| format!("bot {bot}"));
            record
                .replace("theorist", &first)
                .replace("parity", &second)
                .replace("\"id\":1,", &format!("\"id\":{id},"))
                + "\n"
        };
        bench.write(&format!("{folder}/games.jsonl"), &(0..games).map(game).collect::<String>());
    }
    let [tenth, million] =
        medians(3, [&|| bench.time("report tenth-of"), &|| bench.time("report million")]);
    report_ratio("report on a million games / on 100,000", million, tenth, 12.0);
    report_memory(
        "report on a million games, with its page",
        bench.peak_memory("report million --html page.html"),
        300.0,
    );
}
