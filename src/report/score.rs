//! A match of many games as text.

use super::game::explanation;
use super::table::table;
use crate::text::counted;
use crate::tournament::Score;
use crate::tournament::elo::{Elo, Finding, SprtState};

/// `arguments` and `flags` are those of the command, for replaying a forfeit.
pub fn match_summary(
    score: &Score,
    strength: &str,
    arguments: [&str; 2],
    flags: &[String],
) -> String {
    let result = score.winner().map_or("A tie".into(), |winner| format!("{winner} wins"));
    let mut text =
        format!("\n{score}\n{result} after {}.\n{strength}\n", counted(score.games, "game"));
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
            false => record.replay_command(seated, flags),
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

/// The first bot's Elo difference, and what the sequential test found.
pub fn strength(name: &str, elo: &Elo, sprt: Option<&SprtState>) -> String {
    let pairs = counted(elo.samples, "pair");
    let mut text = match (elo.difference, elo.margin, elo.superiority) {
        (Some(difference), Some(margin), Some(superiority)) => format!(
            "Elo difference: {difference:+.1} ± {margin:.1} for {name} (95%, from {pairs} of games); likelihood of superiority {:.1}%\n",
            100.0 * superiority
        ),
        (Some(difference), ..) => format!(
            "Elo difference: {difference:+.1} for {name}; no margin can be given from {pairs} of games\n"
        ),
        _ => {
            format!(
                "Elo difference: none can be given, since one bot won every game of the {pairs} counted\n"
            )
        }
    };
    if let Some(SprtState { test, llr, bound, result }) = sprt {
        let finding = match result {
            Finding::Better if test.elo0 < 0.0 => "is shown better than the lower of the two",
            Finding::Better => "is shown better",
            Finding::NotBetter => "is not better",
            Finding::Undecided => {
                "is not yet shown better; play more --games, or from more --openings"
            }
        };
        text += &format!(
            "SPRT of {} against {} Elo: {name} {finding} (LLR {llr:.2}, bounds ±{bound:.2})\n",
            test.elo0, test.elo1
        );
    }
    text
}
