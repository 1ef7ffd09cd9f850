//! A game's texts as a spectator may read them: no advice to an author, and no organiser's path.

use itertools::Itertools;

use crate::record::{Cause, CauseKind, Record, Seat, is_huge};
use crate::text::{one_line, printable};
use crate::verdict::{of_forfeit, of_loss};

/// Shortens one of a game's logs to its start and its end, where the error usually is.
pub fn log(text: &str, record: &Record, longest: usize) -> String {
    let text = record.without_paths(text);
    let length = text.chars().count();
    if length <= longest {
        return printable(&text);
    }
    let head: String = text.chars().take(longest / 3).collect();
    let tail: String = text.chars().skip(length - 2 * longest / 3).collect();
    printable(&format!("{head}\n[… the middle is left out …]\n{tail}"))
}

/// How the game was lost. Without `logs` it holds no text of a bot's, apart from names and numbers.
pub fn loss(record: &Record, logs: bool) -> String {
    let of_seat = |seat: Seat| {
        let name = record.names()[seat];
        match record.cause(seat) {
            Some(cause) => {
                Some(of_forfeit(name, &public(cause, logs), &record.rules_of(seat)).what)
            }
            None => of_loss(record, seat).map(|explanation| explanation.what),
        }
    };
    let text = Seat::BOTH.into_iter().filter_map(of_seat).join(", and ");
    one_line(&record.without_paths(&text), 2500)
}

fn public(cause: &Cause, logs: bool) -> Cause {
    let mut cause = cause.clone();
    match &mut cause.kind {
        CauseKind::Refused(refusal) => refusal.path = "its submission".into(),
        _ if logs => {}
        CauseKind::Raised { exception, summary, .. } => summary.clone_from(exception),
        CauseKind::CalledExit { summary } => *summary = "SystemExit".into(),
        CauseKind::GarbledReply { .. } => cause.kind = CauseKind::UnexpectedOutput,
        CauseKind::NotAnInteger { value, .. }
        | CauseKind::Unrecorded { returned: Some(value), .. }
            if !is_plain_answer(value) =>
        {
            *value = "a value".into()
        }
        _ => {}
    }
    cause
}

fn is_plain_answer(value: &str) -> bool {
    value.trim_matches('\'').parse::<f64>().is_ok()
        || is_huge(value)
        || ["None", "True", "False"].contains(&value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::migrate::Migration;

    /// A record in which the first bot printed `text`. With no `paths`, it is an older release's.
    fn printing(text: &str, paths: Option<&[&str]>) -> Record {
        let bot = serde_json::json!({"name": "a", "output": text, "paths": paths});
        let record = serde_json::json!({"format": 1, "id": 1, "seed": 1, "first": "a", "second": "b",
            "opening": [], "moves": [], "times": [], "winner": "a", "reason": "forced_one",
            "rules": {}, "bots": [bot]});
        let mut record = serde_json::from_value(record).unwrap();
        Migration::of([]).record(&mut record);
        record
    }

    const ORDINARY: &str = "int((lo+hi)/2 + hi/n) https://example.org/a/b 1/2/3 and 4 / 5 / 6 \
        data/a/b.txt ../a/b </b><i>x</i> /usr/share/dict/words C:\\Users\\x /home/a bc/x";

    #[test]
    fn the_paths_that_the_judge_knows_go_and_other_text_stays() {
        let known = ["/home/a b", "/home/a b/venv/lib", "/tmp/x/game-1"];
        for (text, shown) in [
            (r#"File "/home/a b/venv/lib/random.py", line 3"#, r#"File "…/random.py", line 3"#),
            ("['/tmp/x/game-1', '/home/a b/other']", "['…', '…/other']"),
            (r"first\n/home/a b.", r"first\n…."),
            (ORDINARY, ORDINARY),
        ] {
            assert_eq!(log(text, &printing(text, Some(&known)), usize::MAX), shown);
        }
    }

    #[test]
    fn an_older_records_paths_are_found_by_their_shape() {
        for (text, shown) in [
            (
                r#"File "/home/a b/v/lib/python3.11/random.py", line 3"#,
                r#"File "…/random.py", line 3"#,
            ),
            ("1 /2 at /srv/é/sylver-judge-Ab1/game-x9/bot.py /srv/é", "1 /2 at …/bot.py …"),
            ("['/opt/v/lib/python3.9/site-packages', '/opt/v/bin/python']", "['…', '…']"),
            (ORDINARY, ORDINARY),
        ] {
            assert_eq!(log(text, &printing(text, None), usize::MAX), shown);
        }
    }

    #[test]
    fn a_long_log_keeps_both_ends() {
        let shown = log("abcdefghié", &printing("", None), 6);
        assert_eq!(shown, "ab\n[… the middle is left out …]\nghié");
    }
}
