//! A match of many games as text.

use super::game::explanation;
use super::table::table;
use crate::matches::{Score, Summary};
use crate::stats::{Decision, Elo, SprtState};
use crate::text::{counted, signed};
use crate::verdict::replay_command;

pub fn running_score(Score { names: [a, b], wins, .. }: &Score) -> String {
    format!("{a} {} - {} {b}", wins[0], wins[1])
}

pub fn match_summary(summary: &Summary) -> String {
    let winner = summary.score.winner();
    summary_with(&winner.map_or("A tie".into(), |winner| format!("{winner} wins")), summary)
}

/// The summary of a match that did not reach its end, which therefore has no winner.
pub fn stopped_summary(summary: &Summary) -> String {
    summary_with("The match was stopped", summary)
}

fn summary_with(result: &str, summary: &Summary) -> String {
    let Summary { score, arguments: [a, b], flags, .. } = summary;
    let strength = strength(&score.names[0], &summary.elo, summary.sprt.as_ref());
    let games = counted(score.games, "game");
    let mut text = format!("\n{}\n{result} after {games}.\n{strength}\n", running_score(score));
    let rows = score
        .losses
        .iter()
        .map(|(reason, [a, b])| vec![reason.to_string(), a.to_string(), b.to_string()]);
    text += &table(&["losses by reason", &score.names[0], &score.names[1]], rows.collect());
    for (record, seat) in &score.first_forfeits {
        let command = match record.rules.keep_alive {
            true => "run this match again with its --seed, since earlier games may matter".into(),
            false => replay_command(record, &seat.arrange(a, b).map(String::from), flags),
        };
        let (id, reason, why) = (record.id, record.reason, explanation(record));
        text += &format!("\nGame {id} ({reason}): {why}  To see it again: {command}\n");
    }
    text
}

/// The first bot's Elo difference, and what the sequential test found.
fn strength(name: &str, elo: &Elo, sprt: Option<&SprtState>) -> String {
    let pairs = counted(elo.samples, "pair");
    let mut text = match (elo.difference.map(|it| signed(it, 1)), elo.margin, elo.superiority) {
        (Some(difference), Some(margin), Some(superiority)) => format!(
            "Elo difference: {difference} ± {margin:.1} for {name} (95%, from {pairs} of games); likelihood of superiority {:.1}%\n",
            100.0 * superiority
        ),
        (Some(difference), ..) => format!(
            "Elo difference: {difference} for {name}; no margin can be given from {pairs} of games\n"
        ),
        _ => {
            format!(
                "Elo difference: none can be given, since one bot won every game of the {pairs} counted\n"
            )
        }
    };
    if let Some(SprtState { test, llr, bound, result }) = sprt {
        let finding = match result {
            Decision::Better if test.elo0 < 0.0 => "is shown to be above the lower Elo bound",
            Decision::Better => "is shown to be better",
            Decision::NotBetter => "is not better",
            Decision::Undecided => {
                "is not yet shown to be better; play more --games, or use more --openings"
            }
        };
        text += &format!(
            "SPRT of {} against {} Elo: {name} {finding} (LLR {llr:.2}, bounds ±{bound:.2})\n",
            test.elo0, test.elo1
        );
    }
    text
}
