//! Finds which column of overrides.csv holds what, and what its marks are out of.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::Assignment;
use crate::class::headings::is_personal;
use crate::class::sheet::{Sheet, number, plain};
use crate::submission::pattern;
use crate::text::one_line;

/// Matches "out of 20", "/20", "max 20", "(20)", "0-20" and "20 points".
static MAXIMUM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\bof|/|\bmax(?:imum)?[.:]?|\b0 ?(?:-|–|to)) ?(\d[\d.,]*)|[(\[](\d[\d.,]*)[)\]]|(\d[\d.,]*) ?(?:points|pts|marks)",
    )
});
static LOOSE_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\d"));

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Column {
    Student,
    Override,
    Reason,
    Manual,
    Comment,
    Extension,
    HandedIn,
}

/// The words that a heading may start with.
const FIRST_WORDS: [(Column, &str); 7] = [
    (Column::Student, "student id bot"),
    (Column::Override, "mark score grade override"),
    (Column::Reason, "reason why"),
    (Column::Manual, "manual report"),
    (Column::Comment, "comment"),
    (Column::Extension, "extension extended extra due deadline"),
    (Column::HandedIn, "handed hand submitted received"),
];

pub(super) fn by_first_word(heading: &str) -> Option<Column> {
    let first = heading.split(|c: char| !c.is_alphabetic()).next()?.trim_end_matches('s');
    FIRST_WORDS.iter().find(|(_, words)| words.split(' ').contains(&first)).map(|it| it.0)
}

fn has_words(heading: &str, words: &str) -> bool {
    let spaced =
        |text: &str| format!(" {} ", plain(&text.replace(|c: char| !c.is_alphanumeric(), " ")));
    spaced(heading).contains(&spaced(words))
}

pub fn column_of(heading: &str, assignment: &Assignment) -> Option<Column> {
    let is_about_part = assignment.manual.as_ref().is_some_and(|part| {
        [&part.heading(), "manual", "report"].iter().any(|name| has_words(heading, name))
    });
    let is_remark = ["comment", "comments", "feedback"].iter().any(|it| has_words(heading, it));
    match by_first_word(heading) {
        _ if is_about_part && is_remark => Some(Column::Comment),
        None | Some(Column::Override) if is_about_part => Some(Column::Manual),
        column => column,
    }
}

pub struct Columns {
    pub places: HashMap<Column, usize>,
    /// What the overrides are out of.
    pub override_maximum: f64,
    pub manual_maximum: f64,
    /// What the teacher should know about how the headings were understood.
    pub warnings: Vec<String>,
}

impl Columns {
    pub fn of(sheet: &Sheet, assignment: &Assignment) -> Result<Columns, String> {
        let headings = sheet.headings();
        let shown = |place: usize| format!("\"{}\"", one_line(&headings[place], 80));
        let is_filled = |place: usize| sheet.filled_cells(place).next().is_some();
        let (mut places, mut warnings) = (HashMap::new(), Vec::new());
        for (place, heading) in headings.iter().enumerate() {
            let mut ignore = |why: &str| {
                let warning = format!("the column {} is not used, since {why}", shown(place));
                warnings.extend(is_filled(place).then_some(warning));
            };
            match column_of(heading, assignment) {
                Some(Column::Manual) if assignment.manual.is_none() => ignore(
                    "the rubric has no [manual] weight. To count it, add a weight to the rubric and run with --regrade",
                ),
                Some(Column::Extension | Column::HandedIn) if !assignment.has_due_date => ignore(
                    "the rubric has no [late] section. To set a due date, add that section and run with --regrade",
                ),
                Some(column @ (Column::Student | Column::Reason | Column::Comment)) => {
                    places.entry(column).or_insert(place);
                }
                Some(column) => {
                    if let Some(other) = places.insert(column, place) {
                        let [a, b] = [other, place].map(shown);
                        return Err(format!(
                            "both {a} and {b} could hold the same thing. Remove one of them"
                        ));
                    }
                }
                None if assignment.has_due_date
                    && !is_personal(heading)
                    && !heading.starts_with("note") =>
                {
                    ignore(
                        "its heading is not known. Rename it to \"extension\" or \"handed in\", or to \"notes\" if it is only for you",
                    )
                }
                None => {}
            }
        }
        if !places.contains_key(&Column::Reason)
            && let Some(place) = places.remove(&Column::Comment)
        {
            places.insert(Column::Reason, place);
        }

        let unclear = |place: usize, name: &str| {
            let heading = shown(place);
            format!(
                "it is not clear what {heading} is out of. Write that heading like \"{name} out of 20\""
            )
        };
        let mut columns =
            Columns { places, override_maximum: 100.0, manual_maximum: 0.0, warnings };
        if let Some(&place) = columns.places.get(&Column::Override) {
            let stated = maximum_in(&headings[place], &sheet.title());
            columns.override_maximum =
                stated.ok_or_else(|| unclear(place, "mark"))?.unwrap_or(100.0);
        }
        if let Some((&place, part)) =
            columns.places.get(&Column::Manual).zip(assignment.manual.as_ref())
        {
            let name = part.heading();
            let heading = headings[place].replace(&plain(&name), "");
            let stated = maximum_in(&heading, "").ok_or_else(|| unclear(place, &name))?;
            let stated = stated.or(heading.contains('%').then_some(100.0));
            let has_bare_number = sheet.filled_cells(place).any(|it| !it.contains(['/', '%']));
            if stated.is_none() && has_bare_number && part.marks != part.weight {
                // Nobody marks out of 16.67, so the teacher has another maximum in mind.
                if part.marks.fract() != 0.0 {
                    return Err(unclear(place, &name));
                }
                columns.warnings.push(format!(
                    "the column {} is assumed to be out of {}, which is that part's share of the 100 marks. To confirm that, write its heading like \"{name} out of {1}\"",
                    shown(place),
                    part.marks
                ));
            }
            columns.manual_maximum = stated.unwrap_or(part.marks);
        }
        Ok(columns)
    }
}

/// Gives `Some(None)` if no maximum is stated, and `None` if the heading is unclear.
fn maximum_in(heading: &str, title: &str) -> Option<Option<f64>> {
    let in_title = || MAXIMUM.captures(&title[title.find("out of")?..]);
    match MAXIMUM.captures(heading).or_else(in_title) {
        Some(found) => {
            number(found.iter().skip(1).flatten().next()?.as_str().trim_end_matches(['.', ',']))
                .filter(|&maximum| maximum > 0.0)
                .map(Some)
        }
        None => (!LOOSE_NUMBER.is_match(heading)).then_some(None),
    }
}
