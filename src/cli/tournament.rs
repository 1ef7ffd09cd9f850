//! `tournament`: a round robin that can be resumed and split across machines.

use std::path::PathBuf;

use super::inputs::OpeningFlags;
use super::options::{JobFlags, RuleFlags};
use super::report::ReportFlags;
use super::submissions::{EntryFlags, Expects, Reader, check_picks};
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::matches::MOST_GAMES;
use crate::player::{BotArg, Entrant, Lineup, Submission};
use crate::record::RefusalKind;
use crate::report::cause::{of_forfeit, of_refusal, worded};
use crate::rules::Rules;
use crate::sandbox::{Mode, Scratch};
use crate::seed::Seed;
use crate::store::Sources;
use crate::submission::{FileRule, Neighbours};
use crate::text::{counted, grouped};
use crate::tournament::{self, Event, Plan, Shard, StoredPlan};

/// Play a round robin; run the same command again to resume it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge tournament bots/* --out results --html index.html
  sylver-judge tournament bots/* --out shards/2 --shard 2/8 --seed 7")]
pub struct Args {
    /// Each entrant's file, notebook, folder or zip, a class's export, or a built-in such as @theorist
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
    #[arg(long, value_name = "I/N", requires = "given_seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    entries: EntryFlags,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    let out = [args.out.clone()];
    args.report
        .check(&out, args.rules.shared_files().chain(&args.openings.openings).cloned().collect())?;
    let stored = StoredPlan::read(&args.out)?.map(|stored| stored.plan);
    let rule = stored.as_ref().map_or(FileRule::Current, Plan::file_rule);
    let scratch = Scratch::new()?;
    let own_files = args.report.files().chain([&args.out]).chain(&args.openings.openings).collect();
    let (expects, entries) = (Expects::Entrants, &args.entries);
    let mut field =
        Reader { rule, own_files, spool: scratch.path(), expects, entries }.read(&args.bots)?;
    let gauntlet = args.gauntlet.as_deref().map(BotArg::parse_unattended).transpose()?.map(|one| {
        field.iter().position(|entry| entry.bot.is_same_as(&one)).unwrap_or_else(|| {
            field.push(Submission::named(one));
            field.len() - 1
        })
    });
    let has_first_champion = stored.as_ref().is_some_and(Plan::has_first_champion);
    for entry in &mut field {
        if has_first_champion && entry.bot.keep_first_champion() {
            console::note(
                "note: this run began with the champion that is now @veteran, and keeps it",
            );
        }
    }
    let bots: Vec<BotArg> = field.iter().map(|entry| entry.bot.clone()).collect();
    let mut settings = args.rules.settings(Mode::Require, &bots, Some(&args.out));
    // Shards merge only if they agree, so none may choose by its own machine.
    let kind = stored.as_ref().map(|plan| plan.rules.clock_kind);
    let kind = kind.or(args.shard.map(|_| Rules::default().clock_kind));
    args.rules.keep_clock_kind(&mut settings.rules, kind);
    let stored_seed = stored.as_ref().map(|plan| plan.seed);
    let seed = args.rules.given_seed().or(stored_seed).map_or_else(Seed::draw, Ok)?;
    let needed = (args.games * args.rounds).div_ceil(2) as usize;
    let most = if args.openings.are_balanced() { needed } else { usize::MAX };
    let openings = args.openings.read(settings.rules.max_move, seed)?.take(most);
    let openings: Vec<_> =
        openings.map(|opening| cancel.check().map(|()| opening)).collect::<Result<_>>()?;
    let mut entrants = Lineup {
        scratch: &scratch,
        rule,
        neighbours: Neighbours::None,
        withheld: &settings.withheld,
        cancel,
    }
    .enter_all(&field, |_| None)?;
    check_picks(&entrants)?;
    let mut refusals = entrants.iter().filter_map(Entrant::refusal).filter(|_| stored.is_none());
    // It would lose every game for what is no fault of its own.
    if let Some(refusal) =
        refusals.find(|refusal| matches!(refusal.why, RefusalKind::Unreadable(_)))
    {
        return Err(Error::Input(format!("{}, or leave it out", of_refusal(refusal))));
    }
    let gauntlet = gauntlet.map(|index| entrants[index].name.clone());
    entrants.sort_by(|a, b| a.name.cmp(&b.name));
    let host = args.rules.start_host(&scratch, settings, rule, cancel)?;
    args.rules.warn_of_readable_seed(&host);

    let (jobs, needed) = (args.jobs.count(&host.rules), 2 * openings.len() as u64);
    if args.openings.openings.is_some() && args.games * args.rounds < needed {
        console::warn(&format!(
            "it takes {needed} games a pair to play each opening from both seats. Raise --games or --rounds"
        ));
    }

    let plan = Plan {
        bots: entrants.iter().map(|bot| (bot.name.clone(), bot.identity().sha256)).collect(),
        identities: Some(entrants.iter().map(|bot| (bot.name.clone(), bot.identity())).collect()),
        old_shared: (host.shared.iter())
            .filter_map(|shared| Some((shared.name.clone(), shared.files.old_sha256.clone()?)))
            .collect(),
        games: args.games,
        rounds: args.rounds,
        gauntlet,
        openings: openings.iter().map(|opening| opening.moves().to_vec()).collect(),
        rules: host.rules.across_machines(),
        seed,
    };
    let plan = StoredPlan { plan, shard: args.shard.unwrap_or(Shard::WHOLE) };
    let (mut store, backlog) = tournament::open(&args.out, &plan)?;
    Sources::remember(&args.out, &entrants, &args.rules.beyond_the_rules())?;
    let settings = tournament::Settings { backlog: &backlog, bots: &entrants, jobs };
    let mut bar = indicatif::ProgressBar::hidden();
    let played = tournament::run(&settings, &host, cancel, |event| {
        match event {
            Event::CannotLoad { bot, fault } => {
                let account = of_forfeit("it", &fault.cause, &host.rules);
                console::warn(&format!("{} will lose its games, since {account}", bot.name));
            }
            Event::Started { stored, all } => {
                console::note(&format!(
                    "{} with seed {seed}, {jobs} at a time; {} stored already.",
                    counted(all, "game"),
                    grouped(stored)
                ));
                if host.is_quiet() {
                    bar = console::progress_bar(all - stored, "games");
                }
            }
            Event::Played(record) => {
                store.append(&worded(*record))?;
                bar.inc(1);
            }
        }
        Ok(())
    });
    drop(bar);
    played.inspect_err(|error| {
        if !matches!(error, Error::Input(_)) {
            console::note(
                "Every finished game is stored. Run the same command again to play the rest.",
            );
        }
    })?;
    args.report.publish(&out, cancel)
}
