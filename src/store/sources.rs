//! How the bots of a folder's games were named, so that a command can name them again.
//!
//! A record holds no path. This file is only a help: without it, or out of date, nothing is lost.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{read_document, write_document};
use crate::error::Result;
use crate::player::{BotArg, Entrant};
use crate::record::{BotNotes, Identity};

const SOURCES_FILE: &str = ".sources.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Sources {
    /// By a bot's name and version.
    bots: BTreeMap<String, Source>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Source {
    /// Where the command was typed, from the games' folder.
    typed_in: String,
    argument: String,
    flags: Vec<String>,
}

fn key(name: &str, identity: &Identity) -> String {
    let [sha256, class] =
        [&identity.sha256, &identity.class].map(|part| part.as_deref().unwrap_or_default());
    format!("{name} {sha256} {class}").trim_end().to_owned()
}

/// `path` as it is reached from `start`.
fn route(start: &Path, path: &Path) -> Option<PathBuf> {
    pathdiff::diff_paths(path.canonicalize().ok()?, start.canonicalize().ok()?)
}

impl Sources {
    pub fn of(folder: &Path) -> Sources {
        let stored = read_document(&folder.join(SOURCES_FILE)).ok().flatten();
        Sources { folder: folder.to_owned(), ..stored.unwrap_or_default() }
    }

    /// `flags` are those that a game's rules do not hold.
    pub fn remember(folder: &Path, bots: &[Entrant], flags: &[String]) -> Result<()> {
        let mut sources = Sources::of(folder);
        let typed_in = route(folder, Path::new(".")).unwrap_or_default().display().to_string();
        sources.bots.extend(bots.iter().map(|bot| {
            let (typed_in, argument) = (typed_in.clone(), bot.argument.clone());
            (key(&bot.name, &bot.identity()), Source { typed_in, argument, flags: flags.into() })
        }));
        write_document(&folder.join(SOURCES_FILE), &sources)
    }

    /// The `--python` that these bots last played with, if one was given.
    pub fn interpreter(&self, bots: &BTreeMap<String, Identity>) -> Option<PathBuf> {
        let source = bots.iter().find_map(|(name, version)| self.bots.get(&key(name, version)))?;
        let python = source.flags.iter().skip_while(|&word| word != "--python").nth(1)?;
        Some(self.as_from_here(source, python).into())
    }

    /// The bot's argument and the flags, for a command that is typed here.
    pub fn naming(&self, bot: &BotNotes) -> (String, Vec<String>) {
        let Some(source) = self.bots.get(&key(&bot.name, &bot.identity)) else {
            return (guess(bot), Vec::new());
        };
        let from_here = |word: &String| self.as_from_here(source, word);
        (from_here(&source.argument), source.flags.iter().map(from_here).collect())
    }

    fn as_from_here(&self, source: &Source, word: &str) -> String {
        let base = route(Path::new("."), &self.folder.join(&source.typed_in)).unwrap_or_default();
        match base.join(word) {
            moved if BotArg::parse(&moved).is_ok() => moved.display().to_string(),
            _ => word.to_owned(),
        }
    }
}

/// The first likely name that is a bot here.
fn guess(BotNotes { name, identity, .. }: &BotNotes) -> String {
    if identity.is_veteran() {
        return BotArg::Veteran.to_string();
    }
    let stem = name.split(':').next().unwrap_or_default();
    let class = identity.class.iter().map(|class| format!(":{class}")).collect::<String>();
    let entry = identity.entry.clone().unwrap_or_else(|| format!("{stem}.py"));
    let files = [".py", "", ".ipynb", ".zip"].map(|ending| format!("{stem}{ending}"));
    let mut likely = files.into_iter().chain([format!("@{stem}")]);
    likely.find(|name| BotArg::parse(Path::new(name)).is_ok()).unwrap_or(entry) + &class
}
