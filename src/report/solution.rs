//! The solver's answer as text.

use itertools::join;

use crate::solver::{Analysis, Outcome};
use crate::text::{grouped, listed};

const WIDTH: usize = 88;

fn wrapped(text: &str, margin: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(WIDTH).initial_indent(margin).subsequent_indent(margin),
    ) + "\n"
}

pub fn solution(analysis: &Analysis, wanted_all: bool) -> String {
    let game = analysis
        .max_move
        .map_or("with no cap".into(), |cap| format!("with moves up to {}", grouped(cap)));
    let meaning = match analysis.outcome {
        Outcome::Loss => ": the player to move loses",
        Outcome::Win(_) => ": the player to move wins",
        Outcome::Unknown => "",
    };
    let (position, outcome) = (listed(&analysis.position), analysis.outcome);
    let mut text = format!("{{{position}}}, in the game {game}, is {outcome}{meaning}.\n");
    if !analysis.winning_moves.is_empty() {
        let label = match (wanted_all, analysis.complete) {
            (false, _) => "A winning move",
            (true, true) => "Every winning move",
            (true, false) => "Winning moves found (there may be more)",
        };
        text += &wrapped(&format!("{label}: {}", join(&analysis.winning_moves, ", ")), "");
    }
    text += &format!("\n{}", wrapped(&analysis.why, ""));
    text + &cliques(analysis) + &replies(analysis)
}

fn cliques(analysis: &Analysis) -> String {
    if analysis.cliques.is_empty() {
        return String::new();
    }
    let groups = analysis.cliques.iter().map(|group| match group.moves[..] {
        [1] => "{1}".to_owned(),
        [number, reply] => format!("({number},{reply})"),
        _ => join(&group.moves, ""),
    });
    let groups: Vec<String> = groups.collect();
    let closing = analysis.cliques.iter().zip(&groups);
    let closing = closing.filter_map(|(group, shown)| group.closes.then_some(shown));
    let mut note = format!(
        "The first number of each pair loses to the second. A clique is complete after {}: up to that point, the reply to each number in the clique is also in the clique, and those two moves together exclude every number outside it.",
        join(closing, ", after ")
    );
    if let Outcome::Win(_) = analysis.outcome {
        note += &format!(
            " {} is left unpaired, and wins, so larger moves need no pairs.",
            groups[groups.len() - 1]
        );
    }
    format!("\nCliques:\n{}{}", wrapped(&groups.join(", "), "  "), wrapped(&note, ""))
}

fn replies(analysis: &Analysis) -> String {
    if analysis.outcome != Outcome::Loss || analysis.replies.is_empty() {
        return String::new();
    }
    let lines = analysis.replies.iter().map(|refutation| match refutation.reply {
        Some(reply) => format!("  {} → {reply}\n", refutation.number),
        None => format!(
            "  {} → a reply exists, but was not found in the time allowed\n",
            refutation.number
        ),
    });
    let is_infinite = analysis.max_move.is_none()
        && analysis.position.iter().fold(0, |all, &n| crate::game::gcd(all, n)) != 1;
    let rest = if is_infinite { "  and every other move loses as explained above\n" } else { "" };
    format!("\nThe reply to each move:\n{}{rest}", lines.collect::<String>())
}
