//! What a bot that returns at once is charged, beside a costly rival or on a crowded machine.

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
