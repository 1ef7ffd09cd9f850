//! What the page is told about its back end when it is made.

use serde_json::{Value, json};

use super::draft::{LARGEST_BOT, LONGEST_FILE_NAME};
use crate::player::{Entrant, LADDER};
use crate::rules::{CAPS, LONGEST_CLOCK, Rules};
use crate::submission::handouts::lone_starter;

pub fn built_in_rivals() -> impl Iterator<Item = &'static str> {
    LADDER.into_iter().chain(["@awkward"])
}

fn about(rival: &Entrant) -> &'static str {
    match &*rival.argument {
        "@random_mover" => "plays at random",
        "@parity" => "counts what is left",
        "@theorist" => "knows the theorems",
        "@searcher" => "searches endgames",
        "@champion" => "the strongest",
        "@awkward" => "easy to beat",
        _ => "",
    }
}

/// src/playground/web/settings.js describes each key.
pub fn settings(rivals: &[Entrant], rules: &Rules, runs_bots: bool) -> Value {
    let rival = |it: &Entrant| json!({"name": it.name, "about": about(it), "isPython": it.bundle().is_some()});
    json!({
        "rules": rules, "rivals": Vec::from_iter(rivals.iter().map(rival)), "runsBots": runs_bots,
        "starter": lone_starter(), "largestBot": LARGEST_BOT, "longestFileName": LONGEST_FILE_NAME,
        "caps": [CAPS.start(), CAPS.end()], "longestClock": LONGEST_CLOCK,
    })
}
