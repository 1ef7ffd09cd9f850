//! What tells skill apart: the champion's results, balanced openings, and the advanced rubric.

use std::process::Command;

use serde_json::Value;

use crate::bench::*;

const LADDER: [&str; 5] = ["Depth1", "Depth2", "Depth3", "Depth4", "Depth5"];

fn with_searchers(bench: &Bench) -> &Bench {
    bench.write("spars.py", include_str!("../bots/spars.py"));
    bench
}

fn games(document: &Value) -> &[Value] {
    document["games"].as_array().unwrap()
}

pub fn champion(bench: &Bench) {
    let searchers = ["Plain", "Deep", "Wide", "Blunt"].map(|name| format!("spars.py:{name}"));
    let samples = ["@random_mover", "@parity", "@theorist", "@searcher"].map(String::from);
    for rival in searchers.iter().chain(&samples) {
        let played =
            with_searchers(bench).json(&format!("match @champion {rival} --games 10 --seed 1"));
        let (mut wins, mut longest) = ([0; 2], 0.0_f64);
        for (game, seat) in games(&played).iter().zip([0, 1].into_iter().cycle()) {
            wins[seat] += u32::from(game["winner"] == "champion" && game["forfeit"].is_null());
            longest = longest.max(charged(game)[seat]);
        }
        println!(
            "@champion against {rival}: {wins:?} of 5 a seat on the board, in at most {longest:.1} s"
        );
    }
}

/// Each rival's PRIME, REPLY, PARTS, GUESS and ENDERS, which rival/bot.py explains.
const COMPILED_RIVALS: [(u32, u32, u32, &str, &str); 10] = [
    (5, 614, 3, "largest", ""),
    (7, 2003, 2, "random", "1"),
    (11, 262, 4, "next", ""),
    (13, 100_003, 3, "largest", ""),
    (17, 871, 6, "random", ""),
    (5, 1499, 2, "next", "1"),
    (7, 443, 8, "largest", ""),
    (11, 9999, 2, "largest", "1"),
    (13, 1202, 3, "random", "1"),
    (19, 378, 5, "largest", "1"),
];

pub fn compiled(bench: &Bench) {
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/rival");
    bench.write("rival/bot.py", include_str!("rival/bot.py"));
    let flags = ["-O3", "-march=native", "-shared", "-fPIC", "-o", "rival/search.so"];
    bench.output(Command::new("gcc").args(flags).arg(format!("{sources}/search.c")));
    let mut make_book = Command::new(&bench.python);
    make_book.args([&format!("{sources}/make_book.py"), env!("CARGO_BIN_EXE_sylver-judge")]);
    print!("{}", String::from_utf8_lossy(&bench.output(&mut make_book)));
    let folder = bench.folder.path();
    std::fs::rename(folder.join("book.bin"), folder.join("rival/book.bin")).unwrap();
    let (mut losses, mut longest) = ([0; 2], 0.0_f64);
    for (seed, (prime, reply, parts, guess, enders)) in (101..).zip(COMPILED_RIVALS) {
        let params =
            format!("PRIME={prime} REPLY={reply} PARTS={parts} GUESS={guess} ENDERS={enders}");
        let flags = params.split(' ').map(|param| format!(" --param rival.{param}"));
        let line = format!("match @champion rival --games 6 --jobs 2 --seed {seed}");
        let (played, mut wins) = (bench.json(&(line + &String::from_iter(flags))), [0; 2]);
        for (game, seat) in games(&played).iter().zip([0, 1].into_iter().cycle()) {
            assert!(game["forfeit"].is_null(), "{}", game["detail"]);
            *(if game["winner"] == "champion" { &mut wins[seat] } else { &mut losses[seat] }) += 1;
            longest = longest.max(charged(game)[seat]);
        }
        println!("@champion against {params}: {wins:?} of 3 a seat");
    }
    report_count("its losses in 30 games as the first player", losses[0], 3);
    report_count("its losses in 30 games as the second player", losses[1], 15);
    report_ratio("its longest time for a game / its clock", longest, 30.0, 0.5);
}

pub fn ladder(bench: &Bench) {
    for step in LADDER.windows(2) {
        for start in ["", "--openings @balanced"] {
            let (deeper, other) = (step[1], step[0]);
            let line = format!("match spars.py:{deeper} spars.py:{other} --games 200 --seed 1");
            let played = with_searchers(bench).json(&format!("{line} {start}"));
            let is_won = |game: &&Value| game["winner"].as_str().unwrap().ends_with(deeper);
            let share = |pair: &[Value]| pair.iter().filter(is_won).count() as f64 / 2.0;
            let shares = Vec::from_iter(games(&played).chunks(2).map(share));
            let count = shares.len() as f64;
            let mean = shares.iter().sum::<f64>() / count;
            let variance = shares.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0);
            // Until the lead is three standard errors.
            let pairs_needed = 9.0 * variance / (mean - 0.5).powi(2);
            println!(
                "{deeper} over {other} {start}: {:.0}%, clear after {} games",
                100.0 * mean,
                2.0 * pairs_needed.ceil()
            );
        }
    }
}

pub fn advanced(bench: &Bench) {
    let ladder = LADDER.map(|name| format!("spars.py:{name}")).join(" ");
    for seed in 1..=3 {
        let line = format!("grade {ladder} @searcher @champion --rubric @advanced --seed {seed}");
        let marked = with_searchers(bench).json(&line);
        let mark = |one: &Value| format!("{} {:.0}", one["bot"], one["score"].as_f64().unwrap());
        let marks = marked["results"].as_array().unwrap().iter().map(mark);
        println!("@advanced, seed {seed}: {}", Vec::from_iter(marks).join(", "));
    }
}
