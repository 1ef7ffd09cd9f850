//! Turns the stack that `faulthandler` printed into a traceback of the bot's own frames.

use std::path::Path;

use itertools::Itertools;

use crate::submission::Snapshot;
use crate::text::{counted, one_line, shortened};

const MOST_FRAMES: usize = 60;
const NOT_SHOWN: [&str; 3] = ["/sylver_harness/", "<frozen imp", ".zip/pyodide/"];

/// Gives `None` if `dump` shows none of the bot's code. The bot could have written any of it.
/// `moment` ends the heading "Stack when".
pub fn traceback(moment: &str, dump: &str, home: &Path, files: &Snapshot) -> Option<String> {
    let home = format!("/{}/", home.file_name()?.to_str()?);
    let (_, frames) = dump.rsplit_once("(most recent call first")?;
    let mut shown = Vec::new();
    for (path, line, function) in frames.lines().filter_map(frame).take(MOST_FRAMES) {
        let own = path.split_once(&home).map(|(_, name)| name);
        if own.is_none() && NOT_SHOWN.iter().any(|part| path.contains(part)) {
            // The frames outside this one all belong to the harness.
            if function == "serve" {
                break;
            }
            continue;
        }
        let source = own.and_then(|name| files.line(Path::new(name), line));
        let source = source.map(|text| format!("    {}\n", one_line(text.trim(), 200)));
        let (path, function) = (one_line(own.unwrap_or(&path), 300), one_line(&function, 100));
        shown.push(format!(
            "  File \"{path}\", line {line}, in {function}\n{}",
            source.unwrap_or_default()
        ));
    }
    let once = |(times, frame): (usize, String)| match times {
        1 => frame,
        _ => format!("{frame}  [Previous line repeated {}]\n", counted(times - 1, "more time")),
    };
    let frames: String = shown.into_iter().rev().dedup_with_count().map(once).collect();
    (!frames.is_empty()).then(|| {
        shortened(&format!("Stack when {moment} (most recent call last):\n{frames}"), 10_000)
    })
}

pub fn absent(turns: u64) -> String {
    format!(
        "No stack: the bot was between two calls of nextMove when it was asked, or did not say.\n\
        It spent its time on {}. On a long list each pass or change costs milliseconds.\n",
        counted(turns, "turn")
    )
}

/// Reads `  File "bot.py", line 7 in nextMove`.
fn frame(text: &str) -> Option<(String, usize, String)> {
    let (path, rest) = text.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
    let (line, function) = rest.split_once(" in ")?;
    Some((unescaped(path), line.parse().ok()?, unescaped(function)))
}

/// `faulthandler` writes ASCII only, with Python's escapes for the rest.
fn unescaped(text: &str) -> String {
    let decode = |piece: &str| {
        let digits = match piece.bytes().next()? {
            b'x' => 2,
            b'u' => 4,
            b'U' => 8,
            _ => return None,
        };
        let code = u32::from_str_radix(piece.get(1..=digits)?, 16).ok()?;
        Some(format!("{}{}", char::from_u32(code)?, &piece[digits + 1..]))
    };
    let mut pieces = text.split('\\');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + &decode(piece).unwrap_or(format!("\\{piece}")))
}
