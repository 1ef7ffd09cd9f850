//! The files that a command is given, such as openings.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::console;
use crate::error::{Blame, Error, Result};
use crate::game::{Opening, parse_openings};
use crate::matches::balanced_openings;
use crate::rules::Bytes;
use crate::seed::Seed;

const BALANCED: &str = "@balanced";
const LARGEST_OPENINGS_FILE: Bytes = Bytes(16 << 20);

#[derive(clap::Args)]
pub struct OpeningFlags {
    /// Start from this position, such as 4,5
    #[arg(
        long,
        value_name = "MOVES",
        conflicts_with = "openings",
        num_args = 1,
        allow_hyphen_values = true
    )]
    opening: Option<String>,
    /// Play each line of this file from both seats; @balanced draws won positions, from easy to hard
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
}

impl OpeningFlags {
    pub fn are_given(&self) -> bool {
        self.opening.is_some() || self.openings.is_some()
    }

    /// A file of that name wins.
    pub fn are_balanced(&self) -> bool {
        let is_built_in =
            |path: &PathBuf| path.as_os_str().eq_ignore_ascii_case(BALANCED) && !path.exists();
        self.openings.as_ref().is_some_and(is_built_in)
    }

    /// At least one; with neither flag, the empty position.
    pub fn read(&self, cap: u32, seed: Seed) -> Result<Box<dyn Iterator<Item = Opening> + Send>> {
        Ok(match self.are_balanced() {
            true => Box::new(balanced_openings(seed, cap)?),
            false => Box::new(self.listed(cap)?.into_iter()),
        })
    }

    fn listed(&self, cap: u32) -> Result<Vec<Opening>> {
        let Some(path) = &self.openings else {
            let typed = self.opening.as_deref().unwrap_or_default();
            let opening = Opening::parse(typed, cap).map_err(|cause| {
                Error::Input(format!(
                    "--opening is not a legal sequence of moves: {cause}. Write one such as 4,5"
                ))
            })?;
            return Ok(vec![opening]);
        };
        if path.to_string_lossy().starts_with('@') && !path.exists() {
            return Err(Error::Input(format!(
                "there are no built-in openings {}. Give {BALANCED}, or a file",
                path.display()
            )));
        }
        let file = parse_openings(&read_file(path, LARGEST_OPENINGS_FILE)?, cap)
            .or_input(|| path.display().to_string())?;
        if let Some((line, header)) = file.header {
            console::note(&format!(
                "note: {} line {line} is taken for a header: {header}",
                path.display()
            ));
        }
        Ok(file.openings)
    }
}

pub fn read_file(path: &Path, largest: Bytes) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(largest.0 + 1).read_to_end(&mut bytes));
    if read.or_input(|| format!("cannot read {}", path.display()))? as u64 > largest.0 {
        return Err(Error::Input(format!(
            "{} is larger than the limit of {largest}. Is it the right file?",
            path.display()
        )));
    }
    Ok(bytes)
}
