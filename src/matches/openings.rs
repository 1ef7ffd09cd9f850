//! The positions that games start from: one, a file of them, or drawn ones.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Level;
use crate::caller::Caller;
use crate::error::{Blame, Result};
use crate::game::{Opening, parse_openings};
use crate::rules::Bytes;
use crate::seed::Seed;
use crate::store::files::read_file;

const LARGEST_OPENINGS_FILE: Bytes = Bytes(16 << 20);

#[derive(Default)]
pub struct OpeningOptions {
    pub moves: Option<String>,
    /// A file of openings, or a level such as `@balanced`.
    pub file: Option<PathBuf>,
}

impl OpeningOptions {
    pub fn are_given(&self) -> bool {
        self.moves.is_some() || self.file.is_some()
    }

    pub fn or_balanced(self) -> OpeningOptions {
        match self.are_given() {
            true => self,
            false => OpeningOptions { moves: None, file: Some(Level::BALANCED.name.into()) },
        }
    }

    pub fn level(&self) -> Option<Level> {
        Level::named(self.file.as_ref().filter(|path| !path.exists())?.to_str()?)
    }

    pub fn are_balanced(&self) -> bool {
        self.level().is_some()
    }

    /// Gives at least one opening. If none was given, that is the empty position.
    pub fn read(
        &self,
        cap: u32,
        seed: Seed,
        caller: Caller,
    ) -> Result<Box<dyn Iterator<Item = Opening> + Send>> {
        Ok(match self.level() {
            Some(level) => Box::new(level.openings(seed, cap, HashSet::new())?),
            None => Box::new(self.listed(cap, caller)?.into_iter()),
        })
    }

    fn listed(&self, cap: u32, caller: Caller) -> Result<Vec<Opening>> {
        let Some(path) = &self.file else {
            let typed = self.moves.as_deref().unwrap_or_default();
            if Level::named(typed).is_some() {
                refuse!("{typed} stands for many openings. Write --openings {typed}, with an s");
            }
            let opening = Opening::parse(typed, cap).map_err(|cause| {
                input_error!(
                    "--opening is not a legal sequence of moves: {cause}. Write one such as 4,5"
                )
            })?;
            return Ok(vec![opening]);
        };
        if !path.exists() {
            let missing = path.to_string_lossy();
            if let Some(level) = Level::named(&format!("@{missing}")) {
                refuse!("there is no file {missing}. Did you mean {}?", level.name);
            } else if Opening::parse(&missing, cap).is_ok() {
                refuse!("there is no file {missing}. For one opening, write --opening {missing}");
            } else if missing.starts_with('@') {
                let levels = Level::ALL.map(|level| level.name).join(", ");
                refuse!("there are no built-in openings {missing}. Give {levels}, or a file");
            }
        }
        let file = parse_openings(&read_file(path, LARGEST_OPENINGS_FILE)?, cap)
            .or_input(|| path.display().to_string())?;
        if let Some((line, header)) = file.header {
            caller.note(format!("{} line {line} is skipped as a header: {header}", path.display()));
        }
        Ok(file.openings)
    }
}
