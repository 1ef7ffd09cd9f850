//! Playing a tournament, and reporting on one.

use std::process::Command;

use serde_json::Value;

use crate::bench::*;
use crate::made_up::write_tournament;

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
    let time =
        |jobs| bench.time(&format!("match a.py b.py --opening 5,7 --games 20 --jobs {jobs}"));
    let [one, two] = medians(5, [&|| time(1), &|| time(2)]);
    report_ratio("a match of the same bots, --jobs 2 / 1", two, one, 1.0 / 1.8);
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

/// Forty bots with the default hundred games and three rounds, on copies of real games.
pub fn site(bench: &Bench) {
    let played = bench.json("match @theorist @parity --games 50 --seed 1");
    let as_a_and_b = |game: &Value| {
        let text = game.to_string().replace(&game["first"].to_string(), "\"A\"");
        serde_json::from_str(&text.replace(&game["second"].to_string(), "\"B\"")).unwrap()
    };
    let courses: Vec<Value> = played["games"].as_array().unwrap().iter().map(as_a_and_b).collect();
    for (folder, bots, games) in [("four", 4, 100), ("tenth", 40, 10), ("forty", 40, 100)] {
        let names: Vec<String> = (10..10 + bots).map(|number| format!("team{number}")).collect();
        let course = |id: u64| courses[id as usize % courses.len()].clone();
        write_tournament(&bench.folder.path().join(folder), &names, games, course);
    }
    let line = |folder: &str| format!("report {folder} --site {folder}-site");
    let [tenth, all] = medians(3, [&|| bench.time(&line("tenth")), &|| bench.time(&line("forty"))]);
    report_ratio("a site of 234,000 games / of 23,400", all, tenth, 12.0);
    let [tenth, all] = ["tenth", "forty"].map(|folder| bench.peak_memory(&line(folder)));
    report_memory(&format!("a site of 234,000 games; 23,400 take {tenth:.0} MB"), all, 1.2 * tenth);
    let mut reviewed = 0.0;
    let time = seconds(|| reviewed = bench.peak_memory("report forty --site reviewed --review"));
    report_memory(&format!("the same with --review, which takes {time:.0} s"), reviewed, 300.0);
    bench.judge(&line("four"));
    let Some(python) = std::env::var_os("SYLVER_TEST_PLAYWRIGHT") else {
        return println!("to time its pages too, set SYLVER_TEST_PLAYWRIGHT");
    };
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/opening_times.py");
    let sites = ["forty-site", "four-site"].map(|site| bench.folder.path().join(site));
    let times = bench.output(Command::new(python).args(["-B", script]).args(sites));
    for (page, [forty, four]) in serde_json::from_slice::<Vec<(String, [f64; 2])>>(&times).unwrap()
    {
        report_ratio(&format!("opening {page}, 40 bots / 4"), forty, four, 1.5);
    }
}
