//! Positions and openings, as people type and save them.

use super::{Board, gcd};
use crate::text::{decoded, one_line};

/// Reads `4,5`, `4 5`, `{4, 5}`, `[4,5]`, or the same with semicolons, tabs or quotes.
pub fn parse_numbers(text: &str) -> Result<Vec<u32>, String> {
    let is_separator = |c: char| c.is_whitespace() || ",;|{}[]()\"'\u{feff}\u{200b}".contains(c);
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    words.map(parse_number).collect()
}

fn parse_number(word: &str) -> Result<u32, String> {
    let shown = one_line(word, 30);
    // Spreadsheets and pandas write 4 as 4.0. Three zeros could be a thousands separator.
    let digits = word.strip_suffix(".0").or(word.strip_suffix(".00")).unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) || digits == "0" {
        return Err(format!("\"{shown}\" is not a positive whole number"));
    }
    if digits.starts_with('0') {
        return Err(format!(
            "\"{shown}\" starts with 0. Write numbers without thousands separators"
        ));
    }
    digits.parse().map_err(|_| format!("{shown} is too large"))
}

/// A legal sequence of moves, without 1.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Opening(Vec<u32>);

impl Opening {
    pub fn new(moves: Vec<u32>, cap: u32) -> Result<Opening, String> {
        if !is_plainly_legal(&moves, cap) {
            // Numbers above the largest move cannot change whether the moves are legal.
            let largest = moves.iter().max().map_or(cap, |&largest| largest.clamp(3, cap.max(3)));
            Self::replay(&moves, largest)?;
        }
        Ok(Opening(moves))
    }

    pub fn parse(text: &str, cap: u32) -> Result<Opening, String> {
        Opening::new(parse_numbers(text)?, cap)
    }

    pub fn moves(&self) -> &[u32] {
        &self.0
    }

    /// The position after these moves, or why they are no opening.
    pub fn replay(moves: &[u32], cap: u32) -> Result<Board, String> {
        let mut board = Board::new(cap);
        for &number in moves {
            if number == 1 {
                return Err("it contains 1, which ends the game".into());
            }
            board.play(number.into()).map_err(|illegal| format!("it contains {illegal}"))?;
        }
        Ok(board)
    }
}

/// Whether a little arithmetic shows it, as it does for most. A board costs far more.
fn is_plainly_legal(moves: &[u32], cap: u32) -> bool {
    const MOST_MOVES: usize = 16;
    let mut steps_left = 4000;
    let mut earlier: Vec<u32> = Vec::new();
    moves.len() <= MOST_MOVES
        && moves.iter().all(|&number| {
            let smaller = earlier.partition_point(|&term| term <= number);
            let is_legal = (2..=cap).contains(&number)
                && !may_be_a_sum(number, &earlier[..smaller], &mut steps_left);
            earlier.insert(smaller, number);
            is_legal
        })
}

/// `terms` must be ascending. It also answers true when its steps run out.
fn may_be_a_sum(number: u32, terms: &[u32], steps_left: &mut u32) -> bool {
    let Some((&largest, rest)) = terms.split_last() else { return number == 0 };
    let shared = rest.iter().fold(0, |shared, &term| gcd(shared, term));
    number.is_multiple_of(gcd(shared, largest))
        && (rest.is_empty()
            || (0..=number / largest).any(|times| {
                *steps_left = steps_left.saturating_sub(1);
                let left = number - times * largest;
                *steps_left == 0
                    || (left.is_multiple_of(shared) && may_be_a_sum(left, rest, steps_left))
            }))
}

#[derive(Debug, PartialEq, Eq)]
pub struct OpeningsFile {
    pub openings: Vec<Opening>,
    /// The line that was taken for a header. It is shown, in case it was a typo.
    pub header: Option<(usize, String)>,
}

/// One opening a line. The error names the first bad line.
pub fn parse_openings(bytes: &[u8], cap: u32) -> Result<OpeningsFile, String> {
    let text = decoded(bytes).replace("\r\n", "\n");
    let mut file = OpeningsFile { openings: Vec::new(), header: None };
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let Some(line) = content_of(line) else { continue };
        if file.openings.is_empty() && file.header.is_none() && is_header(line) {
            file.header = Some((number, one_line(line, 60)));
            continue;
        }
        let opening =
            refuse_empty_cell(line).and_then(|()| Opening::parse(line, cap)).map_err(|cause| {
                format!("line {number}: {cause}. Correct the line, or start it with # to skip it")
            })?;
        file.openings.push(opening);
    }
    if file.openings.is_empty() {
        return Err("it has no openings. Write one on each line, such as 4,5".into());
    }
    Ok(file)
}

/// Reads a line of a file of positions. Gives `None` for a blank line or a comment.
pub fn parse_line(line: &str) -> Option<Result<Vec<u32>, String>> {
    content_of(line).map(|line| refuse_empty_cell(line).and_then(|()| parse_numbers(line)))
}

fn content_of(line: &str) -> Option<&str> {
    let line = without_comment(line).trim();
    let names_empty_position = line.contains(['{', '[']);
    let is_blank = parse_numbers(line) == Ok(Vec::new()) && !names_empty_position;
    // Excel may add a line that names its separator, and DOS an end-of-file mark.
    (!is_blank && !line.starts_with("sep=") && line != "\u{1a}").then_some(line)
}

fn without_comment(line: &str) -> &str {
    // A spreadsheet's error stands where a move should, and must not pass for a comment.
    const ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    match line.find('#').into_iter().chain(line.find("//")).min() {
        Some(at) if !ERRORS.iter().any(|error| line[at..].starts_with(error)) => &line[..at],
        _ => line,
    }
}

/// Empty cells may pad a row's end. Before a move, one means that a move has gone missing.
fn refuse_empty_cell(line: &str) -> Result<(), String> {
    let mut from_first_empty = line.split([',', ';']).skip_while(|cell| !cell.trim().is_empty());
    match from_first_empty.any(|cell| !cell.trim().is_empty()) {
        true => Err("it has an empty cell before a move".into()),
        false => Ok(()),
    }
}

/// Every cell starts with a letter, as in "opening" or "move 1; move 2".
fn is_header(line: &str) -> bool {
    let cells = line.split([',', ';', '\t', '|']).map(|cell| cell.trim_matches([' ', '"', '\'']));
    cells.filter(|cell| !cell.is_empty()).all(|cell| cell.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn openings(bytes: &[u8]) -> Result<Vec<Vec<u32>>, String> {
        let file = parse_openings(bytes, 1000)?;
        Ok(file.openings.into_iter().map(|opening| opening.0).collect())
    }

    proptest::proptest! {
        #[test]
        fn an_opening_is_judged_as_a_whole_board_judges_it(moves in proptest::collection::vec(1u32..110, 0..6)) {
            proptest::prop_assert_eq!(Opening::new(moves.clone(), 100).err(), Opening::replay(&moves, 100).err());
        }
    }

    #[test]
    fn a_position_can_be_typed_in_many_ways() {
        for typed in ["4,5", "4 5", "{4, 5}", "[4,5]", " 4;5; ", "\"4\"\t\"5\"", "4.0,5.0"] {
            assert_eq!(parse_numbers(typed), Ok(vec![4, 5]), "{typed}");
        }
        for typed in ["4,x", "-4", "0", "4.5", "5,000", "1.000", "99999999999", "+4"] {
            assert!(parse_numbers(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn files_are_read_as_people_save_them() {
        let utf16: Vec<u8> =
            "\u{feff}4,5\r\n6,9\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files: [&[u8]; 6] = [
            b"\xef\xbb\xbf4,5\r\n\r\n6,9",
            b"# caf\xe9\n4 5 # short\n6\t9\n",
            b"sep=;\nMove 1;Move 2;\n4;5;\n;;\n6;9;\n",
            b"opening\r\"4,5\"\r\"6,9\"\r",
            b"{4, 5}\n// old\n[6,9]\n",
            &utf16,
        ];
        for file in files {
            assert_eq!(openings(file), Ok(vec![vec![4, 5], vec![6, 9]]), "{file:?}");
        }
        assert_eq!(openings(b"{}\n5"), Ok(vec![vec![], vec![5]]));
    }

    #[test]
    fn a_bad_line_is_refused_by_its_number() {
        for (file, refusal) in [
            ("4,5\r\n\r\n4,5,13", "line 3: it contains 13 = 2×4 + 5"),
            ("4,x\n4,5", "line 1: \"x\" is not"),
            ("x,4\n4,5", "line 1: \"x\" is not"),
            ("4,5\nfour", "line 2: \"four\" is not"),
            ("4,#N/A", "line 1: \"#N/A\" is not"),
            ("6,,16", "line 1: it has an empty cell"),
            ("5,1", "line 1: it contains 1"),
            ("1001", "line 1: it contains 1001, which is over the cap"),
            ("moves\n", "it has no opening"),
        ] {
            assert!(openings(file.as_bytes()).unwrap_err().starts_with(refusal), "{file}");
        }
    }
}
