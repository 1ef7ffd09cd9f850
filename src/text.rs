//! Wording shared by all messages, and the taming of untrusted text.

use std::fmt::Display;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::join;

/// As UTF-8, from that or from the UTF-16 that PowerShell and Excel write.
pub fn decoder(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Other encodings differ only in comments, and lose those characters.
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

/// 1234567 as "1,234,567".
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

/// "1 game", "2 games".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// "4, 5, 11", with the middle left out of a long list.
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
    fn counts_read_naturally() {
        assert_eq!(counted(1, "game"), "1 game");
        assert_eq!(counted(1_000_000, "game"), "1,000,000 games");
    }
}
