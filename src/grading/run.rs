//! A run of `grade`: finds the class, regrades and marks as the command asks, and gathers the results.

use itertools::Itertools;

use super::conditions::Conditions;
use super::folder::GradingFolder;
use super::ledger::Ledger;
use super::lists::ClassLists;
use super::marking::{keeps_stored_mark, mark};
use super::outputs::{check_apart_from, check_outputs};
use super::regrade::regrade;
use super::shards;
use super::similarity::{Comparison, find_similar, read_earlier_work};
use super::students::Class;
use super::{Graded, Options, feedback_zip};
use crate::caller::Caller;
use crate::class::Arrival;
use crate::error::Result;
use crate::sandbox::Scratch;
use crate::seed::Seed;
use crate::store::outputs::check_reports;

/// `before_work` is called once it is known that the reports would overwrite nothing.
pub fn run(
    mut options: Options,
    caller: Caller,
    before_work: impl FnOnce() -> Result<()>,
) -> Result<Graded> {
    check_outputs(&options)?;
    if options.shard.is_some() && options.play.seed.is_none() {
        refuse!(
            "all shards must use the same tests. Give each the same --seed-file, with a large secret number in it"
        );
    }
    if options.bots.is_empty() && !options.entries.is_empty() {
        refuse!("--entry chooses a file in a submission, so pass the submissions too");
    }
    before_work()?;
    let scratch = Scratch::new()?;
    if let Some(out) = options.out.as_ref().filter(|_| !options.merge.is_empty()) {
        shards::merge(&options.merge, out, &scratch, caller)?;
    }
    let mut folder = open_folder(&options)?;
    let mut lists = ClassLists::read(&options, folder.as_ref().map(|it| &it.stored))?;
    let stored = folder.as_mut().map(|it| &mut it.stored);
    let mut class = Class::read(&options, stored, &mut lists.lists, &scratch, caller)?;
    options.out.iter().try_for_each(|out| check_apart_from(&class.submissions, out))?;
    let earlier = read_earlier_work(&options, &class, &scratch, caller)?;
    if options.bots.is_empty() && !options.regrade {
        let ledger = Ledger::open(folder, &[], &lists.lists, None)?;
        let shared = &options.play.copy_shared(&scratch, &[])?;
        let comparison =
            Comparison { members: &[], class: &class, shared, earlier, scratch: &scratch, caller };
        return write_again(ledger, lists, &options, comparison);
    }
    let conditions =
        Conditions::settle(&mut options, folder.as_ref().map(|it| &it.stored), &scratch, caller)?;
    let (options, mut host) = (conditions.options, None);
    if folder.is_none() {
        let started = host.insert(conditions.start_host(&class.bots)?);
        let create = |out| GradingFolder::create(out, &conditions.settings(&started.rules));
        folder = options.out.as_deref().map(create).transpose()?;
    }
    if let Some(folder) = &mut folder {
        folder.assign_names(&class.submissions, &mut class.bots);
        options
            .shard
            .iter()
            .try_for_each(|&shard| shards::take_share(&mut class, shard, folder))?;
        let files = class.bots.iter().flat_map(|bot| folder.files_of(&bot.name)).collect_vec();
        check_reports(options.play.reports.iter(), &files)?;
        folder.stored.remembered.starters.clone_from(&class.starters);
    }
    let mut members = class.submissions.iter().zip(&class.bots).collect_vec();
    members.retain(|&member| !folder.iter().any(|it| keeps_stored_mark(it, member, caller)));
    let mut ledger = Ledger::open(folder, &members, &lists.lists, Some(&conditions.rubric))?;
    lists.check_against(&ledger, options)?;
    let has_late_work = members.iter().any(|(submission, bot)| {
        let is_new = ledger.marks.get(&bot.name).is_none_or(|it| it.identity != bot.identity());
        !options.students.is_empty()
            || (is_new && submission.pick.is_none() && options.starters.is_empty())
    });

    let moved = options.regrade.then(|| regrade(&mut ledger, &members, &conditions)).transpose()?;
    if !options.bots.is_empty() {
        let host = match &mut host {
            Some(host) => host,
            None => host.insert(conditions.start_host(&class.bots)?),
        };
        ledger
            .folder
            .iter()
            .try_for_each(|it| it.require_same(&conditions.settings(&host.rules)))?;
        mark(&mut ledger, &members, class.bots.len(), &conditions, host)?;
    }
    let shared =
        &host.map_or_else(|| options.play.copy_shared(&scratch, &[]), |host| Ok(host.shared))?;
    let comparison =
        Comparison { members: &members, class: &class, shared, earlier, scratch: &scratch, caller };
    let graded = finish(conditions.seed, ledger, &lists, options, has_late_work, comparison)?;
    Ok(Graded { moved, ..graded })
}

/// Writes the files for the whole class, looks for similar code, and gathers the results.
fn finish(
    seed: Seed,
    mut ledger: Ledger,
    lists: &ClassLists,
    options: &Options,
    has_late_work: bool,
    comparison: Comparison,
) -> Result<Graded> {
    let class = comparison.class;
    ledger.bring_up_to_date()?;
    let gradebook = lists.save(&ledger, options, has_late_work)?;
    let returned = feedback_zip::write(&ledger, &lists.lists, &class.submissions)?;
    let similar = find_similar(&ledger, comparison)?;
    let named = class.bots.iter().map(|bot| &bot.name).filter(|_| !options.regrade).collect_vec();
    let has_whole_class = class.submissions.iter().any(|one| one.arrival == Arrival::Exported);
    Ok(Graded { similar, gradebook, returned, ..Graded::of(seed, ledger, &named, has_whole_class) })
}

fn open_folder(options: &Options) -> Result<Option<GradingFolder>> {
    let folder = options.out.as_deref().map_or(Ok(None), GradingFolder::open)?;
    match &options.out {
        Some(out) if folder.is_none() && options.regrade => Err(input_error!(
            "{} has no stored marks, so there is nothing to regrade. Give --out the folder of an earlier grading, or leave out --regrade",
            out.display()
        )),
        Some(out) if folder.is_none() && options.bots.is_empty() => Err(input_error!(
            "{} has no stored marks. Pass the submissions to mark, or give --out the folder of an earlier grading",
            out.display()
        )),
        _ => Ok(folder),
    }
}

/// Plays nothing, so it also works on a grading whose exam no longer exists.
fn write_again(
    ledger: Ledger,
    mut lists: ClassLists,
    options: &Options,
    comparison: Comparison,
) -> Result<Graded> {
    let Some(folder) = ledger.folder.as_ref().filter(|_| !ledger.marks.is_empty()) else {
        refuse!("nobody has been marked there yet. Pass the submissions too");
    };
    let (seed, caller) = (folder.stored.seed, comparison.caller);
    if options.merge.is_empty() {
        caller
            .note("no submission was passed, so these are the stored marks and nothing is played");
    }
    if options.rubric.is_some() {
        caller.warn("--rubric is not used without submissions. To apply it to the whole class, add --regrade");
    }
    lists.check_against(&ledger, options)?;
    finish(seed, ledger, &lists, options, false, comparison)
}
