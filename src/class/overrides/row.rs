//! Reads one row of overrides.csv.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::columns::{Column, Columns};
use super::{Assignment, Entry, Extension, Override};
use crate::class::Moment;
use crate::class::sheet::{Sheet, decimal, number};
use crate::submission::pattern;
use crate::text::one_line;

const LONGEST_REMARK: usize = 2000;
const LONGEST_EXTENSION_IN_DAYS: f64 = 366.0;

static LENGTH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([-+]?) ?(\d+(?:[.,]\d\d?)?) ?(|d|days?|h|hrs?|hours?|w|weeks?)$"));

/// Gives `None` for a row with nothing filled in.
pub fn read(
    sheet: &Sheet,
    row: usize,
    columns: &Columns,
    assignment: &Assignment,
) -> Result<Option<Entry>, String> {
    let place = |column| columns.places.get(&column).copied();
    let cell = |column| Some(sheet.cell(row, place(column)?)).filter(|it| !it.is_empty());
    let student =
        one_line(cell(Column::Student).and_then(|it| it.lines().next()).unwrap_or_default(), 200);
    let is_a_row = |line: &str| {
        let mut cells = line.split(sheet.delimiter).skip(1);
        cells.any(|cell| sheet.has_open_quote || decimal(cell.trim_matches('"')).is_some())
    };
    if sheet.continued_lines(row).any(is_a_row) {
        return Err(format!(
            "the row of {student} opens a quote (\") that is not closed before the next row. Close the quote on the same line"
        ));
    }
    // Whoever types a row by hand puts no quotes around a last cell with a comma in it.
    let last = sheet.header_width() - 1;
    let remark = |column| {
        let first = place(column)?;
        let end = if first == last { sheet.width(row) } else { first + 1 };
        let parts = (first..end).map(|it| sheet.raw(row, it)).filter(|it| !it.is_empty());
        let text = parts.collect_vec().join(&sheet.delimiter.to_string());
        Some(one_line(&text.split_whitespace().join(" "), LONGEST_REMARK))
            .filter(|it| !it.is_empty())
    };
    let is_remark = |at| [Column::Reason, Column::Comment].map(place).contains(&Some(at));
    let score = |column, what: &str, maximum| {
        let Some((text, at)) = cell(column).zip(place(column)) else { return Ok(None) };
        let refuse =
            |advice| format!("the {what} of {student} is \"{}\". {advice}", one_line(text, 40));
        if text.starts_with(['+', '-', '−']) {
            return Err(refuse(format!(
                "It cannot add or take away marks. Give the whole mark, from 0 to {maximum}"
            )));
        }
        let score = percentage(text, maximum)
            .ok_or_else(|| refuse(format!("Give one number from 0 to {maximum}")))?;
        let is_split = sheet.delimiter == ','
            && is_remark(at + 1)
            && decimal(sheet.cell(row, at + 1)).is_some()
            && (column == Column::Manual || sheet.width(row) > last + 1);
        match is_split {
            true => Err(format!(
                "the {what} of {student} seems to have a decimal comma. Write it with a point"
            )),
            false => Ok(Some(score)),
        }
    };
    let part = assignment.manual.as_ref().map(|part| part.heading());
    let set = score(Column::Override, "mark", columns.override_maximum)?;
    let manual = score(
        Column::Manual,
        &format!("{} mark", part.as_deref().unwrap_or_default()),
        columns.manual_maximum,
    )?;
    let has_only_overrides = part.is_none() && !assignment.has_due_date;
    if sheet.is_too_wide(row) && !is_remark(last) && !has_only_overrides {
        return Err(format!(
            "the row of {student} has more cells than the header. Put quotes around a cell that holds a comma"
        ));
    }
    let wrong = |what: &str, text: &str, why| {
        format!("the {what} of {student} is \"{}\", which {why}", one_line(text, 60))
    };
    let extension = cell(Column::Extension).zip(place(Column::Extension)).map(|(text, at)| {
        extension(text, sheet.heading_as_written(at)).map_err(|why| wrong("extension", text, why))
    });
    let handed_in = cell(Column::HandedIn)
        .map(|text| Moment::typed(text).map_err(|why| wrong("hand-in time", text, why)));
    let (extension, handed_in) = (extension.transpose()?, handed_in.transpose()?);

    let (mut reason, comment) = (remark(Column::Reason), remark(Column::Comment));
    let set = set.map(|score| reason.take().map(|reason| Override { score, reason }));
    let set = set.map(|set| {
        set.ok_or_else(|| {
            let or_move = part
                .as_ref()
                .map(|it| format!(". If it is only for your part, move it to the column \"{it}\""));
            format!(
                "the mark of {student} has no reason. Add one: it goes into their feedback{}",
                or_move.unwrap_or_default()
            )
        })
    });
    // The reason for an extension is no comment on the teacher's part.
    let comment = comment.or(reason.clone().filter(|_| extension.is_none() && handed_in.is_none()));
    let entry = Entry { student, set: set.transpose()?, manual, comment, extension, handed_in };
    match (entry.filled().contains(&true), &entry.student) {
        (true, student) if student.is_empty() => {
            Err("one of its rows has no student. Put their id in the student column".into())
        }
        (true, _) => Ok(Some(entry)),
        // The row may belong to a column that the rubric no longer uses, which has its own warning.
        (false, student) if reason.is_some() && columns.warnings.is_empty() => Err(format!(
            "the row of {student} has a reason but no mark. Add the mark, or remove the row"
        )),
        (false, _) => Ok(None),
    }
}

/// Reads "17", "85%" or "17/20", and gives it out of 100.
fn percentage(mark: &str, maximum: f64) -> Option<f64> {
    let (points, maximum) = match (mark.strip_suffix('%'), mark.split_once('/')) {
        (Some(percent), _) => (decimal(percent)?, 100.0),
        (_, Some((points, maximum))) => (decimal(points)?, decimal(maximum)?),
        // Out of so many, 1,000 could be one mark or a thousand.
        _ if maximum >= 1000.0 => (decimal(mark).and(number(mark))?, maximum),
        _ => (decimal(mark)?, maximum),
    };
    let score = (points / maximum * 1e8).round() / 1e6;
    (0.0..=100.0).contains(&score).then_some(score)
}

/// A number with no unit is in days, unless the heading names another unit.
fn extension(text: &str, heading: &str) -> Result<Extension, String> {
    let (lower, heading) = (text.to_lowercase(), heading.to_lowercase());
    let Some((_, [sign, length, unit])) = LENGTH.captures(&lower).map(|it| it.extract()) else {
        let or_days = |why| format!("{why}, or give a number of days");
        return Moment::typed(text).map(Extension::Until).map_err(or_days);
    };
    let in_heading = ["hour", "week"].into_iter().find(|unit| heading.contains(unit));
    let days_in_unit = match unit.chars().chain(in_heading.unwrap_or("day").chars()).next() {
        Some('h') => 1.0 / 24.0,
        Some('w') => 7.0,
        _ => 1.0,
    };
    let days = decimal(length).map(|length| length * days_in_unit);
    let days = days.filter(|&days| sign != "-" && days <= LONGEST_EXTENSION_IN_DAYS);
    days.map(|days| Extension::Minutes((days * 24.0 * 60.0).round() as i64)).ok_or_else(|| {
        format!(
            "is not from 0 to {LONGEST_EXTENSION_IN_DAYS} days. Give the days, or the new due date"
        )
    })
}
