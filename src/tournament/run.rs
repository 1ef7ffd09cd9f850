//! Starts a tournament or continues the stored one, and plays what is missing.

use std::path::PathBuf;

use super::entrants::Gathering;
use super::folder::Folder;
use super::openings::read_openings;
use super::plan::{Plan, StoredPlan};
use super::play::play_backlog;
use super::{Options, People, follow};
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::player::HostSettings;
use crate::rules::Rules;
use crate::sandbox::Scratch;
use crate::setup::{self, Stored};
use crate::shard::Shard;
use crate::store::{Copies, TypedBots, migrate};
use crate::submission::Shared;

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_ROUNDS: u64 = 3;

/// `check_people` may refuse the field, before it is stored and before any game is played.
pub fn run(
    mut options: Options,
    caller: Caller,
    check_people: impl FnOnce(People) -> Result<()>,
) -> Result<()> {
    if let Some(source) = &options.from {
        follow(source, &options.out, options.shard)?;
    }
    let stored = StoredPlan::read(&options.out)?;
    check_start(&options, stored.as_ref())?;
    let (scratch, copies) = (Scratch::new()?, Copies::of(&options.out));
    let before = stored.as_ref().map(|stored| &stored.plan);
    let field =
        Gathering { options: &options, stored: before, copies: &copies, scratch: &scratch, caller };
    let mut field = field.gather()?;
    let shared = before.map(|plan| restore_shared(&mut options, plan, &copies, &scratch, caller));
    let shared = shared.transpose()?.unwrap_or_default();

    if stored.is_none() && options.shard.is_some() {
        // Shards merge only if their rules agree, so none may choose its clock by its own machine.
        let kind = Rules::default().clock_kind;
        options.play.refuse_unfair_clock(kind, "shards use the wall clock by default")?;
        options.play.clock_kind.get_or_insert(kind);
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

    let earlier = inherited.map(|it| it.plan.field()).unwrap_or_default();
    for bot in &mut field.entrants {
        bot.settings = earlier.get(&bot.name).map(|it| it.settings.clone()).unwrap_or_default();
    }
    setup::assign(&options.play.assignments, &mut field.entrants, None, rules.clock)?;
    let (play, bots) = (&options.play, &field.entrants);
    let games_a_process = if rules.keep_alive { games } else { 1 };
    let settings = play.host_settings(rules, &field.originals, Some(&options.out));
    let settings = HostSettings { shared, games_a_process, ..settings };
    let host = play.start_host(&scratch, settings, bots, caller)?;
    let known = before.map(Plan::field).unwrap_or_default();
    let newcomers = bots.iter().filter(|bot| known.get(&bot.name) != Some(&bot.identity()));
    setup::require_named_classes(newcomers, &host, seed, caller)?;
    play.warn_of_readable_seed(&host, caller);
    let plan = Plan::new(bots, (games, rounds), openings, &host.rules, seed);
    let plan = Plan { gauntlet: field.gauntlet.clone(), ..plan };
    let wanted = StoredPlan { plan, shard, student_ids: field.student_ids.clone() };
    let folder = Folder::open(&options.out, wanted, options.update, caller.cancel)?;
    check_people(People::of_tournament(&[(options.out.clone(), folder.plan.clone())]))?;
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
    options.inputs().remember_in(&options.out)?;
    let (mut store, backlog) = folder.commit()?;

    let jobs = play.count_jobs(&host.rules, caller);
    play_backlog(&backlog, &mut store, bots, jobs, &host, caller).inspect_err(|error| {
        if !matches!(error, Error::Input(_)) {
            let unit = if host.rules.keep_alive { "match" } else { "game" };
            caller.status(format!(
                "Every finished {unit} is stored. Run the same command again to play the rest."
            ));
        }
    })
}

fn check_start(options: &Options, stored: Option<&StoredPlan>) -> Result<()> {
    match stored {
        Some(_) if options.update => Ok(()),
        Some(StoredPlan { plan, .. }) => {
            migrate::require_playable_field(&plan.field(), plan.gauntlet.as_ref())
        }
        None if options.bots.is_empty() => Err(input_error!(
            "{} contains no tournament to continue. To start one, pass its bots",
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
            Some(index) => {
                caller.note(format!("using the stored copy of {}", paths.remove(index).display()))
            }
            None if inherits => {}
            None => continue,
        }
        shared.push(copies.restore_shared(name, sha256, scratch)?);
    }
    Ok(shared)
}
