//! How the bots of a folder's games were typed, so that a suggested command can name them again.
//!
//! A record holds no path. This file is only a help: if it is missing or stale, nothing is lost.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::GAMES_FILE;
use super::files::{read_migrated, write_document};
use super::migrate::Migration;
use crate::error::Result;
use crate::player::{BotArg, Entrant};
use crate::record::{BotNotes, Identity};

pub(super) const SOURCES_FILE: &str = ".sources.json";

#[derive(Default, Serialize, Deserialize)]
pub struct TypedBots {
    bots: Vec<TypedBot>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct TypedBot {
    name: String,
    identity: Identity,
    /// The folder in which the command was typed, relative to the games' folder.
    typed_in: String,
    argument: String,
    flags: Vec<String>,
}

fn relative_path(from: &Path, to: &Path) -> Option<PathBuf> {
    pathdiff::diff_paths(to.canonicalize().ok()?, from.canonicalize().ok()?)
}

impl TypedBots {
    pub fn of(folder: &Path) -> TypedBots {
        let migration = Migration::of([folder.join(GAMES_FILE)]);
        let stored = read_migrated(&folder.join(SOURCES_FILE), |it| migration.sources(it));
        TypedBots { folder: folder.to_owned(), ..stored.ok().flatten().unwrap_or_default() }
    }

    /// `flags` are those that a game's rules do not hold.
    pub fn remember(folder: &Path, bots: &[Entrant], flags: &[String]) -> Result<()> {
        let mut typed = TypedBots::of(folder);
        let typed_in = relative_path(folder, Path::new(".")).unwrap_or_default();
        for bot in bots {
            let (name, identity, argument) =
                (bot.name.clone(), bot.identity(), bot.argument.clone());
            typed.bots.retain(|old| (&old.name, &old.identity) != (&name, &identity));
            let typed_in = typed_in.display().to_string();
            typed.bots.push(TypedBot { name, identity, typed_in, argument, flags: flags.into() });
        }
        write_document(&folder.join(SOURCES_FILE), &typed)
    }

    fn find(&self, name: &str, identity: &Identity) -> Option<&TypedBot> {
        self.bots.iter().find(|bot| bot.name == name && bot.identity == *identity)
    }

    /// The `--python` that these bots last played with, if one was given.
    pub fn interpreter(&self, bots: &BTreeMap<String, Identity>) -> Option<PathBuf> {
        let bot = bots.iter().find_map(|(name, identity)| self.find(name, identity))?;
        let python = bot.flags.iter().skip_while(|&word| word != "--python").nth(1)?;
        Some(self.as_from_here(bot, python).into())
    }

    /// The bot's argument and flags, for a command that is typed in the current folder.
    pub fn argument_and_flags(&self, bot: &BotNotes) -> (String, Vec<String>) {
        let Some(typed) = self.find(&bot.name, &bot.identity) else {
            return (guess_argument(bot), Vec::new());
        };
        let from_here = |word: &String| self.as_from_here(typed, word);
        (from_here(&typed.argument), typed.flags.iter().map(from_here).collect())
    }

    fn as_from_here(&self, bot: &TypedBot, word: &str) -> String {
        let base = relative_path(Path::new("."), &self.folder.join(&bot.typed_in));
        match base.unwrap_or_default().join(word) {
            moved if BotArg::parse(&moved).is_ok() => moved.display().to_string(),
            _ => word.to_owned(),
        }
    }
}

fn guess_argument(BotNotes { name, identity, .. }: &BotNotes) -> String {
    let stem = name.split(':').next().unwrap_or_default();
    let picked = |part: &Option<String>| part.iter().map(|it| format!(":{it}")).collect::<String>();
    let entry = picked(&identity.entry.clone().filter(|entry| entry != "bot.py"));
    let endings = [".py".into(), entry.clone(), ".ipynb".into(), format!(".zip{entry}")];
    let mut likely =
        endings.map(|end| format!("{stem}{end}")).into_iter().chain([format!("@{stem}")]);
    let found = likely.find(|name| BotArg::parse(Path::new(name)).is_ok());
    found.or(identity.entry.clone()).unwrap_or(format!("{stem}.py")) + &picked(&identity.class)
}
