//! The visitor's bot: its text, and what its file is called on their own disk.

use axum::http::StatusCode;

use super::refusal::Refusal;
use crate::error::Result;
use crate::player::{Entrant, as_name};
use crate::rules::Bytes;
use crate::sandbox::Scratch;
use crate::text::one_line;

pub const LARGEST_SOURCE: usize = 256 << 10;
/// The length is in bytes, as file systems count it.
pub const LONGEST_FILE_NAME: usize = 255;
const ENDING: &str = ".py";

pub struct Draft {
    source: String,
    /// A bare name, which is only ever given to a new file in a private folder.
    file: Option<String>,
}

fn stem(file: &str) -> Option<&str> {
    let (stem, ending) = file.split_at_checked(file.len().checked_sub(ENDING.len())?)?;
    (!stem.is_empty() && ending.eq_ignore_ascii_case(ENDING)).then_some(stem)
}

fn fault_in_name(file: &str) -> Option<String> {
    if file.len() > LONGEST_FILE_NAME {
        Some(format!("may be at most {LONGEST_FILE_NAME} bytes long"))
    } else if file.contains('/') {
        Some("may not hold a folder".into())
    } else if one_line(file, usize::MAX) != file {
        // A command would show it escaped, and so name another file.
        Some("may not hold control characters, or ##[".into())
    } else {
        stem(file).is_none().then(|| format!("must be a name followed by {ENDING}"))
    }
}

impl Draft {
    pub fn new(source: String, file: Option<String>) -> Result<Draft, Refusal> {
        if source.len() > LARGEST_SOURCE {
            let largest = Bytes(LARGEST_SOURCE as u64);
            let text = format!(
                "A bot may be at most {largest} here. Use the command line for a larger one."
            );
            return Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, text));
        }
        match file.as_deref().and_then(fault_in_name) {
            Some(fault) => Err(Refusal(
                StatusCode::BAD_REQUEST,
                format!("A bot's file name {fault}. Rename it."),
            )),
            None => Ok(Draft { source, file }),
        }
    }

    pub fn name(&self) -> Option<String> {
        self.file.as_deref().and_then(stem).map(as_name)
    }

    /// It runs under its own name, so it behaves and fails as on the command line.
    pub fn enter(&self, scratch: &Scratch) -> Result<Entrant> {
        let stem = self.file.as_deref().and_then(stem).unwrap_or("bot");
        let mut bot = Entrant::of_source(scratch, stem, &self.source)?;
        bot.name = as_name(stem);
        if let Some(file) = &self.file {
            // Without the ./ a command would take the file for a built-in.
            bot.argument = if file.starts_with('@') { format!("./{file}") } else { file.clone() };
        }
        Ok(bot)
    }
}
