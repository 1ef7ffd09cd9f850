//! A named competitor, copied once, from which each game gets a fresh player.

use std::path::PathBuf;

use super::Player;
use super::champion::ChampionPlayer;
use super::human::Human;
use super::python::{Host, PythonBot};
use super::source::{BotArg, Bundle, Neighbours, unique_names};
use crate::error::Result;
use crate::sandbox::Scratch;

pub struct Entrant {
    pub name: String,
    /// As it was typed, for commands that repeat a game.
    pub argument: String,
    kind: Kind,
}

enum Kind {
    Python(Bundle),
    Champion,
    Human,
}

/// How to copy a set of bots that will meet.
pub struct Lineup<'a> {
    pub scratch: &'a Scratch,
    pub neighbours: Neighbours,
    /// Left out even from a bot's own folder: the results.
    pub withheld: &'a [PathBuf],
}

impl Lineup<'_> {
    /// One result for each bot, so that a batch can go on without a bad one.
    pub fn enter(&self, bots: &[BotArg]) -> Vec<Result<Entrant>> {
        let paths: Vec<PathBuf> = bots.iter().filter_map(BotArg::real_path).collect();
        let enter = |(bot, name): (&BotArg, String)| {
            let kind = match bot {
                BotArg::Champion => Kind::Champion,
                BotArg::Human => Kind::Human,
                BotArg::Sample { name, source } => {
                    Kind::Python(Bundle::of_source(self.scratch, name, source)?)
                }
                BotArg::Path { path, class } => {
                    Kind::Python(Bundle::of_path(self, path, class.clone(), &paths)?)
                }
            };
            Ok(Entrant { name, argument: bot.to_string(), kind })
        };
        bots.iter().zip(unique_names(bots)).map(enter).collect()
    }
}

impl Entrant {
    /// A bot that exists only as text.
    pub fn of_source(scratch: &Scratch, name: &str, source: &str) -> Result<Entrant> {
        let kind = Kind::Python(Bundle::of_source(scratch, name, source.as_bytes())?);
        Ok(Entrant { name: name.to_owned(), argument: format!("{name}.py"), kind })
    }

    pub fn player<'a>(&'a self, host: &'a Host) -> Box<dyn Player + 'a> {
        match &self.kind {
            Kind::Python(bundle) => Box::new(PythonBot::new(host, bundle, &self.name)),
            Kind::Champion => Box::new(ChampionPlayer::default()),
            Kind::Human => Box::new(Human),
        }
    }

    fn bundle(&self) -> Option<&Bundle> {
        match &self.kind {
            Kind::Python(bundle) => Some(bundle),
            _ => None,
        }
    }

    pub fn sha256(&self) -> Option<&str> {
        self.bundle().map(|bundle| bundle.files.sha256())
    }

    pub fn is_human(&self) -> bool {
        matches!(self.kind, Kind::Human)
    }

    /// The files beside a one-file bot that it imports, and whether each is itself a bot.
    pub fn imported_neighbours(&self) -> &[(PathBuf, bool)] {
        self.bundle().map_or(&[], |bundle| &bundle.imported)
    }
}
