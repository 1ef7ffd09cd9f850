//! overrides.csv in a grading's folder: reads what the teacher has entered, and offers a table to fill.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::class::overrides::{self, Assignment};
use crate::class::{Lists, Named, Overrides};
use crate::error::{Blame, Result};
use crate::rules::Bytes;
use crate::store::files::{read_file, write_whole};
use crate::store::{COPIES, OVERRIDES_FILE};

const LARGEST_TABLE: Bytes = Bytes(16 << 20);
/// A copy of the last table that was offered, which shows whether the teacher has touched it.
const OFFERED: &str = "offered.csv";

/// Gives the entries, and warnings about the table.
pub fn read(
    out: &Path,
    assignment: &Assignment,
    lists: &Lists,
    class: &[Named],
) -> Result<(Overrides, Vec<String>)> {
    let path = out.join(OVERRIDES_FILE);
    let text = if path.exists() { read_file(&path, LARGEST_TABLE)? } else { Vec::new() };
    let read = overrides::parse(&text, assignment).and_then(|table| {
        let warnings = table.warnings.iter().map(|it| format!("in {}, {it}", path.display()));
        Ok((lists.assign(table.entries, class)?, warnings.collect()))
    });
    read.or_input(|| format!("{} is wrong", path.display()))
}

/// Writes an empty table, unless there is one that the teacher has made or changed.
pub fn offer(out: &Path, assignment: &Assignment, class: &[Named]) -> Result<()> {
    let has_ids = class.iter().any(|(_, account)| account.is_some());
    if !has_ids && assignment.manual.is_none() && !assignment.has_due_date {
        return Ok(());
    }
    let people = class.iter().filter_map(|&(_, account)| account.filter(|it| !it.is_group));
    let id_counts = people.map(|account| &account.student.id).counts();
    let rows = class.iter().map(|&(name, account)| {
        let id = account.filter(|it| !it.is_group).map(|it| &it.student.id);
        (
            id.filter(|id| id_counts[id] == 1).map_or(name, String::as_str).to_owned(),
            name.to_owned(),
        )
    });
    let table = overrides::template(assignment, &rows.collect_vec());
    let plain = overrides::template(&Assignment::default(), &[]);
    let (path, copy) = (out.join(OVERRIDES_FILE), out.join(COPIES).join(OFFERED));
    let is_untouched = |old: Vec<u8>| old == plain || fs::read(&copy).is_ok_and(|it| it == old);
    if path.exists() && !fs::read(&path).is_ok_and(|old| old != table && is_untouched(old)) {
        return Ok(());
    }
    write_whole(&path, &table)?;
    if table == plain { Ok(()) } else { write_whole(&copy, &table) }
}
