//! A named competitor, copied once, from which each game gets a fresh player.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Provenance;
use super::argument::{BotArg, Function, unique_names};
use super::python::{Host, Inspection, PythonBot};
use super::untimed::Untimed;
use crate::built_in::{Awkward, ChampionPlayer, Script};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::record::{BotSettings, BuiltIn, CauseKind, Identity, Refusal, Stage};
use crate::referee::{Contestant, Fault, Player, Reply, Turn};
use crate::sandbox::Scratch;
use crate::sandbox::machine::thread_cpu_time;
use crate::seed::Seed;
use crate::submission::source::Item;
use crate::submission::{Bundle, Neighbours, Pick, Recipe, Search, Snapshot, Starters};

#[derive(Clone)]
pub struct Entrant {
    /// The name that results show. It is unique in its run.
    pub name: String,
    /// The argument as it was typed, for commands that repeat a game.
    pub argument: String,
    /// The argument without its folders.
    pub file: String,
    pub provenance: Provenance,
    pub settings: BotSettings,
    kind: Kind,
}

/// What an entrant is, in a form that can be stored beside its files.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredKind {
    Python(Recipe),
    Refused(Refusal),
    Awkward(String),
    /// The built-in champion, with its version number.
    Champion(u32),
    Human,
}

#[derive(Clone)]
enum Kind {
    Python(Arc<Bundle>),
    Function(Function),
    Refused(Refusal),
    Awkward(Script),
    Champion,
    Human,
}

pub struct Lineup<'a> {
    pub scratch: &'a Scratch,
    pub neighbours: Neighbours,
    /// The folders of results, which are left out even if they lie inside a bot's folder.
    pub withheld: &'a [PathBuf],
    pub starters: Option<&'a Starters>,
    pub cancel: &'a Cancel,
}

impl Lineup<'_> {
    /// A bot whose files are refused stays in, and fails to load in each of its games.
    pub fn enter(&self, bots: &[BotArg]) -> Result<Vec<Entrant>> {
        let all_bots = bots.iter().filter_map(|bot| bot.path()?.canonicalize().ok());
        let search = Search {
            neighbours: self.neighbours,
            withheld: &[self.withheld, &[self.scratch.path().to_owned()]].concat(),
            all_bots: &Vec::from_iter(all_bots),
            temp_folder: self.scratch.path(),
            starters: self.starters,
        };
        let enter = |(bot, name): (&BotArg, String)| {
            self.cancel.check()?;
            let kind = match bot {
                BotArg::Path { path, pick } => {
                    taken(Bundle::of_path(self.scratch, &search, path, pick)?)
                }
                BotArg::Upload { upload, pick, .. } => {
                    taken(Bundle::of_upload(self.scratch, &search, upload, pick)?)
                }
                built_in => Entrant::built_in(built_in, self.scratch)?.kind,
            };
            Ok(Entrant { file: bot.file(), ..Entrant::new(&name, bot.to_string(), kind) })
        };
        bots.iter().zip(unique_names(bots)).map(enter).collect()
    }
}

fn taken(bundle: Result<Bundle, Refusal>) -> Kind {
    bundle.map_or_else(Kind::Refused, |bundle| Kind::Python(bundle.into()))
}

struct Refused<'a>(&'a Refusal);

impl Player for Refused<'_> {
    fn load(&mut self) -> Result<Option<Fault>> {
        Ok(Some(Fault::new(CauseKind::Refused(self.0.clone()), Stage::Loading)))
    }

    fn choose(&mut self, _: &Turn) -> Result<Reply> {
        Err(judge_error!("a bot that did not load was asked for a move"))
    }
}

impl Entrant {
    fn new(name: &str, argument: String, kind: Kind) -> Entrant {
        let (name, file) = (name.to_owned(), argument.clone());
        let (provenance, settings) = Default::default();
        Entrant { name, argument, file, provenance, settings, kind }
    }

    pub fn built_in(bot: &BotArg, scratch: &Scratch) -> Result<Entrant> {
        let argument = bot.to_string();
        let kind = match bot {
            BotArg::Awkward(script) => Kind::Awkward(script.clone()),
            BotArg::Champion => Kind::Champion,
            BotArg::Function(function) => Kind::Function(function.clone()),
            BotArg::Human => Kind::Human,
            BotArg::Sample { name, source } => {
                Kind::Python(Bundle::of_source(scratch, name, source)?.into())
            }
            _ => return Err(judge_error!("{argument} is not built in")),
        };
        Ok(Entrant::new(&argument[1..], argument.clone(), kind))
    }

    /// A bot whose files are in memory. A command line would name them as `path`.
    pub fn of_items(
        scratch: &Scratch,
        (name, path): (&str, &str),
        items: Vec<Item>,
        pick: &Pick,
    ) -> Result<Entrant> {
        let kind = taken(Bundle::of_items(scratch, path.as_ref(), items, pick)?);
        Ok(Entrant::new(name, format!("{path}{pick}"), kind))
    }

    pub fn awkward(script: Script) -> Entrant {
        Entrant::new("awkward", script.to_string(), Kind::Awkward(script))
    }

    pub fn is_built_in(&self) -> bool {
        self.bundle()
            .map_or(!matches!(self.kind, Kind::Refused(_) | Kind::Function(_)), Bundle::is_embedded)
    }

    /// Whether it runs no code but the judge's own, as an unchanged copy of a sample does.
    pub fn is_judges_own(&self) -> bool {
        self.bundle().is_none_or(|bundle| bundle.files.holds_only_handouts())
    }

    pub fn of_source(scratch: &Scratch, name: &str, source: &str) -> Result<Entrant> {
        let kind = Kind::Python(Bundle::of_source(scratch, name, source.as_bytes())?.into());
        Ok(Entrant::new(name, format!("{name}.py"), kind))
    }

    /// Gives `None` if the stored parts make no bot that can play unattended.
    pub fn of_stored_kind(
        name: &str,
        argument: &str,
        makeup: &StoredKind,
        files: Option<Snapshot>,
    ) -> Option<Entrant> {
        let kind = match makeup {
            StoredKind::Python(recipe) => Kind::Python(Bundle::of_recipe(recipe, files?)?.into()),
            StoredKind::Refused(refusal) => Kind::Refused(refusal.clone()),
            StoredKind::Awkward(argument) => match BotArg::parse(argument.as_ref()).ok()? {
                BotArg::Awkward(script) => Kind::Awkward(script),
                _ => return None,
            },
            StoredKind::Champion(ChampionPlayer::VERSION) => Kind::Champion,
            StoredKind::Champion(_) | StoredKind::Human => return None,
        };
        Some(Entrant::new(name, argument.into(), kind))
    }

    pub fn stored_kind(&self) -> StoredKind {
        match &self.kind {
            Kind::Python(bundle) => StoredKind::Python(bundle.recipe()),
            Kind::Refused(refusal) => StoredKind::Refused(refusal.clone()),
            Kind::Awkward(script) => StoredKind::Awkward(script.to_string()),
            Kind::Champion => StoredKind::Champion(ChampionPlayer::VERSION),
            // Neither a human nor a function can be restored from a stored copy.
            Kind::Human | Kind::Function(_) => StoredKind::Human,
        }
    }

    pub fn player<'a>(&'a self, host: &'a Host, cancel: &'a Cancel) -> Box<dyn Player + 'a> {
        match &self.kind {
            Kind::Python(bundle) => Box::new(self.python_bot(bundle, host, cancel)),
            Kind::Refused(cause) => Box::new(Refused(cause)),
            Kind::Awkward(script) => Box::new(Awkward::new(script)),
            // It never sleeps, so its CPU time is its wall time less any wait for a core.
            Kind::Champion => Box::new(ChampionPlayer::new(thread_cpu_time)),
            #[cfg(unix)]
            Kind::Human => Box::new(super::human::Human(cancel)),
            #[cfg(unix)]
            Kind::Function(function) => Box::new(super::python::FunctionBot::new(function.slot)),
            #[cfg(not(unix))]
            Kind::Human | Kind::Function(_) => unreachable!("a browser has no stdin"),
        }
    }

    fn python_bot<'a>(
        &'a self,
        bundle: &'a Bundle,
        host: &'a Host,
        cancel: &'a Cancel,
    ) -> PythonBot<'a> {
        PythonBot::new(host, bundle, &self.name, cancel).with_params(&self.settings.params)
    }

    /// Gives a player that starts each game afresh in a process that is kept alive, by running its
    /// file again. Only a bot that is one plain file can do that.
    pub fn reloading_player<'a>(
        &'a self,
        host: &'a Host,
        cancel: &'a Cancel,
    ) -> Option<Box<dyn Player + 'a>> {
        let bundle = self.bundle().filter(|bundle| bundle.is_one_script())?;
        let mut bot = self.python_bot(bundle, host, cancel);
        bot.reloads = true;
        Some(Box::new(bot))
    }

    pub fn contestant<'a>(&'a self, host: &'a Host, cancel: &'a Cancel) -> Contestant<'a> {
        let player = self.player(host, cancel);
        Contestant { name: &self.name, identity: self.identity(), player }
    }

    /// Loads the bot outside any game, and gives the reason if that fails.
    pub fn try_loading(&self, host: &Host, seed: Seed, cancel: &Cancel) -> Result<Option<Fault>> {
        let mut player = self.player(host, cancel);
        player.prepare(seed.derive("trial load", 0), &host.rules)?;
        player.load()
    }

    /// Gives a player to oppose a bot under test. A built-in then plays without a clock.
    pub fn opponent<'a>(&'a self, host: &'a Host, cancel: &'a Cancel) -> Box<dyn Player + 'a> {
        let (player, is_python) = (self.player(host, cancel), self.bundle().is_some());
        if self.is_built_in() { Box::new(Untimed { player, is_python }) } else { player }
    }

    pub fn inspected_player<'a>(
        &'a self,
        host: &'a Host,
        inspection: Inspection,
        cancel: &'a Cancel,
    ) -> Option<Box<dyn Player + 'a>> {
        let mut bot = self.python_bot(self.bundle()?, host, cancel);
        bot.inspection = Some(inspection);
        Some(Box::new(bot))
    }

    pub fn bundle(&self) -> Option<&Bundle> {
        match &self.kind {
            Kind::Python(bundle) => Some(bundle),
            _ => None,
        }
    }

    pub fn identity(&self) -> Identity {
        let code = match &self.kind {
            Kind::Python(bundle) => bundle.identity(),
            Kind::Function(Function { sha256, name, .. }) => {
                let (sha256, entry) = (Some(sha256.clone()), Some(name.clone()));
                Identity { sha256, entry, in_process: true, ..Identity::default() }
            }
            Kind::Refused(_) => Identity::default(),
            Kind::Awkward(_) => Identity::of_built_in(BuiltIn::Awkward),
            Kind::Champion => Identity::of_champion(ChampionPlayer::VERSION),
            Kind::Human => Identity::of_built_in(BuiltIn::Human),
        };
        Identity { settings: self.settings.clone(), ..code }
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.kind {
            Kind::Refused(refusal) => Some(refusal),
            _ => None,
        }
    }

    /// The files beside a one-file bot that it imports, and whether each is itself a bot.
    pub fn imported_neighbours(&self) -> &[(PathBuf, bool)] {
        self.bundle().map_or(&[], Bundle::imported)
    }
}
