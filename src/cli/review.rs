//! `review`: marks the mistakes in stored games.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Exit, console};
use crate::error::{Error, Result};
use crate::record::{BuiltIn, Record, Seat};
use crate::report::command::{move_command, stored_move_command};
use crate::report::review::{MistakeReport, accuracy, findings};
use crate::review::{Accuracy, DEFAULT_STATES, Mistake, Review, Reviewer};
use crate::store::{Sources, games_files, read_games};
use crate::text::one_line;

/// Mark each move in stored games that threw away a won position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge review results")]
pub struct Args {
    /// Folders that --out wrote, games.jsonl files, or saved output of `match --json`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the games that this bot played
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// How many positions the search may look at for each move; more decides more
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STATES)]
    states: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

/// Reviews games as they come, and keeps or prints what it finds. `match --review` uses it too.
pub struct Session {
    reviewer: Reviewer,
    kept: Option<Vec<ReviewedGame>>,
}

#[derive(Serialize)]
struct ReviewedGame {
    id: u64,
    first: String,
    second: String,
    mistakes: Vec<MistakeReport>,
    /// Kept apart, since a program may rely on a number in the `better` of the others.
    mistakes_without_better: Vec<MistakeReport>,
    unjudged: Vec<usize>,
}

#[derive(Serialize)]
pub struct Document {
    bots: BTreeMap<String, Accuracy>,
    games: Vec<ReviewedGame>,
}

/// Where the games come from, which decides how a `move` command gets back to one.
pub enum Origin {
    Stored {
        path: PathBuf,
        sources: Sources,
        ids: HashSet<u64>,
    },
    /// Each bot's name and argument, and the flags that the rules do not hold.
    Unstored {
        bots: [(String, String); 2],
        flags: Vec<String>,
    },
}

impl Origin {
    /// A file of games, or its folder.
    pub fn stored_at(path: &Path) -> Origin {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        Origin::Stored { path: path.into(), sources: Sources::of(folder), ids: HashSet::new() }
    }

    fn offer(&mut self, record: &Record, mistakes: Vec<Mistake>) -> Vec<MistakeReport> {
        let is_id_taken = match self {
            Origin::Stored { ids, .. } => !ids.insert(record.id),
            Origin::Unstored { .. } => false,
        };
        let offer = |mistake: Mistake| MistakeReport {
            move_command: self.command(record, mistake.index, is_id_taken),
            mistake,
        };
        mistakes.into_iter().map(offer).collect()
    }

    fn command(&self, record: &Record, index: usize, is_id_taken: bool) -> Option<String> {
        let seat = Seat::to_move_after(index);
        let bot = record.bot(seat).filter(|bot| bot.identity.built_in != Some(BuiltIn::Human))?;
        Some(match self {
            Origin::Stored { path, sources, .. } => {
                let (argument, flags) = sources.naming(bot);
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

impl Session {
    pub fn new(states: u64, is_for_json: bool) -> Session {
        Session { reviewer: Reviewer::new(states), kept: is_for_json.then(Vec::new) }
    }

    pub fn add(
        &mut self,
        record: &Record,
        origin: &mut Origin,
        bar: &indicatif::ProgressBar,
    ) -> Result<()> {
        let Review { mistakes, unjudged } = self.reviewer.review(record);
        let found = origin.offer(record, mistakes);
        let Some(kept) = &mut self.kept else {
            return bar.suspend(|| console::print(&findings(record, &found, &unjudged)));
        };
        let (mistakes, mistakes_without_better) =
            found.into_iter().partition(|found| found.mistake.better.is_some());
        kept.push(ReviewedGame {
            id: record.id,
            first: record.first.clone(),
            second: record.second.clone(),
            mistakes,
            mistakes_without_better,
            unjudged,
        });
        Ok(())
    }

    pub fn summary(&self) -> String {
        accuracy(&self.reviewer.bots)
    }

    pub fn document(self) -> Document {
        Document { bots: self.reviewer.bots, games: self.kept.unwrap_or_default() }
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let mut session = Session::new(args.states, args.json);
    let bar = console::spinner("", "games reviewed");
    let mut names = BTreeSet::new();
    for (path, typed) in games_files(&args.paths)?.into_iter().zip(&args.paths) {
        let mut origin = Origin::stored_at(typed);
        read_games(&path, |entry| {
            let record = entry.into_verified(&path)?;
            names.extend(record.names().map(String::from));
            if args.bot.as_deref().is_some_and(|bot| !record.names().contains(&bot)) {
                // Its id still counts as taken.
                origin.offer(&record, Vec::new());
                return Ok(());
            }
            session.add(&record, &mut origin, &bar)?;
            bar.inc(1);
            Ok(())
        })?;
    }
    if let Some(bot) = args.bot.filter(|bot| !names.is_empty() && !names.contains(bot)) {
        let names = one_line(&itertools::join(names, ", "), 500);
        return Err(Error::Input(format!("no bot there is called {bot}. Choose among {names}")));
    }
    if bar.position() == 0 {
        return Err(Error::Input(
            "there are no games to review there. Store some with `match --out DIR`".into(),
        ));
    }
    bar.finish_and_clear();
    if args.json {
        console::print_json(&session.document())?;
    } else {
        console::print(&session.summary())?;
    }
    Ok(Exit::Success)
}
