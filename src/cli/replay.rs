//! `replay`: plays a tournament's stored game again.

use std::path::PathBuf;

use super::host::{start_host, warn_of_other_python};
use super::options::HostFlags;
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::matches::MOST_GAMES;
use crate::player::HostSettings;
use crate::record::Seat;
use crate::report::replay::ReplayReport;
use crate::sandbox::{Mode, Scratch};
use crate::store::{Copies, Sources};
use crate::tournament::Replay;

/// Play a tournament's game again from its stored copies, and say whether it comes out the same
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge replay results 17")]
pub struct Args {
    /// The folder that `tournament --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's id. Under --keep-alive its whole match is played
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    id: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    let replay = Replay::find(&args.folder, args.id)?;
    let (plan, record) = (&replay.plan, &replay.stored[&args.id]);
    let (scratch, copies) = (Scratch::new()?, Copies::of(&args.folder));
    let restore = |seat: Seat| {
        let version = record.bot(seat).map(|bot| bot.identity.clone()).unwrap_or_default();
        copies.restore_bot(record.names()[seat], &version, &scratch)
    };
    let bots = [restore(Seat::First)?, restore(Seat::Second)?];
    let shared = plan.rules.shared.iter();
    let shared = shared.map(|(name, sha256)| copies.restore_shared(name, sha256, &scratch));
    let settings = HostSettings {
        rules: plan.rules.to_play_again().map_err(Error::Input)?,
        shared: shared.collect::<Result<_>>()?,
        withheld: args.folder.canonicalize().into_iter().collect(),
        games_a_process: plan.games_a_process(),
        ..args.host.settings(Mode::Require)
    };
    let host = start_host(&scratch, settings, cancel)?;
    // A folder may come from a stranger, so the path that it holds is shown, and never run.
    let python = Sources::of(&args.folder).interpreter(&plan.field());
    if let Some(python) = python.filter(|_| args.host.python.is_none()) {
        console::warn(&format!(
            "the tournament was played with --python {}. Give that, or one with the same packages",
            python.display()
        ));
    }
    warn_of_other_python(&plan.rules, &host);
    let mut report = ReplayReport::new(record);
    let bar = console::progress_bar(replay.stored.len() as u64, "games");
    replay.run(&bots, &host, cancel, |stored, parting| {
        report.add(stored, parting);
        bar.inc(1);
        Ok(())
    })?;
    bar.finish_and_clear();
    if args.json { console::print_json(&report) } else { console::print(&report.text()) }?;
    Ok(Exit::gated_on(report.same))
}
