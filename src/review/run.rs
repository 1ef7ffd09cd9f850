//! Reviews stored games, and gives each mistake a `move` command that goes back to it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Accuracy, Mistake, Review, Reviewer};
use crate::caller::Caller;
use crate::error::Result;
use crate::record::{BuiltIn, Record, Seat};
use crate::store::{TypedBots, expand_gradings, games_files, migrate, read_games};
use crate::text::one_line;
use crate::verdict::{move_command, stored_move_command};

pub struct Options {
    pub paths: Vec<PathBuf>,
    pub bot: Option<String>,
    pub states: u64,
}

#[derive(Serialize)]
pub struct ReviewedGame {
    pub id: u64,
    pub first: String,
    pub second: String,
    pub mistakes: Vec<Finding>,
    /// These are kept apart, since a program may rely on a number in the `better` of the others.
    pub mistakes_without_better: Vec<Finding>,
    pub unjudged: Vec<usize>,
}

#[derive(Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub mistake: Mistake,
    /// It is `None` if the player cannot be asked again, as a person cannot.
    pub move_command: Option<String>,
}

/// Where the games come from, which decides how a `move` command gets back to one.
pub enum Origin {
    Stored {
        path: PathBuf,
        typed: TypedBots,
        ids: HashSet<u64>,
    },
    /// Each bot's name and argument, and the flags that the rules do not hold.
    Unstored {
        bots: [(String, String); 2],
        flags: Vec<String>,
    },
}

/// Gives each bot's accuracy over all the games that `listen` has been given.
pub fn run(
    options: Options,
    caller: Caller,
    mut listen: impl FnMut(ReviewedGame) -> Result<()>,
) -> Result<BTreeMap<String, Accuracy>> {
    let (mut reviewer, mut names, mut done) = (Reviewer::new(options.states), BTreeSet::new(), 0);
    caller.progress(done, None, "games reviewed");
    let paths = expand_gradings(&options.paths);
    for (path, typed) in games_files(&paths)?.into_iter().zip(&paths) {
        let mut origin = Origin::stored_at(typed);
        read_games(&path, |entry| {
            let record = entry.into_verified(&path)?;
            names.extend(record.names().map(String::from));
            if options.bot.as_deref().is_some_and(|bot| !record.names().contains(&bot)) {
                // The game is skipped, but its id must still be recorded as taken.
                origin.add_commands(&record, Review::default());
                return Ok(());
            }
            done += 1;
            let game = origin.add_commands(&record, reviewer.review(&record));
            caller.progress(done, None, "games reviewed");
            listen(game)
        })?;
    }
    match options.bot {
        _ if names.is_empty() => Err(input_error!(
            "there are no games to review there. Store some with `match --out DIR`"
        )),
        Some(bot) if done == 0 => {
            let names = one_line(&itertools::join(names, ", "), 500);
            Err(input_error!("no bot there is called {bot}. Choose among {names}"))
        }
        _ => Ok(reviewer.bots),
    }
}

impl Origin {
    /// `path` is a file of games, or its folder.
    pub fn stored_at(path: &Path) -> Origin {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        Origin::Stored { path: path.into(), typed: TypedBots::of(folder), ids: HashSet::new() }
    }

    pub fn add_commands(
        &mut self,
        record: &Record,
        Review { mistakes, unjudged }: Review,
    ) -> ReviewedGame {
        let is_id_taken = match self {
            Origin::Stored { ids, .. } => !ids.insert(record.id),
            Origin::Unstored { .. } => false,
        };
        let findings = mistakes.into_iter().map(|mistake| Finding {
            move_command: self.command(record, mistake.index, is_id_taken),
            mistake,
        });
        let (mistakes, mistakes_without_better) =
            findings.partition(|it| it.mistake.better.is_some());
        let [first, second] = record.names().map(String::from);
        ReviewedGame { id: record.id, first, second, mistakes, mistakes_without_better, unjudged }
    }

    fn command(&self, record: &Record, index: usize, is_id_taken: bool) -> Option<String> {
        let seat = Seat::to_move_after(index);
        let bot = record.bot(seat).filter(|bot| bot.identity.built_in != Some(BuiltIn::Human))?;
        migrate::require_playable(&bot.name, &bot.identity).ok()?;
        Some(match self {
            Origin::Stored { path, typed, .. } => {
                let (argument, flags) = typed.argument_and_flags(bot);
                stored_move_command(&argument, path, record, index, is_id_taken, &flags)
            }
            Origin::Unstored { bots, flags } => {
                let arguments =
                    record.names().map(|name| bots[usize::from(bots[0].0 != name)].1.clone());
                move_command(record, seat, Some(index), &arguments, flags)
            }
        })
    }
}
