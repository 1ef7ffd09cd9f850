//! The marks that a teacher sets by hand, from a small table in the grading's folder.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::sheet::{Sheet, decimal, number};
use crate::submission::pattern;
use crate::text::{decoded, one_line};

pub const EMPTY_OVERRIDES: &str = "student,mark out of 100,reason\n";
const LONGEST_REASON: usize = 2000;

/// Matches "out of 20", "/20", "max 20", "(20)", "0-20" and "20 points".
static MAXIMUM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\bof|/|\bmax(?:imum)?[.:]?|\b0 ?(?:-|–|to)) ?(\d[\d.,]*)|[(\[](\d[\d.,]*)[)\]]|(\d[\d.,]*) ?(?:points|pts|marks)",
    )
});
static LOOSE_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\d"));

pub struct Override {
    /// An id, or a name in the results.
    pub student: String,
    /// The mark out of 100.
    pub score: f64,
    pub reason: String,
}

struct Table {
    sheet: Sheet,
    /// The columns of the student, the mark and the reason.
    columns: [usize; 3],
    width: usize,
    maximum: f64,
}

fn column_of(heading: &str) -> Option<usize> {
    let first_word = heading.split(|c: char| !c.is_alphabetic()).next()?.trim_end_matches('s');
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
    let score = |headings: &[String], _: Option<&_>| {
        headings.iter().filter_map(|heading| column_of(heading)).unique().count()
    };
    let sheet = Sheet::read(bytes, score)?.ok_or_else(lacks_header)?;
    let headings = sheet.headings();
    let all = |wanted| headings.iter().positions(move |it| column_of(it) == Some(wanted));
    let [Some(student), Some(mark), Some(reason)] = [0, 1, 2].map(|wanted| all(wanted).next())
    else {
        return Err(lacks_header());
    };
    if let Some(other) = all(1).nth(1) {
        let [a, b] = [mark, other].map(|column| one_line(&headings[column], 80));
        return Err(format!("both \"{a}\" and \"{b}\" could hold the marks. Remove one of them"));
    }
    let maximum = maximum_in(&headings[mark], &sheet.title()).ok_or_else(|| {
        format!(
            "it is not clear what \"{}\" is out of. Write that heading like \"mark out of 20\"",
            one_line(&headings[mark], 80)
        )
    })?;
    let table = Table { sheet, columns: [student, mark, reason], width: headings.len(), maximum };
    table.sheet.body().map(|row| table.read(row)).collect()
}

fn maximum_in(heading: &str, title: &str) -> Option<f64> {
    let in_title = || MAXIMUM.captures(&title[title.find("out of")?..]);
    match MAXIMUM.captures(heading).or_else(in_title) {
        Some(found) => {
            number(found.iter().skip(1).flatten().next()?.as_str().trim_end_matches(['.', ',']))
                .filter(|&maximum| maximum > 0.0)
        }
        None => (!LOOSE_NUMBER.is_match(heading)).then_some(100.0),
    }
}

impl Table {
    fn read(&self, row: usize) -> Result<Override, String> {
        let (sheet, [student, mark, reason]) = (&self.sheet, self.columns);
        let student = sheet.cell(row, student).lines().next().unwrap_or_default();
        let (student, mark) = (one_line(student, 200), sheet.cell(row, mark));
        let is_a_row = |line: &str| {
            let mut cells = line.split(sheet.delimiter).skip(1);
            cells.any(|cell| sheet.has_open_quote || decimal(cell.trim_matches('"')).is_some())
        };
        if sheet.continued_lines(row).any(is_a_row) {
            return Err(format!(
                "the row of {student} opens a quote (\") that runs on into the next row. Close the quote on the same line"
            ));
        }
        // Whoever types a row by hand puts no quotes around a reason with a comma in it.
        let last = if reason + 1 == self.width { sheet.width(row) } else { reason + 1 };
        let parts = (reason..last).map(|column| sheet.raw(row, column)).filter(|it| !it.is_empty());
        let reason = parts.collect_vec().join(&sheet.delimiter.to_string());
        let is_split_mark = last > self.width && decimal(sheet.cell(row, self.width - 1)).is_some();
        let refuse = |advice: String| {
            Err(format!("the mark of {student} is \"{}\". {advice}", one_line(mark, 40)))
        };
        match self.score_of(mark) {
            _ if mark.starts_with(['+', '-', '−']) => refuse(format!(
                "An override cannot add or take away marks. Give the whole mark, from 0 to {}",
                self.maximum
            )),
            None => refuse(format!("Give one number from 0 to {}", self.maximum)),
            Some(_) if is_split_mark => Err(format!(
                "the mark of {student} seems to have a decimal comma. Write it with a point"
            )),
            Some(_) if reason.trim().is_empty() => Err(format!(
                "the mark of {student} has no reason. Add one: it goes into their feedback"
            )),
            Some(score) => {
                let reason = one_line(&reason.split_whitespace().join(" "), LONGEST_REASON);
                Ok(Override { student, score, reason })
            }
        }
    }

    /// Reads "17", "85%" or "17/20", and gives it out of 100.
    fn score_of(&self, mark: &str) -> Option<f64> {
        let (points, maximum) = match (mark.strip_suffix('%'), mark.split_once('/')) {
            (Some(percent), _) => (decimal(percent)?, 100.0),
            (_, Some((points, maximum))) => (decimal(points)?, decimal(maximum)?),
            // Out of so many, 1,000 could be one mark or a thousand.
            _ if self.maximum >= 1000.0 => (decimal(mark).and(number(mark))?, self.maximum),
            _ => (decimal(mark)?, self.maximum),
        };
        let score = (points / maximum * 1e8).round() / 1e6;
        (0.0..=100.0).contains(&score).then_some(score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: impl AsRef<[u8]>) -> Result<Vec<(String, f64, String)>, String> {
        let rows = parse(text.as_ref())?.into_iter();
        Ok(rows.map(|one| (one.student, one.score, one.reason)).collect())
    }

    #[test]
    fn a_table_is_read_as_typed_or_as_saved() {
        let wanted = vec![
            ("Zoë".into(), 85.5, "ill, with a doctor’s note".into()),
            ("7".into(), 0.0, "très en retard".into()),
        ];
        let typed =
            format!("{EMPTY_OVERRIDES}Zoë, 85.5, ill, with a doctor’s note\n\n7,0,très en retard");
        let saved = "Appeals;;\r\nReason;Student;Mark\r\n\"ill,\nwith a doctor’s note\";Zoë;85,5 %\r\n;;\r\ntrès en retard;7;0\r\n";
        let utf16 = "\u{feff}".encode_utf16().chain(typed.encode_utf16());
        for bytes in [
            typed.clone().into_bytes(),
            format!("\u{feff}{saved}").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(saved).0.into(),
            utf16.flat_map(u16::to_le_bytes).collect(),
        ] {
            assert_eq!(read(bytes).unwrap(), wanted);
        }
        let russian = format!("{EMPTY_OVERRIDES}7,50,сдано после болезни");
        let russian = read(encoding_rs::WINDOWS_1251.encode(&russian).0).unwrap();
        assert_eq!(russian[0].2, "сдано после болезни");
    }

    #[test]
    fn a_mark_is_scaled_from_what_it_is_out_of() {
        for (header, mark, score) in [
            ("student,mark,reason", "33.333", 33.333),
            ("student,HW3 marks,mark HW3,reason", ",17", 17.0),
            ("student,Mark out of 20,reason", "17", 85.0),
            ("student,mark/20,reason", "17", 85.0),
            ("student,grade (20),reason", "17", 85.0),
            ("student,score (0-20),reason", "17", 85.0),
            ("student,marks [max. 12.5],reason", "5", 40.0),
            ("Marks out of 20,,\nstudent,mark,reason", "17", 85.0),
            ("student,mark out of 20,reason", "17%", 17.0),
            ("student,mark out of 100,reason", "17/20", 85.0),
        ] {
            assert_eq!(read(format!("{header}\n7,{mark},why")).unwrap()[0].1, score, "{header}");
        }
    }

    #[test]
    fn a_wrong_row_is_refused_by_name() {
        for (rows, cause) in [
            ("bob,101,x", "mark of bob is \"101\""),
            ("bob,8 5,x", "mark of bob is \"8 5\""),
            ("bob,8.5.1,x", "Give one number"),
            ("bob,5/0,x", "Give one number"),
            ("bob,+5,x", "cannot add or take away"),
            ("bob,-5,x", "cannot add or take away"),
            ("bob,5,", "no reason"),
            ("bob,8,5,x", "decimal comma"),
            ("bob,85,\"agreed\neve,0,copied\n", "the row of bob opens a quote"),
            ("bob,85,\"agreed\neve,none,copied\n", "the row of bob opens a quote"),
            ("bob,85,\"agreed\neve,0,\"copied\n", "the row of bob opens a quote"),
        ] {
            let refusal = read(format!("{EMPTY_OVERRIDES}{rows}")).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
        for (table, cause) in [
            ("bob,5,x", "lacks its header"),
            ("student,mark out of 20,reason\nbob,85,x", "from 0 to 20"),
            ("student,mark 20,reason\nbob,17,x", "not clear what \"mark 20\" is out of"),
            ("student,score,mark,reason\nbob,1,2,x", "both \"score\" and \"mark\""),
        ] {
            let refusal = read(table).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
