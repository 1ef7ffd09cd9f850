//! A teacher's gradebook, as their system exports it, with one column to fill.

mod cell;
mod column;
mod comment;
mod fill;
mod import;
mod people;
mod times;
mod warnings;
mod worksheet;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub use fill::{Claim, Filled, Filling, History};
pub use times::WorksheetTimes;

use super::Account;
use super::headings::kind_of;
use super::sheet::Sheet;
use people::People;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// It is empty if the teacher has not said. A Moodle worksheet has only one.
    pub column: String,
    /// What full marks are worth, where the gradebook does not say.
    pub points: Option<f64>,
}

pub struct Gradebook {
    sheet: Sheet,
    people: People,
    column: usize,
    times: HashMap<usize, WorksheetTimes>,
    pub points: f64,
}

impl Gradebook {
    pub fn read(bytes: &[u8], target: &Target) -> Result<Gradebook, String> {
        let sheet = Sheet::read(bytes, |headings, below| {
            let ids = headings.iter().filter(|heading| kind_of(heading).is_some()).count();
            ids + usize::from(worksheet::may_be_header(headings, below))
        });
        let sheet = sheet?.ok_or(
            "it has no column of ids, such as ID, Identifier, Username or SID. Pass the CSV file that your course system exports",
        )?;
        let people = People::of(&sheet)?;
        let column = column::find(&sheet, &people, &target.column)?;
        let times = times::by_row(&sheet, &people);
        let mut book = Gradebook { sheet, people, column, times, points: 0.0 };
        book.points = target.points.map_or_else(|| column::points(&book), Ok)?;
        Ok(book)
    }

    pub fn column_name(&self) -> &str {
        self.sheet.heading_as_written(self.column)
    }

    pub(super) fn meet(&mut self, class: &[&Account]) {
        self.people.meet(class);
    }

    pub(super) fn is_group(&self, account: &Account) -> bool {
        self.people.is_group(account)
    }

    pub(super) fn rows_of(&self, account: &Account) -> Vec<usize> {
        self.people.rows_of(account)
    }

    /// Gives the student in a row, under the id that the system's export of submissions would give.
    pub(super) fn account_in(&self, row: usize) -> &Account {
        &self.people.accounts[&row]
    }

    pub(super) fn rows(&self) -> &[usize] {
        &self.people.rows
    }

    pub(super) fn times_in(&self, row: usize) -> WorksheetTimes {
        self.times.get(&row).copied().unwrap_or_default()
    }

    /// Gives the column of Moodle's feedback comments.
    pub fn comments_column(&self) -> Option<usize> {
        self.people.worksheet.as_ref()?.comments
    }

    pub(super) fn row_named(&self, name: &str) -> Option<usize> {
        self.people.row_named(name)
    }

    pub(super) fn members_of(&self, group: &str) -> Vec<usize> {
        self.people.members_of(group)
    }

    pub(super) fn first_account(&self) -> &Account {
        self.account_in(self.people.rows[0])
    }

    pub(super) fn has_names(&self) -> bool {
        !self.people.name_columns.is_empty()
    }
}

#[cfg(test)]
mod tests;
