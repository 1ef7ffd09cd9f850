//! The teacher's record of each marked test: its name, and why it lost marks. No student sees it.

use itertools::join;

use super::exam::Test;
use crate::check::{CheckReport, HOPELESS_AFTER};
use crate::game::{Opening, Position};
use crate::text::listed;
use crate::verdict::replay_command;

pub(super) fn name_of(test: &Test) -> String {
    match test {
        Test::Scenario { name, .. } => (*name).into(),
        Test::Puzzle { number, puzzle, .. } => {
            format!("puzzle {number}, {{{}}}", listed(puzzle.opening.moves()))
        }
        Test::Game { number, rival, .. } => format!("game {number} against {rival}"),
    }
}

pub(super) fn why_marks_were_lost(test: &Test, flags: &[String]) -> String {
    match test {
        Test::Scenario { fails_on_turn: Some(turn), .. } => format!(
            "This game ended before the bot's turn {turn}, and the bot failed on that turn in every game that reached it. Fix that failure to earn these marks."
        ),
        Test::Scenario { check: Some(check), .. } => CheckReport::of(check, flags).in_full(),
        Test::Puzzle { puzzle, game: Some(game), .. } => {
            let wins = join(&puzzle.answers, " or ");
            match game.record.moves.first() {
                Some(&number) => format!(
                    "It named {number}, but only {wins} wins. {}",
                    why_it_lost(&puzzle.opening, number, puzzle.reply_to(number))
                ),
                None => format!("{}. The winning move was {wins}.", game.record.detail),
            }
        }
        Test::Game { game: Some(game), .. } => format!(
            "{}.\n{}Moves ({} moved first): {}\nTo reproduce: {}",
            game.record.detail,
            match &game.record.opening[..] {
                [] => String::new(),
                opening =>
                    format!("The bot moved first from {}, and could have won.\n", listed(opening)),
            },
            game.record.first,
            listed(&game.record.moves),
            replay_command(&game.record, &game.arguments, flags)
        ),
        _ => format!(
            "Not played: the bot made no move in the first {HOPELESS_AFTER} tests of this section."
        ),
    }
}

fn why_it_lost(opening: &Opening, number: u32, reply: Option<u32>) -> String {
    let reply = match reply {
        Some(reply) => reply,
        None if number == 1 => return "Whoever names 1 loses.".into(),
        None => return "After that move, the rival can force a win.".into(),
    };
    let position = Position::new(opening.moves()).with(number).with(reply);
    let left: Vec<u32> = position.gaps().map(|gaps| gaps.numbers().collect()).unwrap_or_default();
    match left.len() {
        1 => format!("After {number} the rival names {reply}, which leaves only 1."),
        _ => format!(
            "After {number} the rival names {reply}, which leaves {}. Whichever of those is named, the rival has an answer: `sylver-judge solve {} --explain` shows each.",
            listed(&left),
            join(position.generators(), " ")
        ),
    }
}
