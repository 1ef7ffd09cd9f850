//! A match of many games as text.

use super::game::{explanation, replay_command};
use super::table::table;
use crate::text::counted;
use crate::tournament::Score;

/// `arguments` and `flags` are those of the command, for replaying a forfeit.
pub fn match_summary(score: &Score, arguments: [&str; 2], flags: &[String]) -> String {
    let result = score.winner().map_or("A tie".into(), |winner| format!("{winner} wins"));
    let mut text = format!("\n{score}\n{result} after {}.\n\n", counted(score.games, "game"));
    let rows = score
        .losses
        .iter()
        .map(|(reason, [a, b])| vec![reason.to_string(), a.to_string(), b.to_string()]);
    text += &table(&["losses by reason", score.names[0], score.names[1]], rows.collect());
    for record in &score.first_forfeits {
        let seated =
            if record.first == score.names[0] { arguments } else { [arguments[1], arguments[0]] };
        let command = match record.rules.keep_alive {
            true => "run this match again with its --seed, since earlier games may matter".into(),
            false => replay_command(record, seated, flags),
        };
        text += &format!(
            "\nGame {} ({}): {}  To see it again: {command}\n",
            record.id,
            record.reason,
            explanation(record)
        );
    }
    text
}
