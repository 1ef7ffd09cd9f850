//! `review`: marks the mistakes in stored games.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::report::review::{accuracy, findings};
use crate::review::{self, Accuracy, DEFAULT_STATES, ReviewedGame};

/// Find the moves in saved games that turned a won game into a lost one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge review results")]
pub struct Args {
    /// Folders that --out wrote, games.jsonl files, or saved output of `match --json`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the games that this bot played
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// How many positions the search may look at for each move; with more, fewer moves are left undecided
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STATES)]
    states: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
pub struct Document {
    pub bots: BTreeMap<String, Accuracy>,
    pub games: Vec<ReviewedGame>,
}

impl Document {
    /// Keeps a game for the JSON document, or else prints its findings at once.
    pub fn take(&mut self, game: ReviewedGame, is_json: bool) -> Result<()> {
        if !is_json {
            return console::print(&findings(&game));
        }
        self.games.push(game);
        Ok(())
    }
}

pub fn run(Args { paths, bot, states, json }: Args, caller: Caller) -> Result<Exit> {
    let mut document = Document::default();
    let options = review::Options { paths, bot, states };
    document.bots = review::run(options, caller, |game| document.take(game, json))?;
    console::show(json, &document, || accuracy(&document.bots)).map(|()| Exit::Success)
}
