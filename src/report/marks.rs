//! Marks as rows for the class, and as feedback for one student.

use crate::grading::{Marks, Section};
use crate::text::{counted, joined, one_line, quoted};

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
        joined(accounts, "")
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
        joined(sections, "")
    )
}
