//! Reads stored games one at a time: `games.jsonl`, or the output of `match --json`.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::migrate::Migration;
use super::{GAMES_FILE, GRADING_FILE};
use crate::error::{Blame, Result};
use crate::record::{FORMAT, Record};
use crate::referee::verify;
use crate::rules::Bytes;
use crate::text::{decoder, one_line};

/// Room for the longest game under the largest cap.
pub const LONGEST_LINE: u64 = 256 << 20;

pub struct Entry {
    pub line: u64,
    pub game: Result<Record, Damage>,
}

#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error(
        "the last line is cut short, probably because a run was killed. Run that command again to repair it"
    )]
    Torn,
    #[error("it is in format {0}, and this version reads format {FORMAT}. Upgrade sylver-judge")]
    Format(u64),
    #[error(
        "it is not a game record ({0}). If this is a file of games, restore the line or delete it"
    )]
    Unreadable(String),
}

impl Entry {
    /// Commands that replay the moves need a record that holds.
    pub fn into_verified(self, path: &Path) -> Result<Record> {
        let line = self.line;
        let record = self.into_record(path)?;
        verify(&record).or_input(|| {
            format!("{} line {line} failed verification, so restore or delete it", path.display())
        })?;
        Ok(record)
    }

    pub fn into_record(self, path: &Path) -> Result<Record> {
        self.game.or_input(|| format!("{} line {}", path.display(), self.line))
    }
}

/// Replaces the folder of a grading with the folders of its students who have played.
pub fn expand_gradings(paths: &[PathBuf]) -> Vec<PathBuf> {
    let has_games = |folder: &PathBuf| folder.join(GAMES_FILE).exists();
    let expand = |path: &PathBuf| {
        if has_games(path) || !path.join(GRADING_FILE).exists() {
            return vec![path.clone()];
        }
        let inside = path.read_dir().into_iter().flatten().flatten();
        let mut students = Vec::from_iter(inside.map(|entry| entry.path()).filter(has_games));
        students.sort();
        if students.is_empty() { vec![path.clone()] } else { students }
    };
    paths.iter().flat_map(expand).collect()
}

/// The files that these paths stand for: a folder stands for its `games.jsonl`.
pub fn games_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let resolve = |path: &PathBuf| {
        let file = if path.is_dir() { path.join(GAMES_FILE) } else { path.clone() };
        match file.metadata() {
            Ok(_) => Ok(file),
            Err(cause) => Err(input_error!(
                "cannot read {}: {cause}. Pass a file of games, or a folder with a games.jsonl. If DIR contains several such folders, pass DIR/*/",
                file.display()
            )),
        }
    };
    paths.iter().map(resolve).collect()
}

/// Whether these bytes are the unfinished start of a record, or the zeros of a power cut.
pub(super) fn is_torn(line: &[u8]) -> bool {
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    let is_start = written.starts_with(b"{") || (written.is_empty() && !line.is_empty());
    is_start && serde_json::from_slice::<IgnoredAny>(written).is_err_and(|error| error.is_eof())
}

pub fn read_games(path: &Path, visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
    read_games_up_to(path, u64::MAX, &Migration::of([path.into()]), visit)
}

pub fn read_games_up_to(
    path: &Path,
    length: u64,
    migration: &Migration,
    mut visit: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let mut file = BufReader::with_capacity(
        1 << 16,
        decoder(File::open(path).or_input(unreadable)?.take(length)),
    );
    let mut bytes = Vec::new();
    for line in 1.. {
        bytes.clear();
        if file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).or_input(unreadable)? == 0
        {
            break;
        }
        // jq or an editor may have spread one document over many lines.
        if line == 1 && bytes.trim_ascii() == b"{" {
            file.by_ref()
                .take(LONGEST_LINE - bytes.len() as u64)
                .read_to_end(&mut bytes)
                .or_input(unreadable)?;
        }
        if bytes.len() as u64 == LONGEST_LINE {
            refuse!(
                "{} line {line} is longer than the limit of {}, so it is not a game record",
                path.display(),
                Bytes(LONGEST_LINE)
            );
        }
        match parse(bytes.trim_ascii(), migration) {
            Ok(records) => records
                .into_iter()
                .try_for_each(|record| visit(Entry { line, game: Ok(record) }))?,
            Err(_) if !bytes.ends_with(b"\n") && is_torn(&bytes) => {
                visit(Entry { line, game: Err(Damage::Torn) })?
            }
            Err(damage) => visit(Entry { line, game: Err(damage) })?,
        }
    }
    Ok(())
}

pub fn parse(json: &[u8], migration: &Migration) -> Result<Vec<Record>, Damage> {
    #[derive(Deserialize)]
    struct Outline {
        format: u64,
        games: Option<IgnoredAny>,
    }
    #[derive(Deserialize)]
    struct Match {
        games: Vec<Record>,
    }
    let unreadable = |error: serde_json::Error| {
        Damage::Unreadable(one_line(&error.to_string(), 200).replace("line 1 column", "column"))
    };
    let mut records = match serde_json::Deserializer::from_slice(json).into_iter().collect() {
        Ok(records) => records,
        Err(error) => match serde_json::from_slice(json) {
            Ok(Outline { format, .. }) if format != u64::from(FORMAT) => {
                return Err(Damage::Format(format));
            }
            Ok(Outline { games: Some(_), .. }) => {
                serde_json::from_slice::<Match>(json).map_err(unreadable)?.games
            }
            _ => return Err(unreadable(error)),
        },
    };
    records.iter_mut().for_each(|record| migration.record(record));
    match records.iter().find(|record| record.format != FORMAT) {
        Some(record) => Err(Damage::Format(record.format.into())),
        None => Ok(records),
    }
}
