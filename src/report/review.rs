//! Mistakes and accuracy as text.

use std::collections::BTreeMap;

use serde::Serialize;

use super::table::table;
use crate::record::Record;
use crate::review::{Accuracy, Mistake};
use crate::text::{grouped, listed, one_line};

#[derive(Serialize)]
pub struct MistakeReport {
    #[serde(flatten)]
    pub mistake: Mistake,
    /// `None` for a person's move.
    pub move_command: Option<String>,
}

/// Nothing for a game without any.
pub fn mistakes(record: &Record, mistakes: &[MistakeReport]) -> String {
    if mistakes.is_empty() {
        return String::new();
    }
    let [first, second] = record.names().map(|name| one_line(name, 200));
    let lines = mistakes.iter().map(|MistakeReport { mistake, move_command }| {
        let Mistake { index, bot, position, number, better } = mistake;
        let command = move_command.as_ref().map(|command| format!("    {command}\n"));
        format!(
            "  move {}: {} threw away {{{}}} with {number}; {better} wins\n{}",
            index + 1,
            one_line(bot, 200),
            listed(position),
            command.unwrap_or_default()
        )
    });
    format!("\nGame {}, {first} against {second}:\n{}", record.id, lines.collect::<String>())
}

pub fn accuracy(bots: &BTreeMap<String, Accuracy>) -> String {
    let row = |(name, tally): (&String, &Accuracy)| {
        let accuracy = tally.accuracy.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
        let counts = [tally.decided, tally.winnable, tally.mistakes, tally.undecided].map(grouped);
        [one_line(name, 200), accuracy].into_iter().chain(counts).collect()
    };
    let header = ["bot", "accuracy", "decided", "winnable", "mistakes", "undecided"];
    format!(
        "\nOver the finite positions in which each bot moved:\n{}No move is a mistake in a lost position, so compare mistakes with winnable too.\n",
        table(&header, bots.iter().map(row).collect())
    )
}
