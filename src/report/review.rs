//! Mistakes and accuracy as text.

use std::collections::BTreeMap;

use itertools::{Itertools, join};

use super::table::table;
use crate::review::{Accuracy, Finding, Mistake, ReviewedGame};
use crate::text::{counted, grouped, listed, one_line};

/// Gives nothing for a game in which every move was judged, and none was a mistake.
pub fn findings(game: &ReviewedGame) -> String {
    let ReviewedGame { id, first, second, mistakes, mistakes_without_better, unjudged } = game;
    let mistakes =
        mistakes.iter().chain(mistakes_without_better).sorted_by_key(|it| it.mistake.index);
    if mistakes.len() == 0 && unjudged.is_empty() {
        return String::new();
    }
    let mut text =
        format!("\nGame {id}, {} against {}:\n", one_line(first, 200), one_line(second, 200));
    for Finding { mistake, move_command } in mistakes {
        let Mistake { index, bot, position, number, better, without_cap } = mistake;
        text += &format!(
            "  move {}: {} could have won {{{}}} but played {number}; {}{}\n",
            index + 1,
            one_line(bot, 200),
            listed(position),
            better
                .map_or("a theorem says that another move wins".into(), |it| format!("{it} wins")),
            if *without_cap { " in the game without a cap" } else { "" },
        );
        text.extend(move_command.iter().map(|command| format!("    {command}\n")));
    }
    if !unjudged.is_empty() {
        let noun = if unjudged.len() == 1 { "move" } else { "moves" };
        text += &format!("  not judged: {noun} {}\n", one_line(&as_runs(unjudged), 1000));
    }
    text
}

/// Ascending indexes as move numbers, such as "1-3, 7".
fn as_runs(indexes: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    };
    join(indexes.chunk_by(|a, b| a + 1 == *b).map(run), ", ")
}

pub fn accuracy(bots: &BTreeMap<String, Accuracy>) -> String {
    let row = |(name, tally): (&String, &Accuracy)| {
        let accuracy = tally.accuracy.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
        let counts = [tally.decided, tally.winnable, tally.mistakes, tally.undecided].map(grouped);
        [one_line(name, 200), accuracy].into_iter().chain(counts).collect()
    };
    let header = ["bot", "accuracy", "decided", "winnable", "mistakes", "undecided"];
    let mut text = format!(
        "\nTotals for each bot:\n{}A bot can make a mistake only in a position that it could win, so compare the columns mistakes and winnable.\n",
        table(&header, bots.iter().map(row).collect())
    );
    let sum = |count: fn(&Accuracy) -> u64| bots.values().map(count).sum::<u64>();
    let (undecided, without_cap) = (sum(|bot| bot.undecided), sum(|bot| bot.without_cap));
    if undecided > 0 {
        text += "Undecided moves were not judged, and may be mistakes too. `review --states N` searches further.\n";
    }
    if without_cap > 0 {
        text += &format!(
            "For {} the cap removed some legal moves, so the verdict is for the game without a cap.\n",
            counted(without_cap, "decided move")
        );
    }
    text
}
