//! The exact search, on one thread and on two.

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
