//! Playing a tournament, and reporting on one.

use crate::bench::*;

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
        bench.write(&format!("{folder}/games.jsonl"), (0..games).map(game).collect::<String>());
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
