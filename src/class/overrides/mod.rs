//! What a teacher enters by hand, in a small table in the grading's folder: overrides, the marks of
//! their own part, extensions, and the times at which work was handed in.

mod columns;
mod row;

use itertools::Itertools;

use super::Moment;
use super::sheet::{Sheet, as_csv, plain};
use crate::text::{decoded, defused};
use columns::{Column, Columns, by_first_word, column_of};

const FIRST_HEADINGS: [&str; 3] = ["student", "mark out of 100", "reason"];

/// What the rubric lets the table hold, beyond overrides.
#[derive(Default)]
pub struct Assignment {
    pub manual: Option<ManualPart>,
    pub has_due_date: bool,
}

pub struct ManualPart {
    pub name: String,
    pub weight: f64,
    /// How many of the 100 marks this part is worth.
    pub marks: f64,
}

impl ManualPart {
    /// Gives its name, unless a column with that name would be taken for another.
    pub fn heading(&self) -> String {
        let is_free = by_first_word(&plain(&self.name)).is_none_or(|it| it == Column::Manual);
        let is_word = self.name.starts_with(char::is_alphabetic) && plain(&self.name) != "name";
        if is_free && is_word { self.name.clone() } else { "manual".into() }
    }

    /// Gives a heading with a maximum that a teacher can mark out of.
    pub fn full_heading(&self) -> String {
        let maximum =
            [self.marks, self.weight].into_iter().find(|it| it.fract() == 0.0 && *it >= 5.0);
        format!("{} out of {}", self.heading(), maximum.unwrap_or(100.0))
    }
}

#[derive(Clone)]
pub struct Override {
    /// The mark out of 100.
    pub score: f64,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extension {
    Minutes(i64),
    Until(Moment),
}

/// All that the teacher has entered for one student or group.
#[derive(Clone, Default)]
pub struct Entry {
    /// An id, or a name in the results.
    pub student: String,
    pub set: Option<Override>,
    /// The mark of the teacher's part, as a percentage of that part.
    pub manual: Option<f64>,
    pub comment: Option<String>,
    pub extension: Option<Extension>,
    pub handed_in: Option<Moment>,
}

impl Entry {
    fn filled(&self) -> [bool; 4] {
        [
            self.set.is_some(),
            self.manual.is_some(),
            self.extension.is_some(),
            self.handed_in.is_some(),
        ]
    }

    /// Whether this entry and `other` both have a value in the same column.
    pub fn clashes_with(&self, other: &Entry) -> bool {
        self.filled().into_iter().zip(other.filled()).any(|(own, theirs)| own && theirs)
    }

    /// Takes from `other` whatever this entry leaves empty.
    pub fn or(self, other: Entry) -> Entry {
        Entry {
            student: self.student,
            set: self.set.or(other.set),
            comment: if self.manual.is_some() { self.comment } else { other.comment },
            manual: self.manual.or(other.manual),
            extension: self.extension.or(other.extension),
            handed_in: self.handed_in.or(other.handed_in),
        }
    }
}

#[derive(Default)]
pub struct Table {
    /// Rows with nothing filled in are left out.
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
}

pub fn parse(bytes: &[u8], assignment: &Assignment) -> Result<Table, String> {
    if decoded(bytes).trim().is_empty() {
        return Ok(Table::default());
    }
    let lacks_header = || {
        let header = decoded(&template(assignment, &[]));
        format!("it has no header row. Put this line first: {}", header.trim())
    };
    let score = |headings: &[String], _: Option<&_>| {
        let known =
            headings.iter().filter_map(|it| column_of(it, assignment)).unique().collect_vec();
        if known.contains(&Column::Student) { known.len() - 1 } else { 0 }
    };
    let sheet = Sheet::read(bytes, score)?.ok_or_else(lacks_header)?;
    let columns = Columns::of(&sheet, assignment)?;
    let entries = sheet.body().map(|row| row::read(&sheet, row, &columns, assignment));
    Ok(Table { entries: entries.flatten_ok().try_collect()?, warnings: columns.warnings })
}

/// Gives a table to fill. `class` holds each student's id and name, which get a row if the teacher marks a part.
pub fn template(assignment: &Assignment, class: &[(String, String)]) -> Vec<u8> {
    let mut header = FIRST_HEADINGS.map(String::from).to_vec();
    if let Some(part) = &assignment.manual {
        header.extend([part.full_heading(), format!("{} comment", part.heading())]);
    }
    if assignment.has_due_date {
        header.extend(["extension".into(), "handed in".into()]);
    }
    let mut rows = Vec::new();
    if assignment.manual.is_some() {
        let blanks = || vec![String::new(); header.len() - 1];
        rows.extend(
            class
                .iter()
                .map(|(id, name)| [vec![defused(id)], blanks(), vec![defused(name)]].concat()),
        );
        header.push("name".into());
    }
    let text = as_csv([header].into_iter().chain(rows), b',');
    // Without this mark, Excel takes the file to be in the machine's code page.
    [if text.is_ascii() { "" } else { "\u{feff}" }.as_bytes(), &text].concat()
}

#[cfg(test)]
mod tests;
