//! The first lines of a student's feedback: where most marks went, and what to try next.

use itertools::{Itertools, join};

use super::exam::{ExamResult, SectionResult, Test, TestResult};
use crate::check::Problem;
use crate::text::{counted, listed, shortened};
use crate::verdict::{of_failed_cells, of_loss};

pub fn summary(result: &ExamResult) -> Vec<String> {
    let cells =
        result.games().find_map(|game| of_failed_cells(game.record.failed_cells(game.seat)));
    lost_marks(result).into_iter().chain(cells.map(|sentence| sentence + ".")).collect()
}

fn lost_marks(result: &ExamResult) -> Vec<String> {
    let lost = |section: &SectionResult| section.max - section.score();
    let sections = result.sections.iter().filter(|section| lost(section) > 0.005);
    let sections = sections.sorted_by(|a, b| lost(b).total_cmp(&lost(a))).collect_vec();
    let forfeits = result.games().filter(|game| game.forfeit().is_some()).collect_vec();
    let first = forfeits.first().and_then(|game| of_loss(&game.record, game.seat));
    let never_loaded = result.never_loaded();
    let mut lines = Vec::new();
    if let Some(first) = &first {
        lines.push(match never_loaded {
            true => format!("No test could be played: {}.", shortened(&first.what, 400)),
            false => format!(
                "It forfeited {}. In the first, {}.",
                counted(forfeits.len(), "game"),
                shortened(&first.what, 400)
            ),
        });
    }
    for section in sections.iter().filter(|_| !never_loaded) {
        let (lost, name) = (lost(section), section.name);
        lines.push(format!("It lost {lost:.2} marks in {name}: {}.", reason(section)));
    }
    let advice = match (first, sections.first().and_then(|section| failed(section).next())) {
        (Some(first), _) => {
            format!("{}. Then run `sylver-judge check` on the bot until it passes", first.advice)
        }
        (None, Some(test)) => advice(test),
        (None, None) => return vec!["Every test earned full marks.".into()],
    };
    lines.push(format!("Try next: {advice}."));
    lines
}

fn failed(section: &SectionResult) -> impl Iterator<Item = &Test> {
    section.tests.iter().filter(|test| test.credit < 1.0).map(|TestResult { test, .. }| test)
}

fn reason(section: &SectionResult) -> String {
    let (count, all) = (failed(section).count(), section.tests.len());
    match failed(section).next() {
        Some(Test::Puzzle { puzzle, .. }) => format!(
            "it missed the winning move in {count} of {all} positions, first in {{{}}}",
            listed(puzzle.opening.moves())
        ),
        Some(Test::Scenario { name, .. }) => {
            format!("{count} of {all} checks did not pass, first \"{name}\"")
        }
        _ => {
            let rivals = failed(section).filter_map(|test| match test {
                Test::Game { rival, .. } => Some(rival),
                _ => None,
            });
            let losses =
                rivals.dedup_with_count().map(|(count, rival)| format!("{count} against {rival}"));
            format!("it did not win {count} of {all} games ({})", join(losses, ", "))
        }
    }
}

fn advice(first_failure: &Test) -> String {
    match first_failure {
        Test::Puzzle { puzzle, .. } => format!(
            "When few numbers are left, try each move and each reply to the end, and remember the positions seen. `sylver-judge solve {} --explain` shows the first that it missed",
            join(puzzle.opening.moves(), " ")
        ),
        Test::Scenario { check: Some(check), .. } if check.problem == Some(Problem::NamedOne) => {
            "Never name 1 while another number is legal. `sylver-judge check` on the bot shows where it does".into()
        }
        Test::Scenario { .. } => "Run `sylver-judge check --strict` on the bot, and fix what it warns of".into(),
        Test::Game { rival, .. } => format!(
            "Start with the games against {rival}: `sylver-judge review games.jsonl --bot {}` shows the move that threw each away",
 shell_words::quote(rival)
        ),
    }
}
