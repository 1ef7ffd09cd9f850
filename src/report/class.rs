//! A class in words: a row for each student.

use itertools::Itertools;

use super::table::table;
use crate::grading::{Marks, Moved};
use crate::text::{counted, one_line, signed};

type Column<'a> = (&'a str, Vec<String>);

fn column<'a>(
    heading: &'a str,
    class: &[&Marks],
    cell: impl Fn(&Marks) -> Option<String>,
) -> Column<'a> {
    (heading, class.iter().map(|marks| cell(marks).unwrap_or_default()).collect())
}

fn shown(score: Option<f64>) -> String {
    score.map_or("-".into(), |score| format!("{score:.2}"))
}

fn scores<'a>(class: &[&'a Marks]) -> Vec<Column<'a>> {
    let sections = class.iter().map(|marks| &marks.sections).max_by_key(|sections| sections.len());
    let sections = sections.into_iter().flatten().enumerate().map(|(index, section)| {
        column(&section.name, class, |marks| {
            Some(shown(marks.sections.get(index).map(|section| section.score)))
        })
    });
    [column("score", class, |marks| Some(shown(marks.score)))].into_iter().chain(sections).collect()
}

fn causes<'a>(class: &[&Marks], longest: usize) -> Column<'a> {
    column("cause", class, |marks| {
        let cause = marks.cause.as_deref()?;
        // Where there is no mark, the advice at the end must not be cut off.
        let longest = if marks.sections.is_empty() { longest.max(1000) } else { longest };
        Some(one_line(cause.strip_prefix(&format!("{} ", marks.bot)).unwrap_or(cause), longest))
    })
}

/// Gives the columns of details, leaving out those that are empty for everybody.
fn details<'a>(class: &[&'a Marks]) -> Vec<Column<'a>> {
    let manual = class.iter().find_map(|marks| marks.manual.as_ref());
    let columns = [
        column("id", class, |marks| Some(marks.student.as_ref()?.id.clone())),
        column("late", class, |marks| marks.student.as_ref()?.late.then(|| "late".into())),
        column("chosen", class, |marks| marks.chosen.clone()),
        column("override", class, |marks| Some(marks.overridden.as_ref()?.reason.clone())),
        column(manual.map_or("", |it| &it.name), class, |marks| {
            Some(shown(marks.manual.as_ref()?.score))
        }),
        column("days late", class, |marks| Some(marks.penalty.as_ref()?.days.to_string())),
        column("penalty", class, |marks| Some(shown(Some(marks.penalty.as_ref()?.marks)))),
    ];
    columns.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect()
}

fn as_rows<'a>(class: &[&Marks], columns: Vec<Column<'a>>) -> (Vec<&'a str>, Vec<Vec<String>>) {
    let names = column("bot", class, |marks| Some(marks.bot.clone()));
    let (header, columns): (Vec<_>, Vec<_>) = [names].into_iter().chain(columns).unzip();
    let row = |row: usize| columns.iter().map(|cells| cells[row].clone()).collect();
    (header, (0..class.len()).map(row).collect())
}

/// The details come last, so that the other columns keep their places.
pub fn csv(class: &[&Marks]) -> Vec<u8> {
    let (header, rows) =
        as_rows(class, [scores(class), vec![causes(class, 1000)], details(class)].concat());
    super::csv::table(&header, rows)
}

pub fn marks_table(class: &[&Marks]) -> String {
    let causes = causes(class, if class.len() == 1 { 1000 } else { 70 });
    let (header, rows) = as_rows(class, [scores(class), details(class), vec![causes]].concat());
    table(&header, rows)
}

pub fn listing(class: &[&Marks]) -> String {
    let entry = column("entry", class, |marks| {
        Some(one_line(marks.chosen.as_ref().or(marks.identity.entry.as_ref())?, 200))
    });
    let details = details(class).into_iter().filter(|(heading, _)| *heading != "chosen");
    let (header, rows) = as_rows(class, details.chain([entry, causes(class, 1000)]).collect());
    table(&header, rows)
}

pub fn moved(moved: &[Moved]) -> String {
    if moved.is_empty() {
        return "\nNo mark changed.\n".into();
    }
    let row = |Moved { bot, before, after }: &Moved| {
        let change = before.zip(*after).map(|(before, after)| signed(after - before, 2));
        vec![bot.clone(), shown(*before), shown(*after), change.unwrap_or_default()]
    };
    let table = table(&["bot", "before", "after", "change"], moved.iter().map(row).collect());
    let count = counted(moved.len(), "mark");
    format!(
        "\n{count} changed. Each student's old marks are in their folder, under earlier/.\n{table}"
    )
}

/// Gives one warning for all the modules that the rubric does not allow.
pub fn unlisted_imports(class: &[Marks]) -> Option<String> {
    let pairs = class.iter().flat_map(|marks| {
        marks.unlisted_imports.iter().map(move |import| (&import.module, &marks.bot))
    });
    let lines = pairs.into_group_map().into_iter().sorted();
    let lines =
        lines.map(|(module, names)| format!("\n  {module}: {}", names.iter().join("; "))).join("");
    (!lines.is_empty()).then(|| format!(
        "these students import modules that the rubric does not list:{lines}\n\
        That costs them marks only if the module is not installed. To take marks off, use overrides.csv"
    ))
}

/// Says who keeps `--pass` from passing, if anybody does.
pub fn shortfall(class: &[Marks], pass: f64) -> Option<String> {
    let counts = class.iter().counts_by(|marks| marks.reaches(pass));
    let below = counts
        .get(&Some(false))
        .map(|it| format!("{} scored below --pass", counted(it, "submission")));
    let open = counts.get(&None).map(|it| {
        format!("--pass cannot be decided for {} with no total yet", counted(it, "submission"))
    });
    below.into_iter().chain(open).reduce(|below, open| format!("{below}, and {open}"))
}

/// Gives one warning for all that this machine lacks.
pub fn unmet_needs(needs: &[(&String, Vec<&String>)]) -> Option<String> {
    let lines =
        needs.iter().map(|(need, names)| format!("\n  {need}: {}", names.iter().join("; ")));
    (!needs.is_empty()).then(|| format!(
        "these students have no mark yet, since their bots need something that is not installed on this machine:{}\n\
        Install it or choose another --python, and run this again with their submissions, or with --regrade. If they forgot a file of their own or may not use it, set their mark in overrides.csv",
        lines.format("")
    ))
}
