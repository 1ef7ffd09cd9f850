//! The exact search on one thread and on two, periodicity, and proofs.

use crate::bench::*;

pub fn threads(bench: &Bench) {
    for (position, rounds) in
        [("16,23,36", 21), ("16,26,33,62,89,102", 21), ("16,21,156", 7), ("17,19", 9)]
    {
        let time =
            |threads| bench.time(&format!("solve {position} --time 600 --threads {threads}"));
        let [one, two] = medians(rounds, [&|| time(1), &|| time(2)]);
        report_ratio(&format!("solve {position}, two threads / one"), two, one, 1.0 / 1.5);
    }
}

pub fn periodicity(bench: &Bench) {
    for position in ["8,10,22", "10,16,24", "8,34,36", "8,30,34"] {
        assert_ne!(bench.json(&format!("solve {position} --time 60"))["outcome"], "unknown");
        let [time] = medians(5, [&|| bench.time(&format!("solve {position} --time 60"))]);
        report_ratio(&format!("solve {position} / 5 s"), time, 5.0, 1.0);
    }
}

pub fn proofs(bench: &Bench) {
    for position in ["16,23,36", "10,16,24"] {
        let solve = format!("solve {position} --time 600");
        let [solving, writing, checking] = medians(
            3,
            [&|| bench.time(&solve), &|| bench.time(&format!("{solve} --proof proof")), &|| {
                bench.time("verify proof")
            }],
        );
        let bytes = bench.folder.path().join("proof").metadata().unwrap().len();
        let steps = &bench.json("verify proof")["proofs"][0]["steps"];
        println!("the proof of {position}: {steps} steps, {bytes} bytes, solved in {solving:.3} s");
        report_ratio("checking it / solving and writing it", checking, writing, 1.0);
        report_memory("checking it", bench.peak_memory("verify proof"), 300.0);
    }
}
