//! `tournament`: a round robin that can be resumed, updated and split across machines.

use std::path::PathBuf;

use super::Exit;
use super::options::{JobFlags, OddsFlags, OpeningFlags, RuleFlags, SubmissionFlags};
use super::report::ReportFlags;
use crate::caller::Caller;
use crate::error::Result;
use crate::matches::MOST_GAMES;
use crate::publish;
use crate::setup::PlayOptions;
use crate::tournament::{Options, Shard};

/// Play a round robin; run the same command again to resume it
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("submissions").multiple(true), after_help = "\
Examples:
  sylver-judge tournament bots/* --out results --html index.html
  sylver-judge tournament bots/* --out results --update --site public
  sylver-judge tournament bots/* --out shards/2 --shard 2/8 --seed 7")]
pub struct Args {
    /// Each entrant's file, notebook, folder or zip, a class's export, or a built-in such as @theorist.
    /// With none, the tournament in --out goes on from its own copies
    #[arg(value_name = "BOT", group = "submissions")]
    bots: Vec<PathBuf>,
    /// Where each game is stored as it ends, with a copy of each bot
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Make these bots the whole field, and play only what is missing. Rules, openings and entries that are left out stay as they were
    #[arg(long, requires = "submissions")]
    update: bool,
    /// Take the bots, rules and seed from this tournament's folder, such as a contest's final
    #[arg(long, value_name = "DIR", conflicts_with_all = ["submissions", "gauntlet"])]
    from: Option<PathBuf>,
    /// Games in a match, seats alternating [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// How many matches each pair plays [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
    rounds: Option<u64>,
    /// Keep each bot's process for a whole match, giving up isolation between its games
    #[arg(long)]
    keep_alive: bool,
    /// Play only this bot against each of the others
    #[arg(long, value_name = "BOT")]
    gauntlet: Option<PathBuf>,
    /// Play share I of N, for one machine of several; needs --seed
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    submissions: SubmissionFlags,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    odds: OddsFlags,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let Args { bots, out, from, update, games, rounds, keep_alive, gauntlet, shard, .. } = args;
    let play = PlayOptions {
        keep_alive,
        assignments: args.odds.resolve(),
        ..args.rules.resolve(args.jobs.jobs)?
    };
    let SubmissionFlags { export: exports, entry: entries } = args.submissions;
    let options = Options {
        bots: [bots, exports.clone()].concat(),
        exports,
        out,
        from,
        update,
        games,
        rounds,
        gauntlet,
        shard,
        entries,
        openings: args.openings.resolve(),
        play,
    };
    let (report, show) = args.report.resolve(caller);
    publish::run_tournament(options, report, caller, show).map(|()| Exit::Success)
}
