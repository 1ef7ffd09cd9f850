//! `tournament`: a round robin that can be resumed and split across machines.

use std::path::PathBuf;

use super::inputs::{OpeningFlags, submissions};
use super::options::{JobFlags, RuleFlags, start_host};
use super::report::Forms;
use super::{Gate, console};
use crate::error::{Error, Result};
use crate::player::{BotArg, Entrant, Host, Lineup, Neighbours};
use crate::rules::Rules;
use crate::sandbox::{Mode, Scratch};
use crate::seed::Seed;
use crate::text::{counted, grouped};
use crate::tournament::{MOST_GAMES, Plan, Run, Shard, StoredPlan};
use crate::workers;

/// Play a round robin; run the same command again to resume it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge tournament bots/* --out results --html index.html
  sylver-judge tournament bots/* --out shards/2 --shard 2/8 --seed 7")]
pub struct Args {
    /// Each entrant's .py file or folder, or a built-in such as @theorist
    #[arg(required = true, value_name = "BOT")]
    bots: Vec<PathBuf>,
    /// Where each game is stored as it ends
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games in a match, seats alternating
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: u64,
    /// How many matches each pair plays
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    rounds: u64,
    /// Play only this bot against each of the others
    #[arg(long, value_name = "BOT")]
    gauntlet: Option<PathBuf>,
    /// Play share I of N, for one machine of several; needs --seed
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    forms: Forms,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args) -> Result<Gate> {
    args.forms.check()?;
    let mut bots = submissions(
        &args.bots,
        args.forms.files().chain([&args.out]).chain(&args.openings.openings),
    )?;
    let gauntlet = args.gauntlet.as_deref().map(BotArg::parse_unattended).transpose()?.map(|one| {
        bots.iter().position(|bot| bot.is_same_as(&one)).unwrap_or_else(|| {
            bots.push(one);
            bots.len() - 1
        })
    });
    let mut settings = args.rules.settings(Mode::Require, &bots, Some(&args.out));
    let stored = StoredPlan::read(&args.out)?.map(|stored| stored.plan);
    // Shards merge only if they agree, so none may choose by its own machine.
    let kind = stored.as_ref().map(|plan| plan.rules.clock_kind);
    let kind = kind.or(args.shard.map(|_| Rules::default().clock_kind));
    args.rules.keep_clock_kind(&mut settings.rules, kind);
    let openings = args.openings.read(settings.rules.max_move)?;
    let scratch = Scratch::new()?;
    let mut entrants =
        Lineup { scratch: &scratch, neighbours: Neighbours::None, withheld: &settings.withheld }
            .enter_batch(&bots)?;
    let gauntlet = gauntlet.map(|index| entrants[index].name.clone());
    entrants.sort_by(|a, b| a.name.cmp(&b.name));
    let host = start_host(&scratch, settings)?;

    let (jobs, needed) = (args.jobs.count(&host.rules), 2 * openings.len() as u64);
    if args.openings.openings.is_some() && args.games * args.rounds < needed {
        console::warn(&format!(
            "it takes {needed} games a pair to play each opening from both seats. Raise --games or --rounds"
        ));
    }

    let stored_seed = stored.map(|plan| plan.seed);
    let plan = Plan {
        bots: entrants.iter().map(|bot| (bot.name.clone(), bot.sha256().map(Into::into))).collect(),
        games: args.games,
        rounds: args.rounds,
        gauntlet,
        openings: openings.iter().map(|opening| opening.moves().to_vec()).collect(),
        rules: host.rules.across_machines(),
        seed: args.rules.seed.or(stored_seed).map_or_else(Seed::draw, Ok)?,
    };
    let seed = plan.seed;
    let mut run =
        Run::open(&args.out, &StoredPlan { plan, shard: args.shard.unwrap_or(Shard::WHOLE) })?;
    let (stored, all) = run.progress();
    if stored == 0 {
        warn_of_bots_that_cannot_load(&entrants, &host, seed, jobs)?;
    }
    console::note(&format!(
        "{} with seed {seed}, {jobs} at a time; {} stored already.",
        counted(all, "game"),
        grouped(stored)
    ));
    let bar = if host.is_quiet() {
        console::progress_bar(all - stored, "games")
    } else {
        indicatif::ProgressBar::hidden()
    };
    let played = run.play(&entrants, &host, jobs, || bar.inc(1));
    drop(bar);
    played.inspect_err(|error| {
        if !matches!(error, Error::Input(_)) {
            console::note(
                "Every finished game is stored. Run the same command again to play the rest.",
            );
        }
    })?;
    args.forms.publish(&[args.out])
}

/// At the start, while an organiser can still mend one and begin again at no cost.
fn warn_of_bots_that_cannot_load(
    bots: &[Entrant],
    host: &Host,
    seed: Seed,
    jobs: usize,
) -> Result<()> {
    let faults = workers::map(jobs, bots, |bot| {
        let mut player = bot.player(host);
        player.prepare(seed.derive("trial load", 0), &host.rules)?;
        player.load()
    })?;
    for (bot, fault) in bots.iter().zip(faults) {
        if let Some(fault) = fault {
            console::warn(&format!("{} will lose its games, since it {}", bot.name, fault.detail));
        }
    }
    Ok(())
}
