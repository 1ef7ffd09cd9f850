//! The marks that a teacher sets by hand, from a small table in the grading's folder.

use std::collections::HashMap;

use itertools::Itertools;

use super::sheet::{Sheet, number, plain_id};
use crate::submission::folded;
use crate::text::{decoded, one_line};

pub const EMPTY_OVERRIDES: &str = "student,mark out of 100,reason\n";
const LONGEST_REASON: usize = 2000;

pub struct Override {
    /// An id, or a name in the results.
    student: String,
    pub score: f64,
    pub reason: String,
}

fn column_of(heading: &str) -> Option<usize> {
    let first_word = heading.split(' ').next()?;
    let synonyms =
        [["student", "id", "bot"], ["mark", "score", "grade"], ["reason", "why", "comment"]];
    synonyms.iter().position(|words| words.contains(&first_word))
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Override>, String> {
    if decoded(bytes).trim().is_empty() {
        return Ok(Vec::new());
    }
    let lacks_header =
        || format!("it lacks its header. Put this line first: {}", EMPTY_OVERRIDES.trim());
    let sheet =
        Sheet::read(bytes, |heading| column_of(heading).is_some()).ok_or_else(lacks_header)?;
    let headings = sheet.headings();
    let find = |wanted| headings.iter().position(|heading| column_of(heading) == Some(wanted));
    let [Some(student), Some(mark), Some(reason)] = [0, 1, 2].map(find) else {
        return Err(lacks_header());
    };
    let rows = sheet
        .body()
        .filter(|&row| (0..sheet.width(row)).any(|column| !sheet.cell(row, column).is_empty()));
    let read = |row| {
        // Whoever types a row by hand puts no quotes around a reason with a comma in it.
        let last = if reason + 1 == headings.len() { sheet.width(row) } else { reason + 1 };
        let parts =
            (reason..last).map(|column| sheet.raw(row, column)).filter(|part| !part.is_empty());
        let reason = parts.collect_vec().join(&char::from(sheet.delimiter).to_string());
        let (student, mark) = (one_line(&sheet.cell(row, student), 200), sheet.cell(row, mark));
        let score =
            number(mark.trim_end_matches('%')).filter(|score| (0.0..=100.0).contains(score));
        let is_split_mark =
            last > headings.len() && number(&sheet.cell(row, headings.len() - 1)).is_some();
        match score {
            None => Err(format!(
                "the mark of {student} is \"{}\". Give one from 0 to 100",
                one_line(&mark, 40)
            )),
            Some(_) if is_split_mark => Err(format!(
                "the mark of {student} seems to have a decimal comma. Write it with a point"
            )),
            Some(_) if reason.trim().is_empty() => Err(format!(
                "the mark of {student} has no reason. Add one: it goes into their feedback"
            )),
            Some(score) => Ok(Override {
                student,
                score,
                reason: one_line(&reason.split_whitespace().join(" "), LONGEST_REASON),
            }),
        }
    };
    rows.map(read).collect()
}

/// Gives each override by its student's name. `class` has the names, each with its id if any.
pub fn assign(
    overrides: Vec<Override>,
    class: &[(String, Option<String>)],
) -> Result<HashMap<String, Override>, String> {
    let by_id =
        class.iter().filter_map(|(name, id)| Some((plain_id(id.as_ref()?), name))).into_group_map();
    let by_name = class.iter().map(|(name, _)| (folded(name), name)).into_group_map();
    let mut assigned = HashMap::new();
    for one in overrides {
        let student = one.student.clone();
        let names = by_id.get(&plain_id(&student)).or(by_name.get(&folded(&student)));
        let mut names = names.cloned().unwrap_or_default();
        if names.contains(&&student) {
            names = vec![&student];
        }
        match names[..] {
            [name] if assigned.insert(name.clone(), one).is_none() => {}
            [_] => return Err(format!("{student} has two rows. Remove one")),
            [] => {
                return Err(format!(
                    "nobody here has the id or the name \"{student}\". Give one that the results show"
                ));
            }
            _ => {
                return Err(format!(
                    "{student} could be {}. Give that name",
                    names.iter().join(" or ")
                ));
            }
        }
    }
    Ok(assigned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(String, f64, String)>, String> {
        let class = [("Zoë".into(), Some("007".into())), ("bob".into(), None)];
        let assigned = assign(parse(text.as_bytes())?, &class)?.into_iter();
        Ok(assigned
            .map(|(name, one)| (name, one.score, one.reason))
            .sorted_by_key(|one| one.0.clone())
            .collect())
    }

    #[test]
    fn a_table_is_read_as_typed_or_as_saved() {
        let wanted =
            [("Zoë".into(), 85.5, "ill, with a note".into()), ("bob".into(), 0.0, "late".into())];
        let typed = format!("{EMPTY_OVERRIDES}7, 85.5, ill, with a note\n\nBob,0,late");
        let saved = "\u{feff}Appeals;;\r\nReason;Student;Mark\r\nill, with a note;zoë;85,5 %\r\n;;\r\nlate;bob;0\r\n";
        assert_eq!([read(&typed).unwrap(), read(saved).unwrap()], [wanted.clone(), wanted]);
    }

    #[test]
    fn a_wrong_row_is_refused_by_name() {
        for (rows, cause) in [
            ("bob,101,x", "mark of bob is \"101\""),
            ("bob,5,", "no reason"),
            ("bob,8,5,x", "decimal comma"),
            ("eve,5,x", "the name \"eve\""),
            ("7,5,x\nZoë,6,y", "two rows"),
        ] {
            let refusal = read(&format!("{EMPTY_OVERRIDES}{rows}")).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
        assert!(read("bob,5,x").unwrap_err().contains("lacks its header"));
    }
}
