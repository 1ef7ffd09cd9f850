//! The result of `tune` as text.

use itertools::{Itertools, join};

use super::table::table;
use crate::text::{first_few, grouped, in_words, signed};
use crate::tuning::{Rated, Tuning};

fn label(rated: &Rated) -> String {
    join(rated.params.iter().map(|(key, value)| format!("{key}={value}")), " ")
}

fn how_to_learn_more(Tuning { rival, idle_keys, results, .. }: &Tuning) -> String {
    let share = results[0].wins as f64 / results[0].games as f64;
    match share {
        _ if !idle_keys.is_empty() => {
            format!("More games will not help until the bot uses {}.", in_words(idle_keys))
        }
        ..0.15 => format!("Even the best won few games, so try a weaker rival than {rival}."),
        0.85.. => format!(
            "It won nearly every game, so try a stronger rival than {rival}, or harder --openings."
        ),
        _ => "To tell them apart, play more --games, or use harder --openings.".into(),
    }
}

pub fn as_text(tuning @ Tuning { bot, rival, proven, results, .. }: &Tuning) -> String {
    let row = |rated: &Rated| {
        let counts = [rated.wins, rated.games, rated.forfeits].map(grouped);
        let note = if rated.dropped { "dropped early" } else { "" };
        let rating = [label(rated), signed(rated.elo, 0), format!("{:.0}", rated.margin)];
        rating.into_iter().chain(counts).chain([note.into()]).collect()
    };
    let header = ["parameters", "Elo", "±", "wins", "games", "forfeits", ""];
    let (best, others) = (&results[0], &results[1..]);
    let close = others.iter().filter(|other| other.may_be_best).map(label).collect_vec();
    let finding = match proven {
        true => format!(
            "{} is the best: it is shown to be better than each of the others.",
            label(best)
        ),
        false => format!(
            "{} did best, but that is not proven. These may be as good: {}.\n{}",
            label(best),
            first_few(&close, 5, "; "),
            how_to_learn_more(tuning),
        ),
    };
    let flags = best
        .params
        .iter()
        .flat_map(|(key, value)| ["--param".into(), format!("{bot}.{key}={value}")]);
    let how_to_use = match tuning.idle_keys.len() < best.params.len() {
        true => format!("To play with those values, add {}\n", shell_words::join(flags)),
        false => String::new(),
    };
    format!(
        "{}Elo is the difference to {rival}, and ± is its 95% margin.\n\n{finding}\n{how_to_use}",
        table(&header, results.iter().map(row).collect()),
    )
}
