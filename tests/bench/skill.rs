//! What tells skill apart: the champion's results, balanced openings, and the advanced rubric.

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
