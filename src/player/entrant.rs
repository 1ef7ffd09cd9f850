//! A named competitor, copied once, from which each game gets a fresh player.

use std::path::PathBuf;
use std::time::Duration;

use super::awkward::{Awkward, Script};
use super::champion::ChampionPlayer;
use super::human::Human;
use super::python::{Host, PythonBot};
use super::source::{BotArg, Bundle, Neighbours, unique_names};
use super::{Fault, Player, Reason, Reply};
use crate::error::{Error, Result};
use crate::game::Board;
use crate::sandbox::Scratch;
use crate::text::one_line;

pub struct Entrant {
    pub name: String,
    /// As it was typed, for commands that repeat a game.
    pub argument: String,
    kind: Kind,
}

enum Kind {
    Python(Bundle),
    /// Its files could not be taken, for this reason.
    Refused(String),
    Awkward(Script),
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
                BotArg::Awkward(script) => Kind::Awkward(script.clone()),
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

    /// A bot whose files are refused stays in, and fails to load in each of its games.
    pub fn enter_batch(&self, bots: &[BotArg]) -> Result<Vec<Entrant>> {
        let entered = self.enter(bots).into_iter().zip(bots).zip(unique_names(bots));
        let keep = |((entered, bot), name): ((_, &BotArg), _)| match entered {
            Err(Error::Input(cause)) => Ok(Entrant {
                name,
                argument: bot.to_string(),
                kind: Kind::Refused(one_line(&cause, 1000)),
            }),
            entered => entered,
        };
        entered.map(keep).collect()
    }
}

struct Refused<'a>(&'a str);

impl Player for Refused<'_> {
    fn load(&mut self) -> Result<Option<Fault>> {
        Ok(Some(Fault::new(Reason::LoadError, format!("could not be loaded: {}", self.0))))
    }

    fn choose(&mut self, _: &Board, _: Duration) -> Result<Reply> {
        Err(Error::Judge("a bot that did not load was asked for a move".into()))
    }
}

impl Entrant {
    pub fn awkward(script: Script) -> Entrant {
        Entrant {
            name: "awkward".into(),
            argument: script.to_string(),
            kind: Kind::Awkward(script),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.bundle().map_or(!matches!(self.kind, Kind::Refused(_)), Bundle::is_embedded)
    }

    /// A bot that exists only as text.
    pub fn of_source(scratch: &Scratch, name: &str, source: &str) -> Result<Entrant> {
        let kind = Kind::Python(Bundle::of_source(scratch, name, source.as_bytes())?);
        Ok(Entrant { name: name.to_owned(), argument: format!("{name}.py"), kind })
    }

    pub fn player<'a>(&'a self, host: &'a Host) -> Box<dyn Player + 'a> {
        match &self.kind {
            Kind::Python(bundle) => Box::new(PythonBot::new(host, bundle, &self.name)),
            Kind::Refused(cause) => Box::new(Refused(cause)),
            Kind::Awkward(script) => Box::new(Awkward::new(script)),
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
