//! One student's feedback, as text and as a page.
//!
//! It is made from the marks' totals and their `Lesson`. The details of the marked tests, and the
//! cause that the teacher sees, must stay out of it, since they give the secret positions away.

mod board;
mod page;

use itertools::Itertools;
use serde::Serialize;

pub use page::page;

use super::lesson::{Example, Lesson};
use super::marks::{Marks, Section};
use crate::text::{listed, one_line, quoted};
use crate::verdict::MOST_MOVES_SPELT;

const ABOUT_EXAMPLES: &str = "These examples come from practice tests, which earn no marks. Your mark comes from other positions of the same kind.";
const ABOUT_COMMANDS: &str =
    "If you have sylver-judge, run its commands in a folder with the files that you handed in.";
const MOST_IMPORTS_NAMED: usize = 10;

/// Everything that the student is told. The text and the page both show it.
#[derive(Serialize)]
struct Feedback<'a> {
    name: &'a str,
    mark: String,
    /// What the teacher has added or taken off.
    adjustments: Vec<String>,
    sections: Vec<SectionRow<'a>>,
    problems: &'a [String],
    next_step: Option<&'a str>,
    notes: Vec<String>,
    about_examples: Vec<&'static str>,
    examples: Vec<ShownExample<'a>>,
}

#[derive(Serialize)]
struct SectionRow<'a> {
    name: &'a str,
    marks: String,
    tests: String,
}

#[derive(Serialize)]
struct ShownExample<'a> {
    #[serde(flatten)]
    example: &'a Example,
    /// The position, in sentences.
    setting: Vec<String>,
    /// How to call the bot on this position, with nothing installed.
    call: Option<String>,
}

/// Writes "19 of 25 checks passed".
pub fn tests_passed(section: &Section) -> String {
    let passed = section.tests.iter().filter(|test| test.credit == 1.0).count();
    let what = match &*section.name {
        "puzzles" => "puzzles solved",
        "games" => "games won",
        _ => "checks passed",
    };
    format!("{passed} of {} {what}", section.tests.len())
}

impl<'a> Feedback<'a> {
    fn of(marks: &'a Marks) -> Feedback<'a> {
        let lesson = marks.lesson.as_ref();
        let examples = lesson.map_or(&[][..], |lesson| &lesson.examples);
        let about = [
            (examples.iter().any(|it| it.position.is_some()), ABOUT_EXAMPLES),
            (examples.iter().any(|it| it.command.is_some()), ABOUT_COMMANDS),
        ];
        let row = |section: &'a Section| SectionRow {
            name: &section.name,
            marks: format!("{:.2} of {:.2}", section.score, section.max),
            tests: tests_passed(section),
        };
        Feedback {
            name: &marks.bot,
            mark: match (marks.score, marks.judged_score()) {
                (Some(score), _) => format!("{score:.2} of 100"),
                (None, Some(judged)) => {
                    format!("no total yet, but your bot has earned {judged:.2}")
                }
                (None, None) => "no mark yet, which is not a mark of 0".into(),
            },
            adjustments: marks.adjustments(),
            sections: marks.sections.iter().map(row).collect(),
            problems: lesson.map_or(&[], |lesson| &lesson.problems),
            next_step: lesson.and_then(|lesson| lesson.next_step.as_deref()),
            notes: notes(marks, lesson),
            about_examples: about
                .into_iter()
                .filter_map(|(is_due, text)| is_due.then_some(text))
                .collect(),
            examples: examples.iter().map(ShownExample::of).collect(),
        }
    }

    fn opening(&self) -> Vec<String> {
        [vec![format!("{}: {}", self.name, self.mark)], self.adjustments.clone()].concat()
    }
}

fn notes(marks: &Marks, lesson: Option<&Lesson>) -> Vec<String> {
    let mut notes = Vec::from_iter(lesson.and_then(Lesson::full_marks_line));
    if let imports @ [_, ..] = &marks.unlisted_imports[..] {
        let imports = imports.iter().take(MOST_IMPORTS_NAMED).join("; ");
        notes.push(format!("Your bot imports what this assignment does not allow: {imports}."));
    }
    if lesson.is_none() && !marks.sections.is_empty() {
        notes.push(
            "An earlier version of the judge marked this work, so there are no examples.".into(),
        );
    }
    let chosen = marks.chosen.iter().map(|file| one_line(file, 200));
    notes.extend(chosen.map(|file| format!("The file that was marked is {file}.")));
    notes.extend(lesson.iter().flat_map(|lesson| lesson.notes.clone()));
    notes
}

impl<'a> ShownExample<'a> {
    fn of(example: &'a Example) -> ShownExample<'a> {
        let Some(moves) = &example.position else {
            return ShownExample { example, setting: Vec::new(), call: None };
        };
        let mut setting = vec![match moves[..] {
            [] => "Your bot had the first move of the game.".into(),
            _ => format!(
                "The numbers named so far were {}, and it was your bot's turn.",
                listed(moves)
            ),
        }];
        let legal = board::all_legal_moves(moves, example.cap);
        setting.extend(
            legal.iter().map(|it| format!("The legal moves were {}.", it.iter().join(", "))),
        );
        let call =
            legal.map(|legal| format!("nextMove({moves:?}, {legal:?}, {:?})", example.clock));
        ShownExample { example, setting, call: call.filter(|_| moves.len() <= MOST_MOVES_SPELT) }
    }

    fn text(&self, number: usize) -> String {
        let Example { title, story, traceback, command, link, .. } = self.example;
        let mut lines =
            [&[format!("Example {number}: {title}")][..], &self.setting, story].concat();
        lines.extend(traceback.iter().map(|text| quoted(text).trim_end().to_owned()));
        lines.extend(link.iter().map(|link| format!("Play it in your browser: {link}")));
        lines.extend(self.call.iter().map(|call| {
            format!("Try it in Python (if your bot is a class, put myBot(). in front): {call}")
        }));
        lines.extend(command.iter().map(|command| format!("Try it with the judge:\n  {command}")));
        lines.join("\n")
    }
}

/// The whole of feedback.txt. Canvas gives both files the name of the student's own upload.
pub fn text_file(marks: &Marks) -> String {
    let has_boards =
        marks.lesson.iter().flat_map(|it| &it.examples).any(|it| it.position.is_some());
    let pointer = "\nfeedback.html shows these examples on a board. If you got it under another name, rename it to feedback.html and open it in a browser.\n";
    text(marks) + if has_boards { pointer } else { "" }
}

pub fn text(marks: &Marks) -> String {
    let feedback = Feedback::of(marks);
    let rows = feedback
        .sections
        .iter()
        .map(|it| format!("  {:<10} {:>16}   {}", it.name, it.marks, it.tests));
    let under = |heading: &str, lines: Vec<String>| match lines.is_empty() {
        true => lines,
        false => [vec![heading.to_owned()], lines].concat(),
    };
    let mut parts = vec![
        feedback.opening(),
        rows.collect(),
        under("What went wrong", feedback.problems.iter().map(|it| format!("- {it}")).collect()),
        under("What to do next", feedback.next_step.map(String::from).into_iter().collect()),
        feedback.notes.clone(),
    ];
    parts.push(feedback.about_examples.iter().map(|&it| it.into()).collect());
    parts.extend((1..).zip(&feedback.examples).map(|(number, it)| vec![it.text(number)]));
    parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n").join("\n")
}

/// The mark, the main problem and the next step, for a comment in a gradebook.
pub fn summary(marks: &Marks) -> String {
    let feedback = Feedback::of(marks);
    let main = feedback.problems.first().or(feedback.notes.first()).cloned();
    let next = marks.lesson.as_ref().and_then(Lesson::next_step_line);
    feedback.opening().into_iter().chain(main).chain(next).join("\n")
}
