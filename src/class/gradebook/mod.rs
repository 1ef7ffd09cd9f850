//! A teacher's gradebook, as their system exports it, with one column to fill.

mod column;
mod people;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Account;
use super::sheet::Sheet;
use crate::text::{counted, one_line};
use people::People;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Target {
    pub column: String,
    /// What full marks are worth, where the gradebook does not say.
    pub points: Option<f64>,
}

pub struct Gradebook {
    sheet: Sheet,
    people: People,
    column: usize,
    pub points: f64,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// The names in the gradebook that have no submission.
    pub absent: Vec<String>,
    /// The submissions that it has no row for.
    pub unknown: Vec<String>,
    /// The names whose row several submissions claim with different marks. It is left alone.
    pub contested: Vec<String>,
}

impl Gradebook {
    pub fn read(bytes: &[u8], target: &Target) -> Result<Gradebook, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err("it is a workbook. Save it as CSV".into());
        }
        let sheet = Sheet::read(bytes, people::is_heading).ok_or(
            "it has no column of ids, such as ID, Identifier, Username or SID. Give the CSV that your system exports",
        )?;
        let people = People::of(&sheet)?;
        let column = column::find(&sheet, &people, &target.column)?;
        let points = target.points.map_or_else(|| column::points(&sheet, &people, column), Ok)?;
        Ok(Gradebook { sheet, people, column, points })
    }

    pub fn column_name(&self) -> String {
        self.sheet.heading_as_written(self.column)
    }

    pub fn are_one(&self, a: &Account, b: &Account) -> bool {
        let rows = self.people.rows_of(a);
        !rows.is_empty() && rows == self.people.rows_of(b)
    }

    /// Finds a typed student, under the id that the system's export of submissions would give.
    pub fn account_of(&self, typed: &Account) -> Option<Account> {
        self.people.rows_of(typed).first().map(|&row| self.people.account(&self.sheet, row))
    }

    /// Each student has a name in the results, an account and a score out of 100. One who has
    /// no account is looked up by that name.
    pub fn fill<'a>(
        &self,
        class: impl Iterator<Item = (&'a str, Option<&'a Account>, Option<f64>)>,
    ) -> Filled {
        let (mut scores, mut unknown) = (BTreeMap::<usize, Vec<f64>>::new(), Vec::new());
        for (name, account, score) in class {
            let account = account.cloned().unwrap_or_else(|| Account::new(name, name, None));
            let rows = self.people.rows_of(&account);
            if rows.is_empty() {
                unknown.push(labelled(name, &account.student.id));
            }
            rows.iter().for_each(|&row| scores.entry(row).or_default().extend(score));
        }
        let label = |row| {
            let student = self.people.account(&self.sheet, row).student;
            labelled(&student.name, &student.id)
        };
        let (mut sheet, mut count, mut contested) = (self.sheet.clone(), 0, Vec::new());
        let point = if column::has_decimal_commas(&sheet) { "," } else { "." };
        for (&row, scores) in scores.iter().filter(|(_, scores)| !scores.is_empty()) {
            if scores.iter().all_equal() {
                let points = format!("{:.2}", scores[0] * self.points / 100.0);
                sheet.set(row, self.column, &points.replace('.', point));
                count += 1;
            } else {
                contested.push(label(row));
            }
        }
        let absent = self.people.rows.iter().filter(|row| !scores.contains_key(row));
        let absent = absent.map(|&row| label(row)).collect();
        Filled { bytes: sheet.to_bytes(), count, absent, unknown, contested }
    }
}

impl Filled {
    /// Lists the students whose marks could not be written, with a line for each reason.
    pub fn unmatched(&self) -> Vec<String> {
        let kinds = [
            (&self.absent, "in the gradebook, with no submission, so the cell is as it was"),
            (
                &self.unknown,
                "not in the gradebook; say whose each is with --student, or export it again",
            ),
            (
                &self.contested,
                "with several submissions and different marks, so the cell is as it was; remove the wrong one's folder",
            ),
        ];
        let kinds = kinds.into_iter().filter(|(names, _)| !names.is_empty());
        let lines = kinds.map(|(names, why)| {
            format!("{} {why}: {}", counted(names.len(), "student"), names.join("; "))
        });
        lines.collect()
    }
}

fn labelled(name: &str, id: &str) -> String {
    one_line(&if name == id { name.into() } else { format!("{name} ({id})") }, 200)
}

#[cfg(test)]
mod tests;
