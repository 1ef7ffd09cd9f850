//! Marks in words: as they are stored, as rows for the class, and as feedback for one student.

use std::collections::HashSet;

use itertools::join;

use super::cause::{sentence, worded};
use super::checks::CheckReport;
use super::game::replay_command;
use crate::grading::{ExamResult, HOPELESS_AFTER, Marks, Section, Test, TestMark, TestResult};
use crate::player::Entrant;
use crate::record::Record;
use crate::text::{counted, listed, one_line, quoted};

fn to_hundredths(marks: f64) -> f64 {
    (marks * 100.0).round() / 100.0
}

/// The marks in words, and the games behind them under the ids that the marks give.
/// `flags` are those that a command which reproduces one needs, beyond the rules.
pub fn of_result(student: &Entrant, result: &ExamResult, flags: &[String]) -> (Marks, Vec<Record>) {
    let (mut marks, mut games, mut shown) = (Marks::blank(student), Vec::new(), HashSet::new());
    for section in &result.sections {
        let mut tests = Vec::new();
        for &TestResult { ref test, credit } in &section.tests {
            let mut detail =
                if credit < 1.0 { why_marks_were_lost(test, flags) } else { String::new() };
            // A check gives its own.
            let traceback = test
                .game()
                .filter(|_| !matches!(test, Test::Scenario { .. }))
                .and_then(|game| game.traceback());
            if let Some(traceback) = traceback.filter(|&traceback| shown.insert(traceback)) {
                detail += &format!("\n{}", traceback.trim_end());
            }
            let id = games.len() as u64 + 1;
            games.extend(test.game().map(|game| worded(Record { id, ..game.record.clone() })));
            let (game, time) =
                (test.game().map(|_| id), test.game().map_or(0.0, |game| game.time()));
            tests.push(TestMark { name: name_of(test), credit, detail, game, time });
        }
        let [score, max] = [section.score(), section.max].map(to_hundredths);
        marks.sections.push(Section { name: section.name.into(), score, max, tests });
    }
    marks.score =
        Some(to_hundredths(marks.sections.iter().map(|section| section.score).sum()).min(100.0));
    marks.cause =
        result.games().find(|game| game.forfeit().is_some()).map(|game| sentence(&game.record));
    (marks, games)
}

fn name_of(test: &Test) -> String {
    match test {
        Test::Scenario { name, .. } => (*name).into(),
        Test::Puzzle { number, puzzle, .. } => {
            format!("puzzle {number}, {{{}}}", listed(puzzle.opening.moves()))
        }
        Test::Game { number, rival, .. } => format!("game {number} against {rival}"),
    }
}

fn why_marks_were_lost(test: &Test, flags: &[String]) -> String {
    match test {
        Test::Scenario { fails_on_turn: Some(turn), .. } => format!(
            "This game ended before the bot's turn {turn}, which it failed in every game that got so far. Mend that to earn these marks."
        ),
        Test::Scenario { check: Some(check), .. } => CheckReport::of(check, flags).in_full(),
        Test::Puzzle { puzzle, game: Some(game), .. } => {
            let wins = join(&puzzle.answers, " or ");
            match game.record.moves.first() {
                Some(number) => format!("It named {number}, but only {wins} wins."),
                None => format!("{}. The winning move was {wins}.", sentence(&game.record)),
            }
        }
        Test::Game { game: Some(game), .. } => format!(
            "{}.\nMoves, from {}'s first: {}\nTo reproduce: {}",
            sentence(&game.record),
            game.record.first,
            listed(&game.record.moves),
            replay_command(&game.record, &game.arguments, flags)
        ),
        _ => format!(
            "Not played: the bot made no move in the first {HOPELESS_AFTER} tests of this section."
        ),
    }
}

/// The header and the rows, with causes cut to `longest_cause`.
pub fn rows(class: &[Marks], longest_cause: usize) -> (Vec<&str>, Vec<Vec<String>>) {
    let sections = class.iter().map(|marks| &marks.sections).max_by_key(|sections| sections.len());
    let names: Vec<&str> = sections.into_iter().flatten().map(|section| &*section.name).collect();
    let row = |marks: &Marks| {
        let scores =
            (0..names.len()).map(|index| marks.sections.get(index).map(|section| section.score));
        let scores = [marks.score]
            .into_iter()
            .chain(scores)
            .map(|score| score.map_or("-".into(), |score| format!("{score:.2}")));
        let cause = marks.cause.as_deref().unwrap_or_default();
        let cause = cause.strip_prefix(&marks.bot).unwrap_or(cause).trim_start();
        [marks.bot.clone()]
            .into_iter()
            .chain(scores)
            .chain([one_line(cause, longest_cause)])
            .collect()
    };
    let rows = class.iter().map(row).collect();
    ([&["bot", "score"], &names[..], &["cause"]].concat(), rows)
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
    format!(
        "{} of {} earned full marks.\n{}",
        section.tests.len() - lost.len(),
        counted(section.tests.len(), "test"),
        join(accounts, "")
    )
}

/// It never shows the run's seed, from which the next student's tests could be worked out.
pub fn feedback(marks: &Marks) -> String {
    let sections = marks.sections.iter().map(|section| {
        format!(
            "\n== {}: {:.2} of {:.2} ==\n{}",
            section.name,
            section.score,
            section.max,
            losses(section)
        )
    });
    let alone = match marks.file.ends_with(".py") {
        true => {
            "This file was marked without its neighbours. To reproduce a game, keep it alone in its folder.\n"
        }
        false => "",
    };
    format!(
        "{}: {:.2} of 100\nEach id below is a game in games.jsonl. `sylver-judge review` on that file shows the mistakes.\n{alone}{}",
        marks.bot,
        marks.score.unwrap_or_default(),
        join(sections, "")
    )
}
