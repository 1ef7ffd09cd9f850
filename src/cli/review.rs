//! `review`: marks the mistakes in stored games.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{Exit, console};
use crate::error::{Error, Result};
use crate::record::Record;
use crate::report::review::{accuracy, mistakes};
use crate::review::{Accuracy, DEFAULT_STATES, Mistake, Reviewer};
use crate::store::{games_files, read_games};

/// Mark each move in stored games that threw away a won position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge review results")]
pub struct Args {
    /// Folders that --out wrote, games.jsonl files, or saved output of `match --json`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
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
    mistakes: Vec<Mistake>,
}

#[derive(Serialize)]
pub struct Document {
    bots: BTreeMap<String, Accuracy>,
    games: Vec<ReviewedGame>,
}

impl Session {
    pub fn new(states: u64, is_for_json: bool) -> Session {
        Session { reviewer: Reviewer::new(states), kept: is_for_json.then(Vec::new) }
    }

    pub fn add(&mut self, record: &Record, bar: &indicatif::ProgressBar) -> Result<()> {
        let found = self.reviewer.review(record);
        let Some(kept) = &mut self.kept else {
            return bar.suspend(|| console::print(&mistakes(record, &found)));
        };
        kept.push(ReviewedGame {
            id: record.id,
            first: record.first.clone(),
            second: record.second.clone(),
            mistakes: found,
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
    for path in games_files(&args.paths)? {
        read_games(&path, |entry| {
            session.add(&entry.into_verified(&path)?, &bar)?;
            bar.inc(1);
            Ok(())
        })?;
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
