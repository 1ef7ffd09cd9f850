//! Grading a class: its size, its export, its copies, and how much a mark owes to the seed.

use crate::bench::*;
use crate::zips::{Files, files, zip};

const QUICK: &str = "remaining[min(len(remaining) - 1, 5)] if remaining else 7 if 5 in played or played == [1000000] else 11 if played == [5] else 5";

pub fn many(bench: &Bench) {
    // Fewer tests than the default, so that a hundred bots take minutes.
    bench.write("rubric.toml", "base = '@default'\n[robustness]\nweight = 0\n[puzzles]\nper_tier = 4\n[games]\nopponents = ['@parity']\nper_opponent = 2");
    let names: Vec<String> = (0..100).map(|number| format!("class/{number}.py")).collect();
    names.iter().for_each(|name| bench.bot(name, QUICK));
    let line = |count: usize| {
        format!(
            "grade {} --rubric rubric.toml --seed 1 --sandbox best-effort",
            names[..count].join(" ")
        )
    };
    let [one] = medians(5, [&|| bench.time(&line(1))]);
    let [hundred, earlier] =
        medians(3, [&|| bench.time(&line(100)), &|| bench.time_earlier(&line(100))]);
    report_ratio("grading 100 quick bots / earlier", hundred, earlier, 0.5);
    report_ratio("grading 100 quick bots / one", hundred, one, 120.0);
    report_memory(
        "grading 100 quick bots, against 1.5× that for one",
        bench.peak_memory(&line(100)),
        1.5 * bench.peak_memory(&line(1)),
    );
}

/// One bot thinks for some hundredths of a second on each move, and three are quick.
pub fn slow_student(bench: &Bench) {
    bench.write("puzzles.toml", "base = '@default'\n[robustness]\nweight = 0\n[games]\nweight = 0");
    bench.bot("uneven/slow.py", &format!("sum(range(3 * 10**6)) and ({QUICK})"));
    (1..=3).for_each(|number| bench.bot(&format!("uneven/{number}.py"), QUICK));
    let line = "grade uneven/1.py uneven/2.py uneven/3.py uneven/slow.py --rubric puzzles.toml --seed 1 --jobs 2 --sandbox best-effort";
    let [now, earlier] = medians(3, [&|| bench.time(line), &|| bench.time_earlier(line)]);
    report_ratio("grading a class with one slow bot / earlier", now, earlier, 0.6);
}

/// About 60 lines, which no other seed gives.
fn own_bot(seed: u64) -> String {
    let mut state = seed;
    let mut below = |limit: u64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % limit
    };
    let function = |index| {
        let (a, b, c) = (below(99), below(99), below(99));
        format!(
            "def f{index}(legal, move):\n    rest = [n for n in legal if n % move > {a}]\n    return len(rest) * {b} - sum(rest[:{c}])\n"
        )
    };
    let helpers: String = (0..20).map(function).collect();
    format!("{helpers}def nextMove(played, remaining, time):\n    return {QUICK}\n")
}

/// Every tenth student has a venv: in their zip for Canvas, and unpacked for Moodle.
fn write_export(bench: &Bench, system: &str, students: u64) -> String {
    let of_student = |number: u64| -> Files {
        // Every fiftieth has copied.
        let mut own = files!["bot.py" => own_bot(number - u64::from(number % 50 == 1))];
        if number.is_multiple_of(10) {
            own.extend(files!["venv/pyvenv.cfg" => ""]);
            own.extend((0..2100).map(|module| (format!("venv/lib/m{module}.py"), Vec::new())));
        }
        match system {
            "Canvas" => {
                files![format!("s{number}_{}_{}_hw.zip", 1000 + number, 70_000 + number) => zip(own)]
            }
            _ => own
                .into_iter()
                .map(|(name, bytes)| {
                    (format!("S {number}_{number}_assignsubmission_file/{name}"), bytes)
                })
                .collect(),
        }
    };
    let name = format!("{system}-{students}.zip");
    bench.write(&name, zip((0..students).flat_map(of_student).collect()));
    name
}

pub fn export(bench: &Bench) {
    for system in ["Canvas", "Moodle"] {
        let [few, many] = [50, 500]
            .map(|students| format!("grade {} --list", write_export(bench, system, students)));
        let [short, long] = medians(9, [&|| bench.time(&few), &|| bench.time(&many)]);
        report_ratio(&format!("listing {system}'s export of 500 / of 50"), long, short, 12.0);
        report_memory(
            "the same, against 1.5× that for 50",
            bench.peak_memory(&many),
            1.5 * bench.peak_memory(&few),
        );
    }
}

/// A second run into one folder plays nothing, so its time bounds that of `similar`.
pub fn similar(bench: &Bench) {
    bench.write(
        "tiny.toml",
        "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 1",
    );
    let [ten, all] = [10, 500].map(|students| write_export(bench, "Canvas", students));
    let again = format!("grade {all} --rubric tiny.toml --out similar --sandbox best-effort");
    assert_eq!(bench.json(&again)["similar"].as_array().unwrap().len(), 10);
    let [compare] = medians(3, [&|| bench.time(&again)]);
    let grade = bench.time(&format!("grade {ten} --seed 1 --sandbox best-effort"));
    report_ratio("reading 500 and finding the similar / grading ten", compare, grade, 1.0);

    // Everybody has a copy in the earlier year, so this lists as many pairs as it can.
    let with_earlier = format!("{again} --compare-with {}", write_export(bench, "Moodle", 500));
    assert!(bench.json(&with_earlier)["similar"].as_array().unwrap().len() >= 500);
    let [compare] = medians(3, [&|| bench.time(&with_earlier)]);
    report_ratio("the same, with 500 from an earlier year / grading ten", compare, grade, 1.0);
}

/// The class is marked with the default rubric first, which takes some minutes.
pub fn regrade(bench: &Bench) {
    let (all, flags) = (write_export(bench, "Canvas", 200), "--seed 1 --sandbox best-effort");
    bench.judge(&format!("grade {all} --out regrade {flags}"));
    bench.write("one.py", own_bot(0));
    let weight = std::cell::Cell::new(0);
    let regrade = || {
        weight.set(weight.get() + 1);
        bench.write("weights.toml", format!("[games]\nweight = {}", weight.get()));
        bench.time("grade --out regrade --regrade --rubric weights.toml")
    };
    let [all, one] = medians(5, [&regrade, &|| bench.time(&format!("grade one.py {flags}"))]);
    report_ratio("regrading 200 for new weights / marking one", all, one, 1.0);
}

pub fn seeds(bench: &Bench) {
    const SEEDS: u32 = 20;
    let bots = ["@random_mover", "@parity", "@theorist", "@searcher"];
    let line = |seed| format!("grade {} --seed {seed} --sandbox best-effort", bots.join(" "));
    let runs: Vec<_> = (1..=SEEDS).map(|seed| bench.json(&line(seed))).collect();
    for (index, bot) in bots.iter().enumerate() {
        let marks = runs.iter().map(|run| run["results"][index]["score"].as_f64().unwrap());
        let mean = marks.clone().sum::<f64>() / f64::from(SEEDS);
        let variance =
            marks.clone().map(|mark| (mark - mean).powi(2)).sum::<f64>() / f64::from(SEEDS - 1);
        let (least, most) = (marks.clone().fold(100.0, f64::min), marks.fold(0.0, f64::max));
        println!(
            "{bot} over {SEEDS} seeds: mean {mean:.1}, deviation {:.1}, from {least:.1} to {most:.1}",
            variance.sqrt()
        );
    }
}
