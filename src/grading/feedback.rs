//! Puts marks into words: why each test lost them, and the feedback for one student.

use itertools::join;

use super::exam::Test;
use super::marks::{Marks, Overridden, Section};
use crate::check::{CheckReport, HOPELESS_AFTER};
use crate::game::{Opening, Position};
use crate::text::{counted, listed, quoted};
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
            "This game ended before the bot's turn {turn}, which it failed in every game that got so far. Fix that to earn these marks."
        ),
        Test::Scenario { check: Some(check), .. } => CheckReport::of(check, flags).in_full(),
        Test::Puzzle { puzzle, game: Some(game), reply, .. } => {
            let wins = join(&puzzle.answers, " or ");
            match game.record.moves.first() {
                Some(&number) => format!(
                    "It named {number}, but only {wins} wins. {}",
                    why_it_lost(&puzzle.opening, number, *reply)
                ),
                None => format!("{}. The winning move was {wins}.", game.record.detail),
            }
        }
        Test::Game { game: Some(game), .. } => format!(
            "{}.\n{}Moves, from {}'s first: {}\nTo reproduce: {}",
            game.record.detail,
            match &game.record.opening[..] {
                [] => String::new(),
                opening => format!("It began in {{{}}}, which was won.\n", listed(opening)),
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
        None => return "It leaves the rival a won position.".into(),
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

/// Each test that lost marks, with how many and why. A reason that repeats is given once.
pub fn losses(section: &Section) -> String {
    let each = section.max / section.tests.len() as f64;
    let lost: Vec<_> = section.tests.iter().filter(|test| test.credit < 1.0).collect();
    let accounts = lost.chunk_by(|a, b| a.detail == b.detail && b.game.is_none()).map(|same| {
        let marks: f64 = same.iter().map(|test| (1.0 - test.credit) * each).sum();
        let others = if same.len() > 1 {
            format!(" and {}", counted(same.len() - 1, "more test"))
        } else {
            String::new()
        };
        let game = same[0].game.map(|id| format!(" (id {id})")).unwrap_or_default();
        format!("-{marks:.2}  {}{others}{game}\n{}", same[0].name, quoted(&same[0].detail))
    });
    let (full, all) = (section.tests.len() - lost.len(), counted(section.tests.len(), "test"));
    format!("{full} of {all} earned full marks.\n{}", join(accounts, ""))
}

/// It never shows the run's seed, from which the next student's tests could be worked out.
pub fn feedback(marks: &Marks) -> String {
    let sections = marks.sections.iter().map(|section @ Section { name, score, max, .. }| {
        format!("\n== {name}: {score:.2} of {max:.2} ==\n{}", losses(section))
    });
    let alone = match marks.file.ends_with(".py") {
        true => {
            "This file was marked without its neighbours. To reproduce a game, keep it alone in its folder.\n"
        }
        false => "",
    };
    if marks.sections.is_empty() {
        return opening(marks) + "\n";
    }
    format!(
        "{}\n\nEach id below is a game in games.jsonl. `sylver-judge review` on that file shows the mistakes.\n{alone}{}",
        opening(marks),
        join(sections, "")
    )
}

/// The mark, the main reasons for what was lost, and what to try next.
pub fn opening(marks: &Marks) -> String {
    let mut lines = vec![match marks.score {
        Some(score) => format!("{}: {score:.2} of 100", marks.bot),
        None => format!("{}: not marked, which is not a mark of 0", marks.bot),
    }];
    lines.extend(marks.overridden.iter().map(|Overridden { reason, judged }| {
        let judged = judged.map_or("no mark".into(), |score| format!("{score:.2}"));
        format!("Your teacher set this mark, where the judge gave {judged}. The reason: {reason}")
    }));
    lines.extend(marks.summary.iter().cloned());
    lines.extend(marks.chosen.iter().map(|file| format!("The bot was taken to be {file}.")));
    let cause = marks.cause.iter().filter(|_| marks.summary.is_empty());
    lines.extend(cause.map(|cause| format!("Why: {cause}.")));
    lines.join("\n")
}
