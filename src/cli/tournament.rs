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
use crate::shard::Shard;
use crate::tournament::Options;

/// Play every bot against every other, and rank them
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("submissions").multiple(true), after_help = "\
Examples:
  sylver-judge tournament bots/* --out results --html index.html
  sylver-judge tournament bots/* --out results --update --site public
  sylver-judge tournament bots/* --out shards/2 --shard 2/8 --seed 7")]
pub struct Args {
    /// Each entrant's file, notebook, folder or zip, a class's export, or a built-in bot such as @theorist.
    /// If you pass none, the tournament in --out continues with its own copies of the bots
    #[arg(value_name = "BOT", group = "submissions")]
    bots: Vec<PathBuf>,
    /// The folder for the games and a copy of each bot. Run the command again to continue a stopped tournament
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add, replace or remove entries: pass all the bots that should now play. Flags that you leave out keep their values
    #[arg(long, requires = "submissions")]
    update: bool,
    /// Take the bots, rules and seed from this tournament's folder, such as a contest's final
    #[arg(long, value_name = "DIR", conflicts_with_all = ["submissions", "gauntlet"])]
    from: Option<PathBuf>,
    /// How many games each pair plays in each round [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// How many rounds to play [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
    rounds: Option<u64>,
    /// Keep each bot running for a whole match, so that it can remember earlier games
    #[arg(long)]
    keep_alive: bool,
    /// Play only this bot against each of the others
    #[arg(long, value_name = "BOT")]
    gauntlet: Option<PathBuf>,
    /// Play only part I of N, to split the tournament across machines. All parts need the same --seed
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
