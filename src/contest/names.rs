//! The names of entrants and of their files, and the messages that people type.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::denial::{DenialKind, Outcome};
use crate::submission::pattern;
use crate::text::printable;

const LONGEST_NAME: usize = 60;
const LONGEST_FILE_NAME: usize = 100;
const LONGEST_MESSAGE: usize = 1000;

fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
    ) || matches!(c, '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}')
        || matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Two names with the same key are too easily taken for each other.
pub fn key(name: &str) -> String {
    let is_seen = |&c: &char| !(c.is_whitespace() || is_invisible(c));
    // In other scripts a mark can make another letter.
    let is_accent = |&c: &char| is_combining_mark(c) && !('\u{400}'..'\u{fe00}').contains(&c);
    name.nfkd().filter(is_seen).filter(|c| !is_accent(c)).flat_map(char::to_lowercase).collect()
}

pub fn entrant(typed: &str) -> Outcome<String> {
    let name: String = typed.split_whitespace().join(" ").nfc().collect();
    let is_right_length = !key(&name).is_empty() && name.chars().count() <= LONGEST_NAME;
    let wrong = DenialKind::Malformed;
    let is_pasted_row = typed.trim().contains('\t') || pattern(r"\w@[\w-]+\.\w").is_match(&name);
    wrong.unless(
        !is_pasted_row,
        "Names are public, so give only the name, with no email address and no other column.",
    )?;
    wrong.unless(is_right_length, format!("Give a name of 1 to {LONGEST_NAME} characters."))?;
    wrong.unless(
        printable(&name) == name,
        "A name cannot contain control characters. Type it again.",
    )?;
    wrong.unless(
        !key(&name).starts_with('@'),
        "Only built-in bots start with @. Choose another name.",
    )?;
    Ok(name)
}

/// Gives the name under which an upload is run. A long one keeps its end, which says what it is.
pub fn file(sent: &str) -> String {
    let name = sent.rsplit(['/', '\\']).next().unwrap_or_default();
    let name: String =
        name.chars().filter(|&c| printable(&c.to_string()).len() == c.len_utf8()).collect();
    let name = name.replace(['\n', '\t'], " ");
    let start =
        (name.len().saturating_sub(LONGEST_FILE_NAME)..).find(|&at| name.is_char_boundary(at));
    match name[start.unwrap_or(0)..].trim_start_matches(['.', ' ']).trim_end() {
        "" | "-" => "bot.py".into(),
        name => name.into(),
    }
}

/// `what` is a noun, such as "a reason".
pub fn message(typed: &str, what: &str) -> Outcome<String> {
    let is_right_length = (1..=LONGEST_MESSAGE).contains(&typed.trim().chars().count());
    DenialKind::Malformed
        .unless(is_right_length, format!("Give {what}, of at most 1,000 characters."))?;
    Ok(printable(&typed.trim().replace("\r\n", "\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_share_a_key() {
        for name in ["zoë lee", "ZOE  LEE", "Zoe\u{200b}Lee", "Ｚoe Lee\u{fe0f}"] {
            assert_eq!(key(name), key("Zoe Lee"));
        }
        assert_ne!(key("कल"), key("काल"));
        for name in [
            "",
            " \u{200b}",
            "a\u{202e}b",
            "a\u{1b}[2J",
            "＠champion",
            "Ann\t4711",
            "Ann a@b.org",
            &"x".repeat(61),
        ] {
            assert!(entrant(name).is_err(), "{name:?}");
        }
    }

    #[test]
    fn a_file_name_is_one_short_visible_name() {
        let sent = ["../../x/my.py", "C:\\x\\my.py", "..", "-", ".my\0.py"];
        assert_eq!(sent.map(file), ["my.py", "my.py", "bot.py", "bot.py", "my.py"]);
        assert_eq!(
            file(&format!("{}.ipynb", "é".repeat(300))),
            format!("{}.ipynb", "é".repeat(47))
        );
    }
}
