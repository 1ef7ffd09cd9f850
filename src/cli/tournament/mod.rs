//! `tournament`: a round robin that can be resumed, updated and split across machines.

mod field;

use std::path::PathBuf;

use super::host::advise_on_preload;
use super::inputs::OpeningFlags;
use super::options::{JobFlags, RuleFlags, keep_preload};
use super::report::ReportFlags;
use super::submissions::EntryFlags;
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::matches::MOST_GAMES;
use crate::player::{Host, HostSettings};
use crate::report::cause::{of_forfeit, worded};
use crate::report::update::announcement;
use crate::rules::Rules;
use crate::sandbox::{Mode, Scratch};
use crate::seed::Seed;
use crate::store::{Copies, Sources, Store};
use crate::submission::{FileRule, Shared};
use crate::text::{counted, grouped};
use crate::tournament::{self, Event, Folder, Plan, Shard, StoredPlan};
use field::{Gathered, Gathering};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_ROUNDS: u64 = 3;

/// Play a round robin; run the same command again to resume it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge tournament bots/* --out results --html index.html
  sylver-judge tournament bots/* --out results --update --site public
  sylver-judge tournament bots/* --out shards/2 --shard 2/8 --seed 7")]
pub struct Args {
    /// Each entrant's file, notebook, folder or zip, a class's export, or a built-in such as @theorist.
    /// With none, the tournament in --out goes on from its own copies
    #[arg(value_name = "BOT")]
    bots: Vec<PathBuf>,
    /// Where each game is stored as it ends, with a copy of each bot
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Make these bots the whole field, and play only what is missing. Rules, openings and entries that are left out stay as they were
    #[arg(long, requires = "bots")]
    update: bool,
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

impl Args {
    /// Whether a flag that is left out has its stored value, and not its default.
    fn inherits(&self) -> bool {
        self.update || self.bots.is_empty()
    }
}

pub fn run(mut args: Args, cancel: &Cancel) -> Result<Exit> {
    let out = [args.out.clone()];
    args.report
        .check(&out, args.rules.shared_files().chain(&args.openings.openings).cloned().collect())?;
    let stored = StoredPlan::read(&args.out)?;
    if stored.is_none() && args.bots.is_empty() {
        return Err(Error::Input(format!(
            "{} holds no tournament to go on with. Name the bots of a new one",
            args.out.display()
        )));
    }
    if stored.is_none() && args.shard.is_some() && args.rules.given_seed().is_none() {
        return Err(Error::Input(
            "--shard needs --seed or --seed-file, the same for every shard".into(),
        ));
    }
    let (scratch, copies) = (Scratch::new()?, Copies::of(&args.out));
    let plan = stored.as_ref().map(|stored| &stored.plan);
    let field = Gathering { args: &args, stored: plan, copies: &copies, scratch: &scratch, cancel };
    let field = field.gather()?;
    let mut shared = Vec::new();
    if let Some(stored) = &stored {
        shared = restore_shared(&mut args, &stored.plan, &copies, &scratch)?;
        inherit(&mut args, stored);
    }
    let settings = HostSettings { shared, ..host_settings(&args, plan, &field)? };
    let seed = args.rules.given_seed().or(plan.map(|it| it.seed)).map_or_else(Seed::draw, Ok)?;
    let openings = read_openings(&args, plan, settings.rules.max_move, seed, cancel)?;
    let rule = plan.map_or(FileRule::Current, Plan::file_rule);
    let host = args.rules.start_host(&scratch, settings, rule, cancel)?;
    args.rules.warn_of_readable_seed(&host);

    let bots = &field.entrants;
    let plan = Plan {
        bots: bots.iter().map(|bot| (bot.name.clone(), bot.identity().sha256)).collect(),
        identities: Some(bots.iter().map(|bot| (bot.name.clone(), bot.identity())).collect()),
        old_shared: (host.shared.iter())
            .filter_map(|shared| Some((shared.name.clone(), shared.files.old_sha256.clone()?)))
            .collect(),
        games: args.games.unwrap_or(DEFAULT_GAMES),
        rounds: args.rounds.unwrap_or(DEFAULT_ROUNDS),
        gauntlet: field.gauntlet.clone(),
        openings,
        rules: host.rules.across_machines(),
        seed,
        updates: Vec::new(),
    };
    let plan = StoredPlan { plan, shard: args.shard.unwrap_or(Shard::WHOLE) };
    let folder = Folder::open(&args.out, plan, args.update)?;
    match &folder.replaced_field {
        Some(before) => console::note(&announcement(&folder.plan.plan, before)),
        None if args.update && stored.is_some() => {
            console::note("Nobody joins, changes or leaves.")
        }
        None => {}
    }
    // Before the plan names them, so that every planned version has its copy.
    copies.keep(bots, &host.shared)?;
    Sources::remember(&args.out, bots, &args.rules.beyond_the_rules())?;
    let (mut store, backlog) = folder.commit()?;
    let jobs = args.jobs.count(&host.rules);
    play(&tournament::Settings { backlog: &backlog, bots, jobs }, seed, &mut store, &host, cancel)?;
    advise_on_preload(&host, bots, cancel);
    args.report.publish(&out, cancel)
}

/// Takes over the flags that are left out, but for the rules and the openings.
fn inherit(args: &mut Args, stored: &StoredPlan) {
    if !args.inherits() {
        return;
    }
    args.games.get_or_insert(stored.plan.games);
    args.rounds.get_or_insert(stored.plan.rounds);
    args.shard.get_or_insert(stored.shard);
    if args.rules.host.python.is_none() {
        // Another interpreter of the same version may lack a bot's packages.
        let python = Sources::of(&args.out).interpreter(&stored.plan.field());
        python
            .iter()
            .for_each(|it| console::note(&format!("note: keeping --python {}", it.display())));
        args.rules.host.python = python;
    }
}

/// The copies of what is shared and has no original here. Those leave the flags.
fn restore_shared(
    args: &mut Args,
    plan: &Plan,
    copies: &Copies,
    scratch: &Scratch,
) -> Result<Vec<Shared>> {
    let (mut shared, inherits) = (Vec::new(), args.inherits());
    for (name, sha256) in &plan.rules.shared {
        let is_it = |path: &PathBuf| {
            path.ends_with(name) || path.canonicalize().is_ok_and(|real| real.ends_with(name))
        };
        match args.rules.share.iter().position(is_it) {
            Some(index) if args.rules.share[index].exists() => continue,
            Some(index) => {
                let gone = args.rules.share.remove(index);
                console::note(&format!("note: the stored copy stands in for {}", gone.display()));
            }
            None if inherits => {}
            None => continue,
        }
        shared.push(copies.restore_shared(name, sha256, scratch)?);
    }
    Ok(shared)
}

fn host_settings<'a>(
    args: &'a Args,
    stored: Option<&Plan>,
    field: &Gathered,
) -> Result<HostSettings<'a>> {
    let mut settings = args.rules.settings(Mode::Require, &field.originals, Some(&args.out));
    if let Some(plan) = stored.filter(|_| args.inherits()) {
        settings.rules = args.rules.over(plan.rules.to_play_again().map_err(Error::Input)?);
    }
    // Shards merge only if they agree, so none may choose by its own machine.
    let kind = stored.map(|plan| plan.rules.clock_kind);
    let kind = kind.or(args.shard.map(|_| Rules::default().clock_kind));
    args.rules.keep_clock_kind(&mut settings.rules, kind);
    keep_preload(&mut settings.rules, stored.map(|plan| &plan.rules));
    settings.rules.keep_alive |= args.keep_alive;
    if settings.rules.keep_alive {
        settings.games_a_process = args.games.unwrap_or(DEFAULT_GAMES);
    }
    Ok(settings)
}

fn read_openings(
    args: &Args,
    stored: Option<&Plan>,
    cap: u32,
    seed: Seed,
    cancel: &Cancel,
) -> Result<Vec<Vec<u32>>> {
    let flags = &args.openings;
    let gone = flags.openings.as_ref().filter(|path| !path.exists() && !flags.are_balanced());
    if let Some(plan) = stored.filter(|_| gone.is_some() || (args.inherits() && !flags.are_given()))
    {
        gone.iter().for_each(|path| {
            console::note(&format!("note: the stored openings stand in for {}", path.display()))
        });
        return Ok(plan.openings.clone());
    }
    let games = args.games.unwrap_or(DEFAULT_GAMES) * args.rounds.unwrap_or(DEFAULT_ROUNDS);
    let most = if flags.are_balanced() { games.div_ceil(2) as usize } else { usize::MAX };
    let openings = flags.read(cap, seed)?.take(most);
    let openings = openings.map(|opening| cancel.check().map(|()| opening.moves().to_vec()));
    let openings: Vec<_> = openings.collect::<Result<_>>()?;
    let needed = 2 * openings.len() as u64;
    if flags.openings.is_some() && games < needed {
        console::warn(&format!(
            "it takes {needed} games a pair to play each opening from both seats. Raise --games or --rounds"
        ));
    }
    Ok(openings)
}

fn play(
    settings: &tournament::Settings,
    seed: Seed,
    store: &mut Store,
    host: &Host,
    cancel: &Cancel,
) -> Result<()> {
    let mut bar = indicatif::ProgressBar::hidden();
    let played = tournament::run(settings, host, cancel, |event| {
        match event {
            Event::CannotLoad { bot, fault } => {
                let account = of_forfeit("it", &fault.cause, &host.rules);
                console::warn(&format!("{} will lose its games, since {account}", bot.name));
            }
            Event::Started { stored, all } => {
                console::note(&format!(
                    "{} with seed {seed}, {} at a time; {} stored already.",
                    counted(all, "game"),
                    settings.jobs,
                    grouped(stored)
                ));
                if host.is_quiet() {
                    bar = console::progress_bar(all - stored, "games");
                }
            }
            Event::Played(records) => {
                let records: Vec<_> = records.into_iter().map(worded).collect();
                store.append_together(&records)?;
                bar.inc(records.len() as u64);
            }
        }
        Ok(())
    });
    drop(bar);
    played.inspect_err(|error| {
        if !matches!(error, Error::Input(_)) {
            let unit = if host.rules.keep_alive { "match" } else { "game" };
            console::note(&format!(
                "Every finished {unit} is stored. Run the same command again to play the rest."
            ));
        }
    })
}
