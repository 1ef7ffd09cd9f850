//! Whose each row of a gradebook is. Ids of different kinds are never compared: one student's
//! number in Canvas may be another's at the registrar's.

use std::collections::HashMap;

use itertools::Itertools;

use crate::class::sheet::{Sheet, plain_id};
use crate::class::{Account, System};
use crate::submission::folded;
use crate::text::one_line;

/// The kinds of id, in the order in which a typed one is tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Kind {
    /// Canvas's user id.
    Id,
    /// Moodle's participant number, which holds for one assignment.
    Participant,
    Login,
    /// The student number that the university gives.
    Number,
    Email,
    Group,
}

const NAME_HEADINGS: [&str; 9] = [
    "student",
    "name",
    "full name",
    "student name",
    "first name",
    "firstname",
    "last name",
    "lastname",
    "surname",
];

fn kind_of(heading: &str) -> Option<Kind> {
    Some(match heading {
        "id" => Kind::Id,
        "username" | "user name" | "login" | "login id" | "sis login id" => Kind::Login,
        "sid" | "student id" | "sis user id" | "id number" | "integration id" => Kind::Number,
        "group" => Kind::Group,
        _ if heading.starts_with("identif") && !heading.contains(' ') => Kind::Participant,
        "email" | "e-mail" | "email address" | "e-mail address" => Kind::Email,
        _ => return None,
    })
}

pub fn is_heading(heading: &str) -> bool {
    kind_of(heading).is_some_and(|kind| kind != Kind::Group)
}

pub fn is_personal(heading: &str) -> bool {
    kind_of(heading).is_some() || NAME_HEADINGS.contains(&heading)
}

#[derive(Default)]
pub struct People {
    pub rows: Vec<usize>,
    columns: Vec<(Kind, usize)>,
    by_id: HashMap<(Kind, String), Vec<usize>>,
    /// The same ids exactly as they are written, so that 007 and 7 differ.
    by_exact_id: HashMap<(Kind, String), Vec<usize>>,
}

/// Gives 501 for "Participant 501", in any language.
fn participant(cell: &str) -> &str {
    &cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
}

/// Canvas drops the spaces and the case of a group's name, and Moodle its underscores.
fn squashed(name: &str) -> String {
    folded(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

impl People {
    pub fn of(sheet: &Sheet) -> Result<People, String> {
        let headings = sheet.headings();
        let kinds = headings
            .iter()
            .enumerate()
            .filter_map(|(column, heading)| Some((kind_of(heading)?, column)));
        let mut columns = kinds.sorted().collect_vec();
        // In German, Moodle's column is called ID too.
        let is_moodles = |column| {
            sheet.body().take(5).any(|row| sheet.cell(row, column).starts_with(char::is_alphabetic))
        };
        columns.extend(
            (columns.first() == Some(&(Kind::Id, 0)) && is_moodles(0))
                .then_some((Kind::Participant, 0)),
        );
        let mut people = People { columns, ..People::default() };
        for row in sheet.body() {
            let mut is_somebodys = false;
            for &(kind, column) in &people.columns {
                let cell = sheet.cell(row, column);
                let id = match kind {
                    Kind::Participant => participant(&cell).to_owned(),
                    Kind::Group => squashed(&cell),
                    _ => cell.clone(),
                };
                if id.is_empty() || cell == sheet.heading_as_written(column) {
                    continue;
                }
                is_somebodys = true;
                people.by_id.entry((kind, plain_id(&id))).or_default().push(row);
                people.by_exact_id.entry((kind, id)).or_default().push(row);
            }
            // Its cells have shifted under other headings, so a mark would land in the wrong
            // column.
            if is_somebodys
                && (headings.len()..sheet.width(row))
                    .any(|column| !sheet.cell(row, column).is_empty())
            {
                return Err(format!(
                    "the row of {} has more cells than the header. Put quotes around a cell that holds a comma",
                    one_line(&sheet.cell(row, 0), 80)
                ));
            }
            people.rows.extend(is_somebodys.then_some(row));
        }
        if people.rows.is_empty() {
            Err("it lists no student. Export it again".into())
        } else {
            Ok(people)
        }
    }

    /// A group has several rows.
    pub fn rows_of(&self, account: &Account) -> &[usize] {
        use Kind::*;
        let (id, group) = (account.student.id.as_str(), squashed(&account.student.name));
        let email = account.email.as_deref().unwrap_or_default();
        let login = email.split('@').next().unwrap_or_default();
        let has_numbers = self.columns.iter().any(|(kind, _)| *kind == Number);
        let keys = match account.system {
            // Their exports give a group's name with one member's id, or with the group's own.
            Some(System::Canvas) => vec![(Group, &*group), (Id, id)],
            Some(System::Moodle) => vec![(Group, &*group), (Participant, id), (Id, id)],
            Some(System::Blackboard) => vec![(Login, id), (Id, id), (Group, &*group)],
            Some(System::Gradescope) => {
                let last = if has_numbers { Number } else { Id };
                vec![(Number, id), (Email, email), (Login, email), (Login, login), (last, id)]
            }
            None => [Id, Participant, Login, Number, Email].map(|kind| (kind, id)).into(),
        };
        let is_foreign = |kind| {
            kind == Id
                && has_numbers
                && matches!(account.system, Some(System::Moodle | System::Blackboard))
        };
        let rows = |(kind, id): (Kind, &str)| {
            self.by_exact_id.get(&(kind, id.to_owned())).or(self.by_id.get(&(kind, plain_id(id))))
        };
        keys.into_iter()
            .filter(|&(kind, _)| !is_foreign(kind))
            .find_map(rows)
            .map_or(&[], Vec::as_slice)
    }

    pub fn account(&self, sheet: &Sheet, row: usize) -> Account {
        let is_moodles = self.columns.iter().any(|(kind, _)| *kind == Kind::Participant);
        let ids = self.columns.iter().map(|&(_, column)| sheet.cell(row, column));
        let id = ids.into_iter().find(|id| !id.is_empty()).unwrap_or_default();
        let id = if is_moodles { participant(&id) } else { &id };
        let headings = sheet.headings().into_iter().enumerate();
        let names = headings.filter(|(_, heading)| NAME_HEADINGS.contains(&&**heading));
        let name = names.map(|(column, _)| sheet.cell(row, column)).join(" ");
        Account::new(if name.trim().is_empty() { id } else { &name }, id, None)
    }
}
