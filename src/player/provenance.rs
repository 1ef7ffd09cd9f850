//! Where an entrant came from, by which a later run recognises it.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::BotArg;
use crate::submission::Pick;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The argument that named it, or its class's export, as typed. A built-in has none.
    path: Option<String>,
    /// Whose it is, if it came out of an export.
    student: Option<String>,
    /// What `--entry` picked in it.
    pub pick: Option<Pick>,
}

fn plain(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts.collect::<PathBuf>().display().to_string()
}

impl Provenance {
    pub fn new(bot: &BotArg, student: Option<String>, pick: Option<Pick>) -> Provenance {
        let path = match bot {
            BotArg::Path { path, pick } => Some(format!("{}{pick}", plain(path))),
            BotArg::Upload { export, .. } => Some(plain(export)),
            _ => None,
        };
        Provenance { path, student, pick }
    }

    pub fn is_same_as(&self, other: &Provenance) -> bool {
        self.student == other.student
            && (self.student.is_some() || (self.path.is_some() && self.path == other.path))
    }

    pub fn is_a_students(&self) -> bool {
        self.student.is_some()
    }

    /// Gives the id and any email address in the student's key, which is `SYSTEM ID EMAIL`.
    pub fn student_ids(&self) -> impl Iterator<Item = &str> {
        let parts = self.student.as_deref().and_then(|key| key.split_once(' ')?.1.rsplit_once(' '));
        parts.into_iter().flat_map(|(id, email)| [id, email]).filter(|id| !id.is_empty())
    }

    pub fn was_named(&self, typed: &Path) -> bool {
        self.path == Some(plain(typed))
    }

    /// A shell passes a glob on unchanged if nothing matches it, so this expands it.
    #[cfg(unix)]
    pub fn matches(&self, glob: &Path) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
        let pair = glob::Pattern::new(&plain(glob)).ok().zip(self.path.as_ref());
        pair.is_some_and(|(pattern, path)| pattern.matches_with(path, options))
    }
}
