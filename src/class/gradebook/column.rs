//! The column that a teacher means, and what it is marked out of.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::Gradebook;
use super::people::People;
use crate::class::headings::is_personal;
use crate::class::sheet::{Sheet, number, plain};
use crate::submission::pattern;
use crate::text::one_line;

/// What Canvas, Blackboard and Brightspace add to an assignment's title.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r" ?(?:\(\d+\)|(?:\[[^\[]*\])? ?\| ?\d+|\[total pts[^\[]*\]|points grade(?: <.*>)?)$")
});
static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:\[total pts: |<numeric maxpoints: ?)([\d.,]+)(?:(?: score)?\]|>| \w+:)")
});
static CANVAS_ID: LazyLock<Regex> = LazyLock::new(|| pattern(r"\(\d+\)$"));
static OTHER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:|sections?|status|availability|last access|root account|marker|grade can be changed|feedback comments|online text|last modified.*|end-of-line indicator)$| (?:weighted grade|scheme symbol|numerator|denominator)(?: <.*>)?$|(?:^| - )(?:maximum grade|max points|submission (?:id|time)|lateness.*)$|total pts: up to",
    )
});
static DECIMAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+([.,])(?:\d\d?|\d{4,})$"));

/// The whole heading wins, then the whole title, then whole words, then any part.
pub fn find(sheet: &Sheet, people: &People, typed: &str) -> Result<usize, String> {
    let (headings, wanted) = (sheet.headings(), plain(typed));
    let is_computed = |column| {
        points_row(sheet, people).is_some_and(|row| sheet.cell(row, column).starts_with('('))
    };
    let holds_marks = |&column: &usize| {
        people.worksheet.as_ref().and_then(|it| it.grade).is_none_or(|(grade, _)| grade == column)
            && !is_personal(&headings[column])
            && !OTHER.is_match(&headings[column])
            && !is_computed(column)
    };
    let choices = (0..headings.len()).filter(holds_marks).collect_vec();
    let words = |text: &str| format!(" {} ", text.replace(|c: char| !c.is_alphanumeric(), " "));
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|heading| heading == wanted,
        &|heading| TAG.replace(heading, "") == wanted,
        &|heading| words(heading).contains(&words(&wanted)),
        // A search for HW1 must not match HW10.
        &|heading| {
            heading.match_indices(&wanted).any(|(at, _)| {
                let is_digit = |c: char| c.is_ascii_digit();
                !(wanted.ends_with(is_digit) && heading[at + wanted.len()..].starts_with(is_digit))
            })
        },
    ];
    let matches = tests.iter().map(|test| {
        choices.iter().copied().filter(|&column| test(&headings[column])).collect_vec()
    });
    let line = |&it: &usize| format!("\n  | {}", one_line(sheet.heading_as_written(it), 200));
    let listed = |columns: &[usize]| columns.iter().map(line).join("");
    let typed = one_line(typed, 200);
    let found = matches.into_iter().find(|columns| !columns.is_empty() && !wanted.is_empty());
    match &found.unwrap_or_default()[..] {
        [only] => Ok(*only),
        [] if choices.is_empty() => {
            Err("it has no column for marks. Create the assignment in your course system, and export the gradebook again".into())
        }
        [] if wanted.is_empty() && people.worksheet.is_some() && choices.len() == 1 => {
            Ok(choices[0])
        }
        [] if wanted.is_empty() => {
            Err(format!("add --column with one of these:{}", listed(&choices)))
        }
        [] => Err(format!(
            "--column {typed} matches none of its columns. Choose from:{}",
            listed(&choices)
        )),
        several => Err(format!(
            "--column {typed} matches several columns. Give one of them in full:{}",
            listed(several)
        )),
    }
}

/// Finds Canvas's "Points Possible" row, whose label is indented in every language.
fn points_row(sheet: &Sheet, people: &People) -> Option<usize> {
    let mut rows = sheet.body().take(10).filter(|row| people.rows.binary_search(row).is_err());
    rows.find(|&row| {
        (0..sheet.width(row)).map(|column| sheet.raw(row, column)).any(|label| {
            plain(label) == "points possible"
                || (label.starts_with("    ") && !label.trim().is_empty())
        })
    })
}

pub fn is_canvas_style(book: &Gradebook) -> bool {
    points_row(&book.sheet, &book.people).is_some() || CANVAS_ID.is_match(book.column_name())
}

pub fn points(&Gradebook { ref sheet, ref people, column, .. }: &Gradebook) -> Result<f64, String> {
    let headings = sheet.headings();
    let heading = &headings[column];
    let beside = [format!("{heading} - max points"), "max points".into(), "maximum grade".into()];
    let beside =
        beside.iter().find_map(|wanted| headings.iter().position(|heading| heading == wanted));
    let beside = people.worksheet.as_ref().and_then(|it| Some(it.grade?.1)).or(beside);
    let stated = match (points_row(sheet, people), TOTAL.captures(heading), beside) {
        // Blackboard groups thousands with a comma.
        (_, Some(total), _) if total[1].ends_with(",000") => Some(total[1].replace(',', "")),
        (_, Some(total), _) => Some(total[1].to_owned()),
        (Some(row), ..) => Some(sheet.cell(row, column).to_owned()),
        (.., Some(beside)) => sheet.filled_cells(beside).next().map(String::from),
        _ => None,
    };
    let stated = stated.unwrap_or_default();
    number(&stated).filter(|&points| points > 0.0 && points.is_finite()).ok_or_else(|| {
        let name = one_line(sheet.heading_as_written(column), 200);
        match stated.as_str() {
            "" => format!("it does not say what {name} is marked out of. Add --points N"),
            stated => format!(
                "it is not clear that {name} is out of \"{}\" points. Add --points N",
                one_line(stated, 40)
            ),
        }
    })
}

/// Follows the sheet's other numbers. If it has none, semicolons imply decimal commas.
pub fn has_decimal_commas(sheet: &Sheet) -> bool {
    let headings = sheet.headings();
    let columns = (0..headings.len()).filter(|&column| !is_personal(&headings[column]));
    let mut cells =
        sheet.body().cartesian_product(columns).map(|(row, column)| sheet.cell(row, column));
    cells
        .find_map(|cell| Some(&DECIMAL.captures(cell)?[1] == ","))
        .unwrap_or(sheet.delimiter == ';')
}
