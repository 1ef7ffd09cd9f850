//! `replay`: plays a tournament's stored game again.

use std::path::PathBuf;

use super::options::HostFlags;
use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::matches::MOST_GAMES;
use crate::report::replay::as_text;
use crate::tournament::replay;

/// Play a tournament's game again, and say whether the result is the same
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge replay results 17")]
pub struct Args {
    /// The folder that `tournament --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's id. If the tournament used --keep-alive, the game's whole match is played
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    id: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let replayed = replay::run(&args.folder, args.id, &args.host.resolve()?, caller)?;
    console::show(args.json, &replayed, || as_text(&replayed))?;
    Ok(Exit::gated_on(replayed.same))
}
