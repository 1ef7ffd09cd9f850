//! The headings that gradebooks and rosters give to the columns that say who a student is.

use itertools::Itertools;

use super::sheet::Sheet;

/// The kinds of id, in the order in which a typed one is tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IdKind {
    /// Canvas's user id.
    Id,
    /// Moodle's participant number, which holds for one assignment.
    Participant,
    Login,
    /// The student number that the university gives.
    Number,
    Email,
}

const WHOLE_NAMES: [&str; 4] = ["student", "name", "full name", "student name"];
const PARTS_OF_NAMES: [&str; 7] =
    ["first name", "firstname", "given name", "last name", "lastname", "surname", "family name"];

pub fn kind_of(heading: &str) -> Option<IdKind> {
    Some(match heading {
        "id" => IdKind::Id,
        "username" | "user name" | "login" | "login id" | "sis login id" => IdKind::Login,
        "sid" | "student id" | "student number" | "sis user id" | "id number" => IdKind::Number,
        "integration id" | "orgdefinedid" | "org defined id" => IdKind::Number,
        _ if heading.starts_with("identif") && !heading.contains(' ') => IdKind::Participant,
        "email" | "e-mail" | "email address" | "e-mail address" => IdKind::Email,
        _ => return None,
    })
}

pub fn is_name(heading: &str) -> bool {
    WHOLE_NAMES.contains(&heading) || PARTS_OF_NAMES.contains(&heading)
}

pub fn is_group(heading: &str) -> bool {
    ["group", "group name", "team", "team name"].contains(&heading)
}

pub fn is_personal(heading: &str) -> bool {
    kind_of(heading).is_some() || is_name(heading) || is_group(heading)
}

/// Gives the columns of ids, with the most telling kind first.
pub fn id_columns(headings: &[String]) -> Vec<(IdKind, usize)> {
    let columns = headings.iter().enumerate();
    columns.filter_map(|(column, heading)| Some((kind_of(heading)?, column))).sorted().collect()
}

/// Gives the column of whole names, or else the columns of their parts.
pub fn name_columns(headings: &[String]) -> Vec<usize> {
    let parts = headings.iter().positions(|it| PARTS_OF_NAMES.contains(&&**it)).collect_vec();
    let whole = headings.iter().rposition(|it| WHOLE_NAMES.contains(&&**it));
    whole.filter(|_| parts.len() < 2).map_or(parts, |column| vec![column])
}

pub fn name_in(sheet: &Sheet, row: usize, columns: &[usize]) -> String {
    columns.iter().map(|&column| sheet.cell(row, column)).join(" ").trim().to_owned()
}
