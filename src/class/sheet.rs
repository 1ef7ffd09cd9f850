//! A table that a teacher keeps, read as a course system or a spreadsheet saves it.
//!
//! Excel saves CSV in the machine's code page without naming it, so `chardetng` finds the encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{ReaderBuilder, StringRecord, WriterBuilder};
use itertools::Itertools;

use crate::submission::lexer::with_plain_newlines;

const DELIMITERS: [u8; 4] = *b",;\t|";
const MOST_ROWS_ABOVE_HEADER: usize = 20;

pub struct Sheet {
    /// Empty rows are left out.
    rows: Vec<StringRecord>,
    header: usize,
    pub delimiter: char,
    /// Whether a quote is opened and never closed.
    pub has_open_quote: bool,
}

/// Writes rows of equal length as CSV. It does nothing about cells that look like formulas.
pub fn as_csv(rows: impl IntoIterator<Item = Vec<String>>, delimiter: u8) -> Vec<u8> {
    let mut writer = WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).expect("memory takes any write"));
    writer.into_inner().expect("memory takes any write")
}

impl Sheet {
    /// `score` says how much a row looks like the header, given its headings and the row below it.
    /// The first row with the highest score is the header, and a score of 0 rules a row out.
    pub fn read(
        bytes: &[u8],
        score: impl Fn(&[String], Option<&StringRecord>) -> usize,
    ) -> Result<Option<Sheet>, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err("it is a workbook. Save it as CSV".into());
        }
        // Excel on Windows saves a CSV in the machine's code page, and does not say which that is.
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        let text = with_plain_newlines(&text);
        let rows = |delimiter| {
            let mut reader = ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true);
            let rows = reader.from_reader(text.as_bytes()).into_records().flatten();
            rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty()))
        };
        let mut best = (0, 0, b',');
        for delimiter in DELIMITERS {
            let top = rows(delimiter).take(MOST_ROWS_ABOVE_HEADER + 2).collect_vec();
            for (index, row) in top.iter().enumerate().take(MOST_ROWS_ABOVE_HEADER + 1) {
                let score = score(&row.iter().map(plain).collect_vec(), top.get(index + 1));
                if row.len() > 1 && (score > best.0 || (score == best.0 && index < best.1)) {
                    best = (score, index, delimiter);
                }
            }
        }
        let (score, header, delimiter) = best;
        Ok((score > 0).then(|| Sheet {
            rows: rows(delimiter).collect(),
            header,
            delimiter: delimiter.into(),
            has_open_quote: text.matches('"').count() % 2 == 1,
        }))
    }

    /// Gives the headings in lower case, with single spaces.
    pub fn headings(&self) -> Vec<String> {
        self.rows[self.header].iter().map(plain).collect()
    }

    pub fn heading_as_written(&self, column: usize) -> &str {
        self.cell(self.header, column)
    }

    /// Gives the text above the header, in lower case.
    pub fn title(&self) -> String {
        plain(&self.rows[..self.header].iter().flatten().join(" "))
    }

    /// Gives the rows below the header, less any that repeat it.
    pub fn body(&self) -> impl Iterator<Item = usize> + Clone {
        (self.header + 1..self.rows.len()).filter(|&row| self.rows[row] != self.rows[self.header])
    }

    pub fn header_width(&self) -> usize {
        self.width(self.header)
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows[row].len()
    }

    /// Whether the row has text to the right of the last heading, as it does if a comma split a cell.
    pub fn is_too_wide(&self, row: usize) -> bool {
        (self.width(self.header)..self.width(row)).any(|column| !self.cell(row, column).is_empty())
    }

    pub fn raw(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).unwrap_or_default()
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.raw(row, column).trim()
    }

    /// Gives the cells of a column that are not empty.
    pub fn filled_cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.body().map(move |row| self.cell(row, column)).filter(|cell| !cell.is_empty())
    }

    /// Gives the lines that follow a line break in one of the row's cells.
    pub fn continued_lines(&self, row: usize) -> impl Iterator<Item = &str> {
        self.rows[row].iter().flat_map(|cell| cell.trim().lines().skip(1))
    }
}

pub fn plain(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c == '_').filter(|word| !word.is_empty());
    itertools::join(words, " ").to_lowercase()
}

/// Reads a decimal point or comma. It refuses 1,000 and 1.000, which could mean either.
pub fn number(cell: &str) -> Option<f64> {
    let digits: String = cell.chars().filter(|c| !c.is_whitespace() && *c != '\'').collect();
    if digits.contains(['e', 'E']) {
        return digits.replace(',', ".").parse().ok();
    }
    let (whole, fraction) = digits.rsplit_once([',', '.']).unwrap_or((&digits, ""));
    if fraction.len() == 3 && !whole.contains([',', '.']) {
        return None;
    }
    format!("{}.{fraction}", whole.replace([',', '.'], "")).parse().ok()
}

/// Reads a number that has no sign and no separator but a decimal point or comma.
pub fn decimal(cell: &str) -> Option<f64> {
    let cell = cell.trim().trim_start_matches('\'');
    let has_no_sign = cell.starts_with(|c: char| c.is_ascii_digit() || ".,".contains(c));
    cell.replace(',', ".").parse().ok().filter(|number: &f64| has_no_sign && number.is_finite())
}

/// Gives an id without what a spreadsheet or Brightspace adds: 007, 7.0, '7 and #7 are all 7.
pub fn plain_id(cell: &str) -> String {
    let id = cell.trim().trim_start_matches(['\'', '#']).to_lowercase();
    let id = id.strip_prefix("=\"").and_then(|id| id.strip_suffix('"')).unwrap_or(&id);
    if !id.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",.'".contains(c)) {
        return id.to_owned();
    }
    let whole =
        [".0", ".00", ",0", ",00"].iter().find_map(|end| id.strip_suffix(end)).unwrap_or(id);
    let digits: String = whole.chars().filter(char::is_ascii_digit).collect();
    digits.parse::<u128>().map_or(digits, |number| number.to_string())
}
