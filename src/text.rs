//! Wording that all messages share, and ways to show untrusted text safely.

use std::fmt::Display;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::join;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// Gives UTF-8, from UTF-8 or from the UTF-16 that PowerShell and Excel write.
pub fn decoder(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Text in another encoding loses its non-ASCII characters, which are mostly in comments.
pub fn decoded(bytes: &[u8]) -> String {
    let mut utf8 = Vec::new();
    decoder(bytes).read_to_end(&mut utf8).expect("reading memory cannot fail");
    String::from_utf8_lossy(&utf8).into_owned()
}

/// Escapes what a terminal would obey or reorder. Newlines and tabs stay.
pub fn printable(text: &str) -> String {
    let mut tame = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders
            || matches!(c, '\u{fffe}' | '\u{ffff}')
            || (c.is_control() && !"\n\t".contains(c))
        {
            tame.extend(c.escape_default());
        } else {
            tame.push(c);
        }
    }
    tame
}

/// Untrusted text as one printable line of bounded length.
pub fn one_line(text: &str, longest: usize) -> String {
    let line = printable(&shortened(text, longest)).replace('\n', "\\n").replace('\t', " ");
    // GitHub Actions obeys this older form of command anywhere in a line.
    line.replace("##[", "# #[")
}

pub fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Untrusted lines behind a margin, so that none can pass for the judge's or a CI runner's.
pub fn quoted(text: &str) -> String {
    let lines = text.lines().map(|line| format!("  | {}\n", one_line(line, usize::MAX)));
    lines.collect()
}

/// A spreadsheet runs a cell that starts like a formula. In much of Europe it also starts a
/// new cell at each semicolon.
pub fn defused(cell: &str) -> String {
    let is_formula = |text: &str| {
        text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '\t', '\r'])
    };
    if cell.parse::<f64>().is_ok_and(f64::is_finite) {
        return cell.to_owned();
    }
    let parts = cell
        .split(';')
        .map(|part| if is_formula(part) { format!("'{part}") } else { part.to_owned() });
    parts.collect::<Vec<_>>().join(";")
}

/// A name for files and addresses, on any system and in any letter case, that no other name and
/// version have. It never holds two hyphens in a row. A plain name without a version stays itself.
pub fn slug(name: &str, version: Option<&str>) -> String {
    const LONGEST: usize = 32;
    let ascii: String = name.to_lowercase().nfd().filter(char::is_ascii).take(LONGEST).collect();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let plain = join(words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()), "-");
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&plain.trim_end_matches(|c: char| c.is_ascii_digit()));
    if plain == name && !plain.is_empty() && !is_device && version.is_none() {
        return plain;
    }
    let hash = Sha256::digest(format!("{name}\0{}", version.unwrap_or_default()));
    let stem = if plain.is_empty() { "bot" } else { &plain };
    format!("{stem}~{}", hex::encode(&hash[..6]))
}

/// Gives a value of a TOML file as text, so that it is read alike with and without quotes.
pub fn toml_value_as_text(value: &toml::Value) -> String {
    use toml::Value::*;
    match value {
        String(text) => text.trim().into(),
        Datetime(time) => time.to_string(),
        Integer(number) => number.to_string(),
        Float(number) => number.to_string(),
        Boolean(truth) => truth.to_string(),
        Array(items) => join(items.iter().map(toml_value_as_text), ", "),
        Table(_) => "a table".into(),
    }
}

/// Writes 1234567 as "1,234,567".
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Writes a number with its sign, unless it rounds to zero.
pub fn signed(number: f64, decimals: usize) -> String {
    let text = format!("{number:+.decimals$}");
    if text.parse() == Ok(0.0) { text[1..].to_owned() } else { text }
}

/// Writes "1 game" or "2 games".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// Writes "a", "a and b" or "a, b and c".
pub fn in_words(items: impl IntoIterator<Item = impl Display>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Joins at most `most` of the items, and ends with "…" if there are more.
pub fn first_few(items: &[impl Display], most: usize, separator: &str) -> String {
    let more = if items.len() > most { format!("{separator}…") } else { String::new() };
    join(items.iter().take(most), separator) + &more
}

/// Writes "4, 5, 11", and leaves out the middle of a long list.
pub fn listed(numbers: &[u32]) -> String {
    const SHOWN_AT_EACH_END: usize = 10;
    if numbers.len() <= 3 * SHOWN_AT_EACH_END {
        return join(numbers, ", ");
    }
    let head = join(&numbers[..SHOWN_AT_EACH_END], ", ");
    let tail = join(&numbers[numbers.len() - SHOWN_AT_EACH_END..], ", ");
    format!("{head}, … {} more …, {tail}", grouped(numbers.len() - 2 * SHOWN_AT_EACH_END))
}

/// Displays each variant of these enums by its name in JSON.
macro_rules! shown_as_stored {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )+};
}
pub(crate) use shown_as_stored;

/// Makes JSON safe inside a script element, which only a `<` could end.
pub fn json_for_script(json: &str) -> String {
    json.replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_workflow_commands_are_defused() {
        assert_eq!(one_line("a\x1b[2J\r\nb\u{202e}", 99), "a\\u{1b}[2J\\r\\nb\\u{202e}");
        assert_eq!(quoted("::error::x\n##[error]y"), "  | ::error::x\n  | # #[error]y\n");
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!(shortened("ééé", 2), "éé…");
        assert_eq!(shortened("ééé", 3), "ééé");
    }

    #[test]
    fn a_slug_is_safe_on_any_system_and_keeps_a_plain_name() {
        assert_eq!(slug("random_mover-2", None), "random_mover-2");
        let names = ["Zoë", "zoë", "ZOE", "../zoe", "a--b", "_a", "", "con", "名", &"x".repeat(99)];
        let slugs = names.map(|name| slug(name, None));
        let stems = slugs.each_ref().map(|slug| slug.split_once('~').unwrap().0);
        assert_eq!(
            stems,
            ["zoe", "zoe", "zoe", "zoe", "a-b", "a", "bot", "con", "bot", &"x".repeat(32)]
        );
        assert!(itertools::Itertools::all_unique(&mut slugs.iter()));
    }

    #[test]
    fn what_rounds_to_zero_has_no_sign() {
        assert_eq!([-0.4, 0.4, -0.6, 12.0].map(|it| signed(it, 0)), ["0", "0", "-1", "+12"]);
        assert_eq!(signed(-0.04, 1), "0.0");
    }

    #[test]
    fn counts_read_naturally() {
        assert_eq!(counted(1, "game"), "1 game");
        assert_eq!(counted(1_000_000, "game"), "1,000,000 games");
    }
}
