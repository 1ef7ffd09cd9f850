//! One student's row in the table, and the feedback, code and games that it leads to.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use super::failures;
use super::spread::Part;
use crate::grading::{GradingFolder, Marks, feedback};
use crate::record::{Record, Seat};
use crate::store::Copies;
use crate::submission::lexer::with_plain_newlines;
use crate::text::{json_for_script, printable, shortened};

const MOST_FAILURES: usize = 10;
const MOST_MOVES: usize = 100;
const LONGEST_DETAIL: usize = 2000;
const LONGEST_OUTPUT: usize = 300;
const MOST_BYTES_OF_CODE: usize = 200_000;

#[derive(Serialize)]
pub struct Student {
    name: String,
    id: Option<String>,
    score: Option<String>,
    parts: Vec<Option<String>>,
    /// Says whether the mark was set by hand or has a penalty.
    flags: Vec<&'static str>,
    pub failures: Vec<String>,
    /// The `Details`, as JSON that may stand inside a script element.
    details: String,
}

/// One student's data for report.js, which declares the same fields.
#[derive(Serialize)]
struct Details<'a> {
    name: &'a str,
    feedback: String,
    /// The student's folder, from the page's. It is `None` for somebody who submitted nothing.
    folder: Option<String>,
    files: Vec<(String, String)>,
    tests: Vec<TestRow<'a>>,
    /// Whether the code or the games did not fit.
    is_cut: bool,
}

#[derive(Serialize)]
struct TestRow<'a> {
    name: &'a str,
    credit: f64,
    #[serde(skip_serializing_if = "String::is_empty")]
    detail: String,
    game: Option<Game<'a>>,
}

#[derive(Serialize)]
struct Game<'a> {
    id: u64,
    cap: u32,
    seat: usize,
    opening: &'a [u32],
    moves: &'a [u32],
    length: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
}

/// A group's members share games that carry only one of their names.
fn seat_in(record: &Record, marks: &Marks) -> Seat {
    let likeness = |&seat: &Seat| {
        let is_same_bot = record.bot(seat).is_some_and(|bot| bot.identity == marks.identity);
        (is_same_bot, record.names()[seat] == marks.bot, seat == Seat::First)
    };
    Seat::BOTH.into_iter().max_by_key(likeness).unwrap_or(Seat::First)
}

impl Student {
    /// The details take at most about `room` bytes.
    pub fn of(
        marks: &Marks,
        parts: &[Part],
        (folder, copies): (&GradingFolder, &Copies),
        room: usize,
    ) -> Student {
        // A group's member with a mark of their own has no folder.
        let owner = marks.group.as_ref().unwrap_or(&marks.bot);
        let games = folder.games_of(owner);
        let failures = games.iter().filter_map(|it| failures::name_of(it, seat_in(it, marks)));
        let imports = marks.unlisted_imports.iter();
        let imports =
            imports.map(|it| format!("imports {}, which the rubric does not allow", it.module));
        let (files, is_cut) = copies.code_of(owner, &marks.identity, MOST_BYTES_OF_CODE);
        let details = Details {
            name: &marks.bot,
            feedback: feedback::text(marks),
            folder: folder.folder_name_of(owner),
            files: files.iter().map(|(name, code)| (printable(name), as_lines(code))).collect(),
            tests: test_rows(marks, &games),
            is_cut,
        };
        let shown = |score: Option<f64>| score.map(|score| format!("{score:.2}"));
        let flags = [
            (marks.overridden.is_some(), "set by you"),
            (marks.penalty.as_ref().is_some_and(|it| it.marks > 0.0), "late"),
        ];
        Student {
            name: marks.bot.clone(),
            id: marks.student.as_ref().map(|student| student.id.clone()),
            score: shown(marks.score),
            parts: parts.iter().map(|part| shown(part.score_in(marks))).collect(),
            flags: flags.into_iter().filter_map(|(holds, flag)| holds.then_some(flag)).collect(),
            failures: failures.unique().take(MOST_FAILURES).chain(imports).collect(),
            details: details.within(room),
        }
    }
}

/// Makes code safe to show, and keeps its line numbers.
pub fn as_lines(code: &str) -> String {
    printable(&with_plain_newlines(code))
}

fn test_rows<'a>(marks: &'a Marks, games: &'a [Record]) -> Vec<TestRow<'a>> {
    let by_id: HashMap<u64, &Record> = games.iter().map(|game| (game.id, game)).collect();
    let game = |record: &'a Record| {
        let seat = seat_in(record, marks);
        let output = record.bot(seat).map_or("", |bot| &bot.output);
        Game {
            id: record.id,
            cap: record.rules.max_move,
            seat: seat.into(),
            opening: &record.opening,
            moves: &record.moves[..record.moves.len().min(MOST_MOVES)],
            length: record.moves.len(),
            output: printable(&shortened(output, LONGEST_OUTPUT)),
        }
    };
    let tests = marks.sections.iter().flat_map(|section| &section.tests);
    let rows = tests.map(|test| TestRow {
        name: &test.name,
        credit: test.credit,
        detail: printable(&shortened(&test.detail, LONGEST_DETAIL)),
        game: test.game.and_then(|id| by_id.get(&id).copied()).map(game),
    });
    rows.collect()
}

impl Details<'_> {
    /// Leaves out the games, and then the code, until it fits.
    fn within(mut self, room: usize) -> String {
        loop {
            let json = serde_json::to_string(&self).expect("the details are plain data");
            if json.len() <= room || (self.tests.is_empty() && self.files.is_empty()) {
                return json_for_script(&json);
            }
            if std::mem::take(&mut self.tests).is_empty() {
                self.files.clear();
            }
            self.is_cut = true;
        }
    }
}
