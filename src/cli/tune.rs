//! `tune`: which values of a bot's parameters play best?

use std::path::PathBuf;

use super::options::{JobFlags, OddsFlags, OpeningFlags, RuleFlags};
use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::report::tuning::as_text;
use crate::setup::PlayOptions;
use crate::tuning::{self, Axis, MOST_GAMES};

/// Find the values of a bot's parameters that play best
#[derive(clap::Args)]
#[command(after_help = "\
The bot reads each parameter from its environment: int(os.environ.get(\"DEPTH\", \"2\")).
Games start from --openings @balanced, unless you give other openings.

Examples:
  sylver-judge tune mybot.py --vary DEPTH=1,2,4 --against @searcher
  sylver-judge tune mybot.py --vary DEPTH=2,4 --vary NOISE=0,0.1 --against old.py --games 1000")]
pub struct Args {
    /// The bot: a .py file, FILE.py:Class, a notebook, a folder or a zip
    bot: PathBuf,
    /// A parameter and the values to try; may be repeated, and every combination is tried
    #[arg(long, value_name = "KEY=A,B,C", required = true)]
    vary: Vec<Axis>,
    /// The bot that each combination plays, such as @searcher
    #[arg(long, value_name = "RIVAL")]
    against: PathBuf,
    /// The most games that a combination plays
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(2..=MOST_GAMES))]
    games: u64,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    odds: OddsFlags,
    /// Save the games in DIR/games.jsonl
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let Args { bot, vary: axes, against: rival, games, out, .. } = args;
    let play =
        PlayOptions { assignments: args.odds.resolve(), ..args.rules.resolve(args.jobs.jobs)? };
    let openings = args.openings.resolve().or_balanced();
    let tuning =
        tuning::run(tuning::Options { bot, rival, axes, games, openings, out, play }, caller)?;
    console::show(args.json, &tuning, || as_text(&tuning)).map(|()| Exit::Success)
}
