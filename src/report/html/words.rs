//! A game's texts as a spectator may read them: no advice to an author, and no organiser's path.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use crate::record::{Cause, CauseKind, Record, Seat};
use crate::submission::pattern;
use crate::text::{one_line, printable};
use crate::verdict::{of_forfeit, of_loss};

/// Matches a path of two parts or more. A folder's name may have a few words.
static ABSOLUTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"[^\s/'"<>]"#;
    pattern(&format!(r"(^|[^\w.<…]|\\[nt])/{word}+(?:(?: {word}+){{0,3}}/{word}*)+"))
});

/// A traceback names the interpreter's libraries, and a bot can print where it runs.
fn without_paths(text: &str) -> String {
    let shorten = |found: &Captures| {
        let file = found[0].rsplit('/').next().filter(|file| file.ends_with(".py"));
        format!("{}…{}", &found[1], file.map(|file| format!("/{file}")).unwrap_or_default())
    };
    if text.contains('/') { ABSOLUTE_PATH.replace_all(text, shorten).into() } else { text.into() }
}

/// Shortens a long log to its start and its end, where the error usually is.
pub fn log(text: &str, longest: usize) -> String {
    let text = without_paths(text);
    let length = text.chars().count();
    if length <= longest {
        return printable(&text);
    }
    let head: String = text.chars().take(longest / 3).collect();
    let tail: String = text.chars().skip(length - 2 * longest / 3).collect();
    printable(&format!("{head}\n[… the middle is left out …]\n{tail}"))
}

/// How the game was lost. Without `logs` it holds none of what a bot wrote, but for its answer.
pub fn loss(record: &Record, logs: bool) -> String {
    let of_seat = |seat: Seat| {
        let name = record.names()[seat];
        match record.cause(seat) {
            Some(cause) => Some(of_forfeit(name, &public(cause, logs), &record.rules).what),
            None => of_loss(record, seat).map(|explanation| explanation.what),
        }
    };
    one_line(&without_paths(&Seat::BOTH.into_iter().filter_map(of_seat).join(", and ")), 2500)
}

fn public(cause: &Cause, logs: bool) -> Cause {
    let mut cause = cause.clone();
    match &mut cause.kind {
        CauseKind::Refused(refusal) => refusal.path = "its submission".into(),
        _ if logs => {}
        CauseKind::Raised { exception, summary, .. } => summary.clone_from(exception),
        CauseKind::CalledExit { summary } => *summary = "SystemExit".into(),
        CauseKind::GarbledReply { .. } => cause.kind = CauseKind::UnexpectedOutput,
        _ => {}
    }
    cause
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absolute_paths_go_and_other_text_stays() {
        for (text, shown) in [
            (r#"File "/home/a b/venv/lib/random.py", line 3"#, r#"File "…/random.py", line 3"#),
            ("['/tmp/x/game-1', '/home/a.b']\n/srv/é/x", "['…', '…']\n…"),
            ("PATH=/opt/x:/usr/bin", "PATH=…"),
            (r"first\n/home/a/b", r"first\n…"),
        ] {
            assert_eq!(without_paths(text), shown);
        }
        for text in ["1/2/3 and 4 / 5 / 6", "data/a/b.txt ../a/b", "</b><i>x</i>"] {
            assert_eq!(without_paths(text), text);
        }
    }

    #[test]
    fn a_long_log_keeps_both_ends() {
        assert_eq!(log("abcdefghié", 6), "ab\n[… the middle is left out …]\nghié");
    }
}
