//! A table that a teacher keeps, read as a spreadsheet saves it and written back in the same way.

use std::borrow::Cow;
use std::io::Read;

use csv::{ByteRecord, QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};

use crate::text::decoder;

const DELIMITERS: [u8; 4] = *b",;\t|";
const MOST_ROWS_ABOVE_HEADER: usize = 20;
const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

/// Cells stay bytes, so that text in an old code page comes out as it went in.
#[derive(Clone)]
pub struct Sheet {
    rows: Vec<ByteRecord>,
    header: usize,
    pub delimiter: u8,
    terminator: Terminator,
    quotes: QuoteStyle,
    has_mark: bool,
}

impl Sheet {
    /// Gives `None` unless a row near the top has several cells, and one of them `is_known`.
    pub fn read(bytes: &[u8], is_known: impl Fn(&str) -> bool) -> Option<Sheet> {
        let mut text = Vec::new();
        decoder(bytes).read_to_end(&mut text).ok()?;
        let rows = |delimiter| {
            let mut reader = ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true);
            reader.from_reader(&text[..]).into_byte_records().flatten()
        };
        let headers = DELIMITERS.into_iter().flat_map(|delimiter| {
            let top = rows(delimiter).take(MOST_ROWS_ABOVE_HEADER + 1).enumerate();
            top.map(move |(index, row)| (row, index, delimiter))
        });
        let known = |row: &ByteRecord| row.iter().filter(|cell| is_known(&heading(cell))).count();
        let headers = headers.filter(|(row, ..)| row.len() > 1 && known(row) > 0);
        let (_, header, delimiter) =
            headers.min_by_key(|(row, index, _)| (std::cmp::Reverse(known(row)), *index))?;
        let first_line = text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_all_quoted =
            first_line.starts_with(b"\"") && first_line.trim_ascii_end().ends_with(b"\"");
        let is_crlf = first_line.ends_with(b"\r\n");
        Some(Sheet {
            rows: rows(delimiter).collect(),
            header,
            delimiter,
            terminator: if is_crlf { Terminator::CRLF } else { Terminator::Any(b'\n') },
            quotes: if is_all_quoted { QuoteStyle::Always } else { QuoteStyle::Necessary },
            has_mark: bytes.first() != text.first() || bytes.len() != text.len(),
        })
    }

    /// Gives the headings in lower case, with single spaces.
    pub fn headings(&self) -> Vec<String> {
        self.rows[self.header].iter().map(heading).collect()
    }

    pub fn heading_as_written(&self, column: usize) -> String {
        self.cell(self.header, column)
    }

    pub fn body(&self) -> std::ops::Range<usize> {
        self.header + 1..self.rows.len()
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows[row].len()
    }

    pub fn raw(&self, row: usize, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.rows[row].get(column).unwrap_or_default())
    }

    pub fn cell(&self, row: usize, column: usize) -> String {
        self.raw(row, column).trim().to_owned()
    }

    /// A spreadsheet may have dropped the empty cells at a row's end.
    pub fn set(&mut self, row: usize, column: usize, text: &str) {
        let old = &self.rows[row];
        let cell = |index| {
            if index == column { text.as_bytes() } else { old.get(index).unwrap_or_default() }
        };
        self.rows[row] = (0..old.len().max(column + 1)).map(cell).collect();
    }

    /// A sheet that was UTF-16 is written as UTF-8, which every system imports.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = WriterBuilder::new();
        writer.delimiter(self.delimiter).terminator(self.terminator);
        writer.quote_style(self.quotes).flexible(true);
        let mut writer =
            writer.from_writer(if self.has_mark { UTF8_MARK.to_vec() } else { Vec::new() });
        self.rows
            .iter()
            .for_each(|row| writer.write_byte_record(row).expect("writing to memory cannot fail"));
        writer.into_inner().expect("writing to memory cannot fail")
    }
}

fn heading(cell: &[u8]) -> String {
    plain(&String::from_utf8_lossy(cell))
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

/// An id, less what a spreadsheet changes when it takes one for a number: 007, 7.0 and '7 are all 7.
pub fn plain_id(cell: &str) -> String {
    let id = cell.trim().trim_start_matches('\'').to_lowercase();
    let id = id.strip_prefix("=\"").and_then(|id| id.strip_suffix('"')).unwrap_or(&id);
    if !id.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",.'".contains(c)) {
        return id.to_owned();
    }
    let whole =
        [".0", ".00", ",0", ",00"].iter().find_map(|end| id.strip_suffix(end)).unwrap_or(id);
    let digits: String = whole.chars().filter(char::is_ascii_digit).collect();
    digits.parse::<u128>().map_or(digits, |number| number.to_string())
}
