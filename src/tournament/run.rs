//! Starts a tournament or continues the stored one, and plays what is missing.

use std::path::PathBuf;

use super::Options;
use super::entrants::Gathering;
use super::folder::Folder;
use super::plan::{Plan, Shard, StoredPlan};
use super::play::play_backlog;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::player::HostSettings;
use crate::rules::Rules;
use crate::sandbox::Scratch;
use crate::seed::Seed;
use crate::setup::{self, Stored};
use crate::store::{Copies, TypedBots, migrate};
use crate::submission::Shared;

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_ROUNDS: u64 = 3;

pub fn run(mut options: Options, caller: Caller) -> Result<()> {
    let stored = StoredPlan::read(&options.out)?;
    check_start(&options, stored.as_ref())?;
    let (scratch, copies) = (Scratch::new()?, Copies::of(&options.out));
    let before = stored.as_ref().map(|stored| &stored.plan);
    let field =
        Gathering { options: &options, stored: before, copies: &copies, scratch: &scratch, caller };
    let field = field.gather()?;
    let shared = before.map(|plan| restore_shared(&mut options, plan, &copies, &scratch, caller));
    let shared = shared.transpose()?.unwrap_or_default();

    if stored.is_none() && options.shard.is_some() {
        // Shards merge only if their rules agree, so none may choose its clock by its own machine.
        options.play.clock_kind.get_or_insert(Rules::default().clock_kind);
    }
    let kept = before.map(|plan| Stored {
        rules: &plan.rules,
        seed: plan.seed,
        python: TypedBots::of(&options.out).interpreter(&plan.field()),
        keeps_all: options.inherits(),
    });
    let (rules, seed) = options.play.reconcile(kept, caller)?;
    let inherited = stored.as_ref().filter(|_| options.inherits());
    let games = options.games.or(inherited.map(|it| it.plan.games)).unwrap_or(DEFAULT_GAMES);
    let rounds = options.rounds.or(inherited.map(|it| it.plan.rounds)).unwrap_or(DEFAULT_ROUNDS);
    let shard = options.shard.or(inherited.map(|it| it.shard)).unwrap_or(Shard::WHOLE);
    let openings = read_openings(&options, before, games * rounds, rules.max_move, seed, caller)?;

    let (play, bots) = (&options.play, &field.entrants);
    let games_a_process = if rules.keep_alive { games } else { 1 };
    let settings = play.host_settings(rules, &field.originals, Some(&options.out));
    let host =
        play.start_host(&scratch, HostSettings { shared, games_a_process, ..settings }, caller)?;
    play.warn_of_readable_seed(&host, caller);
    let plan = Plan {
        bots: bots.iter().map(|bot| (bot.name.clone(), bot.identity().sha256)).collect(),
        identities: bots.iter().map(|bot| (bot.name.clone(), bot.identity())).collect(),
        games,
        rounds,
        gauntlet: field.gauntlet.clone(),
        openings,
        rules: host.rules.across_machines(),
        seed,
        updates: Vec::new(),
    };
    let folder = Folder::open(&options.out, StoredPlan { plan, shard }, options.update)?;
    match &folder.announcement {
        Some(announcement) => caller.status(announcement),
        None if options.update && stored.is_some() => {
            caller.status("Nobody joins, changes or leaves.")
        }
        None => {}
    }
    // The copies are stored before the plan, so that every planned version has one.
    copies.keep(bots, &host.shared)?;
    TypedBots::remember(&options.out, bots, &play.path_flags())?;
    let (mut store, backlog) = folder.commit()?;

    let jobs = play.count_jobs(&host.rules, caller);
    play_backlog(&backlog, &mut store, bots, jobs, &host, caller).inspect_err(|error| {
        if !matches!(error, Error::Input(_)) {
            let unit = if host.rules.keep_alive { "match" } else { "game" };
            caller.status(format!(
                "Every finished {unit} is stored. Run the same command again to play the rest."
            ));
        }
    })?;
    setup::advise_on_preload(&host, bots, caller);
    Ok(())
}

fn check_start(options: &Options, stored: Option<&StoredPlan>) -> Result<()> {
    match stored {
        Some(_) if options.update => Ok(()),
        Some(StoredPlan { plan, .. }) => {
            migrate::require_playable_field(&plan.field(), plan.gauntlet.as_ref())
        }
        None if options.bots.is_empty() => Err(input_error!(
            "{} holds no tournament to go on with. Name the bots of a new one",
            options.out.display()
        )),
        None if options.shard.is_some() && options.play.seed.is_none() => {
            Err(input_error!("--shard needs --seed or --seed-file, the same for every shard"))
        }
        None => Ok(()),
    }
}

/// Gives the stored copy of each shared file whose original is not here, and drops its path.
fn restore_shared(
    options: &mut Options,
    plan: &Plan,
    copies: &Copies,
    scratch: &Scratch,
    caller: Caller,
) -> Result<Vec<Shared>> {
    let (mut shared, inherits, paths) = (Vec::new(), options.inherits(), &mut options.play.share);
    for (name, sha256) in &plan.rules.shared {
        let is_it = |path: &PathBuf| {
            path.ends_with(name) || path.canonicalize().is_ok_and(|real| real.ends_with(name))
        };
        match paths.iter().position(is_it) {
            Some(index) if paths[index].exists() => continue,
            Some(index) => caller
                .note(format!("the stored copy stands in for {}", paths.remove(index).display())),
            None if inherits => {}
            None => continue,
        }
        shared.push(copies.restore_shared(name, sha256, scratch)?);
    }
    Ok(shared)
}

/// `games` is how many each pair plays, over all rounds.
fn read_openings(
    options: &Options,
    stored: Option<&Plan>,
    games: u64,
    cap: u32,
    seed: Seed,
    caller: Caller,
) -> Result<Vec<Vec<u32>>> {
    let typed = &options.openings;
    let gone = typed.file.as_ref().filter(|path| !path.exists() && !typed.are_balanced());
    if let Some(plan) =
        stored.filter(|_| gone.is_some() || (options.inherits() && !typed.are_given()))
    {
        gone.inspect(|path| {
            caller.note(format!("the stored openings stand in for {}", path.display()))
        });
        return Ok(plan.openings.clone());
    }
    let most = if typed.are_balanced() { games.div_ceil(2) as usize } else { usize::MAX };
    let openings = typed.read(cap, seed, caller)?.take(most);
    let openings = openings.map(|opening| caller.cancel.check().map(|()| opening.moves().to_vec()));
    let openings: Vec<_> = openings.collect::<Result<_>>()?;
    let needed = 2 * openings.len() as u64;
    if typed.file.is_some() && games < needed {
        caller.warn(format!(
            "it takes {needed} games a pair to play each opening from both seats. Raise --games or --rounds"
        ));
    }
    Ok(openings)
}
