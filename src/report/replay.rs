//! Whether stored games came out the same when they were played again.

use super::game::explanation;
use crate::record::{Reason, Record, Seat};
use crate::text::{counted, one_line};
use crate::tournament::replay::{Difference, Replayed};

const MOST_DIFFERENCES_SHOWN: usize = 5;

pub fn as_text(Replayed { same, games, differences, asked, .. }: &Replayed) -> String {
    let [first, second] = asked.names().map(|name| one_line(name, 200));
    let own = differences.iter().find(|it| it.id == asked.id);
    let mut text = format!("Game {}, {first} against {second}, ", asked.id);
    text += &own.map_or_else(|| format!("came out the same: {}.\n", outcome(asked)), difference);
    if *games > 1 {
        text += &format!(
            "The bots were kept alive, so its whole match was played: {} of {} came out the same.\n",
            games - differences.len() as u64,
            counted(games, "game")
        );
    }
    for other in differences.iter().filter(|it| it.id != asked.id).take(MOST_DIFFERENCES_SHOWN) {
        text += &format!("Game {} {}", other.id, difference(other));
    }
    if !same {
        text += "A game with the same seed can differ if a bot chooses moves by the time left, uses its own source of randomness, runs with different packages or runs out of time. The stored result still counts; `sylver-judge verify` checks it.\n";
    }
    text
}

pub fn difference(Difference { index, stored, replayed, .. }: &Difference) -> String {
    let [then, now] =
        [stored, replayed].map(|game| format!("{}; {}", event(game, *index), outcome(game)));
    let mut text =
        format!("differed at move {}.\n  stored:   {then}\n  replayed: {now}\n", index + 1);
    if replayed.reason.is_forfeit() {
        text += &format!("In the replay {}", explanation(replayed));
    }
    text
}

/// Says what happened after this many moves.
fn event(record: &Record, index: usize) -> String {
    let name = one_line(record.names()[Seat::to_move_after(index)], 200);
    let forfeit = record.forfeit.as_ref();
    match (record.moves.get(index), forfeit.and_then(|forfeit| forfeit.returned.as_ref())) {
        (Some(number), _) => format!("{name} named {number}"),
        (_, Some(value)) if record.reason != Reason::Timeout => {
            format!("{name} returned {}", one_line(value, 100))
        }
        _ if forfeit.is_some_and(|forfeit| forfeit.loading) => "a bot did not load".into(),
        _ if forfeit.is_some() => format!("{name} forfeited"),
        _ => "the game was over".into(),
    }
}

fn outcome(record: &Record) -> String {
    let winner = one_line(record.winner.as_deref().unwrap_or("nobody"), 200);
    format!("{winner} won ({}) after {}", record.reason, counted(record.moves.len(), "move"))
}
